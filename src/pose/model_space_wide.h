/*
 * A layer whose rotations are blended in model space. No model-space rotation is ever formed. Each node has instead a
 * gap, the turn from its rotation in the layers below to that in this layer alone, and a swing, the share of that which
 * it takes. Both are in the node's own space. Only they go node by node, as each follows from its parent's.
 */
#ifndef SINEW_POSE_MODEL_SPACE_WIDE_H
#define SINEW_POSE_MODEL_SPACE_WIDE_H

#include "pose/blend_wide.h"

/* Rotations that lie as a pose's do. The first two begin as the local rotations of the layer and of what is below. */
typedef struct swinging {
    sn_tile *gaps, *swings, *parent_swings;
} swinging;

/* Three rows of `swings` beside its rotations. */
enum {
    WEIGHT_ROW = 0,
    HIGHEST_ROW = SN_LANES,    /* the highest weight on the node or above it */
    SUBTREE_ROW = 2 * SN_LANES /* the sum of the weights on the node and below it */
};

typedef struct quat {
    float x, y, z, w;
} quat;

SN_INLINE quat quat_at(const sn_tile *tiles, size_t place) {
    const float *rows = (const float *)tiles + place + ROTATION_ROWS;
    return (quat){rows[0], rows[SN_LANES], rows[2 * SN_LANES], rows[3 * SN_LANES]};
}

SN_INLINE void quat_put(sn_tile *tiles, size_t place, quat q) {
    float *rows = (float *)tiles + place + ROTATION_ROWS;
    rows[0] = q.x;
    rows[SN_LANES] = q.y;
    rows[2 * SN_LANES] = q.z;
    rows[3 * SN_LANES] = q.w;
}

SN_INLINE quat product(quat a, quat b) {
    return (quat){(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y), (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
                  (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x), (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}

SN_INLINE sn_quat widened(const sn_tile *tiles, size_t place) {
    const quat q = quat_at(tiles, place);
    return (sn_quat){{q.x, q.y, q.z}, q.w};
}

/* With less weight than a node above, a node starts partly carried along, as it is wholly at weight 0. */
static SN_NOINLINE void swing_carried(const swinging *s, size_t place, float weight, float highest) {
    const sn_quat below = widened(s->swings, place);
    sn_quat swing = sn_quat_multiply(sn_quat_inverse(below), sn_quat_multiply(widened(s->parent_swings, place), below));
    if (weight > 0)
        swing = sn_quat_blend(sn_quat_blend(sn_quat_normalize(swing), SN_NO_TURN, weight / highest),
                              widened(s->gaps, place), weight);
    quat_put(s->swings, place, (quat){(float)swing.v.x, (float)swing.v.y, (float)swing.v.z, (float)swing.w});
}

SN_INLINE size_t place_of(const sinew_rig *rig, uint32_t matrix) {
    return rig->places[matrix / 12];
}

/* Swings are left near unit length, and not at it. Nodes that lead to no weight get none. */
static SN_NOINLINE void find_swings(const sinew_rig *rig, const sn_steps *steps, const swinging *s) {
    static const quat none = {0, 0, 0, 1};
    float *rows = (float *)s->swings;
    for (int i = steps->count - 1; i >= steps->root_count; i--) {
        const sn_step step = steps->items[i];
        rows[place_of(rig, step.parent) + SUBTREE_ROW] += rows[place_of(rig, step.matrix) + SUBTREE_ROW];
    }
    for (int i = 0; i < steps->count; i++) {
        const size_t place = place_of(rig, steps->items[i].matrix);
        if (!(rows[place + SUBTREE_ROW] > 0))
            continue;
        const bool root = i < steps->root_count;
        const size_t parent = root ? place : place_of(rig, steps->items[i].parent);
        const quat below = quat_at(s->swings, place);
        const quat gap = product((quat){-below.x, -below.y, -below.z, below.w},
                                 product(root ? none : quat_at(s->gaps, parent), quat_at(s->gaps, place)));
        quat_put(s->gaps, place, gap);
        quat_put(s->parent_swings, place, root ? none : quat_at(s->swings, parent));
        const float weight = rows[place + WEIGHT_ROW];
        const float highest = root ? weight : SN_MAX(weight, rows[parent + HIGHEST_ROW]);
        rows[place + HIGHEST_ROW] = highest;
        const float share = copysignf(weight, gap.w);
        if (weight < highest)
            swing_carried(s, place, weight, highest);
        else
            quat_put(s->swings, place,
                     (quat){gap.x * share, gap.y * share, gap.z * share, gap.w * share + (1 - weight)});
    }
}

SN_INLINE void copy_rotations(float *to, const float *from) {
    wide q[4];
    rows_load(q, from, 4);
    rows_store(to, q, 4);
}

/* Fills the rows that find_swings() starts from, and `wanted` with the rotations that the layer has a part in. */
static SN_NOINLINE void open_swings(const sn_local_pose *pose, const sn_pass *pass, const sn_local_pose *own,
                                    const swinging *s) {
    const sinew_mask *mask = pass->mask;
    for (int tile = 0; tile < pose->rig->tile_count; tile++) {
        const sn_mask_tile masked = mask ? mask->tiles[tile] : (sn_mask_tile){SN_ALL_LANES, SN_ALL_LANES};
        unsigned rotated = 0;
        for (int lane = 0; lane < SN_LANES; lane += WIDE) {
            if (!(masked.carried >> lane & WIDE_BITS))
                continue;
            wide cover = wide_splat(0);
            for (const sn_sample *sample = pass->samples; sample < pass->samples + pass->count; sample++) {
                const unsigned lanes = rotated_by(sample->clip, tile);
                const wide weight = weight_on(lanes >> lane, sample->weight);
                cover = wide_add(sn_is_one_shot(sample) ? wide_nmadd(cover, weight, cover) : cover, weight);
                rotated |= lanes;
            }
            wide weight = wide_mul(cover, wide_splat(pass->weight));
            if (mask)
                weight = wide_mul(weight, wide_load(mask->weights + tile * SN_LANES + lane));
            wide_store(s->swings[tile].rows + WEIGHT_ROW + lane, weight);
            wide_store(s->swings[tile].rows + SUBTREE_ROW + lane, weight);
            const float *below = rotations_below(pose, tile, lane);
            copy_rotations(rotations_of(s->swings, tile) + lane, below);
            /* So that the lanes which get no swing hold numbers. */
            copy_rotations(rotations_of(s->parent_swings, tile) + lane, below);
            copy_rotations(rotations_of(s->gaps, tile) + lane, rotations_below(own, tile, lane));
        }
        pass->scratch->wanted[tile] = (rotated & masked.some) * sn_lane_bit(0, SN_ROTATION);
    }
}

/* Each node undoes its parent's swing, and takes its own. */
static SN_NOINLINE void take_swings(sn_local_pose *pose, const region *where, const swinging *s) {
    FOR_ROTATIONS (tile, lane, where) {
        wide below[4];
        wide swing[4];
        wide local[4];
        rows_load(below, rotations_below(pose, tile, lane), 4);
        rows_load(swing, rotations_of(s->parent_swings, tile) + lane, 4);
        quat_multiply(local, swing, below, true);
        rows_load(swing, rotations_of(s->swings, tile) + lane, 4);
        quat_multiply(local, local, swing, false);
        quat_normalize(local);
        const wide_mask weighed = wide_less(wide_splat(0), wide_load(s->swings[tile].rows + WEIGHT_ROW + lane));
        for (int k = 0; k < 4; k++)
            local[k] = wide_select(weighed, local[k], below[k]);
        rows_store(rotations_of(pose->tiles, tile) + lane, local, 4);
        pose->written[tile] |= where->lanes[tile] & sn_lane_bit(lane, SN_ROTATION) * WIDE_BITS;
        pose->written_end = SN_MAX(pose->written_end, tile + 1);
    }
}

static void blend_in_model_space(sn_local_pose *pose, const sn_pass *pass, sn_local_pose *own) {
    sn_pass part = *pass;
    part.ignored = ALL_ROTATIONS;
    blend(pose, &part);
    part.ignored = ~ALL_ROTATIONS;
    part.mode = SN_SOLO;
    part.detail = pass->mask ? pass->mask : pass->detail;
    part.mask = NULL;
    sn_pose_clear(own);
    start(own, &part);
    const swinging s = {own->tiles, pass->scratch->sums, pass->scratch->sampled};
    open_swings(pose, pass, own, &s);
    find_swings(pose->rig, pass->mask ? &pass->mask->carried_steps : &pose->rig->steps, &s);
    take_swings(pose, &(region){.lanes = pass->scratch->wanted, .end = pose->rig->tile_count}, &s);
}

#endif
