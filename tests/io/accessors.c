#include "io/maker.h"

#define VEC3 "'type':'VEC3','componentType':5126,"
#define SPARSE(count, type) \
    "'sparse':{'count':" #count ",'indices':{'bufferView':0,'componentType':" #type "},'values':{'bufferView':1}}"

static void assert_positions(maker *m, double x, double y, double z) {
    sinew_model *model = load(m, MESH("", ",'mode':0"), NULL);
    const sinew_mesh_desc *mesh = mesh_of(model, 0);
    assert_floats(mesh->positions + 3 * (mesh->vertex_count - 1), x, y, z);
    sinew_model_release(model);
}

TEST(every_component_type_is_read) {
    maker m = {0};
    add_data(&m, "VEC3", 5120, ARRAY(int8_t, -128, -127, 64), ",'normalized':true");
    assert_positions(&m, -1, -1, 64 / 127.0);
    add_data(&m, "VEC3", 5121, ARRAY(uint8_t, 0, 51, 255), ",'normalized':true");
    assert_positions(&m, 0, 0.2, 1);
    add_data(&m, "VEC3", 5122, ARRAY(int16_t, -32768, 100, 32767), ",'normalized':true");
    assert_positions(&m, -1, 100 / 32767.0, 1);
    add_data(&m, "VEC3", 5123, ARRAY(uint16_t, 0, 13107, 65535), ",'normalized':true");
    assert_positions(&m, 0, 0.2, 1);
    add_data(&m, "VEC3", 5120, ARRAY(int8_t, -128, 0, 127), "");
    assert_positions(&m, -128, 0, 127);
    add_data(&m, "VEC3", 5122, ARRAY(int16_t, -32768, 0, 300), "");
    assert_positions(&m, -32768, 0, 300);
    add_data(&m, "VEC3", 5125, ARRAY(uint32_t, 0x80000000U, 0, 70000), "");
    assert_positions(&m, 2147483648.0, 0, 70000);
    add_data(&m, "VEC3", 5126, ARRAY(float, -5, 0, 5), ",'normalized':true");
    assert_positions(&m, -5, 0, 5);
}

TEST(strides_and_offsets_are_followed) {
    maker m = {0};
    add_view(&m, ARRAY(float, NAN, 1, 2, 3, NAN, 4, 5, 6), ",'byteStride':16");
    add_accessor(&m, VEC3 "'count':2,'bufferView':0,'byteOffset':4");
    assert_positions(&m, 4, 5, 6);
    unsigned char unaligned[13] = {0};
    memcpy(unaligned + 1, (const float[]){7, 8, 9}, 12);
    add_view(&m, unaligned, sizeof unaligned, "");
    add_accessor(&m, VEC3 "'count':1,'bufferView':0,'byteOffset':1");
    assert_positions(&m, 7, 8, 9);
}

static void add_sparse_views(maker *m, uint16_t last_index) {
    add_view(m, ARRAY(uint16_t, 0, last_index), "");
    add_view(m, ARRAY(float, 1, 2, 3, 4, 5, 6), "");
}

TEST(sparse_values_replace_the_base_or_zeros) {
    maker m = {0};
    add_accessor(&m, VEC3 "'count':2");
    assert_positions(&m, 0, 0, 0);
    add_sparse_views(&m, 299);
    add_accessor(&m, VEC3 "'count':300," SPARSE(2, 5123));
    assert_positions(&m, 4, 5, 6);
    add_sparse_views(&m, 1);
    add_view(&m, ARRAY(float, NAN, 0, 0, 0, 0, 0, 7, 8, 9), "");
    add_accessor(&m, VEC3 "'count':3,'bufferView':2," SPARSE(2, 5123));
    sinew_model *model = load(&m, MESH("", ""), NULL);
    assert_floats(mesh_of(model, 0)->positions, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    sinew_model_release(model);
}

TEST(broken_accessors_are_refused_with_their_path) {
    static const char *const cases[][2] = {
        {VEC3 "'count':3,'bufferView':1", "accessors[0]: its byteOffset and count reach byte 36"},
        {VEC3 "'count':2,'bufferView':1,'byteOffset':4", "reach byte 28"},
        {VEC3 "'count':1,'bufferView':1,'byteOffset':4294967296", "reach byte 4294967308"},
        {VEC3 "'count':1,'bufferView':1,'byteOffset':18446744073709551612", "accessors[0].byteOffset"},
        {VEC3 "'count':1073741824,'bufferView':1", "reach byte 12884901888"},
        {VEC3 "'count':-1", "accessors[0].count"},
        {VEC3 "'count':1,'bufferView':9", "accessors[0].bufferView: bufferViews[9] does not exist"},
        {VEC3 "'count':1,'bufferView':2", "bufferViews[2].byteStride is 8"},
        {VEC3 "'count':1,'bufferView':3", "accessors[0]: value[1] is infinite"},
        {VEC3 "'count':1,'bufferView':3,'byteOffset':8", "accessors[0]: value[2] is NaN"},
        {VEC3 "'count':2," SPARSE(2, 5123), "accessors[0].sparse: index 1 is 2"},
        {VEC3 "'count':1," SPARSE(2, 5123), "more than the accessor's"},
        {VEC3 "'count':9," SPARSE(3, 5121), "accessors[0].sparse.values: its byteOffset and count"},
        {VEC3 "'count':9," SPARSE(2, 5125), "accessors[0].sparse.indices: its byteOffset and count"},
        {VEC3 "'count':9," SPARSE(1, 5126), "unsigned integer"},
        {VEC3 "'count':9,'sparse':{'count':1}", "\"indices\" is missing"},
        {"'type':'vec3','componentType':5126,'count':1", "did you mean \"VEC3\"?"},
        {"'type':'VEC3','componentType':5130,'count':1", "accessors[0].componentType"},
        {"'type':'VEC3','componentType':5126", "\"count\" is missing"},
        {"'type':'MAT3','componentType':5121,'count':1,'bufferView':0", "reach byte 12"},
        {"'type':'VEC2','componentType':5126,'count':1", "attributes.POSITION: the type of accessors[0] is VEC2"},
    };
    maker m = {0};
    for (int i = 0; i < SN_COUNT_OF(cases); i++) {
        add_sparse_views(&m, 2);
        add_view(&m, ARRAY(float, 1, 2, 3), ",'byteStride':8");
        add_view(&m, ARRAY(float, 0, INFINITY, 0, 0, NAN), "");
        add_accessor(&m, "%s", cases[i][0]);
        assert_refused(&m, MESH("", ""), SINEW_ERROR_DATA, cases[i][1]);
    }
}

TEST(broken_views_and_buffers_are_refused) {
    static const char *const cases[][2] = {
        {"'bufferViews':[{'buffer':0,'byteLength':37}]", "bufferViews[0]: byteOffset and byteLength reach byte 37"},
        {"'bufferViews':[{'buffer':0,'byteLength':36,'byteOffset':4294967295}]", "reach byte 4294967331"},
        {"'bufferViews':[{'buffer':1,'byteLength':36}]", "bufferViews[0].buffer: buffers[1] does not exist"},
        {"'bufferViews':[{'buffer':0,'byteLength':36,'byteStride':4294967308}]", "bufferViews[0].byteStride"},
        {"'buffers':[{'byteLength':40}]", "buffers[0]: byteLength is 40, but the data is cut short at 36"},
        {"'buffers':[{'byteLength':0},{'byteLength':36}],'bufferViews':[{'buffer':1,'byteLength':36}]", "no uri"},
        {"'buffers':[{'byteLength':36,'uri':'data:;base64,AA*A'}]", "buffers[0].uri: the data URI has a character"},
        {"'buffers':[{'byteLength':36,'uri':'data:;base64'}]", "no comma"},
        {"'buffers':[{'byteLength':36,'uri':'a.bin'}]", NULL},
    };
    maker m = {0};
    for (int i = 0; i < SN_COUNT_OF(cases); i++) {
        TRIANGLE(&m);
        text json = {0};
        append(&json, MESH("", "") ",%s", cases[i][0]);
        assert_refused(&m, json.bytes, cases[i][1] ? SINEW_ERROR_DATA : SINEW_ERROR_FILE,
                       cases[i][1] ? cases[i][1] : "came from memory without a reader");
        free(json.bytes);
    }
}

TEST(data_uris_are_decoded) {
    static const char *const uris[] = {"data:application/octet-stream;base64,+/8B", "DATA:;BASE64,-_8\\nB",
                                       "data:;base64,%2B\\/8BAA%3D=", "data:,%fb%FF%01"};
    for (int i = 0; i < SN_COUNT_OF(uris); i++) {
        maker m = {0};
        BYTES(&m, "VEC3", 0, 0, 0);
        text json = {0};
        append(&json, MESH("", ",'mode':0") ",'buffers':[{'byteLength':3,'uri':'%s'}]", uris[i]);
        sinew_model *model = load(&m, json.bytes, NULL);
        assert_floats(mesh_of(model, 0)->positions, 251, 255, 1);
        sinew_model_release(model);
        free(json.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_component_type_is_read),
        cmocka_unit_test(strides_and_offsets_are_followed),
        cmocka_unit_test(sparse_values_replace_the_base_or_zeros),
        cmocka_unit_test(broken_accessors_are_refused_with_their_path),
        cmocka_unit_test(broken_views_and_buffers_are_refused),
        cmocka_unit_test(data_uris_are_decoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
