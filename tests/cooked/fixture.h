/* A small model that uses every field of a cooked file, and the means to cook it and compare the result. */
#ifndef SINEW_TESTS_COOKED_FIXTURE_H
#define SINEW_TESTS_COOKED_FIXTURE_H

#include "support/test.h"

#include <sinew/cook.h>
#include <sinew/sinew.h>

/* It has a graph and settings of its own. `allocator` may be NULL. */
sinew_model *make_model(const sinew_allocator *allocator);

/* In a block of exactly its size, to be freed. */
typedef struct cooked_file {
    unsigned char *bytes;
    size_t size;
} cooked_file;

cooked_file cook(const sinew_model *model, const sinew_cook_options *options);
/* The cooked make_model(). */
cooked_file cook_model(void);
sinew_model *open_file(cooked_file file, const sinew_open_options *options);

/* The model-space matrices and the values agree. */
void assert_same_pose(const sinew_animator *a, const sinew_animator *b, double tolerance);
/* Plays each clip of the first model on both, and compares. */
void assert_same_clips(const sinew_model *a, const sinew_model *b, double tolerance);

#endif
