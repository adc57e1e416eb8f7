/* The two halves of an update. */
#ifndef SINEW_ANIMATOR_STAGES_H
#define SINEW_ANIMATOR_STAGES_H

#include "animator/animator.h"

/* Thirty thousand years. A longer step is cut to it, so that no clock can overflow. */
#define SN_LONGEST_STEP 1e12

/* Time in; events and root motion out. `observer` may be NULL. */
void sn_advance(sinew_animator *animator, sn_workspace *workspace, double dt, const sn_observer *observer);
/* The same, but no time passes for the modifiers or the place in the world. */
void sn_advance_control(sinew_animator *animator, sn_workspace *workspace, double dt);
/* State in, matrices out. `upcoming` is as in sn_hierarchy, or NULL. */
void sn_evaluate(sinew_animator *animator, sn_workspace *workspace, const float *upcoming);
/* That in two parts, for an animator with modifiers. Between them comes sn_modifiers_begin(). */
void sn_evaluate_layers(sinew_animator *animator, sn_workspace *workspace);
void sn_evaluate_from_constraints(sinew_animator *animator, sn_workspace *workspace, const float *upcoming);
/* It as far as the local pose, with every node, in the workspace. */
void sn_find_local_pose(sinew_animator *animator, sn_workspace *workspace);

#endif
