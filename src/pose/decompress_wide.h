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

enum {
    FIRST_ROWS = 4, /* all that a shallow tree has */
    GROUPS_A_WORD = 16
};

/*
 * Adds `count` rows, from `first` on, to the two keys' fields in `from`. The first rows are added last, and
 * the sums are then scaled by their `steps`. The rows are `narrow` if none is widened.
 */
SN_INLINE void add_rows(const sn_stream *stream, const sn_key_sums *sums, int first, int count, bool narrow,
                        const uint8_t *steps, const float (*from)[SLOT_ROOM], float (*to)[SLOT_ROOM]) {
    const size_t groups = stream->group_count;
    const uint8_t *fields[FIRST_ROWS];
    field_part weights[2][FIRST_ROWS];
    for (int r = 0; r < count; r++) {
        fields[r] = sums->rows[first + r] + (groups + 1) / 2;
        for (int side = 0; side < 2; side++)
            weights[side][r] = part_splat(sums->weights[side][first + r]);
    }
    const field_part unit = part_splat(stream->unit);
    for (size_t word = 0; word < groups; word += GROUPS_A_WORD) {
        uint64_t widths[FIRST_ROWS];
        for (int r = 0; r < count; r++)
            memcpy(&widths[r], sums->rows[first + r] + word / 2, sizeof widths[r]);
        for (size_t at = SN_GROUP * word, end = SN_GROUP * SN_MIN(groups, word + GROUPS_A_WORD); at < end;
             at += SN_GROUP) {
            field_part keys[2][SN_GROUP / PART_WIDE];
            for (int i = 0; i < SN_GROUP; i += PART_WIDE)
                for (int side = 0; side < 2; side++)
                    keys[side][i / PART_WIDE] = part_load(from[side] + at + i);
            UNROLLED
            for (int r = 0; r < count; r++) {
                const size_t width = widths[r] % 16 + (narrow ? 0 : sn_head_widening(sums->heads[first + r]));
                for (int i = 0; i < SN_GROUP / PART_WIDE; i++) {
                    const field_part own = part_of_fields(fields[r], width, narrow, i * PART_WIDE);
                    for (int side = 0; side < 2; side++)
                        keys[side][i] = part_madd(own, weights[side][r], keys[side][i]);
                }
                widths[r] /= 16;
                fields[r] += width;
            }
            for (int i = 0; i < SN_GROUP; i += PART_WIDE) {
                field_part step = unit;
                if (first == 0) {
                    const field_part root = part_add(part_of_fields(steps + at, 8, true, i), part_splat(129));
                    step = part_mul(part_mul(part_mul(root, root), part_mul(root, root)), unit);
                }
                for (int side = 0; side < 2; side++)
                    part_store(to[side] + at + i,
                               first == 0 ? part_mul(keys[side][i / PART_WIDE], step) : keys[side][i / PART_WIDE]);
            }
        }
    }
}

static const _Alignas(SN_CACHE_LINE) float no_fields[2][SLOT_ROOM];

/* Each is a function of its own for the sake of its registers. */
static SN_NOINLINE void add_deep_rows(const sn_stream *stream, const sn_key_sums *sums, float (*to)[SLOT_ROOM]) {
    add_rows(stream, sums, FIRST_ROWS, SN_PATH_ROWS - FIRST_ROWS, false, NULL, no_fields, to);
}

static SN_NOINLINE void add_narrow_rows(const sn_stream *stream, const sn_key_sums *sums,
                                        const float (*from)[SLOT_ROOM], float (*to)[SLOT_ROOM]) {
    add_rows(stream, sums, 0, FIRST_ROWS, true, (const uint8_t *)sn_stream_steps(stream), from, to);
}

static SN_NOINLINE void add_wide_rows(const sn_stream *stream, const sn_key_sums *sums, const float (*from)[SLOT_ROOM],
                                      float (*to)[SLOT_ROOM]) {
    add_rows(stream, sums, 0, FIRST_ROWS, false, (const uint8_t *)sn_stream_steps(stream), from, to);
}

static SN_NOINLINE void snap_to_zero(const sn_stream *stream, float (*fields)[SLOT_ROOM]) {
    const uint8_t *codes = (const uint8_t *)sn_stream_steps(stream);
    const int count = SN_GROUP * stream->group_count;
    _Alignas(SN_CACHE_LINE) float roots[SLOT_ROOM];
    for (int group = 0; group < count; group += SN_GROUP)
        for (int i = 0; i < SN_GROUP; i += PART_WIDE)
            part_store(roots + group + i, part_add(part_of_fields(codes + group, 8, true, i), part_splat(129)));
    wide_store(roots + count, wide_splat(0));
    for (int i = 0; i < count; i += WIDE) {
        const wide squared = wide_mul(wide_load(roots + i), wide_load(roots + i));
        const wide least = wide_mul(wide_mul(squared, squared), wide_splat(stream->unit * SN_NEAR_ZERO));
        for (int side = 0; side < 2; side++) {
            const wide value = wide_load(fields[side] + i);
            wide_store(fields[side] + i, wide_select(wide_less(wide_flip(value, value), least), wide_splat(0), value));
        }
    }
}

static SN_NOINLINE void deal_to_slots(const sn_stream *stream, float (*fields)[SLOT_ROOM], float (*keys)[SLOT_ROOM]) {
    /* A zero that the compiler cannot see, or it would clear these few lines with a slow string instruction. */
    const wide zero = wide_splat(stream->unit * 0);
    for (int i = 0, end = sn_stream_slot_count(stream) + WIDE; i < end; i += WIDE)
        for (int side = 0; side < 2; side++)
            wide_store(keys[side] + i, zero);
    const uint8_t *slots = sn_stream_slots(stream);
    for (int group = 0, count = SN_GROUP * stream->group_count; group < count; group += SN_GROUP) {
        UNROLLED_8
        for (int i = group; i < group + SN_GROUP; i++) {
            const size_t slot = slots[i];
            keys[0][slot] = fields[0][i];
            keys[1][slot] = fields[1][i];
        }
    }
}

SN_INLINE void decode(const sn_stream *stream, float time, decoded *out) {
    sn_key_sums sums;
    sn_stream_locate(stream, time, &sums);
    out->fraction = sums.fraction;
    _Alignas(SN_CACHE_LINE) float dealt[2][SLOT_ROOM];
    float(*fields)[SLOT_ROOM] = stream->form & SN_IN_ORDER ? out->keys : dealt;
    const bool deep = sums.count > FIRST_ROWS;
    if (deep)
        add_deep_rows(stream, &sums, fields);
    const bool narrow = !sn_head_widening(sums.heads[0] | sums.heads[1] | sums.heads[2] | sums.heads[3]);
    (narrow ? add_narrow_rows : add_wide_rows)(stream, &sums, deep ? (const float(*)[SLOT_ROOM])fields : no_fields,
                                               fields);
    for (int side = 0; side < 2; side++)
        wide_store(fields[side] + SN_GROUP * stream->group_count, wide_splat(0));
    if (SN_UNLIKELY(sn_stream_kind_of(stream) != SN_STREAM_RIGID))
        snap_to_zero(stream, fields);
    if (fields == dealt)
        deal_to_slots(stream, fields, out->keys);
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
    float *to = (float *)pose + rig->places[node] + sn_channel_start(channel);
    for (int k = 0; k < sn_channel_width(channel); k++)
        to[k * SN_LANES] = value[k * stride];
}

static SN_NOINLINE void place_rotations(const sinew_rig *rig, const sn_stream *stream, const decoded *from,
                                        sn_tile *pose) {
    const int count = stream->rotation_count;
    _Alignas(SN_CACHE_LINE) float bases[SN_STREAM_SLOTS + SN_LANES];
    _Alignas(SN_CACHE_LINE) float rotations[4][SN_STREAM_SLOTS / 3];
    const uint8_t *codes = (const uint8_t *)sn_stream_bases(stream);
    int filled = 0;
    for (; filled < 3 * count; filled += SN_GROUP)
        for (int i = 0; i < SN_GROUP; i += PART_WIDE)
            part_store(bases + filled + i, part_of_fields(codes + 2 * filled, 16, true, i));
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

static SN_NOINLINE void place_vectors(const sinew_rig *rig, const sn_stream *stream, const decoded *from,
                                      sn_tile *pose) {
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
