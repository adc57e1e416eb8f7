/*
 * What the solver works on. Joints are solved four at a time, in batches of the same depth, and all in model space: the
 * character's motion in the world is felt as the remembered points being carried the other way.
 */
#ifndef SINEW_SPRINGS_SOLVER_H
#define SINEW_SPRINGS_SOLVER_H

#include "pose/pose.h"

#include <sinew/springs.h>

#define SN_SPRING_STEP (1.0 / 60)

enum {
    SN_BATCH = 4,
    SN_BEND_STRIDE = 16 /* floats from one joint's bend to the next, as wide_store_quads() leaves them */
};

/* A vector for each joint of a batch. */
typedef struct sn_batch_vectors {
    float x[SN_BATCH], y[SN_BATCH], z[SN_BATCH];
} sn_batch_vectors;

/* One collider against some of a batch's joints. */
typedef struct sn_collision {
    int body;       /* among the placed colliders */
    int bend;       /* of a joint that carries it and is solved by then, or -1 */
    unsigned lanes; /* a bit a joint */
    sinew_collider_shape shape;
    float radius;
    bool inside;
} sn_collision;

/* Lanes from `count` on repeat the first. Matrices and bends are given as offsets in floats. */
typedef struct sn_spring_batch {
    float stiffness[SN_BATCH], drag[SN_BATCH], radius[SN_BATCH];
    sn_batch_vectors gravity;
    sn_batch_vectors tip; /* the bone's end, in the space of `end_matrix` */
    int matrix[SN_BATCH], parent_matrix[SN_BATCH], end_matrix[SN_BATCH];
    int parent_bend[SN_BATCH];   /* of the nearest joint above, unless the batch is `topmost` */
    uint32_t rotation[SN_BATCH]; /* where it lies in a pose's tiles */
    int weight[SN_BATCH];        /* the number of its chain's name */
    const sn_collision *collisions;
    int collision_count, count;
    int space;
    bool topmost, carries; /* no joint is above it; some joint or collider needs its bends */
} sn_spring_batch;

/* Where the animation alone puts a batch's bones. */
typedef struct sn_bones {
    sn_batch_vectors head, bone;
} sn_bones;

/* A batch's state. */
typedef struct sn_swing {
    sn_bones posed;                 /* in the last pose that time had passed for */
    sn_batch_vectors end, previous; /* of the bones, after the last step and the one before */
    sn_batch_vectors bone;          /* from head to end, after the last step */
} sn_swing;

/* A collider in model space. `along` is a capsule's axis or a plane's normal. */
typedef struct sn_placed_collider {
    float point[3], along[3];
} sn_placed_collider;

typedef struct sn_solver {
    const sn_spring_batch *batches;
    int batch_count, collider_count;

    /* In the state. */
    sn_swing *swings;
    sn_placed_collider *posed_colliders;

    /* Scratch. */
    const float *matrices; /* of the pose before springs */
    sn_bones *bones;
    sn_placed_collider *colliders, *passing_colliders; /* in this pose, and at a step on the way to it */
    float
        *bends; /* by joint, a quaternion and then a shift: from where the animation puts its subtree to where it is */

    float to_model[9]; /* turns the world's directions, by rows */
    float wind[3];     /* in model space */
} sn_solver;

typedef struct sn_spring_kernels {
    /* Fills `bones` from `matrices`. */
    void (*measure)(const sn_solver *solver);
    /* Moves the swings by their space's 3x4 matrix, and then `skipped` of the way to this pose with their bends kept.
     */
    void (*carry)(const sn_solver *solver, const float *by_space, float skipped);
    /* One step, that ends `progress` of the way from the last pose to this one. */
    void (*step)(const sn_solver *solver, float progress);
    /* Turns the pose's joints to where they are, `phase` of a step after the last. It changes no state. */
    void (*show)(const sn_solver *solver, float phase, const float *weights, float weight, sn_local_pose *pose);
    /* Whether floats, a multiple of SN_BATCH of them, are all far from overflowing. */
    bool (*tame)(const float *floats, size_t count);
} sn_spring_kernels;

#endif
