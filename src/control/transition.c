#include "control/transition.h"

typedef struct groups {
    sn_exits exits[3];
    int count;
} groups;

static sn_exits previous_exits(const sn_layer *layer) {
    const sn_layer_state *state = layer->state;
    return state->previous_kind == SN_PREVIOUS_STATE ? layer->bound->states[state->previous].exits : (sn_exits){0, 0};
}

static groups candidate_groups(const sn_layer *layer, const sn_clock *active) {
    const sn_exits own = active->state->exits;
    const sn_exits any = layer->bound->source->any;
    switch (layer->state->fade_time > 0 ? layer->state->interruption : SINEW_INTERRUPTION_NEXT_STATE) {
    case SINEW_INTERRUPTION_NEXT_STATE:
        return (groups){{own, any}, 2};
    case SINEW_INTERRUPTION_PREV_STATE:
        return (groups){{previous_exits(layer), any}, 2};
    case SINEW_INTERRUPTION_PREV_STATE_NEXT_STATE:
        return (groups){{previous_exits(layer), own, any}, 3};
    case SINEW_INTERRUPTION_NEXT_STATE_PREV_STATE:
        return (groups){{own, previous_exits(layer), any}, 3};
    default:
        return (groups){0};
    }
}

/* A layer that has used a trigger sees it as reset. */
static double value_seen(const sn_layer *layer, int index) {
    const sn_parameter *parameter = &sn_parameters(layer->control)[index];
    return parameter->used_by == layer->index + 1 ? 0 : parameter->value;
}

static bool holds(const sn_layer *layer, const sinew_condition *condition, int parameter) {
    const double value = value_seen(layer, parameter);
    const bool single = layer->machine->graph->parameters[parameter].type == SINEW_PARAMETER_FLOAT;
    const double wanted = single ? (float)condition->value : condition->value;
    switch (condition->predicate) {
    case SINEW_PREDICATE_EQUAL_TO:
        return value == wanted;
    case SINEW_PREDICATE_NOT_EQUAL_TO:
        return value != wanted;
    case SINEW_PREDICATE_LESS_THAN:
        return value < wanted;
    case SINEW_PREDICATE_LESS_THAN_EQUAL_TO:
        return value <= wanted;
    case SINEW_PREDICATE_GREATER_THAN:
        return value > wanted;
    default:
        return value >= wanted;
    }
}

static int failing_condition(const sn_layer *layer, const sn_transition *transition) {
    for (int i = 0; i < transition->desc.condition_count; i++)
        if (!holds(layer, &transition->desc.conditions[i], transition->parameters[i]))
            return i;
    return -1;
}

static bool leads_nowhere(const sn_slot *active, const sn_transition *transition) {
    const bool to_itself = !(active->flags & SN_DIRECT) && transition->to == active->state;
    return transition->to < 0 || (to_itself && !transition->desc.to_self);
}

static bool is_candidate(const sn_layer *layer, const sn_slot *active, const sn_transition *transition) {
    return !leads_nowhere(active, transition) && failing_condition(layer, transition) < 0;
}

bool sn_has_candidate(const sn_machine *machine, const sn_control *control, int layer) {
    const sn_layer own = sn_layer_of(machine, control, layer);
    const sn_exits lists[] = {sn_slot_state(&own, own.state->slots)->exits, own.bound->source->any};
    for (int list = 0; list < 2; list++)
        for (int i = 0; i < lists[list].count; i++)
            if (is_candidate(&own, own.state->slots, own.bound->source->ranked[lists[list].first + i]))
                return true;
    return false;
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

/* 0 if the exit time is open, and infinite if it will never come. */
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
    return distance <= 0 ? 0 : active->pace > 0 ? distance / active->pace : (double)INFINITY;
}

static bool is_open(const sn_clock *active, const sn_transition *transition) {
    return transition->desc.exit_time == 0 ||
           (stays_open(active->slot, transition) && time_until_exit(active, transition, 0) <= SN_REACH);
}

const sn_transition *sn_ready_transition(const sn_layer *layer, const sn_clock *active) {
    const groups found = candidate_groups(layer, active);
    for (int g = 0; g < found.count; g++) {
        const sn_transition *const *ranked = layer->bound->source->ranked + found.exits[g].first;
        for (int i = 0; i < found.exits[g].count; i++)
            if (is_candidate(layer, active->slot, ranked[i]) && is_open(active, ranked[i]))
                return ranked[i];
    }
    return NULL;
}

const sn_transition *sn_next_transition(const sn_layer *layer, const sn_clock *active, double examined, double *wait) {
    const groups found = candidate_groups(layer, active);
    const sn_transition *next = NULL;
    *wait = INFINITY;
    for (int g = 0; g < found.count; g++) {
        const sn_transition *const *ranked = layer->bound->source->ranked + found.exits[g].first;
        for (int i = 0; i < found.exits[g].count; i++) {
            if (ranked[i]->desc.exit_time == 0 || !is_candidate(layer, active->slot, ranked[i]))
                continue;
            const double seconds = time_until_exit(active, ranked[i], examined);
            if (seconds < *wait - SN_SAME_INSTANT) {
                *wait = seconds;
                next = ranked[i];
            }
        }
    }
    return next;
}

void sn_use_triggers(const sn_layer *layer, const sn_transition *transition) {
    for (int i = 0; i < transition->desc.condition_count; i++) {
        if (layer->machine->graph->parameters[transition->parameters[i]].type != SINEW_PARAMETER_TRIGGER)
            continue;
        /* A condition that holds because the trigger is not set uses nothing. */
        if (value_seen(layer, transition->parameters[i]) != 0) {
            sn_parameters(layer->control)[transition->parameters[i]].used_by = (uint16_t)(layer->index + 1);
            layer->control->triggers_expire = true;
        }
    }
}

static bool in_groups(const groups *found, int rank) {
    for (int g = 0; g < found->count; g++)
        if (rank >= found->exits[g].first && rank < found->exits[g].first + found->exits[g].count)
            return true;
    return false;
}

static sinew_verdict judge(const sn_layer *layer, const sn_clock *active, int rank, const sn_transition *taken) {
    const sn_transition *transition = layer->bound->source->ranked[rank];
    const groups found = candidate_groups(layer, active);
    if (transition == taken)
        return SINEW_VERDICT_TAKEN;
    if (layer->state->paused)
        return SINEW_VERDICT_PAUSED;
    if (leads_nowhere(active->slot, transition))
        return SINEW_VERDICT_SELF;
    const bool timed = transition->desc.exit_time > 0;
    const double wait = timed ? time_until_exit(active, transition, taken ? -SN_SAME_INSTANT : SN_REACH) : 0;
    if (isinf(wait) && active->pace > 0)
        return SINEW_VERDICT_MISSED;
    if (failing_condition(layer, transition) >= 0)
        return SINEW_VERDICT_CONDITION;
    if (!in_groups(&found, rank))
        return SINEW_VERDICT_FADING;
    return taken && wait <= SN_REACH ? SINEW_VERDICT_OUTRANKED : SINEW_VERDICT_WAITING;
}

static void tell(const sn_observer *observer, const sn_layer *layer, const sn_transition *transition,
                 sinew_decision decision) {
    decision.layer = layer->index;
    decision.transition = (int)(transition - layer->bound->source->transitions);
    decision.condition = decision.verdict == SINEW_VERDICT_TAKEN ? -1 : failing_condition(layer, transition);
    decision.value = decision.condition < 0 ? 0 : value_seen(layer, transition->parameters[decision.condition]);
    observer->tell(observer->user, &decision);
}

void sn_explain(const sn_observer *observer, const sn_layer *layer, const sn_clock *active, const sn_transition *taken,
                double time) {
    sinew_decision decision = {.time = layer->control->speed > 0 ? time / layer->control->speed : 0};
    if (!active) {
        if (taken)
            tell(observer, layer, taken, decision);
        return;
    }
    decision.progress = active->slot->passes + active->slot->phase;
    const groups usual = {{active->state->exits, layer->bound->source->any}, 2};
    const groups found = candidate_groups(layer, active);
    for (int rank = 0; rank < layer->bound->source->transition_count; rank++) {
        if (in_groups(&usual, rank) || in_groups(&found, rank)) {
            decision.verdict = judge(layer, active, rank, taken);
            tell(observer, layer, layer->bound->source->ranked[rank], decision);
        }
    }
}
