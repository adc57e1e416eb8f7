/* Bringing points and directions into the space of a matrix, in doubles. */
#ifndef SINEW_POSE_SPACE_H
#define SINEW_POSE_SPACE_H

#include "base/vector.h"

/* The inverse of a matrix. */
typedef struct sn_space {
    sn_vec3 rows[3], origin;
} sn_space;

/* False if the matrix has collapsed. */
bool sn_space_of(sn_space *space, const float *matrix);

static inline sn_vec3 sn_space_direction(const sn_space *space, sn_vec3 a) {
    return (sn_vec3){sn_dot(space->rows[0], a), sn_dot(space->rows[1], a), sn_dot(space->rows[2], a)};
}

static inline sn_vec3 sn_space_point(const sn_space *space, sn_vec3 a) {
    return sn_space_direction(space, sn_sub(a, space->origin));
}

/* Exporters leave scales that differ this much between axes, where they mean none. */
#define SN_SCALE_NOISE 4e-6

/* Whether a scale is positive, and the same on each axis. */
static inline bool sn_is_even(sn_vec3 scale) {
    return fabs(scale.y - scale.x) + fabs(scale.z - scale.x) < SN_SCALE_NOISE * scale.x;
}

/* As sn_local_below(), for a transform in place of the matrix. */
bool sn_transform_below(const float *parent, const sinew_transform *transform, sinew_transform *local);

#endif
