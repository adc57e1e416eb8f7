/* The choice of an instruction set at run time. */
#ifndef SINEW_SIMD_PATHS_H
#define SINEW_SIMD_PATHS_H

#include <sinew/base.h>

/* A universal macOS build names the paths of both processors, and each half of it has only its own. */
#if defined(__APPLE__) && !defined(__x86_64__)
#undef SN_HAVE_SSE2
#endif
#if defined(__APPLE__) && !defined(__aarch64__)
#undef SN_HAVE_NEON
#endif

/* Turns SINEW_SIMD_BEST into a path, and refuses one that this build or processor lacks. */
sinew_status sn_simd_choose(sinew_simd wanted, sinew_simd *path, sinew_error *error);

/*
 * For a table of kernels that a *_wide.c file exports as `const type SN_WIDE(name)`: SN_DECLARE_PATHS(type, name);
 * declares every path's, and `const type *const table[] = SN_PATHS(name);` lists them by sinew_simd.
 */
#define SN_DECLARE_PATHS(type, name) \
    extern const type name##_scalar, name##_sse2, name##_avx2, name##_avx512, name##_neon, name##_wasm

/* clang-format off */
#if defined(SN_HAVE_SSE2)
#define SN_PATHS(name) {NULL, &name##_scalar, &name##_sse2, &name##_avx2, &name##_avx512}
#elif defined(SN_HAVE_NEON)
#define SN_PATHS(name) {NULL, &name##_scalar, [SINEW_SIMD_NEON] = &name##_neon}
#elif defined(SN_HAVE_WASM)
#define SN_PATHS(name) {NULL, &name##_scalar, [SINEW_SIMD_WASM] = &name##_wasm}
#else
#define SN_PATHS(name) {NULL, &name##_scalar}
#endif
/* clang-format on */

#endif
