#include "control/transition.h"

/* Some of a layer's ranked transitions. */
typedef struct list {
    sn_exits exits;
    bool only_interrupts;
} list;

typedef struct lists {
    list each[3];
    int count;
} lists;

static sn_exits previous_exits(const sn_layer *layer) {
    const sn_layer_state *state = layer->state;
    return state->previous_kind == SN_PREVIOUS_STATE ? layer->bound->states[state->previous].exits : (sn_exits){0, 0};
}

SN_INLINE lists candidate_lists(const sn_layer *layer, const sn_clock *active) {
    const list own = {active->state->exits, false};
    const list any = {layer->bound->source->any, false};
    if (layer->state->fade_time == 0 || layer->state->interruption == SINEW_INTERRUPTION_NEXT_STATE)
        return (lists){{own, any}, 2};
    const list previous = {previous_exits(layer), false};
    switch (layer->state->interruption) {
    case SINEW_INTERRUPTION_PREV_STATE:
        return (lists){{previous, {own.exits, true}, any}, 3};
    case SINEW_INTERRUPTION_PREV_STATE_NEXT_STATE:
        return (lists){{previous, own, any}, 3};
    case SINEW_INTERRUPTION_NEXT_STATE_PREV_STATE:
        return (lists){{own, previous, any}, 3};
    default:
        return (lists){{{own.exits, true}, {any.exits, true}}, layer->bound->source->interrupts ? 2 : 0};
    }
}

bool sn_routes_nowhere(const sn_layer *layer, int active, const sn_transition *transition, double time) {
    const int state = sn_destination(layer, transition, time);
    const bool inside = transition->to <= SN_FIRST_GROUP && active != SN_NO_BASE &&
                        sn_end_is_in(layer->bound->source, active, sn_group_end(transition->to));
    return state < 0 || ((inside || state == active) && !transition->desc.to_self);
}

SN_INLINE bool is_candidate(const sn_layer *layer, const sn_bound_state *active, const sn_transition *transition,
                            double time) {
    return sn_failing_condition(layer, transition, time) < 0 && !sn_leads_nowhere(layer, active, transition, time);
}

static double time_for(const sn_clock *active, double distance) {
    return distance <= 0 ? 0 : active->pace > 0 ? distance / active->pace : (double)INFINITY;
}

static bool recurs(const sn_slot *slot, const sn_transition *transition) {
    return transition->desc.exit_time < 1 && sn_playback_loops(slot->playback);
}

static bool at_last_end(const sn_slot *slot, const sn_transition *transition) {
    return !sn_playback_loops(slot->playback) && transition->desc.exit_time >= sn_playback_passes(slot->playback);
}

static bool stays_open(const sn_slot *slot, const sn_transition *transition) {
    return !recurs(slot, transition) && (!transition->desc.condition_count || at_last_end(slot, transition));
}

static double time_until_exit(const sn_clock *active, const sn_transition *transition, double examined) {
    const sn_slot *slot = active->slot;
    const double seen = examined * active->pace;
    double distance = transition->desc.exit_time - slot->phase;
    if (recurs(slot, transition))
        distance += floor(seen - distance) + 1;
    else if (at_last_end(slot, transition))
        distance = (double)sn_playback_passes(slot->playback) - slot->passes - slot->phase;
    else
        distance -= slot->passes;
    if (distance <= seen && !stays_open(slot, transition))
        return INFINITY;
    return time_for(active, distance);
}

static double time_until_window(const sn_clock *active, const double window[2]) {
    const sn_slot *slot = active->slot;
    const bool wraps = window[0] > window[1];
    const bool ended = sn_slot_ended(slot);
    const double phase = ended ? 1 : slot->phase;
    const uint32_t pass = slot->passes - ended;
    /* Counted from this pass, the first window that has not closed: maybe the one that began in the pass before. */
    double start = ceil(phase - fmin(active->pace * SN_REACH, 0.25) - window[1]) - wraps;
    if (!pass)
        start = fmax(start, -wraps);
    if (!sn_playback_loops(slot->playback) && pass + start >= sn_playback_passes(slot->playback))
        return INFINITY;
    return time_for(active, start + window[0] - phase);
}

double sn_time_until_open(const sn_clock *active, const sn_transition *transition, double examined) {
    return transition->windowed ? time_until_window(active, transition->desc.window)
                                : time_until_exit(active, transition, examined);
}

static bool is_open(const sn_clock *active, const sn_transition *transition) {
    return !transition->timed || ((transition->windowed || stays_open(active->slot, transition)) &&
                                  sn_time_until_open(active, transition, 0) <= SN_REACH);
}

SN_INLINE const sn_transition *first_ready(const sn_layer *layer, const sn_clock *active, double time, bool at_step) {
    const lists found = candidate_lists(layer, active);
    for (const list *l = found.each; l < found.each + found.count; l++) {
        for (int i = 0; i < l->exits.count; i++) {
            const sn_transition *transition = layer->bound->source->ranked[l->exits.first + i];
            if (is_candidate(layer, active->state, transition, time) &&
                transition->desc.interrupt >= l->only_interrupts &&
                (!at_step || transition->timed || transition->smoothed) && is_open(active, transition))
                return transition;
        }
    }
    return NULL;
}

const sn_transition *sn_ready_transition(const sn_layer *layer, const sn_clock *active) {
    return first_ready(layer, active, 0, false);
}

const sn_transition *sn_stepped_transition(const sn_layer *layer, const sn_clock *active, double time) {
    return first_ready(layer, active, time, true);
}

const sn_transition *sn_next_transition(const sn_layer *layer, const sn_clock *active, double time, double examined,
                                        double *wait) {
    const lists found = candidate_lists(layer, active);
    const sn_transition *next = NULL;
    *wait = INFINITY;
    for (const list *l = found.each; l < found.each + found.count; l++) {
        for (int i = 0; i < l->exits.count; i++) {
            const sn_transition *transition = layer->bound->source->ranked[l->exits.first + i];
            if (!transition->timed || transition->desc.interrupt < l->only_interrupts)
                continue;
            const double seconds = sn_time_until_open(active, transition, examined);
            if (seconds < *wait - SN_SAME_INSTANT && is_candidate(layer, active->state, transition, time + seconds)) {
                *wait = seconds;
                next = transition;
            }
        }
    }
    return next;
}
