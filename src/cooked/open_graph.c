/* The graph, which goes through the builder again, and the animator's settings. */
#include "asset/graph.h"
#include "cooked/reader.h"

static sinew_status add_state(sinew_graph_builder *builder, const sn_cooked_state *state, sinew_error *error) {
    SN_TRY(sinew_graph_add_state(builder, &state->desc, state->speed, error));
    for (int i = 0; i < state->child_count; i++) {
        const sn_cooked_child *child = &state->children[i];
        SN_TRY(sinew_graph_add_child(builder, child->parent, &child->desc, child->speed, NULL, error));
    }
    return SINEW_OK;
}

static sinew_status add_layer(sinew_graph_builder *builder, const sn_cooked_layer *layer, sinew_error *error) {
    SN_TRY(sinew_graph_add_layer(builder, &layer->desc, layer->weight, error));
    for (int i = 0; i < layer->group_count; i++)
        SN_TRY_AT(sinew_graph_add_group(builder, &layer->groups[i], error), error, "group %d", i);
    for (int i = 0; i < layer->state_count; i++)
        SN_TRY_AT(add_state(builder, &layer->states[i], error), error, "state %d", i);
    for (int i = 0; i < layer->transition_count; i++)
        SN_TRY_AT(sinew_graph_add_transition(builder, &layer->transitions[i], error), error, "transition %d", i);
    return SINEW_OK;
}

static sinew_status add_all(sinew_graph_builder *builder, const sn_cooked_graph *graph, sinew_error *error) {
    for (int i = 0; i < graph->parameter_count; i++)
        SN_TRY(sinew_graph_add_parameter(builder, &graph->parameters[i], error));
    for (int i = 0; i < graph->layer_count; i++)
        SN_TRY_AT(add_layer(builder, &graph->layers[i], error), error, "layer %d", i);
    for (int i = 0; i < graph->constraint_count; i++)
        SN_TRY(sinew_graph_add_constraint(builder, &graph->constraints[i], error));
    for (int i = 0; i < graph->clip_set_count; i++)
        SN_TRY(sinew_graph_add_clip_set(builder, &graph->clip_sets[i], error));
    for (int i = 0; i < graph->warp_count; i++)
        SN_TRY(sinew_graph_add_warp(builder, &graph->warps[i], error));
    for (int i = 0; i < graph->mirror_pair_count; i++)
        SN_TRY(sinew_graph_add_mirror_pair(builder, graph->mirror_pairs[i].left, graph->mirror_pairs[i].right, error));
    if (graph->feet)
        SN_TRY_AT(sinew_graph_add_feet(builder, graph->feet, error), error, "feet");
    SN_TRY_AT(sinew_graph_set_springs(builder, graph->springs, error), error, "springs");
    for (int i = 0; i < graph->expression_count; i++)
        SN_TRY(sinew_graph_add_expression(builder, &graph->expressions[i], error));
    for (int i = 0; i < graph->corrective_count; i++)
        SN_TRY(sinew_graph_add_corrective(builder, &graph->correctives[i], error));
    if (graph->gaze)
        SN_TRY(sinew_graph_set_gaze(builder, graph->gaze, error));
    return sinew_graph_set_root_motion(builder, graph->root_node, (unsigned)graph->root_parts, error);
}

static sinew_status read_graph(sn_opener *opener, sn_section section, sinew_animator_options *settings) {
    sn_cooked_graph stored;
    const uint64_t spent = opener->spent;
    SN_TRY(sn_cooked_read_section(opener, section, &stored));
    /* The builder's items are larger than the records, and its arrays leave copies behind as they double. */
    SN_TRY(sn_cooked_spend(opener, opener->spent - spent, 8));
    *settings = stored.settings;
    if (!stored.layer_count)
        return SINEW_OK;
    sinew_graph_builder *builder;
    SN_TRY(sinew_graph_builder_create(&opener->options.allocator, &builder, opener->error));
    const sinew_status status = add_all(builder, &stored, opener->error);
    if (status != SINEW_OK) {
        sinew_graph_builder_destroy(builder);
        return status;
    }
    sinew_graph *graph;
    SN_TRY(sn_graph_finish(builder, &graph, opener->error));
    settings->graph = graph;
    return SINEW_OK;
}

sinew_status sn_cooked_open_graph(sn_opener *opener) {
    opener->model.animator_options = &opener->animator;
    return read_graph(opener, SN_SECTION_GRAPH, &opener->animator);
}

sinew_status sn_cooked_open_own(sn_opener *opener) {
    sinew_animator_options holder;
    SN_TRY(read_graph(opener, SN_SECTION_OWN, &holder));
    opener->model.own = holder.graph;
    return SINEW_OK;
}
