#include "take/explain.h"

#include <sinew/debug.h>
#include <sinew/enum.h>
#include <sinew/layer.h>

typedef struct explainer {
    const sinew_animator *animator;
    sinew_json_writer *writer;
} explainer;

static void write_decision(void *user, const sinew_decision *decision) {
    const explainer *self = user;
    const sinew_graph *graph = sinew_animator_graph(self->animator);
    const sinew_transition_desc *transition = sinew_graph_transition(graph, decision->layer, decision->transition);
    if (!transition)
        return;
    sinew_json_write_open(self->writer, NULL, '{');
    sinew_json_write_string(self->writer, "layer", sinew_layer_name(self->animator, decision->layer));
    sinew_json_write_string(self->writer, "from", transition->from);
    sinew_json_write_string(self->writer, "to", transition->to);
    const int to = sinew_layer_find_state(self->animator, decision->layer, transition->to, NULL);
    if (to >= 0 && sinew_graph_state(graph, decision->layer, to, NULL)->mirror)
        sinew_json_write_raw(self->writer, "mirror", "true");
    sinew_json_write_string(self->writer, "verdict", sinew_enum_name(SINEW_ENUM_VERDICT, (int)decision->verdict));
    sinew_json_write_string(self->writer, "reason", sinew_decision_reason(self->animator, decision).text);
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
