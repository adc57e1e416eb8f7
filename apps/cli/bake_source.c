#include "cli/bake.h"

#include <sinew/io.h>

#include <stdlib.h>

static sinew_status read_json(bake_source *source, const void *text, size_t size, sinew_error *error) {
    const sinew_status status = sinew_json_parse(text, size, NULL, &source->document, error);
    if (status != SINEW_OK)
        return status;
    source->root = sinew_json_root(source->document);
    source->buffer_count = sinew_json_count(sinew_json_get(source->root, "buffers"));
    source->image_count = sinew_json_count(sinew_json_get(source->root, "images"));
    source->buffers = calloc((size_t)source->buffer_count + (size_t)source->image_count + 1, sizeof(bake_bytes));
    if (!source->buffers)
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
    sinew_json_destroy(source->document);
}
