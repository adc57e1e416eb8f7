/* Groups, windows, driven values, variations, clip sets, events and warps in graph files: their values, and each fault.
 */
#include "graph_io/fixture.h"

#define PARAMETERS "'parameters': {'pace': {'type': 'FLOAT'}, 'go': {'type': 'TRIGGER'}}"
#define GO "'conditions': [{'parameterName': 'go', 'predicate': 'EQUAL_TO', 'value': true}]"
#define FAST "'conditions': [{'parameterName': 'pace', 'predicate': 'GREATER_THAN', 'value': 1}]"

/* The states are on line 2, the transitions on line 3, the layer's other keys on line 4 and the graph's on line 5. */
typedef struct fault {
    int line;
    const char *states, *transitions;
    const char *start, *words; /* of the only message; NULL for none */
    const char *layer, *graph;
} fault;

static void check_fault(const fault *next) {
    char text[2048];
    snprintf(text, sizeof text,
             "{" PARAMETERS ", 'layers': [{'name': 'Base', 'states': [\n%s], 'transitions': [\n%s],\n%s}],\n%s}",
             next->states ? next->states : "{'name': 'Idle'}", next->transitions ? next->transitions : "",
             next->layer ? next->layer : "", next->graph ? next->graph : "");
    heard log = {0};
    sinew_graph *graph = NULL;
    sinew_model *model = make_model();
    const sinew_status status = load_graph(text, SINEW_WITH(sinew_graph_context, .model = model), &log, &graph, NULL);
    sinew_graph_release(graph);
    sinew_model_release(model);
    assert_int_equal(status == SINEW_OK, log.errors == 0);
    if (log.errors + log.warnings != (next->start != NULL))
        fail_msg("line %d gives:\n%s", next->line, log.text);
    if (next->start) {
        assert_heard(&log, next->start);
        assert_heard(&log, next->words);
    }
}

#define CHECK(...) check_fault(&(const fault){.line = __LINE__, __VA_ARGS__})
#define TWO "{'name': 'Idle'}, {'name': 'Walk'}"
#define EDGE(more) "{'from': 'Idle', 'to': 'Walk', " more "}"

TEST(every_key_reaches_the_graph) {
    sinew_graph *graph = load_clean(
        "{'parameters': {'pace': {'type': 'FLOAT', 'smoothing': 0.25}, 'go': {'type': 'TRIGGER', 'lapse': 0.5}},"
        " 'rootMotion': {'node': 'Root'}, 'warps': [{'name': 'ledge', 'event': 'grab', 'parts': ['y', 'yaw']}],"
        " 'clipSets': {'bow': {'Idle': 'Aim', 'Hit': null}},"
        " 'events': {'Jump': [{'name': 'grab', 'time': 0.25, 'endTime': 0.75, 'number': 3, 'hand': 'left'}]},"
        " 'layers': [{'name': 'Base', 'weightParameter': 'pace', 'targets': {'smile': 'pace'}, 'states': ["
        "  {'name': 'Idle', 'speedParameter': 'pace', 'tags': ['calm']},"
        "  {'name': 'Fight', 'tags': ['busy', 'armed'], 'transitions': [{'from': 'Hit', 'to': 'END', 'exitTime': 1}],"
        "   'states': [{'name': 'Inner', 'states': [{'name': 'Hit', 'variations': ['A', {'clip': 'B', 'weight': "
        "2}]}]}]},"
        "  {'name': 'Aim', 'timeParameter': 'pace'}], 'transitions': ["
        "  {'from': 'Idle', 'to': 'Fight', 'window': [0.1, 0.6], 'interrupt': true, 'time': 1, 'easing': 'in-out'},"
        "  {'from': 'Fight', 'to': 'Aim', 'onExit': true}]}]}",
        NULL);
    assert_true(sinew_graph_parameter(graph, 0)->smoothing == 0.25 && sinew_graph_parameter(graph, 1)->lapse == 0.5);
    const sinew_layer_desc *layer = sinew_graph_layer(graph, 0, NULL);
    assert_string_equal(layer->weight_parameter, "pace");
    assert_string_equal(layer->targets[0].target, "smile");
    assert_string_equal(sinew_graph_state(graph, 0, 0, NULL)->speed_parameter, "pace");
    assert_string_equal(sinew_graph_state(graph, 0, 0, NULL)->tags[0], "calm");
    assert_string_equal(sinew_graph_state(graph, 0, 2, NULL)->time_parameter, "pace");
    const sinew_state_desc *hit = sinew_graph_state(graph, 0, 1, NULL);
    assert_string_equal(hit->group, "Inner");
    assert_true(hit->variation_count == 2 && hit->variations[0].weight == 1 && hit->variations[1].weight == 2);
    assert_string_equal(sinew_graph_group(graph, 0, 0, NULL)->tags[1], "armed");
    assert_string_equal(sinew_graph_group(graph, 0, 1, NULL)->parent, "Fight");

    assert_string_equal(sinew_graph_transition(graph, 0, 0)->group, "Fight");
    const sinew_transition_desc *entry = sinew_graph_transition(graph, 0, 1);
    assert_true(entry->window[0] == 0.1 && entry->window[1] == 0.6 && entry->interrupt && !entry->group);
    assert_int_equal(entry->easing, SINEW_EASING_IN_OUT);
    assert_true(sinew_graph_transition(graph, 0, 2)->on_exit);

    const sinew_clip_set_desc *bow = sinew_graph_clip_set(graph, 0);
    assert_true(bow->swap_count == 2 && strcmp(bow->swaps[0].to, "Aim") == 0 && !bow->swaps[1].to);
    const sinew_event_desc *grab = sinew_graph_clip_events(graph, 0)->events;
    assert_true(grab->time == 0.25 && grab->end_time == 0.75 && grab->number == 3);
    assert_string_equal(grab->json, "{\"hand\": \"left\"}");
    assert_string_equal(sinew_graph_warp(graph, 0)->event, "grab");
    assert_int_equal(sinew_graph_warp(graph, 0)->parts, SINEW_ROOT_Y | SINEW_ROOT_YAW);
    sinew_graph_release(graph);
}

TEST(the_editors_form_has_groups_by_id) {
    static const char form[] =
        "{'layers': {'0': {'name': 'Base', 'states': [1], 'transitions': []}}, 'states': {"
        "'1': {'name': 'Air', 'states': [%s], 'transitions': [7]}, '2': {'name': 'Idle'}, '3': {'name': 'Jump'}},"
        "'transitions': {'7': {'from': 2, 'to': 3, 'window': [0.5, 1]}}}";
    char text[512];
    snprintf(text, sizeof text, form, "2, 3");
    sinew_graph *graph = load_clean(text, NULL);
    assert_string_equal(sinew_graph_state(graph, 0, 1, NULL)->group, "Air");
    assert_string_equal(sinew_graph_transition(graph, 0, 0)->group, "Air");
    sinew_graph_release(graph);
    heard log = {0};
    snprintf(text, sizeof text, form, "1, 1");
    assert_int_not_equal(load_graph(text, NULL, &log, &graph, NULL), SINEW_OK);
    assert_heard(&log, "at most 32 deep");
}

TEST(faults_in_windows_and_easing) {
    CHECK(TWO, EDGE("'window': [0.8, 0.2], " GO), NULL);
    CHECK(TWO, EDGE("'window': [0.3]"), "E 3:42", "must hold 2 numbers");
    CHECK(TWO, EDGE("'window': [30, 0.6]"), "E 3:43", "from 0 to 1");
    CHECK(TWO, EDGE("'window': [0, 0]"), "E 3:42", "closes where it opens");
    CHECK(TWO, EDGE("'window': [0, 1], 'exitTime': 1"), "E 3:42", "not both");
    CHECK(TWO, EDGE("'exitTime': 0.4, " GO), "W 3:44", "use \"window\": [0.4, 1]");
    CHECK(TWO, EDGE("'exitTime': 0.4, " FAST), NULL);
    CHECK(NULL, "{'from': 'START', 'to': 'Idle', 'window': [0, 1]}", "W 3:43", "ignored");
    CHECK(TWO, EDGE("'easing': 'OUT', 'time': 1, 'inertial': true"), "W 3:42", "is inertial");
    CHECK(TWO, EDGE("'easing': 'OUT'"), "W 3:42", "has no \"time\"");
    CHECK(TWO, EDGE("'easing': 'ease-out'"), "E 3:42", "LINEAR, IN, OUT or IN_OUT");
}

#define ONCE "{'name': 'Idle', 'loop': false}, {'name': 'Walk'}"
#define GROUP(name, states, transitions) \
    "{'name': '" name "', 'states': [" states "], 'transitions': [" transitions "]}"

TEST(a_window_can_be_missed_in_a_state_that_plays_once) {
    CHECK(ONCE, EDGE("'window': [0.2, 0.6], " GO), "W 3:42", "stuck for good: this window");
    CHECK(ONCE, EDGE("'window': [0.2, 1], " GO), NULL);
    CHECK(ONCE, EDGE("'window': [0.2, 0.6]"), NULL);
    CHECK(GROUP("G", ONCE, "") ", {'name': 'Jump'}",
          EDGE("'window': [0.2, 0.6], " GO) ", {'from': 'G', 'to': 'Jump', " GO "}", "W 3:42",
          "until a transition from its group");
    CHECK(GROUP("G", ONCE, "") ", {'name': 'Jump'}",
          EDGE("'window': [0.2, 0.6], " GO) ", {'from': 'G', 'to': 'Jump', 'exitTime': 1}", NULL);
}

TEST(states_are_reached_through_groups) {
    CHECK("{'name': 'Jump'}, " GROUP("G", TWO, ""), "", "W 2:28", "the group \"G\" cannot be reached");
    CHECK(GROUP("G", TWO, "{'from': 'START', 'to': 'Walk', " FAST "}"), "", NULL);
    CHECK(GROUP("G", TWO, "{'from': 'START', 'to': 'Walk'}"), "", "W 2:35", "the state \"Idle\" cannot be reached");
    CHECK(GROUP("G", TWO, "{'from': 'ANY', 'to': 'Walk', " GO "}"), "", NULL);
    /* An inner END goes on to the outer group's exit, unless the inner has one that always holds. */
#define NESTED \
    GROUP("G", GROUP("H", "{'name': 'Idle'}", "{'from': 'Idle', 'to': 'END', " GO "}"), "") ", {'name': 'Jump'}"
    CHECK(NESTED, "{'from': 'G', 'to': 'Jump', 'onExit': true}", NULL);
    CHECK(NESTED,
          "{'from': 'H', 'to': 'Idle', 'onExit': true}, {'from': 'ANY', 'to': 'Jump', " GO "},\n"
          "{'from': 'G', 'to': 'Jump', 'onExit': true}",
          "W 4:39", "nothing leads to the END of \"G\"");
    CHECK(NESTED, "{'from': 'G', 'to': 'Jump', 'onExit': true, 'time': 1}", "W 3:53", "\"time\" is ignored here");
}

TEST(faults_in_groups) {
    CHECK("{'name': 'Idle'}, " GROUP("Idle", "{'name': 'Walk'}", ""), EDGE(""), "E 2:19", "Idle");
    CHECK("{'name': 'Idle'}, " GROUP("G", "", ""), "{'from': 'Idle', 'to': 'G'}", "E 2:43", "at least one state");
    CHECK(TWO, EDGE("'onExit': true"), "E 3:42", "\"Idle\" is not one");
    CHECK(GROUP("Ground", "{'name': 'Idle'}", ""), "{'from': 'Grund', 'to': 'Idle'}", "E 3:10",
          "did you mean \"Ground\"");
    CHECK(GROUP("G", "{'name': 'Idle'}", "\n{'from': 'START', 'to': 'Jump', " GO "}") ", {'name': 'Jump'}",
          "{'from': 'G', 'to': 'Jump'}", "E 3:1", "");
    CHECK("{'name': 'Idle', 'tags': [3]}", "", "E 2:27", "must be a string");
}

TEST(faults_in_driven_values) {
    CHECK("{'name': 'Idle', 'speedParameter': 'pase'}", "", "E 2:36", "did you mean \"pace\"");
    CHECK("{'name': 'Idle', 'timeParameter': 'go'}", "", "E 2:35", "is a TRIGGER");
    CHECK("{'name': 'Idle', 'speedParameter': 'pace', 'timeParameter': 'pace'}", "", "E 2:36", "has no clock");
    CHECK(.layer = "'weight': 0, 'weightParameter': 'pace'", .start = "W 4:11", "ignored");
    CHECK(.layer = "'targets': {'smile': 'go'}", .start = "E 4:22", "is a TRIGGER");
    CHECK(.layer = "'targets': {'smiel': 'pace'}", .start = "E 4:13", "did you mean \"smile\"");
    heard log = {0};
    sinew_graph *graph = NULL;
    load_graph("{'layers': [{'name': 'B'}], 'parameters': {\n'a': {'type': 'FLOAT', 'lapse': 1},\n"
               "'b': {'type': 'INTEGER', 'smoothing': 1},\n'c': {'type': 'FLOAT', 'smoothing': 11}}}",
               NULL, &log, &graph, NULL);
    assert_int_equal(log.errors, 3);
    assert_heard(&log, "E 2:33 \"lapse\" is for a TRIGGER");
    assert_heard(&log, "E 3:39 \"smoothing\" is for a FLOAT");
    assert_heard(&log, "E 4:37");
}

TEST(faults_in_variations_and_clip_sets) {
    CHECK("{'name': 'Hit', 'variations': ['Idle', 'Wlak']}", "", "E 2:40", "did you mean \"Walk\"");
    CHECK("{'name': 'Hit', 'variations': []}", "", "E 2:31", "at least one");
    CHECK("{'name': 'Hit', 'variations': [{'clip': 'Idle', 'weight': 0}]}", "", "E 2:59", "above 0");
    CHECK("{'name': 'Hit', 'variations': ['Idle'], 'clip': 'Walk'}", "", "E 2:31", "as well");
    CHECK("{'name': 'Hit', 'variations': ['Idle']}", .graph = "'clipSets': {'bow': {'Idle': 'Walk', 'Hit': null}}");
    CHECK(.graph = "'clipSets': {'bow': {'Idle': 'Wlak'}}", .start = "E 5:30", "did you mean \"Walk\"");
    CHECK(.graph = "'clipSets': {'bow': {'Idel': 'Walk'}}", .start = "W 5:22", "replaces nothing");
    CHECK(.graph = "'clipSets': {'bow': {'Idle': 3}}", .start = "E 5:30", "must be null or a string");
    CHECK(.graph = "'clipSets': {'bow': {'Idle': null, 'Idle': null}}", .start = "E 5:36", "twice");
}

#define MOVING "'rootMotion': {'node': 'Root'}"

TEST(faults_in_events_and_warps) {
    CHECK(.graph = "'events': {'Jmup': []}", .start = "W 5:12", "did you mean \"Jump\"");
    CHECK(.graph = "'events': {'Jump': [{'time': 12, 'name': 'a'}]}", .start = "W 5:30", "past the end");
    CHECK(.graph = "'events': {'Jump': [{'time': 0.5, 'endTime': 0.2, 'name': 'a'}]}", .start = "W 5:46", "above 0.5");
    CHECK(.graph = "'warps': [{'name': 'pass'}], " MOVING);
    CHECK(.graph = "'warps': [{'name': 'pass'}]", .start = "W 5:10", "no \"rootMotion\"");
    CHECK(.graph = "'warps': [{'name': 'w', 'event': 'pas'}], " MOVING, .start = "W 5:34", "did you mean \"pass\"");
    CHECK(.graph = "'warps': [{'name': 'pass'}], 'events': {'Walk': []}, " MOVING, .start = "W 5:20", "bends nothing");
    CHECK(.graph = "'warps': [{'name': 'pass', 'parts': []}], " MOVING, .start = "E 5:37", "at least one part");
    CHECK("{'name': 'Jump', 'syncMarkers': ['up']}", .graph = "'events': {'Jump': [{'time': 0, 'name': 'up'}]}");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_key_reaches_the_graph),
                                       cmocka_unit_test(the_editors_form_has_groups_by_id),
                                       cmocka_unit_test(faults_in_windows_and_easing),
                                       cmocka_unit_test(a_window_can_be_missed_in_a_state_that_plays_once),
                                       cmocka_unit_test(states_are_reached_through_groups),
                                       cmocka_unit_test(faults_in_groups),
                                       cmocka_unit_test(faults_in_driven_values),
                                       cmocka_unit_test(faults_in_variations_and_clip_sets),
                                       cmocka_unit_test(faults_in_events_and_warps)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
