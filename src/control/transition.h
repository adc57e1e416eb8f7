/* Which transitions are candidates, and when each may be taken. */
#ifndef SINEW_CONTROL_TRANSITION_H
#define SINEW_CONTROL_TRANSITION_H

#include "control/clock.h"

/* Instants closer than this, in seconds, are one: a fade ends first, and then the order of the candidates decides. */
#define SN_SAME_INSTANT 1e-9

/* In each of these, `active` is the clock of the layer's active state. */

/* Whether the layer has any transition that could ever leave its active state. */
static inline bool sn_has_exits(const sn_layer *layer, const sn_bound_state *active) {
    return active->exits.count || layer->bound->source->any.count || layer->state->interruption;
}

/* Whether the conditions hold for any way out of the one state of a layer that is not in a fade. */
bool sn_has_candidate(const sn_machine *machine, const sn_control *control, int layer);
/* The first candidate that has no exit time, or whose exit time is open; or NULL. */
const sn_transition *sn_ready_transition(const sn_layer *layer, const sn_clock *active);
/*
 * The candidate whose exit time is open or comes up first, and the seconds until then. One that comes up within
 * `examined` seconds has had its turn; a negative value lets in one that has only just passed.
 */
const sn_transition *sn_next_transition(const sn_layer *layer, const sn_clock *active, double examined, double *wait);
/* Marks the triggers that a transition uses. */
void sn_use_triggers(const sn_layer *layer, const sn_transition *transition);

typedef struct sn_observer {
    void (*tell)(void *user, const sinew_decision *decision);
    void *user;
} sn_observer;

/* Tells of each transition that concerns the layer now. `taken` may be NULL, and so may `active`, at START. */
void sn_explain(const sn_observer *observer, const sn_layer *layer, const sn_clock *active, const sn_transition *taken,
                double time);

#endif
