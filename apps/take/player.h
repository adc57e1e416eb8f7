/* Playing a take: a character, the clock, and the commands as they fall due. */
#ifndef SINEW_TAKE_PLAYER_H
#define SINEW_TAKE_PLAYER_H

#include "take/file.h"

SINEW_BEGIN

typedef struct take_player take_player;

/* A player before frame 0: the rest pose, and no command run. */
sinew_status take_player_create(const take_file *take, take_player **player, sinew_error *error);
/* A player at the same point. Clone after frame 0 for a crowd, so that all share what the script has set up. */
sinew_status take_player_clone(const take_player *player, take_player **clone, sinew_error *error);
void take_player_destroy(take_player *player);

/* Runs the commands that are due, and plays the next frame. It may go on past the take's last. */
sinew_status take_player_step(take_player *player, sinew_error *error);
/* The same with any `dt`, for playing in real time. Before frame 0 it plays that frame first. */
sinew_status take_player_advance(take_player *player, double dt, sinew_error *error);
/* Plays on to a frame, posing only that one. To go back it restarts first. */
sinew_status take_player_seek(take_player *player, int frame, sinew_error *error);
/* Plays on to the frame before this one without posing, after a restart if that lies behind. */
sinew_status take_player_approach(take_player *player, int frame, sinew_error *error);
/* Returns to before frame 0. This replaces the animator and the poses, so ask for them again. */
sinew_status take_player_restart(take_player *player, sinew_error *error);

/*
 * A step in two halves, for a caller with its own kind of update, such as sinew_crowd_update() or a Lua script's.
 * Beginning runs the commands that are due. Then update the animator by `*dt`, and end.
 */
sinew_status take_player_begin_step(take_player *player, double *dt, sinew_error *error);
/* The same for take_player_advance(); `*dt` is the time to pass, and becomes 0 before frame 0. */
sinew_status take_player_begin_advance(take_player *player, double *dt, sinew_error *error);
sinew_status take_player_end_step(take_player *player, sinew_error *error);
/*
 * Whether a recording's next frame ends by `time`. Its frames have their own lengths, so an advance plays those that
 * are due, and then holds the animator for the update that follows. To hear each frame's events, step through them
 * first.
 */
bool take_player_frame_due(const take_player *player, double time);
/* Whether any command is still to run, or to finish a glide. */
bool take_player_has_commands(const take_player *player);
/* Drops those, until the next restart. */
void take_player_skip_commands(take_player *player);

const take_file *take_player_take(const take_player *player);
/* The caller may drive it too, between steps. */
sinew_animator *take_player_animator(const take_player *player);
/* The frame last played, or -1; after take_player_advance(), the last frame at or before the time. */
int take_player_frame(const take_player *player);
double take_player_time(const take_player *player);

/* The pose to draw take_model() in, in the character's model space; NULL while the script has it detached. */
const sinew_pose *take_player_pose(const take_player *player, int model);

/* A flag for each of take_model()'s parts: whether the take has it hidden now. NULL if it has hidden none. */
const bool *take_player_hidden(const take_player *player, int model);

/* What joins an attachment to the character, also while it is detached; NULL for model 0. */
const sinew_attachment *take_player_attachment(const take_player *player, int model);

/* Where root motion has carried the character since frame 0. */
typedef struct take_placement {
    float position[3];
    float yaw;        /* about +Y */
    float matrix[16]; /* from model space to the world, as SINEW_LAYOUT_COLUMNS_4X4 */
} take_placement;

take_placement take_player_placement(const take_player *player);

SINEW_END

#endif
