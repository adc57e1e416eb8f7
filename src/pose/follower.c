/* Roll, aim and rotation constraints, as VRMC_node_constraint 1.0 defines them. Each starts from the node's rest. */
#include "pose/solver.h"

static sn_quat rest_of(const sn_solver *solver, int node) {
    return sn_quat_load(solver->pose->rig->nodes[node].rest->rotation);
}

static sn_quat rolled(const sn_solver *solver, const sn_constraint *follower, sn_quat rest) {
    const int source = follower->target.node;
    const sn_quat change =
        sn_quat_multiply(sn_solver_rotation(solver, source), sn_quat_inverse(rest_of(solver, source)));
    const sn_quat own = sn_quat_multiply(sn_quat_inverse(rest), sn_quat_multiply(change, rest));
    const sn_quat twist = {sn_scale(follower->axis, sn_dot(own.v, follower->axis)), own.w};
    return sn_quat_multiply(rest, sn_quat_normalize(twist));
}

static sn_quat aimed(sn_solver *solver, const sn_constraint *follower, sn_quat rest) {
    const sn_vec3 source = sn_affine_column(sn_solver_matrix(solver, follower->target), 3);
    sn_space space;
    if (!sn_space_of(&space, sn_solver_matrix(solver, sn_chain_joint(solver, follower, -1))))
        return rest;
    const sn_vec3 wanted =
        sn_sub(sn_space_point(&space, source), sn_solver_vector(solver, follower->end.node, SN_TRANSLATION));
    return sn_quat_multiply(sn_quat_between(sn_rotate(rest, follower->axis), wanted), rest);
}

static sn_quat turned(const sn_solver *solver, const sn_constraint *follower, sn_quat rest) {
    const int source = follower->target.node;
    return sn_quat_multiply(
        rest, sn_quat_multiply(sn_quat_inverse(rest_of(solver, source)), sn_solver_rotation(solver, source)));
}

void sn_solve_follower(sn_solver *solver, const sn_constraint *follower, double weight) {
    const sinew_constraint_type type = follower->desc->type;
    const sn_quat rest = rest_of(solver, follower->end.node);
    const sn_quat whole = type == SINEW_CONSTRAINT_ROLL  ? rolled(solver, follower, rest)
                          : type == SINEW_CONSTRAINT_AIM ? aimed(solver, follower, rest)
                                                         : turned(solver, follower, rest);
    sn_solver_turn(solver, follower->end, sn_part_way(rest, whole, weight));
}
