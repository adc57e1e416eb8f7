/* Copying a graph, and finishing one: ranking its transitions and taking its fingerprint. */
#include "asset/graph_modifiers.h"

#include <stdlib.h>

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

static int compare_transitions(const void *left, const void *right) {
    const sn_transition *a = *(const sn_transition *const *)left;
    const sn_transition *b = *(const sn_transition *const *)right;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    if (a->desc.priority != b->desc.priority)
        return a->desc.priority < b->desc.priority ? -1 : 1;
    return a < b ? -1 : a > b;
}

static int default_state(const sn_graph_layer *layer) {
    if (layer->start && layer->start->to != SN_END)
        return layer->start->to;
    for (int i = 0; i < layer->state_names.count; i++)
        if (layer->states[i].desc.is_default)
            return i;
    return layer->state_names.count ? 0 : -1;
}

static bool rank_transitions(sn_graph_layer *layer, sn_arena *arena) {
    layer->ranked = SN_TAKE(arena, const sn_transition *, layer->transition_count);
    if (!layer->ranked)
        return false;
    for (int i = 0; i < layer->transition_count; i++)
        layer->ranked[i] = &layer->transitions[i];
    qsort(layer->ranked, (size_t)layer->transition_count, sizeof(const sn_transition *), compare_transitions);
    for (int i = layer->transition_count - 1; i >= 0; i--) {
        const sn_transition *transition = layer->ranked[i];
        layer->inertial |= transition->desc.inertial;
        if (transition->from == SN_START) {
            layer->start = transition;
        } else {
            sn_exits *exits = transition->from == SN_ANY ? &layer->any : &layer->states[transition->from].exits;
            *exits = (sn_exits){i, exits->count + 1};
        }
    }
    layer->default_state = default_state(layer);
    for (int i = 0; i < layer->transition_count; i++)
        if (layer->transitions[i].to == SN_END)
            layer->transitions[i].to = layer->default_state;
    return true;
}

static uint64_t hash_state(uint64_t hash, const sn_state *state) {
    const sinew_state_desc *desc = &state->desc;
    hash = SN_HASH_NUMBERS(hash, state->speed, desc->once, desc->unsynchronized, desc->reference_time);
    hash = sn_hash_string(hash, desc->reference_clip);
    /* A later field counts only when it is set, so that stored snapshots keep fitting. */
    if (desc->pose)
        hash = sn_hash_string(hash, "pose");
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
    for (int i = 0; i < desc->condition_count; i++)
        hash =
            SN_HASH_NUMBERS(hash, transition->parameters[i], desc->conditions[i].predicate, desc->conditions[i].value);
    return hash;
}

/* Leaves out what only gives the state its first values, since a snapshot holds those itself. */
static uint64_t fingerprint(const sinew_graph *graph) {
    uint64_t hash = sn_hash_number(sn_hash_string(0, graph->root_node), graph->root_parts);
    for (int i = 0; i < graph->parameter_names.count; i++)
        hash = sn_hash_number(sn_hash_string(hash, graph->parameters[i].name), graph->parameters[i].type);
    for (int l = 0; l < graph->layer_names.count; l++) {
        const sn_graph_layer *layer = &graph->layers[l];
        hash = sn_hash_string(sn_hash_string(hash, layer->desc.name), layer->desc.reference_clip);
        hash = SN_HASH_NUMBERS(hash, layer->desc.reference_time, layer->default_state);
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
    return hash;
}

sinew_status sn_graph_finish(sinew_graph_builder *builder, sinew_graph **graph, sinew_error *error) {
    for (int l = 0; l < builder->graph.layer_names.count; l++) {
        if (!rank_transitions(&builder->graph.layers[l], &builder->graph.asset.arena)) {
            sinew_graph_builder_destroy(builder);
            return sn_fail_memory(error);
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
