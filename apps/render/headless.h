/* An OpenGL context without a window or a display, through EGL. Link sinew_headless. */
#ifndef SINEW_RENDER_HEADLESS_H
#define SINEW_RENDER_HEADLESS_H

#include <sinew/gl.h>

typedef enum headless_api {
    HEADLESS_ANY, /* the desktop's if there is one, since it accepts more of Defold's shaders */
    HEADLESS_DESKTOP,
    HEADLESS_ES
} headless_api;

typedef struct headless {
    void *display, *context;
} headless;

/* Makes a new context current. It has no framebuffer of its own. */
sinew_status headless_open(headless_api api, headless *self, sinew_error *error);
/* Does nothing to one that is all zero. */
void headless_close(headless *self);
/* For sinew_gl_desc. */
sinew_gl_function headless_load(const char *name);

#endif
