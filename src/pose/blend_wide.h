/* Blending: the mean of a layer's clips, and that mean onto the layers below. It goes a slice at a time, in registers.
 */
#ifndef SINEW_POSE_BLEND_WIDE_H
#define SINEW_POSE_BLEND_WIDE_H

#include "pose/sample_wide.h"

/* A layer on one channel of a slice: the weighted sum of its clips, normalised if a rotation, and their weight. */
typedef struct layer_sum {
    wide sum[4];
    wide cover;
} layer_sum;

SN_INLINE wide weight_on(unsigned lanes, float weight) {
    return wide_select(wide_lanes(lanes), wide_splat(weight), wide_splat(0));
}

/* `weight` is 0 in the lanes that the clip does not animate. */
SN_INLINE void accumulate(layer_sum *layer, const wide *value, wide weight, bool over, int channel) {
    const int width = sn_channel_width(channel);
    if (SN_UNLIKELY(over)) {
        layer->cover = wide_nmadd(layer->cover, weight, layer->cover);
        for (int k = 0; k < width; k++)
            layer->sum[k] = wide_nmadd(layer->sum[k], weight, layer->sum[k]);
    }
    layer->cover = wide_add(layer->cover, weight);
    if (channel == SN_ROTATION)
        weight = wide_flip(weight, quat_dot(layer->sum, value));
    for (int k = 0; k < width; k++)
        layer->sum[k] = wide_madd(value[k], weight, layer->sum[k]);
}

SN_INLINE void sum_clips(const sn_pass *pass, int tile, int lane, int channel, layer_sum *layer) {
    layer->cover = wide_splat(0);
    for (int k = 0; k < sn_channel_width(channel); k++)
        layer->sum[k] = wide_splat(0);
    for (int i = 0; i < pass->count; i++) {
        const sn_sample *sample = &pass->samples[i];
        const sn_clip_part *part = sn_clip_part_at(&sample->clip->curves, tile, channel);
        if (!part || !((unsigned)part->animated >> lane & WIDE_BITS))
            continue;
        wide value[4];
        sample_slice(sample, part, &pass->cursors[i], tile, lane, channel, value);
        accumulate(layer, value, weight_on((unsigned)part->animated >> lane, sample->weight), sample->over, channel);
    }
    if (channel == SN_ROTATION)
        quat_normalize(layer->sum);
}

/* `weight` is the layer's times the mask's. */
SN_INLINE void overwrite(wide *below, const layer_sum *layer, wide weight, int channel) {
    const wide share = wide_mul(weight, layer->cover);
    if (channel == SN_ROTATION)
        weight = wide_flip(share, quat_dot(below, layer->sum));
    for (int k = 0; k < sn_channel_width(channel); k++)
        below[k] = wide_madd(layer->sum[k], weight, wide_nmadd(below[k], share, below[k]));
    if (channel == SN_ROTATION)
        quat_normalize(below);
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
    to = wide_flip(to, turn[3]);
    for (int k = 0; k < 3; k++)
        turn[k] = wide_mul(turn[k], to);
    turn[3] = wide_madd(turn[3], to, from);
    quat_multiply(below, below, turn, false);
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

/* What a pass does, settled once so that the loops below are specialised on it. */
typedef enum method {
    REPLACE, /* one clip overwrites at full strength */
    OVERWRITE,
    ADD,
    AVERAGE
} method;

/* The lanes of a tile's channel that the pass can change. */
SN_INLINE unsigned lanes_to_blend(const sn_local_pose *pose, const sn_pass *pass, int tile, int channel, method how,
                                  bool lone) {
    const unsigned written = pose->written[tile].channels[channel];
    unsigned animated = 0;
    unsigned varied = how == ADD ? 0 : how == AVERAGE ? SN_ALL_LANES : written;
    for (int i = 0; i < (lone ? 1 : pass->count); i++) {
        const sn_clip_part *part = sn_clip_part_at(&pass->samples[i].clip->curves, tile, channel);
        if (part) {
            animated |= part->animated;
            varied |= how == ADD && pass->samples[i].reference ? part->animated : part->varied;
        }
    }
    return animated & varied & (pass->mask ? pass->mask->tiles[tile].some : SN_ALL_LANES) &
           (pass->detail ? pass->detail->tiles[tile].carried : SN_ALL_LANES);
}

SN_INLINE void blend_slice(sn_local_pose *pose, const sn_pass *pass, int tile, int lane, int channel, method how,
                           bool lone) {
    const int width = sn_channel_width(channel);
    const int start = sn_channel_start(channel) + lane;
    const float *rest = pose->rig->rest[tile].rows + start;
    float *rows = pose->tiles[tile].rows + start;
    const bool written = pose->written[tile].channels[channel] >> lane & 1;
    layer_sum layer;
    wide below[4];
    if (lone) {
        const sn_clip_part *part = sn_clip_part_at(&pass->samples->clip->curves, tile, channel);
        sample_slice(pass->samples, part, pass->cursors, tile, lane, channel, layer.sum);
        if (how == REPLACE) {
            if (written || pass->mask) {
                const unsigned lanes = part->animated & (pass->mask ? pass->mask->tiles[tile].some : SN_ALL_LANES);
                rows_load(below, written ? rows : rest, width);
                for (int k = 0; k < width; k++)
                    layer.sum[k] = wide_select(wide_lanes(lanes >> lane), layer.sum[k], below[k]);
            }
            rows_store(rows, layer.sum, width);
            return;
        }
        layer.cover = weight_on((unsigned)part->animated >> lane, pass->samples->weight);
        for (int k = 0; channel != SN_ROTATION && k < width; k++)
            layer.sum[k] = wide_mul(layer.sum[k], layer.cover);
    } else {
        sum_clips(pass, tile, lane, channel, &layer);
    }
    const wide mask = pass->mask ? wide_load(pass->mask->weights + tile * SN_LANES + lane) : wide_splat(1);
    rows_load(below, written ? rows : rest, width);
    if (how == OVERWRITE)
        overwrite(below, &layer, wide_mul(mask, wide_splat(pass->weight)), channel);
    else if (how == ADD)
        add(below, &layer, wide_mul(mask, wide_splat(pass->weight)), rest, channel);
    else
        average(below, &layer, pass, mask, pass->totals ? pass->totals->tiles[tile].rows + start : NULL, channel);
    rows_store(rows, below, width);
}

/* What the samples of a pass have between them. */
typedef struct reach {
    int first_tile, end_tile;
    unsigned channels;
} reach;

SN_INLINE void blend_channel(sn_local_pose *pose, const sn_pass *pass, reach all, int channel, method how, bool lone) {
    for (int tile = all.first_tile; all.channels >> channel & 1 && tile < all.end_tile; tile++) {
        const unsigned lanes = lanes_to_blend(pose, pass, tile, channel, how, lone);
        unsigned written = 0;
        FOR_SLICES (lane, lanes) {
            blend_slice(pose, pass, tile, lane, channel, how, lone);
            written |= WIDE_BITS << lane;
        }
        pose->written[tile].channels[channel] |= (uint16_t)written;
        pose->written_channels |= (unsigned)(written != 0) << channel;
    }
}

SN_INLINE void blend_transforms(sn_local_pose *pose, const sn_pass *pass, reach all, method how, bool lone) {
    blend_channel(pose, pass, all, SN_ROTATION, how, lone);
    blend_channel(pose, pass, all, SN_TRANSLATION, how, lone);
    blend_channel(pose, pass, all, SN_SCALE, how, lone);
}

static void sum_run(const sn_pass *pass, const sn_sample *sample, const sn_value_run *run, sn_cursor *cursor) {
    if (cursor->timeline != run->timeline)
        seek_again(cursor, run->timeline, sample->time);
    for (int i = 0; i < run->width; i += WIDE) {
        const int first = run->first + i;
        const unsigned lanes = run->width - i < WIDE ? (1U << (run->width - i)) - 1 : WIDE_BITS;
        wide value = sample_rows(run->keys + i, (size_t)run->width, (int)run->interpolation, cursor);
        if (sample->reference)
            value = wide_add(value, wide_load(sample->reference->values + first));
        value = wide_select(wide_lanes(lanes), value, wide_splat(0));
        layer_sum layer;
        layer.sum[0] = wide_load(pass->sums + first);
        layer.cover = wide_load(pass->covers + first);
        accumulate(&layer, &value, weight_on(lanes, sample->weight), sample->over, SN_VALUE);
        wide_store(pass->sums + first, layer.sum[0]);
        wide_store(pass->covers + first, layer.cover);
    }
}

static SN_NOINLINE void blend_values(sn_local_pose *pose, const sn_pass *pass) {
    int first = pose->rig->value_count;
    int end = 0;
    for (int i = 0; i < pass->count; i++) {
        const sn_curves *curves = &pass->samples[i].clip->curves;
        if (curves->run_count) {
            first = SN_MIN(first, curves->runs[0].first);
            end = SN_MAX(end, curves->runs[curves->run_count - 1].first + curves->runs[curves->run_count - 1].width);
        }
    }
    memset(pass->sums + first, 0, (size_t)(end - first + WIDE) * sizeof(float));
    memset(pass->covers + first, 0, (size_t)(end - first + WIDE) * sizeof(float));
    for (int i = 0; i < pass->count; i++)
        for (int r = 0; r < pass->samples[i].clip->curves.run_count; r++)
            sum_run(pass, &pass->samples[i], &pass->samples[i].clip->curves.runs[r], &pass->cursors[i]);
    for (int i = first; i < end; i += WIDE) {
        const wide mask = pass->mask ? wide_load(pass->mask->values + i) : wide_splat(1);
        wide below = wide_load(pose->values + i);
        layer_sum layer;
        layer.sum[0] = wide_load(pass->sums + i);
        layer.cover = wide_load(pass->covers + i);
        if (pass->mode == SN_OVERWRITE)
            overwrite(&below, &layer, wide_mul(mask, wide_splat(pass->weight)), SN_VALUE);
        else if (pass->mode == SN_ADD)
            add(&below, &layer, wide_mul(mask, wide_splat(pass->weight)), pose->rig->rest_pose.values + i, SN_VALUE);
        else
            average(&below, &layer, pass, mask, pass->totals ? pass->totals->values + i : NULL, SN_VALUE);
        wide_store(pose->values + i, below);
    }
}

static void blend(sn_local_pose *given_pose, const sn_pass *given_pass) {
    /* Copies that no vector store can alias, so that their fields stay in registers. */
    sn_local_pose pose = *given_pose;
    const sn_pass pass = *given_pass;
    reach all = {pose.rig->tile_count, 0,
                 pass.mode == SN_ADD         ? 0
                 : pass.mode == SN_OVERWRITE ? pose.written_channels
                                             : ~0U};
    bool values = false;
    for (int i = 0; i < pass.count; i++) {
        const sn_curves *curves = &pass.samples[i].clip->curves;
        all.first_tile = SN_MIN(all.first_tile, curves->first_tile);
        all.end_tile = SN_MAX(all.end_tile, curves->end_tile);
        all.channels |= pass.samples[i].reference ? ~0U : curves->varied_channels;
        values |= curves->run_count > 0;
        pass.cursors[i].timeline = NULL;
        if (curves->main_timeline)
            seek(&pass.cursors[i], curves->main_timeline, pass.samples[i].time);
    }
    if (pass.mask) {
        all.first_tile = SN_MAX(all.first_tile, pass.mask->first_tile);
        all.end_tile = SN_MIN(all.end_tile, pass.mask->end_tile);
    }
    if (pass.skip_rotations)
        all.channels &= ~(1U << SN_ROTATION);

    const bool lone = pass.count == 1;
    if (pass.mode == SN_OVERWRITE && lone && pass.weight * pass.samples->weight == 1 &&
        !(pass.mask && pass.mask->partial))
        blend_transforms(&pose, &pass, all, REPLACE, true);
    else if (pass.mode == SN_OVERWRITE && lone)
        blend_transforms(&pose, &pass, all, OVERWRITE, true);
    else if (pass.mode == SN_OVERWRITE)
        blend_transforms(&pose, &pass, all, OVERWRITE, false);
    else if (pass.mode == SN_ADD && lone)
        blend_transforms(&pose, &pass, all, ADD, true);
    else if (pass.mode == SN_ADD)
        blend_transforms(&pose, &pass, all, ADD, false);
    else
        blend_transforms(&pose, &pass, all, AVERAGE, false);
    given_pose->written_channels = pose.written_channels;
    if (values && (!pass.mask || pass.mask->any_values) && (!pass.detail || pass.detail->any_values))
        blend_values(given_pose, given_pass);
}

#endif
