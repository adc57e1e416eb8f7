#include "features/kit.h"

static const char *const body_targets[] = {"breathe", "flex"};
static const char *const shirt_targets[] = {"crease", "breathe"};

static sinew_animator *start_host(void) {
    node("chest", NULL, V(0, 1, 0));
    targets(body_targets, 2);
    node("arm", "chest", V(0.5, 0, 0));
    node("elbow", "arm", V(0.5, 0, -0.1));
    node("hand", "elbow", V(0.5, 0, 0.1));
    clip("Twist", 1);
    TURN("chest", ZERO, V(0.2, 1, 0));
    CURVE("chest", SINEW_CHANNEL_WEIGHT, ZERO, V(1, 0, 0));
    playing("Twist");
    ADD(constraint, .node = "hand");
    sinew_animator *host = start();
    update(host, 0.5);
    next_character();
    return host;
}

FEATURE(a_prop_follows_its_node_with_an_offset_after_ik) {
    sinew_animator *host = start_host();
    const sinew_pose *pose = sinew_animator_pose(host);
    node_with("hilt", NULL, V(0, 0.1, 0), V(0, 0, 0.5), ONES);
    node("hand", "hilt", V(0, 1, 0));
    const sinew_transform offset = transform_of(V(0.1, 0.2, 0.3), V(1, 0, 0), V(2, 2, 2));
    sinew_attachment *sword = NULL;
    assert_fails(sinew_attachment_create_prop(pose->rig, rig(), "hnad", &offset, &sword, &error), SINEW_ERROR_NOT_FOUND,
                 "hand");
    assert_fails(sinew_attachment_create_prop(NULL, rig(), "hand", &offset, &sword, &error), SINEW_ERROR_ARGUMENT,
                 "NULL");
    assert_ok(sinew_attachment_create_prop(pose->rig, rig(), "hand", &offset, &sword, &error));
    assert_ok(sinew_constraint_set_target(host, 0, (float[]){0.5F, 1.5F, 0.25F}, 1, &error));
    sinew_animator_evaluate(host);
    assert_ok(sinew_attachment_update(sword, pose, &error));

    frame expected = posed(host, "hand");
    expected.origin = V(0.5, 1.5, 0.25);
    expected = compose(expected, frame_of(V(0.1, 0.2, 0.3), V(1, 0, 0), V(2, 2, 2)));
    expected = compose(expected, frame_of(V(0, 0.1, 0), V(0, 0, 0.5), ONES));
    assert_frame(frame_in(sinew_attachment_pose(sword), "hilt"), expected);
    assert_vec(frame_in(sinew_attachment_pose(sword), "hand").origin, point_in(expected, V(0, 1, 0)), 1e-5);
    assert_fails(sinew_attachment_update(sword, sinew_rig_rest_pose(rig()), &error), SINEW_ERROR_ARGUMENT,
                 "not of the rig");
    sinew_attachment_destroy(sword);
}

FEATURE(clothing_shares_joints_and_morph_weights_by_name) {
    sinew_animator *host = start_host();
    const sinew_pose *pose = sinew_animator_pose(host);
    node("shirt", NULL, V(7, 0, 0));
    targets(shirt_targets, 2);
    node("mixamorig:chest", "shirt", V(9, 9, 9));
    node("cuff", "mixamorig:chest", V(9, 9, 9));
    node("button", "cuff", V(0, 0.25, 0));
    const sinew_rename cuff = {"cuff", "hand"};
    sinew_attachment *shirt = NULL;
    assert_ok(sinew_attachment_create_clothing(
        pose->rig, rig(), SINEW_WITH(sinew_bind_options, .renames = &cuff, .rename_count = 1), &shirt, &error));
    assert_ok(sinew_attachment_update(shirt, pose, &error));

    const sinew_pose *worn = sinew_attachment_pose(shirt);
    const frame chest = frame_of(V(0, 1, 0), V(0.1, 0.5, 0), ONES);
    assert_frame(frame_in(worn, "mixamorig:chest"), chest);
    assert_vec(frame_in(worn, "button").origin, point_in(chest, V(1.5, 0.25, 0)), 1e-5);
    assert_vec(frame_in(worn, "shirt").origin, V(7, 0, 0), 0);
    const float *weights = sinew_pose_weights(worn, sinew_rig_find_node(rig(), "shirt", NULL));
    assert_near(weights[0], 0, 0);
    assert_near(weights[1], 0.5, 1e-6);
    sinew_attachment_destroy(shirt);
}

FEATURE(clothing_that_fits_nothing_is_refused) {
    const sinew_rig *host = sinew_animator_pose(start_host())->rig;
    const sinew_node_desc saddle = {.size = sizeof saddle, .name = "saddle", .parent = -1};
    sinew_rig *other = NULL;
    sinew_attachment *made = NULL;
    assert_ok(sinew_rig_create(SINEW_WITH(sinew_rig_desc, .nodes = &saddle, .node_count = 1), &other, &error));
    assert_fails(sinew_attachment_create_clothing(host, other, NULL, &made, &error), SINEW_ERROR_NOT_FOUND, "saddle");
    assert_null(made);
    sinew_rig_release(other);
}

int attachment_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prop_follows_its_node_with_an_offset_after_ik),
        cmocka_unit_test(clothing_shares_joints_and_morph_weights_by_name),
        cmocka_unit_test(clothing_that_fits_nothing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
