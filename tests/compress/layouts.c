/* Which of the two layouts a clip gets. */
#include "compress/fixture.h"

#include <sinew/motion.h>

enum {
    KEYS = 31
};

static size_t bytes_of(const sinew_clip *clip, const sinew_compress_options *options) {
    sinew_compress_report report = {.size = sizeof report};
    sinew_clip *made = NULL;
    assert_ok(sinew_clip_compress(clip, options, &made, &report, &error));
    assert_near(measure(clip, made, NULL, SINEW_SIMD_BEST).error, 0, 1e-4);
    size_t size;
    assert_non_null(sinew_clip_compressed_curves(made, &size));
    assert_int_equal(report.bytes, size);
    sinew_clip_release(made);
    return size;
}

/* Gives the clip back. */
static bool gets_direct_layout(sinew_clip *clip) {
    const size_t smallest = bytes_of(clip, OPTIONS(.smallest = true));
    const size_t quickest = bytes_of(clip, OPTIONS(.quickest = true));
    const size_t chosen = bytes_of(clip, NULL);
    sinew_clip_release(clip);
    assert_true(smallest < quickest);
    assert_true(chosen == smallest || (chosen == quickest && (double)chosen <= 1.8 * (double)smallest));
    return chosen == quickest;
}

/* Hinges that swing to and fro twice a second. */
static sinew_clip *make_swings(void) {
    sinew_clip *clip = make_clip(RECIPE(.nodes = 12, .keys = 1));
    float times[KEYS];
    float values[KEYS][4];
    for (int node = 0; node < 12; node++) {
        for (int key = 0; key < KEYS; key++) {
            times[key] = (float)key / 30;
            set_turn(values[key], node % 3, 0.5 * sin(TURN * key / 15 + node));
        }
        clip = with_curve(clip, (sinew_curve_desc){.channel = SINEW_CHANNEL_ROTATION,
                                                   .index = node,
                                                   .key_count = KEYS,
                                                   .times = times,
                                                   .values = *values});
    }
    return clip;
}

TEST(a_short_lively_clip_is_direct) {
    assert_true(gets_direct_layout(make_swings()));
}

TEST(the_same_with_many_keys_a_second_is_predicted) {
    sinew_clip *clip = make_swings();
    sinew_clip *dense = NULL;
    assert_ok(sinew_clip_resample(clip, 120, &dense, &error));
    assert_false(gets_direct_layout(dense));
    sinew_clip_release(clip);
}

TEST(so_is_a_long_slow_one) {
    assert_false(gets_direct_layout(make_clip(RECIPE(.keys = 200))));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_lively_clip_is_direct),
        cmocka_unit_test(the_same_with_many_keys_a_second_is_predicted),
        cmocka_unit_test(so_is_a_long_slow_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
