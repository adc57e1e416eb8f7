/* Random springs on random characters, among all other calls. */
#include "support/random_springs.h"
#include "support/test.h"

enum {
    SEEDS = 40
};

TEST(results_stay_finite_and_every_state_restores) {
    static random_character character;
    static unsigned char snapshot[1 << 17];
    int swinging = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        dice d = {NULL, 0, seed};
        sinew_graph *graph = NULL;
        sinew_animator *animator = NULL;
        const sinew_simd simd = seed % 4 ? SINEW_SIMD_BEST : SINEW_SIMD_SCALAR;
        assert_int_equal(make_character(&character, &d, false, NULL), SINEW_OK);
        assert_int_equal(make_graph(&d, character.node_count, GRAPH_CONDITIONS | GRAPH_EXTRAS, NULL, &graph), SINEW_OK);
        assert_ok(sinew_animator_create(
            character.model, SINEW_WITH(sinew_animator_options, .graph = graph, .simd = simd), &animator, &error));
        for (int call = 0; call < 100; call++) {
            if (roll(&d, 2))
                random_springs_call(animator, &d);
            else
                random_call(animator, &d, true, true);
            assert_ok(sinew_animator_update(animator, roll_between(&d, 0, 0.05), &error));
            assert_true(results_sound(animator));
            assert_ok(sinew_animator_save(animator, snapshot, sizeof snapshot, &error));
            assert_ok(sinew_animator_restore(animator, snapshot, sizeof snapshot, &error));
            swinging += sinew_springs_weight(animator, 0) > 0;
        }
        sinew_animator_destroy(animator);
        sinew_graph_release(graph);
        sinew_model_release(character.model);
    }
    assert_true(swinging > 20 * SEEDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(results_stay_finite_and_every_state_restores)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
