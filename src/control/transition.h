/* Which transitions are candidates, and when each may be taken. */
#ifndef SINEW_CONTROL_TRANSITION_H
#define SINEW_CONTROL_TRANSITION_H

#include "control/clock.h"

/* Instants closer than this, in seconds, are one: a fade ends first, and then the order of the candidates decides. */
#define SN_SAME_INSTANT 1e-9

/* In each of these, `active` is the layer's active state, and `time` is how far into the update it is. */

/* Whether the layer has any transition that could ever leave its active state. */
static inline bool sn_has_exits(const sn_layer *layer, const sn_bound_state *active) {
    return active->exits.count || layer->bound->source->any.count || layer->state->interruption;
}

bool sn_routes_nowhere(const sn_layer *layer, int active, const sn_transition *transition, double time);

/* Whether it leads to no state, or without `to_self` to the active one or to a group that this lies in. */
static inline bool sn_leads_nowhere(const sn_layer *layer, const sn_bound_state *active,
                                    const sn_transition *transition, double time) {
    return transition->to < 0 ? sn_routes_nowhere(layer, active->base, transition, time)
                              : transition->to == active->base && !transition->desc.to_self;
}

/* Whether the conditions hold for any way out of the one state of a layer that is not in a fade. */
bool sn_has_candidate(const sn_machine *machine, const sn_control *control, int layer);
/* The first candidate that is not timed, or whose exit time or window is open; or NULL. */
const sn_transition *sn_ready_transition(const sn_layer *layer, const sn_clock *active);
/* The same when smoothed parameters have just stepped. Of those that are not timed, only their transitions count. */
const sn_transition *sn_stepped_transition(const sn_layer *layer, const sn_clock *active, double time);
/*
 * The seconds until a timed transition opens: 0 if it is open, and infinite if it never will. An exit time that comes
 * up within `examined` seconds has had its turn; a negative value lets in one that has only just passed.
 */
double sn_time_until_open(const sn_clock *active, const sn_transition *transition, double examined);
/* The timed candidate that is open or opens first, and the seconds until then. */
const sn_transition *sn_next_transition(const sn_layer *layer, const sn_clock *active, double time, double examined,
                                        double *wait);

#endif
