#include "throttle/kernels.h"

#include "pose/quat_wide.h"

enum {
    LINE = 16 /* floats in a cache line */
};

static void palette(float *out, const float *matrices, const sn_palette_plan *plan) {
    const float *inverse_bind = plan->inverse_binds;
    const int *source = plan->sources, *end = source + plan->count;
    UNROLLED for (; source < end; source++, out += 12, inverse_bind += 12) {
        wide_multiply_affine(out, matrices + *source, inverse_bind, 4);
    }
}

static void mix(float *out, const float *first, const float *second, float blend, size_t count) {
    const wide share = wide_splat(blend);
    const size_t whole = count - count % LINE;
    UNROLLED for (size_t line = 0; line < whole; line += LINE) {
        UNROLLED for (size_t lane = 0; lane < LINE; lane += WIDE) {
            const size_t i = line + lane;
            wide_store(out + i, wide_lerp(wide_load(first + i), wide_load(second + i), share));
        }
    }
    for (size_t i = whole; i < count; i++)
        out[i] = first[i] - (first[i] - second[i]) * blend;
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
