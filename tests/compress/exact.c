/* What compression keeps exactly: zeros, whole numbers, closed loops and the travel of a loop. */
#include "compress/fixture.h"

#include <sinew/root_motion.h>

enum {
    KEYS = 90,
    ALL_PARTS = SINEW_ROOT_X | SINEW_ROOT_Y | SINEW_ROOT_Z | SINEW_ROOT_YAW
};

static float times[KEYS];
static float values[KEYS * 4];

static sinew_curve_desc curve_of(sinew_channel channel, int index, int interpolation, double start) {
    for (int key = 0; key < KEYS; key++)
        times[key] = (float)(start + key / 30.0);
    return (sinew_curve_desc){.channel = channel,
                              .index = index,
                              .interpolation = (sinew_interpolation)interpolation,
                              .key_count = KEYS,
                              .times = times,
                              .values = values};
}

/* It lies at `low` for half of the time. */
static float bump(int key, double rate, double low, double high) {
    return (float)fmax(high * sin(key * rate), low);
}

static void check_signs_of_scale(sinew_clip *clip, int node) {
    sinew_clip *small = checked(clip, NULL);
    for (int half = 0; half < 2 * KEYS - 1; half++) {
        const double time = ((double)times[half / 2] + times[(half + 1) / 2]) / 2;
        const sinew_transform wanted = transform_at(clip, node, time);
        const sinew_transform got = transform_at(small, node, time);
        for (int k = 0; k < 3; k++)
            if ((got.scale[k] > 0) != (wanted.scale[k] > 0) || (got.scale[k] < 0) != (wanted.scale[k] < 0))
                fail_msg("a scale of %g became %g at %g", wanted.scale[k], got.scale[k], time);
    }
    sinew_clip_release(small);
    sinew_clip_release(clip);
}

TEST(a_scale_of_zero_stays_zero_and_a_tiny_one_does_not) {
    static const double lows[] = {0, 1e-3, 1e-5};
    for (int i = 0; i < 24; i++) {
        const int node = i % 2 ? 5 : 1;
        for (int k = 0; k < 3 * KEYS; k++)
            values[k] = i / 2 % 2 && k % 3 ? 1 : bump(k / 3, 0.05 + 0.01 * i, lows[i / 8], 1);

        check_signs_of_scale(with_curve(make_clip(RECIPE(.seed = (uint64_t)i, .nodes = 6)),
                                        curve_of(SINEW_CHANNEL_SCALE, node, i / 4 % 2, 0)),
                             node);
    }
}

TEST(a_scale_that_is_tiny_throughout_keeps_its_zeros_and_no_more) {
    for (int others = 0; others < 2; others++) {
        for (int k = 0; k < 3 * KEYS; k++)
            values[k] = k % 3 == 0 ? bump(k / 3 + 5, 0.1, 0, 1e-5) : others ? bump(k / 3, 0.2, 0.5, 1) : 1;
        check_signs_of_scale(with_curve(make_clip(RECIPE(.nodes = 6)), curve_of(SINEW_CHANNEL_SCALE, 5, 0, 0)), 5);
    }
}

TEST(a_value_of_zero_stays_zero) {
    static const double highs[] = {0.002, 1, 360, 900};
    for (int i = 0; i < 24; i++) {
        for (int k = 0; k < 4 * KEYS; k++)
            values[k] = bump(k / 4, 0.1 + 0.1 * (k % 4) + 0.03 * i, 0, highs[i % 4]);
        sinew_clip *clip =
            with_curve(make_clip(RECIPE(.nodes = 1, .targets = 4)), curve_of(SINEW_CHANNEL_WEIGHTS, 0, i / 4 % 2, 0));
        sinew_clip *small = checked(clip, NULL);
        for (int k = 0; k < 4 * KEYS; k++)
            if (values[k] == 0)
                assert_near(value_at(small, k % 4, times[k / 4]), 0, 0);
        sinew_clip_release(small);
        sinew_clip_release(clip);
    }
}

/* Beside a linear curve, and a stepped one of fractions. */
TEST(stepped_whole_numbers_stay_whole) {
    static const int highs[] = {0, 1, 7, 1000, 60000};
    for (uint64_t i = 0; i < 15; i++) {
        uint64_t seed = i;
        const int high = highs[i % 5];
        sinew_clip *clip = make_clip(RECIPE(.nodes = 1, .targets = 3, .traits = i < 5 ? 0 : STEPS));
        for (int key = 0; key < KEYS; key++)
            values[key] = (float)(high ? random_below(&seed, high + 1) : 1);
        sinew_curve_desc curve = curve_of(SINEW_CHANNEL_WEIGHT, 0, SINEW_INTERPOLATION_STEP, 0);
        curve.target = 1;
        clip = with_curve(clip, curve);
        sinew_clip *small = checked(clip, OPTIONS(.value_error = i < 10 ? 0 : 0.3));
        for (int key = 0; key < KEYS; key++)
            assert_near(value_at(small, 1, times[key] + 0.01), values[key], 0);
        sinew_clip_release(small);
        sinew_clip_release(clip);
    }
}

/* The tolerance is for rotations, whose interpolation rounds differently at its two ends, as for any clip. */
static void check_closed(const sinew_clip *clip, int first_node, double tolerance) {
    const sinew_rig *rig = sinew_clip_rig(clip);

    sinew_clip *small = compressed(clip, NULL, NULL);
    const double end = sinew_clip_duration(small);
    for (int node = first_node; node < sinew_rig_node_count(rig); node++) {
        const sinew_transform a = transform_at(small, node, 0);
        const sinew_transform b = transform_at(small, node, end);
        float cosine = 0;
        for (int k = 0; k < 4; k++)
            cosine += a.rotation[k] * b.rotation[k];
        for (int k = 0; k < 4; k++) {
            assert_near(a.rotation[k], b.rotation[k] * copysignf(1, cosine), tolerance);
            assert_near(a.translation[k % 3], b.translation[k % 3], 0);
            assert_near(a.scale[k % 3], b.scale[k % 3], 0);
        }
    }
    for (int value = 0; value < sinew_rig_value_count(rig); value++)
        assert_near(value_at(small, value, 0), value_at(small, value, end), 0);
    sinew_clip_release(small);
}

TEST(a_loop_that_closed_still_closes) {
    static const unsigned traits[] = {0, STEPS, CUBICS, SLIDING | GROWING, MIXED | OWN_TIMES | UNEVEN | GROWING};
    for (uint64_t seed = 0; seed < 20; seed++) {
        sinew_clip *clip = make_clip(
            RECIPE(.seed = seed, .traits = CLOSED | traits[seed % 5], .targets = 2, .keys = seed % 5 ? 10 : KEYS));
        check_closed(clip, 0, 2e-7);
        /* The body closes too while its root travels. */
        for (int k = 0; k < 3 * KEYS; k++)
            values[k] = (float)k / 100;
        clip = with_curve(clip, curve_of(SINEW_CHANNEL_TRANSLATION, 0, 0, 0));
        check_closed(clip, 1, 2e-7);
        sinew_clip_release(clip);
    }
}

/* Its last key is the negative of its first, and is rounded by itself. */
TEST(a_wheel_closes_as_nearly_as_floats_can) {
    for (int key = 0; key < KEYS; key++)
        set_turn(values + 4 * key, 0, TURN * key / (KEYS - 1));
    sinew_clip *clip =
        with_curve(make_clip(RECIPE(.traits = CLOSED, .keys = KEYS)), curve_of(SINEW_CHANNEL_ROTATION, 7, 0, 0));
    check_closed(clip, 0, 1e-6);
    sinew_clip_release(clip);
}

typedef struct place {
    double x, y, z, yaw;
} place;

static place after_loops(const sinew_clip *clip, const char *node, int loops) {
    sinew_model *model = NULL;
    sinew_animator *animator = NULL;
    assert_ok(sinew_model_create(
        SINEW_WITH(sinew_model_desc, .rig = sinew_clip_rig(clip), .clips = &clip, .clip_count = 1), &model, &error));
    assert_ok(sinew_animator_create(model, NULL, &animator, &error));
    assert_ok(sinew_animator_set_root_motion(animator, node, ALL_PARTS, &error));
    assert_ok(sinew_layer_play_clip(animator, 0, 0, SINEW_PLAYBACK_LOOP_FORWARD, 1, NULL, &error));
    place at = {0, 0, 0, 0};
    for (int step = 0; step < 4 * loops; step++) {
        float move[3];
        float yaw;
        assert_int_equal(sinew_animator_advance(animator, sinew_clip_duration(clip) / 4, NULL), SINEW_OK);
        sinew_animator_root_delta(animator, move, &yaw);
        at = (place){at.x + move[0] * cos(at.yaw) + move[2] * sin(at.yaw), at.y + move[1],
                     at.z - move[0] * sin(at.yaw) + move[2] * cos(at.yaw), at.yaw + yaw};
    }
    sinew_animator_destroy(animator);
    sinew_model_release(model);
    return at;
}

/* One step of compression's size in each loop would come to 0.1 m. The rest is the rounding of each update's floats. */
static void check_drift(sinew_clip *clip, int node, double turn, double start, bool named) {
    const char *name = sinew_rig_node(sinew_clip_rig(clip), node)->name;
    for (int k = 0; k < 3 * KEYS; k++)
        values[k] = (float)(k * (k % 3) * 0.001 + 0.03 * sin(k));
    clip = with_curve(clip, curve_of(SINEW_CHANNEL_TRANSLATION, node, 0, start));
    for (int key = 0; key < KEYS; key++)
        set_turn(values + 4 * key, 1, turn * key / (KEYS - 1) + 0.1 * sin(TURN * key / (KEYS - 1)));
    clip = with_curve(clip, curve_of(SINEW_CHANNEL_ROTATION, node, 0, start));
    sinew_clip *small = checked(clip, OPTIONS(.root_node = named ? name : NULL));
    const place wanted = after_loops(clip, name, 1000);
    const place got = after_loops(small, name, 1000);
    assert_true(hypot(wanted.x, wanted.z) + fabs(wanted.y) + fabs(wanted.yaw) > 10);
    assert_near(got.yaw, wanted.yaw, 3e-4);
    assert_near(got.y, wanted.y, 1e-3);
    assert_near(hypot(got.x - wanted.x, got.z - wanted.z), 0, 1e-3 + 1e-4 * hypot(wanted.x, wanted.z));
    sinew_clip_release(small);
    sinew_clip_release(clip);
}

TEST(root_motion_does_not_drift_in_a_thousand_loops) {
    static const double turns[] = {0, 0.3, TURN / 2, TURN, 2.5 * TURN};
    for (uint64_t i = 0; i < 5; i++)
        check_drift(make_clip(RECIPE(.seed = i, .nodes = 6)), 0, turns[i], 0, false);
}

TEST(nor_does_that_of_a_node_further_down) {
    check_drift(make_clip(RECIPE(.traits = CHAIN, .keys = 1)), 2, 0.3, 0, false);
    check_drift(make_clip(RECIPE(.traits = CHAIN | CLOSED)), 9, 0.3, 0, true);
}

TEST(nor_does_that_of_keys_that_start_before_zero) {
    check_drift(make_clip(RECIPE(.nodes = 6)), 0, 0.3, -0.51, false);
}

/* A tilted root's yaw goes by its keys, and a stream has more rows than those. */
TEST(a_root_that_tumbles_turns_as_it_did) {
    for (uint64_t seed = 0; seed < 18; seed++) {
        sinew_clip *clip = make_tumble((sinew_interpolation)(seed % 3), seed);
        sinew_clip *clips[3] = {clip, checked(clip, NULL), NULL};
        sinew_curves *curves = NULL;
        assert_ok(sinew_curves_read(clips[1], &curves, &error));
        assert_ok(sinew_clip_create(sinew_clip_rig(clip), sinew_curves_desc(curves), &clips[2], &error));
        sinew_curves_destroy(curves);
        for (int instant = 0; instant <= 50; instant++) {
            float yaws[3];
            for (int i = 0; i < 3; i++)
                assert_ok(
                    sinew_clip_root_motion(clips[i], 0, ALL_PARTS, 0.013 * instant, NULL, NULL, &yaws[i], &error));
            assert_near(yaws[1], yaws[0], 1e-4 / 0.03);
            assert_near(yaws[2], yaws[0], 1e-4 / 0.03);
        }
        for (int i = 0; i < 3; i++)
            sinew_clip_release(clips[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scale_of_zero_stays_zero_and_a_tiny_one_does_not),
        cmocka_unit_test(a_scale_that_is_tiny_throughout_keeps_its_zeros_and_no_more),
        cmocka_unit_test(a_value_of_zero_stays_zero),
        cmocka_unit_test(stepped_whole_numbers_stay_whole),
        cmocka_unit_test(a_loop_that_closed_still_closes),
        cmocka_unit_test(a_wheel_closes_as_nearly_as_floats_can),
        cmocka_unit_test(root_motion_does_not_drift_in_a_thousand_loops),
        cmocka_unit_test(nor_does_that_of_a_node_further_down),
        cmocka_unit_test(nor_does_that_of_keys_that_start_before_zero),
        cmocka_unit_test(a_root_that_tumbles_turns_as_it_did),
    };
    return RUN_IN_BOTH_LAYOUTS(tests);
}
