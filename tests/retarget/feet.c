/* A walk on other builds: travel, ground, planted feet, loops, contacts and the root. */
#include "puppet.h"

static const build builds[] = {
    {.thigh = 0.22, .shin = 0.15, .hip_width = 0.17, .ankle_height = 0.14, .random_axes = true, .heading = 180},
    {.thigh = 0.24, .shin = 0.3, .hip_width = 0.5, .ankle_height = 0.03, .loose_feet = true, .scale = 100},
    {.thigh = 0.6, .shin = 0.8, .hip_width = 0.05, .random_axes = true, .random_rest = true},
};

static double leg_of(const puppet *p) {
    return p->build.thigh + p->build.shin;
}

/* Runs a check on the walk, as each build has it. */
static void on_each_build(bool in_place, double seconds, sinew_retarget_options options,
                          void (*check)(const puppet *to, const sinew_clip *moved)) {
    const puppet from = make_puppet((build){0});
    sinew_clip *clip = perform(&from, walk, &in_place, seconds);
    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++) {
        const puppet to = make_puppet(builds[i]);
        sinew_clip *moved = retarget(clip, &from, &to, options);
        check(&to, moved);
        sinew_clip_release(moved);
        sinew_model_release(to.model);
    }
    sinew_clip_release(clip);
    sinew_model_release(from.model);
}

/* How far the left ankle strays in its second stance, in legs, on a floor that moves back at `speed`. */
static double slide_of(const puppet *to, const sinew_clip *moved, double speed) {
    const int foot = node_of(to, "leftFoot");
    const sn_vec3 start = see(to, moved, 1).places[foot];
    double most = 0;
    for (int key = 0; key <= STANCE * RATE; key++) {
        const sn_vec3 place =
            sn_add(see(to, moved, 1 + (double)key / RATE).places[foot], sn_scale(Z_AXIS, speed * key / RATE));
        most = fmax(most, distance(place, start));
    }
    return most / leg_of(to);
}

static double speed_of(const puppet *to) {
    return WALK_SPEED * leg_of(to) / 0.9;
}

/* In degrees, and negative if it bends backwards. */
static double knee_bend(const puppet *p, const sighting *s) {
    const sn_quat thigh = s->turns[node_of(p, "leftUpperLeg")];
    return sn_quat_log(sn_quat_multiply(sn_quat_inverse(thigh), s->turns[node_of(p, "leftLowerLeg")])).x / DEGREE;
}

static void check_walk(const puppet *to, const sinew_clip *moved) {
    const int foot = node_of(to, "leftFoot");
    const int hips = node_of(to, "hips");
    assert_near(slide_of(to, moved, 0), 0, 0.002);
    assert_near(see(to, moved, 1.3).places[foot].y, to->build.ankle_height, 0.002 * leg_of(to));
    assert_near(see(to, moved, 3).places[hips].z - see(to, moved, 0).places[hips].z, 3 * speed_of(to), 0.001);
    double before = 0;
    for (int key = 0; key <= 3 * RATE; key++) {
        const sighting s = see(to, moved, (double)key / RATE);
        assert_near(distance(s.places[node_of(to, "leftLowerLeg")], s.places[foot]), to->build.shin, 1e-4);
        assert_true(knee_bend(to, &s) > 5);
        /* The source's own knee moves up to 30 degrees a frame. */
        assert_near(key ? knee_bend(to, &s) - before : 0, 0, 40);
        before = knee_bend(to, &s);
    }
}

TEST(feet_stay_planted_on_the_ground_and_travel_scales_with_the_legs) {
    on_each_build(false, 3, (sinew_retarget_options){0}, check_walk);
}

static void check_sliding(const puppet *to, const sinew_clip *moved) {
    assert_true(slide_of(to, moved, 0) > 0.01);
}

TEST(loose_feet_slide) {
    on_each_build(false, 2, (sinew_retarget_options){.loose_feet = true}, check_sliding);
}

static void check_loop(const puppet *to, const sinew_clip *moved) {
    const sighting first = see(to, moved, 0);
    const sighting last = see(to, moved, 2);
    for (int node = node_of(to, "hips"); node < to->count; node++) {
        assert_near(distance(first.places[node], last.places[node]), 0, 1e-4);
        assert_near(degrees_apart(first.turns[node], last.turns[node]), 0, 0.05);
    }
    assert_near(slide_of(to, moved, speed_of(to)), 0, 0.002);
}

TEST(a_loop_in_place_closes_and_keeps_to_its_moving_floor) {
    on_each_build(true, 2, (sinew_retarget_options){0}, check_loop);
}

static void check_contacts(const puppet *to, const sinew_clip *moved) {
    const char *const names[] = {"left", "right", "middle", "left", "right"};
    const double times[] = {0, 0.5, 1, 1, 1.5};
    assert_int_equal(sinew_clip_event_count(moved), 5);
    for (int i = 0; i < 5; i++) {
        assert_string_equal(sinew_clip_event(moved, i)->name, names[i]);
        assert_near(sinew_clip_event(moved, i)->time, times[i], 0.04);
    }
    sinew_local_pose *pose = NULL;
    assert_ok(sinew_local_pose_create(to->rig, NULL, &pose, &error));
    for (int tenth = 0; tenth < 20; tenth++) {
        assert_ok(sinew_clip_sample(moved, (tenth + 0.5) / 10, pose, &error));
        assert_near(*sinew_pose_property(sinew_local_pose_to_model(pose), 0), tenth % 10 < 6, 0);
    }
    sinew_local_pose_destroy(pose);
}

TEST(contacts_become_events_and_curves) {
    const sinew_retarget_options options = {.left_foot = {"left", "down"}, .right_foot = {"right", NULL}};
    on_each_build(false, 2, options, check_contacts);
    on_each_build(true, 2, options, check_contacts);
}

static void check_root(const puppet *to, const sinew_clip *moved) {
    check_walk(to, moved);
    const sighting s = see(to, moved, 2);
    const sn_vec3 root = s.places[node_of(to, "Root")];
    assert_near(root.y, 0, 1e-5);
    assert_near(root.z, 2 * speed_of(to), 0.05 * leg_of(to));
    assert_near(degrees_apart(s.turns[node_of(to, "Root")], turn_about(Y_AXIS, -8)), 0, 0.1);
}

TEST(a_root_node_takes_the_travel_and_leaves_the_pose) {
    on_each_build(
        false, 3,
        (sinew_retarget_options){.root_node = "Root", .root_parts = SINEW_ROOT_X | SINEW_ROOT_Z | SINEW_ROOT_YAW},
        check_root);
}

static void lie_down(const puppet *p, double time, const void *context, gesture *pose) {
    (void)time;
    (void)context;
    pose->turns[node_of(p, "hips")] = turn_about(X_AXIS, -90);
    pose->travel.y = 0.11 - p->places[node_of(p, "hips")].y;
}

TEST(a_wide_body_lies_higher_than_its_legs_say) {
    const puppet from = make_puppet((build){0});
    const puppet to = make_puppet(builds[1]);
    sinew_clip *clip = perform(&from, lie_down, NULL, 1);
    sinew_clip *moved = retarget(clip, &from, &to, (sinew_retarget_options){0});
    const sighting s = see(&to, moved, 0.5);
    assert_true(s.places[node_of(&to, "hips")].y > 0.15);
    assert_near(s.places[node_of(&to, "leftFoot")].y, to.build.ankle_height, 0.03);
    sinew_clip_release(moved);
    sinew_clip_release(clip);
    sinew_model_release(from.model);
    sinew_model_release(to.model);
}

TEST(a_stream_plants_its_feet_too) {
    const puppet from = make_puppet((build){0});
    const puppet to = make_puppet(builds[0]);
    sinew_clip *clip = perform(&from, walk, NULL, 2);
    sinew_retargeter *retargeter = pair_up(&from, &to, (sinew_retarget_options){.left_foot.property = "down"});
    sinew_local_pose *pose = NULL;
    sinew_animator *animator = NULL;
    assert_ok(sinew_local_pose_create(from.rig, NULL, &pose, &error));
    assert_ok(sinew_animator_create(to.model, NULL, &animator, &error));
    assert_ok(sinew_layer_assign_pose(animator, 0, "Live", &error));
    sn_vec3 planted = {0, 0, 0};
    for (int key = 0; key <= (1 + STANCE) * RATE; key++) {
        const sinew_pose_input *input = NULL;
        assert_ok(sinew_clip_sample(clip, (double)key / RATE, pose, &error));
        assert_ok(sinew_retargeter_move_pose(retargeter, sinew_local_pose_to_model(pose), 1.0 / RATE, &input, &error));
        assert_ok(sinew_layer_set_pose(animator, 0, input, &error));
        assert_ok(sinew_animator_update(animator, 1.0 / RATE, &error));
        const sn_vec3 ankle = see_pose(&to, sinew_animator_pose(animator)).places[node_of(&to, "leftFoot")];
        planted = key > RATE ? planted : ankle;
        assert_near(distance(ankle, planted), 0, 0.002 * leg_of(&to));
        if (key % RATE == 10 || key % RATE == 24)
            assert_near(*sinew_pose_property(sinew_animator_pose(animator), 0), key % RATE == 10, 0);
    }
    sinew_animator_destroy(animator);
    sinew_local_pose_destroy(pose);
    sinew_retargeter_destroy(retargeter);
    sinew_clip_release(clip);
    sinew_model_release(from.model);
    sinew_model_release(to.model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(feet_stay_planted_on_the_ground_and_travel_scales_with_the_legs),
        cmocka_unit_test(loose_feet_slide),
        cmocka_unit_test(a_loop_in_place_closes_and_keeps_to_its_moving_floor),
        cmocka_unit_test(contacts_become_events_and_curves),
        cmocka_unit_test(a_root_node_takes_the_travel_and_leaves_the_pose),
        cmocka_unit_test(a_wide_body_lies_higher_than_its_legs_say),
        cmocka_unit_test(a_stream_plants_its_feet_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
