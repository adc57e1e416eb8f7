/* An animator that is left alone coasts. Its twin is disturbed before every update, by a call that changes nothing. */
#include "crowd/twins.h"
#include "support/random_character.h"

#include <sinew/io.h>

static void advance_twins(sinew_animator *twins[2], double dt) {
    sinew_animator_set_seed(twins[1], sinew_animator_seed(twins[1]));
    for (int i = 0; i < 2; i++)
        assert_ok(sinew_animator_advance(twins[i], dt, &error));
    assert_twins(twins[0], twins[1]);
}

static void play_twins(uint64_t seed) {
    static random_character character;
    dice d = {.seed = seed};
    sinew_graph *graph = NULL;
    sinew_animator *twins[2] = {NULL, NULL};
    const unsigned features =
        GRAPH_CONDITIONS | GRAPH_CUTS | (seed % 4 ? GRAPH_EXTRAS : 0) | (seed % 2 ? GRAPH_GAME : 0);
    assert_int_equal(make_character(&character, &d, false, NULL), SINEW_OK);
    assert_int_equal(make_graph(&d, character.node_count, features, NULL, &graph), SINEW_OK);
    assert_ok(
        sinew_animator_create(character.model, SINEW_WITH(sinew_animator_options, .graph = graph), &twins[0], &error));
    assert_ok(sinew_animator_clone(twins[0], &twins[1], &error));
    for (int frame = 0; frame < 400; frame++) {
        if (!roll(&d, 25)) {
            dice same = d;
            random_call(twins[0], &same, false, true);
            random_call(twins[1], &d, false, true);
        }
        advance_twins(twins, roll(&d, 8) ? 1.0 / 60 : roll(&d, 8) * 0.025);
    }
    sinew_animator_destroy(twins[0]);
    sinew_animator_destroy(twins[1]);
    sinew_graph_release(graph);
    sinew_model_release(character.model);
}

TEST(coasting_changes_no_bit_of_a_state_and_no_event) {
    for (uint64_t seed = 1; seed <= 60; seed++)
        play_twins(seed);
}

TEST(coasting_stops_for_events_in_any_playback_and_for_parameters_that_change_by_themselves) {
    static const char text[] =
        "{\"parameters\": {\"held\": {\"type\": \"TRIGGER\"}, \"unread\": {\"type\": \"FLOAT\", \"smoothing\": 0.3}},"
        " \"events\": {\"Walk\": [{\"name\": \"a\", \"time\": 0.5}, {\"name\": \"b\", \"time\": 0.7}]},"
        " \"layers\": [{\"name\": \"Base\"}, {\"name\": \"Top\", \"states\": [{\"name\": \"Idle\"}, {\"name\": "
        "\"Run\"}],"
        "  \"transitions\": [{\"from\": \"START\", \"to\": \"Idle\"}, {\"from\": \"Run\", \"to\": \"Idle\", "
        "\"conditions\":"
        "   [{\"parameterName\": \"held\", \"predicate\": \"EQUAL_TO\", \"value\": false}]}]}]}";
    sinew_model *model = NULL;
    sinew_graph *graph = NULL;
    sinew_animator *twins[2] = {NULL, NULL};
    assert_ok(sinew_model_load(SOURCE_DIR "/examples/character.glb", NULL, &model, &error));
    assert_ok(sinew_graph_load_memory(text, sizeof text - 1, NULL, NULL, &graph, &error));
    for (int i = 0; i < 2; i++)
        assert_ok(sinew_animator_create(model, SINEW_WITH(sinew_animator_options, .graph = graph), &twins[i], &error));
    const int walk = sinew_animator_find_clip(twins[0], "Walk", NULL);
    for (int frame = 0; frame < 120 * (SINEW_PLAYBACK_LOOP_PINGPONG + 1); frame++) {
        for (int i = 0; i < 2; i++) {
            if (frame % 120 == 0)
                assert_ok(sinew_layer_play_clip(twins[i], 0, walk, (sinew_playback)(frame / 120), 1, NULL, &error));
            if (frame % 120 == 30)
                assert_ok(sinew_animator_set_parameter(twins[i], 1, frame, &error));
            if (frame % 120 == 60)
                assert_ok(sinew_layer_transition(twins[i], 1, 1, NULL, &error));
            if (frame % 120 >= 60 && frame % 120 < 65)
                assert_ok(sinew_animator_set_trigger(twins[i], 0, true, &error));
        }
        advance_twins(twins, 1.0 / 60);
    }
    sinew_animator_destroy(twins[0]);
    sinew_animator_destroy(twins[1]);
    sinew_graph_release(graph);
    sinew_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coasting_changes_no_bit_of_a_state_and_no_event),
        cmocka_unit_test(coasting_stops_for_events_in_any_playback_and_for_parameters_that_change_by_themselves)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
