/* Rotations: a rig and a copy of it must show the same skin, however differently the two are made. */
#include "puppet.h"

enum {
    SEEDS = 60
};

/* Every joint swings about an axis of its own, and the hips tumble and sink through the floor. */
static void flail(const puppet *p, double time, const void *context, gesture *pose) {
    uint64_t seed = *(const uint64_t *)context;
    for (int node = node_of(p, "hips"); node < p->count; node++) {
        double swing[3];
        for (int k = 0; k < 3; k++)
            swing[k] = sin(4 * time + random_between(&seed, 0, 7));
        pose->turns[node] =
            sn_quat_exp(sn_scale((sn_vec3){swing[0], swing[1], swing[2]}, node == node_of(p, "hips") ? 2 : 0.8));
    }
    pose->travel = (sn_vec3){sin(3 * time), -time, 2 * time};
}

static build random_make(build shared, uint64_t *seed) {
    shared.random_axes = true;
    shared.random_rest = random_below(seed, 2);
    shared.loose_feet = random_below(seed, 3) == 0;
    shared.arm_drop = random_between(seed, 0, 70);
    shared.heading = 90 * random_below(seed, 4);
    shared.scale = pow(10, random_between(seed, -2, 2));
    shared.seed = *seed;
    return shared;
}

static void assert_same_skin(const puppet *p, const sighting *got, const sighting *wanted) {
    for (int node = node_of(p, "hips"); node < p->count; node++) {
        const double apart = distance(got->places[node], wanted->places[node]);
        const double degrees = degrees_apart(got->turns[node], wanted->turns[node]);
        if (!(apart < 2e-4 && degrees < 0.1))
            fail_msg("%s is %g away, and %g degrees", p->names[node], apart, degrees);
    }
}

TEST(a_copy_with_other_axes_rest_pose_and_scale_has_the_same_skin) {
    for (uint64_t i = 0; i < SEEDS; i++) {
        uint64_t seed = i;
        const build shared = {.thigh = random_between(&seed, 0.2, 0.6), .twist_joints = i % 2};
        const puppet from = make_puppet(random_make(shared, &seed));
        const puppet to = make_puppet(random_make(shared, &seed));
        sinew_clip *clip = perform(&from, flail, &seed, 1);
        sinew_clip *moved = retarget(clip, &from, &to, (sinew_retarget_options){0});
        for (int key = 0; key <= RATE; key += 3) {
            const sighting got = see(&to, moved, (double)key / RATE);
            const sighting wanted = see(&from, clip, (double)key / RATE);
            assert_same_skin(&to, &got, &wanted);
        }
        sinew_clip_release(moved);
        sinew_clip_release(clip);
        sinew_model_release(from.model);
        sinew_model_release(to.model);
    }
}

TEST(a_stream_gives_a_copy_the_same_skin_without_allocating) {
    for (uint64_t i = 0; i < SEEDS / 4; i++) {
        uint64_t seed = i;
        counted_memory memory = {0};
        const build shared = {.twist_joints = i % 2, .allocator = counted_allocator(&memory)};
        const puppet from = make_puppet(random_make(shared, &seed));
        const puppet to = make_puppet(random_make(shared, &seed));
        sinew_clip *clip = perform(&from, flail, &seed, 1);
        sinew_retargeter *retargeter = pair_up(&from, &to, (sinew_retarget_options){0});
        sinew_local_pose *pose = NULL;
        sinew_animator *animator = NULL;
        assert_ok(sinew_local_pose_create(from.rig, NULL, &pose, &error));
        assert_ok(sinew_animator_create(to.model, NULL, &animator, &error));
        assert_ok(sinew_layer_assign_pose(animator, 0, "Live", &error));
        const size_t requests = memory.requests;
        for (int key = 0; key <= RATE; key++) {
            const sinew_pose_input *input = NULL;
            assert_ok(sinew_clip_sample(clip, (double)key / RATE, pose, &error));
            assert_ok(
                sinew_retargeter_move_pose(retargeter, sinew_local_pose_to_model(pose), 1.0 / RATE, &input, &error));
            assert_ok(sinew_layer_set_pose(animator, 0, input, &error));
            assert_ok(sinew_animator_update(animator, 1.0 / RATE, &error));
            const sighting got = see_pose(&to, sinew_animator_pose(animator));
            const sighting wanted = see_pose(&from, sinew_local_pose_to_model(pose));
            assert_same_skin(&to, &got, &wanted);
        }
        assert_int_equal(memory.requests, requests);
        sinew_animator_destroy(animator);
        sinew_local_pose_destroy(pose);
        sinew_retargeter_destroy(retargeter);
        sinew_clip_release(clip);
        sinew_model_release(from.model);
        sinew_model_release(to.model);
        assert_int_equal(memory.live_blocks, 0);
    }
}

TEST(a_walk_shows_how_a_rig_is_turned_whose_rest_pose_makes_no_sense) {
    for (uint64_t seed = 0; seed < SEEDS / 4; seed++) {
        const puppet from =
            make_puppet((build){.random_axes = true, .random_rest = true, .skinless = true, .seed = seed});
        const puppet to = make_puppet((build){.arm_drop = 40});
        sinew_clip *clip = perform(&from, walk, NULL, 2);
        sinew_clip *moved = retarget(clip, &from, &to, (sinew_retarget_options){0});
        const sighting got = see(&to, moved, 0.3);
        const sighting wanted = see(&from, clip, 0.3);
        for (int node = 0; node < to.count; node++) {
            if (sinew_role_find(to.names[node], NULL) == SINEW_ROLE_NONE)
                continue;
            assert_near(degrees_apart(got.turns[node], wanted.turns[node]), 0, 5);
            assert_near(distance(got.places[node], wanted.places[node]), 0, 0.02);
        }
        sinew_clip_release(moved);
        sinew_clip_release(clip);
        sinew_model_release(from.model);
        sinew_model_release(to.model);
    }
}

TEST(a_skinless_clip_of_the_same_skeleton_borrows_its_stance) {
    for (uint64_t seed = 0; seed < SEEDS / 4; seed++) {
        const puppet from =
            make_puppet((build){.random_axes = true, .random_rest = true, .skinless = true, .seed = seed});
        const puppet to = make_puppet((build){.random_axes = true, .seed = seed});
        sinew_clip *clip = perform(&from, walk, NULL, 1);
        sinew_clip *moved = retarget(clip, &from, &to, (sinew_retarget_options){0});
        const sighting got = see(&to, moved, 0.3);
        const sighting wanted = see(&from, clip, 0.3);
        for (int node = node_of(&to, "hips"); node < to.count; node++)
            assert_near(degrees_apart(got.turns[node], wanted.turns[node]), 0, 0.1);
        sinew_clip_release(moved);
        sinew_clip_release(clip);
        sinew_model_release(from.model);
        sinew_model_release(to.model);
    }
}

static void turn_wrist(const puppet *p, double time, const void *context, gesture *pose) {
    pose->turns[node_of(p, context)] = turn_about(X_AXIS, 360 * time);
}

TEST(twist_is_spread_along_the_forearm_and_never_flips) {
    const puppet from = make_puppet((build){0});
    const puppet to = make_puppet((build){.twist_joints = true, .random_axes = true, .arm_drop = 45});
    const char *const twisted[] = {"leftHand", "leftLowerArm"};
    const int joint = node_of(&to, "leftTwist");
    for (int i = 0; i < 2; i++) {
        sinew_clip *clip = perform(&from, turn_wrist, twisted[i], 1);
        sinew_clip *moved = retarget(clip, &from, &to, (sinew_retarget_options){0});
        const sighting s = see(&to, moved, 0.2);
        assert_near(degrees_apart(s.turns[node_of(&to, "leftLowerArm")], SN_NO_TURN), 0, 0.1);
        assert_near(degrees_apart(s.turns[joint], turn_about(X_AXIS, 36)), 0, 0.1);
        assert_near(degrees_apart(s.turns[node_of(&to, "leftHand")], turn_about(X_AXIS, 72)), 0, 0.1);
        for (int key = 0; key < RATE; key++)
            assert_near(degrees_apart(see(&to, moved, (double)key / RATE).turns[joint],
                                      see(&to, moved, (key + 1.0) / RATE).turns[joint]),
                        0, 45);
        sinew_clip_release(moved);
        sinew_clip_release(clip);
    }
    sinew_model_release(from.model);
    sinew_model_release(to.model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_with_other_axes_rest_pose_and_scale_has_the_same_skin),
        cmocka_unit_test(a_stream_gives_a_copy_the_same_skin_without_allocating),
        cmocka_unit_test(a_walk_shows_how_a_rig_is_turned_whose_rest_pose_makes_no_sense),
        cmocka_unit_test(a_skinless_clip_of_the_same_skeleton_borrows_its_stance),
        cmocka_unit_test(twist_is_spread_along_the_forearm_and_never_flips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
