#include "pose/solver.h"

const float *sn_solver_matrix(sn_solver *solver, sn_joint joint) {
    sn_ancestor *line = solver->line;
    int depth = joint.depth;
    for (int node = joint.node; depth > solver->known || line[depth].node != node; depth--) {
        line[depth].node = node;
        node = solver->pose->rig->nodes[node].parent;
    }
    if (depth < joint.depth) {
        solver->known = joint.depth;
        solver->kernels->descend(solver->pose, line + depth, joint.depth - depth);
    }
    return line[joint.depth].matrix;
}

static void forget(sn_solver *solver, sn_joint joint) {
    if (joint.depth <= solver->known && solver->line[joint.depth].node == joint.node)
        solver->known = joint.depth - 1;
}

void sn_solver_set(sn_solver *solver, sn_joint joint, const sinew_transform *local) {
    sn_pose_set(solver->pose, joint.node, local);
    forget(solver, joint);
}

void sn_solver_turn(sn_solver *solver, sn_joint joint, sn_quat rotation) {
    const double squared = sn_quat_dot(rotation, rotation);
    if (!(squared > 0 && squared < INFINITY))
        return;
    rotation = sn_quat_scale(rotation, 1 / sqrt(squared));
    float *q = sn_pose_open_channel(solver->pose, joint.node, SN_ROTATION);
    q[0] = (float)rotation.v.x;
    q[SN_LANES] = (float)rotation.v.y;
    q[2 * SN_LANES] = (float)rotation.v.z;
    q[3 * SN_LANES] = (float)rotation.w;
    forget(solver, joint);
}

sn_vec3 sn_solver_target(sn_solver *solver, const sn_constraint *constraint, const sn_goal *goal) {
    const sn_vec3 target = sn_vec3_load(goal->target);
    return constraint->target.depth ? sn_affine_point(sn_solver_matrix(solver, constraint->target), target) : target;
}

bool sn_solver_target_axes(sn_solver *solver, const sn_constraint *constraint, const sn_goal *goal, float *matrix) {
    const float *q = goal->rotation;
    if (q[0] == 0 && q[1] == 0 && q[2] == 0 && q[3] == 0)
        return false;
    sn_affine_from_transform(matrix, &(sinew_transform){{0}, {q[0], q[1], q[2], q[3]}, {1, 1, 1}});
    sn_affine_multiply(matrix, sn_solver_matrix(solver, constraint->target), matrix);
    return true;
}

void sn_solver_orient(sn_solver *solver, sn_joint joint, const float *axes, double share) {
    const sn_joint parent = {solver->pose->rig->nodes[joint.node].parent, joint.depth - 1};
    sinew_transform local;
    sn_vec3_store(local.scale, sn_solver_vector(solver, joint.node, SN_SCALE));
    if (sn_local_below(sn_solver_matrix(solver, parent), axes, &local))
        sn_solver_turn(solver, joint,
                       sn_part_way(sn_solver_rotation(solver, joint.node), sn_quat_load(local.rotation), share));
}

sn_quat sn_part_way(sn_quat from, sn_quat to, double share) {
    return share >= 1 ? to : share == 0.5 ? sn_quat_blend(from, to, share) : sn_quat_slerp(from, to, share);
}

double sn_soft_reach(double distance, double length, double softness) {
    const double soft = softness * length;
    const double past = distance - (length - soft);
    if (!(past > 0))
        return distance;
    return soft > 0 ? length - soft + soft * past / sqrt(soft * soft + past * past) : length;
}
