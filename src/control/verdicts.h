/* Why each transition is or is not taken. */
#ifndef SINEW_CONTROL_VERDICTS_H
#define SINEW_CONTROL_VERDICTS_H

#include "control/transition.h"

typedef struct sn_observer {
    void (*tell)(void *user, const sinew_decision *decision);
    void *user;
} sn_observer;

/* Tells of each transition that concerns the layer now. `taken` may be NULL, and so may `active`, at START. */
void sn_explain(const sn_observer *observer, const sn_layer *layer, const sn_clock *active, const sn_transition *taken,
                double time);
/* The same after a tick of `dt`. */
void sn_explain_tick(const sn_observer *observer, const sn_layer *layer, double dt);
/* The same between updates. It changes nothing. */
void sn_inspect(const sn_observer *observer, const sn_layer *layer);

#endif
