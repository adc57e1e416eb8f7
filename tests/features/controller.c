/* What only C can reach of a game's graph: the builder's refusals, edits, a full event list, and looking without an
 * update. */
#include "features/kit.h"

static const sinew_condition attacking[] = {{"attack", SINEW_PREDICATE_EQUAL_TO, 1}};

static void make_fighter(void) {
    node("body", NULL, ZERO);
    clip("Idle", 1);
    MOVE("body", ZERO, V(1, 0, 0));
    clip("Bow_Idle", 2);
    MOVE("body", ZERO, V(0, 1, 0));
    clip("Swing", 1);
    MOVE("body", ZERO, V(0, 0, 1));
    event("whoosh", 0.1);
    span("hit", 0.2, 0.6);
    ADD(parameter, .name = "attack", .type = SINEW_PARAMETER_TRIGGER, .lapse = 0.25);
    ADD(clip_set, .name = "bow", .swaps = &(sinew_clip_swap){"Idle", "Bow_Idle"}, .swap_count = 1);
    playing("Idle");
    ADD(group, .name = "Attacks", .tags = (const char *[]){"busy"}, .tag_count = 1);
    STATE(1, .name = "Swing", .once = true, .group = "Attacks");
    ADD(transition, .from = "Idle", .to = "Attacks", .window = {0.5, 0.7}, .conditions = attacking,
        .condition_count = 1);
}

static void note_verdict(void *user, const sinew_decision *decision) {
    *(sinew_verdict *)user = decision->verdict;
}

static sinew_verdict verdict_now(const sinew_animator *a) {
    sinew_verdict verdict = SINEW_VERDICT_TAKEN;
    sinew_animator_inspect(a, note_verdict, &verdict);
    return verdict;
}

FEATURE(a_buffered_trigger_fires_as_the_window_opens_unless_it_has_lapsed) {
    make_fighter();
    sinew_animator *a = start();
    update(a, 0.2);
    set(a, "attack", 1);
    assert_int_equal(verdict_now(a), SINEW_VERDICT_WINDOW);
    update(a, 0.4);
    assert_int_equal(verdict_now(a), SINEW_VERDICT_CONDITION);
    set(a, "attack", 1);
    assert_int_equal(verdict_now(a), SINEW_VERDICT_READY);
    assert_string_equal(sinew_layer_state(a, 0), "Idle");

    go(a, 0, "Idle", 0, false);
    update(a, 0.25);
    set(a, "attack", 1);
    update(a, 0.4);
    assert_near(first_event(a, SINEW_EVENT_ENTERED)->time, 0.25, 1e-6);
    assert_true(sinew_layer_is_in(a, 0, sinew_animator_find_tag(a, "busy", NULL)));
    assert_true(sinew_layer_is_in(a, 0, sinew_animator_find_tag(a, "Attacks", NULL)));
}

FEATURE(a_clip_set_is_state_that_clones_do_not_share_and_snapshots_restore) {
    static unsigned char snapshot[4096];
    make_fighter();
    sinew_animator *a = start();
    sinew_animator *other = NULL;
    update(a, 0.25);
    assert_ok(sinew_animator_save(a, snapshot, sizeof snapshot, &error));
    assert_ok(sinew_animator_clone(a, &other, &error));
    assert_ok(sinew_animator_set_clip_set(a, 0, SINEW_WITH(sinew_play_options, .fade = 0.4), &error));
    update(a, 0.2);
    assert_vec(place(a, "body"), V(0.175, 0.175, 0), 1e-6);
    assert_null(first_event(a, SINEW_EVENT_ENTERED));
    assert_int_equal(sinew_layer_state_index(a, 0), 0);
    assert_ptr_equal(sinew_animator_graph(a), sinew_animator_graph(other));
    assert_int_equal(sinew_animator_clip_set(other), -1);
    sinew_animator_destroy(other);

    assert_ok(sinew_layer_assign(a, 0, "More", "Swing", NULL, &error));
    update(a, 0.3);
    assert_vec(place(a, "body"), V(0, 0.5, 0), 1e-6);

    sinew_animator *fresh = start();
    assert_ok(sinew_animator_set_clip_set(fresh, 0, NULL, &error));
    assert_ok(sinew_animator_restore(fresh, snapshot, sizeof snapshot, &error));
    assert_int_equal(sinew_animator_clip_set(fresh), -1);
    assert_vec(place(fresh, "body"), V(0.25, 0, 0), 1e-6);
}

FEATURE(a_span_ends_though_its_state_is_edited_away) {
    make_fighter();
    sinew_animator *a = start();
    go(a, 0, "Swing", 0, false);
    update(a, 0.3);
    assert_ok(sinew_layer_assign(a, 0, "More", "Idle", NULL, &error));
    update(a, 0.1);
    assert_int_equal(sinew_animator_event_count(a), 0);
    assert_ok(sinew_layer_assign(a, 0, "Swing", "Idle", NULL, &error));
    update(a, 0);
    assert_string_equal(first_event(a, SINEW_EVENT_ENDED)->data->name, "hit");
    assert_int_equal(sinew_layer_open_events(a, 0, NULL, 0), 0);
}

FEATURE(an_edge_that_finds_no_room_fires_later) {
    make_fighter();
    sinew_animator *a = start_with((sinew_animator_options){.event_capacity = 1});
    play(a, "Swing", SINEW_PLAYBACK_LOOP_FORWARD);
    update(a, 1e9 + 0.3);
    assert_true(sinew_animator_events_overflowed(a));
    assert_string_equal(first_event(a, SINEW_EVENT_CLIP)->data->name, "hit");
    assert_non_null(first_event(a, SINEW_EVENT_ENDED));
    update(a, 0);
    assert_string_equal(first_event(a, SINEW_EVENT_CLIP)->data->name, "hit");
    update(a, 0.5);
    assert_near(first_event(a, SINEW_EVENT_ENDED)->time, 0.3, 1e-5);
}

FEATURE(the_graph_s_events_replace_a_clip_s_own_while_it_is_in_use) {
    make_fighter();
    sinew_animator *a = start();
    sinew_graph *plain = sinew_graph_retain(sinew_animator_graph(a));
    const sinew_clip *swing = clip_of(a, "Swing");
    ADD(clip_events, .clip = "Swing", .events = SINEW_WITH(sinew_event_desc, .name = "shout", .time = 0.5),
        .event_count = 1);
    sinew_graph *loud = NULL;
    assert_ok(sinew_graph_build(builder(), &loud, &error));
    assert_ok(sinew_animator_set_graph(a, loud, &error));
    assert_ok(sinew_animator_set_clip(a, swing, &error));
    assert_string_equal(sinew_clip_event(clip_of(a, "Swing"), 0)->name, "shout");
    assert_ok(sinew_animator_set_graph(a, plain, &error));
    assert_string_equal(sinew_clip_event(clip_of(a, "Swing"), 0)->name, "whoosh");
    sinew_graph_release(plain);
    sinew_graph_release(loud);
}

#define REFUSED(kind, words, ...)                                                                         \
    assert_fails(sinew_graph_add_##kind(builder(), SINEW_WITH(sinew_##kind##_desc, __VA_ARGS__), &error), \
                 SINEW_ERROR_ARGUMENT, words)
#define REFUSED_STATE(words, ...)                                                                        \
    assert_fails(sinew_graph_add_state(builder(), SINEW_WITH(sinew_state_desc, __VA_ARGS__), 1, &error), \
                 SINEW_ERROR_ARGUMENT, words)

FEATURE(the_builder_names_what_is_wrong) {
    make_fighter();
    REFUSED(parameter, "cannot lapse", .name = "x", .lapse = 1);
    REFUSED(parameter, "cannot be smoothed", .name = "x", .type = SINEW_PARAMETER_BOOLEAN, .smoothing = 1);
    REFUSED(transition, "not both", .from = "Idle", .to = "Swing", .window = {0, 1}, .exit_time = 1);
    REFUSED(transition, "from 0 to 1", .from = "Idle", .to = "Swing", .window = {0.5, 1.5});
    REFUSED(transition, "not in it", .from = "START", .to = "Idle", .group = "Attacks");
    REFUSED(transition, "not a group", .from = "Idle", .to = "Swing", .on_exit = true);
    REFUSED(group, "cannot both", .name = "Idle");
    REFUSED(clip_events, "not after its start", .clip = "Idle", .event_count = 1,
            .events = SINEW_WITH(sinew_event_desc, .name = "x", .time = 0.5, .end_time = 0.2));
    REFUSED_STATE("cannot both", .name = "Attacks");
    REFUSED_STATE("is a trigger", .name = "x", .speed_parameter = "attack");
    REFUSED_STATE("above 0", .name = "x", .variations = &(sinew_variation){"Idle", 0}, .variation_count = 1);
    assert_fails(sinew_graph_add_transition(builder(),
                                            SINEW_WITH(sinew_transition_desc, .from = "Idle", .to = "Atacks"), &error),
                 SINEW_ERROR_NOT_FOUND, "did you mean \"Attacks\"");
    ADD(group, .name = "Hollow");
    sinew_graph *graph = NULL;
    assert_fails(sinew_graph_build(builder(), &graph, &error), SINEW_ERROR_ARGUMENT, "group \"Hollow\" has no states");
}

int controller_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffered_trigger_fires_as_the_window_opens_unless_it_has_lapsed),
        cmocka_unit_test(a_clip_set_is_state_that_clones_do_not_share_and_snapshots_restore),
        cmocka_unit_test(a_span_ends_though_its_state_is_edited_away),
        cmocka_unit_test(an_edge_that_finds_no_room_fires_later),
        cmocka_unit_test(the_graph_s_events_replace_a_clip_s_own_while_it_is_in_use),
        cmocka_unit_test(the_builder_names_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
