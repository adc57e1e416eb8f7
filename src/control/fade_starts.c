#include "control/fade_starts.h"

#include "base/vector.h"
#include "control/samples.h"

static float *row_of(sn_fade_starts *starts, int slot) {
    return starts->places + slot * (slot + 1) / 2;
}

float sn_leaf_place(const sn_bound_state *state, const sn_slot *slot, const double *extra, int leaf) {
    const double cursor = sn_clamp(sn_leaf_cursor(state, slot, extra, leaf), 0, 1);
    return (float)(cursor + 2 * (state->timing != SN_OWN_CLOCKS && sn_leaf_in_odd_loop(state, slot, extra, leaf)));
}

static float place_now(const sn_layer *layer, int index, int leaf) {
    const sn_slot *slot = &layer->state->slots[index];
    return sn_leaf_place(sn_slot_state(layer, slot), slot, sn_slot_clocks(layer, index), leaf);
}

void sn_fade_starts_add(const sn_layer *layer) {
    sn_fade_starts *starts = sn_layer_starts(layer);
    const int count = layer->state->count;
    for (int i = 0; i < count; i++) {
        /* A state without a lead gets one now, and counts as having been here all along. */
        const int first_row = starts->leads[i] ? count - 1 : i;
        if (!starts->leads[i]) {
            const sn_bound_state *state = sn_slot_state(layer, &layer->state->slots[i]);
            sn_mix mix;
            sn_weigh(layer, state, &mix);
            starts->leads[i] = (uint8_t)(mix.heaviest + 1);
        }
        for (int row = first_row; starts->leads[i] && row < count; row++)
            row_of(starts, row)[i] = place_now(layer, i, starts->leads[i] - 1);
    }
}

void sn_fade_starts_remove(const sn_layer *layer, int slot) {
    sn_fade_starts *starts = sn_layer_starts(layer);
    sn_fade_starts kept = {{0}, {0}};
    for (int row = 0; row < layer->state->count - 1; row++) {
        const int from = row + (row >= slot);
        kept.leads[row] = starts->leads[from];
        for (int i = 0; i <= row; i++)
            row_of(&kept, row)[i] = row_of(starts, from)[i + (i >= slot)];
    }
    *starts = kept;
}

bool sn_fade_starts_valid(const sn_layer *layer) {
    const sn_fade_starts *starts = sn_layer_starts(layer);
    const int count = layer->state->count > 1 ? layer->state->count : 0;
    for (int i = 0; i < SN_SLOTS; i++)
        if (starts->leads[i] > (i < count ? sn_slot_state(layer, &layer->state->slots[i])->leaf_count : 0))
            return false;
    for (int i = 0; i < SN_COUNT_OF(starts->places); i++)
        if (!(starts->places[i] >= 0 && starts->places[i] <= 3))
            return false;
    return true;
}

void sn_layer_fade(const sn_layer *layer, sn_fade *fade) {
    sn_fade_starts *starts = sn_layer_starts(layer);
    fade->count = layer->state->count;
    for (int i = 0; i < fade->count; i++) {
        sn_fading_state *out = &fade->states[i];
        const int lead = starts->leads[i] - 1;
        out->lead = NULL;
        if (lead < 0)
            continue;
        const sn_slot *slot = &layer->state->slots[i];
        const sn_bound_state *state = sn_slot_state(layer, slot);
        const sn_leaf *leaf = &state->leaves[lead];
        const float now = place_now(layer, i, lead);
        out->lead = leaf->clip;
        out->reference = sn_reference_of(layer, state);
        out->share = slot->share;
        out->now = (float)(sn_leaf_cursor(state, slot, sn_slot_clocks(layer, i), lead) * leaf->clip->duration);
        out->wrapped = 0;
        for (int row = i; row < fade->count; row++) {
            out->times[row] = sn_place_time(leaf, row_of(starts, row)[i]);
            out->wrapped |= (unsigned)sn_has_wrapped(state, leaf, row_of(starts, row)[i], now) << row;
        }
    }
}
