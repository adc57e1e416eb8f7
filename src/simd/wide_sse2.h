/* Four lanes of SSE2. See wide_scalar.h for what each operation means. */
#ifndef SINEW_SIMD_WIDE_SSE2_H
#define SINEW_SIMD_WIDE_SSE2_H

#include <emmintrin.h>

#define WIDE 4

typedef __m128 wide;
typedef __m128 wide_mask;

/* SSE2 has no variable shuffle, so some lanes move up by two, and then some by one. These are where they land. */
typedef struct wide_order {
    wide_mask by_two, by_one, lanes;
} wide_order;

/* clang-format off */
SN_INLINE wide wide_load(const float *from) { return _mm_loadu_ps(from); }
SN_INLINE void wide_store(float *to, wide a) { _mm_storeu_ps(to, a); }
SN_INLINE wide wide_splat(float a) { return _mm_set1_ps(a); }
SN_INLINE wide wide_add(wide a, wide b) { return _mm_add_ps(a, b); }
SN_INLINE wide wide_sub(wide a, wide b) { return _mm_sub_ps(a, b); }
SN_INLINE wide wide_mul(wide a, wide b) { return _mm_mul_ps(a, b); }
SN_INLINE wide wide_div(wide a, wide b) { return _mm_div_ps(a, b); }
SN_INLINE wide wide_sqrt(wide a) { return _mm_sqrt_ps(a); }
SN_INLINE wide wide_min(wide a, wide b) { return _mm_min_ps(a, b); }
SN_INLINE wide wide_max(wide a, wide b) { return _mm_max_ps(a, b); }
SN_INLINE wide wide_madd(wide a, wide b, wide c) { return _mm_add_ps(_mm_mul_ps(a, b), c); }
SN_INLINE wide wide_nmadd(wide a, wide b, wide c) { return _mm_sub_ps(c, _mm_mul_ps(a, b)); }
SN_INLINE wide wide_flip(wide a, wide by) { return _mm_xor_ps(a, _mm_and_ps(by, _mm_set1_ps(-0.0F))); }
SN_INLINE wide_mask wide_less(wide a, wide b) { return _mm_cmplt_ps(a, b); }
SN_INLINE bool wide_any(wide_mask mask) { return _mm_movemask_ps(mask) != 0; }
/* clang-format on */

#define WIDE_SHUFFLE(a, order) _mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(a), order))

SN_INLINE wide_mask wide_lanes(unsigned bits) {
    static const _Alignas(16) int32_t masks[16][4] = {
        {0, 0, 0, 0},   {-1, 0, 0, 0},   {0, -1, 0, 0},   {-1, -1, 0, 0},  {0, 0, -1, 0},  {-1, 0, -1, 0},
        {0, -1, -1, 0}, {-1, -1, -1, 0}, {0, 0, 0, -1},   {-1, 0, 0, -1},  {0, -1, 0, -1}, {-1, -1, 0, -1},
        {0, 0, -1, -1}, {-1, 0, -1, -1}, {0, -1, -1, -1}, {-1, -1, -1, -1}};
    return _mm_castsi128_ps(_mm_load_si128((const __m128i *)(const void *)masks[bits & 15]));
}

SN_INLINE wide wide_select(wide_mask mask, wide yes, wide no) {
    return _mm_xor_ps(no, _mm_and_ps(mask, _mm_xor_ps(yes, no)));
}

SN_INLINE wide_order wide_order_of(unsigned bits, const uint8_t *ranks) {
    static const uint8_t by_two[16] = {0, 0, 0, 0, 4, 0, 0, 0, 4, 8, 8, 0, 12, 0, 0, 0};
    static const uint8_t by_one[16] = {0, 0, 2, 0, 0, 4, 6, 0, 8, 0, 2, 8, 0, 12, 14, 0};
    (void)ranks;
    return (wide_order){wide_lanes(by_two[bits & 15]), wide_lanes(by_one[bits & 15]), wide_lanes(bits)};
}

SN_INLINE wide wide_spread(wide packed, wide_order order, wide others) {
    packed = wide_select(order.by_two, WIDE_SHUFFLE(packed, 0x40), packed);
    packed = wide_select(order.by_one, WIDE_SHUFFLE(packed, 0x90), packed);
    return wide_select(order.lanes, packed, others);
}

SN_INLINE wide wide_swap(wide a, int distance) {
    return distance == 1 ? WIDE_SHUFFLE(a, 0xb1) : WIDE_SHUFFLE(a, 0x4e);
}

SN_INLINE void wide_transpose(wide v[4]) {
    _MM_TRANSPOSE4_PS(v[0], v[1], v[2], v[3]);
}

#include "simd/wide_quads.h"

SN_INLINE void wide_store_triples(float *to, wide x, wide y, wide z) {
    const wide xy = _mm_shuffle_ps(x, y, 0x88);
    const wide yz = _mm_shuffle_ps(y, z, 0xdd);
    const wide zx = _mm_shuffle_ps(z, x, 0xd8);
    wide_store(to, _mm_shuffle_ps(xy, zx, 0x88));
    wide_store(to + 4, _mm_shuffle_ps(yz, xy, 0xd8));
    wide_store(to + 8, _mm_shuffle_ps(zx, yz, 0xdd));
}

SN_INLINE void wide_multiply_at(float *out, size_t to, const float *left, size_t from, const float *right, int stride) {
    const wide x = _mm_loadu_ps(right);
    const wide y = _mm_loadu_ps(right + stride);
    const wide z = _mm_loadu_ps(right + 2 * stride);
    for (size_t i = 0; i < 12; i += 4) {
        const wide row = _mm_loadu_ps(&left[from + i]);
        const wide xw = wide_madd(WIDE_SHUFFLE(row, 0x00), x, _mm_and_ps(row, wide_lanes(8)));
        const wide yz = wide_madd(WIDE_SHUFFLE(row, 0x55), y, wide_mul(WIDE_SHUFFLE(row, 0xaa), z));
        _mm_storeu_ps(&out[to + i], wide_add(xw, yz));
    }
}

#endif
