/* Chain IK. A target is made by posing the chain within its limits, so it is known to be in reach. */
#include "features/aiming.h"

static const vec arm_axes[6] = {{0, 1, 0}, {1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 1, 0}};
static const double arm_ranges[6][2] = {{-3, 3}, {-1.5, 1.5}, {0, 2.5}, {-3, 3}, {-2, 2}, {-3, 3}};
static const double arm_bones[6] = {0.1, 0.2, 0.5, 0.2, 0.2, 0.1};
static const double arm_angles[6] = {0, 0.3, 1.2, 0, 0.8, 0};

/* A chain of length 1 along +Y, each of whose joints is animated by the same turn. */
static void build_tail(int count, vec bend, vec turn, vec scale) {
    next_character();
    node_with("body", NULL, ZERO, turn, scale);
    for (int i = 0; i < count; i++)
        node(link_name(i), i ? link_name(i - 1) : "body", V(0, i ? 1.0 / (count - 1) : 0, 0));
    clip("Bend", 1);
    for (int i = 0; i < count; i++)
        TURN(link_name(i), along(ZERO, bend, 1.0 / count));
    playing("Bend");
}

static sinew_animator *start_tail(int count, const sinew_joint_limit *limits, int limit_count) {
    ADD(constraint, .type = SINEW_CONSTRAINT_CHAIN_IK, .node = link_name(count - 1), .root = "link0", .limits = limits,
        .limit_count = limit_count);
    return start();
}

static sinew_animator *start_arm(void) {
    sinew_joint_limit limits[6];
    next_character();
    for (int i = 0; i < 6; i++) {
        node(link_name(i), i ? link_name(i - 1) : NULL, V(0, arm_bones[i], 0));
        limits[i] = (sinew_joint_limit){sizeof *limits, link_name(i), true, .min_angle = (float)arm_ranges[i][0],
                                        .max_angle = (float)arm_ranges[i][1]};
        store(limits[i].axis, arm_axes[i]);
    }
    clip("Ready", 1);
    for (int i = 0; i < 6; i++)
        TURN(link_name(i), along(ZERO, arm_axes[i], arm_angles[i]));
    playing("Ready");
    return start_tail(6, limits, 6);
}

static frame local_axes(const sinew_animator *a, int link) {
    const frame own = posed(a, link_name(link)), above = link ? posed(a, link_name(link - 1)) : rotation(ZERO);
    const frame inverse = {V(above.x.x, above.y.x, above.z.x), V(above.x.y, above.y.y, above.z.y),
                           V(above.x.z, above.y.z, above.z.z), ZERO};
    return compose(inverse, own);
}

static void assert_hinges_hold(const sinew_animator *a) {
    for (int i = 0; i < 6; i++) {
        const frame local = local_axes(a, i);
        assert_vec(direction_in(local, arm_axes[i]), arm_axes[i], 1e-5);
        const double angle = atan2(dot(cross(V(0, 0, 1), local.z), arm_axes[i]), local.z.z);
        assert_true(angle > arm_ranges[i][0] - 1e-5 && angle < arm_ranges[i][1] + 1e-5);
    }
}

FEATURE(a_free_chain_of_any_length_reaches_under_any_parent) {
    static const vec scales[] = {{1, 1, 1}, {0.01, 0.01, 0.01}, {-1, 1, 1}, {0.5, 2, 1.5}};
    static const int counts[] = {3, 5, 12, 60};
    uint64_t seed = 1;
    for (int i = 0; i < 8; i++) {
        const int count = counts[i % 4];
        build_tail(count, i < 4 ? V(1, 0, 0.3) : ZERO, random_vec(&seed, 2), scales[(i + i / 4) % 4]);
        sinew_animator *a = start_tail(count, NULL, 0);
        const frame body = posed(a, "body");
        for (int k = 0; k < 20; k++) {
            const vec direction = k ? unit(along(V(0, 0.7, 0), random_vec(&seed, 1), 1)) : V(0, 1, 0);
            const vec target = point_in(body, along(ZERO, direction, random_between(&seed, 0.3, 0.95)));
            aim_at(a, target, 1);
            assert_vec(place(a, link_name(count - 1)), target, 1e-4 * length(body.y));
        }
        aim_at(a, point_in(body, V(3e20, 4e20, 0)), 1);
        assert_vec(place(a, link_name(count - 1)), point_in(body, V(0.6, 0.8, 0)), 1e-4 * length(body.y));
    }
}

FEATURE(a_target_where_the_end_is_changes_nothing) {
    build_tail(8, V(2, 0.5, 0), ZERO, ONES);
    sinew_animator *a = start_tail(8, NULL, 0);
    const frame middle = posed(a, "link4");
    aim_at(a, place(a, "link7"), 1);
    assert_frame(posed(a, "link4"), middle);
}

FEATURE(a_robot_arm_reaches_a_place_and_a_rotation_on_its_hinges) {
    sinew_animator *a = start_arm();
    uint64_t seed = 2;
    for (int k = 0; k < 60; k++) {
        frame tool = rotation(ZERO);
        float q[4] = {0, 0, 0, 1};
        for (int i = 0; i < 6; i++) {
            const vec turn = along(ZERO, arm_axes[i], arm_angles[i] + random_between(&seed, -0.6, 0.6));
            tool = compose(tool, frame_of(V(0, arm_bones[i], 0), turn, ONES));
        }
        const double w = sqrt(1 + tool.x.x + tool.y.y + tool.z.z);
        store(q, along(ZERO, V(tool.y.z - tool.z.y, tool.z.x - tool.x.z, tool.x.y - tool.y.x), 1 / w));
        q[3] = (float)w;
        assert_ok(sinew_constraint_set_rotation(a, 0, k % 2 ? q : NULL, &error));
        aim_at(a, tool.origin, 1);
        assert_hinges_hold(a);
        assert_vec(place(a, "link5"), tool.origin, 1e-4);
        assert_near(k % 2 ? turn_between(posed(a, "link5"), tool) : 0, 0, 1e-3);
        aim_at(a, random_vec(&seed, 2), k % 3 ? 1 : 0.5F);
        assert_hinges_hold(a);
    }
}

static vec curled_end(double angle) {
    vec end = ZERO;
    for (int i = 1; i <= 4; i++)
        end = along(end, V(sin(angle * i), cos(angle * i), 0), 0.25);
    return end;
}

FEATURE(cones_hold_and_the_chain_comes_as_near_as_they_let_it) {
    sinew_joint_limit limits[4];
    for (int i = 0; i < 4; i++)
        limits[i] = (sinew_joint_limit){sizeof *limits, link_name(i), .swing = 0.3F};
    build_tail(5, ZERO, ZERO, ONES);
    sinew_animator *a = start_tail(5, limits, 4);
    uint64_t seed = 3;
    for (int k = 0; k < 40; k++) {
        aim_at(a, random_vec(&seed, 1.5), 1);
        for (int i = 0; i < 4; i++) {
            const frame local = local_axes(a, i);
            const double swing = angle_between(V(0, 1, 0), local.y);
            assert_true(swing < 0.3 + 1e-5);
            assert_near(turn_between(rotation(ZERO), local), swing, 1e-4);
        }
    }
    aim_at(a, V(1, 0, 0), 1);
    assert_vec(place(a, "link4"), curled_end(0.3), 1e-3);
    aim_at(a, curled_end(0.25), 1);
    assert_vec(place(a, "link4"), curled_end(0.25), 1e-3);
}

FEATURE(chains_are_continuous_in_target_and_weight) {
    sinew_joint_limit limits[5];
    for (int i = 0; i < 5; i++)
        limits[i] =
            (sinew_joint_limit){sizeof *limits, link_name(i), .min_angle = -0.2F, .max_angle = 0.2F, .swing = 0.6F};
    uint64_t seed = 4;
    for (int i = 0; i < 6; i++) {
        build_tail(6, random_vec(&seed, 1.5), ZERO, ONES);
        assert_continuous(i % 3 == 2 ? start_arm() : start_tail(6, limits, i % 3 * 5), &seed, ZERO, 0.3, 1.5);
    }
}

FEATURE(a_limit_that_cannot_be_is_refused) {
    build_tail(3, ZERO, ZERO, ONES);
    sinew_animator *a = start();
#define REFUSES_LIMIT(message, ...)                                                                            \
    REFUSES(a, message, .type = SINEW_CONSTRAINT_CHAIN_IK, .node = "link2", .root = "link0", .limit_count = 1, \
            .limits = SINEW_WITH(sinew_joint_limit, __VA_ARGS__))
    REFUSES_LIMIT("not in the chain", .node = "body");
    REFUSES_LIMIT("a hinge needs an axis", .node = "link1", .hinge = true);
    REFUSES_LIMIT("its cone needs an axis", .node = "link2");
    REFUSES_LIMIT("the greatest angle is 0", .node = "link1", .min_angle = 1);
    assert_int_equal(sinew_graph_constraint_count(sinew_animator_graph(a)), 0);
}

int chain_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_free_chain_of_any_length_reaches_under_any_parent),
        cmocka_unit_test(a_target_where_the_end_is_changes_nothing),
        cmocka_unit_test(a_robot_arm_reaches_a_place_and_a_rotation_on_its_hinges),
        cmocka_unit_test(cones_hold_and_the_chain_comes_as_near_as_they_let_it),
        cmocka_unit_test(chains_are_continuous_in_target_and_weight),
        cmocka_unit_test(a_limit_that_cannot_be_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
