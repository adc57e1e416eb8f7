/* States, clocks and events, on one node that the clips "A" and "B" move along x from 0 to 1 and from 10 to 11. */
#include "support/test.h"

#include <sinew/sinew.h>

static sinew_clip *slide(const sinew_rig *rig, const char *name, float from, float length) {
    const float times[] = {0, length};
    const float values[] = {from, 0, 0, from + 1, 0, 0};
    const sinew_event_desc step = {sizeof step, length / 4, "step", 7, "left", .json = "{\"loud\":true}"};
    const sinew_curve_desc curve = {
        .size = sizeof curve, .name = "Node", .key_count = 2, .times = times, .values = values, .value_count = 6};
    sinew_clip *clip = NULL;
    assert_ok(sinew_clip_create(rig,
                                SINEW_WITH(sinew_clip_desc, .name = name, .curves = &curve, .curve_count = 1,
                                           .events = &step, .event_count = 1),
                                &clip, &error));
    return clip;
}

/* The states are named after the clips, and there is one boolean, "go". */
static sinew_graph *graph_of(const char *first, const char *second, const sinew_transition_desc *transitions,
                             int count) {
    sinew_graph_builder *builder = NULL;
    sinew_graph *graph = NULL;
    assert_ok(sinew_graph_builder_create(NULL, &builder, &error));
    assert_ok(sinew_graph_add_parameter(
        builder, SINEW_WITH(sinew_parameter_desc, .name = "go", .type = SINEW_PARAMETER_BOOLEAN), &error));
    assert_ok(sinew_graph_add_layer(builder, SINEW_WITH(sinew_layer_desc, .name = "Base"), 1, &error));
    assert_ok(sinew_graph_add_state(builder, SINEW_WITH(sinew_state_desc, .name = first), 1, &error));
    assert_ok(sinew_graph_add_state(builder, SINEW_WITH(sinew_state_desc, .name = second), 1, &error));
    for (int i = 0; i < count; i++)
        assert_ok(sinew_graph_add_transition(builder, &transitions[i], &error));
    assert_ok(sinew_graph_build(builder, &graph, &error));
    sinew_graph_builder_destroy(builder);
    return graph;
}

static sinew_animator *animator_of(float length, const sinew_transition_desc *transitions, int count) {
    sinew_rig *rig = NULL;
    sinew_model *model = NULL;
    sinew_animator *animator = NULL;
    assert_ok(sinew_rig_create(
        SINEW_WITH(sinew_rig_desc, .nodes = SINEW_WITH(sinew_node_desc, .name = "Node", .parent = -1), .node_count = 1),
        &rig, &error));
    const sinew_clip *clips[] = {slide(rig, "A", 0, length), slide(rig, "B", 10, length)};
    sinew_graph *graph = graph_of("A", "B", transitions, count);
    assert_ok(
        sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = rig, .clips = clips, .clip_count = 2), &model, &error));
    assert_ok(sinew_animator_create(model, SINEW_WITH(sinew_animator_options, .graph = graph), &animator, &error));
    sinew_graph_release(graph);
    sinew_model_release(model);
    sinew_clip_release(clips[0]);
    sinew_clip_release(clips[1]);
    sinew_rig_release(rig);
    return animator;
}

static double x_after(sinew_animator *animator, double dt) {
    assert_ok(sinew_animator_update(animator, dt, &error));
    return sinew_animator_pose(animator)->matrices[3];
}

#define TRANSITION(...) ((sinew_transition_desc){.size = sizeof(sinew_transition_desc), __VA_ARGS__})

/* At 0.8 s a loop ends a hair after every fourth update, so each is reached early, and must not be counted early. */
TEST(a_clock_is_exact_to_a_microsecond_after_thirty_days) {
    const sinew_transition_desc cycle[] = {TRANSITION(.from = "A", .to = "B", .exit_time = 1),
                                           TRANSITION(.from = "B", .to = "A", .exit_time = 1)};
    const double length = 0.8F;
    const int updates = 30 * 86400 * 5;
    for (int transitions = 0; transitions <= 2; transitions += 2) {
        sinew_animator *animator = animator_of((float)length, cycle, transitions);
        for (int i = 0; i < updates; i++)
            sinew_animator_advance(animator, 0.2, NULL);
        assert_near(sinew_layer_time(animator, 0), fmod(30 * 86400, length), 1e-6);
        if (!transitions)
            assert_near(sinew_layer_progress(animator, 0) * length, 30 * 86400, 1e-6);
        sinew_animator_destroy(animator);
    }
}

TEST(a_cycle_that_takes_no_time_stops_after_256_transitions) {
    const sinew_transition_desc cycle[] = {TRANSITION(.from = "A", .to = "B", .exit_time = 1, .offset = 1),
                                           TRANSITION(.from = "B", .to = "A", .exit_time = 1, .offset = 1)};
    sinew_animator *animator = animator_of(1, cycle, 2);
    x_after(animator, 5);
    assert_string_equal(sinew_layer_state(animator, 0), "B");
    assert_near(sinew_layer_progress(animator, 0), 1, 0);
    assert_true(sinew_animator_events_overflowed(animator));
    sinew_animator_destroy(animator);
}

TEST(queries_follow_a_fade) {
    sinew_animator *animator = animator_of(2, NULL, 0);
    assert_string_equal(sinew_layer_state(animator, 0), "START");
    assert_near(x_after(animator, 2.5), 0.25, 1e-6);
    assert_near(sinew_layer_progress(animator, 0), 1.25, 1e-12);
    assert_ok(sinew_layer_transition(animator, 0, 1, SINEW_WITH(sinew_play_options, .fade = 2, .offset = 0.5), &error));
    assert_near(x_after(animator, 0.5), 0.75 * 0.5 + 0.25 * 10.75, 1e-5);
    assert_string_equal(sinew_layer_previous_state(animator, 0), "A");
    assert_int_equal(sinew_layer_state_index(animator, 0), 1);
    assert_near(sinew_layer_fade_progress(animator, 0), 0.25, 1e-12);
    assert_near(sinew_layer_time(animator, 0), 1.5, 1e-12);
    sinew_animator_set_paused(animator, true);
    assert_near(x_after(animator, 9), 0.75 * 0.5 + 0.25 * 10.75, 1e-5);
    sinew_animator_reset(animator);
    assert_near(x_after(animator, 1), 0.5, 1e-6);
    sinew_animator_destroy(animator);
}

TEST(events_carry_their_payload_time_and_weight_oldest_state_first) {
    sinew_animator *animator = animator_of(1, &TRANSITION(.from = "A", .to = "B", .exit_time = 0.5, .fade = 1), 1);
    assert_ok(sinew_layer_set_weight(animator, 0, 0.5F, &error));
    assert_ok(sinew_animator_set_speed(animator, 2, &error));
    x_after(animator, 0.7);
    const struct {
        sinew_event_type type;
        const char *state;
        double time, weight;
    } wanted[] = {{SINEW_EVENT_ENTERED, "A", 0, 0.5},
                  {SINEW_EVENT_CLIP, "A", 0.125, 0.5},
                  {SINEW_EVENT_CLIP, "A", 0.625, 0.125},
                  {SINEW_EVENT_ENTERED, "B", 0.25, 0},
                  {SINEW_EVENT_CLIP, "B", 0.375, 0.125}};
    /* An edit, as a host may make in answer to one event, leaves the others readable. */
    assert_ok(sinew_layer_assign(animator, 0, "C", "A", NULL, &error));
    assert_ok(sinew_layer_assign(animator, 0, "D", "A", NULL, &error));
    assert_int_equal(sinew_animator_event_count(animator), 5);
    for (int i = 0; i < 5; i++) {
        const sinew_event *event = sinew_animator_event(animator, i);
        assert_int_equal(event->type, wanted[i].type);
        assert_string_equal(event->state, wanted[i].state);
        assert_near(event->time, wanted[i].time, 1e-6);
        assert_near(event->weight, wanted[i].weight, 1e-6);
    }
    const sinew_event_desc *data = sinew_animator_event(animator, 1)->data;
    assert_near(data->number, 7, 0);
    assert_string_equal(data->string, "left");
    assert_string_equal(data->json, "{\"loud\":true}");
    sinew_animator_destroy(animator);
}

TEST(clip_events_do_not_crowd_out_reports) {
    sinew_animator *animator = animator_of(1, &TRANSITION(.from = "A", .to = "B", .exit_time = 100), 1);
    x_after(animator, 100.1);
    assert_true(sinew_animator_events_overflowed(animator));
    assert_int_equal(sinew_animator_event_count(animator), 34);
    assert_int_equal(sinew_animator_event(animator, 33)->type, SINEW_EVENT_ENTERED);
    sinew_animator_destroy(animator);
}

TEST(swapping_a_graph_or_clip_keeps_what_still_exists) {
    sinew_animator *animator = animator_of(1, NULL, 0);
    assert_ok(sinew_animator_set_parameter(animator, 0, 1, &error));
    assert_ok(sinew_layer_assign(animator, 0, "A", "B", NULL, &error));
    assert_near(x_after(animator, 0.25), 10.25, 1e-6);
    sinew_graph *graph = graph_of("New", "A", NULL, 0);
    assert_ok(sinew_animator_set_graph(animator, graph, &error));
    sinew_graph_release(graph);
    assert_near(x_after(animator, 0.25), 10.5, 1e-6);
    assert_int_equal(sinew_layer_state_index(animator, 0), 1);
    assert_near(sinew_animator_parameter(animator, 0), 1, 0);

    sinew_clip *clip = slide(sinew_animator_pose(animator)->rig, "B", 20, 2);
    assert_ok(sinew_animator_set_clip(animator, clip, &error));
    sinew_clip_release(clip);
    assert_near(x_after(animator, 0.5), 20.75, 1e-5);
    graph = graph_of("B", "Other", NULL, 0);
    assert_ok(sinew_animator_set_graph(animator, graph, &error));
    sinew_graph_release(graph);
    assert_string_equal(sinew_layer_state(animator, 0), "START");
    assert_near(x_after(animator, 0.5), 20.25, 1e-5);
    sinew_animator_destroy(animator);
}

static void keep_verdict(void *user, const sinew_decision *decision) {
    *(sinew_verdict *)user = decision->verdict;
}

static sinew_verdict verdict_after(sinew_animator *animator, double dt) {
    sinew_verdict verdict = SINEW_VERDICT_PAUSED;
    assert_ok(sinew_animator_explain(animator, dt, keep_verdict, &verdict, &error));
    return verdict;
}

TEST(explain_tells_why_a_state_is_stuck) {
    const sinew_condition go = {"go", SINEW_PREDICATE_EQUAL_TO, 1};
    sinew_animator *animator = animator_of(
        1, &TRANSITION(.from = "A", .to = "B", .exit_time = 1.5, .conditions = &go, .condition_count = 1), 1);
    x_after(animator, 0);
    assert_int_equal(verdict_after(animator, 1), SINEW_VERDICT_CONDITION);
    assert_int_equal(verdict_after(animator, 0.5), SINEW_VERDICT_MISSED);
    assert_ok(sinew_animator_set_parameter(animator, 0, 1, &error));
    assert_int_equal(verdict_after(animator, 0.1), SINEW_VERDICT_MISSED);
    assert_ok(sinew_layer_play(animator, 0, 0, &error));
    assert_int_equal(verdict_after(animator, 1), SINEW_VERDICT_WAITING);
    assert_int_equal(verdict_after(animator, 1), SINEW_VERDICT_TAKEN);
    sinew_animator_destroy(animator);
}

TEST(bad_arguments_name_their_cause) {
    sinew_animator *animator = animator_of(1, NULL, 0);
    assert_fails(sinew_layer_assign(animator, 0, "A", "b", NULL, &error), SINEW_ERROR_NOT_FOUND,
                 "no clip named \"b\"; did you mean \"B\"?");
    assert_fails(sinew_layer_play(animator, 0, -1, &error), SINEW_ERROR_ARGUMENT, "did a find call fail?");
    assert_fails(sinew_layer_set_weight(animator, 3, 1, &error), SINEW_ERROR_ARGUMENT, "layer 3 does not exist");
    assert_fails(sinew_layer_set_weight(animator, 0, NAN, &error), SINEW_ERROR_ARGUMENT, "weight is NaN");
    assert_fails(sinew_animator_update(animator, -0.5, &error), SINEW_ERROR_ARGUMENT, "dt is -0.5");
    assert_fails(sinew_animator_set_parameter(animator, 0, 2, &error), SINEW_ERROR_ARGUMENT,
                 "\"go\" takes true or false");
    assert_fails(sinew_layer_transition(animator, 0, 0, &(sinew_play_options){.fade = 1}, &error), SINEW_ERROR_ARGUMENT,
                 "set it to the struct's sizeof");
    assert_fails(sinew_animator_add_layer(animator, "Base", 1, NULL, SINEW_BLEND_ADDITIVE, NULL, &error),
                 SINEW_ERROR_ARGUMENT, "already a layer named \"Base\"");
    assert_fails(sinew_layer_assign(animator, 0, "A", "\x1b[2J\n", NULL, &error), SINEW_ERROR_NOT_FOUND,
                 "\"\\x1b[2J\\x0a\"");
    sinew_animator_destroy(animator);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clock_is_exact_to_a_microsecond_after_thirty_days),
        cmocka_unit_test(a_cycle_that_takes_no_time_stops_after_256_transitions),
        cmocka_unit_test(queries_follow_a_fade),
        cmocka_unit_test(events_carry_their_payload_time_and_weight_oldest_state_first),
        cmocka_unit_test(clip_events_do_not_crowd_out_reports),
        cmocka_unit_test(swapping_a_graph_or_clip_keeps_what_still_exists),
        cmocka_unit_test(explain_tells_why_a_state_is_stuck),
        cmocka_unit_test(bad_arguments_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
