/* Which channels an animator's inertial offsets are held for: those that anything in it can move. */
#ifndef SINEW_ANIMATOR_PACKING_H
#define SINEW_ANIMATOR_PACKING_H

#include "animator/definition.h"

/* Sets the definition's packing. It depends on no earlier one, so that equal animators can take each other's state. */
sinew_status sn_packing_bind(sn_definition *definition, sinew_error *error);
/* Copies a place and its velocity into zeros, for the channels that both packings hold. */
void sn_repack_motion(const sinew_rig *rig, const sn_packing *packing, float *motion, const sn_packing *old_packing,
                      const float *old);

#endif
