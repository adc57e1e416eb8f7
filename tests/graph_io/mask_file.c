/* Masks to and from JSON. */
#include "graph_io/fixture.h"

static sinew_status load(const char *text, const sinew_rig *rig, heard *log, sinew_mask **mask, sinew_error *error) {
    char *json = to_json(text);
    const sinew_status status = sinew_mask_load_memory(
        json, strlen(text), rig, NULL, SINEW_WITH(sinew_text_options, .reporter = {hear, log}), mask, error);
    free(json);
    return status;
}

typedef struct mask_case {
    const char *text;
    float nodes[NODE_COUNT], targets[3];
} mask_case;

static const mask_case cases[] = {
    {"null", {1, 1, 1, 1, 1, 1}, {1, 1, 1}},
    {"{}", {0}, {0}},
    {"{'Spine': true, 'Root': {'value': true}, 'Hat': {'children': false}}", {1, 0, 1, 0, 0, 1}, {0}},
    {"{'Root/Hips': {'children': true}, 'Spine': false, 'Head': {'value': false}, 'Gone': false}",
     {0, 1, 1, 1, 1, 1},
     {1, 1, 1}},
    {"{'Spine': {'value': false, 'children': true}}", {0, 0, 1, 1, 0, 1}, {1, 1, 1}},
    {"{'Root': {'children': true, 'weight': 0.4}, 'Spine': {'children': true, 'weight': 0}}",
     {0.4F, 0.4F, 0, 0, 0.4F, 0},
     {0}},
    {"{'Spine': {'children': true}, 'Head': {'targets': ['blink', 2.0], 'weight': 0.5}}",
     {0, 0, 1, 0, 0, 1},
     {0.5F, 0, 0.5F}},
    {"{'Leg \\'L\\'': true, 'Head': {'targets': []}}", {0, 0, 0, 0, 1, 0}, {0}}};

static void assert_weights(const sinew_mask *mask, const mask_case *expected) {
    for (int node = 0; node < NODE_COUNT; node++)
        assert_near(sinew_mask_node_weight(mask, node), expected->nodes[node], 0);
    for (int target = 0; target < 3; target++)
        assert_near(sinew_mask_target_weight(mask, HEAD, target), expected->targets[target], 0);
}

TEST(every_form_loads_and_prints_back) {
    sinew_model *model = make_model();
    const sinew_rig *rig = sinew_model_rig(model);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        heard log = {0};
        sinew_mask *mask = NULL;
        sinew_mask *again = NULL;
        char text[512];
        size_t length = 0;
        assert_ok(load(cases[i].text, rig, &log, &mask, &error));
        assert_weights(mask, &cases[i]);
        assert_ok(sinew_mask_print(mask, rig, text, sizeof text, &length, &error));
        assert_int_equal(length, strlen(text));
        assert_ok(load(text, rig, &log, &again, &error));
        assert_weights(again, &cases[i]);
        assert_string_equal(log.text, "");
        sinew_mask_release(mask);
        sinew_mask_release(again);
    }
    sinew_model_release(model);
}

TEST(printing_is_brief_and_cuts_like_snprintf) {
    const char expected[] = "{\n  \"Root/Hips/Spine\": {\"children\": true}\n}\n";
    sinew_model *model = make_model();
    sinew_mask *mask = NULL;
    assert_ok(sinew_mask_create_subtree(sinew_model_rig(model), "Spine", &mask, &error));
    for (size_t capacity = 0; capacity <= sizeof expected; capacity++) {
        char *text = capacity ? malloc(capacity) : NULL;
        size_t length = 0;
        assert_ok(sinew_mask_print(mask, sinew_model_rig(model), text, capacity, &length, &error));
        assert_int_equal(length, strlen(expected));
        assert_true(!text || (strlen(text) == capacity - 1 && strncmp(text, expected, capacity - 1) == 0));
        free(text);
    }
    sinew_mask_release(mask);
    sinew_model_release(model);
}

TEST(a_node_without_a_path_of_its_own_cannot_be_printed) {
    const sinew_node_desc nodes[] = {{sizeof *nodes, "Twin", .parent = -1}, {sizeof *nodes, "Twin", .parent = -1}};
    sinew_rig *rig = NULL;
    sinew_mask *mask = NULL;
    assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = 2), &rig, &error));
    assert_ok(sinew_mask_create(rig, SINEW_WITH(sinew_mask_entry, .node = 1), 1, NULL, &mask, &error));
    assert_fails(sinew_mask_print(mask, rig, NULL, 0, NULL, &error), SINEW_ERROR_NOT_FOUND, "Twin");
    sinew_mask_release(mask);
    sinew_rig_release(rig);
}

TEST(properties_print_where_they_differ_from_their_node) {
    const sinew_node_desc node = {sizeof node, "Lamp", .parent = -1};
    const sinew_property_desc properties[] = {{sizeof *properties, "glow", 3, .on_node = true},
                                              {sizeof *properties, "lit", 1, .on_node = true},
                                              {sizeof *properties, "wind", 2, .on_node = false},
                                              {sizeof *properties, "fog", 1, .on_node = false}};
    const char expected[] =
        "{\n  \"Lamp\": {\"children\": true},\n  \"lit\": {\"weight\": 0},\n  \"wind\": {\"weight\": 0.5}\n}\n";
    sinew_rig *rig = NULL;
    sinew_mask *mask = NULL;
    char text[256];
    assert_ok(sinew_rig_create(
        SINEW_WITH(sinew_rig_desc, .nodes = &node, .node_count = 1, .properties = properties, .property_count = 4),
        &rig, &error));
    assert_ok(load(expected, rig, &(heard){0}, &mask, &error));
    for (int i = 0; i < 5; i++)
        assert_near(sinew_mask_property_weight(mask, i), ((const float[]){1, 0, 0.5F, 0, 0})[i], 0);
    assert_ok(sinew_mask_print(mask, rig, text, sizeof text, NULL, &error));
    assert_string_equal(text, expected);
    sinew_mask_release(mask);
    sinew_rig_release(rig);
}

TEST(every_faulty_entry_is_reported) {
    sinew_model *model = make_model();
    heard log = {0};
    sinew_mask *mask = NULL;
    assert_fails(load("{'Hips': 1,\n'Spin': true,\n'Root': {'childen': true},\n'Head': {'targets': ['blnk']},\n"
                      "'Hat': {'targets': [0.5]}}",
                      sinew_model_rig(model), &log, &mask, &error),
                 SINEW_ERROR_DATA, "1:10");
    assert_null(mask);
    const char *expected[] = {"E 2:1 ", "Spine", "E 3:10", "\"children\"", "E 4:1 ", "\"blink\"", "E 5:21"};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        assert_heard(&log, expected[i]);
    assert_int_equal(log.errors, 5);
    sinew_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_form_loads_and_prints_back),
                                       cmocka_unit_test(printing_is_brief_and_cuts_like_snprintf),
                                       cmocka_unit_test(a_node_without_a_path_of_its_own_cannot_be_printed),
                                       cmocka_unit_test(properties_print_where_they_differ_from_their_node),
                                       cmocka_unit_test(every_faulty_entry_is_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
