/* A random mesh on a random pose, and what deforming it should give, in plain double precision. */
#ifndef SINEW_TESTS_DEFORM_SCENE_H
#define SINEW_TESTS_DEFORM_SCENE_H

#include "support/test.h"

#include <sinew/deform.h>

typedef enum scaling_kind {
    UNSCALED,
    STRETCHED, /* non-uniform */
    MIRRORED
} scaling_kind;

typedef struct scene_recipe {
    int vertices, joints, influences, targets;
    scaling_kind scaling;
} scene_recipe;

/* Node 0 holds the mesh. Joint j is node `joints - j`, so that the two orders differ. */
typedef struct scene {
    scene_recipe recipe;
    sinew_mesh_desc mesh_desc;
    sinew_skin_desc skin_desc;
    float *matrices, *weights;
    sinew_pose pose;
    sinew_rig *rig;
    sinew_mesh *mesh;
    sinew_skin *skin;
    sinew_model *model;
    void *arrays[512];
    int array_count;
} scene;

typedef struct exact_vertex {
    double position[3], normal[3], tangent[4];
} exact_vertex;

/* Fills in the descriptions and the pose. */
void scene_describe(scene *s, scene_recipe recipe, uint64_t seed);
/* Builds the assets from the descriptions. */
sinew_status scene_build(scene *s, sinew_allocator allocator, sinew_error *error);
void scene_make(scene *s, scene_recipe recipe, uint64_t seed);
void scene_free(scene *s);
/* Zeroed floats that last as long as the scene, in a block of exactly that size. */
float *scene_floats(scene *s, int count);

void exact_joint(const scene *s, int joint, double matrix[12]);
/* Without `placed` the vertex is only morphed. */
exact_vertex exact_deform(const scene *s, int vertex, bool placed, bool raw);

#endif
