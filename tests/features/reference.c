/* Additive layers that measure from a frame of a clip. */
#include "features/kit.h"

static const char *const face[] = {"frown"};
static const vec rest_turn = {0.2, 0.1, -0.4};

/* Recoil starts on Aim's last frame, and turns on about the same axis. */
static void make_shooter(void) {
    node_with("arm", NULL, V(0, 1, 0), rest_turn, ONES);
    targets(face, 1);
    node("hand", NULL, V(1, 0, 0));
    clip("Stand", 1);
    TURN("arm", V(0, 0.7, 0));
    MOVE("arm", V(5, 0, 0));
    clip("Aim", 2);
    TURN("arm", ZERO, V(1, 0, 0));
    MOVE("arm", ZERO, V(0, 2, 2));
    MOVE("hand", V(3, 0, 0));
    CURVE("arm", SINEW_CHANNEL_SCALE, V(2, 2, 2));
    CURVE("arm", SINEW_CHANNEL_WEIGHT, ZERO, V(0.5, 0, 0));
    clip("Recoil", 1);
    TURN("arm", V(1, 0, 0), V(1.8, 0, 0));
    MOVE("arm", V(0, 2, 2), V(0, 2, 1));
    CURVE("arm", SINEW_CHANNEL_SCALE, V(2, 2, 2), V(3, 3, 3));
    CURVE("arm", SINEW_CHANNEL_WEIGHT, V(0.5, 0, 0), V(1, 0, 0));
    clip("Relax", 1);
    MOVE("hand", V(1, 0, 0));
    playing("Stand");
}

/* Stand, and this much of the recoil's change. */
static frame kicked(double share) {
    return compose(frame_of(V(5, 0, -share), V(0, 0.7, 0), ONES),
                   frame_of(ZERO, V(0.8 * share, 0, 0), along(ONES, ONES, share)));
}

FEATURE(a_recoil_adds_only_its_change) {
    make_shooter();
    LAYER(1, .name = "Kick", .blend = SINEW_BLEND_ADDITIVE, .reference_clip = "Aim", .reference_time = 2);
    STATE(1, .name = "Recoil");
    sinew_animator *a = start();
    assert_frame(posed(a, "arm"), kicked(0));
    assert_near(morph(a, "arm"), 0, 1e-6);
    update(a, 0.5);
    assert_frame(posed(a, "arm"), kicked(0.5));
    assert_ok(sinew_layer_set_weight(a, 1, 0.5F, &error));
    update(a, 0.25);
    assert_frame(posed(a, "arm"), kicked(0.375));
    assert_near(morph(a, "arm"), 0.1875, 1e-6);
    assert_vec(place(a, "hand"), V(1, 0, 0), 1e-6);
}

FEATURE(each_state_of_a_fade_has_its_own_reference) {
    make_shooter();
    LAYER(1, .name = "Kick", .blend = SINEW_BLEND_ADDITIVE, .reference_clip = "Recoil", .reference_time = 0.5);
    STATE(0, .name = "Early", .clip = "Recoil");
    STATE(1, .name = "Recoil", .reference_clip = "Aim", .reference_time = 9);
    sinew_animator *a = start();
    assert_frame(posed(a, "arm"), kicked(-0.5));
    go(a, 1, "Recoil", 1.5, false);
    update(a, 0.75);
    assert_frame(posed(a, "arm"), kicked((-0.5 + 0.75) / 2));
}

FEATURE(a_curve_at_rest_still_differs_from_the_reference) {
    make_shooter();
    LAYER(1, .name = "Kick", .blend = SINEW_BLEND_ADDITIVE, .reference_clip = "Aim");
    STATE(1, .name = "Relax");
    assert_vec(place(start(), "hand"), V(-1, 0, 0), 1e-6);
}

FEATURE(the_reference_can_change_while_playing) {
    make_shooter();
    LAYER(1, .name = "Kick", .blend = SINEW_BLEND_ADDITIVE);
    STATE(1, .name = "Recoil");
    sinew_animator *a = start();
    const frame from_rest = compose(compose(rotation(V(0, 0.7, 0)), rotation(minus(ZERO, rest_turn))),
                                    frame_of(ZERO, V(1, 0, 0), V(2, 2, 2)));
    assert_axes(posed(a, "arm"), from_rest);
    assert_ok(sinew_layer_set_reference(a, 1, "Recoil", 0, &error));
    assert_fails(sinew_layer_set_reference(a, 1, "Recoi", 0, &error), SINEW_ERROR_NOT_FOUND, "Recoil");
    update(a, 0);
    assert_frame(posed(a, "arm"), kicked(0));

    assert_ok(sinew_layer_set_blend(a, 1, SINEW_BLEND_OVERWRITE, &error));
    update(a, 0);
    assert_frame(posed(a, "arm"), frame_of(V(0, 2, 2), V(1, 0, 0), V(2, 2, 2)));
    assert_ok(sinew_layer_set_blend(a, 1, SINEW_BLEND_ADDITIVE, &error));
    assert_ok(sinew_layer_set_reference(a, 1, NULL, 0, &error));
    update(a, 0);
    assert_axes(posed(a, "arm"), from_rest);
}

FEATURE(a_one_shot_uses_its_layers_reference) {
    make_shooter();
    LAYER(1, .name = "Kick", .blend = SINEW_BLEND_ADDITIVE, .reference_clip = "Recoil");
    sinew_animator *a = start();
    shoot(a, 1, "Recoil", 0.5, 0);
    update(a, 0.25);
    assert_frame(posed(a, "arm"), kicked(0.5 * 0.25));
}

int reference_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recoil_adds_only_its_change),
        cmocka_unit_test(each_state_of_a_fade_has_its_own_reference),
        cmocka_unit_test(a_curve_at_rest_still_differs_from_the_reference),
        cmocka_unit_test(the_reference_can_change_while_playing),
        cmocka_unit_test(a_one_shot_uses_its_layers_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
