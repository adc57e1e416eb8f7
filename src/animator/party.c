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

/* Field by field, as a copy of the whole would wait for the last store to `written_end`. */
static void take_turn(sn_workspace *workspace, const sn_local_pose *pose) {
    workspace->pose.tiles = pose->tiles;
    workspace->pose.written = pose->written;
    workspace->pose.values = pose->values;
    workspace->pose.written_end = pose->written_end;
}

/* The place and the first modifier's state, so that they arrive while the layers are blended. */
static void fetch_state(const sn_body *body) {
    const sn_modifier_call call = sn_modifier_call_of(body, 0);
    const char *first = sn_state_at(body->control, body->definition->modifiers_offset);
    const char *last = (const char *)call.state + call.modifier->state_size - 1;
    for (ptrdiff_t at = 0; at < last - first; at += SN_CACHE_LINE)
        SN_PREFETCH(first + at);
    SN_PREFETCH(last);
}

int sn_update_party(sinew_animator *const *animators, int left, double dt, sn_workspace *workspace,
                    sn_stack_scratch *stack) {
    const sn_definition *definition = workspace->definition;
    sn_local_pose poses[SN_LARGEST_PARTY];
    poses[0] = workspace->pose;
    const int count = form_party(animators, left, stack, poses);
    for (int i = 0; i < count; i++) {
        sn_fetch_ahead(animators + i, left - i, definition, true);
        fetch_state(&animators[i]->body);
        SN_RECORD_ASIDE(animators[i], "update dt:d", dt);
        take_turn(workspace, &poses[i]);
        sn_advance(animators[i], workspace, dt, NULL);
        sn_evaluate_layers(animators[i], workspace);
        poses[i].written_end = workspace->pose.written_end;
    }
    sn_modifiers_begin(animators, poses, count, workspace);
    for (int i = 0; i < count; i++) {
        const bool followed = i + 1 < left && animators[i + 1]->body.definition == definition;
        take_turn(workspace, &poses[i]);
        sn_evaluate_from_constraints(animators[i], workspace, animators[i + followed]->matrices);
    }
    take_turn(workspace, poses);
    return count;
}
