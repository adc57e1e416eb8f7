/*
 * What the constraints share. Each solves in the space of a node's parent, where turning the node is exact whatever the
 * scales and mirrors above it. A space that has collapsed to a plane or a point leaves the pose as it is.
 */
#ifndef SINEW_POSE_SOLVER_H
#define SINEW_POSE_SOLVER_H

#include "pose/constraint.h"
#include "pose/space.h"

/* It keeps the model-space matrices of one line of descent, as the next constraint mostly needs the same ones. */
typedef struct sn_solver {
    const sn_pose_kernels *kernels;
    sn_local_pose *pose;
    sn_ancestor *line; /* by depth */
    int known;         /* the depth down to which those are right */
    void *links;       /* for sn_solve_chain() */
} sn_solver;

/* A joint's model-space matrix. It lasts until the next call. */
const float *sn_solver_matrix(sn_solver *solver, sn_joint joint);
void sn_solver_set(sn_solver *solver, sn_joint joint, const sinew_transform *local);
/* Sets a joint's local rotation, normalised, unless it is not finite. */
void sn_solver_turn(sn_solver *solver, sn_joint joint, sn_quat rotation);
/* A goal's target in model space. */
sn_vec3 sn_solver_target(sn_solver *solver, const sn_constraint *constraint, const sn_goal *goal);
/* The same for its rotation, as a matrix. False if it has none. */
bool sn_solver_target_axes(sn_solver *solver, const sn_constraint *constraint, const sn_goal *goal, float *matrix);
/* Turns a joint by a share of the way to the axes of a model-space matrix. */
void sn_solver_orient(sn_solver *solver, sn_joint joint, const float *axes, double share);

void sn_solve_limb(sn_solver *solver, const sn_constraint *limb, sn_goal *goal);
void sn_solve_look(sn_solver *solver, const sn_constraint *look, const sn_goal *goal);
void sn_solve_chain(sn_solver *solver, const sn_constraint *chain, const sn_goal *goal);
size_t sn_chain_scratch_size(int length);
/* The three types that follow another node. */
void sn_solve_follower(sn_solver *solver, const sn_constraint *follower, double weight);

/* The joint at a place in a constraint's chain. Place -1 is the parent of the first. */
static inline sn_joint sn_chain_joint(const sn_solver *solver, const sn_constraint *constraint, int place) {
    const int node = place < 0 ? solver->pose->rig->nodes[constraint->chain[0]].parent : constraint->chain[place];
    return (sn_joint){node, constraint->end.depth - (constraint->chain_length - 1 - place)};
}

static inline sn_quat sn_solver_rotation(const sn_solver *solver, int node) {
    const float *q = sn_pose_channel(solver->pose, node, SN_ROTATION);
    return (sn_quat){{q[0], q[SN_LANES], q[2 * SN_LANES]}, q[3 * SN_LANES]};
}

/* Its translation or scale. */
static inline sn_vec3 sn_solver_vector(const sn_solver *solver, int node, int channel) {
    const float *v = sn_pose_channel(solver->pose, node, channel);
    return (sn_vec3){v[0], v[SN_LANES], v[2 * SN_LANES]};
}

static inline sn_vec3 sn_unit_or(sn_vec3 a, sn_vec3 fallback) {
    const double length = sn_length(a);
    return length > 0 ? sn_scale(a, 1 / length) : fallback;
}

/* The signed angle about a unit axis from one direction to another, which are at right angles to it. */
static inline double sn_angle_about(sn_vec3 axis, sn_vec3 from, sn_vec3 to) {
    return atan2(sn_dot(sn_cross(from, to), axis), sn_dot(from, to));
}

/* A share of the shorter way from one rotation to another. */
sn_quat sn_part_way(sn_quat from, sn_quat to, double share);
/* How far a limb reaches for a target at `distance`: it eases into its `length` over the last `softness` of that. */
double sn_soft_reach(double distance, double length, double softness);

#endif
