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

static maker *three_times(maker *m, float second, float third) {
    FLOATS(m, "SCALAR", 0, second, third, 2 * second);
    FLOATS(m, "VEC3", 0, 0, 0, 1, 0, 0, 1, 0, 0, 2, 0, 0);
    return m;
}

TEST(a_key_out_of_order_by_rounding_is_moved) {
    maker m = {0};
    assert_plays(load(three_times(&m, 1, 0.99999994F), MOVE(""), "key 2 is out of order by rounding"), 1.5, 1.5);
    assert_plays(load(three_times(&m, 1, 0.9995F), MOVE(""), "by rounding"), 1.5, 1.5);
    assert_plays(load(three_times(&m, 65536, 65535.996F), MOVE(""), "by rounding"), 98304, 1.5);
    assert_refused(three_times(&m, 1, 0.99F), MOVE(""), SINEW_ERROR_DATA, "key 2 is at 0.99 and follows 1");
    /* Small falls must not add up to a large one. */
    FLOATS(&m, "SCALAR", 1, 0.9993F, 0.9986F, 2);
    FLOATS(&m, "VEC3", 0, 0, 0, 1, 0, 0, 1, 0, 0, 2, 0, 0);
    assert_refused(&m, MOVE(""), SINEW_ERROR_DATA, "key 2 is at 0.9986 and follows 1");
}

#define LIGHT "/extensions/KHR_lights_punctual/lights/0/"
#define MATERIAL(extension) "/materials/0/extensions/KHR_materials_" extension

TEST(a_pointer_to_a_value_that_is_left_out_rests_at_its_default) {
    static const struct {
        const char *pointer;
        int width;
        float rest[4];
    } cases[] = {
        {"/materials/0/pbrMetallicRoughness/baseColorFactor", 4, {1, 1, 1, 1}},
        {"/materials/0/alphaCutoff", 1, {0.5F}},
        {"/materials/0/normalTexture/scale", 1, {1}},
        {"/materials/0/normalTexture/extensions/KHR_texture_transform/scale", 2, {1, 1}},
        {"/materials/0/normalTexture/extensions/KHR_texture_transform/rotation", 1, {0}},
        {MATERIAL("specular/specularFactor"), 1, {1}},
        {MATERIAL("pbrSpecularGlossiness/specularFactor"), 3, {1, 1, 1}},
        {MATERIAL("pbrSpecularGlossiness/diffuseFactor"), 4, {1, 1, 1, 1}},
        {MATERIAL("diffuse_transmission/diffuseTransmissionFactor"), 1, {0}},
        {MATERIAL("diffuse_transmission/diffuseTransmissionColorFactor"), 3, {1, 1, 1}},
        {"/extensions/EXT_lights_image_based/lights/0/rotation", 4, {0, 0, 0, 1}},
        {"/nodes/0/extensions/KHR_node_selectability/selectable", 1, {1}},
        {LIGHT "intensity", 1, {1}},
        /* These have no finite default, and rest at the first key. */
        {LIGHT "range", 1, {7}},
        {MATERIAL("volume/attenuationDistance"), 1, {7}},
        {"/cameras/0/perspective/zfar", 1, {7}},
        {"/cameras/0/perspective/aspectRatio", 1, {7}},
    };
    static const char *const types[] = {"", "SCALAR", "VEC2", "VEC3", "VEC4"};
    for (int i = 0; i < SN_COUNT_OF(cases); i++) {
        const int width = cases[i].width;
        maker m = {0};
        FLOATS(&m, "SCALAR", 0, 1);
        add_data(&m, types[width], 5126, (const float[8]){7, 9}, 2 * sizeof(float) * (size_t)width, "");
        text json = {0};
        append(&json, "'nodes':[{}],'materials':[{'alphaCutoff':null}]," ANIMATION(SAMPLER(0, 1, ""), POINTER(0, "%s")),
               cases[i].pointer);
        sinew_model *model = load(&m, json.bytes, NULL);
        const sinew_property_desc *property = sinew_rig_property(sinew_model_rig(model), 0);
        assert_int_equal(property->width, width);
        assert_memory_equal(property->rest, cases[i].rest, sizeof(float) * (size_t)width);
        sinew_animator *animator = play(model, 0, 0);
        assert_floats(sinew_animator_pose(animator)->values, 7);
        sinew_animator_destroy(animator);
        sinew_model_release(model);
        free(json.bytes);
    }
}

#define SHARED_MESH                                                                                                    \
    "'nodes':[{'mesh':0},{'mesh':0,'weights':[3,3]},{'mesh':0}],'meshes':[{'primitives':[{'attributes':{},'targets':[" \
    "{},{}]}]}],"

TEST(a_pointer_to_the_weights_of_a_mesh_morphs_the_nodes_that_have_none) {
    maker m = {.options.skip_meshes = true};
    FLOATS(two_keys(&m), "SCALAR", 0, 0, 4, 8);
    sinew_model *model = load(&m, SHARED_MESH ANIMATION(SAMPLER(0, 2, ""), POINTER(0, "/meshes/0/weights")), NULL);
    sinew_animator *animator = play(model, 0, 1);
    assert_floats(sinew_animator_pose(animator)->values, 2, 4, 3, 3, 2, 4);
    sinew_animator_destroy(animator);
    sinew_model_release(model);
    model = load(two_keys(&m), SHARED_MESH ANIMATION(SAMPLER(0, 0, ""), POINTER(0, "/meshes/0/weights/1")), NULL);
    animator = play(model, 0, 1);
    assert_floats(sinew_animator_pose(animator)->values, 0, 1, 3, 3, 0, 1);
    sinew_animator_destroy(animator);
    sinew_model_release(model);
    assert_refused(two_keys(&m), SHARED_MESH ANIMATION(SAMPLER(0, 0, ""), POINTER(0, "/meshes/0/weights/2")),
                   SINEW_ERROR_DATA, "no morph target 2: there are 2");
}

TEST(a_property_kept_in_extras_has_its_own_name) {
    maker m = {0};
    sinew_model *model = load(two_keys(&m),
                              "'extras':{'sinew':{'properties':{'eye/glow':0.5}}}," ANIMATION(
                                  SAMPLER(0, 0, ""), POINTER(0, "/extras/sinew/properties/eye~1glow")),
                              NULL);
    assert_string_equal(sinew_rig_property(sinew_model_rig(model), 0)->name, "eye/glow");
    assert_floats(sinew_rig_rest_pose(sinew_model_rig(model))->values, 0.5);
    sinew_model_release(model);
}

#define SOME_WEIGHTS(targets)            \
    MORPHED ANIMATION(SAMPLER(0, 2, ""), \
                      "{'sampler':0,'target':{'node':0,'path':'weights'},'extras':{'sinew':{'targets':" targets "}}}")

static void assert_morphs(const char *members, const char *warning, double first, double second) {
    maker m = {.options.skip_meshes = true};
    FLOATS(two_keys(&m), "SCALAR", 0, 0, 4, 8);
    sinew_model *model = load(&m, members, warning);
    sinew_animator *animator = play(model, 0, 1);
    assert_floats(sinew_animator_pose(animator)->values, first, second);
    sinew_animator_destroy(animator);
    sinew_model_release(model);
}

TEST(extras_may_say_which_morph_targets_a_channel_animates) {
    assert_morphs(SOME_WEIGHTS("[1]"), NULL, 0.5, 4);
    assert_morphs(SOME_WEIGHTS("[1,0]"), NULL, 2, 4);
    assert_morphs(SOME_WEIGHTS("[2]"), "all are animated", 2, 4);
    assert_morphs(SOME_WEIGHTS("'all'"), "all are animated", 2, 4);
}

#define EVENTS(events)                                                                     \
    "'nodes':[{}],'animations':[{'samplers':[" SAMPLER(0, 1, "") "],'channels':[" CHANNEL( \
        0, 0, "scale") "],'extras':{'sinew':{'events':" events "}}}]"

TEST(events_are_read_from_extras) {
    maker m = {0};
    sinew_model *model = load(two_keys(&m),
                              EVENTS("[{'time':9,'name':'end','number':'two','at':[1,{'a':null}]},{'time':0.5,'name':'"
                                     "step','number':2,'string':'left'}]"),
                              NULL);
    const sinew_clip *clip = sinew_model_clip(model, 0);
    assert_int_equal(sinew_clip_event_count(clip), 2);
    const sinew_event_desc *step = sinew_clip_event(clip, 0);
    assert_true(step->time == 0.5 && step->number == 2 && !step->json);
    assert_string_equal(step->name, "step");
    assert_string_equal(step->string, "left");
    const sinew_event_desc *end = sinew_clip_event(clip, 1);
    assert_true(end->time == 2 && end->number == 0 && !end->string);
    assert_string_equal(end->json, "{\"number\": \"two\", \"at\": [1, {\"a\": null}]}");
    sinew_model_release(model);
}

TEST(malformed_events_only_warn) {
    maker m = {0};
    sinew_model *model = load(two_keys(&m), EVENTS("[7,{'time':'1','name':'a'},{'time':1},{'time':1,'name':'b'}]"),
                              "animations[0].extras.sinew.events[0]: an event needs a time");
    assert_int_equal(sinew_clip_event_count(sinew_model_clip(model, 0)), 1);
    sinew_model_release(model);
    sinew_model_release(load(two_keys(&m), EVENTS("{}"), "not a list of events"));
    sinew_model_release(load(&m, "'animations':[{'extras':'sinew'},{'extras':{'sinew':1}}]", NULL));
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
        cmocka_unit_test(a_key_out_of_order_by_rounding_is_moved),
        cmocka_unit_test(a_pointer_to_a_value_that_is_left_out_rests_at_its_default),
        cmocka_unit_test(a_pointer_to_the_weights_of_a_mesh_morphs_the_nodes_that_have_none),
        cmocka_unit_test(a_property_kept_in_extras_has_its_own_name),
        cmocka_unit_test(extras_may_say_which_morph_targets_a_channel_animates),
        cmocka_unit_test(events_are_read_from_extras),
        cmocka_unit_test(malformed_events_only_warn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
