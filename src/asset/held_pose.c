#include "asset/held_pose.h"

size_t sn_held_pose_size(const sinew_rig *rig) {
    const size_t most_runs = ((size_t)rig->value_count + 1) / 2;
    const size_t tile_size = sizeof(sn_clip_tile) + SN_CHANNELS * sizeof(sn_clip_part);
    return sizeof(sinew_clip) + (size_t)rig->tile_count * tile_size + most_runs * sizeof(sn_value_run);
}

static void hold_tiles(const sn_held_pose *pose, sn_curves *curves, sn_clip_tile *tiles, sn_clip_part *parts) {
    for (int index = 0; index < pose->rig->tile_count; index++) {
        sn_clip_tile *tile = &tiles[index];
        tile->animated = pose->given ? pose->given[index] : sn_in_every_channel(SN_ALL_LANES);
        tile->varied = pose->varied[index];
        for (int channel = 0; channel < SN_CHANNELS; channel++)
            *parts++ = (sn_clip_part){.still = pose->tiles[index].rows + sn_channel_start(channel)};
        curves->end_tile = tile->animated ? index + 1 : curves->end_tile;
        curves->varied_end = tile->varied ? index + 1 : curves->varied_end;
    }
}

static void hold_values(const sn_held_pose *pose, sn_curves *curves, sn_value_run *runs) {
    static const float times[] = {0, INFINITY, INFINITY};
    static const uint32_t bucket = 0;
    static const sn_timeline one_key = {.times = times, .buckets = &bucket, .count = 1, .span = 2};
    const int count = pose->rig->value_count;
    for (int first = 0; first < count; first++) {
        int end = pose->given_values ? first : count;
        while (end < count && pose->given_values[end])
            end++;
        if (end > first)
            runs[curves->run_count++] =
                (sn_value_run){pose->values + first, &one_key, first, end - first, SINEW_INTERPOLATION_STEP, NULL};
        first = end;
    }
}

const sinew_clip *sn_hold_pose(const sn_held_pose *pose, void *memory) {
    sinew_clip *clip = memory;
    sn_clip_tile *tiles = (void *)(clip + 1);
    sn_clip_part *parts = (void *)(tiles + pose->rig->tile_count);
    sn_value_run *runs = (void *)(parts + SN_CHANNELS * pose->rig->tile_count);
    *clip =
        (sinew_clip){.rig = pose->rig, .curves = {.tiles = tiles, .parts = parts, .keys = pose->values, .runs = runs}};
    hold_tiles(pose, &clip->curves, tiles, parts);
    hold_values(pose, &clip->curves, runs);
    return clip;
}
