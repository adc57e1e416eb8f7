/* Generated rigs and clips to compress, and a measure of error that shares nothing with the compressor's. */
#ifndef SINEW_TESTS_COMPRESS_FIXTURE_H
#define SINEW_TESTS_COMPRESS_FIXTURE_H

#include "support/test.h"

#include <sinew/compress.h>
#include <sinew/curves.h>
#include <sinew/sinew.h>

#define TURN 6.283185307179586

enum {
    STEPS = 1,
    CUBICS = 2,
    MIXED = 4,      /* each curve has any of the three interpolations */
    UNEVEN = 8,     /* key times */
    REPEATS = 16,   /* of times, which make jumps */
    OWN_TIMES = 32, /* for each curve, with its own number of keys */
    CLOSED = 64,    /* each curve ends as it starts */
    SLIDING = 128,  /* every node has a translation curve, and not only the first */
    GROWING = 256,  /* every third node has a scale curve */
    SQUASHED = 512, /* scales differ from axis to axis */
    MIRRORED = 1024,
    CHAIN = 2048, /* no branches */
    /* One more property, with many keys at time 0. Cubics are compressed only where that saves bytes, and this sees to
     * it. */
    BALLAST = 4096
};

/* A field left at 0 takes the default in its comment. Nodes are "n0" and so on, and a key comes every 1/30 s. */
typedef struct recipe {
    uint64_t seed;
    unsigned traits;
    int nodes;      /* 12 */
    int keys;       /* 20 */
    int targets;    /* on the last node */
    int properties; /* of 1 to 4 floats */
    double bone;    /* about 0.2 long */
    double speed;   /* of turning: about 0.1 radians a key */
    double start;   /* the first key's time */
    const sinew_allocator *allocator;
} recipe;

#define RECIPE(...) (&(recipe){__VA_ARGS__})
#define OPTIONS(...) SINEW_WITH(sinew_compress_options, __VA_ARGS__)

sinew_rig *make_rig(const recipe *given);
/* On a rig of its own. */
sinew_clip *make_clip(const recipe *given);
/* Gives the clip back, and returns one like it with another curve. This sets the curve's `size` and `value_count`. */
sinew_clip *with_curve(sinew_clip *clip, sinew_curve_desc curve);
/* Its root has a few keys that lie any way up, and the other nodes have many. */
sinew_clip *make_tumble(sinew_interpolation interpolation, uint64_t seed);
/* The layout that compressed() and in_layout() ask for. */
extern bool direct_layout;
#define RUN_IN_LAYOUT(tests, direct) \
    (direct_layout = (direct), cmocka_run_group_tests_name((direct) ? "direct" : "predicted", tests, NULL, NULL))
#define RUN_IN_BOTH_LAYOUTS(tests) (RUN_IN_LAYOUT(tests, false) || RUN_IN_LAYOUT(tests, true))
sinew_compress_options in_layout(const sinew_compress_options *options);
/* Fails if the clip stays as floats. `report` may be NULL. */
sinew_clip *compressed(const sinew_clip *clip, const sinew_compress_options *options, sinew_compress_report *report);
void set_turn(float *rotation, int axis, double angle);
sinew_transform transform_at(const sinew_clip *clip, int node, double time);
float value_at(const sinew_clip *clip, int value, double time);

/* How far a point at `shell` from a node of one pose lies from the same point in the other, at most. */
double stray(const sinew_pose *wanted, const sinew_pose *got, int node, double shell);
/* The worst errors of `got`, at and between the keys of `wanted`. The options give the shells. */
sinew_compress_report measure(const sinew_clip *wanted, const sinew_clip *got, const sinew_compress_options *options,
                              sinew_simd simd);
/* Compresses, and checks the bounds and the report. */
sinew_clip *checked(const sinew_clip *clip, const sinew_compress_options *options);
/* The same, after which it gives the clip back. */
void check(sinew_clip *clip, const sinew_compress_options *options);

#endif
