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

/* Lowers `until` to the exit time of each of these that is a candidate, or to 0 for one that has none. */
SN_INLINE double sn_earliest_exit(const sn_layer *layer, const sn_bound_state *active, sn_exits exits, double until) {
    const sn_parameter *parameters = sn_parameters(layer->control);
    const sn_transition *const *next = layer->bound->source->ranked + exits.first;
    for (const sn_transition *const *end = next + exits.count; next < end; next++) {
        const sn_transition *transition = *next;
        const sn_test *test = transition->tests;
        int left = transition->desc.condition_count;
        while (left && sn_test_holds(test, parameters[test->parameter].value)) {
            left--;
            test++;
        }
        if (left || (transition->to == active->base && !transition->desc.to_self))
            continue;
        const double opens = transition->timed && !transition->windowed ? transition->desc.exit_time : 0;
        until = SN_MIN(until, opens);
    }
    return until;
}

/*
 * Before the update of a layer that is not in a fade: a phase in this pass short of which no transition can be taken.
 * It is infinite if none is a candidate.
 */
SN_INLINE double sn_quiet_phase(const sn_layer *layer, const sn_bound_state *active) {
    const double own = sn_earliest_exit(layer, active, active->exits, INFINITY);
    const double rounding = 1e-9;
    return sn_earliest_exit(layer, active, layer->bound->source->any, own) - layer->state->slots->passes - rounding;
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
