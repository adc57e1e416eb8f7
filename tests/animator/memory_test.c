/* When an animator allocates, and what a failure leaves behind. */
#include "support/random_character.h"
#include "support/test.h"

static random_character character;

static sinew_status create(dice *d, counted_memory *memory, sinew_animator **animator) {
    const sinew_allocator allocator = counted_allocator(memory);
    sinew_graph *graph = NULL;
    sinew_status status = make_character(&character, d, false, &allocator);
    if (!status)
        status = make_graph(d, character.node_count, GRAPH_CONDITIONS | GRAPH_CUTS | GRAPH_EXTRAS | GRAPH_GAME,
                            &allocator, &graph);
    if (!status)
        status = sinew_animator_create(
            character.model, SINEW_WITH(sinew_animator_options, .graph = graph, .inertial = true), animator, NULL);
    sinew_graph_release(graph);
    sinew_model_release(character.model);
    return status;
}

TEST(playing_allocates_nothing) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        dice d = {NULL, 0, seed};
        counted_memory memory = {0};
        sinew_animator *animator = NULL;
        sinew_mask *mask = NULL;
        static unsigned char snapshot[1 << 16];
        assert_int_equal(create(&d, &memory, &animator), SINEW_OK);
        assert_ok(sinew_mask_create_subtree(sinew_animator_pose(animator)->rig, "n1", &mask, &error));
        const size_t requests = memory.requests;
        assert_ok(sinew_animator_save(animator, snapshot, sizeof snapshot, &error));
        assert_ok(sinew_layer_set_mask(animator, 0, mask, &error));
        for (int call = 0; call < 200; call++)
            random_call(animator, &d, false, false);
        assert_ok(sinew_animator_restore(animator, snapshot, sizeof snapshot, &error));
        assert_int_equal(memory.requests, requests);
        sinew_mask_release(mask);
        sinew_animator_destroy(animator);
        assert_int_equal(memory.live_bytes, 0);
    }
}

/* Returns whether the failure was reached. */
static bool run_failing(uint64_t seed, size_t fail_at) {
    static unsigned char before[1 << 16];
    static unsigned char after[sizeof before];
    dice d = {NULL, 0, seed};
    counted_memory memory = {.fail_at = fail_at};
    sinew_animator *animator = NULL;
    sinew_animator *clone = NULL;
    sinew_status status = create(&d, &memory, &animator);
    for (int call = 0; memory.requests < fail_at && call < 80; call++) {
        assert_ok(sinew_animator_save(animator, before, sizeof before, &error));
        status = call ? random_call(animator, &d, false, true) : sinew_animator_clone(animator, &clone, NULL);
        assert_ok(sinew_animator_save(animator, after, sizeof after, &error));
        if (status)
            assert_memory_equal(before, after, sinew_animator_snapshot_size(animator));
    }
    const bool reached = memory.requests >= fail_at;
    if (reached)
        assert_int_equal(status, SINEW_ERROR_MEMORY);
    if (animator) {
        assert_ok(sinew_animator_update(animator, 0.1, &error));
        assert_true(results_sound(animator));
    }
    sinew_animator_destroy(animator);
    sinew_animator_destroy(clone);
    assert_int_equal(memory.live_bytes, 0);
    return reached;
}

TEST(every_allocation_may_fail_and_changes_nothing) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        size_t fail_at = 1;
        while (run_failing(seed, fail_at))
            fail_at++;
        assert_true(fail_at > 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(playing_allocates_nothing),
        cmocka_unit_test(every_allocation_may_fail_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
