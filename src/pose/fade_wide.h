/*
 * Which way round a cross-fade's rotations go. A quaternion and its negative are one rotation, and the nearer of the
 * two changes when the clips pass half a turn apart. So each state keeps the sign that was nearer when it was entered.
 * A curve's keys each lie on the side of the one before, so that one sign serves all along it.
 */
#ifndef SINEW_POSE_FADE_WIDE_H
#define SINEW_POSE_FADE_WIDE_H

#include "base/vector.h"
#include "pose/rules_wide.h"
#include "pose/sample_wide.h"

enum {
    ROTATION_ROWS = 3 * SN_LANES /* from a tile's start */
};

/* The scratch for local matrices is free meanwhile. In each tile it holds a rotation, and a row of signs a slot. */
_Static_assert((4 + SN_SLOTS) * SN_LANES <= SN_LOCALS_PER_TILE, "a fade's rows must fit");

SN_INLINE float *guide_rows(const sn_pass *pass, int tile) {
    return pass->scratch->locals + tile * SN_LOCALS_PER_TILE;
}

SN_INLINE float *sign_row(const sn_pass *pass, int tile, int slot) {
    return guide_rows(pass, tile) + (4 + slot) * SN_LANES;
}

SN_INLINE unsigned rotated_by(const sinew_clip *clip, int tile) {
    const sn_clip_tile *own = clip ? sn_clip_tile_at(&clip->curves, tile) : NULL;
    return own ? sn_lanes_in(own->animated, SN_ROTATION) : 0;
}

/* The lanes whose signs are kept: those on which every state that plays at all has its lead playing. */
static SN_NOINLINE unsigned sided_lanes(const sn_pass *pass, int tile) {
    unsigned lanes = SN_ALL_LANES;
    for (const sn_sample *sample = pass->samples; sample < pass->samples + pass->count; sample++)
        if (!sn_is_one_shot(sample))
            lanes &= ~rotated_by(sample->clip, tile) | rotated_by(pass->fade->states[sample->slot].lead, tile);
    return lanes;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `tile` and `lane` are declared
#define FOR_ROTATIONS(tile, lane, where)                         \
    for (int tile = (where)->first; tile < (where)->end; tile++) \
        for (int lane = 0; lane < SN_LANES; lane += WIDE)        \
            if (sn_lanes_in((where)->lanes[tile], SN_ROTATION) >> lane & WIDE_BITS)
// NOLINTEND(bugprone-macro-parentheses)

SN_INLINE wide rows_dot(const float *a, const float *b) {
    wide first[4];
    wide second[4];
    rows_load(first, a, 4);
    rows_load(second, b, 4);
    return quat_dot(first, second);
}

SN_INLINE void rows_flip(float *rows, wide by) {
    for (int k = 0; k < 4 * SN_LANES; k += SN_LANES)
        wide_store(rows + k, wide_flip(wide_load(rows + k), by));
}

static SN_NOINLINE void sample_rotations(const sinew_clip *clip, const sn_reference *reference, float time,
                                         const region *where, sn_tile *to) {
    const sn_sample sample = sn_sample_of(clip, 0, time, 1, reference, 0);
    region rotations = *where;
    rotations.ignored = ~ALL_ROTATIONS;
    sample_clip(&sample, &rotations, to);
}

SN_INLINE void sample_lead(const sn_fading_state *state, float time, const region *where, sn_tile *to) {
    sample_rotations(state->lead, state->reference, time, where, to);
}

/* Leaves in `sampled` a lead's rotations from when slot `entered` was, with the signs that run on into its present. */
static SN_NOINLINE void sample_past(const sn_pass *pass, const region *where, int slot, int entered) {
    const sn_fading_state *state = &pass->fade->states[slot];
    sn_tile *past = pass->scratch->sampled;
    sn_tile *other = pass->scratch->sums;
    const bool wrapped = state->wrapped >> entered & 1;
    /* A curve that turns full circle ends on the negative of its first key. The slot's own row is still free. */
    if (wrapped) {
        sample_lead(state, 0, where, past);
        sample_lead(state, (float)state->lead->duration, where, other);
        FOR_ROTATIONS (tile, lane, where)
            wide_store(sign_row(pass, tile, entered) + lane,
                       rows_dot(past[tile].rows + ROTATION_ROWS + lane, other[tile].rows + ROTATION_ROWS + lane));
    }
    sample_lead(state, state->times[entered], where, past);
    if (wrapped)
        FOR_ROTATIONS (tile, lane, where)
            rows_flip(past[tile].rows + ROTATION_ROWS + lane, wide_load(sign_row(pass, tile, entered) + lane));
    if (!state->lead->curves.jumps)
        return;
    sample_lead(state, state->now, where, other);
    FOR_ROTATIONS (tile, lane, where) {
        float *rows = past[tile].rows + ROTATION_ROWS + lane;
        rows_flip(rows, wide_select(wide_lanes(sn_clip_stepped_rotations(state->lead, tile) >> lane),
                                    rows_dot(rows, other[tile].rows + ROTATION_ROWS + lane), wide_splat(1)));
    }
}

/* Sums the older states as they were when a slot was entered, and sets its signs to those that were nearer to that. */
static void find_slot_signs(const sn_pass *pass, const region *where, int entered) {
    const sn_fading_state *states = pass->fade->states;
    const sn_tile *past = pass->scratch->sampled;
    FOR_ROTATIONS (tile, lane, where)
        for (int k = 0; k < 4; k++)
            wide_store(guide_rows(pass, tile) + k * SN_LANES + lane, wide_splat(0));
    bool first = true;
    for (int slot = 0; slot < entered; slot++) {
        if (!states[slot].lead)
            continue;
        first = false;
        sample_past(pass, where, slot, entered);
        FOR_ROTATIONS (tile, lane, where) {
            const wide weight = wide_flip(weight_on(rotated_by(states[slot].lead, tile) >> lane, states[slot].share),
                                          wide_load(sign_row(pass, tile, slot) + lane));
            float *sum = guide_rows(pass, tile) + lane;
            for (int k = 0; k < 4 * SN_LANES; k += SN_LANES)
                wide_store(sum + k, wide_madd(wide_load(past[tile].rows + ROTATION_ROWS + lane + k), weight,
                                              wide_load(sum + k)));
        }
    }
    if (!first)
        sample_past(pass, where, entered, entered);
    FOR_ROTATIONS (tile, lane, where)
        wide_store(sign_row(pass, tile, entered) + lane,
                   first ? wide_splat(1)
                         : rows_dot(guide_rows(pass, tile) + lane, past[tile].rows + ROTATION_ROWS + lane));
}

/* The cache, emptied if it was for another fade; or NULL. The signs of stepped keys change as they play. */
SN_INLINE sn_sign_cache *open_cache(const sn_pass *pass) {
    const sn_fading_state *from = pass->fade->states;
    const sn_fading_state *to = from + 1;
    if (pass->fade->count != 2 || !from->lead || !to->lead || from->lead->curves.jumps || to->lead->curves.jumps)
        return NULL;
    sn_sign_cache *cache = pass->fade->cache;
    const struct sn_sign_key key = {{from->lead, to->lead},
                                    {from->reference, to->reference},
                                    {from->times[1], to->times[1]},
                                    from->share,
                                    (from->wrapped & 2) | to->wrapped >> 1};
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): bits are meant
    if (memcmp(&cache->key, &key, sizeof key) != 0) {
        cache->key = key;
        memset(cache->tiles, 0, (size_t)to->lead->rig->tile_count * sizeof *cache->tiles);
    }
    return cache;
}

SN_INLINE bool recall_signs(const sn_pass *pass, const region *where, const sn_sign_cache *cache) {
    for (int tile = where->first; tile < where->end; tile++) {
        if (sn_lanes_in(where->lanes[tile], SN_ROTATION) & ~(unsigned)cache->tiles[tile].known)
            return false;
        const unsigned negative = cache->tiles[tile].negative;
        float *row = sign_row(pass, tile, 1);
        for (int lane = 0; lane < SN_LANES; lane += WIDE)
            wide_store(row + lane, wide_select(wide_lanes(negative >> lane), wide_splat(-1), wide_splat(1)));
    }
    return true;
}

static void remember_signs(const sn_pass *pass, const region *where, sn_sign_cache *cache) {
    for (int tile = where->first; tile < where->end; tile++) {
        const unsigned known = sn_lanes_in(where->lanes[tile], SN_ROTATION);
        unsigned negative = 0;
        for (int lane = 0; lane < SN_LANES; lane++)
            negative |= known >> lane & 1 && signbit(sign_row(pass, tile, 1)[lane]) ? 1U << lane : 0;
        cache->tiles[tile] = (struct sn_tile_signs){(uint16_t)known, (uint16_t)negative};
    }
}

/* Overwrites the sums and `sampled`. */
static SN_NOINLINE void find_signs(const sn_pass *pass, const region *where) {
    pass->scratch->rest_from = pass->samples->clip->rig->tile_count * SN_LANES;
    sn_sign_cache *cache = open_cache(pass);
    if (cache && recall_signs(pass, where, cache))
        return;
    for (int slot = 0; slot < pass->fade->count; slot++)
        if (pass->fade->states[slot].lead)
            find_slot_signs(pass, where, slot);
    if (cache)
        remember_signs(pass, where, cache);
}

/* As sample_clip(), with each rotation on its state's side. `*guided` is the slot whose lead the guide holds, or -1. */
static SN_NOINLINE void sample_sided(const sn_pass *pass, const sn_sample *sample, const region *where, int *guided,
                                     sn_tile *to) {
    const sn_fading_state *state = sn_is_one_shot(sample) ? NULL : &pass->fade->states[sample->slot];
    if (!state || !state->lead) {
        sample_clip(sample, where, to);
        return;
    }
    const bool leads = sample->clip == state->lead && sample->time == state->now;
    if (!leads && *guided != sample->slot) {
        *guided = sample->slot;
        sample_lead(state, state->now, where, to);
        for (int tile = where->first; tile < where->end; tile++)
            memcpy(guide_rows(pass, tile), to[tile].rows + ROTATION_ROWS, sizeof(float[4 * SN_LANES]));
    }
    sample_clip(sample, where, to);
    if (leads && sample->slot == 0)
        return;
    FOR_ROTATIONS (tile, lane, where) {
        float *rows = to[tile].rows + ROTATION_ROWS + lane;
        const wide sign = sample->slot ? wide_load(sign_row(pass, tile, sample->slot) + lane) : wide_splat(1);
        rows_flip(rows, leads ? sign : wide_flip(sign, rows_dot(rows, guide_rows(pass, tile) + lane)));
    }
}

#endif
