/* One pose of the feet, on each path. The widest uses the eight-lane kernel. */
#include "simd/wide.h"

#if WIDE <= 8

#include "animator/feet/footing_wide.h"
#include "animator/feet/legs_wide.h"
#include "animator/feet/party_wide.h"

enum {
    MOST_SLICES = SINEW_MAX_LEGS / WIDE
};

SN_INLINE int slices_of(const sn_feet *feet) {
    return MOST_SLICES == 1 ? 1 : (feet->leg_count + WIDE - 1) / WIDE;
}

static size_t scratch_size(const sn_feet *feet) {
    return (size_t)slices_of(feet) * (size_t)feet->tier_count * sizeof(posed_tier);
}

/* `lanes` are those in use. */
static SN_NOINLINE void solve(const sn_feet *restrict feet, character *restrict self, slice *restrict slices,
                              int lanes) {
    const int slice_count = slices_of(feet);
    const bool leans = feet->span > 0;
    find_passage(feet, slices->tiers[feet->body].own.origin, self);
    for (int i = 0; i < slice_count; i++)
        find_footing(feet, self, &slices[i]);
    if (leans)
        find_lean(feet, slices, slice_count, self);
    demands asked = no_demands();
    for (int i = 0; i < slice_count; i++)
        find_slack(feet, self, leans, &slices[i], &asked);
    raise_body(feet, &asked, self);
    const body_move body = find_body_move(self, leans, self->now.origin.y, self->cue.weight);
    for (int i = 0; i < slice_count; i++)
        bend_legs(feet, &body, self->cue.weight, lanes, &slices[i]);
    move_body(feet, slices, &body, self);
}

SN_INLINE void pose_party(party all, posed_tier *tiers) {
    const int slice_count = slices_of(all.feet);
    character self;
    slice slices[MOST_SLICES];
    for (int i = 0; i < slice_count; i++) {
        slices[i].first = i * WIDE;
        slices[i].tiers = tiers + i * all.feet->tier_count;
        read_legs(all, &slices[i]);
    }
    read_characters(all, &self);
    solve(all.feet, &self, slices, SN_MIN(all.count * all.stride, WIDE));
    write_characters(all, &self);
    for (int i = 0; i < slice_count; i++)
        write_legs(all, &self, &slices[i]);
}

/* The widest path has copies for one biped and for four, without the loops over lanes. */
static void pose_feet(const sn_feet *feet, const sn_feet_member *members, int count, void *scratch) {
    if (WIDE == 8 && feet->leg_count == 2 && count == 1)
        pose_party((party){feet, members, 1, 2, 2}, scratch);
    else if (WIDE == 8 && feet->leg_count == 2 && count == 4)
        pose_party((party){feet, members, 4, 2, 2}, scratch);
    else
        pose_party((party){feet, members, count, feet->leg_count, feet->stride}, scratch);
}

const sn_feet_kernel SN_WIDE(sn_feet) = {pose_feet, scratch_size, WIDE};

#endif
