/*
 * Emscripten's OpenGL has numbers only for the objects that it created, so glGet reports one that JavaScript bound as
 * 0, and that binding could not be put back. These lend such objects a number for the length of a call. Elsewhere they
 * do nothing.
 */
#ifndef SINEW_GL_WEBGL_H
#define SINEW_GL_WEBGL_H

/* For the bindings that sn_gl_enter() saves, with so many texture units and uniform buffers. Pairs may nest. */
int sn_gl_lend_names(int units, int blocks);
/* Takes what the other returned. */
void sn_gl_take_names_back(int mark);

#endif
