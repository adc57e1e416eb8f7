/* A throttled character beside a twin that is updated in every frame. */
#include "support/random_character.h"
#include "support/test.h"

#include <sinew/throttle.h>

#define DT (1.0 / 60)

static void assert_twins(const sinew_animator *got, const sinew_animator *want) {
    static unsigned char snapshots[2][1 << 16];
    assert_ok(sinew_animator_save(got, snapshots[0], sizeof *snapshots, &error));
    assert_ok(sinew_animator_save(want, snapshots[1], sizeof *snapshots, &error));
    assert_int_equal(memcmp(snapshots[0], snapshots[1], sinew_animator_snapshot_size(want)), 0);
    float moves[2][4];
    sinew_animator_root_delta(got, moves[0], moves[0] + 3);
    sinew_animator_root_delta(want, moves[1], moves[1] + 3);
    assert_memory_equal(moves[0], moves[1], sizeof *moves);
    assert_int_equal(sinew_animator_event_count(got), sinew_animator_event_count(want));
    for (int i = 0; i < sinew_animator_event_count(want); i++) {
        const sinew_event *a = sinew_animator_event(got, i), *b = sinew_animator_event(want, i);
        assert_true(a->type == b->type && a->layer == b->layer && a->time == b->time && a->weight == b->weight);
    }
}

TEST(random_graphs_keep_their_states_events_and_root_motion) {
    static random_character character;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        dice d = {.seed = seed};
        sinew_graph *graph = NULL;
        sinew_animator *member = NULL, *twin = NULL;
        sinew_throttle *throttle = NULL;
        assert_int_equal(make_character(&character, &d, false, NULL), SINEW_OK);
        assert_int_equal(make_graph(&d, character.node_count, GRAPH_CONDITIONS | GRAPH_CUTS | GRAPH_EXTRAS | GRAPH_GAME,
                                    NULL, &graph),
                         SINEW_OK);
        assert_ok(sinew_animator_create(character.model, SINEW_WITH(sinew_animator_options, .graph = graph), &member,
                                        &error));
        assert_ok(sinew_animator_clone(member, &twin, &error));
        assert_ok(sinew_throttle_create(character.model, 1, NULL, &throttle, &error));
        const float importance = 1 / (float)(1 + seed % 12);
        for (int frame = 0; frame < 90; frame++) {
            if (frame % 9 == 0) {
                const int parameter = roll(&d, 5), value = roll(&d, 2);
                sinew_animator_set_parameter(member, parameter, value, NULL);
                sinew_animator_set_parameter(twin, parameter, value, NULL);
            }
            assert_ok(sinew_throttle_update(
                throttle,
                SINEW_WITH(sinew_throttle_frame, .animators = &member, .importances = &importance, .count = 1), 2 * DT,
                &error));
            assert_ok(sinew_animator_update(twin, 2 * DT, &error));
            assert_twins(member, twin);
            assert_true(results_sound(member));
        }
        sinew_throttle_destroy(throttle);
        sinew_animator_destroy(member);
        sinew_animator_destroy(twin);
        sinew_graph_release(graph);
        sinew_model_release(character.model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_graphs_keep_their_states_events_and_root_motion)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
