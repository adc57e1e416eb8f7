/*
 * Blending one layer: find the lanes that it can change, sample and sum its clips there, and put the result onto the
 * pose. Each stage is a short loop of its own, which keeps its values in registers.
 */
#ifndef SINEW_POSE_BLEND_WIDE_H
#define SINEW_POSE_BLEND_WIDE_H

#include "pose/sum_wide.h"
#include "pose/values_wide.h"

typedef enum method {
    REPLACE, /* overwrite at full strength */
    OVERWRITE,
    OVERWRITE_SIDED, /* with rotations that have their signs already */
    ADD,
    ADD_EVENLY, /* a lone clip, with no partial weight in the mask */
    AVERAGE
} method;

/* One tile's part in putting a layer onto the pose. */
typedef struct putting {
    wide weight; /* the layer's, and a lone clip's too */
    sn_lane_sets wanted, written;
    const float *weights; /* the mask's, or NULL */
    const sn_tile *sums, *rest;
    sn_tile *pose;
    int tile;
    const series *shared; /* of the weight, for ADD_EVENLY */
} putting;

SN_INLINE void put_channel(const sn_pass *pass, const putting *at, int channel, method how, bool lone) {
    const int width = sn_channel_width(channel);
    const unsigned lanes = sn_lanes_in(at->wanted, channel);
    FOR_SLICES (lane, lanes) {
        const int place = sn_channel_start(channel) + lane;
        const bool written = sn_lanes_in(at->written, channel) & WIDE_BITS << lane;
        layer_sum layer = {.cover = wide_splat(1)};
        wide below[4];
        rows_load(layer.sum, at->sums->rows + place, width);
        rows_load(below, (written ? at->pose : at->rest)->rows + place, width);
        wide weight = at->weights ? wide_mul(at->weight, wide_load(at->weights + lane)) : at->weight;
        if (lone)
            weight = wide_select(wide_lanes(lanes >> lane), weight, wide_splat(0));
        else
            layer.cover = wide_load(pass->scratch->covers + (at->tile * SN_CHANNELS + channel) * SN_LANES + lane);
        if (channel == SN_ROTATION && !lone)
            quat_normalize(layer.sum);
        if (how == OVERWRITE || how == OVERWRITE_SIDED)
            overwrite(below, &layer, weight, how == OVERWRITE_SIDED, channel);
        else if (how == ADD_EVENLY && channel == SN_ROTATION)
            add_evenly(below, layer.sum, at->shared, wide_lanes(lanes >> lane), at->rest->rows + place);
        else if (how == ADD || how == ADD_EVENLY)
            add(below, &layer, weight, at->rest->rows + place, channel);
        else if (how == AVERAGE)
            average(below, &layer, pass, weight, pass->totals->tiles[at->tile].rows + place, channel);
        for (int k = 0; how == REPLACE && k < width; k++)
            below[k] = wide_select(wide_lanes(lanes >> lane), layer.sum[k], below[k]);
        rows_store(at->pose->rows + place, below, width);
    }
}

/* `lone` if the sums are one clip's sample, without its weight. */
SN_INLINE void put(const sn_local_pose *pose, const sn_pass *pass, region where, method how, bool lone) {
    const float weight = (how == AVERAGE ? 1 : pass->weight) * (lone ? pass->samples->weight : 1);
    const float *weights = how != ADD_EVENLY && pass->mask ? pass->mask->weights : NULL;
    sn_lane_sets *written = pose->written;
    const sn_tile *sums = pass->scratch->sums;
    const sn_tile *rest = pose->rig->rest;
    sn_tile *tiles = pose->tiles;
    series shared;
    if (how == ADD_EVENLY)
        find_series(&shared, wide_splat(weight));
    for (int tile = where.first; tile < where.end; tile++) {
        const putting at = {wide_splat(weight),
                            where.lanes[tile],
                            written[tile],
                            weights ? weights + tile * SN_LANES : NULL,
                            &sums[tile],
                            &rest[tile],
                            &tiles[tile],
                            tile,
                            &shared};
        put_channel(pass, &at, SN_ROTATION, how, lone);
        put_channel(pass, &at, SN_TRANSLATION, how, lone);
        if (SN_UNLIKELY(any_scales(at.wanted)))
            put_channel(pass, &at, SN_SCALE, how, lone);
        written[tile] = at.written | at.wanted;
    }
}

/* Each is a function of its own for the sake of its registers. */
#define DEFINE_PUT(name, how, lone)                                                                     \
    static SN_NOINLINE void name(const sn_local_pose *pose, const sn_pass *pass, const region *where) { \
        put(pose, pass, *where, how, lone);                                                             \
    }

DEFINE_PUT(replace_with_clip, REPLACE, true)
DEFINE_PUT(overwrite_with_clip, OVERWRITE, true)
DEFINE_PUT(overwrite_with_sum, OVERWRITE, false)
DEFINE_PUT(overwrite_sided, OVERWRITE_SIDED, pass->count == 1)
DEFINE_PUT(add_clip, ADD, true)
DEFINE_PUT(add_clip_evenly, ADD_EVENLY, true)
DEFINE_PUT(add_sum, ADD, false)
DEFINE_PUT(average_with, AVERAGE, pass->count == 1)

SN_INLINE bool at_full_strength(const sn_pass *pass, int count) {
    float total = pass->samples->weight;
    for (int i = 1; i < count; i++)
        total += pass->samples[i].weight * (sn_is_one_shot(&pass->samples[i]) ? 1 - total : 1);
    return pass->mode == SN_OVERWRITE && pass->weight * total > 1 - 2e-7F && !(pass->mask && pass->mask->partial);
}

SN_INLINE void blend_transforms(sn_local_pose *pose, const sn_pass *pass, int count) {
    const region where = find_region(pose, pass, count);
    if (where.first == where.end)
        return;
    pose->written_end = SN_MAX(pose->written_end, where.end);
    if (count > 1)
        sum_clips(pass, &where);
    else
        sample_clip(pass->samples, &where, pass->scratch->sums);
    const bool full = at_full_strength(pass, count);
    if (SN_SHORTCUTS && pass->mode == SN_ADD && count == 1 && !(pass->mask && pass->mask->partial))
        add_clip_evenly(pose, pass, &where);
    else if (pass->mode == SN_ADD)
        (count == 1 ? add_clip : add_sum)(pose, pass, &where);
    else if (pass->mode != SN_OVERWRITE)
        average_with(pose, pass, &where);
    else if (count == 1 && full)
        replace_with_clip(pose, pass, &where);
    else if (SN_UNLIKELY(pass->fade) && !(full && all_cover(pass, &where)) && face_below(pose, pass, &where))
        overwrite_sided(pose, pass, &where);
    else
        (count == 1 ? overwrite_with_clip : overwrite_with_sum)(pose, pass, &where);
}

static SN_NOINLINE void blend_clip(sn_local_pose *pose, const sn_pass *pass) {
    blend_transforms(pose, pass, 1);
}

static SN_NOINLINE void blend_clips(sn_local_pose *pose, const sn_pass *pass) {
    blend_transforms(pose, pass, pass->count);
}

/* The short ways, for a layer that replaces a pose at rest: it is sampled straight into the pose. */
static SN_NOINLINE void start_with_clip(sn_local_pose *pose, const sn_pass *pass) {
    region where;
    mark_varied(pose->written, pass, 1, &where);
    pose->written_end = where.end;
    sample_clip(pass->samples, &where, pose->tiles);
}

static SN_NOINLINE void start_with_clips(sn_local_pose *pose, const sn_pass *pass) {
    region where;
    if (!mark_varied(pose->written, pass, pass->count, &where) || (pass->fade && !leads_cover(pass, &where))) {
        memset(pose->written, 0, (size_t)where.end * sizeof *pose->written);
        blend_clips(pose, pass);
        return;
    }
    pose->written_end = where.end;
    (pass->fade ? mix_fading_clips : mix_clips)(pose->tiles, pass, &where);
}

SN_INLINE void start(sn_local_pose *pose, const sn_pass *pass) {
    (pass->count == 1 ? start_with_clip : start_with_clips)(pose, pass);
}

static SN_NOINLINE void blend(sn_local_pose *pose, const sn_pass *pass) {
    if (SN_UNLIKELY(pose->rig->value_count))
        blend_values(pose, pass);
    if (!pose->written_end && !pass->mask && at_full_strength(pass, pass->count))
        start(pose, pass);
    else
        (pass->count == 1 ? blend_clip : blend_clips)(pose, pass);
}

#endif
