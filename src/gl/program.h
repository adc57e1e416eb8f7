/* Compiling and linking, for either dialect of GLSL. */
#ifndef SINEW_GL_PROGRAM_H
#define SINEW_GL_PROGRAM_H

#include "gl/functions.h"

/* Vertex inputs, by location. */
typedef enum sn_gl_attribute {
    SN_ATTRIBUTE_POSITION,
    SN_ATTRIBUTE_NORMAL,
    SN_ATTRIBUTE_TANGENT,
    SN_ATTRIBUTE_COLOR,
    SN_ATTRIBUTE_TEXCOORD0,
    SN_ATTRIBUTE_TEXCOORD1,
    SN_ATTRIBUTE_WORLD,                                  /* a matrix, for Defold's instanced materials */
    SN_ATTRIBUTE_NORMAL_MATRIX = SN_ATTRIBUTE_WORLD + 4, /* likewise */
    SN_ATTRIBUTE_COUNT = SN_ATTRIBUTE_NORMAL_MATRIX + 4
} sn_gl_attribute;

/* NULL for the later columns of a matrix. */
extern const char *const sn_gl_attribute_names[SN_ATTRIBUTE_COUNT];

/* The built-in shaders' own uniforms. Those of Defold's convention are in constants.h. */
typedef enum sn_gl_uniform {
    SN_UNIFORM_PART,
    SN_UNIFORM_BASE_COLOR,
    SN_UNIFORM_UV,
    SN_UNIFORM_EMISSIVE,
    SN_UNIFORM_ALPHA,
    SN_UNIFORM_SHADING,
    SN_UNIFORM_SUN,
    SN_UNIFORM_UP,
    SN_UNIFORM_TO_SHADOW,
    SN_UNIFORM_SHADOW_TEXEL,
    SN_UNIFORM_LINEAR_OUTPUT,
    SN_UNIFORM_FLOOR,
    SN_UNIFORM_GRID,
    SN_UNIFORM_VIEWPORT,
    SN_UNIFORM_COUNT
} sn_gl_uniform;

enum {
    SN_GL_MAX_PIECES = 6
};

/* One stage: pieces of text to put after the `#version` line, ended by NULL. */
typedef struct sn_gl_source {
    const char *name; /* of the file whose lines the text numbers as source string 1 */
    const char *pieces[SN_GL_MAX_PIECES];
    const char *extensions; /* as in sn_gl_text */
} sn_gl_source;

/* Links a program with its samplers set to their units, and leaves it in use. */
sinew_status sn_gl_link(const sn_gl_functions *api, const sn_gl_source *vertex, const sn_gl_source *fragment,
                        GLuint *program, sinew_error *error);
/* -1 for each that the program lacks. */
void sn_gl_locate_uniforms(const sn_gl_functions *api, GLuint program, GLint locations[SN_UNIFORM_COUNT]);

/* Feeds an input from tightly packed floats in the bound buffer. */
void sn_gl_point_attribute(const sn_gl_functions *api, GLuint location, int width, size_t first_float);

#endif
