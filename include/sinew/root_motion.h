/** @file
 * A clip's root motion, for a host that plays clips without an animator, and for tools.
 */
#ifndef SINEW_ROOT_MOTION_H
#define SINEW_ROOT_MOTION_H

#include <sinew/clip.h>
#include <sinew/graph.h>

SINEW_BEGIN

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
