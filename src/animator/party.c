/* Updating a few animators of one definition side by side, so that their feet are posed in one go. */
#include "animator/crowd.h"
#include "animator/modifier.h"

/* Gives each member after the first a pose from what the workspace leaves of the stack. Returns how many there are. */
static int form_party(sinew_animator *const *animators, int left, sn_stack_scratch *stack, sn_local_pose *poses) {
    const sn_definition *definition = animators[0]->body.definition;
    const size_t taken = sn_animator_scratch(animators[0], stack) == stack ? definition->scratch_size : 0;
    sn_carver measured = {NULL, 0};
    sn_carve_pose(&measured, definition->rig);
    sn_carver spare = {(unsigned char *)stack, sn_align(taken, SN_CACHE_LINE)};
    int count = 1;
    while (count < SN_MIN(left, definition->party_size) && animators[count]->body.definition == definition &&
           spare.used + measured.used <= sizeof *stack)
        poses[count++] = sn_carve_pose(&spare, definition->rig);
    return count;
}

int sn_update_party(sinew_animator *const *animators, int left, double dt, sn_workspace *workspace,
                    sn_stack_scratch *stack) {
    const sn_definition *definition = workspace->definition;
    sn_local_pose poses[SN_LARGEST_PARTY] = {workspace->pose};
    const int count = form_party(animators, left, stack, poses);
    for (int i = 0; i < count; i++) {
        sn_fetch_ahead(animators + i, left - i, definition, true);
        SN_RECORD_ASIDE(animators[i], "update dt:d", dt);
        workspace->pose = poses[i];
        sn_advance(animators[i], workspace, dt, NULL);
        sn_evaluate_layers(animators[i], workspace);
        poses[i].written_end = workspace->pose.written_end;
    }
    sn_modifiers_begin(animators, poses, count, workspace);
    for (int i = 0; i < count; i++) {
        const bool followed = i + 1 < left && animators[i + 1]->body.definition == definition;
        workspace->pose = poses[i];
        sn_evaluate_from_constraints(animators[i], workspace, animators[i + followed]->matrices);
    }
    workspace->pose = poses[0];
    return count;
}
