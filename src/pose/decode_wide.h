/* Unpacks the two keys of a compressed stream that lie around a time, from either layout. */
#ifndef SINEW_POSE_DECODE_WIDE_H
#define SINEW_POSE_DECODE_WIDE_H

#include "asset/stream_predicted.h"
#include "base/memory.h"
#include "pose/quat_wide.h"
#include "pose/spots_wide.h"
#include "simd/fields.h"

enum {
    SLOT_ROOM = SN_STREAM_SLOTS + SN_LANES /* with a register to spare, which also takes the spare slot */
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

static SN_NOINLINE float decode_predicted(const sn_stream *stream, float time, float (*fields)[SLOT_ROOM],
                                          decoded *out) {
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

/* With `snaps`, what is near 0 becomes 0. */
SN_INLINE float read_two_rows(const sn_stream *stream, float time, bool snaps, decoded *out) {
    const sn_direct direct = sn_direct_of(stream);
    uint32_t around[2];
    sn_direct_locate(stream, &direct, time, around);
    const uint32_t *const rows[2] = {sn_direct_row(stream, &direct, around[0]),
                                     sn_direct_row(stream, &direct, around[1])};
    const wide scales[2] = {wide_splat(sn_direct_scale(rows[0])), wide_splat(sn_direct_scale(rows[1]))};
    const float fraction = sn_stream_fraction(stream, direct.times[around[0]], direct.times[around[1]], time);
    size_t slot = 0;
    for (const size_t count = (size_t)sn_stream_slot_count(stream); slot < count; slot += WIDE) {
        wide fields[2];
        const wide step = wide_of_spots(direct.spots + slot, direct.windows + slot / SN_GROUP, rows, fields);
        const wide centre = wide_of_shorts(direct.centres + slot);
        for (int side = 0; side < 2; side++) {
            wide key = wide_madd(fields[side], scales[side], centre);
            if (snaps)
                key = wide_select(wide_less(wide_flip(key, key), wide_splat(SN_NEAR_ZERO)), wide_splat(0), key);
            wide_store(out->keys[side] + slot, wide_mul(key, step));
        }
    }
    for (int side = 0; side < 2; side++)
        wide_store(out->keys[side] + slot, wide_splat(0));
    return fraction;
}

static SN_NOINLINE float decode_direct(const sn_stream *stream, float time, decoded *out) {
    return sn_stream_kind_of(stream) == SN_STREAM_RIGID ? read_two_rows(stream, time, false, out)
                                                        : read_two_rows(stream, time, true, out);
}

/* Returns how far the time is between the two keys. `fields` is room to work in, which the caller may then reuse. */
SN_INLINE float decode(const sn_stream *stream, float time, float (*fields)[SLOT_ROOM], decoded *out) {
    return stream->form & SN_DIRECT ? decode_direct(stream, time, out) : decode_predicted(stream, time, fields, out);
}

#endif
