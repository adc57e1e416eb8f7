/* A layer's update is cut into spans at the instants when a transition is taken or a cross-fade ends. */
#include "control/advance.h"

#include "control/ways.h"

enum {
    MOST_TRANSITIONS = 256,
    FIRST_SHOT_AGE = 1 << 20
};

double sn_run_time(const sn_run *run) {
    return run->dt - sn_clamp(run->left, 0, run->dt);
}

static sn_span span_of(const sn_run *run, const sn_clock *clock, int slot, double seconds) {
    const sn_layer_state *state = run->layer.state;
    return (sn_span){&run->layer,
                     clock,
                     run->ages[slot],
                     sn_run_time(run),
                     seconds,
                     sn_slot_share(state, slot, sn_fade_after(state, 0)),
                     sn_slot_share(state, slot, sn_fade_after(state, seconds))};
}

static void open_active(sn_run *run) {
    sn_clock_open_slot(&run->active, &run->layer, run->layer.state->count - 1);
    if (run->active.state->timing == SN_MARKER_CLOCK)
        sn_clock_settle(&run->active);
}

static void report_entries(sn_run *run) {
    for (int i = 0; i < run->layer.state->count; i++) {
        sn_slot *slot = &run->layer.state->slots[i];
        if (!(slot->flags & SN_UNREPORTED))
            continue;
        slot->flags &= (uint8_t)~SN_UNREPORTED;
        sn_clock clock;
        sn_clock_open_slot(&clock, &run->layer, i);
        const sn_span span = span_of(run, &clock, i, 0);
        sn_events_report(run->events, &span, SINEW_EVENT_ENTERED, 0);
    }
    run->examined = 1e-12;
}

static void choose(sn_run *run, const sn_transition *transition) {
    run->due = true;
    run->transition = transition;
    run->entry = sn_transition_entry(&run->layer, transition);
}

static void take(sn_run *run) {
    const sn_layer *layer = &run->layer;
    const bool started = layer->state->count > 0;
    if (run->observer)
        sn_explain(run->observer, layer, started ? &run->active : NULL, run->transition, sn_run_time(run));
    if (run->transition && started)
        sn_use_triggers(layer, run->transition);
    run->due = run->at_cut = false;
    run->entry.elapsed = sn_run_time(run);
    run->entry.left = run->dt - run->entry.elapsed;
    const int dropped = sn_layer_enter(layer, &run->entry);
    for (int i = dropped; dropped >= 0 && i + 1 < SN_SLOTS; i++)
        run->ages[i] = run->ages[i + 1];
    run->ages[layer->state->count - 1] = SN_SLOTS + run->transitions++;
    open_active(run);
    report_entries(run);
}

/* Plays one state through a span. */
static void play(const sn_run *run, const sn_span *span, bool reports_end, sn_move_blend *move) {
    const sn_clock *clock = span->clock;
    sn_slot *slot = clock->slot;
    if (clock->state->has_events)
        sn_events_find(run->events, span);
    if (run->layer.machine->root)
        sn_move_blend_add(move, run->layer.machine->root, clock, span->seconds,
                          (span->first_share + span->last_share) / 2);
    const double progress_left = (double)sn_playback_passes(slot->playback) - slot->passes - slot->phase;
    sn_clock_advance(clock, span->seconds);
    if (reports_end && sn_slot_ended(slot) && !(slot->flags & SN_FINISHED)) {
        slot->flags |= SN_FINISHED;
        sn_events_report(run->events, span, SINEW_EVENT_FINISHED, progress_left / clock->pace);
    }
}

static void add_root_motion(const sn_run *run, sn_move_blend *total, const sn_move_blend *move, double seconds) {
    total->move = sn_move_then(total->move, move->move);
    for (int k = 0; k < SN_COVERS && run->dt > 0; k++)
        total->cover[k] = fmin(total->cover[k] + move->cover[k] * seconds / run->dt, 1);
}

static void pass_time(sn_run *run, double seconds) {
    sn_layer_state *state = run->layer.state;
    sn_move_blend move = SN_NO_MOVE;
    for (int i = 0; i < state->count - 1; i++) {
        sn_clock clock;
        sn_clock_open_slot(&clock, &run->layer, i);
        if (state->slots[i].flags & SN_FOLLOWS)
            sn_clock_follow(&clock, &run->active);
        if (clock.state->timing == SN_MARKER_CLOCK)
            sn_clock_settle(&clock);
        const sn_span span = span_of(run, &clock, i, seconds);
        play(run, &span, false, &move);
    }
    const sn_span span = span_of(run, &run->active, state->count - 1, seconds);
    play(run, &span, true, &move);
    if (run->layer.machine->root)
        add_root_motion(run, &run->move, &move, seconds);
    if (state->fade_time > 0)
        state->fade_elapsed = fmin(state->fade_elapsed + seconds, state->fade_time);
    sn_inertia_clock *inertia = sn_layer_inertia(&run->layer);
    if (inertia && inertia->time > 0) {
        inertia->elapsed += seconds;
        if (inertia->elapsed >= inertia->time)
            *inertia = (sn_inertia_clock){0, 0};
    }
    run->left -= seconds;
}

/* Goes to the next instant at which something changes, if the update reaches it, and otherwise to the update's end. */
static bool reach_next_instant(sn_run *run) {
    sn_layer_state *state = run->layer.state;
    double wait = INFINITY;
    const sn_transition *next = sn_has_exits(&run->layer, run->active.state)
                                    ? sn_next_transition(&run->layer, &run->active, run->examined, &wait)
                                    : NULL;
    const double fade_left = state->fade_time > 0 ? state->fade_time - state->fade_elapsed : (double)INFINITY;
    if (SN_MIN(wait, fade_left) > run->left + SN_REACH) {
        pass_time(run, SN_MAX(run->left, 0));
        return false;
    }
    if (next && wait < fade_left - SN_SAME_INSTANT) {
        pass_time(run, wait);
        if (next->desc.inertial && wait > 0)
            sn_clock_stay_at_end(&run->active);
        choose(run, next);
        return true;
    }
    pass_time(run, fade_left);
    run->ages[0] = run->ages[state->count - 1];
    sn_layer_end_fade(&run->layer);
    open_active(run);
    run->examined = -SN_REACH;
    return true;
}

/* Plays a one-shot in spans, through each of which its weight is linear. Returns whether it goes on. */
static bool run_shot(sn_run *run, sn_shot *shot, int age) {
    sn_slot *slot = &shot->slot;
    sn_clock clock;
    sn_clock_open(&clock, &run->layer, slot, NULL);
    if (run->layer.state->paused)
        clock.pace = 0;
    const double fades = (double)shot->rise + shot->fall;
    const double peak = fades > 0 ? shot->until * (shot->rise / fades) : 0;
    const double corners[] = {fmin(shot->rise, peak), fmax((double)shot->until - shot->fall, peak), shot->until};
    sn_move_blend own = SN_NO_MOVE;
    double start = 0;
    for (int i = 0; i < 3 && !sn_slot_ended(slot); i++) {
        const double seconds = sn_clamp((corners[i] - slot->phase) / clock.pace, 0, fmax(run->dt - start, 0));
        const double first = sn_shot_weight_at(shot, slot->phase);
        const double last = sn_shot_weight_at(shot, slot->phase + clock.pace * seconds);
        sn_move_blend move = SN_NO_MOVE;
        play(run, &(sn_span){&run->layer, &clock, age, start, seconds, first, last}, true, &move);
        if (run->layer.machine->root)
            add_root_motion(run, &own, &move, seconds);
        start += seconds;
    }
    sn_move_blend_cover(&run->move, &own);
    return !sn_slot_ended(slot) && slot->phase + clock.pace * SN_REACH < shot->until;
}

/* Notes the start of a fade-out from full weight, if the shot has passed it since the phase `before`. */
static void note_fade_out(const sn_layer *layer, int index, double before) {
    const sn_shot *shot = &layer->state->shots[index];
    const double start = (double)shot->until - shot->fall;
    /* Past rounding, so that it follows a command in the same instant. One that was stopped has been noted then. */
    const double begun = start + 1e-6;
    if (shot->slot.flags & SN_FINISHED || begun < shot->rise || before > begun || shot->slot.phase <= begun)
        return;
    const double length = sn_slot_state(layer, &shot->slot)->lengths[0];
    sn_way_begin_shot(layer, index, (shot->slot.phase - start) * length / shot->slot.rate);
}

static void run_shots(sn_run *run) {
    sn_layer_state *state = run->layer.state;
    sn_way_start *ways = sn_layer_ways(&run->layer)->shots;
    int kept = 0;
    for (int i = 0; i < state->shot_count; i++) {
        sn_shot shot = state->shots[i];
        state->shots[i] = (sn_shot){0};
        const double before = shot.slot.phase;
        if (!run_shot(run, &shot, FIRST_SHOT_AGE + i))
            continue;
        state->shots[kept] = shot;
        ways[kept] = ways[i];
        note_fade_out(&run->layer, kept++, before);
    }
    for (int i = kept; i < state->shot_count; i++)
        sn_way_end(&run->layer, &ways[i]);
    state->shot_count = (uint8_t)kept;
}

void sn_run_begin(sn_run *run, const sn_layer *layer, double dt, sn_event_list *events, const sn_observer *observer) {
    const sn_layer_state *state = layer->state;
    run->move = SN_NO_MOVE;
    run->layer = *layer;
    run->events = events;
    run->observer = observer;
    run->dt = dt;
    run->left = dt - state->ahead;
    run->examined = SN_REACH - state->ahead;
    run->first_event = events->count;
    run->transitions = 0;
    run->playing = !state->paused && (state->count || layer->bound->source->default_state >= 0);
    run->due = run->at_cut = false;
    for (int i = 0; i < SN_SLOTS; i++)
        run->ages[i] = i;

    if (state->count)
        open_active(run);
    if (state->count && run->active.slot->flags & SN_UNREPORTED)
        report_entries(run);
    if (run->playing && !state->count) {
        choose(run, layer->bound->source->start);
    } else if (run->playing && sn_has_exits(layer, run->active.state)) {
        const sn_transition *ready = sn_ready_transition(layer, &run->active);
        if (ready)
            choose(run, ready);
    } else if (!run->playing && layer->machine->root) {
        sn_move_blend_hold(&run->move, layer);
    }
}

static void finish(sn_run *run) {
    const sn_layer *layer = &run->layer;
    sn_layer_state *state = layer->state;
    const double dt = run->dt;
    if (run->playing)
        state->ahead = run->left < 0 ? (float)-run->left : 0;
    if (run->observer && state->count && !run->transitions)
        sn_explain(run->observer, layer, &run->active, NULL, dt);
    if (state->shot_count)
        run_shots(run);
    if (run->events->count > run->first_event + 1)
        sn_events_sort(run->events, run->first_event);
    sn_input_clock *input = sn_layer_input_clock(layer);
    if (input)
        input->age = (float)fmin(input->age + dt, SN_FASTEST);
    run->mean_weight = sn_weight_after(state, dt);
    if (state->weight_time > 0) {
        run->mean_weight +=
            (state->weight - run->mean_weight) / 2 * (state->weight_time / fmax(dt, state->weight_time));
        state->weight = sn_weight_after(state, dt);
        state->weight_time = dt + SN_REACH < state->weight_time ? state->weight_time - dt : 0;
    }
    if (layer->control->keeps_ways)
        sn_ways_settle(layer, dt);
}

bool sn_run_to_cut(sn_run *run) {
    while (run->playing && run->transitions < MOST_TRANSITIONS && (run->due || reach_next_instant(run))) {
        if (run->due && !run->at_cut && sn_is_inertial(&run->entry))
            return run->at_cut = true;
        if (run->due)
            take(run);
    }
    finish(run);
    return false;
}

void sn_expire_triggers(const sn_machine *machine, sn_control *control) {
    sn_parameter *parameters = sn_parameters(control);
    for (int i = 0; i < machine->graph->parameter_names.count; i++)
        if (parameters[i].used_by || parameters[i].single_frame)
            parameters[i] = (sn_parameter){0};
    control->triggers_expire = false;
}
