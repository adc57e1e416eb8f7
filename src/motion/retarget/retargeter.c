#include "motion/retarget/retargeter.h"

#include <sinew/graph.h>

bool sn_same_nodes(const sinew_rig *a, const sinew_rig *b) {
    const int count = sinew_rig_node_count(a);
    if (!a || !b || count != sinew_rig_node_count(b) || sinew_rig_value_count(a) != sinew_rig_value_count(b) ||
        sinew_rig_property_count(a) != sinew_rig_property_count(b))
        return false;
    const void *first = sinew_rig_rest_pose(a)->matrices;
    const void *second = sinew_rig_rest_pose(b)->matrices;
    if (first == second)
        return true;
    bool same = memcmp(first, second, (size_t)count * sizeof(float[12])) == 0;
    for (int node = 0; same && node < count; node++)
        same = sinew_rig_node(a, node)->parent == sinew_rig_node(b, node)->parent &&
               sinew_rig_node(a, node)->target_count == sinew_rig_node(b, node)->target_count;
    for (int i = 0; same && i < sinew_rig_property_count(a); i++)
        same = sinew_rig_property(a, i)->width == sinew_rig_property(b, i)->width;
    return same;
}

sn_stance sn_plan_study_clip(const sn_plan *plan, const sinew_clip *clip, sinew_local_pose *pose, sn_arena *arena) {
    if (!plan->humanoid)
        return plan->from.stance;
    sn_stance stance = sn_figure_learn_stance(&plan->from, clip, pose, arena);
    if (plan->lends && !arena->failed)
        sn_plan_lend_stance(plan, &stance, arena);
    /* Between two of one build, a clip that floats or sinks is meant to. */
    if (!(plan->alike && stance.grounded))
        stance.origin.y = sn_figure_learn_floor(&plan->from, &stance, clip, pose);
    return stance;
}

static sinew_status check_options(const sinew_rig *from, const sinew_rig *to, const sinew_retarget_options *options,
                                  sinew_error *error) {
    SN_TRY(sn_check_array("chains", options->chains, options->chain_count, error));
    if (options->chain_count > SN_MOST_CHAINS)
        return sn_fail(error, SINEW_ERROR_LIMIT, "%d chains are more than the limit of %d", options->chain_count,
                       SN_MOST_CHAINS);
    if (!(fabs(options->arm_spread) <= SN_PI / 2 + 1e-6))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "arm_spread is %s, but must be from -pi/2 to pi/2",
                       sn_number(options->arm_spread).text);
    if (options->root_parts & ~(unsigned)(SINEW_ROOT_X | SINEW_ROOT_Y | SINEW_ROOT_Z | SINEW_ROOT_YAW))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "root_parts is %u, which is no set of SINEW_ROOT_ flags",
                       options->root_parts);
    if (options->from_model && !sn_same_nodes(sinew_model_rig(options->from_model), from))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "from_model has another rig than the motion's");
    if (options->to_model && !sn_same_nodes(sinew_model_rig(options->to_model), to))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "to_model has another rig than the new one");
    if (options->example && !sn_same_nodes(sinew_clip_rig(options->example), from))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the example is not a clip of the motion's rig");
    return SINEW_OK;
}

/* A stream has no clip to learn from, so without an example it makes do with its model's first. */
static sinew_status study_example(sinew_retargeter *self, const sinew_retarget_options *options, sinew_error *error) {
    self->stance = self->plan.from.stance;
    self->has_example = options->example != NULL;
    const bool unsure = !self->stance.known || !self->stance.grounded || self->plan.lends;
    const sinew_clip *example =
        options->example || !unsure ? options->example : sinew_model_clip(options->from_model, 0);
    if (!example)
        return SINEW_OK;
    sinew_local_pose *pose = NULL;
    SN_TRY(sinew_local_pose_create(sinew_clip_rig(example), NULL, &pose, error));
    self->stance = sn_plan_study_clip(&self->plan, example, pose, &self->arena);
    sinew_local_pose_destroy(pose);
    return SINEW_OK;
}

static sinew_status prepare_stream(sinew_retargeter *self, sinew_error *error) {
    const sn_plan *plan = &self->plan;
    sn_arena *arena = &self->arena;
    const int value_count = sinew_rig_value_count(plan->to.rig);
    self->feet = SN_TAKE(arena, sn_live_foot, plan->leg_count);
    self->value_pairs = sn_pair_values(plan->from.rig, plan->to.rig, NULL, &self->value_pair_count, arena);
    self->values = SN_TAKE(arena, float, value_count);
    if (arena->failed || !sn_transfer_create(&self->live, plan, &self->stance, arena))
        return sn_fail_memory(error);
    if (value_count)
        memcpy(self->values, sinew_rig_rest_pose(plan->to.rig)->values, (size_t)value_count * sizeof(float));
    int used = self->value_pair_count ? self->value_pairs[self->value_pair_count - 1].to + 1 : 0;
    for (int i = 0; i < plan->leg_count; i++)
        used = SN_MAX(used, plan->legs[i].contact_value + 1);
    self->result = (sinew_pose_input){.size = sizeof self->result,
                                      .transforms = self->live.locals,
                                      .nodes = plan->order,
                                      .transform_count = plan->driven_count,
                                      .parts = SINEW_POSE_TRANSLATION | SINEW_POSE_ROTATION,
                                      .weights = self->values,
                                      .weight_count = used};
    return SINEW_OK;
}

sinew_status sinew_retargeter_create(const sinew_rig *from, const sinew_rig *to, const sinew_retarget_options *options,
                                     sinew_retargeter **retargeter, sinew_error *error) {
    if (!from || !to || !retargeter)
        return sn_fail_null(error, !from ? "from" : !to ? "to" : "retargeter");
    sinew_retarget_options given;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    SN_TRY(check_options(from, to, &given, error));
    sn_arena arena = sn_arena_make(sinew_rig_allocator(to));
    sinew_retargeter *made = SN_TAKE(&arena, sinew_retargeter, 1);
    if (!made)
        return sn_fail_memory(error);
    made->arena = arena;
    made->reporter = given.reporter;
    sinew_status status = sn_plan_create(&made->plan, from, to, &given, &made->arena, error);
    if (status == SINEW_OK)
        status = study_example(made, &given, error);
    if (status == SINEW_OK)
        status = prepare_stream(made, error);
    if (status != SINEW_OK) {
        sn_arena_free(&made->arena);
        return status;
    }
    sinew_rig_retain(from);
    sinew_rig_retain(to);
    *retargeter = made;
    return SINEW_OK;
}

void sinew_retargeter_destroy(sinew_retargeter *retargeter) {
    if (!retargeter)
        return;
    const sinew_rig *from = retargeter->plan.from.rig;
    const sinew_rig *to = retargeter->plan.to.rig;
    sn_arena_free(&retargeter->arena);
    sinew_rig_release(from);
    sinew_rig_release(to);
}

sinew_status sinew_clip_retarget(const sinew_clip *clip, const sinew_rig *rig, const sinew_retarget_options *options,
                                 sinew_clip **result, sinew_error *error) {
    if (!clip || !rig)
        return sn_fail_null(error, clip ? "rig" : "clip");
    sinew_retargeter *retargeter = NULL;
    SN_TRY(sinew_retargeter_create(sinew_clip_rig(clip), rig, options, &retargeter, error));
    const sinew_status status = sinew_retargeter_move_clip(retargeter, clip, result, error);
    sinew_retargeter_destroy(retargeter);
    return status;
}
