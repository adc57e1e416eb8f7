#include "throttle/kernels.h"

#include "pose/quat_wide.h"

static void palette(float *out, const float *matrices, const sn_palette_plan *plan) {
    const float *inverse_bind = plan->inverse_binds;
    const int *source = plan->sources, *end = source + plan->count;
    UNROLLED for (; source < end; source++, out += 12, inverse_bind += 12) {
        wide_multiply_affine(out, matrices + *source, inverse_bind, 4);
    }
}

static void mix(float *out, const float *first, const float *second, float blend, size_t count) {
    const wide a = wide_splat(1 - blend), b = wide_splat(blend);
    const size_t whole = count - count % WIDE;
    UNROLLED_8 for (size_t i = 0; i < whole; i += WIDE) {
        wide_store(out + i, wide_madd(wide_load(first + i), a, wide_mul(wide_load(second + i), b)));
    }
    for (size_t i = whole; i < count; i++)
        out[i] = first[i] * (1 - blend) + second[i] * blend;
}

extern const sn_throttle_kernels SN_WIDE(sn_throttlers);
const sn_throttle_kernels SN_WIDE(sn_throttlers) = {palette, mix};
