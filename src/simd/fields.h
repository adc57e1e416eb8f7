/*
 * Unpacks eight signed fields of one width, from 0 to 24 bits, to floats. They start on a byte, lowest bit first. Up to
 * 16 bytes past their end may be read. They come in parts: a path's own registers, but of at most eight lanes.
 */
#ifndef SINEW_SIMD_FIELDS_H
#define SINEW_SIMD_FIELDS_H

#include "simd/wide.h"

#include <string.h>

enum {
    NARROW_FIELD = 16 /* bits: eight such fields fit one load. A caller that is sure of that says `narrow` */
};

#if WIDE > 1 && !defined(SN_WIDE_SSE2)
/* For each width and field: which bytes of its half to take, and how far to shift them left and then right. */
typedef struct field_layout {
    _Alignas(32) uint32_t bytes[8];
    uint32_t left[8];
    int32_t right[8];
    int32_t half; /* the byte where the second four fields are loaded from */
} field_layout;

/* clang-format off */
#define HALF(w) ((w) <= NARROW_FIELD ? 0 : (w) / 2)
#define FIELD_BIT(w, i) ((w) * (i) - ((i) < 4 ? 0 : HALF(w) * 8))
#define FIELD_BYTES(w, i) ((w) ? FIELD_BIT(w, i) / 8 * 0x01010101U + 0x03020100U : 0x80808080U)
#define FIELD_SHIFT(w, i) ((32 - (w) - FIELD_BIT(w, i) % 8) % 32)
#if defined(SN_WIDE_WASM) /* which has no shift by lane, and multiplies */
#define FIELD_LEFT(w, i) (1U << FIELD_SHIFT(w, i))
#else
#define FIELD_LEFT FIELD_SHIFT
#endif
#define FIELD_RIGHT(w, i) ((32 - (w)) % 32)
#define EACH_FIELD(of, w) {of(w, 0), of(w, 1), of(w, 2), of(w, 3), of(w, 4), of(w, 5), of(w, 6), of(w, 7)}
#define LAYOUT(w) {EACH_FIELD(FIELD_BYTES, w), EACH_FIELD(FIELD_LEFT, w), EACH_FIELD(FIELD_RIGHT, w), HALF(w)}
#define LAYOUTS_5(w) LAYOUT(w), LAYOUT((w) + 1), LAYOUT((w) + 2), LAYOUT((w) + 3), LAYOUT((w) + 4)
static const field_layout field_layouts[25] = {LAYOUTS_5(0), LAYOUTS_5(5), LAYOUTS_5(10), LAYOUTS_5(15), LAYOUTS_5(20)};
/* clang-format on */
#endif

#if WIDE >= 8

enum {
    PART_WIDE = 8
};
typedef __m256 field_part;

/* clang-format off */
SN_INLINE field_part part_load(const float *from) { return _mm256_loadu_ps(from); }
SN_INLINE void part_store(float *to, field_part a) { _mm256_storeu_ps(to, a); }
SN_INLINE field_part part_splat(float a) { return _mm256_set1_ps(a); }
SN_INLINE field_part part_add(field_part a, field_part b) { return _mm256_add_ps(a, b); }
SN_INLINE field_part part_mul(field_part a, field_part b) { return _mm256_mul_ps(a, b); }
SN_INLINE field_part part_madd(field_part a, field_part b, field_part c) { return _mm256_fmadd_ps(a, b, c); }
/* clang-format on */

SN_INLINE field_part part_of_fields(const uint8_t *bytes, size_t width, bool narrow, int first) {
    (void)first;
    const field_layout *layout = &field_layouts[width];
    const __m256i *tables = (const void *)layout;
    const __m256i halves = narrow ? _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)bytes))
                                  : _mm256_loadu2_m128i((const void *)(bytes + layout->half), (const void *)bytes);
    const __m256i words = _mm256_shuffle_epi8(halves, tables[0]);
    return _mm256_cvtepi32_ps(_mm256_srav_epi32(_mm256_sllv_epi32(words, tables[1]), tables[2]));
}

#else

enum {
    PART_WIDE = WIDE
};
typedef wide field_part;
#define part_load wide_load
#define part_store wide_store
#define part_splat wide_splat
#define part_add wide_add
#define part_mul wide_mul
#define part_madd wide_madd

/* The fields from `first` on. */
SN_INLINE field_part part_of_fields(const uint8_t *bytes, size_t width, bool narrow, int first) {
#if defined(SN_WIDE_NEON)
    const field_layout *layout = &field_layouts[width];
    const uint8x16_t half = vld1q_u8(bytes + (first && !narrow ? layout->half : 0));
    const int32x4_t words =
        vreinterpretq_s32_u8(vqtbl1q_u8(half, vreinterpretq_u8_u32(vld1q_u32(layout->bytes + first))));
    return vcvtq_f32_s32(vshlq_s32(vshlq_s32(words, vreinterpretq_s32_u32(vld1q_u32(layout->left + first))),
                                   vnegq_s32(vld1q_s32(layout->right))));
#elif defined(SN_WIDE_WASM)
    const field_layout *layout = &field_layouts[width];
    const v128_t words = wasm_i8x16_swizzle(wasm_v128_load(bytes + (first && !narrow ? layout->half : 0)),
                                            wasm_v128_load(layout->bytes + first));
    const v128_t powers = wasm_v128_load(layout->left + first);
    return wasm_f32x4_convert_i32x4(wasm_i32x4_shr(wasm_i32x4_mul(words, powers), (uint32_t)layout->right[0]));
#elif defined(SN_WIDE_SSE2)
    (void)narrow;
    /* There is no shuffle of bytes and no shift by lane, but two fields fit in 64 bits however they lie. */
    const size_t bits[2] = {width * (size_t)first, width * (size_t)(first + 2)};
    __m128i pairs[2];
    for (int i = 0; i < 2; i++)
        pairs[i] =
            _mm_srl_epi64(_mm_loadl_epi64((const void *)(bytes + bits[i] / 8)), _mm_cvtsi32_si128((int)(bits[i] % 8)));
    const __m128i even = _mm_unpacklo_epi64(pairs[0], pairs[1]);
    const __m128i odd = _mm_srl_epi64(even, _mm_cvtsi32_si128((int)width));
    const __m128 mixed = _mm_shuffle_ps(_mm_castsi128_ps(even), _mm_castsi128_ps(odd), 0x88);
    const __m128i spare = _mm_cvtsi32_si128(32 - (int)width);
    return _mm_cvtepi32_ps(
        _mm_sra_epi32(_mm_sll_epi32(_mm_shuffle_epi32(_mm_castps_si128(mixed), 0xd8), spare), spare));
#else
    (void)narrow;
    uint32_t word;
    memcpy(&word, bytes + width * (size_t)first / 8, sizeof word);
    const uint32_t sign = 1U << width >> 1;
    return (float)((int32_t)((word >> width * (size_t)first % 8 & ((1U << width) - 1)) ^ sign) - (int32_t)sign);
#endif
}

#endif

SN_INLINE wide wide_of_shorts(const int16_t *from) {
#if WIDE == 16
    return _mm512_cvtepi32_ps(_mm512_cvtepi16_epi32(_mm256_loadu_si256((const void *)from)));
#elif WIDE == 8
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm_loadu_si128((const void *)from)));
#elif defined(SN_WIDE_SSE2)
    const __m128i four = _mm_loadl_epi64((const void *)from);
    return _mm_cvtepi32_ps(_mm_srai_epi32(_mm_unpacklo_epi16(four, four), 16));
#elif defined(SN_WIDE_NEON)
    return vcvtq_f32_s32(vmovl_s16(vld1_s16(from)));
#elif defined(SN_WIDE_WASM)
    return wasm_f32x4_convert_i32x4(wasm_i32x4_load16x4(from));
#else
    return *from;
#endif
}

/*
 * wide_load(aligned + first), from floats that were just stored a register at a time. A load that spans two stores
 * waits until both have reached the cache, which costs the widest path more than a shuffle does.
 */
SN_INLINE wide wide_reload(const float *aligned, size_t first) {
#if WIDE == 16
    static const int32_t counting[2 * WIDE] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                               16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    const float *from = aligned + first / WIDE * WIDE;
    return _mm512_permutex2var_ps(wide_load(from), _mm512_loadu_si512(counting + first % WIDE), wide_load(from + WIDE));
#else
    return wide_load(aligned + first);
#endif
}

/* As wide_spread() with the floats from `packed[first]` on, for each of `count` rows that are `stride` apart. Returns
 * how many lanes it filled. */
SN_INLINE size_t wide_deal(wide *rows, int count, const float *packed, size_t first, int stride, unsigned lanes) {
    lanes &= WIDE_BITS;
#if WIDE == 16
    for (int k = 0; k < count; k++)
        rows[k] = _mm512_mask_expand_ps(rows[k], wide_lanes(lanes), wide_reload(packed + k * stride, first));
#else
    const uint8_t ranks[4] = {0, lanes & 1, (uint8_t)((lanes & 1) + (lanes >> 1 & 1)),
                              (uint8_t)(lanes % 8 - lanes % 8 / 2 - lanes % 8 / 4)};
    const wide_order order = wide_order_of(lanes, ranks);
    for (int k = 0; k < count; k++)
        rows[k] = wide_spread(wide_load(packed + k * stride + first), order, rows[k]);
#endif
#if WIDE >= 8
    return (size_t)_mm_popcnt_u32(lanes);
#else
    return lanes - lanes / 2 - lanes / 4 - lanes / 8;
#endif
}

#endif
