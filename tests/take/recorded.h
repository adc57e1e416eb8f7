/* A game that is being recorded, with what it saw in each frame, to hold a replay to. */
#ifndef SINEW_TESTS_TAKE_RECORDED_H
#define SINEW_TESTS_TAKE_RECORDED_H

#include "take/take.h"

#include <sinew/debug.h>

enum {
    MOST_FRAMES = 200
};

typedef struct seen_frame {
    char happenings[8192]; /* the events and the root motion, as text */
    sinew_animator *posed; /* a clone, as it was when the frame was last posed */
} seen_frame;

typedef struct recorded_game {
    sinew_animator *animator;
    sinew_recording *recording;
    seen_frame frames[MOST_FRAMES];
    int frame_count;
    bool frame_open; /* nothing has wiped out the last frame's events */
} recorded_game;

void game_start(recorded_game *game, sinew_animator *animator);
/* Call it after anything that may have updated, and with `posed` after an evaluation. False once recording has stopped.
 */
bool game_look(recorded_game *game, bool posed);
/* The take, beside its cooked model. */
take_file *game_open_take(const recorded_game *game);
/* Fails the test, naming `seed`, unless the player shows what the game saw in its frame. */
void game_compare(const recorded_game *game, const take_player *player, int seed);
/* Compares every frame. */
void game_replay(const recorded_game *game, int seed);
void game_end(recorded_game *game);

#endif
