/* One pose of the feet, on each path. The widest uses the eight-lane kernel. */
#include "simd/wide.h"

#if WIDE <= 8

#include "animator/feet/footing_wide.h"
#include "animator/feet/legs_wide.h"
#include "animator/feet/party_wide.h"

enum {
    MOST_SLICES = SINEW_MAX_LEGS / WIDE
};

SN_INLINE int slices_of(int leg_count) {
    return MOST_SLICES == 1 ? 1 : (leg_count + WIDE - 1) / WIDE;
}

static size_t scratch_size(const sn_feet *feet) {
    return (size_t)slices_of(feet->leg_count) * (size_t)feet->tier_count * sizeof(posed_tier);
}

/* `lanes` are those in use. */
static SN_NOINLINE void solve(const sn_feet *restrict feet, character *restrict self, slice *restrict slices,
                              int lanes) {
    const int slice_count = slices_of(feet->leg_count);
    const bool leans = feet->span > 0;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): there is at least one leg, and so one slice
    find_passage(feet, slices->tiers[feet->body].own.origin, self);
    for (int i = 0; i < slice_count; i++) {
        find_footing(feet, self, &slices[i]);
        find_shape(feet, &slices[i]);
    }
    if (leans)
        find_lean(feet, slices, slice_count, self);
    demands asked = no_demands();
    for (int i = 0; i < slice_count; i++)
        find_slack(feet, self, leans, &slices[i], &asked);
    raise_body(feet, &asked, self);
    /* Nothing waits for the rays, so they fill the time in which the body's height is still on its way. */
    for (int i = 0; i < slice_count; i++)
        aim_rays(feet, self, &slices[i]);
    const body_move body = find_body_move(self, leans, self->now.origin.y, self->cue.weight);
    wide check = wide_add(self->check, move_body(feet, slices, &body, self));
    for (int i = 0; i < slice_count; i++)
        check = wide_add(check, bend_legs(feet, &body, self->cue.weight, lanes, &slices[i]));
    self->check = summed(feet, check);
}

SN_INLINE unsigned pose_party(party all, posed_tier *tiers) {
    const int slice_count = slices_of(all.leg_count);
    character self;
    slice slices[MOST_SLICES];
    for (int i = 0; i < slice_count; i++) {
        slices[i].first = i * WIDE;
        slices[i].tiers = tiers + i * all.feet->tier_count;
        read_legs(all, &slices[i]);
    }
    read_characters(all, &self);
    solve(all.feet, &self, slices, lanes_used(all));
    const unsigned answered = find_answered(all, &self);
    for (int i = 0; i < slice_count; i++) {
        write_poses(all, answered, &self, &slices[i]);
        write_memories(all, &self, &slices[i]);
    }
    return answered;
}

static unsigned pose_feet(const sn_feet *feet, const sn_feet_member *members, int count, void *scratch) {
    if (HAS_COPIES && feet->leg_count == 2 && count == 1)
        return pose_party((party){feet, members, 1, 2, 1}, scratch);
    if (HAS_COPIES && feet->leg_count == 2 && count == WIDE / 2)
        return pose_party((party){feet, members, WIDE / 2, 2, 1}, scratch);
    if (HAS_COPIES && feet->leg_count == 4 && count == 1)
        return pose_party((party){feet, members, 1, 4, 2}, scratch);
    return pose_party((party){feet, members, count, feet->leg_count, feet->shift}, scratch);
}

const sn_feet_kernel SN_WIDE(sn_feet) = {pose_feet, scratch_size, WIDE};

#endif
