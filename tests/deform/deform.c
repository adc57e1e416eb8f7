#include "deform/scene.h"

#define TOLERANCE 1e-5 /* on numbers of up to about 10 */
#define FOR_EACH_PATH                                                        \
    for (sinew_simd simd = SINEW_SIMD_SCALAR; sinew_simd_name(simd); simd++) \
        if (sinew_simd_supported(simd))

/* Sizes lie around the edges of blocks (16), spans (256) and the lists on the stack (64 and 128). */
static const scene_recipe recipes[] = {
    {1, 1, 1, 0, UNSCALED},      {15, 3, 4, 2, STRETCHED},     {16, 5, 2, 0, MIRRORED},      {17, 0, 0, 3, MIRRORED},
    {256, 0, 0, 0, STRETCHED},   {257, 20, 8, 9, STRETCHED},   {1500, 40, 4, 12, MIRRORED},  {900, 64, 4, 0, UNSCALED},
    {900, 65, 4, 0, UNSCALED},   {900, 128, 4, 0, UNSCALED},   {40, 2, 2, 170, UNSCALED},    {40, 2, 2, 171, UNSCALED},
    {900, 129, 5, 1, STRETCHED}, {700, 3000, 12, 2, MIRRORED}, {35, 1000, 90, 1, STRETCHED},
};
#define RECIPE_COUNT ((int)(sizeof recipes / sizeof *recipes))

static sinew_vertices buffers_for(scene *s) {
    const int count = s->recipe.vertices;
    return (sinew_vertices){.size = sizeof(sinew_vertices),
                            .capacity = count,
                            .positions = scene_floats(s, 3 * count),
                            .normals = scene_floats(s, 3 * count),
                            .tangents = scene_floats(s, 4 * count)};
}

/* Also clears the buffers, so that the next call cannot pass by writing nothing. */
static void expect_vertices(const scene *s, const sinew_vertices *got, bool placed) {
    for (int i = 0; i < s->recipe.vertices; i++) {
        const exact_vertex want = exact_deform(s, i, placed, got->raw_directions);
        const double *wanted[] = {want.position, want.normal, want.tangent};
        float *arrays[] = {got->positions, got->normals, got->tangents};
        for (int attribute = 0; attribute < 3; attribute++)
            for (int k = 0, width = attribute == 2 ? 4 : 3; arrays[attribute] && k < width; k++) {
                assert_near(arrays[attribute][width * i + k], wanted[attribute][k], TOLERANCE);
                arrays[attribute][width * i + k] = NAN;
            }
    }
}

TEST(every_path_deforms_as_double_precision_does) {
    for (int i = 0; i < 2 * RECIPE_COUNT; i++) {
        scene s;
        scene_make(&s, recipes[i / 2], (uint64_t)i);
        sinew_vertices out = buffers_for(&s);
        out.raw_directions = i % 2;
        FOR_EACH_PATH {
            out.simd = simd;
            assert_ok(sinew_model_deform(s.model, 0, &s.pose, &out, &error));
            expect_vertices(&s, &out, true);
            assert_ok(sinew_mesh_morph(s.mesh, s.weights, s.recipe.targets, &out, &error));
            expect_vertices(&s, &out, false);
        }
        scene_free(&s);
    }
}

TEST(any_choice_of_buffers_works) {
    scene s;
    scene_make(&s, (scene_recipe){300, 6, 3, 4, STRETCHED}, 1);
    const sinew_vertices all = buffers_for(&s);
    for (int wanted = 0; wanted < 8; wanted++) {
        sinew_vertices out = all;
        out.positions = wanted & 1 ? all.positions : NULL;
        out.normals = wanted & 2 ? all.normals : NULL;
        out.tangents = wanted & 4 ? all.tangents : NULL;
        assert_ok(sinew_model_deform(s.model, 0, &s.pose, &out, &error));
        expect_vertices(&s, &out, true);
    }
    scene_free(&s);
}

TEST(morphing_ignores_extra_weights_and_takes_missing_ones_as_zero) {
    scene s;
    scene_make(&s, (scene_recipe){100, 0, 0, 3, UNSCALED}, 2);
    const sinew_vertices out = buffers_for(&s);
    const float weights[] = {s.weights[0], s.weights[1], s.weights[2], NAN};
    assert_ok(sinew_mesh_morph(s.mesh, weights, 4, &out, &error));
    expect_vertices(&s, &out, false);
    s.weights[1] = s.weights[2] = 0;
    assert_ok(sinew_mesh_morph(s.mesh, weights, 1, &out, &error));
    expect_vertices(&s, &out, false);
    scene_free(&s);
}

static void set_scale(scene *s, float x, float y, float z) {
    const float matrix[12] = {x, 0, 0, 1, 0, y, 0, 2, 0, 0, z, 3};
    memcpy(s->matrices, matrix, sizeof matrix);
}

TEST(directions_survive_extreme_scales) {
    scene s;
    scene_make(&s, (scene_recipe){21, 0, 0, 0, UNSCALED}, 3);
    sinew_vertices out = buffers_for(&s);
    static const float uniform[] = {0, 1e-30F, 1e-12F, 1e-6F, 1e6F, 1e12F, 1e30F};
    FOR_EACH_PATH {
        out.simd = simd;
        for (size_t k = 0; k < sizeof uniform / sizeof *uniform; k++) {
            set_scale(&s, uniform[k], uniform[k], uniform[k]);
            assert_ok(sinew_model_deform(s.model, 0, &s.pose, &out, &error));
            for (int i = 0; i < 3 * 21; i++)
                assert_near(out.normals[i], s.mesh_desc.normals[i], TOLERANCE);
            for (int i = 0; i < 4 * 21; i++)
                assert_near(out.tangents[i], s.mesh_desc.tangents[i], TOLERANCE);
        }
        set_scale(&s, 2, 0, 3);
        assert_ok(sinew_model_deform(s.model, 0, &s.pose, &out, &error));
        for (int i = 0; i < 21; i++) {
            assert_near(out.positions[3 * i + 1], 2, 0);
            assert_near(out.normals[3 * i + 1], s.mesh_desc.normals[3 * i + 1] < 0 ? -1 : 1, TOLERANCE);
        }
    }
    scene_free(&s);
}

TEST(palettes_come_in_four_layouts) {
    static const struct {
        int floats, row_step, column_step;
    } layouts[] = {{12, 4, 1}, {12, 1, 3}, {16, 4, 1}, {16, 1, 4}};
    scene s;
    scene_make(&s, (scene_recipe){1, 7, 1, 0, MIRRORED}, 4);
    for (int layout = 0; layout < 4; layout++) {
        float *palette = scene_floats(&s, 7 * layouts[layout].floats);
        assert_ok(sinew_skin_palette(s.skin, &s.pose, (sinew_layout)layout, palette, 7, &error));
        for (int joint = 0; joint < 7; joint++, palette += layouts[layout].floats) {
            double want[16] = {[15] = 1};
            exact_joint(&s, joint, want);
            for (int i = 0; i < layouts[layout].floats; i++)
                assert_near(palette[i / 4 * layouts[layout].row_step + i % 4 * layouts[layout].column_step], want[i],
                            TOLERANCE);
        }
    }
    scene_free(&s);
}

TEST(the_morph_texture_holds_every_delta) {
    scene s;
    scene_make(&s, (scene_recipe){777, 0, 0, 6, UNSCALED}, 5);
    float *texels = scene_floats(&s, 4 * 800);
    for (int layer = 0; layer < 3 * 6; layer++) {
        const sinew_target_desc *target = &s.mesh_desc.targets[layer / 3];
        const float *deltas = layer % 3 == 0 ? target->positions : layer % 3 == 1 ? target->normals : target->tangents;
        memset(texels, 0xff, sizeof *texels * 4 * 800);
        assert_ok(sinew_mesh_morph_texture(s.mesh, layer, texels, 800, &error));
        for (int i = 0; i < 4 * 800; i++)
            assert_near(texels[i], deltas && i % 4 < 3 && i / 4 < 777 ? deltas[i / 4 * 3 + i % 4] : 0, 0);
    }
    scene_free(&s);
}

/* Returns the largest ratio of the box's size to the vertices' own, over the three axes. */
static double expect_bounded(scene *s) {
    const sinew_vertices out = buffers_for(s);
    sinew_box box;
    assert_ok(sinew_model_deform(s->model, 0, &s->pose, &out, &error));
    assert_ok(sinew_model_bounds(s->model, &s->pose, &box, &error));
    double looseness = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (int i = 0; i < s->recipe.vertices; i++) {
            low = fmin(low, out.positions[3 * i + axis]);
            high = fmax(high, out.positions[3 * i + axis]);
        }
        assert_true(box.min[axis] <= low && high <= box.max[axis]);
        looseness = fmax(looseness, (box.max[axis] - box.min[axis]) / (high - low));
    }
    return looseness;
}

TEST(bounds_hold_every_vertex) {
    for (int i = 0; i < 300; i++) {
        const scene_recipe small = {1 + i % 4, i % 3, i % 3, i % 7, MIRRORED}; /* leaves the bounds no slack */
        scene s;
        scene_make(&s, i < RECIPE_COUNT ? recipes[i] : small, (uint64_t)i);
        expect_bounded(&s);
        scene_free(&s);
    }
}

TEST(bounds_do_not_add_up_targets_that_move_different_vertices) {
    scene s;
    scene_describe(&s, (scene_recipe){800, 0, 0, 8, UNSCALED}, 6);
    sinew_target_desc targets[8];
    for (int t = 0; t < 8; t++) {
        float *deltas = scene_floats(&s, 3 * 800);
        for (int i = 100 * t; i < 100 * (t + 1); i++)
            deltas[3 * i + 1] = t ? 5 : 0;
        targets[t] = (sinew_target_desc){.size = sizeof *targets, .positions = deltas};
        s.weights[t] = t % 2 ? 1 : -0.5F;
    }
    s.mesh_desc.targets = targets;
    set_scale(&s, 1, 1, 1);
    assert_ok(scene_build(&s, (sinew_allocator){0}, &error));
    assert_true(expect_bounded(&s) < 1.05);
    scene_free(&s);
}

TEST(deforming_allocates_nothing) {
    counted_memory memory = {0};
    scene s;
    scene_describe(&s, (scene_recipe){700, 600, 4, 3, UNSCALED}, 7);
    assert_ok(scene_build(&s, counted_allocator(&memory), &error));
    const size_t requests = memory.requests;
    expect_bounded(&s);
    assert_int_equal(memory.requests, requests);
    scene_free(&s);
}

TEST(bad_calls_are_refused_by_name) {
    scene s;
    scene other;
    scene_describe(&s, (scene_recipe){20, 2, 2, 1, UNSCALED}, 8);
    s.mesh_desc.tangents = NULL;
    assert_ok(scene_build(&s, (sinew_allocator){0}, &error));
    scene_make(&other, (scene_recipe){20, 3, 2, 1, UNSCALED}, 8);
    sinew_vertices out = buffers_for(&s);
    const sinew_status bad = SINEW_ERROR_ARGUMENT;
    assert_fails(sinew_model_deform(s.model, 0, &s.pose, &out, &error), bad, "no tangents");
    out.tangents = NULL;
    assert_fails(sinew_model_deform(s.model, 1, &s.pose, &out, &error), bad, "part 1 does not exist");
    assert_fails(sinew_model_deform(s.model, 0, &other.pose, &out, &error), bad, "another rig");
    assert_fails(sinew_model_deform(s.model, 0, &(sinew_pose){s.rig, s.matrices, NULL}, &out, &error), bad, "values");
    assert_fails(sinew_model_deform(s.model, 0, &s.pose, NULL, &error), bad, "vertices is NULL");
    assert_fails(sinew_mesh_morph(s.mesh, &(float){NAN}, 1, &out, &error), bad, "weights[0] is NaN");
    out.capacity = 19;
    assert_fails(sinew_model_deform(s.model, 0, &s.pose, &out, &error), bad, "room for 19 vertices");
    assert_fails(sinew_skin_palette(s.skin, &s.pose, SINEW_LAYOUT_ROWS_3X4, out.positions, 1, &error), bad,
                 "room for 1 joint");
    assert_fails(sinew_skin_palette(s.skin, &s.pose, (sinew_layout)4, out.positions, 2, &error), bad, "layout");
    assert_fails(sinew_mesh_morph_texture(s.mesh, 3, out.positions, 20, &error), bad, "layer 3 does not exist");
    assert_fails(sinew_mesh_morph_texture(s.mesh, 0, out.positions, 15, &error), bad, "room for 15 texels");
    for (int i = 0; i < 3 * 20; i++)
        assert_near(out.positions[i], 0, 0);
    sinew_box box;
    s.matrices[12] = NAN;
    assert_fails(sinew_model_bounds(s.model, &s.pose, &box, &error), bad, "not finite");
    scene_free(&other);
    scene_free(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_deforms_as_double_precision_does),
        cmocka_unit_test(any_choice_of_buffers_works),
        cmocka_unit_test(morphing_ignores_extra_weights_and_takes_missing_ones_as_zero),
        cmocka_unit_test(directions_survive_extreme_scales),
        cmocka_unit_test(palettes_come_in_four_layouts),
        cmocka_unit_test(the_morph_texture_holds_every_delta),
        cmocka_unit_test(bounds_hold_every_vertex),
        cmocka_unit_test(bounds_do_not_add_up_targets_that_move_different_vertices),
        cmocka_unit_test(deforming_allocates_nothing),
        cmocka_unit_test(bad_calls_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
