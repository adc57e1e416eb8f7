#include "animator/definition.h"

#include "animator/constraints.h"
#include "animator/inertia.h"
#include "animator/input.h"
#include "animator/modifier.h"
#include "animator/packing.h"
#include "asset/model.h"
#include "asset/path.h"
#include "base/error.h"

enum {
    MOST_WAITING = 4 /* layers whose cuts can wait. A note holds all the layers below, so many would take much room */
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

static sinew_status lay_out_state(sn_definition *definition, sn_layer_parts *parts, const sn_modifier_binder *binder,
                                  sinew_error *error) {
    const sinew_rig *rig = definition->rig;
    const sn_machine *machine = &definition->machine;
    for (int i = 0; i < machine->layer_count; i++) {
        const bool inertial = machine->layers[i].inertia_offset;
        parts[i].waits = inertial && definition->inertial_count < MOST_WAITING && i < UINT8_MAX;
        definition->inertial_count += inertial;
        definition->inertial_above |= inertial && i > 0;
        definition->after_layers |= inertial || machine->layers[i].value_count;
        definition->inputs |= machine->layers[i].input_offset != 0;
    }
    definition->goals_offset = machine->size;
    definition->overrides_offset = definition->goals_offset + (size_t)definition->constraints.count * sizeof(sn_goal);
    uint64_t size = definition->inputs_offset = definition->overrides_offset + sn_overrides_size(rig);
    for (int i = 0; i < machine->layer_count; i++) {
        parts[i].input = machine->layers[i].input_offset ? (size_t)size : 0;
        size += parts[i].input ? sn_input_size(definition) : 0;
    }
    definition->modifiers_offset = (size_t)size;
    SN_TRY(sn_modifiers_bind(definition, binder, &size, error));
    definition->adjusted = definition->constraints.count || definition->modifier_count;
    definition->inertia_offset = (size_t)size;
    if (definition->inertial_count)
        SN_TRY(sn_packing_bind(definition, error));
    for (int i = 0; i < machine->layer_count; i++) {
        parts[i].inertia = machine->layers[i].inertia_offset ? (size_t)size : 0;
        size += parts[i].inertia ? sn_inertia_size(definition, i, parts[i].waits) : 0;
    }
    if (size > LARGEST_STATE)
        return sn_fail(error, SINEW_ERROR_LIMIT, "an animator's state would be over a gigabyte");
    definition->parts = parts;
    definition->state_size = (size_t)size;
    sn_find_hot_lines(definition);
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
    definition->masks = SN_TAKE(arena, const sinew_mask *, graph->layer_names.count);
    sn_layer_parts *parts = SN_TAKE(arena, sn_layer_parts, graph->layer_names.count);
    if (arena->failed)
        return sn_fail_memory(error);

    if (graph->clip_event_names.count)
        definition->given_library = sn_asset_retain(recipe->library);
    SN_TRY(sn_library_with_events(recipe->library, graph, &definition->library, error));
    sn_machine_desc desc = {.graph = graph,
                            .rig = definition->rig,
                            .library = definition->library,
                            .root_bone = -1,
                            .inertial = recipe->settings.inertial,
                            .earlier_root = definition->given_library ? NULL : recipe->earlier_root,
                            .model = recipe->settings.model,
                            .mirror = recipe->settings.mirror,
                            .reporter = recipe->reporter};
    if (recipe->settings.root_bone)
        SN_TRY_AT(sn_path_require(desc.rig, recipe->settings.root_bone, -1, &desc.root_bone, error), error,
                  "the root bone");
    SN_TRY(bind_masks(definition, recipe, error));
    SN_TRY(sn_machine_bind(&definition->machine, &desc, arena, error));
    SN_TRY(sn_constraints_bind(definition, desc.root_bone, error));
    definition->fingerprint = sn_hash(sn_definition_hash(definition, definition->rig->fingerprint),
                                      &definition->library->fingerprint, sizeof(uint64_t));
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
    sn_library_release(definition->given_library);
    for (int i = 0; definition->masks && i < definition->graph->layer_names.count; i++)
        sinew_mask_release(definition->masks[i]);
    sinew_graph_release(definition->graph);
    sinew_model_release(definition->settings.model);
    sn_asset_free(definition);
}
