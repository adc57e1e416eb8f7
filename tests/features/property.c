#include "features/kit.h"

static const char *const face[] = {"smile"};

static void make_lamp(void) {
    node("stand", NULL, ZERO);
    targets(face, 1);
    node("bulb", "stand", ZERO);
    property("glow", 1, V(2, 0, 0), NULL);
    property("tint", 4, V(1, 1, 1), "bulb");
    property("wind", 2, ZERO, NULL);
    clip("Warm", 1);
    CURVE("glow", SINEW_CHANNEL_PROPERTY, ZERO, V(8, 0, 0));
    CURVE("tint", SINEW_CHANNEL_PROPERTY, V(1, 0.5, 0));
    clip("Cold", 1);
    CURVE("glow", SINEW_CHANNEL_PROPERTY, V(-4, 0, 0));
    CURVE("tint", SINEW_CHANNEL_PROPERTY, V(0, 0.5, 1));
    curve("wind", SINEW_CHANNEL_PROPERTY, SINEW_INTERPOLATION_STEP, (const vec[]){{1, 2, 0}, {3, 4, 0}, {5, 6, 0}}, 3);
    playing("Warm");
}

/* Up to three of a property's floats. */
static vec value_of(const sinew_animator *animator, const char *name) {
    const int index = sinew_rig_find_property(rig(), name, NULL);
    const int width = sinew_rig_property(rig(), index)->width;
    const float *value = sinew_pose_property(sinew_animator_pose(animator), index);
    return V(value[0], width > 1 ? value[1] : 0, width > 2 ? value[2] : 0);
}

FEATURE(a_fade_blends_them_and_rest_shows_where_a_clip_has_no_curve) {
    make_lamp();
    STATE(1, .name = "Cold");
    sinew_animator *a = start();
    assert_vec(value_of(a, "wind"), ZERO, 0);
    go(a, 0, "Cold", 1, false);
    update(a, 0.75);
    assert_vec(value_of(a, "glow"), V(0.25 * 6 - 0.75 * 4, 0, 0), 1e-6);
    assert_vec(value_of(a, "tint"), V(0.25, 0.5, 0.75), 1e-6);
    assert_near(sinew_pose_property(sinew_animator_pose(a), 1)[3], 1, 1e-6);
    assert_vec(value_of(a, "wind"), V(0.75 * 3, 0.75 * 4, 0), 1e-6);
}

FEATURE(layers_overwrite_and_add_them) {
    make_lamp();
    LAYER(0.25F, .name = "Over");
    STATE(1, .name = "Cold");
    sinew_animator *a = start();
    update(a, 0.5);
    assert_near(value_of(a, "glow").x, 4 + 0.25 * (-4 - 4), 1e-6);
    assert_ok(sinew_layer_set_blend(a, 1, SINEW_BLEND_ADDITIVE, &error));
    update(a, 0);
    assert_near(value_of(a, "glow").x, 4 + 0.25 * (-4 - 2), 1e-6);
    assert_ok(sinew_layer_set_reference(a, 1, "Warm", 1, &error));
    update(a, 0);
    assert_near(value_of(a, "glow").x, 4 + 0.25 * (-4 - 8), 1e-6);
    assert_vec(value_of(a, "tint"), V(0.75, 0.5, 0.25), 1e-6);
}

FEATURE(a_mask_covers_one_by_its_node_or_its_name) {
    make_lamp();
    playing("Cold");
    sinew_animator *a = start();
    assert_ok(sinew_layer_set_mask(a, 1, subtree("stand"), &error));
    update(a, 0.25);
    assert_near(value_of(a, "glow").x, 2, 1e-6);
    assert_vec(value_of(a, "tint"), V(0, 0.5, 1), 1e-6);
    assert_ok(sinew_layer_set_mask(a, 1, subtree("glow"), &error));
    update(a, 0);
    assert_near(value_of(a, "glow").x, -4, 1e-6);
    assert_vec(value_of(a, "tint"), V(1, 0.5, 0), 1e-6);
}

FEATURE(a_morph_override_leaves_them_alone) {
    make_lamp();
    sinew_animator *a = start();
    assert_ok(sinew_animator_override_weights(a, (float[]){0.5F, 9, 9}, 3, &error));
    update(a, 0.5);
    assert_near(morph(a, "stand"), 0.5, 0);
    assert_near(value_of(a, "glow").x, 4, 1e-6);
}

int property_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fade_blends_them_and_rest_shows_where_a_clip_has_no_curve),
        cmocka_unit_test(layers_overwrite_and_add_them),
        cmocka_unit_test(a_mask_covers_one_by_its_node_or_its_name),
        cmocka_unit_test(a_morph_override_leaves_them_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
