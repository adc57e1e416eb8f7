/* How paths, masks and clips find their nodes, and what the builders refuse. */
#include "support/test.h"

#include <sinew/sinew.h>

#include <stdio.h>

static sinew_status try_rig(const char *const *names, const int *parents, int count, sinew_rig **rig,
                            sinew_error *error) {
    static const char *const targets[] = {"smile", "blink"};
    sinew_node_desc nodes[16];
    for (int i = 0; i < count; i++)
        nodes[i] = (sinew_node_desc){.size = sizeof *nodes,
                                     .name = names[i],
                                     .parent = parents[i],
                                     .target_count = i == 2 ? 2 : 0,
                                     .target_names = targets};
    return sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = count), rig, error);
}

static sinew_rig *body(void) {
    static const char *const names[] = {"Root", "Hips", "Head", "Left", "Hand", "Right", "Hand", "a/b", NULL, "Hips"};
    static const int parents[] = {-1, 0, 1, 1, 3, 1, 5, 2, 7, 6};
    sinew_rig *rig = NULL;
    assert_ok(try_rig(names, parents, 10, &rig, &error));
    return rig;
}

static sinew_status try_mask(const sinew_rig *rig, const sinew_mask_entry *entry, const sinew_mask_options *options,
                             int *first, sinew_error *error) {
    sinew_mask *mask = NULL;
    const sinew_status status = sinew_mask_create(rig, entry, 1, options, &mask, error);
    for (*first = 0; *first < 10 && sinew_mask_node_weight(mask, *first) == 0;)
        ++*first;
    sinew_mask_release(mask);
    return status;
}

TEST(a_path_takes_the_first_reading_that_matches) {
    const struct {
        const char *path, *root_bone;
        int node;
    } cases[] = {{"Root/Hips", NULL, 1},      {"Right/Hand", NULL, 6},       {"Hero/Root/Hips/Head", NULL, 2},
                 {"Hero/Hips/Left", NULL, 3}, {"Head/a/b", NULL, 7},         {"a/b/node_8", NULL, 8},
                 {"Hips", "Root/Hips", 1},    {"Hero/Left", "Root/Hips", 3}, {"Hero", NULL, 0},
                 {"Hero", "Head", 2}};
    sinew_rig *rig = body();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int node;
        assert_ok(try_mask(rig, SINEW_WITH(sinew_mask_entry, .path = cases[i].path),
                           SINEW_WITH(sinew_mask_options, .root_bone = cases[i].root_bone, .entity_name = "Hero"),
                           &node, &error));
        assert_int_equal(node, cases[i].node);
    }
    char path[12];
    assert_int_equal(sinew_rig_node_path(rig, 4, path, sizeof path), strlen("Root/Hips/Left/Hand"));
    assert_string_equal(path, "Root/Hips/L");
    sinew_rig_release(rig);
}

TEST(a_path_that_matches_none_or_several_shows_the_nearest) {
    sinew_rig *rig = body();
    const char *const target = "smiel";
    int node;
    assert_fails(try_mask(rig, SINEW_WITH(sinew_mask_entry, .path = "Hand"), NULL, &node, &error),
                 SINEW_ERROR_NOT_FOUND, "matches 2 nodes: \"Root/Hips/Left/Hand\", \"Root/Hips/Right/Hand\"");
    assert_fails(try_mask(rig, SINEW_WITH(sinew_mask_entry, .path = "Hips/haed"), NULL, &node, &error),
                 SINEW_ERROR_NOT_FOUND, "did you mean \"Root/Hips/Head\"?");
    assert_fails(try_mask(rig, SINEW_WITH(sinew_mask_entry, .path = "Hero"), NULL, &node, &error),
                 SINEW_ERROR_NOT_FOUND, "no node matches \"Hero\"");
    assert_fails(try_mask(rig,
                          SINEW_WITH(sinew_mask_entry, .path = "Head", .targets_only = true, .target_names = &target,
                                     .target_name_count = 1),
                          NULL, &node, &error),
                 SINEW_ERROR_NOT_FOUND, "did you mean \"smile\"?");
    sinew_rig_release(rig);
}

TEST(a_list_of_targets_is_never_ignored) {
    sinew_rig *rig = body();
    const char *const name = "smile";
    const int index = 0;
    int node;
    assert_fails(try_mask(rig,
                          SINEW_WITH(sinew_mask_entry, .path = "Head", .target_names = &name, .target_name_count = 1),
                          NULL, &node, &error),
                 SINEW_ERROR_ARGUMENT, "needs targets_only");
    assert_fails(
        try_mask(rig, SINEW_WITH(sinew_mask_entry, .path = "Head", .target_indices = &index, .target_index_count = 1),
                 NULL, &node, &error),
        SINEW_ERROR_ARGUMENT, "needs targets_only");
    sinew_rig_release(rig);
}

static void keep_warning(void *user, const sinew_problem *problem) {
    snprintf(user, 200, "%s", problem->message);
}

TEST(clips_bind_across_prefixes_by_path_and_through_a_map) {
    static const char *const names[] = {"Armature|Right", "mixamorig:Hand", "Skull", "Tail"};
    const float time = 0;
    const float value[3] = {1, 2, 3};
    sinew_curve_desc curves[3];
    for (int i = 0; i < 3; i++)
        curves[i] = (sinew_curve_desc){
            .size = sizeof *curves, .index = 3 - i, .key_count = 1, .times = &time, .values = value, .value_count = 3};
    sinew_rig *rig = body();
    sinew_rig *foreign = NULL;
    sinew_clip *clips[2] = {0};
    sinew_clip *bound = NULL;
    assert_ok(try_rig(names, (const int[]){-1, 0, 0, 0}, 4, &foreign, &error));
    for (int i = 0; i < 2; i++)
        assert_ok(sinew_clip_create(foreign,
                                    SINEW_WITH(sinew_clip_desc, .name = "Wave", .curves = curves, .curve_count = 3 - i),
                                    &clips[i], &error));
    assert_fails(sinew_clip_bind(clips[1], rig, NULL, &bound, &error), SINEW_ERROR_NOT_FOUND,
                 "it animates \"Skull\", \"Tail\", and the rig has \"Root\", \"Hips\"");

    char warning[200] = "";
    const sinew_rename map[] = {{"Skull", "Head"}, {"Unused", "Left"}};
    assert_ok(sinew_clip_bind(
        clips[0], rig,
        SINEW_WITH(sinew_bind_options, .renames = map, .rename_count = 2, .reporter = {keep_warning, warning}), &bound,
        &error));
    for (int node = 0; node < 10; node++)
        assert_int_equal(sinew_clip_animates(bound, node, SINEW_CHANNEL_TRANSLATION), node == 2 || node == 6);
    assert_non_null(strstr(warning, "the curves of \"Tail\" have no match"));
    sinew_clip_release(bound);
    sinew_clip_release(clips[0]);
    sinew_clip_release(clips[1]);
    sinew_rig_release(foreign);
    sinew_rig_release(rig);
}

TEST(builders_refuse_bad_data_by_place) {
    sinew_rig *rig = NULL;
    sinew_clip *clip = NULL;
    assert_fails(try_rig((const char *[]){"A", "B", "C"}, (const int[]){-1, 2, 1}, 3, &rig, &error),
                 SINEW_ERROR_ARGUMENT, "is its own ancestor");
    assert_fails(try_rig((const char *[]){"A"}, (const int[]){5}, 1, &rig, &error), SINEW_ERROR_ARGUMENT,
                 "node 0 (\"A\"): parent 5 does not exist");
    rig = body();
    float times[] = {0.5F, 0.25F};
    float values[6] = {0};
    sinew_curve_desc curve = {.size = sizeof curve, .key_count = 2, .times = times, .values = values, .value_count = 5};
    const sinew_clip_desc desc = {.size = sizeof desc, .name = "Bad", .curves = &curve, .curve_count = 1};
    assert_fails(sinew_clip_create(rig, &desc, &clip, &error), SINEW_ERROR_ARGUMENT,
                 "clip \"Bad\", curve 0: times[1] is 0.25");
    times[1] = 1;
    assert_fails(sinew_clip_create(rig, &desc, &clip, &error), SINEW_ERROR_ARGUMENT,
                 "5 floats of values for 2 keys of 3");
    curve.value_count = 6;
    values[4] = INFINITY;
    assert_fails(sinew_clip_create(rig, &desc, &clip, &error), SINEW_ERROR_ARGUMENT, "values[4] is infinite");
    assert_null(clip);
    sinew_rig_release(rig);
}

/* More keys than one page of a loose bundle's table holds, with each curve on its own times. */
TEST(long_uneven_curves_are_exact_at_every_time) {
    enum {
        KEYS = 400
    };
    static float times[3][KEYS];
    static float values[3][KEYS][3];
    sinew_curve_desc curves[3];
    uint64_t seed = 1;
    for (int i = 0; i < 3; i++) {
        for (int key = 1; key < KEYS; key++) {
            times[i][key] = times[i][key - 1] + (float)pow(random_unit(&seed), 4) / 16 + 1e-3F;
            values[i][key][0] = (float)key;
        }
        curves[i] = (sinew_curve_desc){.size = sizeof *curves,
                                       .index = i,
                                       .key_count = KEYS,
                                       .times = times[i],
                                       .values = (const float *)values[i],
                                       .value_count = 3 * KEYS};
    }
    sinew_rig *rig = body();
    sinew_clip *clip = NULL;
    sinew_model *model = NULL;
    sinew_animator *animator = NULL;
    assert_ok(sinew_clip_create(rig, SINEW_WITH(sinew_clip_desc, .name = "Long", .curves = curves, .curve_count = 3),
                                &clip, &error));
    assert_ok(sinew_model_create(
        SINEW_WITH(sinew_model_desc, .rig = rig, .clips = (const sinew_clip *[]){clip}, .clip_count = 1), &model,
        &error));
    assert_ok(sinew_animator_create(model, NULL, &animator, &error));
    assert_ok(sinew_layer_play_clip(animator, 0, 0, SINEW_PLAYBACK_NONE, 1, NULL, &error));
    for (int i = 0; i < 3; i++) {
        for (int key = 0; key + 1 < KEYS; key++) {
            sinew_transform locals[10];
            const float time = (times[i][key] + times[i][key + 1]) / 2;
            assert_ok(sinew_layer_set_cursor(animator, 0, time / sinew_clip_duration(clip), &error));
            assert_ok(sinew_animator_local_pose(animator, locals, 10, &error));
            assert_near(locals[i].translation[0], key + 0.5, 1e-3);
        }
    }
    sinew_animator_destroy(animator);
    sinew_model_release(model);
    sinew_clip_release(clip);
    sinew_rig_release(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_takes_the_first_reading_that_matches),
        cmocka_unit_test(a_path_that_matches_none_or_several_shows_the_nearest),
        cmocka_unit_test(a_list_of_targets_is_never_ignored),
        cmocka_unit_test(clips_bind_across_prefixes_by_path_and_through_a_map),
        cmocka_unit_test(builders_refuse_bad_data_by_place),
        cmocka_unit_test(long_uneven_curves_are_exact_at_every_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
