#include "features/kit.h"

static const vec hip = {0, 2, 0};

/* A thigh of 1 and a shin of 0.75, hanging from `hip` in the space of "body", with the knee bent towards +Z. */
static sinew_animator *start_leg(vec turn, vec scale, double bend, bool keep_rotation) {
    next_character();
    node_with("body", NULL, ZERO, turn, scale);
    node("thigh", "body", hip);
    node("shin", "thigh", V(0, -1, 0));
    node_with("foot", "shin", V(0, -0.75, 0), V(0.1, 0.4, 0), V(1, 1, scale.x < 0 ? -1 : 1));
    clip("Stand", 1);
    TURN("thigh", V(-bend / 2, 0, 0));
    TURN("shin", V(bend, 0, 0));
    playing("Stand");
    ADD(constraint, .node = "foot", .keep_rotation = keep_rotation);
    return start();
}

static void aim(sinew_animator *animator, vec target, float weight) {
    float point[3];
    store(point, target);
    assert_ok(sinew_constraint_set_target(animator, 0, point, weight, &error));
    sinew_animator_evaluate(animator);
}

static void bend_towards(sinew_animator *animator, vec pole) {
    float point[3];
    store(point, pole);
    assert_ok(sinew_constraint_set_pole(animator, 0, point, &error));
}

/* By the law of cosines. */
static vec knee_for(vec target, vec pole) {
    const double distance = length(minus(target, hip));
    const vec axis = unit(minus(target, hip));
    const vec side = unit(cross(cross(axis, minus(pole, hip)), axis));
    const double angle = acos((1 + distance * distance - 0.75 * 0.75) / (2 * distance));
    return along(along(hip, axis, cos(angle)), side, sin(angle));
}

FEATURE(ik_reaches_and_bends_to_the_pole_under_any_parent) {
    static const vec scales[] = {{1, 1, 1}, {0.01, 0.01, 0.01}, {-1, 1, 1}, {0.5, 2, 1.5}};
    uint64_t seed = 1;
    for (int i = 0; i < 2 * COUNT(scales); i++) {
        const vec turn = random_vec(&seed, 2);
        const bool bent = i % 2;
        const frame body = frame_of(ZERO, turn, scales[i / 2]);
        sinew_animator *a = start_leg(turn, scales[i / 2], bent ? 0.5 : 0, false);
        for (int k = 0; k < 50; k++) {
            const vec direction = unit(random_vec(&seed, 1));
            const vec target = along(hip, direction, random_between(&seed, 0.3, 1.7));
            const vec pole = random_vec(&seed, 5);
            bend_towards(a, point_in(body, pole));
            aim(a, point_in(body, target), 1);
            assert_vec(place(a, "foot"), point_in(body, target), 1e-4 * length(body.x));
            assert_vec(place(a, "shin"), point_in(body, knee_for(target, pole)), 1e-4 * length(body.x));
            if (bent)
                assert_vec(posed(a, "shin").x, posed(a, "thigh").x, 1e-4 * length(body.x));
        }
    }
}

FEATURE(without_a_pole_the_knee_keeps_its_animated_side) {
    sinew_animator *a = start_leg(ZERO, ONES, 0.5, false);
    bend_towards(a, V(9, 0, 0));
    assert_ok(sinew_constraint_set_pole(a, 0, NULL, &error));
    aim(a, V(0, 1, 0.25), 1);
    assert_vec(place(a, "shin"), knee_for(V(0, 1, 0.25), V(0, 2, 9)), 1e-5);
}

FEATURE(the_weight_takes_each_joint_part_of_the_way) {
    sinew_animator *a = start_leg(ZERO, ONES, 0.5, false);
    /* A 3-4-5 triangle: the knee ends at a right angle. */
    const double thigh = atan2(0.75, 1);
    for (int quarters = 0; quarters <= 4; quarters++) {
        const double share = quarters / 4.0;
        const double hip_angle = -0.25 + (0.25 - thigh) * share;
        aim(a, V(0, 0.75, 0), (float)share);
        assert_axes(posed(a, "thigh"), rotation(V(hip_angle, 0, 0)));
        assert_axes(posed(a, "shin"), rotation(V(hip_angle + 0.5 + (PI / 2 - 0.5) * share, 0, 0)));
    }
}

FEATURE(a_target_out_of_reach_is_pointed_at) {
    sinew_animator *a = start_leg(ZERO, ONES, 0.5, false);
    const vec direction = unit(V(1, 2, -2));
    static const double distances[] = {0.1, 1.75, 5, 1e30};
    for (int i = 0; i < COUNT(distances); i++) {
        aim(a, along(hip, direction, distances[i]), 1);
        assert_vec(place(a, "foot"), along(hip, direction, i ? 1.75 : 0.25), 1e-5);
        assert_vec(place(a, "shin"), along(hip, direction, 1), 1e-3);
    }
}

FEATURE(degenerate_targets_and_poles_keep_the_bones_whole) {
    static const vec points[] = {{0, 2, 0}, {0, 1, 0}, {0, 3, 0}, {0, 0.25, 0}, {0, 9, 0}};
    for (int i = 0; i < 3; i++) {
        sinew_animator *a = start_leg(ZERO, ONES, i * PI / 2, false);
        for (int pole = -1; pole < COUNT(points); pole++) {
            if (pole >= 0)
                bend_towards(a, points[pole]);
            for (int target = 0; target < COUNT(points); target++) {
                const double distance = fmin(fmax(fabs(points[target].y - 2), 0.25), 1.75);
                aim(a, points[target], 1);
                assert_near(length(minus(place(a, "shin"), hip)), 1, 1e-5);
                assert_near(length(minus(place(a, "foot"), hip)), distance, 1e-5);
                if (target)
                    assert_vec(place(a, "foot"), V(0, 2 + copysign(distance, points[target].y - 2), 0), 1e-5);
            }
        }
    }
}

FEATURE(collapsed_limbs_stay_finite) {
    sinew_animator *a = start_leg(ZERO, V(1, 0, 1), 0.5, true);
    const frame before = posed(a, "foot");
    aim(a, ONES, 1);
    assert_frame(posed(a, "foot"), before);

    next_character();
    node("thigh", NULL, ZERO);
    node("shin", "thigh", ZERO);
    node("foot", "shin", ZERO);
    LAYER(1, .name = "Base");
    ADD(constraint, .node = "foot");
    a = start();
    aim(a, ONES, 1);
    assert_vec(place(a, "foot"), ZERO, 0);
    assert_near(length(posed(a, "foot").x), 1, 1e-5);
}

FEATURE(a_foot_can_keep_its_rotation) {
    for (int mirror = -1; mirror <= 1; mirror += 2) {
        sinew_animator *a = start_leg(V(0.2, 1, 0), V(2 * mirror, 2, 2), 0.5, true);
        const frame before = posed(a, "foot");
        aim(a, V(1, 2, 1), 1);
        assert_vec(place(a, "foot"), V(1, 2, 1), 1e-5);
        assert_axes(posed(a, "foot"), before);
    }
}

FEATURE(twist_joints_may_lie_between) {
    node("arm", NULL, ZERO);
    node_with("twist", "arm", V(0.5, 0, 0), V(1, 0, 0), ONES);
    node("elbow", "twist", V(0.5, 0.1, 0));
    node_with("wrist", "elbow", V(0.5, 0, 0.1), V(0, 0.2, 0), ONES);
    node("hand", "wrist", V(0.5, 0, 0));
    LAYER(1, .name = "Base");
    ADD(constraint, .node = "hand", .middle = "elbow", .root = "arm");
    sinew_animator *a = start();
    aim(a, V(0.2, 1, -0.5), 1);
    assert_vec(place(a, "hand"), V(0.2, 1, -0.5), 1e-5);
    assert_fails(sinew_animator_add_constraint(a, SINEW_WITH(sinew_constraint_desc, .node = "twist"), NULL, &error),
                 SINEW_ERROR_ARGUMENT, "\"arm\" has no parent");
    assert_fails(sinew_constraint_set_target(a, 0, (float[]){0, NAN, 0}, 1, &error), SINEW_ERROR_ARGUMENT, "target");
    assert_fails(sinew_constraint_set_transform(a, 0, NULL, 1, &error), SINEW_ERROR_ARGUMENT, "takes no transform");
}

static sinew_animator *start_neck(vec turn, vec scale, vec head, float limit) {
    next_character();
    node_with("body", NULL, ZERO, turn, scale);
    node("spine", "body", V(0, 1, 0));
    node("neck", "spine", V(0, 0.5, 0));
    node("head", "neck", head);
    LAYER(1, .name = "Base");
    ADD(constraint, .type = SINEW_CONSTRAINT_LOOK_AT, .node = "head", .root = "spine", .axis = {2, 0, 0},
        .max_angle = limit, .release_angle = (float)PI);
    return start();
}

FEATURE(a_chain_shares_a_look_up_to_its_limit_and_weight) {
    static const struct {
        float limit, weight;
        double turn;
    } cases[] = {{0, 1, 1.5}, {2, 1, 1.5}, {0.75F, 1, 0.75}, {0, 0.5F, 0.75}, {0.75F, 0.5F, 0.375}};
    for (int i = 0; i < COUNT(cases); i++) {
        sinew_animator *a = start_neck(ZERO, ONES, V(0, 0.5, 0), cases[i].limit);
        aim(a, turned(V(3, 2, 0), V(0, 1.5, 0)), cases[i].weight);
        assert_axes(posed(a, "spine"), rotation(V(0, cases[i].turn / 3, 0)));
        assert_axes(posed(a, "neck"), rotation(V(0, cases[i].turn * 2 / 3, 0)));
        assert_axes(posed(a, "head"), rotation(V(0, cases[i].turn, 0)));
    }
}

FEATURE(a_look_is_exact_though_the_eye_moves_under_any_parent) {
    static const vec scales[] = {{1, 1, 1}, {1, -1, 1}, {0.5, 2, 1}};
    uint64_t seed = 2;
    for (int i = 0; i < 2 * COUNT(scales); i++) {
        const float limit = i % 2 ? 0.5F : 0;
        sinew_animator *a = start_neck(random_vec(&seed, 2), scales[i / 2], V(0.25, 0.5, 0.1), limit);
        const vec ahead = posed(a, "head").x;
        for (int k = 0; k < 50; k++) {
            const vec target = random_vec(&seed, 8);
            aim(a, target, 1);
            const frame head = posed(a, "head");
            const double needed = angle_between(ahead, minus(target, head.origin));
            const double turn = limit > 0 ? fmin(needed, limit) : needed;
            assert_near(angle_between(ahead, head.x), turn, 1e-4);
            assert_near(angle_between(head.x, minus(target, head.origin)), needed - turn, 1e-4);
        }
    }
}

FEATURE(a_target_in_the_eye_or_right_behind_it_is_harmless) {
    sinew_animator *a = start_neck(ZERO, ONES, V(0, 0.5, 0), 0);
    aim(a, V(0, 2, 0), 1);
    assert_axes(posed(a, "head"), rotation(ZERO));
    aim(a, V(-5, 2, 0), 1);
    assert_axes(posed(a, "head"), rotation(V(0, PI, 0)));
}

FEATURE(transforms_are_set_in_the_order_of_their_constraints) {
    sinew_animator *a = start_leg(V(0.3, 0.2, 1), V(-2, 2, 2), 0.5, false);
    int thigh;
    int shin;
    assert_ok(sinew_animator_add_constraint(
        a, SINEW_WITH(sinew_constraint_desc, .type = SINEW_CONSTRAINT_SET_LOCAL, .node = "thigh"), &thigh, &error));
    assert_ok(sinew_animator_add_constraint(
        a, SINEW_WITH(sinew_constraint_desc, .type = SINEW_CONSTRAINT_SET_MODEL, .node = "shin"), &shin, &error));
    assert_int_equal(sinew_animator_find_constraint(a, "shin", NULL), shin);
    const sinew_transform local = transform_of(V(2, 0, 0), V(1.25, 0, 0), V(3, 3, 3));
    assert_ok(sinew_constraint_set_transform(a, thigh, &local, 0.5F, &error));
    sinew_animator_evaluate(a);
    const frame expected = compose(posed(a, "body"), frame_of(V(1, 1, 0), V(0.5, 0, 0), V(2, 2, 2)));
    assert_frame(posed(a, "thigh"), expected);

    uint64_t seed = 3;
    for (int i = 0; i < 64; i++) {
        const vec origin = random_vec(&seed, 3);
        const vec turn = random_vec(&seed, 2);
        const vec scale = V(i & 1 ? -1 : 1, i & 2 ? -2 : 2, i & 4 ? -0.5 : 0.5);
        const sinew_transform model = transform_of(origin, turn, scale);
        assert_ok(sinew_constraint_set_transform(a, shin, &model, 1, &error));
        sinew_animator_evaluate(a);
        assert_frame(posed(a, "thigh"), expected);
        assert_frame(posed(a, "shin"), frame_of(origin, turn, scale));
        assert_vec(place(a, "foot"), point_in(frame_of(origin, turn, scale), V(0, -0.75, 0)), 1e-4);
    }
}

FEATURE(a_ragdoll_fades_in_without_folding_a_mirrored_node) {
    node_with("wing", NULL, ZERO, ZERO, V(1, 1, -1));
    LAYER(1, .name = "Base");
    ADD(constraint, .type = SINEW_CONSTRAINT_SET_MODEL, .node = "wing");
    sinew_animator *a = start();
    const sinew_transform fallen = transform_of(V(0, -2, 0), V(0, 0, 1), V(1, 1, -1));
    assert_ok(sinew_constraint_set_transform(a, 0, &fallen, 0.5F, &error));
    sinew_animator_evaluate(a);
    assert_frame(posed(a, "wing"), frame_of(V(0, -1, 0), V(0, 0, 0.5), V(1, 1, -1)));
}

FEATURE(a_chain_set_in_model_space_blends_as_a_whole) {
    static const char *const links[] = {"a", "b", "c", "d"};
    for (int i = 0; i < 4; i++)
        node(links[i], i ? links[i - 1] : NULL, V(i > 0, 0, 0));
    LAYER(1, .name = "Base");
    /* The third link has no body of its own. */
    for (int i = 0; i < 4; i += 1 + (i == 1))
        ADD(constraint, .type = SINEW_CONSTRAINT_SET_MODEL, .node = links[i]);
    sinew_animator *a = start();
    for (int step = 0; step <= 5; step++) {
        const double weight = step < 5 ? step / 4.0 : 0.25;
        for (int i = 0; i < 3; i++) {
            const sinew_transform goal =
                transform_of(turned(V(floor(1.5 * i), 0, 0), V(0, 0, 1.4)), V(0, 0, 1.4), ONES);
            assert_ok(sinew_constraint_set_transform(a, i, &goal, step == 5 && i == 2 ? 1 : (float)weight, &error));
        }
        update(a, 0);
        assert_vec(place(a, "c"), turned(V(2, 0, 0), V(0, 0, 1.4 * weight)), 1e-5);
        /* At full weight a node is on its goal, whatever the weights above it. */
        assert_vec(place(a, "d"), turned(V(3, 0, 0), V(0, 0, step < 5 ? 1.4 * weight : 1.4)), 1e-5);
    }
}

int constraint_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ik_reaches_and_bends_to_the_pole_under_any_parent),
        cmocka_unit_test(without_a_pole_the_knee_keeps_its_animated_side),
        cmocka_unit_test(the_weight_takes_each_joint_part_of_the_way),
        cmocka_unit_test(a_target_out_of_reach_is_pointed_at),
        cmocka_unit_test(degenerate_targets_and_poles_keep_the_bones_whole),
        cmocka_unit_test(collapsed_limbs_stay_finite),
        cmocka_unit_test(a_foot_can_keep_its_rotation),
        cmocka_unit_test(twist_joints_may_lie_between),
        cmocka_unit_test(a_chain_shares_a_look_up_to_its_limit_and_weight),
        cmocka_unit_test(a_look_is_exact_though_the_eye_moves_under_any_parent),
        cmocka_unit_test(a_target_in_the_eye_or_right_behind_it_is_harmless),
        cmocka_unit_test(transforms_are_set_in_the_order_of_their_constraints),
        cmocka_unit_test(a_ragdoll_fades_in_without_folding_a_mirrored_node),
        cmocka_unit_test(a_chain_set_in_model_space_blends_as_a_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
