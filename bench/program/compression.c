/* The workloads that compress clips, and that sample them with no animator. */
#include "bench.h"

#include <sinew/curves.h>
#include <sinew/motion.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    LONG_CLIP_RATE = 60, /* keys a second */
    CACHE_LINE = 64,
    EVICTION_BYTES = 96 << 20, /* several times any cache that one core has */
    SCATTER = 73               /* a prime step through the copies, so that the next is never a neighbour */
};

static const sinew_clip *named_clip(bench *b) {
    const int index = sinew_model_find_clip(b->model, text_field(b, "clip"), &b->error);
    check(b, index < 0 ? b->error.status : SINEW_OK);
    return sinew_model_clip(b->model, index);
}

static sinew_clip *compress(bench *b, const sinew_clip *clip) {
    const sinew_compress_options options = {.size = sizeof options,
                                            .error = number_field(b, "error", 0),
                                            .smallest = number_field(b, "smallest", 0) != 0,
                                            .quickest = number_field(b, "quickest", 0) != 0};
    sinew_clip *compressed = NULL;
    check(b, sinew_clip_compress(clip, &options, &compressed, NULL, &b->error));
    return compressed;
}

static void create_pose(bench *b) {
    check(b, sinew_local_pose_create(sinew_model_rig(b->model), SINEW_WITH(sinew_local_pose_options, .simd = b->simd),
                                     &b->pose, &b->error));
}

/* The old model stays, since it lasts as long as the process. */
static void replace_clips(bench *b, const sinew_clip *const *clips, int count) {
    const sinew_model_desc desc = {
        .size = sizeof desc, .rig = sinew_model_rig(b->model), .clips = clips, .clip_count = count};
    check(b, sinew_model_create(&desc, &b->model, &b->error));
}

void compress_model(bench *b) {
    const int count = sinew_model_clip_count(b->model);
    b->clips = allocate((size_t)count, sizeof(sinew_clip *));
    for (int i = 0; i < count; i++)
        b->clips[i] = compress(b, sinew_model_clip(b->model, i));
    replace_clips(b, b->clips, count);
}

static void sample_all(bench *b) {
    const double duration = sinew_clip_duration(b->clips[0]);
    for (int i = 0; i < b->count; i++) {
        b->phase += GOLDEN_RATIO;
        b->phase -= b->phase >= 1;
        check(b, sinew_clip_sample(b->clips[i], b->phase * duration, b->pose, &b->error));
    }
}

static void evict(bench *b) {
    for (size_t i = 0; i < EVICTION_BYTES; i += CACHE_LINE)
        b->eviction[i]++;
}

void set_up_sample(bench *b) {
    const sinew_clip *clip = compress(b, named_clip(b));
    const bool cold = number_field(b, "cold", 0) != 0;
    size_t size;
    const void *bytes = sinew_clip_compressed_curves(clip, &size);
    b->clips = allocate((size_t)b->count, sizeof(sinew_clip *));
    const int step = b->count % SCATTER ? SCATTER : 1;
    for (int i = 0; i < b->count; i++) {
        sinew_clip *copy = NULL;
        if (cold)
            check(b, sinew_clip_with_compressed_curves(clip, bytes, size, &copy, &b->error));
        b->clips[i * step % b->count] = cold ? copy : clip;
    }
    create_pose(b);
    b->frame = sample_all;
    if (cold) {
        b->eviction = allocate(EVICTION_BYTES, 1);
        b->before_frame = evict;
    }
}

/* Makes the model's only clip one that plays the named clip forth and back, for as long as asked. */
static void lengthen(bench *b, double minutes) {
    sinew_clip *clip = NULL;
    sinew_curves *curves = NULL;
    check(b, sinew_clip_resample(named_clip(b), LONG_CLIP_RATE, &clip, &b->error));
    check(b, sinew_curves_read(clip, &curves, &b->error));
    sinew_clip_release(clip);
    const int key_count = (int)(minutes * 60 * LONG_CLIP_RATE) + 1;
    float *times = allocate((size_t)key_count, sizeof *times);
    for (int key = 0; key < key_count; key++)
        times[key] = (float)key / LONG_CLIP_RATE;
    const int count = sinew_curves_count(curves);
    sinew_curve_desc *longer = allocate((size_t)count, sizeof *longer);
    for (int i = 0; i < count; i++) {
        const sinew_curve_desc *curve = sinew_curves_get(curves, i);
        const int last = curve->key_count - 1;
        const size_t width = curve->value_count / (size_t)curve->key_count;
        longer[i] = *curve;
        if (!last)
            continue;
        float *values = allocate((size_t)key_count * width, sizeof *values);
        for (int key = 0; key < key_count; key++) {
            const int from = last - abs(last - key % (2 * last));
            memcpy(values + (size_t)key * width, curve->values + (size_t)from * width, width * sizeof *values);
        }
        longer[i].key_count = key_count;
        longer[i].times = times;
        longer[i].values = values;
        longer[i].value_count = (size_t)key_count * width;
    }
    const sinew_clip_desc desc = {.size = sizeof desc, .name = "Long", .curves = longer, .curve_count = count};
    check(b, sinew_clip_create(sinew_model_rig(b->model), &desc, &clip, &b->error));
    replace_clips(b, (const sinew_clip *[]){clip}, 1);
}

static void sample_first(bench *b, double time) {
    check(b, sinew_clip_sample(b->clips[0], time, b->pose, &b->error));
}

/* The least processor time of several tries. The result is left in `b->clips[0]`. */
static double time_compressing(bench *b, const sinew_clip *clip) {
    double least = HUGE_VAL;
    for (int i = 0; i < b->count; i++) {
        sinew_clip_release(b->clips[0]);
        const clock_t start = clock();
        b->clips[0] = compress(b, clip);
        least = fmin(least, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    return least;
}

void set_up_compress(bench *b) {
    static meter memory;
    const sinew_load_options options = {.size = sizeof options, .allocator = metered(&memory), .skip_meshes = true};
    check(b, sinew_model_load(text_field(b, "model"), &options, &b->model, &b->error));
    if (number_field(b, "minutes", 0) > 0)
        lengthen(b, number_field(b, "minutes", 0));
    create_pose(b);
    b->clips = allocate(1, sizeof(sinew_clip *));
    double seconds = 0;
    worst_errors worst = {0};
    size_t bytes = 0;
    size_t float_bytes = 0;
    size_t peak = 0;
    int left_as_floats = 0;
    for (int i = 0; i < sinew_model_clip_count(b->model); i++) {
        sinew_clip *clip = sinew_clip_retain(sinew_model_clip(b->model, i));
        if (number_field(b, "rate", 0) > 0)
            check(b, sinew_clip_resample(clip, number_field(b, "rate", 0), &clip, &b->error));
        const size_t before = memory.peak = memory.live;
        seconds += time_compressing(b, clip);
        peak = memory.peak - before > peak ? memory.peak - before : peak;
        size_t size;
        const bool compressed = sinew_clip_compressed_curves(b->clips[0], &size) != NULL;
        bytes += compressed ? size : sinew_clip_memory(clip);
        float_bytes += sinew_clip_memory(clip);
        left_as_floats += !compressed;
        if (number_field(b, "skip_error", 0) == 0)
            measure_errors(b, clip, sample_first, &worst);
    }
    printf(", \"seconds\": %g, \"clip_bytes\": %zu, \"error\": %g, \"error_at_keys\": %g", seconds, bytes,
           worst.anywhere, worst.at_keys);
    printf(", \"float_bytes\": %zu, \"left_as_floats\": %d, \"peak_bytes\": %zu", float_bytes, left_as_floats, peak);
}
