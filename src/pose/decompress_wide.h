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
} decoded;

enum {
    FIRST_ROWS = 4, /* of a descent: as many as there are registers for */
    GROUPS_A_WORD = 16
};

/* How much each of the two keys takes of each row. */
typedef struct row_sums {
    _Alignas(32) float shares[SN_PATH_ROWS][8];
    sn_descent path;
    const float *weights[2];
} row_sums;

SN_INLINE void find_shares(row_sums *sums) {
    static const float one_hot[16] = {[8] = 1};
    const sn_descent *path = &sums->path;
    for (int row = 0; row < path->count; row++) {
        for (int i = 0; i < 8; i += PART_WIDE) {
            field_part sum = part_mul(part_load(one_hot + 8 - row + i), part_splat(sn_head_scale(path->heads[row])));
            for (int k = 0; row >= 2 && k < 4; k++)
                sum = part_madd(part_load(sums->shares[path->predictors[row][k]] + i),
                                part_splat(path->weights[row][k]), sum);
            part_store(sums->shares[row] + i, sum);
        }
    }
    for (int side = 0; side < 2; side++)
        sums->weights[side] = sums->shares[path->ends[side]];
}

/*
 * Adds `count` rows, from `first` on, to the two keys' fields in `from`. The first rows are added last, and
 * the sums are then scaled by their `steps`. The rows are `narrow` if none is widened.
 */
SN_INLINE void add_rows(const sn_stream *stream, const row_sums *sums, int first, int count, bool narrow,
                        const uint8_t *steps, const float (*from)[SLOT_ROOM], float (*to)[SLOT_ROOM]) {
    const size_t groups = stream->group_count;
    const uint8_t *fields[FIRST_ROWS];
    field_part weights[2][FIRST_ROWS];
    for (int r = 0; r < count; r++) {
        fields[r] = sums->path.rows[first + r] + (groups + 1) / 2;
        for (int side = 0; side < 2; side++)
            weights[side][r] = part_splat(sums->weights[side][first + r]);
    }
    const field_part unit = part_splat(stream->unit);
    for (size_t word = 0; word < groups; word += GROUPS_A_WORD) {
        uint64_t widths[FIRST_ROWS];
        for (int r = 0; r < count; r++)
            memcpy(&widths[r], sums->path.rows[first + r] + word / 2, sizeof widths[r]);
        for (size_t at = SN_GROUP * word, end = SN_GROUP * SN_MIN(groups, word + GROUPS_A_WORD); at < end;
             at += SN_GROUP) {
            field_part keys[2][SN_GROUP / PART_WIDE];
            for (int i = 0; i < SN_GROUP; i += PART_WIDE)
                for (int side = 0; side < 2; side++)
                    keys[side][i / PART_WIDE] = part_load(from[side] + at + i);
            UNROLLED
            for (int r = 0; r < count; r++) {
                const size_t width = widths[r] % 16 + (narrow ? 0 : sn_head_widening(sums->path.heads[first + r]));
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
static SN_NOINLINE void add_deep_rows(const sn_stream *stream, const row_sums *sums, float (*to)[SLOT_ROOM]) {
    add_rows(stream, sums, FIRST_ROWS, SN_PATH_ROWS - FIRST_ROWS, false, NULL, no_fields, to);
}

static SN_NOINLINE void add_narrow_rows(const sn_stream *stream, const row_sums *sums, const float (*from)[SLOT_ROOM],
                                        float (*to)[SLOT_ROOM]) {
    add_rows(stream, sums, 0, FIRST_ROWS, true, (const uint8_t *)sn_stream_steps(stream), from, to);
}

static SN_NOINLINE void add_wide_rows(const sn_stream *stream, const row_sums *sums, const float (*from)[SLOT_ROOM],
                                      float (*to)[SLOT_ROOM]) {
    add_rows(stream, sums, 0, FIRST_ROWS, false, (const uint8_t *)sn_stream_steps(stream), from, to);
}

/* `roots` is only room to work in. */
static SN_NOINLINE void snap_to_zero(const sn_stream *stream, float (*fields)[SLOT_ROOM], float *roots) {
    const uint8_t *codes = (const uint8_t *)sn_stream_steps(stream);
    const int count = SN_GROUP * stream->group_count;

    for (int group = 0; group < count; group += SN_GROUP)
        for (int i = 0; i < SN_GROUP; i += PART_WIDE)
            part_store(roots + group + i, part_add(part_of_fields(codes + group, 8, true, i), part_splat(129)));
    wide_store(roots + count, wide_splat(0));
    for (int side = 0; side < 2; side++)
        wide_store(fields[side] + count, wide_splat(0));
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

/* Returns how far the time is between the two keys. `fields` is room to work in, which the caller may then reuse. */
SN_INLINE float decode(const sn_stream *stream, float time, float (*fields)[SLOT_ROOM], decoded *out) {
    row_sums sums;
    sn_stream_locate(stream, time, &sums.path);
    find_shares(&sums);

    const bool deep = sums.path.count > FIRST_ROWS;
    if (deep)
        add_deep_rows(stream, &sums, fields);
    const sn_row_head *heads = sums.path.heads;
    const bool narrow = !sn_head_widening(heads[0] | heads[1] | heads[2] | heads[3]);
    (narrow ? add_narrow_rows : add_wide_rows)(stream, &sums, deep ? (const float(*)[SLOT_ROOM])fields : no_fields,
                                               fields);
    if (SN_UNLIKELY(sn_stream_kind_of(stream) != SN_STREAM_RIGID))
        snap_to_zero(stream, fields, out->keys[0]);
    deal_to_slots(stream, fields, out->keys);
    return sums.path.fraction;
}

/* Exact at both ends. */
SN_INLINE wide lerp_slots(const decoded *from, float fraction, int slot) {
    return wide_madd(wide_load(from->keys[1] + slot), wide_splat(fraction),
                     wide_mul(wide_load(from->keys[0] + slot), wide_splat(1 - fraction)));
}

/* As sn_unproject(). */
SN_INLINE void unproject(wide *q, const float *point, size_t stride) {
    wide squared = wide_splat(1);
    for (size_t k = 0; k < 3; k++) {
        q[k] = wide_load(point + k * stride);
        squared = wide_madd(q[k], q[k], squared);
    }
    const wide scale = wide_div(wide_splat(2), squared);
    for (int k = 0; k < 3; k++)
        q[k] = wide_mul(q[k], scale);
    q[3] = wide_sub(scale, wide_splat(1));
}

enum {
    CURVE_ROOM = SN_STREAM_SLOTS / 3
};

/* A stream's curves at one time, by component and curve. */
typedef union sampled_curves {
    struct {
        _Alignas(SN_CACHE_LINE) float rotations[4][CURVE_ROOM];
        float vectors[3][CURVE_ROOM];
    };
    float fields[2][SLOT_ROOM]; /* on the way there. It is also the slack for a load that runs past the last curve */
} sampled_curves;

static SN_NOINLINE void interpolate(const sn_stream *stream, const decoded *from, float fraction, sampled_curves *to) {
    const size_t count = stream->rotation_count;
    const int16_t *bases = sn_stream_bases(stream);
    for (size_t i = 0; i < count; i += WIDE) {
        wide keys[2][4];
        wide base[4];
        wide weights[2];
        for (int side = 0; side < 2; side++)
            unproject(keys[side], from->keys[side] + i, count);
        slerp_weights(wide_max(quat_dot(keys[0], keys[1]), wide_splat(0)), wide_splat(fraction), &weights[0],
                      &weights[1]);
        for (int side = 0; side < 2; side++)
            weights[side] = wide_mul(weights[side], wide_splat(SN_BASE_UNIT));
        for (size_t k = 0; k < 4; k++) {
            keys[0][k] = wide_madd(keys[0][k], weights[0], wide_mul(keys[1][k], weights[1]));
            base[k] = wide_of_shorts(bases + k * count + i);
        }
        quat_multiply(base, base, keys[0], false);
        /* One step of Newton's removes the length that the base and rounding have added. */
        const wide scale = wide_nmadd(quat_dot(base, base), wide_splat(0.5F), wide_splat(1.5F));
        for (int k = 0; k < 4; k++)
            wide_store(to->rotations[k] + i, wide_mul(base[k], scale));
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
                              const float **packed, sn_tile *to) {
    const int width = sn_channel_width(channel);
    const unsigned own = sn_lanes_in(moving, channel);
    const unsigned lanes = sn_lanes_in(wanted | moving, channel);
    if (!lanes)
        return;
    FOR_SLICES (lane, lanes) {
        wide value[4];
        rows_load(value, rest->rows + sn_channel_start(channel) + lane, width);
        if (own & WIDE_BITS << lane) {
            uint8_t ranks[SN_LANES];
            const size_t count = rank_slice(own >> lane, ranks);
            const wide_order order = wide_order_of(own >> lane, ranks);
            for (int k = 0; k < width; k++)
                value[k] = wide_spread(wide_load(*packed + k * CURVE_ROOM), order, value[k]);
            *packed += count;
        }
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
        sample_stream(stream, time, &sampled);
        stream = sn_stream_next(stream);
    }
    const float *rotations = sampled.rotations[0];
    const float *translations = sampled.vectors[0];
    for (int tile = curves->first_tile; tile < end; tile++) {
        const sn_lane_sets own = tile >= first ? wanted[tile] : 0;
        const sn_lane_sets moving =
            curves->spread && tile < curves->varied_end ? curves->spread[tile - curves->first_tile] : 0;
        spread_channel(&rig->rest[tile], own, moving, SN_TRANSLATION, &translations, &to[tile]);
        spread_channel(&rig->rest[tile], own, moving, SN_ROTATION, &rotations, &to[tile]);
        spread_channel(&rig->rest[tile], own, 0, SN_SCALE, &translations, &to[tile]);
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
