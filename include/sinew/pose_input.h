/** @file
 * Poses as input: a layer plays a pose that the host gives it each frame, from a ragdoll, a tracker or a network. The
 * state that plays it is weighted, masked, faded and inertially left like any other.
 */
#ifndef SINEW_POSE_INPUT_H
#define SINEW_POSE_INPUT_H

#include <sinew/animator.h>

SINEW_BEGIN

/**
 * Makes a state play the host's pose, and creates the state if need be. In a graph, a state's `pose` does the same.
 * Allocates.
 */
SINEW_API sinew_status sinew_layer_assign_pose(sinew_animator *animator, int layer, const char *state,
                                               sinew_error *error);

/** The parts of a transform. Combine them with `|`. */
enum {
    SINEW_POSE_TRANSLATION = 1,
    SINEW_POSE_ROTATION = 2,
    SINEW_POSE_SCALE = 4
};

/**
 * A pose, or a part of one. Where it gives nothing the layers below show, as they do where a clip has no curve. A node
 * or target of -1, which a find gives for a name that the model lacks, is passed over with its value.
 */
typedef struct sinew_pose_input {
    size_t size;
    const sinew_transform *transforms;
    const int *nodes; /**< whose each transform is; NULL for the nodes in their order, from 0 */
    int transform_count;
    unsigned parts; /**< which parts of the transforms count, as SINEW_POSE_ flags; 0 for all three */
    const float *weights;
    /**
     * Whose each weight is, from sinew_animator_find_target_name(): it reaches every node that has the target. NULL for
     * the order of a sinew_pose's `values`, from 0, which takes in the properties too.
     */
    const int *targets;
    int weight_count;
    bool model_space;          /**< the transforms are in model space, and not relative to their parents */
    const uint8_t *each_parts; /**< each transform's own flags, in place of `parts`, with 0 for none; or NULL */
} sinew_pose_input;

/**
 * Gives a layer its pose, in place of the whole last one, until the next. NULL gives nothing. The layer needs a state
 * that plays poses, which does not have to be active. The pose is copied, and is part of a snapshot.
 */
SINEW_API sinew_status sinew_layer_set_pose(sinew_animator *animator, int layer, const sinew_pose_input *input,
                                            sinew_error *error);

SINEW_END

#endif
