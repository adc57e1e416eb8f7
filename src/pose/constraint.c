#include "pose/constraint.h"

#include "base/vector.h"

/*
 * Solving happens in the space of a node's parent, where turning the node is exact whatever the scales and mirrors
 * above it. A space that has collapsed to a plane or a point leaves the pose as it is.
 */
static bool parent_space(const sn_local_pose *pose, int node, float *from_model) {
    float to_model[12];
    sn_pose_matrix(pose, pose->rig->nodes[node].parent, to_model);
    return sn_affine_invert(from_model, to_model);
}

static sn_vec3 place_of(const sn_local_pose *pose, int node) {
    float matrix[12];
    sn_pose_matrix(pose, node, matrix);
    return sn_affine_column(matrix, 3);
}

static sn_quat rotation_of(const sn_local_pose *pose, int node) {
    const sinew_transform local = sn_pose_get(pose, node);
    return sn_quat_load(local.rotation);
}

static void set_rotation(sn_local_pose *pose, int node, sn_quat rotation) {
    sinew_transform local = sn_pose_get(pose, node);
    sn_quat_store(local.rotation, sn_quat_normalize(rotation));
    if (isfinite(sn_quat_dot(rotation, rotation)))
        sn_pose_set(pose, node, &local);
}

/* Turns a node by a share of the least turn between two model-space directions. */
static void swing(sn_local_pose *pose, int node, sn_vec3 from, sn_vec3 to, double share) {
    float space[12];
    if (!parent_space(pose, node, space))
        return;
    const sn_quat turn = sn_quat_between(sn_affine_direction(space, from), sn_affine_direction(space, to));
    set_rotation(pose, node, sn_quat_multiply(sn_quat_slerp(SN_NO_TURN, turn, share), rotation_of(pose, node)));
}

/* The part of `a` at right angles to a unit axis, as a unit vector; `fallback` if there is next to none. */
static sn_vec3 across(sn_vec3 a, sn_vec3 axis, sn_vec3 fallback) {
    const sn_vec3 side = sn_sub(a, sn_scale(axis, sn_dot(a, axis)));
    return sn_length(side) > 1e-5 * sn_length(a) ? sn_scale(side, 1 / sn_length(side)) : fallback;
}

static sn_vec3 unit(sn_vec3 a, sn_vec3 fallback) {
    return sn_length(a) > 0 ? sn_scale(a, 1 / sn_length(a)) : fallback;
}

/* Bends the limb in its own plane, swings it to the target, and rolls it to the pole, so that a knee stays a hinge. */
static void reach_for(const sn_constraint *limb, const sn_goal *goal, sn_local_pose *pose) {
    float space[12];
    if (!parent_space(pose, limb->root, space))
        return;
    const sn_vec3 model_root = place_of(pose, limb->root);
    const sn_vec3 upper = sn_affine_direction(space, sn_sub(place_of(pose, limb->middle), model_root));
    const sn_vec3 whole = sn_affine_direction(space, sn_sub(place_of(pose, limb->node), model_root));
    const sn_vec3 wanted = sn_affine_direction(space, sn_sub(sn_vec3_load(goal->transform.translation), model_root));
    const sn_vec3 pole = sn_affine_direction(space, sn_sub(sn_vec3_load(goal->pole), model_root));
    const double a = sn_length(upper);
    const double b = sn_length(sn_sub(whole, upper));
    const sn_vec3 axis = unit(whole, sn_perpendicular(upper));
    const sn_vec3 aim = unit(wanted, axis);
    const sn_vec3 bend =
        across(upper, axis, goal->has_pole ? across(pole, axis, sn_perpendicular(axis)) : sn_perpendicular(axis));

    const double distance = sn_clamp(sn_length(wanted), fabs(a - b), a + b);
    const double along = distance > 0 ? (a * a - b * b + distance * distance) / (2 * distance) : 0;
    const sn_vec3 knee = sn_add(sn_scale(axis, along), sn_scale(bend, sqrt(fmax(a * a - along * along, 0))));
    sn_quat turn = sn_quat_multiply(sn_quat_between(axis, aim), sn_quat_between(upper, knee));
    if (goal->has_pole) {
        const sn_vec3 facing = sn_rotate(sn_quat_between(axis, aim), bend);
        const sn_vec3 side = across(pole, aim, facing);
        const double roll = atan2(sn_dot(sn_cross(facing, side), aim), sn_dot(facing, side));
        turn = sn_quat_multiply(sn_quat_exp(sn_scale(aim, roll)), turn);
    }
    set_rotation(pose, limb->root, sn_quat_multiply(turn, rotation_of(pose, limb->root)));

    float to_model[12];
    sn_pose_matrix(pose, pose->rig->nodes[limb->root].parent, to_model);
    const sn_vec3 middle = place_of(pose, limb->middle);
    const sn_vec3 end = sn_add(model_root, sn_affine_direction(to_model, sn_scale(aim, distance)));
    swing(pose, limb->middle, sn_sub(place_of(pose, limb->node), middle), sn_sub(end, middle), 1);
}

static void two_bone_ik(const sn_constraint *limb, const sn_goal *goal, sn_local_pose *pose) {
    const int joints[2] = {limb->root, limb->middle};
    const sn_quat animated[2] = {rotation_of(pose, joints[0]), rotation_of(pose, joints[1])};
    float tip[12];
    sn_pose_matrix(pose, limb->node, tip);
    reach_for(limb, goal, pose);
    for (int i = 0; goal->weight < 1 && i < 2; i++)
        set_rotation(pose, joints[i], sn_quat_slerp(animated[i], rotation_of(pose, joints[i]), goal->weight));
    if (!limb->desc->keep_rotation)
        return;
    float parent[12];
    sn_pose_matrix(pose, pose->rig->nodes[limb->node].parent, parent);
    sinew_transform local = sn_pose_get(pose, limb->node);
    if (sn_local_below(parent, tip, &local))
        set_rotation(pose, limb->node, sn_quat_load(local.rotation));
}

static void look_at(const sn_constraint *constraint, const sn_goal *goal, sn_local_pose *pose) {
    const sn_vec3 axis = unit(sn_vec3_load(constraint->desc->axis), (sn_vec3){0, 0, 1});
    const double limit = constraint->desc->max_angle > 0 ? constraint->desc->max_angle : SN_PI;
    float eye[12];
    sn_pose_matrix(pose, constraint->node, eye);
    const sn_vec3 animated = sn_affine_direction(eye, axis);
    /* Turning the chain moves the eye, so each joint looks again, and takes its share of what is left. */
    for (int i = 0; i < constraint->chain_length; i++) {
        const sn_vec3 to_target = sn_sub(sn_vec3_load(goal->transform.translation), sn_affine_column(eye, 3));
        const sn_vec3 turn = sn_quat_log(sn_quat_between(animated, to_target));
        const double share = goal->weight * (sn_length(turn) > limit ? limit / sn_length(turn) : 1);
        const sn_vec3 wanted = sn_rotate(sn_quat_exp(sn_scale(turn, share)), animated);
        swing(pose, constraint->chain[i], sn_affine_direction(eye, axis), wanted, 1.0 / (constraint->chain_length - i));
        sn_pose_matrix(pose, constraint->node, eye);
    }
}

/* A chain set in model space turns by exactly its weight's share. A local transform blends as a layer does. */
static sinew_transform blend_transforms(sinew_transform from, const sinew_transform *to, double t, bool even) {
    sn_vec3_store(from.translation, sn_lerp(sn_vec3_load(from.translation), sn_vec3_load(to->translation), t));
    sn_vec3_store(from.scale, sn_lerp(sn_vec3_load(from.scale), sn_vec3_load(to->scale), t));
    sn_quat_store(from.rotation, (even && t < 1 ? sn_quat_slerp : sn_quat_blend)(sn_quat_load(from.rotation),
                                                                                 sn_quat_load(to->rotation), t));
    return from;
}

/* The nodes that have been set at a partial weight so far: by lane, that weight, and where 1 would have put them. */
typedef struct partly_set {
    float *weights;
    sn_tile *wanted;
    bool any;
} partly_set;

/*
 * The parent's matrix that a model-space goal of this weight is measured from. Each ancestor counts as set by its own
 * weight over this one, so equal weights blend between two whole poses, and a weight of 1 lands on its goal.
 */
static void parent_for_goal(const sn_local_pose *pose, const partly_set *set, int node, double weight, float *matrix) {
    sn_affine_identity(matrix);
    while ((node = pose->rig->nodes[node].parent) >= 0) {
        const int lane = pose->rig->lanes[node];
        const double own = set->any ? set->weights[lane] : 0;
        sinew_transform local = sn_pose_get(pose, node);
        if (own > 0 && own < 1) {
            const sinew_transform wanted = sn_lane_get(set->wanted, lane);
            local = blend_transforms(local, &wanted, (fmin(own / weight, 1) - own) / (1 - own), true);
        }
        float own_matrix[12];
        sn_affine_from_transform(own_matrix, &local);
        sn_affine_multiply(matrix, own_matrix, matrix);
    }
}

static void set_transform(const sn_constraint *constraint, const sn_goal *goal, sn_local_pose *pose, partly_set *set) {
    sinew_transform local = sn_pose_get(pose, constraint->node);
    sinew_transform wanted = goal->transform;
    const bool model_space = constraint->desc->type == SINEW_CONSTRAINT_SET_MODEL;
    if (model_space) {
        float parent[12];
        float matrix[12];
        parent_for_goal(pose, set, constraint->node, goal->weight, parent);
        sn_affine_from_transform(matrix, &goal->transform);
        wanted = local;
        if (!sn_local_below(parent, matrix, &wanted))
            return;
    }
    local = blend_transforms(local, &wanted, goal->weight, model_space);
    sn_pose_set(pose, constraint->node, &local);
    if (!set->any && goal->weight < 1)
        memset(set->weights, 0, (size_t)pose->rig->node_count * sizeof *set->weights);
    set->any |= goal->weight < 1;
    set->weights[pose->rig->lanes[constraint->node]] = goal->weight;
    sn_lane_set(set->wanted, pose->rig->lanes[constraint->node], &wanted);
}

void sn_constraints_apply(const sn_constraint *constraints, const sn_goal *goals, int count, sn_local_pose *pose,
                          const sn_pose_scratch *scratch) {
    partly_set set = {scratch->covers, scratch->sums, false};
    for (int i = 0; i < count; i++) {
        if (!(goals[i].weight > 0))
            continue;
        if (constraints[i].desc->type == SINEW_CONSTRAINT_TWO_BONE_IK)
            two_bone_ik(&constraints[i], &goals[i], pose);
        else if (constraints[i].desc->type == SINEW_CONSTRAINT_LOOK_AT)
            look_at(&constraints[i], &goals[i], pose);
        else
            set_transform(&constraints[i], &goals[i], pose, &set);
    }
}
