/* The OpenGL functions of one context: those that OpenGL 3.3 and OpenGL ES 3 share, and a few that differ. */
#ifndef SINEW_GL_FUNCTIONS_H
#define SINEW_GL_FUNCTIONS_H

#include <sinew/gl.h>

#include <GLES3/gl3.h>

/* clang-format off */
#define SN_GL_FUNCTIONS(X) \
    X(ActiveTexture, ACTIVETEXTURE) X(AttachShader, ATTACHSHADER) X(BindAttribLocation, BINDATTRIBLOCATION) \
    X(BindBuffer, BINDBUFFER) X(BindBufferBase, BINDBUFFERBASE) X(BindBufferRange, BINDBUFFERRANGE) \
    X(BindFramebuffer, BINDFRAMEBUFFER) X(BindRenderbuffer, BINDRENDERBUFFER) X(BindSampler, BINDSAMPLER) \
    X(BindTexture, BINDTEXTURE) X(BindVertexArray, BINDVERTEXARRAY) X(BlendEquationSeparate, BLENDEQUATIONSEPARATE) \
    X(BlendFuncSeparate, BLENDFUNCSEPARATE) X(BlitFramebuffer, BLITFRAMEBUFFER) X(BufferData, BUFFERDATA) \
    X(CheckFramebufferStatus, CHECKFRAMEBUFFERSTATUS) X(ClearBufferfv, CLEARBUFFERFV) X(ColorMask, COLORMASK) \
    X(CompileShader, COMPILESHADER) X(CreateProgram, CREATEPROGRAM) X(CreateShader, CREATESHADER) \
    X(CullFace, CULLFACE) X(DeleteBuffers, DELETEBUFFERS) X(DeleteFramebuffers, DELETEFRAMEBUFFERS) \
    X(DeleteProgram, DELETEPROGRAM) X(DeleteRenderbuffers, DELETERENDERBUFFERS) X(DeleteSamplers, DELETESAMPLERS) \
    X(DeleteShader, DELETESHADER) X(DeleteTextures, DELETETEXTURES) X(DeleteVertexArrays, DELETEVERTEXARRAYS) \
    X(DepthFunc, DEPTHFUNC) X(DepthMask, DEPTHMASK) X(Disable, DISABLE) \
    X(DisableVertexAttribArray, DISABLEVERTEXATTRIBARRAY) X(DrawArraysInstanced, DRAWARRAYSINSTANCED) \
    X(DrawBuffers, DRAWBUFFERS) X(DrawElementsInstanced, DRAWELEMENTSINSTANCED) X(Enable, ENABLE) \
    X(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY) X(FramebufferRenderbuffer, FRAMEBUFFERRENDERBUFFER) \
    X(FramebufferTexture2D, FRAMEBUFFERTEXTURE2D) X(FrontFace, FRONTFACE) X(GenBuffers, GENBUFFERS) \
    X(GenFramebuffers, GENFRAMEBUFFERS) X(GenRenderbuffers, GENRENDERBUFFERS) X(GenSamplers, GENSAMPLERS) \
    X(GenTextures, GENTEXTURES) X(GenVertexArrays, GENVERTEXARRAYS) X(GenerateMipmap, GENERATEMIPMAP) \
    X(GetActiveAttrib, GETACTIVEATTRIB) X(GetActiveUniform, GETACTIVEUNIFORM) \
    X(GetActiveUniformBlockiv, GETACTIVEUNIFORMBLOCKIV) X(GetActiveUniformsiv, GETACTIVEUNIFORMSIV) \
    X(GetAttribLocation, GETATTRIBLOCATION) X(GetBooleanv, GETBOOLEANV) X(GetError, GETERROR) X(GetFloatv, GETFLOATV) \
    X(GetIntegeri_v, GETINTEGERI_V) X(GetIntegerv, GETINTEGERV) X(GetProgramInfoLog, GETPROGRAMINFOLOG) \
    X(GetProgramiv, GETPROGRAMIV) X(GetShaderInfoLog, GETSHADERINFOLOG) X(GetShaderiv, GETSHADERIV) \
    X(GetString, GETSTRING) X(GetUniformLocation, GETUNIFORMLOCATION) X(IsEnabled, ISENABLED) X(IsProgram, ISPROGRAM) \
    X(LineWidth, LINEWIDTH) X(LinkProgram, LINKPROGRAM) X(PixelStorei, PIXELSTOREI) X(ReadBuffer, READBUFFER) \
    X(ReadPixels, READPIXELS) X(RenderbufferStorageMultisample, RENDERBUFFERSTORAGEMULTISAMPLE) \
    X(SamplerParameteri, SAMPLERPARAMETERI) X(Scissor, SCISSOR) X(ShaderSource, SHADERSOURCE) \
    X(TexImage2D, TEXIMAGE2D) X(TexImage3D, TEXIMAGE3D) X(TexParameteri, TEXPARAMETERI) \
    X(TexSubImage2D, TEXSUBIMAGE2D) X(TexSubImage3D, TEXSUBIMAGE3D) X(Uniform1i, UNIFORM1I) X(Uniform2f, UNIFORM2F) \
    X(Uniform3fv, UNIFORM3FV) X(Uniform3i, UNIFORM3I) X(Uniform4fv, UNIFORM4FV) \
    X(UniformBlockBinding, UNIFORMBLOCKBINDING) X(UniformMatrix4fv, UNIFORMMATRIX4FV) X(UseProgram, USEPROGRAM) \
    X(VertexAttribDivisor, VERTEXATTRIBDIVISOR) X(VertexAttribPointer, VERTEXATTRIBPOINTER) X(Viewport, VIEWPORT)
/* clang-format on */

typedef struct sn_gl_functions {
#define SN_GL_DECLARE(name, upper) PFNGL##upper##PROC name;
    SN_GL_FUNCTIONS(SN_GL_DECLARE)
#undef SN_GL_DECLARE
    bool es;                                               /* OpenGL ES or WebGL */
    PFNGLDEPTHRANGEFPROC DepthRangef;                      /* only there */
    void(GL_APIENTRYP DepthRange)(double from, double to); /* only on the desktop, as is the next */
    void(GL_APIENTRYP PolygonMode)(GLenum face, GLenum mode);
    bool compatibility; /* the desktop's profile that still has the fixed pipeline, and the functions below */
    void(GL_APIENTRYP PixelTransferf)(GLenum name, GLfloat value);
    void(GL_APIENTRYP GetTexEnvfv)(GLenum target, GLenum name, GLfloat *value);
    void(GL_APIENTRYP TexEnvf)(GLenum target, GLenum name, GLfloat value);
} sn_gl_functions;

/* Also checks that a context is current, and new enough. */
sinew_status sn_gl_load(sn_gl_functions *api, sinew_gl_function (*load)(const char *name), sinew_error *error);

/* Forgets earlier errors, so that the next sn_gl_check() speaks only of our own calls. */
void sn_gl_forget_errors(const sn_gl_functions *api);
sinew_status sn_gl_check(const sn_gl_functions *api, const char *doing, sinew_error *error);

#endif
