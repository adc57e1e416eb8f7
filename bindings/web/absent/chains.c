/* In place of the solver of IK chains. The other constraints are all here. */
#include "animator/constraints.h"
#include "pose/solver.h"

sinew_status sn_bind_limits(sn_definition *definition, sn_constraint *chain, int root_bone, sinew_error *error) {
    (void)definition, (void)chain, (void)root_bone;
    return sn_fail(error, SINEW_ERROR_UNSUPPORTED, "for a chain of IK, import everything from 'sinew/full'");
}

/* Only a chain that has been bound leads to these. */

size_t sn_chain_scratch_size(int length) {
    (void)length;
    __builtin_trap();
}

void sn_solve_chain(sn_solver *solver, const sn_constraint *chain, const sn_goal *goal) {
    (void)solver, (void)chain, (void)goal;
    __builtin_trap();
}
