/* Sampling: one clip at one time, into the slices of a pose that are wanted. */
#ifndef SINEW_POSE_SAMPLE_WIDE_H
#define SINEW_POSE_SAMPLE_WIDE_H

#include "pose/decompress_wide.h"
#include "pose/pose.h"
#include "pose/quat_wide.h"

/* Some tiles, and the lanes of each that matter. */
typedef struct region {
    const sn_lane_sets *lanes; /* by tile */
    int first, end;
    sn_lane_sets ignored; /* in every tile, by sampling */
} region;

#define ALL_ROTATIONS ((sn_lane_sets)SN_ALL_LANES << SN_LANES * SN_ROTATION)

/* Most clips have none. */
SN_INLINE bool any_scales(sn_lane_sets lanes) {
    return lanes >> SN_LANES * SN_SCALE;
}

/* A cubic spline whose keys are `span` seconds apart. */
SN_INLINE wide hermite(wide from, wide out_tangent, wide in_tangent, wide to, wide t, wide span) {
    const wide s = wide_sub(wide_splat(1), t);
    const wide eased = wide_mul(wide_mul(t, t), wide_add(wide_add(s, s), wide_splat(1)));
    const wide bend = wide_nmadd(t, in_tangent, wide_mul(s, out_tangent));
    return wide_madd(wide_mul(wide_mul(span, t), s), bend, wide_lerp(from, to, eased));
}

/* WIDE values of a run, from its `first`. */
SN_INLINE wide sample_run(const sn_value_run *run, sn_instant at, int first) {
    const size_t part = (size_t)run->width;
    const wide t = wide_splat(at.fraction);
    const bool cubic = run->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
    const float *from = run->keys + first + (cubic ? 3 * (size_t)at.key + 1 : at.key) * part;
    const float *times = run->timeline->times + at.key;
    if (at.key + 1 == run->timeline->count || run->interpolation == SINEW_INTERPOLATION_STEP)
        return wide_load(from);
    if (!cubic)
        return wide_lerp(wide_load(from), wide_load(from + part), t);
    return hermite(wide_load(from), wide_load(from + part), wide_load(from + 2 * part), wide_load(from + 3 * part), t,
                   wide_splat(times[1] - times[0]));
}

SN_INLINE void slerp_keys(wide *value, const wide *next, const series *shared, bool wide_turns) {
    wide gap = wide_splat(1);
    for (int k = 0; k < 4; k++)
        gap = wide_nmadd(value[k], next[k], gap);
    wide weights[2];
    shared_weights(gap, shared, !wide_turns, weights);
    for (int k = 0; k < 4; k++)
        value[k] = wide_madd(value[k], weights[0], wide_mul(next[k], weights[1]));
}

/* Two rows of keys, and how far it is from the first to the second. */
typedef struct key_pair {
    const float *rows[2];
    series shared;
} key_pair;

SN_INLINE void sample_part(const sn_clip_part *parts, sn_lane_sets wanted, const key_pair *keys, int channel,
                           sn_tile *to) {
    const sn_clip_part *part = &parts[channel];
    const int width = sn_channel_width(channel);
    FOR_SLICES (lane, sn_lanes_in(wanted, channel)) {
        const unsigned moving = part->moving >> lane & WIDE_BITS;
        wide value[4];
        if (SN_UNLIKELY(!moving)) {
            rows_load(value, part->still + lane, width);
        } else {
            size_t at = (size_t)part->start + (lane ? part->ranks[lane] : 0U);
            wide next[4];
            for (int k = 0; k < width; k++, at += part->moving_count) {
                value[k] = wide_load(keys->rows[0] + at);
                next[k] = wide_load(keys->rows[1] + at);
            }
            if (channel == SN_ROTATION)
                slerp_keys(value, next, &keys->shared, part->wide_turns);
            for (int k = 0; channel != SN_ROTATION && k < width; k++)
                value[k] = wide_lerp(value[k], next[k], keys->shared.terms[1][0]);
            /* The moving lanes have come out packed together. */
            if (moving != WIDE_BITS) {
                const wide_order order = wide_order_of(moving, part->ranks + lane);
                for (int k = 0; k < width; k++)
                    value[k] = wide_spread(value[k], order, wide_load(part->still + k * SN_LANES + lane));
            }
        }
        rows_store(to->rows + sn_channel_start(channel) + lane, value, width);
    }
}

/* The constants, and the curves on the main timeline. */
static SN_NOINLINE void sample_parts(const sn_sample *sample, const region *where, int first, int end, sn_tile *to) {
    const sn_curves *curves = &sample->clip->curves;
    const sn_instant at = sample->instant;
    const bool has_next = curves->main_timeline && at.key + 1 < curves->main_timeline->count;
    key_pair keys;
    keys.rows[0] = curves->keys + at.key * curves->row_floats;
    keys.rows[1] = keys.rows[0] + (has_next ? curves->row_floats : 0);
    find_series(&keys.shared, wide_splat(at.fraction));
    const sn_clip_part *parts = curves->parts + (ptrdiff_t)(first - curves->first_tile) * SN_CHANNELS;
    const sn_lane_sets heeded = ~where->ignored;
    const sn_lane_sets *lanes = where->lanes + first;
    const sn_lane_sets *lanes_end = where->lanes + end;
    for (to += first; lanes < lanes_end; lanes++, parts += SN_CHANNELS, to++) {
        const sn_lane_sets wanted = *lanes & heeded;
        sample_part(parts, wanted, &keys, SN_TRANSLATION, to);
        sample_part(parts, wanted, &keys, SN_ROTATION, to);
        if (SN_UNLIKELY(any_scales(wanted)))
            sample_part(parts, wanted, &keys, SN_SCALE, to);
    }
}

/* Gathers each lane's own pair of keys. */
SN_INLINE void sample_loose_slice(const sn_loose *bundle, size_t row, float time, int lane, int width, bool cubic,
                                  float *rows) {
    const int key_floats = (cubic ? 3 * width : width) + 1;
    const uint32_t *page = bundle->pages + row / SN_LOOSE_PAGE * SN_LANES + lane;
    const uint8_t *keys = bundle->rows + row * SN_LANES + lane;
    const float *from[WIDE];
    for (int i = 0; i < WIDE; i++)
        from[i] = bundle->keys + (size_t)(page[i] + keys[i]) * (size_t)key_floats;
    /* From the first key's value to the second key's time. */
    wide floats[20];
    for (int i = 0; i < key_floats + width + 1; i += 4)
        wide_gather_quads(from, i + (cubic ? width : 0), floats + i);
    const wide *next = floats + key_floats;
    const wide span = wide_sub(next[width], floats[width]);
    wide t = wide_div(wide_sub(wide_splat(time), floats[width]), wide_max(span, wide_splat(1e-30F)));
    t = wide_min(wide_max(t, wide_splat(0)), wide_splat(1));
    if (!cubic)
        t = wide_select(wide_lanes((unsigned)bundle->stepped >> lane), wide_splat(0), t);
    wide weights[2] = {wide_sub(wide_splat(1), t), t};
    if (width == 4 && !cubic)
        slerp_weights(wide_max(quat_dot(floats, next), wide_splat(0)), t, &weights[0], &weights[1]);
    wide value[4];
    for (int k = 0; k < width; k++)
        value[k] = cubic ? hermite(floats[k], floats[width + 1 + k], next[k - width], next[k], t, span)
                         : wide_madd(floats[k], weights[0], wide_mul(next[k], weights[1]));
    if (width == 4 && cubic)
        quat_normalize(value);
    rows_store(rows + lane, value, width);
}

SN_INLINE void sample_bundle(const sn_loose *bundle, size_t row, float time, int width, bool cubic, float *rows) {
    for (int lane = 0, count = bundle->count; lane < count; lane += WIDE)
        sample_loose_slice(bundle, row, time, lane, width, cubic, rows);
}

/* Spreading whole slices pays only when they are wide. */
SN_INLINE void place_bundle(const sn_loose *bundle, const float *rows, int width, float *pose) {
    const int part_count = WIDE > 4 ? bundle->part_count : 0;
    for (int i = 0, count = part_count ? 0 : bundle->count; i < count; i++) {
        float *place = pose + bundle->places[i];
        for (int k = 0; k < width; k++)
            place[k * SN_LANES] = rows[k * SN_LANES + i];
    }
    for (const sn_loose_part *part = bundle->parts; part < bundle->parts + part_count; part++) {
        const unsigned lanes = part->lanes;
        FOR_SLICES (lane, lanes) {
            const wide_order order = wide_order_of(lanes >> lane, part->ranks + lane);
            const float *from = rows + part->first + (lane ? part->ranks[lane] : 0);
            float *to = pose + part->place + lane;
            for (int k = 0; k < width * SN_LANES; k += SN_LANES)
                wide_store(to + k, wide_spread(wide_load(from + k), order, wide_load(to + k)));
        }
    }
}

enum {
    SAMPLED_TOGETHER = 10 /* each takes 256 bytes at the deepest point of an update's stack */
};

/* Each step is taken for several bundles before the next, so that it seldom waits for the one before. */
static SN_NOINLINE void sample_loose(const sn_curves *curves, float time, int first_tile, int end_tile, float *pose) {
    for (int next = 0; next < curves->loose_count;) {
        const sn_loose *bundles[SAMPLED_TOGETHER];
        size_t rows[SAMPLED_TOGETHER];
        /* With a row to read past the end. */
        _Alignas(SN_CACHE_LINE) float values[(4 * SAMPLED_TOGETHER + 1) * SN_LANES];
        int count = 0;
        for (; next < curves->loose_count && count < SAMPLED_TOGETHER; next++) {
            const sn_loose *bundle = &curves->loose[next];
            if (bundle->first_tile >= end_tile || bundle->end_tile <= first_tile)
                continue;
            bundles[count] = bundle;
            rows[count] = sn_timeline_key(&bundle->timeline, time);
            SN_PREFETCH(bundle->rows + rows[count++] * SN_LANES);
        }
        for (int i = 0; i < count; i++) {
            float *own = values + 4 * SN_LANES * i;
            if (bundles[i]->rotations && bundles[i]->cubic)
                sample_bundle(bundles[i], rows[i], time, 4, true, own);
            else if (bundles[i]->rotations)
                sample_bundle(bundles[i], rows[i], time, 4, false, own);
            else if (bundles[i]->cubic)
                sample_bundle(bundles[i], rows[i], time, 3, true, own);
            else
                sample_bundle(bundles[i], rows[i], time, 3, false, own);
        }
        for (int i = 0; i < count; i++) {
            const float *own = values + 4 * SN_LANES * i;
            if (bundles[i]->rotations)
                place_bundle(bundles[i], own, 4, pose);
            else
                place_bundle(bundles[i], own, 3, pose);
        }
    }
}

static SN_NOINLINE void apply_reference(const sn_reference *reference, const region *where, sn_tile *to) {
    for (int tile = where->first; tile < where->end; tile++) {
        for (int channel = 0; channel < SN_CHANNELS; channel++) {
            const int width = sn_channel_width(channel);
            FOR_SLICES (lane, sn_lanes_in(where->lanes[tile], channel)) {
                wide change[4];
                wide value[4];
                rows_load(change, reference->tiles[tile].rows + sn_channel_start(channel) + lane, width);
                rows_load(value, to[tile].rows + sn_channel_start(channel) + lane, width);
                if (channel == SN_ROTATION)
                    quat_multiply(value, change, value, false);
                for (int k = 0; channel != SN_ROTATION && k < width; k++)
                    value[k] = wide_add(value[k], change[k]);
                rows_store(to[tile].rows + sn_channel_start(channel) + lane, value, width);
            }
        }
    }
}

static SN_NOINLINE void rest_outside(const sinew_clip *clip, const region *where, sn_tile *to) {
    for (int tile = where->first; tile < where->end; tile++)
        if (!sn_clip_tile_at(&clip->curves, tile))
            to[tile] = clip->rig->rest[tile];
}

/* For a clip that is more than its parts, or does not reach all over the region. */
static SN_NOINLINE void sample_fully(const sn_sample *sample, const region *where, sn_tile *to) {
    const sn_curves *curves = &sample->clip->curves;
    const int first = SN_MAX(where->first, curves->first_tile);
    const int end = SN_MIN(where->end, curves->end_tile);
    if (curves->compressed)
        sample_compressed(sample->clip, sample->time, where->lanes, first, end, to);
    else if (first < end)
        sample_parts(sample, where, first, end, to);
    if (end - first < where->end - where->first)
        rest_outside(sample->clip, where, to);
    if (curves->loose_count)
        sample_loose(curves, sample->time, first, end, (float *)to);
    if (sample->reference)
        apply_reference(sample->reference, where, to);
}

/* Lanes that the clip does not animate come out at rest, before any reference. Other slices may be overwritten. */
static SN_NOINLINE void sample_clip(const sn_sample *sample, const region *where, sn_tile *to) {
    const sn_curves *curves = &sample->clip->curves;
    if (SN_UNLIKELY(curves->compressed || curves->loose_count || sample->reference ||
                    where->first < curves->first_tile || where->end > curves->end_tile))
        sample_fully(sample, where, to);
    else
        sample_parts(sample, where, where->first, where->end, to);
}

#endif
