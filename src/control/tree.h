/* The weights in a state's blend tree. */
#ifndef SINEW_CONTROL_TREE_H
#define SINEW_CONTROL_TREE_H

#include "control/machine.h"

typedef struct sn_mix {
    double length;                          /* of one pass at speed 1 */
    double weights[SINEW_MAX_CHILDREN + 1]; /* by branch, multiplied down from the top */
} sn_mix;

void sn_weigh_tree(const sn_bound_state *state, const sn_parameter *parameters, sn_mix *mix);

static inline void sn_weigh(const sn_bound_state *state, const sn_control *control, sn_mix *mix) {
    mix->length = state->lengths[0];
    mix->weights[0] = 1;
    if (state->branch_count > 1)
        sn_weigh_tree(state, sn_parameters(control), mix);
}

/* The first of the heaviest leaves, or -1 if none has any weight. */
int sn_heaviest_leaf(const sn_bound_state *state, const sn_mix *mix);

#endif
