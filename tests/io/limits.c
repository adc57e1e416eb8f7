/* Limits, lack of memory, damage, and growth with size. */
#include "io/maker.h"

/* A model that passes through every stage. */
static text make_sample(void) {
    maker m = {0};
    TRIANGLE(&m);
    BYTES(&m, "VEC4", 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0);
    FLOATS(&m, "VEC4", 0.5F, 0.5F, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    BYTES(&m, "SCALAR", 0, 1, 2);
    add_accessor(&m, "'type':'VEC3','componentType':5126,'count':3,"
                     "'sparse':{'count':2,'indices':{'bufferView':3,'componentType':5121},'values':{'bufferView':0}}");
    add_accessor(&m, "'type':'MAT4','componentType':5126,'count':2");
    FLOATS(&m, "VEC3", 0, 0, 1, NAN, 0, 0, 0, 0, 1);
    return make_glb(
        &m,
        "'nodes':[{'mesh':0,'skin':0,'children':[1]},{'extensions':{'KHR_node_visibility':{}}}],"
        "'skins':[{'joints':[0,1],'inverseBindMatrices':5}],'meshes':[{'extras':{'targetNames':['a']},'weights':[1],"
        "'primitives':[{'attributes':{'POSITION':0,'NORMAL':6,'JOINTS_0':1,'WEIGHTS_0':2},'indices':3,'material':0,"
        "'targets':[{'POSITION':4}]}]}],'materials':[{'emissiveTexture':{'index':0}}],'textures':[{'source':0}],"
        "'images':[{'uri':'data:;base64,AAAA'}],'animations':[{'name':'a','extras':{'sinew':{'events':[{'time':0,'name'"
        ":'e','more':1}]}}},{'name':'a','samplers':["
        "{'input':3,'output':2},{'input':3,'output':3}],'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}}"
        ","
        "{'sampler':1,'target':{'node':0,'path':'weights'}},{'sampler':1,'target':{'extensions':"
        "{'KHR_animation_pointer':{'pointer':'/materials/0/alphaCutoff'}}}}]}]");
}

TEST(every_allocation_may_fail) {
    const text glb = make_sample();
    counted_memory needed = {0};
    assert_int_equal(load_counted(glb.bytes, glb.size, &needed), SINEW_OK);
    for (size_t i = 1; i <= needed.requests; i++)
        assert_int_equal(load_counted(glb.bytes, glb.size, &(counted_memory){.fail_at = i}), SINEW_ERROR_MEMORY);
    free(glb.bytes);
}

TEST(every_allocation_may_fail_with_a_file) {
    sinew_status status = SINEW_ERROR_MEMORY;
    for (size_t i = 1; status != SINEW_OK; i++) {
        counted_memory memory = {.fail_at = i};
        sinew_model *model = NULL;
        status =
            sinew_model_load(SOURCE_DIR "/examples/arm.glb",
                             SINEW_WITH(sinew_load_options, .allocator = counted_allocator(&memory)), &model, NULL);
        sinew_model_release(model);
        assert_int_equal(status, memory.requests < i ? SINEW_OK : SINEW_ERROR_MEMORY);
        assert_int_equal(memory.live_bytes, 0);
    }
}

TEST(a_model_may_be_cut_at_any_length) {
    const text glb = make_sample();
    uint32_t json_size = 0;
    memcpy(&json_size, glb.bytes + 12, sizeof json_size);
    for (uint32_t size = 0; size < glb.size; size++) {
        counted_memory memory = {0};
        assert_int_equal(load_counted(glb.bytes, size, &memory), SINEW_ERROR_DATA);
        if (size < json_size)
            assert_int_equal(load_counted(glb.bytes + 20, size, &memory), SINEW_ERROR_DATA);
        /* Also with a header that agrees, so that the cut is met further in. */
        memcpy(glb.bytes + 8, &size, sizeof size);
        assert_int_equal(load_counted(glb.bytes, size, &memory), SINEW_ERROR_DATA);
    }
    free(glb.bytes);
}

TEST(each_limit_is_named_and_can_be_raised) {
    const struct {
        sinew_limits limits;
        const char *words;
    } cases[] = {{{.file_bytes = 1000}, "the file is past the file size limit of 1000 bytes"},
                 {{.memory_bytes = 1000}, "memory"},
                 {{.image_bytes = 2}, "the image size limit of 2 bytes"},
                 {{.keys = 8}, "the key limit of 8"},
                 {{.nodes = 1}, "the node limit of 1"},
                 {{.depth = 7}, "depth"}};
    const text glb = make_sample();
    sinew_limits limits;
    const sinew_load_options options = {.size = sizeof options, .limits = &limits};
    sinew_model *model = NULL;
    for (int i = 0; i < SN_COUNT_OF(cases); i++) {
        limits = cases[i].limits;
        limits.size = sizeof limits;
        assert_fails(sinew_model_load_memory(glb.bytes, glb.size, &options, &model, &error), SINEW_ERROR_LIMIT,
                     cases[i].words);
    }
    limits = (sinew_limits){sizeof limits, glb.size, SIZE_MAX, 3, 9, 2, 8};
    assert_ok(sinew_model_load_memory(glb.bytes, glb.size, &options, &model, &error));
    assert_fails(sinew_model_load(SOURCE_DIR "/examples/arm.glb", &options, &model, &error), SINEW_ERROR_LIMIT,
                 "the file size limit");
    sinew_model_release(model);
    free(glb.bytes);
}

#define TRANSLATE \
    "{'samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}"

TEST(a_huge_accessor_without_data_is_refused_before_it_is_made) {
    static const char *const counts[] = {"90000000", "2147483647", "2147483648", "1e15"};
    meter memory = {0};
    maker m = metered(&memory);
    for (int i = 0; i < SN_COUNT_OF(counts); i++) {
        add_accessor(&m, "'type':'VEC3','componentType':5126,'count':%s", counts[i]);
        assert_refused(&m, MESH("", ""), SINEW_ERROR_LIMIT, "accessors[0]");
        add_accessor(&m, "'type':'SCALAR','componentType':5126,'count':%s", counts[i]);
        add_accessor(&m, "'type':'VEC3','componentType':5126,'count':%s", counts[i]);
        assert_refused(&m, "'nodes':[{}],'animations':[" TRANSLATE "]", SINEW_ERROR_LIMIT, "limit");
        add_accessor(&m, "'type':'MAT4','componentType':5126,'count':%s", counts[i]);
        assert_refused(&m, "'nodes':[{}],'skins':[{'joints':[0],'inverseBindMatrices':0}]", SINEW_ERROR_LIMIT, "limit");
    }
    assert_in_range(memory.peak, 1, 100000);
}

static void repeat(text *json, const char *before, const char *item, int count, const char *after) {
    append(json, "%s", before);
    for (int i = 0; i < count; i++)
        append(json, "%s%s", i ? "," : "", item);
    append(json, "%s", after);
}

/* Accessor 0 has uneven times, and accessor 1 as many random vectors. */
static void add_curve(maker *m, uint64_t *seed, size_t keys) {
    float *floats = calloc(4 * keys, sizeof *floats);
    for (size_t i = 0; floats && i < 4 * keys; i++)
        floats[i] = (float)(random_between(seed, 0, 0.5) + (i < keys ? (double)i : 0));
    add_data(m, "SCALAR", 5126, floats, keys * sizeof *floats, "");
    add_data(m, "VEC3", 5126, floats + keys, 3 * keys * sizeof *floats, "");
    free(floats);
}

TEST(what_is_shared_counts_at_each_use) {
    enum {
        LIMIT = 8 << 20
    };
    text cases[7] = {{0}};
    repeat(&cases[0], "'nodes':[{}],'animations':[", TRANSLATE, 1000, "]");
    repeat(&cases[1], "'nodes':[{'mesh':0}],'meshes':[{'primitives':[", "{'attributes':{'POSITION':1}}", 1000, "]}]");
    repeat(&cases[2], "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':1},'targets':[",
           "{'POSITION':1}", 1000, "]}]}]");
    repeat(&cases[3], "'meshes':[{'primitives':[{'attributes':{'POSITION':1},'targets':[", "{}", 2000, "]}]}],");
    repeat(&cases[4], "'meshes':[{'primitives':[", "{'attributes':{'POSITION':1}}", 2000, "]}],");
    repeat(&cases[3], "'nodes':[", "{'mesh':0}", 2000, "]");
    repeat(&cases[4], "'nodes':[", "{'mesh':0}", 2000, "]");
    repeat(&cases[5], "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{},'targets':[", "{}", 3000,
           "]}]}],");
    repeat(&cases[5], "'animations':[{'samplers':[{'input':2,'output':0}],'channels':[",
           "{'sampler':0,'target':{'node':0,'path':'weights'}}", 200, "]}]");
    repeat(&cases[6], "'nodes':[{'mesh':0}],'meshes':[{'primitives':[",
           "{'attributes':{'POSITION':1,'JOINTS_0':3,'WEIGHTS_0':3}}", 200, "]}]");
    for (int i = 0; i < SN_COUNT_OF(cases); i++) {
        meter memory = {0};
        maker m = metered(&memory);
        m.options.limits = SINEW_WITH(sinew_limits, .memory_bytes = LIMIT);
        add_curve(&m, &(uint64_t){1}, 3000);
        FLOATS(&m, "SCALAR", 0);
        static uint16_t all_different[4 * 3000];
        for (int j = 0; j < SN_COUNT_OF(all_different); j++)
            all_different[j] = (uint16_t)j;
        add_data(&m, "VEC4", 5123, all_different, sizeof all_different, "");
        assert_refused(&m, cases[i].bytes, SINEW_ERROR_LIMIT, "memory");
        assert_in_range(memory.peak, 1, LIMIT);
        free(cases[i].bytes);
    }
}

/* The bytes allocated to load a chain of nodes, with a clip that has a timeline of its own for every hundredth. */
static size_t load_chain(int count) {
    meter memory = {0};
    maker m = metered(&memory);
    uint64_t seed = 3;
    text json = {0};
    append(&json, "'nodes':[{}");
    for (int i = 1; i < count; i++)
        append(&json, ",{'name':'link','children':[%d],'translation':[0,1,0]}", i - 1);
    append(&json, "],'animations':[");
    for (int i = 0; i < count / 100; i++) {
        add_curve(&m, &seed, 10);
        append(&json,
               "%s{'name':'same','samplers':[{'input':%d,'output':%d}],"
               "'channels':[{'sampler':0,'target':{'node':%d,'path':'scale'}}]}",
               i ? "," : "", 2 * i, 2 * i + 1, 100 * i);
    }
    append(&json, "]");
    sinew_model *model = load(&m, json.bytes, "same name");
    assert_near(sinew_rig_rest_pose(sinew_model_rig(model))->matrices[7], count - 1, 0);
    sinew_model_release(model);
    free(json.bytes);
    return memory.total;
}

TEST(a_long_chain_takes_linear_memory) {
    const size_t small = load_chain(5000);
    assert_in_range(load_chain(50000), small, 12 * small);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(every_allocation_may_fail_with_a_file),
        cmocka_unit_test(a_model_may_be_cut_at_any_length),
        cmocka_unit_test(each_limit_is_named_and_can_be_raised),
        cmocka_unit_test(a_huge_accessor_without_data_is_refused_before_it_is_made),
        cmocka_unit_test(what_is_shared_counts_at_each_use),
        cmocka_unit_test(a_long_chain_takes_linear_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
