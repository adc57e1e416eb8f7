/* Eight lanes of AVX2 with FMA. See wide_scalar.h for what each operation means. */
#ifndef SINEW_SIMD_WIDE_AVX2_H
#define SINEW_SIMD_WIDE_AVX2_H

#include <immintrin.h>

#define WIDE 8

typedef __m256 wide;
typedef __m256 wide_mask;   /* only each lane's sign bit counts */
typedef __m256i wide_order; /* negative in the lanes that get nothing */

/* clang-format off */
SN_INLINE wide wide_load(const float *from) { return _mm256_loadu_ps(from); }
SN_INLINE void wide_store(float *to, wide a) { _mm256_storeu_ps(to, a); }
SN_INLINE wide wide_splat(float a) { return _mm256_set1_ps(a); }
SN_INLINE wide wide_add(wide a, wide b) { return _mm256_add_ps(a, b); }
SN_INLINE wide wide_sub(wide a, wide b) { return _mm256_sub_ps(a, b); }
SN_INLINE wide wide_mul(wide a, wide b) { return _mm256_mul_ps(a, b); }
SN_INLINE wide wide_div(wide a, wide b) { return _mm256_div_ps(a, b); }
SN_INLINE wide wide_sqrt(wide a) { return _mm256_sqrt_ps(a); }
SN_INLINE wide wide_min(wide a, wide b) { return _mm256_min_ps(a, b); }
SN_INLINE wide wide_max(wide a, wide b) { return _mm256_max_ps(a, b); }
SN_INLINE wide wide_madd(wide a, wide b, wide c) { return _mm256_fmadd_ps(a, b, c); }
SN_INLINE wide wide_nmadd(wide a, wide b, wide c) { return _mm256_fnmadd_ps(a, b, c); }
SN_INLINE wide wide_flip(wide a, wide by) { return _mm256_xor_ps(a, _mm256_and_ps(by, _mm256_set1_ps(-0.0F))); }
SN_INLINE wide_mask wide_less(wide a, wide b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
SN_INLINE wide wide_select(wide_mask mask, wide yes, wide no) { return _mm256_blendv_ps(no, yes, mask); }
SN_INLINE bool wide_any(wide_mask mask) { return _mm256_movemask_ps(mask) != 0; }
/* clang-format on */

/* The order for each set of lanes, as a byte a lane. Multiplying by ONES << 8 sums the bytes below each. */
#define ONES 0x0101010101010101U
#define BYTES(bits) (((ONES * (bits)&0x8040201008040201U) + ONES * 127) >> 7 & ONES)
#define ORDER(bits) (BYTES(bits) * (ONES << 8) | BYTES(255 - (bits)) << 7)
#define ORDERS_4(n) ORDER(n), ORDER((n) + 1), ORDER((n) + 2), ORDER((n) + 3)
#define ORDERS_16(n) ORDERS_4(n), ORDERS_4((n) + 4), ORDERS_4((n) + 8), ORDERS_4((n) + 12)
#define ORDERS_64(n) ORDERS_16(n), ORDERS_16((n) + 16), ORDERS_16((n) + 32), ORDERS_16((n) + 48)
static const uint64_t wide_orders[256] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128), ORDERS_64(192)};

SN_INLINE wide_order wide_order_of(unsigned bits, const uint8_t *ranks) {
    (void)ranks;
    return _mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)(const void *)&wide_orders[bits & 255]));
}

SN_INLINE wide_mask wide_lanes(unsigned bits) {
    return _mm256_castsi256_ps(wide_order_of(~bits, NULL));
}

SN_INLINE wide wide_spread(wide packed, wide_order order, wide others) {
    wide spread = _mm256_permutevar8x32_ps(packed, order);
#if defined(__GNUC__) && !defined(__clang__)
    /* From the intrinsic, gcc 12 makes a needless comparison of the order with zero. */
    __asm__("vblendvps %2, %1, %0, %0" : "+x"(spread) : "xm"(others), "x"(order));
    return spread;
#else
    return wide_select(_mm256_castsi256_ps(order), others, spread);
#endif
}

SN_INLINE wide wide_swap(wide a, int distance) {
    if (distance == 4)
        return _mm256_permute2f128_ps(a, a, 1);
    return distance == 1 ? _mm256_shuffle_ps(a, a, 0xb1) : _mm256_shuffle_ps(a, a, 0x4e);
}

/* Transposes 4x4 within each 128 bits. */
SN_INLINE void wide_transpose(wide v[4]) {
    const wide low_01 = _mm256_unpacklo_ps(v[0], v[1]);
    const wide low_23 = _mm256_unpacklo_ps(v[2], v[3]);
    const wide high_01 = _mm256_unpackhi_ps(v[0], v[1]);
    const wide high_23 = _mm256_unpackhi_ps(v[2], v[3]);
    v[0] = _mm256_shuffle_ps(low_01, low_23, 0x44);
    v[1] = _mm256_shuffle_ps(low_01, low_23, 0xee);
    v[2] = _mm256_shuffle_ps(high_01, high_23, 0x44);
    v[3] = _mm256_shuffle_ps(high_01, high_23, 0xee);
}

SN_INLINE wide wide_load_quads(const float *const *from, int offset) {
    return _mm256_loadu2_m128(from[4] + offset, from[0] + offset);
}

#include "simd/wide_quads.h"

SN_INLINE wide wide_repeat_quad(const float *from) {
    return _mm256_broadcast_ps((const __m128 *)(const void *)from);
}

SN_INLINE void wide_store_triples(float *to, wide x, wide y, wide z) {
    const wide xy = _mm256_shuffle_ps(x, y, 0x88);
    const wide yz = _mm256_shuffle_ps(y, z, 0xdd);
    const wide zx = _mm256_shuffle_ps(z, x, 0xd8);
    /* Storing by halves needs no shuffle across them, and is as fast in a buffer with only malloc's alignment. */
    _mm256_storeu2_m128(to + 12, to, _mm256_shuffle_ps(xy, zx, 0x88));
    _mm256_storeu2_m128(to + 16, to + 4, _mm256_shuffle_ps(yz, xy, 0xd8));
    _mm256_storeu2_m128(to + 20, to + 8, _mm256_shuffle_ps(zx, yz, 0xdd));
}

SN_INLINE void wide_multiply_at(float *out, size_t to, const float *left, size_t from, const float *right, int stride) {
    const wide x = wide_repeat_quad(right);
    const wide y = wide_repeat_quad(right + stride);
    const wide z = wide_repeat_quad(right + 2 * stride);
    const wide top = wide_load(&left[from]);
    wide upper = _mm256_blend_ps(_mm256_setzero_ps(), top, 0x88);
    upper = wide_madd(_mm256_shuffle_ps(top, top, 0x00), x, upper);
    upper = wide_madd(_mm256_shuffle_ps(top, top, 0x55), y, upper);
    upper = wide_madd(_mm256_shuffle_ps(top, top, 0xaa), z, upper);
    /* Shuffles, where broadcasts would do: the load ports are the busier. */
    const __m128 bottom = _mm_loadu_ps(&left[from + 8]);
    __m128 lower = _mm_blend_ps(_mm_setzero_ps(), bottom, 8);
    lower = _mm_fmadd_ps(_mm_shuffle_ps(bottom, bottom, 0x00), _mm256_castps256_ps128(x), lower);
    lower = _mm_fmadd_ps(_mm_shuffle_ps(bottom, bottom, 0x55), _mm256_castps256_ps128(y), lower);
    lower = _mm_fmadd_ps(_mm_shuffle_ps(bottom, bottom, 0xaa), _mm256_castps256_ps128(z), lower);
    wide_store(&out[to], upper);
    _mm_storeu_ps(&out[to + 8], lower);
}

#endif
