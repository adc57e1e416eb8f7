/* The states that a layer is playing: entering and dropping them. */
#ifndef SINEW_CONTROL_SLOTS_H
#define SINEW_CONTROL_SLOTS_H

#include "control/clock.h"

typedef struct sn_entry {
    int state; /* or with `direct`, a clip */
    bool direct;
    sinew_playback playback; /* with `direct` */
    float rate;
    double fade, offset;
    sinew_interruption interruption;
    bool inertial;        /* the layer must have an inertia clock */
    double elapsed, left; /* of the update in which it is made, if any */
} sn_entry;

/* Whether an entry is a cut that leaves inertial offsets behind. */
static inline bool sn_is_inertial(const sn_entry *entry) {
    return entry->inertial && entry->fade > 0;
}

/* Where a transition leads. NULL leads to the default state, by a cut. */
sn_entry sn_transition_entry(const sn_layer *layer, const sn_transition *transition);
/* Makes a state the active one. Returns the slot that was dropped to make room for it in a fade, or -1. */
int sn_layer_enter(const sn_layer *layer, const sn_entry *entry);
/* Drops every state but the active one. */
void sn_layer_end_fade(const sn_layer *layer);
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
/* Its weight at a phase, were it not to end. */
double sn_shot_weight_at(const sn_shot *shot, double phase);
double sn_shot_weight(const sn_shot *shot);

#endif
