#include "features/kit.h"

#define GROUND (SINEW_ROOT_X | SINEW_ROOT_Z | SINEW_ROOT_YAW)

/* Whether copies of an animator end at this place and heading in one update, a few, or many. None computes a pose. */
static bool arrives(const sinew_animator *animator, double seconds, vec position, double heading) {
    static const int step_counts[] = {1, 2, 7, 13, 240};
    for (int i = 0; i < COUNT(step_counts); i++) {
        sinew_animator *copy = NULL;
        journey way = {ZERO, 0};
        assert_ok(sinew_animator_clone(animator, &copy, &error));
        for (int step = 0; step < step_counts[i]; step++) {
            assert_ok(sinew_animator_advance(copy, seconds / step_counts[i], &error));
            follow(&way, copy);
        }
        sinew_animator_destroy(copy);
        if (!(length(minus(way.position, position)) < 2e-5 && fabs(way.heading - heading) < 2e-5)) {
            print_message("%d updates end at %g %g %g, heading %g\n", step_counts[i], way.position.x, way.position.y,
                          way.position.z, way.heading);
            return false;
        }
    }
    return true;
}

/* On a left turn of radius 2. */
static vec on_circle(double heading) {
    return V(2 - 2 * cos(heading), 0, 2 * sin(heading));
}

static void make_traveller(unsigned parts) {
    node("root", NULL, ZERO);
    node("hips", "root", V(0, 1, 0));
    clip("Walk", 1);
    MOVE("root", ZERO, V(0, 0, 1));
    clip("Run", 0.5);
    MOVE("root", ZERO, V(0, 0, 2));
    clip("Limp", 1);
    MOVE("root", ZERO, V(0, 0.25, 1.5), V(0, 0, 2));
    clip("Arc", 1);
    MOVE("root", ZERO, on_circle(PI / 8), on_circle(PI / 4), on_circle(3 * PI / 8), on_circle(PI / 2));
    TURN("root", ZERO, V(0, PI / 2, 0));
    clip("Spin", 1);
    TURN("root", ZERO, V(0, -3, 0), V(0, -6, 0), V(0, -9, 0), V(0, -12, 0), V(0, -15, 0));
    clip("Nod", 1);
    TURN("hips", ZERO, V(1, 0, 0));
    assert_ok(sinew_graph_set_root_motion(builder(), "root", parts, &error));
}

FEATURE(loops_add_up_and_leave_the_pose_in_place) {
    make_traveller(GROUND);
    playing("Limp");
    sinew_animator *a = start();
    assert_true(arrives(a, 3.25, V(0, 0, 6.75), 0));
    update(a, 3.25);
    assert_vec(place(a, "hips"), V(0, 1.125, 0), 1e-6);
}

FEATURE(only_the_chosen_parts_are_taken) {
    make_traveller(SINEW_ROOT_Y);
    playing("Limp");
    sinew_animator *a = start();
    assert_true(arrives(a, 0.5, V(0, 0.25, 0), 0));
    update(a, 0.5);
    assert_vec(place(a, "root"), V(0, 0, 1.5), 1e-6);

    assert_ok(sinew_animator_set_root_motion(a, "root", SINEW_ROOT_X | SINEW_ROOT_Z, &error));
    play(a, "Arc", SINEW_PLAYBACK_LOOP_FORWARD);
    assert_true(arrives(a, 2, V(4, 0, 4), 0));
    update(a, 0.5);
    assert_frame(posed(a, "root"), rotation(V(0, PI / 4, 0)));

    assert_ok(sinew_animator_set_root_motion(a, NULL, 0, &error));
    assert_true(arrives(a, 2, ZERO, 0));
    assert_fails(sinew_animator_set_root_motion(a, "rot", GROUND, &error), SINEW_ERROR_NOT_FOUND, "root");
}

FEATURE(quarter_turns_walk_a_circle) {
    make_traveller(GROUND);
    playing("Arc");
    sinew_animator *a = start();
    assert_true(arrives(a, 1, V(2, 0, 2), PI / 2));
    assert_true(arrives(a, 4, ZERO, 2 * PI));
    assert_true(arrives(a, 9.75, on_circle(9.75 * PI / 2), 9.75 * PI / 2));
    update(a, 0.7);
    assert_frame(posed(a, "root"), rotation(ZERO));
}

FEATURE(a_spin_keeps_its_whole_turns) {
    make_traveller(GROUND);
    playing("Spin");
    assert_true(arrives(start(), 2.3, ZERO, -15 * 2.3));
}

FEATURE(reverse_play_retraces_the_path) {
    make_traveller(GROUND);
    LAYER(1, .name = "Base");
    STATE(-2, .name = "Arc");
    sinew_animator *a = start();
    assert_true(arrives(a, 1.25, on_circle(-2.5 * PI / 2), -2.5 * PI / 2));
    play(a, "Arc", SINEW_PLAYBACK_ONCE_BACKWARD);
    assert_true(arrives(a, 3, V(2, 0, -2), -PI / 2));
}

FEATURE(a_ping_pong_comes_back) {
    make_traveller(GROUND);
    LAYER(1, .name = "Base");
    sinew_animator *a = start();
    play(a, "Arc", SINEW_PLAYBACK_LOOP_PINGPONG);
    assert_true(arrives(a, 4.25, on_circle(PI / 8), PI / 8));
    assert_true(arrives(a, 5.25, on_circle(3 * PI / 8), 3 * PI / 8));
    play(a, "Arc", SINEW_PLAYBACK_ONCE_PINGPONG);
    assert_true(arrives(a, 3, ZERO, 0));
}

FEATURE(a_fade_blends_speeds_from_its_exit_time) {
    make_traveller(GROUND);
    playing("Walk");
    STATE(1, .name = "Run");
    ADD(transition, .from = "Walk", .to = "Run", .exit_time = 0.3, .fade = 0.5);
    assert_true(arrives(start(), 1, V(0, 0, 0.3 * 1 + 0.5 * 2.5 + 0.2 * 4), 0));
}

FEATURE(cuts_chain_turns_and_straights) {
    make_traveller(GROUND);
    playing("Arc");
    STATE(1, .name = "Walk");
    ADD(transition, .from = "Arc", .to = "Walk", .exit_time = 1);
    assert_true(arrives(start(), 2.5, V(3.5, 0, 2), PI / 2));
}

FEATURE(a_tree_blends_strides_or_speeds) {
    make_traveller(GROUND);
    ADD(parameter, .name = "pace", .value = 0.5);
    LAYER(1, .name = "Base");
    for (int apart = 0; apart < 2; apart++) {
        STATE(1, .name = apart ? "Apart" : "Together", .tree = SINEW_TREE_1D, .parameter_x = "pace",
              .unsynchronized = apart);
        CHILD(1, .name = "Walk");
        CHILD(1, .name = "Run", .point = {1});
    }
    sinew_animator *a = start();
    assert_true(arrives(a, 2, V(0, 0, 2 * 1.5 / 0.75), 0));
    go(a, 0, "Apart", 0, false);
    assert_true(arrives(a, 2, V(0, 0, 2 * 2.5), 0));
}

FEATURE(layers_blend_it_as_they_do_a_translation) {
    make_traveller(GROUND);
    playing("Walk");
    LAYER(0.25F, .name = "Over");
    STATE(1, .name = "Run");
    playing("Nod");
    sinew_animator *a = start();
    assert_true(arrives(a, 2, V(0, 0, 2 * 1.75), 0));
    assert_ok(sinew_layer_set_paused(a, 1, true, &error));
    assert_true(arrives(a, 2, V(0, 0, 2 * 0.75), 0));
    assert_ok(sinew_layer_set_paused(a, 1, false, &error));
    assert_ok(sinew_layer_set_blend(a, 1, SINEW_BLEND_ADDITIVE, &error));
    assert_true(arrives(a, 2, V(0, 0, 2 * 2), 0));
    assert_ok(sinew_layer_set_mask(a, 1, subtree("hips"), &error));
    assert_true(arrives(a, 2, V(0, 0, 2), 0));
    assert_ok(sinew_animator_set_speed(a, 3, &error));
    assert_true(arrives(a, 2, V(0, 0, 6), 0));
    sinew_animator_set_paused(a, true);
    assert_true(arrives(a, 2, ZERO, 0));
}

FEATURE(a_weight_fade_counts_as_it_goes) {
    make_traveller(GROUND);
    playing("Walk");
    LAYER(0, .name = "Over");
    STATE(1, .name = "Run");
    sinew_animator *a = start();
    assert_ok(sinew_layer_blend_to_weight(a, 1, 1, 0.6, &error));
    assert_true(arrives(a, 1, V(0, 0, 0.6 * 2.5 + 0.4 * 4), 0));
}

FEATURE(a_one_shot_takes_over_for_as_long_as_it_plays) {
    make_traveller(GROUND);
    playing("Walk");
    sinew_animator *a = start();
    shoot(a, 0, "Run", 0, 0);
    assert_true(arrives(a, 1, V(0, 0, 2.5), 0));
    a = start();
    shoot(a, 0, "Run", 0.1, 0.2);
    assert_true(arrives(a, 1, V(0, 0, 1 + 3 * (0.05 + 0.2 + 0.1)), 0));
    a = start();
    shoot(a, 0, "Nod", 0.1, 0.2);
    assert_true(arrives(a, 2, V(0, 0, 2), 0));
    a = start();
    shoot(a, 0, "Arc", 0, 0);
    assert_true(arrives(a, 1, V(2, 0, 2), PI / 2));
}

FEATURE(seeking_moves_nothing) {
    make_traveller(GROUND);
    playing("Limp");
    sinew_animator *a = start();
    assert_ok(sinew_layer_set_cursor(a, 0, 0.5, &error));
    assert_true(arrives(a, 0.25, V(0, 0, 0.25), 0));
}

/* As exporters leave it: hips away from the origin, under an armature with Z up, in other units, or mirrored. */
FEATURE(the_host_and_the_pose_together_replay_the_clip_under_any_parent) {
    static const vec scales[] = {{0.01, 0.01, 0.01}, {-2, 2, 2}, {2, 2, 3}};
    for (int i = 0; i < COUNT(scales); i++) {
        const frame armature = frame_of(V(0.5, 0, -1), V(-PI / 2, 0, 0), scales[i]);
        const vec first = V(0.25, 0.5, 1);
        const vec last = V(2.25, -2.5, 2);
        next_character();
        node_with("armature", NULL, armature.origin, V(-PI / 2, 0, 0), scales[i]);
        node("hips", "armature", first);
        clip("Veer", 1);
        MOVE("hips", first, last);
        TURN("hips", ZERO, V(0, 0, 2));
        playing("Veer");
        assert_ok(sinew_graph_set_root_motion(builder(), "hips", GROUND, &error));
        sinew_animator *a = start();
        journey way = {ZERO, 0};
        for (int step = 1; step < 10; step++) {
            update(a, 0.1);
            follow(&way, a);
            const frame clip_pose = frame_of(along(first, minus(last, first), step / 10.0), V(0, 0, step / 5.0), ONES);
            assert_frame(compose(frame_of(way.position, V(0, way.heading, 0), ONES), posed(a, "hips")),
                         compose(armature, clip_pose));
            assert_near(way.heading, copysign(step / 5.0, scales[i].x), 1e-5);
            assert_near(place(a, "hips").x, point_in(armature, first).x, 1e-5);
            assert_near(place(a, "hips").z, point_in(armature, first).z, 1e-5);
        }
    }
}

FEATURE(leaning_stays_in_the_pose) {
    node("root", NULL, ZERO);
    clip("Bow", 1);
    TURN("root", ZERO, V(1, 0, 0));
    playing("Bow");
    assert_ok(sinew_graph_set_root_motion(builder(), "root", GROUND, &error));
    sinew_animator *a = start();
    assert_true(arrives(a, 2.5, ZERO, 0));
    update(a, 0.5);
    assert_frame(posed(a, "root"), rotation(V(0.5, 0, 0)));
}

int root_motion_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_add_up_and_leave_the_pose_in_place),
        cmocka_unit_test(only_the_chosen_parts_are_taken),
        cmocka_unit_test(quarter_turns_walk_a_circle),
        cmocka_unit_test(a_spin_keeps_its_whole_turns),
        cmocka_unit_test(reverse_play_retraces_the_path),
        cmocka_unit_test(a_ping_pong_comes_back),
        cmocka_unit_test(a_fade_blends_speeds_from_its_exit_time),
        cmocka_unit_test(cuts_chain_turns_and_straights),
        cmocka_unit_test(a_tree_blends_strides_or_speeds),
        cmocka_unit_test(layers_blend_it_as_they_do_a_translation),
        cmocka_unit_test(a_weight_fade_counts_as_it_goes),
        cmocka_unit_test(a_one_shot_takes_over_for_as_long_as_it_plays),
        cmocka_unit_test(seeking_moves_nothing),
        cmocka_unit_test(the_host_and_the_pose_together_replay_the_clip_under_any_parent),
        cmocka_unit_test(leaning_stays_in_the_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
