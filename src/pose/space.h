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

#endif
