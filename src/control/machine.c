#include "control/machine.h"

#include "asset/mirrored.h"
#include "base/error.h"
#include "control/library.h"
#include "control/root_motion.h"

#include <math.h>

typedef struct binder {
    const sn_machine_desc *desc;
    sn_arena *arena;
    sn_mirror_key *mirror_key; /* 0 until a clip has been mirrored */
} binder;

static sinew_status bind_reference(const binder *b, const char *name, double time, const sn_reference **reference,
                                   sinew_error *error) {
    if (!name)
        return SINEW_OK;
    const int clip = sn_library_require(b->desc->library, name, error);
    if (clip < 0) {
        sn_error_prefix(error, "the reference pose");
        return SINEW_ERROR_NOT_FOUND;
    }
    *reference = sn_reference_create(b->desc->library->clips[clip], time, b->arena);
    return *reference ? SINEW_OK : sn_fail_memory(error);
}

/* False unless the clip has every marker, and they come round in order. */
static bool find_markers(const sinew_state_desc *desc, const sn_leaf *leaf, double *phases) {
    const sinew_clip *clip = leaf->clip;
    for (int m = 0; m < desc->marker_count; m++) {
        int event = 0;
        while (event < clip->event_count && strcmp(clip->events[event].name, desc->markers[m]) != 0)
            event++;
        if (event == clip->event_count)
            return false;
        const double place = clip->events[event].time / sn_timed_length(clip);
        phases[m] = fmod(leaf->backward ? 1 - place : place, 1);
        phases[m] += m > 0 && phases[m] < phases[0];
        if (m > 0 && phases[m] < phases[m - 1] + 1e-6)
            return false;
    }
    phases[desc->marker_count] = phases[0] + 1;
    return phases[desc->marker_count] >= phases[desc->marker_count - 1] + 1e-6;
}

/* A state whose clips lack its markers keeps time as if it had none: their events may yet be given. */
static void bind_markers(const binder *b, const sinew_state_desc *desc, sn_bound_state *state, sn_leaf *leaves) {
    if (!desc->marker_count || desc->once || !state->leaf_count)
        return;
    for (int i = 0; i < state->leaf_count; i++) {
        double *phases = SN_TAKE(b->arena, double, desc->marker_count + 1);
        if (!phases || !find_markers(desc, &leaves[i], phases))
            return;
        leaves[i].markers = phases;
    }
    state->timing = SN_MARKER_CLOCK;
    state->marker_count = (uint8_t)desc->marker_count;
    for (int m = 0; m < desc->marker_count; m++)
        state->marker_names = sn_hash_string(state->marker_names, desc->markers[m]);
}

/* Replaces a leaf's clip by its mirror image. An additive one is made to suit the pose that it is measured from. */
static sinew_status bind_mirrored(const binder *b, const sinew_layer_desc *layer, const sinew_state_desc *state,
                                  const sinew_clip **clip, sinew_error *error) {
    const sn_machine_desc *desc = b->desc;
    sinew_mirror_options options = {sizeof options, desc->model, desc->graph->mirror_pairs,
                                    desc->graph->mirror_pair_count, .reporter = desc->reporter};
    if (layer == &desc->graph->layers[0].desc)
        options.use = SINEW_MIRROR_WHOLE;
    if (layer->blend == SINEW_BLEND_ADDITIVE) {
        const char *name = state->reference_clip ? state->reference_clip : layer->reference_clip;
        const int reference = name ? sn_library_find(desc->library, name) : -1;
        options.use = SINEW_MIRROR_ADDITIVE;
        options.reference_clip = reference < 0 ? NULL : desc->library->clips[reference];
        options.reference_time = state->reference_clip ? state->reference_time : layer->reference_time;
    }
    if (!b->mirror_key->model)
        *b->mirror_key = sn_mirror_key_of(&options);
    return sn_clip_mirrored(*clip, desc->mirror, &options, *b->mirror_key, clip, error);
}

/* The branch after this one, depth first, or 0. */
static int next_branch(const sn_branch *branches, int branch) {
    if (branches[branch].first_child)
        return branches[branch].first_child;
    while (branch && !branches[branch].next_sibling)
        branch = branches[branch].parent;
    return branches[branch].next_sibling;
}

static sinew_status bind_state(const binder *b, const sinew_layer_desc *layer, const sn_state *source,
                               sn_bound_state *state, sinew_error *error) {
    sn_leaf *leaves = SN_TAKE(b->arena, sn_leaf, source->branch_count);
    double *lengths = SN_TAKE(b->arena, double, source->branch_count);
    if (!leaves || !lengths)
        return sn_fail_memory(error);
    *state = (sn_bound_state){.leaves = leaves,
                              .branch_count = source->branch_count,
                              .lengths = lengths,
                              .speed = fabs(source->speed),
                              .branches = source->branches,
                              .exits = source->exits,
                              .once = source->desc.once,
                              .host_pose = source->desc.pose,
                              .name = source->desc.name};
    double speeds[SINEW_MAX_CHILDREN + 1] = {1};
    bool mirrored[SINEW_MAX_CHILDREN + 1] = {false};
    int i = 0;
    do {
        const sinew_child_desc *desc = &source->branches[i].desc;
        const bool plays = desc->tree == SINEW_TREE_NONE && !desc->empty;
        const int index = plays ? sn_library_find(b->desc->library, desc->clip ? desc->clip : desc->name) : -1;
        const sinew_clip *clip = index < 0 ? NULL : b->desc->library->clips[index];
        speeds[i] = source->branches[i].speed * speeds[source->branches[i].parent];
        lengths[i] = sn_timed_length(clip) / fabs(speeds[i]);
        mirrored[i] = desc->mirror != mirrored[source->branches[i].parent];
        if (clip && mirrored[i])
            SN_TRY(bind_mirrored(b, layer, &source->desc, &clip, error));
        if (clip) {
            leaves[state->leaf_count++] = sn_leaf_of(clip, index, i, (speeds[i] < 0) != (source->speed < 0));
            state->has_events |= clip->event_count > 0;
        }
        i = next_branch(source->branches, i);
    } while (i);
    if (source->desc.tree != SINEW_TREE_NONE && source->desc.unsynchronized)
        state->timing = SN_OWN_CLOCKS;
    bind_markers(b, &source->desc, state, leaves);
    state->plain = state->branch_count == 1 && state->timing == SN_SHARED_CLOCK && !state->host_pose &&
                   !(state->leaf_count && leaves->clip->curves.jumps);
    return bind_reference(b, source->desc.reference_clip, source->desc.reference_time, &state->reference, error);
}

static sinew_status bind_layer(const binder *b, sn_machine *machine, sn_bound_layer *layer, sinew_error *error) {
    const sn_graph_layer *source = layer->source;
    sn_bound_state *states = SN_TAKE(b->arena, sn_bound_state, source->state_names.count);
    if (!states)
        return sn_fail_memory(error);
    const bool inertial = source->inertial || b->desc->inertial;
    bool input = false;
    for (int i = 0; i < source->state_names.count; i++)
        input |= source->states[i].desc.pose;
    const bool quiet = !inertial && !input && !machine->graph->root_node;
    layer->direct_just_ticks = quiet && !source->any.count;
    int most_leaves = 1;
    for (int i = 0; i < source->state_names.count; i++) {
        sn_bound_state *state = &states[i];
        SN_TRY_AT(bind_state(b, &source->desc, &source->states[i], state, error), error, "state \"%.200s\"",
                  source->states[i].desc.name);
        state->has_exits = state->exits.count || source->any.count;
        state->just_ticks = quiet && state->timing == SN_SHARED_CLOCK && !state->has_events;
        const int clocks = state->timing == SN_OWN_CLOCKS ? state->leaf_count : state->timing == SN_MARKER_CLOCK;
        layer->clock_count = SN_MAX(layer->clock_count, clocks);
        most_leaves = SN_MAX(most_leaves, state->leaf_count);
    }
    machine->most_samples += SN_SLOTS * most_leaves + SN_SHOTS;
    layer->states = states;
    layer->clocks_offset = machine->size;
    machine->size += (size_t)layer->clock_count * SN_SLOTS * sizeof(double);
    if (inertial) {
        layer->inertia_offset = machine->size;
        machine->size += sizeof(sn_inertia_clock);
    }
    if (input) {
        layer->input_offset = machine->size;
        machine->size += sizeof(sn_input_clock);
    }
    return bind_reference(b, source->desc.reference_clip, source->desc.reference_time, &layer->reference, error);
}

/* Mirror images are not in the library, whose clips have their paths already. */
static sinew_status prepare_leaves(const sn_machine *machine, sinew_error *error) {
    for (const sn_bound_layer *layer = machine->layers; layer < machine->layers + machine->layer_count; layer++)
        for (int i = 0; i < layer->source->state_names.count; i++)
            for (int leaf = 0; leaf < layer->states[i].leaf_count; leaf++)
                SN_TRY(sn_root_path_prepare(machine->root, layer->states[i].leaves[leaf].clip, error));
    return SINEW_OK;
}

sinew_status sn_machine_bind(sn_machine *machine, const sn_machine_desc *desc, sn_arena *arena, sinew_error *error) {
    const sinew_graph *graph = desc->graph;
    sn_mirror_key mirror_key = {0};
    const binder b = {desc, arena, &mirror_key};
    sn_bound_layer *layers = SN_TAKE(arena, sn_bound_layer, graph->layer_names.count);
    if (!layers)
        return sn_fail_memory(error);
    *machine = (sn_machine){.layers = layers,
                            .layer_count = graph->layer_names.count,
                            .graph = graph,
                            .direct = desc->library->direct,
                            .clip_count = desc->library->count};
    machine->layers_offset = sizeof(sn_control) + (size_t)graph->parameter_names.count * sizeof(sn_parameter);
    machine->size = machine->layers_offset + (size_t)machine->layer_count * sizeof(sn_layer_state);
    for (int i = 0; i < machine->layer_count; i++) {
        layers[i].source = &graph->layers[i];
        SN_TRY_AT(bind_layer(&b, machine, &layers[i], error), error, "layer \"%.200s\"", graph->layers[i].desc.name);
    }
    machine->starts_offset = machine->size;
    machine->size += (size_t)machine->layer_count * sizeof(sn_fade_starts);
    machine->ways_offset = machine->size;
    machine->size += sn_align((size_t)machine->layer_count * sizeof(sn_way_starts), sizeof(double));
    if (graph->root_node)
        SN_TRY_AT(sn_root_motion_bind(&machine->root, desc, arena, error), error, "root motion");
    return machine->root && mirror_key.model ? prepare_leaves(machine, error) : SINEW_OK;
}
