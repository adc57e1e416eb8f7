/*
 * A frame is a scene boiled down to a list of draws and one float texture, which holds all that differs between
 * instances. No uniform array is involved, so only the texture's size limits joints, targets and crowds. It holds:
 *
 * - matrices, as three texels each: a palette for each instance and skin, or one matrix for a part without a skin;
 * - for each instance of a morphed part, a texel (target, weight) for each target whose weight is not 0;
 * - for each instance of a part, a record: (first matrix, first weight, number of weights) and then its base colour.
 *   The records of one draw are in a row, so gl_InstanceID finds them;
 * - lines, as three texels each.
 */
#ifndef SINEW_GL_FRAME_H
#define SINEW_GL_FRAME_H

#include "gl/model.h"

enum {
    SN_GL_MAX_FRAME_TEXELS = 1 << 24 /* as far as floats count exactly */
};

/* An array that keeps its memory from frame to frame. */
typedef struct sn_gl_list {
    void *items;
    int count, capacity;
} sn_gl_list;

/* One instance of one part. */
typedef struct sn_gl_entry {
    float record[8];
    float world[12]; /* mtx_world */
    const sinew_pose *pose;
    const float *weights;
    float depth; /* along the view's Z: lower is farther */
    bool mirrored;
} sn_gl_entry;

typedef struct sn_gl_draw {
    const sn_gl_part *part;
    const sinew_gl_shader *shader;
    sn_gl_entry first; /* of its instances */
    int first_record, count;
    int first_world; /* if its shader has matrices as inputs */
} sn_gl_draw;

typedef struct sn_gl_frame {
    sn_gl_list texels, entries;
    sn_gl_list worlds;             /* each instance's mtx_world, for shaders that have it as an input */
    sn_gl_list inputs;             /* room for the largest such draw's two matrices an instance */
    sn_gl_list solid, translucent; /* draws; the translucent ones go from far to near */
    int first_line, line_count;
    int instance_count;
} sn_gl_frame;

/* Fills the renderer's frame from a scene that sn_gl_read_scene() gave. It calls no OpenGL. */
sinew_status sn_gl_build_frame(sinew_gl *gl, const sinew_gl_scene *scene, sinew_error *error);
/* Leaves the texture bound to its unit. */
void sn_gl_upload_frame(sinew_gl *gl);
void sn_gl_frame_free(sinew_gl *gl);

/* Adds texels to the frame, to be filled before the next call. */
sinew_status sn_gl_add_texels(sinew_gl *gl, size_t count, float **texels, sinew_error *error);
/* Adds the scene's lines and skeletons. */
sinew_status sn_gl_add_lines(sinew_gl *gl, const sinew_gl_scene *scene, sinew_error *error);

#endif
