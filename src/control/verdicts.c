#include "control/verdicts.h"

#include "control/conditions.h"

/* A layer at one instant. */
typedef struct hearing {
    const sn_observer *observer;
    const sn_layer *layer;
    const sn_clock *active;      /* NULL at START */
    const sn_transition *chosen; /* or NULL */
    sinew_verdict verdict;       /* on that one */
    double time;                 /* into the update */
} hearing;

static bool leaves(const sn_layer *layer, const sn_transition *transition, int state) {
    if (state == SN_NO_BASE || transition->desc.on_exit)
        return false;
    return transition->from == state || (transition->from <= SN_FIRST_GROUP &&
                                         sn_end_is_in(layer->bound->source, state, sn_group_end(transition->from)));
}

/* Whether the running fade lets it in as a way out of the state before. */
static bool leaves_previous(const sn_layer *layer, const sn_transition *transition) {
    const sn_layer_state *state = layer->state;
    return state->interruption != SINEW_INTERRUPTION_NONE && state->interruption != SINEW_INTERRUPTION_NEXT_STATE &&
           state->previous_kind == SN_PREVIOUS_STATE &&
           leaves(layer, transition, layer->bound->states[state->previous].base);
}

static bool held_by_fade(const sn_layer *layer, const sn_transition *transition) {
    const sn_layer_state *state = layer->state;
    if (state->fade_time == 0 || transition->desc.interrupt || leaves_previous(layer, transition))
        return false;
    return state->interruption == SINEW_INTERRUPTION_NONE ||
           (state->interruption == SINEW_INTERRUPTION_PREV_STATE && transition->from != SN_ANY);
}

static sinew_verdict judge(const hearing *h, const sn_transition *transition) {
    const sn_layer *layer = h->layer;
    if (transition == h->chosen)
        return h->verdict;
    if (layer->state->paused || layer->control->paused)
        return SINEW_VERDICT_PAUSED;
    if (sn_leads_nowhere(layer, h->active->state, transition, h->time))
        return SINEW_VERDICT_SELF;
    const double examined = h->chosen ? -SN_SAME_INSTANT : SN_REACH;
    const double wait = transition->timed ? sn_time_until_open(h->active, transition, examined) : 0;
    if (isinf(wait) && h->active->pace > 0)
        return SINEW_VERDICT_MISSED;
    if (sn_failing_condition(layer, transition, h->time) >= 0)
        return SINEW_VERDICT_CONDITION;
    if (held_by_fade(layer, transition))
        return SINEW_VERDICT_FADING;
    if (h->chosen && wait <= SN_REACH)
        return SINEW_VERDICT_OUTRANKED;
    return transition->windowed ? SINEW_VERDICT_WINDOW : SINEW_VERDICT_WAITING;
}

static void tell(const hearing *h, const sn_transition *transition) {
    const sn_layer *layer = h->layer;
    const int condition = transition == h->chosen ? -1 : sn_failing_condition(layer, transition, h->time);
    const sinew_decision decision = {
        .layer = layer->index,
        .transition = (int)(transition - layer->bound->source->transitions),
        .verdict = h->active ? judge(h, transition) : h->verdict,
        .condition = condition,
        .value = condition < 0 ? 0 : sn_value_seen(layer, transition->tests[condition].parameter, h->time),
        .progress = h->active ? h->active->slot->passes + h->active->slot->phase : 0,
        .time = layer->control->speed > 0 ? h->time / layer->control->speed : 0};
    h->observer->tell(h->observer->user, &decision);
}

static void hear(const hearing *h) {
    const sn_graph_layer *source = h->layer->bound->source;
    if (!h->active && h->chosen)
        tell(h, h->chosen);
    for (int rank = 0; h->active && rank < source->transition_count; rank++) {
        const sn_transition *transition = source->ranked[rank];
        if (transition->from == SN_ANY || leaves(h->layer, transition, h->active->state->base) ||
            leaves_previous(h->layer, transition))
            tell(h, transition);
    }
}

void sn_explain(const sn_observer *observer, const sn_layer *layer, const sn_clock *active, const sn_transition *taken,
                double time) {
    hear(&(hearing){observer, layer, active, taken, SINEW_VERDICT_TAKEN, time});
}

void sn_explain_tick(const sn_observer *observer, const sn_layer *layer, double dt) {
    if (!layer->state->count)
        return;
    sn_clock active;
    sn_clock_open_slot(&active, layer, 0);
    sn_explain(observer, layer, &active, NULL, dt);
}

void sn_inspect(const sn_observer *observer, const sn_layer *layer) {
    const bool paused = layer->state->paused || layer->control->paused;
    if (!layer->state->count) {
        hear(&(hearing){observer, layer, NULL, layer->bound->source->start,
                        paused ? SINEW_VERDICT_PAUSED : SINEW_VERDICT_READY, 0});
        return;
    }
    sn_slot slot = *sn_active_slot(layer);
    sn_clock active;
    sn_clock_open(&active, layer, &slot, sn_slot_clocks(layer, layer->state->count - 1));
    if (active.state->timing == SN_MARKER_CLOCK)
        sn_clock_settle(&active);
    hear(&(hearing){observer, layer, &active, paused ? NULL : sn_ready_transition(layer, &active), SINEW_VERDICT_READY,
                    0});
}
