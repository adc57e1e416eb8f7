/* Remembers where a cross-fade began, so that its rotations keep to the way round that was shorter then. */
#ifndef SINEW_CONTROL_FADE_STARTS_H
#define SINEW_CONTROL_FADE_STARTS_H

#include "control/clock.h"

/* A leaf's place: its cursor, plus 2 in an odd loop. */
float sn_leaf_place(const sn_bound_state *state, const sn_slot *slot, const double *extra, int leaf);

static inline float sn_place_time(const sn_leaf *leaf, float place) {
    return (float)((place < 2 ? place : place - 2) * leaf->clip->duration);
}

/* Whether a leaf has looped an odd number of times between two places. */
static inline bool sn_has_wrapped(const sn_bound_state *state, const sn_leaf *leaf, float then, float now) {
    if (state->timing != SN_OWN_CLOCKS)
        return (then < 2) != (now < 2);
    /* Its own clock counts no loops, but it has wrapped if it is behind where it was. */
    return leaf->backward ? now > then : now < then;
}

/* After a state has joined the others in a fade. */
void sn_fade_starts_add(const sn_layer *layer);
/* Before a slot leaves a fade that goes on. */
void sn_fade_starts_remove(const sn_layer *layer, int slot);
bool sn_fade_starts_valid(const sn_layer *layer);

/* Fills in the states. */
void sn_layer_fade(const sn_layer *layer, sn_fade *fade);

#endif
