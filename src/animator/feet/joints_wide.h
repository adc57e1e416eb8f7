/* The animated legs, and all that they hang from, in model space. */
#ifndef SINEW_ANIMATOR_FEET_JOINTS_WIDE_H
#define SINEW_ANIMATOR_FEET_JOINTS_WIDE_H

#include "animator/feet/space_wide.h"

enum {
    TRANSFORM_FLOATS = 10
};

/* Sets the lanes of `mask` to a joint's local transform, or all of them if that is NULL. */
SN_INLINE void read_joint(const sn_local_pose *pose, const sn_feet_joint *joint, const wide_mask *mask, wide *local) {
    static const sn_tile padding = {{[6 * SN_LANES] = 1, [7 * SN_LANES] = 1, [8 * SN_LANES] = 1, [9 * SN_LANES] = 1}};
    const float *posed = pose->tiles->rows + joint->place;
    const float *rest = joint->node < 0 ? padding.rows : pose->rig->rest->rows + joint->place;
    const sn_lane_sets written = joint->node < 0 ? 0 : pose->written[joint->tile] >> joint->lane;
    for (int channel = 0, row = 0; channel < SN_CHANNELS; channel++) {
        const float *rows = written & sn_lane_bit(0, channel) ? posed : rest;
        for (int k = 0; k < sn_channel_width(channel); k++, row++)
            local[row] = mask ? wide_select(*mask, wide_splat(rows[row * SN_LANES]), local[row])
                              : wide_splat(rows[row * SN_LANES]);
    }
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

/* `start` is NULL for model space. A row has `width` joints, of which `count` from `first` are read. */
SN_INLINE void read_chain(const sn_local_pose *pose, const sn_feet_chain *chain, int width, int first, int count,
                          const similarity *start, posed_joint *end) {
    const similarity model = {unturned(), unturned().v, wide_splat(1)};
    end->own = start ? *start : model;
    for (int row = 0; row < chain->length; row++) {
        const sn_feet_joint *joints = chain->joints + row * width + first;
        wide rows[TRANSFORM_FLOATS];
        read_joint(pose, joints, NULL, rows);
        for (int lane = 1; lane < count; lane++) {
            const wide_mask mask = wide_lanes(1U << lane);
            read_joint(pose, joints + lane, &mask, rows);
        }
        const xyz scale = {rows[7], rows[8], rows[9]};
        similarity local = {{{rows[3], rows[4], rows[5]}, rows[6]},
                            {rows[0], rows[1], rows[2]},
                            times(wide_add(wide_add(scale.x, scale.y), scale.z), 1.0F / 3)};
        const similarity parent = end->own;
        if (row == chain->length - 1) {
            end->parent = parent;
            end->local = local.turn;
        }
        if (SN_UNLIKELY(wide_any(wide_less(wide_min(wide_min(scale.x, scale.y), scale.z), wide_splat(0)))))
            fold_mirror(scale, &local);
        end->own = !start && row == 0
                       ? local
                       : (similarity){rotor_after(parent.turn, local.turn),
                                      xyz_along(parent.origin, turned(parent.turn, local.origin), parent.scale),
                                      wide_mul(parent.scale, local.scale)};
    }
}

static SN_NOINLINE void read_limb(const sn_feet *feet, const sn_local_pose *pose, const sn_feet_chain *chain,
                                  const slice *legs, const similarity *start, posed_joint *end) {
    read_chain(pose, chain, feet->leg_count, legs->first, legs->count, start, end);
}

SN_INLINE void read_legs(const sn_feet *feet, const sn_local_pose *pose, slice *legs) {
    read_chain(pose, &feet->trunk, 1, 0, 1, NULL, &legs->body);
    read_limb(feet, pose, &feet->hips, legs, &legs->body.own, &legs->hip);
    read_limb(feet, pose, &feet->knees, legs, &legs->hip.own, &legs->knee);
    read_limb(feet, pose, &feet->ankles, legs, feet->any_detached ? NULL : &legs->knee.own, &legs->foot);
}

#endif
