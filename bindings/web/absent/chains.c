/* In place of the solvers of IK chains, and of the constraints that make one node follow another. */
#include "animator/constraints.h"
#include "pose/solver.h"

sinew_status sn_bind_limits(sn_definition *definition, sn_constraint *chain, int root_bone, sinew_error *error) {
    (void)definition, (void)root_bone;
    if (chain->desc->type < SINEW_CONSTRAINT_CHAIN_IK)
        return SINEW_OK;
    return sn_fail(error, SINEW_ERROR_UNSUPPORTED, "for its type, import everything from 'sinew/full'");
}

/* Only one that has been bound leads to these. */

size_t sn_chain_scratch_size(int length) {
    (void)length;
    __builtin_trap();
}

void sn_solve_chain(sn_solver *solver, const sn_constraint *chain, const sn_goal *goal) {
    (void)solver, (void)chain, (void)goal;
    __builtin_trap();
}

void sn_solve_follower(sn_solver *solver, const sn_constraint *follower, double weight) {
    (void)solver, (void)follower, (void)weight;
    __builtin_trap();
}
