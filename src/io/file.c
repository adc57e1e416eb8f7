#include "io/file.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/system.h"

#include <errno.h>
#include <string.h>

#define MEBIBYTES(count) ((size_t)(count) << 20)

sinew_status sn_files_make(const sinew_file_reader *reader, const sinew_allocator *allocator,
                           const sinew_limits *limits, sn_files *files, sinew_error *error) {
    SN_TRY(sn_check_allocator(allocator, error));
    sinew_limits given;
    SN_TRY(SN_READ_OPTIONS(&given, limits, error));
    if (given.nodes < 0 || given.depth < 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a limit is negative");
    *files = (sn_files){.reader = *reader, .allocator = *allocator};
    files->limits = (sinew_limits){
        .size = sizeof given,
        .file_bytes = given.file_bytes ? given.file_bytes : MEBIBYTES(1024),
        .memory_bytes = given.memory_bytes ? given.memory_bytes : MEBIBYTES(1024),
        .image_bytes = given.image_bytes ? given.image_bytes : MEBIBYTES(256),
        .keys = given.keys ? given.keys : 100000000,
        .nodes = given.nodes ? given.nodes : 1000000,
        .depth = given.depth ? given.depth : 200,
    };
    return SINEW_OK;
}

sinew_status sn_fail_past_limit(const char *what, const sinew_limits *limits, sn_limit limit, sinew_error *error) {
    static const char *const names[] = {"file size", "memory", "image size", "key", "node", "depth"};
    const size_t values[] = {limits->file_bytes, limits->memory_bytes,  limits->image_bytes,
                             limits->keys,       (size_t)limits->nodes, (size_t)limits->depth};
    const bool bytes = limit <= SN_LIMIT_IMAGE;
    const bool mebibytes = bytes && values[limit] % MEBIBYTES(1) == 0;
    return sn_fail(error, SINEW_ERROR_LIMIT, "%s is past the %s limit of %zu%s", what, names[limit],
                   mebibytes ? values[limit] / MEBIBYTES(1) : values[limit],
                   mebibytes ? " MiB"
                   : bytes   ? " bytes"
                             : "");
}

sinew_status sn_file_check_size(const sn_files *files, uint64_t size, sinew_error *error) {
    if (size > files->limits.file_bytes)
        return sn_fail_past_limit("the file", &files->limits, SN_LIMIT_FILE, error);
    return SINEW_OK;
}

static sinew_status read_from_host(const sn_files *files, const char *path, sn_bytes *bytes, sinew_error *error) {
    sinew_error reason = {SINEW_OK, ""};
    const void *data = NULL;
    size_t size = 0;
    const sinew_status status = files->reader.read(files->reader.user, path, &data, &size, &reason);
    reason.message[sizeof reason.message - 1] = '\0';
    if (status != SINEW_OK)
        return sn_fail(error, status, "%s", reason.message[0] ? reason.message : "the host's reader failed");
    if (size && !data)
        return sn_fail_null(error, "the data from the host's reader");
    *bytes = (sn_bytes){data, size};
    return sn_file_check_size(files, size, error);
}

static sinew_status read_stream(const sn_files *files, FILE *stream, uint64_t size, sn_bytes *bytes,
                                sinew_error *error) {
    SN_TRY(sn_file_check_size(files, size, error));
    unsigned char *data = sn_allocate_raw(&files->allocator, (size_t)SN_MIN(size + SN_PADDING, SIZE_MAX), 1);
    if (!data)
        return sn_fail_memory(error);
    *bytes = (sn_bytes){data, fread(data, 1, (size_t)size, stream)};
    return ferror(stream) ? sn_fail(error, SINEW_ERROR_FILE, "%s", strerror(errno)) : SINEW_OK;
}

static sinew_status read_from_system(const sn_files *files, const char *path, sn_bytes *bytes, sinew_error *error) {
    FILE *stream = NULL;
    uint64_t size = 0;
    SN_TRY(sn_system_open(path, &stream, &size, error));
    const sinew_status status = read_stream(files, stream, size, bytes, error);
    fclose(stream);
    return status;
}

sinew_status sn_file_read(const sn_files *files, const char *path, sn_bytes *bytes, sinew_error *error) {
    sn_bytes read = {0};
    const sinew_status status = (files->reader.read ? read_from_host : read_from_system)(files, path, &read, error);
    if (status == SINEW_OK) {
        *bytes = read;
        return SINEW_OK;
    }
    sn_file_release(files, read);
    sn_error_prefix(error, "cannot read \"%s\"", path);
    return status;
}

void sn_file_release(const sn_files *files, sn_bytes bytes) {
    if (!files->reader.read)
        sn_free(&files->allocator, bytes.data);
    else if (files->reader.release && bytes.data)
        files->reader.release(files->reader.user, bytes.data, bytes.size);
}
