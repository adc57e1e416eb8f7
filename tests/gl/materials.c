/* What ends up in the pixels. */
#include "gl/fixture.h"

/* Linear 0.5 and 0.2 in sRGB. */
enum {
    HALF = 188,
    FIFTH = 124
};

TEST(colours_are_multiplied_as_light_and_then_encoded) {
    static const float colors[16] = {1, 0.5F, 0.4F, 1, 1, 0.5F, 0.4F, 1, 1, 0.5F, 0.4F, 1, 1, 0.5F, 0.4F, 1};
    card one;
    open_card(&one, (card_desc){.mesh.colors = colors, .material.base_color = {0.5F, 1, 0.5F, 1}});
    picture image = capture(&one);
    assert_pixel(&image, 0, 0, HALF, HALF, FIFTH);
    assert_int_equal(count_covered(&image), SIDE * SIDE / 4);
    one.scene.linear_output = true;
    one.scene.background[0] = HALF / 255.0F;
    image = capture(&one);
    assert_pixel(&image, 0, 0, 128, 128, 51);
    assert_pixel(&image, 0.9, 0.9, 128, 0, 0);
    close_card(&one);
}

TEST(edges_are_smoothed_with_straight_alpha) {
    card one;
    open_card(&one, (card_desc){.material.base_color = {0.5F, 1, 0, 1}});
    one.scene.background[3] = 0;
    one.matrix[3] = 1.0F / SIDE; /* half a pixel */
    const picture image = capture(&one);
    assert_pixel(&image, 0.51, 0, HALF, 255, 0);
    assert_near(pixel_at(&image, 0.51, 0)[3], 128, 1);
    assert_int_equal(pixel_at(&image, 0.6, 0)[3], 0);
    close_card(&one);
}

TEST(alpha_modes) {
    card_desc desc = {.material = {.base_color = {1, 1, 1, 0.4F}, .alpha_cutoff = 0.5F}};
    picture image = draw_card(desc);
    assert_pixel(&image, 0, 0, 255, 255, 255);
    assert_int_equal(pixel_at(&image, 0, 0)[3], 255);
    desc.material.alpha = SINEW_ALPHA_MASK;
    image = draw_card(desc);
    assert_int_equal(count_covered(&image), 0);
    desc.material.alpha_cutoff = 0.4F;
    image = draw_card(desc);
    assert_pixel(&image, 0, 0, 255, 255, 255);
    desc.material.alpha = SINEW_ALPHA_BLEND;
    image = draw_card(desc);
    assert_pixel(&image, 0, 0, 102, 102, 102);
}

TEST(each_instance_has_its_own_colour_and_visibility_and_far_ones_blend_first) {
    card one;
    open_card(&one, (card_desc){.material = {.alpha = SINEW_ALPHA_BLEND, .base_color_property = "color"}});
    static const float values[3][5] = {{1, 0, 0, 0.5F, 1}, {0, 1, 0, 1, 0}, {0, 0, 1, 0.5F, 1}};
    sinew_pose poses[3];
    sinew_gl_instance instances[3];
    for (int i = 0; i < 3; i++) {
        poses[i] = (sinew_pose){one.pose.rig, one.matrix, values[i]};
        instances[i] = (sinew_gl_instance){&poses[i], {.translation = {0, 0, (float)-i}}};
    }
    one.batch.instances = instances;
    one.batch.instance_count = 3;
    const picture image = capture(&one);
    assert_pixel(&image, 0, 0, 128, 0, 64);
    close_card(&one);
}

TEST(back_faces_show_only_when_double_sided_and_are_lit_like_fronts) {
    static const float normals[12] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
    for (int double_sided = 0; double_sided < 2; double_sided++) {
        card one;
        open_card(&one, (card_desc){.lit = true, .mesh.normals = normals, .material.double_sided = double_sided});
        const picture front = capture(&one);
        one.matrix[0] = one.matrix[10] = -1;
        const picture back = capture(&one);
        assert_true(pixel_at(&front, 0, 0)[0] > 150);
        assert_near(pixel_at(&back, 0, 0)[0], double_sided ? pixel_at(&front, 0, 0)[0] : 0, 1);
        close_card(&one);
    }
}

TEST(mirrored_nodes_joints_and_instances_keep_their_fronts) {
    for (int variant = 0; variant < 4; variant++) {
        card one;
        open_card(&one, (card_desc){.skinned = variant & 1});
        sinew_gl_instance instances[4];
        for (int i = 0; i < 4; i++)
            instances[i] = (sinew_gl_instance){
                &one.pose, {{i & 1 ? 0.5F : -0.5F, i & 2 ? 0.5F : -0.5F, 0}, {0, 0, 0, 1}, {i & 1 ? 1 : -1, 1, 1}}};
        one.matrix[5] = variant & 2 ? -1 : 1;
        one.batch.instances = instances;
        one.batch.instance_count = 4;
        const picture image = capture(&one);
        assert_int_equal(count_covered(&image), SIDE * SIDE);
        assert_int_equal(seen.draws, 2);
        close_card(&one);
    }
}

TEST(a_mesh_without_normals_is_shaded_flat) {
    static const float tilted[12] = {-0.5F, -0.5F, 0.5F, 0.5F, -0.5F, -0.5F, -0.5F, 0.5F, 0.5F, 0.5F, 0.5F, -0.5F};
    static const float normals[12] = {1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1};
    const picture flat = draw_card((card_desc){.lit = true, .mesh.positions = tilted});
    const picture smooth = draw_card((card_desc){.lit = true, .mesh = {.positions = tilted, .normals = normals}});
    const picture facing = draw_card((card_desc){.lit = true});
    assert_near(pixel_at(&flat, 0, 0)[0], pixel_at(&smooth, 0, 0)[0], 1);
    assert_true(abs(pixel_at(&flat, 0, 0)[0] - pixel_at(&facing, 0, 0)[0]) > 10);
}

TEST(every_topology_draws) {
    static const float around[12] = {-0.5F, -0.5F, 0, 0.5F, -0.5F, 0, 0.5F, 0.5F, 0, -0.5F, 0.5F, 0};
    int covered[SINEW_TOPOLOGY_LINE_LOOP + 1];
    for (sinew_topology topology = 0; topology <= SINEW_TOPOLOGY_LINE_LOOP; topology++) {
        const picture image = draw_card((card_desc){
            .mesh = {.topology = topology, .positions = topology >= SINEW_TOPOLOGY_TRIANGLE_FAN ? around : NULL}});
        covered[topology] = count_covered(&image);
    }
    for (int i = 0; i <= SINEW_TOPOLOGY_TRIANGLE_FAN; i++)
        assert_int_equal(covered[i], SIDE * SIDE / 4);
    assert_in_range(covered[SINEW_TOPOLOGY_POINTS], 4 * 9, 4 * 16);
    assert_in_range(covered[SINEW_TOPOLOGY_LINES], SIDE, 2 * SIDE + 4);
    assert_near(covered[SINEW_TOPOLOGY_LINE_STRIP], covered[SINEW_TOPOLOGY_LINES] * 1.5, 6);
    assert_near(covered[SINEW_TOPOLOGY_LINE_LOOP], covered[SINEW_TOPOLOGY_LINES] * 2, 6);
}

TEST(points_without_normals_glow_and_unlit_materials_do_not) {
    card_desc desc = {.mesh.topology = SINEW_TOPOLOGY_POINTS,
                      .material = {.base_color = {0.5F, 0, 0, 1}, .emissive = {0, 0.2F, 0}}};
    for (int lit = 0; lit < 2; lit++) {
        desc.lit = lit;
        const picture image = draw_card(desc);
        assert_pixel(&image, 0.5, 0.5, HALF, lit ? FIFTH : 0, 0);
    }
}

TEST(the_shadow_follows_the_morphed_mesh) {
    static const float level[12] = {-0.2F, 1, 0.2F, 0.2F, 1, 0.2F, -0.2F, 1, -0.2F, 0.2F, 1, -0.2F};
    static const float aside[12] = {0.5F, 0, 0, 0.5F, 0, 0, 0.5F, 0, 0, 0.5F, 0, 0};
    const sinew_target_desc target = {.size = sizeof target, .positions = aside};
    card one;
    open_card(&one, (card_desc){.mesh = {.positions = level, .target_count = 1, .targets = &target}});
    /* From above, with the sun at 45 degrees, the shadow lies 0.5 up the picture from the card. */
    memcpy(one.scene.camera.view, (float[16]){[0] = 1, [6] = 1, [9] = -1, [14] = -5, [15] = 1}, 16 * sizeof(float));
    one.scene.floor = true;
    one.scene.bounds = (sinew_box){{-1, 0.5F, -1}, {1, 1, 1}};
    one.scene.light[1] = one.scene.light[2] = 1;
    for (int i = 0; i < 3; i++)
        one.scene.background[i] = 1;
    for (int moved = 0; moved < 2; moved++) {
        one.values[0] = (float)moved;
        const picture image = capture(&one);
        assert_in_range(pixel_at(&image, moved ? 0.5 : 0.1, 0.5)[0], 150, 210);
        assert_in_range(pixel_at(&image, moved ? 0.1 : 0.5, 0.5)[0], 235, 255);
    }
    close_card(&one);
}

TEST(lines_and_skeletons_lie_over_the_model) {
    card one;
    open_card(&one, (card_desc){.lit = false});
    const sinew_gl_line line = {{-0.9F, 0.25F, -1}, {0.9F, 0.25F, -1}, {0, 1, 0, 1}, 4};
    one.scene.lines = &line;
    one.scene.line_count = 1;
    one.batch.skeleton = true;
    one.batch.node_colors = (const float[]){1, 0, 0, 1};
    const picture image = capture(&one);
    assert_pixel(&image, 0, 0.25, 0, 255, 0);
    assert_pixel(&image, 0.8, 0.25, 0, 255, 0);
    assert_pixel(&image, 0.8, 0.35, 0, 0, 0);
    assert_pixel(&image, 0, 0, 255, 0, 0);
    close_card(&one);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_are_multiplied_as_light_and_then_encoded),
        cmocka_unit_test(edges_are_smoothed_with_straight_alpha),
        cmocka_unit_test(alpha_modes),
        cmocka_unit_test(each_instance_has_its_own_colour_and_visibility_and_far_ones_blend_first),
        cmocka_unit_test(back_faces_show_only_when_double_sided_and_are_lit_like_fronts),
        cmocka_unit_test(mirrored_nodes_joints_and_instances_keep_their_fronts),
        cmocka_unit_test(a_mesh_without_normals_is_shaded_flat),
        cmocka_unit_test(every_topology_draws),
        cmocka_unit_test(points_without_normals_glow_and_unlit_materials_do_not),
        cmocka_unit_test(the_shadow_follows_the_morphed_mesh),
        cmocka_unit_test(lines_and_skeletons_lie_over_the_model),
    };
    return run_on_both(tests, sizeof tests / sizeof *tests);
}
