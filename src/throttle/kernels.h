/* What a throttle does to whole palettes. Neither kernel reads its output, which may be write-combined memory. */
#ifndef SINEW_THROTTLE_KERNELS_H
#define SINEW_THROTTLE_KERNELS_H

#include "base/compiler.h"

#include <stddef.h>

/* A prefetch into the second cache, which can wait for more lines at once than the first. */
#ifdef __GNUC__
#define SN_FETCH_FAR(address) __builtin_prefetch(address, 0, 2)
#else
#define SN_FETCH_FAR SN_PREFETCH
#endif

/* For each matrix of a palette: where its node's starts in a pose, and what that is multiplied by. */
typedef struct sn_palette_plan {
    int count;
    const int *sources; /* in floats */
    const float *inverse_binds;
} sn_palette_plan;

/* Of floats. */
typedef struct sn_floats {
    uint32_t first, end;
} sn_floats;

/* `out` may be `first`. What is the same in both stays exactly so. */
typedef struct sn_mixing {
    float *out;
    const float *first, *second;
    uint32_t count; /* above 0 */
    float blend;
} sn_mixing;

typedef struct sn_throttle_kernels {
    void (*palette)(float *out, const float *matrices, const sn_palette_plan *plan);
    void (*mix)(const sn_mixing *mixings, int count);
    /* The longest stretch of whole cache lines, or of those and the last floats, in which the two are the same. */
    sn_floats (*find_still)(const float *first, const float *second, size_t count);
} sn_throttle_kernels;

#endif
