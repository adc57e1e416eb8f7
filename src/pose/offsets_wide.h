/* Finding the offsets between two moving poses, and adding them to a pose. All are packed; see offsets.h. */
#ifndef SINEW_POSE_OFFSETS_WIDE_H
#define SINEW_POSE_OFFSETS_WIDE_H

#include "pose/pose.h"
#include "pose/quat_wide.h"

/* A slice that has no written lane is at rest. */
SN_INLINE const float *slice_in(const sn_local_pose *pose, int tile, int channel, int lane) {
    const bool written = sn_lanes_in(pose->written[tile], channel) >> lane & WIDE_BITS;
    return (written ? pose->tiles : pose->rig->rest)[tile].rows + sn_channel_start(channel) + lane;
}

/* Whole slices are stored, and each row overwrites what the one before has left past its end. */
static void pack_part(const sn_local_pose *pose, const sn_packed_part *part, int tile, int channel, float *packed) {
    const float *slices[SN_LANES / WIDE];
    for (int lane = 0; lane < SN_LANES; lane += WIDE)
        slices[lane / WIDE] = slice_in(pose, tile, channel, lane) - lane;
    const int width = sn_channel_width(channel);
    if (part->lanes == (1U << part->count) - 1) {
        for (int k = 0; k < width; k++)
            for (int lane = 0; lane < SN_LANES; lane += WIDE)
                wide_store(packed + k * part->count + lane, wide_load(slices[lane / WIDE] + k * SN_LANES + lane));
        return;
    }
    const size_t count = part->count;
    for (unsigned lane = 0, left = part->lanes; left; lane++, left >>= 1) {
        if (!(left & 1))
            continue;
        const float *from = slices[lane / WIDE] + lane;
        for (int k = 0; k < 3; k++)
            packed[(size_t)k * count] = from[k * SN_LANES];
        if (width == 4)
            packed[3 * count] = from[3 * SN_LANES];
        packed++;
    }
}

static void pack(const sn_local_pose *pose, const sn_packing *packing, float *packed) {
    const sn_packed_part *part = packing->parts;
    for (int tile = 0; tile < packing->end_tile; tile++)
        for (int channel = 0; channel < SN_CHANNELS; channel++, part++)
            if (part->lanes)
                pack_part(pose, part, tile, channel, packed + part->start);
    for (int i = 0; i < pose->rig->value_count; i += WIDE)
        wide_store(packed + packing->values_start + i, wide_load(pose->values + i));
}

/* WIDE rotations of a part, from its `first`. Those past its end are whatever follows. */
SN_INLINE void load_rotations(wide *q, const float *packed, const sn_packed_part *part, int first) {
    for (int k = 0; k < 4; k++)
        q[k] = wide_load(packed + part->start + k * part->count + first);
}

/* Stores no more than `count` lanes. */
SN_INLINE void store_some(float *to, wide value, size_t count) {
    wide_store(to, wide_select(wide_lanes((1U << SN_MIN(count, WIDE)) - 1), value, wide_load(to)));
}

static SN_NOINLINE void store_rotations(float *packed, const sn_packed_part *part, int first, const wide *q,
                                        wide side) {
    for (int k = 0; k < 4; k++)
        store_some(packed + part->start + k * part->count + first, wide_flip(q[k], side),
                   (size_t)(part->count - first));
}

static void turn_to_side_of(const sn_packing *packing, const float *near, float *packed) {
    for (int tile = 0; tile < packing->end_tile; tile++) {
        const sn_packed_part *part = &packing->parts[tile * SN_CHANNELS + SN_ROTATION];
        for (int first = 0; first < part->count; first += WIDE) {
            wide own[4];
            wide other[4];
            load_rotations(own, packed, part, first);
            load_rotations(other, near, part, first);
            store_rotations(packed, part, first, own, quat_dot(own, other));
        }
    }
}

static void differentiate(const sn_packing *packing, float *motion, float *further, float rate) {
    float *next = motion + packing->floats;
    turn_to_side_of(packing, motion, next);
    turn_to_side_of(packing, motion, further);
    for (size_t i = 0; i < packing->floats; i += WIDE) {
        const wide first = wide_sub(wide_load(next + i), wide_load(motion + i));
        const wide second = wide_sub(wide_load(further + i), wide_load(next + i));
        const wide_mask smaller = wide_less(wide_flip(first, first), wide_flip(second, second));
        wide_store(next + i, wide_mul(wide_select(smaller, first, second), wide_splat(rate)));
    }
    for (int i = 0; i < SN_LANES; i += WIDE)
        wide_store(next + packing->floats + i, wide_splat(0));
}

static SN_NOINLINE void subtract_floats(const float *old, float *fresh, size_t start, size_t end, size_t stride) {
    for (size_t i = start; i < end; i += WIDE) {
        store_some(fresh + i, wide_sub(wide_load(old + i), wide_load(fresh + i)), end - i);
        store_some(fresh + stride + i, wide_sub(wide_load(old + stride + i), wide_load(fresh + stride + i)), end - i);
    }
}

/* The rotations of `old` times the inverses of those of `fresh`. */
static SN_NOINLINE void divide_rotations(wide *out, const float *old, const float *fresh, const sn_packed_part *part,
                                         int first) {
    wide undone[4];
    load_rotations(out, old, part, first);
    load_rotations(undone, fresh, part, first);
    for (int k = 0; k < 3; k++)
        undone[k] = wide_flip(undone[k], wide_splat(-1));
    quat_multiply(out, out, undone, false);
}

static void subtract_rotations(const float *old, float *fresh, const sn_packed_part *part, size_t stride) {
    for (int first = 0; first < part->count; first += WIDE) {
        wide turn[4];
        wide spin[4];
        wide from_fresh[4];
        divide_rotations(turn, old, fresh, part, first);
        divide_rotations(spin, old + stride, fresh, part, first);
        divide_rotations(from_fresh, old, fresh + stride, part, first);
        for (int k = 0; k < 4; k++)
            spin[k] = wide_add(spin[k], from_fresh[k]);
        const wide side = turn[3];
        turn[3] = wide_sub(side, wide_flip(wide_splat(1), side));
        store_rotations(fresh, part, first, turn, side);
        store_rotations(fresh + stride, part, first, spin, side);
    }
}

static void subtract(const sn_packing *packing, const float *old, float *fresh) {
    size_t done = 0;
    for (int tile = 0; tile < packing->end_tile; tile++) {
        const sn_packed_part *part = &packing->parts[tile * SN_CHANNELS + SN_ROTATION];
        subtract_floats(old, fresh, done, part->start, packing->floats);
        subtract_rotations(old, fresh, part, packing->floats);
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

SN_INLINE void offset_part(sn_local_pose *pose, const decay *d, const sn_packed_part *parts, unsigned carried, int tile,
                           int channel) {
    const sn_packed_part *part = &parts[channel];
    const unsigned lanes = part->lanes & carried;
    const int width = sn_channel_width(channel);
    for (int lane = 0; lanes >> lane; lane += WIDE) {
        if (!(lanes >> lane & WIDE_BITS))
            continue;
        const wide_order order = wide_order_of((unsigned)part->lanes >> lane, part->ranks + lane);
        wide change[4];
        wide value[4];
        size_t at = (size_t)part->start + part->ranks[lane];
        for (int k = 0; k < width; k++, at += part->count)
            change[k] = wide_spread(decayed(d, at), order, wide_splat(0));
        rows_load(value, slice_in(pose, tile, channel, lane), width);
        if (channel == SN_ROTATION) {
            change[3] = wide_add(change[3], wide_splat(1));
            quat_normalize(change);
            quat_multiply(value, change, value, false);
        }
        for (int k = 0; channel != SN_ROTATION && k < width; k++)
            value[k] = wide_add(value[k], change[k]);
        rows_store(pose->tiles[tile].rows + sn_channel_start(channel) + lane, value, width);
    }
    pose->written[tile] |= lanes * sn_lane_bit(0, channel);
}

static void offset(sn_local_pose *pose, const sn_offsets *offsets, const sinew_mask *detail) {
    const sn_packing *packing = offsets->packing;
    const decay d = {offsets->motion, offsets->motion + packing->floats, wide_splat(offsets->of_place),
                     wide_splat(offsets->of_velocity)};
    for (int tile = 0; tile < packing->end_tile; tile++) {
        const sn_packed_part *parts = packing->parts + tile * SN_CHANNELS;
        const unsigned carried = detail ? detail->tiles[tile].carried : SN_ALL_LANES;
        offset_part(pose, &d, parts, carried, tile, SN_ROTATION);
        for (int channel = SN_TRANSLATION; channel <= SN_SCALE; channel += SN_SCALE - SN_TRANSLATION)
            offset_part(pose, &d, parts, carried, tile, channel == SN_SCALE ? SN_SCALE : SN_TRANSLATION);
        if (pose->written[tile])
            pose->written_end = SN_MAX(pose->written_end, tile + 1);
    }
    for (int i = 0; i < pose->rig->value_count; i += WIDE)
        store_some(pose->values + i,
                   wide_add(wide_load(pose->values + i), decayed(&d, packing->values_start + (size_t)i)),
                   (size_t)(pose->rig->value_count - i));
}

#endif
