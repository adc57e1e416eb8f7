/* From a model's encoded image to a texture. */
#ifndef SINEW_GL_IMAGE_H
#define SINEW_GL_IMAGE_H

#include "gl/renderer.h"

/* Makes a mipmapped texture if its bytes fit in `*room`, which it lessens. The error is the reason, for a warning. */
sinew_status sn_gl_upload_image(const sinew_gl *gl, const sinew_image *image, size_t *room, GLuint *texture,
                                sinew_error *error);

#endif
