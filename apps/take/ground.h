/* A take's ground: a course of slopes and stairs, endless from side to side, and level before and after. */
#ifndef SINEW_TAKE_GROUND_H
#define SINEW_TAKE_GROUND_H

#include "take/file.h"

SINEW_BEGIN

/* A corner of the ground's outline, seen from the side. */
typedef struct take_corner {
    double along, height;
} take_corner;

/* Corners in order along the course, joined by straight lines. Two at one distance make a riser. */
typedef struct take_outline {
    take_corner *corners;
    int count;
} take_outline;

typedef struct take_ground {
    double x, z;          /* the unit direction of the course */
    take_outline surface; /* what feet stand on */
    take_outline ramps;   /* what carries the character: a ramp through the middle of the treads stands in for stairs */
} take_ground;

/* NULL if the take has none. */
const take_ground *take_ground_of(const take_file *take);

/* The height at a distance along the course, and there the rise for each unit of length. `gradient` may be NULL. */
double take_outline_height(const take_outline *outline, double along, double *gradient);

static inline double take_ground_along(const take_ground *ground, double x, double z) {
    return x * ground->x + z * ground->z;
}

/* The height of the character's origin at a point of the world. Without a ground it is 0. */
double take_ground_carries_at(const take_ground *ground, double x, double z);

SINEW_END

#endif
