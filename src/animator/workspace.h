/*
 * Scratch memory for computing one pose. For most rigs it lies on the calling thread's stack, so that a crowd shares
 * one workspace a thread without the host having to know. An animator too large for that owns a workspace.
 */
#ifndef SINEW_ANIMATOR_WORKSPACE_H
#define SINEW_ANIMATOR_WORKSPACE_H

#include "animator/definition.h"
#include "pose/scratch.h"

typedef struct sn_workspace {
    const sn_definition *definition;
    sn_local_pose pose;
    sn_local_pose other; /* a model-space layer's own pose, or the totals of normalizeWeights */
    sn_pose_scratch scratch;
    sn_sample *samples;      /* of all the layers, and then room for one sn_fade */
    sn_sample **sample_ends; /* by layer */

    struct sn_slice *slices; /* with root motion */

    /* With inertial layers. */
    float *captures;                   /* a packed pose and its velocity */
    sn_control *probed, *update_start; /* copies of control's state */

    /* With layers that play the host's pose. */
    sn_local_pose input;
    void *held; /* for sn_hold_pose() */

    /* With constraints or modifiers. */
    sn_mask_tile *widened; /* the detail mask's tiles, with the nodes that those read */
    void *constraint_scratch, *modifier_scratch;
} sn_workspace;

/* The bytes that a workspace needs. They would also hold a copy of the state block and of the layers' masks. */
size_t sn_workspace_size(const sn_definition *definition);
void sn_workspace_open(sn_workspace *workspace, const sn_definition *definition, void *memory);

#endif
