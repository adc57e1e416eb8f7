/* IK, look-at, node constraints and transforms set from code, on a local pose. */
#ifndef SINEW_POSE_CONSTRAINT_H
#define SINEW_POSE_CONSTRAINT_H

#include "base/vector.h"
#include "pose/pose.h"

#include <sinew/graph.h>

/* A node, and how many nodes lead down to it, itself among them. Model space is node -1, at depth 0. */
typedef struct sn_joint {
    int node, depth;
} sn_joint;

/* A joint's limit, bound. The axis is a unit vector. */
typedef struct sn_limit {
    const sinew_joint_limit *desc; /* NULL for a free joint */
    sn_vec3 axis;
} sn_limit;

typedef struct sn_constraint {
    const sinew_constraint_desc *desc;
    sn_joint end, target; /* `node` and `target_node` */
    const int *chain;     /* from `root` down to `node`; for the types without a root, `node` alone */
    int chain_length;
    int middle;             /* two-bone IK: its place in the chain */
    const sn_limit *limits; /* chain IK: by place in the chain */
    sn_vec3 axis;           /* a unit vector */
    double limit, release;  /* look-at, in radians. It never lets go if `release` is a half turn */
    double limit_cosine, limit_sine, release_cosine;
    const uint16_t *reads; /* by tile: the lanes that it needs */
} sn_constraint;

/* A part of the state block. */
typedef struct sn_goal {
    union {
        sinew_transform transform;
        struct {
            float target[3];
            float rotation[4];      /* or zeros for none */
            float former_target[3]; /* two-bone IK without a pole: where the target has come from; or zeros */
        };
    };
    float pole[3];
    float weight;
    uint32_t has_pole;
    float lag; /* radians by which that limb's roll trails the least turn's; see limb.c */
} sn_goal;

_Static_assert(sizeof(sn_goal) == 64, "the snapshot format is fixed");

/* Adds a node and those above it to a set of lanes for each tile. */
static inline void sn_mark_with_ancestors(uint16_t *lanes, const sinew_rig *rig, int node) {
    for (; node >= 0; node = rig->nodes[node].parent) {
        const int lane = rig->lanes[node];
        if (lanes[lane / SN_LANES] >> lane % SN_LANES & 1)
            return;
        lanes[lane / SN_LANES] |= (uint16_t)(1U << lane % SN_LANES);
    }
}

typedef struct sn_constraints {
    const sn_pose_kernels *kernels;
    const sn_constraint *items;
    int count;
    int depth;           /* of the deepest node that any reads */
    size_t scratch_size; /* bytes */
} sn_constraints;

/* Sets `depth` and `scratch_size` from the items. */
void sn_constraints_measure(sn_constraints *constraints);
/* Applies those that have a weight, in order. `own_scratch` has their `scratch_size`. */
void sn_constraints_apply(const sn_constraints *constraints, sn_goal *goals, sn_local_pose *pose,
                          const sn_pose_scratch *scratch, void *own_scratch);

#endif
