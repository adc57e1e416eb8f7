/* The weights in a state's blend tree, and what follows from them. */
#ifndef SINEW_CONTROL_TREE_H
#define SINEW_CONTROL_TREE_H

#include "control/machine.h"

#include <string.h>

typedef struct sn_mix {
    double length;                          /* of one pass at speed 1 */
    int heaviest;                           /* the first such leaf, or -1 if none has any weight */
    double marks[SINEW_MAX_MARKERS + 1];    /* with markers: the state's phase at each, and 1 */
    double weights[SINEW_MAX_CHILDREN + 1]; /* by branch, multiplied down from the top */
} sn_mix;

static inline size_t sn_mix_size(int branch_count) {
    return offsetof(sn_mix, weights) + (size_t)branch_count * sizeof(double);
}

/*
 * The mix that a layer last needed, which its pose needs again, and mostly its next update too. It starts as zeros,
 * and is no part of the state. The values of the layer's `tree_parameters` come first, and then as much of an sn_mix
 * as its largest tree fills.
 */
typedef struct sn_mix_cache {
    const sn_bound_state *state;
    double values[];
} sn_mix_cache;

static inline size_t sn_mix_cache_size(int parameter_count, int branch_count) {
    return sizeof(sn_mix_cache) + (size_t)parameter_count * sizeof(double) + sn_mix_size(branch_count);
}

void sn_weigh_tree(const sn_bound_state *state, const sn_parameter *parameters, sn_mix *mix);
void sn_mix_cache_fill(sn_mix_cache *cache, const sn_bound_layer *layer, const sn_bound_state *state,
                       const sn_parameter *parameters);

static inline bool sn_state_mixes(const sn_bound_state *state) {
    return state->branch_count > 1 || state->timing == SN_MARKER_CLOCK;
}

/* For a state that mixes, in a layer that has its cache. It is good until the next such call. */
SN_INLINE const sn_mix *sn_cached_mix(const sn_layer *layer, const sn_bound_state *state) {
    const sn_bound_layer *bound = layer->bound;
    const sn_parameter *parameters = sn_parameters(layer->control);
    sn_mix_cache *cache = layer->cache;
    int same = 0;
    while (same < bound->tree_parameter_count && cache->values[same] == parameters[bound->tree_parameters[same]].value)
        same++;
    if (cache->state != state || same < bound->tree_parameter_count)
        sn_mix_cache_fill(cache, bound, state, parameters);
    return (const sn_mix *)(const void *)(cache->values + bound->tree_parameter_count);
}

/* For any state. The result is in `room`, or in the cache. */
SN_INLINE const sn_mix *sn_mix_of(const sn_layer *layer, const sn_bound_state *state, sn_mix *room) {
    if (!sn_state_mixes(state)) {
        room->length = state->lengths[0];
        room->heaviest = state->leaf_count - 1;
        room->weights[0] = 1;
    } else if (layer->cache) {
        return sn_cached_mix(layer, state);
    } else {
        sn_weigh_tree(state, sn_parameters(layer->control), room);
    }
    return room;
}

static inline void sn_weigh(const sn_layer *layer, const sn_bound_state *state, sn_mix *mix) {
    const sn_mix *found = sn_mix_of(layer, state, mix);
    if (found != mix)
        memcpy(mix, found, sn_mix_size(state->branch_count));
}

#endif
