/* Look-at. Turning the chain moves the eye, so each joint looks again, and takes its share of what is left. */
#include "pose/solver.h"

/* The cosine of 70 degrees: nearer the vertical than that, a look that can let go also gives up being level. */
#define STEEP 0.342
/* Likewise from this much tilt on, which only a target behind it calls for. */
#define MOST_TILT (SN_PI * 2 / 3)

static const sn_vec3 up = {0, 1, 0};

/* From 0 at or below 0, smoothly to 1 at or above 1. */
static double ease(double t) {
    t = sn_clamp(t, 0, 1);
    return t * t * (3 - 2 * t);
}

/* Where to look, given unit directions in model space. */
static sn_vec3 look_towards(const sn_constraint *look, sn_vec3 animated, sn_vec3 target, double weight) {
    const double cosine = sn_dot(animated, target);
    const bool plain = weight == 1 && cosine >= look->release_cosine;
    if (plain && cosine >= look->limit_cosine)
        return target;
    const sn_vec3 side = sn_sub(target, sn_scale(animated, cosine));
    const double sine = sn_length(side);
    const sn_vec3 way =
        sine > 1e-7 || cosine > 0 ? sn_scale(side, sine > 0 ? 1 / sine : 0) : sn_perpendicular(animated);
    if (plain)
        return sn_add(sn_scale(animated, look->limit_cosine), sn_scale(way, look->limit_sine));
    const double needed = atan2(sine, cosine);
    double turn = SN_MIN(needed, look->limit) * weight;
    if (needed > look->release)
        turn *= ease((SN_PI - needed) / (SN_PI - look->release));
    return sn_add(sn_scale(animated, cos(turn)), sn_scale(way, sin(turn)));
}

/* Where a direction `side`, at right angles to `animated`, should point for the look to add no tilt. */
static sn_vec3 level_side(const sn_constraint *look, sn_vec3 animated, sn_vec3 wanted, sn_vec3 side) {
    const sn_quat least = sn_quat_between(animated, wanted);
    const sn_vec3 was_level = sn_cross(up, animated);
    const sn_vec3 is_level = sn_cross(up, wanted);
    double tilt = sn_angle_about(wanted, sn_rotate(least, was_level), is_level);
    if (look->release < SN_PI)
        tilt *= ease(sn_length(was_level) / STEEP) * ease(sn_length(is_level) / STEEP) *
                ease((SN_PI - fabs(tilt)) / (SN_PI - MOST_TILT));
    return sn_rotate(sn_quat_exp(sn_scale(wanted, tilt)), sn_rotate(least, side));
}

/* Follows a turn with the roll about `axis` that brings `from` nearest to `to`. */
static sn_quat roll_after(sn_quat turn, sn_vec3 axis, sn_vec3 from, sn_vec3 to) {
    axis = sn_unit_or(axis, axis);
    from = sn_cross(axis, sn_rotate(turn, from));
    return sn_quat_multiply(sn_quat_exp(sn_scale(axis, sn_angle_about(axis, from, sn_cross(axis, to)))), turn);
}

void sn_solve_look(sn_solver *solver, const sn_constraint *look, const sn_goal *goal) {
    const sn_vec3 target = sn_solver_target(solver, look, goal);
    const float *eye = sn_solver_matrix(solver, look->end);
    const sn_vec3 animated = sn_unit_or(sn_affine_direction(eye, look->axis), (sn_vec3){0});
    sn_space space;
    const bool level = look->desc->keep_level && sn_space_of(&space, eye);
    const sn_vec3 side = level ? sn_perpendicular(animated) : animated;
    const sn_vec3 own_side = level ? sn_space_direction(&space, side) : side;

    for (int i = 0; i < look->chain_length; i++) {
        if (!sn_space_of(&space, sn_solver_matrix(solver, sn_chain_joint(solver, look, i - 1))))
            continue;
        eye = sn_solver_matrix(solver, look->end);
        const sn_vec3 to_target = sn_unit_or(sn_sub(target, sn_affine_column(eye, 3)), animated);
        const sn_vec3 wanted = look_towards(look, animated, to_target, goal->weight);
        const sn_vec3 aim = sn_space_direction(&space, wanted);
        sn_quat turn = sn_quat_between(sn_space_direction(&space, sn_affine_direction(eye, look->axis)), aim);
        if (level)
            turn = roll_after(turn, aim, sn_space_direction(&space, sn_affine_direction(eye, own_side)),
                              sn_space_direction(&space, level_side(look, animated, wanted, side)));
        turn = sn_part_way(SN_NO_TURN, turn, 1.0 / (look->chain_length - i));
        sn_solver_turn(solver, sn_chain_joint(solver, look, i),
                       sn_quat_multiply(turn, sn_solver_rotation(solver, look->chain[i])));
    }
}
