/*
 * Values that a script moves a little each frame, as a game's code would: parameters, and the targets of constraints.
 * A target stays listed after it arrives, since the next glide starts from it, and one in the world must be brought
 * into model space again as the character moves.
 */
#ifndef SINEW_TAKE_GLIDE_H
#define SINEW_TAKE_GLIDE_H

#include "take/commands.h"

/* Starts a glide, in place of any other of the same thing, and sets its first value. */
sinew_status take_glide_start(take_character *character, take_glide glide, sinew_error *error);
/* The command "setTarget". */
sinew_status take_glide_target(take_run *run, int constraint);
void take_glide_stop(take_character *character, int index, bool is_target);
/* Sets every gliding value for a time. */
sinew_status take_glide_apply(take_character *character, double time, sinew_error *error);
bool take_glide_running(const take_character *character);
/* Whether a target is given in the world, and so depends on the place. */
bool take_glide_in_world(const take_character *character);

#endif
