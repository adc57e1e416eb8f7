/* The clocks of one playing state: where each of its clips is, and how they move. */
#ifndef SINEW_CONTROL_CLOCK_H
#define SINEW_CONTROL_CLOCK_H

#include "base/vector.h"
#include "control/tree.h"

#include <math.h>

/* A point in playback. The pass is a whole number. */
typedef struct sn_place {
    double pass, phase;
} sn_place;

/* A stretch of one clip's playback, with passes counted from an even one. */
typedef struct sn_stretch {
    const sn_leaf *leaf;
    sn_place from, to;
    unsigned playback;
    bool first_pass; /* `from` is in the state's very first pass */
} sn_stretch;

static inline bool sn_stretch_backward(const sn_stretch *stretch, double pass) {
    return stretch->leaf->backward !=
           sn_playback_backward(stretch->playback, sn_playback_turns(stretch->playback) && fmod(pass, 2) != 0);
}

/* A slot with everything that its time depends on. */
typedef struct sn_clock {
    sn_slot *slot;
    double *extra;
    const sn_bound_state *state;
    double speed; /* with the slot's rate */
    double pace;  /* progress in a second */
    sn_mix mix;
} sn_clock;

/* From a count of markers, with a fraction, to the phase in a table of them. */
static inline double sn_phase_at(const double *marks, int count, double markers) {
    const int last = (int)sn_clamp(markers, 0, count - 1);
    return marks[last] + (markers - last) * (marks[last + 1] - marks[last]);
}

static inline double sn_count_markers(const double *marks, int count, double phase) {
    int last = count - 1;
    while (last > 0 && marks[last] > phase)
        last--;
    return last + (phase - marks[last]) / (marks[last + 1] - marks[last]);
}

/* The factor, with its sign, that parameters put on a driven state's speed. */
double sn_driven_rate(const sn_layer *layer, const sn_bound_state *state);

/* `extra` is NULL for a one-shot. The clock is good while the parameters and the slots stay as they are. */
static inline void sn_clock_open(sn_clock *clock, const sn_layer *layer, sn_slot *slot, double *extra) {
    clock->slot = slot;
    clock->extra = extra;
    clock->state = sn_slot_state(layer, slot);
    sn_weigh(layer, clock->state, &clock->mix);
    clock->speed = slot->playback == SINEW_PLAYBACK_NONE ? 0 : clock->state->speed * slot->rate;
    if (SN_UNLIKELY(clock->state->driven))
        clock->speed *= fabs(sn_driven_rate(layer, clock->state));
    clock->pace = clock->speed / clock->mix.length;
}

static inline void sn_clock_open_slot(sn_clock *clock, const sn_layer *layer, int slot) {
    sn_clock_open(clock, layer, &layer->state->slots[slot], sn_slot_clocks(layer, slot));
}

/* Sets the progress, which is 0..1. */
void sn_clock_set(const sn_clock *clock, double progress);
/* The same without a clock, and so without the markers'. */
void sn_slot_set(sn_slot *slot, const sn_bound_state *state, double *extra, double progress);
/* New weights move the markers within a loop. The clips stay where they are, and the progress gives way. */
void sn_clock_settle(const sn_clock *clock);
/* Makes a clock with the same markers, or none, run as `leader` does. */
void sn_clock_follow(sn_clock *clock, const sn_clock *leader);

/* What a leaf will play in the next `seconds`. */
sn_stretch sn_clock_stretch(const sn_clock *clock, int leaf, double seconds);
/* The seconds until a leaf has made this much progress through its own clip. */
double sn_clock_time_to(const sn_clock *clock, int leaf, double progress);
void sn_clock_advance_fully(const sn_clock *clock, double seconds);

static inline void sn_clock_advance(const sn_clock *clock, double seconds) {
    sn_slot *slot = clock->slot;
    const double phase = slot->phase + clock->pace * seconds;
    if (phase + clock->pace * SN_REACH < 1 && clock->state->timing == SN_SHARED_CLOCK && !sn_slot_ended(slot))
        slot->phase = phase;
    else
        sn_clock_advance_fully(clock, seconds);
}

/* A loop that has just wrapped goes back to its last instant, which is what an inertial transition leaves from. */
void sn_clock_stay_at_end(const sn_clock *clock);
/* Moves a little either way without ending a pass, to measure velocities on a copy of the state. */
void sn_clock_nudge(const sn_clock *clock, double seconds);

/* Where a slot is in its clip, 0..1, were its speed positive. */
static inline double sn_slot_cursor(const sn_slot *slot) {
    if (slot->playback == SINEW_PLAYBACK_LOOP_FORWARD)
        return slot->phase > 0 ? slot->phase : 0;
    const bool ended = sn_slot_ended(slot);
    const double phase = ended ? 1 : slot->phase > 0 ? slot->phase : 0;
    return sn_playback_backward(slot->playback, (slot->passes - ended) & 1) ? 1 - phase : phase;
}

static inline double sn_extra_cursor(const sn_bound_state *state, const double *extra, const sn_leaf *leaf) {
    if (state->timing == SN_OWN_CLOCKS)
        return sn_clamp(extra[leaf - state->leaves], 0, 1);
    const double phase = sn_phase_at(leaf->markers, state->marker_count, extra[0]);
    return sn_clamp(phase < 1 ? phase : phase - 1, 0, 1);
}

/* Whether a leaf on the shared clock or the markers' has looped an odd number of times. */
bool sn_leaf_in_odd_loop(const sn_bound_state *state, const sn_slot *slot, const double *extra, int leaf);

/* Where a leaf is in its clip, 0..1. */
static inline double sn_leaf_cursor(const sn_bound_state *state, const sn_slot *slot, const double *extra, int leaf) {
    const double cursor =
        state->timing == SN_SHARED_CLOCK ? sn_slot_cursor(slot) : sn_extra_cursor(state, extra, &state->leaves[leaf]);
    return state->leaves[leaf].backward ? 1 - cursor : cursor;
}

#endif
