/* The takes of --beside, which stand in a row to the right of the first. Results follow cli.h. */
#ifndef SINEW_RENDER_LINEUP_H
#define SINEW_RENDER_LINEUP_H

#include "render/job.h"
#include "render/stage.h"

/* All zero is an empty one. */
typedef struct lineup {
    const take_file *first;
    struct {
        stage *stage;
        take_player *player;
    } members[JOB_MOST_BESIDE];
    sinew_gl_batch *batches; /* of the whole scene */
} lineup;

/* `first` is the take that they stand beside. */
int lineup_open(lineup *self, const job *asked, const take_file *first, sinew_gl *gl);
/* Also after a failure to open. */
void lineup_close(lineup *self);

/* Adds them, as they are at a frame, to the scene of the first take and to its bounds. */
int lineup_join(lineup *self, const job *asked, int frame, sinew_gl_scene *scene);

#endif
