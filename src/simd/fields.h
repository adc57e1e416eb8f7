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
    const wide low = _mm512_castps256_ps512(part_of_fields((const uint8_t *)from, 16, true, 0));
    return _mm512_insertf32x8(low, part_of_fields((const uint8_t *)(from + 8), 16, true, 0), 1);
#elif WIDE == 8
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm_loadu_si128((const void *)from)));
#else
    return part_of_fields((const uint8_t *)from, 16, true, 0);
#endif
}

/* Fills in how many of a slice's lanes come before each, as wide_order_of() takes them, and returns how many there are.
 */
SN_INLINE size_t rank_slice(unsigned lanes, uint8_t ranks[16]) { // NOLINT(readability-non-const-parameter)
#if defined(SN_WIDE_AVX2)                                        /* which needs no ranks */
    (void)ranks;
    return (size_t)_mm_popcnt_u32(lanes & WIDE_BITS);
#else
    const uint64_t ones = 0x0101010101010101;
    uint64_t count = 0;
    for (int i = 0; i < WIDE; i += 8) {
        const uint64_t each = (((lanes & WIDE_BITS) >> i & 255) * ones & 0x8040201008040201) + 127 * ones;
        const uint64_t through = (each >> 7 & ones) * ones;
        const uint64_t before = (through << 8) + count * ones;
        memcpy(ranks + i, &before, sizeof before);
        count += through >> 56;
    }
    return (size_t)count;
#endif
}

#endif
