/* Reading a custom shader's text, just far enough to fit it to the context and to the stock material. */
#ifndef SINEW_GL_SOURCE_H
#define SINEW_GL_SOURCE_H

#include "base/memory.h"

/* In both texts, every line keeps its number. */
typedef struct sn_gl_text {
    const char *text; /* without its byte-order mark, comments, `#version`, `#extension` and `#include` */
    bool includes_skinning;
    const char *extensions; /* the `#extension` lines under their conditions, to go before any code; or NULL */
} sn_gl_text;

sinew_status sn_gl_read_text(const char *source, const char *name, sn_arena *arena, sn_gl_text *result,
                             sinew_error *error);

/* Writes `#define TYPE_var_normal vec3`, and so on, for the outputs that the stock fragment shader can use. */
void sn_gl_describe_outputs(const char *text, char *defines, size_t capacity);

#endif
