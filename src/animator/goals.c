/* What the host tells its constraints. */
#include "animator/constraints.h"

#define TYPE(name) (1U << SINEW_CONSTRAINT_##name)
#define IK (TYPE(TWO_BONE_IK) | TYPE(CHAIN_IK))
#define AIMED (IK | TYPE(LOOK_AT))
#define SET (TYPE(SET_LOCAL) | TYPE(SET_MODEL))

static void put_rotation(sn_goal *goal, const float *rotation) {
    const sn_quat given = rotation ? sn_quat_load(rotation) : (sn_quat){0};
    sn_quat_store(goal->rotation, sn_quat_dot(given, given) > 0 ? sn_quat_normalize(given) : (sn_quat){0});
}

void sn_goals_start(const sn_body *body) {
    for (int i = 0; i < body->definition->constraints.count; i++) {
        const sinew_constraint_desc *desc = body->definition->constraints.items[i].desc;
        sn_goal *goal = &sn_goals(body->definition, body->control)[i];
        memcpy(goal->target, desc->target, sizeof goal->target);
        put_rotation(goal, desc->target_rotation);
        goal->weight = desc->weight;
    }
}

int sinew_animator_find_constraint(const sinew_animator *animator, const char *name, sinew_error *error) {
    return sn_names_require(animator ? &sinew_animator_graph(animator)->constraint_names : NULL, "constraint", name,
                            error);
}

static unsigned type_of(const sinew_animator *animator, int constraint) {
    return 1U << animator->body.definition->constraints.items[constraint].desc->type;
}

/* Finds the goal of a constraint that has one of these types, and so takes this kind of setting. */
static sinew_status find_goal(const sinew_animator *animator, int constraint, unsigned types, const char *setting,
                              sn_goal **goal, sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    const sn_definition *definition = animator->body.definition;
    SN_TRY(sn_check_index("constraint", constraint, definition->constraints.count, error));
    if (!(type_of(animator, constraint) & types))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "constraint \"%.200s\" is of a type that takes no %s",
                       definition->constraints.items[constraint].desc->name, setting);
    *goal = &sn_goals(definition, animator->body.control)[constraint];
    return SINEW_OK;
}

/* A take's command sets all of these at once. */
static void record_aim(const sinew_animator *animator, int constraint, const sn_goal *goal) {
    SN_RECORD_ASIDE(animator, "setTarget constraint:K target?3 rotation?4 weight:f pole?3", constraint,
                    type_of(animator, constraint) & AIMED ? goal->target : NULL,
                    type_of(animator, constraint) & IK ? goal->rotation : NULL, goal->weight,
                    goal->has_pole ? goal->pole : NULL);
}

sinew_status sinew_constraint_set_target(sinew_animator *animator, int constraint, const float target[3], float weight,
                                         sinew_error *error) {
    sn_goal *goal;
    SN_TRY(find_goal(animator, constraint, AIMED, "target", &goal, error));
    SN_TRY(sn_check_finite("weight", weight, error));
    if (!target && weight > 0)
        return sn_fail_null(error, "target");
    if (target) {
        SN_TRY(sn_check_floats("target", target, 3, error));
        const bool moved = target[0] != goal->target[0] || target[1] != goal->target[1] || target[2] != goal->target[2];
        /* While the limb trails, its poses keep this. */
        if (moved && goal->lag == 0 && !goal->has_pole && type_of(animator, constraint) == TYPE(TWO_BONE_IK))
            memcpy(goal->former_target, goal->target, sizeof goal->target);
        memcpy(goal->target, target, sizeof goal->target);
    }
    goal->weight = (float)sn_clamp(weight, 0, 1);
    record_aim(animator, constraint, goal);
    return SINEW_OK;
}

sinew_status sinew_constraint_set_rotation(sinew_animator *animator, int constraint, const float rotation[4],
                                           sinew_error *error) {
    sn_goal *goal;
    SN_TRY(find_goal(animator, constraint, IK, "rotation", &goal, error));
    SN_TRY(sn_check_floats("rotation", rotation, rotation ? 4 : 0, error));
    put_rotation(goal, rotation);
    record_aim(animator, constraint, goal);
    return SINEW_OK;
}

sinew_status sinew_constraint_set_weight(sinew_animator *animator, int constraint, float weight, sinew_error *error) {
    sn_goal *goal;
    SN_TRY(find_goal(animator, constraint, ~SET, "weight without a transform", &goal, error));
    SN_TRY(sn_check_finite("weight", weight, error));
    goal->weight = (float)sn_clamp(weight, 0, 1);
    record_aim(animator, constraint, goal);
    return SINEW_OK;
}

float sinew_constraint_weight(const sinew_animator *animator, int constraint) {
    sn_goal *goal;
    return find_goal(animator, constraint, ~0U, "", &goal, NULL) == SINEW_OK ? goal->weight : 0;
}

sinew_status sinew_constraint_set_pole(sinew_animator *animator, int constraint, const float pole[3],
                                       sinew_error *error) {
    sn_goal *goal;
    SN_TRY(find_goal(animator, constraint, TYPE(TWO_BONE_IK), "pole", &goal, error));
    SN_TRY(sn_check_floats("pole", pole, pole ? 3 : 0, error));
    for (int k = 0; k < 3; k++) {
        goal->pole[k] = pole ? pole[k] : 0;
        goal->former_target[k] = pole ? 0 : goal->former_target[k];
    }
    goal->has_pole = pole != NULL;
    goal->lag = pole ? 0 : goal->lag;
    record_aim(animator, constraint, goal);
    return SINEW_OK;
}

sinew_status sinew_constraint_set_transform(sinew_animator *animator, int constraint, const sinew_transform *transform,
                                            float weight, sinew_error *error) {
    sn_goal *goal;
    SN_TRY(find_goal(animator, constraint, SET, "transform", &goal, error));
    SN_TRY(sn_check_finite("weight", weight, error));
    SN_TRY(sn_read_transform(&goal->transform, transform, error));
    goal->weight = (float)sn_clamp(weight, 0, 1);
    SN_RECORD_ASIDE(animator, "setTransform constraint:K transform:X weight:f", constraint, transform, weight);
    return SINEW_OK;
}
