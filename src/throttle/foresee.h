/* Posing an animator as it will be if the host changes nothing, so that a throttled pose does not trail its events. */
#ifndef SINEW_THROTTLE_FORESEE_H
#define SINEW_THROTTLE_FORESEE_H

#include "animator/stages.h"

typedef struct sn_foresight {
    double seconds;
    const sinew_mask *detail; /* a rigid one, or NULL for the animator's own */
    void *spare;              /* room for the state block, unless `seconds` is 0 */
    float *matrices, *values; /* NULL for the animator's own */
    const float *upcoming;    /* as in sn_evaluate() */
} sn_foresight;

/* The state, the events and the root motion stay as they are, but for the modifiers' histories, which step as ever. */
void sn_foresee(sinew_animator *animator, sn_workspace *workspace, const sn_foresight *sight);

#endif
