#include "control/lifecycle.h"

#include "control/fade_starts.h"
#include "control/open_spans.h"
#include "control/parameters.h"
#include "control/slots.h"
#include "control/warp.h"
#include "control/ways.h"

#include <float.h>
#include <string.h>

void sn_control_start(const sn_machine *machine, sn_control *control) {
    memset(control, 0, machine->size);
    control->speed = 1;
    for (int i = 0; i < machine->graph->parameter_names.count; i++)
        sn_parameters(control)[i].value = machine->graph->parameters[i].value;
    for (int i = 0; i < machine->layer_count; i++) {
        sn_layer_state *state = sn_layer_of(machine, control, i).state;
        state->weight = machine->graph->layers[i].weight;
        state->blend = (uint8_t)machine->graph->layers[i].desc.blend;
    }
    sn_drive_layers(machine, control);
}

static void copy_part(const sn_layer *layer, const sn_control *from, const void *part, size_t size) {
    if (part)
        memcpy((void *)part, sn_state_at(from, (size_t)((const char *)part - (const char *)layer->control)), size);
}

void sn_layer_copy(const sn_layer *layer, const sn_control *from) {
    copy_part(layer, from, layer->state, sizeof *layer->state);
    copy_part(layer, from, sn_slot_clocks(layer, 0), (size_t)layer->bound->clock_count * SN_SLOTS * sizeof(double));
    copy_part(layer, from, sn_layer_inertia(layer), sizeof(sn_inertia_clock));
    copy_part(layer, from, sn_layer_input_clock(layer), sizeof(sn_input_clock));
    copy_part(layer, from, sn_layer_momentum(layer), sizeof(sn_momentum));
    copy_part(layer, from, sn_layer_starts(layer), sizeof(sn_fade_starts));
    copy_part(layer, from, sn_layer_ways(layer), sizeof(sn_way_starts));
    layer->control->keeps_ways |= from->keeps_ways;
}

enum {
    LOWER_RUNS = 5
};

/* The runs of the state block, as starts and ends, that the first `count` layers need. */
static void find_lower_runs(const sn_machine *machine, int count, size_t runs[LOWER_RUNS][2]) {
    const size_t layers = (size_t)count;
    const size_t found[LOWER_RUNS][2] = {
        {0, machine->layers_offset + layers * sizeof(sn_layer_state)},
        {machine->layers->clocks_offset,
         count < machine->layer_count ? machine->layers[count].clocks_offset : machine->starts_offset},
        {machine->starts_offset, machine->starts_offset + layers * sizeof(sn_fade_starts)},
        {machine->ways_offset, machine->ways_offset + layers * sizeof(sn_way_starts)},
        {machine->parameter_clocks_offset, machine->size}};
    memcpy(runs, found, sizeof found);
}

size_t sn_lower_layers_save(const sn_machine *machine, int count, const sn_control *control, void *saved) {
    size_t runs[LOWER_RUNS][2];
    size_t size = 0;
    find_lower_runs(machine, count, runs);
    for (int i = 0; i < LOWER_RUNS; size += runs[i][1] - runs[i][0], i++)
        if (saved)
            memcpy((char *)saved + size, sn_state_at(control, runs[i][0]), runs[i][1] - runs[i][0]);
    return size;
}

void sn_lower_layers_load(const sn_machine *machine, int count, sn_control *control, const void *saved) {
    size_t runs[LOWER_RUNS][2];
    size_t size = 0;
    find_lower_runs(machine, count, runs);
    memset(control, 0, machine->size);
    for (int i = 0; i < LOWER_RUNS; size += runs[i][1] - runs[i][0], i++)
        memcpy(sn_state_at(control, runs[i][0]), (const char *)saved + size, runs[i][1] - runs[i][0]);
}

static int same_state(const sn_layer *layer, const sn_layer *old, int state) {
    return sn_names_find(&layer->bound->source->state_names, old->bound->states[state].name);
}

/* Appends an old slot to the layer, unless its state is gone. */
static bool carry_slot(const sn_layer *layer, const sn_layer *old, int index) {
    sn_slot slot = old->state->slots[index];
    const sn_bound_state *was = sn_slot_state(old, &slot);
    if (!(slot.flags & SN_DIRECT)) {
        const int state = same_state(layer, old, slot.state);
        if (state < 0)
            return false;
        slot.state = (uint16_t)sn_variant(layer, state, was->variation);
    }
    sn_layer_continue(layer, slot, was, sn_slot_clocks(old, index), old->bound->clock_count);
    return true;
}

static void carry_layer(const sn_layer *layer, const sn_layer *old) {
    sn_layer_state *state = layer->state;
    const sn_layer_state defaults = *state;
    *state = *old->state;
    if (layer->bound->source->weight != old->bound->source->weight || layer->bound->source->desc.weight_parameter ||
        old->bound->source->desc.weight_parameter) {
        state->weight = defaults.weight;
        sn_end_weight_fade(state);
    }
    if (layer->bound->source->desc.blend != old->bound->source->desc.blend)
        state->blend = defaults.blend;
    if (sn_layer_inertia(layer) && sn_layer_inertia(old))
        *sn_layer_inertia(layer) = *sn_layer_inertia(old);
    if (sn_layer_momentum(layer) && sn_layer_momentum(old))
        *sn_layer_momentum(layer) = *sn_layer_momentum(old);
    if (sn_layer_input_clock(layer) && sn_layer_input_clock(old))
        *sn_layer_input_clock(layer) = *sn_layer_input_clock(old);
    if (state->previous_kind == SN_PREVIOUS_STATE) {
        const int previous = same_state(layer, old, state->previous);
        state->previous = (uint16_t)SN_MAX(previous, 0);
        state->previous_kind = previous < 0 ? SN_PREVIOUS_START : SN_PREVIOUS_STATE;
    }

    state->count = 0;
    memset(state->slots, 0, sizeof state->slots);
    bool active_kept = true;
    for (int i = 0; i < old->state->count; i++)
        active_kept = carry_slot(layer, old, i);
    if (!active_kept) {
        sn_layer_clear(layer);
        state->paused = old->state->paused;
    }
    sn_layer_check_followers(layer);
    *sn_layer_starts(layer) = *sn_layer_starts(old);
    if (state->count != old->state->count || !sn_fade_starts_valid(layer))
        *sn_layer_starts(layer) = (sn_fade_starts){{0}, {0}};
    sn_ways_carry(layer, old);
    sn_spans_carry(layer, old);
}

static void carry_parameters(const sn_machine *machine, sn_control *control, const sn_machine *old_machine,
                             const sn_control *old) {
    const sinew_graph *graph = machine->graph;
    for (int i = 0; i < graph->parameter_names.count; i++) {
        const int was = sn_names_find(&old_machine->graph->parameter_names, graph->parameters[i].name);
        if (was < 0 || old_machine->graph->parameters[was].type != graph->parameters[i].type)
            continue;
        sn_parameters(control)[i] = sn_parameters(old)[was];
        sn_parameter_clock *clock = sn_parameter_clock_of(machine, control, i);
        const sn_parameter_clock *old_clock = sn_parameter_clock_of(old_machine, old, was);
        if (clock && old_clock)
            *clock = *old_clock;
        else if (old_clock && old_clock->from != old_clock->target)
            sn_parameters(control)[i].value = old_clock->target;
    }
}

static void carry_warps(const sn_machine *machine, sn_control *control, const sn_machine *old_machine,
                        const sn_control *old) {
    const sinew_graph *graph = machine->graph;
    for (int i = 0; i < graph->warp_names.count; i++) {
        const int was = sn_names_find(&old_machine->graph->warp_names, graph->warps[i].name);
        if (was < 0)
            continue;
        sn_warp warp = sn_warps(old_machine, old)[was];
        const int layer =
            warp.begun ? sn_names_find(&graph->layer_names, old_machine->graph->layers[warp.begun - 1].desc.name) : -1;
        if (warp.begun && layer < 0)
            continue;
        warp.begun = (uint32_t)(layer + 1);
        sn_warps(machine, control)[i] = warp;
    }
}

void sn_control_carry(const sn_machine *machine, sn_control *control, const sn_machine *old_machine,
                      const sn_control *old) {
    const sinew_graph *graph = machine->graph;
    const sinew_graph *old_graph = old_machine->graph;
    *control = *old;
    control->keeps_ways = false;
    if (old->clip_set)
        control->clip_set =
            (uint8_t)(sn_names_find(&graph->clip_set_names, old_graph->clip_sets[old->clip_set - 1].desc.name) + 1);
    carry_parameters(machine, control, old_machine, old);
    carry_warps(machine, control, old_machine, old);
    for (int i = 0; i < machine->layer_count; i++) {
        const int was = sn_names_find(&old_graph->layer_names, graph->layers[i].desc.name);
        if (was < 0)
            continue;
        const sn_layer layer = sn_layer_of(machine, control, i);
        const sn_layer old_layer = sn_layer_of(old_machine, old, was);
        carry_layer(&layer, &old_layer);
    }
    sn_drive_layers(machine, control);
}

static bool between(double value, double low, double high) {
    return value >= low && value <= high;
}

static bool slot_valid(const sn_layer *layer, const sn_slot *slot) {
    const bool direct = slot->flags & SN_DIRECT;
    if (slot->state >= (direct ? layer->machine->clip_count : layer->bound->state_count))
        return false;
    const sn_bound_state *state = sn_slot_state(layer, slot);
    const unsigned playback =
        sn_state_playback(state->once, sn_state_can_turn(state) && sn_playback_backward(slot->playback, false));
    return (direct ? slot->playback <= SINEW_PLAYBACK_LOOP_PINGPONG : slot->playback == playback) &&
           (sn_playback_loops(slot->playback) || slot->passes <= sn_playback_passes(slot->playback)) &&
           between(slot->phase, -1e6, 1 + 1e-9) && between(slot->share, 0, 1.001) && between(slot->rate, 0, SN_FASTEST);
}

static bool slots_valid(const sn_layer *layer) {
    const sn_layer_state *state = layer->state;
    for (int i = state->count - 1; i >= 0; i--) {
        const sn_slot *slot = &state->slots[i];
        if (!slot_valid(layer, slot) || (slot->flags & SN_FOLLOWS && !sn_can_follow(layer, slot)))
            return false;
        const int markers = sn_slot_state(layer, slot)->marker_count;
        for (int k = 0; k < layer->bound->clock_count; k++)
            if (!between(sn_slot_clocks(layer, i)[k], -1e6, SN_MAX(markers, 1) + 1e-9))
                return false;
    }
    for (int i = 0; i < state->shot_count; i++) {
        const sn_shot *shot = &state->shots[i];
        if (!(shot->slot.flags & SN_DIRECT) || !slot_valid(layer, &shot->slot) ||
            shot->slot.playback != SINEW_PLAYBACK_ONCE_FORWARD || !between(shot->rise, 0, 1e9) ||
            !between(shot->fall, 0, 1e9) || !between(shot->until, 0, 1))
            return false;
    }
    return true;
}

static bool easings_valid(const sn_layer_state *state) {
    return state->fade_easing <= SINEW_EASING_IN_OUT && state->weight_easing <= SINEW_EASING_IN_OUT &&
           between(state->weight_span, 0, FLT_MAX);
}

static bool momentum_valid(const sn_momentum *momentum) {
    bool valid = between(momentum->turning, -2 * SN_FASTEST, 2 * SN_FASTEST);
    for (int k = 0; k < 3; k++)
        valid &=
            between(momentum->velocity[k], -2 * SN_FASTEST, 2 * SN_FASTEST) && between(momentum->cover[k % 2], -1, 1);
    return valid;
}

static bool layer_valid(const sn_layer *layer) {
    const sn_layer_state *state = layer->state;
    const sn_inertia_clock *inertia = sn_layer_inertia(layer);
    const sn_input_clock *input = sn_layer_input_clock(layer);
    const int previous_counts[] = {1, layer->bound->state_count, layer->machine->clip_count};
    return state->count <= SN_SLOTS && state->shot_count <= SN_SHOTS && state->blend <= SINEW_BLEND_MODEL_SPACE &&
           state->interruption <= SINEW_INTERRUPTION_NEXT_STATE_PREV_STATE &&
           state->previous_kind <= SN_PREVIOUS_DIRECT && state->previous < previous_counts[state->previous_kind] &&
           between(state->weight, 0, 1) && between(state->target_weight, 0, 1) &&
           between(state->weight_time, 0, DBL_MAX) && between(state->fade_time, 0, DBL_MAX) &&
           between(state->fade_elapsed, 0, state->fade_time) && (state->count <= 1 || state->fade_time > 0) &&
           between(state->ahead, 0, 1) &&
           (!inertia || (between(inertia->time, 0, DBL_MAX) && between(inertia->elapsed, 0, inertia->time))) &&
           (!input || (between(input->age, 0, SN_FASTEST) && between(input->interval, 0, SN_FASTEST))) &&
           slots_valid(layer) && sn_fade_starts_valid(layer) && sn_ways_valid(layer) && sn_spans_valid(layer) &&
           easings_valid(state) && (!sn_layer_momentum(layer) || momentum_valid(sn_layer_momentum(layer)));
}

bool sn_control_valid(const sn_machine *machine, const sn_control *control) {
    for (int i = 0; i < machine->graph->parameter_names.count; i++) {
        const sn_parameter *parameter = &sn_parameters(control)[i];
        double value = parameter->value;
        if (parameter->used_by || sn_parameter_value(&machine->graph->parameters[i], &value, NULL) != SINEW_OK)
            return false;
        const sn_parameter_clock *clock = sn_parameter_clock_of(machine, control, i);
        const double most = machine->graph->parameters[i].smoothing > 0 ? 3.4e38 : 0;
        if (clock && !(between(clock->elapsed, 0, DBL_MAX) && between(clock->from, -most, most) &&
                       between(clock->target, -most, most)))
            return false;
    }
    for (int i = 0; i < machine->layer_count; i++) {
        const sn_layer layer = sn_layer_of(machine, control, i);
        if (!layer_valid(&layer))
            return false;
    }
    return between(control->speed, 0, SN_FASTEST) && control->clip_set <= machine->graph->clip_set_names.count &&
           sn_warps_valid(machine, control);
}
