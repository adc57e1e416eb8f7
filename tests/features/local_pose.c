#include "features/kit.h"

static const char *const face[] = {"smile", "blink"};

static sinew_animator *start_figure(void) {
    node_with("body", NULL, V(0, 1, 0), V(0, 0.4, 0), V(-2, 2, 2));
    node_with("arm", "body", V(0.5, 0, 0), V(0.3, 0, 0.2), ONES);
    targets(face, 2);
    node("hand", "arm", V(1, 0, 0));
    clip("Walk", 2);
    MOVE("body", ZERO, V(4, 0, 1), V(4, 1, 1));
    TURN("body", V(0, 0.4, 0), V(0.5, -1, 0));
    TURN("arm", V(0.5, 0, 0), V(0, 2, 1), V(1, 0, 0), V(0, 0, 1));
    CURVE("arm", SINEW_CHANNEL_WEIGHT, ZERO, V(2, 0, 0));
    clip("Wave", 1);
    MOVE("body", V(1, 0, 0));
    TURN("body", V(0, -0.3, 0));
    TURN("arm", V(0, 0, -1), V(-1, 0.5, 0));
    CURVE("arm", SINEW_CHANNEL_SCALE, ONES, V(2, 2, 2));
    CURVE("arm", SINEW_CHANNEL_WEIGHT, V(1, 0, 0));
    playing("Walk");
    LAYER(0, .name = "Over");
    STATE(1, .name = "Wave");
    return start();
}

static sinew_local_pose *new_pose(void) {
    sinew_local_pose *pose = NULL;
    assert_ok(sinew_local_pose_create(rig(), SINEW_WITH(sinew_local_pose_options, .simd = simd_path()), &pose, &error));
    return pose;
}

static void assert_poses_equal(const sinew_pose *got, const sinew_pose *wanted) {
    for (int i = 0; i < 12 * sinew_rig_node_count(rig()); i++)
        assert_near(got->matrices[i], wanted->matrices[i], 2e-5);
    for (int i = 0; i < sinew_rig_value_count(rig()); i++)
        assert_near(got->values[i], wanted->values[i], 1e-6);
}

FEATURE(sampling_and_blending_give_what_layers_do) {
    sinew_animator *a = start_figure();
    sinew_local_pose *pose = new_pose();
    sinew_local_pose *over = new_pose();
    assert_poses_equal(sinew_local_pose_to_model(pose), sinew_rig_rest_pose(rig()));
    const sinew_mask *masks[] = {NULL, subtree("arm")};
    for (int way = 0; way < 24; way++) {
        const float weight = (float)(way % 4) / 3;
        update(a, 0.13);
        assert_ok(sinew_layer_set_weight(a, 1, weight, &error));
        assert_ok(sinew_layer_set_mask(a, 1, masks[way / 4 % 2], &error));
        assert_ok(sinew_layer_set_blend(a, 1, (sinew_blend)(way / 8), &error));
        sinew_animator_evaluate(a);
        /* What a pose held before must leave no trace. */
        assert_ok(sinew_clip_sample(clip_of(a, "Wave"), 0.9, pose, &error));
        assert_ok(sinew_clip_sample(clip_of(a, "Walk"), sinew_layer_time(a, 0), pose, &error));
        assert_ok(sinew_clip_sample(clip_of(a, "Wave"), sinew_layer_time(a, 1), over, &error));
        assert_ok(sinew_local_pose_blend(pose, over, weight, masks[way / 4 % 2], (sinew_blend)(way / 8), &error));
        assert_poses_equal(sinew_local_pose_to_model(pose), sinew_animator_pose(a));
    }
    sinew_local_pose_destroy(pose);
    sinew_local_pose_destroy(over);
}

FEATURE(a_pose_at_rest_covers_what_it_is_blended_over) {
    sinew_animator *a = start_figure();
    sinew_local_pose *pose = new_pose();
    sinew_local_pose *rest = new_pose();
    assert_ok(sinew_clip_sample(clip_of(a, "Wave"), 7, pose, &error));
    assert_near(length(frame_in(sinew_local_pose_to_model(pose), "arm").x), 4, 1e-5);
    assert_ok(sinew_local_pose_blend(pose, rest, 1, NULL, SINEW_BLEND_OVERWRITE, &error));
    assert_poses_equal(sinew_local_pose_to_model(pose), sinew_rig_rest_pose(rig()));
    sinew_local_pose_destroy(pose);
    sinew_local_pose_destroy(rest);
}

FEATURE(model_space_and_back_keeps_the_transforms_even_in_a_mirror) {
    sinew_animator *a = start_figure();
    sinew_local_pose *pose = new_pose();
    update(a, 0.8);
    assert_ok(sinew_local_pose_from_model(pose, sinew_animator_pose(a), &error));
    assert_poses_equal(sinew_local_pose_to_model(pose), sinew_animator_pose(a));
    sinew_transform body;
    assert_ok(sinew_local_pose_get(pose, node_index("body"), 1, &body, &error));
    assert_vec(V(body.scale[0], body.scale[1], body.scale[2]), V(-2, 2, 2), 1e-5);
    assert_vec(V(body.translation[0], body.translation[1], body.translation[2]), V(3.2, 0, 0.8), 1e-5);
    sinew_local_pose_destroy(pose);
}

FEATURE(setting_is_checked_whole_before_anything_changes) {
    sinew_animator *a = start_figure();
    sinew_local_pose *pose = new_pose();
    sinew_transform two[2] = {transform_of(V(0, 5, 0), ZERO, ONES), transform_of(V(NAN, 0, 0), ZERO, ONES)};
    const int body = node_index("body");
    assert_fails(sinew_local_pose_set(pose, body, 2, two, &error), SINEW_ERROR_ARGUMENT, "node 15");
    assert_fails(sinew_local_pose_set(pose, body + 2, 2, two, &error), SINEW_ERROR_ARGUMENT, "do not fit");
    assert_fails(sinew_local_pose_set_values(pose, 1, 2, (float[]){1, 1}, &error), SINEW_ERROR_ARGUMENT, "do not fit");
    assert_fails(sinew_clip_sample(clip_of(a, "Walk"), NAN, pose, &error), SINEW_ERROR_ARGUMENT, "time");
    assert_poses_equal(sinew_local_pose_to_model(pose), sinew_rig_rest_pose(rig()));
    assert_ok(sinew_local_pose_set(pose, body, 1, two, &error));
    assert_ok(sinew_local_pose_set_values(pose, 1, 1, (float[]){0.5F}, &error));
    assert_vec(frame_in(sinew_local_pose_to_model(pose), "arm").origin, V(0.5, 5, 0), 1e-6);
    assert_near(sinew_pose_weights(sinew_local_pose_to_model(pose), node_index("arm"))[1], 0.5, 0);
    next_character();
    node("stranger", NULL, ZERO);
    sinew_local_pose *other = new_pose();
    assert_fails(sinew_clip_sample(clip_of(a, "Walk"), 0, other, &error), SINEW_ERROR_ARGUMENT, "another rig");
    assert_fails(sinew_local_pose_blend(pose, other, 1, NULL, 0, &error), SINEW_ERROR_ARGUMENT, "another rig");
    sinew_local_pose_destroy(pose);
    sinew_local_pose_destroy(other);
}

static vec vec_of(const float *floats) {
    return V(floats[0], floats[1], floats[2]);
}

static sinew_clip *cubic_clip(void) {
    static const float times[] = {0, 2};
    static const float turns[] = {0, 0,    0, 0, 0,    0, 0, 1,    0.2F, 0.1F, 0, 0,
                                  0, 0.3F, 0, 0, 0.6F, 0, 0, 0.8F, 0,    0,    0, 0};
    static const float moves[] = {0, 0, 0, 0, 0, 0, 1, 0, 2, 0, -1, 0, 1, 1, 0, 0, 0, 0};
    sinew_curve_desc curves[2];
    for (int i = 0; i < 2; i++)
        curves[i] = *SINEW_WITH(sinew_curve_desc, .channel = (sinew_channel)i, .name = "arm", .key_count = 2,
                                .interpolation = SINEW_INTERPOLATION_CUBIC_SPLINE, .times = times,
                                .values = i ? turns : moves, .value_count = i ? 24 : 18);
    sinew_clip *made = NULL;
    assert_ok(sinew_clip_create(rig(), SINEW_WITH(sinew_clip_desc, .name = "Cubic", .curves = curves, .curve_count = 2),
                                &made, &error));
    return made;
}

FEATURE(a_clips_velocity_is_what_two_close_poses_show) {
    sinew_animator *a = start_figure();
    sinew_clip *cubic = cubic_clip();
    const sinew_clip *clips[] = {clip_of(a, "Walk"), clip_of(a, "Wave"), cubic};
    sinew_local_pose *poses[2] = {new_pose(), new_pose()};
    for (int i = 0; i < 12; i++) {
        const sinew_clip *played = clips[i % 3];
        const double time = sinew_clip_duration(played) * (0.03 + 0.08 * i);
        sinew_velocity exact;
        sinew_velocity mean;
        assert_ok(sinew_clip_velocity(played, node_index("hand"), time, &exact, &error));
        assert_ok(sinew_clip_sample(played, time - 0.002, poses[0], &error));
        assert_ok(sinew_clip_sample(played, time + 0.002, poses[1], &error));
        assert_ok(sinew_pose_velocity(sinew_local_pose_to_model(poses[0]), sinew_local_pose_to_model(poses[1]),
                                      node_index("hand"), 0.004, &mean, &error));
        assert_true(length(vec_of(exact.linear)) > 0.5 && length(vec_of(exact.angular)) > 0.2);
        assert_vec(vec_of(exact.linear), vec_of(mean.linear), 2e-3);
        assert_vec(vec_of(exact.angular), vec_of(mean.angular), 2e-3);
    }
    const vec on_keys[] = {V(4, 0, 1), V(0, 1, 0), V(0, 1, 0)};
    for (int key = 0; key < 3; key++) {
        sinew_velocity velocity;
        assert_ok(sinew_clip_velocity(clips[0], node_index("body"), key, &velocity, &error));
        assert_vec(vec_of(velocity.linear), on_keys[key], 1e-6);
    }
    sinew_local_pose_destroy(poses[0]);
    sinew_local_pose_destroy(poses[1]);
    sinew_clip_release(cubic);
}

int local_pose_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sampling_and_blending_give_what_layers_do),
        cmocka_unit_test(a_pose_at_rest_covers_what_it_is_blended_over),
        cmocka_unit_test(model_space_and_back_keeps_the_transforms_even_in_a_mirror),
        cmocka_unit_test(setting_is_checked_whole_before_anything_changes),
        cmocka_unit_test(a_clips_velocity_is_what_two_close_poses_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
