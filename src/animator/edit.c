/* Calls that change the definition. Each builds a whole new one first, so that a failure leaves the animator as it was.
 */
#include "animator/inertia.h"
#include "animator/input.h"
#include "animator/modifier.h"
#include "animator/packing.h"
#include "control/lifecycle.h"

static sn_recipe recipe_of(const sn_definition *definition) {
    return (sn_recipe){.settings = definition->settings,
                       .graph = definition->graph,
                       .library = sn_given_library(definition),
                       .earlier = definition,
                       .earlier_root = definition->machine.root};
}

static void carry_layers(const sn_body *body, const sn_body *old) {
    const sn_definition *is = body->definition;
    const sn_definition *was = old->definition;
    for (int i = 0; i < is->machine.layer_count; i++) {
        const int same = sn_names_find(&was->graph->layer_names, is->graph->layers[i].desc.name);
        if (same < 0)
            continue;
        if (sn_mask_fingerprint(is->masks[i]) == sn_mask_fingerprint(was->masks[same])) {
            sinew_mask_release(body->masks[i]);
            body->masks[i] = sinew_mask_retain(old->masks[same]);
        }
        if (is->parts[i].inertia && sn_has_offsets(old, same)) {
            sn_inertia *inertia = sn_inertia_of(is, body->control, i);
            const sn_inertia *from = sn_inertia_of(was, old->control, same);
            inertia->in_place = from->in_place;
            sn_repack_motion(is->rig, &is->packing, inertia->motion, &was->packing, from->motion);
        }
        if (is->parts[i].input && was->parts[same].input)
            memcpy(sn_state_at(body->control, is->parts[i].input), sn_state_at(old->control, was->parts[same].input),
                   SN_MIN(sn_input_size(is), sn_input_size(was)));
    }
}

static void carry(const sn_body *body, const sn_body *old) {
    const sn_definition *is = body->definition;
    const sn_definition *was = old->definition;
    sn_control_carry(&is->machine, body->control, &was->machine, old->control);
    carry_layers(body, old);
    sn_modifiers_carry(body, old);
    for (int i = 0; i < is->constraints.count; i++) {
        const int same = sn_names_find(&was->graph->constraint_names, is->constraints.items[i].desc->name);
        if (same >= 0 && was->constraints.items[same].desc->type == is->constraints.items[i].desc->type)
            sn_goals(is, body->control)[i] = sn_goals(was, old->control)[same];
    }
    memcpy(sn_overrides_of(is, body->control), sn_overrides_of(was, old->control), sn_overrides_size(is->rig));
}

/* A host may well edit in answer to an event, while it is still reading the others. */
static void hold_events(sinew_animator *animator) {
    if (animator->events_held)
        return;
    sn_definition_release(animator->reporting);
    animator->reporting = animator->events.count ? sn_asset_retain(animator->body.definition) : NULL;
    animator->events_held = true;
}

static void renumber_events(sn_event_list *events, const sinew_graph *graph, const sinew_graph *old) {
    for (int i = 0; i < events->count; i++) {
        int *layer = &events->records[i].layer;
        *layer = *layer < 0 ? -1 : sn_names_find(&graph->layer_names, old->layers[*layer].desc.name);
    }
}

static sinew_status adopt(sinew_animator *animator, const sn_recipe *recipe, sinew_error *error) {
    sn_definition *definition;
    sn_body body;
    SN_TRY(sn_definition_create(recipe, &definition, error));
    SN_TRY(sn_body_create(&body, definition, error));
    sn_animator_settle(animator);
    carry(&body, &animator->body);
    hold_events(animator);
    renumber_events(&animator->events, definition->graph, animator->body.definition->graph);
    sn_body_destroy(&animator->body);
    animator->body = body;
    animator->coast_time = 0;
    return SINEW_OK;
}

static sinew_status begin(const sinew_animator *animator, const sinew_graph *graph, sinew_graph_builder **builder,
                          sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    return sn_graph_edit(graph, &animator->body.definition->asset.arena.allocator, builder, error);
}

/* Ends an edit that went as `status` says. */
static sinew_status commit(sinew_animator *animator, sinew_graph_builder *builder, sinew_status status,
                           sn_recipe recipe, sinew_error *error) {
    if (status != SINEW_OK) {
        sinew_graph_builder_destroy(builder);
        return status;
    }
    sinew_graph *graph;
    SN_TRY(sn_graph_finish(builder, &graph, error));
    recipe.graph = graph;
    status = adopt(animator, &recipe, error);
    sinew_graph_release(graph);
    return status;
}

sinew_status sn_animator_edit(sinew_animator *animator, sn_graph_change *change, const void *what, sinew_error *error) {
    sinew_graph_builder *builder;
    SN_TRY(begin(animator, sinew_animator_graph(animator), &builder, error));
    SN_TRY(commit(animator, builder, change(builder, what, error), recipe_of(animator->body.definition), error));
    SN_RECORD(animator, "!a call that adds a declaration to the graph, or changes one");
    return SINEW_OK;
}

sinew_status sinew_animator_add_layer(sinew_animator *animator, const char *name, float weight, const sinew_mask *mask,
                                      sinew_blend blend, int *layer, sinew_error *error) {
    sinew_graph_builder *builder;
    if (animator)
        SN_TRY(sn_check_mask_fits(mask, animator->pose.rig, error));
    SN_TRY(begin(animator, sinew_animator_graph(animator), &builder, error));
    sn_recipe recipe = recipe_of(animator->body.definition);
    recipe.top_mask = mask;
    const sinew_status status =
        sinew_graph_add_layer(builder, SINEW_WITH(sinew_layer_desc, .name = name, .blend = blend), weight, error);
    SN_TRY(commit(animator, builder, status, recipe, error));
    SN_RECORD(animator, "addLayer layer:s weight:f mask?M blendType:e", name, weight, mask, SINEW_ENUM_BLEND, blend);
    if (layer)
        *layer = sinew_animator_layer_count(animator) - 1;
    return SINEW_OK;
}

/* Moves a layer to another place among the layers, or for -1 out of them. */
static sinew_status move_layer(sinew_animator *animator, int layer, int place, sinew_error *error) {
    sinew_graph_builder *builder;
    SN_TRY(begin(animator, sinew_animator_graph(animator), &builder, error));
    SN_TRY(commit(animator, builder, sn_graph_move_layer(builder, layer, place, error),
                  recipe_of(animator->body.definition), error));
    SN_RECORD(animator, place < 0 ? "removeLayer layer:L" : "moveLayer layer:L place:i", layer, place);
    return SINEW_OK;
}

sinew_status sinew_animator_remove_layer(sinew_animator *animator, int layer, sinew_error *error) {
    SN_TRY(sn_check_layer(animator, layer, error));
    if (sinew_animator_layer_count(animator) == 1)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "layer \"%.200s\" is the only one, and an animator needs a layer",
                       sinew_layer_name(animator, layer));
    return move_layer(animator, layer, -1, error);
}

sinew_status sinew_animator_move_layer(sinew_animator *animator, int layer, int place, sinew_error *error) {
    SN_TRY(sn_check_layer(animator, layer, error));
    SN_TRY(sn_check_layer(animator, place, error));
    return move_layer(animator, layer, place, error);
}

/* The branch at the end of a path such as "Child.Grandchild", or -1. A name may itself hold a dot. */
static int find_branch(const sn_state *state, const char *path) {
    const char *rests[SINEW_MAX_CHILDREN + 1] = {path};
    for (int i = 1; i < state->branch_count; i++) {
        const char *rest = rests[state->branches[i].parent];
        const size_t length = strlen(state->branches[i].desc.name);
        if (!rest || strncmp(rest, state->branches[i].desc.name, length) != 0)
            continue;
        if (!rest[length])
            return i;
        rests[i] = rest[length] == '.' ? rest + length + 1 : NULL;
    }
    return -1;
}

/* Finds what a name to be assigned means. `*state` is -1 for a new state. */
static sinew_status find_place(const sn_graph_layer *layer, const char *name, int *state, int *branch,
                               sinew_error *error) {
    *state = sn_names_find(&layer->state_names, name);
    *branch = 0;
    for (int i = 0; *state < 0 && i < layer->state_names.count; i++) {
        const sn_state *tree = &layer->states[i];
        const size_t length = strlen(tree->desc.name);
        if (tree->desc.tree == SINEW_TREE_NONE || strncmp(name, tree->desc.name, length) != 0 || name[length] != '.')
            continue;
        *state = i;
        *branch = find_branch(tree, name + length + 1);
        if (*branch < 0) {
            const char *children[SINEW_MAX_CHILDREN];
            for (int child = 1; child < tree->branch_count; child++)
                children[child - 1] = tree->branches[child].desc.name;
            sn_fail_name("child", name + length + 1, children, tree->branch_count - 1, error);
            sn_error_prefix(error, "the blend tree \"%.200s\"", tree->desc.name);
            return SINEW_ERROR_NOT_FOUND;
        }
    }
    if (*state >= 0 && layer->states[*state].branches[*branch].desc.tree != SINEW_TREE_NONE)
        return sn_fail(error, SINEW_ERROR_ARGUMENT,
                       "\"%.200s\" is a blend tree: assign to a child, as \"%.200s.Child\"", name, name);
    return SINEW_OK;
}

static sinew_status assign(sinew_graph_builder *builder, int layer, const char *name, const char *clip, bool pose,
                           const sinew_assign_options *options, sinew_error *error) {
    sn_graph_layer *owner = &builder->graph.layers[layer];
    int index;
    int branch;
    SN_TRY(find_place(owner, name, &index, &branch, error));
    if (index < 0) {
        index = owner->state_names.count;
        SN_TRY(sn_graph_add_state(builder, layer, SINEW_WITH(sinew_state_desc, .name = name), 1, error));
    }
    if (pose && branch)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" is in a blend tree, and only a state can play a pose",
                       name);
    sn_state *state = &owner->states[index];
    if (options->set_speed)
        state->speed = options->speed;
    if (options->set_loop)
        state->desc.once = !options->loop;
    if (!sn_graph_assign(builder, state, branch, clip))
        return sn_fail_memory(error);
    if (options->set_mirror || pose)
        sn_graph_assign_mirror(state, branch, options->mirror);
    state->desc.pose = pose;
    return SINEW_OK;
}

sinew_status sinew_layer_assign(sinew_animator *animator, int layer, const char *state, const char *clip,
                                const sinew_assign_options *options, sinew_error *error) {
    sinew_assign_options given;
    sinew_graph_builder *builder;
    SN_TRY(sn_check_layer(animator, layer, error));
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    SN_TRY(sn_check_speed(given.speed, error));
    if (!state)
        return sn_fail_null(error, "the state's name");
    if (clip && sinew_animator_find_clip(animator, clip, error) < 0)
        return SINEW_ERROR_NOT_FOUND;
    SN_TRY(begin(animator, sinew_animator_graph(animator), &builder, error));
    sn_recipe recipe = recipe_of(animator->body.definition);
    recipe.reporter = given.reporter;
    SN_TRY(commit(animator, builder, assign(builder, layer, state, clip, false, &given, error), recipe, error));
    SN_RECORD(animator, "assignAnimation layer:L state:s clip:s speed?D loop?B mirror?B", layer, state, clip,
              given.set_speed ? &given.speed : NULL, given.set_loop ? &given.loop : NULL,
              given.set_mirror ? &given.mirror : NULL);
    return SINEW_OK;
}

sinew_status sinew_layer_assign_pose(sinew_animator *animator, int layer, const char *state, sinew_error *error) {
    sinew_graph_builder *builder;
    SN_TRY(sn_check_layer(animator, layer, error));
    if (!state)
        return sn_fail_null(error, "the state's name");
    SN_TRY(begin(animator, sinew_animator_graph(animator), &builder, error));
    SN_TRY(commit(animator, builder, assign(builder, layer, state, NULL, true, &(sinew_assign_options){0}, error),
                  recipe_of(animator->body.definition), error));
    SN_RECORD(animator, "assignPose layer:L state:s", layer, state);
    return SINEW_OK;
}

sinew_status sinew_layer_set_reference(sinew_animator *animator, int layer, const char *clip, double time,
                                       sinew_error *error) {
    sinew_graph_builder *builder;
    SN_TRY(sn_check_layer(animator, layer, error));
    SN_TRY(sn_check_not_negative("the reference time", time, error));
    SN_TRY(begin(animator, sinew_animator_graph(animator), &builder, error));
    sinew_layer_desc *desc = &builder->graph.layers[layer].desc;
    desc->reference_clip = sn_arena_string(&builder->graph.asset.arena, clip);
    desc->reference_time = clip ? time : 0;
    SN_TRY(commit(animator, builder, clip && !desc->reference_clip ? sn_fail_memory(error) : SINEW_OK,
                  recipe_of(animator->body.definition), error));
    SN_RECORD(animator, "setReference layer:L clip:s time?d", layer, clip, time);
    return SINEW_OK;
}

sinew_status sinew_animator_add_constraint(sinew_animator *animator, const sinew_constraint_desc *desc, int *constraint,
                                           sinew_error *error) {
    sinew_graph_builder *builder;
    SN_TRY(begin(animator, sinew_animator_graph(animator), &builder, error));
    SN_TRY(commit(animator, builder, sinew_graph_add_constraint(builder, desc, error),
                  recipe_of(animator->body.definition), error));
    SN_RECORD(animator, "addConstraint definition:Y", desc);
    if (constraint)
        *constraint = animator->body.definition->constraints.count - 1;
    return SINEW_OK;
}

sinew_status sinew_animator_set_root_motion(sinew_animator *animator, const char *node, unsigned parts,
                                            sinew_error *error) {
    sinew_graph_builder *builder;
    SN_TRY(begin(animator, sinew_animator_graph(animator), &builder, error));
    SN_TRY(commit(animator, builder, sinew_graph_set_root_motion(builder, node, parts, error),
                  recipe_of(animator->body.definition), error));
    SN_RECORD(animator, "setRootMotion rootMotion:R", node, parts);
    return SINEW_OK;
}

static sinew_status put_clip(sinew_animator *animator, sn_library *library, const sinew_clip *clip,
                             sinew_error *error) {
    sn_recipe recipe = recipe_of(animator->body.definition);
    recipe.library = library;
    sn_library_change change;
    SN_TRY(sn_add_clip(library, animator->pose.rig, clip, recipe.reporter, &change, error));
    sinew_status status = SINEW_OK;
    if (recipe.earlier_root)
        status = sn_root_path_prepare(recipe.earlier_root, library->clips[change.index], error);
    if (status == SINEW_OK)
        status = adopt(animator, &recipe, error);
    if (status == SINEW_OK)
        sinew_clip_release(change.replaced);
    else
        sn_library_undo(library, &change);
    return status;
}

sinew_status sinew_animator_set_clip(sinew_animator *animator, const sinew_clip *clip, sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    hold_events(animator);
    sn_animator_settle(animator);
    const sn_definition *definition = animator->body.definition;
    const sn_library *library = sn_given_library(definition);
    /* Copying the library for each of many clips would take quadratic time. */
    const bool alone =
        sn_atomic_load(&definition->asset.references) == 1 && sn_atomic_load(&library->asset.references) == 1;
    sn_library *own = alone ? sn_asset_retain(library) : sn_library_copy(library);
    const sinew_status status = own ? put_clip(animator, own, clip, error) : sn_fail_memory(error);
    sn_library_release(own);
    if (status == SINEW_OK)
        SN_RECORD(animator, "!sinew_animator_set_clip()");
    return status;
}

/* Gives a state's branches the clips assigned to those with the same path in an old one, unless they name their own. */
static bool carry_assigned(sinew_graph_builder *builder, sn_state *state, const sn_state *old) {
    int same[SINEW_MAX_CHILDREN + 1] = {0};
    for (int i = 0; i < state->branch_count; i++) {
        const sn_branch *branch = &state->branches[i];
        if (i > 0) {
            int was = same[branch->parent] < 0 ? 0 : old->branches[same[branch->parent]].first_child;
            while (was && strcmp(old->branches[was].desc.name, branch->desc.name) != 0)
                was = old->branches[was].next_sibling;
            same[i] = was ? was : -1;
        }
        const bool open = branch->desc.tree == SINEW_TREE_NONE && !branch->desc.clip && !branch->desc.empty;
        if (!open || same[i] < 0 || !old->branches[same[i]].assigned)
            continue;
        if (!sn_graph_assign(builder, state, i, old->branches[same[i]].desc.clip))
            return false;
        if (old->branches[same[i]].mirror_assigned)
            sn_graph_assign_mirror(state, i, old->branches[same[i]].desc.mirror);
        state->desc.pose = old->desc.pose;
    }
    return true;
}

/* Counts the states that may have clips to carry into `graph`, and with a builder of that graph, carries them. */
static int carry_states(const sinew_graph *graph, const sinew_graph *old, sinew_graph_builder *builder) {
    int count = 0;
    for (int l = 0; l < graph->layer_names.count; l++) {
        const int layer = sn_names_find(&old->layer_names, graph->layers[l].desc.name);
        for (int s = 0; layer >= 0 && s < graph->layers[l].state_names.count; s++) {
            const int index = sn_names_find(&old->layers[layer].state_names, graph->layers[l].states[s].desc.name);
            const sn_state *was = index < 0 ? NULL : &old->layers[layer].states[index];
            for (int b = 0; was && b < was->branch_count; b++)
                count += was->branches[b].assigned;
            if (was && builder && !carry_assigned(builder, &builder->graph.layers[l].states[s], was))
                return -1;
        }
    }
    return count;
}

static sinew_status swap_graph(sinew_animator *animator, sn_recipe recipe, sinew_error *error) {
    const sinew_graph *old = sinew_animator_graph(animator);
    if (!carry_states(recipe.graph, old, NULL))
        return adopt(animator, &recipe, error);
    sinew_graph_builder *builder;
    SN_TRY(begin(animator, recipe.graph, &builder, error));
    const sinew_status carried = carry_states(recipe.graph, old, builder) < 0 ? sn_fail_memory(error) : SINEW_OK;
    return commit(animator, builder, carried, recipe, error);
}

static sinew_status swap_graph_and_clips(sinew_animator *animator, sn_recipe recipe, sinew_error *error) {
    sn_library *library = sn_library_copy(recipe.library);
    if (!library)
        return sn_fail_memory(error);
    recipe.library = library;
    recipe.earlier_root = NULL;
    sinew_status status = sn_add_graph_clips(library, animator->pose.rig, recipe.graph, recipe.reporter, error);
    if (status == SINEW_OK)
        status = swap_graph(animator, recipe, error);
    sn_library_release(library);
    return status;
}

sinew_status sinew_animator_set_graph(sinew_animator *animator, const sinew_graph *graph, sinew_error *error) {
    if (!animator || !graph)
        return sn_fail_null(error, animator ? "graph" : "the animator");
    sn_recipe recipe = recipe_of(animator->body.definition);
    recipe.graph = graph;
    recipe.earlier = NULL;
    if (animator->body.definition->given_library)
        recipe.earlier_root = NULL;
    SN_TRY((graph->clip_count ? swap_graph_and_clips : swap_graph)(animator, recipe, error));
    SN_RECORD(animator, "!sinew_animator_set_graph()");
    return SINEW_OK;
}
