/* Retargeting a stream of poses, where a foot is held by what has been seen so far. */
#include "motion/retarget/retargeter.h"

/* Of the nodes that count. A sum is finite only if each term is. */
static bool is_finite(const sinew_retargeter *self, const float *matrices) {
    const sn_plan *plan = &self->plan;
    float sums[4] = {0};
    for (int n = 0; n < plan->read_count; n++) {
        const size_t i = 12 * (size_t)plan->read[n];
        SN_FOUR_WIDE
        for (size_t k = 0; k < 4; k++)
            sums[k] += matrices[i + k] + matrices[i + 4 + k] + matrices[i + 8 + k];
    }
    return fabsf(sums[0]) + fabsf(sums[1]) + fabsf(sums[2]) + fabsf(sums[3]) < 1e30F;
}

static void hold_feet(sinew_retargeter *self, double dt) {
    const sn_plan *plan = &self->plan;
    sn_transfer *transfer = &self->live;
    const double seconds = SN_MAX(dt, 1e-4);
    const double kept = SN_RELEASE_SECONDS / (SN_RELEASE_SECONDS + dt);
    const double travel = self->started ? sn_length(sn_level(sn_sub(transfer->pelvis, self->pelvis))) : 0;
    const double pace = SN_MIN(travel / (plan->size * seconds), 10);
    self->pelvis = transfer->pelvis;
    self->drop *= kept;
    self->sway = sn_lerp(self->strain, self->sway, kept * kept);
    sn_vec3 strain = SN_NOWHERE;
    double support = 0;
    for (int i = 0; i < plan->leg_count; i++) {
        sn_live_foot *foot = &self->feet[i];
        sn_tread *tread = &transfer->treads[i];
        sn_tread_sway(tread, self->sway);
        if (!self->started)
            *foot = (sn_live_foot){.tread = *tread, .down = true};
        const double speed = sn_tread_speed(plan, &foot->tread, tread, SN_NOWHERE, seconds);
        const double grip = sn_tread_grip(tread, speed, pace);
        const sn_vec3 held = sn_sub(foot->hold, sn_sub(sn_tread_slip(tread), sn_tread_slip(&foot->tread)));
        const double firmness = grip / (grip + 1);
        foot->hold = sn_lerp(sn_scale(foot->hold, kept), held, firmness);
        strain = sn_add(strain, sn_scale(sn_tread_strain(plan, sn_add(foot->hold, self->sway)), firmness));
        support += firmness;
        foot->tread = *tread;
        foot->down = sn_tread_is_down(tread, speed, pace, foot->down);
        if (plan->legs[i].contact_value >= 0)
            self->values[plan->legs[i].contact_value] = foot->down;
        tread->goal = sn_add(tread->goal, sn_tread_limit_hold(plan, foot->hold));
        const double drop = sn_tread_drop(plan, tread, grip);
        self->drop = SN_MAX(self->drop, drop);
    }
    self->strain = sn_scale(strain, 1 / SN_MAX(support, 1));
    self->started = true;
}

sinew_status sinew_retargeter_move_pose(sinew_retargeter *retargeter, const sinew_pose *pose, double dt,
                                        const sinew_pose_input **result, sinew_error *error) {
    if (!retargeter || !pose || !pose->matrices || !result)
        return sn_fail_null(error, !retargeter ? "retargeter" : result ? "the pose" : "result");
    const sn_plan *plan = &retargeter->plan;
    if (pose->rig != plan->from.rig && !sn_same_nodes(pose->rig, plan->from.rig))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the pose is not of the motion's rig");
    SN_TRY(sn_check_not_negative("dt", dt, error));
    if (!is_finite(retargeter, pose->matrices))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the pose's matrices are not all finite");
    const float *values = pose->values ? pose->values : sinew_rig_rest_pose(plan->from.rig)->values;
    for (int i = 0; i < retargeter->value_pair_count; i++)
        retargeter->values[retargeter->value_pairs[i].to] = values[retargeter->value_pairs[i].from];
    sn_transfer *transfer = &retargeter->live;
    sn_transfer_turn(transfer, pose->matrices);
    sn_transfer_measure_legs(transfer);
    hold_feet(retargeter, dt);
    if (transfer->planting)
        sn_transfer_solve_legs(transfer, retargeter->sway, retargeter->drop);
    sn_transfer_finish(transfer);
    *result = &retargeter->result;
    return SINEW_OK;
}

sinew_status sinew_retargeter_drive(sinew_retargeter *retargeter, const sinew_pose *pose, double dt,
                                    sinew_animator *animator, int layer, sinew_error *error) {
    if (!retargeter || !animator)
        return sn_fail_null(error, retargeter ? "animator" : "retargeter");
    if (!sn_same_nodes(sinew_model_rig(sinew_animator_model(animator)), retargeter->plan.to.rig))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the animator is not of the new rig");
    const sinew_pose_input *input = NULL;
    SN_TRY(sinew_retargeter_move_pose(retargeter, pose, dt, &input, error));
    return sinew_layer_set_pose(animator, layer, input, error);
}

void sinew_retargeter_reset(sinew_retargeter *retargeter) {
    if (!retargeter)
        return;
    retargeter->started = false;
    retargeter->sway = retargeter->strain = SN_NOWHERE;
    retargeter->drop = retargeter->live.yaw = 0;
}
