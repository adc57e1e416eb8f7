#include "cli/bake.h"

#include <sinew/io.h>

#include <stdlib.h>

/* The text is copied into the result, so what only the importer would put up with is written out afresh. */
static sinew_status parse(const void *text, size_t size, sinew_json_document **document, sinew_error *error) {
    if (sinew_json_parse(text, size, NULL, document, NULL) == SINEW_OK)
        return SINEW_OK;
    sinew_json_document *loose = NULL;
    TAKE_TRY(
        sinew_json_parse(text, size, SINEW_WITH(sinew_json_options, .lenient = true, .repair = true), &loose, error));
    json_writer clean = {0};
    json_value(&clean, NULL, sinew_json_root(loose));
    sinew_json_destroy(loose);
    const sinew_status status =
        clean.failed ? take_fail_memory(error) : sinew_json_parse(clean.text, clean.length, NULL, document, error);
    json_free(&clean);
    return status;
}

static sinew_status read_json(bake_source *source, const void *text, size_t size, sinew_error *error) {
    TAKE_TRY(parse(text, size, &source->document, error));
    source->root = sinew_json_root(source->document);
    source->buffer_count = sinew_json_count(sinew_json_get(source->root, "buffers"));
    source->image_count = sinew_json_count(sinew_json_get(source->root, "images"));
    source->buffers = calloc((size_t)source->buffer_count + (size_t)source->image_count + 1, sizeof(bake_bytes));
    source->changed = calloc((size_t)sinew_json_count(sinew_json_get(source->root, "accessors")) + 1, sizeof(bool));
    if (!source->buffers || !source->changed)
        return take_fail_memory(error);
    source->images = source->buffers + source->buffer_count;
    return SINEW_OK;
}

static sinew_status take_piece(void *user, sinew_piece piece, int index, const void *bytes, size_t size,
                               sinew_error *error) {
    bake_source *source = user;
    if (piece == SINEW_PIECE_JSON)
        return read_json(source, bytes, size, error);
    bake_bytes *copy = piece == SINEW_PIECE_BUFFER ? &source->buffers[index] : &source->images[index];
    bake_append(copy, bytes, size);
    return copy->status == SINEW_OK ? SINEW_OK : take_fail_memory(error);
}

int bake_source_read(const char *path, bool allow_outside, bake_source *source) {
    const sinew_load_options options = {.size = sizeof options, .allow_outside = allow_outside};
    sinew_error error;
    return cli_check(sinew_gltf_unpack(path, &options, take_piece, source, &error), &error);
}

void bake_source_free(bake_source *source) {
    for (int i = 0; source->buffers && i < source->buffer_count + source->image_count; i++)
        free(source->buffers[i].data);
    free(source->buffers);
    free(source->changed);
    sinew_json_destroy(source->document);
}
