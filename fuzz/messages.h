/* Checks for fuzzers of readers that report problems. */
#ifndef SINEW_FUZZ_MESSAGES_H
#define SINEW_FUZZ_MESSAGES_H

#include <sinew/base.h>

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static sinew_error error;

#define REQUIRE(holds) \
    ((holds) ? (void)0 : (fprintf(stderr, "not %s; last error: %s\n", #holds, error.message), abort()))

/* Adds to the int at `user`. Every message must be one printable line. */
static inline void count_errors(void *user, const sinew_problem *problem) {
    REQUIRE(*problem->message);
    for (const char *c = problem->message; *c; c++)
        REQUIRE((unsigned char)*c >= ' ');
    *(int *)user += problem->severity == SINEW_SEVERITY_ERROR;
}

#endif
