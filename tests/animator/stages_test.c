/* Computing a pose leaves no trace in the state, so it does not matter when, or whether, that is done. */
#include "support/random_character.h"
#include "support/test.h"

static random_character character;

TEST(an_animator_that_is_seldom_posed_ends_the_same) {
    static unsigned char snapshots[2][1 << 17];
    for (uint64_t seed = 1; seed <= 120; seed++) {
        dice d = {NULL, 0, seed};
        sinew_graph *graph = NULL;
        sinew_animator *twins[2] = {NULL, NULL};
        assert_int_equal(make_character(&character, &d, false, NULL), SINEW_OK);
        assert_int_equal(make_graph(&d, character.node_count,
                                    GRAPH_CONDITIONS | GRAPH_EXTRAS | (seed % 2 ? GRAPH_GAME : 0), NULL, &graph),
                         SINEW_OK);
        assert_ok(sinew_animator_create(
            character.model, SINEW_WITH(sinew_animator_options, .graph = graph, .inertial = true), &twins[0], &error));
        assert_ok(sinew_layer_assign_pose(twins[0], 0, "given", &error));
        assert_ok(sinew_animator_clone(twins[0], &twins[1], &error));
        for (int call = 1; call <= 120; call++) {
            /* The inertial transitions that are waiting for a pose pile up in the second twin. */
            const int layer = roll(&d, sinew_animator_layer_count(twins[0]));
            const int states = sinew_graph_state_count(sinew_animator_graph(twins[0]), layer);
            const int state = states ? roll(&d, states) : -1;
            const sinew_play_options cut = {sizeof cut, roll_between(&d, 0.05, 1), .inertial = true};
            const double dt = roll_between(&d, 0, 0.5);
            const int kind = roll(&d, 4);
            dice again = d;
            for (int i = 0; i < 2; i++) {
                if (kind == 0)
                    random_call(twins[i], i ? &again : &d, false, seed % 2);
                else if (kind == 1)
                    sinew_layer_transition(twins[i], layer, state, &cut, NULL);
                else
                    assert_ok(sinew_animator_advance(twins[i], dt, &error));
            }
            sinew_animator_evaluate(twins[0]);
            if (call % 20 == 10) {
                sinew_animator *clone = NULL;
                assert_ok(sinew_animator_clone(twins[1], &clone, &error));
                sinew_animator_destroy(twins[1]);
                twins[1] = clone;
            }
            for (int i = 0; call % 20 == 0 && i < 2; i++)
                assert_ok(sinew_animator_save(twins[i], snapshots[i], sizeof *snapshots, &error));
            assert_memory_equal(snapshots[0], snapshots[1], sinew_animator_snapshot_size(twins[0]));
            assert_true(results_sound(twins[0]));
        }
        assert_ok(sinew_animator_restore(twins[0], snapshots[1], sizeof *snapshots, &error));
        sinew_animator_destroy(twins[0]);
        sinew_animator_destroy(twins[1]);
        sinew_graph_release(graph);
        sinew_model_release(character.model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_animator_that_is_seldom_posed_ends_the_same)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
