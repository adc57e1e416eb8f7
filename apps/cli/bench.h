/* The workload of `sinew bench`: a crowd that plays one take at different phases. */
#ifndef SINEW_CLI_BENCH_H
#define SINEW_CLI_BENCH_H

#include "cli/cli.h"

#include <sinew/throttle.h>

typedef struct bench_settings {
    int count, frames, threads;
    bool skin, seek, no_pose;
    sinew_simd simd;
    int output;    /* a sinew_throttle_output, or -1 for no throttle */
    double budget; /* or -1 for the take's */
} bench_settings;

/* One thread's buffers for deformed vertices, and how its last share of the crowd went. */
typedef struct bench_lane {
    float *positions, *normals;
    sinew_status status;
    sinew_error error;
} bench_lane;

typedef struct bench_crowd {
    const take_file *take;
    bench_settings settings;
    sinew_animator **animators;
    take_player **players; /* they own the animators; NULL if the script is over after frame 0 */
    sinew_pool *pool;
    bench_lane *lanes;
    int widest_mesh;
    double vertex_count; /* of one character */
    uint32_t seed;
    sinew_throttle *throttle;
    sinew_throttle_frame frame;
    float *importances, *upload;
} bench_crowd;

/* Seconds spent inside the library. */
typedef struct bench_times {
    double update, skin;
} bench_times;

/* Fill in `take` and `settings` first. Destroy the crowd whatever the outcome. */
sinew_status bench_crowd_create(bench_crowd *crowd, sinew_error *error);
void bench_crowd_destroy(bench_crowd *crowd);
/* Plays one frame, and adds to the times. */
sinew_status bench_crowd_step(bench_crowd *crowd, bench_times *times, sinew_error *error);
/* Of the bits of every character's matrices and morph weights. */
uint64_t bench_crowd_checksum(const bench_crowd *crowd);

#endif
