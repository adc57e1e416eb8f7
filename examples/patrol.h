/* The world of patrol.c, which patrol_picture.c draws. */
#ifndef SINEW_EXAMPLES_PATROL_H
#define SINEW_EXAMPLES_PATROL_H

#include <sinew/sinew.h>

#include <math.h>

typedef struct point {
    float x, y, z;
} point;

/* Where the character stands in the world, and its turn about +Y. */
typedef struct placement {
    point origin;
    float heading;
} placement;

/* One moment of the run, with a copy of the animator. */
typedef struct moment {
    sinew_animator *fox;
    placement at;
    point muzzle, target;
} moment;

/* The path winds along +Z. */
static inline float path_x(float z) {
    return 0.8F * (1 - cosf(0.8F * z));
}

/* The ground rises along the path, and leans across it. */
static inline float ground_y(float x, float z) {
    return 0.3F + 0.2F * z + 0.15F * x;
}

/* Unless the status is SINEW_OK, prints `failure` and ends the program. */
void check(sinew_status status);
extern sinew_error failure;

/* At most 16. */
void draw_moments(const moment *moments, int count, const char *file);

#endif
