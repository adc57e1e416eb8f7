/*
 * Scratch memory for computing one pose. For most rigs it lies on the calling thread's stack, so that a crowd shares
 * one workspace a thread without the host having to know. An animator too large for that owns a workspace.
 */
#ifndef SINEW_ANIMATOR_WORKSPACE_H
#define SINEW_ANIMATOR_WORKSPACE_H

#include "animator/definition.h"

enum {
    SN_STACK_SCRATCH = 48 * 1024
};

typedef struct sn_stack_scratch {
    _Alignas(SN_CACHE_LINE) float floats[SN_STACK_SCRATCH / sizeof(float)];
} sn_stack_scratch;

typedef struct sn_workspace {
    const sn_definition *definition;
    sn_local_pose pose;
    sn_local_pose other; /* a model-space layer's own pose, or the totals of normalizeWeights */
    sn_pose_scratch scratch;
    sn_sample *samples;             /* of all the layers */
    int *counts;                    /* of samples, by layer */
    float *captures;                /* with inertial layers: four flat poses */
    sn_control *spare_state;        /* room for a copy of the state block */
    const sinew_mask **spare_masks; /* and of the layers' masks */
} sn_workspace;

size_t sn_workspace_size(const sn_definition *definition);
void sn_workspace_open(sn_workspace *workspace, const sn_definition *definition, void *memory);

#endif
