/* The states that a layer is playing: entering and dropping them. */
#ifndef SINEW_CONTROL_SLOTS_H
#define SINEW_CONTROL_SLOTS_H

#include "control/clock.h"

typedef struct sn_entry {
    int state; /* of the graph, or with `direct` a clip */
    bool direct;
    bool swap;               /* it is the active state, going on with the clips of another set */
    sinew_playback playback; /* with `direct` */
    float rate;
    double fade, offset;
    sinew_interruption interruption;
    sinew_easing easing;
    bool inertial;        /* the layer must have an inertia clock */
    double elapsed, left; /* of the update in which it is made, if any */
} sn_entry;

/* Whether an entry is a cut that leaves inertial offsets behind. */
static inline bool sn_is_inertial(const sn_entry *entry) {
    return entry->inertial && entry->fade > 0;
}

/* Where a transition leads, `time` into an update. NULL leads into the layer, by a cut. */
sn_entry sn_transition_entry(const sn_layer *layer, const sn_transition *transition, double time);
/* Makes a state the active one. Returns the slot that was dropped to make room for it in a fade, or -1. */
int sn_layer_enter(const sn_layer *layer, const sn_entry *entry);
/*
 * Adds a slot that carries on from one that played `was`, with `count` extra clocks. It keeps its place as nearly as
 * its new state's way of keeping time allows.
 */
void sn_layer_continue(const sn_layer *layer, sn_slot slot, const sn_bound_state *was, const double *extra, int count);
/* Whether a slot is one that can keep step with the active state. */
bool sn_can_follow(const sn_layer *layer, const sn_slot *slot);
/* Lets those that cannot run on their own. */
void sn_layer_check_followers(const sn_layer *layer);
/* Drops every state but the active one. */
void sn_layer_end_fade(const sn_layer *layer);
/* For a layer that has an inertia clock. */
void sn_layer_end_inertia(const sn_layer *layer);
/* Drops every state, one-shot and inertial offset. */
void sn_layer_clear(const sn_layer *layer);
/* Moves the active state to a point of its clip, 0..1. */
void sn_layer_seek(const sn_layer *layer, double cursor);
/* Where the active state is in its clip. */
double sn_layer_cursor(const sn_layer *layer);
/* Moves all the layer's clocks a little either way, taking no transition; see sn_clock_nudge(). */
void sn_layer_nudge(const sn_layer *layer, double seconds);

void sn_shot_start(const sn_layer *layer, int clip, float rate, double fade_in, double fade_out);
void sn_shot_stop(const sn_layer *layer, sn_shot *shot, double fade);
/* The phases at which it has risen, starts to fall, and ends. Between them its weight is linear. */
void sn_shot_corners(const sn_shot *shot, double corners[3]);
/* Its weight at a phase, were it not to end. */
double sn_shot_weight_at(const sn_shot *shot, double phase);
double sn_shot_weight(const sn_shot *shot);

#endif
