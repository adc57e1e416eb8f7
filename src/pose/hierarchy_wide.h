/* The hierarchy: local transforms to local matrices a slice at a time, and those to model space a node at a time. */
#ifndef SINEW_POSE_HIERARCHY_WIDE_H
#define SINEW_POSE_HIERARCHY_WIDE_H

#include "pose/pose.h"
#include "pose/quat_wide.h"

SN_INLINE void compose(const float *translation, const float *rotation, const float *scale, float *locals) {
    wide q[4];
    wide twice[3];
    rows_load(q, rotation, 4);
    for (int k = 0; k < 3; k++)
        twice[k] = wide_add(q[k], q[k]);
    for (int row = 0; row < 3; row++) {
        const int i = (row + 1) % 3;
        const int j = (row + 2) % 3;
        wide m[3];
        wide s[3];
        m[row] = wide_nmadd(twice[i], q[i], wide_nmadd(twice[j], q[j], wide_splat(1)));
        m[i] = wide_nmadd(twice[j], q[3], wide_mul(twice[row], q[i]));
        m[j] = wide_madd(twice[i], q[3], wide_mul(twice[row], q[j]));
        rows_load(s, scale, 3);
        wide_store_quads(locals + row * SN_LOCAL_STRIDE, wide_mul(m[0], s[0]), wide_mul(m[1], s[1]),
                         wide_mul(m[2], s[2]), wide_load(translation + row * SN_LANES));
    }
}

/* As wide_store_quads() leaves them, a slice's matrices are twelve runs of WIDE floats, or one matrix is three rows. */
SN_INLINE void copy_locals(float *to, const float *from) {
    for (int i = 0; WIDE > 1 && i < SN_LOCALS_PER_TILE; i += SN_LANES)
        wide_store(to + i, wide_load(from + i));
    for (int i = 0; WIDE == 1 && i < SN_LOCALS_PER_TILE; i += SN_LOCAL_STRIDE)
        memcpy(to + i, from + i, 4 * sizeof *to);
}

/*
 * Slices past the last one written keep their matrices from the pose before, as long as that was at rest there too.
 * Returns whether any fixed node has moved.
 */
static SN_NOINLINE bool compose_all(const sn_local_pose *pose, const sinew_mask *detail, sn_pose_scratch *scratch) {
    const sn_tile *own = pose->tiles;
    const sn_tile *rest = pose->rig->rest;
    const sn_lane_sets *all_written = pose->written;
    const uint16_t *fixed = pose->rig->fixed_lanes;
    float *locals = scratch->locals;
    const int stale = scratch->rest_from;
    int rest_from = 0;
    unsigned fixed_moved = 0;
    const int end = SN_MAX(pose->written_end, (int)((unsigned)(stale + SN_LANES - 1) / SN_LANES));
    for (int tile = 0; tile < end; tile++, own++, rest++, locals += SN_LOCALS_PER_TILE) {
        const sn_lane_sets written = all_written[tile];
        const unsigned moved = sn_lanes_in(written | written >> SN_LANES | written >> 2 * SN_LANES, 0);
        const unsigned needed = SN_UNLIKELY(detail) ? detail->tiles[tile].carried : SN_ALL_LANES;
        fixed_moved |= moved & fixed[tile];
        FOR_SLICES (lane, SN_ALL_LANES) {
            const unsigned slice = WIDE_BITS << lane;
            const int first = tile * SN_LANES + lane;
            const uint32_t offset = sn_local_offset((uint32_t)lane);
            if (moved & needed & slice) {
                const float *rows[SN_CHANNELS];
                for (int c = 0; c < SN_CHANNELS; c++)
                    rows[c] = (sn_lanes_in(written, c) & slice ? own : rest)->rows + sn_channel_start(c) + lane;
                compose(rows[0], rows[1], rows[2], locals + offset);
                rest_from = first + WIDE;
            } else if (SN_UNLIKELY(first < stale)) {
                if (needed & slice)
                    copy_locals(locals + offset, pose->rig->rest_locals + (locals - scratch->locals) + offset);
                else
                    rest_from = first + WIDE;
            }
        }
    }
    scratch->rest_from = rest_from;
    return fixed_moved;
}

SN_INLINE void take_step(const sn_step *step, const float *locals, float *matrices) {
    wide_multiply_at(matrices, step->matrix, matrices, step->parent, locals + step->local, SN_LOCAL_STRIDE);
}

static SN_NOINLINE void multiply_down(const sn_steps *steps, const float *locals, float *matrices,
                                      const float *upcoming) {
    const sn_step *step = steps->items;
    const sn_step *end = step + steps->count;
    for (const sn_step *roots_end = step + steps->root_count; step < roots_end; step++) {
        const sn_step root = *step;
        for (int row = 0; row < 3; row++)
            memcpy(matrices + root.matrix + 4 * row, locals + root.local + row * SN_LOCAL_STRIDE, 4 * sizeof(float));
    }
    /* Four matrices fill three cache lines. */
    for (const sn_step *fours_end = step + ((size_t)(end - step) & ~(size_t)3); step != fours_end;
         step += 4, upcoming += 48) {
        for (int line = 0; line < 3; line++)
            SN_PREFETCH(upcoming + 16 * line);
        UNROLLED
        for (int i = 0; i < 4; i++)
            take_step(step + i, locals, matrices);
    }
    for (; step < end; step++)
        take_step(step, locals, matrices);
}

SN_INLINE void copy_fixed(const sn_steps *steps, const float *rest, float *matrices, const float *upcoming) {
    for (const sn_step *step = steps->items, *end = step + steps->count; step < end; step++, upcoming += 12) {
        const size_t at = step->matrix;
        SN_PREFETCH(upcoming);
        if (WIDE == 8) {
            wide_store(&matrices[at], wide_load(&rest[at]));
            memcpy(&matrices[at + 8], &rest[at + 8], sizeof(float[4]));
        } else {
            memcpy(&matrices[at], &rest[at], sizeof(float[12]));
        }
    }
}

static void matrices(const sn_local_pose *pose, const sn_hierarchy *hierarchy) {
    const sinew_rig *rig = pose->rig;
    const sinew_mask *detail = hierarchy->detail;
    const bool fixed_moved = compose_all(pose, detail, hierarchy->scratch);
    const sn_schedule *schedule = &rig->schedule;
    const float *locals = hierarchy->scratch->locals;
    if (SN_UNLIKELY(detail)) {
        multiply_down(&detail->carried_steps, locals, hierarchy->matrices, hierarchy->upcoming);
        if (!hierarchy->rigid)
            return;
        schedule = &detail->others;
        locals = rig->rest_locals;
    }
    if (SN_UNLIKELY(fixed_moved))
        multiply_down(&schedule->fixed, locals, hierarchy->matrices, hierarchy->upcoming);
    else
        copy_fixed(&schedule->fixed, rig->rest_pose.matrices, hierarchy->matrices,
                   hierarchy->upcoming + 12 * schedule->moving.count);
    multiply_down(&schedule->moving, locals, hierarchy->matrices, hierarchy->upcoming);
}

static void descend(const sn_local_pose *pose, sn_ancestor *known, int count) {
    const sn_local_pose held = *pose;
    for (sn_ancestor *next = known + 1; next <= known + count; next++) {
        const float *t = sn_pose_channel(&held, next->node, SN_TRANSLATION);
        const float *q = sn_pose_channel(&held, next->node, SN_ROTATION);
        const float *s = sn_pose_channel(&held, next->node, SN_SCALE);
        const float x = q[0], y = q[SN_LANES], z = q[2 * SN_LANES], w = q[3 * SN_LANES];
        const float x2 = x + x, y2 = y + y, z2 = z + z;
        const float sx = s[0], sy = s[SN_LANES], sz = s[2 * SN_LANES];
        const float local[3][4] = {
            {(1 - (y * y2 + z * z2)) * sx, (x * y2 - w * z2) * sy, (x * z2 + w * y2) * sz, t[0]},
            {(x * y2 + w * z2) * sx, (1 - (x * x2 + z * z2)) * sy, (y * z2 - w * x2) * sz, t[SN_LANES]},
            {(x * z2 - w * y2) * sx, (y * z2 + w * x2) * sy, (1 - (x * x2 + y * y2)) * sz, t[2 * SN_LANES]}};
        wide_multiply_affine(next->matrix, next[-1].matrix, (const float *)local, 4);
    }
}

#endif
