/*
 * The wide-float wrapper. A *_wide.c file includes this, is compiled once for each path, and names what it exports with
 * SN_WIDE(name). Every wrapper has the same operations, and wide_scalar.h is their specification.
 */
#ifndef SINEW_SIMD_WIDE_H
#define SINEW_SIMD_WIDE_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>

#if defined(SN_WIDE_AVX512)
#include "simd/wide_avx512.h"
#define SN_WIDE(name) name##_avx512
#elif defined(SN_WIDE_AVX2)
#include "simd/wide_avx2.h"
#define SN_WIDE(name) name##_avx2
#elif defined(SN_WIDE_SSE2)
#include "simd/wide_sse2.h"
#define SN_WIDE(name) name##_sse2
#elif defined(SN_WIDE_NEON)
#include "simd/wide_neon.h"
#define SN_WIDE(name) name##_neon
#elif defined(SN_WIDE_WASM)
#include "simd/wide_wasm.h"
#define SN_WIDE(name) name##_wasm
#else
#include "simd/wide_scalar.h"
#define SN_WIDE(name) name##_scalar
#endif

/* One bit for each lane. */
#define WIDE_BITS ((1U << WIDE) - 1)

SN_INLINE wide wide_lerp(wide from, wide to, wide t) {
    return wide_nmadd(wide_sub(from, to), t, from);
}

SN_INLINE void wide_multiply_affine(float *out, const float *left, const float *right, int stride) {
    wide_multiply_at(out, 0, left, 0, right, stride);
}

#endif
