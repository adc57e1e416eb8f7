/* cmocka, and the checks that most tests share. */
#ifndef SINEW_TESTS_SUPPORT_TEST_H
#define SINEW_TESTS_SUPPORT_TEST_H

#include <sinew/base.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name)                   \
    static void name##_body(void);   \
    static void name(void **state) { \
        (void)state;                 \
        name##_body();               \
    }                                \
    static void name##_body(void)

/* Pass `&error` to the call that these two check. */
#define assert_ok(call)                               \
    do {                                              \
        sinew_error error = {SINEW_OK, ""};           \
        if ((call) != SINEW_OK)                       \
            fail_msg("%s: %s", #call, error.message); \
    } while (0)

#define assert_fails(call, expected, words)                               \
    do {                                                                  \
        sinew_error error = {SINEW_OK, ""};                               \
        assert_int_equal(call, expected);                                 \
        assert_int_equal(error.status, expected);                         \
        if (!strstr(error.message, words))                                \
            fail_msg("\"%s\" does not say \"%s\"", error.message, words); \
    } while (0)

#define assert_near(got, want, tolerance)                                                                      \
    do {                                                                                                       \
        const double got_value = (double)(got);                                                                \
        const double want_value = (double)(want);                                                              \
        if (!(fabs(got_value - want_value) <= (double)(tolerance)))                                            \
            fail_msg("%s is %.9g, expected %.9g within %g", #got, got_value, want_value, (double)(tolerance)); \
    } while (0)

/* A seeded number in [0, 1). */
static inline double random_unit(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)(*seed >> 11) / 9007199254740992.0;
}

static inline double random_between(uint64_t *seed, double low, double high) {
    return low + (high - low) * random_unit(seed);
}

static inline int random_below(uint64_t *seed, int count) {
    return (int)(random_unit(seed) * count);
}

/* An allocator that counts, and fails its request number `fail_at` (from 1; 0 for never). */
typedef struct counted_memory {
    size_t requests, fail_at, live_blocks, live_bytes;
} counted_memory;

static inline void *counted_allocate(void *user, size_t size) {
    counted_memory *memory = user;
    if (++memory->requests == memory->fail_at)
        return NULL;
    memory->live_blocks++;
    memory->live_bytes += size;
    return malloc(size);
}

static inline void counted_release(void *user, void *block, size_t size) {
    counted_memory *memory = user;
    memory->live_blocks--;
    memory->live_bytes -= size;
    free(block);
}

static inline sinew_allocator counted_allocator(counted_memory *memory) {
    return (sinew_allocator){counted_allocate, counted_release, memory};
}

#endif
