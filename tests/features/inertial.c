#include "features/kit.h"
#include "support/random_character.h"

static const char *const face[] = {"smile"};

/* Each clip moves at a steady rate, so that any change of velocity is a transition's. */
static void make_dancer(void) {
    node("body", NULL, ZERO);
    node_with("arm", "body", V(0, 1, 0), V(0.3, 0, 0.2), ONES);
    targets(face, 1);
    node("hand", "arm", V(1, 0, 0));
    clip("Left", 2);
    MOVE("body", ZERO, V(4, 0, 0));
    TURN("arm", V(0.5, 0, 0), V(0, 2, 1));
    CURVE("arm", SINEW_CHANNEL_WEIGHT, ZERO, V(2, 0, 0));
    clip("Right", 2);
    MOVE("body", V(1, 0, 0), V(-1, 0, 0));
    TURN("arm", V(0, 0, -1), V(-1, 0.5, 0));
    CURVE("arm", SINEW_CHANNEL_SCALE, V(1.5, 1, 1), V(1, 2, 1));
    clip("Up", 2);
    MOVE("body", ZERO, V(0, 2, 0));
    clip("Blink", 0.002);
    curve("body", SINEW_CHANNEL_TRANSLATION, SINEW_INTERPOLATION_STEP, (const vec[]){ZERO, ONES, ONES, ONES, ONES}, 5);
}

static sinew_animator *start_dancer(void) {
    make_dancer();
    playing("Left");
    STATE(1, .name = "Right");
    STATE(1, .name = "Up");
    STATE(1, .name = "Blink", .once = true);
    return start_with((sinew_animator_options){.inertial = true});
}

/* The cubic Hermite curve from this offset and velocity to rest. */
static double decay(double offset, double velocity, double elapsed, double time) {
    const double u = fmin(elapsed / time, 1);
    return offset * (2 * u * u * u - 3 * u * u + 1) + velocity * time * (u * u * u - 2 * u * u + u);
}

/* Watches the hand and the morph weight a millisecond at a time, for the sharpest change of velocity. */
typedef struct watch {
    vec places[2], velocities[2];
    int steps;
    double sharpest;
} watch;

static void run(watch *w, sinew_animator *animator, int milliseconds) {
    for (int i = 0; i < milliseconds; i++, w->steps++) {
        update(animator, 0.001);
        const vec places[2] = {place(animator, "hand"), {morph(animator, "arm"), 0, 0}};
        for (int k = 0; k < 2; k++) {
            const vec velocity = along(ZERO, minus(places[k], w->places[k]), 1000);
            const double change = length(minus(velocity, w->velocities[k]));
            if (w->steps >= 2 && !(change <= w->sharpest))
                w->sharpest = change;
            w->places[k] = places[k];
            w->velocities[k] = velocity;
        }
    }
}

/* These transitions accelerate at under 100 m/s², and the clips' velocities differ by 1 m/s or more. */
#define SMOOTH 0.1

FEATURE(the_offset_dies_away_along_a_cubic) {
    sinew_animator *a = start_dancer();
    update(a, 0.75);
    go(a, 0, "Right", 0.5, true);
    sinew_playing clips[2];
    assert_int_equal(sinew_layer_playing_clips(a, 0, clips, 2), 1);
    for (int step = 0; step < 8; step++) {
        const double t = step * 0.1;
        update(a, step ? 0.1 : 0);
        assert_near(place(a, "body").x, 1 - t + decay(0.5, 3, t, 0.5), 1e-4);
        assert_near(morph(a, "arm"), decay(0.75, 1, t, 0.5), 1e-4);
    }
}

FEATURE(velocity_is_continuous_through_interruptions_where_a_cross_fades_is_not) {
    for (int inertial = 0; inertial < 2; inertial++) {
        next_character();
        sinew_animator *a = start_dancer();
        watch w = {0};
        update(a, 1.1);
        run(&w, a, 100);
        go(a, 0, "Right", 0.6, inertial);
        run(&w, a, 200);
        go(a, 0, "Up", 0.6, inertial);
        run(&w, a, 100);
        go(a, 0, "Left", 0.6, inertial);
        run(&w, a, 700);
        assert_true(inertial ? w.sharpest < SMOOTH : w.sharpest > 1);
        assert_vec(place(a, "body"), V(1.4, 0, 0), 1e-5);
    }
}

FEATURE(it_can_interrupt_a_cross_fade_and_a_weight_fade) {
    sinew_animator *a = start_dancer();
    watch w = {0};
    go(a, 0, "Right", 1, false);
    assert_ok(sinew_layer_blend_to_weight(a, 0, 0, 1.2, &error));
    run(&w, a, 400);
    go(a, 0, "Up", 0.6, true);
    run(&w, a, 700);
    assert_near(w.sharpest, 0, SMOOTH);
}

FEATURE(it_is_smooth_on_every_kind_of_upper_layer) {
    for (int kind = 0; kind < 8; kind++) {
        next_character();
        make_dancer();
        clip("Veer", 2);
        TURN("body", ZERO, V(0.5, 2, 0));
        MOVE("body", ZERO, V(1, 0, 1));
        playing("Veer");
        LAYER(0.75F, .name = "Upper", .blend = (sinew_blend)(kind % 4 % 3), BELOW("arm"));
        STATE(1, .name = "Left");
        STATE(1, .name = "Right");
        STATE(1, .name = "Off", .empty = true);
        if (kind >= 4)
            assert_ok(sinew_graph_set_root_motion(builder(), "body", SINEW_ROOT_Z | SINEW_ROOT_YAW, &error));
        sinew_animator *a = start_with((sinew_animator_options){.inertial = true, .normalize_weights = kind % 4 == 3});
        watch w = {0};
        update(a, 0.6);
        run(&w, a, 10);
        go(a, 1, "Right", 0.8, true);
        run(&w, a, 300);
        go(a, 1, "Off", 0.8, true);
        run(&w, a, 900);
        assert_near(w.sharpest, 0, SMOOTH);
    }
}

FEATURE(a_graph_carries_the_velocity_out_of_a_clips_end) {
    for (int once = 0; once < 2; once++) {
        next_character();
        make_dancer();
        ADD(parameter, .name = "up", .type = SINEW_PARAMETER_TRIGGER);
        LAYER(1, .name = "Base");
        STATE(1, .name = "Left", .once = once);
        STATE(1, .name = "Right");
        STATE(1, .name = "Up");
        ADD(transition, .from = "Left", .to = "Right", .exit_time = 1, .fade = 0.8, .inertial = true);
        ADD(transition, .from = "Right", .to = "Up", .fade = 0.8, .inertial = true, .condition_count = 1,
            .conditions = &(sinew_condition){"up", SINEW_PREDICATE_EQUAL_TO, 1});
        sinew_animator *a = start();
        watch w = {0};
        update(a, 1.9);
        run(&w, a, 400);
        assert_near(place(a, "body").x, 0.7 + decay(3, 3, 0.3, 0.8), 1e-3);
        set(a, "up", 1);
        run(&w, a, 900);
        assert_string_equal(sinew_layer_state(a, 0), "Up");
        assert_near(w.sharpest, 0, SMOOTH);
    }
}

FEATURE(a_finished_clip_has_no_velocity) {
    sinew_animator *a = start_dancer();
    play(a, "Left", SINEW_PLAYBACK_ONCE_FORWARD);
    update(a, 2.5);
    go(a, 0, "Up", 1, true);
    update(a, 0.25);
    assert_near(place(a, "body").x, decay(4, 0, 0.25, 1), 1e-4);
}

FEATURE(an_upper_layer_gives_way_to_a_moving_one_at_any_step_size) {
    make_dancer();
    playing("Right");
    playing("Left");
    STATE(1, .name = "Off", .empty = true);
    ADD(transition, .from = "Left", .to = "Off", .exit_time = 0.25, .fade = 1, .inertial = true);
    for (int steps = 1; steps < 100; steps *= 3) {
        sinew_animator *a = start();
        for (int step = 0; step < steps; step++)
            assert_ok(sinew_animator_advance(a, 0.8 / steps, &error));
        sinew_animator_evaluate(a);
        assert_near(place(a, "body").x, 0.2 + decay(0.5, 3, 0.3, 1), 1e-4);
    }
}

FEATURE(a_step_is_not_taken_for_a_velocity) {
    sinew_animator *a = start_dancer();
    go(a, 0, "Blink", 0, false);
    go(a, 0, "Up", 1, true);
    update(a, 0.25);
    assert_near(place(a, "body").x, 0, 1e-6);
}

FEATURE(a_cut_drops_the_offset_and_a_pause_holds_it) {
    sinew_animator *a = start_dancer();
    update(a, 1);
    go(a, 0, "Up", 1, true);
    update(a, 0.25);
    assert_ok(sinew_layer_set_paused(a, 0, true, &error));
    update(a, 3);
    assert_near(place(a, "body").x, decay(2, 2, 0.25, 1), 1e-4);
    go(a, 0, "Up", 0, false);
    update(a, 0);
    assert_vec(place(a, "body"), ZERO, 0);
}

FEATURE(root_motion_takes_no_offset_back_into_the_pose) {
    sinew_animator *a = start_dancer();
    assert_ok(sinew_animator_set_root_motion(a, "body", SINEW_ROOT_X, &error));
    update(a, 1);
    go(a, 0, "Right", 1, true);
    update(a, 0.25);
    float move[3];
    sinew_animator_root_delta(a, move, NULL);
    /* The old speed was 3 more, and dies away by 1 - t² (3 - 2t). */
    assert_near(move[0], -0.25 + 3 * (0.25 - pow(0.25, 3) + pow(0.25, 4) / 2), 1e-4);
    assert_vec(place(a, "body"), ZERO, 1e-6);
}

FEATURE(the_room_must_be_reserved) {
    make_dancer();
    playing("Left");
    sinew_animator *a = start();
    assert_fails(sinew_layer_transition(a, 0, 0, SINEW_WITH(sinew_play_options, .fade = 1, .inertial = true), &error),
                 SINEW_ERROR_ARGUMENT, "`inertial` option");
}

/* Each exit lies on a key, and on the upper layer a fade below ends soon after it. */
FEATURE(an_exit_gives_the_same_pose_at_any_frame_rate) {
    static const double exits[] = {0.5, 1, 1.5, 2.5, 1.25};
    static const int rates[] = {240, 1, 3, 10, 30, 60, 90};
    for (int i = 0; i < 2 * COUNT(exits); i++) {
        next_character();
        make_dancer();
        clip("Jog", 0.53);
        MOVE("body", ZERO, V(0, 1, 0), V(1, 1, 0), V(0, 0, 1), ZERO);
        if (i & 1) {
            playing("Left");
            STATE(1, .name = "Up");
            ADD(transition, .from = "Left", .to = "Up", .exit_time = 0.05, .fade = exits[i / 2] * 0.53 - 0.09);
        }
        playing("Jog");
        STATE(1, .name = "Still", .empty = true);
        ADD(transition, .from = "Jog", .to = "Still", .exit_time = exits[i / 2], .fade = 3, .inertial = true);
        vec first = ZERO;
        for (int r = 0; r < COUNT(rates); r++) {
            sinew_animator *a = start();
            for (int n = 0; n < 2 * rates[r]; n++)
                update(a, 1.0 / rates[r]);
            first = r ? first : place(a, "body");
            assert_vec(place(a, "body"), first, 2e-4);
        }
    }
}

FEATURE(only_channels_that_can_move_take_room) {
    size_t sizes[2];
    for (int scaled = 0; scaled < 2; scaled++) {
        next_character();
        make_dancer();
        clip("Grow", 1);
        CURVE("hand", SINEW_CHANNEL_SCALE, ONES, V(1 + scaled, 1, 1));
        playing("Left");
        sizes[scaled] = sinew_animator_snapshot_size(start_with((sinew_animator_options){.inertial = true}));
    }
    assert_int_equal(sizes[1] - sizes[0], 2 * sizeof(float[3]));
}

FEATURE(in_model_space_a_curve_at_rest_has_an_offset_too) {
    make_dancer();
    clip("Level", 1);
    TURN("hand", ZERO, ZERO);
    playing("Left");
    LAYER(1, .name = "Upper", .blend = SINEW_BLEND_MODEL_SPACE);
    STATE(1, .name = "Level");
    STATE(1, .name = "Off", .empty = true);
    sinew_animator *a = start_with((sinew_animator_options){.inertial = true});
    update(a, 1);
    const frame before = posed(a, "hand");
    go(a, 1, "Off", 0.5, true);
    update(a, 0);
    assert_vec(posed(a, "hand").x, before.x, 1e-5);
    update(a, 0.5);
    assert_true(length(minus(posed(a, "hand").x, before.x)) > 0.5);
}

FEATURE(after_an_edit_an_equal_animator_takes_the_same_offsets) {
    static unsigned char saved[8192];
    sinew_animator *a = start_dancer();
    sinew_animator *fresh = start_with((sinew_animator_options){.inertial = true});
    go(a, 0, "Right", 0, false);
    update(a, 1);
    go(a, 0, "Up", 1, true);
    sinew_clip *blank = NULL;
    assert_ok(sinew_clip_create(rig(), SINEW_WITH(sinew_clip_desc, .name = "Right", .duration = 2), &blank, &error));
    assert_ok(sinew_animator_set_clip(a, blank, &error));
    assert_ok(sinew_animator_set_clip(fresh, blank, &error));
    sinew_clip_release(blank);
    assert_ok(sinew_animator_save(a, saved, sizeof saved, &error));
    assert_int_equal(sinew_animator_snapshot_size(fresh), sinew_animator_snapshot_size(a));
    assert_ok(sinew_animator_restore(fresh, saved, sinew_animator_snapshot_size(a), &error));
    sinew_animator *const both[] = {a, fresh};
    for (int i = 0; i < 2; i++) {
        update(both[i], 0.25);
        assert_near(place(both[i], "body").x, decay(0, -1, 0.25, 1), 1e-4);
        /* Its offset has gone with the only clip that could scale it. */
        assert_near(length(posed(both[i], "arm").y), 1, 1e-6);
    }
}

static void assert_same_locals(const sinew_transform *a, const sinew_transform *b, int count) {
    for (int node = 0; node < count; node++) {
        double dot = 0;
        for (int k = 0; k < 4; k++)
            dot += a[node].rotation[k] * b[node].rotation[k];
        for (int k = 0; k < 4; k++) {
            assert_near(a[node].rotation[k], copysign(1, dot) * b[node].rotation[k], 1e-5);
            assert_near(a[node].translation[k % 3], b[node].translation[k % 3], 1e-5);
            assert_near(a[node].scale[k % 3], b[node].scale[k % 3], 1e-5);
        }
    }
}

FEATURE(no_channel_of_a_random_character_jumps_at_a_cut) {
    static random_character character;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        dice d = {NULL, 0, seed};
        sinew_graph *graph = NULL;
        sinew_animator *a = NULL;
        assert_int_equal(make_character(&character, &d, false, NULL), SINEW_OK);
        assert_int_equal(make_graph(&d, character.node_count, GRAPH_EXTRAS, NULL, &graph), SINEW_OK);
        assert_ok(sinew_animator_create(
            character.model, SINEW_WITH(sinew_animator_options, .graph = graph, .inertial = true, .simd = simd_path()),
            &a, &error));
        const int top = sinew_animator_layer_count(a) - 1;
        for (int cut = 0; cut < 6; cut++) {
            sinew_transform locals[2][MOST_NODES];
            assert_ok(sinew_layer_set_blend(a, top, (sinew_blend)roll(&d, 3), &error));
            update(a, roll_between(&d, 0, 0.6));
            assert_ok(sinew_animator_local_pose(a, locals[0], MOST_NODES, &error));
            assert_ok(sinew_layer_play_clip(a, top, roll(&d, CLIPS), SINEW_PLAYBACK_LOOP_FORWARD, 1,
                                            SINEW_WITH(sinew_play_options, .fade = 0.4, .inertial = true), &error));
            assert_ok(sinew_animator_local_pose(a, locals[1], MOST_NODES, &error));
            assert_same_locals(locals[0], locals[1], character.node_count);
        }
        sinew_animator_destroy(a);
        sinew_graph_release(graph);
        sinew_model_release(character.model);
    }
}

int inertial_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_offset_dies_away_along_a_cubic),
        cmocka_unit_test(velocity_is_continuous_through_interruptions_where_a_cross_fades_is_not),
        cmocka_unit_test(it_can_interrupt_a_cross_fade_and_a_weight_fade),
        cmocka_unit_test(it_is_smooth_on_every_kind_of_upper_layer),
        cmocka_unit_test(a_graph_carries_the_velocity_out_of_a_clips_end),
        cmocka_unit_test(a_finished_clip_has_no_velocity),
        cmocka_unit_test(an_upper_layer_gives_way_to_a_moving_one_at_any_step_size),
        cmocka_unit_test(a_step_is_not_taken_for_a_velocity),
        cmocka_unit_test(a_cut_drops_the_offset_and_a_pause_holds_it),
        cmocka_unit_test(root_motion_takes_no_offset_back_into_the_pose),
        cmocka_unit_test(the_room_must_be_reserved),
        cmocka_unit_test(an_exit_gives_the_same_pose_at_any_frame_rate),
        cmocka_unit_test(only_channels_that_can_move_take_room),
        cmocka_unit_test(in_model_space_a_curve_at_rest_has_an_offset_too),
        cmocka_unit_test(after_an_edit_an_equal_animator_takes_the_same_offsets),
        cmocka_unit_test(no_channel_of_a_random_character_jumps_at_a_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
