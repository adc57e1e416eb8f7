/** @file
 * Swapping a clip's left and right, whatever the rig's names and bone axes. It is part of the library `sinew_motion`.
 *
 * A node's counterpart comes from the first of these that gives one:
 * - the caller's pairs, and then humanoid roles that were given;
 * - names that differ only in a side, as `hand.L`, `Bip01 L Thigh` and `lhand` do, or also in a number at the end;
 * - humanoid roles that were found;
 * - places that are mirror images within 1% of the rig's size, among the children of paired nodes or of one node.
 *
 * The plane is the one that most pairs agree on: in the bind pose, unless the rest pose is more symmetric. If neither
 * shows it, the motion is reflected along X, or along Z if the body rests facing X, and the bones' axes are inferred.
 */
#ifndef SINEW_MIRROR_H
#define SINEW_MIRROR_H

#include <sinew/graph.h>
#include <sinew/model.h>

SINEW_BEGIN

/** How a clip is going to be played. But for an additive one, this matters only if the rest pose is lopsided. */
typedef enum sinew_mirror_use {
    SINEW_MIRROR_AUTO = 0,    /**< whole if it has curves on every leg, and otherwise partial */
    SINEW_MIRROR_WHOLE = 1,   /**< alone: what it leaves at rest is mirrored too, by constant curves */
    SINEW_MIRROR_PARTIAL = 2, /**< over other layers: it gains no curves */
    SINEW_MIRROR_ADDITIVE = 3 /**< on an additive layer: its difference from rest, or from a reference, is mirrored */
} sinew_mirror_use;

/** Options of sinew_clip_mirror() and sinew_mirror_find(). */
typedef struct sinew_mirror_options {
    size_t size;
    const sinew_model *model;       /**< with this rig. Its bind pose shows the symmetry that a rest pose may hide */
    const sinew_mirror_pair *pairs; /**< these come before any that are found */
    int pair_count;
    sinew_mirror_use use;
    const sinew_clip *reference_clip; /**< when additive, the layer measures from this at `reference_time`; or NULL */
    double reference_time;
    sinew_reporter reporter; /**< hears where the rig is not symmetric, and of what has no counterpart */
} sinew_mirror_options;

/**
 * Makes the mirror image of a clip, with its name, alias, length, key times and interpolations. Nodes, morph targets,
 * properties and events swap with their counterparts, and travel and turning are reflected.
 */
SINEW_API sinew_status sinew_clip_mirror(const sinew_clip *clip, const sinew_mirror_options *options,
                                         sinew_clip **result, sinew_error *error);

/**
 * Tells what mirroring finds in a rig. `opposites` has room for `capacity` nodes, and gets each node's counterpart:
 * itself in the middle of the body, and -1 for one that only one limb has. The plane holds the points p of model space
 * with `plane[0..2]` · p = `plane[3]`. Either may be NULL.
 */
SINEW_API sinew_status sinew_mirror_find(const sinew_rig *rig, const sinew_mirror_options *options, int *opposites,
                                         int capacity, float plane[4], sinew_error *error);

SINEW_END

#endif
