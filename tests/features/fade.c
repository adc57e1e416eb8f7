#include "features/kit.h"

#define DEGREES (PI / 180)
#define ABOUT_Z(degrees) V(0, 0, (degrees)*DEGREES)

static void make_arm(void) {
    node("arm", NULL, ZERO);
    node("other", NULL, ZERO);
    clip("Held", 1);
    TURN("arm", ABOUT_Z(-80));
    clip("Rising", 1);
    TURN("arm", ABOUT_Z(80), ABOUT_Z(120));
    clip("Falling", 1);
    TURN("arm", ABOUT_Z(120), ABOUT_Z(80));
    clip("Wheel", 0.8);
    TURN("arm", ZERO, ABOUT_Z(120), ABOUT_Z(240), ABOUT_Z(360));
    clip("Back", 1);
    TURN("arm", ABOUT_Z(-70));
    clip("Elsewhere", 1);
    TURN("other", ZERO, ABOUT_Z(10));
    /* The same two rotations, written a whole turn apart, so that the keys change sign. */
    clip("Flipbook", 1);
    curve("arm", SINEW_CHANNEL_ROTATION, SINEW_INTERPOLATION_STEP,
          (const vec[]){ABOUT_Z(20), ABOUT_Z(381), ABOUT_Z(22), ABOUT_Z(383)}, 4);
    ADD(parameter, .name = "lift");
    LAYER(1, .name = "Base");
    static const char *const names[] = {"Held", "Rising", "Falling", "Wheel", "Back", "Elsewhere", "Flipbook"};
    for (int i = 0; i < COUNT(names); i++)
        STATE(1, .name = names[i], .once = i == 1 || i == 2);
    STATE(1, .name = "Tree", .tree = SINEW_TREE_1D, .parameter_x = "lift", .once = true);
    CHILD(1, .name = "Rising");
    CHILD(1, .name = "Falling", .point = {1});
}

static double arm_degrees(const sinew_animator *animator) {
    return atan2(posed(animator, "arm").x.y, posed(animator, "arm").x.x) / DEGREES;
}

/* Follows the arm through whole turns, and fails at a jump. */
static double swing(sinew_animator *animator, int frames, double most) {
    double total = 0;
    for (int i = 0; i < frames; i++) {
        const double before = arm_degrees(animator);
        update(animator, 0.01);
        const double step = remainder(arm_degrees(animator) - before, 360);
        assert_near(step, 0, most);
        total += step;
    }
    return total;
}

static sinew_animator *fade_between(const char *from, const char *to, double time) {
    sinew_animator *a = start();
    go(a, 0, from, 0, false);
    update(a, 0);
    go(a, 0, to, time, false);
    return a;
}

FEATURE(a_fade_keeps_to_the_way_that_was_shorter_at_its_start) {
    make_arm();
    assert_near(swing(fade_between("Held", "Rising", 1), 100, 4), 200, 1e-3);
    assert_near(swing(fade_between("Held", "Falling", 1), 100, 4), -200, 1e-3);
    assert_near(swing(fade_between("Rising", "Held", 1), 100, 4), -160, 1e-3);
    sinew_animator *a = fade_between("Held", "Rising", 1);
    update(a, 0.75);
    const double half = atan2(0.25 * sin(-40 * DEGREES) + 0.75 * sin(55 * DEGREES),
                              0.25 * cos(-40 * DEGREES) + 0.75 * cos(55 * DEGREES));
    assert_near(arm_degrees(a), 2 * half / DEGREES, 1e-3);
}

FEATURE(it_holds_through_a_loop_that_turns_full_circle) {
    make_arm();
    sinew_animator *a = start();
    go(a, 0, "Wheel", 0, false);
    update(a, 0.7);
    go(a, 0, "Back", 0.4, false);
    assert_near(swing(a, 40, 12), -25, 1e-3);
    a = start();
    assert_ok(sinew_layer_transition(a, 0, 3, SINEW_WITH(sinew_play_options, .fade = 0.4, .offset = 0.875), &error));
    assert_near(swing(a, 40, 12), 215, 1e-3);
}

FEATURE(it_holds_through_interruptions_edits_and_snapshots) {
    make_arm();
    sinew_animator *a = fade_between("Held", "Rising", 1);
    double turned_by = swing(a, 60, 4);
    /* From the blend the new state is near, though from the heavier of its two states it is the other way round. */
    go(a, 0, "Back", 0.5, false);
    turned_by += swing(a, 10, 5);
    assert_ok(sinew_layer_assign(a, 0, "New", "Held", NULL, &error));
    turned_by += swing(a, 10, 5);
    unsigned char saved[2048];
    assert_ok(sinew_animator_save(a, saved, sizeof saved, &error));
    update(a, 3);
    assert_ok(sinew_animator_restore(a, saved, sizeof saved, &error));
    assert_near(turned_by + swing(a, 30, 5), 10, 1e-3);

    a = fade_between("Held", "Rising", 1);
    swing(a, 60, 4);
    go(a, 0, "Elsewhere", 1, false);
    swing(a, 100, 4);
}

FEATURE(a_trees_clips_stay_on_one_side_together) {
    make_arm();
    sinew_animator *a = start();
    set(a, "lift", 0.2);
    go(a, 0, "Tree", 1, false);
    assert_near(swing(a, 100, 4), 192, 0.1);
}

FEATURE(the_signs_of_stepped_keys_do_not_count) {
    make_arm();
    assert_near(swing(fade_between("Held", "Flipbook", 0.9), 90, 3), 102, 1e-3);
}

/* A second layer, at weight 0, whose clips turn the arm from 160 degrees past the held one to 200. */
static sinew_animator *start_two_layers(void) {
    make_arm();
    LAYER(0, .name = "Upper");
    STATE(1, .name = "None", .empty = true);
    STATE(1, .name = "Rising", .once = true);
    STATE(1, .name = "Falling", .once = true);
    return start();
}

FEATURE(a_one_shot_keeps_the_way_of_each_of_its_fades) {
    sinew_animator *a = start_two_layers();
    assert_ok(sinew_layer_set_weight(a, 1, 1, &error));
    /* Over its layer's state, and then over the layer below. */
    for (int layer = 0; layer < 2; layer++) {
        shoot(a, layer, "Rising", 0.8, 0.2);
        assert_near(swing(a, 80, 4), 192, 1e-2);
        assert_near(swing(a, 20, 12), 168, 1e-2);
        shoot(a, layer, "Rising", 0.1, 0.8);
        assert_near(swing(a, 20, 22), 168, 1e-2);
        assert_near(swing(a, 80, 4), -168, 1e-2);
        shoot(a, layer, "Falling", 0.7, 0.7);
        assert_near(swing(a, 100, 4), 0, 1e-2);
        shoot(a, layer, "Falling", 0, 0);
        update(a, 0.25);
        assert_ok(sinew_layer_stop_one_shot(a, layer, 0.7, &error));
        assert_near(swing(a, 75, 4), 170, 1e-2);
    }
}

FEATURE(a_one_shot_takes_over_from_another_without_a_jump) {
    sinew_animator *a = start_two_layers();
    shoot(a, 0, "Back", 0, 0);
    update(a, 0.05);
    shoot(a, 0, "Rising", 0.9, 0);
    assert_near(swing(a, 90, 4), 186, 1e-2);
}

FEATURE(a_fade_over_the_layers_below_keeps_its_way) {
    sinew_animator *a = start_two_layers();
    assert_ok(sinew_layer_set_weight(a, 1, 1, &error));
    go(a, 1, "Rising", 1, false);
    assert_near(swing(a, 100, 4), 200, 1e-2);
    go(a, 1, "Falling", 0, false);
    go(a, 1, "None", 1, false);
    update(a, 0);
    assert_near(swing(a, 100, 4), 160, 1e-2);
    assert_ok(sinew_layer_reset(a, 1, &error));
    go(a, 1, "Falling", 1, false);
    assert_near(swing(a, 100, 4), -200, 1e-2);
}

FEATURE(a_weight_fade_keeps_its_way_when_it_turns_back_and_through_edits) {
    sinew_animator *a = start_two_layers();
    assert_ok(sinew_layer_blend_to_weight(a, 1, 1, 1, &error));
    go(a, 1, "Rising", 0, false);
    double turned_by = swing(a, 60, 4);
    assert_true(turned_by > 100);
    assert_ok(sinew_layer_blend_to_weight(a, 1, 0, 0.6, &error));
    turned_by += swing(a, 10, 4);
    assert_ok(sinew_layer_assign(a, 0, "New", "Held", NULL, &error));
    turned_by += swing(a, 10, 4);
    unsigned char saved[4096];
    assert_ok(sinew_animator_save(a, saved, sizeof saved, &error));
    update(a, 3);
    assert_ok(sinew_animator_restore(a, saved, sizeof saved, &error));
    assert_near(turned_by + swing(a, 40, 4), 0, 1e-2);
}

FEATURE(a_fade_starts_from_what_is_played_in_the_same_instant) {
    sinew_animator *a = start_two_layers();
    go(a, 0, "Elsewhere", 0, false);
    go(a, 1, "Falling", 0, false);
    assert_ok(sinew_layer_blend_to_weight(a, 1, 1, 1, &error));
    go(a, 0, "Held", 0, false);
    assert_near(swing(a, 100, 4), -200, 1e-2);
}

FEATURE(a_weight_fade_holds_over_a_loop_that_turns_full_circle) {
    sinew_animator *a = start_two_layers();
    go(a, 0, "Wheel", 0, false);
    go(a, 1, "Rising", 0, false);
    update(a, 1.5);
    assert_ok(sinew_layer_blend_to_weight(a, 1, 1, 0.2, &error));
    assert_near(swing(a, 20, 25), 165, 1e-2);
}

FEATURE(the_longest_fades_give_finite_root_motion) {
    node("root", NULL, ZERO);
    clip("Walk", 1);
    MOVE("root", ZERO, V(0, 0, 1));
    LAYER(1, .name = "Base");
    STATE(1, .name = "None", .empty = true);
    STATE(1, .name = "Walk");
    assert_ok(sinew_graph_set_root_motion(builder(), "root", SINEW_ROOT_Z | SINEW_ROOT_YAW, &error));
    for (int way = 0; way < 8; way++) {
        sinew_animator *a = start_with((sinew_animator_options){.normalize_weights = way & 1, .inertial = true});
        go(a, 0, "Walk", 1.7e308, way / 2 == 1);
        if (way / 2 == 2)
            assert_ok(sinew_layer_blend_to_weight(a, 0, 0, 1.7e308, &error));
        if (way / 2 == 3)
            shoot(a, 0, "Walk", 1.7e308, 1.7e308);
        journey moved = {ZERO, 0};
        for (int i = 0; i < 3; i++) {
            update(a, 0.01);
            follow(&moved, a);
        }
        assert_near(length(moved.position) + moved.heading, 0, 0.031);
        assert_near(length(place(a, "root")), 0, 1e-6);
    }
}

int fade_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fade_keeps_to_the_way_that_was_shorter_at_its_start),
        cmocka_unit_test(it_holds_through_a_loop_that_turns_full_circle),
        cmocka_unit_test(it_holds_through_interruptions_edits_and_snapshots),
        cmocka_unit_test(a_trees_clips_stay_on_one_side_together),
        cmocka_unit_test(the_signs_of_stepped_keys_do_not_count),
        cmocka_unit_test(a_one_shot_keeps_the_way_of_each_of_its_fades),
        cmocka_unit_test(a_one_shot_takes_over_from_another_without_a_jump),
        cmocka_unit_test(a_fade_over_the_layers_below_keeps_its_way),
        cmocka_unit_test(a_weight_fade_keeps_its_way_when_it_turns_back_and_through_edits),
        cmocka_unit_test(a_fade_starts_from_what_is_played_in_the_same_instant),
        cmocka_unit_test(a_weight_fade_holds_over_a_loop_that_turns_full_circle),
        cmocka_unit_test(the_longest_fades_give_finite_root_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
