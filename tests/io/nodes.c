#include "io/maker.h"

static const sinew_node_desc *node_of(const sinew_model *model, int node) {
    return sinew_rig_node(sinew_model_rig(model), node);
}

TEST(names_and_parents_are_kept) {
    maker m = {0};
    sinew_model *model =
        load(&m, "'nodes':[{'name':'a'},{'name':'a','children':[0,2.0]},{'name':''},{'name':'骨\\n'}]", NULL);
    assert_string_equal(node_of(model, 1)->name, "a");
    assert_string_equal(node_of(model, 2)->name, "node_2");
    assert_string_equal(node_of(model, 3)->name, "骨\n");
    assert_int_equal(node_of(model, 0)->parent, 1);
    assert_int_equal(node_of(model, 2)->parent, 1);
    assert_int_equal(node_of(model, 3)->parent, -1);
    sinew_model_release(model);

    model = load(&m, "'nodes':[{'name':'caf\xe9 \\u0000\\ud800'}]", "not UTF-8");
    assert_string_equal(node_of(model, 0)->name, "caf? ??");
    sinew_model_release(model);
    sinew_model_release(load(&m, "", NULL));
}

/* Every product of a turn and a scale that may mirror or flatten must come back as the same matrix. */
TEST(matrices_are_decomposed) {
    static const double scales[] = {1, 0, -2, 0.5};
    uint64_t seed = 7;
    for (int trial = 0; trial < 256; trial++) {
        const double a = trial < 64 ? 0 : trial < 128 ? acos(-1) : random_between(&seed, -4, 4);
        const double b = trial < 128 ? 0 : random_between(&seed, -4, 4);
        const double axes[3][3] = {{cos(a), sin(a), 0},
                                   {-sin(a) * cos(b), cos(a) * cos(b), sin(b)},
                                   {sin(a) * sin(b), -cos(a) * sin(b), cos(b)}};
        double columns[16] = {[12] = 1, 2, 3, 1};
        text json = {0};
        append(&json, "'nodes':[{'matrix':[");
        for (int i = 0; i < 16; i++) {
            if (i < 12 && i % 4 < 3)
                columns[i] = axes[i / 4][i % 4] * scales[trial >> i / 4 * 2 & 3];
            append(&json, i < 15 ? "%.9g," : "%.9g]}]", columns[i]);
        }
        maker m = {0};
        sinew_model *model = load(&m, json.bytes, NULL);
        float got[16];
        assert_ok(
            sinew_pose_matrix(sinew_rig_rest_pose(sinew_model_rig(model)), 0, SINEW_LAYOUT_COLUMNS_4X4, got, &error));
        for (int i = 0; i < 16; i++)
            assert_near(got[i], columns[i], 2e-6);
        sinew_model_release(model);
        free(json.bytes);
    }
}

TEST(odd_transforms_are_repaired) {
    maker m = {0};
    sinew_model *model = load(&m, "'nodes':[{'rotation':[0,0,0,0]},{'rotation':[0,2,0,0],'scale':[0,-1,3]}]", "unit");
    assert_floats(node_of(model, 0)->rest->rotation, 0, 0, 0, 1);
    assert_floats(node_of(model, 1)->rest->rotation, 0, 1, 0, 0);
    assert_floats(node_of(model, 1)->rest->scale, 0, -1, 3);
    sinew_model_release(model);
    model = load(&m, "'nodes':[{'translation':[9,9,9],'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,4,5,6,1]}]", "matrix is used");
    assert_floats(node_of(model, 0)->rest->translation, 4, 5, 6);
    sinew_model_release(model);
    sinew_model_release(
        load(&m, "'nodes':[{'matrix':[1,0,0,0,1,1,0,0,0,0,1,0,0,0,0,1]}]", "nodes[0].matrix: it has shear"));
    sinew_model_release(load(&m, "'nodes':[{'children':[1,1]},{}]", "listed twice"));
    sinew_model_release(load(&m, "'nodes':[{'extensions':{'EXT_mesh_gpu_instancing':{}}}]", "one copy"));
}

TEST(broken_nodes_are_refused_with_their_path) {
    static const char *const cases[][2] = {
        {"'nodes':[{'children':[0]}]", "nodes[0].children[0]: the node is its own child"},
        {"'nodes':[{},{'children':[2,0]},{'children':[1]}]", "nodes[1].children: the node is its own descendant"},
        {"'nodes':[{'children':[2]},{'children':[2]},{}]", "nodes[1].children[0]: nodes[2] has two parents"},
        {"'nodes':[{'children':[1]}]", "nodes[0].children[0]: nodes[1] does not exist"},
        {"'nodes':[{'children':[-1]}]", "-1 is not a whole number"},
        {"'nodes':[{'children':[4294967296]}]", "nodes[4294967296] does not exist"},
        {"'nodes':[{'children':[1e30]}]", "too large"},
        {"'nodes':[{'mesh':0}]", "nodes[0].mesh: meshes[0] does not exist"},
        {"'nodes':[{'skin':'a'}]", "nodes[0].skin: expected a number, but found a string"},
        {"'nodes':[{'scale':[1,1]}]", "nodes[0].scale: expected 3 numbers, but found 2"},
        {"'nodes':[{'scale':[1,null,1]}]", "nodes[0].scale[1]: expected a number, but found null"},
        {"'nodes':[{'scale':[1,1e39,1]}]", "nodes[0].scale[1]: 1e+39 is too large"},
        {"'nodes':[{'scale':[1,NaN,1]}]", "finite (at nodes[0].scale[1])"},
        {"'nodes':[{'matrix':[3e38,3e38,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}]", "nodes[0].matrix: its scale is too large"},
        {"'nodes':[3]", "nodes[0]: expected an object"},
        {"'nodes':{}", "nodes: expected an array"},
        {"'scenes':[{}],'scene':1", "scene: scenes[1] does not exist"},
        {"'scenes':[{},{'nodes':[0]}]", "scenes[1].nodes[0]: nodes[0] does not exist"},
        {"'skins':[{}]", "skins[0]: \"joints\" is missing"},
        {"'nodes':[{}],'skins':[{'joints':[0,1]}]", "skins[0].joints[1]: nodes[1] does not exist"},
    };
    maker m = {0};
    for (int i = 0; i < SN_COUNT_OF(cases); i++)
        assert_refused(&m, cases[i][0], SINEW_ERROR_DATA, cases[i][1]);
}

static void assert_hidden(const char *scenes, const char *hidden) {
    maker m = {0};
    TRIANGLE(&m);
    text json = {0};
    append(&json,
           "'nodes':[{'mesh':0},{'mesh':0,'children':[0]},{'mesh':0}],"
           "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]%s",
           scenes);
    sinew_model *model = load(&m, json.bytes, NULL);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(sinew_model_part(model, i)->hidden, hidden[i] == 'x');
        assert_ptr_equal(sinew_model_part(model, i)->mesh, sinew_model_part(model, 0)->mesh);
    }
    sinew_model_release(model);
    free(json.bytes);
}

TEST(parts_outside_the_default_scene_are_hidden) {
    assert_hidden("", "---");
    assert_hidden(",'scene':0", "---");
    assert_hidden(",'scenes':[{}]", "xxx");
    assert_hidden(",'scenes':[{'nodes':[1]},{'nodes':[]}],'scene':1", "xxx");
    assert_hidden(",'scenes':[{'nodes':[1]},{'nodes':[2]}]", "--x");
    assert_hidden(",'scenes':[{'nodes':[1]},{'nodes':[2]}],'scene':1", "xx-");
    assert_hidden(",'scenes':[{'nodes':[0]}]", "-xx");
}

TEST(skins_need_no_common_root) {
    maker m = {0};
    FLOATS(&m, "MAT4", 1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 10, 11, 12, 1);
    sinew_model *model =
        load(&m, "'nodes':[{},{}],'skins':[{'joints':[1,0]},{'joints':[1],'inverseBindMatrices':0}]", NULL);
    const sinew_skin_desc *skin = sinew_skin_data(sinew_model_skin(model, 0));
    assert_int_equal(skin->nodes[0], 1);
    assert_floats(skin->inverse_binds + 12, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0);
    assert_floats(sinew_skin_data(sinew_model_skin(model, 1))->inverse_binds, 1, 4, 7, 10, 2, 5, 8, 11, 3, 6, 9, 12);
    sinew_model_release(model);
    add_accessor(&m, "'type':'MAT4','componentType':5126,'count':1");
    assert_refused(&m, "'nodes':[{},{}],'skins':[{'joints':[1,0],'inverseBindMatrices':0}]", SINEW_ERROR_DATA,
                   "skins[0].inverseBindMatrices: there are 1 matrices for 2 joints");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_and_parents_are_kept),
        cmocka_unit_test(matrices_are_decomposed),
        cmocka_unit_test(odd_transforms_are_repaired),
        cmocka_unit_test(broken_nodes_are_refused_with_their_path),
        cmocka_unit_test(parts_outside_the_default_scene_are_hidden),
        cmocka_unit_test(skins_need_no_common_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
