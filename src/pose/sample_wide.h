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
    sn_lane_sets any; /* in any of the tiles */
} region;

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
    const wide gap = wide_sub(wide_nmadd(value[1], next[1], wide_nmadd(value[0], next[0], wide_splat(1))),
                              wide_madd(value[3], next[3], wide_mul(value[2], next[2])));
    wide weights[2];
    if (SN_UNLIKELY(wide_turns)) {
        slerp_weights(wide_sub(wide_splat(1), gap), shared->terms[1][0], &weights[0], &weights[1]);
    } else {
        for (int side = 0; side < 2; side++)
            weights[side] = polynomial(gap, shared->terms[side], 5);
    }
    for (int k = 0; k < 4; k++)
        value[k] = wide_madd(value[k], weights[0], wide_mul(next[k], weights[1]));
}

/* Two rows of keys, and how far it is from the first to the second. */
typedef struct key_pair {
    const float *row;
    ptrdiff_t step;
    float fraction;
} key_pair;

SN_INLINE void sample_part(const sn_clip_part *part, unsigned lanes, key_pair keys, const series *shared, int channel,
                           float *rows) {
    const int width = sn_channel_width(channel);
    const unsigned moving = part->moving;
    FOR_SLICES (lane, lanes) {
        wide value[4];
        if (moving & WIDE_BITS << lane) {
            const size_t count = part->moving_count;
            const float *from = keys.row + (part->start + (lane ? part->ranks[lane] : 0U));
            wide next[4];
            for (int k = 0; k < width; k++, from += count) {
                value[k] = wide_load(from);
                next[k] = wide_load(from + keys.step);
            }
            if (channel == SN_ROTATION)
                slerp_keys(value, next, shared, part->wide_turns);
            for (int k = 0; channel != SN_ROTATION && k < width; k++)
                value[k] = wide_lerp(value[k], next[k], wide_splat(keys.fraction));
            /* The moving lanes have come out packed together. */
            if (~moving & WIDE_BITS << lane) {
                const wide_order order = wide_order_of(moving >> lane, part->ranks + lane);
                for (int k = 0; k < width; k++)
                    value[k] = wide_spread(value[k], order, wide_load(part->still + k * SN_LANES + lane));
            }
        } else {
            rows_load(value, part->still + lane, width);
        }
        rows_store(rows + lane, value, width);
    }
}

SN_INLINE void sample_channel(const sn_clip_part *from, const sn_lane_sets *wanted, int count, key_pair keys,
                              int channel, sn_tile *to) {
    series shared;
    if (channel == SN_ROTATION)
        find_series(&shared, wide_splat(keys.fraction));
    for (const sn_lane_sets *end = wanted + count; wanted < end; wanted++, from += SN_CHANNELS, to++)
        sample_part(from + channel, sn_lanes_in(*wanted, channel), keys, &shared, channel,
                    to->rows + sn_channel_start(channel));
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

/* Lanes that the clip does not animate come out at rest, before any reference. Other slices may be overwritten. */
static SN_NOINLINE void sample_clip(const sn_sample *sample, const region *where, sn_tile *to) {
    const sn_curves *curves = &sample->clip->curves;
    const int first = SN_MAX(where->first, curves->first_tile);
    const int end = SN_MIN(where->end, curves->end_tile);
    if (SN_UNLIKELY(curves->compressed)) {
        sample_compressed(sample->clip, sample->time, where->lanes, first, end, to);
    } else if (first < end) {
        const sn_instant at = sample->instant;
        const bool has_next = curves->main_timeline && at.key + 1 < curves->main_timeline->count;
        const key_pair keys = {curves->keys + at.key * curves->row_floats, has_next ? (ptrdiff_t)curves->row_floats : 0,
                               at.fraction};
        const sn_clip_part *from = curves->parts + (ptrdiff_t)(first - curves->first_tile) * SN_CHANNELS;
        if (sn_lanes_in(where->any, SN_TRANSLATION))
            sample_channel(from, where->lanes + first, end - first, keys, SN_TRANSLATION, to + first);
        if (sn_lanes_in(where->any, SN_ROTATION))
            sample_channel(from, where->lanes + first, end - first, keys, SN_ROTATION, to + first);
        if (SN_UNLIKELY(sn_lanes_in(where->any, SN_SCALE)))
            sample_channel(from, where->lanes + first, end - first, keys, SN_SCALE, to + first);
    }
    if (SN_UNLIKELY(end - first < where->end - where->first))
        rest_outside(sample->clip, where, to);
    if (SN_UNLIKELY(curves->loose_count))
        sample_loose(curves, sample->time, first, end, (float *)to);
    if (SN_UNLIKELY(sample->reference))
        apply_reference(sample->reference, where, to);
}

#endif
