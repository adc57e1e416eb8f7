/* Sixteen lanes of AVX-512 (F, VL and DQ). See wide_scalar.h for what each operation means. */
#ifndef SINEW_SIMD_WIDE_AVX512_H
#define SINEW_SIMD_WIDE_AVX512_H

#if defined(SN_EMULATE_AVX512)
#include "simd/emulated_avx512.h"
#else
#include <immintrin.h>
#endif

#define WIDE 16

typedef __m512 wide;
typedef __mmask16 wide_mask;

typedef struct wide_order {
    __m512i sources;
    wide_mask lanes;
} wide_order;

/* clang-format off */
SN_INLINE wide wide_load(const float *from) { return _mm512_loadu_ps(from); }
SN_INLINE void wide_store(float *to, wide a) { _mm512_storeu_ps(to, a); }
SN_INLINE wide wide_splat(float a) { return _mm512_set1_ps(a); }
SN_INLINE wide wide_add(wide a, wide b) { return _mm512_add_ps(a, b); }
SN_INLINE wide wide_sub(wide a, wide b) { return _mm512_sub_ps(a, b); }
SN_INLINE wide wide_mul(wide a, wide b) { return _mm512_mul_ps(a, b); }
SN_INLINE wide wide_div(wide a, wide b) { return _mm512_div_ps(a, b); }
SN_INLINE wide wide_sqrt(wide a) { return _mm512_sqrt_ps(a); }
SN_INLINE wide wide_min(wide a, wide b) { return _mm512_min_ps(a, b); }
SN_INLINE wide wide_max(wide a, wide b) { return _mm512_max_ps(a, b); }
SN_INLINE wide wide_madd(wide a, wide b, wide c) { return _mm512_fmadd_ps(a, b, c); }
SN_INLINE wide wide_nmadd(wide a, wide b, wide c) { return _mm512_fnmadd_ps(a, b, c); }
SN_INLINE wide wide_flip(wide a, wide by) { return _mm512_xor_ps(a, _mm512_and_ps(by, _mm512_set1_ps(-0.0F))); }
SN_INLINE wide_mask wide_less(wide a, wide b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
SN_INLINE wide_mask wide_lanes(unsigned bits) { return (wide_mask)bits; }
SN_INLINE wide wide_select(wide_mask mask, wide yes, wide no) { return _mm512_mask_blend_ps(mask, no, yes); }
SN_INLINE bool wide_any(wide_mask mask) { return mask != 0; }
/* clang-format on */

SN_INLINE wide_order wide_order_of(unsigned bits, const uint8_t *ranks) {
    /* A slice is a whole tile, so the first rank is 0. */
    return (wide_order){_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)(const void *)ranks)), wide_lanes(bits)};
}

SN_INLINE wide wide_spread(wide packed, wide_order order, wide others) {
    return _mm512_mask_permutexvar_ps(others, order.lanes, order.sources, packed);
}

SN_INLINE wide wide_swap(wide a, int distance) {
    if (distance == 4)
        return _mm512_shuffle_f32x4(a, a, 0xb1);
    return distance == 1 ? _mm512_shuffle_ps(a, a, 0xb1) : _mm512_shuffle_ps(a, a, 0x4e);
}

/* Transposes 4x4 within each 128 bits. */
SN_INLINE void wide_transpose(wide v[4]) {
    const wide low_01 = _mm512_unpacklo_ps(v[0], v[1]);
    const wide low_23 = _mm512_unpacklo_ps(v[2], v[3]);
    const wide high_01 = _mm512_unpackhi_ps(v[0], v[1]);
    const wide high_23 = _mm512_unpackhi_ps(v[2], v[3]);
    v[0] = _mm512_shuffle_ps(low_01, low_23, 0x44);
    v[1] = _mm512_shuffle_ps(low_01, low_23, 0xee);
    v[2] = _mm512_shuffle_ps(high_01, high_23, 0x44);
    v[3] = _mm512_shuffle_ps(high_01, high_23, 0xee);
}

SN_INLINE wide wide_repeat_quad(const float *from) {
    return _mm512_broadcast_f32x4(_mm_loadu_ps(from));
}

SN_INLINE wide wide_load_quads(const float *const *from, int offset) {
    wide quads = wide_repeat_quad(from[0] + offset);
    quads = _mm512_insertf32x4(quads, _mm_loadu_ps(from[4] + offset), 1);
    quads = _mm512_insertf32x4(quads, _mm_loadu_ps(from[8] + offset), 2);
    return _mm512_insertf32x4(quads, _mm_loadu_ps(from[12] + offset), 3);
}

#include "simd/wide_quads.h"

SN_INLINE void wide_store_triples(float *to, wide x, wide y, wide z) {
    /* Output float i comes from lane i / 3. Adding 16 picks y; a second, masked permute then brings in z. */
    static const int32_t sources[48] = {0,  16, 0,  1,  17, 1,  2,  18, 2,  3,  19, 3,  4,  20, 4,  5,
                                        21, 5,  6,  22, 6,  7,  23, 7,  8,  24, 8,  9,  25, 9,  10, 26,
                                        10, 11, 27, 11, 12, 28, 12, 13, 29, 13, 14, 30, 14, 15, 31, 15};
    static const wide_mask of_z[3] = {0x4924, 0x2492, 0x9249};
    for (int k = 0; k < 3; k++) {
        const __m512i order = _mm512_loadu_si512(sources + 16 * k);
        wide_store(to + 16 * k, _mm512_mask_permutexvar_ps(_mm512_permutex2var_ps(x, order, y), of_z[k], order, z));
    }
}

/* A matrix is loaded and stored as 32 and 16 bytes: a masked store would not forward to the child's load. */
SN_INLINE void wide_multiply_at(float *out, size_t to, const float *left, size_t from, const float *right, int stride) {
    const wide rows =
        _mm512_insertf32x4(_mm512_castps256_ps512(_mm256_loadu_ps(&left[from])), _mm_loadu_ps(&left[from + 8]), 2);
    wide sum = _mm512_maskz_mov_ps(0x0888, rows);
    sum = wide_madd(_mm512_shuffle_ps(rows, rows, 0x00), wide_repeat_quad(right), sum);
    sum = wide_madd(_mm512_shuffle_ps(rows, rows, 0x55), wide_repeat_quad(right + stride), sum);
    sum = wide_madd(_mm512_shuffle_ps(rows, rows, 0xaa), wide_repeat_quad(right + 2 * stride), sum);
    _mm256_storeu_ps(&out[to], _mm512_castps512_ps256(sum));
    _mm_storeu_ps(&out[to + 8], _mm512_extractf32x4_ps(sum, 2));
}

#endif
