#include "motion/root.h"

#include "base/rest.h"

#include <sinew/root_motion.h>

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
                              .values = sn_transform_part(root->rest, channel),
                              .value_count = rotation ? 4 : 3};
}

sinew_status sn_draft_root_find(sn_draft_root *root, const sn_draft *draft, const char *path, unsigned parts,
                                sinew_error *error) {
    const int node = sinew_rig_find_node(draft->rig, path, error);
    if (node < 0)
        return SINEW_ERROR_NOT_FOUND;
    /* After one call has checked the parts and the ancestors, and has allocated, no other can fail. */
    SN_TRY(sinew_clip_root_motion(draft->clip, node, parts, 0, NULL, NULL, NULL, error));
    const sinew_node_desc *desc = sinew_rig_node(draft->rig, node);
    *root = (sn_draft_root){.clip = draft->clip, .node = node, .parts = parts, .rest = desc->rest};
    sn_affine_identity(root->to_model);
    if (desc->parent >= 0)
        SN_TRY(sinew_pose_matrix(sinew_rig_rest_pose(draft->rig), desc->parent, SINEW_LAYOUT_ROWS_3X4, root->to_model,
                                 error));
    sn_affine_invert(root->to_parent, root->to_model);
    for (int channel = 0; channel < SN_COUNT_OF(root->curves); channel++) {
        const sinew_curve_desc *own = find_curve(draft, root->node, (sinew_channel)channel);
        root->curves[channel] = own ? *own : rest_curve(root, (sinew_channel)channel);
    }
    return SINEW_OK;
}

/* A time at which a clip plays what a curve has on one side of `time`. */
static double time_beside(const sinew_curve_desc *curve, double time, sn_side side) {
    const int key = sn_curve_segment(curve, time, side);
    if (sn_curve_is_step(curve))
        return key < 0 ? 0 : curve->times[key];
    const bool jumps = sn_curve_segment(curve, time, SN_AFTER) > key + 1;
    return jumps ? nextafter(time, 0) : time;
}

double sn_draft_root_yaw(const sn_draft_root *root, double time, sn_side side, float rotation_left[4]) {
    sinew_transform left = *root->rest;
    float yaw = 0;
    sinew_clip_root_motion(root->clip, root->node, root->parts,
                           time_beside(&root->curves[SINEW_CHANNEL_ROTATION], time, side), &left, NULL, &yaw, NULL);
    memcpy(rotation_left, left.rotation, sizeof left.rotation);
    return yaw;
}

void sn_draft_root_remove(const sn_draft_root *root, double yaw, float translation[3]) {
    const sn_vec3 at_rest = sn_affine_point(root->to_model, sn_vec3_load(root->rest->translation));
    const sn_vec3 place = sn_affine_point(root->to_model, sn_vec3_load(translation));
    const sn_vec3 left = sn_draft_root_pick(root, sn_rotate_about_y(at_rest, yaw), place);
    sn_vec3_store(translation, sn_affine_point(root->to_parent, sn_rotate_about_y(left, -yaw)));
}

void sn_draft_root_replace(const sn_draft_root *root, sn_draft *draft, const sinew_curve_desc *curve) {
    sinew_curve_desc *own = find_curve(draft, root->node, curve->channel);
    /* Even a curve at rest would hide the layers below. */
    if (own)
        *own = *curve;
    else if (!sn_curve_stays_at(curve, root->rest) && sn_draft_reserve(draft, 1))
        draft->curves[draft->curve_count++] = *curve;
}
