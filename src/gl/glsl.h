/* The files in glsl/, which the build turns into strings. */
#ifndef SINEW_GL_GLSL_H
#define SINEW_GL_GLSL_H

extern const char sn_glsl_functions_glsl[], sn_glsl_skinning_glsl[], sn_glsl_lighting_glsl[];
extern const char sn_glsl_model_vert[], sn_glsl_model_frag[];
extern const char sn_glsl_floor_vert[], sn_glsl_floor_frag[];
extern const char sn_glsl_line_vert[], sn_glsl_line_frag[];

#endif
