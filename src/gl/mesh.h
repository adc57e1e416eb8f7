/* A mesh on the GPU: its vertices, and the textures of its joint influences and morph targets. */
#ifndef SINEW_GL_MESH_H
#define SINEW_GL_MESH_H

#include "gl/space.h"

#include <GLES3/gl3.h>

typedef struct sn_gl_mesh {
    const sinew_mesh_desc *data;
    GLuint vertex_array, buffers[2];
    GLuint influences, targets; /* 0 where it has none */
    int influence_sets;
    int main_joint;       /* the one with most weight, whose matrix stands for the whole mesh's */
    sn_vec3 centre;       /* for sorting */
    int unbanded_targets; /* those that a shader finds at layer `3 * target`, from the first row */
} sn_gl_mesh;

/* Takes the bytes that it needs from `*room`. It needs sn_gl_enter(). Free the mesh after a failure too. */
sinew_status sn_gl_upload_mesh(const sinew_gl *gl, const sinew_mesh *mesh, size_t *room, sn_gl_mesh *uploaded,
                               sinew_error *error);
void sn_gl_mesh_free(const sinew_gl *gl, const sn_gl_mesh *mesh);

#endif
