/*
 * wide_of_spots() unpacks WIDE slots from two rows of a direct stream, as sn_spot_field() does one, and returns their
 * steps. `windows` starts at the first slot's group.
 */
#ifndef SINEW_POSE_SPOTS_WIDE_H
#define SINEW_POSE_SPOTS_WIDE_H

#include "asset/stream_direct.h"
#include "simd/wide.h"

enum {
    STEP_BITS = -(1 << SN_SPOT_STEP)
};

SN_INLINE wide wide_of_spots(const sn_spot *spots, const uint8_t *windows, const uint32_t *const rows[2],
                             wide fields[2]) {
#if defined(SN_WIDE_AVX512)
    const __m512i own = _mm512_loadu_si512(spots);
    const __m512i left = _mm512_and_si512(_mm512_srli_epi32(own, SN_SPOT_LEFT), _mm512_set1_epi32(31));
    const __m512i right = _mm512_and_si512(_mm512_srli_epi32(own, SN_SPOT_RIGHT), _mm512_set1_epi32(31));
    const __m512i order = _mm512_or_si512(_mm512_and_si512(own, _mm512_set1_epi32(SN_WINDOW - 1)),
                                          _mm512_set_epi32(8, 8, 8, 8, 8, 8, 8, 8, 0, 0, 0, 0, 0, 0, 0, 0));
    for (int side = 0; side < 2; side++) {
        const __m512i both =
            _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_loadu_si256((const void *)(rows[side] + windows[0]))),
                               _mm256_loadu_si256((const void *)(rows[side] + windows[1])), 1);
        fields[side] = _mm512_cvtepi32_ps(
            _mm512_srav_epi32(_mm512_sllv_epi32(_mm512_permutexvar_epi32(order, both), left), right));
    }
    return _mm512_castsi512_ps(_mm512_and_si512(own, _mm512_set1_epi32(STEP_BITS)));
#elif defined(SN_WIDE_AVX2)
    const __m256i own = _mm256_loadu_si256((const void *)spots);
    const __m256i left = _mm256_and_si256(_mm256_srli_epi32(own, SN_SPOT_LEFT), _mm256_set1_epi32(31));
    const __m256i right = _mm256_and_si256(_mm256_srli_epi32(own, SN_SPOT_RIGHT), _mm256_set1_epi32(31));
    for (int side = 0; side < 2; side++) {
        const __m256i words =
            _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const void *)(rows[side] + *windows)), own);
        fields[side] = _mm256_cvtepi32_ps(_mm256_srav_epi32(_mm256_sllv_epi32(words, left), right));
    }
    return _mm256_castsi256_ps(_mm256_and_si256(own, _mm256_set1_epi32(STEP_BITS)));
#elif defined(SN_WIDE_NEON)
    const uint32x4_t own = vld1q_u32(spots);
    const int32x4_t left = vreinterpretq_s32_u32(vandq_u32(vshrq_n_u32(own, SN_SPOT_LEFT), vdupq_n_u32(31)));
    const int32x4_t right = vreinterpretq_s32_u32(vandq_u32(vshrq_n_u32(own, SN_SPOT_RIGHT), vdupq_n_u32(31)));
    const uint8x16_t order = vreinterpretq_u8_u32(
        vmlaq_n_u32(vdupq_n_u32(0x03020100), vandq_u32(own, vdupq_n_u32(SN_WINDOW - 1)), 0x04040404));
    for (int side = 0; side < 2; side++) {
        const uint8_t *window = (const uint8_t *)(rows[side] + *windows);
        const uint8x16x2_t both = {{vld1q_u8(window), vld1q_u8(window + 16)}};
        const int32x4_t words = vreinterpretq_s32_u8(vqtbl2q_u8(both, order));
        fields[side] = vcvtq_f32_s32(vshlq_s32(vshlq_s32(words, left), vnegq_s32(right)));
    }
    return vreinterpretq_f32_u32(vandq_u32(own, vdupq_n_u32((uint32_t)STEP_BITS)));
#elif defined(SN_WIDE_WASM)
    /* There is no shift by lane. So the field is masked where it lies, and scaled as a float. */
    const v128_t own = wasm_v128_load(spots);
    const v128_t exponents = wasm_i32x4_splat(31 << 23);
    const v128_t left = wasm_v128_and(wasm_i32x4_shl(own, 23 - SN_SPOT_LEFT), exponents);
    const v128_t low = wasm_i32x4_sub(wasm_v128_and(wasm_i32x4_shl(own, 23 - SN_SPOT_RIGHT), exponents), left);
    const v128_t from_sign = wasm_i32x4_trunc_sat_f32x4(wasm_i32x4_sub(wide_splat(-0x1p31F), left));
    const v128_t from_low = wasm_i32x4_trunc_sat_f32x4(wasm_i32x4_add(wide_splat(-1), low));
    const v128_t order = wasm_i32x4_add(
        wasm_i32x4_mul(wasm_v128_and(own, wasm_i32x4_splat(SN_WINDOW - 1)), wasm_i32x4_splat(0x04040404)),
        wasm_i32x4_splat(0x03020100));
    for (int side = 0; side < 2; side++) {
        const uint32_t *window = rows[side] + *windows;
        const v128_t words =
            wasm_v128_or(wasm_i8x16_swizzle(wasm_v128_load(window), order),
                         wasm_i8x16_swizzle(wasm_v128_load(window + 4), wasm_v128_xor(order, wasm_i8x16_splat(16))));
        const v128_t field = wasm_i32x4_sub(wasm_v128_and(words, wasm_v128_xor(from_sign, from_low)),
                                            wasm_v128_and(words, wasm_i32x4_neg(from_sign)));
        fields[side] = wide_mul(wasm_f32x4_convert_i32x4(field), wasm_i32x4_sub(wide_splat(1), low));
    }
    return wasm_v128_and(own, wasm_i32x4_splat(STEP_BITS));
#elif defined(SN_WIDE_SSE2)
    /* As in WebAssembly, but with no shuffle either. */
    const __m128i own = _mm_loadu_si128((const void *)spots);
    const __m128i exponents = _mm_set1_epi32(31 << 23);
    const __m128i left = _mm_and_si128(_mm_slli_epi32(own, 23 - SN_SPOT_LEFT), exponents);
    const __m128i low = _mm_sub_epi32(_mm_and_si128(_mm_slli_epi32(own, 23 - SN_SPOT_RIGHT), exponents), left);
    const __m128i from_sign =
        _mm_cvttps_epi32(_mm_castsi128_ps(_mm_sub_epi32(_mm_castps_si128(wide_splat(-0x1p31F)), left)));
    const __m128i from_low = _mm_cvttps_epi32(_mm_castsi128_ps(_mm_add_epi32(_mm_castps_si128(wide_splat(-1)), low)));
    const __m128i sign = _mm_sub_epi32(_mm_setzero_si128(), from_sign);
    const wide scale = _mm_castsi128_ps(_mm_sub_epi32(_mm_castps_si128(wide_splat(1)), low));
    for (int side = 0; side < 2; side++) {
        const int32_t *window = (const int32_t *)rows[side] + *windows;
        const __m128i words = _mm_setr_epi32(window[spots[0] % SN_WINDOW], window[spots[1] % SN_WINDOW],
                                             window[spots[2] % SN_WINDOW], window[spots[3] % SN_WINDOW]);
        const __m128i field =
            _mm_sub_epi32(_mm_and_si128(words, _mm_xor_si128(from_sign, from_low)), _mm_and_si128(words, sign));
        fields[side] = wide_mul(_mm_cvtepi32_ps(field), scale);
    }
    return _mm_castsi128_ps(_mm_and_si128(own, _mm_set1_epi32(STEP_BITS)));
#else
    for (int side = 0; side < 2; side++)
        fields[side] = (float)sn_spot_field(*spots, rows[side] + *windows);
    return sn_spot_step(*spots);
#endif
}

#endif
