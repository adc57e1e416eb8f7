/* A program with its own table of formats, which has no optional readers. */
#include "support/test.h"

#include <sinew/io.h>

static void assert_names_option(const char *bytes, sinew_format format, const char *words) {
    sinew_model *model = NULL;
    assert_int_equal(sinew_format_of(bytes, strlen(bytes)), format);
    assert_false(sinew_format_supported(format));
    assert_fails(sinew_model_load_memory(bytes, strlen(bytes), NULL, &model, &error), SINEW_ERROR_UNSUPPORTED, words);
}

TEST(a_missing_reader_is_named) {
    assert_names_option("Kaydara FBX Binary  ", SINEW_FORMAT_FBX,
                        "an FBX file, and this build of sinew was made without SINEW_FBX");
    assert_names_option("HIERARCHY\n", SINEW_FORMAT_BVH,
                        "a BVH file, and this build of sinew was made without SINEW_BVH");
    assert_true(sinew_format_supported(SINEW_FORMAT_GLTF));
    assert_false(sinew_format_supported((sinew_format)99));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_missing_reader_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
