/* What the host sets after the layers: morph weights, and the goals of constraints. */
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
    SN_RECORD(animator, "setBlendWeights weights:w", weights, count);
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
    SN_RECORD(animator, "setMorphTarget target:T value:f blend:f node?N", target, value, blend, node);
    return SINEW_OK;
}

int sinew_animator_find_constraint(const sinew_animator *animator, const char *name, sinew_error *error) {
    return sn_names_require(animator ? &sinew_animator_graph(animator)->constraint_names : NULL, "constraint", name,
                            error);
}

/* Finds the goal of a constraint whose type is from `first` to `last`, and so takes this kind of setting. */
static sinew_status find_goal(sinew_animator *animator, int constraint, sinew_constraint_type first,
                              sinew_constraint_type last, const char *setting, sn_goal **goal, sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    const sn_definition *definition = animator->body.definition;
    SN_TRY(sn_check_index("constraint", constraint, definition->constraint_count, error));
    const sinew_constraint_desc *desc = definition->constraints[constraint].desc;
    if (desc->type < first || desc->type > last)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "constraint \"%.200s\" is of a type that takes no %s", desc->name,
                       setting);
    *goal = &sn_goals(definition, animator->body.control)[constraint];
    return SINEW_OK;
}

/* A take's command sets all of these at once. */
static void record_aim(const sinew_animator *animator, int constraint, const sn_goal *goal) {
    SN_RECORD(animator, "setTarget constraint:K target:3 weight:f pole?3", constraint, goal->transform.translation,
              goal->weight, goal->has_pole ? goal->pole : NULL);
}

sinew_status sinew_constraint_set_target(sinew_animator *animator, int constraint, const float target[3], float weight,
                                         sinew_error *error) {
    sn_goal *goal;
    SN_TRY(find_goal(animator, constraint, SINEW_CONSTRAINT_TWO_BONE_IK, SINEW_CONSTRAINT_LOOK_AT, "target", &goal,
                     error));
    SN_TRY(sn_check_finite("weight", weight, error));
    if (!target && weight > 0)
        return sn_fail_null(error, "target");
    if (target) {
        SN_TRY(sn_check_floats("target", target, 3, error));
        memcpy(goal->transform.translation, target, sizeof goal->transform.translation);
    }
    goal->weight = (float)sn_clamp(weight, 0, 1);
    record_aim(animator, constraint, goal);
    return SINEW_OK;
}

sinew_status sinew_constraint_set_pole(sinew_animator *animator, int constraint, const float pole[3],
                                       sinew_error *error) {
    sn_goal *goal;
    SN_TRY(find_goal(animator, constraint, SINEW_CONSTRAINT_TWO_BONE_IK, SINEW_CONSTRAINT_TWO_BONE_IK, "pole", &goal,
                     error));
    SN_TRY(sn_check_floats("pole", pole, pole ? 3 : 0, error));
    for (int k = 0; k < 3; k++)
        goal->pole[k] = pole ? pole[k] : 0;
    goal->has_pole = pole != NULL;
    record_aim(animator, constraint, goal);
    return SINEW_OK;
}

sinew_status sinew_constraint_set_transform(sinew_animator *animator, int constraint, const sinew_transform *transform,
                                            float weight, sinew_error *error) {
    sn_goal *goal;
    SN_TRY(find_goal(animator, constraint, SINEW_CONSTRAINT_SET_LOCAL, SINEW_CONSTRAINT_SET_MODEL, "transform", &goal,
                     error));
    SN_TRY(sn_check_finite("weight", weight, error));
    SN_TRY(sn_read_transform(&goal->transform, transform, error));
    goal->weight = (float)sn_clamp(weight, 0, 1);
    SN_RECORD(animator, "setTransform constraint:K transform:X weight:f", constraint, transform, weight);
    return SINEW_OK;
}
