/* IK, look-at and transforms set from code, on a local pose. */
#ifndef SINEW_POSE_CONSTRAINT_H
#define SINEW_POSE_CONSTRAINT_H

#include "pose/pose.h"

#include <sinew/graph.h>

typedef struct sn_constraint {
    const sinew_constraint_desc *desc;
    int node, middle, root;
    const int *chain; /* for a look-at: from `root` down to `node` */
    int chain_length;
    const uint16_t *reads; /* by tile: the lanes that it needs */
} sn_constraint;

/* A part of the state block. A target is the transform's translation. */
typedef struct sn_goal {
    sinew_transform transform;
    float pole[3];
    float weight;
    uint32_t has_pole;
    uint32_t unused;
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

/* Applies those that have a weight, in order. */
void sn_constraints_apply(const sn_constraint *constraints, const sn_goal *goals, int count, sn_local_pose *pose,
                          const sn_pose_scratch *scratch);

#endif
