/*
 * Blending one layer: find the lanes that it can change, sample and sum its clips there, and put the result onto the
 * pose. Each stage is a short loop of its own, which keeps its values in registers.
 */
#ifndef SINEW_POSE_BLEND_WIDE_H
#define SINEW_POSE_BLEND_WIDE_H

#include "pose/way_wide.h"

typedef enum method {
    REPLACE, /* overwrite at full strength */
    OVERWRITE,
    OVERWRITE_SIDED, /* with rotations that have their signs already */
    ADD,
    AVERAGE
} method;

/* `inside` if the tile is known to be among the clip's. */
SN_INLINE sn_clip_tile tile_of(const sn_curves *curves, int tile, bool inside) {
    const bool has = inside || (tile >= curves->first_tile && tile < curves->end_tile);
    return has ? curves->tiles[tile - curves->first_tile] : (sn_clip_tile){0, 0};
}

SN_INLINE sn_lane_sets animated_in(const sn_sample *sample, int tile) {
    return tile_of(&sample->clip->curves, tile, false).animated;
}

/* The tiles in which the clips can change anything. With `all_varied`, a curve that stays at rest can too. */
SN_INLINE region find_tiles(const sn_local_pose *pose, const sn_pass *pass, int count, bool all_varied) {
    const sn_curves *curves = &pass->samples->clip->curves;
    region where = {.lanes = pass->scratch->wanted, .first = curves->first_tile, .end = curves->end_tile};
    int varied_end = SN_MAX(curves->varied_end, pose->written_end);
    for (int i = 1; i < count; i++) {
        curves = &pass->samples[i].clip->curves;
        varied_end = SN_MAX(varied_end, curves->varied_end);
        where.first = SN_MIN(where.first, curves->first_tile);
        where.end = SN_MAX(where.end, curves->end_tile);
    }
    if (!all_varied)
        where.end = SN_MIN(where.end, varied_end);
    if (pass->mask) {
        where.first = SN_MAX(where.first, pass->mask->first_tile);
        where.end = SN_MIN(where.end, pass->mask->end_tile);
    }
    return where;
}

/* A lane that is at rest both in the clips and below them needs no work. */
SN_INLINE region find_region(const sn_local_pose *pose, const sn_pass *pass, int count) {
    bool all_varied = pass->mode > SN_ADD;
    for (int i = 0; i < count; i++)
        all_varied |= pass->samples[i].reference != NULL;
    region where = find_tiles(pose, pass, count, all_varied);
    const sn_lane_sets always = all_varied ? ~(sn_lane_sets)0 : 0;
    const sn_lane_sets sees_below = pass->mode == SN_ADD ? 0 : ~(sn_lane_sets)0;
    const sn_lane_sets *written = pose->written;
    sn_lane_sets *wanted = pass->scratch->wanted;
    const int end = where.end;
    where.end = where.first;
    for (int tile = where.first; tile < end; tile++) {
        sn_lane_sets some = 0;
        sn_lane_sets varied = always | (written[tile] & sees_below);
        for (int i = 0; i < count; i++) {
            const sn_clip_tile own = tile_of(&pass->samples[i].clip->curves, tile, count == 1);
            some |= own.animated;
            varied |= own.varied;
        }
        sn_lane_sets lanes = some & varied;
        if (pass->mask)
            lanes &= sn_in_every_channel(pass->mask->tiles[tile].some);
        if (SN_UNLIKELY(pass->detail))
            lanes &= sn_in_every_channel(pass->detail->tiles[tile].carried);
        if (SN_UNLIKELY(pass->skip_rotations))
            lanes &= ~ALL_ROTATIONS;
        wanted[tile] = lanes;
        where.end = lanes ? tile + 1 : where.end;
    }
    return where;
}

/* Adds a sample to the sums. For the second, the sums are still the first sample, without its weight. */
SN_INLINE void sum_channel(const sn_pass *pass, int index, const sn_pose_scratch *scratch, int tile,
                           sn_lane_sets wanted, int channel) {
    const int width = sn_channel_width(channel);
    const sn_sample *sample = &pass->samples[index];
    const unsigned first_animated = sn_lanes_in(animated_in(pass->samples, tile), channel);
    const unsigned animated = sn_lanes_in(animated_in(sample, tile), channel);
    const float *sampled = scratch->sampled[tile].rows + sn_channel_start(channel);
    float *sums = scratch->sums[tile].rows + sn_channel_start(channel);
    float *covers = scratch->covers + (tile * SN_CHANNELS + channel) * SN_LANES;
    const bool fading = channel == SN_ROTATION && pass->fade && !sn_is_one_shot(sample);
    const unsigned sided = fading ? sided_lanes(pass, tile) : shot_way(pass, sample) ? SN_ALL_LANES : 0;
    FOR_SLICES (lane, sn_lanes_in(wanted, channel)) {
        layer_sum layer;
        wide value[4];
        rows_load(layer.sum, sums + lane, width);
        rows_load(value, sampled + lane, width);
        layer.cover = index == 1 ? weight_on(first_animated >> lane, pass->samples->weight) : wide_load(covers + lane);
        for (int k = 0; index == 1 && k < width; k++)
            layer.sum[k] = wide_mul(layer.sum[k], layer.cover);
        accumulate(&layer, value, weight_on(animated >> lane, sample->weight), sn_is_one_shot(sample), sided >> lane,
                   channel);
        rows_store(sums + lane, layer.sum, width);
        wide_store(covers + lane, layer.cover);
    }
}

static SN_NOINLINE void sum_clips(const sn_pass *pass, const region *where) {
    const sn_pose_scratch scratch = *pass->scratch;
    int guided = -1;
    if (pass->fade)
        find_signs(pass, where);
    for (int i = 0; i < pass->count; i++) {
        sn_tile *to = i ? scratch.sampled : scratch.sums;
        if (i && shot_way(pass, &pass->samples[i]))
            face_shot(pass, where, &pass->samples[i], scratch.sums);
        if (pass->fade)
            sample_sided(pass, &pass->samples[i], where, &guided, to);
        else
            sample_clip(&pass->samples[i], where, to);
        for (int tile = where->first; i && tile < where->end; tile++) {
            const sn_lane_sets wanted = where->lanes[tile];
            sum_channel(pass, i, &scratch, tile, wanted, SN_TRANSLATION);
            sum_channel(pass, i, &scratch, tile, wanted, SN_ROTATION);
            if (SN_UNLIKELY(any_scales(wanted)))
                sum_channel(pass, i, &scratch, tile, wanted, SN_SCALE);
        }
    }
}

/* How a sample joins the sum of those before it. */
typedef struct mixture {
    wide kept, added;
    bool sided; /* its rotations have their signs already */
    bool last;
} mixture;

SN_INLINE void mix_channel(sn_tile *sums, const sn_tile *sampled, sn_lane_sets wanted, const mixture *mix,
                           int channel) {
    const int width = sn_channel_width(channel);
    FOR_SLICES (lane, sn_lanes_in(wanted, channel)) {
        float *rows = sums->rows + sn_channel_start(channel) + lane;
        wide sum[4];
        wide value[4];
        rows_load(sum, rows, width);
        rows_load(value, sampled->rows + sn_channel_start(channel) + lane, width);
        const wide weight =
            channel == SN_ROTATION && !mix->sided ? wide_flip(mix->added, quat_dot(sum, value)) : mix->added;
        for (int k = 0; k < width; k++)
            sum[k] = wide_madd(value[k], weight, wide_mul(sum[k], mix->kept));
        if (channel == SN_ROTATION && mix->last)
            quat_normalize(sum);
        rows_store(rows, sum, width);
    }
}

/* The short way for clips that between them replace a pose at rest: they are summed in place, and need no covers. */
SN_INLINE void mix_sample(sn_tile *sums, const sn_tile *sampled, region where, mixture mix) {
    for (int tile = where.first; tile < where.end; tile++) {
        const sn_lane_sets wanted = where.lanes[tile];
        mix_channel(&sums[tile], &sampled[tile], wanted, &mix, SN_ROTATION);
        mix_channel(&sums[tile], &sampled[tile], wanted, &mix, SN_TRANSLATION);
        if (SN_UNLIKELY(any_scales(wanted)))
            mix_channel(&sums[tile], &sampled[tile], wanted, &mix, SN_SCALE);
    }
}

/* The first sample is in `tiles` already. `guided` is for sample_sided(), or NULL if nothing fades. */
SN_INLINE void mix_rest(sn_tile *tiles, const sn_pass *pass, const region *where, int *guided) {
    sn_tile *sampled = pass->scratch->sampled;
    for (int i = 1; i < pass->count; i++) {
        const sn_sample *sample = &pass->samples[i];
        const float kept = (i == 1 ? pass->samples->weight : 1) * (sn_is_one_shot(sample) ? 1 - sample->weight : 1);
        const bool last = i + 1 == pass->count;
        if (guided && shot_way(pass, sample))
            face_shot(pass, where, sample, tiles);
        if (guided)
            sample_sided(pass, sample, where, guided, sampled);
        else
            sample_clip(sample, where, sampled);
        const bool sided = guided && (sn_is_one_shot(sample) ? shot_way(pass, sample) != NULL : pass->fade->count > 1);
        mix_sample(tiles, sampled, *where, (mixture){wide_splat(kept), wide_splat(sample->weight), sided, last});
    }
}

static SN_NOINLINE void mix_clips(sn_tile *tiles, const sn_pass *pass, const region *where) {
    sample_clip(pass->samples, where, tiles);
    mix_rest(tiles, pass, where, NULL);
}

/* Whether every state's lead has all the rotations, given that every sample has. */
static SN_NOINLINE bool leads_cover(const sn_pass *pass, const region *where) {
    for (const sn_sample *sample = pass->samples; sample < pass->samples + pass->count; sample++) {
        if (pass->fade->count < 2 || sn_is_one_shot(sample) || sample->clip == pass->fade->states[sample->slot].lead)
            continue;
        for (int tile = where->first; tile < where->end; tile++)
            if (sn_lanes_in(where->lanes[tile], SN_ROTATION) & ~rotated_by(pass->fade->states[sample->slot].lead, tile))
                return false;
    }
    return true;
}

static SN_NOINLINE void mix_fading_clips(sn_tile *tiles, const sn_pass *pass, const region *where) {
    int guided = -1;
    find_signs(pass, where);
    sample_sided(pass, pass->samples, where, &guided, tiles);
    mix_rest(tiles, pass, where, &guided);
}

/* One tile's part in putting a layer onto the pose. */
typedef struct putting {
    sn_lane_sets wanted, written;
    wide weight;          /* the layer's, and a lone clip's too */
    const float *weights; /* the mask's, or NULL */
    const sn_tile *sums, *rest;
    sn_tile *pose;
    int tile;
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
        else if (how == ADD)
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
    const float *weights = pass->mask ? pass->mask->weights : NULL;
    sn_lane_sets *written = pose->written;
    const sn_tile *sums = pass->scratch->sums;
    const sn_tile *rest = pose->rig->rest;
    sn_tile *tiles = pose->tiles;
    for (int tile = where.first; tile < where.end; tile++) {
        const putting at = {
            where.lanes[tile], written[tile], wide_splat(weight), weights ? weights + tile * SN_LANES : NULL,
            &sums[tile],       &rest[tile],   &tiles[tile],       tile};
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
DEFINE_PUT(add_sum, ADD, false)
DEFINE_PUT(average_with, AVERAGE, pass->count == 1)

SN_INLINE void sum_values(const sn_pose_scratch *scratch, const sn_sample *sample, const sn_value_run *run, int offset,
                          wide value) {
    const int first = run->first + offset;
    const unsigned lanes = run->width - offset < WIDE ? (1U << (run->width - offset)) - 1 : WIDE_BITS;
    if (sample->reference)
        value = wide_add(value, wide_load(sample->reference->values + first));
    value = wide_select(wide_lanes(lanes), value, wide_splat(0));
    layer_sum layer;
    layer.sum[0] = wide_load(scratch->value_sums + first);
    layer.cover = wide_load(scratch->value_covers + first);
    accumulate(&layer, &value, weight_on(lanes, sample->weight), sn_is_one_shot(sample), 0, SN_VALUE);
    wide_store(scratch->value_sums + first, layer.sum[0]);
    wide_store(scratch->value_covers + first, layer.cover);
}

static SN_NOINLINE void sum_run(const sn_pose_scratch *scratch, const sn_sample *sample, const sn_value_run *run) {
    const sn_instant at = sn_timeline_instant(run->timeline, sample->time);
    for (int i = 0; i < run->width; i += WIDE)
        sum_values(scratch, sample, run, i, sample_run(run, at, i));
}

static SN_NOINLINE void sum_stream(const sn_pose_scratch *scratch, const sn_sample *sample, const sn_value_run *run) {
    decoded keys;
    _Alignas(SN_CACHE_LINE) float fields[2][SLOT_ROOM];
    const float fraction = decode(run->stream, sample->time, fields, &keys);
    for (int i = 0; i < run->width; i += WIDE)
        sum_values(scratch, sample, run, i, lerp_slots(&keys, fraction, i));
}

static SN_NOINLINE void blend_values(sn_local_pose *pose, const sn_pass *pass) {
    const sn_pose_scratch *scratch = pass->scratch;
    int first = pose->rig->value_count;
    int end = 0;
    for (int i = 0; i < pass->count; i++) {
        const sn_curves *curves = &pass->samples[i].clip->curves;
        if (curves->run_count) {
            first = SN_MIN(first, curves->runs[0].first);
            end = SN_MAX(end, curves->runs[curves->run_count - 1].first + curves->runs[curves->run_count - 1].width);
        }
    }
    if (!end || (pass->mask && !pass->mask->any_values) || (pass->detail && !pass->detail->any_values))
        return;
    memset(scratch->value_sums + first, 0, (size_t)(end - first + WIDE) * sizeof(float));
    memset(scratch->value_covers + first, 0, (size_t)(end - first + WIDE) * sizeof(float));
    for (int i = 0; i < pass->count; i++)
        for (int r = 0; r < pass->samples[i].clip->curves.run_count; r++)
            (pass->samples[i].clip->curves.compressed ? sum_stream : sum_run)(scratch, &pass->samples[i],
                                                                              &pass->samples[i].clip->curves.runs[r]);
    for (int i = first; i < end; i += WIDE) {
        const wide mask = pass->mask ? wide_load(pass->mask->values + i) : wide_splat(1);
        wide below = wide_load(pose->values + i);
        layer_sum layer;
        layer.sum[0] = wide_load(scratch->value_sums + i);
        layer.cover = wide_load(scratch->value_covers + i);
        if (pass->mode == SN_OVERWRITE)
            overwrite(&below, &layer, wide_mul(mask, wide_splat(pass->weight)), false, SN_VALUE);
        else if (pass->mode == SN_ADD)
            add(&below, &layer, wide_mul(mask, wide_splat(pass->weight)), pose->rig->rest_pose.values + i, SN_VALUE);
        else
            average(&below, &layer, pass, mask, pass->totals->values + i, SN_VALUE);
        wide_store(pose->values + i, below);
    }
}

SN_INLINE bool at_full_strength(const sn_pass *pass, int count) {
    float total = pass->samples->weight;
    for (int i = 1; i < count; i++)
        total += pass->samples[i].weight * (sn_is_one_shot(&pass->samples[i]) ? 1 - total : 1);
    return pass->mode == SN_OVERWRITE && pass->weight * total > 1 - 2e-7F && !(pass->mask && pass->mask->partial);
}

/* Marks as written what the clips move, in a pose at rest. */
SN_INLINE region mark_varied(sn_lane_sets *written, const sn_pass *pass, int count) {
    region where = {.lanes = written, .first = pass->samples->clip->curves.first_tile};
    for (int i = 0; i < count; i++) {
        const sn_curves *curves = &pass->samples[i].clip->curves;
        const sn_clip_tile *own = curves->tiles;
        for (int tile = curves->first_tile; tile < curves->varied_end; tile++, own++)
            written[tile] |= own->varied;
        where.first = SN_MIN(where.first, curves->first_tile);
        where.end = SN_MAX(where.end, curves->varied_end);
    }
    if (SN_UNLIKELY(pass->detail)) {
        for (int tile = where.first; tile < where.end; tile++)
            written[tile] &= sn_in_every_channel(pass->detail->tiles[tile].carried);
        while (where.end > where.first && !written[where.end - 1])
            where.end--;
    }
    return where;
}

/* Whether each clip animates all of a region. */
SN_INLINE bool all_cover(const sn_pass *pass, const region *where) {
    for (int i = 0; i < pass->count; i++) {
        const sn_curves *curves = &pass->samples[i].clip->curves;
        if (where->first < curves->first_tile || where->end > curves->end_tile)
            return false;
        for (int tile = where->first; tile < where->end; tile++)
            if (where->lanes[tile] & ~tile_of(curves, tile, true).animated)
                return false;
    }
    return true;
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
    if (pass->mode == SN_ADD)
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

static SN_NOINLINE void start_with_clip(sn_local_pose *pose, const sn_pass *pass) {
    const region where = mark_varied(pose->written, pass, 1);
    pose->written_end = where.end;
    sample_clip(pass->samples, &where, pose->tiles);
}

static SN_NOINLINE void start_with_clips(sn_local_pose *pose, const sn_pass *pass) {
    const region where = mark_varied(pose->written, pass, pass->count);
    if (!all_cover(pass, &where) || (pass->fade && !leads_cover(pass, &where))) {
        memset(pose->written, 0, (size_t)where.end * sizeof *pose->written);
        blend_clips(pose, pass);
        return;
    }
    pose->written_end = where.end;
    (pass->fade ? mix_fading_clips : mix_clips)(pose->tiles, pass, &where);
}

static void blend(sn_local_pose *pose, const sn_pass *pass) {
    if (SN_UNLIKELY(pose->rig->value_count))
        blend_values(pose, pass);
    if (!pose->written_end && !pass->mask && !pass->skip_rotations && at_full_strength(pass, pass->count))
        (pass->count == 1 ? start_with_clip : start_with_clips)(pose, pass);
    else
        (pass->count == 1 ? blend_clip : blend_clips)(pose, pass);
}

#endif
