/* A model's own face, in both forms of `sinew info`. */
#include "cli/info.h"

static const char *gaze_type(const sinew_gaze_desc *gaze) {
    return gaze->by_expressions ? "expression" : "bone";
}

static int count_targets(const sinew_expression_desc *expression) {
    int count = 0;
    for (int i = 0; i < expression->bind_count; i++)
        count += expression->binds[i].target != NULL;
    return count;
}

static void print_override(sinew_override override, const char *group) {
    if (override != SINEW_OVERRIDE_NONE)
        printf(", %s %s", override == SINEW_OVERRIDE_BLOCK ? "blocks" : "fades", group);
}

void info_print_face(const sinew_model *model) {
    const sinew_graph *own = sinew_model_own(model);
    if (sinew_graph_expression_count(own))
        printf("\nExpressions, for \"setExpression\" (%d)\n", sinew_graph_expression_count(own));
    for (int i = 0; i < sinew_graph_expression_count(own); i++) {
        const sinew_expression_desc *expression = sinew_graph_expression(own, i);
        const int targets = count_targets(expression), properties = expression->bind_count - targets;
        printf("%5d  ", i);
        cli_print_text(stdout, expression->name);
        printf(": %d morph target%s", targets, targets == 1 ? "" : "s");
        if (properties)
            printf(", %d propert%s", properties, properties == 1 ? "y" : "ies");
        print_override(expression->override_blink, "blinking");
        print_override(expression->override_look_at, "looking");
        print_override(expression->override_mouth, "the mouth");
        puts(expression->binary ? ", binary" : "");
    }
    if (sinew_graph_gaze(own))
        printf("\nA gaze by %ss, for \"setGaze\"\n", gaze_type(sinew_graph_gaze(own)));
}

static void write_override(sinew_json_writer *writer, const char *key, sinew_override override) {
    if (override != SINEW_OVERRIDE_NONE)
        sinew_json_write_string(writer, key, override == SINEW_OVERRIDE_BLOCK ? "block" : "blend");
}

void info_write_face(sinew_json_writer *writer, const sinew_model *model) {
    const sinew_graph *own = sinew_model_own(model);
    if (sinew_graph_gaze(own))
        sinew_json_write_string(writer, "gaze", gaze_type(sinew_graph_gaze(own)));
    if (!sinew_graph_expression_count(own))
        return;
    sinew_json_write_open(writer, "expressions", '[');
    for (int i = 0; i < sinew_graph_expression_count(own); i++) {
        const sinew_expression_desc *expression = sinew_graph_expression(own, i);
        sinew_json_write_open(writer, NULL, '{');
        sinew_json_write_string(writer, "name", expression->name);
        sinew_json_write_number(writer, "targets", count_targets(expression));
        sinew_json_write_number(writer, "properties", expression->bind_count - count_targets(expression));
        sinew_json_write_boolean(writer, "binary", expression->binary);
        write_override(writer, "overrideBlink", expression->override_blink);
        write_override(writer, "overrideLookAt", expression->override_look_at);
        write_override(writer, "overrideMouth", expression->override_mouth);
        sinew_json_write_close(writer, '}');
    }
    sinew_json_write_close(writer, ']');
}
