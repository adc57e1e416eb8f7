/* Graph files that load: every field reaches the graph. */
#include "graph_io/fixture.h"

static const char every_field[] =
    "{'version': 1, 'parameters': {"
    "  'speed': {'name': 'speed', 'type': 'FLOAT', 'value': 0.5}, 'ammo': {'type': 'INTEGER', 'value': 3},"
    "  '7': {'name': 'jump', 'type': 'TRIGGER', 'value': false}, 'armed': {'type': 'BOOLEAN', 'value': true}},"
    " 'layers': [{'name': 'Base', 'states': [{'name': 'START'},"
    "   {'name': 'Move', 'speed': 2, 'blendTree': {'type': '1D', 'parameter': 'speed', 'syncAnimations': false,"
    "    'children': [{'name': 'Idle', 'point': 0.25, 'speed': -1},"
    "     {'name': 'Mix', 'point': 3, 'type': 'DIRECT', 'parameters': ['ammo', 'speed'], 'children': ["
    "      {'name': 'A', 'clip': 'Walk'}, {'name': 'B', 'clip': null}]}]}},"
    "   {'name': 'Leap', 'clip': 'Jump', 'loop': false, 'referenceClip': 'Idle', 'referenceTime': 0.5}],"
    "  'transitions': [{'from': 'START', 'to': 'Move'}, {'from': 'Leap', 'to': 'END', 'exitTime': 1},"
    "   {'from': 'ANY', 'to': 'Leap', 'time': 0.2, 'exitTime': 0.4, 'transitionOffset': 0.1, 'priority': -2,"
    "    'interruptionSource': 'NEXT_STATE_PREV_STATE', 'toSelf': true, 'inertial': true, 'conditions': ["
    "     {'parameterName': 'armed', 'predicate': 'EQUAL_TO', 'value': true},"
    "     {'parameterName': 'ammo', 'predicate': 'GREATER_THAN_EQUAL_TO', 'value': 2}]}]},"
    "  {'name': 'Aim', 'weight': 0.25, 'blendType': 'MODEL_SPACE', 'referenceClip': 'Walk', 'referenceTime': 0.75,"
    "   'mask': {'Spine': {'children': true, 'weight': 0.5}, 'Hips': false, 'Head': {'targets': ['smile', 0]}},"
    "   'states': [{'name': 'Walk', 'defaultState': true, 'syncMarkers': ['left', 'right']}]}],"
    " 'rootMotion': {'node': 'Hips', 'parts': ['y', 'yaw']},"
    " 'constraints': [{'name': 'look', 'type': 'LOOK_AT', 'node': 'Head', 'root': 'Spine', 'axis': [0, 1, 0],"
    "   'maxDegrees': 90}, {'type': 'TWO_BONE_IK', 'node': 'Hat', 'middle': 'Head', 'keepRotation': true}]}";

static sinew_graph *load_every_field(void) {
    sinew_model *model = make_model();
    sinew_graph *graph = load_clean(every_field, SINEW_WITH(sinew_graph_context, .model = model));
    sinew_model_release(model);
    return graph;
}

TEST(parameters_and_layers) {
    sinew_graph *graph = load_every_field();
    const sinew_parameter_desc expected[] = {{0, "speed", SINEW_PARAMETER_FLOAT, .value = 0.5},
                                             {0, "ammo", SINEW_PARAMETER_INTEGER, .value = 3},
                                             {0, "jump", SINEW_PARAMETER_TRIGGER, .value = 0},
                                             {0, "armed", SINEW_PARAMETER_BOOLEAN, .value = 1}};
    assert_int_equal(sinew_graph_parameter_count(graph), 4);
    for (int i = 0; i < 4; i++) {
        assert_string_equal(sinew_graph_parameter(graph, i)->name, expected[i].name);
        assert_int_equal(sinew_graph_parameter(graph, i)->type, expected[i].type);
        assert_near(sinew_graph_parameter(graph, i)->value, expected[i].value, 0);
    }
    float weight = 0;
    assert_false(sinew_graph_layer(graph, 0, &weight)->masked);
    assert_near(weight, 1, 0);
    const sinew_layer_desc *aim = sinew_graph_layer(graph, 1, &weight);
    assert_near(weight, 0.25, 0);
    assert_int_equal(aim->blend, SINEW_BLEND_MODEL_SPACE);
    assert_string_equal(aim->reference_clip, "Walk");
    assert_near(aim->reference_time, 0.75, 0);
    assert_int_equal(aim->mask_count, 2);
    assert_true(aim->mask[0].children && aim->mask[0].weighted && aim->mask[0].weight == 0.5F);
    assert_true(aim->mask[1].targets_only && aim->mask[1].target_index_count == 1);
    assert_string_equal(aim->mask[1].target_names[0], "smile");
    sinew_graph_release(graph);
}

TEST(states_and_trees) {
    sinew_graph *graph = load_every_field();
    double speed = 0;
    int parent = 0;
    assert_int_equal(sinew_graph_state_count(graph, 0), 2);
    const sinew_state_desc *move = sinew_graph_state(graph, 0, 0, &speed);
    assert_true(move->tree == SINEW_TREE_1D && move->unsynchronized && !move->once && speed == 2);
    assert_string_equal(move->parameter_x, "speed");
    assert_true(sinew_graph_child(graph, 0, 0, 0, &parent, &speed)->point[0] == 0.25F && parent == -1 && speed == -1);
    assert_int_equal(sinew_graph_child(graph, 0, 0, 1, NULL, NULL)->tree, SINEW_TREE_DIRECT);
    assert_string_equal(sinew_graph_child(graph, 0, 0, 2, &parent, NULL)->clip, "Walk");
    assert_int_equal(parent, 1);
    assert_string_equal(sinew_graph_child(graph, 0, 0, 2, NULL, NULL)->parameter, "ammo");
    assert_string_equal(sinew_graph_child(graph, 0, 0, 3, NULL, NULL)->parameter, "speed");
    assert_true(sinew_graph_child(graph, 0, 0, 3, NULL, NULL)->empty);
    const sinew_state_desc *leap = sinew_graph_state(graph, 0, 1, NULL);
    assert_true(leap->once && leap->reference_time == 0.5);
    assert_string_equal(leap->clip, "Jump");
    assert_string_equal(leap->reference_clip, "Idle");
    const sinew_state_desc *walk = sinew_graph_state(graph, 1, 0, NULL);
    assert_true(walk->is_default && walk->marker_count == 2);
    assert_string_equal(walk->markers[1], "right");
    sinew_graph_release(graph);
}

TEST(transitions_constraints_and_root_motion) {
    sinew_graph *graph = load_every_field();
    const sinew_transition_desc *leap = sinew_graph_transition(graph, 0, 2);
    assert_string_equal(leap->from, "ANY");
    assert_true(leap->fade == 0.2 && leap->exit_time == 0.4 && leap->offset == 0.1 && leap->priority == -2);
    assert_true(leap->interruption == SINEW_INTERRUPTION_NEXT_STATE_PREV_STATE && leap->to_self && leap->inertial);
    assert_true(leap->condition_count == 2 && leap->conditions[0].value == 1);
    assert_true(leap->conditions[1].predicate == SINEW_PREDICATE_GREATER_THAN_EQUAL_TO &&
                leap->conditions[1].value == 2);
    unsigned parts = 0;
    assert_string_equal(sinew_graph_root_motion(graph, &parts), "Hips");
    assert_int_equal(parts, SINEW_ROOT_Y | SINEW_ROOT_YAW);
    const sinew_constraint_desc *look = sinew_graph_constraint(graph, 0);
    assert_true(look->type == SINEW_CONSTRAINT_LOOK_AT && look->axis[1] == 1);
    assert_string_equal(look->root, "Spine");
    assert_near(look->max_angle, acos(0), 1e-6);
    assert_true(sinew_graph_constraint(graph, 1)->keep_rotation);
    assert_string_equal(sinew_graph_constraint(graph, 1)->middle, "Head");
    sinew_graph_release(graph);
}

static const char editor_form[] =
    "{'layers': {'10': {'name': 'Top', 'states': [0, 4], 'transitions': []},"
    "            '9': {'name': 'Base', 'states': [0, 1, 3, '4'], 'transitions': [0, 1.0]}},"
    " 'states': {'0': {'name': 'START', 'id': 0, 'posX': 5, 'posY': 1, 'nodeType': 3}, '1': {'name': 'ANY'},"
    "            '3': {'name': 'Idle'}, '4': {'name': 'Walk'}},"
    " 'transitions': {'0': {'from': 0, 'to': 4, 'defaultTransition': true, 'edgeType': 1, 'conditions': {}},"
    "  '1': {'from': 4, 'to': 3, 'exitTime': null, 'transitionOffset': null, 'conditions': {"
    "   '0': {'parameterName': null, 'predicate': 'EQUAL_TO', 'value': 0},"
    "   '1': {'parameterName': 'tired', 'predicate': 'EQUAL_TO', 'value': true}}}},"
    " 'parameters': {'0': {'name': 'tired', 'type': 'BOOLEAN', 'value': false}}}";

TEST(the_editors_form_orders_layers_by_id) {
    sinew_graph *graph = load_clean(editor_form, NULL);
    assert_string_equal(sinew_graph_layer(graph, 0, NULL)->name, "Base");
    assert_string_equal(sinew_graph_layer(graph, 1, NULL)->name, "Top");
    assert_int_equal(sinew_graph_default_state(graph, 0), 1);
    const sinew_transition_desc *rest = sinew_graph_transition(graph, 0, 1);
    assert_string_equal(rest->from, "Walk");
    assert_string_equal(rest->to, "Idle");
    assert_int_equal(rest->condition_count, 1);
    sinew_graph_release(graph);
}

TEST(a_graph_as_people_type_it) {
    sinew_graph *graph =
        load_clean("\xef\xbb\xbf// the hero\r\n"
                   "{'$schema': 'x', 'parameters': [{'name': 'n', 'type': 'integer', 'value': 2.0},],\r\n"
                   " 'layers': [{'name': 'L', 'blendType': 'model-space', /* why */ '_note': 1,\r\n"
                   "  'states': [{'name': 'A'}], 'transitions': [{'from': 'any', 'to': 'A', 'priority': 1e0,"
                   "  'conditions': [{'parameterName': 'n', 'predicate': 'LessThan', 'value': 1}]}]}]}",
                   NULL);
    assert_true(sinew_graph_parameter(graph, 0)->type == SINEW_PARAMETER_INTEGER &&
                sinew_graph_parameter(graph, 0)->value == 2);
    assert_int_equal(sinew_graph_layer(graph, 0, NULL)->blend, SINEW_BLEND_MODEL_SPACE);
    assert_string_equal(sinew_graph_transition(graph, 0, 0)->from, "ANY");
    assert_int_equal(sinew_graph_transition(graph, 0, 0)->priority, 1);
    assert_int_equal(sinew_graph_transition(graph, 0, 0)->conditions[0].predicate, SINEW_PREDICATE_LESS_THAN);
    sinew_graph_release(graph);
}

TEST(a_state_may_be_called_end_in_another_case) {
    sinew_graph *graph = load_clean("{'layers': [{'name': 'L', 'states': [{'name': 'A'}, {'name': 'End'}],"
                                    " 'transitions': [{'from': 'A', 'to': 'End'}]}]}",
                                    NULL);
    assert_string_equal(sinew_graph_transition(graph, 0, 0)->to, "End");
    sinew_graph_release(graph);
}

static void fail_each_allocation(const char *text, const sinew_model *model) {
    char *json = to_json(text);
    sinew_status status = SINEW_ERROR_MEMORY;
    counted_memory memory = {0};
    for (size_t fail_at = 1; status == SINEW_ERROR_MEMORY; fail_at++) {
        memory = (counted_memory){.fail_at = fail_at};
        sinew_graph *graph = NULL;
        status = sinew_graph_load_memory(json, strlen(text), SINEW_WITH(sinew_graph_context, .model = model),
                                         SINEW_WITH(sinew_text_options, .allocator = counted_allocator(&memory)),
                                         &graph, NULL);
        assert_int_equal(graph != NULL, status == SINEW_OK);
        sinew_graph_release(graph);
        assert_int_equal(memory.live_blocks, 0);
    }
    assert_int_equal(status, SINEW_OK);
    assert_in_range(memory.requests, 4, memory.fail_at - 1);
    free(json);
}

TEST(every_allocation_may_fail) {
    sinew_model *model = make_model();
    fail_each_allocation(every_field, model);
    fail_each_allocation(editor_form, model);
    sinew_model_release(model);
}

TEST(every_truncation_is_refused) {
    char *json = to_json(every_field);
    for (size_t length = 0; length < strlen(every_field); length++) {
        sinew_graph *graph = NULL;
        assert_int_equal(sinew_graph_load_memory(json, length, NULL, NULL, &graph, NULL), SINEW_ERROR_DATA);
        assert_null(graph);
    }
    free(json);
}

TEST(files_and_arguments) {
    sinew_graph *graph = NULL;
    assert_fails(sinew_graph_load("no/such.json", NULL, NULL, &graph, &error), SINEW_ERROR_FILE, "no/such.json");
    assert_fails(sinew_graph_load(NULL, NULL, NULL, &graph, &error), SINEW_ERROR_ARGUMENT, "path");
    assert_fails(sinew_graph_load_memory("{}", 2, NULL, NULL, NULL, &error), SINEW_ERROR_ARGUMENT, "graph");
    assert_ok(sinew_graph_load(SOURCE_DIR "/examples/character.graph.json", NULL, NULL, &graph, &error));
    assert_string_equal(sinew_graph_layer(graph, 0, NULL)->name, "Base");
    sinew_graph_release(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(parameters_and_layers),
                                       cmocka_unit_test(states_and_trees),
                                       cmocka_unit_test(transitions_constraints_and_root_motion),
                                       cmocka_unit_test(the_editors_form_orders_layers_by_id),
                                       cmocka_unit_test(a_graph_as_people_type_it),
                                       cmocka_unit_test(a_state_may_be_called_end_in_another_case),
                                       cmocka_unit_test(every_allocation_may_fail),
                                       cmocka_unit_test(every_truncation_is_refused),
                                       cmocka_unit_test(files_and_arguments)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
