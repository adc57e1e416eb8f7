/* Bounds on real characters, through all of their clips. */
#include "support/test.h"

#include <sinew/io.h>
#include <sinew/sinew.h>

#include <stdio.h>

#define LOOSEST 1.35 /* the box's diagonal over that of the vertices' own box */

static void include_part(sinew_box *box, const sinew_model *model, int part, const sinew_pose *pose) {
    const int count = sinew_mesh_data(sinew_model_part(model, part)->mesh)->vertex_count;
    float *positions = calloc((size_t)count, 3 * sizeof *positions);
    assert_ok(sinew_model_deform(model, part, pose,
                                 SINEW_WITH(sinew_vertices, .capacity = count, .positions = positions), &error));
    for (int i = 0; positions && i < 3 * count; i++) {
        box->min[i % 3] = fminf(box->min[i % 3], positions[i]);
        box->max[i % 3] = fmaxf(box->max[i % 3], positions[i]);
    }
    free(positions);
}

static double diagonal(const sinew_box *box) {
    return hypotf(hypotf(box->max[0] - box->min[0], box->max[1] - box->min[1]), box->max[2] - box->min[2]);
}

static void expect_close_bounds(const sinew_model *model, const sinew_pose *pose) {
    sinew_box exact = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int part = 0; part < sinew_model_part_count(model); part++)
        if (sinew_model_part_visible(model, part, pose))
            include_part(&exact, model, part, pose);
    sinew_box box;
    assert_ok(sinew_model_bounds(model, pose, &box, &error));
    for (int axis = 0; axis < 3; axis++)
        assert_true(box.min[axis] <= exact.min[axis] && exact.max[axis] <= box.max[axis]);
    assert_near(diagonal(&box) / diagonal(&exact), 1, LOOSEST - 1);
}

static void play_every_clip(const char *path) {
    sinew_model *model = NULL;
    sinew_animator *animator = NULL;
    assert_ok(sinew_model_load(path, NULL, &model, &error));
    assert_ok(sinew_animator_create(model, NULL, &animator, &error));
    assert_true(sinew_model_clip_count(model) > 0);
    for (int clip = 0; clip < sinew_model_clip_count(model); clip++) {
        assert_ok(sinew_layer_play_clip(animator, 0, clip, SINEW_PLAYBACK_LOOP_FORWARD, 1, NULL, &error));
        for (int step = 0; step < 5; step++) {
            assert_ok(sinew_animator_update(animator, 0.19 * sinew_layer_duration(animator, 0), &error));
            expect_close_bounds(model, sinew_animator_pose(animator));
        }
    }
    sinew_animator_destroy(animator);
    sinew_model_release(model);
}

TEST(the_demo_models_are_bounded_closely) {
    play_every_clip(SOURCE_DIR "/examples/character.glb");
    play_every_clip(SOURCE_DIR "/examples/shape.glb");
    play_every_clip(SOURCE_DIR "/examples/arm.glb");
}

TEST(public_models_are_bounded_closely) {
    FILE *credits = fopen(SHARED_DIR "/models/CREDITS.md", "rb");
    if (!credits) {
        skip();
        return;
    }
    fclose(credits);
    play_every_clip(SHARED_DIR "/models/KayKit-Knight/Knight.glb");
    play_every_clip(SHARED_DIR "/models/Fox/Fox.glb");
    play_every_clip(SHARED_DIR "/models/RobotExpressive/RobotExpressive.glb");
    play_every_clip(SHARED_DIR "/models/MorphStressTest/MorphStressTest.glb");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_demo_models_are_bounded_closely),
        cmocka_unit_test(public_models_are_bounded_closely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
