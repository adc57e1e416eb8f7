/* The second half of an update: layers, root motion, constraints and modifiers, the hierarchy, and morph overrides. */
#include "animator/inertia.h"
#include "animator/modifier.h"
#include "animator/stages.h"

enum {
    FETCHED_NODES = 160
};

SN_INLINE void blend(sinew_animator *animator, sn_workspace *workspace, const sinew_mask *detail) {
    const sn_definition *definition = animator->body.definition;
    sn_blending blending = {&animator->body, workspace, animator->body.control, .detail = detail};
    sn_blend_layers(&blending, definition->machine.layer_count);
    if (definition->machine.root)
        sn_remove_root_motion(&blending, definition->machine.layer_count);
}

/* The detail mask with the nodes that constraints and modifiers are about to read. It is good for blending only. */
static void widen(sinew_animator *animator, sn_workspace *workspace, sinew_mask *widened) {
    const sn_definition *definition = animator->body.definition;
    const sn_goal *goals = sn_goals(definition, animator->body.control);
    const int tile_count = definition->rig->tile_count;
    widened->tiles = memcpy(workspace->widened, animator->detail->tiles, (size_t)tile_count * sizeof(sn_mask_tile));
    widened->any_values = animator->detail->any_values;
    for (int i = 0; i < definition->constraints.count; i++)
        for (int tile = 0; goals[i].weight > 0 && tile < tile_count; tile++)
            workspace->widened[tile].carried |= definition->constraints.items[i].reads[tile];
    if (definition->modifier_count)
        sn_modifiers_widen(animator, workspace, widened);
}

static SN_NOINLINE void blend_widened(sinew_animator *animator, sn_workspace *workspace) {
    sinew_mask widened;
    widen(animator, workspace, &widened);
    blend(animator, workspace, &widened);
}

static bool any_goal(const sn_goal *goals, int count) {
    for (int i = 0; i < count; i++)
        if (goals[i].weight > 0)
            return true;
    return false;
}

SN_INLINE void blend_to_adjust(sinew_animator *animator, sn_workspace *workspace, const sinew_mask *detail) {
    if (detail)
        blend_widened(animator, workspace);
    else
        blend(animator, workspace, NULL);
}

static SN_NOINLINE void adjust(sinew_animator *animator, sn_workspace *workspace, const sinew_mask *detail) {
    const sn_definition *definition = animator->body.definition;
    if (definition->constraints.count)
        sn_constraints_apply(&definition->constraints, sn_goals(definition, animator->body.control), &workspace->pose,
                             &workspace->scratch, workspace->constraint_scratch);
    if (definition->modifier_phases & 1 << SN_AFTER_CONSTRAINTS)
        sn_modifiers_run(animator, workspace, detail, SN_AFTER_CONSTRAINTS);
}

SN_INLINE void find_local_pose(sinew_animator *animator, sn_workspace *workspace, const sinew_mask *detail) {
    const sn_definition *definition = animator->body.definition;
    if (SN_UNLIKELY(animator->waiting_end))
        sn_inertia_settle(animator, workspace);
    if (!definition->adjusted || (!definition->modifier_count && !any_goal(sn_goals(definition, animator->body.control),
                                                                           definition->constraints.count))) {
        blend(animator, workspace, detail);
        return;
    }
    blend_to_adjust(animator, workspace, detail);
    if (definition->modifier_phases & 1 << SN_BEFORE_CONSTRAINTS)
        sn_modifiers_begin(&(sinew_animator *){animator}, &workspace->pose, 1, workspace);
    adjust(animator, workspace, detail);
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

SN_INLINE void find_matrices(sinew_animator *animator, sn_workspace *workspace, const float *upcoming) {
    const sn_definition *definition = animator->body.definition;
    const sn_hierarchy hierarchy = {animator->detail, animator->rigid, &workspace->scratch, animator->matrices,
                                    upcoming ? upcoming : animator->matrices};
    definition->settings.kernels->matrices(&workspace->pose, &hierarchy);
    if (definition->rig->value_count) {
        memcpy(animator->values, workspace->pose.values, (size_t)definition->rig->value_count * sizeof(float));
        sn_apply_overrides(&animator->body, animator->values);
    }
    if (SN_UNLIKELY(definition->modifier_phases & 1 << SN_AFTER_MATRICES))
        sn_modifiers_run(animator, workspace, animator->detail, SN_AFTER_MATRICES);
}

void sn_evaluate(sinew_animator *animator, sn_workspace *workspace, const float *upcoming) {
    /* On its own, an animator fetches its matrices while it samples. In a crowd the one before has done so. */
    if (!upcoming)
        fetch_matrices(animator->matrices, SN_MIN(animator->body.definition->rig->node_count, FETCHED_NODES));
    find_local_pose(animator, workspace, animator->detail);
    find_matrices(animator, workspace, upcoming);
}

void sn_evaluate_layers(sinew_animator *animator, sn_workspace *workspace) {
    if (SN_UNLIKELY(animator->waiting_end))
        sn_inertia_settle(animator, workspace);
    blend_to_adjust(animator, workspace, animator->detail);
}

void sn_evaluate_from_constraints(sinew_animator *animator, sn_workspace *workspace, const float *upcoming) {
    adjust(animator, workspace, animator->detail);
    find_matrices(animator, workspace, upcoming);
}
