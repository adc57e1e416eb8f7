/* Draws the panels' triangles with OpenGL. What it creates goes with the context. */
#ifndef SINEW_VIEW_PAINT_H
#define SINEW_VIEW_PAINT_H

#include "view/window.h"

#define GL_GLES_PROTOTYPES 0
#include <GLES3/gl3.h>

#define PAINT_FUNCTIONS(X)                              \
    X(AttachShader, ATTACHSHADER)                       \
    X(BindBuffer, BINDBUFFER)                           \
    X(BindTexture, BINDTEXTURE)                         \
    X(BindVertexArray, BINDVERTEXARRAY)                 \
    X(BlendFuncSeparate, BLENDFUNCSEPARATE)             \
    X(BufferData, BUFFERDATA)                           \
    X(CompileShader, COMPILESHADER)                     \
    X(CreateProgram, CREATEPROGRAM)                     \
    X(CreateShader, CREATESHADER)                       \
    X(Disable, DISABLE)                                 \
    X(DrawElements, DRAWELEMENTS)                       \
    X(Enable, ENABLE)                                   \
    X(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY) \
    X(GenBuffers, GENBUFFERS)                           \
    X(GenTextures, GENTEXTURES)                         \
    X(GenVertexArrays, GENVERTEXARRAYS)                 \
    X(GetProgramiv, GETPROGRAMIV)                       \
    X(GetUniformLocation, GETUNIFORMLOCATION)           \
    X(LinkProgram, LINKPROGRAM)                         \
    X(Scissor, SCISSOR)                                 \
    X(ShaderSource, SHADERSOURCE)                       \
    X(TexImage2D, TEXIMAGE2D)                           \
    X(TexParameteri, TEXPARAMETERI)                     \
    X(Uniform2f, UNIFORM2F)                             \
    X(UseProgram, USEPROGRAM)                           \
    X(VertexAttribPointer, VERTEXATTRIBPOINTER)         \
    X(Viewport, VIEWPORT)

typedef struct paint {
#define PAINT_FIELD(name, type) PFNGL##type##PROC name;
    PAINT_FUNCTIONS(PAINT_FIELD)
#undef PAINT_FIELD
    const window *target;
    GLint size_uniform;
} paint;

/* Leaves its objects bound for good, which sinew_gl allows. Returns an exit status, as the helpers of cli.h do. */
int paint_create(paint *self, const window *target, const uint8_t *pixels, int width, int height);
/* Makes a part of the window the viewport. */
void paint_aim(const paint *self, ui_rect place);
/* Ends the panels' frame, and draws it. */
void paint_panels(paint *self);

#endif
