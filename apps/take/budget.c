#include "take/budget.h"

enum {
    MOST_REBUILT = 5000000,
    MOST_MASKED = 20000000,
    RIG_ITEMS_A_PART = 16 /* an edit only copies the pose, which is cheaper than building a part */
};

static double rig_size(const sinew_rig *rig) {
    double size = sinew_rig_node_count(rig) + sinew_rig_property_count(rig);
    for (int node = 0; node < sinew_rig_node_count(rig); node++)
        size += sinew_rig_node(rig, node)->target_count;
    return size;
}

static double graph_size(const sinew_graph *graph) {
    double size = sinew_graph_parameter_count(graph) + sinew_graph_constraint_count(graph);
    const int sets = sinew_graph_clip_set_count(graph);
    for (int i = 0; i < sets; i++)
        size += 1 + sinew_graph_clip_set(graph, i)->swap_count;
    for (int i = 0; i < sinew_graph_clip_events_count(graph); i++)
        size += 1 + sinew_graph_clip_events(graph, i)->event_count;
    for (int layer = 0; layer < sinew_graph_layer_count(graph); layer++) {
        const sinew_layer_desc *desc = sinew_graph_layer(graph, layer, NULL);
        size += 1 + desc->mask_count + desc->target_count;
        for (int i = 0; i < sinew_graph_group_count(graph, layer); i++)
            size += 1 + sinew_graph_group(graph, layer, i, NULL)->tag_count;
        for (int i = 0; i < sinew_graph_state_count(graph, layer); i++) {
            const sinew_state_desc *state = sinew_graph_state(graph, layer, i, NULL);
            size += state->tag_count +
                    (1.0 + sets) * (1 + sinew_graph_child_count(graph, layer, i) + state->variation_count);
        }
        for (int i = 0; i < sinew_graph_transition_count(graph, layer); i++)
            size += 1 + sinew_graph_transition(graph, layer, i)->condition_count;
    }
    return size;
}

bool take_afford_edit(take_loader *loader, const sinew_animator *animator, int edits_left, const sinew_json *at) {
    const double size = graph_size(sinew_animator_graph(animator)) + sinew_animator_clip_count(animator) +
                        rig_size(loader->rig) / RIG_ITEMS_A_PART;
    /* Counting ahead refuses a take that will pass the limit well before it does. */
    if (loader->rebuilt + size * edits_left <= MOST_REBUILT) {
        loader->rebuilt += size;
        return true;
    }
    sinew_form_report(
        &loader->form, at, SINEW_ERROR_LIMIT,
        "each added or removed layer, assignment and constraint rebuilds the graph, and this take's would pass the "
        "limit of %d parts rebuilt; put them in its \"graph\" instead",
        MOST_REBUILT);
    loader->form.stopped = true;
    return false;
}

bool take_afford_masks(take_loader *loader, const sinew_json *script) {
    int count = 0;
    for (int i = 0; i < sinew_json_count(script); i++) {
        const sinew_json *command = sinew_json_at(script, i);
        count +=
            sinew_json_type_of(sinew_json_get(command, "mask")) > SINEW_JSON_NULL || sinew_json_get(command, "pose");
    }
    const double size = rig_size(loader->rig);
    if (count * size <= MOST_MASKED)
        return true;
    sinew_form_report(&loader->form, script, SINEW_ERROR_LIMIT,
                      "the script has %d masks and poses, and the limit for a model of this size is %d", count,
                      (int)(MOST_MASKED / size));
    return false;
}
