/* The bound holds, and the report is true, for every kind of clip. */
#include "compress/fixture.h"

enum {
    SEEDS = 3
};

static void check_seeds(recipe *r, const sinew_compress_options *options) {
    for (r->seed = 1; r->seed <= SEEDS; r->seed++)
        check(make_clip(r), options);
}

TEST(plain_clips_short_and_long) {
    static const int keys[] = {2, 3, 16, 17, 18, 64, 65, 200};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        check(make_clip(RECIPE(.seed = i, .keys = keys[i], .targets = 3)), NULL);
}

TEST(a_long_chain) {
    check_seeds(RECIPE(.traits = CHAIN, .nodes = 60, .bone = 0.05, .keys = 8), NULL);
}

TEST(other_errors_and_shells) {
    const float shells[12] = {0, 0.5F, 0, 0.001F, 2, 0, 0, 0.1F, 0, 0, 0, 1};
    recipe r = {.traits = SLIDING | GROWING, .targets = 2, .properties = 2};
    check_seeds(&r, OPTIONS(.error = 1e-5, .value_error = 1e-5));
    check_seeds(&r, OPTIONS(.error = 0.01, .value_error = 0.1));
    check_seeds(&r, OPTIONS(.shell = 1));
    check_seeds(&r, OPTIONS(.shell = 1e-6));
    check_seeds(&r, OPTIONS(.shell = 0.01, .shells = shells));
}

TEST(a_bound_as_large_as_the_model) {
    check_seeds(RECIPE(.traits = SLIDING, .targets = 2), OPTIONS(.error = 0.3, .value_error = 2));
}

TEST(models_of_other_sizes) {
    check_seeds(RECIPE(.bone = 20, .traits = SLIDING), OPTIONS(.error = 0.01, .shell = 3));
    check_seeds(RECIPE(.bone = 2e-7, .traits = SLIDING), OPTIONS(.error = 1e-10, .shell = 3e-8));
    check_seeds(RECIPE(.bone = 2e5, .traits = SLIDING), OPTIONS(.error = 100, .shell = 3e4));
}

TEST(steps) {
    check_seeds(RECIPE(.traits = STEPS | SLIDING | GROWING, .targets = 3), NULL);
}

TEST(cubics) {
    check_seeds(RECIPE(.traits = CUBICS | SLIDING | GROWING, .targets = 3, .keys = 8), NULL);
}

TEST(uneven_keys) {
    check_seeds(RECIPE(.traits = UNEVEN, .targets = 3, .keys = 70), NULL);
}

TEST(repeated_times) {
    for (unsigned kind = 0; kind <= CUBICS; kind++)
        check_seeds(RECIPE(.traits = REPEATS | kind, .targets = 3, .keys = 12), NULL);
}

TEST(times_before_zero_and_a_late_start) {
    for (unsigned kind = 0; kind <= CUBICS; kind++) {
        check_seeds(RECIPE(.traits = kind, .start = -0.31, .targets = 3, .keys = 12), NULL);
        check(make_clip(RECIPE(.traits = kind, .start = -5, .targets = 3)), NULL);
        check(make_clip(RECIPE(.traits = kind | REPEATS, .start = 3, .targets = 3, .keys = 8)), NULL);
    }
}

TEST(one_key_and_no_curves) {
    for (unsigned kind = 0; kind <= CUBICS; kind++)
        check(make_clip(RECIPE(.traits = kind | GROWING, .keys = 1, .targets = 3, .properties = 2)), NULL);
    sinew_rig *rig = make_rig(RECIPE(.targets = 1));
    sinew_clip *empty = NULL;
    assert_ok(sinew_clip_create(rig, SINEW_WITH(sinew_clip_desc, .name = "empty", .duration = 2), &empty, &error));
    check(empty, NULL);
    sinew_rig_release(rig);
}

TEST(uneven_scales) {
    check_seeds(RECIPE(.traits = GROWING | SQUASHED), NULL);
    check_seeds(RECIPE(.traits = GROWING | SQUASHED | CHAIN, .bone = 0.01), NULL);
}

TEST(negative_scales) {
    check_seeds(RECIPE(.traits = MIRRORED), NULL);
    check_seeds(RECIPE(.traits = MIRRORED | GROWING), NULL);
}

TEST(fast_turns) {
    check_seeds(RECIPE(.speed = 1.5), NULL);
    check_seeds(RECIPE(.speed = 1.5, .traits = CUBICS, .keys = 6, .nodes = 6), NULL);
}

TEST(half_turns_and_whole_turns) {
    static const double shares[] = {0.25, 1.0 / 3, 0.499, 0.5, 0.501, 1};
    float times[9];
    float values[9][4];
    for (int i = 0; i < 12; i++) {
        for (int key = 0; key < 9; key++) {
            times[key] = (float)key / 16;
            set_turn(values[key], i % 3, TURN * shares[i / 2] * key);
        }
        check(with_curve(make_clip(RECIPE(.nodes = 5, .keys = 4)),
                         (sinew_curve_desc){.channel = SINEW_CHANNEL_ROTATION,
                                            .index = 1,
                                            .interpolation = (sinew_interpolation)(i % 2),
                                            .key_count = 9,
                                            .times = times,
                                            .values = *values}),
              NULL);
    }
}

TEST(more_curves_and_values_than_a_stream_holds) {
    check(make_clip(RECIPE(.nodes = 200, .keys = 6, .traits = SLIDING | GROWING, .bone = 0.05)), NULL);
    check(make_clip(RECIPE(.nodes = 90, .keys = 10)), NULL);
    check(make_clip(RECIPE(.nodes = 2, .targets = 400, .properties = 9)), NULL);
}

TEST(additive_clips) {
    check_seeds(RECIPE(.traits = 0), OPTIONS(.additive = true));
    check_seeds(RECIPE(.traits = SLIDING | GROWING | CHAIN), OPTIONS(.additive = true));
}

/* Ends that are a millionth apart close a loop, but not where a millionth is much of the bound. */
TEST(ends_that_nearly_meet) {
    const float times[] = {0, 0.5F, 1};
    const float values[] = {0, 0, 0, 1e-5F, 0, 0, 9e-7F, 0, 0};
    check(with_curve(make_clip(RECIPE(.nodes = 2, .bone = 1e-5)),
                     (sinew_curve_desc){.key_count = 3, .times = times, .values = values}),
          OPTIONS(.error = 1e-8, .shell = 1e-6));
}

TEST(a_cubic_that_moves_only_between_its_keys) {
    const float times[] = {0, 1};
    const float values[3][18] = {
        {0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 9, 0}, {0}, {0, 0, 0, 1, 1, 1, 9, 9, 9, -9, -9, -9, 1, 1, 1}};
    for (int channel = 0; channel < 3; channel += 2)
        check(with_curve(make_clip(RECIPE(.traits = BALLAST, .nodes = 4, .keys = 3)),
                         (sinew_curve_desc){.channel = (sinew_channel)channel,
                                            .index = 1,
                                            .interpolation = SINEW_INTERPOLATION_CUBIC_SPLINE,
                                            .key_count = 2,
                                            .times = times,
                                            .values = values[channel]}),
              NULL);
}

static uint64_t first_seed = 1, last_seed = 40;

TEST(mixes_of_everything) {
    for (uint64_t seed = first_seed; seed <= last_seed; seed++) {
        uint64_t dice = seed * 977;
        recipe r = {seed, (unsigned)random_below(&dice, 2 * CHAIN / MIXED) * MIXED, .targets = 2, .properties = 2};
        r.traits |= (unsigned)random_below(&dice, 3);
        r.nodes = 1 + random_below(&dice, 8);
        r.keys = 1 + random_below(&dice, 12);
        r.speed = random_between(&dice, 0.01, 0.5);
        r.start = random_below(&dice, 3) ? 0 : random_between(&dice, -0.2, 0.2);
        check(make_clip(&r), OPTIONS(.additive = seed % 4 == 0, .error = seed % 3 ? 0 : 0.001));
    }
}

/* Two arguments choose other seeds for the mixes, and run only those. */
int main(int count, char **arguments) {
    if (count == 3) {
        first_seed = strtoull(arguments[1], NULL, 10);
        last_seed = strtoull(arguments[2], NULL, 10);
        cmocka_set_test_filter("mixes*");
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_clips_short_and_long),
        cmocka_unit_test(a_long_chain),
        cmocka_unit_test(other_errors_and_shells),
        cmocka_unit_test(a_bound_as_large_as_the_model),
        cmocka_unit_test(models_of_other_sizes),
        cmocka_unit_test(steps),
        cmocka_unit_test(cubics),
        cmocka_unit_test(uneven_keys),
        cmocka_unit_test(repeated_times),
        cmocka_unit_test(times_before_zero_and_a_late_start),
        cmocka_unit_test(one_key_and_no_curves),
        cmocka_unit_test(uneven_scales),
        cmocka_unit_test(negative_scales),
        cmocka_unit_test(fast_turns),
        cmocka_unit_test(half_turns_and_whole_turns),
        cmocka_unit_test(more_curves_and_values_than_a_stream_holds),
        cmocka_unit_test(additive_clips),
        cmocka_unit_test(ends_that_nearly_meet),
        cmocka_unit_test(a_cubic_that_moves_only_between_its_keys),
        cmocka_unit_test(mixes_of_everything),
    };
    return RUN_IN_BOTH_LAYOUTS(tests);
}
