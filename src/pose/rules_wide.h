/* The arithmetic of blending, on one channel of one slice. */
#ifndef SINEW_POSE_RULES_WIDE_H
#define SINEW_POSE_RULES_WIDE_H

#include "pose/pose.h"
#include "pose/quat_wide.h"

/* A slice that has no written lane is at rest. */
SN_INLINE const float *slice_in(const sn_local_pose *pose, int tile, int channel, int lane) {
    const bool written = sn_lanes_in(pose->written[tile], channel) >> lane & WIDE_BITS;
    return (written ? pose->tiles : pose->rig->rest)[tile].rows + sn_channel_start(channel) + lane;
}

/* A layer on one channel of a slice: the weighted sum of its clips, normalised if a rotation, and their weight. */
typedef struct layer_sum {
    wide sum[4];
    wide cover;
} layer_sum;

SN_INLINE wide weight_on(unsigned lanes, float weight) {
    return wide_select(wide_lanes(lanes), wide_splat(weight), wide_splat(0));
}

/* `weight` is 0 in the lanes that the clip does not animate. Rotations in the lanes `sided` keep their signs. */
SN_INLINE void accumulate(layer_sum *layer, const wide *value, wide weight, bool over, unsigned sided, int channel) {
    const int width = sn_channel_width(channel);
    if (SN_UNLIKELY(over)) {
        layer->cover = wide_nmadd(layer->cover, weight, layer->cover);
        for (int k = 0; k < width; k++)
            layer->sum[k] = wide_nmadd(layer->sum[k], weight, layer->sum[k]);
    }
    layer->cover = wide_add(layer->cover, weight);
    if (channel == SN_ROTATION) {
        const wide nearer = wide_flip(weight, quat_dot(layer->sum, value));
        weight = sided ? wide_select(wide_lanes(sided), weight, nearer) : nearer;
    }
    for (int k = 0; k < width; k++)
        layer->sum[k] = wide_madd(value[k], weight, layer->sum[k]);
}

/* `weight` is the layer's times the mask's. A `sided` rotation keeps its sign. */
SN_INLINE void overwrite(wide *below, const layer_sum *layer, wide weight, bool sided, int channel) {
    const wide share = wide_mul(weight, layer->cover);
    if (channel == SN_ROTATION)
        weight = sided ? share : wide_flip(share, quat_dot(below, layer->sum));
    for (int k = 0; k < sn_channel_width(channel); k++)
        below[k] = wide_madd(layer->sum[k], weight, wide_nmadd(below[k], share, below[k]));
    if (channel == SN_ROTATION)
        quat_normalize(below);
}

/* Turns `below` by the slerp from the identity to `turn` that has these weights. */
SN_INLINE void turn_by(wide *below, wide *turn, wide from, wide to) {
    to = wide_flip(to, turn[3]);
    for (int k = 0; k < 3; k++)
        turn[k] = wide_mul(turn[k], to);
    turn[3] = wide_madd(turn[3], to, from);
    quat_multiply(below, below, turn, false);
}

SN_INLINE void add(wide *below, const layer_sum *layer, wide weight, const float *rest_rows, int channel) {
    wide rest[4];
    rows_load(rest, rest_rows, sn_channel_width(channel));
    if (channel != SN_ROTATION) {
        for (int k = 0; k < sn_channel_width(channel); k++)
            below[k] = wide_madd(wide_nmadd(rest[k], layer->cover, layer->sum[k]), weight, below[k]);
        return;
    }
    wide turn[4];
    wide from;
    wide to;
    quat_multiply(turn, rest, layer->sum, true);
    slerp_weights(wide_flip(turn[3], turn[3]), wide_mul(weight, layer->cover), &from, &to);
    turn_by(below, turn, from, to);
}

/* The same for rotations that have one weight in all of `lanes`, and none in the others. */
SN_INLINE void add_evenly(wide *below, const wide *value, const series *weight, wide_mask lanes,
                          const float *rest_rows) {
    wide turn[4];
    wide weights[2];
    rows_load(turn, rest_rows, 4);
    quat_multiply(turn, turn, value, true);
    const wide gap = wide_sub(wide_splat(1), wide_flip(turn[3], turn[3]));
    shared_weights(gap, weight, all_narrow(gap), weights);
    turn_by(below, turn, wide_select(lanes, weights[0], wide_splat(1)), wide_select(lanes, weights[1], wide_splat(0)));
}

/*
 * The modes that take the layer's own value. For the means, `below` is the mean so far and `totals` holds its weight,
 * or -1 while it is only the lowest layer standing in for layers that all have weight 0.
 */
SN_INLINE void average(wide *below, const layer_sum *layer, const sn_pass *pass, wide mask, float *totals,
                       int channel) {
    const wide zero = wide_splat(0);
    const wide one = wide_splat(1);
    wide t = wide_select(wide_less(zero, wide_mul(mask, layer->cover)), one, zero);
    if (pass->mode != SN_SOLO) {
        const wide total = wide_load(totals);
        const wide weight = wide_mul(wide_mul(mask, layer->cover), wide_splat(pass->weight));
        const wide_mask counts = wide_less(zero, weight);
        const wide joined = pass->mode == SN_MEAN_JOIN ? wide_add(wide_max(total, zero), weight) : weight;
        const wide stands_in = wide_select(wide_less(zero, wide_flip(total, total)), zero, t);
        t = wide_select(counts, wide_div(weight, wide_select(counts, joined, one)), stands_in);
        wide_store(totals, wide_select(counts, joined, wide_sub(total, stands_in)));
    }
    const wide scale = channel == SN_ROTATION ? wide_flip(t, quat_dot(below, layer->sum))
                                              : wide_div(t, wide_max(layer->cover, wide_splat(1e-30F)));
    for (int k = 0; k < sn_channel_width(channel); k++)
        below[k] = wide_madd(layer->sum[k], scale, wide_nmadd(below[k], t, below[k]));
}

#endif
