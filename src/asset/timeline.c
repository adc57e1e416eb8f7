#include "asset/timeline.h"

#include <math.h>
#include <string.h>

sn_timeline sn_timeline_plan(const float *times, uint32_t count) {
    sn_timeline timeline = {.start = times[0], .last_bucket = (float)(count - 1), .count = count, .span = 2};
    const float length = times[count - 1] - times[0];
    if (length > 1e-20F) {
        /* Evenly spaced keys then fall in the middle of a bucket each, and one comparison finds them. */
        timeline.buckets_per_second = (float)(count - 1) / length;
        timeline.start -= 0.5F / timeline.buckets_per_second;
    }
    uint32_t together = 1;
    for (uint32_t key = 1; key < count; key++) {
        const bool same = sn_timeline_bucket(&timeline, times[key]) == sn_timeline_bucket(&timeline, times[key - 1]);
        together = same ? together + 1 : 1;
        if (together >= timeline.span)
            timeline.span *= 2;
    }
    return timeline;
}

void sn_timeline_fill(sn_timeline *timeline, const float *source, float *times, uint32_t *buckets) {
    memcpy(times, source, timeline->count * sizeof *times);
    for (uint32_t i = 0; i < timeline->span; i++)
        times[timeline->count + i] = INFINITY;
    uint32_t key = 0;
    for (uint32_t bucket = 0; bucket < timeline->count; bucket++) {
        while (key + 1 < timeline->count && sn_timeline_bucket(timeline, times[key + 1]) < bucket)
            key++;
        buckets[bucket] = key;
    }
    timeline->times = times;
    timeline->buckets = buckets;
}
