/* The host's OpenGL state: saved and made neutral on the way into a call, and put back on the way out. */
#ifndef SINEW_GL_STATE_H
#define SINEW_GL_STATE_H

#include "gl/functions.h"

/* The texture units in use. A custom shader's samplers of other names read the first. */
typedef enum sn_gl_unit {
    SN_UNIT_BASE_COLOR,
    SN_UNIT_EMISSIVE,
    SN_UNIT_MORPH,
    SN_UNIT_INFLUENCES,
    SN_UNIT_FRAME,
    SN_UNIT_SHADOW,
    SN_UNIT_COUNT
} sn_gl_unit;

enum {
    SN_GL_MAX_BLOCKS = 4, /* the uniform buffer bindings in use */
    SN_GL_FRAMEBUFFER_SRGB = 0x8DB9
};

typedef struct sn_gl_state {
    uint64_t switches; /* a bit for each one in the table */
    GLint pixel_store[16];
    GLint buffers[4];
    GLint program, vertex_array, draw_framebuffer, read_framebuffer, renderbuffer, active_texture;
    struct {
        GLint texture, array, sampler;
    } units[SN_UNIT_COUNT];
    struct {
        GLint buffer, start, size;
    } blocks[SN_GL_MAX_BLOCKS];
    GLint viewport[4], scissor[4];
    GLint blend_factors[4], blend_equations[2];
    GLint depth_function, cull_face, front_face, polygon_mode[2];
    GLfloat depth_range[2], line_width;
    GLboolean color_mask[4], depth_mask;
    GLfloat pixel_transfer[9], lod_biases[SN_UNIT_COUNT]; /* of a compatibility context */
    int lent_names;                                       /* what sn_gl_lend_names() returned */
} sn_gl_state;

/* Leaves the framebuffers and the viewport as they are, and the first texture unit active. */
void sn_gl_enter(const sn_gl_functions *api, sn_gl_state *host);
void sn_gl_leave(const sn_gl_functions *api, const sn_gl_state *host);

void sn_gl_switch(const sn_gl_functions *api, GLenum capability, bool on);
/* Leaves that unit active. */
void sn_gl_bind(const sn_gl_functions *api, sn_gl_unit unit, GLuint texture);

#endif
