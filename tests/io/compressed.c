#include "io/maker.h"

#include <stdio.h>

#ifdef HAVE_MESHOPT
#include <meshoptimizer.h>
#endif

#define DRACO "KHR_draco_mesh_compression"
#define MESHOPT "EXT_meshopt_compression"
#define KHR_MESHOPT "KHR_meshopt_compression"
#define DRACO_MESH(ids) MESH(",'COLOR_0':1", ",'extensions':{'" DRACO "':{'bufferView':0,'attributes':{" ids "}}}")
#define BOTH_IDS "'POSITION':0,'COLOR_0':1"

/* The triangle (1, 0, 0), (0, 2, 0), (0, 0, 3) in the colour (255, 51, 0, 255), by each of Draco's two methods. */
static const uint8_t sequential[] = {68, 82,  65,  67, 79, 2, 2,  1,   0,  0,   0, 1, 3,  1, 0,   1,   2, 1,  2,
                                     0,  9,   3,   0,  0,  2, 2,  4,   0,  1,   0, 1, 0,  0, 128, 63,  0, 0,  0,
                                     0,  0,   0,   0,  0,  0, 0,  0,   0,  0,   0, 0, 64, 0, 0,   0,   0, 0,  0,
                                     0,  0,   0,   0,  0,  0, 0,  0,   64, 64,  0, 1, 1,  1, 1,   103, 1, 48, 173,
                                     10, 255, 143, 85, 5,  4, 95, 140, 93, 133, 0, 0, 0,  0, 255, 0,   0, 0};
static const uint8_t edgebreaker[] = {
    68, 82, 65, 67, 79,  2, 2,  1,   1,  0,   0,   0,  3, 1,  1,  1,   0,  0,   1,  7, 255, 1, 17,  1, 1, 0, 2,  255,
    0,  0,  0,  0,  0,   1, 0,  9,   3,  0,   0,   0,  1, 2,  2,  4,   0,  1,   1,  0, 0,   0, 0,   0, 0, 0, 64, 0,
    0,  0,  0,  0,  0,   0, 0,  0,   0,  0,   0,   0,  0, 64, 64, 0,   0,  128, 63, 0, 0,   0, 0,   0, 0, 0, 0,  1,
    1,  1,  1,  1,  103, 1, 48, 173, 10, 255, 143, 85, 5, 4,  95, 140, 93, 133, 0,  0, 0,   0, 255, 0, 0, 0};

TEST(a_missing_decoder_is_named) {
    static const char *const names[] = {DRACO, MESHOPT, KHR_MESHOPT};
    for (int i = 0; i < SN_COUNT_OF(names); i++) {
        char json[100];
        snprintf(json, sizeof json, "'extensionsRequired':['%s']", names[i]);
        maker m = {0};
        if (sinew_gltf_extension_supported(names[i]))
            sinew_model_release(load(&m, json, NULL));
        else
            assert_refused(&m, json, SINEW_ERROR_UNSUPPORTED, i ? "-DSINEW_MESHOPT=ON" : "-DSINEW_DRACO=ON");
    }
}

static maker *with_draco(maker *m, const void *bytes, size_t size) {
    add_view(m, bytes, size, "");
    add_accessor(m, "'type':'VEC3','componentType':5126,'count':7");
    add_accessor(m, "'type':'VEC4','componentType':5121,'normalized':true,'count':7");
    return m;
}

static void assert_draco_triangle(const void *bytes, size_t size) {
    maker m = {0};
    sinew_model *model = load(with_draco(&m, bytes, size), DRACO_MESH(BOTH_IDS), NULL);
    const sinew_mesh_desc *mesh = mesh_of(model, 0);
    assert_int_equal(mesh->vertex_count, 3);
    assert_int_equal(mesh->index_count, 3);
    float sum[3] = {0};
    for (size_t i = 0; i < 9; i++)
        sum[i % 3] += mesh->positions[3 * (size_t)mesh->indices[i / 3] + i % 3];
    assert_floats(sum, 1, 2, 3);
    assert_floats(mesh->colors + 8, 1, 0.2, 0, 1);
    sinew_model_release(model);
}

TEST(draco_is_decoded_or_refused) {
    maker m = {0};
    if (!sinew_gltf_extension_supported(DRACO)) {
        assert_refused(with_draco(&m, sequential, sizeof sequential), DRACO_MESH(BOTH_IDS), SINEW_ERROR_UNSUPPORTED,
                       "without Draco");
        return;
    }
    assert_draco_triangle(sequential, sizeof sequential);
    assert_draco_triangle(edgebreaker, sizeof edgebreaker);
    for (size_t size = 0; size < sizeof edgebreaker; size++)
        assert_refused(with_draco(&m, edgebreaker, size), DRACO_MESH(BOTH_IDS), SINEW_ERROR_DATA, "damaged");
    assert_refused(with_draco(&m, sequential, sizeof sequential), DRACO_MESH("'POSITION':1"), SINEW_ERROR_DATA,
                   "attributes.POSITION");
    assert_refused(with_draco(&m, sequential, sizeof sequential), DRACO_MESH("'POSITION':2"), SINEW_ERROR_DATA,
                   "no such attribute");
    assert_refused(with_draco(&m, "DRACO\2\2\1\0\0\0\1\377\377\377\177", 16), DRACO_MESH(BOTH_IDS), SINEW_ERROR_LIMIT,
                   "the memory limit of 1024 MiB");
    assert_refused(with_draco(&m, "DRACO\1\3\1\0\0\0", 11), DRACO_MESH(BOTH_IDS), SINEW_ERROR_UNSUPPORTED,
                   "version 2.2");
}

#ifdef HAVE_MESHOPT
/* A triangle whose positions are compressed with the exponential filter, and its indices in the given mode. */
static text with_meshopt(maker *m, bool as_triangles, const char *changes) {
    static const unsigned indices[] = {0, 1, 2};
    const int32_t mantissas[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9 | 1 << 24};
    unsigned char bytes[512] = {0};
    const size_t first = meshopt_encodeVertexBuffer(bytes, 256, mantissas, 3, 12);
    const size_t second =
        (as_triangles ? meshopt_encodeIndexBuffer : meshopt_encodeIndexSequence)(bytes + 256, 256, indices, 3);
    add_view(m, bytes, sizeof bytes, "");
    add_accessor(m, "'bufferView':0,'type':'VEC3','componentType':5126,'count':3");
    add_accessor(m, "'bufferView':1,'type':'SCALAR','componentType':5123,'count':3");
    text json = {0};
    append(&json,
           MESH("", ",'indices':1") ",'buffers':[{'byteLength':512},{'byteLength':42}],'bufferViews':["
                                    "{'buffer':1,'byteLength':36,'extensions':{'" MESHOPT
                                    "':{'buffer':0,'byteLength':%zu,'byteStride':12,"
                                    "'count':3,'mode':'ATTRIBUTES','filter':'EXPONENTIAL'%s}}},"
                                    "{'buffer':1,'byteOffset':36,'byteLength':6,'extensions':{'" MESHOPT
                                    "':{'buffer':0,'byteOffset':256,"
                                    "'byteLength':%zu,'byteStride':2,'count':3,'mode':'%s'}}}]",
           first, changes, second, as_triangles ? "TRIANGLES" : "INDICES");
    return json;
}

/* A triangle with filtered colours, in a stream of the given version, whose fallback is in a buffer of choice. */
static text with_colors(maker *m, const void *colors, size_t size, int version, int fallback) {
    unsigned char bytes[256] = {0};
    const size_t length = meshopt_encodeVertexBuffer(bytes, sizeof bytes, colors, 3, size / 3);
    bytes[0] = (unsigned char)(0xa0 + version);
    add_view(m, bytes, sizeof bytes, "");
    add_accessor(m, "'type':'VEC3','componentType':5126,'count':3");
    add_accessor(m, "'bufferView':0,'type':'VEC4','componentType':%d,'normalized':true,'count':3",
                 size == 12 ? 5121 : 5123);
    text json = {0};
    append(&json,
           MESH(",'COLOR_0':1", "") ",'buffers':[{'byteLength':256},{'byteLength':256}],'bufferViews':[{'buffer':%d,"
                                    "'byteOffset':200,'byteLength':%zu,'extensions':{'" KHR_MESHOPT
                                    "':{'buffer':0,'byteLength':%zu,"
                                    "'byteStride':%zu,'count':3,'mode':'ATTRIBUTES','filter':'COLOR'}}}]",
           fallback, size, length, size / 3);
    return json;
}

static void assert_colors(maker *m, text json, double largest, const int expected[8]) {
    sinew_model *model = load(m, json.bytes, NULL);
    for (int i = 0; i < 8; i++)
        assert_near(mesh_of(model, 0)->colors[i] * largest, expected[i], 0.01);
    sinew_model_release(model);
    free(json.bytes);
}
#endif

TEST(the_khronos_form_of_meshopt_is_decoded_as_far_as_the_library_can) {
#ifdef HAVE_MESHOPT
    /* Colours of 6 and of 12 bits, and what meshoptimizer 1.1 makes of them. */
    static const uint8_t narrow[12] = {22, 31, 247, 63, 29, 225, 253, 51};
    static const uint16_t wide[12] = {1433, 2047, 64922, 4095, 1843, 63489, 65331, 3276};
    maker m = {0};
    assert_colors(&m, with_colors(&m, narrow, sizeof narrow, 0, 1), 255,
                  (const int[]){251, 53, 0, 255, 4, 105, 255, 158});
    assert_colors(&m, with_colors(&m, wide, sizeof wide, 0, 1), 65535,
                  (const int[]){65519, 13107, 0, 65535, 16, 26214, 65535, 39305});
    assert_colors(&m, with_colors(&m, narrow, sizeof narrow, 1, 0), 255, (const int[8]){0});
    const text json = with_colors(&m, narrow, sizeof narrow, 1, 1);
    assert_refused(&m, json.bytes, SINEW_ERROR_UNSUPPORTED, "version 1 of the format");
    free(json.bytes);
#else
    skip();
#endif
}

TEST(meshopt_is_decoded_or_refused) {
#ifdef HAVE_MESHOPT
    static const char *const cases[][2] = {
        {",'byteStride':6,'count':6", "does not suit"},
        {",'byteStride':0", "does not suit"},
        {",'filter':'QUATERNION'", "does not suit"},
        {",'filter':'OCTAHEDRAL'", "does not suit"},
        {",'mode':'TRIANGLES','filter':'NONE'", "does not suit"},
        {",'count':4", "not the view's 36 bytes"},
        {",'byteLength':513", "reach byte 513"},
        {",'byteLength':20", MESHOPT ": the compressed data is damaged"},
        {",'buffer':1,'byteLength':40", "buffers[1]: it has no uri"},
    };
    maker m = {0};
    for (int as_triangles = 0; as_triangles < 2; as_triangles++) {
        const text json = with_meshopt(&m, as_triangles, "");
        sinew_model *model = load(&m, json.bytes, NULL);
        assert_floats(mesh_of(model, 0)->positions, 1, 2, 3, 4, 5, 6, 7, 8, 18);
        assert_int_equal(mesh_of(model, 0)->indices[2], 2);
        sinew_model_release(model);
        free(json.bytes);
    }
    for (int i = 0; i < SN_COUNT_OF(cases); i++) {
        const text json = with_meshopt(&m, true, cases[i][0]);
        assert_refused(&m, json.bytes, SINEW_ERROR_DATA, cases[i][1]);
        free(json.bytes);
    }
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_decoder_is_named),
        cmocka_unit_test(draco_is_decoded_or_refused),
        cmocka_unit_test(meshopt_is_decoded_or_refused),
        cmocka_unit_test(the_khronos_form_of_meshopt_is_decoded_as_far_as_the_library_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
