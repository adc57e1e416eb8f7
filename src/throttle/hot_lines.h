/*
 * The cache lines of a body that a quiet advance reads. Between throttled members there is too little work to hide a
 * miss behind, so all are fetched ahead, where a plain crowd fetches only the first few.
 */
#ifndef SINEW_THROTTLE_HOT_LINES_H
#define SINEW_THROTTLE_HOT_LINES_H

#include "animator/animator.h"

enum {
    SN_MOST_HOT_LINES = 24
};

typedef struct sn_hot_lines {
    int count;
    uint32_t offsets[SN_MOST_HOT_LINES]; /* from the body's start. Any body of the definition has the same */
} sn_hot_lines;

void sn_find_hot_lines(sn_hot_lines *lines, const sn_body *body);

SN_INLINE void sn_fetch_hot_lines(const sn_hot_lines *lines, const sn_body *body) {
    const char *start = (const char *)body->masks;
    for (int i = 0; i < lines->count; i += 4) {
        SN_PREFETCH(start + lines->offsets[i]);
        SN_PREFETCH(start + lines->offsets[i + 1]);
        SN_PREFETCH(start + lines->offsets[i + 2]);
        SN_PREFETCH(start + lines->offsets[i + 3]);
    }
}

#endif
