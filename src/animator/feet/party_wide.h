/* Between each character's own numbers and the lanes of the kernel. */
#ifndef SINEW_ANIMATOR_FEET_PARTY_WIDE_H
#define SINEW_ANIMATOR_FEET_PARTY_WIDE_H

#include "animator/feet/joints_wide.h"

#define FLOATS_IN(type) ((int)(sizeof(type) / sizeof(float)))

/* Where the kernel is made for one shape of party, the numbers are constants, and what lanes share is read once. */
typedef struct party {
    const sn_feet *feet;
    const sn_feet_member *members;
    int count, leg_count, stride;
} party;

/* The spare lanes repeat the last member. */
SN_INLINE const sn_feet_member *member_in(party all, int lane) {
    return &all.members[SN_MIN(lane / all.stride, all.count - 1)];
}

SN_INLINE int leg_in(party all, const slice *legs, int lane) {
    const int place = (legs->first + lane) & (all.stride - 1);
    return place < all.leg_count ? place : 0;
}

/* The first `count` floats of a record for each lane, into a wide record. */
SN_INLINE void gather(const float *const *from, int count, void *record) {
    for (int k = 0; k + 4 <= count; k += 4)
        wide_gather_quads(from, k, (wide *)record + k);
    if (count % 4)
        wide_gather_quads(from, count - 4, (wide *)record + count - 4);
}

/* A channel of a tier, with a row for each component. */
SN_INLINE void read_channel(party all, const slice *legs, const sn_feet_tier *tier, bool shared, int channel,
                            wide *rows) {
    const float *from[WIDE];
    bool any_written = false;
    for (int lane = 0; lane < WIDE; lane++) {
        const sn_local_pose *pose = member_in(all, lane)->pose;
        const sn_feet_joint *joint = &tier->joints[shared ? 0 : leg_in(all, legs, lane)];
        const bool written = sn_lanes_in(pose->written[joint->tile] & joint->bits, channel);
        from[lane] = (written ? (const float *)pose->tiles + joint->place : joint->rest) + sn_channel_start(channel);
        any_written |= written;
    }
    if (!any_written) {
        for (int k = 0; k < sn_channel_width(channel); k++)
            rows[k] = wide_load(tier->rest[sn_channel_start(channel) / SN_LANES + k] + legs->first);
        return;
    }
    for (int k = 0; k < sn_channel_width(channel); k++) {
        float lanes[WIDE];
        for (int lane = 0; lane < WIDE; lane++)
            lanes[lane] = from[lane][k * SN_LANES];
        rows[k] = wide_load(lanes);
    }
}

SN_INLINE local_transform read_tier(party all, const slice *legs, const sn_feet_tier *tier, bool shared) {
    wide t[3];
    wide q[4];
    wide s[3];
    read_channel(all, legs, tier, shared, SN_TRANSLATION, t);
    read_channel(all, legs, tier, shared, SN_ROTATION, q);
    read_channel(all, legs, tier, shared, SN_SCALE, s);
    return (local_transform){{t[0], t[1], t[2]}, {{q[0], q[1], q[2]}, q[3]}, {s[0], s[1], s[2]}};
}

SN_INLINE void read_legs(party all, slice *legs) {
    const sn_feet *feet = all.feet;
    posed_tier *tiers = legs->tiers;
    tiers->own = (similarity){unturned(), unturned().v, wide_splat(1)};
    for (int i = 1; i < feet->tier_count; i++) {
        const sn_feet_tier *tier = &feet->tiers[i];
        const local_transform local =
            tier->shared ? read_tier(all, legs, tier, true) : read_tier(all, legs, tier, false);
        hang_tier(tier->parent ? &tiers[tier->parent].own : NULL, &local, &tiers[i]);
    }
    legs->hip = &tiers[feet->hip].own;
    legs->knee = &tiers[feet->knee].own;
    legs->foot = &tiers[feet->ankle].own;

    const float *from[WIDE];
    for (int lane = 0; lane < WIDE; lane++)
        from[lane] = (const float *)&member_in(all, lane)->was->feet[leg_in(all, legs, lane)];
    gather(from, offsetof(sn_foot_memory, rays) / sizeof(float), &legs->was);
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

/* A wide record that has been transposed, four floats at a time. */
typedef struct quads {
    float floats[FLOATS_IN(sn_foot_memory) / 4][4 * SN_LANES];
} quads;

SN_INLINE void transpose(const void *record, int count, quads *made) {
    const wide *rows = record;
    for (int k = 0; k < count; k += 4)
        wide_store_quads(made->floats[k / 4], rows[k], rows[k + 1], rows[k + 2], rows[k + 3]);
}

SN_INLINE void write_record(const quads *from, int lane, int count, void *record) {
    for (int k = 0; k < count; k += 4)
        memcpy((float *)record + k, from->floats[k / 4] + sn_local_offset((uint32_t)lane), 4 * sizeof(float));
}

/* A joint's channel, from one lane of a row for each component. One that is not finite is left as animated. */
SN_INLINE void write_channel(sn_local_pose *pose, const sn_feet_joint *joint, int channel, const void *record,
                             int lane) {
    const wide *rows = record;
    if (SN_UNLIKELY(!(fabsf(lane_of(&rows[0], lane) + lane_of(&rows[1], lane) + lane_of(&rows[2], lane)) < INFINITY)))
        return;
    if (SN_UNLIKELY(!sn_lanes_in(pose->written[joint->tile] & joint->bits, channel)))
        sn_pose_fill_channel(pose, joint->tile, channel);
    float *to = (float *)pose->tiles + joint->place + sn_channel_start(channel);
    for (int k = 0; k < sn_channel_width(channel); k++)
        to[k * SN_LANES] = lane_of(&rows[k], lane);
}

SN_INLINE bool has_answer(party all, const character *self, int member) {
    return fabsf(lane_of(&self->check, member * all.stride)) < INFINITY;
}

SN_INLINE void write_legs(party all, const character *self, const slice *legs) {
    const sn_feet *feet = all.feet;
    quads memories;
    transpose(&legs->now, FLOATS_IN(sn_foot_memory), &memories);
    for (int i = 0; i < all.count; i++) {
        if (SN_UNLIKELY(!has_answer(all, self, i)))
            continue;
        const sn_feet_member *member = &all.members[i];
        for (int leg = legs->first; leg < SN_MIN(all.leg_count, legs->first + WIDE); leg++) {
            const int lane = i * all.stride + leg - legs->first;
            const sn_feet_joint *ankle = &feet->tiers[feet->ankle].joints[leg];
            write_channel(member->pose, &feet->tiers[feet->hip].joints[leg], SN_ROTATION, &legs->hip_rotation, lane);
            write_channel(member->pose, &feet->tiers[feet->knee].joints[leg], SN_ROTATION, &legs->knee_rotation, lane);
            write_channel(member->pose, ankle, SN_ROTATION, &legs->ankle_rotation, lane);
            if (feet->any_detached)
                write_channel(member->pose, ankle, SN_TRANSLATION, &legs->ankle_translation, lane);
            write_record(&memories, lane, FLOATS_IN(sn_foot_memory), &member->now->feet[leg]);
        }
    }
}

SN_INLINE void write_characters(party all, const character *self) {
    const sn_feet *feet = all.feet;
    const sn_feet_joint *body = feet->tiers[feet->body].joints;
    quads memories;
    transpose(&self->now, FLOATS_IN(sn_body_memory), &memories);
    for (int i = 0; i < all.count; i++) {
        const sn_feet_member *member = &all.members[i];
        if (SN_UNLIKELY(!has_answer(all, self, i))) {
            memset(member->now, 0, sn_feet_memory_size(feet));
            continue;
        }
        write_channel(member->pose, body, SN_TRANSLATION, &self->translation, i * all.stride);
        if (feet->span > 0)
            write_channel(member->pose, body, SN_ROTATION, &self->rotation, i * all.stride);
        write_record(&memories, i * all.stride, FLOATS_IN(sn_body_memory), &member->now->body);
    }
}

#endif
