#include "asset/mask.h"

#include "asset/path.h"
#include "asset/roles.h"
#include "base/error.h"
#include "base/vector.h"

#include <sinew/face.h>

enum {
    /* Suggesting a name means comparing it with every other, so a mask with many wrong ones gets only so many. */
    LEAST_SUGGESTIONS = 4,
    SUGGESTED_COMPARISONS = 20000
};

typedef struct resolver {
    const sinew_rig *rig;
    sinew_mask_options options;
    sn_arena scratch;
    int root_bone;
    sinew_mask_entry *entries;
    int entry_count;
    const sinew_mask_entry **own;                      /* by node, and then by property */
    const sinew_mask_entry **inherited;                /* by node: the entry that its children take */
    int *first_node, *next_node;                       /* the nodes that take each entry, as lists of indices plus 1 */
    int *owners;                                       /* by target name: 1 plus the node last seen to have it */
    int seen_node;                                     /* likewise, the node last looked at */
    const sinew_mask_entry **by_name, **by_index;      /* the entry last seen to list each target */
    const sinew_mask_entry *by_role[SINEW_ROLE_COUNT]; /* the entry that the roles hanging from it take */
    bool names_roles;
    int suggestions;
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

bool sinew_mask_fits(const sinew_mask *mask, const sinew_rig *rig) {
    return rig && (!mask || sn_rig_same(mask->rig, rig));
}

sinew_status sn_check_mask_fits(const sinew_mask *mask, const sinew_rig *rig, sinew_error *error) {
    if (!sinew_mask_fits(mask, rig))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the mask was made for another rig");
    return SINEW_OK;
}

static void report(const resolver *r, const sinew_mask_entry *entry, sinew_severity severity, const char *message) {
    const sinew_reporter *reporter = &r->options.reporter;
    if (reporter->report)
        reporter->report(reporter->user, &(sinew_problem){severity, message, .line = (int)(entry - r->entries) + 1});
}

static bool skips_unknown(const resolver *r, const sinew_mask_entry *entry) {
    return entry->skip_unknown || r->options.skip_unknown;
}

static bool may_suggest(resolver *r, const sinew_mask_entry *entry, int candidates) {
    const bool heard = r->options.reporter.report || !skips_unknown(r, entry);
    return heard && r->suggestions++ < LEAST_SUGGESTIONS + SUGGESTED_COMPARISONS / (candidates + 1);
}

/* Takes the error about something that the rig lacks, and returns whether that fails the entry. */
static sinew_status judge_unknown(const resolver *r, const sinew_mask_entry *entry, sinew_error *problem) {
    if (!skips_unknown(r, entry))
        return problem->status;
    sn_error_prefix(problem, "left out of the mask");
    report(r, entry, SINEW_SEVERITY_WARNING, problem->message);
    return SINEW_OK;
}

/* `node` is -1 for any. */
static bool has_target(resolver *r, int node, const char *name) {
    const sinew_rig *rig = r->rig;
    const int number = sn_names_find(&rig->target_names, name);
    if (number < 0 || node < 0)
        return number >= 0;
    if (!rig->nodes[node].target_count)
        return sn_rig_has_moved_target(rig, node, number);
    for (int i = 0; r->seen_node != node + 1 && i < rig->nodes[node].target_count; i++)
        r->owners[rig->weight_names[rig->first_value[node] + i]] = node + 1;
    r->seen_node = node + 1;
    return r->owners[number] == node + 1;
}

/* An entry for a subtree may name a target that any node has; one for a single node, only that node's. */
static sinew_status check_targets(resolver *r, const sinew_mask_entry *entry, int node, sinew_error *error) {
    const sinew_rig *rig = r->rig;
    const int count = entry->children ? rig->most_targets : rig->nodes[node].target_count;
    for (int i = 0; i < entry->target_name_count; i++) {
        const char *name = entry->target_names[i];
        const int expression = sn_rig_expression_property(rig, name);
        if (expression >= 0)
            r->own[rig->node_count + expression] = entry;
        if (expression >= 0 || has_target(r, entry->children ? -1 : node, name))
            continue;
        if (!may_suggest(r, entry, rig->target_names.count))
            sn_error_set(error, SINEW_ERROR_NOT_FOUND, "no morph target named \"%.200s\"", name);
        else if (entry->children)
            sn_names_require(&rig->target_names, "morph target", name, error);
        else
            sinew_rig_find_target(rig, node, name, error);
        SN_TRY(judge_unknown(r, entry, error));
    }
    for (int i = 0; i < entry->target_index_count; i++)
        if (sn_check_index("morph target", entry->target_indices[i], count, error) != SINEW_OK)
            SN_TRY(judge_unknown(r, entry, error));
    return SINEW_OK;
}

static void place(resolver *r, const sinew_mask_entry *entry, int node) {
    r->own[node] = entry;
    r->inherited[node] = entry->children ? entry : NULL;
}

static sinew_status place_on_node(resolver *r, const sinew_mask_entry *entry, int node, sinew_error *error) {
    place(r, entry, node);
    return check_targets(r, entry, node, error);
}

static sinew_status place_on_roots(resolver *r, const sinew_mask_entry *entry, sinew_error *error) {
    if (r->root_bone >= 0)
        return place_on_node(r, entry, r->root_bone, error);
    for (int i = 0; i < r->rig->steps.root_count; i++) {
        place(r, entry, sn_rig_ordered(r->rig, i));
        if (i == 0 || !entry->children)
            SN_TRY(check_targets(r, entry, sn_rig_ordered(r->rig, i), error));
    }
    return SINEW_OK;
}

/* `error` is not NULL. */
static sinew_status place_entry(resolver *r, const sinew_mask_entry *entry, sinew_error *error) {
    const sinew_rig *rig = r->rig;
    int node = entry->node;
    SN_TRY(sn_check_mask_entry(entry, error));
    if (!entry->path) {
        SN_TRY(sn_check_index("node", node, rig->node_count, error));
        return place_on_node(r, entry, node, error);
    }
    const sinew_role role = sn_path_role(rig, entry->path);
    if (role != SINEW_ROLE_NONE)
        r->by_role[role] = entry->children ? entry : NULL;
    r->names_roles |= role != SINEW_ROLE_NONE;
    if (sn_path_is_spare_role(rig, entry->path))
        return SINEW_OK;
    const int matches = sn_path_match(rig, entry->path, r->root_bone, &node);
    if (matches == 1)
        return place_on_node(r, entry, node, error);
    if (matches > 1)
        return sn_path_require(rig, entry->path, r->root_bone, &node, error);
    if (r->options.entity_name && strcmp(entry->path, r->options.entity_name) == 0)
        return place_on_roots(r, entry, error);
    const int property = sn_names_find(&rig->property_names, entry->path);
    if (property >= 0) {
        r->own[rig->node_count + property] = entry;
        return SINEW_OK;
    }
    if (may_suggest(r, entry, rig->node_names.count))
        sn_path_require(rig, entry->path, r->root_bone, &node, error);
    else
        sn_error_set(error, SINEW_ERROR_NOT_FOUND, "no node matches \"%.200s\"", entry->path);
    return judge_unknown(r, entry, error);
}

/* Gives the first error. A reporter hears the others too. */
static sinew_status place_entries(resolver *r, sinew_error *error) {
    sinew_status first = SINEW_OK;
    for (int i = 0; i < r->entry_count && (first == SINEW_OK || r->options.reporter.report); i++) {
        sinew_error problem;
        const sinew_status status = place_entry(r, &r->entries[i], &problem);
        if (status == SINEW_OK)
            continue;
        report(r, &r->entries[i], SINEW_SEVERITY_ERROR, problem.message);
        if (first == SINEW_OK)
            first = sn_fail(error, status, "%s", problem.message);
    }
    return first;
}

/* A role's children include those that the hierarchy cannot pass it on to: past a missing role, or parented elsewhere.
 */
static void pass_on_to_roles(resolver *r) {
    const int *nodes = sinew_rig_humanoid(r->rig)->nodes;
    for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++) {
        const int node = nodes[role];
        sinew_role above = sinew_role_parent(role);
        while (above != SINEW_ROLE_NONE && !r->by_role[above])
            above = sinew_role_parent(above);
        if (node < 0 || above == SINEW_ROLE_NONE || r->inherited[node])
            continue;
        bool reached = false;
        for (sinew_role on = role; on != above && !reached;) {
            on = sinew_role_parent(on);
            reached = sn_is_above(r->rig, nodes[on], node);
        }
        if (reached)
            continue;
        r->inherited[node] = r->by_role[above];
        r->own[node] = r->own[node] ? r->own[node] : r->by_role[above];
    }
}

static float entry_weight(const sinew_mask_entry *entry) {
    return !entry ? 0 : entry->weighted ? (float)sn_clamp(entry->weight, 0, 1) : 1;
}

/* Marks what the entry lists once, and then goes through all the nodes that take it. */
static void weigh_targets(const resolver *r, int index, float *values) {
    const sinew_rig *rig = r->rig;
    const sinew_mask_entry *entry = &r->entries[index];
    for (int i = 0; i < entry->target_name_count; i++) {
        const int name = sn_names_find(&rig->target_names, entry->target_names[i]);
        if (name >= 0)
            r->by_name[name] = entry;
    }
    for (int i = 0; i < entry->target_index_count; i++)
        if (entry->target_indices[i] >= 0 && entry->target_indices[i] < rig->most_targets)
            r->by_index[entry->target_indices[i]] = entry;
    for (int node = r->first_node[index] - 1; node >= 0; node = r->next_node[node] - 1) {
        for (int target = 0; target < rig->nodes[node].target_count; target++) {
            const int value = rig->first_value[node] + target;
            if (!entry->targets_only || r->by_index[target] == entry || r->by_name[rig->weight_names[value]] == entry)
                values[value] = entry_weight(entry);
        }
    }
}

/* Of a property that no entry names. */
static float implied_weight(const sinew_rig *rig, const sinew_property_desc *property, const float *weights,
                            float of_expressions) {
    const int node = property->on_node ? property->node
                     : strcmp(property->name, SINEW_GAZE_PROPERTY) == 0
                         ? sinew_rig_humanoid(rig)->nodes[SINEW_ROLE_HEAD]
                         : -1;
    if (node >= 0)
        return weights[rig->lanes[node]];
    return strncmp(property->name, SINEW_EXPRESSION_PREFIX, strlen(SINEW_EXPRESSION_PREFIX)) == 0 ? of_expressions : 0;
}

static void weigh(const resolver *r, float *weights, float *values) {
    const sinew_rig *rig = r->rig;
    float of_expressions = 0; /* they are on no node, and so go with any whose morph targets are all covered */
    for (int i = 0; i < rig->node_count; i++) {
        const int node = sn_rig_ordered(rig, i);
        const int parent = rig->nodes[node].parent;
        const sinew_mask_entry *above = parent < 0 ? NULL : r->inherited[parent];
        const sinew_mask_entry *entry = r->own[node] ? r->own[node] : above;
        if (!r->own[node] && parent >= 0 && r->own[parent] && r->own[parent]->target_name_count &&
            sn_rig_mesh_owner(rig, node) == parent)
            entry = r->own[parent];
        if (!r->inherited[node])
            r->inherited[node] = above;
        if (!entry)
            continue;
        weights[rig->lanes[node]] = entry->targets_only ? 0 : entry_weight(entry);
        if (rig->nodes[node].target_count)
            of_expressions = fmaxf(of_expressions, weights[rig->lanes[node]]);
        r->next_node[node] = r->first_node[entry - r->entries];
        r->first_node[entry - r->entries] = node + 1;
    }
    for (int i = 0; i < r->entry_count; i++)
        weigh_targets(r, i, values);
    for (int i = 0; i < rig->property_count; i++) {
        const sinew_property_desc *property = &rig->properties[i];
        const sinew_mask_entry *entry = r->own[rig->node_count + i];
        const float weight = entry ? entry_weight(entry) : implied_weight(rig, property, weights, of_expressions);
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

static sn_steps choose_steps(const sinew_mask *mask, const sn_steps *all, bool carried, sn_step *items) {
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

uint64_t sn_mask_hash(const sinew_mask *mask, int value_count) {
    uint64_t hash = 0; /* by node, as snapshots keep it and the order of lanes may change */
    for (int node = 0; node < mask->rig->node_count; node++)
        hash = sn_hash_number(hash, mask->weights[mask->rig->lanes[node]]);
    return sn_hash(hash, mask->values, (size_t)value_count * sizeof(float)) | 1;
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
    mask->carried_steps = choose_steps(mask, &rig->steps, true, steps);
    steps += mask->carried_steps.count;
    mask->others.fixed = choose_steps(mask, &rig->schedule.fixed, false, steps);
    mask->others.moving = choose_steps(mask, &rig->schedule.moving, false, steps + mask->others.fixed.count);
    mask->fingerprint = sn_mask_hash(mask, rig->value_count);
    return SINEW_OK;
}

static sinew_status build(sinew_mask *mask, resolver *r, const sinew_mask_entry *entries, int count,
                          sinew_error *error) {
    const sinew_rig *rig = r->rig;
    mask->rig = sinew_rig_retain(rig);
    r->entries = SN_TAKE(&r->scratch, sinew_mask_entry, count);
    r->own = SN_TAKE(&r->scratch, const sinew_mask_entry *, rig->node_count + rig->property_count);
    r->inherited = SN_TAKE(&r->scratch, const sinew_mask_entry *, rig->node_count);
    r->first_node = SN_TAKE(&r->scratch, int, count);
    r->next_node = SN_TAKE(&r->scratch, int, rig->node_count);
    r->owners = SN_TAKE(&r->scratch, int, rig->target_names.count);
    r->by_name = SN_TAKE(&r->scratch, const sinew_mask_entry *, rig->target_names.count);
    r->by_index = SN_TAKE(&r->scratch, const sinew_mask_entry *, rig->most_targets);
    if (r->scratch.failed)
        return sn_fail_memory(error);
    for (int i = 0; i < count; i++)
        SN_TRY(SN_READ_ELEMENT(&r->entries[i], entries, i, error));
    SN_TRY(place_entries(r, error));
    if (r->names_roles)
        pass_on_to_roles(r);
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
                  .options = given,
                  .root_bone = -1,
                  .entry_count = count};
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
