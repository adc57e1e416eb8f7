/* Copying a graph, and finishing one with its fingerprint. */
#include "asset/graph_modifiers.h"

static sinew_status copy_state(sinew_graph_builder *builder, const sn_state *state, sinew_error *error) {
    SN_TRY(sinew_graph_add_state(builder, &state->desc, state->speed, error));
    for (int i = 1; i < state->branch_count; i++) {
        const sn_branch *branch = &state->branches[i];
        SN_TRY(sinew_graph_add_child(builder, branch->parent - 1, &branch->desc, branch->speed, NULL, error));
    }
    const sn_graph_layer *layer = &builder->graph.layers[builder->graph.layer_names.count - 1];
    sn_branch *copies = layer->states[layer->state_names.count - 1].branches;
    for (int i = 0; i < state->branch_count; i++) {
        copies[i].assigned = state->branches[i].assigned;
        copies[i].mirror_assigned = state->branches[i].mirror_assigned;
    }
    return SINEW_OK;
}

static sinew_status copy_graph(sinew_graph_builder *builder, const sinew_graph *graph, sinew_error *error) {
    for (int i = 0; i < graph->parameter_names.count; i++)
        SN_TRY(sinew_graph_add_parameter(builder, &graph->parameters[i], error));
    for (int l = 0; l < graph->layer_names.count; l++) {
        const sn_graph_layer *layer = &graph->layers[l];
        SN_TRY(sinew_graph_add_layer(builder, &layer->desc, layer->weight, error));
        for (int i = 0; i < layer->group_names.count; i++)
            SN_TRY(sinew_graph_add_group(builder, &layer->groups[i].desc, error));
        for (int i = 0; i < layer->state_names.count; i++)
            SN_TRY(copy_state(builder, &layer->states[i], error));
        for (int i = 0; i < layer->transition_count; i++)
            SN_TRY(sinew_graph_add_transition(builder, &layer->transitions[i].desc, error));
    }
    for (int i = 0; i < graph->constraint_names.count; i++)
        SN_TRY(sinew_graph_add_constraint(builder, &graph->constraints[i], error));
    for (int i = 0; i < graph->modifier_count; i++)
        SN_TRY(graph->modifiers[i].kind->add(builder, graph->modifiers[i].desc, error));
    for (int i = 0; i < graph->mirror_pair_count; i++)
        SN_TRY(sinew_graph_add_mirror_pair(builder, graph->mirror_pairs[i].left, graph->mirror_pairs[i].right, error));
    SN_TRY(sn_copy_clip_parts(builder, graph, error));
    return sinew_graph_set_root_motion(builder, graph->root_node, graph->root_parts, error);
}

sinew_status sn_graph_edit(const sinew_graph *graph, const sinew_allocator *allocator, sinew_graph_builder **builder,
                           sinew_error *error) {
    SN_TRY(sinew_graph_builder_create(allocator, builder, error));
    const sinew_status status = copy_graph(*builder, graph, error);
    if (status != SINEW_OK)
        sinew_graph_builder_destroy(*builder);
    return status;
}

sinew_status sn_graph_move_layer(sinew_graph_builder *builder, int layer, int place, sinew_error *error) {
    sinew_graph *graph = &builder->graph;
    const int count = graph->layer_names.count - (place < 0);
    const sn_graph_layer moved = graph->layers[layer];
    const int end = place < 0 ? count : place;
    for (int step = end > layer ? 1 : -1; layer != end; layer += step)
        graph->layers[layer] = graph->layers[layer + step];
    graph->layers[end] = moved;
    graph->layer_names = (sn_names){0};
    for (int i = 0; i < count; i++)
        if (sn_names_add(&graph->layer_names, &graph->asset.arena, graph->layers[i].desc.name) < 0)
            return sn_fail_memory(error);
    return SINEW_OK;
}

static uint64_t hash_state(uint64_t hash, const sn_state *state) {
    const sinew_state_desc *desc = &state->desc;
    hash = SN_HASH_NUMBERS(hash, state->speed, desc->once, desc->unsynchronized, desc->reference_time);
    hash = sn_hash_string(hash, desc->reference_clip);
    /* A later field counts only when it is set, so that stored snapshots keep fitting. */
    if (desc->pose)
        hash = sn_hash_string(hash, "pose");
    if (desc->group || desc->speed_parameter || desc->time_parameter)
        hash = SN_HASH_NUMBERS(hash, state->group, state->speed_parameter, state->time_parameter);
    for (int i = 0; i < desc->variation_count; i++)
        hash = sn_hash_number(sn_hash_string(hash, desc->variations[i].clip), desc->variations[i].weight);
    for (int i = 0; i < desc->marker_count; i++)
        hash = sn_hash_string(hash, desc->markers[i]);
    for (int i = 0; i < state->branch_count; i++) {
        const sn_branch *b = &state->branches[i];
        hash = sn_hash_string(sn_hash_string(hash, b->desc.name), b->desc.clip);
        hash = SN_HASH_NUMBERS(hash, b->speed, b->parent, b->x, b->y, b->weight, b->desc.tree, b->desc.empty,
                               b->desc.point[0], b->desc.point[1]);
        if (b->desc.mirror)
            hash = sn_hash_string(hash, "mirror");
    }
    return hash;
}

static uint64_t hash_transition(uint64_t hash, const sn_transition *transition) {
    const sinew_transition_desc *desc = &transition->desc;
    hash = SN_HASH_NUMBERS(hash, transition->from, transition->to, desc->fade, desc->exit_time, desc->offset,
                           desc->priority, desc->interruption, desc->to_self, desc->inertial);
    if (transition->windowed || desc->group || desc->easing || desc->interrupt || desc->on_exit)
        hash = SN_HASH_NUMBERS(hash, desc->window[0], desc->window[1], transition->scope, desc->easing, desc->interrupt,
                               desc->on_exit);
    for (int i = 0; i < desc->condition_count; i++)
        hash = SN_HASH_NUMBERS(hash, transition->tests[i].parameter, desc->conditions[i].predicate,
                               desc->conditions[i].value);
    return hash;
}

/* Leaves out what only gives the state its first values, since a snapshot holds those itself. */
static uint64_t fingerprint(const sinew_graph *graph) {
    uint64_t hash = sn_hash_number(sn_hash_string(0, graph->root_node), graph->root_parts);
    for (int i = 0; i < graph->parameter_names.count; i++) {
        const sinew_parameter_desc *parameter = &graph->parameters[i];
        hash = sn_hash_number(sn_hash_string(hash, parameter->name), parameter->type);
        if (parameter->lapse + parameter->smoothing > 0)
            hash = sn_hash_number(hash, parameter->lapse + parameter->smoothing);
    }
    for (int l = 0; l < graph->layer_names.count; l++) {
        const sn_graph_layer *layer = &graph->layers[l];
        hash = sn_hash_string(sn_hash_string(hash, layer->desc.name), layer->desc.reference_clip);
        hash = SN_HASH_NUMBERS(hash, layer->desc.reference_time, layer->default_state);
        if (layer->desc.weight_parameter)
            hash = sn_hash_number(hash, layer->weight_parameter);
        for (int i = 0; i < layer->desc.target_count; i++)
            hash = sn_hash_number(sn_hash_string(hash, layer->desc.targets[i].target), layer->target_parameters[i]);
        for (int i = 0; i < layer->group_names.count; i++)
            hash = SN_HASH_NUMBERS(hash, layer->groups[i].parent, layer->groups[i].entry);
        for (int i = 0; i < layer->state_names.count; i++)
            hash = hash_state(hash, &layer->states[i]);
        for (int i = 0; i < layer->transition_count; i++)
            hash = hash_transition(hash, &layer->transitions[i]);
    }
    for (int i = 0; i < graph->constraint_names.count; i++)
        hash = sn_hash_constraint(hash, &graph->constraints[i]);
    for (int i = 0; i < graph->modifier_count; i++) {
        const sn_graph_modifier *modifier = &graph->modifiers[i];
        hash = modifier->kind->hash(sn_hash_string(hash, modifier->kind->name), modifier->desc);
    }
    for (int i = 0; i < graph->mirror_pair_count; i++)
        hash = sn_hash_string(sn_hash_string(hash, graph->mirror_pairs[i].left), graph->mirror_pairs[i].right);
    return sn_hash_clip_parts(hash, graph);
}

enum {
    MOST_BANDED = 12 /* children. A larger tree finds its bands as it needs them */
};

/* Nearest first, as those are the likeliest to leave the child no weight, which ends the search. */
static void list_bands(sn_branch *branches, int child, bool polar, sn_band *bands) {
    branches[child].bands = bands;
    int count = 0;
    for (int i = branches[branches[child].parent].first_child; i; i = branches[i].next_sibling) {
        if (i == child)
            continue;
        const sn_band band = sn_band_between(&branches[child], &branches[i], polar);
        int place = count++;
        for (; place && bands[place - 1].squared > band.squared; place--)
            bands[place] = bands[place - 1];
        bands[place] = band;
    }
}

static sinew_status band_trees(const sn_graph_layer *layer, sn_arena *arena, sinew_error *error) {
    for (int index = 0; index < layer->state_names.count; index++) {
        const sn_state *state = &layer->states[index];
        for (int child = 1; child < state->branch_count; child++) {
            const sn_branch *tree = &state->branches[state->branches[child].parent];
            const bool polar = tree->desc.tree == SINEW_TREE_2D_DIRECTIONAL;
            int count = 0;
            for (int i = tree->first_child; i && count <= MOST_BANDED; i = state->branches[i].next_sibling)
                count++;
            if (count > MOST_BANDED || !(polar || tree->desc.tree == SINEW_TREE_2D_CARTESIAN))
                continue;
            sn_band *bands = SN_TAKE(arena, sn_band, count);
            if (!bands)
                return sn_fail_memory(error);
            list_bands(state->branches, child, polar, bands);
        }
    }
    return SINEW_OK;
}

sinew_status sn_graph_finish(sinew_graph_builder *builder, sinew_graph **graph, sinew_error *error) {
    for (int l = 0; l < builder->graph.layer_names.count; l++) {
        sn_graph_layer *layer = &builder->graph.layers[l];
        sinew_status status = sn_rank_transitions(layer, sn_builder_arena(builder), error);
        if (SN_SHORTCUTS && status == SINEW_OK)
            status = band_trees(layer, sn_builder_arena(builder), error);
        if (status != SINEW_OK) {
            sn_error_prefix(error, "layer \"%.200s\"", layer->desc.name);
            sinew_graph_builder_destroy(builder);
            return status;
        }
    }
    builder->graph.fingerprint = fingerprint(&builder->graph);
    *graph = &builder->graph;
    return SINEW_OK;
}

sinew_status sinew_graph_build(const sinew_graph_builder *builder, sinew_graph **graph, sinew_error *error) {
    if (!builder || !graph)
        return sn_fail_null(error, builder ? "graph" : "builder");
    if (!builder->graph.layer_names.count)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a graph needs at least one layer");
    sinew_graph_builder *copy;
    SN_TRY(sn_graph_edit(&builder->graph, &builder->graph.asset.arena.allocator, &copy, error));
    return sn_graph_finish(copy, graph, error);
}
