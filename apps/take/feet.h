/* A take's feet: declaring them, and finding the take's ground under them. */
#ifndef SINEW_TAKE_FEET_H
#define SINEW_TAKE_FEET_H

#include "take/commands.h"
#include "take/loader.h"

#include <sinew/feet.h>

/* Reads a take's "feet", which may be absent. Without an animator it only checks their form. */
void take_read_feet(take_loader *loader, const sinew_json *json);
/* Answers the rays of the character's feet, if it has any. A take without a ground has a level one, at height 0. */
sinew_status take_find_ground(take_character *character, sinew_error *error);
/* The command "setFeet". */
sinew_status take_set_feet(take_run *run);

#endif
