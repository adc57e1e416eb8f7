/* Generated files, whole, cut short, damaged and with each allocation failing. */
#include "io/maker.h"

#include <stdio.h>

static const char *const names[] = {"arm.fbx", "arm_text.fbx", "everything.fbx", "everything_text.fbx"};

static text read_file(const char *name) {
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", FILES_DIR, name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text content = {0};
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        append_bytes(&content, block, size);
    fclose(file);
    return content;
}

static void check_arm(const char *path, const sinew_load_options *options) {
    sinew_model *model = NULL;
    assert_ok(sinew_model_load(path, options, &model, &error));
    sinew_animator *animator = play(model, sinew_model_find_clip(model, "Bend", NULL), 1);
    const size_t hand = (size_t)sinew_rig_find_node(sinew_model_rig(model), "Hand", NULL);
    assert_floats(sinew_animator_pose(animator)->matrices + 12 * hand, 0, -1, 0, -1, 1, 0, 0, 1, 0, 0, 1, 0);
    assert_int_equal(sinew_model_skin_count(model), 1);
    assert_int_equal(sinew_model_part_count(model), !options->skip_meshes);
    assert_int_equal(sinew_model_image_count(model), !options->skip_meshes && !options->skip_images);
    sinew_animator_destroy(animator);
    sinew_model_release(model);
}

/* A host's allocator also changes which library inflates. */
TEST(the_arm_loads_with_any_options) {
    counted_memory memory = {0};
    for (int i = 0; i < 2; i++) {
        const char *path = i ? FILES_DIR "/arm_text.fbx" : FILES_DIR "/arm.fbx";
        check_arm(path, SINEW_WITH(sinew_load_options, .allocator = counted_allocator(&memory)));
        check_arm(path, SINEW_WITH(sinew_load_options, .skip_images = true));
        check_arm(path, SINEW_WITH(sinew_load_options, .skip_meshes = true));
    }
    assert_true(memory.requests && !memory.live_blocks);
}

static void hear(void *user, const char *path) {
    *(bool *)user |= strcmp(path, FILES_DIR "/skin.png") == 0;
}

TEST(the_listener_hears_of_a_texture_that_is_not_read) {
    bool heard = false;
    check_arm(FILES_DIR "/arm.fbx", SINEW_WITH(sinew_load_options, .skip_meshes = true, .listener = {hear, &heard}));
    assert_true(heard);
}

TEST(every_truncation_is_refused) {
    for (int i = 0; i < SN_COUNT_OF(names); i++) {
        const text file = read_file(names[i]);
        const size_t whole = file.size - (file.bytes[file.size - 1] == '\n');
        for (size_t size = 0; size <= whole; size++) {
            const sinew_status status = load_counted(file.bytes, size, &(counted_memory){0});
            if (size == whole ? status != SINEW_OK : status != SINEW_ERROR_DATA && status != SINEW_ERROR_UNSUPPORTED)
                fail_msg("%zu bytes of %s gave status %d", size, names[i], status);
        }
        free(file.bytes);
    }
}

TEST(every_allocation_may_fail) {
    for (int i = 0; i < SN_COUNT_OF(names); i++) {
        const text file = read_file(names[i]);
        counted_memory all = {0};
        assert_int_equal(load_counted(file.bytes, file.size, &all), SINEW_OK);
        for (size_t request = 1; request <= all.requests; request++)
            assert_int_equal(load_counted(file.bytes, file.size, &(counted_memory){.fail_at = request}),
                             SINEW_ERROR_MEMORY);
        free(file.bytes);
    }
}

/* Small requests share an arena's chunks, so a tight budget reaches the failures that the allocator cannot. */
TEST(the_budget_may_run_out_anywhere) {
    const text file = read_file("everything.fbx");
    sinew_model *model = NULL;
    for (size_t limit = 16384; !model; limit += 48) {
        counted_memory memory = {0};
        const sinew_status status = sinew_model_load_memory(
            file.bytes, file.size,
            SINEW_WITH(sinew_load_options, .limits = SINEW_WITH(sinew_limits, .memory_bytes = limit),
                       .allocator = counted_allocator(&memory)),
            &model, NULL);
        assert_int_equal(status, model ? SINEW_OK : SINEW_ERROR_LIMIT);
        sinew_model_release(model);
        assert_int_equal(memory.live_blocks, 0);
    }
    free(file.bytes);
}

TEST(any_byte_may_be_damaged) {
    const text file = read_file("everything.fbx");
    size_t refused = 0;
    for (size_t at = 0; at < file.size; at++) {
        file.bytes[at] ^= 0x41;
        const sinew_status status = load_counted(file.bytes, file.size, &(counted_memory){0});
        assert_int_not_equal(status, SINEW_ERROR_ARGUMENT);
        refused += status != SINEW_OK;
        file.bytes[at] ^= 0x41;
    }
    assert_true(refused > file.size / 4);
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_arm_loads_with_any_options),
                                       cmocka_unit_test(the_listener_hears_of_a_texture_that_is_not_read),
                                       cmocka_unit_test(every_truncation_is_refused),
                                       cmocka_unit_test(every_allocation_may_fail),
                                       cmocka_unit_test(the_budget_may_run_out_anywhere),
                                       cmocka_unit_test(any_byte_may_be_damaged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
