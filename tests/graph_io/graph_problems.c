/* Graph files with something wrong: each fault gives one message, in the right place. */
#include "graph_io/fixture.h"

#include <sinew/form.h>

/* A graph whose states are on line 2 and whose transitions are on line 3. */
static heard check(const char *states, const char *transitions, sinew_graph_context context) {
    char text[2048];
    snprintf(text, sizeof text,
             "{'parameters': {'speed': {'type': 'FLOAT'}, 'n': {'type': 'INTEGER'}, 'go': {'type': 'TRIGGER'}},"
             " 'layers': [{'name': 'Base', 'states': [\n%s], 'transitions': [\n%s]}]}",
             states, transitions);
    heard log = {0};
    sinew_graph *graph = NULL;
    sinew_model *model = make_model();
    context.size = sizeof context;
    context.model = model;
    const sinew_status status = load_graph(text, &context, &log, &graph, NULL);
    assert_int_equal(status == SINEW_OK, log.errors == 0);
    assert_int_equal(graph != NULL, log.errors == 0);
    sinew_graph_release(graph);
    sinew_model_release(model);
    return log;
}

typedef struct fault {
    const char *states, *transitions;
    const char *start, *words; /* of the only message; NULL for none */
} fault;

static void check_faults(const fault *faults, size_t count) {
    for (const fault *next = faults; next < faults + count; next++) {
        const heard log = check(next->states, next->transitions, (sinew_graph_context){0});
        if (log.errors + log.warnings != (next->start != NULL))
            fail_msg("%s %s gives:\n%s", next->states, next->transitions, log.text);
        if (next->start) {
            assert_heard(&log, next->start);
            assert_heard(&log, next->words);
        }
    }
}

#define CHECK_FAULTS(...) \
    check_faults((const fault[]){__VA_ARGS__}, sizeof((const fault[]){__VA_ARGS__}) / sizeof(fault))
#define TWO "{'name': 'Idle'}, {'name': 'Walk'}"
#define EDGE(more) "{'from': 'Idle', 'to': 'Walk', " more "}"
#define WHEN(name, predicate, value) \
    "'conditions': [{'parameterName': '" name "', 'predicate': '" predicate "', 'value': " value "}]"
#define TREE(kind, children) "{'name': 'T', 'blendTree': {" kind ", 'children': [" children "]}}"
#define LINE "'type': '1D', 'parameter': 'speed'"
#define COMPASS "'type': '2D_DIRECTIONAL', 'parameters': ['speed', 'n']"
#define AT(point) "{'name': 'Walk', 'point': " point "}"

TEST(a_state_may_play_the_hosts_pose) {
    CHECK_FAULTS({"{'name': 'Ragdoll', 'pose': true}", "", NULL, NULL},
                 {"{'name': 'Ragdoll', 'pose': true, 'clip': 'Walk'}", "", "E 2:29", "cannot have a \"clip\""});
}

TEST(faults_in_transitions) {
    CHECK_FAULTS({TWO, "{'from': 'Idel', 'to': 'Walk'}", "E 3:10", "did you mean \"Idle\""},
                 {TWO, "{'from': 'ANYY', 'to': 'Walk'}", "E 3:10", "did you mean \"ANY\""},
                 {TWO, "{'to': 'Walk'}", "E 3:1", "needs the key \"from\""},
                 {TWO, "{'form': 'Idle', 'to': 'Walk'}", "E 3:2", "did you mean \"from\""},
                 {TWO, EDGE("'exittime': 1"), "E 3:32", "did you mean \"exitTime\""},
                 {TWO, EDGE("'colour': 1"), "W 3:32", "ignored"},
                 {TWO, EDGE("'time': '0.5'"), "E 3:40", "must be a number, not the string \"0.5\""},
                 {TWO, EDGE("'time': -1"), "E 3:40", "0 or more"},
                 {TWO, EDGE("'time': 1, 'time': 2"), "E 3:43", "twice"},
                 {TWO, EDGE("'priority': 1.5"), "E 3:44", "whole number"},
                 {TWO, EDGE("'priority': 1e10"), "E 3:44", "2147483647"},
                 {TWO, EDGE("'transitionOffset': 2"), "E 3:52", "from 0 to 1"},
                 {TWO, EDGE("'interruptionSource': 'NEXT'"), "E 3:54", "did you mean \"NEXT_STATE\""},
                 {TWO, EDGE(WHEN("sped", "EQUAL_TO", "1")), "E 3:65", "did you mean \"speed\""},
                 {TWO, EDGE(WHEN("speed", "GRATER_THAN", "1")), "E 3:87", "did you mean \"GREATER_THAN\""},
                 {TWO, EDGE(WHEN("speed", "EQUAL_TO", "true")), "E 3:108", "FLOAT, so this value must be a number"},
                 {TWO, EDGE(WHEN("go", "EQUAL_TO", "1")), "E 3:105", "must be true or false"},
                 {TWO, EDGE(WHEN("go", "LESS_THAN", "true")), "E 3:84", "use EQUAL_TO"},
                 {TWO, EDGE(WHEN("n", "EQUAL_TO", "2.5")), "E 3:104", "never equals 2.5"},
                 {TWO, EDGE(WHEN("n", "LESS_THAN", "2.5")), NULL, NULL},
                 {"{'name': 'Idle'}", "{'from': 'Idle', 'to': 'Idle'}", "W 3:1", "toSelf"},
                 {TWO, "{'from': 'START', 'to': 'Idle'},\n{'from': 'START', 'to': 'Walk'}", "W 4:1", "only one"});
}

TEST(faults_in_states) {
    CHECK_FAULTS({"{'name': 'A', 'clip': 'Wlak'}", "", "E 2:23", "did you mean \"Walk\""},
                 {"{'name': 'Wlak'}", "", "W 2:10", "did you mean \"Walk\""},
                 {"{'name': 'A', 'clip': null}", "", NULL, NULL},
                 {"{'name': 'Idle'}, {'name': 'Idle'}", "", "E 2:19", "already"},
                 {"'Idle'", "", "E 2:1", "a state must be an object"},
                 {"{'name': 'Idle', 'loop': 1}", "", "E 2:26", "true or false"},
                 {"{'name': 'Idle', 'referenceClip': 'x'}", "", "E 2:35", "no clip named"},
                 {"{'name': 'Idle', 'syncMarkers': ['left']}", "", "W 2:10", "0 events named \"left\""},
                 {"{'name': 'Walk', 'syncMarkers': ['right', 'left', 'pass']}", "", NULL, NULL},
                 {"{'name': 'Walk', 'syncMarkers': ['left', 'right', 'pass']}", "", "W 2:10", "order"},
                 {TWO, "", "W 2:28", "\"Walk\" cannot be reached"},
                 {TWO, "{'from': 'START', 'to': 'Walk'}", "W 2:10", "\"Idle\" cannot be reached"},
                 {TWO, "{'from': 'Walk', 'to': 'Idle'}", "W 2:28", "\"Walk\" cannot be reached"},
                 {TWO, "{'from': 'ANY', 'to': 'Walk'}", NULL, NULL});
}

TEST(faults_in_trees) {
    CHECK_FAULTS(
        {TREE(LINE, AT("1") "," AT("1.0")), "", "E 2:", "on one point"},
        {TREE(LINE, "{'name': 'Walk', 'point': 1, 'speed': 0}"), "", "E 2:78", "speed of 0"},
        {TREE(LINE, "{'name': 'Walk'}"), "", "E 2:78", "\"point\""},
        {TREE(LINE, AT("[1, 2]")), "", "E 2:104", "1 number, not 2"},
        {TREE(LINE, "{'name': 'Run', 'point': 1}"), "", "W 2:87", "\"T.Run\" has no clip"},
        {TREE(LINE, ""), "", "E 2:77", "at least one child"},
        {TREE("'type': '1D', 'parameter': 'sped'", AT("1")), "", "E 2:56", "did you mean \"speed\""},
        {TREE("'type': '2D', 'parameter': 'speed'", AT("1")), "", "E 2:37", "2D_CARTESIAN"},
        {TREE("'type': 'DIRECT', 'parameters': []", AT("1")), "", "E 2:61", "one for each child"},
        {TREE(COMPASS, AT("[0, 0]") "," AT("[1, 0]") "," AT("[0, 1]") "," AT("[-2, 0]")), "", "180 degrees", "[0, -1]"},
        {TREE(COMPASS, AT("[1, 0]") "," AT("[2, 0]")), "", "W 2:", "360 degrees"},
        {TREE(COMPASS, AT("[1, -0.1]") "," AT("[0, 1]") "," AT("[-1, -0.1]")), "", NULL, NULL});
}

#define ONCE "{'name': 'Idle', 'loop': false}, {'name': 'Walk'}"
#define GO WHEN("n", "EQUAL_TO", "1")

TEST(states_that_can_be_stuck) {
    CHECK_FAULTS(
        {ONCE, EDGE("'exitTime': 0.8, " GO), "W 3:44", "\"Idle\" can be stuck for good"},
        {TWO, EDGE("'exitTime': 1, " GO), "W 3:44", "below 1"},
        {TWO, EDGE("'exitTime': 2, " GO) ", {'from': 'ANY', 'to': 'Walk'}", "W 3:44", "until a transition from ANY"},
        {ONCE, EDGE("'exitTime': 1, " GO), NULL, NULL}, {ONCE, EDGE("'exitTime': 0.8"), NULL, NULL},
        {TWO, EDGE("'exitTime': 0.8, " GO), NULL, NULL},
        {ONCE, EDGE("'exitTime': 0.8, " GO) "," EDGE("'exitTime': 1"), NULL, NULL});
}

TEST(code_may_assign_and_enter_states) {
    const char *const names[] = {"Pose"};
    const char *states = "{'name': 'Idle'}, {'name': 'Pose'}";
    assert_int_equal(check(states, "", (sinew_graph_context){0}).warnings, 2);
    assert_int_equal(check(states, "", (sinew_graph_context){.assigned = names, .assigned_count = 1}).warnings, 1);
    assert_int_equal(check(states, "", (sinew_graph_context){.entered = names, .entered_count = 1}).warnings, 1);
}

TEST(one_run_finds_every_problem) {
    sinew_model *model = make_model();
    heard log = {0};
    sinew_graph *graph = NULL;
    assert_fails(
        load_graph("{'parameters': {'p': {'type': 'FLOTE'}},\n"
                   "'layers': [{'name': 'A', 'blendType': 'ADD',\n"
                   "'mask': {'Spin': true, 'Hips': true,\n"
                   "'Hed': true}, 'states': [{'name': 'Idle', 'speed': 1e99}, {'name': 'Walk'}], 'transitions': [\n"
                   "{'from': 'Idle', 'to': 'Wak', " WHEN("p", "EQUAL_TO", "1") "}]},\n"
                                                                               "{'name': 'A'}],\n"
                                                                               "'rootMotion': {'node': 'Hip'}}",
                   SINEW_WITH(sinew_graph_context, .model = model), &log, &graph, &error),
        SINEW_ERROR_NOT_FOUND, "g.json:1:31: unknown type \"FLOTE\"; did you mean \"FLOAT\"");
    const char *places[] = {"E 2:39", "E 3:10", "E 4:1 ", "E 4:26", "E 5:24", "E 6:1 ", "E 7:24", "W 4:68"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        assert_heard(&log, places[i]);
    assert_true(log.errors == 8 && log.warnings == 1);
    sinew_model_release(model);
}

static void assert_refused(const char *text, sinew_status status, const char *words, int errors) {
    heard log = {0};
    sinew_graph *graph = NULL;
    assert_fails(load_graph(text, NULL, &log, &graph, &error), status, words);
    assert_int_equal(log.errors, errors);
}

TEST(whole_files_that_are_refused) {
    assert_refused("{'version': 2, 'strata': []}", SINEW_ERROR_UNSUPPORTED, "format version 2", 1);
    assert_refused("[]", SINEW_ERROR_DATA, "a graph must be an object", 1);
    assert_refused("{'layers': []}", SINEW_ERROR_DATA, "at least one layer", 1);
    assert_refused("{'layers': [\n{'name' 'A'}]}", SINEW_ERROR_DATA, "g.json:2:9", 1);
    assert_refused("{'layers': [{'name': 'A', 'states': [5]}], 'states': {}}", SINEW_ERROR_NOT_FOUND, "the id 5", 1);
    assert_refused("{'layers': [{'name': 'A', 'transitions': [{'from': 'a\\u001b[2J', 'to': 'END'}]}]}",
                   SINEW_ERROR_NOT_FOUND, "a\\x1b[2J", 1);
}

static void assert_repetition_refused(const char *head, const char *item, int count, const char *tail,
                                      sinew_status status, const char *words, int errors) {
    const size_t capacity = strlen(head) + strlen(item) * (size_t)count + strlen(tail) + 1;
    char *text = malloc(capacity);
    size_t used = (size_t)snprintf(text, capacity, "%s", head);
    for (int i = 0; i < count; i++)
        used += (size_t)snprintf(text + used, capacity - used, "%s", item);
    snprintf(text + used, capacity - used, "%s", tail);
    assert_refused(text, status, words, errors);
    free(text);
}

TEST(limits) {
    assert_repetition_refused("{'layers': [", "{},", SINEW_MAX_LAYERS + 1, "]}", SINEW_ERROR_LIMIT, "1024", 1);
    assert_repetition_refused("{'layers': [{'name': 'A', 'states': [", "1,", 2000, "]}]}", SINEW_ERROR_DATA, "object",
                              SINEW_MAX_PROBLEMS);
    assert_repetition_refused("{'parameters': {'speed': {'type': 'FLOAT'}}, 'layers': [{'name': 'A', 'states': ["
                              "{'name': 'T', 'blendTree': {" LINE ", 'children': [",
                              "{},", SINEW_MAX_CHILDREN + 1, "]}}]}]}", SINEW_ERROR_LIMIT, "255", 1);
    assert_repetition_refused("{'transitions': [{'from': 'ANY', 'to': 'S', 'comment': '"
                              "................................................................................"
                              "................................................................................"
                              "'}], 'layers': [{'name': 'A', 'states': [{'name': 'S'}], 'transitions': [",
                              "0,", 2000, "]}]}", SINEW_ERROR_LIMIT, "used again", 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_state_may_play_the_hosts_pose),
                                       cmocka_unit_test(faults_in_transitions),
                                       cmocka_unit_test(faults_in_states),
                                       cmocka_unit_test(faults_in_trees),
                                       cmocka_unit_test(states_that_can_be_stuck),
                                       cmocka_unit_test(code_may_assign_and_enter_states),
                                       cmocka_unit_test(one_run_finds_every_problem),
                                       cmocka_unit_test(whole_files_that_are_refused),
                                       cmocka_unit_test(limits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
