/* The second half of an update: layers, root motion, constraints, the hierarchy, and morph overrides. */
#include "animator/inertia.h"
#include "animator/stages.h"

enum {
    FETCHED_NODES = 160
};

static bool any_goal(const sn_goal *goals, int count) {
    for (int i = 0; i < count; i++)
        if (goals[i].weight > 0)
            return true;
    return false;
}

SN_INLINE void find_local_pose(sinew_animator *animator, sn_workspace *workspace, const sinew_mask *detail) {
    const sn_definition *definition = animator->body.definition;
    if (SN_UNLIKELY(animator->cut_count))
        sn_inertia_settle(animator, workspace);
    const sn_goal *goals = sn_goals(definition, animator->body.control);
    const bool constrained = any_goal(goals, definition->constraint_count);
    /* A constraint may read any node, so it needs the whole pose. */
    sn_blending blending = {&animator->body, workspace, animator->body.control, .detail = constrained ? NULL : detail};
    sn_blend_layers(&blending, definition->machine.layer_count);
    if (definition->machine.root)
        sn_remove_root_motion(&blending, definition->machine.layer_count);
    if (constrained)
        sn_constraints_apply(definition->constraints, goals, definition->constraint_count, &workspace->pose,
                             &workspace->scratch);
}

void sn_find_local_pose(sinew_animator *animator, sn_workspace *workspace) {
    find_local_pose(animator, workspace, NULL);
}

/* Four matrices fill three cache lines. */
SN_INLINE void fetch_matrices(const float *matrices, int count) {
    for (const float *end = matrices + 12 * (count & ~3); matrices < end; matrices += 48)
        for (int line = 0; line < 3; line++)
            SN_PREFETCH(matrices + 16 * line);
}

void sn_evaluate(sinew_animator *animator, sn_workspace *workspace, const float *upcoming) {
    const sn_definition *definition = animator->body.definition;
    /* On its own, an animator fetches its matrices while it samples. In a crowd the one before has done so. */
    if (!upcoming)
        fetch_matrices(animator->matrices, SN_MIN(definition->rig->node_count, FETCHED_NODES));
    find_local_pose(animator, workspace, animator->detail);
    const sn_hierarchy hierarchy = {animator->detail, animator->rigid, &workspace->scratch, animator->matrices,
                                    upcoming ? upcoming : animator->matrices};
    definition->settings.kernels->matrices(&workspace->pose, &hierarchy);
    if (definition->rig->value_count) {
        memcpy(animator->values, workspace->pose.values, (size_t)definition->rig->value_count * sizeof(float));
        sn_apply_overrides(&animator->body, animator->values);
    }
}
