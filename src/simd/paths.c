#include "simd/paths.h"

#include "base/error.h"

#if defined(SN_HAVE_SSE2)

#if defined(_MSC_VER)
#include <intrin.h>

static void read_cpuid(unsigned leaf, unsigned registers[4]) {
    __cpuidex((int *)registers, (int)leaf, 0);
}

static unsigned saved_registers(void) {
    return (unsigned)_xgetbv(0);
}
#else
#include <cpuid.h>

static void read_cpuid(unsigned leaf, unsigned registers[4]) {
    __get_cpuid_count(leaf, 0, &registers[0], &registers[1], &registers[2], &registers[3]);
}

static unsigned saved_registers(void) {
    unsigned low;
    unsigned high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#endif

#if defined(SN_EMULATE_AVX512)
#define EMULATES_AVX512 true
#else
#define EMULATES_AVX512 false
#endif

static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

static sinew_simd ask_processor(void) {
    const unsigned fma_xsave_avx = 1U << 12 | 1U << 27 | 1U << 28;
    const unsigned avx2 = 1U << 5;
    const unsigned avx512_f_dq_vl = 1U << 16 | 1U << 17 | 1U << 31;
    unsigned basic[4] = {0};
    unsigned extended[4] = {0};
    read_cpuid(1, basic);
    read_cpuid(7, extended);
    /* The operating system must also save the wide registers. */
    if (!has_all(basic[2], fma_xsave_avx) || !has_all(extended[1], avx2) || !has_all(saved_registers(), 0x06))
        return SINEW_SIMD_SSE2;
    const bool has_avx512 = has_all(extended[1], avx512_f_dq_vl) && has_all(saved_registers(), 0xe6);
    return has_avx512 || EMULATES_AVX512 ? SINEW_SIMD_AVX512 : SINEW_SIMD_AVX2;
}

sinew_simd sinew_simd_best(void) {
    /* Asking takes tens of microseconds in a virtual machine, and the answer never changes. */
    static sn_atomic answer;
    if (!sn_atomic_load(&answer))
        sn_atomic_store(&answer, (int32_t)ask_processor());
    return (sinew_simd)sn_atomic_load(&answer);
}

#else

sinew_simd sinew_simd_best(void) {
#if defined(SN_HAVE_NEON)
    return SINEW_SIMD_NEON;
#elif defined(SN_HAVE_WASM)
    return SINEW_SIMD_WASM;
#else
    return SINEW_SIMD_SCALAR;
#endif
}

#endif

bool sinew_simd_supported(sinew_simd simd) {
    const sinew_simd best = sinew_simd_best();
    const unsigned highest_below = best <= SINEW_SIMD_AVX512 ? best : SINEW_SIMD_SCALAR;
    return simd == best || (unsigned)simd <= highest_below;
}

const char *sinew_simd_name(sinew_simd simd) {
    static const char *const names[] = {"best", "scalar", "sse2", "avx2", "avx512", "neon", "wasm"};
    return (unsigned)simd < (unsigned)SN_COUNT_OF(names) ? names[simd] : NULL;
}

sinew_status sn_simd_choose(sinew_simd wanted, sinew_simd *path, sinew_error *error) {
    if (!sinew_simd_name(wanted))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "%d is not a sinew_simd", (int)wanted);
    if (!sinew_simd_supported(wanted))
        return sn_fail(error, SINEW_ERROR_UNSUPPORTED, "this processor cannot run the %s path; its best is %s",
                       sinew_simd_name(wanted), sinew_simd_name(sinew_simd_best()));
    *path = wanted == SINEW_SIMD_BEST ? sinew_simd_best() : wanted;
    return SINEW_OK;
}
