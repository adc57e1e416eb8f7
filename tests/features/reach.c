/* Two-bone IK and look-at: targets with a rotation and on other nodes, soft reach, level looks, and continuity. */
#include "features/aiming.h"

/* Two arms of 0.5 and 0.5, a little bent and pointing along +X, on a body with any turn and scale. */
static void build_arms(vec turn, vec scale) {
    next_character();
    node_with("body", NULL, ZERO, turn, scale);
    node_with("shoulder", "body", V(0, 1, 0), V(0, 0.2, 0), ONES);
    node_with("elbow", "shoulder", V(0.5, 0, 0), V(0, -0.4, 0), ONES);
    node("hand", "elbow", V(0.5, 0, 0));
    node("other", "body", V(0, 1, 0.3));
    node("weapon", "other", V(0.6, 0, 0));
    clip("Wave", 1);
    TURN("other", V(0, 0, -0.5), V(0, 0.5, 0.5));
    playing("Wave");
}

FEATURE(a_target_can_have_a_rotation) {
    uint64_t seed = 1;
    build_arms(V(0.3, 1, 0.2), V(2, 2, 2));
    ADD(constraint, .node = "hand");
    sinew_animator *a = start();
    const frame animated = posed(a, "hand");
    for (int i = 0; i < 20; i++) {
        const vec turn = random_vec(&seed, 1.5);
        const vec target = point_in(posed(a, "body"), along(V(0, 1, 0), unit(random_vec(&seed, 1)), 0.7));
        assert_ok(sinew_constraint_set_rotation(a, 0, transform_of(ZERO, turn, ONES).rotation, &error));
        aim_at(a, target, 1);
        assert_frame(posed(a, "hand"), frame_of(target, turn, V(2, 2, 2)));
        aim_at(a, target, 1e-6F);
        assert_frame(posed(a, "hand"), animated);
    }
    assert_ok(sinew_constraint_set_rotation(a, 0, NULL, &error));
    aim_at(a, ONES, 1);
    assert_axes(posed(a, "hand"), posed(a, "elbow"));
}

FEATURE(a_second_hand_holds_a_weapon_with_no_calls) {
    const sinew_transform grip = transform_of(V(-0.1, 0.05, 0), V(0.3, 0, 1), ONES);
    const float *q = grip.rotation;
    for (int mirror = -1; mirror <= 1; mirror += 2) {
        build_arms(V(0.3, 1, 0.2), V(mirror, 1, 1));
        ADD(constraint, .node = "hand", .target_node = "weapon", .target = {-0.1F, 0.05F, 0},
            .target_rotation = {q[0], q[1], q[2], q[3]}, .weight = 1);
        sinew_animator *a = start();
        for (int i = 0; i < 9; i++) {
            update(a, 0.1);
            assert_frame(posed(a, "hand"), compose(posed(a, "weapon"), frame_of(V(-0.1, 0.05, 0), V(0.3, 0, 1), ONES)));
        }
        assert_ok(sinew_constraint_set_weight(a, 0, 0, &error));
        update(a, 0);
        assert_axes(posed(a, "hand"), posed(a, "elbow"));
        sinew_animator_reset(a);
        assert_near(sinew_constraint_weight(a, 0), 1, 0);
        assert_fails(sinew_animator_add_constraint(
                         a, SINEW_WITH(sinew_constraint_desc, .node = "weapon", .target_node = "hand"), NULL, &error),
                     SINEW_ERROR_ARGUMENT, "\"hand\", is one that it moves");
    }
}

FEATURE(a_detail_mask_is_widened_by_only_what_constraints_read) {
    next_character();
    node("body", NULL, ZERO);
    for (int i = 0; i < 40; i++)
        node(link_name(i), i ? link_name(i - 1) : "body", V(0.01, 0, 0));
    node("head", "body", V(0, 1, 0));
    clip("Wave", 1);
    TURN("link0", V(0, 0, 0), V(0, 1, 0));
    TURN("link30", V(0, 0, 0), V(0, 1, 1));
    playing("Wave");
    ADD(constraint, .type = SINEW_CONSTRAINT_LOOK_AT, .node = "head", .target_node = "link39", .weight = 1);
    sinew_animator *whole = start(), *masked = start();
    assert_ok(sinew_animator_set_detail(masked, subtree("head"), false, &error));
    const frame left = posed(masked, "link39");
    update(whole, 0.5);
    update(masked, 0.5);
    assert_frame(posed(masked, "head"), posed(whole, "head"));
    assert_frame(posed(masked, "link39"), left);
}

FEATURE(a_soft_limb_eases_into_its_full_reach) {
    build_arms(ZERO, ONES);
    ADD(constraint, .node = "hand", .softness = 0.1F);
    sinew_animator *a = start();
    double last = 0, last_bend = 0;
    for (int i = 0; i <= 100; i++) {
        const double distance = 0.8 + i * 0.005;
        aim_at(a, V(distance, 1, 0), 1);
        const double reached = place(a, "hand").x, bend = angle_between(posed(a, "shoulder").x, posed(a, "elbow").x);
        const double past = (distance - 0.9) / 0.1;
        assert_near(reached, past > 0 ? 0.9 + 0.1 * past / sqrt(1 + past * past) : distance, 1e-5);
        /* A hard limb's elbow snaps by 0.2 over its last step. */
        assert_true(reached > last && (!i || fabs(bend - last_bend) < 0.03));
        last = reached, last_bend = bend;
    }
}

FEATURE(a_target_circles_the_shoulder_in_any_plane_without_a_jump) {
    uint64_t seed = 2;
    const double step = 2 * PI / 120;
    for (int circle = 0; circle < 40; circle++) {
        build_arms(ZERO, ONES);
        ADD(constraint, .node = "hand");
        sinew_animator *a = start();
        /* Most pass near the point opposite the animated hand. */
        const vec near = unit(along(V(1, 0, 0), random_vec(&seed, 1), circle * circle / 1000.0));
        const vec axis = unit(cross(near, random_vec(&seed, 1)));
        frame last = rotation(ZERO);
        for (int i = 0; i <= 240; i++) {
            const vec target = along(V(0, 1, 0), turned(near, along(ZERO, axis, i * step)), 0.7);
            aim_at(a, target, 1);
            const frame now = posed(a, "shoulder");
            assert_vec(place(a, "hand"), target, 1e-5);
            assert_near(i ? turn_between(last, now) : 0, 0, 3.2 * step);
            sinew_animator_evaluate(a);
            assert_near(axes_error(posed(a, "shoulder"), now), 0, 0);
            last = now;
        }
    }
}

FEATURE(a_trailing_roll_is_saved_and_catches_up) {
    build_arms(ZERO, ONES);
    ADD(constraint, .node = "hand");
    sinew_animator *a = start(), *fresh = start(), *restored = start();
    unsigned char saved[2048];
    double furthest = 0;
    for (int i = 0; i <= 120; i++) {
        const vec target = along(V(0, 1, 0), turned(V(1, 0.1, 0), V(0, i * PI / 60, 0)), 0.7);
        assert_ok(sinew_animator_save(a, saved, sizeof saved, &error));
        assert_ok(sinew_animator_restore(restored, saved, sizeof saved, &error));
        sinew_animator_reset(fresh);
        aim_at(a, target, 1);
        aim_at(restored, target, 1);
        aim_at(fresh, target, 1);
        assert_near(axes_error(posed(restored, "shoulder"), posed(a, "shoulder")), 0, 0);
        const double apart = turn_between(posed(fresh, "shoulder"), posed(a, "shoulder"));
        furthest = fmax(furthest, apart);
        if (i < 45 || i > 90)
            assert_near(apart, 0, 1e-6);
    }
    assert_true(furthest > 1);
}

static sinew_animator *start_head(sinew_constraint_desc desc, vec animated) {
    next_character();
    node("spine", NULL, V(0, 1, 0));
    node("neck", "spine", V(0, 0.5, 0));
    node_with("head", "neck", V(0, 0.5, 0), animated, ONES);
    LAYER(1, .name = "Base");
    desc.size = sizeof desc;
    desc.type = SINEW_CONSTRAINT_LOOK_AT;
    desc.node = "head";
    assert_ok(sinew_graph_add_constraint(builder(), &desc, &error));
    return start();
}

static vec bearing(double yaw, double pitch) {
    return along(V(0, 2, 0), turned(turned(V(0, 0, 1), V(-pitch, 0, 0)), V(0, yaw, 0)), 5);
}

FEATURE(a_level_look_adds_no_tilt) {
    sinew_animator *a = start_head((sinew_constraint_desc){0}, ZERO);
    aim_at(a, bearing(PI / 3, PI / 6), 1);
    assert_true(fabs(posed(a, "head").x.y) > 0.25);
    uint64_t seed = 3;
    for (int i = 0; i < 60; i++) {
        const double own_tilt = i % 3 ? 0 : 0.2;
        a = start_head((sinew_constraint_desc){.keep_level = true, .root = i % 2 ? "spine" : NULL}, V(0, 0, own_tilt));
        const double yaw = random_between(&seed, -1.8, 1.8);
        const vec target = bearing(yaw, random_between(&seed, -1, 1));
        aim_at(a, target, 1);
        const frame head = posed(a, "head");
        assert_near(angle_between(head.z, minus(target, head.origin)), 0, 1e-5);
        assert_near(angle_between(head.x, cross(V(0, 1, 0), head.z)), own_tilt, 1e-5);
    }
}

FEATURE(a_look_lets_go_of_a_target_that_passes_behind) {
    const sinew_constraint_desc looks[] = {{.max_angle = 1},
                                           {.root = "spine"},
                                           {.root = "spine", .max_angle = 1.2F, .keep_level = true},
                                           {.release_angle = 2}};
    const double step = PI / 180;
    for (int i = 0; i < 3 * COUNT(looks); i++) {
        sinew_animator *a = start_head(looks[i / 3], ZERO);
        frame last = rotation(ZERO);
        for (int degree = 0; degree <= 360; degree++) {
            aim_at(a, bearing(degree * step, i % 3 * 0.05), 1);
            assert_near(degree ? turn_between(last, posed(a, "head")) : 0, 0, 4.5 * step);
            last = posed(a, "head");
        }
        aim_at(a, bearing(PI, 0), 1);
        assert_axes(posed(a, "head"), rotation(ZERO));
    }
    sinew_animator *turret = start_head((sinew_constraint_desc){.keep_level = true}, ZERO);
    aim_at(turret, bearing(3.1, 0.3), 1);
    assert_axes(posed(turret, "head"), compose(rotation(V(0, 3.1, 0)), rotation(V(-0.3, 0, 0))));
}

FEATURE(looks_and_limbs_are_continuous_in_target_and_weight) {
    uint64_t seed = 4;
    for (int i = 0; i < 24; i++) {
        const sinew_constraint_desc look = {
            .root = i % 2 ? "spine" : "neck", .max_angle = (float)(i % 3) * 0.9F, .keep_level = i % 4 > 1};
        assert_continuous(start_head(look, random_vec(&seed, 0.8)), &seed, V(0, 2, 0), 2, 5);

        build_arms(random_vec(&seed, 2), ONES);
        ADD(constraint, .node = "hand", .softness = i % 2 ? 0.1F : 0, .keep_rotation = i % 3 == 0);
        sinew_animator *a = start();
        /* At a partial weight a joint goes the shorter way, so the target stays within a quarter turn of the hand. */
        assert_continuous(a, &seed, along(place(a, "shoulder"), posed(a, "body").x, 0.9), 0, 0.6);
    }
}

FEATURE(a_setting_of_another_type_is_refused) {
    build_arms(ZERO, ONES);
    sinew_animator *a = start();
    REFUSES(a, "those are for LOOK_AT", .node = "hand", .keep_level = true);
    REFUSES(a, "those are for IK", .type = SINEW_CONSTRAINT_LOOK_AT, .node = "hand", .softness = 0.1F);
    REFUSES(a, "the softness is NaN", .node = "hand", .softness = NAN);
    REFUSES(a, "the weight is 2", .node = "hand", .weight = 2);
    REFUSES(a, "needs a target node", .type = SINEW_CONSTRAINT_ROLL, .node = "hand");
    REFUSES(a, "a chain needs a root", .type = SINEW_CONSTRAINT_CHAIN_IK, .node = "hand");
}

int reach_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_target_can_have_a_rotation),
        cmocka_unit_test(a_second_hand_holds_a_weapon_with_no_calls),
        cmocka_unit_test(a_detail_mask_is_widened_by_only_what_constraints_read),
        cmocka_unit_test(a_soft_limb_eases_into_its_full_reach),
        cmocka_unit_test(a_target_circles_the_shoulder_in_any_plane_without_a_jump),
        cmocka_unit_test(a_trailing_roll_is_saved_and_catches_up),
        cmocka_unit_test(a_level_look_adds_no_tilt),
        cmocka_unit_test(a_look_lets_go_of_a_target_that_passes_behind),
        cmocka_unit_test(looks_and_limbs_are_continuous_in_target_and_weight),
        cmocka_unit_test(a_setting_of_another_type_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
