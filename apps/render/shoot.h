/* Plays a take with its script and its crowd, and draws the frames that are asked for. Results follow cli.h. */
#ifndef SINEW_RENDER_SHOOT_H
#define SINEW_RENDER_SHOOT_H

#include "render/headless.h"
#include "render/job.h"
#include "render/lineup.h"
#include "render/performer.h"
#include "render/stage.h"

typedef struct shoot {
    const job *job;
    const take_file *take;
    uint8_t *pixels; /* of the frame last drawn: RGBA, top row first */

    headless context;
    sinew_gl *gl;
    stage *stage;
    performer lead;
    struct sinew_throttle *throttle; /* of those after the lead, if the take has a "crowd" */
    sinew_animator **animators;
    float *importances;
    take_player **players; /* the lead's, and then the crowd's */
    int player_count;
    lineup beside;
    bool shows_progress;
} shoot;

/* Rehearses the whole take, so that the camera fits it and a script fails before any file is made. */
int shoot_open(const job *asked, const take_file *take, shoot *self);
/* Also after a failure to open. */
void shoot_close(shoot *self);

/* Draws a frame into `pixels`. Going back replays the take from its start. */
int shoot_frame(shoot *self, int frame);
/* On a terminal, keeps one line up to date, and wipes it when `done` reaches `total`. */
void shoot_progress(shoot *self, int done, int total);

#endif
