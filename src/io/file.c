#include "io/file.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/system.h"

#include <errno.h>
#include <string.h>

sinew_status sn_files_make(const sinew_file_reader *reader, const sinew_allocator *allocator,
                           const sinew_limits *limits, sn_files *files, sinew_error *error) {
    SN_TRY(sn_check_allocator(allocator, error));
    *files = (sn_files){.reader = *reader, .allocator = *allocator};
    return sn_read_limits(&files->limits, limits, error);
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
