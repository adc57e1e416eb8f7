#include "features/kit.h"

#include <sinew/io.h>

enum {
    LIP,
    JAW,
    LID,
    FIX
};

#define BINDS(...) \
    .binds = (const sinew_expression_bind[]){__VA_ARGS__}, .bind_count = COUNT(((sinew_expression_bind[]){__VA_ARGS__}))
#define BIND(name, weight)                                       \
    {                                                            \
        sizeof(sinew_expression_bind), name, .value = { weight } \
    }
#define DRIVERS(...) \
    .drivers = (const sinew_driver[]){__VA_ARGS__}, .driver_count = COUNT(((sinew_driver[]){__VA_ARGS__}))
#define DRIVER(...) \
    { sizeof(sinew_driver), __VA_ARGS__ }

static void make_body(void) {
    static const char *const names[] = {"lip", "jaw", "lid", "fix"};
    node("shoulder", NULL, ZERO);
    node("elbow", "shoulder", V(1, 0, 0));
    node("hand", "elbow", V(1, 0, 0));
    node_with("head", NULL, V(0, 1, 0), V(0.3, -1, 0.5), V(1, 1, 1));
    node_with("eye", "head", ZERO, V(1, 0.2, 0), V(1, 1, 1));
    node("skin", NULL, ZERO);
    targets(names, 4);
    property("expression:grin", 1, ZERO, NULL);
    property("face:gaze", 2, ZERO, NULL);
    clip("Grin", 1);
    CURVE("expression:grin", SINEW_CHANNEL_PROPERTY, ZERO, V(1, 0, 0));
    CURVE("skin", SINEW_CHANNEL_WEIGHT, V(0.1, 0, 0));
    playing("Grin");
    ADD(expression, .name = "grin", BINDS(BIND("lip", 0.5F), BIND("jaw", 1)), .override_blink = SINEW_OVERRIDE_BLEND);
    ADD(expression, .name = "blink", BINDS(BIND("lid", 1)));
}

static double weight(const sinew_animator *animator, int target) {
    return sinew_pose_weights(sinew_animator_pose(animator), node_index("skin"))[target];
}

static void express(sinew_animator *animator, const char *name, float value) {
    assert_ok(
        sinew_animator_set_expression(animator, sinew_animator_find_expression(animator, name, NULL), value, &error));
    sinew_animator_evaluate(animator);
}

static void hold(sinew_animator *animator, const char *target, float value, float blend) {
    assert_ok(sinew_animator_override_target(animator, -1, sinew_animator_find_target_name(animator, target, NULL),
                                             value, blend, &error));
    sinew_animator_evaluate(animator);
}

FEATURE(the_host_adds_to_the_layers_and_the_sum_adds_to_the_targets) {
    make_body();
    sinew_animator *a = start();
    update(a, 0.4);
    assert_near(weight(a, LIP), 0.1 + 0.2, 1e-6);
    express(a, "grin", 0.2F);
    express(a, "blink", 1);
    assert_near(weight(a, JAW), 0.6, 1e-6);
    assert_near(weight(a, LID), 0.4, 1e-6);
    express(a, "grin", 0.9F);
    assert_near(weight(a, JAW), 1, 1e-6);
    assert_near(sinew_pose_property(sinew_animator_pose(a), 0)[0], 1, 0);
    hold(a, "jaw", 0.2F, 0.75F);
    assert_near(weight(a, JAW), 0.25 * 1 + 0.75 * 0.2, 1e-6);
}

FEATURE(a_corrective_is_the_product_of_its_drivers_and_sees_the_hosts_overrides) {
    make_body();
    ADD(corrective, .target = "fix", .weight = 2,
        DRIVERS(DRIVER(.target = "grin"), DRIVER(.target = "lid", .from = 1, .to = 0.5F)));
    sinew_animator *a = start();
    update(a, 0.5);
    assert_near(weight(a, FIX), 1, 1e-6);
    hold(a, "lid", 0.9F, 1);
    assert_near(weight(a, FIX), 2 * 0.5 * 0.2, 1e-6);
    hold(a, "fix", 0.7F, 1);
    assert_near(weight(a, FIX), 0.7, 1e-6);
}

FEATURE(a_joint_drives_one_after_ik) {
    make_body();
    ADD(constraint, .type = SINEW_CONSTRAINT_TWO_BONE_IK, .node = "hand");
    ADD(corrective, .target = "fix", DRIVERS(DRIVER(.node = "elbow", .from = 0.5F, .to = 2.5F)));
    sinew_animator *a = start();
    assert_near(weight(a, FIX), 0, 0);
    assert_ok(sinew_constraint_set_target(a, 0, (float[]){1, 1, 0}, 1, &error));
    update(a, 0);
    assert_near(weight(a, FIX), (acos(0) - 0.5) / 2, 1e-4);
}

FEATURE(about_an_axis_the_angle_has_a_sign_and_leaves_out_other_turns) {
    make_body();
    ADD(constraint, .type = SINEW_CONSTRAINT_SET_LOCAL, .node = "elbow");
    ADD(corrective, .target = "fix", DRIVERS(DRIVER(.node = "elbow", .axis = {0, 0, 3}, .from = -2, .to = 2)));
    sinew_animator *a = start();
    const vec turns[] = {V(0, 0, 1), V(0, 0, -1.5), V(1, 0.5, 0), V(0, 0, 5)};
    const double wanted[] = {1, -1.5, 0, 5 - 4 * acos(0)};
    for (int i = 0; i < COUNT(turns); i++) {
        const sinew_transform turned = transform_of(V(1, 0, 0), turns[i], V(1, 1, 1));
        assert_ok(sinew_constraint_set_transform(a, 0, &turned, 1, &error));
        update(a, 0);
        assert_near(weight(a, FIX), (wanted[i] + 2) / 4, 1e-5);
    }
}

FEATURE(within_its_range_an_eye_with_any_axes_looks_at_the_target) {
    make_body();
    assert_ok(sinew_graph_set_gaze(builder(), SINEW_WITH(sinew_gaze_desc, .head = "head", .left_eye = "eye"), &error));
    sinew_animator *a = start();
    const float *eye = sinew_animator_pose(a)->matrices + 12 * node_index("eye");
    const float ahead[3] = {eye[8], eye[9], eye[10]};
    const float targets[][3] = {{0.3F, 1.2F, 1}, {-5, 1, 1}};
    const vec wanted[] = {V(0.3 / sqrt(1.13), 0.2 / sqrt(1.13), 1 / sqrt(1.13)), V(-0.5, 0, sqrt(0.75))};
    for (int i = 0; i < COUNT(targets); i++) {
        assert_ok(sinew_animator_set_gaze_target(a, targets[i], 1, &error));
        update(a, 0);
        double way[3] = {0};
        for (int k = 0; k < 9; k++)
            way[k / 3] += (double)eye[k / 3 * 4 + k % 3] * ahead[k % 3];
        assert_vec(V(way[0], way[1], way[2]), wanted[i], 1e-5);
    }
}

FEATURE(the_hosts_values_last_through_edits_snapshots_and_clones) {
    make_body();
    sinew_animator *a = start();
    express(a, "blink", 0.6F);
    int index = -1;
    assert_ok(sinew_animator_add_expression(a, SINEW_WITH(sinew_expression_desc, .name = "new"), &index, &error));
    assert_int_equal(index, 2);
    assert_ok(sinew_animator_add_expression(
        a, SINEW_WITH(sinew_expression_desc, .name = "blink", BINDS(BIND("fix", 0.5F))), &index, &error));
    assert_int_equal(index, 1);
    unsigned char snapshot[4096];
    assert_ok(sinew_animator_save(a, snapshot, sizeof snapshot, &error));
    sinew_animator_reset(a);
    assert_near(weight(a, FIX), 0, 0);
    assert_ok(sinew_animator_restore(a, snapshot, sizeof snapshot, &error));
    assert_near(weight(a, FIX), 0.3, 1e-6);
    assert_near(weight(a, LID), 0, 0);
    sinew_animator *clone = NULL;
    assert_ok(sinew_animator_clone(a, &clone, &error));
    assert_near(sinew_animator_expression_value(clone, 1), 0.6, 1e-6);
    sinew_animator_destroy(clone);
}

FEATURE(wrong_calls_are_refused) {
    make_body();
    sinew_animator *a = start();
    assert_fails(sinew_animator_set_expression(a, 2, 1, &error), SINEW_ERROR_ARGUMENT, "expression 2");
    assert_fails(sinew_animator_set_expression(a, 0, NAN, &error), SINEW_ERROR_ARGUMENT, "value");
    assert_fails(sinew_animator_set_expression(NULL, 0, 1, &error), SINEW_ERROR_ARGUMENT, "NULL");
    assert_fails(sinew_animator_set_gaze_target(a, (float[]){0, 0, 1}, 1, &error), SINEW_ERROR_ARGUMENT, "no gaze");
    assert_fails(sinew_animator_add_expression(a, NULL, NULL, &error), SINEW_ERROR_ARGUMENT, "NULL");
    assert_fails(sinew_animator_add_expression(
                     a, SINEW_WITH(sinew_expression_desc, .name = "grin", BINDS(BIND("lap", 1))), NULL, &error),
                 SINEW_ERROR_NOT_FOUND, "expression \"grin\": no morph target named \"lap\"");
    assert_int_equal(sinew_animator_expression(a, 0)->bind_count, 2);
    assert_null(sinew_animator_expression(a, 2));
    assert_int_equal(sinew_animator_expression_count(NULL), 0);
}

static const char avatar[] =
    "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"children\":[1]},{}],\"materials\":[{}],\"extensions\":{"
    "\"VRMC_vrm\":{\"humanoid\":{\"humanBones\":{\"head\":{\"node\":0},\"leftEye\":{\"node\":1}}},\"lookAt\":{},"
    "\"expressions\":{\"preset\":{\"angry\":{\"materialColorBinds\":[{\"material\":0,\"type\":\"color\","
    "\"targetValue\":[1,0,0,1]}]}}}}}}";

static sinew_status blush(counted_memory *memory, float *green) {
    sinew_model *model = NULL;
    sinew_animator *a = NULL;
    sinew_status status = sinew_model_load_memory(
        avatar, strlen(avatar), SINEW_WITH(sinew_load_options, .allocator = counted_allocator(memory)), &model, NULL);
    if (!status)
        status = sinew_animator_create(model, NULL, &a, NULL);
    if (!status)
        status = sinew_animator_set_expression(a, 0, 0.25F, NULL);
    if (!status)
        status = sinew_animator_add_expression(a, SINEW_WITH(sinew_expression_desc, .name = "calm"), NULL, NULL);
    if (!status) {
        const size_t requests = memory->requests;
        assert_non_null(sinew_animator_gaze(a));
        assert_ok(sinew_animator_update(a, 0.1, &error));
        assert_int_equal(memory->requests, requests);
        *green = sinew_pose_property(sinew_animator_pose(a), 0)[1];
    }
    sinew_animator_destroy(a);
    sinew_model_release(model);
    return status;
}

TEST(a_models_own_face_needs_no_set_up_and_any_allocation_may_fail) {
    float green = -1;
    for (size_t request = 1; green < 0; request++) {
        counted_memory memory = {.fail_at = request};
        const sinew_status status = blush(&memory, &green);
        assert_int_equal(status, green < 0 ? SINEW_ERROR_MEMORY : SINEW_OK);
        assert_int_equal(memory.live_blocks, 0);
    }
    assert_near(green, 0.75, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_adds_to_the_layers_and_the_sum_adds_to_the_targets),
        cmocka_unit_test(a_corrective_is_the_product_of_its_drivers_and_sees_the_hosts_overrides),
        cmocka_unit_test(a_joint_drives_one_after_ik),
        cmocka_unit_test(about_an_axis_the_angle_has_a_sign_and_leaves_out_other_turns),
        cmocka_unit_test(within_its_range_an_eye_with_any_axes_looks_at_the_target),
        cmocka_unit_test(the_hosts_values_last_through_edits_snapshots_and_clones),
        cmocka_unit_test(wrong_calls_are_refused),
        cmocka_unit_test(a_models_own_face_needs_no_set_up_and_any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
