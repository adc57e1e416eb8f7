/* Finding counterparts by name, role and the user's word, and what is said when there are none. */
#include "body.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static const float start = 0;

/* A root with two children that are not mirror images, so that their places cannot pair them. */
static sinew_rig *fork_of(const char *a, const char *b, const char *const *targets, int target_count) {
    const sinew_transform rests[] = {{{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                     {{-1.5F, 0.25F, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    const sinew_node_desc nodes[] = {
        {sizeof *nodes, "Body", .parent = -1, .target_count = target_count, .target_names = targets},
        {sizeof *nodes, a, &rests[0], .parent = 0},
        {sizeof *nodes, b, &rests[1], .parent = 0}};
    const sinew_property_desc properties[] = {{sizeof *properties, "contact_l", .width = 1},
                                              {sizeof *properties, "contact_r", .width = 1},
                                              {sizeof *properties, "/nodes/1/visible", .width = 1},
                                              {sizeof *properties, "/nodes/2/visible", .width = 1}};
    sinew_rig *rig = NULL;
    assert_ok(sinew_rig_create(
        SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = 3, .properties = properties, .property_count = 4),
        &rig, &error));
    return rig;
}

static bool finds_pair(const sinew_rig *rig, const sinew_mirror_options *options) {
    int opposites[3];
    assert_ok(sinew_mirror_find(rig, options, opposites, 3, NULL, &error));
    return opposites[1] == 2 && opposites[2] == 1;
}

TEST(every_usual_way_to_write_a_side_pairs_nodes) {
    static const char *const pairs[][2] = {{"mixamorig:LeftArm", "mixamorig:RightArm"},
                                           {"upperarm_l", "upperarm_r"},
                                           {"DEF-thigh.L.001", "DEF-thigh.R.001"},
                                           {"J_Bip_L_Hand", "J_Bip_R_Hand"},
                                           {"Bip01 L Thigh", "Bip01 R Thigh"},
                                           {"lShldrBend", "rShldrBend"},
                                           {"LHipJoint", "RHipJoint"},
                                           {"lhand", "rhand"},
                                           {"handL", "handR"},
                                           {"upperarml", "upperarmr"},
                                           {"LEFT_ARM", "RIGHT_ARM"},
                                           {"leftUpperArm", "rightUpperArm"},
                                           {"leftwing", "rightwing"},
                                           {"pawFL", "pawFR"},
                                           {"LF_paw", "RF_paw"},
                                           {"Lf_arm", "Rt_arm"},
                                           {"R2:hand_L", "R2:hand_R"},
                                           {"Arm_links", "Arm_rechts"},
                                           {"b_LeftHand_011", "b_RightHand_08"},
                                           {"\xe5\xb7\xa6\xe8\x85\x95", "\xe5\x8f\xb3\xe8\x85\x95"}};
    for (int i = 0; i < 2 * COUNT(pairs); i++) {
        sinew_rig *rig = fork_of(pairs[i / 2][i % 2], pairs[i / 2][!(i % 2)], NULL, 0);
        if (!finds_pair(rig, NULL))
            fail_msg("\"%s\" is not paired", pairs[i / 2][i % 2]);
        sinew_rig_release(rig);
    }
}

TEST(other_names_need_a_role_or_the_user) {
    sinew_rig *rig = fork_of("fold", "ford", NULL, 0);
    assert_false(finds_pair(rig, NULL));
    assert_true(finds_pair(
        rig, SINEW_WITH(sinew_mirror_options, .pairs = &(sinew_mirror_pair){"ford", "Body/fold"}, .pair_count = 1)));
    sinew_humanoid map;
    sinew_rig *mapped = NULL;
    sinew_humanoid_clear(&map);
    assert_ok(sinew_humanoid_set(&map, SINEW_ROLE_LEFT_HAND, 1, &error));
    assert_ok(sinew_humanoid_set(&map, SINEW_ROLE_RIGHT_HAND, 2, &error));
    assert_ok(sinew_rig_with_humanoid(rig, &map, &mapped, &error));
    assert_true(finds_pair(mapped, NULL));
    assert_false(finds_pair(
        mapped, SINEW_WITH(sinew_mirror_options, .pairs = &(sinew_mirror_pair){"fold", "fold"}, .pair_count = 1)));
    sinew_rig_release(mapped);
    sinew_rig_release(rig);
}

static sinew_clip *mirrored_clip(const sinew_rig *rig, sinew_clip_desc desc, sinew_mirror_options options) {
    sinew_clip *clip = NULL;
    sinew_clip *mirrored = NULL;
    desc.size = sizeof desc;
    desc.name = "Clip";
    options.size = sizeof options;
    assert_ok(sinew_clip_create(rig, &desc, &clip, &error));
    assert_ok(sinew_clip_mirror(clip, &options, &mirrored, &error));
    sinew_clip_release(clip);
    return mirrored;
}

TEST(morph_targets_and_properties_swap) {
    static const char *const names[] = {"eyeBlinkLeft", "eyeBlinkRight", "lookLeft", "lookRight", "Blink_L", "Blink_R",
                                        "Fcl_EYE_Close_L", "Fcl_EYE_Close_R", "Eye_L_Look_L", "Eye_R_Look_R",
                                        "Eye_L_Look_R", "Eye_R_Look_L", "wink", "otherWink",
                                        /* These stay. */
                                        "jawOpen", "viseme_L", "viseme_R", "L", "R", "sneerLeft"};
    enum {
        SWAPPED = 14,
        TARGETS = COUNT(names)
    };
    float values[TARGETS + 4];
    for (int i = 0; i < COUNT(values); i++)
        values[i] = (float)i + 1;
    const sinew_curve_desc curves[] = {{sizeof *curves, SINEW_CHANNEL_WEIGHTS, .key_count = 1, .times = &start,
                                        .values = values, .value_count = TARGETS},
                                       {sizeof *curves, SINEW_CHANNEL_PROPERTY, .index = 0, .key_count = 1,
                                        .times = &start, .values = &values[2], .value_count = 1},
                                       {sizeof *curves, SINEW_CHANNEL_PROPERTY, .index = 3, .key_count = 1,
                                        .times = &start, .values = &values[4], .value_count = 1}};
    sinew_rig *rig = fork_of("hand.L", "hand.R", names, TARGETS);
    heard warnings;
    sinew_clip *clip = mirrored_clip(rig, (sinew_clip_desc){.curves = curves, .curve_count = 3},
                                     (sinew_mirror_options){.pairs = &(sinew_mirror_pair){"wink", "otherWink"},
                                                            .pair_count = 1,
                                                            .reporter = listen_with(&warnings)});
    assert_int_equal(warnings.count, 1);
    assert_heard(warnings, "\"sneerLeft\" has no counterpart");
    sinew_local_pose *pose = NULL;
    assert_ok(sinew_local_pose_create(rig, NULL, &pose, &error));
    assert_ok(sinew_clip_sample(clip, 0, pose, &error));
    for (int i = 0; i < TARGETS; i++)
        assert_near(sinew_local_pose_values(pose)[i], values[i < SWAPPED ? i ^ 1 : i], 0);
    assert_memory_equal(sinew_local_pose_values(pose) + TARGETS, ((float[]){0, 3, 5, 0}), 4 * sizeof(float));
    assert_false(sinew_clip_animates(clip, 0, SINEW_CHANNEL_PROPERTY));
    sinew_local_pose_destroy(pose);
    sinew_clip_release(clip);
    sinew_rig_release(rig);
}

TEST(events_swap_their_sides_and_nothing_else) {
    /* A name and a payload, and what they become. */
    static const char *const cases[][4] = {{"left", "", "right", ""},
                                           {"FootR", "", "FootL", ""},
                                           {"RIGHT_STEP", "", "LEFT_STEP", ""},
                                           {"leftfoot", "", "rightfoot", ""},
                                           {"L", "", "R", ""},
                                           {"lheel", "", "rheel", ""},
                                           {"rheel", "", "lheel", ""},
                                           {"step", "Left", "step", "Right"},
                                           {"spark", "hand.L", "spark", "hand.R"},
                                           {"jab", "", "cross", ""},
                                           {"say", "turn left here", "say", "turn left here"},
                                           {"upright", "", "upright", ""},
                                           {"leftover", "", "leftover", ""},
                                           {"Land", "", "Land", ""},
                                           {"ROLL", "", "ROLL", ""},
                                           {"viseme", "L", "viseme", "L"}};
    sinew_event_desc events[COUNT(cases)];
    for (int i = 0; i < COUNT(cases); i++)
        events[i] = (sinew_event_desc){sizeof *events, i, cases[i][0], .number = i, .string = cases[i][1]};
    sinew_rig *rig = fork_of("hand.L", "hand.R", NULL, 0);
    sinew_clip *clip =
        mirrored_clip(rig, (sinew_clip_desc){.events = events, .event_count = COUNT(cases), .duration = 100},
                      (sinew_mirror_options){.pairs = &(sinew_mirror_pair){"cross", "jab"}, .pair_count = 1});
    for (int i = 0; i < COUNT(cases); i++) {
        assert_string_equal(sinew_clip_event(clip, i)->name, cases[i][2]);
        assert_string_equal(sinew_clip_event(clip, i)->string, cases[i][3]);
        assert_near(sinew_clip_event(clip, i)->time + sinew_clip_event(clip, i)->number, 2 * i, 0);
    }
    sinew_clip_release(clip);
    sinew_rig_release(rig);
}

TEST(what_is_not_symmetric_is_reported_with_its_place) {
    static const char *const cases[][3] = {{"hand.L", "hand.R", "not symmetric at \"hand.L\" and \"hand.R\", by up to"},
                                           {"one", "two", "no left and right nodes were found"},
                                           {"one", "two", "\"one\" lies to one side and has no counterpart"},
                                           {"one", "two", "the pair \"uno\" and \"dos\" names no node"}};
    const sinew_curve_desc turn = {
        sizeof turn,     SINEW_CHANNEL_ROTATION,         .index = 1,
        .key_count = 2,  .times = (const float[]){0, 1}, .values = (const float[]){0, 0, 0, 1, 0, 1, 0, 1},
        .value_count = 8};
    for (int i = 0; i < COUNT(cases); i++) {
        sinew_rig *rig = fork_of(cases[i][0], cases[i][1], NULL, 0);
        heard warnings;
        sinew_clip_release(mirrored_clip(rig, (sinew_clip_desc){.curves = &turn, .curve_count = 1},
                                         (sinew_mirror_options){.pairs = &(sinew_mirror_pair){"uno", "dos"},
                                                                .pair_count = i == 3,
                                                                .reporter = listen_with(&warnings)}));
        assert_heard(warnings, cases[i][2]);
        sinew_rig_release(rig);
    }
}

TEST(bad_arguments_are_refused) {
    sinew_rig *rig = fork_of("one", "two", (const char *[]){"wink"}, 1);
    sinew_clip *clip = mirrored_clip(rig, (sinew_clip_desc){0}, (sinew_mirror_options){0});
    sinew_clip *result = NULL;
    const body other = make_body(&(uint64_t){1}, 0, NULL);
    const sinew_mirror_pair pairs[] = {
        {"one", "tow"}, {"one", "two"}, {"Body", "two"}, {"wink", "blink"}, {"one", NULL}};
#define MIRROR(...) sinew_clip_mirror(clip, SINEW_WITH(sinew_mirror_options, __VA_ARGS__), &result, &error)
    assert_fails(MIRROR(.pairs = pairs, .pair_count = 1), SINEW_ERROR_NOT_FOUND, "did you mean");
    assert_fails(MIRROR(.pairs = pairs + 1, .pair_count = 2), SINEW_ERROR_ARGUMENT,
                 "mirror pair 1: \"two\" is already paired with \"one\"");
    assert_fails(MIRROR(.pairs = pairs + 3, .pair_count = 1), SINEW_ERROR_NOT_FOUND, "property named \"blink\"");
    assert_fails(MIRROR(.pairs = pairs + 4, .pair_count = 1), SINEW_ERROR_ARGUMENT, "NULL");
    assert_fails(MIRROR(.pairs = pairs, .pair_count = SINEW_MAX_MIRROR_PAIRS + 1), SINEW_ERROR_LIMIT, "limit");
    assert_fails(MIRROR(.model = other.model), SINEW_ERROR_ARGUMENT, "another rig");
    assert_fails(MIRROR(.reference_clip = clip), SINEW_ERROR_ARGUMENT, "only an additive clip");
    assert_fails(MIRROR(.use = (sinew_mirror_use)9), SINEW_ERROR_ARGUMENT, "sinew_mirror_use");
    assert_fails(sinew_clip_mirror(NULL, NULL, &result, &error), SINEW_ERROR_ARGUMENT, "clip");
    assert_fails(sinew_mirror_find(rig, NULL, (int[2]){0}, 2, NULL, &error), SINEW_ERROR_ARGUMENT, "room for 2");
    assert_null(result);
    sinew_model_release(other.model);
    sinew_clip_release(clip);
    sinew_rig_release(rig);
}

/* Any tree, with scales of zero and huge, and sided names in any relation to each other. */
TEST(any_rig_gives_a_clip_or_an_error) {
    static const char *const names[] = {"a.L", "a.R", "b.L", "b.R", "c", NULL};
    static const float sizes[] = {0, 1, 1, 1, -1, 2, 1e-30F, 1e30F};
    int made = 0;
    for (uint64_t seed = 0, round = 0; round < 2000; round++) {
        enum {
            MOST = 8
        };
        sinew_transform rests[MOST];
        sinew_node_desc nodes[MOST];
        sinew_curve_desc curves[MOST];
        const int count = 1 + random_below(&seed, MOST);
        for (int i = 0; i < count; i++) {
            float numbers[10];
            for (int k = 0; k < 10; k++)
                numbers[k] = sizes[random_below(&seed, round % 2 ? COUNT(sizes) : 6)];
            memcpy(&rests[i], numbers, sizeof numbers);
            nodes[i] = (sinew_node_desc){sizeof *nodes, names[random_below(&seed, COUNT(names))], &rests[i],
                                         .parent = random_below(&seed, i + 1) - 1};
            curves[i] = (sinew_curve_desc){
                sizeof *curves,  (sinew_channel)(i % 3), .index = random_below(&seed, count), .key_count = 1,
                .times = &start, .values = &sizes[2],    .value_count = i % 3 == 1 ? 4 : 3};
        }
        sinew_rig *rig = NULL;
        sinew_clip *clip = NULL;
        sinew_clip *mirrored = NULL;
        if (sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = count), &rig, NULL))
            continue;
        assert_ok(sinew_clip_create(
            rig, SINEW_WITH(sinew_clip_desc, .name = "", .curves = curves, .curve_count = count), &clip, &error));
        if (round % 2)
            sinew_clip_mirror(clip, SINEW_WITH(sinew_mirror_options, .use = SINEW_MIRROR_WHOLE), &mirrored, NULL);
        else
            assert_ok(sinew_clip_mirror(clip, NULL, &mirrored, &error));
        made += mirrored != NULL;
        int opposites[MOST];
        assert_ok(sinew_mirror_find(rig, NULL, opposites, MOST, NULL, &error));
        for (int i = 0; i < count; i++)
            assert_true(opposites[i] < 0 || opposites[opposites[i]] == i);
        sinew_clip_release(mirrored);
        sinew_clip_release(clip);
        sinew_rig_release(rig);
    }
    assert_true(made >= 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_usual_way_to_write_a_side_pairs_nodes),
                                       cmocka_unit_test(other_names_need_a_role_or_the_user),
                                       cmocka_unit_test(morph_targets_and_properties_swap),
                                       cmocka_unit_test(events_swap_their_sides_and_nothing_else),
                                       cmocka_unit_test(what_is_not_symmetric_is_reported_with_its_place),
                                       cmocka_unit_test(bad_arguments_are_refused),
                                       cmocka_unit_test(any_rig_gives_a_clip_or_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
