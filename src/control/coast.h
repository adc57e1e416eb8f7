/*
 * Once every layer of an animator has ticked, only a change from outside or the next event or loop can stop them
 * ticking. Until then they *coast*: their clocks move as in a tick, bit for bit, and nothing is checked.
 *
 * All of these are for such a layer, with its cache, which still holds the mix of its last tick.
 */
#ifndef SINEW_CONTROL_COAST_H
#define SINEW_CONTROL_COAST_H

#include "control/clock.h"

/* The seconds for which it will surely tick, or 0. */
double sn_layer_coast_time(const sn_layer *layer);
/* Moves its clock on by any time, with no events, to be posed there. */
void sn_layer_skip(const sn_layer *layer, double seconds);

SN_INLINE const sn_mix *sn_coasting_mix(const sn_layer *layer) {
    return (const sn_mix *)(const void *)(layer->cache->values + layer->bound->tree_parameter_count);
}

SN_INLINE double sn_coasting_pace(const sn_layer *layer, const sn_bound_state *playing) {
    const sn_slot *slot = layer->state->slots;
    if (playing->timing != SN_MARKER_CLOCK && (slot->playback == SINEW_PLAYBACK_NONE || sn_slot_ended(slot)))
        return 0;
    return playing->speed * slot->rate /
           (sn_state_mixes(playing) ? sn_coasting_mix(layer)->length : playing->lengths[0]);
}

SN_INLINE void sn_layer_coast(sn_layer layer, double dt) {
    if (!layer.state->count)
        return;
    sn_slot *slot = layer.state->slots;
    const sn_bound_state *playing = sn_slot_state(&layer, slot);
    const double progress = sn_coasting_pace(&layer, playing) * dt;
    if (playing->timing != SN_MARKER_CLOCK) {
        slot->phase += progress;
        return;
    }
    const double *marks = sn_coasting_mix(&layer)->marks;
    double *markers = sn_slot_clocks(&layer, 0);
    slot->phase = sn_phase_at(marks, playing->marker_count, *markers) + progress;
    *markers = sn_count_markers(marks, playing->marker_count, slot->phase);
}

#endif
