/*
 * Remembers what was playing when a one-shot, or a whole layer, began to fade over what lies beneath it, so that its
 * rotations keep to the way round that was shorter then.
 */
#ifndef SINEW_CONTROL_WAYS_H
#define SINEW_CONTROL_WAYS_H

#include "control/clock.h"

/* Whether the layer's weight or its states are still fading, `seconds` into its update. */
static inline bool sn_layer_fading(const sn_layer_state *state, double seconds) {
    return state->fade_time > 0 || state->weight_time > (seconds > 0 ? seconds + SN_REACH : 0);
}

/*
 * A fade of the layer has begun. If it `interrupts` another it keeps that one's way, lest the pose jump. The layers
 * below are `ahead` of this one by so many seconds.
 */
void sn_way_begin(const sn_layer *layer, bool interrupts, double ahead);
/* A one-shot began to fade in, or out from full weight, so many seconds `ago`. The older ones are up to date. */
void sn_way_begin_shot(const sn_layer *layer, int shot, double ago);
/* The layer has changed in the instant in which its own fades or those above began, so they start from that. */
void sn_ways_refresh(const sn_layer *layer, double ahead);
/* At the end of an update in which `dt` has passed. */
void sn_ways_settle(const sn_layer *layer, double dt);
void sn_way_end(const sn_layer *layer, sn_way_start *way);

/* After an edit. A way whose states are gone is dropped. */
void sn_ways_carry(const sn_layer *layer, const sn_layer *old);
bool sn_ways_valid(const sn_layer *layer);

/* Fills in the ways. `masks` are by layer. */
void sn_layer_list_ways(const sn_layer *layer, const sinew_mask *const *masks, sn_fade *fade);

#endif
