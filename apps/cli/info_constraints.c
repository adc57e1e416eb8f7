/* A model's own constraints, in both forms of `sinew info`. */
#include "cli/info.h"

#include <sinew/enum.h>

void info_print_constraints(const sinew_model *model) {
    const sinew_graph *own = sinew_model_own(model);
    const int count = sinew_graph_constraint_count(own);
    if (count)
        printf("\nNode constraints, which \"constraints\": true turns on (%d)\n", count);
    for (int i = 0; i < count; i++) {
        const sinew_constraint_desc *desc = sinew_graph_constraint(own, i);
        printf("%5d  ", i);
        cli_print_text(stdout, desc->name);
        printf(": %s", sinew_enum_name(SINEW_ENUM_CONSTRAINT, (int)desc->type));
        if (desc->target_node) {
            printf(", following ");
            cli_print_text(stdout, desc->target_node);
        }
        printf("\n");
    }
}

void info_write_constraints(sinew_json_writer *writer, const sinew_model *model) {
    const sinew_graph *own = sinew_model_own(model);
    if (!sinew_graph_constraint_count(own))
        return;
    sinew_json_write_open(writer, "constraints", '[');
    for (int i = 0; i < sinew_graph_constraint_count(own); i++) {
        const sinew_constraint_desc *desc = sinew_graph_constraint(own, i);
        sinew_json_write_open(writer, NULL, '{');
        sinew_json_write_string(writer, "name", desc->name);
        sinew_json_write_string(writer, "type", sinew_enum_name(SINEW_ENUM_CONSTRAINT, (int)desc->type));
        sinew_json_write_number(writer, "node", sinew_rig_find_node(sinew_model_rig(model), desc->node, NULL));
        sinew_json_write_number(writer, "targetNode",
                                sinew_rig_find_node(sinew_model_rig(model), desc->target_node, NULL));
        sinew_json_write_close(writer, '}');
    }
    sinew_json_write_close(writer, ']');
}
