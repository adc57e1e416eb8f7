/* A pass draws the frame from one point of view. All of this needs sn_gl_enter() and an uploaded frame. */
#ifndef SINEW_GL_PASS_H
#define SINEW_GL_PASS_H

#include "gl/renderer.h"

typedef struct sn_gl_pass {
    sinew_gl *gl;
    const sinew_gl_scene *scene;
    sn_gl_values values;
    float to_shadow[16];   /* from view space to the shadow map */
    float shadow_texel[2]; /* its size in the map and in the world; 0 without shadows */
    const sn_gl_program *in_use;
} sn_gl_pass;

/* Which of a material's fragments to draw. */
typedef enum sn_gl_phase {
    SN_PHASE_SHADOW,
    SN_PHASE_SOLID,
    SN_PHASE_TRANSLUCENT
} sn_gl_phase;

/* From the scene's own camera. */
sn_gl_pass sn_gl_pass_make(sinew_gl *gl, const sinew_gl_scene *scene);
/* Puts a program in use, with the pass's light, but not its constants. */
void sn_gl_use(sn_gl_pass *pass, const sn_gl_program *program);
void sn_gl_draw_models(sn_gl_pass *pass, sn_gl_phase phase);

/* Draws the shadow map, and tells `pass` how to read it. It changes the framebuffer and the viewport. */
void sn_gl_draw_shadow(sn_gl_pass *pass);

/* Draws a scene that sn_gl_build_frame() has been given, into a framebuffer. */
void sn_gl_draw_frame(sinew_gl *gl, const sinew_gl_scene *scene, GLuint framebuffer, const GLint viewport[4]);

#endif
