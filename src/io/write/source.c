/* Reads the glTF file that a model came from, and finds things in it. Nothing in it is trusted. */
#include "io/write/writer.h"

#include <math.h>

typedef struct reading {
    sn_writer *writer;
    sn_write_source *source;
    const sinew_limits *limits;
} reading;

const sinew_json *sn_source_list(const sn_write_source *source, const char *list) {
    const int number = sn_names_find(&source->list_names, list);
    return number < 0 ? NULL : source->lists[number];
}

int sn_source_index(const sn_write_source *source, const sinew_json *object, const char *key, const char *list) {
    const double index = sinew_json_number(key ? sinew_json_get(object, key) : object, -1);
    const bool exists = index >= 0 && index < sinew_json_count(sn_source_list(source, list)) && index == floor(index);
    return exists ? (int)index : -1;
}

const sinew_json *sn_source_item(const sn_write_source *source, const sinew_json *object, const char *key,
                                 const char *list) {
    return sinew_json_at(sn_source_list(source, list), sn_source_index(source, object, key, list));
}

sn_bytes sn_source_range(const sn_write_source *source, const sinew_json *range) {
    const int buffer = sn_source_index(source, range, "buffer", "buffers");
    const double offset = sinew_json_number(sinew_json_get(range, "byteOffset"), 0);
    const double length = sinew_json_number(sinew_json_get(range, "byteLength"), -1);
    const sn_bytes whole = buffer < 0 ? (sn_bytes){0} : source->buffers[buffer];
    if (!whole.data || offset < 0 || length < 0 || offset + length > (double)whole.size)
        return (sn_bytes){0};
    return (sn_bytes){whole.data + (size_t)offset, (size_t)length};
}

const sinew_json *sn_source_node(const sn_writer *writer, const sn_write_node *node) {
    const sn_write_member *model = writer->members;
    return node->member == model ? sinew_json_at(sn_source_list(&model->source, "nodes"), node->origin) : NULL;
}

static void index_lists(sn_write_source *source, sn_arena *arena) {
    source->lists = SN_TAKE(arena, const sinew_json *, sinew_json_count(source->root));
    for (int i = 0; source->lists && sinew_json_key(source->root, i); i++) {
        const sinew_json *value = sinew_json_at(source->root, i);
        const int number = sn_names_add(&source->list_names, arena, sinew_json_string(sinew_json_key(source->root, i)));
        if (number >= 0)
            source->lists[number] = sinew_json_type_of(value) == SINEW_JSON_ARRAY ? value : NULL;
    }
}

static sinew_status read_json(const reading *work, const void *text, size_t size, sinew_error *error) {
    sn_write_source *source = work->source;
    sn_arena *arena = &work->writer->arena;
    const sinew_json_options options = {.size = sizeof options,
                                        .lenient = true,
                                        .repair = true,
                                        .limits = work->limits,
                                        .allocator = work->writer->allocator};
    SN_TRY(sinew_json_parse(text, size, &options, &source->document, error));
    source->root = sinew_json_root(source->document);
    index_lists(source, arena);
    source->buffers = SN_TAKE(arena, sn_bytes, sinew_json_count(sn_source_list(source, "buffers")));
    source->images = SN_TAKE(arena, sn_bytes, sinew_json_count(sn_source_list(source, "images")));
    source->lost_images = SN_TAKE(arena, bool, sinew_json_count(sn_source_list(source, "images")));
    return arena->failed ? sn_fail_memory(error) : SINEW_OK;
}

static sinew_status take_piece(void *user, sinew_piece piece, int index, const void *bytes, size_t size,
                               sinew_error *error) {
    const reading *work = user;
    if (piece == SINEW_PIECE_JSON)
        return read_json(work, bytes, size, error);
    sn_bytes *copy = piece == SINEW_PIECE_BUFFER ? &work->source->buffers[index] : &work->source->images[index];
    *copy = (sn_bytes){sn_arena_copy(&work->writer->arena, bytes, size, 1), size};
    return work->writer->arena.failed ? sn_fail_memory(error) : SINEW_OK;
}

static sinew_status unpack(sn_writer *writer, sn_write_member *member, sinew_error *error) {
    sinew_load_options given;
    SN_TRY(SN_READ_OPTIONS(&given, writer->options.source_options, error));
    const sinew_load_options options = {.size = sizeof options,
                                        .allow_outside = given.allow_outside,
                                        .limits = given.limits,
                                        .reader = given.reader,
                                        .allocator = writer->allocator};
    sn_files files;
    sn_bytes file;
    SN_TRY(sn_files_make(&options.reader, &options.allocator, options.limits, &files, error));
    SN_TRY(sn_file_read(&files, member->given.source, &file, error));
    const sinew_format format = sinew_format_of(file.data, file.size);
    sn_file_release(&files, file);
    reading work = {writer, &member->source, options.limits};
    return format == SINEW_FORMAT_GLTF ? sinew_gltf_unpack(member->given.source, &options, take_piece, &work, error)
                                       : SINEW_OK;
}

/* A model that was loaded without its meshes has no materials. */
static bool matches(const sn_write_member *member) {
    const sn_write_source *source = &member->source;
    const int materials = sinew_model_material_count(member->given.model);
    return sinew_json_count(sn_source_list(source, "nodes")) == sinew_rig_node_count(member->rig) &&
           sinew_json_count(sn_source_list(source, "skins")) == sinew_model_skin_count(member->given.model) &&
           (!materials || sinew_json_count(sn_source_list(source, "materials")) == materials);
}

bool sn_write_read_source(sn_writer *writer, sn_write_member *member) {
    sinew_error error;
    if (member->given.source && sn_write_adopt(writer, unpack(writer, member, &error), &error) && member->source.root &&
        !matches(member))
        sn_write_fail(
            writer, SINEW_ERROR_ARGUMENT,
            "%s is not the file that the model came from, or has changed: its nodes, skins or materials differ",
            member->given.source);
    return sn_write_ok(writer);
}
