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

SN_INLINE void mix_lines(sn_mix_buffers now, sn_mix_buffers next, float blend, size_t count, bool in_place) {
    const wide a = wide_splat(1 - blend), b = wide_splat(blend);
    const size_t whole = count - count % LINE;
    UNROLLED for (size_t line = 0; line < whole; line += LINE) {
        SN_FETCH_FAR(next.out + line);
        SN_FETCH_FAR(next.second + line);
        if (!in_place)
            SN_FETCH_FAR(next.first + line);
        UNROLLED for (size_t lane = 0; lane < LINE; lane += WIDE) {
            const size_t i = line + lane;
            wide_store(now.out + i, wide_madd(wide_load(now.first + i), a, wide_mul(wide_load(now.second + i), b)));
        }
    }
    for (size_t i = whole; i < count; i++)
        now.out[i] = now.first[i] * (1 - blend) + now.second[i] * blend;
}

static void mix(const sn_mix_buffers *buffers, const sn_mix_buffers *upcoming, float blend, size_t count) {
    if (buffers->out == buffers->first)
        mix_lines(*buffers, *upcoming, blend, count, true);
    else
        mix_lines(*buffers, *upcoming, blend, count, false);
}

extern const sn_throttle_kernels SN_WIDE(sn_throttlers);
const sn_throttle_kernels SN_WIDE(sn_throttlers) = {palette, mix};
