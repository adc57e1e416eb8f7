/* Writes a model to memory and loads it back. */
#ifndef SINEW_TESTS_BAKE_ROUND_TRIP_H
#define SINEW_TESTS_BAKE_ROUND_TRIP_H

#include "support/test.h"

#include <sinew/write.h>

static inline void count_problem(void *count, const sinew_problem *problem) {
    (void)problem;
    ++*(int *)count;
}

/* Loading must find nothing to repair. */
static inline sinew_model *round_trip(const sinew_model *model, const sinew_write_options *options) {
    void *bytes = NULL;
    size_t size = 0;
    int repairs = 0;
    sinew_model *loaded = NULL;
    assert_ok(sinew_model_write_memory(model, options, &bytes, &size, &error));
    assert_ok(sinew_model_load_memory(
        bytes, size, SINEW_WITH(sinew_load_options, .reporter = {count_problem, &repairs}), &loaded, &error));
    assert_int_equal(repairs, 0);
    sinew_written_free(bytes);
    return loaded;
}

#endif
