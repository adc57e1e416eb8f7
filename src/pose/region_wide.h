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

/* Marks as written what the clips move, in a pose at rest. */
SN_INLINE region mark_varied(sn_lane_sets *written, const sn_pass *pass, int count) {
    region where = {.lanes = written, .first = pass->samples->clip->curves.first_tile};
    for (int i = 0; i < count; i++) {
        const sn_curves *curves = &pass->samples[i].clip->curves;
        const sn_clip_tile *own = curves->tiles;
        for (int tile = curves->first_tile; tile < curves->varied_end; tile++, own++)
            written[tile] |= own->varied;
        where.first = SN_MIN(where.first, curves->first_tile);
        where.end = SN_MAX(where.end, curves->varied_end);
    }
    if (SN_UNLIKELY(pass->detail || pass->ignored)) {
        for (int tile = where.first; tile < where.end; tile++)
            written[tile] &=
                sn_in_every_channel(pass->detail ? pass->detail->tiles[tile].carried : SN_ALL_LANES) & ~pass->ignored;
        while (where.end > where.first && !written[where.end - 1])
            where.end--;
    }
    return where;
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
