#include "throttle/kernels.h"

#include "pose/quat_wide.h"

enum {
    LINE = 16, /* floats in a cache line */
    LEAD = 32  /* lines by which fetching is ahead of mixing, at least */
};

static void palette(float *out, const float *matrices, const sn_palette_plan *plan) {
    const float *inverse_bind = plan->inverse_binds;
    const int *source = plan->sources, *end = source + plan->count;
    UNROLLED for (; source < end; source++, out += 12, inverse_bind += 12) {
        wide_multiply_affine(out, matrices + *source, inverse_bind, 4);
    }
}

/* A place in a list of mixings. */
typedef struct cursor {
    const sn_mixing *mixing;
    size_t at;
} cursor;

SN_INLINE size_t lines_left(cursor place) {
    return (place.mixing->count - place.at + LINE - 1) / LINE;
}

SN_INLINE cursor move_on(cursor place, size_t lines) {
    place.at += lines * LINE;
    return place.at < place.mixing->count ? place : (cursor){place.mixing + 1, 0};
}

/* Only the outputs are fetched. Keys lie in a row, which the processor sees for itself. */
SN_INLINE void mix_lines(cursor now, cursor ahead, size_t lines) {
    const sn_mixing own = *now.mixing;
    const float *first = own.first + now.at, *second = own.second + now.at;
    const float *fetched = ahead.mixing->out + ahead.at;
    float *out = own.out + now.at;
    const size_t count = SN_MIN(lines * LINE, own.count - now.at), whole = count - count % LINE;
    const wide blend = wide_splat(own.blend);
    for (size_t line = 0; line < whole; line += LINE) {
        SN_FETCH_FAR(fetched + line);
        UNROLLED for (size_t lane = 0; lane < LINE; lane += WIDE) {
            const size_t i = line + lane;
            wide_store(out + i, wide_lerp(wide_load(first + i), wide_load(second + i), blend));
        }
    }
    if (whole == count)
        return;
    SN_FETCH_FAR(fetched + whole);
    for (size_t i = whole; i < count; i++)
        out[i] = first[i] - (first[i] - second[i]) * own.blend;
}

static void mix(const sn_mixing *mixings, int count) {
    const sn_mixing *end = mixings + count;
    for (const sn_mixing *each = mixings; each < end; each++) {
        SN_FETCH_FAR(each->out + each->count - 1);
        SN_FETCH_FAR(each->first + each->count - 1);
        SN_FETCH_FAR(each->second + each->count - 1);
    }
    cursor now = {mixings, 0}, ahead = now;
    for (size_t lead = 0; ahead.mixing < end && lead < LEAD; ahead.mixing++)
        lead += lines_left(ahead);
    while (now.mixing < end) {
        const size_t lines = ahead.mixing < end ? SN_MIN(lines_left(now), lines_left(ahead)) : lines_left(now);
        mix_lines(now, ahead.mixing < end ? ahead : now, lines);
        now = move_on(now, lines);
        ahead = ahead.mixing < end ? move_on(ahead, lines) : ahead;
    }
}

SN_INLINE bool line_differs(const float *first, const float *second) {
    wide sum = wide_splat(0);
    UNROLLED for (int lane = 0; lane < LINE; lane += WIDE) {
        const wide gap = wide_sub(wide_load(first + lane), wide_load(second + lane));
        sum = wide_add(sum, wide_flip(gap, gap));
    }
    return wide_any(wide_less(wide_splat(0), sum));
}

static sn_floats find_still(const float *first, const float *second, size_t count) {
    sn_floats longest = {0, 0};
    for (size_t at = 0, start = 0; count >= LINE && at < count; at += LINE) {
        const size_t line = SN_MIN(at, count - LINE);
        if (line_differs(first + line, second + line))
            start = at + LINE;
        else if (line + LINE - start > longest.end - longest.first)
            longest = (sn_floats){(uint32_t)start, (uint32_t)(line + LINE)};
    }
    return longest;
}

extern const sn_throttle_kernels SN_WIDE(sn_throttlers);
const sn_throttle_kernels SN_WIDE(sn_throttlers) = {palette, mix, find_still};
