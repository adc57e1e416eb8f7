/* The `game` workload through a throttle. */
#include "bench.h"

#include <sinew/throttle.h>

enum {
    CACHE_LINE = 64
};

static sinew_throttle *throttle;
static sinew_throttle_frame frame;

static void update(bench *b) {
    check(b, sinew_throttle_update(throttle, &frame, FRAME_TIME, &b->error));
}

/* The request's intervals are for equal shares of the crowd, which are mixed in the list as in a game. */
static const float *deal_importances(const bench *b) {
    const sinew_json *intervals = sinew_json_get(b->request, "intervals");
    const uint64_t prime = 2654435761U; /* its multiples shuffle any smaller count */
    const uint64_t count = (uint64_t)b->count, shares = (uint64_t)sinew_json_count(intervals);
    float *importances = allocate(count, sizeof(float));
    for (uint64_t i = 0; i < count; i++) {
        const int share = (int)(i * prime % count * shares / count);
        importances[i] = 1 / (float)sinew_json_number(sinew_json_at(intervals, share), 1);
    }
    return importances;
}

static void make_upload_buffer(const bench *b, size_t palettes) {
    frame.palette_floats = palettes * 12 * (size_t)sinew_model_palette_layout(b->model, NULL, NULL);
    float *block = allocate(frame.palette_floats + CACHE_LINE / sizeof(float), sizeof(float));
    /* A mapped buffer is aligned. */
    frame.palettes = block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE) / sizeof(float);
    frame.blends = allocate((size_t)b->count, sizeof(float));
}

void set_up_throttle(bench *b) {
    set_up_game(b);
    const sinew_throttle_output output = (sinew_throttle_output)number_field(b, "output", 0);
    const sinew_throttle_options options = {.size = sizeof options, .output = output, .simd = b->simd};
    check(b, sinew_throttle_create(b->model, b->count, &options, &throttle, &b->error));
    sinew_mask *detail = NULL;
    check(b, sinew_mask_load(text_field(b, "far_detail"), sinew_model_rig(b->model), NULL, NULL, &detail, &b->error));
    check(b, sinew_throttle_set_detail(throttle, (int)number_field(b, "far_interval", 1), detail, &b->error));
    sinew_mask_release(detail);
    frame = (sinew_throttle_frame){sizeof frame, b->crowd, deal_importances(b), b->count, .parallel = b->parallel};
    if (output != SINEW_THROTTLE_POSES)
        make_upload_buffer(b, (size_t)b->count * (output == SINEW_THROTTLE_PAIRS ? 2 : 1));
    b->frame = update;
    update(b); /* everyone appears */
}
