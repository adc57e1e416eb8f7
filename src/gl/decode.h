/* The built-in image decoders: PNG and JPEG through stb, and WebP through libwebp when it was found. */
#ifndef SINEW_GL_DECODE_H
#define SINEW_GL_DECODE_H

#include <sinew/model.h>

/* Reads only the header. */
sinew_status sn_gl_image_size(const sinew_image *image, int *width, int *height, sinew_error *error);
/* Writes RGBA for an image of that size, top row first. */
sinew_status sn_gl_decode(const sinew_image *image, int width, int height, uint8_t *pixels, sinew_error *error);

#endif
