/* A take's own constraints. */
#ifndef SINEW_TAKE_CONSTRAINTS_H
#define SINEW_TAKE_CONSTRAINTS_H

#include "take/loader.h"

/* One constraint with its joint limits, which the take keeps. */
bool take_read_constraint(take_loader *loader, const sinew_json *json, sinew_constraint_desc *desc);
/* Adds "constraints" to the take's animator, or without one only checks their form. `true` is the model's own. */
void take_read_constraints(take_loader *loader, const sinew_json *json);

#endif
