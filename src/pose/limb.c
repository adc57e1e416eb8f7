/* Two-bone IK. It bends the limb in its own plane, swings it to the target and rolls it, so that a knee stays a hinge.
 */
#include "pose/solver.h"

/* The most that a limb without a pole rolls, for each radian that its target moves round it. */
#define FASTEST_ROLL 3.0
/* The cosine of 20 degrees. A target that has come further than that has been put there, and not moved. */
#define LONGEST_MOVE 0.94

/* The limb in the space of its root's parent, from its root. */
typedef struct limb_shape {
    sn_space space;
    sn_vec3 root, upper, whole;
    sn_vec3 lower; /* from the middle joint, in its own parent's space */
} limb_shape;

/* The part of `a` at right angles to a unit axis, as a unit vector. False if there is next to none. */
static bool across(sn_vec3 a, sn_vec3 axis, sn_vec3 *side) {
    const sn_vec3 part = sn_sub(a, sn_scale(axis, sn_dot(a, axis)));
    const double squared = sn_dot(part, part);
    if (!(squared > 1e-10 * sn_dot(a, a)))
        return false;
    *side = sn_scale(part, 1 / sqrt(squared));
    return true;
}

/* The least turn between two directions, or where they are opposed a half turn about `normal`. Not normalised. */
static sn_quat turn_in_plane(sn_vec3 from, sn_vec3 to, sn_vec3 normal) {
    const double lengths = sqrt(sn_dot(from, from) * sn_dot(to, to));
    const double w = lengths + sn_dot(from, to);
    return w > 1e-11 * lengths ? (sn_quat){sn_cross(from, to), w} : lengths > 0 ? (sn_quat){normal, 0} : SN_NO_TURN;
}

/* From the joint at one place in the chain to a later one, in the space of the first one's parent. */
static sn_vec3 bone(const sn_solver *solver, const int *chain, int first, int last) {
    sn_vec3 span = {0, 0, 0};
    for (int i = last; i > first; i--)
        span = sn_solver_lift(solver, chain[i - 1], sn_add(span, sn_solver_vector(solver, chain[i], SN_TRANSLATION)));
    return span;
}

static sn_vec3 from_root(const limb_shape *shape, sn_vec3 point) {
    return sn_sub(sn_space_point(&shape->space, point), shape->root);
}

/*
 * The least turn rolls ever faster as the target passes the point opposite the limb's animated direction, and no rule
 * without a memory can avoid some such point. So the roll is held to a rate, and trails behind until it has caught up.
 * This returns by how much. The goal changes only while it trails.
 */
static double trail(sn_solver *solver, const sn_constraint *limb, sn_goal *goal, const limb_shape *shape, sn_vec3 axis,
                    sn_vec3 aim) {
    const sn_vec3 former = sn_vec3_load(goal->former_target);
    const sn_vec3 moved = sn_sub(sn_vec3_load(goal->target), former);
    if (sn_dot(moved, moved) == 0 || (goal->lag == 0 && (sn_dot(axis, aim) > -0.5 || sn_dot(former, former) == 0)))
        return goal->lag;
    const sn_vec3 was =
        sn_unit_or(from_root(shape, sn_affine_point(sn_solver_matrix(solver, limb->target), former)), aim);
    if (goal->lag == 0 && sn_dot(was, aim) < LONGEST_MOVE)
        return 0;
    const sn_quat carried = sn_quat_multiply(sn_quat_between(was, aim), sn_quat_between(axis, was));
    const sn_quat apart = sn_quat_multiply(carried, sn_quat_inverse(sn_quat_between(axis, aim)));
    const double behind = remainder(goal->lag + 2 * atan2(sn_dot(apart.v, aim), apart.w), 2 * SN_PI);
    const double left = fabs(behind) - FASTEST_ROLL * atan2(sn_length(sn_cross(was, aim)), sn_dot(was, aim));
    if (left > 0 || goal->lag != 0) {
        goal->lag = left > 0 ? (float)copysign(left, behind) : 0;
        memcpy(goal->former_target, goal->target, sizeof goal->target);
    }
    return goal->lag;
}

/* A direction in the space of the parent of a chain's first joint, in that of a later one. Zero if that has collapsed.
 */
static sn_vec3 lower(const sn_solver *solver, const int *chain, int place, sn_vec3 a) {
    for (int i = 0; i < place; i++) {
        const sn_vec3 scale = sn_solver_vector(solver, chain[i], SN_SCALE);
        a = sn_rotate(sn_quat_inverse(sn_solver_rotation(solver, chain[i])), a);
        a = scale.x * scale.y * scale.z != 0 ? (sn_vec3){a.x / scale.x, a.y / scale.y, a.z / scale.z} : (sn_vec3){0};
    }
    return a;
}

static void reach_for(sn_solver *solver, const sn_constraint *limb, sn_goal *goal, const limb_shape *shape,
                      sn_vec3 target) {
    const sn_vec3 upper = shape->upper;
    const sn_vec3 wanted = from_root(shape, target);
    const sn_vec3 pole = goal->has_pole ? from_root(shape, sn_vec3_load(goal->pole)) : (sn_vec3){0};
    const double a = sn_length(upper);
    const double b = sn_length(sn_sub(shape->whole, upper));
    const double span = sn_length(shape->whole);
    const sn_vec3 axis = span > 0 ? sn_scale(shape->whole, 1 / span) : sn_perpendicular(upper);
    const sn_vec3 aim = sn_unit_or(wanted, axis);
    sn_vec3 bend;
    if (!across(upper, axis, &bend) && !across(pole, axis, &bend))
        bend = sn_perpendicular(axis);

    const double reach = sn_soft_reach(sn_length(wanted), a + b, limb->desc->softness);
    const double distance = SN_MAX(reach, fabs(a - b));
    const double along = distance > 0 ? (a * a - b * b + distance * distance) / (2 * distance) : 0;
    const sn_vec3 knee = sn_add(sn_scale(axis, along), sn_scale(bend, sqrt(SN_MAX(a * a - along * along, 0))));
    sn_quat swing = sn_quat_between(axis, aim);
    sn_vec3 side;
    if (goal->has_pole && across(pole, aim, &side))
        swing = sn_quat_multiply(sn_quat_normalize(turn_in_plane(sn_rotate(swing, bend), side, aim)), swing);
    const double lag = goal->has_pole ? 0 : trail(solver, limb, goal, shape, axis, aim);
    if (lag != 0)
        swing = sn_quat_multiply(sn_quat_exp(sn_scale(aim, lag)), swing);

    const int *chain = limb->chain;
    const sn_vec3 normal = sn_cross(axis, bend);
    const sn_quat turn = sn_quat_multiply(swing, turn_in_plane(upper, knee, normal));
    sn_solver_turn(solver, sn_chain_joint(solver, limb, 0),
                   sn_quat_multiply(turn, sn_solver_rotation(solver, chain[0])));

    const sn_vec3 reached = lower(solver, chain, limb->middle, sn_sub(sn_scale(aim, distance), sn_rotate(swing, knee)));
    sn_quat flex = turn_in_plane(shape->lower, reached, (sn_vec3){0});
    if (flex.w == 0)
        flex.v = lower(solver, chain, limb->middle, sn_rotate(swing, normal));
    sn_solver_turn(solver, sn_chain_joint(solver, limb, limb->middle),
                   sn_quat_multiply(flex, sn_solver_rotation(solver, chain[limb->middle])));
}

void sn_solve_limb(sn_solver *solver, const sn_constraint *limb, sn_goal *goal) {
    const int *chain = limb->chain;
    const sn_vec3 target = sn_solver_target(solver, limb, goal);
    float wanted_axes[12];
    float kept_axes[12];
    const bool oriented = sn_solver_target_axes(solver, limb, goal, wanted_axes);
    limb_shape shape;
    if (!sn_space_of(&shape.space, sn_solver_matrix(solver, sn_chain_joint(solver, limb, -1))))
        return;
    if (limb->desc->keep_rotation)
        memcpy(kept_axes, sn_solver_matrix(solver, limb->end), sizeof kept_axes);
    shape.root = sn_solver_vector(solver, chain[0], SN_TRANSLATION);
    shape.upper = bone(solver, chain, 0, limb->middle);
    shape.whole = shape.lower = bone(solver, chain, limb->middle, limb->chain_length - 1);
    for (int i = limb->middle; i-- > 0;)
        shape.whole = sn_solver_lift(solver, chain[i], shape.whole);
    shape.whole = sn_add(shape.whole, shape.upper);

    const sn_joint joints[2] = {sn_chain_joint(solver, limb, 0), sn_chain_joint(solver, limb, limb->middle)};
    const sn_quat animated[2] = {sn_solver_rotation(solver, joints[0].node),
                                 sn_solver_rotation(solver, joints[1].node)};
    reach_for(solver, limb, goal, &shape, target);
    for (int i = 0; goal->weight < 1 && i < 2; i++)
        sn_solver_turn(solver, joints[i],
                       sn_part_way(animated[i], sn_solver_rotation(solver, joints[i].node), goal->weight));
    if (limb->desc->keep_rotation)
        sn_solver_orient(solver, limb->end, kept_axes, 1);
    if (oriented)
        sn_solver_orient(solver, limb->end, wanted_axes, goal->weight);
}
