/* Sampling a layer's clips, and summing them by weight. */
#ifndef SINEW_POSE_SUM_WIDE_H
#define SINEW_POSE_SUM_WIDE_H

#include "pose/region_wide.h"
#include "pose/way_wide.h"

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

#endif
