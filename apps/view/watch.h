/* Notices when files change. All zero watches nothing. */
#ifndef SINEW_VIEW_WATCH_H
#define SINEW_VIEW_WATCH_H

#include <stdbool.h>

typedef struct watch {
    struct watched_file *files;
    int count;
    bool stirring; /* the last look found a change */
} watch;

/* Does nothing for NULL, or for a file that it already watches. The file need not exist. */
void watch_add(watch *self, const char *path);
void watch_clear(watch *self);
/* True once files have changed and then stayed the same for one look, so that a save in progress is left alone. */
bool watch_look(watch *self);

#endif
