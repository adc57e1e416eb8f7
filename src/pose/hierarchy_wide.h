/* The hierarchy: local transforms to local matrices a slice at a time, and those to model space a node at a time. */
#ifndef SINEW_POSE_HIERARCHY_WIDE_H
#define SINEW_POSE_HIERARCHY_WIDE_H

#include "pose/pose.h"
#include "pose/quat_wide.h"

SN_INLINE void compose(const float *translation, const float *rotation, const float *scale, float *locals) {
    wide q[4];
    wide s[3];
    wide twice[3];
    rows_load(q, rotation, 4);
    rows_load(s, scale, 3);
    for (int k = 0; k < 3; k++)
        twice[k] = wide_add(q[k], q[k]);
    for (int row = 0; row < 3; row++) {
        const int i = (row + 1) % 3;
        const int j = (row + 2) % 3;
        wide m[3];
        m[row] = wide_nmadd(twice[i], q[i], wide_nmadd(twice[j], q[j], wide_splat(1)));
        m[i] = wide_nmadd(twice[j], q[3], wide_mul(twice[row], q[i]));
        m[j] = wide_madd(twice[i], q[3], wide_mul(twice[j], q[row]));
        wide_store_quads(locals + row * SN_LOCAL_STRIDE, wide_mul(m[0], s[0]), wide_mul(m[1], s[1]),
                         wide_mul(m[2], s[2]), wide_load(translation + row * SN_LANES));
    }
}

/* Returns the lane from which on everything is at rest, and is left to the rig's own matrices. */
SN_INLINE uint32_t compose_all(const sn_local_pose *pose, const sinew_mask *detail, float *locals) {
    const sn_tile *tiles = pose->tiles;
    const sn_tile *rest = pose->rig->rest;
    const sn_tile_lanes *written = pose->written;
    int last = pose->rig->tile_count - 1;
    while (last >= 0 && !(written[last].channels[0] | written[last].channels[1] | written[last].channels[2]))
        last--;
    uint32_t limit = 0;
    for (int tile = 0; tile <= last; tile++) {
        const sn_tile_lanes own = written[tile];
        const unsigned any = own.channels[0] | own.channels[1] | own.channels[2];
        const unsigned needed = detail ? detail->tiles[tile].carried : SN_ALL_LANES;
        for (int lane = 0; lane < SN_LANES && (tile < last || any >> lane); lane += WIDE) {
            const float *rows[SN_CHANNELS];
            for (int c = 0; c < SN_CHANNELS; c++)
                rows[c] = (own.channels[c] >> lane & 1 ? tiles : rest)[tile].rows + sn_channel_start(c) + lane;
            limit = (uint32_t)(tile * SN_LANES + lane + WIDE);
            if (needed >> lane & WIDE_BITS)
                compose(rows[0], rows[1], rows[2], locals + sn_local_offset(limit - WIDE));
        }
    }
    return limit;
}

SN_INLINE void multiply_down(const sn_steps *steps, const sn_hierarchy *hierarchy, const float *rest, uint32_t limit) {
    const float *locals = hierarchy->locals;
    float *matrices = hierarchy->matrices;
    const float *upcoming = hierarchy->upcoming;
    const sn_step *step = steps->items;
    const sn_step *end = step + steps->count;
    for (const sn_step *roots_end = step + steps->root_count; step < roots_end; step++) {
        const float *local = (step->lane < limit ? locals : rest) + step->local;
        for (int row = 0; row < 3; row++)
            memcpy(matrices + step->matrix + 4 * row, local + row * SN_LOCAL_STRIDE, 4 * sizeof(float));
    }
    for (; step < end; step++, upcoming += 12) {
        const float *local = (step->lane < limit ? locals : rest) + step->local;
        SN_PREFETCH(upcoming + 12);
        wide_multiply_affine(matrices + step->matrix, matrices + step->parent, local, SN_LOCAL_STRIDE);
    }
}

static void matrices(const sn_local_pose *pose, const sn_hierarchy *hierarchy) {
    const sinew_mask *detail = hierarchy->detail;
    const uint32_t limit = compose_all(pose, detail, hierarchy->locals);
    multiply_down(detail ? &detail->carried_steps : &pose->rig->steps, hierarchy, pose->rig->rest_locals, limit);
    if (detail && hierarchy->rigid)
        multiply_down(&detail->other_steps, hierarchy, pose->rig->rest_locals, 0);
}

#endif
