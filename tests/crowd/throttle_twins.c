/* A throttled character beside a twin that is updated in every frame. */
#include "crowd/twins.h"
#include "support/random_character.h"

#include <sinew/throttle.h>

#define DT (1.0 / 60)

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

/* The member is left to coast in one throttle, and disturbed before every frame in the other. */
TEST(a_coasting_member_is_foreseen_where_a_whole_update_would_put_it) {
    static random_character character;
    for (uint64_t seed = 1; seed <= 80; seed++) {
        dice d = {.seed = seed};
        sinew_graph *graph = NULL;
        sinew_animator *members[2] = {NULL, NULL};
        sinew_throttle *throttles[2] = {NULL, NULL};
        assert_int_equal(make_character(&character, &d, true, NULL), SINEW_OK);
        assert_int_equal(make_graph(&d, character.node_count, GRAPH_CONDITIONS | GRAPH_EXTRAS, NULL, &graph), SINEW_OK);
        for (int i = 0; i < 2; i++) {
            assert_ok(sinew_animator_create(character.model, SINEW_WITH(sinew_animator_options, .graph = graph),
                                            &members[i], &error));
            assert_ok(sinew_throttle_create(character.model, 1, NULL, &throttles[i], &error));
        }
        const float importance = 1 / (float)(2 + seed % 12);
        for (int frame = 0; frame < 120; frame++) {
            /* An update that expires a trigger does not lead to coasting. */
            assert_ok(sinew_animator_set_trigger(members[1], 4, true, &error));
            assert_ok(sinew_animator_set_parameter(members[1], 4, 0, &error));
            for (int i = 0; i < 2; i++)
                assert_ok(sinew_throttle_update(
                    throttles[i],
                    SINEW_WITH(sinew_throttle_frame, .animators = &members[i], .importances = &importance, .count = 1),
                    2 * DT, &error));
            const float *got = sinew_animator_pose(members[0])->matrices,
                        *want = sinew_animator_pose(members[1])->matrices;
            for (int k = 0; k < 12 * character.node_count; k++)
                assert_near(got[k], want[k], 1e-5);
        }
        for (int i = 0; i < 2; i++) {
            sinew_throttle_destroy(throttles[i]);
            sinew_animator_destroy(members[i]);
        }
        sinew_graph_release(graph);
        sinew_model_release(character.model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_keep_their_states_events_and_root_motion),
        cmocka_unit_test(a_coasting_member_is_foreseen_where_a_whole_update_would_put_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
