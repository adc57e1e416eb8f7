/* What is known while springs are being fitted to a rig. */
#ifndef SINEW_SPRINGS_BINDING_H
#define SINEW_SPRINGS_BINDING_H

#include "springs/springs.h"

typedef struct sn_found_chain {
    const sinew_spring_chain *desc;
    int name, space;
    const int *colliders; /* among all the found ones */
    int collider_count;
    uint64_t collider_hash; /* brings chains with the same list together */
} sn_found_chain;

typedef struct sn_found_joint {
    const sn_found_chain *chain;
    const sinew_spring_joint *desc;
    int node, end; /* its bone ends at `tip` in the space of node `end` */
    float tip[3];
    int depth; /* how many joints are above it */
} sn_found_joint;

typedef struct sn_found_collider {
    const sinew_collider *desc;
    int node; /* or -1 */
} sn_found_collider;

typedef struct sn_spring_binding {
    sn_modifier *modifier;
    const sn_modifier_binder *binder;
    const sinew_rig *rig;
    sn_springs *springs;
    sn_arena scratch;
    int slice_width; /* of the pose's path, or a batch's if that is more */

    sn_found_joint *joints;
    sn_found_collider *colliders;
    int joint_count, collider_count;
    int centers[SINEW_MAX_SPRING_CENTERS]; /* nodes */
    int *carriers;                         /* by node: the nearest node at or above it that is a joint, or -1 */
} sn_spring_binding;

/* Makes the batches and all else that the stage needs, from what has been found. False without memory. */
bool sn_springs_make_batches(sn_spring_binding *binding);

#endif
