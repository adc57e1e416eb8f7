#include "control/lifecycle.h"

#include "control/fade_starts.h"
#include "control/slots.h"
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
    copy_part(layer, from, sn_layer_starts(layer), sizeof(sn_fade_starts));
    copy_part(layer, from, sn_layer_ways(layer), sizeof(sn_way_starts));
    layer->control->keeps_ways |= from->keeps_ways;
}

static int same_state(const sn_layer *layer, const sn_layer *old, int state) {
    return sn_names_find(&layer->bound->source->state_names, old->bound->states[state].name);
}

/* Appends an old slot to the layer, unless its state is gone. */
static bool carry_slot(const sn_layer *layer, const sn_layer *old, int index) {
    sn_slot slot = old->state->slots[index];
    const sn_bound_state *was = sn_slot_state(old, &slot);
    const bool ended = sn_slot_ended(&slot);
    if (!(slot.flags & SN_DIRECT)) {
        const int state = same_state(layer, old, slot.state);
        if (state < 0)
            return false;
        slot.state = (uint16_t)state;
        slot.playback = layer->bound->states[state].once ? SINEW_PLAYBACK_ONCE_FORWARD : SINEW_PLAYBACK_LOOP_FORWARD;
    }
    const int place = layer->state->count++;
    layer->state->slots[place] = slot;
    sn_clock clock;
    sn_clock_open_slot(&clock, layer, place);
    const sn_bound_state *is = clock.state;
    if (is->timing == was->timing && is->once == was->once && is->marker_names == was->marker_names &&
        is->leaf_count == was->leaf_count) {
        const int clocks = SN_MIN(layer->bound->clock_count, old->bound->clock_count);
        memcpy(clock.extra, sn_slot_clocks(old, index), (size_t)clocks * sizeof(double));
        return true;
    }
    /* The state now keeps time in another way. One that stops looping plays out the pass that it is in. */
    sn_clock_set(&clock, ended ? 1 : SN_MAX(slot.phase, 0));
    if (is->once == was->once)
        clock.slot->passes = slot.passes;
    else
        clock.slot->flags &= (uint8_t) ~(SN_FINISHED | SN_AT_END);
    return true;
}

static bool in_step(const sn_layer *layer, const sn_slot *slot) {
    const int markers = sn_slot_state(layer, slot)->marker_count;
    return markers && markers == sn_slot_state(layer, sn_active_slot(layer))->marker_count;
}

static void carry_layer(const sn_layer *layer, const sn_layer *old) {
    sn_layer_state *state = layer->state;
    const sn_layer_state defaults = *state;
    *state = *old->state;
    if (layer->bound->source->weight != old->bound->source->weight) {
        state->weight = defaults.weight;
        state->weight_time = 0;
    }
    if (layer->bound->source->desc.blend != old->bound->source->desc.blend)
        state->blend = defaults.blend;
    if (sn_layer_inertia(layer) && sn_layer_inertia(old))
        *sn_layer_inertia(layer) = *sn_layer_inertia(old);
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
    for (int i = 0; i < state->count; i++)
        if (!in_step(layer, &state->slots[i]))
            state->slots[i].flags &= (uint8_t)~SN_FOLLOWS;
    *sn_layer_starts(layer) = *sn_layer_starts(old);
    if (state->count != old->state->count || !sn_fade_starts_valid(layer))
        *sn_layer_starts(layer) = (sn_fade_starts){{0}, {0}};
    sn_ways_carry(layer, old);
}

void sn_control_carry(const sn_machine *machine, sn_control *control, const sn_machine *old_machine,
                      const sn_control *old) {
    const sinew_graph *graph = machine->graph;
    const sinew_graph *old_graph = old_machine->graph;
    *control = *old;
    control->keeps_ways = false;
    for (int i = 0; i < graph->parameter_names.count; i++) {
        const int was = sn_names_find(&old_graph->parameter_names, graph->parameters[i].name);
        if (was >= 0 && old_graph->parameters[was].type == graph->parameters[i].type)
            sn_parameters(control)[i] = sn_parameters(old)[was];
    }
    for (int i = 0; i < machine->layer_count; i++) {
        const int was = sn_names_find(&old_graph->layer_names, graph->layers[i].desc.name);
        if (was < 0)
            continue;
        const sn_layer layer = sn_layer_of(machine, control, i);
        const sn_layer old_layer = sn_layer_of(old_machine, old, was);
        carry_layer(&layer, &old_layer);
    }
}

static bool between(double value, double low, double high) {
    return value >= low && value <= high;
}

static bool slot_valid(const sn_layer *layer, const sn_slot *slot) {
    const bool direct = slot->flags & SN_DIRECT;
    if (slot->state >= (direct ? layer->machine->clip_count : layer->bound->source->state_names.count))
        return false;
    const unsigned playback =
        sn_slot_state(layer, slot)->once ? SINEW_PLAYBACK_ONCE_FORWARD : SINEW_PLAYBACK_LOOP_FORWARD;
    return (direct ? slot->playback <= SINEW_PLAYBACK_LOOP_PINGPONG : slot->playback == playback) &&
           (sn_playback_loops(slot->playback) || slot->passes <= sn_playback_passes(slot->playback)) &&
           between(slot->phase, -1e6, 1 + 1e-9) && between(slot->share, 0, 1.001) && between(slot->rate, 0, SN_FASTEST);
}

static bool slots_valid(const sn_layer *layer) {
    const sn_layer_state *state = layer->state;
    for (int i = state->count - 1; i >= 0; i--) {
        const sn_slot *slot = &state->slots[i];
        if (!slot_valid(layer, slot) || (slot->flags & SN_FOLLOWS && !in_step(layer, slot)))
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

static bool layer_valid(const sn_layer *layer) {
    const sn_layer_state *state = layer->state;
    const sn_inertia_clock *inertia = sn_layer_inertia(layer);
    const sn_input_clock *input = sn_layer_input_clock(layer);
    const int previous_counts[] = {1, layer->bound->source->state_names.count, layer->machine->clip_count};
    return state->count <= SN_SLOTS && state->shot_count <= SN_SHOTS && state->blend <= SINEW_BLEND_MODEL_SPACE &&
           state->interruption <= SINEW_INTERRUPTION_NEXT_STATE_PREV_STATE &&
           state->previous_kind <= SN_PREVIOUS_DIRECT && state->previous < previous_counts[state->previous_kind] &&
           between(state->weight, 0, 1) && between(state->target_weight, 0, 1) &&
           between(state->weight_time, 0, DBL_MAX) && between(state->fade_time, 0, DBL_MAX) &&
           between(state->fade_elapsed, 0, state->fade_time) && (state->count <= 1 || state->fade_time > 0) &&
           between(state->ahead, 0, 1) &&
           (!inertia || (between(inertia->time, 0, DBL_MAX) && between(inertia->elapsed, 0, inertia->time))) &&
           (!input || (between(input->age, 0, SN_FASTEST) && between(input->interval, 0, SN_FASTEST))) &&
           slots_valid(layer) && sn_fade_starts_valid(layer) && sn_ways_valid(layer);
}

bool sn_control_valid(const sn_machine *machine, const sn_control *control) {
    for (int i = 0; i < machine->graph->parameter_names.count; i++) {
        const sn_parameter *parameter = &sn_parameters(control)[i];
        double value = parameter->value;
        if (parameter->used_by || sn_parameter_value(&machine->graph->parameters[i], &value, NULL) != SINEW_OK)
            return false;
    }
    for (int i = 0; i < machine->layer_count; i++) {
        const sn_layer layer = sn_layer_of(machine, control, i);
        if (!layer_valid(&layer))
            return false;
    }
    return between(control->speed, 0, SN_FASTEST);
}
