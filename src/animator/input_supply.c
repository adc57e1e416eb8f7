/* Turning the pose that the host gave a layer into a sample that the kernels can blend. */
#include "animator/input.h"

#include "asset/held_pose.h"

/* A pose that has stood for this many times the gap between the last two is no longer moving. */
#define STALE 4.0F

/* The last pose, carried on by `ahead` times its change from the one before. */
typedef struct source {
    sn_input last, before;
    double ahead;
} source;

static source open_source(const sn_blending *blending, int index) {
    const sn_body *body = blending->body;
    const sn_layer layer = sn_blended_layer(blending, index);
    const sn_input_clock *clock = sn_layer_input_clock(&layer);
    const sn_input last = sn_input_of(body->definition, body->control, index, 0);
    if (blending->drift == 0 || clock->interval < 1e-6F || clock->age > STALE * clock->interval)
        return (source){last, last, 0};
    const sn_input before = sn_input_of(body->definition, body->control, index, 1);
    return (source){last, before, *before.model_space == *last.model_space ? blending->drift / clock->interval : 0};
}

static sinew_transform transform_of(const source *from, int node) {
    sinew_transform last = from->last.transforms[node];
    const sinew_transform *before = &from->before.transforms[node];
    if (from->ahead == 0 || (from->before.parts[node] ^ from->last.parts[node]) & SN_ALL_PARTS)
        return last;
    const double t = 1 + from->ahead;
    sn_vec3_store(last.translation, sn_lerp(sn_vec3_load(before->translation), sn_vec3_load(last.translation), t));
    sn_vec3_store(last.scale, sn_lerp(sn_vec3_load(before->scale), sn_vec3_load(last.scale), t));
    sn_quat_store(last.rotation, sn_quat_slerp(sn_quat_load(before->rotation), sn_quat_load(last.rotation), t));
    return last;
}

static sinew_transform with_parts(sinew_transform base, const sinew_transform *from, unsigned parts) {
    if (parts & SINEW_POSE_TRANSLATION)
        memcpy(base.translation, from->translation, sizeof base.translation);
    if (parts & SINEW_POSE_ROTATION)
        memcpy(base.rotation, from->rotation, sizeof base.rotation);
    if (parts & SINEW_POSE_SCALE)
        memcpy(base.scale, from->scale, sizeof base.scale);
    return base;
}

static void give(sn_local_pose *pose, int node, const sinew_transform *transform, unsigned parts) {
    const int lane = pose->rig->lanes[node];
    const sinew_transform whole = with_parts(*pose->rig->nodes[node].rest, transform, parts);
    sn_lane_set(pose->tiles, lane, &whole);
    for (int channel = 0; channel < SN_CHANNELS; channel++)
        pose->written[lane / SN_LANES] |= parts >> channel & 1 ? sn_lane_bit(lane, channel) : 0;
}

static void give_locally(const source *from, sn_local_pose *pose) {
    for (int node = 0; node < pose->rig->node_count; node++) {
        if (from->last.parts[node] & SN_ALL_PARTS) {
            const sinew_transform transform = transform_of(from, node);
            give(pose, node, &transform, from->last.parts[node]);
        }
    }
}

static void place_below(const float *parent, const sinew_transform *local, float *matrix) {
    sn_affine_from_transform(matrix, local);
    sn_affine_multiply(matrix, parent, matrix);
}

/*
 * Finds the local transforms that put the nodes where they are given, at full weight, with the others as `below` has
 * them (at rest for NULL). A partial weight then blends two whole poses, and no bone stretches.
 */
static void give_in_model_space(const source *from, const sn_local_pose *below, const sn_pass *pass,
                                sn_local_pose *pose) {
    const sinew_rig *rig = pose->rig;
    float *matrices = pass->scratch->locals;
    pass->scratch->rest_from = rig->tile_count * SN_LANES;
    float identity[12];
    sn_affine_identity(identity);
    for (int i = 0; i < rig->node_count; i++) {
        const int node = sn_rig_ordered(rig, i);
        if (!from->last.parts[node])
            continue;
        const float *parent = rig->nodes[node].parent < 0 ? identity : matrices + 12 * rig->nodes[node].parent;
        float *matrix = matrices + 12 * node;
        sinew_transform local = below ? sn_pose_get(below, node) : *rig->nodes[node].rest;
        sn_quat_store(local.rotation, sn_quat_normalize(sn_quat_load(local.rotation)));
        place_below(parent, &local, matrix);
        const unsigned parts = from->last.parts[node] & SN_ALL_PARTS;
        if (!parts || sinew_mask_node_weight(pass->mask, node) == 0)
            continue;
        sinew_transform goal = transform_of(from, node);
        if (parts != SN_ALL_PARTS)
            goal = with_parts(sn_affine_to_transform(matrix), &goal, parts);
        sn_affine_from_transform(matrix, &goal);
        sinew_transform found = local;
        sn_local_below(parent, matrix, &found);
        local = with_parts(local, &found, parts);
        place_below(parent, &local, matrix);
        give(pose, node, &local, parts);
    }
}

static const sinew_clip *dress(sn_blending *blending, int layer, const sn_pass *pass, bool alone) {
    const sn_root *root = blending->body->definition->machine.root;
    const source from = open_source(blending, layer);
    sn_local_pose *pose = &blending->workspace->input;
    const sinew_rig *rig = pose->rig;
    sn_pose_clear(pose);
    memcpy(pose->tiles, rig->rest, (size_t)rig->tile_count * sizeof(sn_tile));
    /* The host's model space is the one that root motion has left. */
    if (root && *from.last.model_space)
        sn_remove_root_motion(blending, layer);
    if (*from.last.model_space)
        give_in_model_space(&from, alone ? NULL : &blending->workspace->pose, pass, pose);
    else
        give_locally(&from, pose);
    if (root && pass->weight * sinew_mask_node_weight(pass->mask, root->node) > 0 &&
        from.last.parts[root->node] & (SINEW_POSE_TRANSLATION | SINEW_POSE_ROTATION))
        blending->root_placed = true;
    for (int i = 0; i < rig->value_count; i++) {
        const float change = from.before.given[i] ? from.last.values[i] - from.before.values[i] : 0;
        pose->values[i] = from.ahead == 0 ? from.last.values[i] : from.last.values[i] + change * (float)from.ahead;
    }
    const sn_held_pose held = {rig, pose->tiles, pose->written, pose->written, pose->values, from.last.given};
    return sn_hold_pose(&held, blending->workspace->held);
}

void sn_input_supply(sn_blending *blending, int layer, const sn_pass *pass, bool alone) {
    sn_sample *samples = blending->workspace->samples + (pass->samples - blending->workspace->samples);
    const sinew_clip *clip = NULL;
    for (int i = 0; i < pass->count; i++) {
        if (samples[i].index == SN_HOST_POSE)
            samples[i].clip = clip = clip ? clip : dress(blending, layer, pass, alone);
    }
}
