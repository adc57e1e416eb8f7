/* BVH files against limits, lack of memory, truncation, and growth with size. */
#include "io/bvh_maker.h"

TEST(every_allocation_may_fail) {
    /* Large enough that each array needs a block of its own. */
    const text bvh = make_chain(150, 100);
    counted_memory needed = {0};
    assert_int_equal(load_counted(bvh.bytes, bvh.size, &needed), SINEW_OK);
    for (size_t i = 1; i <= needed.requests; i++)
        assert_int_equal(load_counted(bvh.bytes, bvh.size, &(counted_memory){.fail_at = i}), SINEW_ERROR_MEMORY);
    free(bvh.bytes);
}

/* A cut file is refused, or gives its whole frames with a warning. Only a cut in the last number cannot be seen. */
TEST(a_file_may_be_cut_at_any_length) {
    static const char bvh[] = KICKING_LEG;
    const size_t second_frame = sizeof bvh - sizeof KICK;
    for (size_t size = 0; size < sizeof bvh - 2; size++) {
        const sinew_status status = load_counted(bvh, size, &(counted_memory){0});
        assert_true(status == SINEW_OK || (status == SINEW_ERROR_DATA && size < second_frame));
        if (status != SINEW_OK)
            continue;
        sinew_model *model = load_bvh_bytes(&(maker){0}, bvh, size, "");
        assert_int_equal(sinew_rig_node_count(sinew_model_rig(model)), 3);
        assert_int_equal(sinew_model_clip_count(model), size >= second_frame - 1);
        sinew_model_release(model);
    }
}

TEST(each_limit_is_named) {
    maker m = {.options.limits = SINEW_WITH(sinew_limits, .nodes = 2)};
    assert_bvh_refused(&m, KICKING_LEG, SINEW_ERROR_LIMIT, "line 10: the number of nodes is past the node limit of 2");
    m.options.limits = SINEW_WITH(sinew_limits, .keys = 5);
    assert_bvh_refused(&m, KICKING_LEG, SINEW_ERROR_LIMIT, "line 19: the number of keys is past the key limit of 5");
    m.options.limits = SINEW_WITH(sinew_limits, .file_bytes = 99);
    assert_bvh_refused(&m, KICKING_LEG, SINEW_ERROR_LIMIT, "the file size limit of 99 bytes");
    m.options.limits = SINEW_WITH(sinew_limits, .nodes = 3, .keys = 6);
    sinew_model_release(load_bvh(&m, KICKING_LEG, NULL));
    assert_bvh_refused(&m, LEG MOTION(2, 2e9) STAND KICK, SINEW_ERROR_LIMIT,
                       "line 18: 2 such frames are past the limit");
}

static void assert_held_to_limit(text bvh) {
    enum {
        LIMIT = 2 << 20
    };
    meter memory = {0};
    maker m = metered(&memory);
    m.options.limits = SINEW_WITH(sinew_limits, .memory_bytes = LIMIT);
    assert_bvh_refused(&m, bvh.bytes, SINEW_ERROR_LIMIT, "the memory limit of 2 MiB");
    assert_in_range(memory.peak, 1, LIMIT);
    free(bvh.bytes);
}

TEST(the_memory_limit_holds) {
    assert_held_to_limit(make_chain(20000, 0));
    assert_held_to_limit(make_chain(20, 5000));
    /* Each end site's name repeats its parent's. */
    text ends = {0};
    append(&ends, "HIERARCHY ROOT %0100000d {\n", 0);
    for (int i = 0; i < 100; i++)
        append(&ends, "End Site { }\n");
    assert_held_to_limit(ends);
}

static size_t bytes_to_load(int joints, int frames) {
    meter memory = {0};
    maker m = metered(&memory);
    const text bvh = make_chain(joints, frames);
    sinew_model *model = load_bvh(&m, bvh.bytes, NULL);
    assert_near(sinew_rig_rest_pose(sinew_model_rig(model))->matrices[12 * (size_t)(joints - 1) + 7], joints, 0);
    assert_near(sinew_clip_duration(sinew_model_clip(model, 0)), (frames - 1) * 0.01, 1e-5);
    sinew_model_release(model);
    free(bvh.bytes);
    return memory.total;
}

TEST(memory_is_linear_in_frames_and_in_depth) {
    const size_t short_take = bytes_to_load(10, 1000);
    assert_in_range(bytes_to_load(10, 10000), short_take, 12 * short_take);
    const size_t shallow = bytes_to_load(2000, 2);
    assert_in_range(bytes_to_load(32000, 2), shallow, 20 * shallow);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(a_file_may_be_cut_at_any_length),
        cmocka_unit_test(each_limit_is_named),
        cmocka_unit_test(the_memory_limit_holds),
        cmocka_unit_test(memory_is_linear_in_frames_and_in_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
