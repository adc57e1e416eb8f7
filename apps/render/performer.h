/* A take's player with the Lua script that drives it: the order of a frame, for `render` and `view`. */
#ifndef SINEW_RENDER_PERFORMER_H
#define SINEW_RENDER_PERFORMER_H

#include "script/script.h"
#include "take/take.h"

/* All zero is nobody. */
typedef struct performer {
    take_player *player;
    script *driver; /* or NULL */
} performer;

/* Hears of each update before the script does, whose answers may change the animator and its events. */
typedef struct performer_listener {
    void (*updated)(void *user, const take_player *player);
    void *user;
} performer_listener;

/*
 * Starts before frame 0. `lua` may be NULL, and so may `output`, which hears what the script prints. If only the script
 * fails, the player remains. Close the performer in any case.
 */
sinew_status performer_open(performer *self, const take_file *take, const char *lua, const sinew_reporter *output,
                            sinew_error *error);
void performer_close(performer *self);

/*
 * A failure in the calls below does not end the show. A script that fails is stopped, a command that fails is dropped
 * with those after it, the frame is played to its end, and the first failure is returned.
 */

/* Plays the take's next frame. */
sinew_status performer_step(performer *self, sinew_error *error);
/* Plays a frame of any length, which is 0 for the first. `listener` may be NULL. */
sinew_status performer_advance(performer *self, double dt, const performer_listener *listener, sinew_error *error);
/* As script_click(). */
sinew_status performer_click(performer *self, double x, double y, sinew_error *error);

#endif
