#include "io/maker.h"

#define SKINNED(attributes)                                        \
    "'nodes':[{'mesh':0,'skin':0},{}],'skins':[{'joints':[0,1]}]," \
    "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0" attributes "}}]}]"
#define ONE_SET SKINNED(",'JOINTS_0':1,'WEIGHTS_0':2")

TEST(attributes_are_read) {
    maker m = {0};
    TRIANGLE(&m);
    FLOATS(&m, "VEC2", 1, 2, 3, 4, 5, 6);
    BYTES(&m, "SCALAR", 2, 1, 0, 2);
    sinew_model *model =
        load(&m, MESH(",'NORMAL':0,'TANGENT':0,'COLOR_0':0,'TEXCOORD_1':1,'_OWN':2", ",'indices':2,'mode':6"), NULL);
    const sinew_mesh_desc *mesh = mesh_of(model, 0);
    assert_int_equal(mesh->topology, SINEW_TOPOLOGY_TRIANGLE_FAN);
    assert_floats(mesh->colors, 0, 0, 0, 1, 1, 0, 0, 1);
    assert_floats(mesh->tangents + 8, 0, 1, 0, 1);
    assert_floats(mesh->texcoords[1], 1, 2, 3, 4, 5, 6);
    assert_null(mesh->texcoords[0]);
    assert_int_equal(mesh->index_count, 4);
    assert_int_equal(mesh->indices[3], 2);
    sinew_model_release(model);

    TRIANGLE(&m);
    BYTES(&m, "VEC3", 255, 51, 0, 0, 0, 0, 0, 0, 0);
    model = load(&m, MESH(",'TANGENT':0,'COLOR_0':1", ",'mode':2"), NULL);
    assert_null(mesh_of(model, 0)->tangents);
    assert_floats(mesh_of(model, 0)->colors, 1, 0.2, 0, 1);
    assert_int_equal(mesh_of(model, 0)->topology, SINEW_TOPOLOGY_LINE_LOOP);
    sinew_model_release(model);
}

TEST(primitives_keep_their_number_when_one_is_left_out) {
    maker m = {0};
    TRIANGLE(&m);
    sinew_model *model = load(&m,
                              "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{}},{'attributes':{}},"
                              "{'attributes':{'POSITION':0}}]}]",
                              "meshes[0].primitives[0]: it has no POSITION");
    assert_int_equal(sinew_model_part_count(model), 1);
    assert_int_equal(sinew_model_part(model, 0)->primitive, 2);
    sinew_model_release(model);
    FLOATS(&m, "VEC3", 1, 2, 3);
    sinew_model_release(load(&m, MESH("", ""), "last triangle is incomplete"));
}

TEST(broken_primitives_are_refused_with_their_path) {
    static const char *const cases[][2] = {
        {MESH("", ",'indices':1"), "meshes[0].primitives[0].indices: index 2 is 3, but there are only 3 vertices"},
        {MESH("", ",'indices':3"), "accessors[3]: it holds indices, which must be whole"},
        {MESH("", ",'indices':0"), "where SCALAR is needed"},
        {MESH("", ",'mode':7"), "meshes[0].primitives[0].mode: 7 is not a mode"},
        {MESH("", ",'material':0"), "materials[0] does not exist"},
        {MESH(",'NORMAL':2", ""), "the count of accessors[2] is 1, but POSITION has 3"},
        {MESH(",'_OWN':9", ""), "attributes._OWN: accessors[9] does not exist"},
        {MESH("", ",'targets':[{'POSITION':2}]"), "the count of accessors[2] is 1"},
        {MESH(",'JOINTS_0':4", ""), "WEIGHTS_0 is missing"},
        {MESH(",'JOINTS_1':4,'WEIGHTS_1':4", ""), "JOINTS_0 is missing"},
        {MESH(",'JOINTS_99999':4", ""), "without gaps"},
    };
    maker m = {0};
    for (int i = 0; i < SN_COUNT_OF(cases); i++) {
        TRIANGLE(&m);
        BYTES(&m, "SCALAR", 0, 1, 3);
        FLOATS(&m, "VEC3", 0, 0, 1);
        FLOATS(&m, "SCALAR", 0, 1, 1.5F);
        add_accessor(&m, "'type':'VEC4','componentType':5121,'count':3");
        assert_refused(&m, cases[i][0], SINEW_ERROR_DATA, cases[i][1]);
    }
}

static maker *one_vertex(maker *m, uint8_t second_joint, float first, float second) {
    FLOATS(m, "VEC3", 0, 0, 0);
    BYTES(m, "VEC4", 1, second_joint, 0, 0);
    FLOATS(m, "VEC4", first, second, 0, 0);
    return m;
}

static void assert_influences(sinew_model *model, uint32_t first_joint, double first, double second) {
    assert_int_equal(sinew_model_part(model, 0)->skin, 0);
    assert_int_equal(mesh_of(model, 0)->joints[0], first_joint);
    assert_floats(mesh_of(model, 0)->weights, first, second, 0, 0);
    sinew_model_release(model);
}

TEST(skin_weights_are_repaired_or_refused) {
    maker m = {0};
    assert_influences(load(one_vertex(&m, 0, 0.75F, 0.25F), ONE_SET, NULL), 1, 0.75, 0.25);
    assert_influences(load(one_vertex(&m, 0, 3, 1), ONE_SET, "sum to 4"), 1, 0.75, 0.25);
    assert_influences(load(one_vertex(&m, 0, 1, -1e-7F), ONE_SET, NULL), 1, 1, 0);
    assert_influences(load(one_vertex(&m, 0, 1.01F, -0.01F), ONE_SET, "slightly negative"), 1, 1, 0);
    assert_influences(load(one_vertex(&m, 0, 1, NAN), ONE_SET, "vertex 0 is NaN or infinite"), 1, 1, 0);
    assert_influences(load(one_vertex(&m, 0, 1, -INFINITY), ONE_SET, "NaN or infinite"), 1, 1, 0);
    assert_influences(load(one_vertex(&m, 0, 0, 0), ONE_SET, "all 0"), 0, 1, 0);
    assert_influences(load(one_vertex(&m, 255, 1, 0), ONE_SET, "joint 255"), 1, 1, 0);
    assert_refused(one_vertex(&m, 2, 0.5F, 0.5F), ONE_SET, SINEW_ERROR_DATA,
                   "weight to joint 2, but skins[0] has only 2");
    assert_refused(one_vertex(&m, 0, 1.5F, -0.5F), ONE_SET, SINEW_ERROR_DATA, "negative weight");
    sinew_model *model = load(one_vertex(&m, 0, 1, 0), SKINNED(""), "no JOINTS_0");
    assert_int_equal(sinew_model_part(model, 0)->skin, -1);
    sinew_model_release(model);
}

TEST(a_vertex_whose_weights_are_all_nan_follows_the_first_joint) {
    maker m = {0};
    const text glb = make_glb(one_vertex(&m, 1, NAN, INFINITY), ONE_SET);
    sinew_model *model = NULL;
    assert_ok(sinew_model_load_memory(glb.bytes, glb.size, options_of(&m), &model, &error));
    assert_true(strstr(m.warnings, "NaN") && strstr(m.warnings, "first joint"));
    assert_influences(model, 0, 1, 0);
    free(glb.bytes);
}

/* Accessor 0 is a triangle that faces +z, and accessor 1 its normals. */
static maker *facing_z(maker *m) {
    TRIANGLE(m);
    FLOATS(m, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    return m;
}

TEST(normals_that_are_not_finite_come_from_their_triangles) {
    maker m = {0};
    FLOATS(facing_z(&m), "VEC3", 1, 0, 0, NAN, NAN, NAN, 0, INFINITY, 0);
    sinew_model *model = load(&m, MESH(",'NORMAL':2", ""), "meshes[0].primitives[0]: the normal of vertex 1 is NaN");
    assert_floats(mesh_of(model, 0)->normals, 1, 0, 0, 0, 0, 1, 0, 0, 1);
    sinew_model_release(model);
    /* The strip's first triangle has no area, and its second is wound the other way. */
    FLOATS(facing_z(&m), "VEC3", NAN, 0, 0, NAN, 0, 0, NAN, 0, 0);
    BYTES(&m, "SCALAR", 0, 0, 1, 2);
    model = load(&m, MESH(",'NORMAL':2", ",'indices':3,'mode':5"), "normal");
    assert_floats(mesh_of(model, 0)->normals, 0, 0, -1, 0, 0, -1, 0, 0, -1);
    sinew_model_release(model);
    FLOATS(facing_z(&m), "VEC3", NAN, 0, 0, 1, 0, 0, 1, 0, 0);
    model = load(&m, MESH(",'NORMAL':2", ",'mode':0"), "normal");
    assert_floats(mesh_of(model, 0)->normals, 0, 1, 0, 1, 0, 0);
    sinew_model_release(model);
}

TEST(other_attributes_that_are_not_finite_are_repaired) {
    maker m = {0};
    FLOATS(facing_z(&m), "VEC4", 0, 1, 0, NAN, NAN, 0, 0, -1, 0, 1, 0, -1);
    sinew_model *model = load(&m, MESH(",'NORMAL':1,'TANGENT':2", ""), "the tangent of vertex 0");
    assert_floats(mesh_of(model, 0)->tangents, 0, 1, 0, 1, 1, 0, 0, -1, 0, 1, 0, -1);
    sinew_model_release(model);
    FLOATS(facing_z(&m), "VEC2", 1, 2, 3, NAN, -INFINITY, 6);
    model = load(&m, MESH(",'TEXCOORD_0':2,'TEXCOORD_1':2", ""), "a texture coordinate of vertex 1");
    assert_floats(mesh_of(model, 0)->texcoords[0], 1, 2, 3, 0, 0, 6);
    assert_floats(mesh_of(model, 0)->texcoords[1], 1, 2, 3, 0, 0, 6);
    sinew_model_release(model);
    FLOATS(facing_z(&m), "VEC3", 0, 0, 0, 0, 0, 0, 0.5F, NAN, 0);
    model = load(&m, MESH(",'COLOR_0':2", ""), "the colour of vertex 2");
    assert_floats(mesh_of(model, 0)->colors + 8, 0.5, 1, 0, 1);
    sinew_model_release(model);
    FLOATS(&m, "VEC3", 0, NAN, 0);
    assert_refused(&m, MESH("", ",'mode':0"), SINEW_ERROR_DATA, "accessors[0]: value[1] is NaN");
}

TEST(morph_deltas_that_are_not_finite_are_0) {
    maker m = {0};
    FLOATS(facing_z(&m), "VEC3", 0, 0, 2, NAN, NAN, 2, 0, 0, INFINITY);
    sinew_model *model = load(&m, MESH(",'NORMAL':1", ",'targets':[{},{'POSITION':2,'NORMAL':2}]"),
                              "morph target 1 has NaN or infinity at vertex 1");
    sinew_pose pose = *sinew_rig_rest_pose(sinew_model_rig(model));
    pose.values = (const float[]){0, 1};
    float positions[9];
    assert_ok(
        sinew_model_deform(model, 0, &pose, SINEW_WITH(sinew_vertices, .capacity = 3, .positions = positions), &error));
    assert_floats(positions, 0, 0, 2, 1, 0, 2, 0, 1, 0);
    sinew_model_release(model);
}

TEST(every_set_of_influences_counts) {
    maker m = {0};
    FLOATS(&m, "VEC3", 0, 0, 0, 0, 0, 0);
    BYTES(&m, "VEC4", 0, 0, 0, 0, 1, 0, 0, 0);
    FLOATS(&m, "VEC4", 0.8F, 0, 0, 0, 0.6F, 0, 0, 0);
    FLOATS(&m, "VEC4", 0, 0, 0, 1, 0, 0, 0, 0);
    add_data(&m, "VEC4", 5121, ARRAY(uint8_t, 0, 0, 0, 51, 0, 102, 0, 0), ",'normalized':true");
    sinew_model *model = load(&m, SKINNED(",'WEIGHTS_1':4,'JOINTS_1':3,'JOINTS_0':1,'WEIGHTS_0':2"), NULL);
    const sinew_mesh_desc *mesh = mesh_of(model, 0);
    assert_int_equal(mesh->influence_count, 8);
    assert_floats(mesh->weights, 0.8, 0, 0, 0, 0, 0, 0, 0.2, 0.6, 0, 0, 0, 0, 0.4, 0, 0);
    assert_int_equal(mesh->joints[7], 1);
    assert_int_equal(mesh->joints[8], 1);
    sinew_model_release(model);
}

#define TWO_TARGETS "{'attributes':{'POSITION':0},'targets':[{'POSITION':0,'NORMAL':0},{}]"

TEST(morph_targets_have_names_and_rest_weights) {
    maker m = {0};
    TRIANGLE(&m);
    sinew_model *model =
        load(&m,
             "'nodes':[{'mesh':0},{'mesh':0,'weights':[2]},{'mesh':1}],'meshes':["
             "{'weights':[0.5,0.25],'extras':{'targetNames':['smile']},'primitives':[" TWO_TARGETS "}]},"
             "{'primitives':[" TWO_TARGETS ",'extras':{'targetNames':[7,'blink','more']}}]}]",
             "1 weights for 2");
    const sinew_rig *rig = sinew_model_rig(model);
    assert_floats(sinew_rig_rest_pose(rig)->values, 0.5, 0.25, 2, 0, 0, 0);
    assert_string_equal(sinew_rig_node(rig, 1)->target_names[0], "smile");
    assert_string_equal(sinew_rig_node(rig, 1)->target_names[1], "target_1");
    assert_string_equal(sinew_rig_node(rig, 2)->target_names[1], "blink");
    float positions[9];
    assert_ok(sinew_model_deform(model, 1, sinew_rig_rest_pose(rig),
                                 SINEW_WITH(sinew_vertices, .capacity = 3, .positions = positions), &error));
    assert_floats(positions, 0, 0, 0, 3, 0, 0, 0, 3, 0);
    sinew_model_release(model);

    TRIANGLE(&m);
    model = load(&m, "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0}}," TWO_TARGETS "}]}]",
                 "it has 2 morph targets and an earlier primitive 0");
    assert_int_equal(sinew_rig_node(sinew_model_rig(model), 0)->target_count, 2);
    sinew_model_release(model);
    TRIANGLE(&m);
    sinew_model_release(load(&m, MESH("", ",'targets':[{'COLOR_0':0}]"), "not morphed"));
}

TEST(targets_may_be_quantized_or_have_no_data) {
    maker m = {0};
    TRIANGLE(&m);
    add_accessor(&m, "'type':'VEC3','componentType':5126,'count':3");
    BYTES(&m, "VEC3", 0, 0, 0, 0, 0, 0, 0, 0, 5);
    sinew_model *model = load(&m, MESH("", ",'targets':[{'POSITION':1},{'POSITION':2}]"), NULL);
    float positions[9];
    assert_ok(sinew_mesh_morph(sinew_model_part(model, 0)->mesh, (const float[]){1, 1}, 2,
                               SINEW_WITH(sinew_vertices, .capacity = 3, .positions = positions), &error));
    assert_floats(positions, 0, 0, 0, 1, 0, 0, 0, 1, 5);
    sinew_model_release(model);
}

TEST(skipping_meshes_keeps_their_morph_weights_and_reads_no_vertices) {
    maker m = {.options.skip_meshes = true};
    TRIANGLE(&m);
    sinew_model *model = load(&m,
                              MESH("", ",'targets':[{},{}]") ",'buffers':[{'byteLength':36,'uri':'none.bin'}],"
                                                             "'extensionsRequired':['KHR_draco_mesh_compression']",
                              NULL);
    assert_int_equal(sinew_model_part_count(model), 0);
    assert_int_equal(sinew_rig_node(sinew_model_rig(model), 0)->target_count, 2);
    sinew_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attributes_are_read),
        cmocka_unit_test(primitives_keep_their_number_when_one_is_left_out),
        cmocka_unit_test(broken_primitives_are_refused_with_their_path),
        cmocka_unit_test(skin_weights_are_repaired_or_refused),
        cmocka_unit_test(a_vertex_whose_weights_are_all_nan_follows_the_first_joint),
        cmocka_unit_test(normals_that_are_not_finite_come_from_their_triangles),
        cmocka_unit_test(other_attributes_that_are_not_finite_are_repaired),
        cmocka_unit_test(morph_deltas_that_are_not_finite_are_0),
        cmocka_unit_test(every_set_of_influences_counts),
        cmocka_unit_test(morph_targets_have_names_and_rest_weights),
        cmocka_unit_test(targets_may_be_quantized_or_have_no_data),
        cmocka_unit_test(skipping_meshes_keeps_their_morph_weights_and_reads_no_vertices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
