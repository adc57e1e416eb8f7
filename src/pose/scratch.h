/* Laying out scratch memory for the pose stage. For most rigs it lies on the calling thread's stack. */
#ifndef SINEW_POSE_SCRATCH_H
#define SINEW_POSE_SCRATCH_H

#include "pose/pose.h"

/* With the calls below it, this leaves 20 KiB of a 64 KiB fiber to the host. */
enum {
    SN_STACK_SCRATCH = 30 * 1024
};

typedef struct sn_stack_scratch {
    _Alignas(SN_CACHE_LINE) float floats[SN_STACK_SCRATCH / sizeof(float)];
} sn_stack_scratch;

/* Cuts pieces off a block. Without one, it only measures. */
typedef struct sn_carver {
    unsigned char *memory;
    size_t used;
} sn_carver;

SN_INLINE void *sn_carve(sn_carver *c, size_t count, size_t size) {
    void *piece = c->memory ? c->memory + c->used : NULL;
    c->used += sn_align(count * size, SN_CACHE_LINE);
    return piece;
}

SN_INLINE sn_local_pose sn_carve_pose(sn_carver *c, const sinew_rig *rig) {
    sn_local_pose pose = {.rig = rig};
    pose.tiles = sn_carve(c, (size_t)rig->tile_count, sizeof(sn_tile));
    pose.values = sn_carve(c, (size_t)rig->value_count + SN_LANES, sizeof(float));
    pose.written = sn_carve(c, (size_t)rig->tile_count, sizeof(sn_lane_sets));
    return pose;
}

SN_INLINE void sn_carve_scratch(sn_carver *c, const sinew_rig *rig, sn_pose_scratch *scratch) {
    const size_t tiles = (size_t)rig->tile_count;
    scratch->locals = sn_carve(c, tiles, SN_LOCALS_PER_TILE * sizeof(float));
    scratch->rest_from = rig->tile_count * SN_LANES;
    scratch->wanted = sn_carve(c, tiles, sizeof(sn_lane_sets));
    scratch->sampled = sn_carve(c, tiles, sizeof(sn_tile));
    scratch->sums = sn_carve(c, tiles, sizeof(sn_tile));
    scratch->covers = sn_carve(c, tiles, sizeof(float) * SN_CHANNELS * SN_LANES);
    scratch->value_sums = sn_carve(c, (size_t)rig->value_count + SN_LANES, sizeof(float));
    scratch->value_covers = sn_carve(c, (size_t)rig->value_count + SN_LANES, sizeof(float));
}

#endif
