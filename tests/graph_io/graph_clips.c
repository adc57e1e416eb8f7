/* A graph that names the files of its clips, loaded from C. */
#include "graph_io/fixture.h"

#include <sinew/curves.h>
#include <sinew/form.h>
#include <sinew/io.h>
#include <sinew/retarget.h>
#include <sinew/sinew.h>

static sinew_model *load_model(const char *path) {
    sinew_model *model = NULL;
    assert_ok(sinew_model_load(path, SINEW_WITH(sinew_load_options, .skip_meshes = true), &model, &error));
    return model;
}

/* Serves one graph, and any other path as a file whose clip slides the hips by 4 in two seconds. */
typedef struct archive {
    char *graph;
    char asked[256], heard[256];
} archive;

static sinew_status read_file(void *user, const char *path, const void **bytes, size_t *byte_count,
                              sinew_error *problem) {
    static const char recording[] =
        "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"Hips\"}],"
        "\"buffers\": [{\"byteLength\": 32, \"uri\": "
        "\"data:application/octet-stream;base64,AAAAAAAAAEAAAAAAAAAAAAAAAAAAAIBAAAAAAAAAAAA=\"}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 32}], \"accessors\": ["
        "{\"bufferView\": 0, \"componentType\": 5126, \"count\": 2, \"type\": \"SCALAR\", \"min\": [0], \"max\": [2]},"
        "{\"bufferView\": 0, \"byteOffset\": 8, \"componentType\": 5126, \"count\": 2, \"type\": \"VEC3\"}],"
        "\"animations\": [{\"name\": \"Slide\", \"samplers\": [{\"input\": 0, \"output\": 1}],"
        "\"channels\": [{\"sampler\": 0, \"target\": {\"node\": 0, \"path\": \"translation\"}}]}]}";
    (void)problem;
    archive *self = user;
    snprintf(self->asked, sizeof self->asked, "%s", path);
    const char *text = strstr(path, ".graph.json") ? self->graph : recording;
    *bytes = text;
    *byte_count = strlen(text);
    return SINEW_OK;
}

static void hear_file(void *user, const char *path) {
    archive *self = user;
    snprintf(self->heard, sizeof self->heard, "%s", path);
}

static sinew_status load(const char *entry, sinew_graph_context context, archive *files, heard *log,
                         sinew_graph **graph) {
    char text[512];
    snprintf(text, sizeof text,
             "{'layers': [{'name': 'Base', 'states': [{'name': 'S', 'clip': 'Go'}]}], 'clips': [\n%s]}", entry);
    files->graph = to_json(text);
    context.size = sizeof context;
    context.loading = SINEW_WITH(sinew_load_options, .listener = {hear_file, files});
    const sinew_status status = sinew_graph_load(
        "graphs/hero.graph.json", &context,
        SINEW_WITH(sinew_text_options, .name = "hero", .reader = {read_file, NULL, files}, .reporter = {hear, log}),
        graph, NULL);
    free(files->graph);
    return status;
}

/* How far the hips have gone after half a second. */
static float slid(const sinew_model *model, sinew_graph *graph) {
    sinew_animator *animator = NULL;
    assert_ok(sinew_animator_create(model, SINEW_WITH(sinew_animator_options, .graph = graph), &animator, &error));
    assert_ok(sinew_animator_update(animator, 0.5, &error));
    sinew_transform pose[NODE_COUNT];
    assert_ok(sinew_animator_local_pose(animator, pose, NODE_COUNT, &error));
    sinew_animator_destroy(animator);
    sinew_graph_release(graph);
    return pose[HIPS].translation[0];
}

TEST(plain_clips_need_neither_a_model_nor_tools) {
    archive files = {0};
    heard log = {0};
    sinew_graph *graph = NULL;
    assert_int_equal(
        load("{'file': '../clips/slide.gltf', 'name': 'Go'}", (sinew_graph_context){0}, &files, &log, &graph),
        SINEW_OK);
    assert_string_equal(log.text, "");
    assert_string_equal(files.asked, "graphs/../clips/slide.gltf");
    assert_string_equal(files.heard, files.asked);
    sinew_model *model = make_model();
    assert_near(slid(model, graph), 1, 1e-6);
    sinew_model_release(model);
}

TEST(edits_say_what_they_lack) {
    const char *entry = "{'file': 'slide.gltf', 'name': 'Go', 'speed': 2}";
    sinew_model *model = make_model();
    archive files = {0};
    heard logs[4] = {0};
    sinew_graph *graph = NULL;
    assert_int_not_equal(load(entry, (sinew_graph_context){.tools = sinew_motion_tools()}, &files, &logs[0], &graph),
                         SINEW_OK);
    assert_string_equal(logs[0].text, "E 2:47 this depends on the character, so load the graph with its model\n");
    assert_int_equal(load(entry, (sinew_graph_context){.model = model}, &files, &logs[1], &graph),
                     SINEW_ERROR_UNSUPPORTED);
    assert_heard(&logs[1], "sinew_motion_tools()");
    assert_int_equal(logs[1].errors, 1);
    assert_int_equal(load(entry, (sinew_graph_context){.unplayed = true}, &files, &logs[2], &graph), SINEW_OK);
    assert_int_equal(sinew_graph_clip_count(graph), 0);
    sinew_graph_release(graph);
    assert_int_equal(
        load(entry, (sinew_graph_context){.model = model, .tools = sinew_motion_tools()}, &files, &logs[3], &graph),
        SINEW_OK);
    assert_near(slid(model, graph), 2, 1e-6);
    sinew_model_release(model);
}

TEST(text_from_memory_never_touches_the_file_system) {
    heard log = {0};
    sinew_graph *graph = NULL;
    assert_int_equal(
        load_graph("{'layers': [{'name': 'B'}], 'clips': '" SOURCE_DIR "/examples/arm.glb'}", NULL, &log, &graph, NULL),
        SINEW_ERROR_FILE);
    assert_heard(&log, "came from memory without a reader");
}

TEST(a_retargeted_clip_is_the_one_that_code_would_make) {
    sinew_model *bear = load_model(SOURCE_DIR "/examples/bear.glb");
    sinew_model *fox = load_model(SOURCE_DIR "/examples/character.glb");
    char *text =
        to_json("{'layers': [{'name': 'B'}], 'clips': [{'file': 'character.glb', 'clip': 'Wave', 'retarget': true}]}");
    sinew_json_document *document = NULL;
    assert_ok(sinew_json_parse(text, strlen(text), NULL, &document, &error));
    sinew_form form = {document, .name = SOURCE_DIR "/examples/bear.graph.json"};
    sinew_graph *graph =
        sinew_form_graph(&form, sinew_json_root(document),
                         SINEW_WITH(sinew_graph_context, .model = bear, .tools = sinew_motion_tools()));
    assert_int_equal(form.errors, 0);
    sinew_clip *expected = NULL;
    assert_ok(sinew_clip_retarget(
        sinew_model_clip(fox, sinew_model_find_clip(fox, "Wave", NULL)), sinew_model_rig(bear),
        SINEW_WITH(sinew_retarget_options, .from_model = fox, .to_model = bear), &expected, &error));
    sinew_curves *curves[2] = {0};
    assert_ok(sinew_curves_read(expected, &curves[0], &error));
    assert_ok(sinew_curves_read(sinew_graph_clip(graph, 0), &curves[1], &error));
    assert_true(sinew_curves_count(curves[0]) > 0 && sinew_curves_count(curves[0]) == sinew_curves_count(curves[1]));
    for (int i = 0; i < sinew_curves_count(curves[0]); i++) {
        const sinew_curve_desc *want = sinew_curves_get(curves[0], i);
        assert_int_equal(sinew_curves_get(curves[1], i)->value_count, want->value_count);
        assert_memory_equal(sinew_curves_get(curves[1], i)->values, want->values, want->value_count * sizeof(float));
    }
    sinew_curves_destroy(curves[0]);
    sinew_curves_destroy(curves[1]);
    sinew_clip_release(expected);
    sinew_graph_release(graph);
    sinew_json_destroy(document);
    free(text);
    sinew_model_release(fox);
    sinew_model_release(bear);
}

TEST(every_allocation_may_fail) {
    archive files = {
        .graph = to_json(
            "{'parameters': {'p': {'type': 'FLOAT'}}, 'clips': ['a.gltf', {'clip': 'Slide', 'name': 'Go', 'to': 1}],"
            " 'events': {'Go': [{'time': 0, 'endTime': 1, 'name': 'e', 'more': 1}]}, 'warps': [{'name': 'e'}],"
            " 'clipSets': {'s': {'Go': 'Walk'}}, 'layers': [{'name': 'B', 'targets': {'smile': 'p'}, 'states': ["
            "  {'name': 'G', 'tags': ['t'], 'states': [{'name': 'S', 'variations': ['Go']}]}]}]}")};
    sinew_model *model = make_model();
    sinew_status status = SINEW_ERROR_MEMORY;
    for (size_t fail_at = 1; status == SINEW_ERROR_MEMORY; fail_at++) {
        counted_memory memory = {.fail_at = fail_at};
        sinew_graph *graph = NULL;
        status = sinew_graph_load("a.graph.json",
                                  SINEW_WITH(sinew_graph_context, .model = model, .tools = sinew_motion_tools()),
                                  SINEW_WITH(sinew_text_options, .reader = {read_file, NULL, &files},
                                             .allocator = counted_allocator(&memory)),
                                  &graph, NULL);
        assert_int_equal(sinew_graph_clip_count(graph), status == SINEW_OK ? 2 : 0);
        sinew_graph_release(graph);
        assert_int_equal(memory.live_blocks, 0);
    }
    assert_int_equal(status, SINEW_OK);
    sinew_model_release(model);
    free(files.graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(plain_clips_need_neither_a_model_nor_tools),
                                       cmocka_unit_test(edits_say_what_they_lack),
                                       cmocka_unit_test(text_from_memory_never_touches_the_file_system),
                                       cmocka_unit_test(a_retargeted_clip_is_the_one_that_code_would_make),
                                       cmocka_unit_test(every_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
