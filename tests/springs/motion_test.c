/* How springs move. */
#include "springs/fixture.h"

static const sinew_collider floor_under_tail = {sizeof(sinew_collider), NULL, SINEW_COLLIDER_PLANE,
                                                .offset = {0, 0.9F, 0}};

static double distance(sn_vec3 a, sn_vec3 b) {
    return sn_length(sn_sub(a, b));
}

TEST(a_bone_hangs_along_the_sum_of_its_pulls) {
    for (sinew_simd simd = SINEW_SIMD_SCALAR; sinew_simd_name(simd); simd++) {
        if (!sinew_simd_supported(simd))
            continue;
        critter options = {simd, .tail = {sizeof options.tail, "tail 3", 3, 0.4F, .gravity = {0, -4, 0}}};
        sinew_animator *animator = make_critter(options);
        wait_for(animator, 2, 60);
        assert_near(distance(position_of(animator, TAIL_END), (sn_vec3){0, 1 - 0.8 * BONE, -3.6 * BONE}), 0, 1e-5);
        sinew_animator_destroy(animator);
    }
}

TEST(every_frame_rate_shows_the_same_motion) {
    static const int rates[] = {60, 30, 144, 90, 1002};
    sinew_animator *animators[SN_COUNT_OF(rates)];
    sinew_animator *stiff = make_critter((critter){.wags = true});
    for (int i = 0; i < SN_COUNT_OF(rates); i++)
        animators[i] = make_critter((critter){.wags = true, .tail = usual_tail});
    double swing = 0;
    for (int sixth = 0; sixth < 18; sixth++) {
        for (int i = 0; i < SN_COUNT_OF(rates); i++)
            for (int frame = 1; frame <= rates[i] / 6; frame++) {
                const double time = sixth / 6.0 + (double)frame / rates[i];
                move_to(animators[i], (sn_vec3){fabs(fmod(time, 2) - 1) - 1, 0, time}, 1.0 / rates[i]);
            }
        wait_for(stiff, 1 / 6.0, 60);
        swing = fmax(swing, apart(animators[0], stiff));
        for (int i = 1; i < SN_COUNT_OF(rates); i++)
            assert_near(apart(animators[i], animators[0]), 0, 0.002);
    }
    assert_true(swing > 0.3);
    for (int i = 0; i < SN_COUNT_OF(rates); i++)
        sinew_animator_destroy(animators[i]);
    sinew_animator_destroy(stiff);
}

/* A pose that was held for a step, and then jumped, would change its speed by more than the whole of it. */
TEST(between_steps_the_speed_is_even) {
    sinew_animator *animator = make_critter((critter){.wags = true, .tail = usual_tail});
    wait_for(animator, 1, 144);
    sn_vec3 last = position_of(animator, TAIL_END);
    sn_vec3 last_move = {0};
    double fastest = 0;
    double most_change = 0;
    for (int frame = 0; frame < 288; frame++) {
        wait_for(animator, 1 / 144.0, 144);
        const sn_vec3 move = sn_sub(position_of(animator, TAIL_END), last);
        fastest = fmax(fastest, sn_length(move));
        most_change = frame ? fmax(most_change, distance(move, last_move)) : 0;
        last = position_of(animator, TAIL_END);
        last_move = move;
    }
    assert_true(most_change < 0.15 * fastest);
    sinew_animator_destroy(animator);
}

TEST(a_tail_that_lies_on_a_collider_of_a_running_body_does_not_flutter) {
    critter options = {.tail = usual_tail, .collider = &floor_under_tail};
    options.tail.gravity[1] = -6;
    sinew_animator *animator = make_critter(options);
    sn_vec3 settled = {0};
    for (int frame = 1; frame < 5 * 144; frame++) {
        move_to(animator, (sn_vec3){0, 0, frame * 3.0 / 144}, 1.0 / 144);
        if (frame <= 4 * 144)
            settled = position_of(animator, TAIL_END);
        assert_near(distance(position_of(animator, TAIL_END), settled), 0, 1e-5);
    }
    assert_near(settled.y, 0.9 + options.tail.radius, 0.005);
    sinew_animator_destroy(animator);
}

TEST(no_motion_stretches_a_bone) {
    uint64_t seed = 1;
    sinew_animator *animator = make_critter((critter){.wags = true, .tail = usual_tail, .collider = &floor_under_tail});
    for (int frame = 0; frame < 2000; frame++) {
        const double reach = pow(10, random_between(&seed, -3, frame % 100 ? 3 : 37));
        const sn_vec3 place = {random_between(&seed, -1, 1), random_between(&seed, -1, 1),
                               random_between(&seed, -1, 1)};
        move_to(animator, sn_scale(place, reach), frame % 7 ? pow(10, random_between(&seed, -9, 2)) : 0);
        for (int node = TAIL_1; node < TAIL_END; node++)
            assert_near(distance(position_of(animator, node), position_of(animator, node + 1)), BONE, 1e-5);
    }
    sinew_animator_destroy(animator);
}

TEST(a_long_frame_leaves_a_running_tail_as_it_was) {
    static const double frames[] = {0.2, 0.3, 5, 1000};
    for (int i = 0; i < SN_COUNT_OF(frames); i++) {
        sinew_animator *animator = make_critter((critter){.tail = usual_tail});
        double time = 0;
        for (int frame = 0; frame < 240; frame++)
            move_to(animator, (sn_vec3){2 * (time += 1 / 60.0), 0, 0}, 1 / 60.0);
        const sn_vec3 before = position_of(animator, TAIL_END);
        assert_true(before.x < -0.2);
        for (int frame = 0; frame < 30; frame++) {
            const double dt = frame ? 1 / 60.0 : frames[i];
            move_to(animator, (sn_vec3){2 * (time += dt), 0, 0}, dt);
            assert_near(distance(position_of(animator, TAIL_END), before), 0, 0.002);
        }
        sinew_animator_destroy(animator);
    }
}

TEST(a_teleport_starts_afresh) {
    const sinew_transform far = {{500, 0, -20}, {0, 1, 0, 0}, {1, 1, 1}};
    sinew_animator *fresh = make_critter((critter){.tail = usual_tail});
    sinew_animator *moved = make_critter((critter){.tail = usual_tail});
    move_to(moved, (sn_vec3){0.5, 0, 0}, 0.11);
    assert_true(apart(moved, fresh) > 0.1);
    assert_ok(sinew_animator_teleport(moved, &far, &error));
    for (int frame = 0; frame < 20; frame++) {
        wait_for(fresh, 1 / 50.0, 50);
        wait_for(moved, 1 / 50.0, 50);
        assert_near(apart(moved, fresh), 0, 1e-6);
    }
    sinew_animator_destroy(fresh);
    sinew_animator_destroy(moved);
}

/* The second runner is twice the size, faces +X, and is far from the origin. */
TEST(wind_and_running_and_any_place_in_the_world_are_alike) {
    sinew_animator *standing = make_critter((critter){.tail = usual_tail});
    sinew_animator *running = make_critter((critter){.tail = usual_tail});
    sinew_animator *giant = make_critter((critter){.tail = usual_tail});
    sinew_transform place = {{8192, 0, 8192}, {0, 0.70710678F, 0, 0.70710678F}, {2, 2, 2}};
    assert_ok(sinew_springs_set_wind(standing, (const float[]){-3.75F, 0, 0}, &error));
    assert_ok(sinew_animator_teleport(giant, &place, &error));
    for (int frame = 1; frame <= 240; frame++) {
        wait_for(standing, 1 / 60.0, 60);
        move_to(running, (sn_vec3){frame / 16.0, 0, 0}, 1 / 60.0);
        place.translation[2] -= 0.125F;
        assert_ok(sinew_animator_set_world(giant, &place, &error));
        wait_for(giant, 1 / 60.0, 60);
    }
    assert_true(position_of(standing, TAIL_END).x < -0.3);
    assert_near(apart(running, standing), 0, 1e-4);
    assert_near(apart(giant, standing), 0, 1e-4);
    sinew_animator_destroy(standing);
    sinew_animator_destroy(running);
    sinew_animator_destroy(giant);
}

TEST(gravity_is_the_worlds) {
    critter options = {.tail = {sizeof options.tail, "tail 1", 0, 0.4F, .gravity = {0, -2, 0}}};
    sinew_animator *animator = make_critter(options);
    const sinew_transform on_its_side = {{0}, {0, 0, 0.70710678F, 0.70710678F}, {1, 1, 1}};
    assert_ok(sinew_animator_teleport(animator, &on_its_side, &error));
    wait_for(animator, 4, 60);
    assert_near(distance(position_of(animator, TAIL_END), (sn_vec3){-3 * BONE, 1, -BONE}), 0, 1e-4);
    sinew_animator_destroy(animator);
}

TEST(a_chain_does_not_feel_its_centre_move) {
    critter options = {.wags = true, .tail = usual_tail, .center = "body"};
    options.tail.gravity[1] = 0;
    sinew_animator *centred = make_critter(options);
    sinew_animator *stiff = make_critter((critter){.wags = true});
    for (int frame = 0; frame < 100; frame++) {
        move_to(centred, (sn_vec3){sin(frame), 0, 0}, 1 / 45.0);
        wait_for(stiff, 1 / 45.0, 45);
        assert_near(apart(centred, stiff), 0, 1e-4);
    }
    sinew_animator_destroy(centred);
    sinew_animator_destroy(stiff);
}

TEST(a_bone_points_where_it_is_pulled_under_any_scale_and_even_straight_back) {
    static const float scales[][3] = {{1, 1, 1}, {-1, 1, 1}, {2, 0.5F, 1}, {-0.01F, -0.03F, -0.02F}};
    static const float pulls[][3] = {{30, -40, 0}, {0, -50, 0}};
    for (int i = 0; i < 2 * SN_COUNT_OF(scales); i++) {
        critter options = {.tail = {sizeof options.tail, "ear", .drag = 1}};
        memcpy(options.body_scale, scales[i / 2], sizeof options.body_scale);
        memcpy(options.tail.gravity, pulls[i % 2], sizeof options.tail.gravity);
        sinew_animator *animator = make_critter(options);
        wait_for(animator, 1, 60);
        const sn_vec3 bone = sn_sub(position_of(animator, EAR_END), position_of(animator, EAR));
        assert_near(distance(sn_scale(bone, 50 / sn_length(bone)), sn_vec3_load(pulls[i % 2])), 0, 0.01);
        sinew_animator_destroy(animator);
    }
}

/* The last bone would hang straight down, but a wall that the first bone carries holds it up. */
TEST(a_collider_swings_with_a_joint_above) {
    const sinew_collider wall = {sizeof wall, "tail 1", SINEW_COLLIDER_PLANE, .normal = {0, 1, 0}};
    const sinew_spring_joint joints[] = {{sizeof *joints, "tail 1", 4, 0.5F, .gravity = {0, -4, 0}},
                                         {sizeof *joints, "tail 3", 0, 0.5F, .gravity = {0, -0.5F, 0}},
                                         {sizeof *joints, .node = "tail end"}};
    const int first = 0;
    const sinew_spring_chain chains[] = {
        {sizeof *chains, .joints = joints, .joint_count = 2, .picks_colliders = true},
        {sizeof *chains, NULL, joints + 1, 2, .picks_colliders = true, .colliders = &first, .collider_count = 1}};
    sinew_animator *animator = make_critter((critter){0});
    assert_ok(sinew_animator_set_springs(
        animator,
        SINEW_WITH(sinew_springs_desc, .chains = chains, .chain_count = 2, .colliders = &wall, .collider_count = 1),
        &error));
    wait_for(animator, 3, 60);
    const double drop = 3 * BONE * sqrt(0.5);
    assert_near(distance(position_of(animator, TAIL_END), (sn_vec3){0, 1 - drop, -BONE - drop}), 0, 1e-3);
    sinew_animator_destroy(animator);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bone_hangs_along_the_sum_of_its_pulls),
        cmocka_unit_test(every_frame_rate_shows_the_same_motion),
        cmocka_unit_test(between_steps_the_speed_is_even),
        cmocka_unit_test(a_tail_that_lies_on_a_collider_of_a_running_body_does_not_flutter),
        cmocka_unit_test(no_motion_stretches_a_bone),
        cmocka_unit_test(a_long_frame_leaves_a_running_tail_as_it_was),
        cmocka_unit_test(a_teleport_starts_afresh),
        cmocka_unit_test(wind_and_running_and_any_place_in_the_world_are_alike),
        cmocka_unit_test(gravity_is_the_worlds),
        cmocka_unit_test(a_chain_does_not_feel_its_centre_move),
        cmocka_unit_test(a_bone_points_where_it_is_pulled_under_any_scale_and_even_straight_back),
        cmocka_unit_test(a_collider_swings_with_a_joint_above),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
