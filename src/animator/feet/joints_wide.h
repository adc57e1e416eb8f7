/* The animated legs, and all that they hang from, in model space. */
#ifndef SINEW_ANIMATOR_FEET_JOINTS_WIDE_H
#define SINEW_ANIMATOR_FEET_JOINTS_WIDE_H

#include "animator/feet/space_wide.h"

typedef struct local_transform {
    xyz translation, scale;
    rotor turn;
} local_transform;

SN_INLINE xyz splat_rows(const float *rows) {
    return (xyz){wide_splat(rows[0]), wide_splat(rows[SN_LANES]), wide_splat(rows[2 * SN_LANES])};
}

/* In every lane. */
SN_INLINE local_transform read_joint(const sn_local_pose *pose, const sn_feet_joint *joint) {
    const sn_lane_sets written = pose->written[joint->tile] & joint->bits;
    const float *rows[SN_CHANNELS];
    for (int c = 0; c < SN_CHANNELS; c++)
        rows[c] = (sn_lanes_in(written, c) ? (float *)pose->tiles + joint->place : joint->rest) + sn_channel_start(c);
    return (local_transform){splat_rows(rows[SN_TRANSLATION]),
                             splat_rows(rows[SN_SCALE]),
                             {splat_rows(rows[SN_ROTATION]), wide_splat(rows[SN_ROTATION][3 * SN_LANES])}};
}

/* A mirror on any axes is a half turn, a negative scale, or both. */
SN_INLINE void fold_mirror(xyz scale, similarity *local) {
    const wide one = wide_splat(1);
    const wide hand = wide_flip(wide_flip(wide_flip(one, scale.x), scale.y), scale.z);
    const xyz axis = {wide_max(wide_flip(hand, scale.x), wide_splat(0)),
                      wide_max(wide_flip(hand, scale.y), wide_splat(0)),
                      wide_max(wide_flip(hand, scale.z), wide_splat(0))};
    const wide_mask halved = wide_less(xyz_dot(axis, axis), wide_splat(2));
    local->turn = rotor_select(halved, rotor_after(local->turn, (rotor){axis, wide_splat(0)}), local->turn);
    const wide sum = wide_add(wide_add(magnitude(scale.x), magnitude(scale.y)), magnitude(scale.z));
    local->scale = wide_mul(times(sum, 1.0F / 3), hand);
}

SN_INLINE void read_tiers(const sn_feet *feet, const sn_local_pose *pose, posed_tier *tiers, slice *legs) {
    tiers->own = (similarity){unturned(), unturned().v, wide_splat(1)};
    posed_tier *made = tiers + 1;
    for (const sn_feet_tier *tier = feet->tiers + 1, *end = feet->tiers + feet->tier_count; tier < end;
         tier++, made++) {
        const sn_feet_joint *joints = tier->joints + (tier->shared ? 0 : legs->first);
        local_transform given = read_joint(pose, joints);
        for (int lane = 1; !tier->shared && lane < legs->count; lane++) {
            const wide_mask mask = wide_lanes(1U << lane);
            const local_transform next = read_joint(pose, joints + lane);
            given.translation = xyz_select(mask, next.translation, given.translation);
            given.scale = xyz_select(mask, next.scale, given.scale);
            given.turn = rotor_select(mask, next.turn, given.turn);
        }
        made->local = given.turn;
        const xyz scale = given.scale;
        similarity local = {given.turn, given.translation,
                            times(wide_add(wide_add(scale.x, scale.y), scale.z), 1.0F / 3)};
        if (SN_UNLIKELY(wide_any(wide_less(wide_min(wide_min(scale.x, scale.y), scale.z), wide_splat(0)))))
            fold_mirror(scale, &local);
        if (!tier->parent) {
            made->own.origin = local.origin;
            made->own.scale = local.scale;
            made->own.turn = local.turn;
            continue;
        }
        const similarity *parent = &tiers[tier->parent].own;
        made->own.origin = xyz_along(parent->origin, turned(parent->turn, local.origin), parent->scale);
        made->own.scale = wide_mul(parent->scale, local.scale);
        made->own.turn = rotor_after(parent->turn, local.turn);
    }
    legs->tiers = tiers;
    legs->hip = &tiers[feet->hip].own;
    legs->knee = &tiers[feet->knee].own;
    legs->foot = &tiers[feet->ankle].own;
}

#endif
