/*
 * Which way round a one-shot or a whole layer fades over what is beneath it. Each of the two is put on the side of its
 * guide, and the guides keep the signs that were nearer when the fade began.
 *
 * A quaternion is "on the side of" another if it has the sign that is nearer to it. The exact rules are these.
 *
 * In a cross-fade (fade_wide.h), each state has a lead: its heaviest clip when it joined. A lead's quaternions run on
 * without a change of sign, through keys and loops. A new state takes the sign that puts its lead on the side of the
 * older leads' weighted sum at that instant, and its clips stay on the side of its lead. On a node that some state's
 * clips animate but its lead does not, the shorter way counts.
 *
 * In the other fades, the guides are the heaviest clip of what fades, and that of each state and one-shot beneath it,
 * blended the shorter way with the weights of the fade's start. So the way holds until a new state or weight takes a
 * node half a turn from its guide; after a cut beneath, it may be the longer one.
 * - A guide whose state has been left stays where it was at the start.
 * - A layer's fade that interrupts another keeps that one's guides, if all their states still play. So does a
 *   one-shot's fade-out that begins below full weight.
 * - When a fade begins within an update, the clocks beneath it are worked back to that instant. A clip that ends or a
 *   state that is left in the rest of that update is not brought back, so only then can the frame rate change the way.
 */
#ifndef SINEW_POSE_WAY_WIDE_H
#define SINEW_POSE_WAY_WIDE_H

#include "pose/fade_wide.h"

/* Three rotations in a tile's guide rows, once the states are summed and their signs are done with. */
enum {
    BENEATH_THEN = 0,
    BENEATH_NOW = 4 * SN_LANES,
    GUIDE_THEN = 8 * SN_LANES
};

SN_INLINE float *rotations_of(sn_tile *tiles, int tile) {
    return tiles[tile].rows + ROTATION_ROWS;
}

/* Leaves a guide's rotations at `now` in `sampled`, and as they were in GUIDE_THEN, with signs that run on. */
static SN_NOINLINE void sample_guide(const sn_pass *pass, const region *where, const sn_guide *guide, float now) {
    sn_tile *sampled = pass->scratch->sampled;
    const float times[] = {0, (float)guide->clip->duration, guide->then};
    for (int step = guide->wrapped ? 0 : 2; step < 3; step++) {
        sample_rotations(guide->clip, guide->reference, times[step], where, sampled);
        FOR_ROTATIONS (tile, lane, where) {
            float *then = guide_rows(pass, tile) + GUIDE_THEN + lane;
            wide value[4];
            rows_load(value, rotations_of(sampled, tile) + lane, 4);
            /* A curve that turns full circle ends on the negative of its first key. The first row carries that on. */
            if (step == 1)
                value[0] = rows_dot(then, rotations_of(sampled, tile) + lane);
            for (int k = 0; step == 2 && guide->wrapped && k < 4; k++)
                value[k] = wide_flip(value[k], wide_load(then));
            rows_store(then, value, 4);
        }
    }
    sample_rotations(guide->clip, guide->reference, now, where, sampled);
    if (!guide->clip->curves.jumps)
        return;
    FOR_ROTATIONS (tile, lane, where) {
        float *then = guide_rows(pass, tile) + GUIDE_THEN + lane;
        rows_flip(then, wide_select(wide_lanes(sn_clip_stepped_rotations(guide->clip, tile) >> lane),
                                    rows_dot(then, rotations_of(sampled, tile) + lane), wide_splat(1)));
    }
}

/* Puts the guide just sampled onto what is beneath, then and now, with the sign that was nearer then. */
static SN_NOINLINE void stack_guide(const sn_pass *pass, const region *where, const sn_guide *guide) {
    FOR_ROTATIONS (tile, lane, where) {
        float *rows = guide_rows(pass, tile) + lane;
        wide weight = weight_on(rotated_by(guide->clip, tile) >> lane, guide->weight);
        if (guide->mask)
            weight = wide_mul(weight, wide_load(guide->mask->weights + tile * SN_LANES + lane));
        const wide nearer = wide_flip(weight, rows_dot(rows + BENEATH_THEN, rows + GUIDE_THEN));
        for (int now = 0; now < 2; now++, rows += BENEATH_NOW) {
            layer_sum layer = {.cover = wide_splat(1)};
            wide below[4];
            rows_load(layer.sum, now ? rotations_of(pass->scratch->sampled, tile) + lane : rows + GUIDE_THEN, 4);
            rows_load(below, rows, 4);
            if (guide->adds)
                add(below, &layer, weight, guide->clip->rig->rest[tile].rows + ROTATION_ROWS + lane, SN_ROTATION);
            for (int k = 0; !guide->adds && k < 4; k++)
                below[k] = wide_madd(layer.sum[k], nearer, wide_nmadd(below[k], weight, below[k]));
            rows_store(rows, below, 4);
        }
    }
}

/* Fills the three rotations, and `sampled` with the guide of what fades, at `now`. */
static SN_NOINLINE void sample_way(const sn_pass *pass, const region *where, const sn_way *way, float now) {
    const sinew_rig *rig = way->guides->clip->rig;
    pass->scratch->rest_from = rig->tile_count * SN_LANES;
    for (int tile = where->first; tile < where->end; tile++)
        for (int start = BENEATH_THEN; start <= BENEATH_NOW; start += BENEATH_NOW)
            memcpy(guide_rows(pass, tile) + start, rig->rest[tile].rows + ROTATION_ROWS, sizeof(float[4 * SN_LANES]));
    for (int i = 0; i < way->count - 1; i++) {
        sample_guide(pass, where, &way->guides[i], way->guides[i].now);
        stack_guide(pass, where, &way->guides[i]);
    }
    sample_guide(pass, where, &way->guides[way->count - 1], now);
}

/* Negative where the guide of what fades must be negated, to be blended with the rotations `beneath`. */
SN_INLINE wide kept_side(const float *rows, const float *beneath) {
    return wide_flip(rows_dot(rows + BENEATH_THEN, rows + GUIDE_THEN), rows_dot(rows + BENEATH_NOW, beneath));
}

/* The way that a one-shot keeps, or NULL. */
SN_INLINE const sn_way *shot_way(const sn_pass *pass, const sn_sample *sample) {
    const sn_way *way = pass->fade && sn_is_one_shot(sample) ? &pass->fade->shots[sample->slot - SN_ONE_SHOT] : NULL;
    return way && way->count ? way : NULL;
}

/* Gives the sums the signs with which a one-shot can be added as it is sampled. */
static SN_NOINLINE void face_shot(const sn_pass *pass, const region *where, const sn_sample *shot, sn_tile *sums) {
    sample_way(pass, where, shot_way(pass, shot), shot->time);
    FOR_ROTATIONS (tile, lane, where) {
        float *rows = rotations_of(sums, tile) + lane;
        rows_flip(rows, kept_side(guide_rows(pass, tile) + lane, rows));
    }
}

SN_INLINE const float *rotations_below(const sn_local_pose *pose, int tile, int lane) {
    return slice_in(pose, tile, SN_ROTATION, lane);
}

/* Only where what fades has a curve, and the first `hidden` samples have none. */
static SN_NOINLINE void keep_way(const sn_local_pose *pose, const sn_pass *pass, const region *where, const sn_way *way,
                                 int hidden) {
    const sn_guide *fading = &way->guides[way->count - 1];
    bool sampled = false;
    FOR_ROTATIONS (tile, lane, where) {
        unsigned lanes = rotated_by(fading->clip, tile) & sn_lanes_in(where->lanes[tile], SN_ROTATION);
        for (int i = 0; i < hidden; i++)
            lanes &= ~rotated_by(pass->samples[i].clip, tile);
        if (!(lanes >> lane & WIDE_BITS))
            continue;
        if (!sampled)
            sample_way(pass, where, way, fading->now);
        sampled = true;
        float *rows = rotations_of(pass->scratch->sums, tile) + lane;
        const wide side = wide_flip(kept_side(guide_rows(pass, tile) + lane, rotations_below(pose, tile, lane)),
                                    rows_dot(rows, rotations_of(pass->scratch->sampled, tile) + lane));
        rows_flip(rows, wide_select(wide_lanes(lanes >> lane), side, wide_splat(1)));
    }
}

/* Gives the sums the signs with which they go onto the pose, or returns false if the nearer will do everywhere. */
static SN_NOINLINE bool face_below(const sn_local_pose *pose, const sn_pass *pass, const region *where) {
    int states = 0;
    while (states < pass->count && !sn_is_one_shot(&pass->samples[states]))
        states++;
    const sn_way *shot = states < pass->count ? shot_way(pass, &pass->samples[states]) : NULL;
    if (!shot && !pass->fade->layer.count)
        return false;
    FOR_ROTATIONS (tile, lane, where) {
        float *rows = rotations_of(pass->scratch->sums, tile) + lane;
        rows_flip(rows, rows_dot(rows, rotations_below(pose, tile, lane)));
    }
    if (shot)
        keep_way(pose, pass, where, shot, states);
    if (pass->fade->layer.count)
        keep_way(pose, pass, where, &pass->fade->layer, 0);
    return true;
}

#endif
