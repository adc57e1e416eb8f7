/* sinew as a contestant in the benchmarks, through the public API only. docs/performance.md has the protocol. */
#ifndef SINEW_BENCH_BENCH_H
#define SINEW_BENCH_BENCH_H

#include <sinew/cook.h>
#include <sinew/io.h>
#include <sinew/json.h>
#include <sinew/sinew.h>

#define FRAME_TIME (1.0 / 60)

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

    /* A workload's set-up fills these in, and prints any figures as `, "key": value`. */
    void (*frame)(struct bench *b);
    double units; /* what a frame's time is divided by */
} bench;

/* Ends the program with the message in `b->error` unless `status` is SINEW_OK. */
void check(const bench *b, sinew_status status);
/* Zeroed memory; ends the program without it. */
void *allocate(size_t count, size_t size);
const char *text_field(const bench *b, const char *key);
double number_field(const bench *b, const char *key, double fallback);

void set_up_play(bench *b);
void set_up_seek(bench *b);
void set_up_layered(bench *b);
void set_up_overlay(bench *b);
void set_up_load(bench *b);
void set_up_open(bench *b);
void set_up_poses(bench *b);
void set_up_skin(bench *b);
void set_up_morph(bench *b);
void set_up_retarget(bench *b);
void set_up_retarget_pose(bench *b);

#endif
