#include "motion/root.h"

#include "base/rest.h"

static sn_vec3 turn(sn_vec3 a, double yaw) {
    return sn_rotate(sn_quat_exp((sn_vec3){0, yaw, 0}), a);
}

sn_root_frame sn_root_frame_of(const sn_root_space *space, const sinew_transform *local) {
    const sn_quat change =
        sn_quat_multiply(sn_quat_load(local->rotation), sn_quat_inverse(sn_quat_load(space->rest->rotation)));
    const double yaw = space->parts & SINEW_ROOT_YAW ? 2 * atan2(sn_dot(change.v, space->yaw_axis), change.w) : 0;
    const sn_vec3 at_rest = sn_affine_point(space->to_model, sn_vec3_load(space->rest->translation));
    const sn_vec3 place =
        sn_sub(sn_affine_point(space->to_model, sn_vec3_load(local->translation)), turn(at_rest, yaw));
    return (sn_root_frame){{space->parts & SINEW_ROOT_X ? place.x : 0, space->parts & SINEW_ROOT_Y ? place.y : 0,
                            space->parts & SINEW_ROOT_Z ? place.z : 0},
                           remainder(yaw, 2 * SN_PI)};
}

void sn_root_frame_remove(const sn_root_space *space, sinew_transform *local) {
    const sn_root_frame frame = sn_root_frame_of(space, local);
    const sn_vec3 place = sn_affine_point(space->to_model, sn_vec3_load(local->translation));
    sn_vec3_store(local->translation,
                  sn_affine_point(space->to_parent, turn(sn_sub(place, frame.translation), -frame.yaw)));
    const sn_quat undone = sn_quat_exp(sn_scale(space->yaw_axis, -frame.yaw));
    sn_quat_store(local->rotation, sn_quat_multiply(undone, sn_quat_load(local->rotation)));
}

static sinew_curve_desc *find_curve(const sn_draft *draft, int node, sinew_channel channel) {
    for (int i = 0; i < draft->curve_count; i++)
        if (draft->curves[i].index == node && draft->curves[i].channel == channel)
            return &draft->curves[i];
    return NULL;
}

static sinew_curve_desc rest_curve(const sn_draft_root *root, sinew_channel channel) {
    static const float start = 0;
    const bool rotation = channel == SINEW_CHANNEL_ROTATION;
    return (sinew_curve_desc){.size = sizeof(sinew_curve_desc),
                              .channel = channel,
                              .index = root->node,
                              .interpolation = SINEW_INTERPOLATION_STEP,
                              .key_count = 1,
                              .times = &start,
                              .values = sn_transform_part(root->space.rest, channel),
                              .value_count = rotation ? 4 : 3};
}

sinew_status sn_draft_root_find(sn_draft_root *root, const sn_draft *draft, const char *path, unsigned parts,
                                sinew_error *error) {
    if (!parts || parts >= 2 * SINEW_ROOT_YAW)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a root's parts are one or more of x, y, z and yaw, not the set %u",
                       parts);
    root->node = sinew_rig_find_node(draft->rig, path, error);
    if (root->node < 0)
        return SINEW_ERROR_NOT_FOUND;
    const sinew_node_desc *node = sinew_rig_node(draft->rig, root->node);
    sn_root_space *made = &root->space;
    made->parts = parts;
    made->rest = node->rest;
    sn_affine_identity(made->to_model);
    if (node->parent >= 0)
        memcpy(made->to_model, sinew_rig_rest_pose(draft->rig)->matrices + 12 * node->parent, sizeof made->to_model);
    if (!sn_affine_invert(made->to_parent, made->to_model))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" is below a node whose scale is 0", node->name);
    const sn_vec3 axis = sn_cross(sn_affine_column(made->to_parent, 2), sn_affine_column(made->to_parent, 0));
    made->yaw_axis = sn_length(axis) > 0 ? sn_scale(axis, 1 / sn_length(axis)) : (sn_vec3){0, 1, 0};
    for (int channel = 0; channel < SN_COUNT_OF(root->curves); channel++) {
        const sinew_curve_desc *own = find_curve(draft, root->node, (sinew_channel)channel);
        root->curves[channel] = own ? *own : rest_curve(root, (sinew_channel)channel);
    }
    return SINEW_OK;
}

sinew_transform sn_draft_root_sample(const sn_draft_root *root, double time, sn_side side) {
    sinew_transform local = *root->space.rest;
    sn_curve_sample(&root->curves[SINEW_CHANNEL_TRANSLATION], time, side, local.translation);
    sn_curve_sample(&root->curves[SINEW_CHANNEL_ROTATION], time, side, local.rotation);
    sn_quat_store(local.rotation, sn_quat_normalize(sn_quat_load(local.rotation)));
    return local;
}

void sn_draft_root_replace(const sn_draft_root *root, sn_draft *draft, const sinew_curve_desc *curve) {
    sinew_curve_desc *own = find_curve(draft, root->node, curve->channel);
    /* Even a curve at rest would hide the layers below. */
    if (own)
        *own = *curve;
    else if (!sn_curve_stays_at(curve, root->space.rest) && sn_draft_reserve(draft, 1))
        draft->curves[draft->curve_count++] = *curve;
}
