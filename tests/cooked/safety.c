/* Files that are cut, damaged or newer, and allocations that fail. */
#include "fixture.h"

#include "cooked/format.h"

#include <sinew/io.h>

#include <stdio.h>

static void must_not_release(void *user) {
    (void)user;
    fail_msg("a failed opening gave the bytes back");
}

static void assert_refused(cooked_file file, sinew_status status, const char *words) {
    sinew_model *model = NULL;
    assert_fails(sinew_model_open(file.bytes, file.size, SINEW_WITH(sinew_open_options, .release = must_not_release),
                                  &model, &error),
                 status, words);
    assert_null(model);
}

TEST(every_truncation_is_refused) {
    const cooked_file file = cook_model();
    for (size_t size = 0; size < file.size; size++) {
        const cooked_file cut = {memcpy(malloc(size + !size), file.bytes, size), size};
        assert_refused(cut, SINEW_ERROR_DATA, size ? "cut short" : "empty");
        free(cut.bytes);
    }
    free(file.bytes);
}

TEST(every_flipped_bit_is_noticed) {
    const cooked_file file = cook_model();
    for (size_t i = 0; i < file.size; i++) {
        const unsigned char bit = (unsigned char)(1U << (i + i / 8) % 8);
        sinew_model *model = NULL;
        sinew_error error;
        file.bytes[i] ^= bit;
        assert_int_not_equal(sinew_model_open(file.bytes, file.size, NULL, &model, &error), SINEW_OK);
        if (i >= sizeof(sn_cooked_header))
            assert_non_null(strstr(error.message, "damaged"));
        file.bytes[i] ^= bit;
    }
    free(file.bytes);
}

/* What the checksums would have stopped is either refused or plays. */
TEST(damage_is_safe_without_checksums) {
    const cooked_file file = cook_model();
    uint64_t seed = 1;
    int opened = 0;
    for (size_t i = 0; i < 3 * file.size; i++) {
        const unsigned char kept = file.bytes[i / 3];
        file.bytes[i / 3] = (unsigned char)(i % 3 == 0 ? kept + 1 : i % 3 == 1 ? 0xff : random_below(&seed, 256));
        sinew_model *model = NULL;
        sinew_animator *animator = NULL;
        const sinew_status status = sinew_model_open(
            file.bytes, file.size, SINEW_WITH(sinew_open_options, .skip_checksums = true), &model, NULL);
        assert_int_not_equal(status, SINEW_ERROR_ARGUMENT);
        if (model && sinew_animator_create(model, NULL, &animator, NULL) == SINEW_OK) {
            opened++;
            assert_ok(sinew_animator_update(animator, 0.4, &error));
        }
        sinew_animator_destroy(animator);
        sinew_model_release(model);
        file.bytes[i / 3] = kept;
    }
    assert_true(opened > 0);
    free(file.bytes);
}

static sn_cooked_entry *table_of(cooked_file file) {
    return (sn_cooked_entry *)(void *)(file.bytes + sizeof(sn_cooked_header));
}

/* Makes the checksums right again. */
static void seal(cooked_file file) {
    sn_cooked_header *header = (sn_cooked_header *)(void *)file.bytes;
    const size_t table_end = sizeof *header + header->section_count * sizeof(sn_cooked_entry);
    for (size_t i = 0, offset = table_end; i < header->section_count; offset += table_of(file)[i++].size)
        table_of(file)[i].checksum = sn_cooked_checksum(file.bytes + offset, table_of(file)[i].size);
    const size_t first = offsetof(sn_cooked_header, version);
    header->checksum = sn_cooked_checksum(file.bytes + first, table_end - first);
}

static unsigned char *find(cooked_file file, const char *text, size_t length) {
    for (size_t i = 0; i + length <= file.size; i++)
        if (memcmp(file.bytes + i, text, length) == 0)
            return file.bytes + i;
    fail_msg("the file lacks %s", text);
    return file.bytes;
}

TEST(what_is_newer_is_refused_or_passed_over) {
    cooked_file file = cook_model();
    memcpy(table_of(file)[SN_SECTION_GRAPH].tag, "SPRG", 4);
    seal(file);
    assert_refused(file, SINEW_ERROR_UNSUPPORTED, "needs a section \"SPRG\" that this release does not know");
    table_of(file)[SN_SECTION_GRAPH].tag[0] = 's';
    seal(file);
    sinew_model *model = open_file(file, NULL);
    assert_null(sinew_model_animator_options(model));
    sinew_model_release(model);

    *find(file, "\1Face", 5) = 99;
    seal(file);
    assert_refused(file, SINEW_ERROR_UNSUPPORTED, "the rig: node 4: it uses field 99");
    file.bytes[offsetof(sn_cooked_header, version)] = 2;
    assert_refused(file, SINEW_ERROR_UNSUPPORTED, "format version 2, and this release reads up to 1");
    free(file.bytes);
}

TEST(other_faults_are_named) {
    cooked_file file = cook_model();
    sinew_model *model = NULL;
    assert_fails(sinew_model_open(file.bytes, file.size,
                                  SINEW_WITH(sinew_open_options, .limits = SINEW_WITH(sinew_limits, .nodes = 4)),
                                  &model, &error),
                 SINEW_ERROR_LIMIT, "node limit of 4");
    assert_fails(
        sinew_model_open(file.bytes, file.size,
                         SINEW_WITH(sinew_open_options, .limits = SINEW_WITH(sinew_limits, .memory_bytes = 9000)),
                         &model, &error),
        SINEW_ERROR_LIMIT, "memory limit");
    *find(file, "{\"a\"", 4) = '[';
    seal(file);
    assert_fails(sinew_model_load_memory(file.bytes, file.size, NULL, &model, &error), SINEW_ERROR_DATA,
                 "not a JSON object");
    memmove(file.bytes + 6, file.bytes + 7, file.size - 7);
    assert_refused(file, SINEW_ERROR_DATA, "line endings");
    memcpy(file.bytes, "glTF", 4);
    assert_refused(file, SINEW_ERROR_UNSUPPORTED, "not a cooked file");
    free(file.bytes);
}

TEST(opening_survives_every_failed_allocation) {
    const cooked_file file = cook_model();
    const sinew_property_desc own = {.size = sizeof own, .name = "heat", .width = 1};
    for (int way = 0; way < 2; way++) {
        sinew_model *model = NULL;
        for (size_t fail_at = 1; !model; fail_at++) {
            counted_memory memory = {.fail_at = fail_at};
            const sinew_allocator allocator = counted_allocator(&memory);
            const sinew_status status =
                way ? sinew_model_load_memory(file.bytes, file.size,
                                              SINEW_WITH(sinew_load_options, .allocator = allocator, .properties = &own,
                                                         .property_count = 1),
                                              &model, NULL)
                    : sinew_model_open(file.bytes, file.size, SINEW_WITH(sinew_open_options, .allocator = allocator),
                                       &model, NULL);
            assert_int_equal(status, model ? SINEW_OK : SINEW_ERROR_MEMORY);
            sinew_model_release(model);
            assert_int_equal(memory.live_blocks, 0);
        }
    }
    free(file.bytes);
}

TEST(cooking_survives_every_failed_allocation) {
    counted_memory memory = {0};
    const sinew_allocator allocator = counted_allocator(&memory);
    sinew_model *model = make_model(&allocator);
    const sinew_cook_options *options = SINEW_WITH(sinew_cook_options, .shell_from_skin = true);
    sinew_model *twin = make_model(NULL);
    const cooked_file expected = cook(twin, options);
    sinew_cooked *cooked = NULL;
    for (size_t fail_at = 1; !cooked; fail_at++) {
        memory.fail_at = memory.requests + fail_at;
        const sinew_status status = sinew_model_cook(model, options, &cooked, NULL);
        assert_int_equal(status, cooked ? SINEW_OK : SINEW_ERROR_MEMORY);
    }
    assert_int_equal(cooked->byte_count, expected.size);
    assert_memory_equal(cooked->bytes, expected.bytes, expected.size);
    sinew_cooked_destroy(cooked);
    sinew_model_release(model);
    sinew_model_release(twin);
    assert_int_equal(memory.live_blocks, 0);
    free(expected.bytes);
}

static void write_seed(const char *folder) {
    char path[1024];
    snprintf(path, sizeof path, "%s/everything.sinew", folder);
    const cooked_file file = cook_model();
    FILE *out = fopen(path, "wb");
    assert_non_null(out);
    assert_int_equal(fwrite(file.bytes, 1, file.size, out), file.size);
    assert_int_equal(fclose(out), 0);
    free(file.bytes);
}

int main(void) {
    const char *seeds = getenv("SINEW_FUZZ_SEEDS");
    if (seeds) {
        write_seed(seeds);
        return 0;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_truncation_is_refused),
                                       cmocka_unit_test(every_flipped_bit_is_noticed),
                                       cmocka_unit_test(damage_is_safe_without_checksums),
                                       cmocka_unit_test(what_is_newer_is_refused_or_passed_over),
                                       cmocka_unit_test(other_faults_are_named),
                                       cmocka_unit_test(opening_survives_every_failed_allocation),
                                       cmocka_unit_test(cooking_survives_every_failed_allocation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
