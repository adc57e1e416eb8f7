/* The cache lines of a body that a quiet update reads. A crowd fetches them ahead, as they are seldom in the cache. */
#ifndef SINEW_ANIMATOR_HOT_LINES_H
#define SINEW_ANIMATOR_HOT_LINES_H

#include "base/compiler.h"

enum {
    SN_MOST_HOT_LINES = 32
};

typedef struct sn_hot_lines {
    int coasting, advancing, posing;     /* how many of the first lines each reads */
    uint32_t offsets[SN_MOST_HOT_LINES]; /* from the body's start */
} sn_hot_lines;

struct sn_definition;
/* For a definition whose state is laid out. */
void sn_find_hot_lines(struct sn_definition *definition);

SN_INLINE void sn_fetch_hot_lines(const sn_hot_lines *lines, int count, const void *body_start) {
    for (const uint32_t *offset = lines->offsets; offset < lines->offsets + count; offset += 2) {
        SN_PREFETCH((const char *)body_start + offset[0]);
        SN_PREFETCH((const char *)body_start + offset[1]);
    }
}

#endif
