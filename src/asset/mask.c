#include "asset/mask.h"

#include "asset/path.h"
#include "base/error.h"
#include "base/vector.h"

typedef struct resolver {
    const sinew_rig *rig;
    sn_arena scratch;
    int root_bone;
    const char *entity_name;
    sinew_mask_entry *entries;
    const sinew_mask_entry **own;       /* by node, and then by property */
    const sinew_mask_entry **inherited; /* by node: the entry that its children take */
    bool *names_used;                   /* by target name */
} resolver;

sinew_status sn_check_mask_entry(const sinew_mask_entry *entry, sinew_error *error) {
    SN_TRY(sn_check_finite("the mask's weight", entry->weight, error));
    SN_TRY(sn_check_array("target names", entry->target_names, entry->target_name_count, error));
    SN_TRY(sn_check_array("target indices", entry->target_indices, entry->target_index_count, error));
    if (!entry->targets_only && (entry->target_name_count || entry->target_index_count))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the entry lists morph targets, so it needs targets_only");
    for (int i = 0; i < entry->target_name_count; i++)
        if (!entry->target_names[i])
            return sn_fail_null(error, "a target's name");
    return SINEW_OK;
}

sinew_status sn_check_mask_fits(const sinew_mask *mask, const sinew_rig *rig, sinew_error *error) {
    if (mask && !sn_rig_same(mask->rig, rig))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the mask was made for another rig");
    return SINEW_OK;
}

/* An entry for a subtree may name a target that any node has; one for a single node, only that node's. */
static sinew_status check_targets(const sinew_rig *rig, const sinew_mask_entry *entry, int node, sinew_error *error) {
    for (int i = 0; entry->targets_only && i < entry->target_name_count; i++) {
        const char *name = entry->target_names[i];
        if (entry->children ? sn_names_require(&rig->target_names, "morph target", name, error) < 0
                            : sinew_rig_find_target(rig, node, name, error) < 0)
            return SINEW_ERROR_NOT_FOUND;
    }
    const int count = entry->children ? rig->most_targets : rig->nodes[node].target_count;
    for (int i = 0; entry->targets_only && i < entry->target_index_count; i++)
        SN_TRY(sn_check_index("morph target", entry->target_indices[i], count, error));
    return SINEW_OK;
}

static sinew_status place_on_node(resolver *r, const sinew_mask_entry *entry, int node, sinew_error *error) {
    r->own[node] = entry;
    r->inherited[node] = entry->children ? entry : NULL;
    return check_targets(r->rig, entry, node, error);
}

static sinew_status place_entry(resolver *r, const sinew_mask_entry *entry, sinew_error *error) {
    const sinew_rig *rig = r->rig;
    int node = entry->node;
    SN_TRY(sn_check_mask_entry(entry, error));
    if (!entry->path) {
        SN_TRY(sn_check_index("node", node, rig->node_count, error));
        return place_on_node(r, entry, node, error);
    }
    const bool unmatched = sn_path_match(rig, entry->path, r->root_bone, &node) == 0;
    if (unmatched && r->entity_name && strcmp(entry->path, r->entity_name) == 0) {
        if (r->root_bone >= 0)
            return place_on_node(r, entry, r->root_bone, error);
        for (int i = 0; i < rig->steps.root_count; i++)
            SN_TRY(place_on_node(r, entry, sn_rig_ordered(rig, i), error));
        return SINEW_OK;
    }
    const int property = unmatched ? sn_names_find(&rig->property_names, entry->path) : -1;
    if (property >= 0) {
        r->own[rig->node_count + property] = entry;
        return SINEW_OK;
    }
    SN_TRY(sn_path_require(rig, entry->path, r->root_bone, &node, error));
    return place_on_node(r, entry, node, error);
}

static float entry_weight(const sinew_mask_entry *entry) {
    return !entry ? 0 : entry->weighted ? (float)sn_clamp(entry->weight, 0, 1) : 1;
}

static void weigh_targets(const resolver *r, const sinew_mask_entry *entry, int node, float *weights) {
    const sinew_rig *rig = r->rig;
    const int count = rig->nodes[node].target_count;
    const int listed = entry->targets_only && count ? entry->target_name_count : 0;
    for (int i = 0; i < listed; i++)
        r->names_used[sn_names_find(&rig->target_names, entry->target_names[i])] = true;
    for (int target = 0; target < count; target++)
        if (!entry->targets_only || r->names_used[rig->weight_names[rig->first_value[node] + target]])
            weights[target] = entry_weight(entry);
    for (int i = 0; i < listed; i++)
        r->names_used[sn_names_find(&rig->target_names, entry->target_names[i])] = false;
    for (int i = 0; entry->targets_only && count && i < entry->target_index_count; i++)
        if (entry->target_indices[i] < count)
            weights[entry->target_indices[i]] = entry_weight(entry);
}

static void weigh(const resolver *r, float *weights, float *values) {
    const sinew_rig *rig = r->rig;
    for (int i = 0; i < rig->node_count; i++) {
        const int node = sn_rig_ordered(rig, i);
        const int parent = rig->nodes[node].parent;
        const sinew_mask_entry *above = parent < 0 ? NULL : r->inherited[parent];
        const sinew_mask_entry *entry = r->own[node] ? r->own[node] : above;
        if (!r->inherited[node])
            r->inherited[node] = above;
        if (!entry)
            continue;
        weights[rig->lanes[node]] = entry->targets_only ? 0 : entry_weight(entry);
        weigh_targets(r, entry, node, values + rig->first_value[node]);
    }
    for (int i = 0; i < rig->property_count; i++) {
        const sinew_property_desc *property = &rig->properties[i];
        const sinew_mask_entry *entry = r->own[rig->node_count + i];
        const float weight = !entry && property->on_node ? weights[rig->lanes[property->node]] : entry_weight(entry);
        for (int k = 0; k < property->width; k++)
            values[rig->property_value[i] + k] = weight;
    }
}

static void mark_tiles(sinew_mask *mask, sn_mask_tile *tiles) {
    const sinew_rig *rig = mask->rig;
    for (int i = rig->node_count - 1; i >= 0; i--) {
        const int node = sn_rig_ordered(rig, i);
        const int lane = rig->lanes[node];
        const uint16_t bit = (uint16_t)(1U << lane % SN_LANES);
        sn_mask_tile *tile = &tiles[lane / SN_LANES];
        tile->some |= mask->weights[lane] > 0 ? bit : 0;
        mask->partial |= mask->weights[lane] > 0 && mask->weights[lane] < 1;
        tile->carried |= tile->some;
        if (tile->carried & bit && rig->nodes[node].parent >= 0) {
            const int above = rig->lanes[rig->nodes[node].parent];
            tiles[above / SN_LANES].carried |= (uint16_t)(1U << above % SN_LANES);
        }
    }
    for (int tile = 0; tile < rig->tile_count; tile++) {
        if (tiles[tile].some && !mask->end_tile)
            mask->first_tile = tile;
        if (tiles[tile].some)
            mask->end_tile = tile + 1;
    }
    mask->tiles = tiles;
}

static sn_steps choose_steps(const sinew_mask *mask, bool carried, sn_step *items) {
    const sn_steps *all = &mask->rig->steps;
    sn_steps chosen = {.items = items};
    for (int i = 0; i < all->count; i++) {
        const uint32_t lane = all->items[i].lane;
        if ((mask->tiles[lane / SN_LANES].carried >> lane % SN_LANES & 1) == carried) {
            items[chosen.count++] = all->items[i];
            chosen.root_count += i < all->root_count;
        }
    }
    return chosen;
}

static sinew_status fill(sinew_mask *mask, const resolver *r, sinew_error *error) {
    const sinew_rig *rig = mask->rig;
    float *weights = SN_TAKE(&mask->asset.arena, float, SN_LANES * rig->tile_count);
    float *values = SN_TAKE(&mask->asset.arena, float, rig->value_count + SN_LANES);
    sn_mask_tile *tiles = SN_TAKE(&mask->asset.arena, sn_mask_tile, rig->tile_count);
    sn_step *steps = SN_TAKE(&mask->asset.arena, sn_step, rig->node_count);
    if (!weights || !values || !tiles || !steps)
        return sn_fail_memory(error);
    weigh(r, weights, values);
    mask->weights = weights;
    mask->values = values;
    for (int i = 0; i < rig->value_count; i++)
        mask->any_values |= values[i] > 0;
    mark_tiles(mask, tiles);
    mask->carried_steps = choose_steps(mask, true, steps);
    mask->other_steps = choose_steps(mask, false, steps + mask->carried_steps.count);
    uint64_t hash = 0; /* by node, as snapshots keep it and the order of lanes may change */
    for (int node = 0; node < rig->node_count; node++)
        hash = sn_hash_number(hash, weights[rig->lanes[node]]);
    mask->fingerprint = sn_hash(hash, values, (size_t)rig->value_count * sizeof *values) | 1;
    return SINEW_OK;
}

static sinew_status build(sinew_mask *mask, resolver *r, const sinew_mask_entry *entries, int count,
                          sinew_error *error) {
    const sinew_rig *rig = r->rig;
    mask->rig = sinew_rig_retain(rig);
    r->entries = SN_TAKE(&r->scratch, sinew_mask_entry, count);
    r->own = SN_TAKE(&r->scratch, const sinew_mask_entry *, rig->node_count + rig->property_count);
    r->inherited = SN_TAKE(&r->scratch, const sinew_mask_entry *, rig->node_count);
    r->names_used = SN_TAKE(&r->scratch, bool, rig->target_names.count);
    if (r->scratch.failed)
        return sn_fail_memory(error);
    for (int i = 0; i < count; i++) {
        SN_TRY(SN_READ_ELEMENT(&r->entries[i], entries, i, error));
        SN_TRY(place_entry(r, &r->entries[i], error));
    }
    return fill(mask, r, error);
}

sinew_status sinew_mask_create(const sinew_rig *rig, const sinew_mask_entry *entries, int count,
                               const sinew_mask_options *options, sinew_mask **mask, sinew_error *error) {
    if (!rig || !mask)
        return sn_fail_null(error, rig ? "mask" : "rig");
    sinew_mask_options given;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    SN_TRY(sn_check_array("entries", entries, count, error));
    resolver r = {.rig = rig,
                  .scratch = sn_arena_make(&rig->asset.arena.allocator),
                  .root_bone = -1,
                  .entity_name = given.entity_name};
    if (given.root_bone)
        SN_TRY_AT(sn_path_require(rig, given.root_bone, -1, &r.root_bone, error), error, "the root bone");
    sinew_mask *built = sn_asset_create(&rig->asset.arena.allocator, sizeof *built);
    const sinew_status status = built ? build(built, &r, entries, count, error) : sn_fail_memory(error);
    sn_arena_free(&r.scratch);
    if (status == SINEW_OK)
        *mask = built;
    else
        sinew_mask_release(built);
    return status;
}

sinew_status sinew_mask_create_subtree(const sinew_rig *rig, const char *path, sinew_mask **mask, sinew_error *error) {
    if (!path)
        return sn_fail_null(error, "path");
    return sinew_mask_create(rig, SINEW_WITH(sinew_mask_entry, .path = path, .children = true), 1, NULL, mask, error);
}

sinew_mask *sinew_mask_retain(const sinew_mask *mask) {
    return sn_asset_retain(mask);
}

void sinew_mask_release(const sinew_mask *mask) {
    if (!sn_asset_drop(mask))
        return;
    sinew_rig_release(mask->rig);
    sn_asset_free(mask);
}

float sinew_mask_node_weight(const sinew_mask *mask, int node) {
    if (!mask)
        return 1;
    return sinew_rig_node(mask->rig, node) ? mask->weights[mask->rig->lanes[node]] : 0;
}

float sinew_mask_target_weight(const sinew_mask *mask, int node, int target) {
    if (!mask)
        return 1;
    const sinew_node_desc *owner = sinew_rig_node(mask->rig, node);
    return owner && target >= 0 && target < owner->target_count ? mask->values[mask->rig->first_value[node] + target]
                                                                : 0;
}

float sinew_mask_property_weight(const sinew_mask *mask, int property) {
    if (!mask)
        return 1;
    return sinew_rig_property(mask->rig, property) ? mask->values[mask->rig->property_value[property]] : 0;
}
