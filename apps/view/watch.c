#define _POSIX_C_SOURCE 200809L

#include "view/watch.h"

#include "view/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* All zero for a missing file. */
typedef struct stamp {
    long long inode, size, seconds, nanoseconds;
} stamp;

struct watched_file {
    char *path;
    stamp seen;
};

static stamp stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (stamp){0};
    stamp result = {(long long)status.st_ino, status.st_size, status.st_mtime, 0};
#if !defined(_WIN32) && !defined(__APPLE__)
    result.nanoseconds = status.st_mtim.tv_nsec;
#endif
    return result;
}

void watch_add(watch *self, const char *path) {
    if (!path)
        return;
    for (int i = 0; i < self->count; i++)
        if (strcmp(self->files[i].path, path) == 0)
            return;
    self->files = view_resize(self->files, self->count + 1, sizeof *self->files);
    self->files[self->count++] = (struct watched_file){view_copy_text(path), stamp_of(path)};
}

void watch_clear(watch *self) {
    for (int i = 0; i < self->count; i++)
        free(self->files[i].path);
    free(self->files);
    *self = (watch){0};
}

bool watch_look(watch *self) {
    const bool was_stirring = self->stirring;
    self->stirring = false;
    for (int i = 0; i < self->count; i++) {
        const stamp now = stamp_of(self->files[i].path);
        if (memcmp(&now, &self->files[i].seen, sizeof now) != 0)
            self->stirring = true;
        self->files[i].seen = now;
    }
    return was_stirring && !self->stirring;
}
