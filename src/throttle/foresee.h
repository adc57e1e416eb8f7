/* Posing an animator as it will be if the host changes nothing, so that a throttled pose does not trail its events. */
#ifndef SINEW_THROTTLE_FORESEE_H
#define SINEW_THROTTLE_FORESEE_H

#include "animator/stages.h"

/*
 * Computes the pose `seconds` ahead, with a rigid `detail` unless that is NULL. The state, the events and the root
 * motion stay as they are, but for the modifiers' histories, which step as in any pose. `spare` has room for the state
 * block, and may be NULL if `seconds` is 0.
 */
void sn_foresee(sinew_animator *animator, sn_workspace *workspace, double seconds, const sinew_mask *detail,
                void *spare);

#endif
