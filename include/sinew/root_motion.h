/** @file
 * Warping an animator's root motion onto a target; and a clip's own, for a host without an animator, and for tools.
 */
#ifndef SINEW_ROOT_MOTION_H
#define SINEW_ROOT_MOTION_H

#include <sinew/animator.h>

SINEW_BEGIN

/** Where a character stands, and its heading about +Y. */
typedef struct sinew_place {
    float position[3];
    float yaw;
} sinew_place;

/** Finds one of the graph's warps. */
SINEW_API int sinew_animator_find_warp(const sinew_animator *animator, const char *name, sinew_error *error);
/**
 * Bends root motion so that the character is at `target` when an active state next reaches the warp's event.
 * `character` is where it stands now, in the same space as the target; NULL if that is its own model space. Call it
 * again when the target moves. The target is dropped when it is reached, when a state that began bending is left, or
 * by a NULL `target`.
 */
SINEW_API sinew_status sinew_animator_set_warp(sinew_animator *animator, int warp, const sinew_place *target,
                                               const sinew_place *character, sinew_error *error);
/** Whether a warp has a target, and where that is in the character's model space now. `target` may be NULL. */
SINEW_API bool sinew_animator_warp(const sinew_animator *animator, int warp, sinew_place *target);

/**
 * Splits a node's motion at `time`, clamped to the clip, as root motion does. `parts` is a set of SINEW_ROOT_ flags.
 * `translation` and `yaw` place the frame that the character has reached, in the clip's model space; the yaw counts
 * whole turns. `in_place` is the node's local transform within that frame. Each may be NULL. The first call for a node
 * of a clip allocates.
 */
SINEW_API sinew_status sinew_clip_root_motion(const sinew_clip *clip, int node, unsigned parts, double time,
                                              sinew_transform *in_place, float translation[3], float *yaw,
                                              sinew_error *error);

SINEW_END

#endif
