/* A local pose, one node at a time. */
#include "pose/pose.h"

#include "base/vector.h"
#include "simd/paths.h"

SN_DECLARE_PATHS(sn_pose_kernels, sn_pose);

const sn_pose_kernels *sn_pose_kernels_for(sinew_simd path) {
    static const sn_pose_kernels *const kernels[] = SN_PATHS(sn_pose);
    return kernels[path];
}

void sn_pose_clear(sn_local_pose *pose) {
    const sinew_rig *rig = pose->rig;
    pose->written_end = 0;
    memset(pose->written, 0, (size_t)rig->tile_count * sizeof *pose->written);
    if (rig->value_count)
        memcpy(pose->values, rig->rest_pose.values, (size_t)(rig->value_count + SN_LANES) * sizeof *pose->values);
}

static void fill_tile(sn_local_pose *pose, int tile) {
    for (int channel = 0; channel < SN_CHANNELS; channel++) {
        const unsigned written = sn_lanes_in(pose->written[tile], channel);
        const int start = sn_channel_start(channel);
        const int floats = sn_channel_width(channel) * SN_LANES;
        float *rows = pose->tiles[tile].rows + start;
        const float *rest = pose->rig->rest[tile].rows + start;
        if (!written)
            memcpy(rows, rest, (size_t)floats * sizeof *rows);
        for (int i = 0; written && written != SN_ALL_LANES && i < floats; i++)
            if (!(written >> i % SN_LANES & 1))
                rows[i] = rest[i];
    }
    pose->written[tile] = sn_in_every_channel(SN_ALL_LANES);
    pose->written_end = SN_MAX(pose->written_end, tile + 1);
}

void sn_pose_fill(sn_local_pose *pose) {
    for (int tile = 0; tile < pose->rig->tile_count; tile++)
        fill_tile(pose, tile);
}

sinew_transform sn_pose_get(const sn_local_pose *pose, int node) {
    const int lane = pose->rig->lanes[node];
    sinew_transform transform = *pose->rig->nodes[node].rest;
    float *const channels[SN_CHANNELS] = {transform.translation, transform.rotation, transform.scale};
    for (int channel = 0; channel < SN_CHANNELS; channel++) {
        if (!(pose->written[lane / SN_LANES] & sn_lane_bit(lane, channel)))
            continue;
        const float *first = pose->tiles[lane / SN_LANES].rows + sn_channel_start(channel) + lane % SN_LANES;
        for (int k = 0; k < sn_channel_width(channel); k++)
            channels[channel][k] = first[k * SN_LANES];
    }
    return transform;
}

void sn_pose_set(sn_local_pose *pose, int node, const sinew_transform *transform) {
    fill_tile(pose, pose->rig->lanes[node] / SN_LANES);
    sn_lane_set(pose->tiles, pose->rig->lanes[node], transform);
}

void sn_pose_matrix(const sn_local_pose *pose, int node, float *matrix) {
    sn_affine_identity(matrix);
    for (; node >= 0; node = pose->rig->nodes[node].parent) {
        const sinew_transform transform = sn_pose_get(pose, node);
        float local[12];
        sn_affine_from_transform(local, &transform);
        sn_affine_multiply(matrix, local, matrix);
    }
}

bool sn_local_below(const float *parent, const float *matrix, sinew_transform *local) {
    float relative[12];
    if (!sn_affine_invert(relative, parent))
        return false;
    sn_affine_multiply(relative, relative, matrix);
    const sinew_transform found = sn_affine_to_transform(relative);
    if (!isfinite(sn_length(sn_vec3_load(found.translation)) + sn_length(sn_vec3_load(found.scale))))
        return false;
    /* A mirror may be on any axis. Keep it where the node has it, with a half turn to make up the difference. */
    const float *scale = local->scale;
    const double signs[3] = {copysign(1, scale[0] * found.scale[0]), copysign(1, scale[1]), copysign(1, scale[2])};
    const bool same_hand = signs[0] * signs[1] * signs[2] > 0;
    const bool turned = same_hand && signs[0] + signs[1] + signs[2] < 0;
    const sn_quat half_turn = turned ? (sn_quat){{signs[0] > 0, signs[1] > 0, signs[2] > 0}, 0} : SN_NO_TURN;
    *local = found;
    for (int k = 0; turned && k < 3; k++)
        local->scale[k] *= (float)signs[k];
    sn_quat_store(local->rotation, sn_quat_multiply(sn_quat_load(found.rotation), half_turn));
    return true;
}
