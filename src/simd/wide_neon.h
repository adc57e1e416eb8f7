/* Four lanes of 64-bit ARM's NEON. See wide_scalar.h for what each operation means. */
#ifndef SINEW_SIMD_WIDE_NEON_H
#define SINEW_SIMD_WIDE_NEON_H

#include <arm_neon.h>

#define WIDE 4

typedef float32x4_t wide;
typedef uint32x4_t wide_mask;
typedef uint8x16_t wide_order;

/* clang-format off */
SN_INLINE wide wide_load(const float *from) { return vld1q_f32(from); }
SN_INLINE void wide_store(float *to, wide a) { vst1q_f32(to, a); }
SN_INLINE wide wide_splat(float a) { return vdupq_n_f32(a); }
SN_INLINE wide wide_add(wide a, wide b) { return vaddq_f32(a, b); }
SN_INLINE wide wide_sub(wide a, wide b) { return vsubq_f32(a, b); }
SN_INLINE wide wide_mul(wide a, wide b) { return vmulq_f32(a, b); }
SN_INLINE wide wide_div(wide a, wide b) { return vdivq_f32(a, b); }
SN_INLINE wide wide_sqrt(wide a) { return vsqrtq_f32(a); }
SN_INLINE wide wide_min(wide a, wide b) { return vminnmq_f32(a, b); }
SN_INLINE wide wide_max(wide a, wide b) { return vmaxnmq_f32(a, b); }
SN_INLINE wide wide_madd(wide a, wide b, wide c) { return vfmaq_f32(c, a, b); }
SN_INLINE wide wide_nmadd(wide a, wide b, wide c) { return vfmsq_f32(c, a, b); }
SN_INLINE wide_mask wide_less(wide a, wide b) { return vcltq_f32(a, b); }
SN_INLINE wide wide_select(wide_mask mask, wide yes, wide no) { return vbslq_f32(mask, yes, no); }
SN_INLINE bool wide_any(wide_mask mask) { return vmaxvq_u32(mask) != 0; }
/* clang-format on */

SN_INLINE wide wide_flip(wide a, wide by) {
    const uint32x4_t sign = vandq_u32(vreinterpretq_u32_f32(by), vdupq_n_u32(0x80000000U));
    return vreinterpretq_f32_u32(veorq_u32(vreinterpretq_u32_f32(a), sign));
}

SN_INLINE wide_mask wide_lanes(unsigned bits) {
    static const uint32_t each[4] = {1, 2, 4, 8};
    return vtstq_u32(vdupq_n_u32(bits), vld1q_u32(each));
}

SN_INLINE wide_order wide_order_of(unsigned bits, const uint8_t *ranks) {
    const uint32_t each[4] = {ranks[0], ranks[1], ranks[2], ranks[3]};
    const uint32x4_t lanes = vsubq_u32(vld1q_u32(each), vdupq_n_u32(ranks[0]));
    /* A source past the end leaves the other byte in place. */
    return vreinterpretq_u8_u32(vornq_u32(vmlaq_n_u32(vdupq_n_u32(0x03020100), lanes, 0x04040404), wide_lanes(bits)));
}

SN_INLINE wide wide_spread(wide packed, wide_order order, wide others) {
    return vreinterpretq_f32_u8(vqtbx1q_u8(vreinterpretq_u8_f32(others), vreinterpretq_u8_f32(packed), order));
}

SN_INLINE wide wide_swap(wide a, int distance) {
    return distance == 1 ? vrev64q_f32(a) : vextq_f32(a, a, 2);
}

SN_INLINE void wide_transpose(wide v[4]) {
    const float32x4x2_t even = vzipq_f32(v[0], v[2]);
    const float32x4x2_t odd = vzipq_f32(v[1], v[3]);
    v[0] = vzip1q_f32(even.val[0], odd.val[0]);
    v[1] = vzip2q_f32(even.val[0], odd.val[0]);
    v[2] = vzip1q_f32(even.val[1], odd.val[1]);
    v[3] = vzip2q_f32(even.val[1], odd.val[1]);
}

#include "simd/wide_quads.h"

SN_INLINE void wide_store_triples(float *to, wide x, wide y, wide z) {
    const float32x4x3_t triples = {{x, y, z}};
    vst3q_f32(to, triples);
}

SN_INLINE void wide_multiply_at(float *out, size_t to, const float *left, size_t from, const float *right, int stride) {
    const wide x = wide_load(right);
    const wide y = wide_load(right + stride);
    const wide z = wide_load(right + 2 * stride);
    for (int i = 0; i < 12; i += 4) {
        const wide row = wide_load(left + from + i);
        const wide sum = vfmaq_laneq_f32(wide_select(wide_lanes(8), row, wide_splat(0)), x, row, 0);
        wide_store(out + to + i, vfmaq_laneq_f32(vfmaq_laneq_f32(sum, y, row, 1), z, row, 2));
    }
}

#endif
