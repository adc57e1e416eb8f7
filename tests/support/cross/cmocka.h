/* As much of cmocka as the tests use, for targets that it is not packaged for. The first failure ends the program. */
#ifndef SINEW_TESTS_SUPPORT_CROSS_CMOCKA_H
#define SINEW_TESTS_SUPPORT_CROSS_CMOCKA_H

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int (*cross_fixture)(void **state);

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
    cross_fixture setup, teardown;
};

#define cmocka_unit_test_setup_teardown(test, setup, teardown) \
    { #test, test, setup, teardown }
#define cmocka_unit_test(test) cmocka_unit_test_setup_teardown(test, NULL, NULL)
#define cmocka_run_group_tests(tests, setup, teardown) \
    cross_run(tests, sizeof(tests) / sizeof *(tests), setup, teardown)
#define cmocka_run_group_tests_name(name, tests, setup, teardown) \
    (puts(name), cmocka_run_group_tests(tests, setup, teardown))

#define print_message printf
#define fail_msg(...) (printf("%s:%d: ", __FILE__, __LINE__), printf(__VA_ARGS__), puts(""), exit(1))
#define fail() fail_msg("failed")
#define skip() longjmp(cross_skipped, 1)

#define cross_check(holds, text) ((holds) ? (void)0 : fail_msg("failed: %s", text))
#define assert_true(a) cross_check(a, #a)
#define assert_false(a) cross_check(!(a), "not " #a)
#define assert_null(a) cross_check(cross_same((uintptr_t)(a), 0), #a " is NULL")
#define assert_non_null(a) cross_check(!cross_same((uintptr_t)(a), 0), #a " is not NULL")
#define assert_int_equal(a, b) cross_check(cross_same((uintmax_t)(a), (uintmax_t)(b)), #a " == " #b)
#define assert_int_not_equal(a, b) cross_check(!cross_same((uintmax_t)(a), (uintmax_t)(b)), #a " != " #b)
#define assert_ptr_equal(a, b) assert_int_equal((uintptr_t)(a), (uintptr_t)(b))
#define assert_ptr_not_equal(a, b) assert_int_not_equal((uintptr_t)(a), (uintptr_t)(b))
#define assert_in_range(a, low, high) \
    cross_check(cross_within((uintmax_t)(a), (uintmax_t)(low), (uintmax_t)(high)), #a " from " #low " to " #high)
#define assert_string_equal(a, b) cross_check(strcmp(a, b) == 0, #a " equals " #b)
#define assert_string_not_equal(a, b) cross_check(strcmp(a, b) != 0, #a " differs from " #b)
#define assert_memory_equal(a, b, size) cross_check(memcmp(a, b, size) == 0, #a " equals " #b)
#define assert_memory_not_equal(a, b, size) cross_check(memcmp(a, b, size) != 0, #a " differs from " #b)

/* One for all of a program's files. */
__attribute__((common)) jmp_buf cross_skipped;

static inline int cross_within(uintmax_t value, uintmax_t low, uintmax_t high) {
    return low <= value && value <= high;
}

static inline int cross_same(uintmax_t a, uintmax_t b) {
    return a == b;
}

static inline void cross_run_one(const struct CMUnitTest *test, void *state) {
    printf("%s\n", test->name);
    fflush(stdout);
    assert_true(!test->setup || test->setup(&state) == 0);
    if (setjmp(cross_skipped) == 0)
        test->run(&state);
    else
        printf("  skipped\n");
    assert_true(!test->teardown || test->teardown(&state) == 0);
}

static inline int cross_run(const struct CMUnitTest *tests, size_t count, cross_fixture setup, cross_fixture teardown) {
    void *state = NULL;
    assert_true(!setup || setup(&state) == 0);
    for (size_t i = 0; i < count; i++)
        cross_run_one(&tests[i], state);
    return teardown ? teardown(&state) : 0;
}

#endif
