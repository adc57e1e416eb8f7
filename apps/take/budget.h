/* Limits on the work of a take whose cost is a product, such as its edits times the size of its graph. */
#ifndef SINEW_TAKE_BUDGET_H
#define SINEW_TAKE_BUDGET_H

#include "take/loader.h"

/* These are false after reporting that a limit is passed. */

/* `edits_left` counts the one about to be made, and those after it that will meet a graph at least as large. */
bool take_afford_edit(take_loader *loader, const sinew_animator *animator, int edits_left, const sinew_json *at);
bool take_afford_masks(take_loader *loader, const sinew_json *script);

#endif
