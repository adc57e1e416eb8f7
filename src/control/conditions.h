/* Whether a transition's conditions hold, and where it then leads. `time` is how far into the update that is asked. */
#ifndef SINEW_CONTROL_CONDITIONS_H
#define SINEW_CONTROL_CONDITIONS_H

#include "control/parameters.h"

/* A layer that has used a trigger sees it as reset. */
static inline double sn_value_seen(const sn_layer *layer, int index, double time) {
    const sn_parameter *parameter = &sn_parameters(layer->control)[index];
    if (time > 0 && sn_trigger_lapsed(layer->machine, layer->control, index, time))
        return 0;
    return parameter->used_by == layer->index + 1 ? 0 : parameter->value;
}

static inline bool sn_test_holds(const sn_test *test, double value) {
    return (value >= test->low && value <= test->high) != test->outside;
}

/* The first that does not hold, or -1. */
SN_INLINE int sn_failing_condition(const sn_layer *layer, const sn_transition *transition, double time) {
    for (int i = 0; i < transition->desc.condition_count; i++)
        if (!sn_test_holds(&transition->tests[i], sn_value_seen(layer, transition->tests[i].parameter, time)))
            return i;
    return -1;
}

/* The state that a transition ends at, through groups' exits and entries; or -1. NULL is the way into the layer. */
int sn_destination(const sn_layer *layer, const sn_transition *transition, double time);
/* Marks the triggers that it uses, and that those on its way use. A transition from START uses none itself. */
void sn_use_triggers(const sn_layer *layer, const sn_transition *transition, double time);

#endif
