/*
 * Turns curves into the keys of one glTF sampler, whose times start at 0 or later and always rise, and whose floats all
 * share them. The keys play as the curves do; a jump takes the least time that a float can tell apart.
 */
#ifndef SINEW_IO_WRITE_KEYS_H
#define SINEW_IO_WRITE_KEYS_H

#include "io/write/writer.h"

/* One float of a sampler's value. */
typedef struct sn_column {
    const sinew_curve_desc *curve; /* or NULL */
    int component;                 /* of the curve's value */
    float constant;                /* without a curve */
} sn_column;

typedef struct sn_keys {
    sinew_interpolation interpolation;
    size_t count;
    float *times;
    float *values; /* as in a curve */
} sn_keys;

/* The last key is at `until` or later. After a failure there are no keys. */
sn_keys sn_keys_merge(sn_writer *writer, sn_arena *arena, const sn_column *columns, int width, float until);
/* The same for a rotation, with keys of unit length. */
sn_keys sn_keys_of_rotation(sn_writer *writer, sn_arena *arena, const sinew_curve_desc *curve, float until);
/* Steps between 0 and 1, wherever a curve of one float crosses 0.5. */
sn_keys sn_keys_of_boolean(sn_writer *writer, sn_arena *arena, const sinew_curve_desc *curve, float until);

#endif
