/* The morph weights that the host sets after the layers. */
#include "animator/animator.h"

void sn_apply_overrides(const sn_body *body, float *values) {
    const sinew_rig *rig = body->definition->rig;
    if (!rig->weight_count)
        return;
    const sn_overrides *overrides = sn_overrides_of(body->definition, body->control);
    for (int node = 0; overrides->all && node < rig->node_count; node++)
        for (int target = 0; target < rig->nodes[node].target_count; target++)
            values[rig->first_value[node] + target] = sn_override_weights(overrides, rig)[target];
    const sn_target_override *targets = sn_target_overrides(overrides);
    for (int i = 0; overrides->targets && i < rig->weight_count; i++)
        values[i] = values[i] * (1 - targets[i].blend) + targets[i].value * targets[i].blend;
}

sinew_status sinew_animator_override_weights(sinew_animator *animator, const float *weights, int count,
                                             sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    SN_TRY(sn_check_array("weights", weights, count, error));
    SN_TRY(sn_check_floats("weights", weights, (size_t)count, error));
    const sinew_rig *rig = animator->pose.rig;
    if (!rig->weight_count)
        return SINEW_OK;
    sn_overrides *overrides = sn_overrides_of(animator->body.definition, animator->body.control);
    overrides->all = weights != NULL;
    for (int i = 0; i < rig->most_targets; i++)
        sn_override_weights(overrides, rig)[i] = weights && i < count ? weights[i] : 0;
    SN_RECORD_ASIDE(animator, "setBlendWeights weights:w", weights, count);
    return SINEW_OK;
}

int sinew_animator_find_target_name(const sinew_animator *animator, const char *name, sinew_error *error) {
    return sn_names_require(animator ? &animator->pose.rig->target_names : NULL, "morph target", name, error);
}

sinew_status sinew_animator_override_target(sinew_animator *animator, int node, int target, float value, float blend,
                                            sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    const sinew_rig *rig = animator->pose.rig;
    SN_TRY(sn_check_index("morph target", target, rig->target_names.count, error));
    SN_TRY(sn_check_finite("value", value, error));
    SN_TRY(sn_check_finite("blend", blend, error));
    const bool moved = sinew_rig_node(rig, node) && sn_rig_has_moved_target(rig, node, target);
    if (node != -1 && !moved && sinew_rig_find_target(rig, node, rig->target_names.names[target], error) < 0)
        return sinew_rig_node(rig, node) ? SINEW_ERROR_NOT_FOUND : SINEW_ERROR_ARGUMENT;
    int count;
    const int *weights = sn_rig_weights_named(rig, target, moved ? -1 : node, &count);
    const sn_target_override wanted =
        blend > 0 ? (sn_target_override){value, fminf(blend, 1)} : (sn_target_override){0, 0};
    sn_overrides *overrides = sn_overrides_of(animator->body.definition, animator->body.control);
    sn_target_override *targets = sn_target_overrides(overrides);
    for (int i = 0; i < count; i++) {
        if (moved && sn_rig_mesh_owner(rig, sn_rig_node_of_weight(rig, weights[i])) != node)
            continue;
        overrides->targets += (uint32_t)(wanted.blend > 0) - (uint32_t)(targets[weights[i]].blend > 0);
        targets[weights[i]] = wanted;
    }
    SN_RECORD_ASIDE(animator, "setMorphTarget target:T value:f blend:f node?N", target, value, blend, node);
    return SINEW_OK;
}
