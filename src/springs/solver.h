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
    /* Each joint has a record in scratch memory, spaced as wide_store_quads() needs. These are places in it, in floats.
     */
    SN_BEND_TURN = 0, /* with the shift, from where the animation puts its subtree to where that is */
    SN_BEND_SHIFT = 4,
    SN_LOCAL_TURN = 8, /* from its animated rotation, in its parent's space */
    SN_BEND_STRIDE = 16
};

/* A vector for each joint of a batch. */
typedef struct sn_batch_vectors {
    float x[SN_BATCH], y[SN_BATCH], z[SN_BATCH];
} sn_batch_vectors;

/* Bones; or colliders, each as a point and a capsule's axis or a plane's normal. */
typedef struct sn_segments {
    sn_batch_vectors start, along;
} sn_segments;

/* Matrices, bends and the like are given as offsets in floats. */
typedef struct sn_collider_batch {
    sn_segments local;
    int matrix[SN_BATCH];
    unsigned planes; /* a bit a lane */
    int space, count;
} sn_collider_batch;

/* One collider against some of a batch's joints. */
typedef struct sn_collision {
    int place;                   /* of its lane among the colliders' segments */
    int bend;                    /* of a joint that carries it and is solved by then, or -1 */
    float least_fault[SN_BATCH]; /* that counts as a hit: 0, or infinite for a joint that does not meet it */
    sinew_collider_shape shape;
    float radius;
    bool inside;
} sn_collision;

/* Lanes from `count` on repeat the first. */
typedef struct sn_spring_batch {
    float stiffness[SN_BATCH]; /* times the step */
    float drag[SN_BATCH], radius[SN_BATCH];
    sn_batch_vectors gravity;
    sn_batch_vectors tip; /* the bone's end, in the space of `end_matrix` */
    int matrix[SN_BATCH], parent_matrix[SN_BATCH], end_matrix[SN_BATCH];
    int parent_bend[SN_BATCH]; /* of the nearest joint above, unless the batch is `topmost` */
    int weight[SN_BATCH];      /* the number of its chain's name */
    const sn_collision *collisions;
    int collision_count, count;
    int space;
    bool topmost, carries; /* no joint is above it; some joint or collider needs its bends */
} sn_spring_batch;

/* Four neighbouring lanes of the pose. Those that are no joints have the last record, whose turn is none. */
typedef struct sn_turned_lanes {
    int first;
    int bend[SN_BATCH];
} sn_turned_lanes;

/* What is fixed once springs are bound to a rig. Space 0 is the world, and the others are centres. */
typedef struct sn_spring_plan {
    const sn_spring_batch *batches;
    const sn_collider_batch *colliders;
    const sn_turned_lanes *turned; /* whole slices of the pose's own path */
    int batch_count, collider_batch_count, turned_count;
    sn_steps steps;  /* of the nodes that are read, which write their matrices side by side after an identity */
    sinew_mask read; /* only those nodes' carried lanes, and no steps */
} sn_spring_plan;

/* A batch's state. */
typedef struct sn_swing {
    sn_segments posed;              /* by the animation, in the last pose that time had passed for */
    sn_batch_vectors end, previous; /* of the bones, after the last step and the one before */
    sn_batch_vectors bone;          /* from head to end, after the last step */
} sn_swing;

/* A batch in this pose. */
typedef struct sn_measures {
    sn_segments posed;
    sn_batch_vectors push; /* how far gravity and the wind move an end in a step */
    float length[SN_BATCH], inverse_length[SN_BATCH];
    sn_batch_vectors shown; /* the bent bone, as it would be if the joints above it had not turned */
} sn_measures;

typedef struct sn_solver {
    const sn_spring_plan *plan;

    /* In the state. */
    sn_swing *swings;
    sn_segments *posed_colliders;

    /* Scratch. */
    float *matrices; /* of the pose before springs */
    float *carriers; /* by space, a 3x4 matrix from model space as it was to model space as it is */
    sn_measures *measures;
    sn_segments *colliders, *passing_colliders; /* in this pose, and at a step on the way to it */
    float *bends;                               /* the joints' records, and one more */

    float to_model[9]; /* turns the world's directions, by rows */
    float wind[3];     /* in model space */
} sn_solver;

typedef struct sn_spring_kernels {
    /* Finds the matrices, measures and colliders of a pose. `locals` has its local matrices where it is written. */
    void (*measure)(const sn_solver *solver, const sn_local_pose *pose, const float *locals);
    /*
     * Moves the state by the carriers, and then `skipped` of the way to this pose with its bends kept. What is about to
     * be replaced, which depends on whether a step follows, is left behind.
     */
    void (*carry)(const sn_solver *solver, float skipped, bool stepping);
    /* One step, that ends `progress` of the way from the last pose to this one. */
    void (*step)(const sn_solver *solver, float progress);
    /* Makes this pose the last. False if the state is then anywhere near overflowing. */
    bool (*remember)(const sn_solver *solver);
    /* Turns the pose's joints to where they are, `phase` of a step after the last. It changes no state. */
    void (*show)(const sn_solver *solver, float phase, const float *weights, float weight, sn_local_pose *pose);
} sn_spring_kernels;

#endif
