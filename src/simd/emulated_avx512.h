/* For tests only: what SIMDe 0.7 lacks of the AVX-512 that the kernels use. */
#ifndef SINEW_SIMD_EMULATED_AVX512_H
#define SINEW_SIMD_EMULATED_AVX512_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#define EMULATED_HALF(a, half) _mm512_extracti64x4_epi64(a, half)
#define EMULATED_JOIN(low, high) _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1)
#define EMULATED_FLOATS(a, half) _mm256_castps_si256(_mm256_cvtepi32_ps(EMULATED_HALF(a, half)))
#define EMULATED_SHIFT(a, by, half) _mm256_srav_epi32(EMULATED_HALF(a, half), EMULATED_HALF(by, half))

static inline __m512 emulated_expand(__m512 others, unsigned lanes, __m512 packed) {
    float from[16];
    float to[16];
    _mm512_storeu_ps(from, packed);
    _mm512_storeu_ps(to, others);
    for (int lane = 0, next = 0; lane < 16; lane++)
        to[lane] = lanes >> lane & 1 ? from[next++] : to[lane];
    return _mm512_loadu_ps(to);
}

// NOLINTBEGIN(bugprone-reserved-identifier): these stand in for the compiler's
#undef _mm512_cvtepu8_epi32
#undef _mm512_cvtepi16_epi32
#undef _mm512_cvtepi32_ps
#undef _mm512_srav_epi32
#undef _mm512_mask_expand_ps
#define _mm512_cvtepu8_epi32(a) EMULATED_JOIN(_mm256_cvtepu8_epi32(a), _mm256_cvtepu8_epi32(_mm_srli_si128(a, 8)))
#define _mm512_cvtepi16_epi32(a)                                    \
    EMULATED_JOIN(_mm256_cvtepi16_epi32(_mm256_castsi256_si128(a)), \
                  _mm256_cvtepi16_epi32(_mm256_extracti128_si256(a, 1)))
#define _mm512_cvtepi32_ps(a) _mm512_castsi512_ps(EMULATED_JOIN(EMULATED_FLOATS(a, 0), EMULATED_FLOATS(a, 1)))
#define _mm512_srav_epi32(a, by) EMULATED_JOIN(EMULATED_SHIFT(a, by, 0), EMULATED_SHIFT(a, by, 1))
#define _mm512_mask_expand_ps emulated_expand
// NOLINTEND(bugprone-reserved-identifier)

#endif
