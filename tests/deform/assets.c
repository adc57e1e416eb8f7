/* Building meshes, skins and models. */
#include "deform/scene.h"

static const sinew_status bad = SINEW_ERROR_ARGUMENT;
static const float triangle[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};

#define assert_mesh_fails(expected, words, ...)                                                                       \
    do {                                                                                                              \
        sinew_mesh *refused = NULL;                                                                                   \
        assert_fails(sinew_mesh_create(SINEW_WITH(sinew_mesh_desc, __VA_ARGS__), &refused, &error), expected, words); \
        assert_null(refused);                                                                                         \
    } while (0)
#define TRIANGLE .vertex_count = 3, .positions = triangle

TEST(bad_meshes_are_refused_with_the_place) {
    const float with_nan[9] = {[4] = NAN};
    const uint32_t numbers[3] = {0, 3, 1U << 24};
    const sinew_target_desc targets[2] = {{.size = sizeof *targets}, {.size = sizeof *targets, .normals = with_nan}};
    assert_mesh_fails(bad, "positions", .vertex_count = 3);
    assert_mesh_fails(bad, "0 or more", .vertex_count = -1);
    assert_mesh_fails(bad, "topology", TRIANGLE, .topology = (sinew_topology)7);
    assert_mesh_fails(bad, "texcoords[1][4] is NaN", TRIANGLE, .texcoords = {NULL, with_nan});
    assert_mesh_fails(bad, "indices[1] is 3", TRIANGLE, .index_count = 3, .indices = numbers);
    assert_mesh_fails(bad, "morph target 1: normals[4] is NaN", TRIANGLE, .target_count = 2, .targets = targets);
    assert_mesh_fails(bad, "weights", TRIANGLE, .influence_count = 1, .joints = numbers);
    assert_mesh_fails(bad, "vertex 1 is -1", TRIANGLE, .influence_count = 1, .joints = numbers,
                      .weights = (const float[]){1, -1, 0});
    assert_mesh_fails(SINEW_ERROR_LIMIT, "vertex 2 uses joint 16777216", TRIANGLE, .influence_count = 1,
                      .joints = numbers, .weights = (const float[]){1, 1, 1});
    assert_mesh_fails(SINEW_ERROR_LIMIT, "too many", .vertex_count = 1 << 29, .positions = triangle);
}

TEST(a_mesh_gives_back_weights_that_are_safe_to_upload) {
    const uint32_t joints[6] = {5, 2, 99999999, 1, 7, 8};
    const float weights[6] = {3, 1, 0, 1e-30F, 0, 0};
    sinew_mesh *mesh = NULL;
    assert_ok(sinew_mesh_create(
        SINEW_WITH(sinew_mesh_desc, TRIANGLE, .influence_count = 2, .joints = joints, .weights = weights), &mesh,
        &error));
    const sinew_mesh_desc *data = sinew_mesh_data(mesh);
    assert_memory_equal(data->joints, ((uint32_t[]){5, 2, 0, 1, 0, 0}), sizeof joints);
    assert_memory_equal(data->weights, ((float[]){0.75F, 0.25F, 0, 1, 1, 0}), sizeof weights);
    assert_memory_equal(data->positions, triangle, sizeof triangle);
    assert_ptr_not_equal(data->positions, triangle);
    sinew_mesh_release(mesh);
}

TEST(a_mesh_without_vertices_has_empty_bounds) {
    scene s;
    scene_make(&s, (scene_recipe){0, 2, 4, 2, UNSCALED}, 1);
    sinew_box box;
    assert_ok(sinew_model_deform(s.model, 0, &s.pose, SINEW_WITH(sinew_vertices, .capacity = 0), &error));
    assert_ok(sinew_model_bounds(s.model, &s.pose, &box, &error));
    assert_true(box.min[0] > box.max[0]);
    scene_free(&s);
}

TEST(skins_are_checked_and_default_to_identities) {
    scene s;
    scene_make(&s, (scene_recipe){3, 2, 1, 0, UNSCALED}, 2);
    sinew_skin *skin = NULL;
    const int nodes[2] = {1, 3};
    assert_fails(sinew_skin_create(s.rig, SINEW_WITH(sinew_skin_desc, .joint_count = 2, .nodes = nodes), &skin, &error),
                 bad, "joint 1: node 3 does not exist");
    assert_ok(sinew_skin_create(s.rig, SINEW_WITH(sinew_skin_desc, .joint_count = 1, .nodes = nodes), &skin, &error));
    float palette[12];
    assert_ok(sinew_skin_palette(skin, &s.pose, SINEW_LAYOUT_ROWS_3X4, palette, 1, &error));
    for (int i = 0; i < 12; i++)
        assert_near(palette[i], s.matrices[12 + i], 0);
    assert_string_equal(sinew_skin_data(skin)->name, "");
    sinew_skin_release(skin);
    scene_free(&s);
}

#define assert_model_fails(words, ...) \
    assert_fails(sinew_model_create(SINEW_WITH(sinew_model_desc, __VA_ARGS__), &model, &error), bad, words)
#define ONE_PART(...) .parts = SINEW_WITH(sinew_part, __VA_ARGS__), .part_count = 1

TEST(a_model_refuses_pieces_that_do_not_fit) {
    scene s;
    scene large;
    scene_make(&s, (scene_recipe){30, 2, 2, 1, UNSCALED}, 3);
    scene_make(&large, (scene_recipe){30, 3, 2, 2, UNSCALED}, 3);
    const sinew_skin *skins[] = {s.skin, large.skin};
    sinew_model *model = NULL;
    assert_model_fails("rig is NULL", .rig = NULL);
    assert_model_fails("skin 1: it belongs to another rig", .rig = s.rig, .skins = skins, .skin_count = 2);
    assert_model_fails("part 0: node 9", .rig = s.rig, ONE_PART(.mesh = s.mesh, .node = 9));
    assert_model_fails("material 0 does not exist", .rig = s.rig, ONE_PART(.mesh = s.mesh, .skin = -1));
    assert_model_fails("use -1", .rig = s.rig, ONE_PART(.mesh = s.mesh, .material = -1));
    assert_model_fails("2 morph targets", .rig = s.rig, ONE_PART(.mesh = large.mesh, .skin = -1, .material = -1));
    assert_model_fails("uses joint 2", .rig = s.rig, .skins = skins, .skin_count = 1,
                       ONE_PART(.mesh = large.mesh, .material = -1));
    assert_model_fails("material 0: image 0", .rig = s.rig, .material_count = 1,
                       .materials =
                           SINEW_WITH(sinew_material, .emissive_texture = SINEW_WITH(sinew_texture, .image = 0)));
    assert_null(model);
    scene_free(&large);
    scene_free(&s);
}

TEST(a_switch_hides_everything_below_its_node) {
    static const int parents[5] = {2, 0, 4, 4, -1}; /* 4 holds 3, and 2, 0, 1 in a chain */
    static const sinew_visibility switches[3] = {{0, 0}, {4, 1}, {0, 2}};
    static const unsigned hidden_by[3] = {0x03, 0x1f, 0x03};
    static const char *const names[3] = {"a", "b", "c"};
    sinew_mesh *mesh = NULL;
    assert_ok(sinew_mesh_create(SINEW_WITH(sinew_mesh_desc, TRIANGLE), &mesh, &error));
    sinew_node_desc nodes[5];
    sinew_part parts[5];
    sinew_property_desc properties[3];
    for (int i = 0; i < 5; i++) {
        nodes[i] = (sinew_node_desc){.size = sizeof *nodes, .parent = parents[i]};
        parts[i] = (sinew_part){.size = sizeof *parts, .node = i, .mesh = mesh, .skin = -1, .material = -1};
        properties[i % 3] = (sinew_property_desc){.size = sizeof *properties, .name = names[i % 3], .width = 1};
    }
    sinew_rig *rig = NULL;
    sinew_model *model = NULL;
    assert_ok(sinew_rig_create(
        SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = 5, .properties = properties, .property_count = 3),
        &rig, &error));
    assert_ok(sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = rig, .parts = parts, .part_count = 5,
                                            .visibilities = switches, .visibility_count = 3),
                                 &model, &error));
    sinew_mesh_release(mesh);
    sinew_rig_release(rig);
    for (int off = 0; off < 3; off++) {
        float values[3] = {1, 1, 1};
        values[off] = 0.4F;
        const sinew_pose pose = {rig, sinew_rig_rest_pose(rig)->matrices, values};
        for (int part = 0; part < 5; part++)
            assert_int_equal(sinew_model_part_visible(model, part, &pose), !(hidden_by[off] >> part & 1));
        sinew_box box;
        assert_ok(sinew_model_bounds(model, &pose, &box, &error));
        assert_int_equal(box.min[0] > box.max[0], off == 1);
    }
    sinew_model_release(model);
}

static sinew_clip *empty_clip(const sinew_rig *rig, const char *name) {
    sinew_clip *clip = NULL;
    assert_ok(sinew_clip_create(rig, SINEW_WITH(sinew_clip_desc, .name = name), &clip, &error));
    return clip;
}

TEST(a_model_keeps_its_own_clips_materials_and_images) {
    scene s;
    scene other;
    scene_make(&s, (scene_recipe){3, 2, 1, 0, UNSCALED}, 5);
    scene_make(&other, (scene_recipe){3, 3, 1, 0, UNSCALED}, 5);
    const sinew_clip *clips[] = {empty_clip(other.rig, "Far"), empty_clip(s.rig, "Idle"), empty_clip(s.rig, "Walk"),
                                 empty_clip(s.rig, "Idle")};
    sinew_model *model = NULL;
    assert_model_fails("clip 0: \"Far\" belongs to another rig", .rig = s.rig, .clips = clips, .clip_count = 2);
    assert_model_fails("clip 2: clip 0 is also named \"Idle\"", .rig = s.rig, .clips = clips + 1, .clip_count = 3);

    char text[] = "skin";
    sinew_texture texture = {.size = sizeof texture, .texcoord = 1};
    const sinew_image image = {sizeof image, text, text, 4};
    const sinew_material material = {.size = sizeof material, .name = text, .base_color_texture = &texture};
    assert_ok(
        sinew_model_create(SINEW_WITH(sinew_model_desc, .rig = s.rig, .clips = clips + 1, .clip_count = 2,
                                      .images = &image, .image_count = 1, .materials = &material, .material_count = 1),
                           &model, &error));
    text[0] = 'x';
    texture.texcoord = 0;
    for (int i = 0; i < 4; i++)
        sinew_clip_release(clips[i]);
    scene_free(&other);
    scene_free(&s);
    assert_string_equal(sinew_model_material(model, 0)->name, "skin");
    assert_int_equal(sinew_model_material(model, 0)->base_color_texture->texcoord, 1);
    assert_memory_equal(sinew_model_image(model, 0)->bytes, "skin", 4);
    assert_string_equal(sinew_clip_name(sinew_model_clip(model, sinew_model_find_clip(model, "Walk", NULL))), "Walk");
    sinew_error missing;
    assert_int_equal(sinew_model_find_clip(model, "Wlak", &missing), -1);
    assert_non_null(strstr(missing.message, "\"Walk\""));
    assert_null(sinew_model_clip(model, 2));
    sinew_model_release(model);
}

TEST(every_allocation_may_fail) {
    sinew_status status = SINEW_ERROR_MEMORY;
    for (size_t fail_at = 1; status != SINEW_OK; fail_at++) {
        counted_memory memory = {.fail_at = fail_at};
        scene s;
        scene_describe(&s, (scene_recipe){300, 30, 4, 5, UNSCALED}, 4);
        status = scene_build(&s, counted_allocator(&memory), NULL);
        assert_int_equal(status, memory.requests >= fail_at ? SINEW_ERROR_MEMORY : SINEW_OK);
        scene_free(&s);
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_meshes_are_refused_with_the_place),
        cmocka_unit_test(a_mesh_gives_back_weights_that_are_safe_to_upload),
        cmocka_unit_test(a_mesh_without_vertices_has_empty_bounds),
        cmocka_unit_test(skins_are_checked_and_default_to_identities),
        cmocka_unit_test(a_model_refuses_pieces_that_do_not_fit),
        cmocka_unit_test(a_switch_hides_everything_below_its_node),
        cmocka_unit_test(a_model_keeps_its_own_clips_materials_and_images),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
