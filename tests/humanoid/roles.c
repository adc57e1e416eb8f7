/* Roles as paths: in masks and clips. Binding between bodies, and corrected maps. */
#include "figure.h"

#include <sinew/humanoid_io.h>

#include <stdio.h>

static figure made;

static sinew_rig *body(scheme naming, unsigned traits, uint64_t seed) {
    figure_make(&made, naming, traits, &seed);
    return figure_mapped_rig(&made, &seed);
}

static sinew_mask *mask_of(const sinew_rig *rig, const char *json) {
    sinew_mask *mask = NULL;
    assert_ok(sinew_mask_load_memory(json, strlen(json), rig, NULL, NULL, &mask, &error));
    return mask;
}

static float weight_of(const sinew_mask *mask, sinew_role role) {
    assert_true(made.roles[role] >= 0);
    return sinew_mask_node_weight(mask, made.roles[role]);
}

TEST(one_mask_serves_bodies_that_lack_its_roles) {
    for (unsigned round = 0; round < 48; round++) {
        sinew_rig *rig = body((scheme)(round % SCHEME_COUNT), (round & 7) | (round & 8 ? LOOSE_FEET : 0), round);
        sinew_mask *mask = mask_of(rig, "{\"@upperChest\": {\"children\": true}, \"@jaw\": true,"
                                        "\"@leftShoulder\": {\"children\": true, \"weight\": 0.5},"
                                        "\"@neck\": {\"children\": true, \"weight\": 0.25},"
                                        "\"@rightUpperLeg\": {\"children\": true}, \"@leftLowerLeg\": true}");
        assert_near(weight_of(mask, SINEW_ROLE_RIGHT_LOWER_ARM), 1, 0);
        assert_near(weight_of(mask, SINEW_ROLE_LEFT_UPPER_ARM), 0.5, 0);
        assert_near(weight_of(mask, SINEW_ROLE_HEAD), 0.25, 0);
        assert_near(weight_of(mask, SINEW_ROLE_RIGHT_TOES), 1, 0);
        assert_near(weight_of(mask, SINEW_ROLE_LEFT_LOWER_LEG), 1, 0);
        assert_near(weight_of(mask, SINEW_ROLE_LEFT_FOOT) + weight_of(mask, SINEW_ROLE_SPINE), 0, 0);
        sinew_mask_release(mask);
        sinew_rig_release(rig);
    }
}

TEST(a_misspelt_role_and_a_rig_that_is_no_humanoid_are_errors) {
    sinew_rig *rig = body(MIXAMO, 0, 1), *animal = body(MIXAMO, ON_ALL_FOURS, 1);
    sinew_mask *mask = NULL;
    assert_fails(sinew_mask_create_subtree(rig, "@lefthand", &mask, &error), SINEW_ERROR_NOT_FOUND, "leftHand");
    assert_fails(sinew_mask_create_subtree(animal, "@neck", &mask, &error), SINEW_ERROR_NOT_FOUND, "four legs");
    sinew_rig_release(animal);
    sinew_rig_release(rig);
}

TEST(a_node_that_is_named_like_a_role_comes_first) {
    uint64_t seed = 2;
    figure_make(&made, UNREAL, 0, &seed);
    snprintf(made.names[0], sizeof made.names[0], "@head");
    sinew_rig *rig = figure_mapped_rig(&made, &seed);
    assert_int_equal(sinew_rig_find_node(rig, "@head", NULL), 0);
    assert_int_equal(sinew_rig_find_node(rig, "@neck", NULL), made.roles[SINEW_ROLE_NECK]);
    sinew_rig_release(rig);
}

/* It holds the limbs at rest. */
static sinew_clip *limb_clip(const sinew_rig *rig) {
    static const float time = 0;
    static const char *const paths[] = {"@leftUpperLeg", "@leftLowerLeg", "@leftUpperArm", "@leftLowerArm"};
    sinew_curve_desc curves[4];
    for (int i = 0; i < 4; i++)
        curves[i] =
            (sinew_curve_desc){.size = sizeof *curves,
                               .name = paths[i],
                               .channel = SINEW_CHANNEL_ROTATION,
                               .key_count = 1,
                               .value_count = 4,
                               .times = &time,
                               .values = sinew_rig_node(rig, sinew_rig_find_node(rig, paths[i], NULL))->rest->rotation};
    sinew_clip *clip = NULL;
    assert_ok(sinew_clip_create(rig, SINEW_WITH(sinew_clip_desc, .name = "Hold", .curves = curves, .curve_count = 4),
                                &clip, &error));
    return clip;
}

static void count_suggestions(void *count, const sinew_problem *problem) {
    *(int *)count += strstr(problem->message, "retarget") != NULL;
}

static bool suggests_retargeting(const sinew_clip *clip, sinew_rig *rig) {
    int count = 0;
    sinew_clip *bound = NULL;
    sinew_error error = {SINEW_OK, ""};
    sinew_clip_bind(clip, rig, SINEW_WITH(sinew_bind_options, .reporter = {count_suggestions, &count}), &bound, &error);
    sinew_clip_release(bound);
    sinew_rig_release(rig);
    return count || strstr(error.message, "retarget");
}

TEST(binding_to_another_body_suggests_retargeting) {
    sinew_rig *rig = body(MIXAMO, 0, 3);
    sinew_clip *clip = limb_clip(rig);
    assert_false(suggests_retargeting(clip, body(MIXAMO, 0, 3)));
    assert_true(suggests_retargeting(clip, body(MIXAMO, 0, 4)));
    assert_true(suggests_retargeting(clip, body(MMD, 0, 3)));
    assert_false(suggests_retargeting(clip, body(MIXAMO, ON_ALL_FOURS, 4)));
    sinew_clip_release(clip);
    sinew_rig_release(rig);
}

TEST(a_model_takes_a_corrected_map_and_so_do_its_clips) {
    sinew_rig *rig = body(NAMELESS, FINGERS, 5);
    const sinew_clip *clip = limb_clip(rig);
    sinew_model *model = NULL, *corrected = NULL;
    assert_ok(
        sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = rig, .clips = &clip, .clip_count = 1), &model, &error));
    sinew_humanoid map, again;
    assert_ok(sinew_humanoid_load_memory("{\"neck\": null}", 14, rig, NULL, &map, &error));
    assert_ok(sinew_model_with_humanoid(model, &map, &corrected, &error));
    sinew_model_release(model);
    sinew_clip_release(clip);
    clip = sinew_model_clip(corrected, 0);
    assert_string_equal(sinew_clip_name(clip), "Hold");
    assert_int_equal(sinew_rig_humanoid(sinew_clip_rig(clip))->nodes[SINEW_ROLE_NECK], -1);
    assert_int_equal(sinew_rig_humanoid(rig)->nodes[SINEW_ROLE_NECK], made.roles[SINEW_ROLE_NECK]);

    char text[4096];
    size_t length = 0;
    assert_ok(sinew_humanoid_print(&map, rig, text, sizeof text, &length, &error));
    assert_ok(sinew_humanoid_load_memory(text, length, rig, NULL, &again, &error));
    assert_memory_equal(map.nodes, again.nodes, sizeof map.nodes);
    sinew_model_release(corrected);
    sinew_rig_release(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_mask_serves_bodies_that_lack_its_roles),
        cmocka_unit_test(a_misspelt_role_and_a_rig_that_is_no_humanoid_are_errors),
        cmocka_unit_test(a_node_that_is_named_like_a_role_comes_first),
        cmocka_unit_test(binding_to_another_body_suggests_retargeting),
        cmocka_unit_test(a_model_takes_a_corrected_map_and_so_do_its_clips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
