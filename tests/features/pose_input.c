#include "features/kit.h"

static const char *const face[] = {"smile", "blink", "jaw"};

/* A chain of three under an armature in other units. It walks along Z, and its middle link bends. */
static void make_puppet(void) {
    node_with("armature", NULL, ZERO, ZERO, V(0.5, 0.5, 0.5));
    node("hips", "armature", V(0, 2, 0));
    node("spine", "hips", V(2, 0, 0));
    node("head", "spine", V(2, 0, 0));
    targets(face, 3);
    node("teeth", "head", ZERO);
    targets(face + 2, 1);
    clip("Walk", 1);
    MOVE("hips", V(0, 2, 0), V(0, 2, 2));
    TURN("hips", ZERO);
    CURVE("head", SINEW_CHANNEL_WEIGHT, V(0.5, 0, 0));
    clip("Bend", 1);
    TURN("spine", V(0, 0, PI / 2));
    playing("Walk");
    STATE(1, .name = "Doll", .pose = true);
    LAYER(1, .name = "Over");
    STATE(1, .name = "None", .empty = true);
    STATE(1, .name = "Doll", .pose = true);
    LAYER(0, .name = "Top");
    STATE(1, .name = "Bend");
}

#define GIVE(animator, layer, ...) \
    assert_ok(sinew_layer_set_pose(animator, layer, SINEW_WITH(sinew_pose_input, __VA_ARGS__), &error))

/* The hips at a place, with the straight chain turned about Z, as a physics engine would give it. */
static void give_chain(sinew_animator *animator, int layer, vec hips, double angle) {
    sinew_transform bodies[3];
    for (int i = 0; i < 3; i++)
        bodies[i] = transform_of(along(hips, V(cos(angle), sin(angle), 0), i), V(0, 0, angle), V(NAN, 0, 0));
    const int nodes[] = {node_index("hips"), node_index("spine"), node_index("head")};
    GIVE(animator, layer, .transforms = bodies, .nodes = nodes, .transform_count = 3, .model_space = true,
         .parts = SINEW_POSE_TRANSLATION | SINEW_POSE_ROTATION);
}

FEATURE(a_whole_local_pose_plays_as_its_clip_does) {
    make_puppet();
    sinew_animator *source = start();
    sinew_animator *a = start();
    assert_ok(sinew_layer_set_weight(source, 2, 0.4F, &error));
    update(source, 0.3);
    sinew_transform transforms[32];
    assert_ok(sinew_animator_local_pose(source, transforms, 32, &error));
    go(a, 0, "Doll", 0, false);
    update(a, 0);
    assert_vec(place(a, "head"), V(2, 1, 0), 1e-6);
    GIVE(a, 0, .transforms = transforms, .transform_count = sinew_rig_node_count(rig()),
         .weights = sinew_animator_pose(source)->values, .weight_count = 4);
    update(a, 5);
    assert_frame(posed(a, "head"), posed(source, "head"));
    assert_near(morph(a, "head"), 0.5, 0);
    assert_int_equal(sinew_layer_playing_clips(a, 0, NULL, 0), 0);
    assert_near(sinew_layer_influence(a, 0, node_index("head")), 1, 0);
}

FEATURE(a_pose_in_model_space_lands_where_it_is_given_and_fades_without_stretching) {
    make_puppet();
    sinew_animator *a = start();
    give_chain(a, 1, V(0, 1, 0), 1);
    go(a, 1, "Doll", 1, false);
    assert_ok(sinew_layer_set_paused(a, 0, true, &error));
    update(a, 0.5);
    assert_vec(place(a, "head"), V(2 * cos(0.5), 1 + 2 * sin(0.5), 0), 1e-5);
    update(a, 0.5);
    assert_frame(posed(a, "head"), frame_of(V(2 * cos(1), 1 + 2 * sin(1), 0), V(0, 0, 1), V(0.5, 0.5, 0.5)));
    assert_near(morph(a, "head"), 0.5, 0);

    /* Other layers go over it, and a mask leaves nodes to the layers below. */
    assert_ok(sinew_layer_set_weight(a, 2, 1, &error));
    update(a, 0);
    assert_vec(place(a, "head"), V(cos(1) - sin(1), 1 + sin(1) + cos(1), 0), 1e-5);
    assert_ok(sinew_layer_set_weight(a, 2, 0, &error));
    assert_ok(sinew_layer_set_mask(a, 1, subtree("head"), &error));
    update(a, 0);
    assert_vec(place(a, "spine"), V(1, 1, 0), 1e-5);
    assert_vec(place(a, "head"), V(2 * cos(1), 1 + 2 * sin(1), 0), 1e-5);
}

FEATURE(a_rotation_alone_is_held_in_model_space_over_moving_parents) {
    make_puppet();
    sinew_animator *a = start();
    go(a, 0, "Walk", 0, false);
    assert_ok(sinew_animator_move_layer(a, 2, 1, &error));
    assert_ok(sinew_layer_set_weight(a, 1, 1, &error));
    const sinew_transform level = transform_of(V(9, 9, 9), V(0, 0.5, 0), ONES);
    GIVE(a, 2, .transforms = &level, .nodes = (int[]){node_index("head")}, .transform_count = 1, .model_space = true,
         .parts = SINEW_POSE_ROTATION);
    go(a, 2, "Doll", 0, false);
    update(a, 0.5);
    assert_frame(posed(a, "head"), frame_of(V(1, 2, 0.5), V(0, 0.5, 0), V(0.5, 0.5, 0.5)));
}

FEATURE(each_transform_can_give_its_own_parts_and_what_the_model_lacks_is_passed_over) {
    make_puppet();
    sinew_animator *a = start();
    go(a, 1, "Doll", 0, false);
    const sinew_transform nowhere = transform_of(V(NAN, 0, 0), ZERO, ONES);
    const sinew_transform bodies[] = {nowhere, transform_of(V(0, 3, 0), ZERO, ONES),
                                      transform_of(V(9, 9, 9), V(0, 0, PI / 2), ONES), nowhere, nowhere};
    const int nodes[] = {node_index("spine"), node_index("hips"), node_index("spine"), node_index("head"), -1};
    const uint8_t parts[] = {SINEW_POSE_SCALE, SINEW_POSE_TRANSLATION, SINEW_POSE_ROTATION, 0, SINEW_POSE_TRANSLATION};
    const int shapes[] = {sinew_animator_find_target_name(a, "tongueOut", NULL),
                          sinew_animator_find_target_name(a, "jaw", NULL)};
    GIVE(a, 1, .transforms = bodies, .nodes = nodes, .each_parts = parts, .transform_count = 5, .model_space = true,
         .weights = (float[]){NAN, 0.8F}, .targets = shapes, .weight_count = 2);
    update(a, 0.5);
    assert_vec(place(a, "head"), V(1, 4, 0), 1e-5);
    assert_near(morph(a, "teeth"), 0.8, 1e-6);
}

FEATURE(a_transform_read_in_model_space_goes_back_in_unchanged_even_under_a_mirror) {
    node_with("armature", NULL, V(1, 2, 3), V(0.3, 0, 0.2), V(0.5, -0.5, 0.5));
    node("hips", "armature", V(0, 2, 0));
    node("spine", "hips", V(2, 1, 0));
    clip("Turn", 1);
    TURN("hips", V(1, 2, 0.5));
    playing("Turn");
    STATE(1, .name = "Doll", .pose = true);
    sinew_animator *source = start();
    update(source, 0);
    const int hips = node_index("hips");
    sinew_transform body;
    assert_ok(sinew_pose_transform(sinew_animator_pose(source), hips, &body, &error));
    for (unsigned parts = 0; parts <= SINEW_POSE_ROTATION; parts += SINEW_POSE_ROTATION) {
        sinew_animator *a = start();
        go(a, 0, "Doll", 0, false);
        GIVE(a, 0, .transforms = &body, .nodes = &hips, .transform_count = 1, .model_space = true, .parts = parts);
        update(a, 0);
        assert_vec(place(a, "spine"), place(source, "spine"), 1e-5);
    }
    assert_fails(sinew_pose_transform(sinew_animator_pose(source), 99, &body, &error), SINEW_ERROR_ARGUMENT, "99");
    assert_fails(sinew_pose_transform(NULL, 0, &body, &error), SINEW_ERROR_ARGUMENT, "pose");
}

FEATURE(named_weights_reach_every_mesh_and_leave_the_others_animated) {
    make_puppet();
    sinew_animator *a = start();
    go(a, 1, "Doll", 0, false);
    assert_ok(sinew_layer_set_weight(a, 1, 0.5F, &error));
    GIVE(a, 1, .weights = (float[]){0.8F}, .targets = (int[]){sinew_animator_find_target_name(a, "jaw", NULL)},
         .weight_count = 1);
    update(a, 0.25);
    const float *weights = sinew_pose_weights(sinew_animator_pose(a), node_index("head"));
    assert_vec(V(weights[0], weights[1], weights[2]), V(0.5, 0, 0.4), 1e-6);
    assert_near(morph(a, "teeth"), 0.4, 1e-6);
    assert_vec(place(a, "hips"), V(0, 1, 0.25), 1e-6);
    GIVE(a, 1, .weights = (float[]){1}, .weight_count = 1);
    assert_ok(sinew_layer_set_blend(a, 1, SINEW_BLEND_ADDITIVE, &error));
    update(a, 0);
    assert_vec(V(weights[0], weights[1], weights[2]), V(1, 0, 0), 1e-6);
}

FEATURE(root_motion_leaves_a_given_pose_alone_and_stops_under_it) {
    make_puppet();
    assert_ok(sinew_graph_set_root_motion(builder(), "hips", SINEW_ROOT_X | SINEW_ROOT_Z | SINEW_ROOT_YAW, &error));
    for (int layer = 0; layer < 2; layer++) {
        sinew_animator *a = start();
        update(a, 0.2);
        give_chain(a, layer, V(3, 0.25, -2), 0.5);
        go(a, layer, "Doll", 0.4, false);
        journey way = {ZERO, 0};
        for (int step = 1; step <= 6; step++) {
            update(a, 0.1);
            follow(&way, a);
            assert_vec(place(a, "hips"), along(V(0, 1, 0), V(3, -0.75, -2), fmin(step / 4.0, 1)), 1e-5);
        }
        assert_vec(way.position, V(0, 0, 0.2), 1e-6);
        assert_ok(sinew_layer_set_blend(a, 2, SINEW_BLEND_MODEL_SPACE, &error));
        assert_ok(sinew_layer_set_weight(a, 2, 1, &error));
        update(a, 0);
        assert_vec(place(a, "hips"), V(3, 0.25, -2), 1e-5);
    }
}

FEATURE(it_is_left_inertially_at_the_speed_that_it_had) {
    make_puppet();
    for (int way = 0; way < 4; way++) {
        const int layer = way & 1;
        sinew_animator *a = start_with((sinew_animator_options){.inertial = true});
        assert_ok(sinew_animator_set_root_motion(a, way / 2 ? "hips" : NULL, SINEW_ROOT_X | SINEW_ROOT_Z, &error));
        go(a, layer, "Doll", 0, false);
        vec before = ZERO;
        for (int i = 0; i < 10; i++) {
            before = place(a, "head");
            give_chain(a, layer, V(1 + 0.02 * i, 0.5, 0), 0.01 * i);
            update(a, 0.01);
        }
        const vec last = place(a, "head");
        go(a, layer, layer ? "None" : "Walk", 0.5, true);
        update(a, 0);
        assert_vec(place(a, "head"), last, 1e-5);
        update(a, 0.001);
        assert_vec(along(ZERO, minus(place(a, "head"), last), 1000), along(ZERO, minus(last, before), 100), 0.06);
        update(a, 0.5);
        assert_near(place(a, "head").y, 1, 1e-5);
    }
}

FEATURE(it_is_in_snapshots_and_clones_and_outlasts_edits) {
    make_puppet();
    sinew_animator *a = start();
    go(a, 1, "Doll", 0, false);
    give_chain(a, 1, V(0, 3, 0), 1);
    assert_ok(sinew_layer_assign_pose(a, 2, "Tracked", &error));
    unsigned char saved[8192];
    assert_ok(sinew_animator_save(a, saved, sizeof saved, &error));
    assert_ok(sinew_layer_set_pose(a, 1, NULL, &error));
    update(a, 0);
    assert_vec(place(a, "hips"), V(0, 1, 0), 1e-6);
    assert_ok(sinew_animator_restore(a, saved, sizeof saved, &error));
    sinew_animator *copy = NULL;
    assert_ok(sinew_animator_clone(a, &copy, &error));
    update(copy, 0.1);
    assert_vec(place(copy, "hips"), V(0, 3, 0), 1e-6);
    sinew_animator_destroy(copy);
    assert_ok(sinew_layer_assign(a, 1, "Doll", "Bend", NULL, &error));
    assert_fails(sinew_layer_set_pose(a, 1, NULL, &error), SINEW_ERROR_ARGUMENT, "\"Over\" has no state that plays");
}

FEATURE(a_bad_pose_is_refused_and_the_last_one_stays) {
    make_puppet();
    sinew_animator *a = start();
    go(a, 1, "Doll", 0, false);
    give_chain(a, 1, V(0, 3, 0), 1);
    const sinew_transform bad = transform_of(V(0, INFINITY, 0), ZERO, ONES);
    const int head = node_index("head");
    const sinew_pose_input inputs[] = {
        *SINEW_WITH(sinew_pose_input, .transforms = &bad, .nodes = &head, .transform_count = 1),
        *SINEW_WITH(sinew_pose_input, .transforms = &bad, .nodes = (int[]){99}, .transform_count = 1),
        *SINEW_WITH(sinew_pose_input, .weights = (float[5]){0}, .weight_count = 5),
        *SINEW_WITH(sinew_pose_input, .weights = (float[]){0}, .targets = (int[]){-2}, .weight_count = 1),
        *SINEW_WITH(sinew_pose_input, .weights = (float[]){NAN}, .weight_count = 1),
        *SINEW_WITH(sinew_pose_input, .parts = 8),
        *SINEW_WITH(sinew_pose_input, .transforms = &bad, .transform_count = 1, .each_parts = (uint8_t[]){8}),
        *SINEW_WITH(sinew_pose_input, .weights = (float[]){NAN}, .targets = (int[]){0}, .weight_count = 1)};
    static const char *const words[] = {"\"head\"", "99",    "4 values",    "weight 0",
                                        "weights",  "parts", "transform 0", "weights[0]"};
    for (int i = 0; i < COUNT(inputs); i++)
        assert_fails(sinew_layer_set_pose(a, 1, &inputs[i], &error), SINEW_ERROR_ARGUMENT, words[i]);
    update(a, 0);
    assert_vec(place(a, "hips"), V(0, 3, 0), 1e-6);
}

int pose_input_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_local_pose_plays_as_its_clip_does),
        cmocka_unit_test(a_pose_in_model_space_lands_where_it_is_given_and_fades_without_stretching),
        cmocka_unit_test(a_rotation_alone_is_held_in_model_space_over_moving_parents),
        cmocka_unit_test(each_transform_can_give_its_own_parts_and_what_the_model_lacks_is_passed_over),
        cmocka_unit_test(a_transform_read_in_model_space_goes_back_in_unchanged_even_under_a_mirror),
        cmocka_unit_test(named_weights_reach_every_mesh_and_leave_the_others_animated),
        cmocka_unit_test(root_motion_leaves_a_given_pose_alone_and_stops_under_it),
        cmocka_unit_test(it_is_left_inertially_at_the_speed_that_it_had),
        cmocka_unit_test(it_is_in_snapshots_and_clones_and_outlasts_edits),
        cmocka_unit_test(a_bad_pose_is_refused_and_the_last_one_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
