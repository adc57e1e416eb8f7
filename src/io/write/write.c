/* The public calls, which run the stages and wrap the result as a GLB. */
#include "io/write/writer.h"

enum {
    GLB_HEADER = 12,
    CHUNK_HEADER = 8
};

/* What sinew_model_write_memory() hands out is `bytes`. */
typedef struct written {
    sinew_allocator allocator;
    size_t size;
    _Alignas(16) unsigned char bytes[];
} written;

static sinew_status check_attachment(const sinew_write_attachment *attachment, const sinew_rig *host,
                                     sinew_error *error) {
    if (!attachment->model || !attachment->link)
        return sn_fail_null(error, attachment->model ? "its link" : "its model");
    const sinew_rig *rig = sinew_model_rig(attachment->model);
    bool fits = sinew_attachment_pose(attachment->link)->rig == rig &&
                sinew_attachment_anchor(attachment->link, NULL) < sinew_rig_node_count(host);
    for (int i = 0; fits && i < sinew_rig_node_count(rig); i++)
        fits = sinew_attachment_leader(attachment->link, i) < sinew_rig_node_count(host);
    for (int i = 0; fits && i < sinew_rig_value_count(rig); i++)
        fits = sinew_attachment_weight_leader(attachment->link, i) < sinew_rig_value_count(host);
    if (!fits)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "its link was made for other rigs than those of the two models");
    SN_TRY(sn_check_array("toggle_times", attachment->toggle_times, attachment->toggle_count, error));
    SN_TRY(sn_check_floats("toggle_times", attachment->toggle_times, (size_t)attachment->toggle_count, error));
    for (int i = 0; i < attachment->toggle_count; i++)
        if (attachment->toggle_times[i] < (i ? attachment->toggle_times[i - 1] : 0))
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "toggle_times[%d] is below 0, or below the one before", i);
    return SINEW_OK;
}

static sinew_status read_options(sn_writer *writer, const sinew_model *model, const sinew_write_options *given,
                                 sinew_error *error) {
    sinew_write_options *options = &writer->options;
    SN_TRY(SN_READ_OPTIONS(options, given, error));
    SN_TRY(sn_check_array("clips", options->clips, options->clip_count, error));
    SN_TRY(sn_check_array("attachments", options->attachments, options->attachment_count, error));
    for (int i = 0; i < options->clip_count; i++)
        if (!options->clips[i])
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "clip %d is NULL", i);
    writer->members = SN_TAKE(&writer->arena, sn_write_member, (size_t)options->attachment_count + 1);
    if (!writer->members)
        return sn_fail_memory(error);
    writer->members[writer->member_count++].given = (sinew_write_attachment){.model = model, .source = options->source};
    for (int i = 0; i < options->attachment_count; i++) {
        sinew_write_attachment *attachment = &writer->members[writer->member_count++].given;
        SN_TRY(SN_READ_ELEMENT(attachment, options->attachments, i, error));
        SN_TRY_AT(check_attachment(attachment, sinew_model_rig(model), error), error, "attachment %d", i);
    }
    return SINEW_OK;
}

static size_t file_size(const sn_writer *writer) {
    return GLB_HEADER + CHUNK_HEADER + sn_align(writer->document.length, 4) +
           (writer->binary_size ? CHUNK_HEADER + writer->binary_size : 0);
}

static bool compose(sn_writer *writer, const sinew_model *model, const sinew_write_options *options) {
    static void (*const stages[])(sn_writer *) = {sn_write_start_carrying, sn_write_lay_out, sn_write_find_pointers,
                                                  sn_write_materials,      sn_write_meshes,  sn_write_nodes,
                                                  sn_write_animations,     sn_write_document};
    const sinew_allocator allocator = *sinew_rig_allocator(sinew_model_rig(model));
    const sinew_json_writer empty = {.allocator = allocator, .limit = SN_WRITE_MAX_BYTES, .compact = true};
    *writer = (sn_writer){.allocator = allocator, .arena = sn_arena_make(&allocator), .document = empty};
    if (read_options(writer, model, options, &writer->failure) != SINEW_OK)
        return false;
    for (int i = 0; i < SN_LIST_COUNT; i++) {
        writer->lists[i] = empty;
        sinew_json_write_open(&writer->lists[i], NULL, '[');
    }
    for (int i = 0; i < writer->member_count && sn_write_ok(writer); i++) {
        writer->members[i].rig = sinew_model_rig(writer->members[i].given.model);
        sn_write_read_source(writer, &writer->members[i]);
    }
    for (int i = 0; i < SN_COUNT_OF(stages) && sn_write_ok(writer); i++)
        stages[i](writer);
    return sn_write_fits(writer, file_size(writer));
}

static void emit(sn_writer *writer, sinew_sink sink, const void *bytes, size_t size) {
    if (!size || !sn_write_ok(writer))
        return;
    sinew_error reason;
    sn_error_set(&reason, SINEW_ERROR_FILE, "the sink refused the file's bytes");
    sn_write_adopt(writer, sink.write(sink.user, bytes, size, &reason), &reason);
}

static void emit_length(sn_writer *writer, sinew_sink sink, size_t length) {
    const uint8_t bytes[] = {(uint8_t)length, (uint8_t)(length >> 8), (uint8_t)(length >> 16), (uint8_t)(length >> 24)};
    emit(writer, sink, bytes, sizeof bytes);
}

static void emit_padded(sn_writer *writer, sinew_sink sink, const void *bytes, size_t size, const char *padding) {
    emit(writer, sink, bytes, size);
    emit(writer, sink, padding, sn_align(size, 4) - size);
}

static void emit_file(sn_writer *writer, sinew_sink sink) {
    emit(writer, sink, "glTF\2\0\0\0", 8);
    emit_length(writer, sink, file_size(writer));
    emit_length(writer, sink, sn_align(writer->document.length, 4));
    emit(writer, sink, "JSON", 4);
    emit_padded(writer, sink, writer->document.text, writer->document.length, "   ");
    if (!writer->binary_size)
        return;
    emit_length(writer, sink, writer->binary_size);
    emit(writer, sink, "BIN", 4);
    for (int i = 0; i < writer->piece_count; i++)
        emit_padded(writer, sink, writer->pieces[i].data, writer->pieces[i].size, "\0\0");
}

static sinew_status finish(sn_writer *writer, sinew_error *error) {
    if (writer->failure.status == SINEW_OK && writer->arena.failed)
        (void)sn_fail_memory(&writer->failure);
    for (int i = 0; i < writer->member_count; i++)
        sinew_json_destroy(writer->members[i].source.document);
    for (int i = 0; i < SN_LIST_COUNT; i++)
        sinew_json_writer_free(&writer->lists[i]);
    sinew_json_writer_free(&writer->document);
    sn_arena_free(&writer->arena);
    if (error && writer->failure.status != SINEW_OK)
        *error = writer->failure;
    return writer->failure.status;
}

sinew_status sinew_model_write(const sinew_model *model, const sinew_write_options *options, sinew_sink sink,
                               sinew_error *error) {
    if (!model || !sink.write)
        return sn_fail_null(error, model ? "the sink's function" : "model");
    sn_writer writer;
    if (compose(&writer, model, options))
        emit_file(&writer, sink);
    return finish(&writer, error);
}

static sinew_status append(void *user, const void *bytes, size_t size, sinew_error *error) {
    written *file = user;
    (void)error;
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
    return SINEW_OK;
}

sinew_status sinew_model_write_memory(const sinew_model *model, const sinew_write_options *options, void **bytes,
                                      size_t *byte_count, sinew_error *error) {
    if (!model || !bytes || !byte_count)
        return sn_fail_null(error, !model ? "model" : !bytes ? "bytes" : "byte_count");
    sn_writer writer;
    if (!compose(&writer, model, options))
        return finish(&writer, error);
    written *file = sn_allocate_raw(&writer.allocator, 1, sizeof *file + file_size(&writer));
    writer.arena.failed = !file;
    if (file) {
        file->allocator = writer.allocator;
        file->size = 0;
        emit_file(&writer, (sinew_sink){append, file});
        *bytes = file->bytes;
        *byte_count = file->size;
    }
    return finish(&writer, error);
}

void sinew_written_free(void *bytes) {
    const written *file = bytes ? (const void *)((unsigned char *)bytes - offsetof(written, bytes)) : NULL;
    if (file)
        sn_free(&file->allocator, file);
}
