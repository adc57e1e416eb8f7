/* Limits on the work of a take whose cost is a product: edits times the graph's size, and masks times the rig's. */
#ifndef SINEW_TAKE_BUDGET_H
#define SINEW_TAKE_BUDGET_H

#include "take/loader.h"

/* These are false after reporting that a limit is passed. The edit about to be made counts among `edits_left`. */
bool take_afford_edit(take_loader *loader, const sinew_animator *animator, int edits_left, const sinew_json *at);
bool take_afford_masks(take_loader *loader, const sinew_json *script);

#endif
