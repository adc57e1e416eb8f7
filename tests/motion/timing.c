/* Trimming, changing speed and resampling. */
#include "motion/fixture.h"

#include "base/compiler.h"

/* Random curves move by up to 45 a second, and their times are floats. */
#define TOLERANCE 3e-5

static void for_random_clips(void (*check)(const sinew_clip *clip, double duration, uint64_t *seed)) {
    for (uint64_t i = 0; i < SEEDS; i++) {
        uint64_t seed = i;
        sinew_rig *rig = make_rig(&seed, NULL);
        sinew_clip *clip = random_clip(rig, &seed, WITH_JUMPS | WITH_WIDE_TURNS);
        check(clip, sinew_clip_duration(clip), &seed);
        sinew_clip_release(clip);
        sinew_rig_release(rig);
    }
}

/* Half of them on a frame, where keys and jumps are. */
static double random_time(uint64_t *seed, double low, double high) {
    const double time = random_between(seed, low, high);
    return random_below(seed, 2) ? time : fmax(floor(time * FRAME_RATE) / FRAME_RATE, low);
}

static void check_trim(const sinew_clip *clip, double duration, uint64_t *seed) {
    const double from = random_below(seed, 6) ? random_time(seed, 0, duration) : 0;
    const double to = random_below(seed, 6) ? random_time(seed, from, duration) : duration;
    sinew_clip *part = NULL;
    assert_ok(sinew_clip_trim(clip, from, to, &part, &error));
    assert_string_equal(sinew_clip_alias(part), "file");
    assert_near(sinew_clip_duration(part), to - from, 3e-7);
    assert_near(pose_distance(pose_at(part, 0), pose_at(clip, from)), 0, TOLERANCE);
    assert_near(pose_distance(pose_at(part, sinew_clip_duration(part)), pose_at(clip, to)), 0, TOLERANCE);
    for (int i = 0; i < 10; i++) {
        const double time = random_between(seed, 0, to - from);
        assert_near(pose_distance(pose_at(part, time), pose_at(clip, from + time)), 0, TOLERANCE);
    }
    sinew_clip_release(part);
}

TEST(a_trimmed_clip_is_the_clip_at_a_later_time) {
    for_random_clips(check_trim);
}

static void check_speed(const sinew_clip *clip, double duration, uint64_t *seed) {
    const double speed = exp(random_between(seed, -3, 3)) * (random_below(seed, 2) ? 1 : -1);
    sinew_clip *changed = NULL;
    sinew_clip *back = NULL;
    assert_ok(sinew_clip_change_speed(clip, speed, &changed, &error));
    assert_ok(sinew_clip_change_speed(changed, 1 / speed, &back, &error));
    assert_near(sinew_clip_duration(changed) * fabs(speed), duration, 3e-7);
    for (int i = 0; i < 10; i++) {
        const double time = random_between(seed, 0, duration);
        const local_pose expected = pose_at(clip, time);
        assert_near(pose_distance(pose_at(changed, (speed < 0 ? time - duration : time) / speed), expected), 0,
                    TOLERANCE);
        assert_near(pose_distance(pose_at(back, time), expected), 0, TOLERANCE);
    }
    assert_int_equal(sinew_clip_event_count(changed), 3);
    assert_true(sinew_clip_event(changed, 0)->time == 0);
    assert_true(sinew_clip_event(changed, 2)->time == sinew_clip_duration(changed));
    assert_string_equal(sinew_clip_event(changed, 0)->name, speed < 0 ? "end" : "start");
    assert_event(back, 1, "left", 0.25);
    sinew_clip_release(back);
    sinew_clip_release(changed);
}

TEST(a_clip_at_another_speed_is_the_clip_at_a_scaled_time) {
    for_random_clips(check_speed);
}

static void check_resample(const sinew_clip *clip, double duration, uint64_t *seed) {
    const double rate = random_between(seed, 1, 20);
    sinew_clip *coarse = NULL;
    sinew_clip *fine = NULL;
    assert_ok(sinew_clip_resample(clip, rate, &coarse, &error));
    assert_near(sinew_clip_duration(coarse), duration, 2e-7);
    for (int frame = 0; frame < duration * rate + 1; frame++) {
        const double time = fmin(frame / rate, duration);
        assert_near(pose_distance(pose_at(coarse, time), pose_at(clip, time)), 0, TOLERANCE);
    }
    /* A cubic bends by up to 2700 a second squared, so chords of 1/1500 s miss it by 1.5e-4. */
    assert_ok(sinew_clip_resample(clip, 50 * FRAME_RATE, &fine, &error));
    for (int i = 0; i < 10; i++) {
        const double time = random_between(seed, 0, duration);
        assert_near(pose_distance(pose_at(fine, time), pose_at(clip, time)), 0, 2e-4);
    }
    assert_event(fine, 2, "end", duration);
    sinew_clip_release(fine);
    sinew_clip_release(coarse);
}

TEST(a_resampled_clip_is_the_clip_on_its_frames) {
    for_random_clips(check_resample);
}

/* Edits a clip of one curve, which is named `clip` in the call, and checks the one curve of `result`. */
#define ASSERT_EDIT(given, call, expected)            \
    do {                                              \
        sinew_rig *rig = make_rig(NULL, NULL);        \
        sinew_clip *clip = clip_of(rig, &(given), 1); \
        sinew_clip *result = NULL;                    \
        assert_ok(call);                              \
        assert_only_curve(result, expected);          \
        sinew_clip_release(result);                   \
        sinew_clip_release(clip);                     \
        sinew_rig_release(rig);                       \
    } while (0)

TEST(steps_stay_steps) {
    const sinew_curve_desc steps = CURVE(HEAT, PROPERTY, STEP, FLOATS(0, 0.1F, 0.4F, 1), FLOATS(1, 2, 3, 4));
    ASSERT_EDIT(steps, sinew_clip_trim(clip, 0.1, 0.9, &result, &error),
                CURVE(HEAT, PROPERTY, STEP, FLOATS(0, 0.3F), FLOATS(2, 3)));
    ASSERT_EDIT(steps, sinew_clip_change_speed(clip, -1, &result, &error),
                CURVE(HEAT, PROPERTY, STEP, FLOATS(0, 0, 0.6F, 0.9F), FLOATS(4, 3, 2, 1)));
    ASSERT_EDIT(steps, sinew_clip_resample(clip, 2, &result, &error), steps);
}

TEST(jumps_stay_jumps) {
    const sinew_curve_desc jump = CURVE(HEAT, PROPERTY, LINEAR, FLOATS(0, 0.25F, 0.25F, 1), FLOATS(0, 1, 5, 8));
    ASSERT_EDIT(jump, sinew_clip_trim(clip, 0.125, 0.5, &result, &error),
                CURVE(HEAT, PROPERTY, LINEAR, FLOATS(0, 0.125F, 0.125F, 0.375F), FLOATS(0.5F, 1, 5, 6)));
    ASSERT_EDIT(jump, sinew_clip_change_speed(clip, -0.5, &result, &error),
                CURVE(HEAT, PROPERTY, LINEAR, FLOATS(0, 1.5F, 1.5F, 2), FLOATS(8, 5, 1, 0)));
    ASSERT_EDIT(jump, sinew_clip_resample(clip, 2, &result, &error),
                CURVE(HEAT, PROPERTY, LINEAR, FLOATS(0, 0.25F, 0.25F, 0.5F, 1), FLOATS(0, 1, 5, 6, 8)));
}

TEST(a_cubic_and_half_a_turn_are_split_where_they_are_cut) {
    /* The curve is t cubed. */
    ASSERT_EDIT(CURVE(HEAT, PROPERTY, CUBIC_SPLINE, FLOATS(0, 2), FLOATS(0, 0, 0, 12, 8, 12)),
                sinew_clip_trim(clip, 0.5, 1, &result, &error),
                CURVE(HEAT, PROPERTY, CUBIC_SPLINE, FLOATS(0, 0.5F), FLOATS(0.75F, 0.125F, 0.75F, 3, 1, 3)));
    const float half = sqrtf(0.5F);
    ASSERT_EDIT(CURVE(ROOT, ROTATION, LINEAR, FLOATS(0, 2), FLOATS(0, 0, 0, 1, 0, 1, 0, -4e-8F)),
                sinew_clip_trim(clip, 1, 2, &result, &error),
                CURVE(ROOT, ROTATION, LINEAR, FLOATS(0, 1), FLOATS(0, -half, 0, half, 0, -1, 0, 0)));
}

TEST(resampling_leaves_no_sliver_of_a_frame) {
    ASSERT_EDIT(CURVE(HEAT, PROPERTY, LINEAR, FLOATS(0, 0.3F), FLOATS(0, 3)),
                sinew_clip_resample(clip, 10, &result, &error),
                CURVE(HEAT, PROPERTY, LINEAR, FLOATS(0, 0.1F, 0.2F, 0.3F), FLOATS(0, 1, 2, 3)));
}

static sinew_clip *clip_with_events(void) {
    const sinew_event_desc events[] = {{.size = sizeof *events, .name = "before", .time = 0.09},
                                       {.size = sizeof *events, .name = "first", .time = 0.1},
                                       {.size = sizeof *events, .name = "a", .time = 0.3},
                                       {.size = sizeof *events, .name = "b", .time = 0.3},
                                       {.size = sizeof *events, .name = "last", .time = 0.7},
                                       {.size = sizeof *events, .name = "end", .time = 2}};
    sinew_rig *rig = make_rig(NULL, NULL);
    sinew_clip *clip = NULL;
    assert_ok(sinew_clip_create(rig,
                                SINEW_WITH(sinew_clip_desc, .name = "Walk", .events = events,
                                           .event_count = SN_COUNT_OF(events), .duration = 32.0 / 30),
                                &clip, &error));
    sinew_rig_release(rig);
    return clip;
}

TEST(events_follow_and_those_at_the_ends_are_kept) {
    sinew_clip *clip = clip_with_events();
    sinew_clip *part = NULL;
    sinew_clip *reversed = NULL;
    assert_ok(sinew_clip_trim(clip, 0.1, 0.7, &part, &error));
    assert_int_equal(sinew_clip_event_count(part), 4);
    assert_event(part, 1, "a", 0.2);
    assert_true(sinew_clip_event(part, 0)->time == 0 && sinew_clip_event(part, 3)->time == sinew_clip_duration(part));
    assert_ok(sinew_clip_change_speed(part, -2, &reversed, &error));
    assert_event(reversed, 0, "last", 0);
    assert_event(reversed, 1, "b", 0.2);
    assert_event(reversed, 2, "a", 0.2);
    assert_event(reversed, 3, "first", 0.3);
    sinew_clip_release(reversed);
    sinew_clip_release(part);

    assert_ok(sinew_clip_trim(clip, 1, 1.067, &part, &error));
    assert_event(part, 0, "end", 2.0 / 30);
    sinew_clip_release(part);
    sinew_clip_release(clip);
}

TEST(bad_times_are_refused) {
    sinew_clip *clip = clip_with_events();
    sinew_clip *result = NULL;
    assert_fails(sinew_clip_trim(clip, 0.5, 0.25, &result, &error), SINEW_ERROR_ARGUMENT,
                 "clip \"Walk\": from is 0.5, which is after to at 0.25");
    assert_fails(sinew_clip_trim(clip, -1, 1, &result, &error), SINEW_ERROR_ARGUMENT, "from");
    assert_fails(sinew_clip_trim(clip, 0, 1.1, &result, &error), SINEW_ERROR_ARGUMENT, "past the clip's end at 1.06");
    assert_fails(sinew_clip_trim(clip, 0, 1e300, &result, &error), SINEW_ERROR_ARGUMENT, "past the clip's end");
    assert_fails(sinew_clip_trim(clip, NAN, 1, &result, &error), SINEW_ERROR_ARGUMENT, "from");
    assert_fails(sinew_clip_trim(clip, 0, INFINITY, &result, &error), SINEW_ERROR_ARGUMENT, ": to");
    assert_fails(sinew_clip_change_speed(clip, 0, &result, &error), SINEW_ERROR_ARGUMENT, "speed is 0");
    assert_fails(sinew_clip_change_speed(clip, NAN, &result, &error), SINEW_ERROR_ARGUMENT, "speed");
    assert_fails(sinew_clip_change_speed(clip, -1e7, &result, &error), SINEW_ERROR_LIMIT, "a million");
    assert_fails(sinew_clip_resample(clip, 0, &result, &error), SINEW_ERROR_ARGUMENT, "rate is 0");
    assert_fails(sinew_clip_resample(clip, NAN, &result, &error), SINEW_ERROR_ARGUMENT, "rate");
    assert_fails(sinew_clip_resample(clip, 1e308, &result, &error), SINEW_ERROR_LIMIT, "16777216 keys");
    sinew_clip_release(clip);

    uint64_t seed = 3;
    sinew_rig *rig = make_rig(NULL, NULL);
    clip = random_clip(rig, &seed, 0);
    assert_fails(sinew_clip_resample(clip, 1.6e7 / sinew_clip_duration(clip), &result, &error), SINEW_ERROR_LIMIT,
                 "floats in all");
    assert_null(result);
    sinew_clip_release(clip);
    sinew_rig_release(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trimmed_clip_is_the_clip_at_a_later_time),
        cmocka_unit_test(a_clip_at_another_speed_is_the_clip_at_a_scaled_time),
        cmocka_unit_test(a_resampled_clip_is_the_clip_on_its_frames),
        cmocka_unit_test(steps_stay_steps),
        cmocka_unit_test(jumps_stay_jumps),
        cmocka_unit_test(a_cubic_and_half_a_turn_are_split_where_they_are_cut),
        cmocka_unit_test(resampling_leaves_no_sliver_of_a_frame),
        cmocka_unit_test(events_follow_and_those_at_the_ends_are_kept),
        cmocka_unit_test(bad_times_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
