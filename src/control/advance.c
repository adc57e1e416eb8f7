/* A layer's update is cut into spans at the instants when a transition is taken, a cross-fade ends, or a smoothed
 * parameter steps. */
#include "control/advance.h"

#include "control/conditions.h"
#include "control/open_spans.h"
#include "control/warp.h"
#include "control/ways.h"

enum {
    MOST_TRANSITIONS = 256,
    MOST_PIECES = 256,    /* that root motion cuts one span into */
    PIECES_IN_RUN = 4096, /* past these, the rest of a very long update is neither cut finely nor warped */
    FIRST_SHOT_AGE = 1 << 20
};

double sn_run_time(const sn_run *run) {
    return run->dt - sn_clamp(run->left, 0, run->dt);
}

static sn_span span_of(const sn_run *run, const sn_clock *clock, int slot, double seconds) {
    const sn_layer_state *state = run->layer.state;
    if (!(state->fade_time > 0) && state->count == 1)
        return (sn_span){&run->layer, clock, run->ages[slot], sn_run_time(run), seconds, 1, 1, state->fade_easing};
    return (sn_span){&run->layer,
                     clock,
                     run->ages[slot],
                     sn_run_time(run),
                     seconds,
                     sn_slot_share(state, slot, sn_fade_after(state, 0)),
                     sn_slot_share(state, slot, sn_fade_after(state, seconds)),
                     state->fade_easing};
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
    run->entry = sn_transition_entry(&run->layer, transition, sn_run_time(run));
}

static void take(sn_run *run) {
    const sn_layer *layer = &run->layer;
    const bool started = layer->state->count > 0;
    if (run->observer)
        sn_explain(run->observer, layer, started ? &run->active : NULL, run->transition, sn_run_time(run));
    sn_use_triggers(layer, run->transition, sn_run_time(run));
    if (started && sn_layer_spans(layer))
        sn_spans_close(run->events, layer, &sn_layer_spans(layer)[SN_STATE_SPANS], sn_run_time(run),
                       run->ages[layer->state->count - 1]);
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

static SN_NOINLINE void find_events(const sn_run *run, const sn_span *span, int holder) {
    const int first = run->events->count;
    if (span->clock->slot->flags & SN_SWAPPED)
        return;
    sn_open_spans *spans = sn_layer_spans(&run->layer);
    if (spans && holder < SN_SPAN_HOLDERS)
        sn_spans_find(run->events, span, &spans[holder]);
    const bool merge = run->events->count > first;
    sn_events_find(run->events, span);
    if (merge)
        sn_events_sort(run->events, first);
}

/* Plays one state through a span. `holder` is of its open spans, and SN_SPAN_HOLDERS for one that is being left. */
static void play(const sn_run *run, const sn_span *span, int holder) {
    const sn_clock *clock = span->clock;
    sn_slot *slot = clock->slot;
    if (clock->state->has_events)
        find_events(run, span, holder);
    const double progress_left = (double)sn_playback_passes(slot->playback) - slot->passes - slot->phase;
    sn_clock_advance(clock, span->seconds);
    if (holder < SN_SPAN_HOLDERS && sn_slot_ended(slot) && !(slot->flags & SN_FINISHED)) {
        slot->flags |= SN_FINISHED;
        sn_events_report(run->events, span, SINEW_EVENT_FINISHED, progress_left / clock->pace);
    }
}

static void add_motion(const sn_run *run, const sn_span *span, sn_move_blend *motion) {
    if (run->travel && (!run->travel->lowest || sn_state_travel(run->layer.machine->root, span->clock->state)))
        sn_move_blend_add(motion, run->layer.machine->root, span->clock, span->seconds,
                          (span->first_share + span->last_share) / 2);
}

static SN_NOINLINE void play_older(sn_run *run, double seconds, sn_move_blend *motion) {
    const sn_layer_state *state = run->layer.state;
    for (int i = 0; i < state->count - 1; i++) {
        sn_clock clock;
        sn_clock_open_slot(&clock, &run->layer, i);
        if (state->slots[i].flags & SN_FOLLOWS)
            sn_clock_follow(&clock, &run->active);
        if (clock.state->timing == SN_MARKER_CLOCK)
            sn_clock_settle(&clock);
        const sn_span span = span_of(run, &clock, i, seconds);
        add_motion(run, &span, motion);
        play(run, &span, SN_SPAN_HOLDERS);
    }
}

/* `bend` is NULL unless a warp is bending the layer's root motion. */
static void pass_piece(sn_run *run, double seconds, const sn_bend *bend) {
    const sn_layer *layer = &run->layer;
    sn_layer_state *state = layer->state;
    sn_inertia_clock *inertia = sn_layer_inertia(layer);
    sn_move_blend motion = SN_NO_MOVE;
    if (state->count > 1)
        play_older(run, seconds, &motion);
    const sn_span span = span_of(run, &run->active, state->count - 1, seconds);
    if (run->travel) {
        add_motion(run, &span, &motion);
        if (inertia && inertia->time > 0)
            sn_move_blend_momentum(&motion, layer, seconds);
        if (bend)
            motion.chord = sn_chord_of(
                sn_bend_piece(bend, layer, &run->active, run->travel->passed, sn_move_of(motion.chord), seconds));
        sn_travel_add(run->travel, layer, &motion, span.start, seconds);
    }
    play(run, &span, SN_STATE_SPANS);
    if (state->fade_time > 0)
        state->fade_elapsed = fmin(state->fade_elapsed + seconds, state->fade_time);
    if (inertia && inertia->time > 0) {
        inertia->elapsed += seconds;
        if (inertia->elapsed >= inertia->time)
            sn_layer_end_inertia(layer);
    }
    run->left -= seconds;
}

static void pass_travelling(sn_run *run, double seconds) {
    const sn_layer *layer = &run->layer;
    const bool in_pieces = sn_travel_needs_pieces(layer);
    const double longest = seconds / MOST_PIECES;
    do {
        const bool fine = run->pieces++ < PIECES_IN_RUN;
        const sn_bend bend = fine && layer->machine->graph->warp_names.count ? sn_bend_find(layer, &run->active)
                                                                             : (sn_bend){-1, .seconds = INFINITY};
        double piece = sn_travel_fit(run->travel, layer, sn_run_time(run), SN_MIN(seconds, bend.seconds));
        if ((fine && in_pieces) || bend.warp >= 0)
            piece /= sn_travel_parts(piece, (int)sn_clamp(piece / longest, 1, MOST_PIECES));
        pass_piece(run, piece, bend.warp >= 0 ? &bend : NULL);
        seconds -= piece;
    } while (seconds > 0);
}

static void pass_time(sn_run *run, double seconds) {
    if (run->travel)
        pass_travelling(run, seconds);
    else
        pass_piece(run, seconds, NULL);
}

/* Gives smoothed parameters their values from `time` into the update on, and lets the layer follow them. */
static void follow_parameters(sn_run *run, double time) {
    if (run->layer.bound->clocked)
        run->step_end = sn_parameters_step(run->layer.machine, run->layer.control, time);
    if (run->layer.bound->driven)
        sn_drive_layer(&run->layer);
}

static SN_NOINLINE void reach_step_end(sn_run *run, double seconds) {
    pass_time(run, SN_MAX(seconds, 0));
    follow_parameters(run, run->step_end);
    open_active(run);
    run->examined = SN_REACH;
    const sn_transition *ready = sn_stepped_transition(&run->layer, &run->active, sn_run_time(run));
    if (ready)
        choose(run, ready);
}

/* Goes to the next instant at which something changes, if the update reaches it, and otherwise to the update's end. */
static bool reach_next_instant(sn_run *run) {
    sn_layer_state *state = run->layer.state;
    const double time = run->dt - run->left;
    double wait = INFINITY;
    const sn_transition *next = sn_has_exits(&run->layer, run->active.state)
                                    ? sn_next_transition(&run->layer, &run->active, time, run->examined, &wait)
                                    : NULL;
    const double fade_left = state->fade_time > 0 ? state->fade_time - state->fade_elapsed : (double)INFINITY;
    const double soonest = SN_MIN(wait, fade_left);
    /* Whatever an update that ended with the step would reach comes before it. */
    if (SN_UNLIKELY(run->step_end - time + SN_REACH < SN_MIN(soonest, run->left))) {
        reach_step_end(run, run->step_end - time);
        return true;
    }
    if (soonest > run->left + SN_REACH) {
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
    double corners[3];
    sn_shot_corners(shot, corners);
    /* One that has been stopped has had its last report. */
    const int holder = slot->flags & SN_FINISHED ? SN_SPAN_HOLDERS : SN_SHOT_SPANS;
    double start = 0;
    for (int i = 0; i < 3 && !sn_slot_ended(slot); i++) {
        const double seconds = sn_clamp((corners[i] - slot->phase) / clock.pace, 0, fmax(run->dt - start, 0));
        const double first = sn_shot_weight_at(shot, slot->phase);
        const double last = sn_shot_weight_at(shot, slot->phase + clock.pace * seconds);
        play(run, &(sn_span){&run->layer, &clock, age, start, seconds, first, last, false}, holder);
        start += seconds;
    }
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

static SN_NOINLINE void run_shots(sn_run *run) {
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

void sn_run_begin(sn_run *run, const sn_layer *layer, double dt, sn_event_list *events, const sn_observer *observer,
                  sn_layer_travel *travel) {
    const sn_layer_state *state = layer->state;
    run->travel = travel;
    run->step_end = INFINITY;
    run->layer = *layer;
    run->events = events;
    run->observer = observer;
    run->dt = dt;
    run->left = dt - state->ahead;
    run->examined = SN_REACH - state->ahead;
    run->first_event = events->count;
    run->transitions = run->pieces = 0;
    run->playing = !state->paused && (state->count || layer->bound->source->default_state >= 0);
    run->due = run->at_cut = false;
    for (int i = 0; i < SN_SLOTS; i++)
        run->ages[i] = i;

    if (SN_UNLIKELY(layer->bound->clocked | layer->bound->driven))
        follow_parameters(run, state->ahead);
    if (SN_UNLIKELY(layer->machine->spans_offset))
        sn_spans_close_left(events, layer);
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
    if (run->travel)
        sn_travel_finish(run->travel, layer, run->playing);
    if (state->shot_count)
        run_shots(run);
    if (run->events->count > run->first_event)
        sn_events_finish(run->events, run->first_event, layer->index);
    sn_input_clock *input = sn_layer_input_clock(layer);
    if (input)
        input->age = (float)fmin(input->age + dt, SN_FASTEST);
    if (state->weight_time > 0) {
        state->weight = sn_weight_after(state, dt);
        if (dt + SN_REACH < state->weight_time)
            state->weight_time -= dt;
        else
            sn_end_weight_fade(state);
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
