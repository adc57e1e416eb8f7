#include "animator/definition.h"

#include "animator/workspace.h"
#include "asset/model.h"
#include "asset/path.h"
#include "base/error.h"

enum {
    MOST_CLIPS = UINT16_MAX,
    LONGEST_CHAIN = 256
};

#define LARGEST_STATE ((uint64_t)1 << 30)

static sinew_status add_clip(sn_definition *definition, const sinew_clip *clip, sinew_error *error) {
    if (!clip)
        return sn_fail_null(error, "the clip");
    sinew_clip *own = NULL;
    if (sn_rig_same(clip->rig, definition->rig))
        own = sinew_clip_retain(clip);
    else
        SN_TRY(sinew_clip_bind(clip, definition->rig, NULL, &own, error));
    const int index = sn_names_add(&definition->clip_names, &definition->asset.arena, own->name);
    if (index < 0) {
        sinew_clip_release(own);
        return sn_fail_memory(error);
    }
    definition->clip_names.names[index] = own->name;
    sinew_clip_release(definition->clips[index]);
    definition->clips[index] = own;
    if (index >= MOST_CLIPS)
        return sn_fail(error, SINEW_ERROR_LIMIT, "an animator holds at most %d clips", MOST_CLIPS);
    return SINEW_OK;
}

static sinew_status bind_masks(sn_definition *definition, const sn_recipe *recipe, sinew_error *error) {
    const int count = definition->graph->layer_names.count;
    const sinew_mask_options options = {sizeof options, recipe->settings.root_bone, recipe->settings.entity_name};
    for (int i = 0; i < count; i++) {
        const sinew_layer_desc *layer = &definition->graph->layers[i].desc;
        sinew_mask *mask = NULL;
        if (i < recipe->mask_count)
            mask = sinew_mask_retain(recipe->masks[i]);
        else if (i == count - 1 && recipe->top_mask)
            mask = sinew_mask_retain(recipe->top_mask);
        else if (layer->masked)
            SN_TRY_AT(sinew_mask_create(definition->rig, layer->mask, layer->mask_count, &options, &mask, error), error,
                      "the mask of layer \"%.200s\"", layer->name);
        definition->masks[i] = mask;
    }
    return SINEW_OK;
}

/* Finds a joint above `below`: the one at `path`, or for NULL its parent. */
static sinew_status find_above(const sinew_rig *rig, const char *path, int root_bone, int below, int *node,
                               sinew_error *error) {
    *node = rig->nodes[below].parent;
    if (path)
        SN_TRY(sn_path_require(rig, path, root_bone, node, error));
    for (int above = rig->nodes[below].parent; above >= 0; above = rig->nodes[above].parent)
        if (above == *node)
            return SINEW_OK;
    if (!path)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" has no parent to bend", rig->nodes[below].name);
    return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" is not above \"%.200s\"", path, rig->nodes[below].name);
}

static sinew_status bind_constraint(sn_definition *definition, sn_constraint *constraint, int root_bone,
                                    sinew_error *error) {
    const sinew_rig *rig = definition->rig;
    const sinew_constraint_desc *desc = constraint->desc;
    SN_TRY(sn_path_require(rig, desc->node, root_bone, &constraint->node, error));
    if (desc->type == SINEW_CONSTRAINT_TWO_BONE_IK) {
        SN_TRY(find_above(rig, desc->middle, root_bone, constraint->node, &constraint->middle, error));
        return find_above(rig, desc->root, root_bone, constraint->middle, &constraint->root, error);
    }
    constraint->root = constraint->node;
    if (desc->type == SINEW_CONSTRAINT_LOOK_AT && desc->root &&
        (sn_path_match(rig, desc->root, root_bone, &constraint->root) != 1 || constraint->root != constraint->node))
        SN_TRY(find_above(rig, desc->root, root_bone, constraint->node, &constraint->root, error));
    int length = 1;
    for (int node = constraint->node; node != constraint->root; node = rig->nodes[node].parent)
        length++;
    if (length > LONGEST_CHAIN)
        return sn_fail(error, SINEW_ERROR_LIMIT, "its chain has %d nodes, and the limit is %d", length, LONGEST_CHAIN);
    int *chain = SN_TAKE(&definition->asset.arena, int, length);
    if (!chain)
        return sn_fail_memory(error);
    constraint->chain = chain;
    constraint->chain_length = length;
    for (int node = constraint->node; length; node = rig->nodes[node].parent)
        chain[--length] = node;
    return SINEW_OK;
}

static sinew_status lay_out_state(sn_definition *definition, size_t *offsets, sinew_error *error) {
    const sinew_rig *rig = definition->rig;
    definition->goals_offset = definition->machine.size;
    definition->overrides_offset = definition->goals_offset + (size_t)definition->constraint_count * sizeof(sn_goal);
    uint64_t size = definition->overrides_offset + sn_overrides_size(rig);
    for (int i = 0; i < definition->machine.layer_count; i++) {
        if (definition->machine.layers[i].inertia_offset) {
            definition->inertial = true;
            offsets[i] = (size_t)size;
            size += 2 * (uint64_t)sn_flat_floats(rig) * sizeof(float);
        }
    }
    if (size > LARGEST_STATE)
        return sn_fail(error, SINEW_ERROR_LIMIT, "an animator's state would be over a gigabyte");
    definition->offsets_offsets = offsets;
    definition->state_size = (size_t)size;
    definition->scratch_size = sn_workspace_size(definition);
    return SINEW_OK;
}

static uint64_t fingerprint(const sn_definition *definition) {
    const uint64_t words[] = {definition->rig->fingerprint, definition->graph->fingerprint,
                              definition->settings.normalize_weights, definition->settings.inertial};
    uint64_t hash = sn_hash_string(sn_hash(0, words, sizeof words), definition->settings.root_bone);
    for (int i = 0; i < definition->clip_names.count; i++)
        hash = sn_hash(hash, &definition->clips[i]->fingerprint, sizeof(uint64_t));
    return hash;
}

static sinew_status build(sn_definition *definition, const sn_recipe *recipe, sinew_error *error) {
    sn_arena *arena = &definition->asset.arena;
    const sinew_graph *graph = definition->graph = sinew_graph_retain(recipe->graph);
    definition->settings = recipe->settings;
    definition->rig = sinew_model_retain(recipe->settings.model)->data.rig;
    definition->settings.root_bone = sn_arena_string(arena, recipe->settings.root_bone);
    definition->settings.entity_name = sn_arena_string(arena, recipe->settings.entity_name);
    definition->constraint_count = graph->constraint_names.count;
    definition->clips =
        SN_TAKE(arena, const sinew_clip *, (size_t)recipe->clip_count + (size_t)recipe->more_clip_count);
    definition->masks = SN_TAKE(arena, const sinew_mask *, graph->layer_names.count);
    sn_constraint *constraints = SN_TAKE(arena, sn_constraint, definition->constraint_count);
    size_t *offsets = SN_TAKE(arena, size_t, graph->layer_names.count);
    if (arena->failed)
        return sn_fail_memory(error);

    sn_machine_desc desc = {graph, definition->rig,          definition->clips, &definition->clip_names,
                            -1,    recipe->settings.inertial};
    if (recipe->settings.root_bone)
        SN_TRY_AT(sn_path_require(desc.rig, recipe->settings.root_bone, -1, &desc.root_bone, error), error,
                  "the root bone");
    for (int i = 0; i < recipe->clip_count; i++)
        SN_TRY(add_clip(definition, recipe->clips[i], error));
    for (int i = 0; i < recipe->more_clip_count; i++)
        SN_TRY(add_clip(definition, recipe->more_clips[i], error));
    SN_TRY(bind_masks(definition, recipe, error));
    SN_TRY(sn_machine_bind(&definition->machine, &desc, arena, error));
    for (int i = 0; i < definition->constraint_count; i++) {
        constraints[i].desc = &graph->constraints[i];
        SN_TRY_AT(bind_constraint(definition, &constraints[i], desc.root_bone, error), error, "constraint \"%.200s\"",
                  graph->constraints[i].name);
    }
    definition->constraints = constraints;
    definition->fingerprint = fingerprint(definition);
    return lay_out_state(definition, offsets, error);
}

sinew_status sn_definition_create(const sn_recipe *recipe, sn_definition **definition, sinew_error *error) {
    sn_definition *built = sn_asset_create(&recipe->settings.model->asset.arena.allocator, sizeof *built);
    const sinew_status status = built ? build(built, recipe, error) : sn_fail_memory(error);
    if (status == SINEW_OK)
        *definition = built;
    else
        sn_definition_release(built);
    return status;
}

void sn_definition_release(const sn_definition *definition) {
    if (!sn_asset_drop(definition))
        return;
    for (int i = 0; i < definition->clip_names.count; i++)
        sinew_clip_release(definition->clips[i]);
    for (int i = 0; definition->masks && i < definition->graph->layer_names.count; i++)
        sinew_mask_release(definition->masks[i]);
    sinew_graph_release(definition->graph);
    sinew_model_release(definition->settings.model);
    sn_asset_free(definition);
}
