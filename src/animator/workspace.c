#include "animator/workspace.h"

/* Without memory, it only measures. */
typedef struct carver {
    unsigned char *memory;
    size_t used;
} carver;

SN_INLINE void *carve(carver *c, size_t count, size_t size) {
    void *piece = c->memory ? c->memory + c->used : NULL;
    c->used += sn_align(count * size, SN_CACHE_LINE);
    return piece;
}

SN_INLINE sn_local_pose carve_pose(carver *c, const sinew_rig *rig) {
    sn_local_pose pose = {.rig = rig};
    pose.tiles = carve(c, (size_t)rig->tile_count, sizeof(sn_tile));
    pose.values = carve(c, (size_t)rig->value_count + SN_LANES, sizeof(float));
    pose.written = carve(c, (size_t)rig->tile_count, sizeof(sn_lane_sets));
    return pose;
}

SN_INLINE void carve_scratch(carver *c, const sinew_rig *rig, sn_pose_scratch *scratch) {
    const size_t tiles = (size_t)rig->tile_count;
    scratch->locals = carve(c, tiles, SN_LOCALS_PER_TILE * sizeof(float));
    scratch->rest_from = rig->tile_count * SN_LANES;
    scratch->wanted = carve(c, tiles, sizeof(sn_lane_sets));
    scratch->sampled = carve(c, tiles, sizeof(sn_tile));
    scratch->sums = carve(c, tiles, sizeof(sn_tile));
    scratch->covers = carve(c, tiles, sizeof(float) * SN_CHANNELS * SN_LANES);
    scratch->value_sums = carve(c, (size_t)rig->value_count + SN_LANES, sizeof(float));
    scratch->value_covers = carve(c, (size_t)rig->value_count + SN_LANES, sizeof(float));
}

SN_INLINE size_t lay_out(sn_workspace *workspace, const sn_definition *definition, void *memory) {
    const sinew_rig *rig = definition->rig;
    carver c = {memory, 0};
    workspace->definition = definition;
    workspace->pose = carve_pose(&c, rig);
    workspace->samples = carve(&c, (size_t)definition->machine.most_samples, sizeof(sn_sample));
    workspace->counts = carve(&c, (size_t)definition->machine.layer_count, sizeof(int));
    carve_scratch(&c, rig, &workspace->scratch);
    workspace->other = carve_pose(&c, rig);
    workspace->captures = carve(&c, definition->inertial ? 4 * sn_flat_floats(rig) : 0, sizeof(float));
    workspace->spare_state = carve(&c, 1, definition->state_size);
    workspace->spare_masks = carve(&c, (size_t)definition->machine.layer_count, sizeof(sinew_mask *));
    return c.used;
}

size_t sn_workspace_size(const sn_definition *definition) {
    sn_workspace unused;
    return lay_out(&unused, definition, NULL);
}

void sn_workspace_open(sn_workspace *workspace, const sn_definition *definition, void *memory) {
    lay_out(workspace, definition, memory);
}
