/* Whole files, from the host's reader or the file system. */
#ifndef SINEW_IO_FILE_H
#define SINEW_IO_FILE_H

#include "base/budget.h"

enum {
    SN_PADDING = 8 /* NULs after a text let its parser read whole words, and never check for the end */
};

typedef struct sn_bytes {
    const unsigned char *data;
    size_t size;
} sn_bytes;

/* Where one load gets its files and its memory, and how much of each. */
typedef struct sn_files {
    sinew_file_reader reader;
    sinew_allocator allocator;
    sinew_limits limits; /* with every default filled in */
} sn_files;

/* Checks the caller's options. `limits` may be NULL. */
sinew_status sn_files_make(const sinew_file_reader *reader, const sinew_allocator *allocator,
                           const sinew_limits *limits, sn_files *files, sinew_error *error);

sinew_status sn_file_check_size(const sn_files *files, uint64_t size, sinew_error *error);
/* Without a host's reader, the bytes may be changed and are followed by SN_PADDING more. The error names the path. */
sinew_status sn_file_read(const sn_files *files, const char *path, sn_bytes *bytes, sinew_error *error);
/* Does nothing for bytes that are all zero. */
void sn_file_release(const sn_files *files, sn_bytes bytes);

#endif
