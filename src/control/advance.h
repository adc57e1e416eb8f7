/* One update of control: time in; events and root motion out. */
#ifndef SINEW_CONTROL_ADVANCE_H
#define SINEW_CONTROL_ADVANCE_H

#include "control/events.h"
#include "control/root_motion.h"
#include "control/slots.h"
#include "control/transition.h"

typedef struct sn_update {
    sn_event_list *events;
    const sn_inertia_hook *inertia;
    const sn_observer *observer; /* or NULL */
    sn_move_blend move;          /* the root motion of the layer last advanced, if the machine has any */
    double mean_weight;          /* and that layer's, through the update */
} sn_update;

/* `dt` is already scaled by the animator's speed. */
void sn_layer_advance(const sn_layer *layer, double dt, sn_update *update);

/*
 * Most updates of most layers only move one clock a little. This does so as sn_layer_advance() would, or returns false,
 * having changed nothing.
 */
SN_INLINE bool sn_layer_coast(sn_layer layer, double dt) {
    sn_layer_state *state = layer.state;
    sn_slot *slot = &state->slots[0];
    if (state->count != 1 || state->shot_count | state->paused | (slot->flags & SN_UNREPORTED) ||
        state->fade_time + state->weight_time + state->ahead > 0 || slot->playback < SINEW_PLAYBACK_LOOP_FORWARD)
        return false;
    const sn_bound_state *playing = sn_slot_state(&layer, slot);
    if (!playing->may_coast || (playing->has_exits && sn_has_candidate(layer.machine, layer.control, layer.index)))
        return false;
    sn_mix mix;
    sn_weigh(playing, layer.control, &mix);
    const double pace = playing->speed * slot->rate / mix.length;
    const double phase = slot->phase + pace * dt;
    if (phase + pace * SN_REACH >= 1)
        return false;
    slot->phase = phase;
    return true;
}

/* Resets the triggers that the update used, and those set for it alone. */
void sn_expire_triggers(const sn_machine *machine, sn_control *control);

#endif
