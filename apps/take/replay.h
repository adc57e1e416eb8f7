/*
 * A take whose script has updates of its own, as a game's recording does. Each is a frame, and the script alone moves
 * the character.
 */
#ifndef SINEW_TAKE_REPLAY_H
#define SINEW_TAKE_REPLAY_H

#include "take/commands.h"

/* One frame. */
typedef struct take_step {
    int update;  /* its command */
    int end;     /* the first command of the next frame */
    double time; /* that it leads to */
    bool poses;  /* it is an "update", and not an "advance" */
    bool shown;  /* the game posed all of it, at once or afterwards */
} take_step;

/* Runs a command of the script, with its line and column in any error. */
sinew_status take_play_command(take_character *character, const take_command *command, sinew_error *error);

/*
 * The two halves of a frame, between which the caller updates the animator by the command's dt. That poses, as a game's
 * advance did not, and a pose moves springs and feet on. So such a frame is played twice, and the first is taken back.
 */
sinew_status take_replay_begin(take_character *character, const take_step *step, int *next, sinew_error *error);
sinew_status take_replay_end(take_character *character, const take_step *step, int *next, sinew_error *error);
/* Takes back what was done to the last frame only to show it. */
void take_replay_resume(take_character *character);

/* The commands that only a recording is likely to have. */

sinew_status take_restore_bytes(take_run *run);
/* These two run only while the script is tried: in play, frames do their work. */
sinew_status take_rehearse_update(take_run *run);
sinew_status take_rehearse_evaluate(take_run *run);

sinew_status take_move_layer(take_run *run);
sinew_status take_add_constraint(take_run *run);
sinew_status take_set_place(take_run *run);
sinew_status take_aim_warp(take_run *run);
sinew_status take_set_ground(take_run *run);

#endif
