/* What a throttle does to whole palettes. Neither kernel reads its output, which may be write-combined memory. */
#ifndef SINEW_THROTTLE_KERNELS_H
#define SINEW_THROTTLE_KERNELS_H

#include <stddef.h>

/* For each matrix of a palette: where its node's starts in a pose, and what that is multiplied by. */
typedef struct sn_palette_plan {
    int count;
    const int *sources; /* in floats */
    const float *inverse_binds;
} sn_palette_plan;

typedef struct sn_throttle_kernels {
    void (*palette)(float *out, const float *matrices, const sn_palette_plan *plan);
    /* Exact at 0 and at 1. */
    void (*mix)(float *out, const float *first, const float *second, float blend, size_t count);
} sn_throttle_kernels;

#endif
