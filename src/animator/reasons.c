#include "animator/reasons.h"

#include "control/conditions.h"
#include "control/transition.h"

#include <stdio.h>

void sn_say(sinew_reason *reason, const char *format, ...) {
    sinew_error more;
    va_list arguments;
    va_start(arguments, format);
    sn_error_set_list(&more, SINEW_OK, format, arguments);
    va_end(arguments);
    sn_error_set(&more, SINEW_OK, "%s%s", reason->text, more.message);
    snprintf(reason->text, sizeof reason->text, "%s", more.message);
}

static sn_number_text print_value(sinew_parameter_type type, double value) {
    sn_number_text number = sn_number(value);
    if (type == SINEW_PARAMETER_BOOLEAN || type == SINEW_PARAMETER_TRIGGER)
        snprintf(number.text, sizeof number.text, "%s", value != 0 ? "true" : "false");
    else if (type == SINEW_PARAMETER_INTEGER && value == floor(value) && fabs(value) < 1e18)
        snprintf(number.text, sizeof number.text, "%lld", (long long)value);
    return number;
}

static sn_number_text rounded(double value) {
    return sn_number(rint(value * 1000) / 1000);
}

sinew_reason sinew_condition_text(const sinew_graph *graph, const sinew_condition *condition) {
    static const char operators[][3] = {"==", "!=", "<", "<=", ">", ">="};
    sinew_reason reason = {""};
    const int parameter =
        graph && condition && condition->parameter ? sn_names_find(&graph->parameter_names, condition->parameter) : -1;
    if (parameter >= 0 && (size_t)condition->predicate < sizeof operators / sizeof *operators)
        sn_say(&reason, "%.200s %s %s", condition->parameter, operators[condition->predicate],
               print_value(graph->parameters[parameter].type, condition->value).text);
    return reason;
}

void sn_say_condition(sinew_reason *reason, const sn_layer *layer, const sn_transition *transition, int condition,
                      double value) {
    const sinew_graph *graph = layer->machine->graph;
    const sinew_condition *test = &transition->desc.conditions[condition];
    const sinew_parameter_desc *parameter = &graph->parameters[transition->tests[condition].parameter];
    const sn_number_text is = print_value(parameter->type, value);
    const double wanted = parameter->type == SINEW_PARAMETER_FLOAT ? (float)test->value : test->value;
    const bool hidden = value != wanted && strcmp(is.text, print_value(parameter->type, wanted).text) == 0;
    sn_say(reason, "needs %s, and %.200s is %s%s", sinew_condition_text(graph, test).text, parameter->name,
           !hidden          ? ""
           : value > wanted ? "just over "
                            : "just under ",
           is.text);
    if (parameter->lapse > 0 && value == 0)
        sn_say(reason, " (it lapses %s s after it is set)", sn_number(parameter->lapse).text);
    if (parameter->smoothing > 0)
        sn_say(reason, " (it takes %s s to reach a new value)", sn_number(parameter->smoothing).text);
}

/* A trigger that is set now may not last until the transition opens. */
static void say_lapses(sinew_reason *reason, const sn_layer *layer, const sn_transition *transition, double time) {
    sn_slot slot = *sn_active_slot(layer);
    sn_clock active;
    sn_clock_open(&active, layer, &slot, sn_slot_clocks(layer, layer->state->count - 1));
    if (active.state->timing == SN_MARKER_CLOCK)
        sn_clock_settle(&active);
    const double wait = sn_time_until_open(&active, transition, SN_REACH);
    const int failing = sn_failing_condition(layer, transition, time + wait);
    if (isinf(wait))
        sn_say(reason, ", and stands still");
    else if (failing >= 0)
        sn_say(reason, ", and the trigger %.200s will have lapsed by then",
               transition->desc.conditions[failing].parameter);
}

static void say_timing(sinew_reason *reason, const sn_transition *transition, const sinew_decision *decision) {
    if (transition->windowed)
        sn_say(reason, "its window of %s to %s", rounded(transition->desc.window[0]).text,
               rounded(transition->desc.window[1]).text);
    else
        sn_say(reason, "its exit time of %s", rounded(transition->desc.exit_time).text);
    sn_say(reason, " %s; the progress is %s",
           decision->verdict == SINEW_VERDICT_MISSED ? "has passed, and will not come again" : "is still to come",
           rounded(decision->progress).text);
}

static void say_self(sinew_reason *reason, const sn_layer *layer, const sn_transition *transition, int destination) {
    const int active = sn_slot_state(layer, sn_active_slot(layer))->base;
    if (destination < 0)
        sn_say(reason, "the layer has no state for it to lead to");
    else
        sn_say(reason, "it leads to %s, and lacks \"toSelf\"",
               destination == active && transition->to > SN_FIRST_GROUP ? "the active state"
               : destination == active                                  ? "a group that routes to the active state"
                                                                        : "a group that holds the active state");
}

sinew_reason sinew_decision_reason(const sinew_animator *animator, const sinew_decision *decision) {
    sinew_reason reason = {""};
    const sinew_transition_desc *desc =
        decision ? sinew_graph_transition(sinew_animator_graph(animator), decision->layer, decision->transition) : NULL;
    if (!desc)
        return reason;
    const sn_layer layer = sn_body_layer(&animator->body, decision->layer);
    const sn_transition *transition = &layer.bound->source->transitions[decision->transition];
    const double time = decision->time * layer.control->speed;
    const int destination = sn_destination(&layer, transition, time);
    switch (decision->verdict) {
    case SINEW_VERDICT_TAKEN:
    case SINEW_VERDICT_READY:
        sn_say(&reason, "it is the first candidate that is open%s",
               decision->verdict == SINEW_VERDICT_READY ? ", so the next update takes it" : "");
        if (desc->interrupt && layer.state->fade_time > 0)
            sn_say(&reason, "; it may interrupt any fade");
        if (transition->to < 0 && destination >= 0)
            sn_say(&reason, "; it goes on to \"%.200s\"", layer.bound->source->states[destination].desc.name);
        break;
    case SINEW_VERDICT_CONDITION:
        if (decision->condition >= 0 && decision->condition < desc->condition_count) {
            sn_say(&reason, "it ");
            sn_say_condition(&reason, &layer, transition, decision->condition, decision->value);
        }
        break;
    case SINEW_VERDICT_WAITING:
    case SINEW_VERDICT_WINDOW:
    case SINEW_VERDICT_MISSED:
        say_timing(&reason, transition, decision);
        if (decision->verdict != SINEW_VERDICT_MISSED && layer.state->count && transition->timed)
            say_lapses(&reason, &layer, transition, time);
        break;
    case SINEW_VERDICT_SELF:
        if (layer.state->count)
            say_self(&reason, &layer, transition, destination);
        break;
    case SINEW_VERDICT_FADING:
        sn_say(&reason, "a fade is running, whose \"interruptionSource\" leaves it out, and it lacks \"interrupt\"");
        break;
    case SINEW_VERDICT_OUTRANKED:
        sn_say(&reason, "an earlier candidate goes first");
        break;
    default:
        sn_say(&reason, "the %s is paused", layer.control->paused ? "animator" : "layer");
    }
    return reason;
}
