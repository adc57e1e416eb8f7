/* Binding a graph: what each layer needs, and where its parts lie in the state block. */
#include "control/machine.h"

#include "asset/mirrored.h"
#include "base/error.h"
#include "control/library.h"
#include "control/root_motion.h"

/* Adds a part to the state block, and gives its offset. */
static size_t reserve(sn_machine *machine, int count, size_t size) {
    const size_t offset = machine->size;
    machine->size += sn_align((size_t)count * size, sizeof(double));
    return offset;
}

static sinew_status list_clocked(sn_machine *machine, sn_arena *arena, sinew_error *error) {
    const sinew_parameter_desc *parameters = machine->graph->parameters;
    const int count = machine->graph->parameter_names.count;
    bool any = false;
    for (int i = 0; i < count; i++)
        any |= parameters[i].lapse + parameters[i].smoothing > 0;
    if (!any)
        return SINEW_OK;
    int *clocked = SN_TAKE(arena, int, count);
    int *clock_of = SN_TAKE(arena, int, count);
    if (!clocked || !clock_of)
        return sn_fail_memory(error);
    for (int i = 0; i < count; i++) {
        clock_of[i] = parameters[i].lapse + parameters[i].smoothing > 0 ? machine->clocked_count++ : -1;
        if (clock_of[i] >= 0)
            clocked[clock_of[i]] = i;
    }
    machine->clocked = clocked;
    machine->clock_of = clock_of;
    return SINEW_OK;
}

static bool has_clock(const sn_machine *machine, const char *name, int parameter) {
    return name && machine->clock_of[parameter] >= 0;
}

static bool reads_clocked(const sn_machine *machine, const sn_bound_layer *bound) {
    const sn_graph_layer *layer = bound->source;
    bool reads = has_clock(machine, layer->desc.weight_parameter, layer->weight_parameter);
    for (int i = 0; i < layer->state_names.count; i++) {
        const sn_state *state = &layer->states[i];
        reads |= has_clock(machine, state->desc.speed_parameter, state->speed_parameter) ||
                 has_clock(machine, state->desc.time_parameter, state->time_parameter);
    }
    for (int i = 0; i < bound->tree_parameter_count; i++)
        reads |= machine->clock_of[bound->tree_parameters[i]] >= 0;
    for (int i = 0; i < layer->transition_count; i++)
        for (int k = 0; k < layer->transitions[i].desc.condition_count; k++)
            reads |= machine->clock_of[layer->transitions[i].tests[k].parameter] >= 0;
    return reads;
}

/* Lists what a name drives into `values`, unless that is NULL, and returns how many there are. */
static int list_values(const sinew_rig *rig, const char *name, int parameter, sn_driven_value *values) {
    const int number = sn_names_find(&rig->target_names, name);
    const int expression = sn_rig_expression_value(rig, name);
    int count = expression >= 0;
    const int *weights = number >= 0 ? sn_rig_weights_named(rig, number, -1, &count) : &expression;
    for (int i = 0; values && i < count; i++)
        values[i] = (sn_driven_value){weights[i], parameter};
    return count;
}

static sinew_status bind_targets(const sn_binder *b, sn_bound_layer *layer, sinew_error *error) {
    const sinew_rig *rig = b->desc->rig;
    const sinew_layer_desc *desc = &layer->source->desc;
    size_t total = 0;
    for (int i = 0; i < desc->target_count; i++) {
        const int count = list_values(rig, desc->targets[i].target, 0, NULL);
        if (!count)
            return sn_fail_name("morph target", desc->targets[i].target, rig->target_names.names,
                                rig->target_names.count, error);
        total += (size_t)count;
    }
    if (!total)
        return SINEW_OK;
    if (total > (size_t)rig->value_count)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "it drives a morph target twice");
    sn_driven_value *values = SN_TAKE(b->arena, sn_driven_value, total);
    if (!values)
        return sn_fail_memory(error);
    for (int i = 0; i < desc->target_count; i++)
        layer->value_count +=
            list_values(rig, desc->targets[i].target, layer->source->target_parameters[i], values + layer->value_count);
    layer->values = values;
    return SINEW_OK;
}

static void list_once(int *list, int *count, const char *name, int parameter) {
    for (int i = 0; name && i < *count; i++)
        if (list[i] == parameter)
            return;
    if (name)
        list[(*count)++] = parameter;
}

static sinew_status plan_cache(const sn_binder *b, sn_machine *machine, sn_bound_layer *layer, sinew_error *error) {
    int most_branches = 0;
    for (int i = 0; i < layer->state_count; i++)
        if (sn_state_mixes(&layer->states[i]))
            most_branches = SN_MAX(most_branches, layer->states[i].branch_count);
    if (!most_branches)
        return SINEW_OK;
    int *list = SN_TAKE(b->arena, int, machine->graph->parameter_names.count);
    if (!list)
        return sn_fail_memory(error);
    for (int i = 0; i < layer->source->state_names.count; i++) {
        const sn_state *state = &layer->source->states[i];
        for (const sn_branch *branch = state->branches; branch < state->branches + state->branch_count; branch++) {
            list_once(list, &layer->tree_parameter_count, branch->desc.parameter_x, branch->x);
            list_once(list, &layer->tree_parameter_count, branch->desc.parameter_y, branch->y);
            list_once(list, &layer->tree_parameter_count, branch->desc.parameter, branch->weight);
        }
    }
    layer->tree_parameters = list;
    machine->caches_size += sn_align(sn_mix_cache_size(layer->tree_parameter_count, most_branches), sizeof(double));
    layer->cache_offset = machine->caches_size;
    return SINEW_OK;
}

static sinew_status bind_layer(const sn_binder *b, sn_machine *machine, sn_bound_layer *layer, sinew_error *error) {
    const sn_graph_layer *source = layer->source;
    sn_bound_state *states;
    SN_TRY(sn_bind_states(b, layer, &states, error));
    SN_TRY(plan_cache(b, machine, layer, error));
    const bool inertial = source->inertial || b->desc->inertial;
    bool input = false;
    layer->driven = source->weight_parameter >= 0;
    for (int i = 0; i < layer->state_count; i++) {
        input |= states[i].host_pose;
        layer->driven |= states[i].driven;
    }
    machine->driven |= layer->driven;
    layer->clocked = machine->clocked_count && reads_clocked(machine, layer);
    const bool quiet = !inertial && !input && !layer->driven && !layer->clocked && !b->desc->library->spanned_count;
    layer->direct_just_ticks = quiet && !source->any.count && !machine->root;
    int most_leaves = 1;
    for (sn_bound_state *state = states; state < states + layer->state_count; state++) {
        state->has_exits = state->exits.count || source->any.count;
        const int clocks = state->timing == SN_OWN_CLOCKS ? state->leaf_count : state->timing == SN_MARKER_CLOCK;
        layer->clock_count = SN_MAX(layer->clock_count, clocks);
        most_leaves = SN_MAX(most_leaves, state->leaf_count);
        if (machine->root)
            SN_TRY(sn_root_motion_prepare(machine->root, state, error));
        state->just_ticks = quiet && state->timing == SN_SHARED_CLOCK && !state->has_events && !state->travel;
    }
    machine->most_samples += SN_SLOTS * most_leaves + SN_SHOTS;
    layer->clocks_offset = reserve(machine, layer->clock_count * SN_SLOTS, sizeof(double));
    layer->inertia_offset = inertial ? reserve(machine, 1, sizeof(sn_inertia_clock)) : 0;
    layer->input_offset = input ? reserve(machine, 1, sizeof(sn_input_clock)) : 0;
    return bind_targets(b, layer, error);
}

/* These follow all that version 1 of the snapshot format had. */
static void reserve_later_parts(sn_machine *machine, sn_bound_layer *layers, bool spans) {
    const int count = machine->layer_count;
    machine->starts_offset = reserve(machine, count, sizeof(sn_fade_starts));
    machine->ways_offset = reserve(machine, count, sizeof(sn_way_starts));
    machine->parameter_clocks_offset = reserve(machine, machine->clocked_count, sizeof(sn_parameter_clock));
    machine->warps_offset = reserve(machine, machine->graph->warp_names.count, sizeof(sn_warp));
    machine->spans_offset = spans ? reserve(machine, count * SN_SPAN_HOLDERS, sizeof(sn_open_spans)) : 0;
    for (int i = 0; machine->root && i < count; i++)
        layers[i].momentum_offset = layers[i].inertia_offset ? reserve(machine, 1, sizeof(sn_momentum)) : 0;
}

sinew_status sn_machine_bind(sn_machine *machine, const sn_machine_desc *desc, sn_arena *arena, sinew_error *error) {
    const sinew_graph *graph = desc->graph;
    sn_mirror_key mirror_key = {0};
    const sn_binder b = {desc, arena, &mirror_key};
    sn_bound_layer *layers = SN_TAKE(arena, sn_bound_layer, graph->layer_names.count);
    if (!layers)
        return sn_fail_memory(error);
    *machine = (sn_machine){.layers = layers,
                            .layer_count = graph->layer_names.count,
                            .graph = graph,
                            .direct = desc->library->direct,
                            .clip_count = desc->library->count,
                            .size = sizeof(sn_control)};
    reserve(machine, graph->parameter_names.count, sizeof(sn_parameter));
    machine->layers_offset = reserve(machine, machine->layer_count, sizeof(sn_layer_state));
    SN_TRY(list_clocked(machine, arena, error));
    if (graph->root_node)
        SN_TRY_AT(sn_root_motion_bind(&machine->root, desc, arena, error), error, "root motion");
    for (int i = 0; i < machine->layer_count; i++) {
        layers[i].source = &graph->layers[i];
        SN_TRY_AT(bind_layer(&b, machine, &layers[i], error), error, "layer \"%.200s\"", graph->layers[i].desc.name);
    }
    reserve_later_parts(machine, layers, desc->library->spanned_count > 0);
    return SINEW_OK;
}
