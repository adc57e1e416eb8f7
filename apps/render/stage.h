/*
 * A stage turns a take's players into a scene for sinew_gl: the character and its attachments, moved by root motion,
 * its ground, and a crowd in rows. `render` and `view` share it; link sinew_stage. Errors follow the library's
 * conventions.
 */
#ifndef SINEW_RENDER_STAGE_H
#define SINEW_RENDER_STAGE_H

#include "take/take.h"

#include <sinew/gl.h>

SINEW_BEGIN

/* What the camera is moved round by, to see the front of a model that faces back. */
#define STAGE_HALF_TURN 3.14159265F

typedef struct stage stage;

/* Uploads the take's models and compiles the shader files, which may be NULL. The take must outlive the stage. */
sinew_status stage_create(sinew_gl *gl, const take_file *take, const char *vertex_path, const char *fragment_path,
                          stage **result, sinew_error *error);
void stage_destroy(stage *self);

/* Makes room for the character as a player has it now, by its vertices, and for where root motion has taken it. */
sinew_status stage_measure(stage *self, const take_player *player, sinew_error *error);
/* The same at frames throughout the take, with a player of its own. */
sinew_status stage_measure_take(stage *self, sinew_error *error);

/* The frames from one measurement to the next. */
static inline int stage_measuring_stride(int frame_count) {
    return frame_count / 150 + 1;
}

/* What the stage is to show. */
typedef struct stage_cast {
    take_player *const *players; /* the others stand beside and behind the first, and take its root motion */
    int count;
    bool follow;              /* bound the characters where they are now, instead of their whole way */
    bool skeleton;            /* of the first character; those without meshes always show theirs */
    const float *node_colors; /* as in sinew_gl_batch */
} stage_cast;

/* The point for a camera to follow: where root motion, or the travel in a lone character's clips, has led. */
void stage_focus(const stage *self, const stage_cast *cast, float point[3]);

/*
 * A cleared scene with a floor and the default background, which lasts until the next call. Its `bounds` hold what was
 * measured, for sinew_gl_orbit_frame(). The caller sets the camera, and changes what else it likes.
 */
sinew_status stage_scene(stage *self, const stage_cast *cast, sinew_gl_scene *scene, sinew_error *error);
/* Moves the characters and the bounds of that scene. */
void stage_move(stage *self, sinew_gl_scene *scene, const float move[3]);

/* One for each model, one for a character whose skeleton is shown, and one for the ground. */
static inline int stage_most_batches(const take_file *take) {
    return take_model_count(take) + 2;
}

SINEW_END

#endif
