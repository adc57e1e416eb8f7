#include "animator/packing.h"

#include "base/error.h"

#include <string.h>

/* In model space, a curve that stays at rest still turns its node against the parent. */
static void add_clip(sn_packed_part *parts, const sinew_clip *clip) {
    const sn_curves *curves = &clip->curves;
    for (int tile = curves->first_tile; tile < curves->end_tile; tile++) {
        const sn_clip_tile *own = &curves->tiles[tile - curves->first_tile];
        for (int channel = 0; channel < SN_CHANNELS; channel++)
            parts[tile * SN_CHANNELS + channel].lanes |=
                (uint16_t)sn_lanes_in(channel == SN_ROTATION ? own->animated : own->varied, channel);
    }
}

/* Code can play any clip on any layer, with any mask. Only mirror images are not in the library. */
static void add_clips(sn_packed_part *parts, const sn_definition *definition) {
    for (int i = 0; i < definition->library->count; i++)
        add_clip(parts, definition->library->clips[i]);
    for (int i = 0; i < definition->machine.layer_count; i++) {
        const sn_bound_layer *layer = &definition->machine.layers[i];
        for (const sn_bound_state *state = layer->states; state < layer->states + layer->state_count; state++)
            for (int leaf = 0; leaf < state->leaf_count; leaf++)
                add_clip(parts, state->leaves[leaf].clip);
    }
}

static void add_lane(sn_packed_part *parts, int lane, int channel_count) {
    for (int channel = 0; channel < channel_count; channel++)
        parts[lane / SN_LANES * SN_CHANNELS + channel].lanes |= (uint16_t)(1U << lane % SN_LANES);
}

sinew_status sn_packing_bind(sn_definition *definition, sinew_error *error) {
    const sinew_rig *rig = definition->rig;
    sn_packed_part *parts = SN_TAKE(&definition->asset.arena, sn_packed_part, rig->tile_count * SN_CHANNELS);
    if (!parts)
        return sn_fail_memory(error);
    add_clips(parts, definition);
    for (int lane = 0; definition->inputs && lane < rig->node_count; lane++)
        add_lane(parts, lane, SN_CHANNELS);
    if (definition->machine.root)
        add_lane(parts, rig->lanes[definition->machine.root->node], SN_ROTATION + 1);
    sn_packing *packing = &definition->packing;
    for (int i = 0; i < rig->tile_count * SN_CHANNELS; i++) {
        sn_packed_part *part = &parts[i];
        for (int lane = 0; lane < SN_LANES; lane++) {
            part->ranks[lane] = part->count;
            part->members[part->count] = (uint8_t)lane;
            part->count += part->lanes >> lane & 1;
        }
        part->start = (uint32_t)packing->values_start;
        packing->values_start += (size_t)(part->count * sn_channel_width(i % SN_CHANNELS));
        packing->end_tile = part->count ? i / SN_CHANNELS + 1 : packing->end_tile;
    }
    packing->parts = parts;
    packing->floats = packing->values_start + (size_t)rig->value_count;
    return SINEW_OK;
}

void sn_repack_motion(const sinew_rig *rig, const sn_packing *packing, float *motion, const sn_packing *old_packing,
                      const float *old) {
    for (int half = 0; half < 2; half++, motion += packing->floats, old += old_packing->floats) {
        for (int i = 0; i < rig->node_count * SN_CHANNELS; i++) {
            const int lane = i / SN_CHANNELS;
            const sn_packed_part *to = sn_packed_part_of(packing, lane, i % SN_CHANNELS);
            const sn_packed_part *from = sn_packed_part_of(old_packing, lane, i % SN_CHANNELS);
            for (int k = 0; to && from && k < sn_channel_width(i % SN_CHANNELS); k++)
                motion[sn_packed_place(to, lane, k)] = old[sn_packed_place(from, lane, k)];
        }
        memcpy(motion + packing->values_start, old + old_packing->values_start,
               (size_t)rig->value_count * sizeof *motion);
    }
}
