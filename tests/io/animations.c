#include "io/maker.h"

#define SAMPLER(input, output, more) "{'input':" #input ",'output':" #output more "}"
#define CHANNEL(sampler, node, path) "{'sampler':" #sampler ",'target':{'node':" #node ",'path':'" path "'}}"
#define POINTER(sampler, pointer)                                                                                   \
    "{'sampler':" #sampler ",'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" pointer \
    "'}}}}"
#define ANIMATION(samplers, channels) "'animations':[{'samplers':[" samplers "],'channels':[" channels "]}]"
#define MOVE(more) "'nodes':[{}]," ANIMATION(SAMPLER(0, 1, more), CHANNEL(0, 0, "translation"))
#define CUBIC ",'interpolation':'CUBICSPLINE'"
#define MORPHED \
    "'nodes':[{'mesh':0}],'meshes':[{'weights':[0.5,0.5],'primitives':[{'attributes':{},'targets':[{},{}]}]}],"

static void assert_x_at(sinew_model *model, double time, double x) {
    sinew_animator *animator = play(model, 0, time);
    assert_near(sinew_animator_pose(animator)->matrices[3], x, 1e-5);
    sinew_animator_destroy(animator);
}

/* Accessor 0 has the times 0 and 2, and accessor 1 goes from 0 to 4 along x. */
static maker *two_keys(maker *m) {
    FLOATS(m, "SCALAR", 0, 2);
    FLOATS(m, "VEC3", 0, 0, 0, 4, 0, 0);
    return m;
}

static void assert_plays(sinew_model *model, double time, double x) {
    assert_x_at(model, time, x);
    sinew_model_release(model);
}

TEST(each_interpolation_plays) {
    maker m = {0};
    assert_plays(load(two_keys(&m), MOVE(""), NULL), 0.5, 1);
    assert_plays(load(two_keys(&m), MOVE(",'interpolation':'STEP'"), NULL), 1.9, 0);
    FLOATS(&m, "SCALAR", 0, 2);
    FLOATS(&m, "VEC3", 9, 9, 9, 0, 0, 0, 3, 0, 0, 1, 0, 0, 4, 0, 0, 9, 9, 9);
    assert_plays(load(&m, MOVE(CUBIC), NULL), 1, 2 + 2 * (3 - 1) / 8.0);
}

TEST(strided_and_quantized_keys_play) {
    maker m = {0};
    add_view(&m, ARRAY(float, 0, 1, 0, 0, 2, 5, 0, 0), ",'byteStride':16");
    add_accessor(&m, "'bufferView':0,'type':'SCALAR','componentType':5126,'count':2");
    add_accessor(&m, "'bufferView':0,'byteOffset':4,'type':'VEC3','componentType':5126,'count':2");
    assert_plays(load(&m, MOVE(""), NULL), 1, 3);
    FLOATS(&m, "SCALAR", 0);
    add_data(&m, "VEC4", 5122, ARRAY(int16_t, 0, 0, 23170, 23170), ",'normalized':true");
    sinew_model *model = load(&m, "'nodes':[{}]," ANIMATION(SAMPLER(0, 1, ""), CHANNEL(0, 0, "rotation")), NULL);
    sinew_animator *animator = play(model, 0, 0);
    assert_floats(sinew_animator_pose(animator)->matrices, 0, -1, 0, 0, 1, 0, 0, 0);
    sinew_animator_destroy(animator);
    sinew_model_release(model);
}

TEST(a_repeated_time_jumps) {
    maker m = {0};
    FLOATS(&m, "SCALAR", 0, 1, 1, 2, 2);
    FLOATS(&m, "VEC3", 0, 0, 0, 1, 0, 0, 5, 0, 0, 6, 0, 0, 6, 0, 0);
    sinew_model *model = load(&m, MOVE(""), "accessors[0]: key 2 repeats the time 1");
    assert_x_at(model, 0.5, 0.5);
    assert_plays(model, 1.5, 5.5);
}

TEST(keys_before_0_are_not_played) {
    maker m = {0};
    FLOATS(&m, "SCALAR", -5, -1, 3);
    FLOATS(&m, "VEC3", 9, 0, 0, 0, 0, 0, 4, 0, 0);
    sinew_model *model = load(&m, MOVE(""), "accessors[0]: the first key's time is negative (-5)");
    assert_near(sinew_clip_duration(sinew_model_clip(model, 0)), 3, 0);
    assert_x_at(model, 0, 1);
    assert_plays(model, 2, 3);
    FLOATS(&m, "SCALAR", -7, -5);
    FLOATS(&m, "VEC3", 9, 9, 9, 0, 0, 0, 3, 0, 0, 1, 0, 0, 4, 0, 0, 9, 9, 9);
    assert_plays(load(&m, MOVE(CUBIC), "negative"), 0.5, 4);
    FLOATS(&m, "SCALAR", -3e38F, 1);
    FLOATS(&m, "VEC3", 0, 0, 0, 4, 0, 0);
    assert_refused(&m, MOVE(""), SINEW_ERROR_LIMIT, "seconds before 0");
}

TEST(channels_without_a_target_still_count_for_the_length) {
    static const char *const cases[][2] = {
        {"{'sampler':1},{'sampler':1,'target':{'path':'scale'}}", "channels[0]: it has no target"},
        {CHANNEL(1, -1, "scale"), "no target"},
        {CHANNEL(1, 0, "colour"), "no known path"},
        {CHANNEL(1, 0, "weights"), "no morph targets"},
        {CHANNEL(1, 0, "translation"), "the later counts"},
        {POINTER(1, "/nodes/0/extras/none"), "names no value"},
        {POINTER(1, "/asset/version"), "names no value"},
        {POINTER(1, ""), "names no value"},
    };
    for (int i = 0; i < SN_COUNT_OF(cases); i++) {
        maker m = {0};
        FLOATS(two_keys(&m), "SCALAR", 0, 3);
        text json = {0};
        append(&json,
               "'nodes':[{}]," ANIMATION(SAMPLER(0, 1, "") "," SAMPLER(2, 1, ""), "%s," CHANNEL(0, 0, "translation")),
               cases[i][0]);
        sinew_model *model = load(&m, json.bytes, cases[i][1]);
        assert_near(sinew_clip_duration(sinew_model_clip(model, 0)), 3, 0);
        assert_plays(model, 1, 2);
        free(json.bytes);
    }
    maker m = {0};
    add_accessor(&m, "'type':'SCALAR','componentType':5126,'count':0");
    add_accessor(&m, "'type':'VEC3','componentType':5126,'count':0");
    assert_plays(load(&m, MOVE(""), "no keys"), 1, 0);
}

TEST(broken_animations_are_refused_with_their_path) {
    static const char *const cases[][2] = {
        {ANIMATION(SAMPLER(2, 1, ""), CHANNEL(0, 0, "scale")), "accessors[2]: key times must be sorted"},
        {ANIMATION(SAMPLER(3, 1, ""), CHANNEL(0, 0, "scale")), "accessors[3]: value[1] is NaN"},
        {ANIMATION(SAMPLER(1, 1, ""), ""), "animations[0].samplers[0].input: the type of accessors[1] is VEC3"},
        {ANIMATION(SAMPLER(0, 1, ""), CHANNEL(0, 0, "rotation")), "samplers[0].output: the type of accessors[1]"},
        {ANIMATION(SAMPLER(0, 1, CUBIC), CHANNEL(0, 0, "scale")),
         "samplers[0]: its output has 2 values, but the 2 keys of its input need 6"},
        {ANIMATION(SAMPLER(0, 0, ""), CHANNEL(0, 0, "weights")), "need 4"},
        {ANIMATION(SAMPLER(0, 1, ",'interpolation':'LINAER'"), ""), "did you mean \"LINEAR\"?"},
        {ANIMATION(SAMPLER(0, 1, ""), CHANNEL(1, 0, "scale")), "channels[0].sampler: samplers[1] does not exist"},
        {ANIMATION(SAMPLER(0, 1, ""), CHANNEL(0, 1, "scale")), "channels[0].target.node: nodes[1] does not exist"},
        {ANIMATION(SAMPLER(0, 1, ""), POINTER(0, "/nodes/1/scale")), "pointer: nodes[1] does not exist"},
        {ANIMATION(SAMPLER(0, 0, ""), POINTER(0, "/nodes/0/weights/2")), "no morph target 2"},
        {ANIMATION(SAMPLER(0, 0, ""), POINTER(0, "/meshes/3/weights/0")), "names item 3 of only 1"},
    };
    for (int i = 0; i < SN_COUNT_OF(cases); i++) {
        maker m = {0};
        FLOATS(two_keys(&m), "SCALAR", 2, 1);
        FLOATS(&m, "SCALAR", 0, NAN);
        text json = {0};
        append(&json, MORPHED "%s", cases[i][0]);
        assert_refused(&m, json.bytes, SINEW_ERROR_DATA, cases[i][1]);
        free(json.bytes);
    }
}

TEST(every_clip_gets_a_name_of_its_own) {
    static const char *const names[] = {"a", "a_3", "a_2", "animation_3_2", "animation_3", "a_4", "animation_6"};
    maker m = {0};
    sinew_model *model = load(&m,
                              "'animations':[{'name':'a'},{'name':'a'},{'name':'a_2'},{},{'name':'animation_3'},"
                              "{'name':'a'},{'name':''}]",
                              "animations[1]: an earlier clip has the same name, so this one is \"a_3\"");
    for (int i = 0; i < SN_COUNT_OF(names); i++)
        assert_string_equal(sinew_clip_name(sinew_model_clip(model, i)), names[i]);
    sinew_model_release(model);
}

TEST(nodes_that_stay_at_rest_are_still) {
    maker m = {0};
    FLOATS(two_keys(&m), "VEC4", 0, 0, 1e-7F, 1, 0, 0, 0, -1);
    FLOATS(&m, "VEC3", 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    sinew_model *model =
        load(&m,
             "'nodes':[{},{},{},{}]," ANIMATION(SAMPLER(0, 1, "") "," SAMPLER(0, 2, "") "," SAMPLER(0, 3, CUBIC),
                                                CHANNEL(0, 1, "translation") "," CHANNEL(1, 1, "rotation") "," CHANNEL(
                                                    1, 2, "rotation") "," CHANNEL(2, 3, "translation")),
             NULL);
    for (int i = 0; i < 4; i++)
        assert_int_equal(sinew_rig_node(sinew_model_rig(model), i)->still, i % 2 == 0);
    sinew_model_release(model);
}

TEST(pointers_to_a_node_are_ordinary_channels) {
    maker m = {.options.skip_meshes = true};
    sinew_model *model =
        load(two_keys(&m),
             MORPHED ANIMATION(SAMPLER(0, 1, "") "," SAMPLER(0, 0, ""),
                               POINTER(0, "/nodes/0/translation") "," POINTER(1, "/nodes/0/weights/1")),
             NULL);
    assert_int_equal(sinew_rig_property_count(sinew_model_rig(model)), 0);
    sinew_animator *animator = play(model, 0, 1.5);
    assert_floats(sinew_pose_weights(sinew_animator_pose(animator), 0), 0.5, 1.5);
    sinew_animator_destroy(animator);
    assert_plays(model, 1.5, 3);
}

#define COLOR "/materials/1/pbrMetallicRoughness/baseColorFactor"

TEST(other_pointers_become_properties_after_those_of_the_host) {
    maker m = {.options.property_count = 1};
    m.options.properties = SINEW_WITH(sinew_property_desc, .name = "glow", .width = 1, .rest = {7});
    FLOATS(two_keys(&m), "VEC4", 0, 0, 0, 0, 1, 1, 1, 1);
    sinew_model *model =
        load(&m,
             "'nodes':[{},{'extras':{'a/b':[1,2,3]}}],'materials':[{},{'pbrMetallicRoughness':{}}]," ANIMATION(
                 SAMPLER(0, 1, "") "," SAMPLER(0, 2, ""), POINTER(0, "/nodes/1/extras/a~1b") "," POINTER(1, COLOR)),
             NULL);
    const sinew_rig *rig = sinew_model_rig(model);
    assert_floats(sinew_rig_rest_pose(rig)->values, 7, 1, 2, 3, 1, 1, 1, 1);
    assert_true(sinew_rig_property(rig, 1)->on_node && sinew_rig_property(rig, 1)->node == 1);
    assert_false(sinew_rig_property(rig, 2)->on_node);
    assert_null(sinew_model_material(model, 0)->base_color_property);
    assert_string_equal(sinew_model_material(model, 1)->base_color_property, COLOR);
    sinew_animator *animator = play(model, 0, 0.5);
    assert_floats(sinew_animator_pose(animator)->values, 7, 1, 0, 0, 0.25, 0.25, 0.25, 0.25);
    sinew_animator_destroy(animator);
    sinew_model_release(model);
    m.options.properties = SINEW_WITH(sinew_property_desc, .width = 1);
    assert_refused(&m, "", SINEW_ERROR_ARGUMENT, "needs a name");
}

TEST(visibility_hides_a_subtree) {
    maker m = {0};
    TRIANGLE(&m);
    FLOATS(&m, "SCALAR", 0, 1);
    BYTES(&m, "SCALAR", 0, 200);
    sinew_model *model = load(
        &m,
        "'nodes':[{'mesh':0},{'children':[0],'extensions':{'KHR_node_visibility':{'visible':false}}}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]," ANIMATION(
            SAMPLER(1, 2, ",'interpolation':'STEP'"), POINTER(0, "/nodes/1/extensions/KHR_node_visibility/visible")),
        NULL);
    assert_false(sinew_model_part_visible(model, 0, sinew_rig_rest_pose(sinew_model_rig(model))));
    sinew_animator *animator = play(model, 0, 1);
    assert_true(sinew_model_part_visible(model, 0, sinew_animator_pose(animator)));
    assert_floats(sinew_animator_pose(animator)->values, 1);
    sinew_animator_destroy(animator);
    sinew_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_interpolation_plays),
        cmocka_unit_test(strided_and_quantized_keys_play),
        cmocka_unit_test(a_repeated_time_jumps),
        cmocka_unit_test(keys_before_0_are_not_played),
        cmocka_unit_test(channels_without_a_target_still_count_for_the_length),
        cmocka_unit_test(broken_animations_are_refused_with_their_path),
        cmocka_unit_test(every_clip_gets_a_name_of_its_own),
        cmocka_unit_test(nodes_that_stay_at_rest_are_still),
        cmocka_unit_test(pointers_to_a_node_are_ordinary_channels),
        cmocka_unit_test(other_pointers_become_properties_after_those_of_the_host),
        cmocka_unit_test(visibility_hides_a_subtree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
