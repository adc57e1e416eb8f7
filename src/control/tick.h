/*
 * Most updates of most layers only move one clock a little, past no event. A *tick* does that exactly as a run would,
 * or returns false having changed nothing. The layer has its cache.
 */
#ifndef SINEW_CONTROL_TICK_H
#define SINEW_CONTROL_TICK_H

#include "control/transition.h"

/* For the states that do not `just_tick`. One that travels ticks only if it is `unrooted`: masked off the root node. */
bool sn_layer_tick_fully(const sn_machine *machine, sn_control *control, int index, double dt, bool unrooted);
/* As sn_quiet_phase(). */
double sn_layer_quiet_phase(const sn_machine *machine, const sn_control *control, int index);

/* For a layer with a state, and not in a fade: whether any transition is a candidate, now or at its exit time. */
static inline bool sn_layer_may_exit(sn_layer layer) {
    return !isinf(sn_layer_quiet_phase(layer.machine, layer.control, layer.index));
}

SN_INLINE bool sn_layer_tick(sn_layer layer, double dt, bool unrooted) {
    const sn_layer_state *state = layer.state;
    sn_slot *slot = &layer.state->slots[0];
    if (state->shot_count | state->paused | (slot->flags & SN_UNREPORTED) ||
        state->fade_time + state->weight_time + state->ahead > 0)
        return false;
    if (SN_UNLIKELY(!state->count))
        return !layer.bound->state_count && !layer.machine->spans_offset;
    const sn_bound_state *playing = sn_slot_state(&layer, slot);
    if (slot->playback < SINEW_PLAYBACK_LOOP_FORWARD ||
        !(playing->just_ticks || (slot->flags & SN_DIRECT && layer.bound->direct_just_ticks && !playing->has_events)))
        return sn_layer_tick_fully(layer.machine, layer.control, layer.index, dt, unrooted);
    const double quiet = playing->has_exits ? sn_layer_quiet_phase(layer.machine, layer.control, layer.index) : 1;
    const double length = playing->branch_count > 1 ? sn_cached_mix(&layer, playing)->length : playing->lengths[0];
    const double pace = playing->speed * slot->rate / length;
    const double phase = slot->phase + pace * dt;
    if (phase + pace * SN_REACH >= SN_MIN(quiet, 1))
        return false;
    slot->phase = phase;
    return true;
}

#endif
