#include "asset/root_frame.h"

#include "base/error.h"

#include <sinew/graph.h>

/* The uprightness at 80 degrees of tilt, from which on the yaw is the heading. */
#define LYING 0.587

sinew_status sn_root_make(sn_root *root, const sinew_rig *rig, int node, unsigned parts, sinew_error *error) {
    const sinew_node_desc *desc = &rig->nodes[node];
    *root = (sn_root){.node = node, .lane = rig->lanes[node], .parts = parts, .rest = desc->rest};
    sn_affine_identity(root->to_model);
    if (desc->parent >= 0)
        memcpy(root->to_model, rig->rest_pose.matrices + 12 * desc->parent, sizeof root->to_model);
    if (!sn_affine_invert(root->to_parent, root->to_model))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" is below a node whose scale is 0", desc->name);
    root->at_rest = sn_affine_point(root->to_model, sn_vec3_load(desc->rest->translation));
    for (int axis = 0; axis < 3; axis++)
        for (int k = 0; !(parts >> axis & 1) && k < 9; k++)
            root->kept[k / 3][k % 3] += root->to_parent[4 * (k / 3) + axis] * root->to_model[4 * axis + k % 3];
    /* As a product of two directions, the axis turns round in a mirror, just as a yaw does. */
    const sn_vec3 axis = sn_cross(sn_affine_column(root->to_parent, 2), sn_affine_column(root->to_parent, 0));
    root->yaw_axis = sn_length(axis) > 0 ? sn_scale(axis, 1 / sn_length(axis)) : (sn_vec3){0, 1, 0};
    return SINEW_OK;
}

double sn_root_yaw(const sn_root *root, sn_quat change, double heading) {
    const double twist = sn_angle_near(sn_root_twist(root, change), heading);
    const double tilted = sn_clamp((SN_UPRIGHT - sn_root_uprightness(root, change)) / (SN_UPRIGHT - LYING), 0, 1);
    return twist + (heading - twist) * tilted;
}

sn_move sn_root_frame(const sn_root *root, const float *translation, double yaw) {
    const sn_vec3 place =
        sn_sub(sn_affine_point(root->to_model, sn_vec3_load(translation)), sn_turn(root->at_rest, yaw));
    return (sn_move){{root->parts & SINEW_ROOT_X ? place.x : 0, root->parts & SINEW_ROOT_Y ? place.y : 0,
                      root->parts & SINEW_ROOT_Z ? place.z : 0},
                     yaw};
}

void sn_root_remove(const sn_root *root, sn_move frame, sinew_transform *local) {
    const sn_vec3 place = sn_affine_point(root->to_model, sn_vec3_load(local->translation));
    sn_vec3_store(local->translation,
                  sn_affine_point(root->to_parent, sn_turn(sn_sub(place, frame.translation), -frame.yaw)));
    const sn_quat undone = sn_quat_exp(sn_scale(root->yaw_axis, -frame.yaw));
    sn_quat_store(local->rotation, sn_quat_multiply(undone, sn_quat_load(local->rotation)));
}
