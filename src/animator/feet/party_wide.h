/* Between each character's own numbers and the lanes of the kernel. */
#ifndef SINEW_ANIMATOR_FEET_PARTY_WIDE_H
#define SINEW_ANIMATOR_FEET_PARTY_WIDE_H

#include "animator/feet/joints_wide.h"
#include "pose/quat_wide.h"

/* Whether common cases have copies of the code, with constants for their counts. A download has to be small. */
#if WIDE > 1 && !defined(__wasm__) && !defined(SN_ASAN)
#define HAS_COPIES true
#else
#define HAS_COPIES false
#endif

#define FLOATS_IN(type) ((int)(sizeof(type) / sizeof(float)))

/* Where the kernel is made for one shape of party, the numbers are constants, and what lanes share is read once. */
typedef struct party {
    const sn_feet *feet;
    const sn_feet_member *members;
    int count, leg_count;
    int shift; /* from a lane to its member */
} party;

SN_INLINE int lanes_used(party all) {
    return SN_MIN(all.count << all.shift, WIDE);
}

/* The spare lanes repeat the last member. */
SN_INLINE const sn_feet_member *member_in(party all, int lane) {
    return &all.members[SN_MIN(lane >> all.shift, all.count - 1)];
}

SN_INLINE int leg_in(party all, const slice *legs, int lane) {
    const int place = (legs->first + lane) & ((1 << all.shift) - 1);
    return place < all.leg_count ? place : 0;
}

/* The first `count` floats of a record for each lane, into a wide record. */
SN_INLINE void gather(const float *const *from, int count, void *record) {
    for (int k = 0; k + 4 <= count; k += 4)
        wide_gather_quads(from, k, (wide *)record + k);
    if (count % 4)
        wide_gather_quads(from, count - 4, (wide *)record + count - 4);
}

/* The other way, for every `step`th of the first `lanes`. */
SN_INLINE void scatter(const void *record, int count, float *const *to, int lanes, int step) {
    const wide *rows = record;
    UNROLLED_8
    for (int k = 0; k < count; k += 4) {
        float quads[4 * SN_LANES];
        wide_store_quads(quads, rows[k], rows[k + 1], rows[k + 2], rows[k + 3]);
        for (int lane = 0; lane < lanes; lane += step)
            memcpy(to[lane] + k, quads + 16 * (lane & 3) + (lane & ~3), 4 * sizeof(float));
    }
}

/* The joints of a tier that a slice has. Their number is a power of two. */
typedef struct joint_list {
    const sn_feet_joint *items;
    int count;
} joint_list;

SN_INLINE joint_list joints_of(party all, const slice *legs, const sn_feet_tier *tier, bool shared) {
    return shared ? (joint_list){tier->joints, 1}
                  : (joint_list){tier->joints + legs->first, SN_MIN(1 << all.shift, WIDE)};
}

/* Gives the joints' lanes that some member has written, and those that some member has not. */
SN_INLINE sn_lane_sets find_written(party all, joint_list joints, sn_lane_sets *unwritten) {
    sn_lane_sets written = *unwritten = 0;
    for (const sn_feet_joint *joint = joints.items; joint < joints.items + joints.count; joint++) {
        sn_lane_sets by_any = 0;
        sn_lane_sets by_all = joint->bits;
        for (int i = 0; i < all.count; i++) {
            by_any |= all.members[i].pose->written[joint->tile];
            by_all &= all.members[i].pose->written[joint->tile];
        }
        written |= by_any & joint->bits;
        *unwritten |= by_all ^ joint->bits;
    }
    return written;
}

/* Copies rest values into the lanes that are not written. That changes no pose, and lets all be read alike. */
static SN_NOINLINE void lend_rest(const sn_feet_member *members, int count, joint_list joints, int channel) {
    const int start = sn_channel_start(channel);
    for (const sn_feet_member *member = members; member < members + count; member++)
        for (const sn_feet_joint *joint = joints.items; joint < joints.items + joints.count; joint++)
            if (!sn_lanes_in(member->pose->written[joint->tile] & joint->bits, channel))
                for (int k = start; k < start + sn_channel_width(channel) * SN_LANES; k += SN_LANES)
                    ((float *)member->pose->tiles + joint->place)[k] = joint->rest[k];
}

SN_INLINE wide read_row(const float *const *from, int row) {
    float lanes[WIDE];
    for (int lane = 0; lane < WIDE; lane++)
        lanes[lane] = from[lane][row * SN_LANES];
    return wide_load(lanes);
}

/* Most channels are at rest in every member, and so come ready in their lanes. */
SN_INLINE void read_channel(const float *const *from, const sn_by_leg *rest, const slice *legs, sn_lane_sets written,
                            int channel, wide rows[SN_TILE_ROWS]) {
    const int first = sn_channel_start(channel) / SN_LANES;
    if (sn_lanes_in(written, channel)) {
        UNROLLED
        for (int k = 0; k < sn_channel_width(channel); k++)
            rows[first + k] = read_row(from, first + k);
    } else {
        UNROLLED
        for (int k = 0; k < sn_channel_width(channel); k++)
            rows[first + k] = wide_load(rest[first + k] + legs->first);
    }
}

SN_INLINE void read_tier(party all, const slice *legs, const sn_feet_tier *tier, bool shared, posed_tier *made,
                         wide rows[SN_TILE_ROWS]) {
    const joint_list joints = joints_of(all, legs, tier, shared);
    sn_lane_sets unwritten;
    const sn_lane_sets written = find_written(all, joints, &unwritten);
    made->unwritten = unwritten;
    for (int c = 0; c < SN_CHANNELS; c++)
        if (SN_UNLIKELY(sn_lanes_in(written, c) && sn_lanes_in(unwritten, c)))
            lend_rest(all.members, all.count, joints, c);
    const float *from[WIDE];
    for (int lane = 0; lane < WIDE; lane++)
        from[lane] = (const float *)member_in(all, lane)->pose->tiles + joints.items[lane & (joints.count - 1)].place;
    read_channel(from, tier->rest, legs, written, SN_TRANSLATION, rows);
    read_channel(from, tier->rest, legs, written, SN_ROTATION, rows);
    read_channel(from, tier->rest, legs, written, SN_SCALE, rows);
    if (!shared && SN_UNLIKELY(tier->padding))
        for (int row = 0; row < SN_TILE_ROWS; row++)
            rows[row] = wide_select(wide_lanes(tier->padding >> legs->first), wide_load(tier->rest[row] + legs->first),
                                    rows[row]);
}

SN_INLINE void read_legs(party all, slice *legs) {
    const sn_feet *feet = all.feet;
    posed_tier *tiers = legs->tiers;
    put_similarity(&tiers->own, (similarity){unturned(), unturned().v, wide_splat(1)});
    for (int i = 1; i < feet->tier_count; i++) {
        const sn_feet_tier *tier = &feet->tiers[i];
        wide rows[SN_TILE_ROWS];
        if (HAS_COPIES && tier->shared)
            read_tier(all, legs, tier, true, &tiers[i], rows);
        else
            read_tier(all, legs, tier, tier->shared, &tiers[i], rows);
        hang_tier(tier->parent ? &tiers[tier->parent].own : NULL, rows, &tiers[i]);
    }
    legs->hip = &tiers[feet->hip].own;
    legs->knee = &tiers[feet->knee].own;
    legs->foot = &tiers[feet->ankle].own;

    const float *from[WIDE];
    for (int lane = 0; lane < WIDE; lane++)
        from[lane] = (const float *)&member_in(all, lane)->was->feet[leg_in(all, legs, lane)];
    gather(from, FLOATS_IN(sn_foot_memory), &legs->was);
    for (int lane = 0; lane < WIDE; lane++)
        from[lane] = (const float *)&member_in(all, lane)->hits[leg_in(all, legs, lane) * SINEW_RAYS_PER_FOOT];
    gather(from, SINEW_RAYS_PER_FOOT * SN_HIT_FLOATS, legs->hits);
}

SN_INLINE void read_characters(party all, character *self) {
    const float *from[WIDE];
    for (int lane = 0; lane < WIDE; lane++)
        from[lane] = (const float *)&member_in(all, lane)->cue;
    gather(from, FLOATS_IN(sn_feet_cue), &self->cue);
    for (int lane = 0; lane < WIDE; lane++)
        from[lane] = (const float *)&member_in(all, lane)->was->body;
    gather(from, FLOATS_IN(sn_body_memory), &self->was);
}

/* A channel that no clip has written is not in a pose's tiles yet. */
static SN_NOINLINE void open_channel(const sn_feet_member *members, int count, joint_list joints, int channel) {
    for (const sn_feet_member *member = members; member < members + count; member++)
        for (const sn_feet_joint *joint = joints.items; joint < joints.items + joints.count; joint++)
            sn_pose_open_channel(member->pose, joint->node, channel);
}

/* A channel of a tier, from a row for each component, for the members whose bit is set in `answered`. */
SN_INLINE void write_tier(party all, unsigned answered, const slice *legs, int tier, bool shared, int channel,
                          const void *rows) {
    const joint_list joints = joints_of(all, legs, &all.feet->tiers[tier], shared);
    if (SN_UNLIKELY(sn_lanes_in(legs->tiers[tier].unwritten, channel)))
        open_channel(all.members, all.count, joints, channel);
    for (int i = 0; i < all.count; i++) {
        float *tiles = (float *)all.members[i].pose->tiles + sn_channel_start(channel);
        for (int j = 0; j < joints.count && answered >> i & 1; j++) {
            float *to = tiles + joints.items[j].place;
            for (int k = 0; k < sn_channel_width(channel); k++)
                to[k * SN_LANES] = lane_of((const wide *)rows + k, (i << all.shift) + j);
        }
    }
}

SN_INLINE void write_poses(party all, unsigned answered, const character *self, const slice *legs) {
    const sn_feet *feet = all.feet;
    if (legs->first == 0)
        write_tier(all, answered, legs, feet->body, true, SN_TRANSLATION, &self->translation);
    if (legs->first == 0 && all.leg_count > 2 && feet->span > 0)
        write_tier(all, answered, legs, feet->body, true, SN_ROTATION, &self->rotation);
    const int tiers[3] = {feet->hip, feet->knee, feet->ankle};
    for (int i = 0; i < 3; i++)
        write_tier(all, answered, legs, tiers[i], false, SN_ROTATION, &legs->rotations[i]);
    if (SN_UNLIKELY(feet->any_detached))
        write_tier(all, answered, legs, feet->ankle, false, SN_TRANSLATION, &legs->ankle_translation);
}

SN_INLINE void write_memories(party all, const character *self, const slice *legs) {
    float *to[WIDE];
    for (int lane = 0; lane < WIDE; lane++)
        to[lane] = (float *)&member_in(all, lane)->now->feet[leg_in(all, legs, lane)];
    scatter(&legs->now, FLOATS_IN(sn_foot_memory), to, lanes_used(all), 1);
    for (int lane = 0; lane < WIDE; lane++)
        to[lane] = (float *)&member_in(all, lane)->reports[leg_in(all, legs, lane)];
    scatter(&legs->report, FLOATS_IN(sn_foot_report), to, lanes_used(all), 1);
    for (int lane = 0; lane < WIDE; lane++)
        to[lane] = (float *)&member_in(all, lane)->now->body;
    if (legs->first == 0)
        scatter(&self->now, FLOATS_IN(sn_body_memory), to, lanes_used(all), 1 << all.shift);
}

/* A bit for each member whose answer is finite. */
SN_INLINE unsigned find_answered(party all, const character *self) {
    unsigned answered = 0;
    for (int i = 0; i < all.count; i++)
        answered |= (unsigned)(fabsf(lane_of(&self->check, i << all.shift)) < INFINITY) << i;
    return answered;
}

#endif
