/* Two-bone IK. It bends the limb in its own plane, swings it to the target and rolls it, so that a knee stays a hinge.
 */
#include "pose/solver.h"

/* The most that a limb without a pole rolls, for each radian that its target moves round it. */
#define FASTEST_ROLL 3.0
/* The cosine of 20 degrees. A target that has come further than that has been put there, and not moved. */
#define LONGEST_MOVE 0.94
/* The cosine of 120 degrees. Nearer its animated direction than that, a limb cannot begin to trail. */
#define BEHIND (-0.5)

typedef struct bending_joint {
    sn_quat rotation;
    sn_vec3 scale;
} bending_joint;

/* The limb is solved in its root's own frame: after that joint's animated rotation, and before its scale. */
typedef struct limb_shape {
    sn_space space; /* of the root's parent */
    sn_vec3 origin;
    bending_joint root, middle;
    sn_vec3 upper, whole;
    sn_vec3 lower; /* from the middle joint, in its parent's space */
} limb_shape;

SN_INLINE sn_vec3 stretch(sn_vec3 a, sn_vec3 scale) {
    return (sn_vec3){a.x * scale.x, a.y * scale.y, a.z * scale.z};
}

/* Zero if the scale has collapsed. */
SN_INLINE sn_vec3 shrink(sn_vec3 a, sn_vec3 scale) {
    return scale.x * scale.y * scale.z != 0 ? (sn_vec3){a.x / scale.x, a.y / scale.y, a.z / scale.z} : (sn_vec3){0};
}

/* The part of `a` at right angles to a unit axis, as a unit vector. False if there is next to none. */
SN_INLINE bool across(sn_vec3 a, sn_vec3 axis, sn_vec3 *side) {
    const sn_vec3 part = sn_sub(a, sn_scale(axis, sn_dot(a, axis)));
    const double squared = sn_dot(part, part);
    if (!(squared > 1e-10 * sn_dot(a, a)))
        return false;
    *side = sn_scale(part, 1 / sqrt(squared));
    return true;
}

/* The least turn between two directions, or where they are opposed a half turn about `normal`. Not normalised. */
SN_INLINE sn_quat turn_in_plane(sn_vec3 from, sn_vec3 to, sn_vec3 normal) {
    const double lengths = sqrt(sn_dot(from, from) * sn_dot(to, to));
    const double w = lengths + sn_dot(from, to);
    return w > 1e-11 * lengths ? (sn_quat){sn_cross(from, to), w} : lengths > 0 ? (sn_quat){normal, 0} : SN_NO_TURN;
}

/* Brings a point or a direction up through the twist joints that lie between two places in the chain, if any do. */
static SN_NOINLINE sn_vec3 bring_up(const sn_solver *solver, const int *chain, int top, int bottom, sn_vec3 a,
                                    bool point) {
    for (int i = bottom - 1; i > top; i--) {
        a = sn_rotate(sn_solver_rotation(solver, chain[i]), stretch(a, sn_solver_vector(solver, chain[i], SN_SCALE)));
        a = point ? sn_add(a, sn_solver_vector(solver, chain[i], SN_TRANSLATION)) : a;
    }
    return a;
}

/* From the joint at one place in the chain to a later one, in the first one's own space. */
SN_INLINE sn_vec3 bone(const sn_solver *solver, const int *chain, int top, int bottom) {
    const sn_vec3 last = sn_solver_vector(solver, chain[bottom], SN_TRANSLATION);
    return bottom > top + 1 ? bring_up(solver, chain, top, bottom, last, true) : last;
}

/* From the root's frame to the space of the middle joint's parent. */
SN_INLINE sn_vec3 for_middle(const sn_solver *solver, const sn_constraint *limb, const limb_shape *shape, sn_vec3 a) {
    a = shrink(a, shape->root.scale);
    for (int i = 1; i < limb->middle; i++)
        a = shrink(sn_rotate(sn_quat_inverse(sn_solver_rotation(solver, limb->chain[i])), a),
                   sn_solver_vector(solver, limb->chain[i], SN_SCALE));
    return a;
}

static sn_vec3 from_root(const limb_shape *shape, sn_vec3 point) {
    return sn_rotate(sn_quat_inverse(shape->root.rotation),
                     sn_sub(sn_space_point(&shape->space, point), shape->origin));
}

/* For a limb that does not say which way it bends. The side is fixed in the space of the root's parent. */
static SN_NOINLINE sn_vec3 some_side(const limb_shape *shape, sn_vec3 a) {
    return sn_rotate(sn_quat_inverse(shape->root.rotation), sn_perpendicular(sn_rotate(shape->root.rotation, a)));
}

/*
 * The least turn rolls ever faster as the target passes the point opposite the limb's animated direction, and no rule
 * without a memory can avoid some such point. So the roll is held to a rate, and trails behind until it has caught up.
 * This returns by how much. The goal changes only while it trails.
 */
static SN_NOINLINE double trail(sn_solver *solver, const sn_constraint *limb, sn_goal *goal, const limb_shape *shape,
                                sn_vec3 axis, sn_vec3 aim) {
    const sn_vec3 former = sn_vec3_load(goal->former_target);
    const sn_vec3 moved = sn_sub(sn_vec3_load(goal->target), former);
    if (sn_dot(moved, moved) == 0 || (goal->lag == 0 && sn_dot(former, former) == 0))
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

/* The turn that takes the limb from along `axis` to along `aim`. */
SN_INLINE sn_quat swing_for(sn_solver *solver, const sn_constraint *limb, sn_goal *goal, const limb_shape *shape,
                            sn_vec3 axis, sn_vec3 aim, sn_vec3 bend) {
    const double cosine = sn_dot(axis, aim);
    if (!goal->has_pole && cosine > BEHIND && goal->lag == 0)
        return (sn_quat){sn_cross(axis, aim), 1 + cosine};
    const sn_quat least = sn_quat_between(axis, aim);
    if (!goal->has_pole)
        return sn_quat_multiply(sn_quat_exp(sn_scale(aim, trail(solver, limb, goal, shape, axis, aim))), least);
    sn_vec3 side;
    if (!across(from_root(shape, sn_vec3_load(goal->pole)), aim, &side))
        return least;
    return sn_quat_multiply(turn_in_plane(sn_rotate(least, bend), side, aim), least);
}

/* Finds the local rotations of the root and the middle joint. They are not normalised. */
SN_INLINE void reach_for(sn_solver *solver, const sn_constraint *limb, sn_goal *goal, const limb_shape *shape,
                         sn_vec3 target, sn_quat *solved) {
    const sn_vec3 upper = shape->upper;
    const sn_vec3 wanted = from_root(shape, target);
    const double a = sn_length(upper);
    const double b = sn_length(sn_sub(shape->whole, upper));
    const double span = sn_length(shape->whole);
    const double far = sn_length(wanted);
    const sn_vec3 axis = span > 0 ? sn_scale(shape->whole, 1 / span) : some_side(shape, upper);
    const sn_vec3 aim = far > 0 ? sn_scale(wanted, 1 / far) : axis;
    sn_vec3 bend;
    if (!across(upper, axis, &bend) &&
        !(goal->has_pole && across(from_root(shape, sn_vec3_load(goal->pole)), axis, &bend)))
        bend = some_side(shape, axis);

    const double reach = sn_soft_reach(far, a + b, limb->desc->softness);
    const double distance = SN_MAX(reach, fabs(a - b));
    const double along = distance > 0 ? (a * a - b * b + distance * distance) / (2 * distance) : 0;
    const double aside = sqrt(SN_MAX(a * a - along * along, 0));
    const sn_vec3 normal = sn_cross(axis, bend);
    const sn_quat lift = turn_in_plane(upper, sn_add(sn_scale(axis, along), sn_scale(bend, aside)), normal);
    solved[0] = sn_quat_multiply(shape->root.rotation,
                                 sn_quat_multiply(swing_for(solver, limb, goal, shape, axis, aim, bend), lift));

    /* The lower bone's new direction, along and across the upper one. */
    const sn_vec3 reached =
        a > 0 ? sn_sub(sn_scale(upper, distance * along - a * a), sn_scale(sn_cross(normal, upper), distance * aside))
              : axis;
    sn_quat flex = turn_in_plane(shape->lower, for_middle(solver, limb, shape, reached), normal);
    if (flex.w == 0)
        flex.v = for_middle(solver, limb, shape, normal);
    solved[1] = sn_quat_multiply(flex, shape->middle.rotation);
}

SN_INLINE bending_joint read_joint(const sn_solver *solver, int node) {
    return (bending_joint){sn_solver_rotation(solver, node), sn_solver_vector(solver, node, SN_SCALE)};
}

SN_INLINE void measure(const sn_solver *solver, const sn_constraint *limb, limb_shape *shape) {
    const int *chain = limb->chain;
    shape->origin = sn_solver_vector(solver, chain[0], SN_TRANSLATION);
    shape->root = read_joint(solver, chain[0]);
    shape->middle = read_joint(solver, chain[limb->middle]);
    shape->upper = stretch(bone(solver, chain, 0, limb->middle), shape->root.scale);
    shape->lower = sn_rotate(shape->middle.rotation,
                             stretch(bone(solver, chain, limb->middle, limb->chain_length - 1), shape->middle.scale));
    const sn_vec3 lower =
        limb->middle > 1 ? bring_up(solver, chain, 0, limb->middle, shape->lower, false) : shape->lower;
    shape->whole = sn_add(shape->upper, stretch(lower, shape->root.scale));
}

void sn_solve_limb(sn_solver *solver, const sn_constraint *limb, sn_goal *goal) {
    const sn_vec3 target = sn_solver_target(solver, limb, goal);
    float wanted_axes[12];
    float kept_axes[12];
    const bool oriented = sn_solver_target_axes(solver, limb, goal, wanted_axes);
    limb_shape shape;
    if (!sn_space_of(&shape.space, sn_solver_matrix(solver, sn_chain_joint(solver, limb, -1))))
        return;
    measure(solver, limb, &shape);
    /* The end of a plain limb keeps its rotation by quaternions alone. */
    const bool kept = limb->desc->keep_rotation;
    const bool plain = limb->chain_length == 3 && sn_is_even(shape.root.scale) && sn_is_even(shape.middle.scale);
    if (kept && !plain)
        memcpy(kept_axes, sn_solver_matrix(solver, limb->end), sizeof kept_axes);

    sn_quat solved[2];
    reach_for(solver, limb, goal, &shape, target, solved);
    for (int i = 0; goal->weight < 1 && i < 2; i++)
        solved[i] =
            sn_part_way((i ? &shape.middle : &shape.root)->rotation, sn_quat_normalize(solved[i]), goal->weight);
    sn_solver_turn(solver, sn_chain_joint(solver, limb, 0), solved[0]);
    sn_solver_turn(solver, sn_chain_joint(solver, limb, limb->middle), solved[1]);
    if (kept && plain) {
        const sn_quat before = sn_quat_multiply(sn_quat_multiply(shape.root.rotation, shape.middle.rotation),
                                                sn_solver_rotation(solver, limb->end.node));
        sn_solver_turn(solver, limb->end,
                       sn_quat_multiply(sn_quat_inverse(sn_quat_multiply(solved[0], solved[1])), before));
    } else if (kept) {
        sn_solver_orient(solver, limb->end, kept_axes, 1);
    }
    if (oriented)
        sn_solver_orient(solver, limb->end, wanted_axes, goal->weight);
}
