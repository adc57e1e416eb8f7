/* Layers whose rotations are blended in model space. */
#include "features/kit.h"

static void make_body(void) {
    node("root", NULL, ZERO);
    node("hips", "root", V(0, 1, 0));
    node("spine", "hips", V(0, 0.25, 0));
    node("arm", "spine", V(0.5, 0, 0));
    node("gun", "arm", V(0, 0, 0.5));
    clip("Sway", 1);
    TURN("hips", V(0.3, -0.5, 0.2), V(-0.2, 0.6, -0.4));
    TURN("gun", V(0, 0, 0.3));
    clip("Lean", 1);
    TURN("hips", V(0.8, 0, 0));
    clip("Veer", 1);
    TURN("root", ZERO, V(0, PI / 2, 0));
    clip("Aim", 1);
    TURN("spine", V(0, 0.4, 0));
    TURN("arm", V(0, -0.4, 0));
    MOVE("arm", V(0.75, 0, 0));
    clip("Upright", 1);
    TURN("spine", ZERO);
    TURN("arm", ZERO);
    clip("Stiff", 1);
    TURN("spine", ZERO);
    TURN("arm", ZERO);
    TURN("gun", ZERO);
    clip("Trunk", 1);
    TURN("spine", ZERO);
    clip("Stance", 1);
    TURN("hips", V(0, 1, 0));
    TURN("spine", V(0, -0.75, 0));
}

static sinew_animator *start_over(const char *below, const char *above) {
    make_body();
    playing(below);
    LAYER(1, .name = "Upper", .blend = SINEW_BLEND_MODEL_SPACE, BELOW("spine"));
    STATE(1, .name = above);
    return start();
}

FEATURE(an_aim_stays_level_while_the_hips_sway) {
    sinew_animator *a = start_over("Sway", "Aim");
    for (int step = 0; step < 10; step++) {
        update(a, 0.13);
        assert_true(axes_error(posed(a, "hips"), rotation(ZERO)) > 0.1);
        assert_vec(place(a, "spine"), point_in(posed(a, "hips"), V(0, 0.25, 0)), 1e-5);
        assert_vec(place(a, "arm"), along(place(a, "spine"), turned(V(1, 0, 0), V(0, 0.4, 0)), 0.75), 1e-5);
        assert_axes(posed(a, "arm"), rotation(ZERO));
        assert_axes(posed(a, "gun"), rotation(V(0, 0, 0.3)));
    }
}

FEATURE(the_layers_own_hips_count_though_they_are_masked_out) {
    sinew_animator *a = start_over("Lean", "Stance");
    assert_axes(posed(a, "hips"), rotation(V(0.8, 0, 0)));
    assert_axes(posed(a, "spine"), rotation(V(0, 0.25, 0)));
}

FEATURE(half_the_weight_turns_every_node_half_way) {
    sinew_animator *a = start_over("Lean", "Upright");
    assert_ok(sinew_layer_set_weight(a, 1, 0.5F, &error));
    update(a, 0);
    assert_axes(posed(a, "spine"), rotation(V(0.4, 0, 0)));
    assert_axes(posed(a, "arm"), rotation(V(0.4, 0, 0)));
    assert_ok(sinew_layer_set_mask(a, 1, NULL, &error));
    update(a, 0);
    assert_axes(posed(a, "arm"), rotation(V(0.4, 0, 0)));
}

static sinew_animator *start_with_arm_at(float weight) {
    const sinew_mask_entry mask[] = {
        *SINEW_WITH(sinew_mask_entry, .path = "spine"),
        *SINEW_WITH(sinew_mask_entry, .path = "arm", .weighted = true, .weight = weight),
        *SINEW_WITH(sinew_mask_entry, .path = "gun"),
    };
    make_body();
    playing("Lean");
    LAYER(1, .name = "Upper", .blend = SINEW_BLEND_MODEL_SPACE, .masked = true, .mask = mask, .mask_count = 3);
    STATE(1, .name = "Stiff");
    return start();
}

FEATURE(a_node_beyond_one_that_is_masked_out_still_aims) {
    sinew_animator *a = start_with_arm_at(0);
    assert_axes(posed(a, "arm"), rotation(ZERO));
    assert_axes(posed(a, "gun"), rotation(ZERO));
}

FEATURE(a_node_with_less_weight_than_its_parent_starts_partly_carried) {
    /* It starts half way from upright to the lean of 0.8, and goes half way back. */
    sinew_animator *a = start_with_arm_at(0.5F);
    assert_axes(posed(a, "arm"), rotation(V(0.2, 0, 0)));
    assert_axes(posed(a, "gun"), rotation(ZERO));
}

FEATURE(a_node_that_fades_out_of_the_layer_does_not_jump) {
    sinew_animator *a = start_over("Lean", "Upright");
    assert_ok(sinew_layer_assign(a, 1, "Trunk", "Trunk", NULL, &error));
    go(a, 1, "Trunk", 1, false);
    for (int step = 0; step < 110; step++) {
        const frame before = posed(a, "arm");
        update(a, 0.01);
        assert_near(axes_error(posed(a, "arm"), before), 0, 0.02);
    }
    assert_axes(posed(a, "arm"), rotation(ZERO));
}

FEATURE(an_aim_turns_with_root_motion) {
    sinew_animator *a = start_over("Veer", "Aim");
    assert_ok(sinew_animator_set_root_motion(a, "root", SINEW_ROOT_YAW, &error));
    for (int step = 0; step < 5; step++) {
        update(a, 0.3);
        assert_axes(posed(a, "hips"), rotation(ZERO));
        assert_axes(posed(a, "arm"), rotation(ZERO));
    }
}

FEATURE(a_distant_character_aims_the_same_way) {
    sinew_animator *a = start_over("Sway", "Aim");
    assert_ok(sinew_animator_set_detail(a, subtree("gun"), true, &error));
    update(a, 0.2);
    assert_axes(posed(a, "gun"), rotation(V(0, 0, 0.3)));
}

int model_space_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_aim_stays_level_while_the_hips_sway),
        cmocka_unit_test(the_layers_own_hips_count_though_they_are_masked_out),
        cmocka_unit_test(half_the_weight_turns_every_node_half_way),
        cmocka_unit_test(a_node_beyond_one_that_is_masked_out_still_aims),
        cmocka_unit_test(a_node_with_less_weight_than_its_parent_starts_partly_carried),
        cmocka_unit_test(a_node_that_fades_out_of_the_layer_does_not_jump),
        cmocka_unit_test(an_aim_turns_with_root_motion),
        cmocka_unit_test(a_distant_character_aims_the_same_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
