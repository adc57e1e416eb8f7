/* How springs agree with the rest of an animator, and what they refuse. */
#include "springs/fixture.h"

enum {
    SNAPSHOT = 4096
};

static const sinew_collider ball = {sizeof ball, "body", SINEW_COLLIDER_SPHERE, {0.3F, 0, -0.6F}, .radius = 0.2F};

static sinew_animator *make_swinging(sinew_simd simd) {
    sinew_animator *animator = make_critter((critter){simd, true, .tail = usual_tail, .collider = &ball});
    wait_for(animator, 0.3, 50);
    return animator;
}

static sinew_animator *clone_of(const sinew_animator *animator) {
    sinew_animator *clone = NULL;
    assert_ok(sinew_animator_clone(animator, &clone, &error));
    return clone;
}

TEST(a_snapshot_restores_the_pose_and_the_future_exactly) {
    uint64_t seed = 2;
    unsigned char saved[SNAPSHOT];
    sinew_animator *animator = make_swinging(SINEW_SIMD_BEST);
    sinew_animator *other = make_swinging(SINEW_SIMD_BEST);
    for (int round = 0; round < 50; round++) {
        const bool posed = round % 2;
        assert_ok((posed ? sinew_animator_update : sinew_animator_advance)(animator, 0.013, &error));
        assert_ok(sinew_animator_save(animator, saved, sizeof saved, &error));
        move_to(other, (sn_vec3){9, 9, 9}, 0.1);
        assert_ok(sinew_animator_restore(other, saved, sizeof saved, &error));
        if (posed)
            assert_same_pose(animator, other);
        for (int frame = 0; frame < 5; frame++) {
            const double dt = random_between(&seed, 0, 0.04);
            move_to(animator, (sn_vec3){dt, 0, 0}, dt);
            move_to(other, (sn_vec3){dt, 0, 0}, dt);
            assert_same_pose(animator, other);
        }
    }
    sinew_animator_destroy(animator);
    sinew_animator_destroy(other);
}

TEST(posing_again_changes_nothing_and_the_local_pose_agrees) {
    sinew_animator *plain = make_swinging(SINEW_SIMD_BEST);
    sinew_animator *asked = clone_of(plain);
    const sinew_rig *rig = sinew_animator_pose(plain)->rig;
    for (int frame = 0; frame < 30; frame++) {
        sinew_transform locals[NODES];
        float matrices[NODES][12];
        assert_ok(sinew_animator_update(plain, 0.011, &error));
        assert_ok(sinew_animator_advance(asked, 0.011, &error));
        assert_ok(sinew_animator_local_pose(asked, locals, NODES, &error));
        sinew_animator_evaluate(asked);
        sinew_animator_evaluate(asked);
        assert_same_pose(plain, asked);
        for (int node = 0; node < NODES; node++) {
            sn_affine_from_transform(matrices[node], &locals[node]);
            if (node != ROOT)
                sn_affine_multiply(matrices[node], matrices[sinew_rig_node(rig, node)->parent], matrices[node]);
            for (int k = 0; k < 12; k++)
                assert_near(matrices[node][k], sinew_animator_pose(plain)->matrices[12 * node + k], 1e-5);
        }
    }
    sinew_animator_destroy(plain);
    sinew_animator_destroy(asked);
}

TEST(every_path_and_a_crowd_agree) {
    sinew_animator *scalar = make_swinging(SINEW_SIMD_SCALAR);
    wait_for(scalar, 1, 50);
    for (sinew_simd simd = SINEW_SIMD_SCALAR; sinew_simd_name(simd); simd++) {
        if (!sinew_simd_supported(simd))
            continue;
        sinew_animator *alone = make_swinging(simd);
        sinew_animator *crowd[] = {clone_of(alone), clone_of(alone), clone_of(alone), clone_of(alone)};
        sinew_animator *stiff = make_critter((critter){simd, .wags = true});
        assert_ok(sinew_springs_set_wind(crowd[0], (const float[]){9, 0, 0}, &error));
        assert_ok(sinew_springs_set_weight(crowd[1], SINEW_ALL_SPRINGS, 0, &error));
        for (int frame = 0; frame < 50; frame++)
            assert_ok(sinew_crowd_update(crowd, 4, 1 / 50.0, NULL, &error));
        wait_for(alone, 1, 50);
        wait_for(stiff, 1.3, 50);
        assert_near(apart(alone, scalar), 0, 1e-4);
        assert_true(apart(crowd[0], alone) > 0.1);
        assert_same_pose(crowd[1], stiff);
        assert_same_pose(crowd[2], alone);
        assert_same_pose(crowd[3], alone);
        for (int i = 0; i < 4; i++)
            sinew_animator_destroy(crowd[i]);
        sinew_animator_destroy(alone);
        sinew_animator_destroy(stiff);
    }
    sinew_animator_destroy(scalar);
}

static void set_detail(sinew_animator *animator, const char *node) {
    sinew_mask *mask = NULL;
    assert_ok(sinew_mask_create(sinew_animator_pose(animator)->rig, SINEW_WITH(sinew_mask_entry, .path = node), 1, NULL,
                                &mask, &error));
    assert_ok(sinew_animator_set_detail(animator, mask, true, &error));
    sinew_mask_release(mask);
}

TEST(a_detail_mask_keeps_the_swing_of_its_nodes_and_drops_the_rest) {
    sinew_animator *whole = make_swinging(SINEW_SIMD_BEST);
    sinew_animator *part = clone_of(whole);
    sinew_animator *none = clone_of(whole);
    sinew_animator *stiff = make_critter((critter){.wags = true});
    set_detail(part, "tail 2");
    set_detail(none, "ear");
    wait_for(whole, 0.5, 50);
    wait_for(part, 0.5, 50);
    wait_for(none, 0.5, 50);
    wait_for(stiff, 0.8, 50);
    assert_memory_equal(sinew_animator_pose(part)->matrices, sinew_animator_pose(whole)->matrices,
                        sizeof(float[TAIL_3][12]));
    assert_true(apart(part, whole) > 0.01);
    assert_near(apart(none, stiff), 0, 1e-6);
    sinew_animator_destroy(whole);
    sinew_animator_destroy(part);
    sinew_animator_destroy(none);
    sinew_animator_destroy(stiff);
}

/* A masked layer turns the tail's first joint a quarter about Y. */
TEST(springs_settle_on_what_the_layers_give) {
    critter options = {.tail = usual_tail};
    options.tail.gravity[1] = 0;
    sinew_animator *animator = make_critter(options);
    const sinew_transform turned = {{0, 0, (float)-BONE}, {0, 0.70710678F, 0, 0.70710678F}, {1, 1, 1}};
    const int node = TAIL_1;
    sinew_mask *mask = NULL;
    assert_ok(sinew_mask_create_subtree(sinew_animator_pose(animator)->rig, "tail 1", &mask, &error));
    assert_ok(sinew_animator_add_layer(animator, "Tail", 1, mask, SINEW_BLEND_OVERWRITE, NULL, &error));
    assert_ok(sinew_layer_assign_pose(animator, 1, "Given", &error));
    assert_ok(sinew_layer_set_pose(
        animator, 1, SINEW_WITH(sinew_pose_input, .transforms = &turned, .transform_count = 1, .nodes = &node),
        &error));
    wait_for(animator, 1 / 60.0, 60);
    assert_true(position_of(animator, TAIL_END).x > -BONE);
    wait_for(animator, 4, 60);
    assert_near(position_of(animator, TAIL_END).x, -3 * BONE, 1e-4);
    sinew_mask_release(mask);
    sinew_animator_destroy(animator);
}

TEST(weights_scale_the_turn_and_outlast_an_edit) {
    critter options = {.tail = {sizeof options.tail, "tail 3", 0, 0.5F, .gravity = {0, -4, 0}}};
    sinew_animator *animator = make_critter(options);
    const int tail = sinew_animator_find_springs(animator, "tail", NULL);
    wait_for(animator, 2, 60);
    assert_near(position_of(animator, TAIL_END).y, 1 - BONE, 1e-5);
    assert_ok(sinew_springs_set_weight(animator, tail, 0.625F, &error));
    assert_ok(sinew_springs_set_weight(animator, SINEW_ALL_SPRINGS, 0.8F, &error));
    sinew_animator_evaluate(animator);
    assert_near(position_of(animator, TAIL_END).y, 1 - BONE * sqrt(0.5), 1e-5);

    options.tail.drag = 0.6F;
    assert_ok(give_springs(animator, options, &error));
    assert_near(sinew_springs_weight(animator, tail), 0.625F, 0);
    assert_near(sinew_springs_weight(animator, SINEW_ALL_SPRINGS), 0.8F, 0);
    assert_ok(sinew_animator_set_springs(animator, NULL, &error));
    assert_fails(sinew_springs_set_weight(animator, tail, 1, &error), SINEW_ERROR_NOT_FOUND, "has no springs");
    sinew_animator_destroy(animator);
}

static sinew_status give_joints(sinew_animator *animator, const char *first, const char *second, int chain_count,
                                sinew_error *error) {
    const sinew_spring_joint joints[] = {{sizeof *joints, .node = first}, {sizeof *joints, .node = second}};
    const sinew_spring_chain chain = {sizeof chain, .joints = joints, .joint_count = second ? 2 : 1};
    const sinew_spring_chain chains[] = {chain, chain};
    return sinew_animator_set_springs(
        animator, SINEW_WITH(sinew_springs_desc, .chains = chains, .chain_count = chain_count), error);
}

TEST(what_is_refused_changes_nothing) {
    sinew_animator *animator = make_swinging(SINEW_SIMD_BEST);
    sinew_animator *untouched = clone_of(animator);
    assert_fails(give_joints(animator, "tale 1", NULL, 1, &error), SINEW_ERROR_NOT_FOUND, "tail 1");
    assert_fails(give_joints(animator, "tail 2", "tail 1", 1, &error), SINEW_ERROR_ARGUMENT, "is not below \"tail 2\"");
    assert_fails(give_joints(animator, "tail 2", NULL, 2, &error), SINEW_ERROR_ARGUMENT, "already swings");
    assert_fails(give_joints(animator, "node_20", NULL, 1, &error), SINEW_ERROR_ARGUMENT, "no bone to swing");
    assert_fails(give_joints(animator, NULL, NULL, 1, &error), SINEW_ERROR_ARGUMENT, "joint 0: its node is NULL");
    assert_fails(give_joints(animator, "ear", NULL, 5000, &error), SINEW_ERROR_LIMIT, "the limit is 4096");
    critter options = {.tail = usual_tail};
    options.tail.drag = 1.5F;
    assert_fails(give_springs(animator, options, &error), SINEW_ERROR_ARGUMENT, "the drag is 1.5");
    options = (critter){.tail = usual_tail, .collider = SINEW_WITH(sinew_collider, .radius = NAN)};
    assert_fails(give_springs(animator, options, &error), SINEW_ERROR_ARGUMENT, "collider 0: the radius");
    assert_fails(sinew_springs_set_wind(animator, (const float[]){0, INFINITY, 0}, &error), SINEW_ERROR_ARGUMENT,
                 "wind");
    assert_fails(sinew_springs_set_weight(animator, -1, 1, &error), SINEW_ERROR_ARGUMENT, "chain");
    assert_fails(sinew_springs_set_weight(animator, 0, NAN, &error), SINEW_ERROR_ARGUMENT, "weight");
    wait_for(animator, 0.2, 50);
    wait_for(untouched, 0.2, 50);
    assert_same_pose(animator, untouched);
    sinew_animator_destroy(animator);
    sinew_animator_destroy(untouched);
}

TEST(only_declaring_allocates_and_each_allocation_may_fail) {
    counted_memory memory = {0};
    const sinew_allocator allocator = counted_allocator(&memory);
    sinew_animator *animator = make_critter((critter){.wags = true, .allocator = &allocator});
    const critter options = {.tail = usual_tail, .center = "root", .collider = &ball};
    size_t failures = 0;
    for (sinew_status status = SINEW_ERROR_MEMORY; status != SINEW_OK; failures++) {
        assert_int_equal(status, SINEW_ERROR_MEMORY);
        assert_null(sinew_graph_springs(sinew_animator_graph(animator)));
        memory.fail_at = memory.requests + failures + 1;
        status = give_springs(animator, options, NULL);
    }
    assert_true(failures > 3);
    const size_t requests = memory.requests;
    wait_for(animator, 1, 30);
    assert_int_equal(memory.requests, requests);
    sinew_animator_destroy(animator);
    assert_int_equal(memory.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_restores_the_pose_and_the_future_exactly),
        cmocka_unit_test(posing_again_changes_nothing_and_the_local_pose_agrees),
        cmocka_unit_test(every_path_and_a_crowd_agree),
        cmocka_unit_test(a_detail_mask_keeps_the_swing_of_its_nodes_and_drops_the_rest),
        cmocka_unit_test(springs_settle_on_what_the_layers_give),
        cmocka_unit_test(weights_scale_the_turn_and_outlast_an_edit),
        cmocka_unit_test(what_is_refused_changes_nothing),
        cmocka_unit_test(only_declaring_allocates_and_each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
