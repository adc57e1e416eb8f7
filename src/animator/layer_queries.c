/* What a layer is doing. */
#include "animator/input.h"
#include "control/open_spans.h"
#include "control/samples.h"

/* False if there is no such layer. */
static bool open_layer(const sinew_animator *animator, int index, sn_layer *layer) {
    if (index < 0 || index >= sinew_animator_layer_count(animator))
        return false;
    *layer = sn_body_layer(&animator->body, index);
    return true;
}

/* NULL also at START. */
static const sn_slot *open_active(const sinew_animator *animator, int index, sn_layer *layer) {
    return open_layer(animator, index, layer) ? sn_active_slot(layer) : NULL;
}

int sinew_animator_layer_count(const sinew_animator *animator) {
    return animator ? animator->body.definition->machine.layer_count : 0;
}

int sinew_animator_find_layer(const sinew_animator *animator, const char *name, sinew_error *error) {
    return sn_names_require(animator ? &sinew_animator_graph(animator)->layer_names : NULL, "layer", name, error);
}

int sinew_layer_find_state(const sinew_animator *animator, int layer, const char *name, sinew_error *error) {
    if (sn_check_layer(animator, layer, error) != SINEW_OK)
        return -1;
    const sn_graph_layer *source = &sinew_animator_graph(animator)->layers[layer];
    if (name && strcmp(name, "END") == 0 && source->default_state >= 0)
        return source->default_state;
    const int state = sn_require_end(source, name, error);
    if (state <= SN_FIRST_GROUP)
        return source->groups[sn_group_end(state)].default_state;
    if (state < 0)
        sn_error_prefix(error, "layer \"%.200s\"", source->desc.name);
    return state;
}

const char *sinew_layer_name(const sinew_animator *animator, int layer) {
    sn_layer own;
    return open_layer(animator, layer, &own) ? own.bound->source->desc.name : NULL;
}

float sinew_layer_weight(const sinew_animator *animator, int layer) {
    sn_layer own;
    return open_layer(animator, layer, &own) ? (float)own.state->weight : 0;
}

const sinew_mask *sinew_layer_mask(const sinew_animator *animator, int layer) {
    sn_layer own;
    return open_layer(animator, layer, &own) ? animator->body.masks[layer] : NULL;
}

sinew_blend sinew_layer_blend(const sinew_animator *animator, int layer) {
    sn_layer own;
    return open_layer(animator, layer, &own) ? (sinew_blend)own.state->blend : SINEW_BLEND_OVERWRITE;
}

bool sinew_layer_paused(const sinew_animator *animator, int layer) {
    sn_layer own;
    return open_layer(animator, layer, &own) && own.state->paused;
}

float sinew_layer_rate(const sinew_animator *animator, int layer) {
    sn_layer own;
    const sn_slot *active = open_active(animator, layer, &own);
    return active ? active->rate : 0;
}

int sinew_layer_one_shot(const sinew_animator *animator, int layer) {
    sn_layer own;
    for (int i = open_layer(animator, layer, &own) ? own.state->shot_count - 1 : -1; i >= 0; i--)
        if (own.state->shots[i].until > 0)
            return own.state->shots[i].slot.state;
    return -1;
}

const char *sinew_layer_state(const sinew_animator *animator, int layer) {
    sn_layer own;
    if (!open_layer(animator, layer, &own))
        return NULL;
    return own.state->count ? sn_slot_state(&own, sn_active_slot(&own))->name : "START";
}

int sinew_layer_state_index(const sinew_animator *animator, int layer) {
    sn_layer own;
    const sn_slot *active = open_active(animator, layer, &own);
    return active && !(active->flags & SN_DIRECT) ? sn_slot_state(&own, active)->base : -1;
}

int sinew_animator_find_tag(const sinew_animator *animator, const char *name, sinew_error *error) {
    return sn_names_require(animator ? &sinew_animator_graph(animator)->tag_names : NULL, "tag or group", name, error);
}

bool sinew_layer_is_in(const sinew_animator *animator, int layer, int tag) {
    const int state = sinew_layer_state_index(animator, layer);
    const sinew_graph *graph = sinew_animator_graph(animator);
    return state >= 0 && tag >= 0 && tag < graph->tag_names.count &&
           sn_state_has_tag(&graph->layers[layer], state, graph->tag_names.names[tag]);
}

int sinew_layer_open_events(const sinew_animator *animator, int layer, const sinew_event_desc **events, int capacity) {
    sn_layer own;
    return open_layer(animator, layer, &own) ? sn_spans_list(&own, events, capacity) : 0;
}

const char *sinew_layer_previous_state(const sinew_animator *animator, int layer) {
    sn_layer own;
    if (!open_layer(animator, layer, &own))
        return NULL;
    if (own.state->previous_kind == SN_PREVIOUS_START)
        return "START";
    return (own.state->previous_kind == SN_PREVIOUS_DIRECT ? own.machine->direct
                                                           : own.bound->states)[own.state->previous]
        .name;
}

double sinew_layer_progress(const sinew_animator *animator, int layer) {
    sn_layer own;
    const sn_slot *active = open_active(animator, layer, &own);
    return active ? active->passes + fmax(active->phase, 0) : 0;
}

double sinew_layer_duration(const sinew_animator *animator, int layer) {
    sn_layer own;
    const sn_slot *active = open_active(animator, layer, &own);
    if (!active)
        return 0;
    sn_mix mix;
    sn_weigh(&own, sn_slot_state(&own, active), &mix);
    return mix.length;
}

double sinew_layer_cursor(const sinew_animator *animator, int layer) {
    sn_layer own;
    return open_active(animator, layer, &own) ? sn_layer_cursor(&own) : 0;
}

double sinew_layer_time(const sinew_animator *animator, int layer) {
    return sinew_layer_cursor(animator, layer) * sinew_layer_duration(animator, layer);
}

double sinew_layer_fade_progress(const sinew_animator *animator, int layer) {
    sn_layer own;
    if (!open_layer(animator, layer, &own))
        return 0;
    return own.state->fade_time > 0 ? own.state->fade_elapsed / own.state->fade_time : 1;
}

float sinew_layer_child_weight(const sinew_animator *animator, int layer, int state, int child) {
    sn_layer own;
    if (!open_layer(animator, layer, &own) || !sinew_graph_child(own.machine->graph, layer, state, child, NULL, NULL))
        return 0;
    sn_mix mix;
    sn_weigh(&own, &own.bound->states[sn_variant(&own, state, 0)], &mix);
    return (float)mix.weights[child + 1];
}

/* Into the workspace's samples. */
static int list_samples(const sinew_animator *animator, int layer, sn_stack_scratch *stack, sn_workspace *workspace) {
    sn_layer own;
    if (!open_layer(animator, layer, &own))
        return 0;
    sn_animator_workspace(animator, stack, workspace);
    return (int)(sn_list_layer(own, workspace->samples) - workspace->samples);
}

int sinew_layer_playing_clips(const sinew_animator *animator, int layer, sinew_playing *clips, int capacity) {
    sn_stack_scratch stack;
    sn_workspace workspace;
    const int count = list_samples(animator, layer, &stack, &workspace);
    int listed = 0;
    for (int i = 0; i < count; i++) {
        const sn_sample *sample = &workspace.samples[i];
        if (sample->index != SN_HOST_POSE && listed++ < capacity && clips)
            clips[listed - 1] = (sinew_playing){sample->index, sample->time, sample->weight};
    }
    return listed;
}

float sinew_layer_influence(const sinew_animator *animator, int layer, int node) {
    sn_stack_scratch stack;
    sn_workspace workspace;
    const int count = list_samples(animator, layer, &stack, &workspace);
    if (!count || !sinew_rig_node(animator->pose.rig, node))
        return 0;
    const unsigned given =
        animator->body.definition->parts[layer].input ? sn_input_parts(&animator->body, layer, node) : 0;
    float cover = 0;
    for (int channel = 0; channel < SN_CHANNELS; channel++)
        cover = fmaxf(cover, sn_samples_cover(workspace.samples, count, animator->pose.rig->lanes[node], channel,
                                              given >> channel & 1));
    return fminf(cover, 1) * sinew_layer_weight(animator, layer) *
           sinew_mask_node_weight(animator->body.masks[layer], node);
}
