/* A finished graph's life and queries. */
#include "asset/graph.h"

sinew_graph *sinew_graph_retain(const sinew_graph *graph) {
    return sn_asset_retain(graph);
}

void sn_graph_free(const sinew_graph *graph) {
    for (int i = 0; i < graph->clip_count; i++)
        sinew_clip_release(graph->clips[i]);
    sn_asset_free(graph);
}

void sinew_graph_release(const sinew_graph *graph) {
    if (sn_asset_drop(graph))
        sn_graph_free(graph);
}

static bool within(int index, int count) {
    return index >= 0 && index < count;
}

int sinew_graph_parameter_count(const sinew_graph *graph) {
    return graph ? graph->parameter_names.count : 0;
}

const sinew_parameter_desc *sinew_graph_parameter(const sinew_graph *graph, int parameter) {
    return within(parameter, sinew_graph_parameter_count(graph)) ? &graph->parameters[parameter] : NULL;
}

int sinew_graph_layer_count(const sinew_graph *graph) {
    return graph ? graph->layer_names.count : 0;
}

const sinew_layer_desc *sinew_graph_layer(const sinew_graph *graph, int layer, float *weight) {
    if (!within(layer, sinew_graph_layer_count(graph)))
        return NULL;
    if (weight)
        *weight = graph->layers[layer].weight;
    return &graph->layers[layer].desc;
}

int sinew_graph_state_count(const sinew_graph *graph, int layer) {
    return sinew_graph_layer(graph, layer, NULL) ? graph->layers[layer].state_names.count : 0;
}

const sinew_state_desc *sinew_graph_state(const sinew_graph *graph, int layer, int state, double *speed) {
    if (!within(state, sinew_graph_state_count(graph, layer)))
        return NULL;
    if (speed)
        *speed = graph->layers[layer].states[state].speed;
    return &graph->layers[layer].states[state].desc;
}

int sinew_graph_default_state(const sinew_graph *graph, int layer) {
    return sinew_graph_layer(graph, layer, NULL) ? graph->layers[layer].default_state : -1;
}

int sinew_graph_group_count(const sinew_graph *graph, int layer) {
    return sinew_graph_layer(graph, layer, NULL) ? graph->layers[layer].group_names.count : 0;
}

const sinew_group_desc *sinew_graph_group(const sinew_graph *graph, int layer, int group, int *default_state) {
    if (!within(group, sinew_graph_group_count(graph, layer)))
        return NULL;
    if (default_state)
        *default_state = graph->layers[layer].groups[group].default_state;
    return &graph->layers[layer].groups[group].desc;
}

int sinew_graph_child_count(const sinew_graph *graph, int layer, int state) {
    return sinew_graph_state(graph, layer, state, NULL) ? graph->layers[layer].states[state].branch_count - 1 : 0;
}

const sinew_child_desc *sinew_graph_child(const sinew_graph *graph, int layer, int state, int child, int *parent,
                                          double *speed) {
    if (!within(child, sinew_graph_child_count(graph, layer, state)))
        return NULL;
    const sn_branch *branch = &graph->layers[layer].states[state].branches[child + 1];
    if (parent)
        *parent = branch->parent - 1;
    if (speed)
        *speed = branch->speed;
    return &branch->desc;
}

int sinew_graph_transition_count(const sinew_graph *graph, int layer) {
    return sinew_graph_layer(graph, layer, NULL) ? graph->layers[layer].transition_count : 0;
}

const sinew_transition_desc *sinew_graph_transition(const sinew_graph *graph, int layer, int transition) {
    const bool exists = within(transition, sinew_graph_transition_count(graph, layer));
    return exists ? &graph->layers[layer].transitions[transition].desc : NULL;
}

int sinew_graph_constraint_count(const sinew_graph *graph) {
    return graph ? graph->constraint_names.count : 0;
}

const sinew_constraint_desc *sinew_graph_constraint(const sinew_graph *graph, int constraint) {
    return within(constraint, sinew_graph_constraint_count(graph)) ? &graph->constraints[constraint] : NULL;
}

int sinew_graph_mirror_pair_count(const sinew_graph *graph) {
    return graph ? graph->mirror_pair_count : 0;
}

const sinew_mirror_pair *sinew_graph_mirror_pair(const sinew_graph *graph, int pair) {
    return within(pair, sinew_graph_mirror_pair_count(graph)) ? &graph->mirror_pairs[pair] : NULL;
}

int sinew_graph_clip_set_count(const sinew_graph *graph) {
    return graph ? graph->clip_set_names.count : 0;
}

const sinew_clip_set_desc *sinew_graph_clip_set(const sinew_graph *graph, int set) {
    return within(set, sinew_graph_clip_set_count(graph)) ? &graph->clip_sets[set].desc : NULL;
}

int sinew_graph_clip_count(const sinew_graph *graph) {
    return graph ? graph->clip_count : 0;
}

const sinew_clip *sinew_graph_clip(const sinew_graph *graph, int clip) {
    return within(clip, sinew_graph_clip_count(graph)) ? graph->clips[clip] : NULL;
}

int sinew_graph_clip_events_count(const sinew_graph *graph) {
    return graph ? graph->clip_event_names.count : 0;
}

const sinew_clip_events_desc *sinew_graph_clip_events(const sinew_graph *graph, int index) {
    return within(index, sinew_graph_clip_events_count(graph)) ? &graph->clip_events[index] : NULL;
}

int sinew_graph_warp_count(const sinew_graph *graph) {
    return graph ? graph->warp_names.count : 0;
}

const sinew_warp_desc *sinew_graph_warp(const sinew_graph *graph, int warp) {
    return within(warp, sinew_graph_warp_count(graph)) ? &graph->warps[warp] : NULL;
}

const char *sinew_graph_root_motion(const sinew_graph *graph, unsigned *parts) {
    if (parts)
        *parts = graph ? graph->root_parts : 0;
    return graph ? graph->root_node : NULL;
}
