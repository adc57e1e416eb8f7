/* The renderer's objects. */
#ifndef SINEW_GL_RENDERER_H
#define SINEW_GL_RENDERER_H

#include "gl/constants.h"
#include "gl/frame.h"
#include "gl/program.h"

typedef struct sn_gl_program {
    GLuint id;
    GLint uniforms[SN_UNIFORM_COUNT];
    sn_gl_constants constants;
    bool matrix_attributes; /* it takes mtx_world or mtx_normal as a vertex input */
} sn_gl_program;

struct sinew_gl_shader {
    sn_arena arena;
    sinew_gl *gl;
    const char *name;
    sn_gl_program color, shadow;
    bool custom_vertex, custom_fragment, skins;
    int warned_targets; /* the most that a warning has named */
    bool warned_of_skin;
};

/* An off-screen target, made when it is first needed and again when its size changes. */
typedef struct sn_gl_canvas {
    int width, height;
    GLuint framebuffers[2];  /* multisampled, and resolved */
    GLuint renderbuffers[3]; /* multisampled colour and depth, and resolved colour */
} sn_gl_canvas;

enum {
    SN_GL_SAMPLER_COUNT = 3 * 3 * 2
};

struct sinew_gl {
    sn_arena arena;
    sn_gl_functions api;
    sinew_gl_desc desc; /* with the limits in force */
    sinew_gl_shader *stock;
    sn_gl_program floor, lines;
    GLuint no_vertices, matrix_buffer;
    GLuint white, no_targets;
    GLuint samplers[SN_GL_SAMPLER_COUNT];
    GLuint frame_texture;
    int frame_rows;
    GLuint shadow_map, shadow_framebuffer;
    int shadow_size;
    GLuint no_shadow; /* stands in while the map is being drawn, and when there is none */
    sn_gl_canvas canvas;
    sn_gl_frame frame;
};

/* These need sn_gl_enter(). Free a program after a failure too. */
sinew_status sn_gl_program_create(sinew_gl *gl, const sn_gl_source *vertex, const sn_gl_source *fragment,
                                  const char *name, const sinew_reporter *reporter, sn_arena *arena,
                                  sn_gl_program *program, sinew_error *error);
void sn_gl_program_free(const sinew_gl *gl, const sn_gl_program *program);
/* An unfiltered texture without storage, left bound to the unit. */
GLuint sn_gl_texture_create(const sinew_gl *gl, sn_gl_unit unit);
/* A depth texture that compares, left bound to its unit. */
GLuint sn_gl_shadow_texture_create(const sinew_gl *gl, int size);
GLuint sn_gl_sampler(const sinew_gl *gl, const sinew_texture *texture);

void sn_gl_canvas_free(sinew_gl *gl);

#endif
