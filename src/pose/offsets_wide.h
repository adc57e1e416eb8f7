/* Finding the offsets between two moving poses, and adding them to a pose. All are packed; see offsets.h. */
#ifndef SINEW_POSE_OFFSETS_WIDE_H
#define SINEW_POSE_OFFSETS_WIDE_H

#include "pose/rules_wide.h"

/* For what runs once in a transition. A browser downloads the code, so there its size counts for more. */
#ifdef __wasm__
#define AT_A_CUT static __attribute__((minsize))
#else
#define AT_A_CUT static
#endif

/* Whole slices may be stored, as each row overwrites what the one before has left past its end. */
SN_INLINE void pack_part(const sn_local_pose *pose, const sn_packed_part *part, int tile, int channel, float *packed) {
    const size_t count = part->count;
    const float *slices[SN_LANES / WIDE];
    for (int lane = 0; lane < SN_LANES; lane += WIDE)
        slices[lane / WIDE] = slice_in(pose, tile, channel, lane) - lane;
    if (WIDE > 4 && channel == SN_ROTATION && part->members[count - 1] == count - 1) {
        for (int k = 0; k < 4; k++, packed += count)
            for (int lane = 0; lane < SN_LANES; lane += WIDE)
                wide_store(packed + lane, wide_load(slices[lane / WIDE] + k * SN_LANES + lane));
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const float *from = slices[part->members[i] / WIDE] + part->members[i];
        for (size_t k = 0; k < (size_t)sn_channel_width(channel); k++)
            packed[k * count + i] = from[k * SN_LANES];
    }
}

AT_A_CUT void pack(const sn_local_pose *pose, const sn_packing *packing, float *packed) {
    for (int tile = 0; tile < packing->end_tile; tile++)
        UNROLLED for (int channel = 0; channel < SN_CHANNELS; channel++) {
            const sn_packed_part *part = &packing->parts[tile * SN_CHANNELS + channel];
            if (part->count)
                pack_part(pose, part, tile, channel, packed + part->start);
        }
    for (int i = 0; i < pose->rig->value_count; i += WIDE)
        wide_store(packed + packing->values_start + i, wide_load(pose->values + i));
}

/* The first `count` lanes, or all. */
SN_INLINE wide_mask first_lanes(size_t count) {
    return wide_lanes((1U << SN_MIN(count, WIDE)) - 1);
}

SN_INLINE void store_some(float *to, wide value, wide_mask lanes) {
    wide_store(to, wide_select(lanes, value, wide_load(to)));
}

/* Rotations whose rows are `count` apart. The lanes past a row's end get whatever follows it. */
SN_INLINE void load_rotations(wide *q, const float *rows, size_t count) {
    for (size_t k = 0; k < 4; k++)
        q[k] = wide_load(rows + k * count);
}

SN_INLINE void store_rotations(float *rows, size_t count, wide_mask lanes, const wide *q, wide side) {
    for (size_t k = 0; k < 4; k++)
        store_some(rows + k * count, wide_flip(q[k], side), lanes);
}

AT_A_CUT SN_NOINLINE void turn_to_side_of(const sn_packing *packing, const float *near, float *packed) {
    for (int tile = 0; tile < packing->end_tile; tile++) {
        const sn_packed_part *part = &packing->parts[tile * SN_CHANNELS + SN_ROTATION];
        for (size_t at = part->start, count = part->count, end = at + count; at < end; at += WIDE) {
            wide own[4];
            wide other[4];
            load_rotations(own, packed + at, count);
            load_rotations(other, near + at, count);
            const wide side = wide_select(first_lanes(end - at), quat_dot(own, other), wide_splat(0));
            if (wide_any(wide_less(side, wide_splat(0))))
                store_rotations(packed + at, count, first_lanes(end - at), own, side);
        }
    }
}

AT_A_CUT void differentiate(const sn_packing *packing, float *motion, float *further, float rate) {
    const size_t floats = packing->floats;
    float *next = motion + floats;
    turn_to_side_of(packing, motion, next);
    turn_to_side_of(packing, motion, further);
    for (size_t i = 0; i < floats; i += WIDE) {
        const wide first = wide_sub(wide_load(next + i), wide_load(motion + i));
        const wide second = wide_sub(wide_load(further + i), wide_load(next + i));
        const wide_mask smaller = wide_less(wide_flip(first, first), wide_flip(second, second));
        wide_store(next + i, wide_mul(wide_select(smaller, first, second), wide_splat(rate)));
    }
    for (int i = 0; i < SN_LANES; i += WIDE)
        wide_store(next + floats + i, wide_splat(0));
}

AT_A_CUT SN_NOINLINE void subtract_floats(const float *old, float *fresh, size_t start, size_t end, size_t stride) {
    for (size_t at = start; at < end; at += WIDE)
        for (size_t i = at; i <= at + stride; i += stride)
            store_some(fresh + i, wide_sub(wide_load(old + i), wide_load(fresh + i)), first_lanes(end - at));
}

/* The rotations of `old` times the inverses of those of `fresh`. */
SN_INLINE void divide_rotations(wide *out, const float *old, const float *fresh, size_t count) {
    wide undone[4];
    load_rotations(out, old, count);
    load_rotations(undone, fresh, count);
    for (int k = 0; k < 3; k++)
        undone[k] = wide_flip(undone[k], wide_splat(-1));
    quat_multiply(out, out, undone, false);
}

AT_A_CUT void subtract_rotations(const float *old, float *fresh, size_t count, size_t stride) {
    for (size_t at = 0; at < count; at += WIDE) {
        /* The turn, and its rates of change with the old pose and with the fresh one. */
        wide q[3][4];
        UNROLLED for (int i = 0; i < 3; i++)
            divide_rotations(q[i], old + at + (i == 1 ? stride : 0), fresh + at + (i == 2 ? stride : 0), count);
        const wide side = q[0][3];
        q[0][3] = wide_sub(side, wide_flip(wide_splat(1), side));
        for (int k = 0; k < 4; k++)
            q[1][k] = wide_add(q[1][k], q[2][k]);
        for (size_t i = 0; i < 2; i++)
            store_rotations(fresh + i * stride + at, count, first_lanes(count - at), q[i], side);
    }
}

AT_A_CUT void subtract(const sn_packing *packing, const float *old, float *fresh) {
    size_t done = 0;
    for (int tile = 0; tile < packing->end_tile; tile++) {
        const sn_packed_part *part = &packing->parts[tile * SN_CHANNELS + SN_ROTATION];
        subtract_floats(old, fresh, done, part->start, packing->floats);
        subtract_rotations(old + part->start, fresh + part->start, part->count, packing->floats);
        done = part[1].start;
    }
    subtract_floats(old, fresh, done, packing->floats, packing->floats);
}

/* What is left of the offsets: so much of their places, and so much of their velocities. */
typedef struct decay {
    const float *places, *velocities;
    wide of_place, of_velocity;
} decay;

SN_INLINE wide decayed(const decay *d, size_t at) {
    return wide_madd(wide_load(d->places + at), d->of_place, wide_mul(wide_load(d->velocities + at), d->of_velocity));
}

SN_INLINE void offset_part(const sn_local_pose *pose, const decay *d, const sn_packed_part *part, unsigned carried,
                           int tile, int channel, int width) {
    const unsigned lanes = part->lanes & carried;
    const size_t count = part->count;
    FOR_SLICES (lane, lanes) {
        const unsigned held = part->lanes >> lane & WIDE_BITS;
        wide change[4];
        wide value[4];
        size_t at = (size_t)part->start + (lane ? part->ranks[lane] : 0U);
        for (int k = 0; k < width; k++, at += count)
            change[k] = decayed(d, at);
        if (held != WIDE_BITS) {
            const wide_order order = wide_order_of(held, part->ranks + lane);
            for (int k = 0; k < width; k++)
                change[k] = wide_spread(change[k], order, wide_splat(0));
        }
        rows_load(value, slice_in(pose, tile, channel, lane), width);
        if (width == 4) {
            change[3] = wide_add(change[3], wide_splat(1));
            quat_normalize(change);
            quat_multiply(value, change, value, false);
        }
        for (int k = 0; width == 3 && k < width; k++)
            value[k] = wide_add(value[k], change[k]);
        rows_store(pose->tiles[tile].rows + sn_channel_start(channel) + lane, value, width);
    }
    pose->written[tile] |= lanes * sn_lane_bit(0, channel);
}

static void offset(sn_local_pose *pose, const sn_offsets *offsets, const sinew_mask *detail) {
    /* Copies, which no store can be taken to change. */
    const sn_packing packing = *offsets->packing;
    const sn_local_pose own = *pose;
    const decay d = {offsets->motion, offsets->motion + packing.floats, wide_splat(offsets->of_place),
                     wide_splat(offsets->of_velocity)};
    const sn_packed_part *parts = packing.parts;
    for (int tile = 0; tile < packing.end_tile; tile++, parts += SN_CHANNELS) {
        const unsigned carried = detail ? detail->tiles[tile].carried : SN_ALL_LANES;
        offset_part(&own, &d, &parts[SN_ROTATION], carried, tile, SN_ROTATION, 4);
        UNROLLED for (int channel = SN_TRANSLATION; channel <= SN_SCALE; channel += SN_SCALE - SN_TRANSLATION)
            offset_part(&own, &d, &parts[channel], carried, tile, channel, 3);
        if (own.written[tile])
            pose->written_end = SN_MAX(pose->written_end, tile + 1);
    }
    for (size_t i = 0, count = (size_t)own.rig->value_count; i < count; i += WIDE)
        store_some(own.values + i, wide_add(wide_load(own.values + i), decayed(&d, packing.values_start + i)),
                   first_lanes(count - i));
}

#endif
