/* All that the loaders ask of the operating system. Paths are UTF-8. */
#ifndef SINEW_IO_SYSTEM_H
#define SINEW_IO_SYSTEM_H

#include <sinew/base.h>

#include <stdio.h>

/* Opens a regular file for reading. Pipes and devices are refused, as they may block or never end. */
sinew_status sn_system_open(const char *path, FILE **stream, uint64_t *size, sinew_error *error);

/* Whether `path` lies in or below `folder` once links are followed. An error if either does not exist. */
sinew_status sn_system_contains(const char *folder, const char *path, bool *inside, sinew_error *error);

/* The length of the part of a path that is its folder, with the last separator. */
size_t sn_system_folder_length(const char *path);

#endif
