/* Root motion that is bent onto a target, and carried through an inertial transition. */
#include "features/kit.h"

#include <sinew/root_motion.h>

static const int rates[] = {1, 7, 30, 144};

static void make_vaulter(void) {
    node("root", NULL, ZERO);
    clip("Run", 0.5);
    MOVE("root", ZERO, V(0, 0, 2));
    clip("Stand", 1);
    MOVE("root", ZERO, ZERO);
    clip("Vault", 1);
    MOVE("root", ZERO, V(0, 0, 1), V(0, 1, 1.2), V(0.2, 1, 1.5), V(0.2, 0, 3));
    TURN("root", ZERO, V(0, 0.4, 0));
    span("grab", 0.2, 0.5);
    event("land", 1);
    assert_ok(sinew_graph_set_root_motion(builder(), "root", 15, &error));
    ADD(warp, .name = "ledge", .event = "grab");
    ADD(warp, .name = "land");
    ADD(warp, .name = "flat", .event = "land", .parts = SINEW_ROOT_X | SINEW_ROOT_Z);
    playing("Run");
    STATE(1, .name = "Stand");
    STATE(1, .name = "Vault", .once = true);
    STATE(-1, .name = "Back", .clip = "Vault", .once = true);
    STATE(1, .name = "Again", .clip = "Vault");
}

static sinew_place place_at(vec position, double yaw) {
    sinew_place made = {.yaw = (float)yaw};
    store(made.position, position);
    return made;
}

static void aim(sinew_animator *a, const char *warp, const journey *way, vec position, double yaw) {
    const sinew_place target = place_at(position, yaw);
    const sinew_place character = place_at(way->position, way->heading);
    assert_ok(sinew_animator_set_warp(a, sinew_animator_find_warp(a, warp, NULL), &target, &character, &error));
}

static void travel(sinew_animator *a, journey *way, double seconds, int rate) {
    const int steps = (int)ceil(seconds * rate);
    for (int i = 0; i < steps; i++) {
        assert_ok(sinew_animator_advance(a, seconds / steps, &error));
        follow(way, a);
    }
}

FEATURE(it_meets_each_target_at_its_instant_through_a_fade_at_any_frame_rate) {
    make_vaulter();
    journey first_between = {ZERO, 0};
    for (int i = 0; i < COUNT(rates); i++) {
        sinew_animator *a = start();
        journey way = {V(5, 0, -2), 1};
        aim(a, "ledge", &way, V(7, 1.4, -1), 1.6);
        aim(a, "land", &way, V(9, 0.3, -3), 3);
        travel(a, &way, 0.1, rates[i]);
        go(a, 0, "Vault", 0.35, false);
        travel(a, &way, 0.4, rates[i]);
        first_between = i ? first_between : way;
        assert_vec(way.position, first_between.position, 2e-4);
        travel(a, &way, 0.1, rates[i]);
        assert_vec(way.position, V(7, 1.4, -1), 1e-5);
        assert_near(way.heading, 1.6, 1e-5);
        assert_false(sinew_animator_warp(a, 0, NULL));
        assert_true(sinew_animator_warp(a, 1, NULL));
        travel(a, &way, 0.8, rates[i]);
        assert_vec(way.position, V(9, 0.3, -3), 1e-5);
        assert_near(way.heading, 3, 1e-5);
    }
}

FEATURE(it_bends_only_within_its_span_and_evenly) {
    make_vaulter();
    sinew_animator *plain = start();
    sinew_animator *bent = start();
    journey own = {ZERO, 0};
    journey way = {ZERO, 0};
    aim(bent, "ledge", &way, V(0.6, 1, 1.2), 0.2);
    go(plain, 0, "Vault", 0, false);
    go(bent, 0, "Vault", 0, false);
    for (int tenth = 1; tenth <= 10; tenth++) {
        travel(plain, &own, 0.1, 30);
        travel(bent, &way, 0.1, 30);
        assert_vec(minus(way.position, own.position), V(0.2 * fmin(fmax(tenth - 2, 0), 3), 0, 0), 1e-5);
    }
}

FEATURE(it_follows_a_target_that_moves) {
    make_vaulter();
    sinew_animator *a = start();
    journey way = {ZERO, 0};
    go(a, 0, "Vault", 0, false);
    for (int step = 1; step <= 60; step++) {
        const vec before = way.position;
        aim(a, "land", &way, V(step / 30.0, 0, 4), step / 60.0);
        travel(a, &way, 1.0 / 60, 60);
        assert_true(length(minus(way.position, before)) < 0.25);
    }
    assert_vec(way.position, V(2, 0, 4), 1e-5);
    assert_near(way.heading, 1, 1e-5);
}

FEATURE(it_takes_only_its_parts_and_the_shorter_turn) {
    make_vaulter();
    sinew_animator *a = start();
    journey way = {ZERO, 0};
    aim(a, "flat", &way, V(1, 9, 2), 2);
    go(a, 0, "Vault", 0, false);
    travel(a, &way, 1, 30);
    assert_vec(way.position, V(1, 0, 2), 1e-5);
    assert_near(way.heading, 0.4, 1e-5);

    aim(a, "land", &way, ZERO, 2 * PI);
    go(a, 0, "Vault", 0, false);
    travel(a, &way, 1, 30);
    assert_near(way.heading, 0, 1e-5);
}

FEATURE(it_plays_backward_and_waits_for_the_next_loop) {
    make_vaulter();
    sinew_animator *a = start();
    journey way = {ZERO, 0};
    aim(a, "ledge", &way, V(1, 2, -3), -1);
    go(a, 0, "Back", 0, false);
    travel(a, &way, 0.8, 1);
    assert_vec(way.position, V(1, 2, -3), 1e-5);

    go(a, 0, "Again", 0, false);
    travel(a, &way, 0.7, 1);
    aim(a, "ledge", &way, V(2, 0, 2), 0.5);
    travel(a, &way, 0.8, 1);
    assert_vec(way.position, V(2, 0, 2), 1e-5);
    assert_near(way.heading, 0.5, 1e-5);
}

FEATURE(a_target_is_dropped_with_its_state_and_rolls_back) {
    static unsigned char snapshot[8192];
    make_vaulter();
    sinew_animator *a = start();
    journey way = {ZERO, 0};
    aim(a, "land", &way, V(1, 0, 5), 1);
    go(a, 0, "Stand", 0, false);
    go(a, 0, "Vault", 0, false);
    travel(a, &way, 0.5, 30);
    assert_ok(sinew_animator_save(a, snapshot, sizeof snapshot, &error));
    go(a, 0, "Stand", 0.2, false);
    assert_false(sinew_animator_warp(a, 1, NULL));
    assert_ok(sinew_animator_restore_state(a, snapshot, sizeof snapshot, &error));
    assert_ok(sinew_layer_assign(a, 0, "Other", "Run", NULL, &error));
    travel(a, &way, 0.5, 30);
    assert_vec(way.position, V(1, 0, 5), 1e-5);

    assert_fails(sinew_animator_set_warp(a, 3, NULL, NULL, &error), SINEW_ERROR_ARGUMENT, "warp");
    assert_fails(sinew_animator_set_warp(a, 0, &(sinew_place){.yaw = NAN}, NULL, &error), SINEW_ERROR_ARGUMENT, "yaw");
    assert_ok(sinew_animator_set_root_motion(a, NULL, 0, &error));
    assert_fails(sinew_animator_set_warp(a, 0, &(sinew_place){.yaw = 0}, NULL, &error), SINEW_ERROR_ARGUMENT,
                 "no root motion");
}

FEATURE(an_inertial_stop_slows_down_and_covers_half_the_way) {
    make_vaulter();
    for (int i = 0; i < COUNT(rates); i++) {
        sinew_animator *a = start_with((sinew_animator_options){.inertial = true});
        journey way = {ZERO, 0};
        travel(a, &way, 0.25, rates[i]);
        go(a, 0, "Stand", 0.5, true);
        travel(a, &way, 0.001, rates[i]);
        assert_vec(way.position, V(0, 0, 1.004), 1e-6);
        travel(a, &way, 1, rates[i]);
        assert_vec(way.position, V(0, 0, 2), 1e-4);
    }
}

FEATURE(an_inertial_cut_to_an_empty_state_hands_over_smoothly_to_the_layer_below) {
    make_vaulter();
    LAYER(1, .name = "Over");
    STATE(2, .name = "Dash", .clip = "Run");
    STATE(1, .name = "None", .empty = true);
    sinew_animator *a = start_with((sinew_animator_options){.inertial = true});
    journey way = {ZERO, 0};
    go(a, 1, "None", 0.5, true);
    travel(a, &way, 0.001, 30);
    assert_vec(way.position, V(0, 0, 0.008), 1e-6);
    travel(a, &way, 0.999, 30);
    assert_vec(way.position, V(0, 0, 5), 1e-4);
}

int warp_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_meets_each_target_at_its_instant_through_a_fade_at_any_frame_rate),
        cmocka_unit_test(it_bends_only_within_its_span_and_evenly),
        cmocka_unit_test(it_follows_a_target_that_moves),
        cmocka_unit_test(it_takes_only_its_parts_and_the_shorter_turn),
        cmocka_unit_test(it_plays_backward_and_waits_for_the_next_loop),
        cmocka_unit_test(a_target_is_dropped_with_its_state_and_rolls_back),
        cmocka_unit_test(an_inertial_stop_slows_down_and_covers_half_the_way),
        cmocka_unit_test(an_inertial_cut_to_an_empty_state_hands_over_smoothly_to_the_layer_below),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
