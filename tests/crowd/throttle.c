/* Crowds on a budget. */
#include "support/test.h"

#include <sinew/io.h>
#include <sinew/sinew.h>
#include <sinew/throttle.h>

#define DT (1.0 / 60)

enum {
    SLIDERS = 1000,
    FOXES = 140
};

/* One node that slides along X at a metre a second, with a morph weight that rises with it, and an event a second. */
typedef struct sliders {
    sinew_model *model;
    sinew_throttle *throttle;
    sinew_animator *members[SLIDERS];
    float importances[SLIDERS];
    sinew_throttle_frame frame;
    double time;
} sliders;

static sinew_model *make_slider(const sinew_allocator *allocator) {
    static const sinew_transform rest = SINEW_TRANSFORM_IDENTITY;
    static const float times[] = {0, 100}, places[] = {0, 0, 0, 100, 0, 0}, weights[] = {0, 1};
    const sinew_node_desc node = {sizeof node, .name = "slider", .parent = -1, .rest = &rest, .target_count = 1};
    const sinew_curve_desc curves[] = {{sizeof *curves, .channel = SINEW_CHANNEL_TRANSLATION, .key_count = 2,
                                        .times = times, .values = places, .value_count = 6},
                                       {sizeof *curves, .channel = SINEW_CHANNEL_WEIGHTS, .key_count = 2,
                                        .times = times, .values = weights, .value_count = 2}};
    sinew_rig *rig = NULL;
    sinew_clip *clip = NULL;
    sinew_model *model = NULL;
    assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = &node, .node_count = 1,
                                          .allocator = allocator ? *allocator : (sinew_allocator){0}),
                               &rig, &error));
    assert_ok(sinew_clip_create(rig, SINEW_WITH(sinew_clip_desc, .name = "slide", .curves = curves, .curve_count = 2),
                                &clip, &error));
    assert_ok(sinew_model_create(
        SINEW_WITH(sinew_model_desc, .rig = rig, .clips = (const sinew_clip *[]){clip}, .clip_count = 1), &model,
        &error));
    sinew_clip_release(clip);
    sinew_rig_release(rig);
    return model;
}

static sliders *open_sliders(int count, const sinew_allocator *allocator) {
    static sliders all;
    all = (sliders){.model = make_slider(allocator)};
    assert_ok(sinew_animator_create(all.model, NULL, &all.members[0], &error));
    assert_ok(sinew_layer_play_clip(all.members[0], 0, 0, SINEW_PLAYBACK_LOOP_FORWARD, 1, NULL, &error));
    for (int i = 1; i < count; i++)
        assert_ok(sinew_animator_clone(all.members[0], &all.members[i], &error));
    assert_ok(sinew_throttle_create(all.model, count, NULL, &all.throttle, &error));
    all.frame =
        *SINEW_WITH(sinew_throttle_frame, .animators = all.members, .importances = all.importances, .count = count);
    return &all;
}

static void close_sliders(sliders *all) {
    for (int i = 0; i < SLIDERS; i++)
        sinew_animator_destroy(all->members[i]);
    sinew_throttle_destroy(all->throttle);
    sinew_model_release(all->model);
}

static void step(sliders *all, double dt) {
    assert_ok(sinew_throttle_update(all->throttle, &all->frame, dt, &error));
    all->time += dt;
}

static double place_of(const sliders *all, int member) {
    return sinew_animator_pose(all->members[member])->matrices[3];
}

static void rank_in_three(sliders *all) {
    for (int i = 0; i < all->frame.count; i++)
        all->importances[i] = i < 100 ? 1 : i < 400 ? 1 / 4.0F : 1 / 12.0F;
}

TEST(steady_motion_is_shown_on_time_whatever_the_rates_do) {
    sliders *all = open_sliders(50, NULL);
    uint64_t seed = 1;
    for (int frame = 0; frame < 400; frame++) {
        float *changed = &all->importances[random_below(&seed, 50)];
        *changed = frame % 5 ? 1 / (float)random_between(&seed, 0.5, 20) : 0;
        if (frame % 50 == 0)
            assert_ok(sinew_throttle_set_budget(all->throttle, random_below(&seed, 4) * 5, &error));
        step(all, frame % 7 == 3 ? 0 : DT);
        for (int i = 0; i < 50; i++) {
            assert_int_equal(sinew_throttle_interval(all->throttle, i) > 0, all->importances[i] > 0);
            if (all->importances[i] > 0) {
                assert_near(place_of(all, i), all->time, 1e-5);
                assert_near(sinew_animator_pose(all->members[i])->values[0], all->time / 100, 1e-6);
            }
        }
    }
    close_sliders(all);
}

TEST(uneven_frames_and_a_hitch_neither_stall_nor_jump) {
    sliders *all = open_sliders(20, NULL);
    double before[20];
    uint64_t seed = 2;
    for (int i = 0; i < 20; i++)
        all->importances[i] = 0.125F;
    for (int frame = 0; frame < 300; frame++) {
        const double dt = frame == 200 ? 0.25 : DT * random_between(&seed, 0.85, 1.15);
        step(all, dt);
        for (int i = 0; i < 20; i++) {
            const double speed = frame ? (place_of(all, i) - before[i]) / dt : 1;
            if (frame < 200 || frame > 220)
                assert_near(speed, 1, 0.35);
            assert_true(speed > 0);
            before[i] = place_of(all, i);
        }
    }
    assert_near(before[0], all->time, DT);
    close_sliders(all);
}

TEST(a_jump_is_eased_in_unless_it_is_a_cut) {
    sliders *all = open_sliders(3, NULL);
    all->importances[0] = all->importances[1] = all->importances[2] = 0.1F;
    for (int frame = 0; frame < 30; frame++)
        step(all, DT);
    for (int i = 0; i < 3; i++)
        assert_ok(sinew_layer_set_cursor(all->members[i], 0, (all->time + 10) / 100, &error));
    assert_ok(sinew_throttle_cut(all->throttle, 1, &error));
    /* Another animator in a place is a cut too. */
    sinew_animator *former = all->members[2];
    assert_ok(sinew_animator_clone(former, &all->members[2], &error));
    sinew_animator_destroy(former);
    for (int frame = 0; frame < 20; frame++) {
        const double before = place_of(all, 0);
        step(all, DT);
        assert_true(place_of(all, 0) - before < 1 + 2 * DT);
        assert_near(place_of(all, 1), all->time + 10, 1e-4);
        assert_near(place_of(all, 2), all->time + 10, 1e-4);
    }
    assert_near(place_of(all, 0), all->time + 10, 1e-4);
    close_sliders(all);
}

static void assert_even(sliders *all, double poses) {
    for (int frame = 0; frame < 60; frame++) {
        step(all, DT);
        int posed = 0;
        for (int i = 0; i < SLIDERS; i++)
            posed += sinew_throttle_posed(all->throttle, i);
        assert_int_equal(posed, sinew_throttle_pose_count(all->throttle));
        assert_near(posed, poses, 3);
    }
}

static double planned_rate(const sliders *all) {
    double rate = 0;
    for (int i = 0; i < SLIDERS; i++)
        rate += all->importances[i] > 0 ? 1.0 / sinew_throttle_interval(all->throttle, i) : 0;
    return rate;
}

TEST(poses_are_spread_evenly_and_keep_to_the_budget) {
    sliders *all = open_sliders(SLIDERS, NULL);
    rank_in_three(all);
    step(all, DT);
    assert_even(all, 100 + 300 / 4.0 + 600 / 12.0);
    /* Those that stay in view all hold the same few phases. */
    for (int frame = 0; frame < 6; frame++) {
        step(all, DT);
        for (int i = 400; i < SLIDERS; i++)
            all->importances[i] = sinew_throttle_posed(all->throttle, i) ? 0 : all->importances[i];
    }
    for (int frame = 0; frame < 36; frame++)
        step(all, DT);
    assert_even(all, 100 + 300 / 4.0 + 300 / 12.0);

    rank_in_three(all);
    for (int budget = 150; budget <= 1200; budget *= 2) {
        assert_ok(sinew_throttle_set_budget(all->throttle, budget, &error));
        for (int frame = 0; frame < 60; frame++)
            step(all, DT);
        assert_in_range(planned_rate(all), SLIDERS < budget ? SLIDERS : 0.7 * budget, budget);
        assert_even(all, planned_rate(all));
    }
    assert_ok(sinew_throttle_set_budget(all->throttle, 1, &error));
    step(all, DT);
    assert_int_equal(sinew_throttle_interval(all->throttle, 0), 15);
    close_sliders(all);
}

TEST(a_budget_in_time_is_found) {
    sliders *all = open_sliders(SLIDERS, NULL);
    for (int i = 0; i < SLIDERS; i++)
        all->importances[i] = sinew_throttle_importance(1 + (float)i / 10, 10, true);
    for (int allowed = 6; allowed >= 3; allowed -= 3) {
        double spent = 0;
        for (int frame = 0; frame < 200; frame++) {
            step(all, DT);
            spent = 1 + 0.01 * sinew_throttle_pose_count(all->throttle);
            assert_ok(sinew_throttle_fit_time(all->throttle, spent, allowed, &error));
        }
        assert_near(spent, allowed, 0.05 * allowed);
    }
    assert_near(sinew_throttle_importance(20, 10, true), 0.5, 0);
    assert_near(sinew_throttle_importance(20, 10, false), 0, 0);
    assert_true(isfinite(sinew_throttle_importance(0, 10, true)) && sinew_throttle_importance(NAN, 10, true) > 0);
    close_sliders(all);
}

typedef struct foxes {
    sinew_throttle *throttle;
    sinew_animator *members[FOXES];
    sinew_throttle_frame frame;
    float blends[FOXES];
} foxes;

static void open_foxes(foxes *all, const sinew_animator *first, sinew_throttle_output output, const float *importances,
                       const sinew_mask *detail) {
    const sinew_model *model = sinew_animator_model(first);
    const size_t floats = (size_t)output * FOXES * 12 * (size_t)sinew_model_palette_layout(model, NULL, NULL);
    assert_ok(sinew_throttle_create(model, FOXES, SINEW_WITH(sinew_throttle_options, .output = output), &all->throttle,
                                    &error));
    assert_ok(sinew_throttle_set_detail(all->throttle, 6, detail, &error));
    for (int i = 0; i < FOXES; i++) {
        assert_ok(sinew_animator_clone(first, &all->members[i], &error));
        assert_ok(sinew_animator_advance(all->members[i], i * 0.07, &error));
    }
    all->frame = *SINEW_WITH(sinew_throttle_frame, .animators = all->members, .importances = importances,
                             .count = FOXES, .palettes = floats ? calloc(floats, sizeof(float)) : NULL,
                             .palette_floats = floats, .blends = all->blends);
}

static void close_foxes(foxes *all) {
    for (int i = 0; i < FOXES; i++)
        sinew_animator_destroy(all->members[i]);
    sinew_throttle_destroy(all->throttle);
    free(all->frame.palettes);
}

static int expect_palette(const sinew_animator *animator, float *palette) {
    const sinew_model *model = sinew_animator_model(animator);
    const sinew_pose *pose = sinew_animator_pose(animator);
    int starts[8], places[64];
    assert_true(sinew_model_skin_count(model) <= 8 && sinew_model_part_count(model) <= 64);
    const int count = sinew_model_palette_layout(model, starts, places);
    assert_in_range(count, 1, 256);
    for (int i = 0; i < sinew_model_skin_count(model); i++)
        assert_ok(sinew_skin_palette(sinew_model_skin(model, i), pose, SINEW_LAYOUT_ROWS_3X4, palette + 12 * starts[i],
                                     count - starts[i], &error));
    for (int i = 0; i < sinew_model_part_count(model); i++)
        if (places[i] >= 0)
            memcpy(palette + 12 * places[i], pose->matrices + 12 * sinew_model_part(model, i)->node,
                   12 * sizeof(float));
    return 12 * count;
}

static void compare_outputs(const char *path) {
    sinew_model *model = NULL;
    sinew_animator *first = NULL;
    sinew_pool *pool = NULL;
    assert_ok(sinew_model_load(path, NULL, &model, &error));
    assert_ok(sinew_animator_create(model, NULL, &first, &error));
    assert_ok(sinew_layer_play_clip(first, 0, 1 % sinew_animator_clip_count(first), SINEW_PLAYBACK_LOOP_FORWARD, 1,
                                    NULL, &error));
    assert_ok(sinew_pool_create(3, NULL, &pool, &error));
    float importances[FOXES] = {0}, palette[12 * 256] = {0};
    static foxes posed, mixed, threaded, paired;
    foxes *const all[] = {&posed, &mixed, &threaded, &paired};
    for (int k = 0; k < 4; k++)
        open_foxes(all[k], first, (sinew_throttle_output)(k - (k > 1)), importances, NULL);
    threaded.frame.parallel = sinew_pool_parallel(pool);
    uint64_t seed = 3;
    for (int frame = 0; frame < 40; frame++) {
        for (int i = frame % 8; i < FOXES; i += 8)
            importances[i] = (float)random_below(&seed, 9) / 8;
        for (int k = 0; k < 4; k++)
            assert_ok(sinew_throttle_update(all[k]->throttle, &all[k]->frame, DT, &error));
        assert_int_equal(memcmp(mixed.frame.palettes, threaded.frame.palettes, mixed.frame.palette_floats * 4), 0);
        for (int i = 0; i < FOXES; i++) {
            const int floats = importances[i] > 0 ? expect_palette(posed.members[i], palette) : 0;
            const float *pair = paired.frame.palettes + 2 * i * floats, blend = paired.blends[i];
            for (int k = 0; k < floats; k++) {
                assert_near(mixed.frame.palettes[i * floats + k], palette[k], 2e-5);
                assert_near(pair[k] * (1 - blend) + pair[floats + k] * blend, palette[k], 2e-5);
            }
        }
    }
    for (int k = 0; k < 4; k++)
        close_foxes(all[k]);
    sinew_pool_destroy(pool);
    sinew_animator_destroy(first);
    sinew_model_release(model);
}

TEST(poses_palettes_and_pairs_agree_on_any_threads) {
    compare_outputs(SOURCE_DIR "/examples/character.glb");
    compare_outputs(SOURCE_DIR "/examples/shape.glb");
}

TEST(each_key_is_the_exact_pose_at_its_level_of_detail) {
    sinew_model *model = NULL;
    sinew_animator *first = NULL;
    sinew_mask *detail = NULL;
    assert_ok(sinew_model_load(SOURCE_DIR "/examples/character.glb", NULL, &model, &error));
    assert_ok(sinew_animator_create(model, NULL, &first, &error));
    assert_ok(sinew_layer_play_clip(first, 0, sinew_animator_find_clip(first, "Walk", NULL),
                                    SINEW_PLAYBACK_LOOP_FORWARD, 1, NULL, &error));
    assert_ok(sinew_mask_create(sinew_model_rig(model), SINEW_WITH(sinew_mask_entry, .path = "Head"), 1, NULL, &detail,
                                &error));
    float importances[FOXES];
    for (int i = 0; i < FOXES; i++)
        importances[i] = 1 / (float)(1 + i % 10);
    static foxes all, twins;
    open_foxes(&all, first, SINEW_THROTTLE_POSES, importances, detail);
    open_foxes(&twins, first, SINEW_THROTTLE_POSES, NULL, NULL);
    for (int i = 0; i < FOXES; i++)
        assert_ok(sinew_animator_set_detail(twins.members[i], i % 10 >= 5 ? detail : NULL, true, &error));
    /* A member has reached its key in the frame before it is posed. */
    double gaps[FOXES] = {0};
    for (int frame = 0; frame < 40; frame++) {
        assert_ok(sinew_throttle_update(all.throttle, &all.frame, DT, &error));
        assert_ok(sinew_crowd_update(twins.members, FOXES, DT, NULL, &error));
        for (int i = 0; i < FOXES; i++) {
            assert_int_equal(sinew_throttle_interval(all.throttle, i), 1 + i % 10);
            if (sinew_throttle_posed(all.throttle, i))
                assert_near(gaps[i], 0, 1e-5);
            const float *got = sinew_animator_pose(all.members[i])->matrices;
            const float *want = sinew_animator_pose(twins.members[i])->matrices;
            gaps[i] = 0;
            for (int k = 0; k < 12 * sinew_rig_node_count(sinew_model_rig(model)); k++)
                gaps[i] = fmax(gaps[i], fabsf(got[k] - want[k]));
        }
    }
    close_foxes(&all);
    close_foxes(&twins);
    sinew_mask_release(detail);
    sinew_animator_destroy(first);
    sinew_model_release(model);
}

static sinew_status update(sliders *all, sinew_error *error) {
    return sinew_throttle_update(all->throttle, &all->frame, DT, error);
}

TEST(bad_calls_say_why_and_change_nothing) {
    sliders *all = open_sliders(4, NULL);
    sinew_throttle *none = NULL;
    assert_fails(sinew_throttle_create(all->model, 0, NULL, &none, &error), SINEW_ERROR_ARGUMENT, "1 to 1000000");
    assert_fails(
        sinew_throttle_create(all->model, 1, SINEW_WITH(sinew_throttle_options, .longest_interval = 61), &none, &error),
        SINEW_ERROR_ARGUMENT, "1 to 60");
    assert_fails(sinew_throttle_create(
                     all->model, 1, SINEW_WITH(sinew_throttle_options, .output = SINEW_THROTTLE_PAIRS), &none, &error),
                 SINEW_ERROR_ARGUMENT, "no skin and no mesh");
    assert_fails(sinew_throttle_set_budget(all->throttle, NAN, &error), SINEW_ERROR_ARGUMENT, "budget");
    assert_fails(sinew_throttle_set_detail(all->throttle, 0, NULL, &error), SINEW_ERROR_ARGUMENT, "1 to 60");
    assert_fails(sinew_throttle_cut(all->throttle, 4, &error), SINEW_ERROR_ARGUMENT, "member");
    assert_fails(sinew_throttle_update(all->throttle, &all->frame, -1, &error), SINEW_ERROR_ARGUMENT, "dt");
    all->importances[2] = NAN;
    assert_fails(update(all, &error), SINEW_ERROR_ARGUMENT, "importance 2");
    all->importances[2] = 1;
    all->frame.count = 5;
    assert_fails(update(all, &error), SINEW_ERROR_LIMIT, "made for 4");
    all->frame.count = 4;
    sinew_animator *last = all->members[3];
    all->members[3] = all->members[1];
    assert_fails(update(all, &error), SINEW_ERROR_ARGUMENT, "1 and 3 are the same");
    sinew_model *other = make_slider(NULL);
    assert_ok(sinew_animator_create(other, NULL, &all->members[3], &error));
    assert_fails(update(all, &error), SINEW_ERROR_ARGUMENT, "animator 3 is of another model");
    sinew_animator_destroy(all->members[3]);
    sinew_model_release(other);
    all->members[3] = NULL;
    step(all, DT);
    assert_near(place_of(all, 2), DT, 1e-6);
    all->members[3] = last;
    close_sliders(all);
}

TEST(only_a_larger_state_allocates_and_failing_to_loses_nothing) {
    counted_memory memory = {0};
    const sinew_allocator allocator = counted_allocator(&memory);
    sliders *all = open_sliders(200, &allocator);
    for (size_t request = 1;; request++) {
        sinew_throttle *made = NULL;
        memory.fail_at = memory.requests + request;
        const sinew_status status = sinew_throttle_create(all->model, SLIDERS, NULL, &made, NULL);
        sinew_throttle_destroy(made);
        if (status == SINEW_OK)
            break;
        assert_int_equal(status, SINEW_ERROR_MEMORY);
    }
    for (int i = 0; i < 100; i++)
        all->importances[i] = 0.2F;
    memory.fail_at = memory.requests + 2;
    assert_fails(update(all, &error), SINEW_ERROR_MEMORY, "memory");
    step(all, DT);
    const size_t requests = memory.requests;
    for (int frame = 0; frame < 20; frame++)
        step(all, DT);
    assert_int_equal(memory.requests, requests);
    assert_ok(sinew_animator_add_layer(all->members[7], "More", 1, NULL, SINEW_BLEND_OVERWRITE, NULL, &error));
    for (int frame = 0; frame < 20; frame++)
        step(all, DT);
    assert_near(place_of(all, 7), all->time, 1e-5);
    close_sliders(all);
    assert_int_equal(memory.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_motion_is_shown_on_time_whatever_the_rates_do),
        cmocka_unit_test(uneven_frames_and_a_hitch_neither_stall_nor_jump),
        cmocka_unit_test(a_jump_is_eased_in_unless_it_is_a_cut),
        cmocka_unit_test(poses_are_spread_evenly_and_keep_to_the_budget),
        cmocka_unit_test(a_budget_in_time_is_found),
        cmocka_unit_test(poses_palettes_and_pairs_agree_on_any_threads),
        cmocka_unit_test(each_key_is_the_exact_pose_at_its_level_of_detail),
        cmocka_unit_test(bad_calls_say_why_and_change_nothing),
        cmocka_unit_test(only_a_larger_state_allocates_and_failing_to_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
