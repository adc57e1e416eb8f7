/* An uploaded model. */
#ifndef SINEW_GL_MODEL_H
#define SINEW_GL_MODEL_H

#include "base/memory.h"
#include "gl/mesh.h"

typedef struct sn_gl_part {
    const sinew_part *data;
    const sn_gl_mesh *mesh; /* NULL if it is never drawn */
    const sinew_material *material;
    GLuint maps[2];                                /* base colour and emissive */
    int color_property, emissive_property;         /* or -1, as are the next two */
    int offset_properties[2], scale_properties[2]; /* by map */
    bool varies; /* a uniform of its material follows the pose, so that its instances cannot share a draw */
    int palette; /* its skin's first texel among an instance's palettes, or -1 */
} sn_gl_part;

struct sinew_gl_model {
    sn_arena arena;
    sinew_gl *gl;
    const sinew_model *model;
    sn_gl_part *parts;
    int part_count;
    sn_gl_mesh *meshes; /* each once, however many parts use it */
    int mesh_count;
    GLuint *images; /* 0 until one is needed */
    int image_count;
    int *palettes;                    /* for each skin, as in a part */
    int palette_texels;               /* of one instance */
    int *skin_starts, *part_matrices; /* in a host's palette; see sinew_model_palette_layout() */
    int matrix_count;                 /* likewise */
    bool *in_skeleton;                /* for each node */
};

#endif
