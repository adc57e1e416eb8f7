/* Reading and checking what the host asks to be drawn. */
#ifndef SINEW_GL_SCENE_H
#define SINEW_GL_SCENE_H

#include <sinew/gl.h>

/* Copies a scene and checks all but its batches. `bounds` and `light` get their defaults. */
sinew_status sn_gl_read_scene(sinew_gl_scene *copy, const sinew_gl_scene *scene, sinew_error *error);
/* Copies a batch, and checks it with its instances. */
sinew_status sn_gl_read_batch(sinew_gl_batch *copy, const sinew_gl_scene *scene, int index, sinew_error *error);

#endif
