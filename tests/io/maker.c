#include "io/maker.h"

#include "base/names.h"

#include <stdio.h>

static char *extend(text *to, size_t size) {
    if (!to->bytes || to->size + size + 1 > to->capacity) {
        to->capacity = 2 * (to->size + size + 1);
        char *larger = realloc(to->bytes, to->capacity);
        if (!larger)
            abort();
        to->bytes = larger;
    }
    to->size += size;
    to->bytes[to->size] = '\0';
    return to->bytes + to->size - size;
}

void append_bytes(text *to, const void *bytes, size_t size) {
    if (size)
        memcpy(extend(to, size), bytes, size);
}

static SN_PRINTF(2, 0) void append_list(text *to, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, again); // NOLINT(clang-analyzer-valist.Uninitialized)
    va_end(again);
    char *added = extend(to, size);
    vsnprintf(added, size + 1, format, arguments);
    while ((added = strchr(added, '\'')) != NULL)
        *added = '"';
}

void append(text *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_list(to, format, arguments);
    va_end(arguments);
}

int add_view(maker *m, const void *bytes, size_t size, const char *fields) {
    append(&m->views, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}", m->view_count ? "," : "", m->binary.size,
           size, fields);
    append_bytes(&m->binary, bytes, size);
    append_bytes(&m->binary, "\0\0\0", (0 - size) % 4);
    return m->view_count++;
}

int add_accessor(maker *m, const char *format, ...) {
    append(&m->accessors, "%s{", m->accessor_count ? "," : "");
    va_list arguments;
    va_start(arguments, format);
    append_list(&m->accessors, format, arguments);
    va_end(arguments);
    append(&m->accessors, "}");
    return m->accessor_count++;
}

int add_data(maker *m, const char *type, int component, const void *bytes, size_t size, const char *fields) {
    const size_t width = *type == 'S' ? 1 : *type == 'M' ? 16 : (size_t)(type[3] - '0');
    const size_t count = size / width / (component < 5122 ? 1 : component < 5124 ? 2 : 4);
    return add_accessor(m, "'bufferView':%d,'type':'%s','componentType':%d,'count':%zu%s", add_view(m, bytes, size, ""),
                        type, component, count, fields);
}

void keep_as_seed(text file) {
    const char *folder = getenv("SINEW_FUZZ_SEEDS");
    if (!folder || file.size > 16384)
        return;
    char path[1024];
    snprintf(path, sizeof path, "%s/%016llx", folder, (unsigned long long)sn_hash(0, file.bytes, file.size));
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    fwrite(file.bytes, 1, file.size, stream);
    fclose(stream);
}

text make_glb(maker *m, const char *members) {
    text json = {0};
    append(&json, "{'asset':{'version':'2.0'}");
    if (m->view_count)
        append(&json, ",'buffers':[{'byteLength':%zu}],'bufferViews':[%s]", m->binary.size, m->views.bytes);
    if (m->accessor_count)
        append(&json, ",'accessors':[%s]", m->accessors.bytes);
    append(&json, "%s%s}", *members ? "," : "", members);
    append_bytes(&json, "   ", (0 - json.size) % 4);
    text glb = {0};
    const uint32_t total = (uint32_t)(28 + json.size + m->binary.size);
    append_bytes(&glb, ARRAY(uint32_t, 0x46546c67, 2, total, (uint32_t)json.size, 0x4e4f534a));
    append_bytes(&glb, json.bytes, json.size);
    append_bytes(&glb, ARRAY(uint32_t, (uint32_t)m->binary.size, 0x004e4942));
    append_bytes(&glb, m->binary.bytes, m->binary.size);
    free(json.bytes);
    free(m->binary.bytes);
    free(m->views.bytes);
    free(m->accessors.bytes);
    *m = (maker){.options = m->options};
    keep_as_seed(glb);
    return glb;
}

static void record(void *user, const sinew_problem *problem) {
    maker *m = user;
    const size_t used = strlen(m->warnings);
    assert_int_equal(problem->severity, SINEW_SEVERITY_WARNING);
    snprintf(m->warnings + used, sizeof m->warnings - used, "%s\n", problem->message);
    m->warning_count++;
}

const sinew_load_options *options_of(maker *m) {
    m->warning_count = 0;
    m->warnings[0] = '\0';
    m->options.size = sizeof m->options;
    m->options.reporter = (sinew_reporter){record, m};
    return &m->options;
}

void assert_warned(const maker *m, const char *warning) {
    if (m->warning_count != (warning != NULL) || (warning && !strstr(m->warnings, warning)))
        fail_msg("expected the warning \"%s\", but got \"%s\"", warning ? warning : "", m->warnings);
}

sinew_model *load(maker *m, const char *members, const char *warning) {
    const text glb = make_glb(m, members);
    sinew_model *model = NULL;
    assert_ok(sinew_model_load_memory(glb.bytes, glb.size, options_of(m), &model, &error));
    free(glb.bytes);
    assert_warned(m, warning);
    return model;
}

void assert_refused(maker *m, const char *members, sinew_status status, const char *words) {
    const text glb = make_glb(m, members);
    sinew_model *model = NULL;
    sinew_error error = {SINEW_OK, "it was accepted"};
    const sinew_status got = sinew_model_load_memory(glb.bytes, glb.size, options_of(m), &model, &error);
    free(glb.bytes);
    if (got != status || error.status != status || model || !strstr(error.message, words))
        fail_msg("expected status %d and \"%s\", but got %d and \"%s\"", status, words, got, error.message);
}

const sinew_mesh_desc *mesh_of(const sinew_model *model, int part) {
    assert_in_range(part + 1, 1, sinew_model_part_count(model));
    return sinew_mesh_data(sinew_model_part(model, part)->mesh);
}

sinew_animator *play(const sinew_model *model, int clip, double time) {
    sinew_animator *animator = NULL;
    assert_ok(sinew_animator_create(model, NULL, &animator, &error));
    assert_ok(sinew_layer_play_clip(animator, 0, clip, SINEW_PLAYBACK_ONCE_FORWARD, 1, NULL, &error));
    assert_ok(sinew_animator_update(animator, time, &error));
    return animator;
}

sinew_status load_counted(const void *bytes, size_t size, counted_memory *memory) {
    void *copy = size ? malloc(size) : NULL;
    sinew_model *model = NULL;
    sinew_error error = {SINEW_OK, ""};
    const sinew_status status =
        sinew_model_load_memory(copy ? memcpy(copy, bytes, size) : NULL, size,
                                SINEW_WITH(sinew_load_options, .allocator = counted_allocator(memory)), &model, &error);
    free(copy);
    assert_int_equal(error.status, status);
    assert_int_equal(model != NULL, status == SINEW_OK);
    assert_int_equal(!error.message[0], status == SINEW_OK);
    sinew_model_release(model);
    assert_int_equal(memory->live_bytes, 0);
    return status;
}

static void *metered_allocate(void *user, size_t size) {
    meter *memory = user;
    memory->live += size;
    memory->total += size;
    memory->peak = SN_MAX(memory->peak, memory->live);
    return malloc(size);
}

static void metered_release(void *user, void *block, size_t size) {
    ((meter *)user)->live -= size;
    free(block);
}

maker metered(meter *memory) {
    return (maker){.options.allocator = {metered_allocate, metered_release, memory}};
}
