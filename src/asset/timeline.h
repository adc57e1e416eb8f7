/* Key times, with a table that finds the key for any time in a few steps and without branches that depend on it. */
#ifndef SINEW_ASSET_TIMELINE_H
#define SINEW_ASSET_TIMELINE_H

#include <sinew/base.h>

typedef struct sn_timeline {
    const float *times;      /* followed by at least `span` infinities */
    const uint32_t *buckets; /* as many equal stretches of time as keys: the last key before each */
    float start, buckets_per_second;
    uint32_t count;
    uint32_t span; /* a power of two above the number of keys in any bucket */
} sn_timeline;

static inline uint32_t sn_timeline_bucket(const sn_timeline *timeline, float time) {
    const float last = (float)(timeline->count - 1);
    const float place = (time - timeline->start) * timeline->buckets_per_second;
    const float floored = place > 0 ? place : 0;
    return (uint32_t)(floored < last ? floored : last);
}

/* The last key at or before `time`, else the first. */
static inline uint32_t sn_timeline_key(const sn_timeline *timeline, float time) {
    uint32_t key = timeline->buckets[sn_timeline_bucket(timeline, time)];
    for (uint32_t step = timeline->span / 2; step; step /= 2)
        key += step & (0U - (timeline->times[key + step] <= time));
    return key;
}

/* A time on a timeline. Before the first key and from the last on, the fraction is 0. */
typedef struct sn_instant {
    uint32_t key;
    float fraction;
} sn_instant;

static inline sn_instant sn_timeline_instant(const sn_timeline *timeline, float time) {
    const uint32_t key = sn_timeline_key(timeline, time);
    const float span = timeline->times[key + 1] - timeline->times[key];
    const float passed = time - timeline->times[key];
    return (sn_instant){key, (passed > 0 ? passed : 0) / (span > 1e-30F ? span : 1e-30F)};
}

/* Sets everything but the two arrays, whose lengths then follow. */
sn_timeline sn_timeline_plan(const float *times, uint32_t count);
void sn_timeline_fill(sn_timeline *timeline, const float *source, float *times, uint32_t *buckets);

#endif
