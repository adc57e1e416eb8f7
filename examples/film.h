/* Films an example as a GIF. In a build without the renderer, FILM is not defined and nothing is drawn. */
#ifndef SINEW_EXAMPLES_FILM_H
#define SINEW_EXAMPLES_FILM_H

#include <sinew/sinew.h>

#include <stdio.h>

typedef struct film_view {
    float target[3];
    float distance, yaw;
} film_view;

#ifdef FILM

/* Keeps a copy of the character as it is now, as the next frame. */
void film_add(const sinew_animator *animator, sinew_transform placement, sinew_error *error);
/* Writes the frames, which are `step` seconds apart, unless `path` is NULL or an error has come. Then frees them. */
void film_finish(const char *path, double step, film_view view, sinew_error *error);

#else

static inline void film_add(const sinew_animator *animator, sinew_transform placement, sinew_error *error) {
    (void)animator, (void)placement, (void)error;
}

static inline void film_finish(const char *path, double step, film_view view, sinew_error *error) {
    (void)step, (void)view;
    if (path && !error->status) {
        error->status = SINEW_ERROR_UNSUPPORTED;
        snprintf(error->message, sizeof error->message, "this build has no renderer to draw %s", path);
    }
}

#endif
#endif
