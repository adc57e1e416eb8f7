/* Transitions and their conditions from JSON. */
#include "io/graph/reader.h"

#include <math.h>
#include <string.h>

static bool read_condition(sn_graph_reader *reader, const sinew_json *json, sinew_condition *condition) {
    const sinew_json *name = NULL;
    const sinew_json *value = NULL;
    /* The Editor saves null for a number's field that was cleared. */
    const unsigned value_types = sn_from_editor(reader) ? ~0U : 0;
    int predicate = SINEW_PREDICATE_EQUAL_TO;
    const sinew_field fields[] = {
        {"parameterName", .value = &name, .types = SINEW_FIELD_TYPE(STRING), .required = true},
        {"predicate", .integer = &predicate, .choices = sinew_enum_names(SINEW_ENUM_PREDICATE), .required = true},
        {"value", .value = &value, .types = value_types, .required = true},
        {.key = "id"},
        {0}};
    const bool valid = sinew_form_read(reader->form, json, "a condition", fields);
    const int parameter = name ? sn_graph_require(reader, &reader->parameters, "parameter", name) : -1;
    if (parameter < 0 || !value || reader->parameter_types[parameter] == SN_UNKNOWN_TYPE)
        return false;
    *condition = (sinew_condition){sinew_json_string(name), (sinew_predicate)predicate, 0};
    return sn_graph_read_operand(reader, json, (sinew_parameter_type)reader->parameter_types[parameter], condition) &&
           valid;
}

/* The Editor saves a condition before its parameter has been picked. */
static bool is_unfinished(sinew_form *form, const sinew_json *json) {
    const sinew_json *name = sinew_json_get(json, "parameterName");
    const char *text = sinew_json_string(name);
    if (text ? *text : sinew_json_type_of(name) > SINEW_JSON_NULL)
        return false;
    const sinew_field fields[] = {{.key = "parameterName"}, {.key = "predicate"}, {.key = "value"}, {.key = "id"}, {0}};
    sinew_form_read(form, json, "a condition", fields);
    return true;
}

/* Returns whether there are any, sound or not. */
static bool read_conditions(sn_graph_reader *reader, const sinew_json *list, sinew_transition_desc *desc) {
    sinew_condition *conditions = SN_TAKE(reader->arena, sinew_condition, sinew_json_count(list));
    if (!sn_form_allocated(reader->form, conditions != NULL))
        return false;
    desc->conditions = conditions;
    bool any = false;
    for (int i = 0; i < sinew_json_count(list) && !reader->form->stopped; i++) {
        const sinew_json *json = sinew_json_at(list, i);
        if (sinew_json_type_of(list) == SINEW_JSON_OBJECT && is_unfinished(reader->form, json))
            continue;
        any = true;
        desc->condition_count += read_condition(reader, json, &conditions[desc->condition_count]);
    }
    return any;
}

static void report_unknown_state(sn_graph_reader *reader, const sinew_json *at, const char *name,
                                 const char *nearest[3]) {
    const sn_names *names = &reader->layer.names;
    const int index = sinew_nearest_name(name, names->names, names->count);
    nearest[0] = index < 0 ? NULL : names->names[index];
    sinew_error error;
    sinew_form_check(reader->form, at, sn_fail_name("state", name, nearest, 3, &error), &error);
}

/* One end of a transition: a state's index, or one of the SN_STATE_ values. */
static int read_end(sn_graph_reader *reader, const sinew_json *json, bool from, const char **name) {
    *name = sinew_json_string(json);
    if (json && !*name)
        *name = sinew_json_string(sinew_json_get(sn_graph_find_id(reader, &reader->states, json), "name"));
    if (!*name) {
        if (json && !reader->form->errors)
            sn_form_error(reader->form, json, "the state with this id has no name");
        return SN_STATE_UNKNOWN;
    }
    const int state = sn_names_find(&reader->layer.names, *name);
    if (state >= 0)
        return state;
    const int control = sn_control_state(*name, true);
    if (control == SN_STATE_UNKNOWN) {
        report_unknown_state(reader, json, *name, (const char *[3]){NULL, from ? "ANY" : "END", from ? "START" : NULL});
        return SN_STATE_UNKNOWN;
    }
    *name = control == SN_STATE_START ? "START" : control == SN_STATE_END ? "END" : "ANY";
    return control;
}

static void read_window(sinew_form *form, const sinew_json *list, sinew_transition_desc *desc) {
    double ends[2] = {0};
    if (sinew_json_count(list) != 2) {
        sn_form_error(form, list,
                      "\"window\" must hold 2 numbers, the progress where it opens and where it closes, not %d",
                      sinew_json_count(list));
        return;
    }
    bool valid = true;
    for (int i = 0; i < 2; i++)
        valid &=
            sinew_form_value(form, sinew_json_at(list, i), &(sinew_field){"window", .number = &ends[i], .high = 1});
    if (valid && ends[0] == ends[1])
        sn_form_error(form, list, "this window closes where it opens; for one instant, use \"exitTime\"");
    else if (valid && desc->exit_time != 0)
        sn_form_error(form, list, "a transition has a \"window\" or an \"exitTime\", and not both");
    else if (valid)
        memcpy(desc->window, ends, sizeof ends);
}

static void check_exit(sn_graph_reader *reader, const sn_edge *edge, sinew_transition_desc *desc) {
    if (!desc->on_exit || edge->from == SN_STATE_UNKNOWN ||
        (edge->from >= 0 && reader->layer.states[edge->from].is_group))
        return;
    sn_form_error(reader->form, sn_form_place(edge->json, "onExit"),
                  "\"onExit\" is for a transition from a group, by its name, and \"%.200s\" is not one", desc->from);
    desc->on_exit = false;
}

void sn_graph_read_transition(sn_graph_reader *reader, const sinew_json *json, int group) {
    sinew_transition_desc desc = {.size = sizeof desc, .group = sn_graph_group_name(reader, group)};
    const sinew_json *window = NULL;
    int easing = SINEW_EASING_LINEAR;
    const sinew_json *from = NULL;
    const sinew_json *to = NULL;
    const sinew_json *conditions = NULL;
    int interruption = SINEW_INTERRUPTION_NONE;
    const unsigned end_types = SINEW_FIELD_TYPE(STRING) | (sn_from_editor(reader) ? SINEW_FIELD_TYPE(NUMBER) : 0);
    const sinew_field fields[] = {
        {"from", .value = &from, .types = end_types, .required = true},
        {"to", .value = &to, .types = end_types, .required = true},
        {"time", .number = &desc.fade, .high = INFINITY},
        {"exitTime", .number = &desc.exit_time, .high = INFINITY},
        {"transitionOffset", .number = &desc.offset, .high = 1},
        {"priority", .integer = &desc.priority},
        {"interruptionSource", .integer = &interruption, .choices = sinew_enum_names(SINEW_ENUM_INTERRUPTION)},
        {"toSelf", .boolean = &desc.to_self},
        {"inertial", .boolean = &desc.inertial},
        {"easing", .integer = &easing, .choices = sinew_enum_names(SINEW_ENUM_EASING)},
        {"window", .value = &window, .types = SINEW_FIELD_TYPE(ARRAY)},
        {"interrupt", .boolean = &desc.interrupt},
        {"onExit", .boolean = &desc.on_exit},
        {"conditions", .value = &conditions, .types = SINEW_FIELD_TYPE(ARRAY) | SINEW_FIELD_TYPE(OBJECT),
         .keyed = true},
        {.key = "id"},
        {.key = "edgeType"},
        {.key = "defaultTransition"},
        {0}};
    sinew_form_read(reader->form, json, "a transition", fields);
    desc.interruption = (sinew_interruption)interruption;
    desc.easing = (sinew_easing)easing;
    if (window)
        read_window(reader->form, window, &desc);
    sn_edge edge = {.json = json,
                    .group = group,
                    .exit_time = desc.exit_time,
                    .window = {desc.window[0], desc.window[1]},
                    .to_self = desc.to_self};
    edge.from = read_end(reader, from, true, &desc.from);
    edge.to = read_end(reader, to, false, &desc.to);
    edge.conditional = read_conditions(reader, conditions, &desc);
    check_exit(reader, &edge, &desc);
    edge.on_exit = desc.on_exit;
    sn_lint_transition(reader, &edge, &desc);
    sinew_error error;
    const bool known = edge.from != SN_STATE_UNKNOWN && edge.to != SN_STATE_UNKNOWN;
    if (!known ||
        sinew_form_check(reader->form, json, sinew_graph_add_transition(reader->builder, &desc, &error), &error))
        reader->layer.edges[reader->layer.edge_count++] = edge;
}
