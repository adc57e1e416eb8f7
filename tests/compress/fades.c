/* A fade goes the same way round from a compressed clip as from its floats. */
#include "compress/fixture.h"

/* Fades from the clip to rest, and gives the node's matrix half way. */
static void fade_half_way(const sinew_clip *clip, float matrix[12]) {
    const sinew_rig *rig = sinew_clip_rig(clip);
    const sinew_curve_desc still = {sizeof still,
                                    SINEW_CHANNEL_ROTATION,
                                    .key_count = 1,
                                    .times = (const float[]){0},
                                    .values = (const float[]){0, 0, 0, 1},
                                    .value_count = 4};
    sinew_clip *rest = NULL;
    sinew_model *model = NULL;
    sinew_animator *animator = NULL;
    assert_ok(sinew_clip_create(rig, SINEW_WITH(sinew_clip_desc, .name = "rest", .curves = &still, .curve_count = 1),
                                &rest, &error));
    const sinew_clip *const clips[] = {clip, rest};
    assert_ok(
        sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = rig, .clips = clips, .clip_count = 2), &model, &error));
    assert_ok(sinew_animator_create(model, NULL, &animator, &error));
    for (int i = 0; i < 2; i++) {
        assert_ok(sinew_layer_play_clip(animator, 0, i, SINEW_PLAYBACK_LOOP_FORWARD, 1,
                                        SINEW_WITH(sinew_play_options, .fade = i), &error));
        assert_ok(sinew_animator_update(animator, i ? 0.5 : 0.1, &error));
    }
    memcpy(matrix, sinew_animator_pose(animator)->matrices, 12 * sizeof *matrix);
    sinew_animator_destroy(animator);
    sinew_model_release(model);
    sinew_clip_release(rest);
}

/* The clip turns by a third of a turn at each of its third and fourth keys. */
static void check_fade(sinew_interpolation interpolation, const float times[5]) {
    static const int thirds[5] = {0, 0, 1, 2, 2};
    float values[5][4];
    for (int key = 0; key < 5; key++)
        set_turn(values[key], 0, TURN * thirds[key] / 3);
    sinew_clip *clip =
        with_curve(make_clip(RECIPE(.nodes = 1, .keys = 1)), (sinew_curve_desc){.channel = SINEW_CHANNEL_ROTATION,
                                                                                .interpolation = interpolation,
                                                                                .key_count = 5,
                                                                                .times = times,
                                                                                .values = *values});
    sinew_clip *small = compressed(clip, NULL, NULL);
    float wanted[12];
    float got[12];
    fade_half_way(clip, wanted);
    fade_half_way(small, got);
    for (int i = 0; i < 12; i++)
        assert_near(got[i], wanted[i], 1e-4 / 0.03);
    sinew_clip_release(small);
    sinew_clip_release(clip);
}

TEST(while_its_rotation_steps_past_half_a_turn) {
    check_fade(SINEW_INTERPOLATION_STEP, (const float[]){0, 0.2F, 0.3F, 0.4F, 1});
}

/* The middle of the three keys at one time is never seen, but it tells which way the jump went. */
TEST(while_its_rotation_jumps_past_half_a_turn) {
    check_fade(SINEW_INTERPOLATION_LINEAR, (const float[]){0, 0.3F, 0.3F, 0.3F, 1});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(while_its_rotation_steps_past_half_a_turn),
        cmocka_unit_test(while_its_rotation_jumps_past_half_a_turn),
    };
    return RUN_IN_BOTH_LAYOUTS(tests);
}
