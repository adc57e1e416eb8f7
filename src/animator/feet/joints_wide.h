/* The animated legs, and all that they hang from, in model space. */
#ifndef SINEW_ANIMATOR_FEET_JOINTS_WIDE_H
#define SINEW_ANIMATOR_FEET_JOINTS_WIDE_H

#include "animator/feet/lanes_wide.h"

/* A mirror on any axes is a half turn, a negative scale, or both. */
SN_INLINE void fold_mirror(xyz scale, wide_mask mirrored, similarity *own) {
    const wide one = wide_splat(1);
    const wide hand = wide_flip(wide_flip(wide_flip(one, scale.x), scale.y), scale.z);
    const xyz axis = {wide_max(wide_flip(hand, scale.x), wide_splat(0)),
                      wide_max(wide_flip(hand, scale.y), wide_splat(0)),
                      wide_max(wide_flip(hand, scale.z), wide_splat(0))};
    const wide_mask halved = wide_less(wide_select(mirrored, xyz_dot(axis, axis), wide_splat(3)), wide_splat(2));
    own->turn = rotor_select(halved, rotor_after(own->turn, (rotor){axis, wide_splat(0)}), own->turn);
    own->scale = wide_select(mirrored, wide_mul(own->scale, hand), own->scale);
}

/* From the rows of a tile. `parent` is NULL for model space. */
SN_INLINE void hang_tier(const similarity *parent, const wide rows[SN_TILE_ROWS], posed_tier *made) {
    const xyz scale = {rows[7], rows[8], rows[9]};
    rotor turn = {{rows[3], rows[4], rows[5]}, rows[6]};
    xyz origin = {rows[0], rows[1], rows[2]};
    wide mean = times(xyz_sum((xyz){magnitude(scale.x), magnitude(scale.y), magnitude(scale.z)}), 1.0F / 3);
    if (parent) {
        origin = xyz_along(parent->origin, turned(parent->turn, origin), parent->scale);
        turn = rotor_after(parent->turn, turn);
        mean = wide_mul(parent->scale, mean);
    }
    put_rotor(&made->own.turn, turn);
    put_rotor(&made->unmirrored, turn);
    put_xyz(&made->own.origin, origin);
    made->own.scale = mean;
    const wide_mask mirrored = wide_less(wide_min(wide_min(scale.x, scale.y), scale.z), wide_splat(0));
    if (SN_UNLIKELY(wide_any(mirrored)))
        fold_mirror(scale, mirrored, &made->own);
}

#endif
