#include "control/parameters.h"

#include "base/vector.h"
#include "control/clock.h"

/* In a second. A host that sets a parameter at this rate or faster has updates of one step each. */
#define SMOOTHING_STEPS 60.0

static bool moving(const sn_parameter_clock *clock) {
    return clock->from != clock->target;
}

void sn_parameter_set(const sn_machine *machine, sn_control *control, int parameter, double value) {
    sn_parameter *kept = &sn_parameters(control)[parameter];
    sn_parameter_clock *clock = sn_parameter_clock_of(machine, control, parameter);
    if (clock && machine->graph->parameters[parameter].smoothing > 0) {
        if (!moving(clock) || clock->target != value)
            *clock = value == kept->value ? (sn_parameter_clock){0}
                                          : (sn_parameter_clock){0, (float)kept->value, (float)value};
        return;
    }
    *kept = (sn_parameter){.value = value};
    if (clock)
        clock->elapsed = 0;
    sn_drive_layers(machine, control);
}

static bool running(const sn_machine *machine, const sn_control *control, int clock) {
    const int parameter = machine->clocked[clock];
    return moving(&sn_parameter_clocks(machine, control)[clock]) ||
           (machine->graph->parameters[parameter].lapse > 0 && sn_parameters(control)[parameter].value != 0);
}

bool sn_parameters_running(const sn_machine *machine, const sn_control *control) {
    for (int i = 0; i < machine->clocked_count; i++)
        if (running(machine, control, i))
            return true;
    return false;
}

bool sn_trigger_lapsed(const sn_machine *machine, const sn_control *control, int parameter, double time) {
    const double lapse = machine->graph->parameters[parameter].lapse;
    return lapse > 0 && sn_parameter_clock_of(machine, control, parameter)->elapsed + time > lapse + SN_REACH;
}

/* It reaches its target in a set time, and yet when the target keeps moving it acts as a lag of a third of that. */
static double smoothed_value(const sn_parameter_clock *clock, double elapsed, double smoothing) {
    const double left = fmax(1 - elapsed / smoothing, 0);
    return (float)(clock->target + ((double)clock->from - clock->target) * left * left * left);
}

double sn_parameters_step(const sn_machine *machine, sn_control *control, double time) {
    double first_end = INFINITY;
    for (int i = 0; i < machine->clocked_count; i++) {
        const sn_parameter_clock *clock = &sn_parameter_clocks(machine, control)[i];
        if (!moving(clock))
            continue;
        const double smoothing = machine->graph->parameters[machine->clocked[i]].smoothing;
        const double reached = clock->elapsed + time + SN_REACH;
        double middle = smoothing;
        if (reached < smoothing) {
            const double step = floor(reached * SMOOTHING_STEPS);
            const double end = fmin((step + 1) / SMOOTHING_STEPS, smoothing);
            middle = (step / SMOOTHING_STEPS + end) / 2;
            first_end = fmin(first_end, end - clock->elapsed);
        }
        sn_parameters(control)[machine->clocked[i]].value = smoothed_value(clock, middle, smoothing);
    }
    return first_end;
}

void sn_parameters_pass(const sn_machine *machine, sn_control *control, double dt) {
    for (int i = 0; i < machine->clocked_count; i++) {
        const sinew_parameter_desc *desc = &machine->graph->parameters[machine->clocked[i]];
        sn_parameter *parameter = &sn_parameters(control)[machine->clocked[i]];
        sn_parameter_clock *clock = &sn_parameter_clocks(machine, control)[i];
        const bool runs = running(machine, control, i);
        clock->elapsed += dt;
        if (runs && clock->elapsed + SN_REACH < desc->lapse + desc->smoothing) {
            if (moving(clock))
                parameter->value = smoothed_value(clock, clock->elapsed, desc->smoothing);
            continue;
        }
        if (runs)
            *parameter = (sn_parameter){.value = clock->target};
        *clock = (sn_parameter_clock){0};
    }
    sn_drive_layers(machine, control);
}

/* The clip stays where it is, and its progress is counted from the other end. */
static void turn_round(sn_slot *slot) {
    const bool backward = !sn_playback_backward(slot->playback, false);
    if (sn_slot_ended(slot))
        slot->passes = 0;
    else
        slot->phase = 1 - fmax(slot->phase, 0);
    slot->playback = sn_state_playback(!sn_playback_loops(slot->playback), backward);
    slot->flags &= (uint8_t) ~(SN_FINISHED | SN_AT_END);
}

void sn_drive_slot(const sn_layer *layer, int index) {
    sn_slot *slot = &layer->state->slots[index];
    const sn_bound_state *state = sn_slot_state(layer, slot);
    if (!state->driven)
        return;
    const int time = layer->bound->source->states[state->base].time_parameter;
    if (time >= 0) {
        sn_slot_set(slot, state, sn_slot_clocks(layer, index),
                    sn_clamp(sn_parameters(layer->control)[time].value, 0, 1));
        if (!sn_slot_ended(slot))
            slot->flags &= (uint8_t)~SN_FINISHED;
    } else if (sn_driven_rate(layer, state) * (sn_playback_backward(slot->playback, false) ? -1 : 1) < 0) {
        turn_round(slot);
    }
}

void sn_drive_layer(const sn_layer *layer) {
    const int weight = layer->bound->source->weight_parameter;
    if (weight >= 0)
        layer->state->weight = sn_clamp(sn_parameters(layer->control)[weight].value, 0, 1);
    for (int i = 0; !layer->state->paused && i < layer->state->count; i++)
        sn_drive_slot(layer, i);
}

void sn_drive_layers(const sn_machine *machine, sn_control *control) {
    for (int i = 0; machine->driven && i < machine->layer_count; i++) {
        const sn_layer layer = sn_layer_of(machine, control, i);
        if (layer.bound->driven)
            sn_drive_layer(&layer);
    }
}

void sn_expire_triggers(const sn_machine *machine, sn_control *control) {
    sn_parameter *parameters = sn_parameters(control);
    for (int i = 0; i < machine->graph->parameter_names.count; i++)
        if (parameters[i].used_by || parameters[i].single_frame)
            parameters[i] = (sn_parameter){0};
    control->triggers_expire = false;
}
