/* Adding a transition to a graph. */
#include "asset/graph_builder.h"

#include <float.h>
#include <math.h>

sinew_status sn_check_fade(double time, double offset, sinew_error *error) {
    SN_TRY(sn_check_not_negative("the fade's time", time, error));
    SN_TRY(sn_check_not_negative("the offset", offset, error));
    if (offset > 1)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the offset is %s, and must be 0 to 1: it is a share of the clip",
                       sn_number(offset).text);
    return SINEW_OK;
}

static sinew_status find_end(const sn_graph_layer *layer, const char *name, bool source, int *end, sinew_error *error) {
    *end = sn_special_state(name);
    if (*end && (*end == SN_END) == source)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a transition cannot lead %s %s", source ? "from" : "to", name);
    if (*end)
        return SINEW_OK;
    *end = sn_require_end(layer, name, error);
    return *end == SN_START ? SINEW_ERROR_NOT_FOUND : SINEW_OK;
}

/* An entry leads only inward, and an exit only outward, so that following them comes to an end. */
static sinew_status find_ends(const sn_graph_layer *layer, sn_transition *transition, sinew_error *error) {
    const sinew_transition_desc *desc = &transition->desc;
    transition->scope = desc->group ? sn_names_require(&layer->group_names, "group", desc->group, error) : -1;
    if (desc->group && transition->scope < 0)
        return SINEW_ERROR_NOT_FOUND;
    SN_TRY(find_end(layer, desc->from, true, &transition->from, error));
    SN_TRY(find_end(layer, desc->to, false, &transition->to, error));
    if (desc->group && transition->from == SN_ANY)
        transition->from = sn_group_end(transition->scope);
    if (desc->group && transition->from == SN_START && !sn_end_is_in(layer, transition->to, transition->scope))
        return sn_fail(error, SINEW_ERROR_ARGUMENT,
                       "the START of group \"%.200s\" leads to \"%.200s\", which is not in it", desc->group, desc->to);
    if (desc->on_exit && transition->from > SN_FIRST_GROUP)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "\"%.200s\" is not a group, so it has no exit to go on from",
                       desc->from);
    if (desc->on_exit)
        transition->scope = layer->groups[sn_group_end(transition->from)].parent;
    return SINEW_OK;
}

static sinew_status read_timing(sn_transition *transition, sinew_error *error) {
    const sinew_transition_desc *desc = &transition->desc;
    const double *window = desc->window;
    SN_TRY(sn_check_not_negative("the exit time", desc->exit_time, error));
    transition->windowed = window[0] != 0 || window[1] != 0;
    transition->timed = transition->windowed || desc->exit_time > 0;
    if (!transition->windowed)
        return SINEW_OK;
    SN_TRY(sn_check_not_negative("the window's start", window[0], error));
    SN_TRY(sn_check_not_negative("the window's end", window[1], error));
    if (window[0] > 1 || window[1] > 1 || window[0] == window[1])
        return sn_fail(error, SINEW_ERROR_ARGUMENT,
                       "the window is %s to %s, and needs two different ends from 0 to 1: they are shares of the clip",
                       sn_number(window[0]).text, sn_number(window[1]).text);
    if (desc->exit_time > 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a transition has a window or an exit time, not both");
    return SINEW_OK;
}

static sn_test test_of(const sinew_graph *graph, const sinew_condition *condition, int parameter) {
    const sinew_predicate predicate = condition->predicate;
    const bool single = graph->parameters[parameter].type == SINEW_PARAMETER_FLOAT && fabs(condition->value) <= FLT_MAX;
    const double value = single ? (float)condition->value : condition->value;
    sn_test test = {value, value, parameter,
                    predicate == SINEW_PREDICATE_NOT_EQUAL_TO || predicate == SINEW_PREDICATE_LESS_THAN ||
                        predicate == SINEW_PREDICATE_GREATER_THAN};
    if (predicate == SINEW_PREDICATE_LESS_THAN_EQUAL_TO || predicate == SINEW_PREDICATE_GREATER_THAN)
        test.low = -INFINITY;
    if (predicate == SINEW_PREDICATE_GREATER_THAN_EQUAL_TO || predicate == SINEW_PREDICATE_LESS_THAN)
        test.high = INFINITY;
    return test;
}

static sinew_status keep_conditions(sinew_graph_builder *builder, sn_transition *transition, sinew_error *error) {
    const int count = transition->desc.condition_count;
    SN_TRY(sn_check_array("conditions", transition->desc.conditions, count, error));
    sinew_condition *conditions = SN_TAKE(sn_builder_arena(builder), sinew_condition, count);
    sn_test *tests = SN_TAKE(sn_builder_arena(builder), sn_test, count);
    SN_TRY(sn_builder_check_kept(builder, error));
    for (int i = 0; i < count; i++) {
        conditions[i] = transition->desc.conditions[i];
        int parameter;
        SN_TRY(sn_find_parameter(&builder->graph, conditions[i].parameter, "a condition", &parameter, error));
        SN_TRY(sn_check_enum("sinew_predicate", (int)conditions[i].predicate, SINEW_PREDICATE_GREATER_THAN_EQUAL_TO,
                             error));
        SN_TRY(sn_check_finite("the condition's value", conditions[i].value, error));
        conditions[i].parameter = builder->graph.parameters[parameter].name;
        transition->smoothed |= builder->graph.parameters[parameter].smoothing > 0;
        tests[i] = test_of(&builder->graph, &conditions[i], parameter);
    }
    transition->desc.conditions = conditions;
    transition->tests = tests;
    return SINEW_OK;
}

sinew_status sinew_graph_add_transition(sinew_graph_builder *builder, const sinew_transition_desc *desc,
                                        sinew_error *error) {
    sn_transition transition = {0};
    SN_TRY(SN_READ_DESC(&transition.desc, builder, desc, error));
    if (!builder->graph.layer_names.count)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "add a layer before its transitions");
    sn_graph_layer *layer = &builder->graph.layers[builder->graph.layer_names.count - 1];
    sinew_transition_desc *kept = &transition.desc;
    SN_TRY(sn_check_room(layer->transition_count, SINEW_MAX_TRANSITIONS, "transition", error));
    SN_TRY(find_ends(layer, &transition, error));
    SN_TRY(sn_check_fade(kept->fade, kept->offset, error));
    SN_TRY(read_timing(&transition, error));
    SN_TRY(sn_check_enum("sinew_easing", (int)kept->easing, SINEW_EASING_IN_OUT, error));
    SN_TRY(
        sn_check_enum("sinew_interruption", (int)kept->interruption, SINEW_INTERRUPTION_NEXT_STATE_PREV_STATE, error));
    SN_TRY(keep_conditions(builder, &transition, error));
    sn_builder_keep(builder, &kept->from);
    sn_builder_keep(builder, &kept->to);
    sn_builder_keep(builder, &kept->group);
    sn_transition *transitions =
        sn_arena_grow(sn_builder_arena(builder), layer->transitions, layer->transition_count, sizeof transition);
    SN_TRY(sn_builder_check_kept(builder, error));
    transitions[layer->transition_count++] = transition;
    layer->transitions = transitions;
    return SINEW_OK;
}
