/* Hiding parts of the character, such as the weapons that it is not holding. */
#ifndef SINEW_TAKE_PARTS_H
#define SINEW_TAKE_PARTS_H

#include "take/commands.h"
#include "take/loader.h"

/* A flag for each part: whether it is on or below one of the nodes that a value names. NULL for no value, and after an
 * error. */
const bool *take_read_parts(take_loader *loader, const sinew_json *nodes);

/* The commands "hide" and "show". */
sinew_status take_hide(take_run *run);
sinew_status take_show(take_run *run);

#endif
