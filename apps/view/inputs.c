/* The controls for parameters, expressions and morph targets. */
#include "view/panels.h"

#include "view/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct range {
    float low, high;
} range;

static void widen(range *span, double value) {
    span->low = fminf(span->low, (float)value);
    span->high = fmaxf(span->high, (float)value);
}

static bool same(const char *a, const char *b) {
    return a && strcmp(a, b) == 0;
}

static void widen_by_trees(range *span, const sinew_graph *graph, int layer, const char *name) {
    for (int state = 0; state < sinew_graph_state_count(graph, layer); state++) {
        const sinew_state_desc *top = sinew_graph_state(graph, layer, state, NULL);
        if (same(top->speed_parameter, name)) {
            widen(span, -2);
            widen(span, 2);
        }
        for (int child = 0; child < sinew_graph_child_count(graph, layer, state); child++) {
            int parent = -1;
            const float *point = sinew_graph_child(graph, layer, state, child, &parent, NULL)->point;
            const sinew_child_desc *tree = sinew_graph_child(graph, layer, state, parent, NULL, NULL);
            if (same(tree ? tree->parameter_x : top->parameter_x, name))
                widen(span, point[0]);
            if (same(tree ? tree->parameter_y : top->parameter_y, name))
                widen(span, point[1]);
        }
    }
}

/* What matters to the graph: every point of a tree, and both sides of every condition. */
static range useful_range(const sinew_graph *graph, const sinew_parameter_desc *parameter) {
    range span = {0, 1};
    widen(&span, parameter->value);
    for (int layer = 0; layer < sinew_graph_layer_count(graph); layer++) {
        widen_by_trees(&span, graph, layer, parameter->name);
        for (int i = 0; i < sinew_graph_transition_count(graph, layer); i++) {
            const sinew_transition_desc *transition = sinew_graph_transition(graph, layer, i);
            for (int j = 0; j < transition->condition_count; j++) {
                const sinew_condition *condition = &transition->conditions[j];
                if (same(condition->parameter, parameter->name))
                    widen(&span, 1.25 * condition->value);
            }
        }
    }
    const float most = 1e30F; /* a slider cannot span every float */
    return (range){fmaxf(span.low, -most), fminf(span.high, most)};
}

/* Whether the user changed `*value`. */
static bool show_value(const sinew_graph *graph, const sinew_parameter_desc *parameter, double *value) {
    if (parameter->type == SINEW_PARAMETER_INTEGER)
        return ui_whole_number("value", value);
    bool on = *value != 0;
    float number = (float)*value;
    bool changed = false;
    if (parameter->type == SINEW_PARAMETER_BOOLEAN) {
        changed = ui_checkbox("value", "", &on);
    } else {
        const range span = useful_range(graph, parameter);
        changed = ui_slider("value", &number, span.low, span.high, "%.2f", 0);
    }
    *value = parameter->type == SINEW_PARAMETER_BOOLEAN ? on : (double)number;
    return changed;
}

void panels_show_parameters(panels *self) {
    sinew_animator *animator = session_animator(self->playing);
    const sinew_graph *graph = sinew_animator_graph(animator);
    ui_push_id("parameter");
    for (int i = 0; i < sinew_graph_parameter_count(graph); i++) {
        if (!ui_row_visible())
            continue;
        const sinew_parameter_desc *parameter = sinew_graph_parameter(graph, i);
        edit change = {.kind = EDIT_PARAMETER, .name = parameter->name, .value = sinew_animator_parameter(animator, i)};
        ui_push_id(parameter->name);
        ui_caption(parameter->name);
        if (parameter->type != SINEW_PARAMETER_TRIGGER) {
            if (show_value(graph, parameter, &change.value))
                session_edit(self->playing, &change, 0);
        } else if (ui_button("value", change.value != 0 ? "Waiting" : "Fire", 4.8F)) {
            sinew_animator_set_parameter(animator, i, change.value == 0, NULL);
            session_touch(self->playing);
        }
        ui_pop_id();
    }
    ui_pop_id();
}

void panels_show_expressions(panels *self) {
    ui_push_id("expression");
    for (int i = 0; i < sinew_animator_expression_count(session_animator(self->playing)); i++) {
        if (!ui_row_visible())
            continue;
        const sinew_animator *animator = session_animator(self->playing);
        const char *name = sinew_animator_expression(animator, i)->name;
        float value = sinew_animator_expression_value(animator, i);
        ui_push_id(name);
        ui_caption(name);
        if (ui_slider("value", &value, 0, 1, "%.2f", 0))
            session_edit(self->playing, &(edit){.kind = EDIT_EXPRESSION, .name = name, .value = value}, 0);
        ui_pop_id();
    }
    ui_pop_id();
}

void panels_list_targets(panels *self) {
    const sinew_animator *animator = session_animator(self->playing);
    const sinew_rig *rig = panels_rig(self);
    const int most = sinew_rig_value_count(rig);
    bool *listed = memset(view_resize(NULL, most, sizeof *listed), 0, (size_t)most * sizeof *listed);
    self->targets = view_resize(self->targets, most, sizeof *self->targets);
    self->target_count = 0;
    for (int node = 0; node < sinew_rig_node_count(rig); node++) {
        const sinew_node_desc *desc = sinew_rig_node(rig, node);
        for (int target = 0; target < desc->target_count; target++) {
            const int name = sinew_animator_find_target_name(animator, desc->target_names[target], NULL);
            if (name >= 0 && name < most && !listed[name]) {
                listed[name] = true;
                self->targets[self->target_count++] = (target_row){node, target};
            }
        }
    }
    free(listed);
}

static void show_target(panels *self, target_row row) {
    const sinew_pose *pose = sinew_animator_pose(session_animator(self->playing));
    edit change = {.kind = EDIT_TARGET, .name = sinew_rig_node(pose->rig, row.node)->target_names[row.target]};
    const edit *earlier = edits_find(&self->playing->changes, EDIT_TARGET, change.name);
    bool held = earlier && !earlier->off;
    float weight = sinew_pose_weights(pose, row.node)[row.target];

    ui_push_id(change.name);
    ui_caption(change.name);
    const bool moved = ui_slider("weight", &weight, 0, 1, "%.2f", 1.9F);
    ui_same_line();
    if (ui_checkbox("hold", "", &held) || moved) {
        change.value = weight;
        change.off = !held && !moved;
        session_edit(self->playing, &change, 0);
    }
    ui_tip("Hold this weight instead of the animation's");
    ui_pop_id();
}

void panels_show_targets(panels *self) {
    ui_push_id("target");
    for (int i = 0; i < self->target_count; i++)
        if (ui_row_visible())
            show_target(self, self->targets[i]);
    ui_pop_id();
}
