/* Why a layer is not going to a state, in words. */
#include "support/test.h"

#include <sinew/debug.h>
#include <sinew/graph_io.h>
#include <sinew/io.h>
#include <sinew/sinew.h>

static sinew_animator *animator;

static int create(void **state) {
    (void)state;
    sinew_model *model;
    sinew_graph *graph;
    assert_ok(sinew_model_load(SOURCE_DIR "/examples/character.glb", NULL, &model, &error));
    assert_ok(sinew_graph_load(SOURCE_DIR "/tests/support/fighter.graph.json", NULL, NULL, &graph, &error));
    assert_ok(sinew_animator_create(model, SINEW_WITH(sinew_animator_options, .graph = graph), &animator, &error));
    sinew_graph_release(graph);
    sinew_model_release(model);
    return 0;
}

static int destroy(void **state) {
    (void)state;
    sinew_animator_destroy(animator);
    return 0;
}

static void set(const char *parameter, double value) {
    assert_ok(sinew_animator_set_parameter(animator, sinew_animator_find_parameter(animator, parameter, NULL), value,
                                           &error));
}

static void pass(double dt) {
    assert_ok(sinew_animator_advance(animator, dt, &error));
}

static void go(const char *state, double fade) {
    assert_ok(sinew_layer_transition(animator, 0, sinew_layer_find_state(animator, 0, state, NULL),
                                     SINEW_WITH(sinew_play_options, .fade = fade), &error));
}

#define assert_why(state, words) assert_string_equal(sinew_layer_why(animator, 0, state).text, words)

TEST(a_condition_is_given_with_its_value_and_asking_changes_nothing) {
    assert_why("Go", "the layer has not started: an update takes it to \"Idle\"");
    pass(0);
    assert_why("Idle", "the layer is in \"Idle\" already");
    assert_why("Go", "\"Idle\" to \"Go\": it needs speed > 0.5, and speed is 0 (it takes 0.2 s to reach a new value)");
    set("speed", 0.49999997);
    pass(1);
    assert_non_null(strstr(sinew_layer_why(animator, 0, "Go").text, "speed is just under 0.5"));
    set("hit", 1);
    unsigned char before[4096], after[4096];
    assert_ok(sinew_animator_save(animator, before, sizeof before, &error));
    assert_why("Hurt", "\"ANY\" to \"Hurt\": it is the first candidate that is open, so the next update takes it");
    assert_ok(sinew_animator_save(animator, after, sizeof after, &error));
    assert_memory_equal(before, after, sinew_animator_snapshot_size(animator));
    set("attack", 1);
    assert_why("Hurt", "\"ANY\" to \"Hurt\": an earlier candidate goes first");
    sinew_animator_set_paused(animator, true);
    assert_why("Hurt", "\"ANY\" to \"Hurt\": the animator is paused");
}

TEST(a_window_and_a_lapse_are_told_of) {
    go("First", 0);
    assert_why("Second",
               "\"First\" to \"Second\": it needs attack == true, and attack is false (it lapses 0.15 s after "
               "it is set)");
    set("attack", 1);
    assert_why("Second", "\"First\" to \"Second\": its window of 0.5 to 0.75 is still to come; the progress is 0, and "
                         "the trigger attack will have lapsed by then");
    pass(0.3);
    set("attack", 1);
    assert_why("Second", "\"First\" to \"Second\": its window of 0.5 to 0.75 is still to come; the progress is 0.375");
    set("attack", 0);
    pass(0.34);
    assert_why("Second", "\"First\" to \"Second\": its window of 0.5 to 0.75 has passed, and will not come again; the "
                         "progress is 0.8");
}

TEST(a_fade_holds_back_all_but_an_interrupt) {
    go("Go", 0);
    go("Idle", 1);
    set("speed", 1);
    pass(0.5);
    assert_why("Go", "\"Idle\" to \"Go\": a fade is running, whose \"interruptionSource\" leaves it out, and it lacks "
                     "\"interrupt\"");
    set("hit", 1);
    assert_non_null(strstr(sinew_layer_why(animator, 0, "Hurt").text, "takes it; it may interrupt any fade"));
}

TEST(routing_says_where_it_goes_and_what_the_other_way_needs) {
    pass(0);
    set("attack", 1);
    const char *ready = "\"Idle\" to \"Attack\": it is the first candidate that is open, so the next update takes it; "
                        "it goes on to \"First\"";
    assert_why("Attack", ready);
    assert_why("First", ready);
    assert_string_equal(sinew_layer_why(animator, 0, "Sweep").text + strlen(ready),
                        ", as the way on to \"Sweep\" needs low == true, and low is false");
    pass(0.2);
    assert_why("Attack", "the layer is in \"Attack\" already");
    assert_why("Go", "\"ANY\" to \"END\": its exit time of 1 is still to come; the progress is 0.25; it would go on to "
                     "\"Idle\", as the way on to \"Go\" needs coins > 123456789, and coins is 0");
}

TEST(without_a_transition_it_says_where_there_is_one) {
    pass(0);
    assert_why("Alone", "no transition leads from \"Idle\" to \"Alone\", nor from anywhere else");
    go("Hurt", 0);
    assert_why("Go", "no transition leads from \"Hurt\" to \"Go\"; the ways there are from \"Attack\", \"Idle\"");
    assert_ok(sinew_layer_play_clip(animator, 0, 1, SINEW_PLAYBACK_LOOP_FORWARD, 1, NULL, &error));
    assert_why("Attack", "no transition leads from \"Walk\" to \"Attack\", as only those from ANY leave a clip that is "
                         "played directly; the ways there are from \"Idle\"");
}

TEST(a_wrong_argument_is_a_reason_too) {
    assert_non_null(strstr(sinew_layer_why(animator, 0, "Atack").text, "did you mean \"Attack\"?"));
    assert_non_null(strstr(sinew_layer_why(animator, 0, "a\nb").text, "a\\x0ab"));
    assert_non_null(strstr(sinew_layer_why(animator, 0, NULL).text, "NULL"));
    assert_non_null(strstr(sinew_layer_why(animator, 3, "Go").text, "layer 3"));
    assert_string_equal(sinew_layer_why(NULL, 0, "Go").text, "the animator is NULL");
    assert_string_equal(sinew_decision_reason(animator, NULL).text, "");
    assert_string_equal(sinew_decision_reason(animator, &(sinew_decision){.transition = 99}).text, "");
    assert_string_equal(sinew_condition_text(NULL, NULL).text, "");
}

#define WITH_ANIMATOR(test) cmocka_unit_test_setup_teardown(test, create, destroy)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ANIMATOR(a_condition_is_given_with_its_value_and_asking_changes_nothing),
        WITH_ANIMATOR(a_window_and_a_lapse_are_told_of),
        WITH_ANIMATOR(a_fade_holds_back_all_but_an_interrupt),
        WITH_ANIMATOR(routing_says_where_it_goes_and_what_the_other_way_needs),
        WITH_ANIMATOR(without_a_transition_it_says_where_there_is_one),
        WITH_ANIMATOR(a_wrong_argument_is_a_reason_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
