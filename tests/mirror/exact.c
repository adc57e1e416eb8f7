/* Mirrored clips against the reflection of the skin, on bodies with random bone axes. */
#include "body.h"

#define EXACT 1e-4

static void for_each_body(unsigned features, void (*check)(const body *b, uint64_t *seed)) {
    for (uint64_t first = 0; first < SEEDS; first++) {
        uint64_t seed = first + 1000 * features;
        const body b = make_body(&seed, features, NULL);
        check(&b, &seed);
        sinew_model_release(b.model);
    }
}

static void check_skin(const body *b, uint64_t *seed) {
    sinew_clip *clip = random_clip(b, seed, ALL_JOINTS, "Dance");
    sinew_clip *mirrored = mirror_of(b, clip, SINEW_MIRROR_AUTO);
    assert_near(clip_reflection_error(b, mirrored, clip), 0, EXACT);
    assert_true(clip_reflection_error(b, clip, clip) > 0.1);
    sinew_clip *again = mirror_of(b, mirrored, SINEW_MIRROR_AUTO);
    assert_near(clip_reflection_error(b, again, mirrored), 0, EXACT);

    int opposites[NODES];
    float plane[4];
    assert_ok(sinew_mirror_find(b->rig, SINEW_WITH(sinew_mirror_options, .model = b->model), opposites, NODES, plane,
                                &error));
    for (int node = 0; node < NODES; node++)
        assert_int_equal(opposites[node], opposite_of(node));
    const vec normal = V(plane[0], plane[1], plane[2]);
    assert_near(length(cross(normal, b->normal)), 0, EXACT);
    assert_near(dot(normal, b->origin), plane[3], EXACT * b->size);
    sinew_clip_release(again);
    sinew_clip_release(mirrored);
    sinew_clip_release(clip);
}

TEST(the_skin_is_reflected_for_any_names_armature_signs_and_rest_pose) {
    for (unsigned features = 0; features < FLIPPED; features++)
        for_each_body(features, check_skin);
}

static void check_twice(const body *b, uint64_t *seed) {
    sinew_clip *clips[3] = {random_clip(b, seed, ALL_JOINTS, "Dance")};
    sinew_curves *curves[3];
    for (int i = 0; i < 3; i++) {
        clips[i] = i ? mirror_of(b, clips[i - 1], SINEW_MIRROR_AUTO) : clips[0];
        assert_ok(sinew_curves_read(clips[i], &curves[i], &error));
        assert_int_equal(sinew_curves_count(curves[i]), sinew_curves_count(curves[0]));
        assert_string_equal(sinew_clip_event(clips[i], 0)->name, i == 1 ? "right" : "left");
    }
    for (int i = 0; i < sinew_curves_count(curves[0]); i++) {
        const sinew_curve_desc *was = sinew_curves_get(curves[0], i);
        const sinew_curve_desc *is = sinew_curves_get(curves[2], i);
        assert_true(is->index == was->index && is->channel == was->channel && is->interpolation == was->interpolation);
        assert_int_equal(is->value_count, was->value_count);
        assert_memory_equal(is->times, was->times, (size_t)was->key_count * sizeof(float));
        float largest = 0;
        for (size_t k = 0; k < was->value_count; k++)
            largest = fmaxf(largest, fabsf(was->values[k]));
        for (size_t k = 0; k < was->value_count; k++)
            assert_near(is->values[k], was->values[k], 1e-5 * largest);
    }
    for (int i = 0; i < 3; i++) {
        sinew_curves_destroy(curves[i]);
        sinew_clip_release(clips[i]);
    }
}

TEST(mirroring_twice_gives_the_same_keys_back) {
    for_each_body(PLACED | NEGATIVE, check_twice);
}

static void check_partial(const body *b, uint64_t *seed) {
    sinew_clip *wave = random_clip(b, seed, 1U << SPINE | 1U << COLLAR | 1U << FOREARM, "Wave");
    sinew_clip *partial = mirror_of(b, wave, SINEW_MIRROR_AUTO);
    for (int node = 0; node < SWORD; node++)
        for (int channel = 0; channel <= SINEW_CHANNEL_SCALE; channel++)
            assert_int_equal(sinew_clip_animates(partial, node, (sinew_channel)channel),
                             sinew_clip_animates(wave, opposite_of(node), (sinew_channel)channel));
    sinew_clip *whole = mirror_of(b, wave, SINEW_MIRROR_WHOLE);
    assert_near(clip_reflection_error(b, whole, wave), 0, EXACT);
    sinew_clip_release(whole);
    sinew_clip_release(partial);
    sinew_clip_release(wave);
}

TEST(a_partial_clip_gains_no_curves_unless_it_is_to_play_alone) {
    for_each_body(PLACED | POSED_REST, check_partial);
}

static void check_without_model(const body *b, uint64_t *seed) {
    sinew_clip *clip = random_clip(b, seed, ALL_JOINTS, "Dance");
    sinew_clip *mirrored = NULL;
    assert_ok(sinew_clip_mirror(clip, NULL, &mirrored, &error));
    assert_near(clip_reflection_error(b, mirrored, clip), 0, EXACT);
    sinew_clip_release(mirrored);
    sinew_clip_release(clip);
}

TEST(a_symmetric_rest_pose_needs_no_model) {
    for_each_body(UNNAMED | PLACED | NEGATIVE, check_without_model);
}

/* As in captures whose offsets make no pose: only the clip's own poses are about those of a body. */
TEST(a_senseless_rest_pose_without_a_skin_is_inferred_and_reported) {
    for (uint64_t first = 0; first < SEEDS; first++) {
        uint64_t seeds[] = {first, first};
        const body sound = make_body(&seeds[0], FLIPPED, NULL);
        const body senseless = make_body(&seeds[1], FLIPPED | POSED_REST, NULL);
        static const float start = 0;
        sinew_curve_desc held[SWORD];
        for (int node = 0; node < SWORD; node++)
            held[node] = (sinew_curve_desc){sizeof *held,
                                            SINEW_CHANNEL_ROTATION,
                                            .index = node,
                                            .key_count = 1,
                                            .times = &start,
                                            .value_count = 4,
                                            .values = sinew_rig_node(sound.rig, node)->rest->rotation};
        sinew_clip *moving = random_clip(&sound, &seeds[0], ALL_JOINTS, "Dance");
        sinew_curves *curves = NULL;
        sinew_clip *standing = NULL;
        sinew_clip *clip = NULL;
        sinew_clip *mirrored = NULL;
        heard warnings;
        assert_ok(sinew_curves_read(moving, &curves, &error));
        assert_ok(sinew_clip_create(senseless.rig,
                                    SINEW_WITH(sinew_clip_desc, .name = "Dance", .curves = held, .curve_count = SWORD),
                                    &standing, &error));
        assert_ok(sinew_clip_add_curves(standing, sinew_curves_desc(curves)->curves, sinew_curves_count(curves), &clip,
                                        &error));
        assert_ok(sinew_clip_mirror(clip, SINEW_WITH(sinew_mirror_options, .reporter = listen_with(&warnings)),
                                    &mirrored, &error));
        assert_heard(warnings, "there is no bind pose to go by, and the rest pose is not symmetric at");
        assert_near(clip_reflection_error(&senseless, mirrored, clip), 0, EXACT);
        sinew_curves_destroy(curves);
        sinew_clip *const made[] = {moving, standing, clip, mirrored};
        for (int i = 0; i < 4; i++)
            sinew_clip_release(made[i]);
        sinew_model_release(sound.model);
        sinew_model_release(senseless.model);
    }
}

static sinew_clip *with_curve(const sinew_clip *clip, int node, sinew_channel channel, const float values[6]) {
    static const float times[] = {0, 1};
    sinew_clip *result = NULL;
    assert_ok(sinew_clip_add_curves(clip,
                                    SINEW_WITH(sinew_curve_desc, .channel = channel, .index = node, .key_count = 2,
                                               .times = times, .values = values, .value_count = 6),
                                    1, &result, &error));
    sinew_clip_release(clip);
    return result;
}

TEST(uneven_scale_is_exact_where_the_axes_line_up_and_reported_elsewhere) {
    for (int flipped = 0; flipped < 2; flipped++) {
        uint64_t seed = 7;
        const body b = make_body(&seed, flipped ? FLIPPED : 0, NULL);
        sinew_clip *clip = with_curve(random_clip(&b, &seed, ALL_JOINTS, "Dance"), ARM, SINEW_CHANNEL_SCALE,
                                      (const float[]){1, 2, 3, 2, 1, 0.5F});
        sinew_clip *mirrored = NULL;
        heard warnings;
        assert_ok(sinew_clip_mirror(clip, SINEW_WITH(sinew_mirror_options, .reporter = listen_with(&warnings)),
                                    &mirrored, &error));
        assert_int_equal(warnings.count, !flipped);
        if (flipped)
            assert_near(clip_reflection_error(&b, mirrored, clip), 0, EXACT);
        else
            assert_heard(warnings, "\"Arm.L\" is scaled unevenly");
        sinew_clip_release(mirrored);
        sinew_clip_release(clip);
        sinew_model_release(b.model);
    }
}

TEST(a_prop_without_a_counterpart_keeps_its_curves) {
    uint64_t seed = 3;
    const body b = make_body(&seed, 0, NULL);
    const float slide[] = {0, 0, 0, 1, 2, 3};
    sinew_clip *clip = with_curve(random_clip(&b, &seed, 0, "Draw"), SWORD, SINEW_CHANNEL_TRANSLATION, slide);
    sinew_clip *mirrored = NULL;
    sinew_curves *curves = NULL;
    heard warnings;
    assert_ok(sinew_clip_mirror(clip, SINEW_WITH(sinew_mirror_options, .reporter = listen_with(&warnings)), &mirrored,
                                &error));
    assert_heard(warnings, "mirroring \"Draw\": \"Sword\" has no counterpart and keeps its curves");
    assert_ok(sinew_curves_read(mirrored, &curves, &error));
    assert_true(sinew_curves_count(curves) == 1 && sinew_curves_get(curves, 0)->index == SWORD);
    assert_memory_equal(sinew_curves_get(curves, 0)->values, slide, sizeof slide);
    sinew_curves_destroy(curves);
    sinew_clip_release(mirrored);

    assert_ok(sinew_clip_mirror(clip,
                                SINEW_WITH(sinew_mirror_options, .pairs = &(sinew_mirror_pair){"Sword", "Sword"},
                                           .pair_count = 1, .reporter = listen_with(&warnings)),
                                &mirrored, &error));
    assert_int_equal(warnings.count, 0);
    assert_ok(sinew_curves_read(mirrored, &curves, &error));
    assert_memory_equal(sinew_curves_get(curves, 0)->values, slide, sizeof slide);
    sinew_curves_destroy(curves);
    sinew_clip_release(mirrored);
    sinew_clip_release(clip);
    sinew_model_release(b.model);
}

TEST(every_allocation_may_fail) {
    for (int skinned = 0; skinned < 2; skinned++) {
        counted_memory memory = {0};
        const sinew_allocator allocator = counted_allocator(&memory);
        uint64_t seed = 5;
        const body b = make_body(&seed, POSED_REST | (skinned ? UNNAMED : FLIPPED), &allocator);
        sinew_clip *clip = random_clip(&b, &seed, ALL_JOINTS, "Dance");
        const sinew_mirror_options options = {sizeof options, skinned ? b.model : NULL, .use = SINEW_MIRROR_ADDITIVE};
        const size_t blocks = memory.live_blocks;
        sinew_clip *mirrored = NULL;
        size_t failures = 0;
        while (!mirrored) {
            memory.fail_at = memory.requests + ++failures;
            const sinew_status status = sinew_clip_mirror(clip, &options, &mirrored, NULL);
            assert_int_equal(status, memory.requests >= memory.fail_at ? SINEW_ERROR_MEMORY : SINEW_OK);
            assert_true(mirrored || memory.live_blocks == blocks);
        }
        assert_true(failures > 5);
        sinew_clip_release(mirrored);
        sinew_clip_release(clip);
        sinew_model_release(b.model);
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_skin_is_reflected_for_any_names_armature_signs_and_rest_pose),
        cmocka_unit_test(mirroring_twice_gives_the_same_keys_back),
        cmocka_unit_test(a_partial_clip_gains_no_curves_unless_it_is_to_play_alone),
        cmocka_unit_test(a_symmetric_rest_pose_needs_no_model),
        cmocka_unit_test(a_senseless_rest_pose_without_a_skin_is_inferred_and_reported),
        cmocka_unit_test(uneven_scale_is_exact_where_the_axes_line_up_and_reported_elsewhere),
        cmocka_unit_test(a_prop_without_a_counterpart_keeps_its_curves),
        cmocka_unit_test(every_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
