/* In place of the keeping and supplying of the host's poses. The core gives none, so a pose state plays nothing. */
#include "animator/input.h"
#include "asset/held_pose.h"

unsigned sn_input_parts(const sn_body *body, int layer, int node) {
    (void)body, (void)layer, (void)node;
    return 0;
}

/* Refuses another module's snapshot if it holds a pose. */
bool sn_input_valid(const sn_definition *definition, const sn_control *control, int layer) {
    const uint8_t *bytes = sn_state_at(control, definition->parts[layer].input);
    for (size_t i = sn_input_size(definition); i--;)
        if (bytes[i])
            return false;
    return true;
}

size_t sn_held_pose_size(const sinew_rig *rig) {
    (void)rig;
    return 0;
}

void sn_input_supply(sn_blending *blending, int layer, const sn_pass *pass, bool alone) {
    static sinew_clip no_curves;
    (void)layer, (void)alone;
    no_curves.rig = blending->body->definition->rig;
    for (int i = 0; i < pass->count; i++)
        if (pass->samples[i].index == SN_HOST_POSE)
            ((sn_sample *)pass->samples)[i].clip = &no_curves;
}

const sinew_clip *sn_hold_pose(const sn_held_pose *pose, void *memory) {
    (void)pose, (void)memory;
    __builtin_trap();
}
