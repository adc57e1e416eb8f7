/* sinew as a contestant in the benchmarks, through the public API only. docs/benchmarks.md has the protocol. */
#ifndef SINEW_BENCH_BENCH_H
#define SINEW_BENCH_BENCH_H

#include <sinew/cook.h>
#include <sinew/io.h>
#include <sinew/json.h>
#include <sinew/sinew.h>

#define FRAME_TIME (1.0 / 60)
#define GOLDEN_RATIO 0.6180339887 /* spreads any number of phases evenly */

/* One workload. It lasts as long as the process, so nothing in it is freed. */
typedef struct bench {
    const sinew_json *request;
    sinew_simd simd;
    sinew_error error;
    sinew_model *model;
    sinew_animator **crowd;
    int count;
    const sinew_parallel *parallel;
    uint64_t seed;
    sinew_vertices vertices;
    sinew_cooked *cooked;
    float *weights;
    float **dense_deltas; /* for each part: every target's position deltas */
    sinew_model *other;   /* what is retargeted to */
    struct sinew_retargeter *retargeter;
    const sinew_pose **stream;
    const sinew_clip **clips;
    sinew_local_pose *pose;
    double phase;
    unsigned char *eviction; /* written to, to empty the caches */

    /* A workload's set-up fills these in, and prints any figures as `, "key": value`. */
    void (*frame)(struct bench *b);
    void (*before_frame)(struct bench *b); /* not timed; or NULL */
    double units;                          /* what a frame's time is divided by */
} bench;

/* Ends the program with the message in `b->error` unless `status` is SINEW_OK. */
void check(const bench *b, sinew_status status);
/* Zeroed memory; ends the program without it. */
void *allocate(size_t count, size_t size);
const char *text_field(const bench *b, const char *key);
double number_field(const bench *b, const char *key, double fallback);

/* Bytes that an allocator has handed out. */
typedef struct meter {
    size_t live, peak, total;
} meter;

sinew_allocator metered(meter *memory);

/* Replaces `b->model` with one whose clips are compressed. */
void compress_model(bench *b);

/* The farthest that a point 3 cm from any node has strayed in model space. */
typedef struct worst_errors {
    double at_keys, anywhere;
} worst_errors;

/* Raises `worst` by a clip's errors. `sample` puts the compressed clip's pose in `b->pose`. */
void measure_errors(bench *b, const sinew_clip *original, void (*sample)(bench *b, double time), worst_errors *worst);

/* An animator that plays the request's clip. */
sinew_animator *create_playing(bench *b, const sinew_model *model);
/* Makes the frame an update of `b->count` clones of an animator, at different phases, and destroys it. */
void make_crowd(bench *b, sinew_animator *first);

void set_up_play(bench *b);
void set_up_feet(bench *b);
void set_up_game(bench *b);
void set_up_throttle(bench *b);
void set_up_seek(bench *b);
void set_up_layered(bench *b);
void set_up_overlay(bench *b);
void set_up_springs(bench *b);
void set_up_load(bench *b);
void set_up_open(bench *b);
void set_up_poses(bench *b);
void set_up_skin(bench *b);
void set_up_morph(bench *b);
void set_up_retarget(bench *b);
void set_up_retarget_pose(bench *b);
void set_up_sample(bench *b);
void set_up_compress(bench *b);

#endif
