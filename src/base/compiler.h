/* What differs between compilers. */
#ifndef SINEW_BASE_COMPILER_H
#define SINEW_BASE_COMPILER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __SANITIZE_ADDRESS__
#define SN_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SN_ASAN
#endif
#endif

/* Whether a common case is worth a second copy of some code. A browser has to download that. */
#if defined(__wasm__)
#define SN_SHORTCUTS false
#else
#define SN_SHORTCUTS true
#endif

#if defined(__GNUC__) || defined(__clang__)

#if defined(__MINGW32__) && !defined(__clang__)
#define SN_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define SN_PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif
/* For kernels that must be specialised on their constant arguments. */
#ifdef SN_ASAN
/* Instrumenting every inlined copy takes minutes. */
#define SN_INLINE static inline
#else
#define SN_INLINE static inline __attribute__((always_inline))
#endif
#define SN_NOINLINE __attribute__((noinline))
#define SN_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define SN_PREFETCH(address) __builtin_prefetch(address)

typedef int32_t sn_atomic;

/* Returns the new value. */
static inline int32_t sn_atomic_add(const sn_atomic *value, int32_t amount) {
    return __atomic_add_fetch((sn_atomic *)value, amount, __ATOMIC_ACQ_REL);
}

static inline int32_t sn_atomic_load(const sn_atomic *value) {
    return __atomic_load_n(value, __ATOMIC_ACQUIRE);
}

static inline void sn_atomic_store(sn_atomic *value, int32_t replacement) { // NOLINT(readability-non-const-parameter)
    __atomic_store_n(value, replacement, __ATOMIC_RELEASE);
}

static inline void *sn_atomic_load_pointer(void *const *place) {
    return __atomic_load_n(place, __ATOMIC_ACQUIRE);
}

/* Stores `replacement` if the place still holds `expected`, and returns whether it did. */
static inline bool sn_atomic_swap_pointer(void **place, void *expected, void *replacement) {
    return __atomic_compare_exchange_n(place, &expected, replacement, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

#else

#include <intrin.h>

#define SN_PRINTF(text, first)
#define SN_INLINE static __forceinline
#define SN_NOINLINE __declspec(noinline)
#define SN_UNLIKELY(condition) (condition)
#define SN_PREFETCH(address) ((void)(address))

typedef long sn_atomic;

static inline int32_t sn_atomic_add(const sn_atomic *value, int32_t amount) {
    return _InterlockedExchangeAdd((volatile long *)value, amount) + amount;
}

static inline int32_t sn_atomic_load(const sn_atomic *value) {
    return _InterlockedOr((volatile long *)value, 0);
}

static inline void sn_atomic_store(sn_atomic *value, int32_t replacement) {
    _InterlockedExchange(value, replacement);
}

static inline void *sn_atomic_load_pointer(void *const *place) {
    return _InterlockedCompareExchangePointer((void *volatile *)place, 0, 0);
}

static inline bool sn_atomic_swap_pointer(void **place, void *expected, void *replacement) {
    return _InterlockedCompareExchangePointer(place, replacement, expected) == expected;
}

#endif

/* Before a loop over four floats: gcc would unroll it, and then fail to make one SIMD operation of it. */
#if defined(__GNUC__) && !defined(__clang__)
#define SN_FOUR_WIDE _Pragma("GCC unroll 1")
#else
#define SN_FOUR_WIDE
#endif

#define SN_COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define SN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SN_MAX(a, b) ((a) > (b) ? (a) : (b))

#endif
