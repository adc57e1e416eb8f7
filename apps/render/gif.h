/* A looping GIF, in which each frame holds only what has changed. Calls that can fail return false. */
#ifndef SINEW_RENDER_GIF_H
#define SINEW_RENDER_GIF_H

#include "render/palette.h"

#include <stdio.h>

/* Browsers slow down a GIF that asks for more frames a second. */
#define GIF_MOST_FPS 50.0

typedef struct gif gif;

/* `seen` holds the colours of some of the frames. With `see_through`, pixels under half alpha are transparent. */
gif *gif_open(FILE *file, int width, int height, const census *seen, bool see_through);
/* Adds an RGBA picture that stays until `until` seconds from the start, so that rounding does not add up. */
bool gif_add(gif *self, const uint8_t *pixels, double until);
/* Ends the file, and frees the writer whatever the outcome. */
bool gif_close(gif *self);

#endif
