/* One pose of the feet, on each path. */
#include "animator/feet/body_wide.h"
#include "animator/feet/footing_wide.h"
#include "animator/feet/joints_wide.h"
#include "animator/feet/legs_wide.h"

enum {
    MOST_SLICES = (SINEW_MAX_LEGS + WIDE - 1) / WIDE
};

static size_t scratch_size(const sn_feet *feet) {
    return (size_t)((feet->leg_count + WIDE - 1) / WIDE) * (size_t)feet->tier_count * sizeof(posed_tier);
}

SN_INLINE void lean_body(sn_feet_pose *posed, const slice *slices, int slice_count) {
    for (const slice *legs = slices; legs < slices + slice_count; legs++) {
        wide_store(posed->hip[0] + legs->first, legs->hip->origin.x);
        wide_store(posed->hip[1] + legs->first, legs->hip->origin.y);
        wide_store(posed->hip[2] + legs->first, legs->hip->origin.z);
    }
    find_lean(posed);
}

SN_INLINE bool pose_legs(sn_feet_pose *posed, const sn_world *world, float weight, int leg_count, int stride,
                         sn_local_pose *pose) {
    const sn_feet *feet = posed->feet;
    const int slice_count = MOST_SLICES == 1 ? 1 : (leg_count + WIDE - 1) / WIDE;
    const bool leans = leg_count > 2 && feet->span > 0;
    posed_tier *tiers = (void *)((unsigned char *)posed + sn_align(sizeof *posed, SN_CACHE_LINE));
    slice slices[MOST_SLICES];
    for (int i = 0; i < slice_count; i++) {
        slices[i].first = i * WIDE;
        slices[i].count = SN_MIN(leg_count - i * WIDE, WIDE);
        slices[i].stride = stride;
        read_tiers(feet, pose, tiers + i * feet->tier_count, &slices[i]);
    }
    posed->now->body[0] = lane_of(&tiers[feet->body].own.origin.x, 0);
    posed->now->body[2] = lane_of(&tiers[feet->body].own.origin.z, 0);
    find_passage(posed, world);
    read_hits(posed, leg_count);
    for (int i = 0; i < slice_count; i++)
        find_footing(posed, leg_count, &slices[i]);
    if (leans)
        lean_body(posed, slices, slice_count);
    for (int i = 0; i < slice_count; i++)
        find_slack(posed, leans, &slices[i]);
    if (!raise_body(posed, leg_count))
        return false;
    open_pose(feet, leg_count, pose);
    const body_move body = find_body_move(posed, leans, posed->now->body[1], weight);
    for (int i = 0; i < slice_count; i++) {
        if (i == 0)
            move_body(feet, slices, &body, pose);
        bend_legs(feet, &slices[i], &body, weight, pose);
    }
    return true;
}

/* The wide paths have a copy for two legs, without the loops over lanes. */
static bool pose_feet(sn_feet_pose *posed, const sn_world *world, float weight, sn_local_pose *pose) {
    if (WIDE >= 8 && posed->feet->leg_count == 2)
        return pose_legs(posed, world, weight, 2, 2, pose);
    return pose_legs(posed, world, weight, posed->feet->leg_count, posed->feet->stride, pose);
}

SN_INLINE void aim_legs(const sn_feet *feet, const sn_feet_memory *place, const float *rows, int leg_count, int stride,
                        sinew_ground_ray *rays) {
    float ends[SN_HIT_FLOATS][SINEW_MAX_RAYS + SN_LANES];
    const float *spots = rows + SN_FOOT_RAYS * stride;
    for (int first = 0; first < SINEW_RAYS_PER_FOOT * stride; first += WIDE) {
        const xz spot = {wide_load(spots + first), wide_load(spots + SINEW_RAYS_PER_FOOT * stride + first)};
        for (int k = 0; k < 3; k++) {
            const xyz axis = xyz_splat(place->axes[k]);
            const wide middle =
                wide_madd(axis.x, spot.x, wide_madd(axis.z, spot.z, wide_splat((float)place->position[k])));
            wide_store(ends[k] + first, wide_madd(axis.y, wide_splat(feet->reach), middle));
            wide_store(ends[k + 3] + first, wide_nmadd(axis.y, wide_splat(feet->reach), middle));
        }
    }
    for (int leg = 0; leg < leg_count; leg++) {
        for (int ray = 0; ray < SINEW_RAYS_PER_FOOT; ray++, rays++) {
            for (int k = 0; k < 3; k++) {
                // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the stride is at least the count
                rays->from[k] = ends[k][ray * stride + leg];
                rays->to[k] = ends[k + 3][ray * stride + leg];
            }
        }
    }
}

static void aim(const sn_feet *feet, const sn_feet_memory *place, const float *rows, sinew_ground_ray *rays) {
    if (WIDE >= 8 && feet->leg_count == 2)
        aim_legs(feet, place, rows, 2, 2, rays);
    else
        aim_legs(feet, place, rows, feet->leg_count, feet->stride, rays);
}

const sn_feet_kernel SN_WIDE(sn_feet) = {pose_feet, aim, scratch_size};
