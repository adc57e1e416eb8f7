/* Control's output: what a layer is playing, as samples for the pose stage. */
#ifndef SINEW_CONTROL_SAMPLES_H
#define SINEW_CONTROL_SAMPLES_H

#include "control/clock.h"

static inline const sn_reference *sn_reference_of(const sn_layer *layer, const sn_bound_state *state) {
    if (layer->state->blend != SINEW_BLEND_ADDITIVE)
        return NULL;
    return state->reference ? state->reference : layer->bound->reference;
}

/* These return the end of the list. The second is for a layer's only state. */
sn_sample *sn_list_layer_fully(const sn_machine *machine, const sn_control *control, int index, sn_mix_cache *cache,
                               sn_sample *next);
sn_sample *sn_list_tree(const sn_bound_state *state, const sn_slot *slot, const double *extra, const sn_mix *mix,
                        const sn_reference *reference, sn_sample *next);

/*
 * Lists the clips that have a weight, oldest state first and one-shots last, and returns the end of the list. They are
 * at most the machine's `most_samples`.
 */
SN_INLINE sn_sample *sn_list_layer(sn_layer layer, sn_sample *next) {
    const sn_layer_state *state = layer.state;
    const sn_slot *slot = state->slots;
    if (state->count == 1 && !state->shot_count && !(state->fade_time > 0)) {
        const sn_bound_state *playing = sn_slot_state(&layer, slot);
        /* A lone clip, as in most layers most of the time. */
        if (playing->plain) {
            const sn_leaf *leaf = playing->leaves;
            if (!playing->leaf_count)
                return next;
            const double cursor = SN_UNLIKELY(leaf->backward) ? 1 - sn_slot_cursor(slot) : sn_slot_cursor(slot);
            *next = sn_sample_of(leaf->clip, leaf->index, (float)(cursor * leaf->clip->duration), 1,
                                 sn_reference_of(&layer, playing), 0);
            return next + 1;
        }
        if (SN_SHORTCUTS && playing->branch_count > 1 && layer.cache)
            return sn_list_tree(playing, slot, sn_slot_clocks(&layer, 0), sn_cached_mix(&layer, playing),
                                sn_reference_of(&layer, playing), next);
    } else if (!(state->count | state->shot_count)) {
        return next;
    }
    return sn_list_layer_fully(layer.machine, layer.control, layer.index, layer.cache, next);
}

#endif
