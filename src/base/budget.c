#include "base/budget.h"

#include "base/error.h"

#define MEBIBYTES(count) ((size_t)(count) << 20)

sinew_status sn_read_limits(sinew_limits *copy, const sinew_limits *limits, sinew_error *error) {
    sinew_limits given;
    SN_TRY(SN_READ_OPTIONS(&given, limits, error));
    if (given.nodes < 0 || given.depth < 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a limit is negative");
    *copy = (sinew_limits){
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
