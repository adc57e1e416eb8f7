/* Turning on the constraints that a model came with. */
#include "animator/animator.h"

static sinew_status add_missing(sinew_graph_builder *builder, const void *own, sinew_error *error) {
    for (int i = 0; i < sinew_graph_constraint_count(own); i++) {
        const sinew_constraint_desc *desc = sinew_graph_constraint(own, i);
        if (sn_names_find(&builder->graph.constraint_names, desc->name) < 0)
            SN_TRY(sinew_graph_add_constraint(builder, desc, error));
    }
    return SINEW_OK;
}

sinew_status sinew_animator_add_own_constraints(sinew_animator *animator, sinew_error *error) {
    return sn_animator_edit(animator, add_missing, sinew_model_own(sinew_animator_model(animator)), error);
}
