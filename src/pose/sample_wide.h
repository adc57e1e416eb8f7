/* Sampling: one clip's value on one channel, for the WIDE lanes of a slice. */
#ifndef SINEW_POSE_SAMPLE_WIDE_H
#define SINEW_POSE_SAMPLE_WIDE_H

#include "pose/pose.h"
#include "pose/quat_wide.h"

/* sin(t a) / sin a = t (1 + b1 (1 + b2 (...))), where bi = (i^2 - t^2) / (i (2i + 1)) times (1 - cos a). */
SN_INLINE void find_series(float t, float *series) {
    static const float whole[4] = {1.0F / 3, 2.0F / 5, 3.0F / 7, 4.0F / 9};
    static const float part[4] = {1.0F / 3, 1.0F / 10, 1.0F / 21, 1.0F / 36};
    float term = t;
    for (int i = 0; i < 4; i++)
        series[i] = term *= whole[i] - part[i] * (t * t);
}

SN_INLINE void seek(sn_cursor *cursor, const sn_timeline *timeline, float time) {
    const uint32_t key = sn_timeline_key(timeline, time);
    const float start = timeline->times[key];
    const float passed = time > start ? time - start : 0;
    const float span = timeline->times[key + 1] - start;
    const float fraction = passed / (span > 1e-30F ? span : 1e-30F);
    cursor->timeline = timeline;
    cursor->key = key;
    cursor->has_next = key + 1 < timeline->count;
    cursor->fraction = fraction;
    find_series(1 - fraction, cursor->series[0]);
    find_series(fraction, cursor->series[1]);
}

static SN_NOINLINE void seek_again(sn_cursor *cursor, const sn_timeline *timeline, float time) {
    seek(cursor, timeline, time);
}

/* A cubic spline whose keys are `span` seconds apart. */
SN_INLINE wide hermite(wide from, wide out_tangent, wide in_tangent, wide to, wide t, wide span) {
    const wide s = wide_sub(wide_splat(1), t);
    const wide eased = wide_mul(wide_mul(t, t), wide_add(wide_add(s, s), wide_splat(1)));
    const wide bend = wide_nmadd(t, in_tangent, wide_mul(s, out_tangent));
    return wide_madd(wide_mul(wide_mul(span, t), s), bend, wide_lerp(from, to, eased));
}

/* WIDE floats of keys stored by rows, in which each part of a key is `part` floats long. Not for linear rotations. */
SN_INLINE wide sample_rows(const float *keys, size_t part, int interpolation, const sn_cursor *cursor) {
    const wide t = wide_splat(cursor->fraction);
    if (interpolation != SINEW_CUBIC_SPLINE) {
        const float *from = keys + cursor->key * part;
        const bool moves = cursor->has_next && interpolation == SINEW_LINEAR;
        return wide_lerp(wide_load(from), wide_load(from + (moves ? part : 0)), t);
    }
    const float *from = keys + (3 * (size_t)cursor->key + 1) * part;
    const float *times = cursor->timeline->times + cursor->key;
    if (!cursor->has_next)
        return wide_load(from);
    return hermite(wide_load(from), wide_load(from + part), wide_load(from + 2 * part), wide_load(from + 3 * part), t,
                   wide_splat(times[1] - times[0]));
}

/* The bundle's lanes come out packed together, from the first in the slice. */
SN_INLINE void sample_linear(const sn_bundle *bundle, const sn_cursor *cursor, int lane, int channel, wide *out) {
    const int width = sn_channel_width(channel);
    const size_t count = bundle->lane_count;
    const float *from = bundle->keys + cursor->key * count * (size_t)width + bundle->ranks[lane];
    const float *to = from + cursor->has_next * count * (size_t)width;
    const wide t = wide_splat(cursor->fraction);
    wide next[4];
    for (int k = 0; k < width; k++) {
        out[k] = wide_load(from + (size_t)k * count);
        next[k] = wide_load(to + (size_t)k * count);
    }
    if (channel != SN_ROTATION) {
        for (int k = 0; k < width; k++)
            out[k] = wide_lerp(out[k], next[k], t);
        return;
    }
    const wide cosine = quat_dot(out, next);
    wide weights[2] = {wide_sub(wide_splat(1), t), t};
    if (SN_UNLIKELY(bundle->wide_turns)) {
        slerp_weights(cosine, t, &weights[0], &weights[1]);
    } else {
        const wide gap = wide_sub(wide_splat(1), cosine);
        for (int side = 0; side < 2; side++)
            weights[side] = wide_madd(polynomial(gap, cursor->series[side], 4), gap, weights[side]);
    }
    for (int k = 0; k < 4; k++)
        out[k] = wide_madd(out[k], weights[0], wide_mul(next[k], weights[1]));
}

/* Gathers each lane's own pair of keys. */
SN_INLINE void sample_loose(const sn_bundle *bundle, uint32_t row, float time, int lane, int channel, bool cubic,
                            wide *out) {
    const int width = sn_channel_width(channel);
    const int key_floats = (cubic ? 3 * width : width) + 1;
    const uint32_t *page = bundle->loose->pages + row / SN_LOOSE_PAGE * SN_LANES + lane;
    const uint8_t *keys = bundle->loose->rows + (size_t)row * SN_LANES + lane;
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
        t = wide_select(wide_lanes((unsigned)bundle->loose->stepped >> lane), wide_splat(0), t);
    wide weights[2] = {wide_sub(wide_splat(1), t), t};
    if (channel == SN_ROTATION && !cubic)
        slerp_weights(quat_dot(floats, next), t, &weights[0], &weights[1]);
    for (int k = 0; k < width; k++)
        out[k] = cubic                    ? hermite(floats[k], floats[width + 1 + k], next[k - width], next[k], t, span)
                 : channel == SN_ROTATION ? wide_madd(floats[k], weights[0], wide_mul(next[k], weights[1]))
                                          : wide_lerp(floats[k], next[k], t);
}

/* Every kind of bundle but the linear one with a shared timeline. Lanes come out in their places. */
SN_INLINE void sample_other(const sn_bundle *bundle, sn_cursor *cursor, float time, int lane, int channel, wide *out) {
    const int width = sn_channel_width(channel);
    const bool cubic = bundle->interpolation == SINEW_CUBIC_SPLINE;
    if (bundle->loose && cubic) {
        sample_loose(bundle, sn_timeline_key(bundle->timeline, time), time, lane, channel, true, out);
    } else if (bundle->loose) {
        sample_loose(bundle, sn_timeline_key(bundle->timeline, time), time, lane, channel, false, out);
    } else {
        if (cursor->timeline != bundle->timeline)
            seek_again(cursor, bundle->timeline, time);
        const wide_order order = wide_order_of(bundle->ranks + lane);
        const float *keys = bundle->keys + bundle->ranks[lane];
        const size_t part = (size_t)bundle->lane_count * (size_t)width;
        for (int k = 0; k < width; k++)
            out[k] =
                wide_spread(sample_rows(keys + k * bundle->lane_count, part, bundle->interpolation, cursor), order);
    }
    if (channel == SN_ROTATION && cubic)
        quat_normalize(out);
}

/* Kept out of line so that the common case stays small. */
static SN_NOINLINE void sample_rarely(const sn_bundle *bundle, sn_cursor *cursor, float time, int lane, int channel,
                                      wide *out) {
    if (channel == SN_ROTATION)
        sample_other(bundle, cursor, time, lane, SN_ROTATION, out);
    else
        sample_other(bundle, cursor, time, lane, SN_TRANSLATION, out);
}

/* Lanes that the clip does not animate come out at rest, unless the sample has a reference pose. */
SN_INLINE void sample_slice(const sn_sample *sample, const sn_clip_part *part, sn_cursor *cursor, int tile, int lane,
                            int channel, wide *out) {
    const int width = sn_channel_width(channel);
    const float *still = part->still + lane;
    rows_load(out, still, width);
    for (const sn_bundle *bundle = part->bundles, *end = bundle + part->bundle_count; bundle < end; bundle++) {
        const unsigned lanes = (unsigned)bundle->lanes >> lane & WIDE_BITS;
        if (!lanes)
            continue;
        wide moved[4];
        if (SN_UNLIKELY(bundle->loose || bundle->interpolation != SINEW_LINEAR)) {
            wide other[4];
            sample_rarely(bundle, cursor, sample->time, lane, channel, other);
            for (int k = 0; k < width; k++)
                moved[k] = other[k];
        } else {
            if (SN_UNLIKELY(cursor->timeline != bundle->timeline))
                seek_again(cursor, bundle->timeline, sample->time);
            sample_linear(bundle, cursor, lane, channel, moved);
            /* Lanes that start the slice without a gap are in their places already. */
            if (lanes & (lanes + 1)) {
                const wide_order order = wide_order_of(bundle->ranks + lane);
                for (int k = 0; k < width; k++)
                    moved[k] = wide_spread(moved[k], order);
            }
        }
        for (int k = 0; k < width; k++)
            out[k] = wide_select(wide_lanes(lanes), moved[k], out[k]);
    }
    if (SN_UNLIKELY(sample->reference)) {
        wide change[4];
        rows_load(change, sample->reference->tiles[tile].rows + sn_channel_start(channel) + lane, width);
        if (channel == SN_ROTATION)
            quat_multiply(out, change, out, false);
        for (int k = 0; channel != SN_ROTATION && k < width; k++)
            out[k] = wide_add(out[k], change[k]);
    }
}

#endif
