/* What a clip keeps, layers, the options, chains, and bad input. */
#include "puppet.h"

static puppet from, to;
static sinew_clip *walking;
static counted_memory memory;

static int set_up(void **state) {
    (void)state;
    from = make_puppet((build){.allocator = counted_allocator(&memory)});
    to = make_puppet((build){.thigh = 0.3,
                             .hip_width = 0.2,
                             .arm_drop = 45,
                             .random_axes = true,
                             .twist_joints = true,
                             .allocator = counted_allocator(&memory)});
    walking = perform(&from, walk, NULL, 2);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    sinew_clip_release(walking);
    sinew_model_release(from.model);
    sinew_model_release(to.model);
    return memory.live_blocks != 0;
}

static sinew_clip *move_curve(sinew_curve_desc curve, sinew_retarget_options options) {
    static const float times[] = {0, 1};
    curve.size = sizeof curve;
    curve.key_count = 2;
    curve.times = times;
    sinew_clip *clip = NULL;
    assert_ok(sinew_clip_create(from.rig, SINEW_WITH(sinew_clip_desc, "One", &curve, 1, .duration = 2), &clip, &error));
    sinew_clip *moved = retarget(clip, &from, &to, options);
    sinew_clip_release(clip);
    return moved;
}

/* The left arm turns from rest to point forwards. */
static sinew_clip *move_arm(sinew_interpolation interpolation, sinew_retarget_options options) {
    static const float keys[] = {0, 0, 0, 1, 0, -0.70710678F, 0, 0.70710678F};
    return move_curve((sinew_curve_desc){.channel = SINEW_CHANNEL_ROTATION,
                                         .name = "leftUpperArm",
                                         .interpolation = interpolation,
                                         .values = keys,
                                         .value_count = 8},
                      options);
}

static int curve_count(const sinew_clip *clip) {
    sinew_curves *curves = NULL;
    assert_ok(sinew_curves_read(clip, &curves, &error));
    const int count = sinew_curves_count(curves);
    sinew_curves_destroy(curves);
    return count;
}

TEST(a_clip_keeps_its_names_length_and_events) {
    sinew_clip *moved = NULL;
    assert_ok(sinew_clip_retarget(walking, to.rig, NULL, &moved, &error));
    assert_string_equal(sinew_clip_name(moved), "Dance");
    assert_string_equal(sinew_clip_alias(moved), "file");
    assert_near(sinew_clip_duration(moved), 2, 0);
    assert_int_equal(sinew_clip_event_count(moved), 1);
    assert_false(sinew_clip_animates(moved, node_of(&to, "Root"), SINEW_CHANNEL_TRANSLATION));
    sinew_clip_release(moved);
}

TEST(a_clip_of_one_arm_leaves_the_rest_to_other_layers) {
    sinew_clip *moved = move_arm(SINEW_INTERPOLATION_LINEAR, (sinew_retarget_options){0});
    assert_int_equal(curve_count(moved), 1);
    assert_near(degrees_apart(see(&to, moved, 0.5).turns[node_of(&to, "leftUpperArm")], turn_about(Y_AXIS, -45)), 0,
                0.01);
    sinew_clip_release(moved);
}

TEST(a_step_stays_a_jump) {
    sinew_clip *moved = move_arm(SINEW_INTERPOLATION_STEP, (sinew_retarget_options){0});
    const int arm = node_of(&to, "leftUpperArm");
    assert_near(degrees_apart(see(&to, moved, 0.999).turns[arm], SN_NO_TURN), 0, 0.01);
    assert_near(degrees_apart(see(&to, moved, 1).turns[arm], turn_about(Y_AXIS, -90)), 0, 0.01);
    sinew_clip_release(moved);
}

TEST(an_additive_clip_adds_nothing_where_the_source_is_at_rest) {
    sinew_clip *moved = move_arm(SINEW_INTERPOLATION_LINEAR, (sinew_retarget_options){.additive = true});
    const int arm = node_of(&to, "leftUpperArm");
    const sn_quat rest = see_pose(&to, sinew_rig_rest_pose(to.rig)).turns[arm];
    assert_near(degrees_apart(see(&to, moved, 0).turns[arm], rest), 0, 0.01);
    assert_near(degrees_apart(see(&to, moved, 1).turns[arm], sn_quat_multiply(rest, turn_about(Y_AXIS, -90))), 0, 0.01);
    sinew_clip_release(moved);
}

TEST(morph_weights_and_properties_go_by_name) {
    const float keys[] = {0, 0, 0.25F, 0.75F, 0.5F, 1};
    sinew_clip *face = move_curve(
        (sinew_curve_desc){.channel = SINEW_CHANNEL_WEIGHTS, .name = "Face", .values = keys, .value_count = 4},
        (sinew_retarget_options){0});
    sinew_clip *tint = move_curve(
        (sinew_curve_desc){.channel = SINEW_CHANNEL_PROPERTY, .name = "tint", .values = keys, .value_count = 6},
        (sinew_retarget_options){0});
    sinew_local_pose *pose = NULL;
    assert_ok(sinew_local_pose_create(to.rig, NULL, &pose, &error));
    assert_ok(sinew_clip_sample(face, 1, pose, &error));
    /* Blink is the source's second target, and the first here. */
    assert_near(sinew_local_pose_values(pose)[0], 0.75, 0);
    assert_near(sinew_local_pose_values(pose)[1], 0, 0);
    assert_int_equal(curve_count(face), 1);
    assert_ok(sinew_clip_sample(tint, 1, pose, &error));
    assert_memory_equal(sinew_pose_property(sinew_local_pose_to_model(pose), 1), keys + 3, sizeof(float[3]));
    sinew_local_pose_destroy(pose);
    sinew_clip_release(face);
    sinew_clip_release(tint);
}

static void hear(void *user, const sinew_problem *problem) {
    *(int *)user += strstr(problem->message, "\"One\" is left with no curves") != NULL;
}

TEST(a_clip_that_comes_to_nothing_is_warned_of) {
    int heard = 0;
    const float keys[] = {0, 1};
    sinew_clip_release(move_curve(
        (sinew_curve_desc){.channel = SINEW_CHANNEL_WEIGHT, .name = "Face", .values = keys, .value_count = 2},
        (sinew_retarget_options){.reporter = {hear, &heard}}));
    assert_int_equal(heard, 1);
}

TEST(arms_spread_outwards) {
    sinew_clip *plain = retarget(walking, &from, &to, (sinew_retarget_options){0});
    sinew_clip *spread = retarget(walking, &from, &to, (sinew_retarget_options){.arm_spread = 20 * DEGREE});
    const sighting before = see(&to, plain, 0.25);
    const sighting after = see(&to, spread, 0.25);
    for (int side = 0; side < 2; side++) {
        const int hand = role_node(&to, SINEW_ROLE_LEFT_HAND, side);
        assert_near(degrees_apart(before.turns[hand], after.turns[hand]), 20, 0.5);
        assert_true(fabs(after.places[hand].x) > fabs(before.places[hand].x) + 0.1);
    }
    sinew_clip_release(plain);
    sinew_clip_release(spread);
}

TEST(creatures_go_by_chains) {
    const puppet other = make_puppet((build){.thigh = 0.2,
                                             .shin = 0.25,
                                             .hip_width = 0.1,
                                             .arm_drop = 60,
                                             .random_axes = true,
                                             .heading = 90,
                                             .scale = 0.01});
    sinew_humanoid none;
    sinew_humanoid_clear(&none);
    const size_t size = sizeof(sinew_chain_pair);
    const sinew_chain_pair chains[] = {
        {size, "hips", "chest", "hips", "spine", .keep_shape = true},
        {size, "leftUpperLeg", "leftFoot", "leftUpperLeg", "leftFoot", .leg = true, .contact.event = "step"},
        {size, "rightUpperLeg", "rightFoot", "rightUpperLeg", "rightFoot", .leg = true},
        {size, "leftUpperArm", "leftHand", "leftUpperArm", "leftHand", .leg = false}};
    sinew_clip *moved = retarget(walking, &from, &other,
                                 (sinew_retarget_options){.from_humanoid = &none, .chains = chains, .chain_count = 4});
    const int foot = node_of(&other, "leftFoot");
    const int elbow = node_of(&other, "leftLowerArm");
    const sighting s = see(&other, moved, 1.1);
    assert_near(distance(s.places[foot], see(&other, moved, 1.5).places[foot]), 0, 0.001);
    assert_near(s.places[foot].y, other.build.ankle_height, 0.001);
    assert_near(s.places[node_of(&other, "hips")].z, 1.1 * WALK_SPEED / 2, 0.001);
    assert_near(degrees_apart(s.turns[elbow], see(&from, walking, 1.1).turns[elbow]), 0, 0.1);
    assert_int_equal(sinew_clip_event_count(moved), 3);
    sinew_clip_release(moved);
    sinew_model_release(other.model);
}

#define assert_refused(status, words, ...)                                                                             \
    assert_fails(                                                                                                      \
        sinew_clip_retarget(walking, to.rig, SINEW_WITH(sinew_retarget_options, __VA_ARGS__), &moved, &error), status, \
        words)
#define CHAIN(...) .chains = SINEW_WITH(sinew_chain_pair, __VA_ARGS__), .chain_count = 1

TEST(bad_options_are_named) {
    sinew_clip *moved = NULL;
    sinew_humanoid armless = *sinew_rig_humanoid(to.rig);
    assert_ok(sinew_humanoid_set(&armless, SINEW_ROLE_LEFT_LOWER_ARM, -1, &error));
    assert_refused(SINEW_ERROR_NOT_FOUND, "leftLowerArm", .to_humanoid = &armless);
    assert_refused(SINEW_ERROR_ARGUMENT, "arm_spread", .arm_spread = NAN);
    assert_refused(SINEW_ERROR_ARGUMENT, "root_parts", .root_node = "Root", .root_parts = 16);
    assert_refused(SINEW_ERROR_ARGUMENT, "must lie above \"hips\"", .root_node = "Tail");
    assert_refused(SINEW_ERROR_NOT_FOUND, "the root node", .root_node = "Rot");
    assert_refused(SINEW_ERROR_NOT_FOUND, "did you mean \"down\"", .left_foot.property = "dwon");
    assert_refused(SINEW_ERROR_ARGUMENT, "one float wide", .right_foot.property = "tint");
    assert_refused(SINEW_ERROR_ARGUMENT, "to_model", .to_model = from.model);
    assert_refused(SINEW_ERROR_ARGUMENT, "chain 0: in the new rig", CHAIN("Tail", NULL, "head", "neck", .leg = false));
    assert_refused(SINEW_ERROR_ARGUMENT, "three nodes", CHAIN("Tail", NULL, "Tail", .leg = true));
    assert_null(moved);
}

TEST(bad_poses_and_clips_are_refused) {
    sinew_retargeter *retargeter = pair_up(&to, &from, (sinew_retarget_options){0});
    sinew_clip *moved = NULL;
    const sinew_pose_input *input = NULL;
    float matrices[MOST_NODES][12] = {{0}};
    const sinew_pose pose = {to.rig, matrices[0], NULL};
    assert_fails(sinew_retargeter_move_clip(retargeter, walking, &moved, &error), SINEW_ERROR_ARGUMENT, "motion's rig");
    assert_fails(sinew_retargeter_move_pose(retargeter, sinew_rig_rest_pose(from.rig), 0, &input, &error),
                 SINEW_ERROR_ARGUMENT, "motion's rig");
    assert_fails(sinew_retargeter_move_pose(retargeter, &pose, -1, &input, &error), SINEW_ERROR_ARGUMENT, "dt");
    /* A tracker that has lost the body may give all zeros. */
    assert_ok(sinew_retargeter_move_pose(retargeter, &pose, 0, &input, &error));
    for (int i = 0; i < input->transform_count; i++)
        assert_true(isfinite(input->transforms[i].rotation[3] + input->transforms[i].translation[1]));
    matrices[node_of(&to, "leftFoot")][7] = NAN;
    assert_fails(sinew_retargeter_move_pose(retargeter, &pose, 0, &input, &error), SINEW_ERROR_ARGUMENT, "finite");
    sinew_retargeter_destroy(retargeter);
}

TEST(every_allocation_may_fail) {
    const size_t blocks = memory.live_blocks;
    const sinew_retarget_options options = {sizeof options, .from_model = from.model, .to_model = to.model,
                                            CHAIN("Tail", NULL, "Tail", .leg = false), .left_foot = {"step", "down"}};
    sinew_clip *moved = NULL;
    size_t failures = 0;
    while (!moved) {
        memory.fail_at = memory.requests + ++failures;
        const sinew_status status = sinew_clip_retarget(walking, to.rig, &options, &moved, NULL);
        assert_int_equal(status, moved ? SINEW_OK : SINEW_ERROR_MEMORY);
        assert_true(moved || memory.live_blocks == blocks);
    }
    memory.fail_at = 0;
    assert_true(failures > 5);
    sinew_clip_release(moved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_keeps_its_names_length_and_events),
        cmocka_unit_test(a_clip_of_one_arm_leaves_the_rest_to_other_layers),
        cmocka_unit_test(a_step_stays_a_jump),
        cmocka_unit_test(an_additive_clip_adds_nothing_where_the_source_is_at_rest),
        cmocka_unit_test(morph_weights_and_properties_go_by_name),
        cmocka_unit_test(a_clip_that_comes_to_nothing_is_warned_of),
        cmocka_unit_test(arms_spread_outwards),
        cmocka_unit_test(creatures_go_by_chains),
        cmocka_unit_test(bad_options_are_named),
        cmocka_unit_test(bad_poses_and_clips_are_refused),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
