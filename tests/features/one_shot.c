#include "features/kit.h"

/* The graph raises the hand and the foot along Y; each one-shot holds the hand on an axis of its own. */
static sinew_animator *start_fighter(void) {
    node("hand", NULL, ZERO);
    node("foot", NULL, ZERO);
    clip("Idle", 4);
    MOVE("hand", ZERO, V(0, 4, 0));
    MOVE("foot", ZERO, V(0, 4, 0));
    clip("Swing", 1);
    MOVE("hand", V(1, 0, 0));
    TURN("hand", V(1, 0, 0));
    event("hit", 0.5);
    clip("Stab", 1);
    MOVE("hand", V(0, 0, 1));
    clip("Long", 600);
    MOVE("hand", V(1, 0, 0));
    playing("Idle");
    STATE(1, .name = "Later", .clip = "Idle");
    ADD(transition, .from = "Idle", .to = "Later", .exit_time = 0.75);
    return start();
}

FEATURE(it_fades_in_and_out_over_a_graph_that_keeps_running) {
    sinew_animator *a = start_fighter();
    shoot(a, 0, "Swing", 0.25, 0.5);
    static const double weights[] = {0.5, 1, 1, 1, 0.75, 0.5, 0.25, 0, 0};
    for (int i = 0; i < COUNT(weights); i++) {
        const double t = (i + 1) / 8.0;
        update(a, 0.125);
        assert_vec(place(a, "hand"), V(weights[i], t * (1 - weights[i]), 0), 1e-6);
        assert_vec(place(a, "foot"), V(0, t, 0), 1e-6);
        assert_int_equal(sinew_layer_one_shot(a, 0), t < 1 ? 1 : -1);
        assert_int_equal(first_event(a, SINEW_EVENT_FINISHED) != NULL, t == 1);
        if (weights[i] == 0.5)
            assert_axes(posed(a, "hand"), rotation(V(0.5, 0, 0)));
    }
}

FEATURE(the_graph_takes_its_transitions_beneath) {
    sinew_animator *a = start_fighter();
    update(a, 2.75);
    shoot(a, 0, "Swing", 0, 0);
    update(a, 0.5);
    assert_string_equal(sinew_layer_state(a, 0), "Later");
    assert_vec(place(a, "hand"), V(1, 0, 0), 1e-6);
    assert_vec(place(a, "foot"), V(0, 0.25, 0), 1e-6);
}

FEATURE(its_events_have_their_time_and_weight_in_one_long_update) {
    sinew_animator *a = start_fighter();
    assert_ok(sinew_layer_play_one_shot(a, 0, 1, 2, 0.1, 0.4, &error));
    update(a, 2);
    assert_int_equal(sinew_animator_event_count(a), 2);
    assert_near(first_event(a, SINEW_EVENT_CLIP)->time, 0.25, 1e-6);
    assert_near(first_event(a, SINEW_EVENT_CLIP)->weight, 0.25 / 0.4, 1e-6);
    assert_near(first_event(a, SINEW_EVENT_FINISHED)->time, 0.5, 1e-6);
    assert_string_equal(first_event(a, SINEW_EVENT_FINISHED)->state, "Swing");
}

FEATURE(fades_that_overlap_meet_below_full_weight) {
    sinew_animator *a = start_fighter();
    shoot(a, 0, "Swing", 1, 3);
    update(a, 0.125);
    assert_near(place(a, "hand").x, 0.125, 1e-6);
    update(a, 0.5);
    assert_near(place(a, "hand").x, 0.375 / 3, 1e-6);
    assert_near(first_event(a, SINEW_EVENT_CLIP)->weight, 0.5 / 3, 1e-6);
}

FEATURE(a_new_one_takes_over_without_a_jump) {
    sinew_animator *a = start_fighter();
    shoot(a, 0, "Swing", 0, 0);
    update(a, 0.25);
    shoot(a, 0, "Stab", 0.5, 0);
    update(a, 0);
    assert_vec(place(a, "hand"), V(1, 0, 0), 1e-6);
    update(a, 0.25);
    assert_vec(place(a, "hand"), V(0.25, 0.25 * 0.5, 0.5), 1e-6);
    update(a, 0.25);
    assert_vec(place(a, "hand"), V(0, 0, 1), 1e-6);
    assert_null(first_event(a, SINEW_EVENT_FINISHED));
    update(a, 1);
    assert_string_equal(first_event(a, SINEW_EVENT_FINISHED)->state, "Stab");
}

FEATURE(stopping_fades_from_the_present_weight_and_reports_nothing) {
    sinew_animator *a = start_fighter();
    shoot(a, 0, "Swing", 0.5, 0);
    update(a, 0.25);
    assert_ok(sinew_layer_stop_one_shot(a, 0, 0.125, &error));
    update(a, 0.0625);
    assert_near(place(a, "hand").x, 0.25, 1e-6);
    update(a, 2);
    assert_int_equal(sinew_animator_event_count(a), 0);
    assert_int_equal(sinew_layer_one_shot(a, 0), -1);
}

FEATURE(a_stop_without_a_fade_is_a_cut) {
    sinew_animator *a = start_fighter();
    for (int i = 1; i < 20; i++) {
        shoot(a, 0, "Long", 0, 0);
        update(a, 21.3 * i);
        assert_ok(sinew_layer_stop_one_shot(a, 0, 0, &error));
        assert_int_equal(sinew_layer_one_shot(a, 0), -1);
        sinew_animator_evaluate(a);
        assert_near(place(a, "hand").x, 0, 0);
    }
}

FEATURE(it_obeys_its_layers_weight_mask_and_pause) {
    sinew_animator *a = start_fighter();
    assert_ok(sinew_animator_add_layer(a, "Action", 0.5F, subtree("hand"), SINEW_BLEND_OVERWRITE, NULL, &error));
    shoot(a, 1, "Idle", 0, 0);
    assert_ok(sinew_layer_set_paused(a, 1, true, &error));
    update(a, 2);
    assert_vec(place(a, "hand"), V(0, 1, 0), 1e-6);
    assert_vec(place(a, "foot"), V(0, 2, 0), 1e-6);
    assert_fails(sinew_layer_play_one_shot(a, 1, 1, 0, 0, 0, &error), SINEW_ERROR_ARGUMENT, "never end");
}

int one_shot_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_fades_in_and_out_over_a_graph_that_keeps_running),
        cmocka_unit_test(the_graph_takes_its_transitions_beneath),
        cmocka_unit_test(its_events_have_their_time_and_weight_in_one_long_update),
        cmocka_unit_test(fades_that_overlap_meet_below_full_weight),
        cmocka_unit_test(a_new_one_takes_over_without_a_jump),
        cmocka_unit_test(stopping_fades_from_the_present_weight_and_reports_nothing),
        cmocka_unit_test(a_stop_without_a_fade_is_a_cut),
        cmocka_unit_test(it_obeys_its_layers_weight_mask_and_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
