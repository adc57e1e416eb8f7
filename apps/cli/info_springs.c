/* A model's own springs, in both forms of `sinew info`. */
#include "cli/info.h"

static const sinew_springs_desc *springs_of(const sinew_model *model) {
    return sinew_graph_springs(sinew_model_own(model));
}

static int colliders_met(const sinew_springs_desc *springs, const sinew_spring_chain *chain) {
    return chain->picks_colliders ? chain->collider_count : springs->collider_count;
}

void info_print_springs(const sinew_model *model) {
    const sinew_springs_desc *springs = springs_of(model);
    if (springs)
        printf("\nSpring chains, which \"springs\": true turns on (%d)\n", springs->chain_count);
    for (int i = 0; springs && i < springs->chain_count; i++) {
        const sinew_spring_chain *chain = &springs->chains[i];
        const int colliders = colliders_met(springs, chain);
        printf("%5d  ", i);
        cli_print_text(stdout, chain->name);
        printf(": %d node%s, %d collider%s\n", chain->joint_count, chain->joint_count == 1 ? "" : "s", colliders,
               colliders == 1 ? "" : "s");
    }
}

void info_write_springs(sinew_json_writer *writer, const sinew_model *model) {
    const sinew_springs_desc *springs = springs_of(model);
    if (!springs)
        return;
    sinew_json_write_open(writer, "springs", '[');
    for (int i = 0; i < springs->chain_count; i++) {
        const sinew_spring_chain *chain = &springs->chains[i];
        sinew_json_write_open(writer, NULL, '{');
        sinew_json_write_string(writer, "name", chain->name);
        sinew_json_write_open(writer, "nodes", '[');
        for (int j = 0; j < chain->joint_count; j++)
            sinew_json_write_number(writer, NULL,
                                    sinew_rig_find_node(sinew_model_rig(model), chain->joints[j].node, NULL));
        sinew_json_write_close(writer, ']');
        sinew_json_write_number(writer, "colliders", colliders_met(springs, chain));
        sinew_json_write_close(writer, '}');
    }
    sinew_json_write_close(writer, ']');
}
