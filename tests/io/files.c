/* Telling formats apart, and following URIs. CMake makes the folders. */
#ifndef _WIN32
#define _XOPEN_SOURCE 700
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "io/maker.h"

#include <stdio.h>

#ifdef _WIN32
#include <windows.h>
#endif

#define FOLDER FILES_DIR "/骨 é"
#define SECRET FOLDER "2/secret.bin"
#define MODEL FOLDER "/modèle.gltf"

static void assert_bytes_refused(const void *bytes, size_t size, sinew_status status, const char *words) {
    sinew_model *model = NULL;
    assert_fails(sinew_model_load_memory(bytes, size, NULL, &model, &error), status, words);
}

TEST(other_formats_are_named) {
    static const char *const cases[][2] = {
        {"PK\x03\x04", "a zip archive; unpack it"},
        {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"\n\n<!DOCTYPE html>", "a web page"},
        {"{\"asset\":{\"version\":\"1.0\"}}", "glTF 1.0; upgrade it"},
        {"{\"meshes\":{}}", "glTF 1.0"},
        {"{\"asset\":{\"version\":\"3.0\"}}", "asset.version: only glTF version 2"},
        {"{\"asset\":{\"version\":\"2.1\",\"minVersion\":\"2.1\"}}", "minVersion is 2.1"},
    };
    for (int i = 0; i < SN_COUNT_OF(cases); i++)
        assert_bytes_refused(cases[i][0], strlen(cases[i][0]), SINEW_ERROR_UNSUPPORTED, cases[i][1]);
    assert_bytes_refused("glTF\1\0\0\0\14\0\0\0", 12, SINEW_ERROR_UNSUPPORTED, "glTF 1.0");
    assert_bytes_refused("glTF\2\0\0\0\15\0\0\0", 12, SINEW_ERROR_DATA, "cut short");
    assert_bytes_refused("glTF\2\0\0\0\0\0\0\0", 12, SINEW_ERROR_DATA, "JSON chunk");
    assert_bytes_refused("glTF\2\0\0\0\24\0\0\0\377\377\377\377JSON", 20, SINEW_ERROR_DATA, "claims 4294967295");
    assert_bytes_refused("{\"layers\":[]}", 13, SINEW_ERROR_DATA, "not glTF");
    assert_bytes_refused("v 0 0 0", 7, SINEW_ERROR_DATA, "not valid glTF or GLB, nor FBX or BVH");
    assert_bytes_refused(NULL, 0, SINEW_ERROR_DATA, "the file is empty");
    assert_bytes_refused(NULL, 1, SINEW_ERROR_ARGUMENT, "bytes is NULL");
}

TEST(a_glb_may_be_padded_with_zeros_and_have_more_chunks) {
    static const char glb[] =
        "glTF\2\0\0\0\74\0\0\0\34\0\0\0JSON{\"asset\":{\"version\":\"2.1\"}}\0\4\0\0\0MOREdata extra";
    sinew_model *model = NULL;
    assert_ok(sinew_model_load_memory(glb, sizeof glb, NULL, &model, &error));
    sinew_model_release(model);
}

TEST(required_extensions_are_named) {
    maker m = {0};
    assert_refused(&m, "'extensionsRequired':['KHR_mesh_quantization','ACME_\\u001b']", SINEW_ERROR_UNSUPPORTED,
                   "extensionsRequired[1]: the model requires the extension ACME_\\x1b");
    sinew_model_release(load(&m, "'extensionsRequired':['KHR_materials_sheen']", "KHR_materials_sheen"));
    sinew_model_release(load(&m, "'extensionsUsed':['VRM'],'extensions':{'VRM':{}}", NULL));
    assert_true(sinew_gltf_extension_supported("KHR_animation_pointer"));
    assert_false(sinew_gltf_extension_supported("KHR_materials_sheen") || sinew_gltf_extension_supported(NULL));
}

static text model_with(const char *uri) {
    text json = {0};
    append(&json,
           "\xef\xbb\xbf{'asset':{'version':'2.0'},'buffers':[{'byteLength':12,'uri':'%s'}],"
           "'bufferViews':[{'buffer':0,'byteLength':12}],'images':[{'uri':'none.png'},{'uri':'data:,png'}],"
           "'accessors':[{'bufferView':0,'type':'VEC3','componentType':5126,'count':1}]," MESH("", ",'mode':0") "}",
           uri);
    return json;
}

static void write_model(const char *uri) {
#ifdef _WIN32
    wchar_t path[1024];
    MultiByteToWideChar(CP_UTF8, 0, MODEL, -1, path, SN_COUNT_OF(path));
    FILE *file = _wfopen(path, L"wb");
#else
    FILE *file = fopen(MODEL, "wb");
#endif
    assert_non_null(file);
    const text json = model_with(uri);
    fputs(json.bytes, file);
    fclose(file);
    free(json.bytes);
}

/* `words` is NULL if the load is to succeed. */
static void assert_uri(const char *uri, bool allow_outside, const char *words) {
    write_model(uri);
    const sinew_load_options options = {.size = sizeof options, .allow_outside = allow_outside};
    sinew_model *model = NULL;
    if (words) {
        assert_fails(sinew_model_load(MODEL, &options, &model, &error), SINEW_ERROR_FILE, words);
        return;
    }
    assert_ok(sinew_model_load(MODEL, &options, &model, &error));
    assert_floats(mesh_of(model, 0)->positions, 12.078431, 12.078431, 12.078431);
    sinew_model_release(model);
}

TEST(paths_are_found_however_they_are_written) {
    static const char *const uris[] = {"a b.bin",      "a%20b.bin",         "./sub/../a b.bin",
                                       "sub/é.bin",    "sub\\\\%C3%A9.bin", "sub//\\u00e9.bin",
                                       "100%2525.bin", "100%25.bin",        "50%.bin"};
    for (int i = 0; i < SN_COUNT_OF(uris); i++)
        assert_uri(uris[i], false, NULL);
    assert_uri("no%20such.bin", false, "modèle.gltf: buffers[0].uri: cannot read \"" FOLDER "/no such.bin\"");
    assert_uri("sub", false, "a folder");
    assert_uri("", false, "not a file's name");
    assert_uri("a b.bin%00.png", false, "not a file's name");
    write_model("lfs.bin");
    sinew_model *model = NULL;
    assert_fails(sinew_model_load(MODEL, NULL, &model, &error), SINEW_ERROR_DATA, "\"lfs.bin\" is a Git LFS pointer");
    assert_fails(sinew_model_load(FOLDER "/none.glb", NULL, &model, &error), SINEW_ERROR_FILE, "none.glb");
}

TEST(paths_stay_in_the_folder_unless_allowed) {
    static const char *const uris[] = {"../骨 é2/secret.bin", "%2e%2e%2f骨 é2/secret.bin", "..\\\\骨 é2\\\\secret.bin",
                                       "sub/../../骨 é2/secret.bin", (SECRET)};
    for (int i = 0; i < SN_COUNT_OF(uris); i++) {
        assert_uri(uris[i], false, "sinew_load_options.allow_outside, or pass --allow-outside");
        assert_uri(uris[i], true, NULL);
    }
}

#ifndef _WIN32
static void make_link(const char *target, const char *path) {
    unlink(path);
    assert_int_equal(symlink(target, path), 0);
}
#endif

TEST(links_stay_in_the_folder_and_pipes_are_not_opened) {
#ifdef _WIN32
    skip();
#else
    make_link(SECRET, FOLDER "/out.bin");
    make_link(FOLDER "2", FOLDER "/out");
    make_link("sub/é.bin", FOLDER "/in.bin");
    assert_uri("in.bin", false, NULL);
    assert_uri("out.bin", false, "by a link");
    assert_uri("out/secret.bin", false, "by a link");
    assert_uri("out.bin", true, NULL);
    assert_uri("file://" SECRET, false, "absolute");
    assert_uri("file://" SECRET, true, NULL);
    mkfifo(FOLDER "/pipe", 0600);
    assert_uri("pipe", true, "not a regular file");
    make_link(FOLDER, FILES_DIR "/alias");
    write_model("a b.bin");
    sinew_model *model = NULL;
    assert_ok(sinew_model_load(FILES_DIR "/alias/modèle.gltf", NULL, &model, &error));
    sinew_model_release(model);
#endif
}

typedef struct archive {
    char asked[256];
    int lent;
} archive;

static sinew_status lend(void *user, const char *path, const void **bytes, size_t *size, sinew_error *error) {
    archive *files = user;
    snprintf(files->asked, sizeof files->asked, "%s", path);
    if (strstr(path, "none")) {
        snprintf(error->message, sizeof error->message, "not in the archive");
        return SINEW_ERROR_NOT_FOUND;
    }
    *bytes = "AAAAAAAAAAAA";
    *size = 12;
    files->lent++;
    return SINEW_OK;
}

static void take_back(void *user, const void *bytes, size_t size) {
    assert_memory_equal(bytes, "AAAAAAAAAAAA", size);
    ((archive *)user)->lent--;
}

static void assert_asks(const char *uri, bool allow_outside, const char *path, const char *words) {
    archive files = {0};
    const sinew_load_options options = {.size = sizeof options,
                                        .name = "pack/hero.gltf",
                                        .allow_outside = allow_outside,
                                        .reader = {lend, take_back, &files}};
    const text json = model_with(uri);
    sinew_model *model = NULL;
    sinew_error error = {SINEW_OK, ""};
    assert_int_equal(sinew_model_load_memory(json.bytes, json.size, &options, &model, &error) == SINEW_OK, !*words);
    assert_non_null(strstr(error.message, words));
    assert_string_equal(files.asked, path);
    assert_int_equal(files.lent, 0);
    sinew_model_release(model);
    free(json.bytes);
}

TEST(the_reader_of_the_host_gets_only_checked_paths) {
    assert_asks("x/./y/../a%20b.bin", false, "pack/x/a b.bin", "");
    assert_asks("x/../../../a.bin", true, "pack/../../a.bin", "");
    assert_asks("none.bin", false, "pack/none.bin", "not in the archive");
    assert_asks("../a.bin", false, "", "outside");
    assert_asks("x/../..", false, "", "outside");
    assert_asks("C:\\\\a.bin", false, "", "absolute");
    assert_asks("./C:a.bin", false, "", "absolute");
    assert_asks("%2Fa.bin", false, "", "absolute");
    assert_asks("file:///C:/a.bin", true, "C:/a.bin", "");
    assert_asks("https://sinew.invalid/a.bin", true, "", "network");
    assert_asks("file://sinew.invalid/a.bin", true, "", "network");
    assert_asks("\\\\\\\\sinew.invalid\\\\a.bin", true, "", "network");
}

static sinew_status note_piece(void *user, sinew_piece piece, int index, const void *bytes, size_t size,
                               sinew_error *error) {
    (void)error;
    append(user, "%d.%d=%.*s ", (int)piece, index, piece == SINEW_PIECE_JSON ? 1 : (int)size, (const char *)bytes);
    return SINEW_OK;
}

TEST(a_model_is_unpacked_into_its_pieces) {
    write_model("a b.bin");
    maker m = {0};
    text pieces = {0};
    assert_ok(sinew_gltf_unpack(MODEL, options_of(&m), note_piece, &pieces, &error));
    assert_string_equal(pieces.bytes, "0.0={ 1.0=AAAAAAAAAAAA 2.1=png ");
    assert_warned(&m, "none.png");
    free(pieces.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_formats_are_named),
        cmocka_unit_test(a_glb_may_be_padded_with_zeros_and_have_more_chunks),
        cmocka_unit_test(required_extensions_are_named),
        cmocka_unit_test(paths_are_found_however_they_are_written),
        cmocka_unit_test(paths_stay_in_the_folder_unless_allowed),
        cmocka_unit_test(links_stay_in_the_folder_and_pipes_are_not_opened),
        cmocka_unit_test(the_reader_of_the_host_gets_only_checked_paths),
        cmocka_unit_test(a_model_is_unpacked_into_its_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
