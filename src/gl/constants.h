/* The uniforms of Defold's convention, found by name and set whether they are plain or in a block. */
#ifndef SINEW_GL_CONSTANTS_H
#define SINEW_GL_CONSTANTS_H

#include "base/memory.h"
#include "gl/space.h"
#include "gl/state.h"

typedef enum sn_gl_constant {
    SN_CONSTANT_WORLD,
    SN_CONSTANT_VIEW,
    SN_CONSTANT_PROJECTION,
    SN_CONSTANT_WORLD_VIEW,
    SN_CONSTANT_VIEW_PROJECTION,
    SN_CONSTANT_WORLD_VIEW_PROJECTION,
    SN_CONSTANT_NORMAL,
    SN_CONSTANT_LIGHT,
    SN_CONSTANT_TINT,
    SN_CONSTANT_WEIGHTS,
    SN_CONSTANT_COUNT
} sn_gl_constant;

/* Where a program keeps one. Both stages may have their own, in different blocks. */
typedef struct sn_gl_slot {
    sn_gl_constant constant;
    int length;     /* of the array, or 1 */
    GLint location; /* outside a block */
    GLint block, offset, stride, row_major;
} sn_gl_slot;

typedef struct sn_gl_constants {
    sn_gl_slot *slots;
    int slot_count;
    struct {
        GLuint buffer;
        unsigned char *bytes;
        GLint size;
    } blocks[SN_GL_MAX_BLOCKS];
    bool uses_world; /* in some matrix */
    int weight_room;
    float *weights; /* that many, for padding a mesh's */
} sn_gl_constants;

/* What they are made from, for one draw. */
typedef struct sn_gl_values {
    float world[12], view[12]; /* by rows */
    float projection[16];
    float light[4], tint[4];
    const float *weights;
    int weight_count;
} sn_gl_values;

/* Warns of the uniforms that nothing will set. Free the constants after a failure too. */
sinew_status sn_gl_find_constants(const sn_gl_functions *api, GLuint program, const char *name,
                                  const sinew_reporter *reporter, sn_arena *arena, sn_gl_constants *constants,
                                  sinew_error *error);
void sn_gl_free_constants(const sn_gl_functions *api, const sn_gl_constants *constants);
/* One of the matrices, as SINEW_LAYOUT_COLUMNS_4X4. */
void sn_gl_make_matrix(float *columns, sn_gl_constant constant, const sn_gl_values *values);
/* For the program in use. */
void sn_gl_set_constants(const sn_gl_functions *api, const sn_gl_constants *constants, const sn_gl_values *values);

#endif
