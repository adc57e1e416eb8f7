/* Sampling a compressed clip: sum the rows of each stream into two keys, interpolate those, and put them in place. */
#ifndef SINEW_POSE_DECOMPRESS_WIDE_H
#define SINEW_POSE_DECOMPRESS_WIDE_H

#include "asset/compressed.h"
#include "pose/quat_wide.h"
#include "simd/fields.h"

enum {
    SLOT_ROOM = SN_SPARE_SLOT + 1 /* a field may name any slot that a byte can */
};

/* The keys on both sides of a time, by slot. */
typedef struct decoded {
    _Alignas(SN_CACHE_LINE) float keys[2][SLOT_ROOM];
    float fraction;
} decoded;

/* Two rows, the second of which may be the first again with no weight. */
typedef struct row_pair {
    const uint8_t *widths[2], *fields[2];
    size_t widenings[2];
    field_part weights[2][2];
} row_pair;

SN_INLINE void add_group(row_pair *rows, const size_t widths[2], bool first, float *from, float *to) {
    for (int i = 0; i < SN_GROUP; i += PART_WIDE) {
        const field_part a = part_of_fields(rows->fields[0], widths[0], i);
        const field_part b = part_of_fields(rows->fields[1], widths[1], i);
        for (int side = 0; side < 2; side++) {
            float *sum = (side ? to : from) + i;
            const field_part *weights = rows->weights[side];
            part_store(sum, part_madd(b, weights[1],
                                      first ? part_mul(a, weights[0]) : part_madd(a, weights[0], part_load(sum))));
        }
    }
    for (int r = 0; r < 2; r++)
        rows->fields[r] += widths[r];
}

SN_INLINE void add_rows(const sn_key_sums *sums, int index, size_t groups, bool first, float *from, float *to) {
    row_pair rows;
    for (int r = 0; r < 2; r++) {
        const int own = SN_MIN(index + r, sums->count - 1);
        rows.widths[r] = sums->rows[own];
        rows.fields[r] = sums->rows[own] + (groups + 1) / 2;
        rows.widenings[r] = sums->widenings[own];
        for (int side = 0; side < 2; side++)
            rows.weights[side][r] = part_splat(sums->weights[side][index + r]);
    }
    for (size_t pair = 0; 2 * pair < groups; pair++, from += 2 * SN_GROUP, to += 2 * SN_GROUP) {
        const size_t a = rows.widths[0][pair];
        const size_t b = rows.widths[1][pair];
        add_group(&rows, (const size_t[]){a % 16 + rows.widenings[0], b % 16 + rows.widenings[1]}, first, from, to);
        if (2 * pair + 1 < groups)
            add_group(&rows, (const size_t[]){a / 16 + rows.widenings[0], b / 16 + rows.widenings[1]}, first,
                      from + SN_GROUP, to + SN_GROUP);
    }
}

static SN_NOINLINE void snap_to_zero(float *steps, int count) {
    for (int i = 0; i < count; i += WIDE) {
        const wide value = wide_load(steps + i);
        wide_store(steps + i,
                   wide_select(wide_less(wide_flip(value, value), wide_splat(SN_NEAR_ZERO)), wide_splat(0), value));
    }
}

static SN_NOINLINE void decode(const sn_stream *stream, float time, decoded *out) {
    sn_key_sums sums;
    sn_stream_locate(stream, time, &sums);
    out->fraction = sums.fraction;
    const int count = SN_GROUP * stream->group_count;
    _Alignas(SN_CACHE_LINE) float fields[2][SN_STREAM_SLOTS];
    add_rows(&sums, 0, stream->group_count, true, fields[0], fields[1]);
    for (int index = 2; index < sums.count; index += 2)
        add_rows(&sums, index, stream->group_count, false, fields[0], fields[1]);
    for (int side = 0; SN_UNLIKELY(sn_stream_kind_of(stream) != SN_STREAM_RIGID) && side < 2; side++) {
        memset(fields[side] + count, 0, (size_t)(-count & (WIDE - 1)) * sizeof(float));
        snap_to_zero(fields[side], count);
    }
    for (int i = 0, end = sn_stream_slot_count(stream) + WIDE; i < end; i += WIDE)
        for (int side = 0; side < 2; side++)
            wide_store(out->keys[side] + i, wide_splat(0));
    const uint8_t *slots = sn_stream_slots(stream);
    const field_part unit = part_splat(stream->unit);
    for (int group = 0; group < count; group += SN_GROUP) {
        for (int i = 0; i < SN_GROUP; i += PART_WIDE) {
            const field_part root =
                part_madd(part_of_fields(slots + count + group, 8, i), part_splat(1), part_splat(129));
            const field_part squared = part_mul(root, root);
            const field_part step = part_mul(part_mul(squared, squared), unit);
            for (int side = 0; side < 2; side++)
                part_store(fields[side] + group + i, part_mul(part_load(fields[side] + group + i), step));
        }
    }
    for (int group = 0; group < count; group += SN_GROUP) {
        UNROLLED_8
        for (int i = group; i < group + SN_GROUP; i++) {
            const size_t slot = slots[i];
            out->keys[0][slot] = fields[0][i];
            out->keys[1][slot] = fields[1][i];
        }
    }
}

/* Exact at both ends. */
SN_INLINE wide lerp_slots(const decoded *from, int slot) {
    return wide_madd(wide_load(from->keys[1] + slot), wide_splat(from->fraction),
                     wide_mul(wide_load(from->keys[0] + slot), wide_splat(1 - from->fraction)));
}

/* As sn_unproject(). */
SN_INLINE void unproject(wide *q, const float *point, int stride, wide unit) {
    wide squared = wide_splat(1);
    for (int k = 0; k < 3; k++) {
        q[k] = wide_mul(wide_load(point + k * stride), unit);
        squared = wide_madd(q[k], q[k], squared);
    }
    const wide scale = wide_div(wide_splat(2), squared);
    for (int k = 0; k < 3; k++)
        q[k] = wide_mul(q[k], scale);
    q[3] = wide_sub(scale, wide_splat(1));
}

SN_INLINE void place(const sinew_rig *rig, int node, int channel, const float *value, int stride, sn_tile *pose) {
    const size_t lane = (size_t)rig->lanes[node];
    float *to = pose[lane / SN_LANES].rows + sn_channel_start(channel) + lane % SN_LANES;
    for (int k = 0; k < sn_channel_width(channel); k++)
        to[k * SN_LANES] = value[k * stride];
}

SN_INLINE void place_rotations(const sinew_rig *rig, const sn_stream *stream, const decoded *from, sn_tile *pose) {
    const int count = stream->rotation_count;
    _Alignas(SN_CACHE_LINE) float bases[SN_STREAM_SLOTS + SN_LANES];
    _Alignas(SN_CACHE_LINE) float rotations[4][SN_STREAM_SLOTS / 3];
    const uint8_t *codes = (const uint8_t *)sn_stream_bases(stream);
    int filled = 0;
    for (; filled < 3 * count; filled += SN_GROUP)
        for (int i = 0; i < SN_GROUP; i += PART_WIDE)
            part_store(bases + filled + i, part_of_fields(codes + 2 * filled, 16, i));
    wide_store(bases + filled, wide_splat(0));
    for (int i = 0; i < count; i += WIDE) {
        wide keys[2][4];
        wide base[4];
        wide weights[2];
        for (int side = 0; side < 2; side++)
            unproject(keys[side], from->keys[side] + i, count, wide_splat(1));
        unproject(base, bases + i, count, wide_splat(SN_BASE_UNIT));
        slerp_weights(wide_max(quat_dot(keys[0], keys[1]), wide_splat(0)), wide_splat(from->fraction), &weights[0],
                      &weights[1]);
        for (int k = 0; k < 4; k++)
            keys[0][k] = wide_madd(keys[0][k], weights[0], wide_mul(keys[1][k], weights[1]));
        quat_multiply(base, base, keys[0], false);
        /* One step of Newton's removes the length that rounding has added. */
        const wide scale = wide_nmadd(quat_dot(base, base), wide_splat(0.5F), wide_splat(1.5F));
        for (int k = 0; k < 4; k++)
            wide_store(rotations[k] + i, wide_mul(base[k], scale));
    }
    const uint16_t *nodes = sn_stream_nodes(stream);
    for (int i = 0; i < count; i++)
        place(rig, nodes[i], SN_ROTATION, rotations[0] + i, SN_STREAM_SLOTS / 3, pose);
}

SN_INLINE void place_vectors(const sinew_rig *rig, const sn_stream *stream, const decoded *from, sn_tile *pose) {
    const int count = stream->linear_count;
    _Alignas(SN_CACHE_LINE) float vectors[SN_STREAM_SLOTS];
    for (int i = 0; i < 3 * count; i += WIDE)
        wide_store(vectors + i, lerp_slots(from, 3 * stream->rotation_count + i));
    const uint16_t *nodes = sn_stream_nodes(stream) + stream->rotation_count;
    for (int i = 0; sn_stream_kind_of(stream) == SN_STREAM_RIGID && i < count; i++)
        place(rig, nodes[i], SN_TRANSLATION, vectors + i, count, pose);
    for (int i = 0; sn_stream_kind_of(stream) == SN_STREAM_SCALES && i < count; i++)
        place(rig, nodes[i], SN_SCALE, vectors + i, count, pose);
}

SN_INLINE const float *place_constants(const sinew_rig *rig, const uint16_t **node, int count, const float *value,
                                       int channel, sn_tile *pose) {
    for (int i = 0; i < count; i++, value += sn_channel_width(channel))
        place(rig, *(*node)++, channel, value, 1, pose);
    return value;
}

SN_INLINE void copy_rest(const sn_tile *rest, sn_lane_sets wanted, int channel, sn_tile *to) {
    FOR_SLICES (lane, sn_lanes_in(wanted, channel)) {
        wide value[4];
        rows_load(value, rest->rows + sn_channel_start(channel) + lane, sn_channel_width(channel));
        rows_store(to->rows + sn_channel_start(channel) + lane, value, sn_channel_width(channel));
    }
}

/* Fills the wanted slices of some tiles. It also writes the clip's other curves, wherever they lie. */
static SN_NOINLINE void sample_compressed(const sinew_clip *clip, float time, const sn_lane_sets *wanted, int first,
                                          int end, sn_tile *to) {
    const sinew_rig *rig = clip->rig;
    const sn_compressed *block = clip->curves.compressed;
    if (first >= end)
        return;
    for (int tile = first; tile < end; tile++) {
        copy_rest(&rig->rest[tile], wanted[tile], SN_TRANSLATION, &to[tile]);
        copy_rest(&rig->rest[tile], wanted[tile], SN_ROTATION, &to[tile]);
        copy_rest(&rig->rest[tile], wanted[tile], SN_SCALE, &to[tile]);
    }
    const uint16_t *node = sn_compressed_constant_nodes(block);
    const float *value = sn_compressed_constants(block);
    value = place_constants(rig, &node, block->constant_counts[SN_TRANSLATION], value, SN_TRANSLATION, to);
    value = place_constants(rig, &node, block->constant_counts[SN_ROTATION], value, SN_ROTATION, to);
    place_constants(rig, &node, block->constant_counts[SN_SCALE], value, SN_SCALE, to);
    SN_FOR_STREAMS (stream, block) {
        if (sn_stream_kind_of(stream) == SN_STREAM_VALUES)
            break;
        decoded keys;
        decode(stream, time, &keys);
        place_rotations(rig, stream, &keys, to);
        place_vectors(rig, stream, &keys, to);
    }
}

#endif
