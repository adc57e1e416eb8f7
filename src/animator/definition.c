#include "animator/definition.h"

#include "animator/inertia.h"
#include "animator/input.h"
#include "animator/modifier.h"
#include "asset/model.h"
#include "asset/path.h"
#include "asset/roles.h"
#include "base/error.h"

enum {
    MOST_CUTS = 4, /* inertial transitions that may wait for the next pose */
    LONGEST_CHAIN = 256
};

#define LARGEST_STATE ((uint64_t)1 << 30)

static sinew_status bind_masks(sn_definition *definition, const sn_recipe *recipe, sinew_error *error) {
    const int count = definition->graph->layer_names.count;
    const sinew_mask_options options = {sizeof options, recipe->settings.root_bone, recipe->settings.entity_name,
                                        .reporter = recipe->reporter};
    for (int i = 0; i < count; i++) {
        const sinew_layer_desc *layer = &definition->graph->layers[i].desc;
        sinew_mask *mask = NULL;
        const int same = recipe->earlier ? sn_names_find(&recipe->earlier->graph->layer_names, layer->name) : -1;
        if (same >= 0)
            mask = sinew_mask_retain(recipe->earlier->masks[same]);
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

/* A limb that is named by a role bends at the roles above it, past any twist joints. */
static sinew_status find_limb_joint(const sinew_rig *rig, const sinew_constraint_desc *desc, const char *path,
                                    int root_bone, int below, int *node, sinew_error *error) {
    const sinew_humanoid *map = sinew_rig_humanoid(rig);
    const sinew_role role = sinew_humanoid_parent(map, sinew_humanoid_role(map, below));
    if (path || role == SINEW_ROLE_NONE || sn_path_role(rig, desc->node) == SINEW_ROLE_NONE)
        return find_above(rig, path, root_bone, below, node, error);
    *node = map->nodes[role];
    if (!sn_is_above(rig, *node, below))
        return sn_fail(error, SINEW_ERROR_ARGUMENT,
                       "\"%.200s\" does not hang from %s, \"%.200s\", so IK cannot move it", rig->nodes[below].name,
                       sinew_role_name(role), rig->nodes[*node].name);
    return SINEW_OK;
}

/* A chain that should start at a role that the body lacks starts at the next role on the way to `node`. */
static int start_after(const sinew_rig *rig, sinew_role missing, int node) {
    const sinew_humanoid *map = sinew_rig_humanoid(rig);
    int start = node;
    for (int above = node; above >= 0; above = rig->nodes[above].parent) {
        sinew_role role = sinew_humanoid_role(map, above);
        while (role > missing)
            role = sinew_role_parent(role);
        start = role == missing ? above : start;
    }
    return start;
}

static sinew_status bind_constraint(sn_definition *definition, sn_constraint *constraint, int root_bone,
                                    sinew_error *error) {
    const sinew_rig *rig = definition->rig;
    const sinew_constraint_desc *desc = constraint->desc;
    SN_TRY(sn_path_require(rig, desc->node, root_bone, &constraint->node, error));
    uint16_t *reads = SN_TAKE(&definition->asset.arena, uint16_t, rig->tile_count);
    if (!reads)
        return sn_fail_memory(error);
    sn_mark_with_ancestors(reads, rig, constraint->node);
    constraint->reads = reads;
    if (desc->type == SINEW_CONSTRAINT_TWO_BONE_IK) {
        SN_TRY(find_limb_joint(rig, desc, desc->middle, root_bone, constraint->node, &constraint->middle, error));
        return find_limb_joint(rig, desc, desc->root, root_bone, constraint->middle, &constraint->root, error);
    }
    constraint->root = constraint->node;
    if (desc->type == SINEW_CONSTRAINT_LOOK_AT && sn_path_is_spare_role(rig, desc->root))
        constraint->root = start_after(rig, sn_path_role(rig, desc->root), constraint->node);
    else if (desc->type == SINEW_CONSTRAINT_LOOK_AT && desc->root &&
             (sn_path_match(rig, desc->root, root_bone, &constraint->root) != 1 ||
              constraint->root != constraint->node))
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

static sinew_status lay_out_state(sn_definition *definition, sn_layer_parts *parts, const sn_modifier_binder *binder,
                                  sinew_error *error) {
    const sinew_rig *rig = definition->rig;
    const sn_machine *machine = &definition->machine;
    for (int i = 0; i < machine->layer_count; i++) {
        const bool inertial = machine->layers[i].inertia_offset;
        definition->cut_capacity = SN_MIN(definition->cut_capacity + inertial, MOST_CUTS);
        definition->inertial_above |= inertial && i > 0;
        definition->inputs |= machine->layers[i].input_offset != 0;
    }
    definition->goals_offset = machine->size;
    definition->overrides_offset = definition->goals_offset + (size_t)definition->constraint_count * sizeof(sn_goal);
    uint64_t size = definition->inputs_offset = definition->overrides_offset + sn_overrides_size(rig);
    for (int i = 0; i < machine->layer_count; i++) {
        parts[i].input = machine->layers[i].input_offset ? (size_t)size : 0;
        size += parts[i].input ? sn_input_size(definition) : 0;
    }
    definition->modifiers_offset = (size_t)size;
    SN_TRY(sn_modifiers_bind(definition, binder, &size, error));
    definition->adjusted = definition->constraint_count || definition->modifier_count;
    definition->inertia_offset = (size_t)size;
    for (int i = 0; i < machine->layer_count; i++) {
        parts[i].inertia = machine->layers[i].inertia_offset ? (size_t)size : 0;
        size += parts[i].inertia ? sn_inertia_size(rig) : 0;
    }
    if (size > LARGEST_STATE)
        return sn_fail(error, SINEW_ERROR_LIMIT, "an animator's state would be over a gigabyte");
    definition->parts = parts;
    definition->state_size = (size_t)size;
    definition->scratch_size = sn_workspace_size(definition);
    return SINEW_OK;
}

uint64_t sn_definition_hash(const sn_definition *definition, uint64_t of_rig) {
    const uint64_t words[] = {of_rig, definition->graph->fingerprint, definition->settings.normalize_weights,
                              definition->settings.inertial};
    return sn_hash_string(sn_hash(0, words, sizeof words), definition->settings.root_bone);
}

static sinew_status build(sn_definition *definition, const sn_recipe *recipe, sinew_error *error) {
    sn_arena *arena = &definition->asset.arena;
    const sinew_graph *graph = definition->graph = sinew_graph_retain(recipe->graph);
    definition->settings = recipe->settings;
    definition->rig = sinew_model_retain(recipe->settings.model)->data.rig;
    definition->settings.root_bone = sn_arena_string(arena, recipe->settings.root_bone);
    definition->settings.entity_name = sn_arena_string(arena, recipe->settings.entity_name);
    definition->constraint_count = graph->constraint_names.count;
    definition->library = sn_asset_retain(recipe->library);
    definition->masks = SN_TAKE(arena, const sinew_mask *, graph->layer_names.count);
    sn_constraint *constraints = SN_TAKE(arena, sn_constraint, definition->constraint_count);
    sn_layer_parts *parts = SN_TAKE(arena, sn_layer_parts, graph->layer_names.count);
    if (arena->failed)
        return sn_fail_memory(error);

    sn_machine_desc desc = {.graph = graph,
                            .rig = definition->rig,
                            .library = recipe->library,
                            .root_bone = -1,
                            .inertial = recipe->settings.inertial,
                            .earlier_root = recipe->earlier_root,
                            .model = recipe->settings.model,
                            .mirror = recipe->settings.mirror,
                            .reporter = recipe->reporter};
    if (recipe->settings.root_bone)
        SN_TRY_AT(sn_path_require(desc.rig, recipe->settings.root_bone, -1, &desc.root_bone, error), error,
                  "the root bone");
    SN_TRY(bind_masks(definition, recipe, error));
    SN_TRY(sn_machine_bind(&definition->machine, &desc, arena, error));
    for (int i = 0; i < definition->constraint_count; i++) {
        constraints[i].desc = &graph->constraints[i];
        SN_TRY_AT(bind_constraint(definition, &constraints[i], desc.root_bone, error), error, "constraint \"%.200s\"",
                  graph->constraints[i].name);
    }
    definition->constraints = constraints;
    definition->fingerprint = sn_hash(sn_definition_hash(definition, definition->rig->fingerprint),
                                      &recipe->library->fingerprint, sizeof(uint64_t));
    const sn_modifier_binder binder = {definition, definition->rig, arena, desc.root_bone, recipe->reporter};
    return lay_out_state(definition, parts, &binder, error);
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
    sn_library_release(definition->library);
    for (int i = 0; definition->masks && i < definition->graph->layer_names.count; i++)
        sinew_mask_release(definition->masks[i]);
    sinew_graph_release(definition->graph);
    sinew_model_release(definition->settings.model);
    sn_asset_free(definition);
}
