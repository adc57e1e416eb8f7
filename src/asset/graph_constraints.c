/* A graph's constraints: adding one, and its part of the fingerprint. */
#include "asset/graph_builder.h"
#include "base/vector.h"

#include <sinew/constraint.h>

enum {
    MOST_ITERATIONS = 256
};

/* Angles come as floats, which may round a whole or half turn up. */
#define HALF_TURN (SN_PI + 1e-6)

static sinew_status check_range(const char *what, double value, double low, double high, sinew_error *error) {
    if (value >= low && value <= high)
        return SINEW_OK;
    return sn_fail(error, SINEW_ERROR_ARGUMENT, "%s is %s, and must be from %s to %s", what,
                   isnan(value) ? "NaN" : sn_number(value).text, sn_number(low).text, sn_number(high).text);
}

static sinew_status check_limit(const sinew_joint_limit *limit, sinew_error *error) {
    if (!limit->node)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "it needs a node");
    SN_TRY(sn_check_floats("axis", limit->axis, 3, error));
    if (limit->hinge && sn_length(sn_vec3_load(limit->axis)) == 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a hinge needs an axis");
    SN_TRY(check_range("the least angle", limit->min_angle, -2 * HALF_TURN, 2 * HALF_TURN, error));
    SN_TRY(check_range("the greatest angle", limit->max_angle, limit->min_angle, 2 * HALF_TURN, error));
    return check_range("the swing", limit->swing, 0, HALF_TURN, error);
}

static sinew_status keep_limits(sinew_graph_builder *builder, sinew_constraint_desc *desc, sinew_error *error) {
    SN_TRY(sn_check_array("limits", desc->limits, desc->limit_count, error));
    SN_TRY(sn_check_room(desc->limit_count - 1, SINEW_MAX_CHAIN, "joint limit", error));
    sinew_joint_limit *limits =
        desc->limit_count ? SN_TAKE(sn_builder_arena(builder), sinew_joint_limit, desc->limit_count) : NULL;
    SN_TRY(sn_builder_check_kept(builder, error));
    for (int i = 0; i < desc->limit_count; i++) {
        SN_TRY(SN_READ_ELEMENT(&limits[i], desc->limits, i, error));
        SN_TRY_AT(check_limit(&limits[i], error), error, "limit %d", i);
    }
    for (int i = 0; i < desc->limit_count; i++)
        sn_builder_keep(builder, &limits[i].node);
    desc->limits = limits;
    return SINEW_OK;
}

/* The first of the later settings that a constraint has and its type does not take, or NULL. */
static const char *stray_setting(const sinew_constraint_desc *desc) {
    const bool chain = desc->type == SINEW_CONSTRAINT_CHAIN_IK;
    const bool ik = chain || desc->type == SINEW_CONSTRAINT_TWO_BONE_IK;
    const bool look = desc->type == SINEW_CONSTRAINT_LOOK_AT;
    const bool set = desc->type == SINEW_CONSTRAINT_SET_LOCAL || desc->type == SINEW_CONSTRAINT_SET_MODEL;
    const sn_quat rotation = sn_quat_load(desc->target_rotation);
    if (!chain && (desc->limit_count || desc->iterations))
        return "joint limits or iterations: those are for CHAIN_IK";
    if (!ik && (desc->softness != 0 || sn_quat_dot(rotation, rotation) != 0))
        return "softness or target rotation: those are for IK";
    if (!look && (desc->keep_level || desc->release_angle != 0))
        return "release angle, and is not kept level: those are for LOOK_AT";
    if (!ik && !look && sn_length(sn_vec3_load(desc->target)) != 0)
        return "target point";
    return set && (desc->target_node || desc->weight != 0) ? "target node or first weight" : NULL;
}

static sinew_status check_settings(const sinew_constraint_desc *desc, sinew_error *error) {
    SN_TRY(sn_check_enum("sinew_constraint_type", (int)desc->type, SINEW_CONSTRAINT_ROTATION, error));
    SN_TRY(sn_check_floats("axis", desc->axis, 3, error));
    SN_TRY(sn_check_not_negative("the angle limit", desc->max_angle, error));
    SN_TRY(sn_check_floats("target", desc->target, 3, error));
    SN_TRY(sn_check_floats("target_rotation", desc->target_rotation, 4, error));
    SN_TRY(check_range("the weight", desc->weight, 0, 1, error));
    SN_TRY(check_range("the softness", desc->softness, 0, 1, error));
    SN_TRY(check_range("the release angle", desc->release_angle, 0, HALF_TURN, error));
    SN_TRY(check_range("the number of iterations", desc->iterations, 0, MOST_ITERATIONS, error));
    if (stray_setting(desc))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a constraint of this type takes no %s", stray_setting(desc));
    if (desc->type == SINEW_CONSTRAINT_CHAIN_IK && !desc->root)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a chain needs a root");
    if (desc->type >= SINEW_CONSTRAINT_ROLL && !desc->target_node)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a constraint of this type needs a target node to follow");
    return SINEW_OK;
}

sinew_status sinew_graph_add_constraint(sinew_graph_builder *builder, const sinew_constraint_desc *desc,
                                        sinew_error *error) {
    sinew_constraint_desc constraint;
    SN_TRY(SN_READ_DESC(&constraint, builder, desc, error));
    sinew_graph *graph = &builder->graph;
    if (!constraint.node)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a constraint needs a node");
    if (!constraint.name)
        constraint.name = constraint.node;
    SN_TRY(sn_check_new_name(&graph->constraint_names, SINEW_MAX_CONSTRAINTS, "constraint", constraint.name, error));
    SN_TRY(check_settings(&constraint, error));
    SN_TRY(keep_limits(builder, &constraint, error));
    sn_builder_keep(builder, &constraint.name);
    sn_builder_keep(builder, &constraint.node);
    sn_builder_keep(builder, &constraint.middle);
    sn_builder_keep(builder, &constraint.root);
    sn_builder_keep(builder, &constraint.target_node);
    return sn_builder_append(builder, &graph->constraint_names, constraint.name, &graph->constraints, &constraint,
                             sizeof constraint, error);
}

/* The first target and weight are left out, as a snapshot holds its own. */
uint64_t sn_hash_constraint(uint64_t hash, const sinew_constraint_desc *desc) {
    hash = sn_hash_string(sn_hash_string(sn_hash_string(hash, desc->node), desc->middle), desc->root);
    hash = SN_HASH_NUMBERS(hash, desc->type, desc->axis[0], desc->axis[1], desc->axis[2], desc->max_angle,
                           desc->keep_rotation);
    if (desc->target_node || desc->softness != 0 || desc->release_angle != 0 || desc->keep_level || desc->iterations)
        hash = SN_HASH_NUMBERS(sn_hash_string(hash, desc->target_node), desc->softness, desc->release_angle,
                               desc->keep_level, desc->iterations);
    for (int i = 0; i < desc->limit_count; i++) {
        const sinew_joint_limit *limit = &desc->limits[i];
        hash = SN_HASH_NUMBERS(sn_hash_string(hash, limit->node), limit->hinge, limit->axis[0], limit->axis[1],
                               limit->axis[2], limit->min_angle, limit->max_angle, limit->swing);
    }
    return hash;
}
