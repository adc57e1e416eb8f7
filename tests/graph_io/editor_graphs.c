/* What the PlayCanvas Editor saves, played as PlayCanvas plays it. */
#include "graph_io/fixture.h"

#include <sinew/sinew.h>

static sinew_graph *load(const char *text, const sinew_model *model, heard *log) {
    sinew_graph *graph = NULL;
    assert_ok(load_graph(text, SINEW_WITH(sinew_graph_context, .model = model), log, &graph, &error));
    return graph;
}

TEST(long_ids_are_found_however_they_are_written) {
    /* The key, and the id that refers to it. */
    static const char *const ids[][2] = {
        {"16885074026512820", "16885074026512820"},        {"16885074026512820", "1.688507402651282e16"},
        {"16885074026512820", "'16885074026512820'"},      {"16885074026512822", "16885074026512822.0"},
        {"16885074026512823", "16885074026512823"},        {"1688507402651280", "1688507402651280"},
        {"168850740265128200000", "168850740265128200000"}};
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) {
        char text[1024];
        snprintf(text, sizeof text,
                 "{'layers': {'0': {'name': 'Base', 'states': [0, 16885074026512824, %s], 'transitions': [%s, 1]}},"
                 " 'states': {'0': {'name': 'START'}, '%s': {'name': 'Walk'}, '16885074026512824': {'name': 'Idle'}},"
                 " 'transitions': {'%s': {'from': 0, 'to': %s}, '1': {'from': 'Walk', 'to': 16885074026512824}}}",
                 ids[i][1], ids[i][1], ids[i][0], ids[i][0], ids[i][1][0] == '\'' ? "'Walk'" : ids[i][1]);
        sinew_graph *graph = load_clean(text, NULL);
        assert_string_equal(sinew_graph_transition(graph, 0, 0)->to, "Walk");
        assert_string_equal(sinew_graph_transition(graph, 0, 1)->to, "Idle");
        sinew_graph_release(graph);
    }
    heard log = {0};
    sinew_graph *graph = NULL;
    assert_fails(load_graph("{'layers': {'0': {'name': 'Base', 'states': [16885074026512820]}}, 'states': {}}", NULL,
                            &log, &graph, &error),
                 SINEW_ERROR_NOT_FOUND, "the id 16885074026512820");
}

static sinew_graph *load_condition(const char *type, const char *first, const char *predicate, const char *value) {
    char text[1024];
    snprintf(text, sizeof text,
             "{'layers': {'0': {'name': 'Base', 'states': [1, 2], 'transitions': [0]}},"
             " 'states': {'1': {'name': 'Idle'}, '2': {'name': 'Walk'}},"
             " 'transitions': {'0': {'from': 1, 'to': 2,"
             "   'conditions': {'0': {'parameterName': 'p', 'predicate': '%s', 'value': %s}}}},"
             " 'parameters': {'0': {'name': 'p', 'type': '%s', 'value': %s}}}",
             predicate, value, type, first);
    heard log = {0};
    sinew_graph *graph = load(text, NULL, &log);
    assert_int_equal(log.warnings, 1);
    return graph;
}

TEST(a_condition_of_another_type_compares_as_in_javascript) {
    static const struct {
        const char *type, *predicate, *value;
        bool holds[2]; /* with the parameter at 0 or false, and at 1 or true */
    } cases[] = {{"FLOAT", "EQUAL_TO", "true", {false, false}},
                 {"FLOAT", "EQUAL_TO", "null", {false, false}},
                 {"FLOAT", "NOT_EQUAL_TO", "false", {true, true}},
                 {"FLOAT", "LESS_THAN", "true", {true, false}},
                 {"FLOAT", "GREATER_THAN", "null", {false, true}},
                 {"INTEGER", "GREATER_THAN_EQUAL_TO", "true", {false, true}},
                 {"INTEGER", "EQUAL_TO", "0.5", {false, false}},
                 {"BOOLEAN", "GREATER_THAN", "true", {false, false}},
                 {"BOOLEAN", "LESS_THAN", "true", {true, false}},
                 {"BOOLEAN", "GREATER_THAN", "0.5", {false, true}},
                 {"BOOLEAN", "EQUAL_TO", "0", {false, false}},
                 {"BOOLEAN", "NOT_EQUAL_TO", "1", {true, true}},
                 {"TRIGGER", "GREATER_THAN_EQUAL_TO", "true", {false, true}}};
    sinew_model *model = make_model();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sinew_graph *graph = load_condition(cases[i].type, "null", cases[i].predicate, cases[i].value);
        for (int value = 0; value < 2; value++) {
            sinew_animator *animator = NULL;
            assert_ok(
                sinew_animator_create(model, SINEW_WITH(sinew_animator_options, .graph = graph), &animator, &error));
            assert_ok(sinew_animator_set_parameter(animator, 0, value, &error));
            for (int frame = 0; frame < 3; frame++)
                assert_ok(sinew_animator_update(animator, 0.1, &error));
            if (strcmp(sinew_layer_state(animator, 0), cases[i].holds[value] ? "Walk" : "Idle") != 0)
                fail_msg("%s %d %s %s", cases[i].type, value, cases[i].predicate, cases[i].value);
            sinew_animator_destroy(animator);
        }
        sinew_graph_release(graph);
    }
    sinew_model_release(model);
}

TEST(a_first_value_of_another_type_is_converted) {
    static const struct {
        const char *type, *first, *operand;
        double value;
    } cases[] = {{"FLOAT", "false", "0", 0}, {"FLOAT", "true", "0", 1},   {"INTEGER", "true", "0", 1},
                 {"INTEGER", "2.7", "0", 3}, {"BOOLEAN", "1", "true", 0}, {"TRIGGER", "0.5", "true", 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sinew_graph *graph = load_condition(cases[i].type, cases[i].first, "EQUAL_TO", cases[i].operand);
        assert_near(sinew_graph_parameter(graph, 0)->value, cases[i].value, 0);
        sinew_graph_release(graph);
    }
}

TEST(layers_that_were_never_renamed_are_numbered) {
    heard log = {0};
    sinew_graph *graph =
        load("{'layers': {'0': {'name': 'New Layer'}, '1': {'name': 'New Layer'}}, 'states': {}}", NULL, &log);
    assert_string_equal(sinew_graph_layer(graph, 1, NULL)->name, "New Layer (1)");
    assert_heard(&log, "W 1:55 there is already a layer");
    sinew_graph_release(graph);
}

#define STALE_MASK "'mask': {'Root/Hips/Spine': {'children': true},\n'Root/Hips/Spine/Haed': true}"

TEST(a_stale_mask_path_is_a_warning) {
    sinew_model *model = make_model();
    for (int checked = 0; checked < 2; checked++) {
        heard log = {0};
        sinew_graph *graph =
            load("{'layers': {'0': {'name': 'Top', " STALE_MASK "}}, 'states': {}}", checked ? model : NULL, &log);
        assert_string_equal(log.text, !checked
                                          ? ""
                                          : "W 2:1 left out of the mask: no node matches \"Root/Hips/Spine/Haed\"; "
                                            "did you mean \"Root/Hips/Spine/Head\"?\n");
        heard later = {0};
        sinew_animator *animator = NULL;
        assert_ok(sinew_animator_create(
            model, SINEW_WITH(sinew_animator_options, .graph = graph, .reporter = {hear, &later}), &animator, &error));
        assert_heard(&later, "Haed");
        assert_near(sinew_mask_node_weight(sinew_layer_mask(animator, 0), HAT), 1, 0);
        assert_near(sinew_mask_node_weight(sinew_layer_mask(animator, 0), HIPS), 0, 0);
        assert_ok(sinew_animator_set_graph(animator, graph, &error));
        sinew_animator_destroy(animator);
        sinew_graph_release(graph);
    }
    heard log = {0};
    sinew_graph *graph = NULL;
    assert_fails(load_graph("{'layers': [{'name': 'Top', " STALE_MASK "}]}",
                            SINEW_WITH(sinew_graph_context, .model = model), &log, &graph, &error),
                 SINEW_ERROR_NOT_FOUND, "g.json:2:1: no node matches");
    assert_ok(load_graph("{'layers': [{'name': 'Top', " STALE_MASK "}]}",
                         SINEW_WITH(sinew_graph_context, .model = model, .skip_unknown = true), &log, &graph, &error));
    assert_heard(&log, "W 2:1 left out of the mask");
    assert_true(sinew_graph_layer(graph, 0, NULL)->mask[1].skip_unknown);
    sinew_graph_release(graph);
    sinew_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(long_ids_are_found_however_they_are_written),
                                       cmocka_unit_test(a_condition_of_another_type_compares_as_in_javascript),
                                       cmocka_unit_test(a_first_value_of_another_type_is_converted),
                                       cmocka_unit_test(layers_that_were_never_renamed_are_numbered),
                                       cmocka_unit_test(a_stale_mask_path_is_a_warning)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
