/* A graph's constraints: adding one, and its part of the fingerprint. */
#include "asset/graph_builder.h"

sinew_status sinew_graph_add_constraint(sinew_graph_builder *builder, const sinew_constraint_desc *desc,
                                        sinew_error *error) {
    sinew_constraint_desc constraint;
    SN_TRY(SN_READ_DESC(&constraint, builder, desc, error));
    sinew_graph *graph = &builder->graph;
    if (!constraint.node)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a constraint needs a node");
    if (!constraint.name)
        constraint.name = constraint.node;
    SN_TRY(sn_check_new_name(&graph->constraint_names, SINEW_MAX_CONSTRAINTS, "constraint", constraint.name, error));
    SN_TRY(sn_check_enum("sinew_constraint_type", (int)constraint.type, SINEW_CONSTRAINT_SET_MODEL, error));
    SN_TRY(sn_check_floats("axis", constraint.axis, 3, error));
    SN_TRY(sn_check_not_negative("the angle limit", constraint.max_angle, error));
    sn_builder_keep(builder, &constraint.name);
    sn_builder_keep(builder, &constraint.node);
    sn_builder_keep(builder, &constraint.middle);
    sn_builder_keep(builder, &constraint.root);
    return sn_builder_append(builder, &graph->constraint_names, constraint.name, &graph->constraints, &constraint,
                             sizeof constraint, error);
}

uint64_t sn_hash_constraint(uint64_t hash, const sinew_constraint_desc *desc) {
    hash = sn_hash_string(sn_hash_string(sn_hash_string(hash, desc->node), desc->middle), desc->root);
    return SN_HASH_NUMBERS(hash, desc->type, desc->axis[0], desc->axis[1], desc->axis[2], desc->max_angle,
                           desc->keep_rotation);
}
