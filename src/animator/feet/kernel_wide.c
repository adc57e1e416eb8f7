/* One pose of the feet, on each path. */
#include "animator/feet/footing_wide.h"
#include "animator/feet/joints_wide.h"
#include "animator/feet/legs_wide.h"

enum {
    MOST_SLICES = (SINEW_MAX_LEGS + WIDE - 1) / WIDE
};

static bool pose_feet(sn_feet_pose *posed, const sn_world *world, float weight, sn_local_pose *pose) {
    const sn_feet *feet = posed->feet;
    slice *const slices = (void *)((unsigned char *)posed + sn_align(sizeof *posed, SN_CACHE_LINE));
    slice *const end = slices + (MOST_SLICES == 1 ? 1 : (feet->leg_count + WIDE - 1) / WIDE);
    for (slice *legs = slices; legs < end; legs++) {
        legs->first = (int)(legs - slices) * WIDE;
        legs->count = SN_MIN(feet->leg_count - legs->first, WIDE);
        read_legs(feet, pose, legs);
    }
    posed->now->body[0] = lane_of(&slices->body.own.origin.x, 0);
    posed->now->body[2] = lane_of(&slices->body.own.origin.z, 0);
    sn_feet_find_passage(posed, world);
    for (slice *legs = slices; legs < end; legs++)
        find_footing(posed, legs);
    if (feet->span > 0) {
        for (const slice *legs = slices; legs < end; legs++) {
            wide_store(posed->hip[0] + legs->first, legs->hip.own.origin.x);
            wide_store(posed->hip[1] + legs->first, legs->hip.own.origin.y);
            wide_store(posed->hip[2] + legs->first, legs->hip.own.origin.z);
        }
        sn_feet_lean_body(posed);
    }
    for (slice *legs = slices; legs < end; legs++)
        find_slack(posed, legs);
    if (!sn_feet_raise_body(posed))
        return false;
    const body_move body = find_body_move(posed, posed->now->body[1], weight);
    move_body(feet, slices, &body, pose);
    for (const slice *legs = slices; legs < end; legs++)
        bend_legs(feet, legs, &body, weight, pose);
    return true;
}

const sn_feet_kernel SN_WIDE(sn_feet) = {pose_feet, MOST_SLICES * sizeof(slice)};
