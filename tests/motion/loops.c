/* Closing loops, and playing in place. */
#include "motion/fixture.h"

enum {
    GROUND = SINEW_ROOT_X | SINEW_ROOT_Z | SINEW_ROOT_YAW
};

TEST(a_closed_loop_ends_as_it_starts_and_is_unchanged_before_the_ease) {
    for (uint64_t i = 0; i < SEEDS; i++) {
        uint64_t seed = i;
        sinew_rig *rig = make_rig(&seed, NULL);
        sinew_clip *clip = random_clip(rig, &seed, WITH_JUMPS | WITH_WIDE_TURNS);
        const double duration = sinew_clip_duration(clip);
        const double seconds = i % 3 ? random_between(&seed, 0, duration) : duration;
        sinew_clip *loop = NULL;
        sinew_clip *again = NULL;
        assert_ok(sinew_clip_close_loop(clip, i % 3 ? SINEW_WITH(sinew_loop_options, .seconds = seconds) : NULL, &loop,
                                        &error));
        assert_ok(sinew_clip_close_loop(loop, SINEW_WITH(sinew_loop_options, .seconds = 100), &again, &error));
        assert_near(sinew_clip_duration(loop), duration, 2e-7);
        assert_event(loop, 2, "end", duration);
        assert_near(pose_distance(pose_at(loop, duration), pose_at(clip, 0)), 0, 1e-5);
        for (int k = 0; k < 5; k++) {
            const double early = random_between(&seed, 0, duration - seconds);
            const double any = random_between(&seed, 0, duration);
            assert_near(pose_distance(pose_at(loop, early), pose_at(clip, early)), 0, 3e-5);
            assert_near(pose_distance(pose_at(again, any), pose_at(loop, any)), 0, 3e-5);
        }
        sinew_clip_release(again);
        sinew_clip_release(loop);
        sinew_clip_release(clip);
        sinew_rig_release(rig);
    }
}

/* A translation of 1 and a turn of 1 radian, made at any pace, are undone along 3t² - 2t³. */
static void check_ease(const sinew_curve_desc *curves, double tolerance) {
    sinew_rig *rig = make_rig(NULL, NULL);
    sinew_clip *clip = clip_of(rig, curves, 3);
    sinew_clip *loop = NULL;
    assert_ok(sinew_clip_close_loop(clip, SINEW_WITH(sinew_loop_options, .seconds = 1.5), &loop, &error));
    for (int i = 0; i <= 100; i++) {
        const double t = i / 100.0;
        const double eased = t * t * (3 - 2 * t);
        const local_pose before = pose_at(clip, 0.5 + 1.5 * t);
        const local_pose after = pose_at(loop, 0.5 + 1.5 * t);
        const float *turns[2] = {before.nodes[SPINE].rotation, after.nodes[SPINE].rotation};
        assert_near(before.nodes[SPINE].translation[1] - after.nodes[SPINE].translation[1], eased, tolerance);
        assert_near(2 * (atan2f(turns[0][0], turns[0][3]) - atan2f(turns[1][0], turns[1][3])), eased, tolerance);
        assert_near(before.values[0] - after.values[0], eased, tolerance);
    }
    sinew_clip_release(loop);
    sinew_clip_release(clip);
    sinew_rig_release(rig);
}

TEST(the_difference_is_eased_in) {
    const float sine = sinf(0.5F);
    const float cosine = cosf(0.5F);
    const sinew_curve_desc linear[] = {
        CURVE(SPINE, TRANSLATION, LINEAR, FLOATS(0, 2), FLOATS(0, 0, 0, 0, 1, 0)),
        CURVE(SPINE, ROTATION, LINEAR, FLOATS(0, 1), FLOATS(0, 0, 0, 1, -sine, 0, 0, -cosine)),
        CURVE(FACE, WEIGHT, LINEAR, FLOATS(1, 1, 2), FLOATS(0, 3, 1))};
    /* Sixteen chords miss the ease by 6 / (8 * 16²). */
    check_ease(linear, 3e-3);
    const sinew_curve_desc cubic[] = {
        CURVE(SPINE, TRANSLATION, CUBIC_SPLINE, FLOATS(0, 2),
              FLOATS(0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0)),
        CURVE(SPINE, ROTATION, CUBIC_SPLINE, FLOATS(0, 2),
              FLOATS(0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, sine, 0, 0, cosine, 0, 0, 0, 0)),
        CURVE(FACE, WEIGHT, CUBIC_SPLINE, FLOATS(1, 1.5F), FLOATS(9, 0, 1, 2, 1, 9))};
    check_ease(cubic, 1e-5);
}

typedef struct root_delta {
    float translation[3], yaw;
} root_delta;

static root_delta travel_of(const sinew_clip *clip, unsigned parts) {
    sinew_animator *animator = animator_of(clip, SINEW_PLAYBACK_ONCE_FORWARD, parts);
    root_delta delta;
    assert_ok(sinew_animator_advance(animator, 10, &error));
    sinew_animator_root_delta(animator, delta.translation, &delta.yaw);
    sinew_animator_destroy(animator);
    return delta;
}

TEST(closing_a_loop_can_keep_the_travel) {
    static const unsigned choices[] = {0, SINEW_ROOT_YAW, SINEW_ROOT_Z, SINEW_ROOT_X | SINEW_ROOT_Z,
                                       GROUND | SINEW_ROOT_Y};
    for (uint64_t i = 0; i < SEEDS; i++) {
        uint64_t seed = i;
        const unsigned parts = choices[i % 5] ? choices[i % 5] : GROUND;
        sinew_rig *rig = make_rig(&seed, NULL);
        sinew_clip *clip = random_clip(rig, &seed, 0);
        sinew_clip *loop = NULL;
        assert_ok(sinew_clip_close_loop(
            clip, SINEW_WITH(sinew_loop_options, .root_node = "Root", .root_parts = choices[i % 5]), &loop, &error));
        assert_near(pose_distance(pose_without_root(loop, 100, parts), pose_without_root(clip, 0, parts)), 0, 1e-5);
        const root_delta before = travel_of(clip, parts);
        const root_delta after = travel_of(loop, parts);
        assert_near(after.yaw, before.yaw, 1e-5);
        for (int k = 0; k < 3; k++)
            assert_near(after.translation[k], before.translation[k], 3e-5);
        sinew_clip_release(loop);
        sinew_clip_release(clip);
        sinew_rig_release(rig);
    }
}

TEST(a_clip_in_place_has_the_poses_that_root_motion_leaves) {
    for (uint64_t i = 0; i < (uint64_t)2 * SEEDS; i++) {
        uint64_t seed = i;
        const unsigned parts = 1 + (unsigned)(i % 15);
        sinew_rig *rig = make_rig(&seed, NULL);
        sinew_clip *clip = random_clip(rig, &seed, (i & 1 ? WITH_JUMPS : 0U) | (i & 2 ? WITH_WIDE_TURNS : 0U));
        sinew_clip *still = NULL;
        assert_ok(sinew_clip_in_place(clip, "Armature/Root", parts, &still, &error));
        assert_event(still, 1, "left", 0.25);
        for (int k = 0; k < 12; k++) {
            const double time = sinew_clip_duration(clip) * (k < 2 ? k : random_unit(&seed));
            local_pose expected = pose_without_root(clip, time, parts);
            /* A fitted translation is within 1e-4 of its length, which is up to 4. */
            assert_near(pose_distance(pose_at(still, time), expected), 0, parts & SINEW_ROOT_YAW ? 4e-4 : 1e-5);
        }
        sinew_clip_release(still);
        sinew_clip_release(clip);
        sinew_rig_release(rig);
    }
}

TEST(a_walk_round_a_bend_stays_put_and_still_bobs) {
    const float half = sqrtf(0.5F);
    const sinew_curve_desc curves[] = {
        CURVE(ROOT, TRANSLATION, LINEAR, FLOATS(0, 0.5F, 1), FLOATS(0, 0, 0, 1, 0.25F, 2, 3, 0, 3)),
        CURVE(ROOT, ROTATION, LINEAR, FLOATS(0, 0.5F, 1), FLOATS(0, 0, 0, 1, 0, half, 0, half, 0, 1, 0, 0))};
    sinew_rig *rig = make_rig(NULL, NULL);
    sinew_clip *clip = clip_of(rig, curves, 2);
    sinew_clip *still = NULL;
    sinew_clip *channels[2] = {NULL};
    assert_ok(sinew_clip_in_place(clip, "Root", GROUND, &still, &error));
    assert_ok(sinew_clip_keep_curves(still, NULL, SINEW_CURVES_TRANSLATION, &channels[0], &error));
    assert_ok(sinew_clip_keep_curves(still, NULL, SINEW_CURVES_ROTATION, &channels[1], &error));
    assert_only_curve(channels[0],
                      CURVE(ROOT, TRANSLATION, LINEAR, FLOATS(0, 0.5F, 1), FLOATS(0, 0, 0, 0, 0.25F, 0, 0, 0, 0)));
    assert_only_curve(channels[1], CURVE(ROOT, ROTATION, STEP, FLOATS(0), FLOATS(0, 0, 0, 1)));
    sinew_clip_release(channels[0]);
    sinew_clip_release(channels[1]);
    sinew_clip_release(still);
    sinew_clip_release(clip);
    sinew_rig_release(rig);
}

TEST(a_forward_roll_in_place_still_rolls) {
    const float half = sqrtf(0.5F);
    const sinew_curve_desc roll =
        CURVE(ROOT, ROTATION, LINEAR, FLOATS(0, 1, 2, 3, 4),
              FLOATS(0, 0, 0, 1, half, 0, 0, half, 1, 0, 0, 0, half, 0, 0, -half, 0, 0, 0, -1));
    sinew_rig *rig = make_rig(NULL, NULL);
    sinew_clip *clip = clip_of(rig, &roll, 1);
    sinew_clip *still = NULL;
    assert_ok(sinew_clip_in_place(clip, "Root", GROUND, &still, &error));
    assert_only_curve(still, roll);
    sinew_clip_release(still);
    sinew_clip_release(clip);
    sinew_rig_release(rig);
}

TEST(a_root_without_curves_gets_none) {
    for (uint64_t i = 0; i < 60; i++) {
        uint64_t seed = i;
        const unsigned parts = 1 + (unsigned)(i % 15);
        sinew_rig *rig = make_rig(&seed, NULL);
        sinew_clip *clip = clip_of(rig, &CURVE(HEAT, PROPERTY, STEP, FLOATS(0, 1), FLOATS(1, 2)), 1);
        sinew_clip *still = NULL;
        sinew_clip *loop = NULL;
        assert_ok(sinew_clip_in_place(clip, "Root", parts, &still, &error));
        assert_ok(sinew_clip_close_loop(still, SINEW_WITH(sinew_loop_options, .root_node = "Root", .root_parts = parts),
                                        &loop, &error));
        assert_only_curve(loop, CURVE(HEAT, PROPERTY, STEP, FLOATS(0, 1), FLOATS(1, 1)));
        sinew_clip_release(loop);
        sinew_clip_release(still);
        sinew_clip_release(clip);
        sinew_rig_release(rig);
    }
}

TEST(bad_roots_and_times_are_refused) {
    sinew_rig *rig = make_rig(NULL, NULL);
    sinew_clip *clip = clip_of(rig, NULL, 0);
    sinew_clip *result = NULL;
    assert_fails(sinew_clip_in_place(clip, "Rot", GROUND, &result, &error), SINEW_ERROR_NOT_FOUND, "Root");
    assert_fails(sinew_clip_in_place(clip, NULL, GROUND, &result, &error), SINEW_ERROR_ARGUMENT, "node is NULL");
    assert_fails(sinew_clip_in_place(clip, "Root", 0, &result, &error), SINEW_ERROR_ARGUMENT, "not the set 0");
    assert_fails(sinew_clip_in_place(clip, "Root", 16, &result, &error), SINEW_ERROR_ARGUMENT, "not the set 16");
    assert_fails(sinew_clip_close_loop(clip, SINEW_WITH(sinew_loop_options, .seconds = NAN), &result, &error),
                 SINEW_ERROR_ARGUMENT, "seconds");
    assert_fails(sinew_clip_close_loop(clip, SINEW_WITH(sinew_loop_options, .seconds = -1), &result, &error),
                 SINEW_ERROR_ARGUMENT, "seconds");
    assert_fails(sinew_clip_close_loop(clip, SINEW_WITH(sinew_loop_options, .root_parts = GROUND), &result, &error),
                 SINEW_ERROR_ARGUMENT, "not its node");
    assert_fails(sinew_clip_close_loop(clip, SINEW_WITH(sinew_loop_options, .root_node = "Rot"), &result, &error),
                 SINEW_ERROR_NOT_FOUND, "Root");
    assert_null(result);
    sinew_clip_release(clip);
    sinew_rig_release(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_closed_loop_ends_as_it_starts_and_is_unchanged_before_the_ease),
        cmocka_unit_test(the_difference_is_eased_in),
        cmocka_unit_test(closing_a_loop_can_keep_the_travel),
        cmocka_unit_test(a_clip_in_place_has_the_poses_that_root_motion_leaves),
        cmocka_unit_test(a_walk_round_a_bend_stays_put_and_still_bobs),
        cmocka_unit_test(a_forward_roll_in_place_still_rolls),
        cmocka_unit_test(a_root_without_curves_gets_none),
        cmocka_unit_test(bad_roots_and_times_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
