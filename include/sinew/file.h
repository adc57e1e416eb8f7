/** @file
 * What every loader shares: where files come from, and how much they may ask for.
 */
#ifndef SINEW_FILE_H
#define SINEW_FILE_H

#include <sinew/base.h>

SINEW_BEGIN

/** The host's files, such as an archive. All zero means the file system, with UTF-8 paths on Windows too. */
typedef struct sinew_file_reader {
    /** Lends a whole file. On failure it may put the reason in `error->message`; `error` is never NULL. */
    sinew_status (*read)(void *user, const char *path, const void **bytes, size_t *byte_count, sinew_error *error);
    /** Takes back what `read` lent, before the load returns. May be NULL. */
    void (*release)(void *user, const void *bytes, size_t byte_count);
    void *user;
} sinew_file_reader;

/** Past one of these a load stops with SINEW_ERROR_LIMIT, and the message says which. Zero means the default. */
typedef struct sinew_limits {
    size_t size;
    size_t file_bytes;   /**< of each file read; 1 GiB */
    size_t memory_bytes; /**< of everything that one load builds, counting shared data at each use; 1 GiB */
    size_t image_bytes;  /**< of each image, still encoded; 256 MiB */
    size_t keys;         /**< of all the curves of a model together; 100 million */
    int nodes;           /**< 1 million */
    int depth;           /**< of arrays and objects inside each other; 200 */
} sinew_limits;

SINEW_END

#endif
