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

SN_INLINE sn_lane_sets animated_in(const sn_sample *sample, int tile) {
    const sn_clip_tile *own = sn_clip_tile_at(&sample->clip->curves, tile);
    return own ? own->animated : 0;
}

/* Every lane of each slice that has any. */
SN_INLINE sn_lane_sets whole_slices(sn_lane_sets lanes) {
    const sn_lane_sets firsts = sn_in_every_channel(SN_ALL_LANES / WIDE_BITS);
    const sn_lane_sets below_last = firsts * (WIDE_BITS / 2);
    /* Adding to a slice's other lanes carries into its last if any of them is set. */
    return ((((lanes & below_last) + below_last) | lanes) >> (WIDE - 1) & firsts) * WIDE_BITS;
}

/* A lane that is at rest both in the clips and below them needs no work. `*even` is whether all clips cover the rest.
 */
SN_INLINE region find_region(const sn_local_pose *pose, const sn_pass *pass, int count, bool *even) {
    const sn_sample *samples = pass->samples;
    sn_lane_sets *wanted = pass->scratch->wanted;
    region where = {wanted, samples->clip->curves.first_tile, samples->clip->curves.end_tile, 0};
    bool all_varied = pass->mode > SN_ADD || samples->reference;
    int varied_end = SN_MAX(samples->clip->curves.varied_end, pose->written_end);
    for (int i = 1; i < count; i++) {
        varied_end = SN_MAX(varied_end, samples[i].clip->curves.varied_end);
        where.first = SN_MIN(where.first, samples[i].clip->curves.first_tile);
        where.end = SN_MAX(where.end, samples[i].clip->curves.end_tile);
        all_varied |= samples[i].reference != NULL;
    }
    if (!all_varied)
        where.end = SN_MIN(where.end, varied_end);
    const sinew_mask *mask = pass->mask;
    const sinew_mask *detail = pass->detail;
    if (mask) {
        where.first = SN_MAX(where.first, mask->first_tile);
        where.end = SN_MIN(where.end, mask->end_tile);
    }
    const sn_lane_sets channels =
        pass->skip_rotations ? ~((sn_lane_sets)SN_ALL_LANES << SN_LANES * SN_ROTATION) : ~(sn_lane_sets)0;
    const sn_lane_sets sees_below = pass->mode == SN_ADD ? 0 : channels;
    sn_lane_sets uneven = 0;
    for (int tile = where.first; tile < where.end; tile++) {
        sn_lane_sets some = 0;
        sn_lane_sets every = channels;
        sn_lane_sets varied = all_varied ? channels : pose->written[tile] & sees_below;
        for (int i = 0; i < count; i++) {
            const sn_curves *curves = &samples[i].clip->curves;
            const sn_clip_tile *own =
                count == 1 ? &curves->tiles[tile - curves->first_tile] : sn_clip_tile_at(curves, tile);
            every &= count == 1 || own ? own->animated : 0;
            some |= count == 1 || own ? own->animated : 0;
            varied |= count == 1 || own ? own->varied : 0;
        }
        sn_lane_sets lanes = some & varied & channels;
        if (mask)
            lanes &= sn_in_every_channel(mask->tiles[tile].some);
        if (SN_UNLIKELY(detail))
            lanes &= sn_in_every_channel(detail->tiles[tile].carried);
        wanted[tile] = lanes;
        where.any |= lanes;
        uneven |= lanes & ~every;
    }
    while (where.end > where.first && !wanted[where.end - 1])
        where.end--;
    *even = !uneven;
    return where;
}

/* Adds a sample to the sums. For the second, the sums are still the first sample, without its weight. */
SN_INLINE void sum_channel(const sn_pass *pass, int index, const region *where, const sn_pose_scratch *scratch,
                           int channel) {
    const sn_sample *samples = pass->samples;
    const int width = sn_channel_width(channel);
    const sn_sample *sample = &samples[index];
    for (int tile = where->first, end = sn_lanes_in(where->any, channel) ? where->end : 0; tile < end; tile++) {
        const unsigned first_animated = sn_lanes_in(animated_in(samples, tile), channel);
        const unsigned animated = sn_lanes_in(animated_in(sample, tile), channel);
        const float *sampled = scratch->sampled[tile].rows + sn_channel_start(channel);
        float *sums = scratch->sums[tile].rows + sn_channel_start(channel);
        float *covers = scratch->covers + (tile * SN_CHANNELS + channel) * SN_LANES;
        const unsigned lanes = sn_lanes_in(where->lanes[tile], channel);
        const bool fading = channel == SN_ROTATION && pass->fade && !sn_is_one_shot(sample);
        const unsigned sided = fading ? sided_lanes(pass, tile) : shot_way(pass, sample) ? SN_ALL_LANES : 0;
        FOR_SLICES (lane, lanes) {
            layer_sum layer;
            wide value[4];
            rows_load(layer.sum, sums + lane, width);
            rows_load(value, sampled + lane, width);
            layer.cover = index == 1 ? weight_on(first_animated >> lane, samples->weight) : wide_load(covers + lane);
            for (int k = 0; index == 1 && k < width; k++)
                layer.sum[k] = wide_mul(layer.sum[k], layer.cover);
            accumulate(&layer, value, weight_on(animated >> lane, sample->weight), sn_is_one_shot(sample),
                       sided >> lane, channel);
            rows_store(sums + lane, layer.sum, width);
            wide_store(covers + lane, layer.cover);
        }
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
        if (i == 0)
            continue;
        sum_channel(pass, i, where, &scratch, SN_TRANSLATION);
        sum_channel(pass, i, where, &scratch, SN_ROTATION);
        sum_channel(pass, i, where, &scratch, SN_SCALE);
    }
}

/* The short way for clips that between them replace a pose at rest: they are summed in place, and need no covers. */
SN_INLINE void mix_channel(sn_tile *tiles, const sn_tile *sampled, const region *where, float kept, float added,
                           bool last, bool sided, int channel) {
    const int width = sn_channel_width(channel);
    for (int tile = where->first, end = sn_lanes_in(where->any, channel) ? where->end : 0; tile < end; tile++) {
        const unsigned lanes = sn_lanes_in(where->lanes[tile], channel);
        FOR_SLICES (lane, lanes) {
            float *rows = tiles[tile].rows + sn_channel_start(channel) + lane;
            wide sum[4];
            wide value[4];
            rows_load(sum, rows, width);
            rows_load(value, sampled[tile].rows + sn_channel_start(channel) + lane, width);
            const wide weight = channel == SN_ROTATION && !sided ? wide_flip(wide_splat(added), quat_dot(sum, value))
                                                                 : wide_splat(added);
            for (int k = 0; k < width; k++)
                sum[k] = wide_madd(value[k], weight, wide_mul(sum[k], wide_splat(kept)));
            if (channel == SN_ROTATION && last)
                quat_normalize(sum);
            rows_store(rows, sum, width);
        }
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
        mix_channel(tiles, sampled, where, kept, sample->weight, last, sided, SN_ROTATION);
        mix_channel(tiles, sampled, where, kept, sample->weight, last, false, SN_TRANSLATION);
        mix_channel(tiles, sampled, where, kept, sample->weight, last, false, SN_SCALE);
    }
}

static SN_NOINLINE void mix_clips(sn_tile *tiles, const sn_pass *pass, const region *where) {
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

SN_INLINE void put_channel(const sn_local_pose *pose, const sn_pass *pass, const region *where, int channel, method how,
                           bool lone) {
    const int width = sn_channel_width(channel);
    const int start = sn_channel_start(channel);
    const wide weight = wide_splat(pass->weight);
    for (int tile = where->first, end = sn_lanes_in(where->any, channel) ? where->end : 0; tile < end; tile++) {
        const unsigned lanes = sn_lanes_in(where->lanes[tile], channel);
        const unsigned written = sn_lanes_in(pose->written[tile], channel);
        const float *sums = pass->scratch->sums[tile].rows + start;
        const float *covers = pass->scratch->covers + (tile * SN_CHANNELS + channel) * SN_LANES;
        const float *weights = pass->mask ? pass->mask->weights + tile * SN_LANES : NULL;
        const float *rest = pose->rig->rest[tile].rows + start;
        float *rows = pose->tiles[tile].rows + start;
        FOR_SLICES (lane, lanes) {
            layer_sum layer;
            wide below[4];
            rows_load(layer.sum, sums + lane, width);
            rows_load(below, (written >> lane & 1 ? rows : rest) + lane, width);
            layer.cover = lone ? weight_on(lanes >> lane, pass->samples->weight) : wide_load(covers + lane);
            if (channel == SN_ROTATION && !lone)
                quat_normalize(layer.sum);
            for (int k = 0; channel != SN_ROTATION && lone && how != REPLACE && k < width; k++)
                layer.sum[k] = wide_mul(layer.sum[k], layer.cover);
            const wide mask = weights ? wide_load(weights + lane) : wide_splat(1);
            if (how == OVERWRITE || how == OVERWRITE_SIDED)
                overwrite(below, &layer, wide_mul(mask, weight), how == OVERWRITE_SIDED, channel);
            else if (how == ADD)
                add(below, &layer, wide_mul(mask, weight), rest + lane, channel);
            else if (how == AVERAGE)
                average(below, &layer, pass, mask, pass->totals->tiles[tile].rows + start + lane, channel);
            for (int k = 0; how == REPLACE && k < width; k++)
                below[k] = wide_select(wide_lanes(lanes >> lane), layer.sum[k], below[k]);
            rows_store(rows + lane, below, width);
        }
    }
}

/* Each is a function of its own for the sake of its registers. */
#define DEFINE_PUT(name, how, lone)                                                                     \
    static SN_NOINLINE void name(const sn_local_pose *pose, const sn_pass *pass, const region *where) { \
        put_channel(pose, pass, where, SN_ROTATION, how, lone);                                         \
        put_channel(pose, pass, where, SN_TRANSLATION, how, lone);                                      \
        put_channel(pose, pass, where, SN_SCALE, how, lone);                                            \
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

SN_INLINE void blend_transforms(sn_local_pose *pose, const sn_pass *pass, int count) {
    bool even;
    const region where = find_region(pose, pass, count, &even);
    const bool replaces = even && at_full_strength(pass, count);
    if (replaces && !pose->written_end && !pass->mask && (count == 1 || !pass->fade)) {
        sample_clip(pass->samples, &where, pose->tiles);
        if (count > 1)
            mix_clips(pose->tiles, pass, &where);
    } else if (count > 1 && replaces && !pose->written_end && !pass->mask && leads_cover(pass, &where)) {
        mix_fading_clips(pose->tiles, pass, &where);
    } else {
        if (count > 1)
            sum_clips(pass, &where);
        else
            sample_clip(pass->samples, &where, pass->scratch->sums);
        if (count == 1 && replaces)
            replace_with_clip(pose, pass, &where);
        else if (pass->mode == SN_OVERWRITE && SN_UNLIKELY(pass->fade) && !replaces && face_below(pose, pass, &where))
            overwrite_sided(pose, pass, &where);
        else if (pass->mode == SN_OVERWRITE)
            (count == 1 ? overwrite_with_clip : overwrite_with_sum)(pose, pass, &where);
        else if (pass->mode == SN_ADD)
            (count == 1 ? add_clip : add_sum)(pose, pass, &where);
        else
            average_with(pose, pass, &where);
    }
    for (int tile = where.first; tile < where.end; tile++)
        pose->written[tile] |= whole_slices(where.lanes[tile]);
    if (where.any)
        pose->written_end = SN_MAX(pose->written_end, where.end);
}

static void blend(sn_local_pose *pose, const sn_pass *pass) {
    if (pass->count == 1)
        blend_transforms(pose, pass, 1);
    else if (pass->count == 2)
        blend_transforms(pose, pass, 2);
    else
        blend_transforms(pose, pass, pass->count);
    if (pose->rig->value_count)
        blend_values(pose, pass);
}

#endif
