/* Putting decisions about transitions into words. */
#ifndef SINEW_ANIMATOR_REASONS_H
#define SINEW_ANIMATOR_REASONS_H

#include "animator/animator.h"

#include <sinew/debug.h>

/* Adds to a reason, as printf would, with control characters escaped. */
void sn_say(sinew_reason *reason, const char *format, ...) SN_PRINTF(2, 3);
/* Adds what a transition's condition needs, and what its parameter is instead. */
void sn_say_condition(sinew_reason *reason, const sn_layer *layer, const sn_transition *transition, int condition,
                      double value);

#endif
