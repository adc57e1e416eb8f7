/* What ragdoll.c has in place of a physics engine: a doll of particles and sticks, in world space. */
#ifndef SINEW_EXAMPLES_VERLET_H
#define SINEW_EXAMPLES_VERLET_H

#include <sinew/sinew.h>

#define STEP (1.0F / 50) /* seconds */

/* The joints that have a body, and then those where the limbs end. */
/* clang-format off */
enum {
    HIPS, HEAD, LEFT_ARM, LEFT_ELBOW, LEFT_THIGH, LEFT_KNEE, RIGHT_ARM, RIGHT_ELBOW, RIGHT_THIGH, RIGHT_KNEE, BODIES,
    CROWN = BODIES, LEFT_HAND, LEFT_FOOT, RIGHT_HAND, RIGHT_FOOT, JOINTS
};
/* clang-format on */

typedef struct vec {
    float x, y, z;
} vec;

typedef struct doll {
    sinew_transform joints[JOINTS];
    vec start[JOINTS], before[JOINTS], now[JOINTS]; /* a particle at each joint */
    float still_time;
} doll;

/* Starts from `joints`, with a velocity for the shoulders. The feet fly the other way, and the hands out. */
void doll_shove(doll *self, vec velocity);
/* Moves the bodies' `joints` on by one STEP. False once the doll has lain still for a moment. */
bool doll_step(doll *self);

/* A transform after a turn about +Y through the origin. */
sinew_transform turned_about_y(sinew_transform transform, float angle);

#endif
