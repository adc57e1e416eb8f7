#include "animator/workspace.h"

#include "asset/held_pose.h"
#include "control/travel.h"

SN_INLINE size_t lay_out(sn_workspace *workspace, const sn_definition *definition, void *memory) {
    const sinew_rig *rig = definition->rig;
    sn_carver c = {memory, 0};
    workspace->definition = definition;
    workspace->pose = sn_carve_pose(&c, rig);
    workspace->samples =
        sn_carve(&c, 1, (size_t)definition->machine.most_samples * sizeof(sn_sample) + sizeof(sn_fade));
    workspace->sample_ends = sn_carve(&c, (size_t)definition->machine.layer_count, sizeof(sn_sample *));
    sn_carve_scratch(&c, rig, &workspace->scratch);
    workspace->other = sn_carve_pose(&c, rig);
    if (definition->machine.root)
        workspace->slices = sn_carve(&c, SN_MOST_SLICES, sizeof(sn_slice));
    if (definition->inertial_count) {
        workspace->captures = sn_carve(&c, sn_motion_floats(&definition->packing), sizeof(float));
        workspace->probed = sn_carve(&c, 1, definition->machine.size);
        workspace->update_start = sn_carve(&c, definition->inertial_above, definition->machine.size);
    }
    if (definition->inputs) {
        workspace->input = sn_carve_pose(&c, rig);
        workspace->held = sn_carve(&c, 1, sn_held_pose_size(rig));
    }
    if (definition->adjusted) {
        workspace->widened = sn_carve(&c, (size_t)rig->tile_count, sizeof(sn_mask_tile));
        workspace->constraint_scratch = sn_carve(&c, 1, definition->constraints.scratch_size);
        workspace->modifier_scratch = sn_carve(&c, 1, definition->modifier_scratch_size);
    }
    return c.used;
}

size_t sn_workspace_size(const sn_definition *definition) {
    sn_workspace unused;
    const size_t copy = definition->state_size + (size_t)definition->machine.layer_count * sizeof(sinew_mask *);
    return SN_MAX(lay_out(&unused, definition, NULL), copy);
}

void sn_workspace_open(sn_workspace *workspace, const sn_definition *definition, void *memory) {
    lay_out(workspace, definition, memory);
}
