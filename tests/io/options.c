/* What the importer does for every format: telling them apart, naming clips, and listing files. */
#include "io/maker.h"

#define TWO_CLIPS "'animations':[{'name':'Walk'},{'name':'Run'}]"

TEST(formats_are_told_apart_by_content) {
    static const struct {
        const char *start;
        sinew_format format;
    } cases[] = {{"glTF", SINEW_FORMAT_GLTF},
                 {"", SINEW_FORMAT_GLTF},
                 {"{\n\"name\":\"\nHIERARCHY\"}", SINEW_FORMAT_GLTF},
                 {"// HIERARCHY\n{}", SINEW_FORMAT_GLTF},
                 {"Kaydara FBX Binary  ", SINEW_FORMAT_FBX},
                 {"\xef\xbb\xbf; FBX 7.4.0 project file", SINEW_FORMAT_FBX},
                 {"; exported\r\n\r\nFBXHeaderExtension:  {", SINEW_FORMAT_FBX},
                 {"# a note\n\thierarchy", SINEW_FORMAT_BVH}};
    for (int i = 0; i < SN_COUNT_OF(cases); i++)
        assert_int_equal(sinew_format_of(cases[i].start, strlen(cases[i].start)), cases[i].format);
    assert_int_equal(sinew_format_of(NULL, 9), SINEW_FORMAT_GLTF);
}

static void assert_only_clip(sinew_model *model, const char *name, const char *alias) {
    assert_int_equal(sinew_model_clip_count(model), 1);
    assert_string_equal(sinew_clip_name(sinew_model_clip(model, 0)), name);
    if (alias)
        assert_string_equal(sinew_clip_alias(sinew_model_clip(model, 0)), alias);
    else
        assert_null(sinew_clip_alias(sinew_model_clip(model, 0)));
    sinew_model_release(model);
}

TEST(a_clip_can_be_picked_and_renamed) {
    maker m = {.options.clip = "Run"};
    assert_only_clip(load(&m, TWO_CLIPS, NULL), "Run", NULL);
    m.options.clip_name = "Flee";
    assert_only_clip(load(&m, TWO_CLIPS, NULL), "Flee", NULL);
    m.options.clip = "Wlak";
    assert_refused(&m, TWO_CLIPS, SINEW_ERROR_NOT_FOUND, "did you mean \"Walk\"");
    m.options.clip = NULL;
    assert_only_clip(load(&m, "'animations':[{}]", NULL), "Flee", NULL);
    assert_refused(&m, TWO_CLIPS, SINEW_ERROR_NOT_FOUND, "the file has 2; pick one");
    assert_refused(&m, "", SINEW_ERROR_NOT_FOUND, "the file has 0");
    m.options.clip_name = "";
    assert_refused(&m, TWO_CLIPS, SINEW_ERROR_ARGUMENT, "empty");
}

static sinew_model *load_named(maker *m, const char *clip) {
    text json = {0};
    append(&json, "'animations':[{'name':'%s'}]", clip);
    sinew_model *model = load(m, json.bytes, NULL);
    free(json.bytes);
    return model;
}

TEST(an_only_clip_with_a_stock_name_also_has_that_of_its_file) {
    static const char *const stock[] = {"mixamo.com", "Take 001", "Take 01", "Armature|mixamo.com|Layer0",
                                        "AnimStack::Take 001"};
    maker m = {.options.name = "clips.d/Fast Run.v2.glb"};
    for (int i = 0; i < SN_COUNT_OF(stock); i++)
        assert_only_clip(load_named(&m, stock[i]), stock[i], "Fast Run.v2");
    assert_only_clip(load_named(&m, "Take 001 Walk"), "Take 001 Walk", NULL);
    sinew_model *model = load(&m, "'animations':[{'name':'mixamo.com'},{'name':'Run'}]", NULL);
    assert_null(sinew_clip_alias(sinew_model_clip(model, 0)));
    sinew_model_release(model);

    model = load_named(&m, "mixamo.com");
    sinew_animator *animator = play(model, 0, 0);
    assert_int_equal(sinew_animator_find_clip(animator, "Fast Run.v2", NULL), 0);
    assert_int_equal(sinew_animator_find_clip(animator, "mixamo.com", NULL), 0);
    assert_int_equal(sinew_model_find_clip(model, "Fast Run.v2", NULL), 0);
    sinew_animator_destroy(animator);
    sinew_model_release(model);

    m.options.clip = "Fast Run.v2";
    assert_only_clip(load_named(&m, "mixamo.com"), "mixamo.com", "Fast Run.v2");
    m.options.clip_name = "Run";
    assert_only_clip(load_named(&m, "mixamo.com"), "Run", NULL);
    assert_only_clip(load_named(&(maker){0}, "mixamo.com"), "mixamo.com", NULL);
}

TEST(the_scale_is_not_for_gltf) {
    maker m = {.options.scale = 0.01};
    sinew_model *model = load(&m, "'nodes':[{'translation':[2,0,0]}]", "the scale is ignored");
    assert_floats(sinew_rig_node(sinew_model_rig(model), 0)->rest->translation, 2);
    sinew_model_release(model);
    m.options.scale = -1;
    assert_refused(&m, "", SINEW_ERROR_ARGUMENT, "scale is -1");
    m.options.scale = NAN;
    assert_refused(&m, "", SINEW_ERROR_ARGUMENT, "scale is NaN");
}

static void note_path(void *user, const char *path) {
    append(user, "%s;", path);
}

TEST(the_listener_hears_of_files_that_are_not_read) {
    text heard = {0};
    maker m = {.options = {.name = "pack/hero.gltf", .skip_meshes = true, .listener = {note_path, &heard}}};
    assert_refused(&m,
                   "'buffers':[{'uri':'a%20b.bin'}],'images':[{'uri':'x\\\\..\\\\normal.png'},{'uri':'../out.png'},"
                   "{'uri':'file:///abs.png'},{'uri':'data:,png'},{'uri':'https://sinew.invalid/a.png'},{'uri':7},{}]",
                   SINEW_ERROR_DATA, "byteLength");
    assert_string_equal(heard.bytes, "pack/a b.bin;pack/a%20b.bin;pack/normal.png;pack/../out.png;/abs.png;");
    heard.size = 0;
    sinew_model *model = NULL;
    assert_fails(sinew_model_load("no such.glb", options_of(&m), &model, &error), SINEW_ERROR_FILE, "cannot read");
    assert_string_equal(heard.bytes, "no such.glb;");
    free(heard.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_are_told_apart_by_content),
        cmocka_unit_test(a_clip_can_be_picked_and_renamed),
        cmocka_unit_test(an_only_clip_with_a_stock_name_also_has_that_of_its_file),
        cmocka_unit_test(the_scale_is_not_for_gltf),
        cmocka_unit_test(the_listener_hears_of_files_that_are_not_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
