#include "motion/retarget/transfer.h"

#include <sinew/graph.h>

static void read_source(sn_transfer *t) {
    const sn_plan *plan = t->plan;
    for (int i = 0; i < plan->read_count; i++) {
        const int node = plan->read[i];
        float rotation[4];
        float motion[4];
        sn_node_scaled_rotation(rotation, t->matrices, node);
        sn_sandwich_apply(motion, &t->to_motion[node], rotation);
        t->from_motions[node] = sn_quat_normalize(sn_quat_load(motion));
    }
    for (const sn_aim *aim = plan->aims; aim < plan->aims + plan->aim_count; aim++) {
        sn_vec3 actual = sn_sub(sn_node_place(t->matrices, aim->end), sn_node_place(t->matrices, aim->first));
        if (t->turned)
            actual = sn_affine_direction(t->to_body, actual);
        const sn_vec3 pointing = sn_rotate(t->from_motions[aim->node], aim->direction);
        const double along = sn_dot(pointing, actual);
        if (along * fabs(along) < (1 - 1e-8) * sn_dot(actual, actual))
            t->from_motions[aim->node] =
                sn_quat_multiply(sn_quat_between(pointing, actual), t->from_motions[aim->node]);
    }
}

static void drive_links(sn_transfer *t) {
    const sn_plan *plan = t->plan;
    for (int i = 0; i < plan->driven_count; i++) {
        const int node = plan->order[i];
        const sn_link *link = &plan->links[node];
        if (link->drive != SN_DRIVE_BLEND)
            t->motions[node] = t->motions[link->carrier];
        else if (link->share > 0)
            t->motions[node] = sn_quat_blend(t->from_motions[link->a], t->from_motions[link->b], link->share);
        else
            t->motions[node] = t->from_motions[link->a];
    }
}

/* Backs that are jointed differently, or squashed, lean differently. Past a few degrees the target's gives way. */
static void aim_trunk(sn_transfer *t) {
    const double leeway = 7 * SN_DEGREE;
    const sn_plan *plan = t->plan;
    sn_vec3 own = SN_NOWHERE;
    for (const sn_trunk_piece *piece = plan->trunk; piece < plan->trunk + plan->trunk_count; piece++)
        own = sn_add(own, sn_rotate(t->motions[piece->node], piece->span));
    sn_vec3 wanted = SN_NOWHERE;
    for (int side = 0; side < 2; side++) {
        const int arm = sn_figure_node(&plan->from, SINEW_ROLE_LEFT_UPPER_ARM, side);
        wanted = sn_add(wanted,
                        sn_sub(sn_node_place(t->matrices, arm), sn_node_place(t->matrices, plan->from_pelvis[side])));
    }
    wanted = sn_affine_direction(t->to_body, wanted);
    const sn_vec3 axis = sn_cross(own, wanted);
    const double lengths = sn_dot(own, own) * sn_dot(wanted, wanted);
    if (!(sn_dot(axis, axis) > leeway * leeway * lengths))
        return;
    const double sine = sqrt(sn_dot(axis, axis) / lengths);
    const sn_quat turn = sn_quat_normalize((sn_quat){sn_scale(sn_unit(axis), (sine - leeway) / 2), 1});
    for (const sn_trunk_piece *piece = plan->trunk; piece < plan->trunk + plan->trunk_count; piece++)
        if (plan->links[piece->node].back)
            t->motions[piece->node] = sn_quat_multiply(turn, t->motions[piece->node]);
}

/* A slight tilt of wide hips would bend one knee far more than the other, so they tilt only as many units as the
 * source's. */
static void steady_hips(sn_transfer *t) {
    const double most = 0.1;
    const sn_quat hips = t->motions[t->plan->hips];
    const sn_vec3 left = sn_rotate(hips, SN_LEFT);
    const double excess = left.y * t->plan->steadying;
    const double sine = excess * most / (fabs(excess) / 2 + most) * sn_smoothstep(fabs(left.y), 0.7, 0.2);
    const sn_quat back = sn_quat_normalize((sn_quat){sn_scale(sn_cross(SN_UP, left), sine / 2), 1});
    t->motions[t->plan->hips] = sn_quat_multiply(back, hips);
}

/* Each arm turns towards its side, by the whole spread where it is at right angles to that. */
static void spread_arms(sn_transfer *t) {
    const sn_plan *plan = t->plan;
    sn_quat turns[2];
    for (int side = 0; side < 2; side++) {
        const int arm = sn_figure_node(&plan->to, SINEW_ROLE_LEFT_UPPER_ARM, side);
        const sn_vec3 out = sn_limb_direction(false, side);
        const sn_vec3 axis =
            sn_cross(sn_rotate(t->motions[arm], out), sn_rotate(t->motions[plan->links[arm].carrier], out));
        turns[side] = sn_quat_normalize((sn_quat){sn_scale(axis, plan->spread), 1});
    }
    for (int i = 0; i < plan->driven_count; i++) {
        const int node = plan->order[i];
        if (plan->links[node].arm >= 0)
            t->motions[node] = sn_quat_multiply(turns[plan->links[node].arm], t->motions[node]);
    }
}

/* It fades to nothing towards half a turn of twist or of swing, where a share of it would flip. */
static double twist_to_share(sn_quat turn, sn_vec3 axis) {
    const double angle = sn_twist_angle(turn, axis);
    const double along = sn_dot(turn.v, axis);
    return angle * sn_smoothstep(fabs(angle), SN_PI, 130 * SN_DEGREE) *
           sn_smoothstep(along * along + turn.w * turn.w, 0.01, 0.1);
}

static void spread_twist(sn_transfer *t, const sn_twist *twist) {
    const double wrist_range = 40 * SN_DEGREE;
    const sn_quat bone = t->motions[twist->bone];
    const sn_quat beyond = twist->next < 0 ? SN_NO_TURN : sn_quat_relative(bone, t->motions[twist->next]);
    if (!twist->joint_count) {
        if (fabs(sn_dot(beyond.v, twist->axis)) <= tan(wrist_range / 2) * fabs(beyond.w))
            return;
        const double angle = twist_to_share(beyond, twist->axis);
        const double excess = angle - sn_clamp(angle, -wrist_range, wrist_range);
        t->motions[twist->bone] = sn_quat_multiply(bone, sn_quat_about(twist->axis, excess / 2));
        return;
    }
    const double own = twist_to_share(sn_quat_relative(t->motions[twist->base], bone), twist->axis);
    const double whole = own + (twist->next < 0 ? 0 : twist_to_share(beyond, twist->axis));
    for (const sn_twist_joint *joint = twist->joints; joint < twist->joints + twist->joint_count; joint++)
        t->motions[joint->node] = sn_quat_multiply(bone, sn_quat_about(twist->axis, joint->share * whole - own));
}

static void drive_followers(sn_transfer *t) {
    const sn_plan *plan = t->plan;
    for (int i = 0; i < plan->follower_count; i++) {
        const sn_link *link = &plan->links[plan->followers[i]];
        sn_quat motion = t->motions[link->carrier];
        if (link->drive == SN_DRIVE_RELATIVE)
            motion = sn_quat_multiply(motion, sn_quat_relative(t->from_motions[link->a], t->from_motions[link->b]));
        t->motions[plan->followers[i]] = motion;
    }
}

void sn_transfer_place(sn_transfer *transfer, const int *nodes, int count) {
    const sn_plan *plan = transfer->plan;
    for (int i = 0; i < count; i++) {
        const sn_link *link = &plan->links[nodes[i]];
        if (nodes[i] != plan->hips)
            transfer->places[nodes[i]] =
                sn_add(transfer->places[link->carrier], sn_rotate(transfer->motions[link->carrier], link->offset));
    }
}

static void place_body(sn_transfer *t) {
    const sn_plan *plan = t->plan;
    t->places[plan->hips] = SN_NOWHERE;
    sn_transfer_place(t, plan->placed, plan->placed_count);
    t->pelvis = sn_affine_point(t->to_body, sn_lerp(sn_node_place(t->matrices, plan->from_pelvis[0]),
                                                    sn_node_place(t->matrices, plan->from_pelvis[1]), 0.5));
    const sn_vec3 shift = sn_sub(t->pelvis, sn_lerp(t->places[plan->pelvis[0]], t->places[plan->pelvis[1]], 0.5));
    for (int i = 0; i < plan->placed_count; i++)
        t->places[plan->placed[i]] = sn_add(t->places[plan->placed[i]], shift);
}

void sn_transfer_turn(sn_transfer *transfer, const float *matrices) {
    const sn_plan *plan = transfer->plan;
    transfer->matrices = matrices;
    read_source(transfer);
    drive_links(transfer);
    if (plan->trunk_count && !plan->additive)
        aim_trunk(transfer);
    if (transfer->planting && plan->steadying > 0)
        steady_hips(transfer);
    if (plan->humanoid && plan->spread != 0 && !plan->additive)
        spread_arms(transfer);
    for (int i = 0; i < plan->twist_count; i++)
        spread_twist(transfer, &plan->twists[i]);
    drive_followers(transfer);
    place_body(transfer);
    if (plan->probe_count && !plan->additive)
        sn_transfer_ground(transfer);
}

static void place_root(sn_transfer *t) {
    const sn_plan *plan = t->plan;
    if (plan->root_parts & SINEW_ROOT_YAW) {
        const sn_quat hips = t->motions[plan->hips];
        t->yaw +=
            remainder(sn_twist_angle(hips, SN_UP) - t->yaw, 2 * SN_PI) * sn_smoothstep(sn_uprightness(hips), -0.2, 0.4);
        t->motions[plan->root] = sn_quat_about(SN_UP, t->yaw);
    }
    /* The parts are axes of model space. */
    const sn_quat facing = plan->to.stance.facing;
    const sn_vec3 travel = sn_rotate(facing, sn_sub(t->pelvis, sn_scale(SN_UP, plan->root_height)));
    const sn_vec3 taken = {plan->root_parts & SINEW_ROOT_X ? travel.x : 0,
                           plan->root_parts & SINEW_ROOT_Y ? travel.y : 0,
                           plan->root_parts & SINEW_ROOT_Z ? travel.z : 0};
    t->places[plan->root] = sn_add(plan->root_place, sn_unrotate(facing, taken));
}

/* From source `a` to `b`, as it would be without the motion of `a`. */
static sn_vec3 slide_of(const sn_transfer *t, const sn_link *link) {
    const sn_vec3 span = sn_sub(sn_node_place(t->matrices, link->b), sn_node_place(t->matrices, link->a));
    return sn_unrotate(t->from_motions[link->a], sn_affine_direction(t->to_body, span));
}

static void measure_from_rest(const sn_transfer *t) {
    for (int i = 0; i < t->plan->driven_count; i++) {
        const sinew_transform *rest = sinew_rig_node(t->plan->to.rig, t->plan->order[i])->rest;
        sinew_transform *local = &t->locals[i];
        const sn_quat turn = sn_quat_relative(sn_quat_load(t->neutral[i].rotation), sn_quat_load(local->rotation));
        sn_quat_store(local->rotation, sn_quat_multiply(sn_quat_load(rest->rotation), turn));
        for (int k = 0;
             k < 3 && (t->plan->links[t->plan->order[i]].travels || t->plan->links[t->plan->order[i]].slides); k++)
            local->translation[k] += rest->translation[k] - t->neutral[i].translation[k];
    }
}

void sn_transfer_finish(sn_transfer *transfer) {
    const sn_plan *plan = transfer->plan;
    if (plan->root >= 0)
        place_root(transfer);
    for (int i = 0; i < plan->driven_count; i++) {
        const int node = plan->order[i];
        const sn_link *link = &plan->links[node];
        const sn_quat above = transfer->motions[link->parent];
        const sn_quat turn = sn_quat_relative(above, transfer->motions[node]);
        sinew_transform *local = &transfer->locals[i];
        float rounded[4];
        sn_quat_store(rounded, turn);
        sn_sandwich_apply(local->rotation, &link->to_local, rounded);
        if (!link->travels && !link->slides)
            continue;
        const sn_vec3 offset =
            link->travels ? sn_unrotate(above, sn_sub(transfer->places[node], transfer->places[link->parent]))
                          : sn_add(link->offset, sn_sub(slide_of(transfer, link), transfer->slide_rests[node]));
        sn_vec3_store(local->translation, sn_affine_point(link->to_parent, offset));
    }
    if (transfer->neutral)
        measure_from_rest(transfer);
}

static void calibrate(sn_transfer *t) {
    const sn_plan *plan = t->plan;
    const sn_figure *figure = &plan->from;
    const sn_stance *stance = &t->stance;
    for (int i = 0; i < plan->read_count; i++) {
        const int node = plan->read[i];
        const sn_quat standing = sn_quat_multiply(stance->turns[node], sn_node_rotation(figure->rest, node));
        t->to_motion[node] = sn_sandwich_make(sn_quat_inverse(stance->facing), sn_quat_inverse(standing));
    }
    sinew_transform to_body;
    sn_vec3_store(to_body.translation, sn_scale(stance->origin, -plan->scale));
    sn_quat_store(to_body.rotation, sn_quat_inverse(stance->facing));
    sn_vec3_store(to_body.scale, (sn_vec3){plan->scale, plan->scale, plan->scale});
    sn_affine_from_transform(t->to_body, &to_body);
    t->turned = sn_dot(stance->facing.v, stance->facing.v) > 0;
    for (int i = 0; i < plan->leg_count; i++) {
        const sn_leg *leg = &plan->legs[i];
        if (leg->side < 0)
            t->levels[i] = sn_affine_point(t->to_body, sn_node_place(figure->rest, leg->from_foot)).y;
        else
            t->balls[i] = sn_scale(
                (sn_vec3){0, -stance->ankle_height, sn_stance_foot_length(stance, figure, leg->side)}, plan->scale);
    }
    for (int i = 0; i < plan->driven_count; i++) {
        const sn_link *link = &plan->links[plan->order[i]];
        t->locals[i] = *sinew_rig_node(plan->to.rig, plan->order[i])->rest;
        if (link->slides)
            t->slide_rests[plan->order[i]] = sn_scale(sn_stance_span(stance, figure, link->a, link->b), plan->scale);
    }
}

bool sn_transfer_create(sn_transfer *transfer, const sn_plan *plan, const sn_stance *stance, sn_arena *arena) {
    *transfer = (sn_transfer){.plan = plan, .planting = !plan->loose && plan->leg_count, .stance = *stance};
    transfer->to_motion = SN_TAKE(arena, sn_sandwich, plan->from.node_count);
    transfer->from_motions = SN_TAKE(arena, sn_quat, plan->from.node_count);
    transfer->motions = SN_TAKE(arena, sn_quat, plan->world + 1);
    transfer->places = SN_TAKE(arena, sn_vec3, plan->world + 1);
    transfer->slide_rests = SN_TAKE(arena, sn_vec3, plan->world);
    transfer->balls = SN_TAKE(arena, sn_vec3, plan->leg_count);
    transfer->levels = SN_TAKE(arena, double, plan->leg_count);
    transfer->bends = SN_TAKE(arena, sn_quat, 2 * plan->leg_count);
    transfer->treads = SN_TAKE(arena, sn_tread, plan->leg_count);
    transfer->locals = SN_TAKE(arena, sinew_transform, plan->driven_count);
    if (arena->failed)
        return false;
    transfer->motions[plan->world] = SN_NO_TURN;
    calibrate(transfer);
    if (plan->additive) {
        sn_transfer_turn(transfer, plan->from.rest);
        sn_transfer_finish(transfer);
        transfer->neutral = sn_arena_copy(arena, transfer->locals, (size_t)plan->driven_count, sizeof(sinew_transform));
    }
    return !arena->failed;
}
