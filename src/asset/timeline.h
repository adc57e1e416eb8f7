/* Key times, with a table that finds the key for any time in a few steps and without branches that depend on it. */
#ifndef SINEW_ASSET_TIMELINE_H
#define SINEW_ASSET_TIMELINE_H

#include "base/compiler.h"

#include <sinew/base.h>

typedef struct sn_timeline {
    const float *times;      /* followed by at least `span` infinities */
    const uint32_t *buckets; /* as many equal stretches of time as keys: the last key before each */
    float start, buckets_per_second;
    float first_bucket, last_bucket; /* 0 and count - 1. Loaded from here, they clamp without a branch */
    uint32_t count;
    uint32_t span; /* a power of two above the number of keys in any bucket */
} sn_timeline;

static inline uint32_t sn_timeline_bucket(const sn_timeline *timeline, float time) {
    const float place = (time - timeline->start) * timeline->buckets_per_second;
    const float floored = place > timeline->first_bucket ? place : timeline->first_bucket;
    return (uint32_t)(floored < timeline->last_bucket ? floored : timeline->last_bucket);
}

/* The last key at or before `time`, else the first. */
static inline uint32_t sn_timeline_key(const sn_timeline *timeline, float time) {
    uint32_t key = timeline->buckets[sn_timeline_bucket(timeline, time)];
    for (uint32_t step = timeline->span / 2; SN_UNLIKELY(step > 1); step /= 2)
        key += step & (0U - (timeline->times[key + step] <= time));
    return key + (timeline->times[(size_t)key + 1] <= time);
}

/* A time on a timeline. Before the first key and from the last on, the fraction is 0. */
typedef struct sn_instant {
    uint32_t key;
    float fraction;
} sn_instant;

static inline sn_instant sn_timeline_instant(const sn_timeline *timeline, float time) {
    const uint32_t key = sn_timeline_key(timeline, time);
    const float *times = timeline->times + key;
    const float passed = (time > times[0] ? time : times[0]) - times[0];
    const float span = times[1] - times[0];
    return (sn_instant){key, passed / (span > 1e-30F ? span : 1e-30F)};
}

/* Sets everything but the two arrays, whose lengths then follow. */
sn_timeline sn_timeline_plan(const float *times, uint32_t count);
void sn_timeline_fill(sn_timeline *timeline, const float *source, float *times, uint32_t *buckets);

#endif
