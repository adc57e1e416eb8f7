#include "control/samples.h"

#include "control/slots.h"

/* Twice a float's rounding: of the clip's length, and of the host's dt. Both add up loop after loop. */
#define DRIFT 1.2e-7
/* Seconds, too few to see. */
#define LONGEST_REACH 2e-4

/*
 * The time of a clip with jumps, moved on to a key that lies just ahead. Played at the rate of its keys, the clip lands
 * on one in every frame, and rounding would leave it just short of some.
 */
static SN_NOINLINE float reach_jump(const sn_slot *slot, const sn_leaf *leaf, double cursor) {
    const double length = sn_timed_length(leaf->clip);
    const double reach = fmin(SN_REACH + DRIFT * (slot->passes + 1.0) * length, LONGEST_REACH);
    const bool backward = leaf->backward != sn_playback_backward(slot->playback, false);
    const double left = backward ? cursor : 1 - cursor;
    const bool wraps = slot->playback >= SINEW_PLAYBACK_LOOP_FORWARD && !sn_playback_turns(slot->playback);
    if (wraps && left > 0 && left * length < reach)
        cursor = backward;
    const double time = cursor * leaf->clip->duration;
    return sn_clip_reach_key(leaf->clip, (float)time, (float)(time + reach));
}

/* Below this a weight changes nothing, and would only bring denormals. */
#define LEAST_WEIGHT 1e-12F

SN_INLINE sn_sample *list_leaves(const sn_bound_state *state, const sn_slot *slot, const double *extra,
                                 const double *weights, double share, const sn_reference *reference, int index,
                                 sn_sample *next) {
    const bool shared = state->timing == SN_SHARED_CLOCK;
    const double shared_cursor = shared ? sn_slot_cursor(slot) : 0;
    for (const sn_leaf *leaf = state->leaves, *end = leaf + state->leaf_count; leaf < end; leaf++) {
        const float weight = (float)(share * weights[leaf->branch]);
        if (!(weight > LEAST_WEIGHT))
            continue;
        const double forward = shared ? shared_cursor : sn_extra_cursor(state, extra, leaf);
        const double cursor = SN_UNLIKELY(leaf->backward) ? 1 - forward : forward;
        const float time = SN_UNLIKELY(leaf->clip->curves.jumps) ? reach_jump(slot, leaf, cursor)
                                                                 : (float)(cursor * leaf->clip->duration);
        *next++ = sn_sample_of(leaf->clip, leaf->index, time, weight, reference, index);
    }
    return next;
}

static sn_sample *list_slot(const sn_layer *layer, const sn_slot *slot, const double *extra, double share, int index,
                            sn_sample *next) {
    const sn_bound_state *state = sn_slot_state(layer, slot);
    const sn_reference *reference = sn_reference_of(layer, state);
    if (SN_UNLIKELY(state->host_pose) && share > LEAST_WEIGHT)
        *next++ =
            (sn_sample){.reference = reference, .weight = (float)share, .index = SN_HOST_POSE, .slot = (uint8_t)index};
    sn_mix room;
    return list_leaves(state, slot, extra, sn_mix_of(layer, state, &room)->weights, share, reference, index, next);
}

sn_sample *sn_list_layer_fully(const sn_machine *machine, const sn_control *control, int index, sn_mix_cache *cache,
                               sn_sample *next) {
    sn_layer layer = sn_layer_of(machine, control, index);
    layer.cache = cache;
    const sn_layer_state *state = layer.state;
    const double fade = sn_fade_after(state, 0);
    for (int i = 0; i < state->count; i++)
        next = list_slot(&layer, &state->slots[i], sn_slot_clocks(&layer, i), sn_slot_share(state, i, fade), i, next);
    for (int i = 0; i < state->shot_count; i++)
        next = list_slot(&layer, &state->shots[i].slot, sn_slot_clocks(&layer, 0), sn_shot_weight(&state->shots[i]),
                         SN_ONE_SHOT + i, next);
    return next;
}

sn_sample *sn_list_tree(const sn_bound_state *state, const sn_slot *slot, const double *extra, const sn_mix *mix,
                        const sn_reference *reference, sn_sample *next) {
    return list_leaves(state, slot, extra, mix->weights, 1, reference, 0, next);
}
