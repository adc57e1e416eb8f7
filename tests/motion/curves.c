/* Reading curves back, adding and dropping them, and what every edit has in common. */
#include "motion/fixture.h"

#include "base/compiler.h"

TEST(a_clip_made_of_what_was_read_samples_the_same) {
    for (uint64_t i = 0; i < SEEDS; i++) {
        uint64_t seed = i;
        sinew_rig *rig = make_rig(&seed, NULL);
        sinew_clip *clip = random_clip(rig, &seed, WITH_JUMPS | WITH_WIDE_TURNS);
        sinew_curves *curves = NULL;
        sinew_clip *copy = NULL;
        assert_ok(sinew_curves_read(clip, &curves, &error));
        assert_ok(sinew_clip_create(rig, sinew_curves_desc(curves), &copy, &error));
        assert_string_equal(sinew_clip_name(copy), "Random");
        assert_string_equal(sinew_clip_alias(copy), "file");
        assert_true(sinew_clip_duration(copy) == sinew_clip_duration(clip));
        assert_event(copy, 2, "end", sinew_clip_duration(clip));
        for (int step = 0; step <= 20; step++) {
            const double time = sinew_clip_duration(clip) * step / 20;
            assert_near(pose_distance(pose_at(copy, time), pose_at(clip, time)), 0, 1e-6);
        }
        sinew_curves_destroy(curves);
        sinew_clip_release(copy);
        sinew_clip_release(clip);
        sinew_rig_release(rig);
    }
}

/* Checks the index, channel and target of each curve, and releases the clip. */
static void assert_channels(sinew_clip *clip, const int (*expected)[3], int count) {
    sinew_curves *curves = NULL;
    assert_ok(sinew_curves_read(clip, &curves, &error));
    sinew_clip_release(clip);
    assert_int_equal(sinew_curves_count(curves), count);
    for (int i = 0; i < count; i++) {
        const sinew_curve_desc *curve = sinew_curves_get(curves, i);
        assert_int_equal(curve->index, expected[i][0]);
        assert_int_equal(curve->channel, expected[i][1]);
        assert_int_equal(curve->target, expected[i][2]);
        assert_null(curve->name);
    }
    assert_null(sinew_curves_get(curves, count));
    assert_null(sinew_curves_get(curves, -1));
    sinew_curves_destroy(curves);
}

#define ASSERT_CHANNELS(clip, ...)                              \
    do {                                                        \
        static const int expected[][3] = {__VA_ARGS__};         \
        assert_channels(clip, expected, SN_COUNT_OF(expected)); \
    } while (0)

static sinew_clip *mixed_clip(void) {
    sinew_curve_desc curves[] = {CURVE(PROP, WEIGHT, LINEAR, FLOATS(0, 1), FLOATS(0, 1)),
                                 CURVE(HEAT, PROPERTY, STEP, FLOATS(0, 1), FLOATS(3, 4)),
                                 CURVE(GLOW, PROPERTY, LINEAR, FLOATS(0, 1), FLOATS(0, 0, 0, 1, 2, 3)),
                                 CURVE(SPINE, ROTATION, LINEAR, FLOATS(0, 1), FLOATS(0, 0, 0, 1, 1, 0, 0, 0)),
                                 CURVE(ROOT, TRANSLATION, LINEAR, FLOATS(0, 1), FLOATS(0, 0, 0, 0, 0, 1)),
                                 CURVE(FACE, WEIGHTS, LINEAR, FLOATS(0, 1), FLOATS(0, 0, 0, 1, 2, 3)),
                                 CURVE(FACE, SCALE, LINEAR, FLOATS(0, 1), FLOATS(1, 1, 1, 1, 1, 1))};
    curves[0].target = 1;
    sinew_rig *rig = make_rig(NULL, NULL);
    sinew_clip *clip = clip_of(rig, curves, SN_COUNT_OF(curves));
    sinew_rig_release(rig);
    return clip;
}

TEST(curves_come_in_the_order_of_the_rig) {
    ASSERT_CHANNELS(mixed_clip(), {FACE, SINEW_CHANNEL_SCALE}, {FACE, SINEW_CHANNEL_WEIGHTS},
                    {ROOT, SINEW_CHANNEL_TRANSLATION}, {SPINE, SINEW_CHANNEL_ROTATION}, {PROP, SINEW_CHANNEL_WEIGHT, 1},
                    {GLOW, SINEW_CHANNEL_PROPERTY}, {HEAT, SINEW_CHANNEL_PROPERTY});
}

TEST(keys_come_back_as_given_and_a_constant_as_one) {
    const sinew_curve_desc pairs[][2] = {
        {CURVE(ROOT, SCALE, LINEAR, FLOATS(0.5F, 1), FLOATS(1, 2, 3, 1, 2, 3)),
         CURVE(ROOT, SCALE, STEP, FLOATS(0), FLOATS(1, 2, 3))},
        {CURVE(ROOT, ROTATION, LINEAR, FLOATS(-1, 1), FLOATS(0, 0, 0, 2, 0.6F, 0, 0, -0.8F)),
         CURVE(ROOT, ROTATION, LINEAR, FLOATS(-1, 1), FLOATS(0, 0, 0, 1, -0.6F, 0, 0, 0.8F))},
        {CURVE(PROP, WEIGHTS, CUBIC_SPLINE, FLOATS(0, 1), FLOATS(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)),
         CURVE(PROP, WEIGHTS, CUBIC_SPLINE, FLOATS(0, 1), FLOATS(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12))}};
    sinew_rig *rig = make_rig(NULL, NULL);
    for (int i = 0; i < SN_COUNT_OF(pairs); i++) {
        sinew_clip *clip = clip_of(rig, pairs[i], 1);
        assert_only_curve(clip, pairs[i][1]);
        sinew_clip_release(clip);
    }
    sinew_rig_release(rig);
}

TEST(renaming_drops_the_alias_and_keeps_all_else) {
    uint64_t seed = 1;
    sinew_rig *rig = make_rig(&seed, NULL);
    sinew_clip *clip = random_clip(rig, &seed, WITH_JUMPS);
    sinew_clip *renamed = NULL;
    assert_ok(sinew_clip_rename(clip, "Gehen ü", &renamed, &error));
    assert_string_equal(sinew_clip_name(renamed), "Gehen ü");
    assert_null(sinew_clip_alias(renamed));
    assert_string_equal(sinew_clip_name(clip), "Random");
    assert_near(pose_distance(pose_at(renamed, 0.31), pose_at(clip, 0.31)), 0, 1e-6);
    sinew_clip_release(clip);
    const sinew_event_desc *event = sinew_clip_event(renamed, 1);
    assert_true(event->time == 0.25 && event->number == 2);
    assert_string_equal(event->string, "mud");
    assert_string_equal(event->json, "{\"a\":1}");
    assert_fails(sinew_clip_rename(renamed, NULL, &clip, &error), SINEW_ERROR_ARGUMENT, "name is NULL");
    sinew_clip_release(renamed);
    sinew_rig_release(rig);
}

TEST(an_added_curve_replaces_its_channel_and_may_lengthen_the_clip) {
    sinew_clip *clip = mixed_clip();
    sinew_curve_desc added[] = {CURVE(0, WEIGHT, LINEAR, FLOATS(0, 2), FLOATS(8, 0)),
                                CURVE(PROP, TRANSLATION, STEP, FLOATS(0), FLOATS(4, 5, 6))};
    added[0].name = "Spine/Face";
    added[0].target = 1;
    sinew_clip *result = NULL;
    assert_ok(sinew_clip_add_curves(clip, added, 2, &result, &error));
    assert_true(sinew_clip_duration(result) == 2);
    local_pose expected = pose_at(clip, 0.5);
    expected.values[1] = 6;
    memcpy(expected.nodes[PROP].translation, added[1].values, 3 * sizeof(float));
    assert_near(pose_distance(pose_at(result, 0.5), expected), 0, 1e-6);
    sinew_clip_release(result);

    added[1].value_count = 2;
    assert_fails(sinew_clip_add_curves(clip, added, 2, &result, &error), SINEW_ERROR_ARGUMENT,
                 "clip \"Clip\", curve 1: there are 2 floats");
    added[0].name = "Fase";
    assert_fails(sinew_clip_add_curves(clip, added, 1, &result, &error), SINEW_ERROR_NOT_FOUND, "Face");
    assert_fails(sinew_clip_add_curves(clip, NULL, 1, &result, &error), SINEW_ERROR_ARGUMENT, "curves");
    sinew_clip_release(clip);
}

TEST(a_mask_and_kinds_pick_the_curves_to_drop_or_keep) {
    sinew_clip *clip = mixed_clip();
    const char *const smile = "smile";
    const sinew_mask_entry entries[] = {
        {.size = sizeof *entries, .path = "Face", .targets_only = true, .target_names = &smile, .target_name_count = 1},
        {.size = sizeof *entries, .path = "Spine", .weighted = true, .weight = 0.1F},
        {.size = sizeof *entries, .path = "Prop"}};
    sinew_mask *mask = NULL;
    sinew_clip *result = NULL;
    assert_ok(sinew_mask_create(sinew_clip_rig(clip), entries, SN_COUNT_OF(entries), NULL, &mask, &error));

    assert_ok(sinew_clip_drop_curves(clip, mask, SINEW_CURVES_ALL, &result, &error));
    assert_near(pose_at(result, 0.5).values[2], 1.5, 1e-6);
    ASSERT_CHANNELS(result, {FACE, SINEW_CHANNEL_SCALE}, {FACE, SINEW_CHANNEL_WEIGHT, 0},
                    {FACE, SINEW_CHANNEL_WEIGHT, 2}, {ROOT, SINEW_CHANNEL_TRANSLATION}, {HEAT, SINEW_CHANNEL_PROPERTY});
    assert_ok(sinew_clip_keep_curves(clip, mask, SINEW_CURVES_ALL, &result, &error));
    ASSERT_CHANNELS(result, {FACE, SINEW_CHANNEL_WEIGHT, 1}, {SPINE, SINEW_CHANNEL_ROTATION},
                    {PROP, SINEW_CHANNEL_WEIGHT, 1}, {GLOW, SINEW_CHANNEL_PROPERTY});
    assert_ok(sinew_clip_keep_curves(clip, NULL, SINEW_CURVES_WEIGHTS | SINEW_CURVES_TRANSLATION, &result, &error));
    ASSERT_CHANNELS(result, {FACE, SINEW_CHANNEL_WEIGHTS}, {ROOT, SINEW_CHANNEL_TRANSLATION},
                    {PROP, SINEW_CHANNEL_WEIGHT, 1});
    assert_ok(sinew_clip_drop_curves(clip, NULL, SINEW_CURVES_ALL, &result, &error));
    assert_true(sinew_clip_duration(result) == 1);
    assert_channels(result, NULL, 0);

    assert_fails(sinew_clip_drop_curves(clip, mask, 0, &result, &error), SINEW_ERROR_ARGUMENT, "not the set 0");
    assert_fails(sinew_clip_keep_curves(clip, mask, 32, &result, &error), SINEW_ERROR_ARGUMENT, "not the set 32");
    sinew_clip_release(clip);

    uint64_t seed = 1;
    sinew_rig *other = make_rig(&seed, NULL);
    clip = clip_of(other, NULL, 0);
    assert_fails(sinew_clip_drop_curves(clip, mask, SINEW_CURVES_ALL, &result, &error), SINEW_ERROR_ARGUMENT,
                 "another rig");
    sinew_clip_release(clip);
    sinew_rig_release(other);
    sinew_mask_release(mask);
}

enum {
    EDITS = 9
};

static sinew_status edit(int which, const sinew_clip *clip, sinew_clip **result, sinew_error *error) {
    switch (which) {
    case 0:
        return sinew_clip_trim(clip, 0, sinew_clip_duration(clip) / 2, result, error);
    case 1:
        return sinew_clip_change_speed(clip, -2, result, error);
    case 2:
        return sinew_clip_resample(clip, 60, result, error);
    case 3:
        return sinew_clip_add_curves(clip, &CURVE(HEAT, PROPERTY, STEP, FLOATS(0), FLOATS(1)), 1, result, error);
    case 4:
        return sinew_clip_drop_curves(clip, NULL, SINEW_CURVES_SCALE, result, error);
    case 5:
        return sinew_clip_close_loop(clip, SINEW_WITH(sinew_loop_options, .root_node = "Root"), result, error);
    case 6:
        return sinew_clip_in_place(clip, "Root", SINEW_ROOT_X | SINEW_ROOT_Z, result, error);
    case 7:
        return sinew_clip_in_place(clip, "Root", SINEW_ROOT_YAW, result, error);
    default:
        return sinew_clip_rename(clip, "Other", result, error);
    }
}

/* Fails one allocation of an edit of a random clip. False if the edit has fewer. */
static bool fail_allocation(int which, uint64_t seed, size_t allocation) {
    counted_memory memory = {0};
    const sinew_allocator allocator = counted_allocator(&memory);
    sinew_rig *rig = make_rig(&seed, &allocator);
    sinew_clip *clip = random_clip(rig, &seed, WITH_JUMPS);
    sinew_clip *result = NULL;
    sinew_error error = {0};
    memory.fail_at = memory.requests + allocation;
    const sinew_status status = edit(which, clip, &result, &error);
    const bool failed = memory.requests >= memory.fail_at;
    assert_int_equal(status, failed ? SINEW_ERROR_MEMORY : SINEW_OK);
    assert_int_equal(error.status, status);
    assert_int_equal(result == NULL, failed);
    sinew_clip_release(result);
    sinew_clip_release(clip);
    sinew_rig_release(rig);
    assert_int_equal(memory.live_blocks, 0);
    return failed;
}

TEST(every_allocation_may_fail) {
    for (int i = 0; i < 12 * EDITS; i++) {
        size_t allocation = 1;
        while (fail_allocation(i % EDITS, (uint64_t)i, allocation))
            allocation++;
        assert_true(allocation > 4);
    }
}

TEST(every_edit_takes_an_empty_clip_and_a_single_pose) {
    sinew_rig *rig = make_rig(NULL, NULL);
    for (int i = 0; i < 2 * EDITS; i++) {
        sinew_clip *clip = clip_of(rig, &CURVE(HEAT, PROPERTY, LINEAR, FLOATS(0, 0), FLOATS(0, 1)), i / EDITS);
        sinew_clip *result = NULL;
        assert_ok(edit(i % EDITS, clip, &result, &error));
        assert_true(sinew_clip_duration(result) == 0);
        assert_false(sinew_clip_animates(result, ROOT, SINEW_CHANNEL_TRANSLATION));
        assert_false(sinew_clip_animates(result, ROOT, SINEW_CHANNEL_ROTATION));
        sinew_clip_release(result);
        assert_fails(edit(i % EDITS, NULL, &result, &error), SINEW_ERROR_ARGUMENT, "clip is NULL");
        assert_fails(edit(i % EDITS, clip, NULL, &error), SINEW_ERROR_ARGUMENT, "result is NULL");
        sinew_clip_release(clip);
    }
    sinew_rig_release(rig);
    sinew_curves *curves = NULL;
    assert_fails(sinew_curves_read(NULL, &curves, &error), SINEW_ERROR_ARGUMENT, "clip is NULL");
    assert_int_equal(sinew_curves_count(NULL), 0);
    assert_null(sinew_curves_desc(NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_made_of_what_was_read_samples_the_same),
        cmocka_unit_test(curves_come_in_the_order_of_the_rig),
        cmocka_unit_test(keys_come_back_as_given_and_a_constant_as_one),
        cmocka_unit_test(renaming_drops_the_alias_and_keeps_all_else),
        cmocka_unit_test(an_added_curve_replaces_its_channel_and_may_lengthen_the_clip),
        cmocka_unit_test(a_mask_and_kinds_pick_the_curves_to_drop_or_keep),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(every_edit_takes_an_empty_clip_and_a_single_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
