/*
 * What a retargeter knows of its two rigs. Both are compared in their stances, where they are alike. A node's *motion*
 * is its turn from the stance, in body space, so retargeting is giving each node of the target the motion of its
 * counterpart in the source.
 */
#ifndef SINEW_MOTION_RETARGET_PLAN_H
#define SINEW_MOTION_RETARGET_PLAN_H

#include "motion/retarget/figure.h"

#include <sinew/retarget.h>

enum {
    SN_MOST_CHAINS = 256,
    SN_MOST_CHAIN_NODES = 1024
};

typedef enum sn_drive {
    SN_DRIVE_NONE,    /* stays at rest on its parent */
    SN_DRIVE_BLEND,   /* the motion of source `a`, taken `share` of the way to that of `b` */
    SN_DRIVE_FOLLOW,  /* the motion of its carrier */
    SN_DRIVE_RELATIVE /* moves on its carrier as source `b` does on `a` */
} sn_drive;

/* How one node of the target moves. */
typedef struct sn_link {
    sn_drive drive;
    int a, b;
    double share;
    int parent;           /* the nearest driven ancestor, or the plan's `world` */
    int carrier;          /* what it hangs from in the body: its parent, unless the rig parents it elsewhere */
    int arm;              /* the side of the arm that it is part of, or -1 */
    int bone;             /* 2 x leg for a thigh, 1 more for a shin, also on what hangs from them; or -1 */
    bool detail;          /* a finger or the like, which a clip of the whole body may still leave alone */
    bool back;            /* a joint of the spine */
    bool travels;         /* its translation follows from its place in body space */
    bool slides;          /* its translation follows that of source `b` on `a` */
    bool placed;          /* its place is needed in every pose */
    sn_vec3 offset;       /* from its carrier, in the stance */
    sn_sandwich to_local; /* from its motion on its parent's to its local rotation */
    float to_parent[12];  /* from an offset from its parent in the stance to its local translation */
} sn_link;

/* A bone of the source, whose node is made to point at the bone's end even if that has been moved. */
typedef struct sn_aim {
    int node, first, end;
    sn_vec3 direction;
} sn_aim;

typedef struct sn_twist_joint {
    int node;
    double share; /* of the way along the bone */
} sn_twist_joint;

/* A bone of the target, along which a twist is spread. */
typedef struct sn_twist {
    int bone;
    int next; /* the hand or foot, whose twist a lower bone leads up to; -1 for an upper bone, which eases in its own */
    int base; /* what the bone's own twist is measured from */
    sn_vec3 axis;
    sn_twist_joint *joints; /* with the bone itself. If there are none, the bone takes some of a strong twist */
    int joint_count;
} sn_twist;

typedef struct sn_leg {
    int from_hip, from_foot;
    int hip, knee, foot;
    int side;      /* of a humanoid, or -1 for a chain */
    sn_vec3 hinge; /* the knee's axis, in the stance */
    sn_vec3 ball;  /* from the ankle to the ground below the ball of the foot */
    double level;  /* the height of the standing ankle, above the origin */
    sinew_contact_names contact;
    int contact_value; /* the property's place among a pose's values, or -1 */
    int contact_property;
} sn_leg;

/* A sphere that stands for a part of both bodies, to keep it on the ground. */
typedef struct sn_probe {
    int from[2], to[2]; /* it lies between these nodes */
    double from_radius, to_radius;
    bool inverted; /* it counts only while the body is upside down */
} sn_probe;

/* A part of the way from between the target's hips to between its shoulders. */
typedef struct sn_trunk_piece {
    int node;
    sn_vec3 span; /* in the stance, which the node's motion turns */
} sn_trunk_piece;

/* A morph weight or a property float, by its places among the two rigs' values. */
typedef struct sn_value_pair {
    int from, to;
} sn_value_pair;

typedef struct sn_plan {
    sn_figure from, to;
    bool humanoid;
    bool lends; /* the source has no stance of its own, but the target's axes */
    bool alike; /* the two have the same proportions */
    bool loose, additive;
    bool detached;                 /* some node is not carried by its parent */
    double scale;                  /* the target's length for each of the source's */
    double size;                   /* of the target: the length of a leg */
    int from_hips, hips;           /* what travels */
    int from_pelvis[2], pelvis[2]; /* its place is half-way between these */
    int root;                      /* takes the hips' travel, or -1 */
    unsigned root_parts;
    sn_vec3 root_place; /* at rest, from the origin */
    double root_height; /* of the standing pelvis, above the origin */
    double spread;      /* the tangent of half the arms' spread */
    double steadying;   /* the share of the hips' width that the source's lack */

    int world;      /* the index after the last node's, which stands for body space itself */
    sn_link *links; /* by node */
    int *order;     /* the driven nodes, carriers first */
    int driven_count;
    int *placed; /* those that are `placed`, likewise */
    int placed_count;
    int *followers, *bent; /* likewise: those that are not blends, and those with a `bone` */
    int follower_count, bent_count;
    int *read; /* the source's nodes whose motions or places are needed */
    int read_count;

    sn_aim aims[8];
    sn_twist twists[8];
    sn_probe probes[5];
    int aim_count, twist_count, probe_count;
    sn_trunk_piece *trunk;
    sn_leg *legs;
    int trunk_count, leg_count;
} sn_plan;

/* Fills in a plan from checked options. */
sinew_status sn_plan_create(sn_plan *plan, const sinew_rig *from, const sinew_rig *to,
                            const sinew_retarget_options *options, sn_arena *arena, sinew_error *error);

/* Its treads. Each leaves a lack of memory for its caller to find in the arena. */
void sn_plan_pair_roles(sn_plan *plan, const sinew_retarget_options *options, sn_arena *arena);
void sn_plan_pair_limb(sn_plan *plan, bool leg, int side, sn_arena *arena);
sinew_status sn_plan_pair_chains(sn_plan *plan, const sinew_retarget_options *options, sn_arena *arena,
                                 sinew_error *error);
void sn_plan_pair_names(sn_plan *plan, sn_arena *arena);

/* Whether each bone of the two humanoids lies along the same local axis, within an angle. */
bool sn_plan_has_same_axes(const sn_plan *plan, double tolerance);
/* Gives a stance that was learned for such a source the target's turns, unless the two disagree. */
void sn_plan_lend_stance(const sn_plan *plan, sn_stance *learned, sn_arena *arena);

/* A run of nodes, each with its place along the run from 0 to 1. */
typedef struct sn_run {
    int *nodes;
    double *places;
    int count;
} sn_run;

/* Drives the nodes of `to`, from number `first` on, by the nodes of `from` that are at their places. */
void sn_plan_pair_runs(sn_plan *plan, const sn_run *from, const sn_run *to, int first);

static inline void sn_plan_drive(sn_plan *plan, int from, int to) {
    plan->links[to].drive = SN_DRIVE_BLEND;
    plan->links[to].a = plan->links[to].b = from;
    plan->links[to].share = 0;
}

/* The pairs of values with the same name. `animated`, by value of `from`, narrows them unless NULL. NULL without
 * memory. */
sn_value_pair *sn_pair_values(const sinew_rig *from, const sinew_rig *to, const bool *animated, int *count,
                              sn_arena *arena);
/* Where each node's weights start among a rig's values, and after the nodes each property. NULL without memory. */
int *sn_value_starts(const sinew_rig *rig, sn_arena *arena);

#endif
