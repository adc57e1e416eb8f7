/* An animator's constraints: finding their nodes in a rig, and their goals in the state block. */
#ifndef SINEW_ANIMATOR_CONSTRAINTS_H
#define SINEW_ANIMATOR_CONSTRAINTS_H

#include "animator/animator.h"

sinew_status sn_constraints_bind(sn_definition *definition, int root_bone, sinew_error *error);
/* Gives a bound constraint its limits, which only a chain of IK has. */
sinew_status sn_bind_limits(sn_definition *definition, sn_constraint *chain, int root_bone, sinew_error *error);

/* Makes the first goals out of zeros. */
void sn_goals_start(const sn_body *body);

#endif
