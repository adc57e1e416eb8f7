/* One update of control: time in; events and root motion out. */
#ifndef SINEW_CONTROL_ADVANCE_H
#define SINEW_CONTROL_ADVANCE_H

#include "control/events.h"
#include "control/root_motion.h"
#include "control/slots.h"
#include "control/transition.h"

typedef struct sn_update {
    sn_event_list *events;
    const sn_inertia_hook *inertia;
    const sn_observer *observer; /* or NULL */
    sn_move_blend move;          /* the root motion of the layer last advanced, if the machine has any */
    double mean_weight;          /* and that layer's, through the update */
} sn_update;

/* `dt` is already scaled by the animator's speed. */
void sn_layer_advance(const sn_layer *layer, double dt, sn_update *update);
/* Resets the triggers that the update used, and those set for it alone. */
void sn_expire_triggers(const sn_machine *machine, sn_control *control);

#endif
