/* A layer's update is cut into spans at the instants when a transition is taken or a cross-fade ends. */
#include "control/advance.h"

enum {
    MOST_TRANSITIONS = 256,
    FIRST_SHOT_AGE = 1 << 20
};

typedef struct run {
    const sn_layer *layer;
    sn_update *update;
    double dt;
    double left;     /* of dt; just below 0 after reaching an instant past the update's end */
    double examined; /* see sn_next_transition() */
    int transitions;
    int ages[SN_SLOTS];
    sn_clock active; /* open whenever the layer has a state */
} run;

static double now(const run *r) {
    return r->dt - sn_clamp(r->left, 0, r->dt);
}

static sn_span span_of(const run *r, const sn_clock *clock, int slot, double seconds) {
    const sn_layer_state *state = r->layer->state;
    return (sn_span){r->layer,
                     clock,
                     r->ages[slot],
                     now(r),
                     seconds,
                     sn_slot_share(state, slot, sn_fade_after(state, 0)),
                     sn_slot_share(state, slot, sn_fade_after(state, seconds))};
}

static void open_active(run *r) {
    sn_clock_open_slot(&r->active, r->layer, r->layer->state->count - 1);
    if (r->active.state->timing == SN_MARKER_CLOCK)
        sn_clock_settle(&r->active);
}

static void report_entries(run *r) {
    for (int i = 0; i < r->layer->state->count; i++) {
        sn_slot *slot = &r->layer->state->slots[i];
        if (!(slot->flags & SN_UNREPORTED))
            continue;
        slot->flags &= (uint8_t)~SN_UNREPORTED;
        sn_clock clock;
        sn_clock_open_slot(&clock, r->layer, i);
        const sn_span span = span_of(r, &clock, i, 0);
        sn_events_report(r->update->events, &span, SINEW_EVENT_ENTERED, 0);
    }
    r->examined = 1e-12;
}

/* `transition` is NULL for entering the default state of a layer that has none from START. */
static void take(run *r, const sn_transition *transition) {
    const sn_layer *layer = r->layer;
    const bool started = layer->state->count > 0;
    if (r->update->observer)
        sn_explain(r->update->observer, layer, started ? &r->active : NULL, transition, now(r));
    const sn_entry entry = sn_transition_entry(layer, transition);
    if (transition && started)
        sn_use_triggers(layer, transition);
    sn_inertia_hook hook = *r->update->inertia;
    hook.lead = r->dt - now(r);
    const int dropped = sn_layer_enter(layer, &entry, &hook);
    for (int i = dropped; dropped >= 0 && i + 1 < SN_SLOTS; i++)
        r->ages[i] = r->ages[i + 1];
    r->ages[layer->state->count - 1] = SN_SLOTS + r->transitions++;
    open_active(r);
    report_entries(r);
}

/* Plays one state through a span. */
static void play(const run *r, const sn_span *span, bool reports_end, sn_move_blend *move) {
    const sn_clock *clock = span->clock;
    sn_slot *slot = clock->slot;
    if (clock->state->has_events)
        sn_events_find(r->update->events, span);
    if (r->layer->machine->root)
        sn_move_blend_add(move, r->layer->machine->root, clock, span->seconds,
                          (span->first_share + span->last_share) / 2);
    const double progress_left = (double)sn_playback_passes(slot->playback) - slot->passes - slot->phase;
    sn_clock_advance(clock, span->seconds);
    if (reports_end && sn_slot_ended(slot) && !(slot->flags & SN_FINISHED)) {
        slot->flags |= SN_FINISHED;
        sn_events_report(r->update->events, span, SINEW_EVENT_FINISHED, progress_left / clock->pace);
    }
}

static void add_root_motion(const run *r, sn_move_blend *total, const sn_move_blend *move, double seconds) {
    total->move = sn_move_then(total->move, move->move);
    for (int k = 0; k < 2 && r->dt > 0; k++)
        total->cover[k] = fmin(total->cover[k] + move->cover[k] * seconds / r->dt, 1);
}

static void pass_time(run *r, double seconds) {
    sn_layer_state *state = r->layer->state;
    sn_move_blend move = {{{0, 0, 0}, 0}, {0, 0}};
    for (int i = 0; i < state->count - 1; i++) {
        sn_clock clock;
        sn_clock_open_slot(&clock, r->layer, i);
        if (state->slots[i].flags & SN_FOLLOWS)
            sn_clock_follow(&clock, &r->active);
        if (clock.state->timing == SN_MARKER_CLOCK)
            sn_clock_settle(&clock);
        const sn_span span = span_of(r, &clock, i, seconds);
        play(r, &span, false, &move);
    }
    const sn_span span = span_of(r, &r->active, state->count - 1, seconds);
    play(r, &span, true, &move);
    if (r->layer->machine->root)
        add_root_motion(r, &r->update->move, &move, seconds);
    if (state->fade_time > 0)
        state->fade_elapsed = fmin(state->fade_elapsed + seconds, state->fade_time);
    sn_inertia_clock *inertia = sn_layer_inertia(r->layer);
    if (inertia && inertia->time > 0) {
        inertia->elapsed += seconds;
        if (inertia->elapsed >= inertia->time)
            *inertia = (sn_inertia_clock){0, 0};
    }
    r->left -= seconds;
}

/* Goes to the next instant at which something changes, if the update reaches it, and otherwise to the update's end. */
static bool reach_next_instant(run *r) {
    sn_layer_state *state = r->layer->state;
    double wait = INFINITY;
    const sn_transition *next =
        sn_has_exits(r->layer, r->active.state) ? sn_next_transition(r->layer, &r->active, r->examined, &wait) : NULL;
    const double fade_left = state->fade_time > 0 ? state->fade_time - state->fade_elapsed : (double)INFINITY;
    if (SN_MIN(wait, fade_left) > r->left + SN_REACH) {
        pass_time(r, SN_MAX(r->left, 0));
        return false;
    }
    if (next && wait < fade_left - SN_SAME_INSTANT) {
        pass_time(r, wait);
        if (next->desc.inertial && wait > 0)
            sn_clock_stay_at_end(&r->active);
        take(r, next);
        return true;
    }
    pass_time(r, fade_left);
    r->ages[0] = r->ages[state->count - 1];
    sn_layer_end_fade(r->layer);
    open_active(r);
    r->examined = -SN_REACH;
    return true;
}

static void run_states(run *r) {
    const sn_layer *layer = r->layer;
    if (!layer->state->count) {
        take(r, layer->bound->source->start);
    } else if (sn_has_exits(layer, r->active.state)) {
        const sn_transition *ready = sn_ready_transition(layer, &r->active);
        if (ready)
            take(r, ready);
    }
    while (r->transitions < MOST_TRANSITIONS && reach_next_instant(r))
        continue;
    layer->state->ahead = r->left < 0 ? (float)-r->left : 0;
}

/* Plays a one-shot in spans, through each of which its weight is linear. Returns whether it goes on. */
static bool run_shot(const run *r, sn_shot *shot, int age) {
    sn_slot *slot = &shot->slot;
    sn_clock clock;
    sn_clock_open(&clock, r->layer, slot, NULL);
    if (r->layer->state->paused)
        clock.pace = 0;
    const double fades = (double)shot->rise + shot->fall;
    const double peak = fades > 0 ? shot->until * (shot->rise / fades) : 0;
    const double corners[] = {fmin(shot->rise, peak), fmax((double)shot->until - shot->fall, peak), shot->until};
    sn_move_blend own = {{{0, 0, 0}, 0}, {0, 0}};
    double start = 0;
    for (int i = 0; i < 3 && !sn_slot_ended(slot); i++) {
        const double seconds = sn_clamp((corners[i] - slot->phase) / clock.pace, 0, fmax(r->dt - start, 0));
        const double first = sn_shot_weight_at(shot, slot->phase);
        const double last = sn_shot_weight_at(shot, slot->phase + clock.pace * seconds);
        sn_move_blend move = {{{0, 0, 0}, 0}, {0, 0}};
        play(r, &(sn_span){r->layer, &clock, age, start, seconds, first, last}, true, &move);
        if (r->layer->machine->root)
            add_root_motion(r, &own, &move, seconds);
        start += seconds;
    }
    sn_move_blend_cover(&r->update->move, &own);
    return !sn_slot_ended(slot) && slot->phase + clock.pace * SN_REACH < shot->until;
}

static void run_shots(const run *r) {
    sn_layer_state *state = r->layer->state;
    int kept = 0;
    for (int i = 0; i < state->shot_count; i++) {
        sn_shot shot = state->shots[i];
        state->shots[i] = (sn_shot){0};
        if (run_shot(r, &shot, FIRST_SHOT_AGE + i))
            state->shots[kept++] = shot;
    }
    state->shot_count = (uint8_t)kept;
}

void sn_layer_advance(const sn_layer *layer, double dt, sn_update *update) {
    sn_layer_state *state = layer->state;
    const int first_event = update->events->count;
    run r;
    r.layer = layer;
    r.update = update;
    r.dt = dt;
    r.left = dt - state->ahead;
    r.examined = SN_REACH - state->ahead;
    r.transitions = 0;
    for (int i = 0; i < SN_SLOTS; i++)
        r.ages[i] = i;
    update->move = (sn_move_blend){{{0, 0, 0}, 0}, {0, 0}};

    if (state->count)
        open_active(&r);
    if (state->count && r.active.slot->flags & SN_UNREPORTED)
        report_entries(&r);
    if (!state->paused && (state->count || layer->bound->source->default_state >= 0))
        run_states(&r);
    else if (layer->machine->root)
        sn_move_blend_hold(&update->move, layer);
    if (update->observer && state->count && !r.transitions)
        sn_explain(update->observer, layer, &r.active, NULL, dt);
    if (state->shot_count)
        run_shots(&r);
    if (update->events->count > first_event + 1)
        sn_events_sort(update->events, first_event);
    update->mean_weight = sn_weight_after(state, dt);
    if (state->weight_time > 0) {
        update->mean_weight +=
            (state->weight - update->mean_weight) / 2 * (state->weight_time / fmax(dt, state->weight_time));
        state->weight = sn_weight_after(state, dt);
        state->weight_time = dt + SN_REACH < state->weight_time ? state->weight_time - dt : 0;
    }
}

void sn_expire_triggers(const sn_machine *machine, sn_control *control) {
    sn_parameter *parameters = sn_parameters(control);
    for (int i = 0; i < machine->graph->parameter_names.count; i++)
        if (parameters[i].used_by || parameters[i].single_frame)
            parameters[i] = (sn_parameter){0};
    control->triggers_expire = false;
}
