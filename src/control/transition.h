/* Which transitions are candidates, and when each may be taken. */
#ifndef SINEW_CONTROL_TRANSITION_H
#define SINEW_CONTROL_TRANSITION_H

#include "control/clock.h"
#include "control/conditions.h"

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

SN_INLINE bool sn_any_holds(const sn_layer *layer, const sn_bound_state *active, sn_exits exits) {
    const sn_parameter *parameters = sn_parameters(layer->control);
    const sn_transition *const *next = layer->bound->source->ranked + exits.first;
    for (const sn_transition *const *end = next + exits.count; next < end; next++) {
        const sn_test *test = (*next)->tests;
        int left = (*next)->desc.condition_count;
        while (left && sn_test_holds(test, parameters[test->parameter].value)) {
            left--;
            test++;
        }
        if (!left && !((*next)->to == active->base && !(*next)->desc.to_self))
            return true;
    }
    return false;
}

/* Whether the conditions may hold for a way out, before the update of a layer that is not in a fade. */
SN_INLINE bool sn_has_candidate(const sn_layer *layer, const sn_bound_state *active) {
    return sn_any_holds(layer, active, active->exits) || sn_any_holds(layer, active, layer->bound->source->any);
}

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
