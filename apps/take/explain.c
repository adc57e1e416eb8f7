#include "take/explain.h"

#include <sinew/enum.h>
#include <sinew/layer.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct explainer {
    const sinew_animator *animator;
    sinew_json_writer *writer;
} explainer;

typedef struct number_text {
    char text[SINEW_JSON_NUMBER_CAPACITY];
} number_text;

static number_text print_value(sinew_parameter_type type, double value) {
    number_text number;
    if (type == SINEW_PARAMETER_FLOAT)
        sinew_json_print_float((float)value, number.text);
    else if (type == SINEW_PARAMETER_INTEGER)
        sinew_json_print_number(value, number.text);
    else
        snprintf(number.text, sizeof number.text, "%s", value != 0 ? "true" : "false");
    return number;
}

static number_text print_progress(double progress) {
    number_text number;
    sinew_json_print_number(round(progress * 1000) / 1000, number.text);
    return number;
}

void take_print_condition(const sinew_condition *condition, sinew_parameter_type type, char *buffer, size_t capacity) {
    static const char *const operators[] = {"==", "!=", "<", "<=", ">", ">="};
    snprintf(buffer, capacity, "%.200s %s %s", condition->parameter, operators[condition->predicate],
             print_value(type, condition->value).text);
}

static void print_reason(const sinew_animator *animator, const sinew_transition_desc *transition,
                         const sinew_decision *decision, char *buffer, size_t capacity) {
    static const char *const plain[] = {[SINEW_VERDICT_TAKEN] = "it is the first candidate that is open",
                                        [SINEW_VERDICT_SELF] = "it leads to the active state, and lacks \"toSelf\"",
                                        [SINEW_VERDICT_FADING] =
                                            "a cross-fade is running, whose \"interruptionSource\" leaves it out",
                                        [SINEW_VERDICT_OUTRANKED] = "an earlier candidate was taken",
                                        [SINEW_VERDICT_PAUSED] = "the layer is paused"};
    if (decision->verdict == SINEW_VERDICT_CONDITION) {
        const sinew_condition *condition = &transition->conditions[decision->condition];
        char needed[256];
        const int parameter = sinew_animator_find_parameter(animator, condition->parameter, NULL);
        const sinew_parameter_type type = sinew_graph_parameter(sinew_animator_graph(animator), parameter)->type;
        take_print_condition(condition, type, needed, sizeof needed);
        snprintf(buffer, capacity, "it needs %s, and %.200s is %s", needed, condition->parameter,
                 print_value(type, decision->value).text);
    } else if (decision->verdict == SINEW_VERDICT_WAITING || decision->verdict == SINEW_VERDICT_MISSED) {
        snprintf(
            buffer, capacity, "its exit time of %s %s; the progress is %s", print_progress(transition->exit_time).text,
            decision->verdict == SINEW_VERDICT_WAITING ? "is still to come" : "has passed, and will not come again",
            print_progress(decision->progress).text);
    } else {
        snprintf(buffer, capacity, "%s", plain[decision->verdict]);
    }
}

static void write_decision(void *user, const sinew_decision *decision) {
    const explainer *self = user;
    const sinew_graph *graph = sinew_animator_graph(self->animator);
    const sinew_transition_desc *transition = sinew_graph_transition(graph, decision->layer, decision->transition);
    if (!transition)
        return;
    char reason[600];
    print_reason(self->animator, transition, decision, reason, sizeof reason);
    sinew_json_write_open(self->writer, NULL, '{');
    sinew_json_write_string(self->writer, "layer", sinew_layer_name(self->animator, decision->layer));
    sinew_json_write_string(self->writer, "from", transition->from);
    sinew_json_write_string(self->writer, "to", transition->to);
    const int to = sinew_layer_find_state(self->animator, decision->layer, transition->to, NULL);
    if (to >= 0 && sinew_graph_state(graph, decision->layer, to, NULL)->mirror)
        sinew_json_write_raw(self->writer, "mirror", "true");
    sinew_json_write_string(self->writer, "verdict", sinew_enum_name(SINEW_ENUM_VERDICT, (int)decision->verdict));
    sinew_json_write_string(self->writer, "reason", reason);
    sinew_json_write_float(self->writer, "time", (float)decision->time);
    sinew_json_write_close(self->writer, '}');
}

sinew_status take_explain_update(sinew_animator *animator, double dt, sinew_json_writer *writer, sinew_error *error) {
    sinew_json_write_open(writer, NULL, '[');
    const sinew_status status =
        sinew_animator_explain(animator, dt, write_decision, &(explainer){animator, writer}, error);
    sinew_json_write_close(writer, ']');
    return status;
}
