/* Where a take's character stands, and telling its animator, whose feet and springs need to know. */
#ifndef SINEW_TAKE_PLACE_H
#define SINEW_TAKE_PLACE_H

#include "take/commands.h"

/* The commands "setWorld" and "teleport". */
sinew_status take_set_world(take_run *run);
sinew_status take_teleport(take_run *run);
/* The command "setWarp", whose target is given as their places are. */
sinew_status take_set_warp(take_run *run);

/* Before the update that leads to `time`: moves the character as the script asks, and gives its animator the place. */
sinew_status take_place_begin(take_character *character, double time, sinew_error *error);
/* After it: adds its root motion. */
void take_place_end(take_character *character);
bool take_place_moving(const take_character *character);

#endif
