#include "control/clock.h"

/* Past this a double has no fraction left to be a phase, and nothing can overflow below it. */
#define MOST_PASSES 1e15

/* Moves a place on by `progress`, up to `end` passes. The end of a pass that lies `early` ahead counts as reached. */
static sn_place step(sn_place place, double progress, double early, double end) {
    const double phase = place.phase + fmin(progress, MOST_PASSES);
    const double passes = fmax(floor(phase + fmin(early, 0.25)), 0);
    if (place.pass + passes >= end)
        return (sn_place){end, 0};
    return (sn_place){place.pass + passes, phase - passes};
}

static double last_pass(const sn_slot *slot) {
    return sn_playback_loops(slot->playback) ? (double)INFINITY : sn_playback_passes(slot->playback);
}

/* The slot's place, with only the parity of a loop's passes. */
static sn_place slot_place(const sn_slot *slot) {
    return (sn_place){sn_playback_loops(slot->playback) ? slot->passes & 1 : slot->passes, slot->phase};
}

static sn_place slot_place_after(const sn_clock *clock, double seconds) {
    const double phase = clock->slot->phase + clock->pace * seconds;
    if (phase + clock->pace * SN_REACH < 1 && !sn_slot_ended(clock->slot))
        return (sn_place){slot_place(clock->slot).pass, phase};
    return step(slot_place(clock->slot), clock->pace * seconds, clock->pace * SN_REACH, last_pass(clock->slot));
}

/* An own clock holds a phase, and 1 once its clip has ended. */
static sn_place own_place(double phase) {
    return phase < 1 ? (sn_place){0, phase} : (sn_place){1, 0};
}

static double own_pace(const sn_clock *clock, int leaf) {
    return clock->speed / clock->state->lengths[clock->state->leaves[leaf].branch];
}

static sn_place own_place_after(const sn_clock *clock, int leaf, double seconds) {
    const double pace = own_pace(clock, leaf);
    return step(own_place(clock->extra[leaf]), pace * seconds, pace * SN_REACH, last_pass(clock->slot));
}

static double markers_at(const sn_clock *clock, double phase) {
    return sn_count_markers(clock->mix.marks, clock->state->marker_count, phase);
}

static sn_place marked_place(const sn_bound_state *state, int leaf, double pass, double markers) {
    const double phase = sn_phase_at(state->leaves[leaf].markers, state->marker_count, markers);
    return phase < 1 ? (sn_place){pass, phase} : (sn_place){pass + 1, phase - 1};
}

double sn_driven_rate(const sn_layer *layer, const sn_bound_state *state) {
    const int parameter = layer->bound->source->states[state->base].speed_parameter;
    const double rate = parameter < 0 ? 0 : sn_parameters(layer->control)[parameter].value;
    return sn_clamp(rate, state->timing == SN_SHARED_CLOCK ? -SN_FASTEST : 0, SN_FASTEST);
}

void sn_slot_set(sn_slot *slot, const sn_bound_state *state, double *extra, double progress) {
    /* A clip that is not playing has no next loop to start. */
    if (slot->playback == SINEW_PLAYBACK_NONE)
        progress = fmin(progress, 1 - 1e-15);
    slot->passes = progress >= 1;
    slot->phase = progress - slot->passes;
    for (int i = 0; state->timing == SN_OWN_CLOCKS && i < state->leaf_count; i++)
        extra[i] = sn_slot_ended(slot) ? 1 : slot->phase;
}

void sn_clock_set(const sn_clock *clock, double progress) {
    sn_slot_set(clock->slot, clock->state, clock->extra, progress);
    if (clock->state->timing == SN_MARKER_CLOCK)
        clock->extra[0] = markers_at(clock, clock->slot->phase);
}

void sn_clock_settle(const sn_clock *clock) {
    clock->slot->phase = sn_phase_at(clock->mix.marks, clock->state->marker_count, clock->extra[0]);
}

void sn_clock_follow(sn_clock *clock, const sn_clock *leader) {
    clock->pace = leader->pace;
    if (leader->state->marker_count)
        memcpy(clock->mix.marks, leader->mix.marks,
               ((size_t)leader->state->marker_count + 1) * sizeof *clock->mix.marks);
}

sn_stretch sn_clock_stretch(const sn_clock *clock, int leaf, double seconds) {
    const sn_slot *slot = clock->slot;
    sn_stretch stretch = {&clock->state->leaves[leaf], slot_place(slot), slot_place_after(clock, seconds),
                          slot->playback, slot->passes == 0};
    if (clock->state->timing == SN_OWN_CLOCKS) {
        stretch.from = own_place(clock->extra[leaf]);
        stretch.to = own_place_after(clock, leaf, seconds);
    } else if (clock->state->timing == SN_MARKER_CLOCK) {
        stretch.from = marked_place(clock->state, leaf, stretch.from.pass, clock->extra[0]);
        stretch.to = marked_place(clock->state, leaf, stretch.to.pass, markers_at(clock, stretch.to.phase));
    }
    return stretch;
}

double sn_clock_time_to(const sn_clock *clock, int leaf, double progress) {
    if (clock->state->timing != SN_MARKER_CLOCK)
        return progress / (clock->state->timing == SN_OWN_CLOCKS ? own_pace(clock, leaf) : clock->pace);
    const double *marks = clock->state->leaves[leaf].markers;
    const int count = clock->state->marker_count;
    const double phase = sn_phase_at(marks, count, clock->extra[0]) + progress;
    const double loops = floor(phase - marks[0]);
    const double reached = loops + sn_phase_at(clock->mix.marks, count, sn_count_markers(marks, count, phase - loops));
    return (reached - clock->slot->phase) / clock->pace;
}

void sn_clock_advance_fully(const sn_clock *clock, double seconds) {
    sn_slot *slot = clock->slot;
    const bool had_ended = sn_slot_ended(slot);
    const double progress_left = last_pass(slot) - slot->passes - slot->phase;
    const sn_place to = slot_place_after(clock, seconds);
    const double passes = slot->passes + (to.pass - slot_place(slot).pass);
    slot->passes = passes < UINT32_MAX ? (uint32_t)passes : UINT32_MAX - (fmod(passes, 2) == 0);
    slot->phase = to.phase;
    if (!had_ended && sn_slot_ended(slot) && clock->pace * (seconds - SN_REACH) <= progress_left)
        slot->flags |= SN_AT_END;
    else if (seconds > SN_REACH)
        slot->flags &= (uint8_t)~SN_AT_END;

    if (clock->state->timing == SN_MARKER_CLOCK)
        clock->extra[0] = markers_at(clock, slot->phase);
    for (int i = 0; clock->state->timing == SN_OWN_CLOCKS && i < clock->state->leaf_count; i++) {
        const sn_place own = own_place_after(clock, i, seconds);
        clock->extra[i] = own.pass >= last_pass(slot) ? 1 : own.phase;
    }
}

void sn_clock_stay_at_end(const sn_clock *clock) {
    sn_slot *slot = clock->slot;
    if (clock->state->timing == SN_SHARED_CLOCK && sn_playback_loops(slot->playback) && slot->passes &&
        fabs(slot->phase) <= clock->pace * SN_REACH) {
        slot->passes--;
        slot->phase = 1;
    }
}

void sn_clock_nudge(const sn_clock *clock, double seconds) {
    sn_slot *slot = clock->slot;
    if (clock->state->timing == SN_MARKER_CLOCK)
        sn_clock_settle(clock);
    if (slot->flags & SN_AT_END && sn_slot_ended(slot)) {
        slot->passes--;
        slot->phase = 1;
    }
    if (!sn_slot_ended(slot))
        slot->phase += clock->pace * seconds;
    if (seconds < 0 && slot->phase < 0 && slot->passes) {
        slot->passes--;
        slot->phase -= floor(slot->phase);
    }
    if (clock->state->timing == SN_MARKER_CLOCK)
        clock->extra[0] = markers_at(clock, slot->phase);
    for (int i = 0; clock->state->timing == SN_OWN_CLOCKS && i < clock->state->leaf_count; i++)
        clock->extra[i] += clock->extra[i] < 1 ? own_pace(clock, i) * seconds : 0;
}

bool sn_leaf_in_odd_loop(const sn_bound_state *state, const sn_slot *slot, const double *extra, int leaf) {
    if (!sn_playback_loops(slot->playback) || sn_playback_turns(slot->playback))
        return false;
    const bool ahead = state->timing == SN_MARKER_CLOCK && marked_place(state, leaf, 0, extra[0]).pass > 0;
    return (slot->passes + ahead) & 1;
}
