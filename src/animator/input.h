/* The pose that the host gives a layer: its place in the state block, and its way into a blend. */
#ifndef SINEW_ANIMATOR_INPUT_H
#define SINEW_ANIMATOR_INPUT_H

#include "animator/layers.h"

#include <sinew/pose_input.h>

enum {
    SN_ALL_PARTS = SINEW_POSE_TRANSLATION | SINEW_POSE_ROTATION | SINEW_POSE_SCALE,
    SN_ABOVE_GIVEN = 8 /* in a pose in model space: some node below this one is given */
};

/* One pose, as the state block holds it: these arrays in turn, in the nodes' order. What is not given is zero. */
typedef struct sn_input {
    sinew_transform *transforms;
    float *values;
    uint8_t *parts; /* by node */
    uint8_t *given; /* by value */
    uint8_t *model_space;
} sn_input;

static inline size_t sn_input_pose_size(const sinew_rig *rig) {
    const size_t nodes = (size_t)rig->node_count * (sizeof(sinew_transform) + 1);
    return sn_align(nodes + (size_t)rig->value_count * (sizeof(float) + 1) + 1, sizeof(double));
}

/* With inertial layers the pose before is kept too, since the two tell its velocity. */
static inline size_t sn_input_size(const sn_definition *definition) {
    return sn_input_pose_size(definition->rig) * (definition->inertial_count ? 2 : 1);
}

/* `age` is 0 for the last pose given, and 1 for the one before. */
sn_input sn_input_of(const sn_definition *definition, const sn_control *control, int layer, int age);
/* Which parts of a node's transform the layer's pose gives. */
unsigned sn_input_parts(const sn_body *body, int layer, int node);
bool sn_input_valid(const sn_definition *definition, const sn_control *control, int layer);

/*
 * Gives the pass's samples of the host's pose their clip. One in model space is measured against the layers below, or
 * with `alone` against rest.
 */
void sn_input_supply(sn_blending *blending, int layer, const sn_pass *pass, bool alone);

#endif
