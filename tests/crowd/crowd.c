/* The pool, and animators on several threads. cmocka's checks are for one thread, so tasks only record what they see.
 */
#include "support/test.h"

#include <sinew/sinew.h>

enum {
    NODES = 40,
    KEYS = 7,
    CROWD = 203,
    TASKS = 1000
};

static void count_call(void *context, int index) {
    ((int *)context)[index]++;
}

TEST(a_pool_runs_each_task_once_and_waits_for_all) {
    for (int threads = 1; threads <= 9; threads += 2) {
        sinew_pool *pool = NULL;
        assert_ok(sinew_pool_create(threads, NULL, &pool, &error));
        const sinew_parallel *parallel = sinew_pool_parallel(pool);
        uint64_t seed = 1;
        for (int run = 0; run < 100; run++) {
            int calls[TASKS] = {0};
            const int count = run < 4 ? run : random_below(&seed, TASKS);
            parallel->run(parallel->user, count, count_call, calls);
            for (int i = 0; i < TASKS; i++)
                assert_int_equal(calls[i], i < count);
        }
        sinew_pool_destroy(pool);
    }
}

TEST(a_pool_that_cannot_be_made_says_why) {
    counted_memory memory = {.fail_at = 1};
    const sinew_allocator allocator = counted_allocator(&memory);
    sinew_pool *pool = NULL;
    assert_fails(sinew_pool_create(0, NULL, &pool, &error), SINEW_ERROR_ARGUMENT, "1 to 256");
    assert_fails(sinew_pool_create(257, NULL, &pool, &error), SINEW_ERROR_ARGUMENT, "1 to 256");
    assert_fails(sinew_pool_create(2, &allocator, &pool, &error), SINEW_ERROR_MEMORY, "memory");
    assert_null(pool);
    assert_ok(sinew_pool_create(4, &allocator, &pool, &error));
    sinew_pool_destroy(pool);
    assert_int_equal(memory.live_blocks, 0);
}

static sinew_clip *make_clip(const sinew_rig *rig, const char *name, uint64_t seed) {
    static const float times[KEYS] = {0, 0.1F, 0.25F, 0.3F, 0.5F, 0.65F, 0.7F};
    float values[NODES][4 * KEYS];
    sinew_curve_desc curves[NODES];
    for (int i = 0; i < NODES; i++) {
        for (int k = 0; k < 4 * KEYS; k++)
            values[i][k] = (float)random_between(&seed, -1, 1);
        curves[i] = *SINEW_WITH(sinew_curve_desc, .channel = SINEW_CHANNEL_ROTATION, .index = i, .key_count = KEYS,
                                .times = times, .values = values[i], .value_count = sizeof *values / sizeof(float));
    }
    sinew_clip *clip = NULL;
    assert_ok(sinew_clip_create(rig,
                                SINEW_WITH(sinew_clip_desc, .name = name, .curves = curves, .curve_count = NODES,
                                           .events = SINEW_WITH(sinew_event_desc, .time = 0.2, .name = "step"),
                                           .event_count = 1),
                                &clip, &error));
    return clip;
}

static sinew_animator *make_animator(void) {
    static const sinew_transform bone = {{0, 0.3F, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    sinew_node_desc nodes[NODES];
    for (int i = 0; i < NODES; i++)
        nodes[i] = (sinew_node_desc){.size = sizeof *nodes, .parent = i ? (i - 1) / 2 : -1, .rest = &bone};
    sinew_rig *rig = NULL;
    assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = NODES), &rig, &error));
    const sinew_clip *clips[] = {make_clip(rig, "walk", 1), make_clip(rig, "wave", 2)};
    sinew_model *model = NULL;
    sinew_mask *mask = NULL;
    sinew_animator *animator = NULL;
    assert_ok(
        sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = rig, .clips = clips, .clip_count = 2), &model, &error));
    assert_ok(sinew_mask_create_subtree(rig, "node_1", &mask, &error));
    assert_ok(sinew_animator_create(model, NULL, &animator, &error));
    assert_ok(sinew_layer_assign(animator, 0, "Walk", "walk", NULL, &error));
    assert_ok(sinew_animator_add_layer(animator, "Arm", 0.7F, mask, SINEW_BLEND_OVERWRITE, NULL, &error));
    assert_ok(sinew_layer_assign(animator, 1, "Wave", "wave", NULL, &error));
    sinew_mask_release(mask);
    sinew_model_release(model);
    sinew_clip_release(clips[0]);
    sinew_clip_release(clips[1]);
    sinew_rig_release(rig);
    return animator;
}

static void make_crowd(sinew_animator *crowd[CROWD]) {
    crowd[0] = make_animator();
    for (int i = 1; i < CROWD; i++) {
        assert_ok(sinew_animator_clone(crowd[0], &crowd[i], &error));
        assert_ok(sinew_animator_set_speed(crowd[i], 0.5 + 0.01 * i, &error));
    }
}

static void destroy_crowd(sinew_animator *crowd[CROWD]) {
    for (int i = 0; i < CROWD; i++)
        sinew_animator_destroy(crowd[i]);
}

/* Returns the number of events. */
static int expect_identical(const sinew_animator *got, const sinew_animator *want) {
    assert_memory_equal(sinew_animator_pose(got)->matrices, sinew_animator_pose(want)->matrices,
                        sizeof(float) * 12 * NODES);
    assert_int_equal(sinew_animator_event_count(got), sinew_animator_event_count(want));
    for (int i = 0; i < sinew_animator_event_count(want); i++)
        assert_near(sinew_animator_event(got, i)->time, sinew_animator_event(want, i)->time, 0);
    return sinew_animator_event_count(want);
}

TEST(results_are_bit_identical_for_any_number_of_threads) {
    static const int thread_counts[] = {0, 1, 2, 3, 8};
    for (size_t k = 0; k < sizeof thread_counts / sizeof *thread_counts; k++) {
        sinew_pool *pool = NULL;
        if (thread_counts[k])
            assert_ok(sinew_pool_create(thread_counts[k], NULL, &pool, &error));
        sinew_animator *together[CROWD];
        sinew_animator *alone[CROWD];
        make_crowd(together);
        make_crowd(alone);
        int events = 0;
        for (int frame = 0; frame < 20; frame++) {
            const bool posed = frame % 4 != 2;
            assert_ok((posed ? sinew_crowd_update : sinew_crowd_advance)(together, CROWD, 0.07,
                                                                         sinew_pool_parallel(pool), &error));
            for (int i = 0; i < CROWD; i++) {
                assert_ok((posed ? sinew_animator_update : sinew_animator_advance)(alone[i], 0.07, &error));
                events += expect_identical(together[i], alone[i]);
            }
        }
        assert_true(events > 4 * CROWD);
        destroy_crowd(together);
        destroy_crowd(alone);
        sinew_pool_destroy(pool);
    }
}

/* Replaces an animator with an edited clone of it, or with NULL if anything fails. */
static void replace_by_edited_clone(void *context, int index) {
    sinew_animator **slot = (sinew_animator **)context + index;
    sinew_animator *clone = NULL;
    bool ok = sinew_animator_clone(*slot, &clone, NULL) == SINEW_OK;
    sinew_animator_destroy(*slot);
    if (index % 3 == 1)
        ok = ok && sinew_layer_assign(clone, 0, "Walk", "wave", NULL, NULL) == SINEW_OK;
    if (index % 3 == 2)
        ok = ok && sinew_animator_add_layer(clone, "Extra", 0.5F, NULL, SINEW_BLEND_ADDITIVE, NULL, NULL) == SINEW_OK &&
             sinew_layer_assign(clone, 2, "Sway", "walk", NULL, NULL) == SINEW_OK;
    ok = ok && sinew_animator_update(clone, 0.3, NULL) == SINEW_OK;
    *slot = ok ? clone : NULL;
}

static void destroy_one(void *context, int index) {
    sinew_animator_destroy(((sinew_animator **)context)[index]);
}

TEST(animators_that_share_a_definition_are_cloned_edited_and_destroyed_on_any_thread) {
    sinew_pool *pool = NULL;
    assert_ok(sinew_pool_create(4, NULL, &pool, &error));
    const sinew_parallel *parallel = sinew_pool_parallel(pool);
    for (int round = 0; round < 5; round++) {
        sinew_animator *together[CROWD];
        sinew_animator *alone[CROWD];
        make_crowd(together);
        make_crowd(alone);
        parallel->run(parallel->user, CROWD, replace_by_edited_clone, together);
        for (int i = 0; i < CROWD; i++) {
            replace_by_edited_clone(alone, i);
            assert_true(together[i] && alone[i]);
            assert_int_equal(sinew_animator_layer_count(together[i]), i % 3 == 2 ? 3 : 2);
            expect_identical(together[i], alone[i]);
        }
        parallel->run(parallel->user, CROWD, destroy_one, together);
        destroy_crowd(alone);
    }
    sinew_pool_destroy(pool);
}

TEST(an_animator_listed_twice_is_refused_before_any_moves) {
    sinew_animator *crowd[CROWD];
    make_crowd(crowd);
    assert_ok(sinew_crowd_update(crowd, CROWD, 0.01, NULL, &error));
    const double progress = sinew_layer_progress(crowd[0], 0);
    for (int early = 0; early < 2; early++) {
        const int place = early ? 3 : 150;
        sinew_animator *own = crowd[place];
        crowd[place] = crowd[early ? 150 : 3];
        assert_fails(sinew_crowd_update(crowd, CROWD, 0.01, NULL, &error), SINEW_ERROR_ARGUMENT, "3 and 150");
        assert_fails(sinew_crowd_advance(crowd, CROWD, 0.01, NULL, &error), SINEW_ERROR_ARGUMENT, "3 and 150");
        crowd[place] = own;
    }
    assert_near(sinew_layer_progress(crowd[0], 0), progress, 0);
    assert_ok(sinew_crowd_update(crowd + 1, CROWD - 1, 0.01, NULL, &error));
    destroy_crowd(crowd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pool_runs_each_task_once_and_waits_for_all),
        cmocka_unit_test(a_pool_that_cannot_be_made_says_why),
        cmocka_unit_test(results_are_bit_identical_for_any_number_of_threads),
        cmocka_unit_test(animators_that_share_a_definition_are_cloned_edited_and_destroyed_on_any_thread),
        cmocka_unit_test(an_animator_listed_twice_is_refused_before_any_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
