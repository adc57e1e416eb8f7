/* A local pose, one node at a time. */
#include "pose/pose.h"

#include "base/vector.h"
#include "simd/paths.h"

SN_DECLARE_PATHS(sn_pose_kernels, sn_pose);

const sn_pose_kernels *sn_pose_kernels_for(sinew_simd path) {
    static const sn_pose_kernels *const kernels[] = SN_PATHS(sn_pose);
    return kernels[path];
}

void sn_pose_fill_channel(sn_local_pose *pose, int tile, int channel) {
    const unsigned written = sn_lanes_in(pose->written[tile], channel);
    const int floats = sn_channel_width(channel) * SN_LANES;
    float *rows = pose->tiles[tile].rows + sn_channel_start(channel);
    const float *rest = pose->rig->rest[tile].rows + sn_channel_start(channel);
    /* Slices are four lanes or more on every path but the scalar one. */
    for (int lane = 0; written != SN_ALL_LANES && lane < SN_LANES;) {
        const bool four = lane % 4 == 0 && !(written >> lane & 15);
        for (int i = lane; four && i < floats; i += SN_LANES)
            memcpy(rows + i, rest + i, 4 * sizeof *rows);
        for (int i = lane; !four && !(written >> lane & 1) && i < floats; i += SN_LANES)
            rows[i] = rest[i];
        lane += four || (written >> lane & 15) == 15 ? 4 : 1;
    }
    pose->written[tile] |= SN_ALL_LANES * sn_lane_bit(0, channel);
    pose->written_end = SN_MAX(pose->written_end, tile + 1);
}

void sn_pose_fill(sn_local_pose *pose) {
    for (int tile = 0; tile < pose->rig->tile_count; tile++)
        for (int channel = 0; channel < SN_CHANNELS; channel++)
            sn_pose_fill_channel(pose, tile, channel);
}

sinew_transform sn_pose_get(const sn_local_pose *pose, int node) {
    const float *t = sn_pose_channel(pose, node, SN_TRANSLATION);
    const float *q = sn_pose_channel(pose, node, SN_ROTATION);
    const float *s = sn_pose_channel(pose, node, SN_SCALE);
    return (sinew_transform){{t[0], t[SN_LANES], t[2 * SN_LANES]},
                             {q[0], q[SN_LANES], q[2 * SN_LANES], q[3 * SN_LANES]},
                             {s[0], s[SN_LANES], s[2 * SN_LANES]}};
}

void sn_pose_set(sn_local_pose *pose, int node, const sinew_transform *transform) {
    for (int channel = 0; channel < SN_CHANNELS; channel++)
        sn_pose_open_channel(pose, node, channel);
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
