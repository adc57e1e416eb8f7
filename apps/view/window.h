/* The window, its OpenGL context, and its input. */
#ifndef SINEW_VIEW_WINDOW_H
#define SINEW_VIEW_WINDOW_H

#include "view/widgets.h"

#include <sinew/gl.h>

enum {
    WINDOW_MAX_EVENTS = 256
};

/* A button or a key going down or up, or a character typed. */
typedef struct window_event {
    bool *state; /* in the window's `input`; NULL for a character */
    bool down, control, shift;
    unsigned character;
    float x, y;
} window_event;

typedef struct window {
    struct GLFWwindow *handle;
    bool embedded; /* the context is OpenGL ES */
    float scale;
    ui_input input;
    float pointer[2], wheel; /* the latest, which `input` has yet to reach */
    window_event events[WINDOW_MAX_EVENTS];
    int event_count;
    int quiet_frames; /* since the user last did anything */
} window;

/* Opens it hidden, with its context current; `smooth` anti-aliases. Returns an exit status, as cli.h's helpers do. */
int window_open(window *self, const char *title, int width, int height, bool smooth);
void window_close(window *self);
void window_show(window *self);
sinew_gl_function window_load(const char *name);

/* Brings `input` up to date; false once the user has closed the window. With `idle` it waits a little for input. */
bool window_poll(window *self, bool idle);
void window_present(window *self);

#endif
