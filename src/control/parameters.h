/* Parameters that change by themselves, as they lapse or are smoothed, and the things that parameters drive. */
#ifndef SINEW_CONTROL_PARAMETERS_H
#define SINEW_CONTROL_PARAMETERS_H

#include "control/machine.h"

/* `value` suits the parameter. */
void sn_parameter_set(const sn_machine *machine, sn_control *control, int parameter, double value);
/* Whether any is on its way to a value, or to lapsing. */
bool sn_parameters_running(const sn_machine *machine, const sn_control *control);
/* Whether a trigger that is set will have lapsed `time` into the update. */
bool sn_trigger_lapsed(const sn_machine *machine, const sn_control *control, int parameter, double time);

/*
 * Inside an update a smoothed parameter moves in steps, on a grid that starts when it is set, so that what is summed
 * over it does not depend on the frame rate. This gives each its value for the step that goes on from `time` into the
 * update, and returns the time at which the first of those steps ends.
 */
double sn_parameters_step(const sn_machine *machine, sn_control *control, double time);
/* At the end of an update: moves their clocks, and gives them their true values. */
void sn_parameters_pass(const sn_machine *machine, sn_control *control, double dt);

/* Makes a state that a parameter drives follow it. */
void sn_drive_slot(const sn_layer *layer, int index);
/* The same for a layer's weight and its states. */
void sn_drive_layer(const sn_layer *layer);
void sn_drive_layers(const sn_machine *machine, sn_control *control);

/* Resets the triggers that the update used, and those set for it alone. */
void sn_expire_triggers(const sn_machine *machine, sn_control *control);

#endif
