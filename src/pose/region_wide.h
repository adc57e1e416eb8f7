/* Finding the lanes that a layer can change. */
#ifndef SINEW_POSE_REGION_WIDE_H
#define SINEW_POSE_REGION_WIDE_H

#include "pose/sample_wide.h"

/* `inside` if the tile is known to be among the clip's. */
SN_INLINE sn_clip_tile tile_of(const sn_curves *curves, int tile, bool inside) {
    const bool has = inside || (tile >= curves->first_tile && tile < curves->end_tile);
    return has ? curves->tiles[tile - curves->first_tile] : (sn_clip_tile){0, 0};
}

SN_INLINE sn_lane_sets animated_in(const sn_sample *sample, int tile) {
    return tile_of(&sample->clip->curves, tile, false).animated;
}

/* The tiles in which the clips can change anything. With `all_varied`, a curve that stays at rest can too. */
SN_INLINE region find_tiles(const sn_local_pose *pose, const sn_pass *pass, int count, bool all_varied) {
    const sn_curves *curves = &pass->samples->clip->curves;
    region where = {.lanes = pass->scratch->wanted, .first = curves->first_tile, .end = curves->end_tile};
    int varied_end = SN_MAX(curves->varied_end, pose->written_end);
    for (int i = 1; i < count; i++) {
        curves = &pass->samples[i].clip->curves;
        varied_end = SN_MAX(varied_end, curves->varied_end);
        where.first = SN_MIN(where.first, curves->first_tile);
        where.end = SN_MAX(where.end, curves->end_tile);
    }
    if (!all_varied)
        where.end = SN_MIN(where.end, varied_end);
    if (pass->mask) {
        where.first = SN_MAX(where.first, pass->mask->first_tile);
        where.end = SN_MIN(where.end, pass->mask->end_tile);
    }
    return where;
}

/* A lane that is at rest both in the clips and below them needs no work. */
SN_INLINE region find_region(const sn_local_pose *pose, const sn_pass *pass, int count) {
    bool all_varied = pass->mode > SN_ADD;
    for (int i = 0; i < count; i++)
        all_varied |= pass->samples[i].reference != NULL;
    region where = find_tiles(pose, pass, count, all_varied);
    const sn_lane_sets always = all_varied ? ~(sn_lane_sets)0 : 0;
    const sn_lane_sets sees_below = pass->mode == SN_ADD ? 0 : ~(sn_lane_sets)0;
    const sn_lane_sets heeded = ~pass->ignored;
    const sn_lane_sets *written = pose->written;
    sn_lane_sets *wanted = pass->scratch->wanted;
    const int end = where.end;
    where.end = where.first;
    for (int tile = where.first; tile < end; tile++) {
        sn_lane_sets some = 0;
        sn_lane_sets varied = always | (written[tile] & sees_below);
        for (int i = 0; i < count; i++) {
            const sn_clip_tile own = tile_of(&pass->samples[i].clip->curves, tile, count == 1);
            some |= own.animated;
            varied |= own.varied;
        }
        sn_lane_sets lanes = some & varied & heeded;
        if (pass->mask)
            lanes &= sn_in_every_channel(pass->mask->tiles[tile].some);
        if (SN_UNLIKELY(pass->detail))
            lanes &= sn_in_every_channel(pass->detail->tiles[tile].carried);
        wanted[tile] = lanes;
        where.end = lanes ? tile + 1 : where.end;
    }
    return where;
}

/*
 * Marks as written what the clips move, in a pose at rest. Returns false, with no more than `where` marked, unless each
 * clip animates all of that.
 */
SN_INLINE bool mark_varied(sn_lane_sets *written, const sn_pass *pass, int count, region *where) {
    const sn_sample *samples = pass->samples;
    const sn_curves *curves = &samples->clip->curves;
    const int first = curves->first_tile;
    int end = curves->varied_end;
    int common_end = curves->end_tile;
    *where = (region){.lanes = written, .first = first};
    for (int i = 1; i < count; i++) {
        curves = &samples[i].clip->curves;
        if (curves->first_tile != first)
            return false;
        end = SN_MAX(end, curves->varied_end);
        common_end = SN_MIN(common_end, curves->end_tile);
    }
    if (count > 1 && end > common_end)
        return false;
    const sinew_mask *detail = pass->detail;
    const sn_lane_sets heeded = ~pass->ignored;
    sn_lane_sets missing = 0;
    int marked_end = 0;
    for (int tile = first; tile < end; tile++) {
        sn_clip_tile all = samples->clip->curves.tiles[tile - first];
        for (int i = 1; i < count; i++) {
            const sn_clip_tile *own = &samples[i].clip->curves.tiles[tile - first];
            all.varied |= own->varied;
            all.animated &= own->animated;
        }
        sn_lane_sets lanes = all.varied & heeded;
        if (SN_UNLIKELY(detail))
            lanes &= sn_in_every_channel(detail->tiles[tile].carried);
        written[tile] = lanes;
        missing |= lanes & ~all.animated;
        marked_end = lanes ? tile + 1 : marked_end;
    }
    where->end = marked_end;
    return count == 1 || !missing;
}

/* Whether each clip animates all of a region. */
SN_INLINE bool all_cover(const sn_pass *pass, const region *where) {
    for (int i = 0; i < pass->count; i++) {
        const sn_curves *curves = &pass->samples[i].clip->curves;
        if (where->first < curves->first_tile || where->end > curves->end_tile)
            return false;
        for (int tile = where->first; tile < where->end; tile++)
            if (where->lanes[tile] & ~tile_of(curves, tile, true).animated)
                return false;
    }
    return true;
}

#endif
