/* Sampling a compressed clip: sum the rows of each stream into two keys, interpolate those, and put them in place. */
#ifndef SINEW_POSE_DECOMPRESS_WIDE_H
#define SINEW_POSE_DECOMPRESS_WIDE_H

#include "asset/compressed.h"
#include "pose/decode_wide.h"

/* Exact at both ends. */
SN_INLINE wide lerp_slots(const decoded *from, float fraction, int slot) {
    return wide_madd(wide_reload(from->keys[1], (size_t)slot), wide_splat(fraction),
                     wide_mul(wide_reload(from->keys[0], (size_t)slot), wide_splat(1 - fraction)));
}

enum {
    CURVE_ROOM = SN_STREAM_SLOTS / 3,
    USUAL_TABLES = 1152 /* bytes from the start of a humanoid's block to its rows */
};

/* A stream's curves at one time, by component and curve. */
typedef union sampled_curves {
    struct {
        _Alignas(SN_CACHE_LINE) float rotations[4][CURVE_ROOM];
        float vectors[3][CURVE_ROOM];
        float slack[SN_LANES]; /* for a load that runs past the last curve */
    };
    float fields[2][SLOT_ROOM]; /* on the way there */
} sampled_curves;

/*
 * The slerp between the two keys of some rotations. A key is r (2 p, 2) - (0, 1), where
 * r = 1 / (1 + p.p), so one less the cosine between two is 2 r r' |p - p'|^2, and neither need be unprojected.
 */
SN_INLINE void slerp_points(wide *q, const decoded *from, size_t first, size_t stride, const series *shared) {
    wide points[2][3];
    wide twice_r[2];
    for (int side = 0; side < 2; side++) {
        wide sum = wide_splat(1);
        for (size_t k = 0; k < 3; k++) {
            points[side][k] = wide_reload(from->keys[side], first + k * stride);
            sum = wide_madd(points[side][k], points[side][k], sum);
        }
        twice_r[side] = wide_div(wide_splat(2), sum);
    }
    wide apart[3];
    for (int k = 0; k < 3; k++)
        apart[k] = wide_sub(points[0][k], points[1][k]);
    const wide squared = wide_madd(apart[0], apart[0], wide_madd(apart[1], apart[1], wide_mul(apart[2], apart[2])));
    const wide gap =
        wide_min(wide_mul(wide_mul(squared, wide_splat(0.5F)), wide_mul(twice_r[0], twice_r[1])), wide_splat(1));
    wide weights[2];
    shared_weights(gap, shared, all_narrow(gap), weights);
    const wide shares[2] = {wide_mul(weights[0], twice_r[0]), wide_mul(weights[1], twice_r[1])};
    for (int k = 0; k < 3; k++)
        q[k] = wide_madd(points[0][k], shares[0], wide_mul(points[1][k], shares[1]));
    q[3] = wide_add(wide_sub(shares[0], weights[0]), wide_sub(shares[1], weights[1]));
}

static SN_NOINLINE void interpolate(const sn_stream *stream, const decoded *from, float fraction, sampled_curves *to) {
    const size_t count = stream->rotation_count;
    const int16_t *bases = sn_stream_bases(stream);
    series shared;
    find_series(&shared, wide_splat(fraction));
    for (size_t i = 0; i < count; i += WIDE) {
        wide q[4];
        wide base[4];
        slerp_points(q, from, i, count, &shared);
        for (size_t k = 0; k < 4; k++)
            base[k] = wide_of_shorts(bases + k * count + i);
        quat_multiply(q, base, q, false);
        /* One step of Newton's removes the length that the base and rounding have added. */
        const wide scale = wide_nmadd(quat_dot(q, q), wide_splat(0.5F * SN_BASE_UNIT * SN_BASE_UNIT * SN_BASE_UNIT),
                                      wide_splat(1.5F * SN_BASE_UNIT));
        for (int k = 0; k < 4; k++)
            wide_store(to->rotations[k] + i, wide_mul(q[k], scale));
    }
    for (int i = 0, vectors = stream->linear_count; i < vectors; i += WIDE)
        for (int k = 0; k < 3; k++)
            wide_store(to->vectors[k] + i, lerp_slots(from, fraction, 3 * (int)count + k * vectors + i));
}

/* Puts curves in their lanes one by one. Each is `next` floats after the last, and has its components `stride` apart.
 */
SN_INLINE void place(const sinew_rig *rig, const uint16_t *nodes, size_t count, int channel, const float *values,
                     size_t next, size_t stride, sn_tile *pose) {
    const uint32_t *places = rig->places;
    float *first = pose->rows + sn_channel_start(channel);
    for (const uint16_t *end = nodes + count; nodes < end; nodes++, values += next) {
        float *to = first + places[*nodes];
        for (size_t k = 0; k < (size_t)sn_channel_width(channel); k++)
            to[k * SN_LANES] = values[k * stride];
    }
}

/* Fills the `wanted` slices of a tile's channel from rest, with the next of the packed curves in the lanes of `moving`.
 */
SN_INLINE void spread_channel(const sn_tile *rest, sn_lane_sets wanted, sn_lane_sets moving, int channel,
                              const float *packed, size_t *next, sn_tile *to) {
    const int width = sn_channel_width(channel);
    const unsigned own = sn_lanes_in(moving, channel);
    const unsigned lanes = sn_lanes_in(wanted | moving, channel);
    if (!lanes)
        return;
    FOR_SLICES (lane, lanes) {
        wide value[4];
        rows_load(value, rest->rows + sn_channel_start(channel) + lane, width);
        if (own & WIDE_BITS << lane)
            *next += wide_deal(value, width, packed, *next, CURVE_ROOM, own >> lane);
        rows_store(to->rows + sn_channel_start(channel) + lane, value, width);
    }
}

SN_INLINE void place_constants(const sinew_rig *rig, const sn_compressed *block, sn_tile *pose) {
    const uint16_t *nodes = sn_compressed_constant_nodes(block);
    const float *values = sn_compressed_constants(block);
    UNROLLED
    for (int channel = 0; channel < SN_CHANNELS; channel++) {
        const size_t count = block->constant_counts[channel];
        place(rig, nodes, count, channel, values, (size_t)sn_channel_width(channel), 1, pose);
        nodes += count;
        values += count * (size_t)sn_channel_width(channel);
    }
}

static SN_NOINLINE void sample_stream(const sn_stream *stream, float time, sampled_curves *to) {
    decoded keys;
    const float fraction = decode(stream, time, to->fields, &keys);
    interpolate(stream, &keys, fraction, to);
}

/* With cold caches, each table would wait for the one that points to it. `share` is how far through the clip it is. */
SN_INLINE void fetch_ahead(const sn_compressed *block, const sn_stream *first, float share) {
    for (size_t i = SN_CACHE_LINE; i < USUAL_TABLES; i += SN_CACHE_LINE)
        SN_PREFETCH((const uint8_t *)block + i);
    if (first->form & SN_DIRECT || !(share >= 0 && share < 1))
        return;
    SN_PREFETCH(sn_stream_anchors(first) + (uint32_t)(share * (float)first->anchor_count));
    SN_PREFETCH((const uint8_t *)first + (uint32_t)(share * (float)first->size));
}

/* Fills the wanted slices of some tiles. It also writes the clip's other curves, wherever they lie. */
static SN_NOINLINE void sample_compressed(const sinew_clip *clip, float time, const sn_lane_sets *wanted, int first,
                                          int end, sn_tile *to) {
    const sinew_rig *rig = clip->rig;
    const sn_curves *curves = &clip->curves;
    const sn_compressed *block = curves->compressed;
    const sn_stream *stream = sn_compressed_stream_at(block, block->streams);
    if (first >= end)
        return;
    sampled_curves sampled;
    if (curves->spread) {
        fetch_ahead(block, stream, time / (float)clip->duration);
        sample_stream(stream, time, &sampled);
        stream = sn_stream_next(stream);
    }
    size_t rotations = 0;
    size_t translations = 0;
    for (int tile = curves->first_tile; tile < end; tile++) {
        const sn_lane_sets own = tile >= first ? wanted[tile] : 0;
        const sn_lane_sets moving =
            curves->spread && tile < curves->varied_end ? curves->spread[tile - curves->first_tile] : 0;
        spread_channel(&rig->rest[tile], own, moving, SN_TRANSLATION, sampled.vectors[0], &translations, &to[tile]);
        spread_channel(&rig->rest[tile], own, moving, SN_ROTATION, sampled.rotations[0], &rotations, &to[tile]);
        spread_channel(&rig->rest[tile], own, 0, SN_SCALE, NULL, NULL, &to[tile]);
    }
    place_constants(rig, block, to);
    for (; stream < sn_compressed_stream_at(block, block->size) && sn_stream_kind_of(stream) != SN_STREAM_VALUES;
         stream = sn_stream_next(stream)) {
        const uint16_t *nodes = sn_stream_nodes(stream);
        sample_stream(stream, time, &sampled);
        place(rig, nodes, stream->rotation_count, SN_ROTATION, sampled.rotations[0], 1, CURVE_ROOM, to);
        place(rig, nodes + stream->rotation_count, stream->linear_count,
              sn_stream_kind_of(stream) == SN_STREAM_RIGID ? SN_TRANSLATION : SN_SCALE, sampled.vectors[0], 1,
              CURVE_ROOM, to);
    }
}

#endif
