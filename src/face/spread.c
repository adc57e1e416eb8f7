/* Expressions and correctives, from their inputs onto the animator's values. */
#include "face/face.h"

/* The host's overrides have been applied already, so each takes from a gain what it would have taken afterwards. */
static void add_shares(const sn_modifier_call *call, sn_shares shares, float strength) {
    const sinew_rig *rig = call->body->definition->rig;
    const sn_overrides *overrides =
        rig->weight_count ? sn_overrides_of(call->body->definition, call->body->control) : NULL;
    for (int i = 0; i < shares.count; i++) {
        const sn_share share = shares.items[i];
        float left = 1;
        if (overrides && share.value < rig->weight_count)
            left = overrides->all ? 0 : 1 - sn_target_overrides(overrides)[share.value].blend;
        call->animator->values[share.value] += share.gain * strength * left;
    }
}

/* Turns the expressions' inputs into their weights. */
static void weigh_expressions(const sn_face *face, float *weights) {
    float held[SN_GROUPS] = {0};
    for (int i = 0; i < face->names.count; i++) {
        const sn_expression *expression = &face->expressions[i];
        weights[i] = expression->desc->binary ? (float)(weights[i] > 0.5F) : (float)sn_clamp(weights[i], 0, 1);
        for (int group = SINEW_GROUP_BLINK; weights[i] > 0 && group < SN_GROUPS; group++)
            if (expression->overrides[group] != SINEW_OVERRIDE_NONE)
                held[group] += expression->overrides[group] == SINEW_OVERRIDE_BLOCK ? 1 : weights[i];
    }
    for (int i = 0; i < face->names.count; i++) {
        const float hold = held[face->expressions[i].group];
        if (hold > 0)
            weights[i] *= face->expressions[i].desc->binary || hold > 1 ? 0 : 1 - hold;
    }
}

static void spread_expressions(const sn_modifier_call *call, float *weights) {
    const sn_face *face = call->modifier->bound;
    const sn_face_state *state = call->state;
    float *values = call->animator->values;
    bool any = false;
    for (int i = 0; i < face->names.count; i++) {
        const float played = face->expressions[i].value < 0 ? 0 : values[face->expressions[i].value];
        weights[i] = state->values[i] + played;
        any |= weights[i] != 0 || played != 0;
    }
    if (face->gaze && face->gaze->desc.by_expressions)
        any |= sn_gaze_add_looks(call, weights);
    if (!any)
        return;
    weigh_expressions(face, weights);
    for (int i = 0; i < face->names.count; i++) {
        if (face->expressions[i].value >= 0)
            values[face->expressions[i].value] = weights[i];
        if (weights[i] > 0)
            add_shares(call, face->expressions[i].shares, weights[i]);
    }
}

/* From rest, the short way round. About an axis it is the twist that remains when the swing is taken out. */
static double angle_of(const sn_local_pose *pose, const sn_driver *driver) {
    const sinew_transform local = sn_pose_get(pose, driver->joint);
    const sn_quat rest = sn_quat_load(pose->rig->nodes[driver->joint].rest->rotation);
    const sn_quat turn = sn_quat_multiply(sn_quat_inverse(rest), sn_quat_load(local.rotation));
    if (sn_dot(driver->axis, driver->axis) == 0)
        return 2 * atan2(sn_length(turn.v), fabs(turn.w));
    return 2 * atan2(sn_dot(turn.v, driver->axis) * (turn.w < 0 ? -1 : 1), fabs(turn.w));
}

static float drive(const sn_modifier_call *call, const sn_corrective *corrective, const float *weights) {
    double product = 1;
    for (int i = 0; i < corrective->driver_count && product > 0; i++) {
        const sn_driver *driver = &corrective->drivers[i];
        const double input = driver->joint >= 0   ? angle_of(&call->workspace->pose, driver)
                             : driver->value >= 0 ? call->animator->values[driver->value]
                                                  : weights[driver->expression];
        product *= sn_clamp((input - driver->from) / (driver->to - driver->from), 0, 1);
    }
    return (float)product;
}

void sn_face_spread(const sn_modifier_call *call) {
    const sn_face *face = call->modifier->bound;
    float *weights = call->workspace->modifier_scratch;
    spread_expressions(call, weights);
    for (int i = 0; i < face->corrective_count; i++)
        add_shares(call, face->correctives[i].shares, drive(call, &face->correctives[i], weights));
}
