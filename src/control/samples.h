/* Control's output: what a layer is playing, as samples for the pose stage. */
#ifndef SINEW_CONTROL_SAMPLES_H
#define SINEW_CONTROL_SAMPLES_H

#include "control/clock.h"

static inline const sn_reference *sn_reference_of(const sn_layer *layer, const sn_bound_state *state) {
    if (layer->state->blend != SINEW_BLEND_ADDITIVE)
        return NULL;
    return state->reference ? state->reference : layer->bound->reference;
}

int sn_layer_all_samples(const sn_machine *machine, const sn_control *control, int index, sn_mix_cache *cache,
                         sn_sample *samples);

/* Lists the clips that have a weight, oldest state first and one-shots last. At most the machine's `most_samples`. */
SN_INLINE int sn_layer_samples(sn_layer layer, sn_sample *samples) {
    const sn_layer_state *state = layer.state;
    const sn_slot *slot = state->slots;
    if (state->count != 1 || state->shot_count || state->fade_time > 0 || !sn_slot_state(&layer, slot)->plain)
        return state->count | state->shot_count
                   ? sn_layer_all_samples(layer.machine, layer.control, layer.index, layer.cache, samples)
                   : 0;
    /* A lone clip, as in most layers most of the time. */
    const sn_bound_state *playing = sn_slot_state(&layer, slot);
    const sn_leaf *leaf = playing->leaves;
    if (playing->leaf_count) {
        const double cursor = leaf->backward ? 1 - sn_slot_cursor(slot) : sn_slot_cursor(slot);
        *samples = sn_sample_of(leaf->clip, leaf->index, (float)(cursor * leaf->clip->duration), 1,
                                sn_reference_of(&layer, playing), 0);
    }
    return playing->leaf_count;
}

#endif
