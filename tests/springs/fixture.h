/* A body with a tail of three bones that points along -Z, and an ear that points up. Its one clip wags the body. */
#ifndef SINEW_TESTS_SPRINGS_FIXTURE_H
#define SINEW_TESTS_SPRINGS_FIXTURE_H

#include "base/compiler.h"
#include "base/vector.h"
#include "support/test.h"

#include <sinew/sinew.h>

#define BONE 0.25

enum {
    ROOT,
    BODY,
    TAIL_1,
    TAIL_2,
    TAIL_3,
    TAIL_END,
    EAR,
    EAR_END,
    NODES = 40 /* the rest hang from the root, and fill more tiles */
};

typedef struct critter {
    sinew_simd simd;
    bool wags;
    float body_scale[3]; /* zero for 1 */
    sinew_spring_joint tail;
    const char *center;
    const sinew_collider *collider; /* or NULL */
    const sinew_allocator *allocator;
} critter;

extern const sinew_spring_joint usual_tail;

/* With springs on the tail, unless that has no node, and after an update by 0. */
sinew_animator *make_critter(critter options);
sinew_status give_springs(sinew_animator *animator, critter options, sinew_error *error);

sn_vec3 position_of(const sinew_animator *animator, int node);
/* The farthest that any node is from its place in the other's pose. */
double apart(const sinew_animator *a, const sinew_animator *b);
void assert_same_pose(const sinew_animator *a, const sinew_animator *b);

/* Puts the character at this point of the world, and updates. */
void move_to(sinew_animator *animator, sn_vec3 position, double dt);
/* Updates for so many seconds. */
void wait_for(sinew_animator *animator, double seconds, int fps);

#endif
