/** @file
 * Sampling and blending clips without an animator, for a host that has a state machine of its own. Only creating a
 * local pose allocates.
 */
#ifndef SINEW_LOCAL_POSE_H
#define SINEW_LOCAL_POSE_H

#include <sinew/clip.h>
#include <sinew/graph.h>

SINEW_BEGIN

/** Every node's transform relative to its parent, with the morph weights and properties, laid out for SIMD. */
typedef struct sinew_local_pose sinew_local_pose;

/** Options of sinew_local_pose_create(). */
typedef struct sinew_local_pose_options {
    size_t size;
    sinew_simd simd;
} sinew_local_pose_options;

/** Creates a pose at rest. */
SINEW_API sinew_status sinew_local_pose_create(const sinew_rig *rig, const sinew_local_pose_options *options,
                                               sinew_local_pose **pose, sinew_error *error);
/** Frees a pose. */
SINEW_API void sinew_local_pose_destroy(sinew_local_pose *pose);
/** The rig. */
SINEW_API const sinew_rig *sinew_local_pose_rig(const sinew_local_pose *pose);
/** Returns the pose to rest. */
SINEW_API void sinew_local_pose_reset(sinew_local_pose *pose);

/** Samples a clip of the pose's rig at `time`, clamped to the clip. Channels without a curve come out at rest. */
SINEW_API sinew_status sinew_clip_sample(const sinew_clip *clip, double time, sinew_local_pose *pose,
                                         sinew_error *error);
/**
 * Blends `other` onto `pose` as a layer would, on every channel that the mask lets through; NULL lets all through.
 * `weight` is clamped to 0..1. An additive blend adds the difference of `other` from rest.
 */
SINEW_API sinew_status sinew_local_pose_blend(sinew_local_pose *pose, const sinew_local_pose *other, float weight,
                                              const sinew_mask *mask, sinew_blend blend, sinew_error *error);

/** Copies out the transforms of `count` nodes, from node `first` on. */
SINEW_API sinew_status sinew_local_pose_get(const sinew_local_pose *pose, int first, int count,
                                            sinew_transform *transforms, sinew_error *error);
/** Sets the transforms of `count` nodes, from node `first` on. Rotations are normalised. */
SINEW_API sinew_status sinew_local_pose_set(sinew_local_pose *pose, int first, int count,
                                            const sinew_transform *transforms, sinew_error *error);
/** The morph weights and properties, as in sinew_pose. The pointer lasts as long as the pose. */
SINEW_API const float *sinew_local_pose_values(const sinew_local_pose *pose);
/** Sets `count` of those floats, from `first` on. */
SINEW_API sinew_status sinew_local_pose_set_values(sinew_local_pose *pose, int first, int count, const float *values,
                                                   sinew_error *error);

/**
 * Computes the model-space pose, which deforming and drawing take. The pointer lasts as long as `pose`, and its
 * matrices change only in this call.
 */
SINEW_API const sinew_pose *sinew_local_pose_to_model(sinew_local_pose *pose);
/** The reverse, from any pose of the same rig. Shear is dropped. A node below a scale of 0 comes out at rest. */
SINEW_API sinew_status sinew_local_pose_from_model(sinew_local_pose *pose, const sinew_pose *model, sinew_error *error);

/** How fast a node moves and turns, in model space. */
typedef struct sinew_velocity {
    float linear[3];  /**< of its origin, in units a second */
    float angular[3]; /**< its axis of turning, times radians a second */
} sinew_velocity;

/**
 * A node's exact velocity in a clip at `time`, clamped to the clip. On a key it is that of the stretch that follows,
 * and at the clip's end that of the one before. A step counts as no motion.
 */
SINEW_API sinew_status sinew_clip_velocity(const sinew_clip *clip, int node, double time, sinew_velocity *velocity,
                                           sinew_error *error);
/** A node's mean velocity between two poses that are `dt` seconds apart, such as an animator's last two. */
SINEW_API sinew_status sinew_pose_velocity(const sinew_pose *before, const sinew_pose *after, int node, double dt,
                                           sinew_velocity *velocity, sinew_error *error);

SINEW_END

#endif
