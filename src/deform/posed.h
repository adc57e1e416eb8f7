/* A mesh as one pose places it: what deforming and bounding both start from. */
#ifndef SINEW_DEFORM_POSED_H
#define SINEW_DEFORM_POSED_H

#include "asset/mesh.h"
#include "base/vector.h"

#include <sinew/deform.h>

typedef struct sn_posed {
    const sinew_mesh *mesh;
    const float *weights; /* morph weights */
    int weight_count;     /* at most the mesh's targets */
    const sinew_skin_desc *skin;
    const float *matrices; /* the pose's with a skin; else the one that moves the mesh, or NULL to leave it in place */
} sn_posed;

/* Checks that `pose` is a whole pose of `rig`. */
sinew_status sn_check_pose(const sinew_pose *pose, const sinew_rig *rig, sinew_error *error);
sn_posed sn_pose_part(const sinew_model *model, const sinew_part *part, const sinew_pose *pose);

static inline void sn_joint_matrix(float *out, const sinew_skin_desc *skin, const float *matrices, size_t joint) {
    sn_affine_multiply(out, matrices + 12 * (size_t)skin->nodes[joint], skin->inverse_binds + 12 * joint);
}

#endif
