/* Random rigs, clips and graphs, made from a stream of bytes: seeded ones in tests, and a fuzzer's own. */
#ifndef SINEW_TESTS_SUPPORT_RANDOM_CHARACTER_H
#define SINEW_TESTS_SUPPORT_RANDOM_CHARACTER_H

#include <sinew/sinew.h>

/* Rolls come from the bytes while they last. After that they come from `seed`, unless that is 0. */
typedef struct dice {
    const uint8_t *bytes;
    size_t left;
    uint64_t seed;
} dice;

/* From 0 to `count` - 1, where `count` is at most 256. */
int roll(dice *d, int count);
double roll_between(dice *d, double low, double high);

enum {
    MOST_NODES = 40,
    CLIPS = 4,
    MOST_KEYS = 6,
    TARGETS = 3, /* on node 0 */
    MOST_CURVES = 3 * MOST_NODES + 1
};

typedef struct random_curve {
    sinew_curve_desc desc;
    float times[MOST_KEYS];
    float values[MOST_KEYS * 3 * 4];
} random_curve;

/* Nodes are "n0" and so on, and clips "c0" and so on. The curves stay here for tests to sample by themselves. */
typedef struct random_character {
    int node_count;
    int parents[MOST_NODES];
    sinew_transform rests[MOST_NODES];
    int curve_counts[CLIPS];
    random_curve curves[CLIPS][MOST_CURVES];
    sinew_model *model;
} random_character;

/* With `smooth`, clips are continuous, end as they start, and turn less than a right angle away from rest. */
sinew_status make_character(random_character *character, dice *d, bool smooth, const sinew_allocator *allocator);
/* NULL stands for every node, as ever. */
sinew_status make_mask(const sinew_rig *rig, dice *d, sinew_mask **mask);

enum {
    GRAPH_CONDITIONS = 1, /* without these, only exit times and windows fire, and none as its state is entered */
    GRAPH_CUTS = 2,
    GRAPH_EXTRAS = 4, /* inertial transitions, markers, reference poses, model space, constraints and root motion */
    GRAPH_GAME = 8    /* windows, groups, driven and smoothed values, variations, clip sets, spans and a warp */
};

/* States are "s0" and so on. The parameters are two floats, an integer, a boolean and a trigger. */
sinew_status make_graph(dice *d, int node_count, unsigned features, const sinew_allocator *allocator,
                        sinew_graph **graph);

/* Makes one call that changes an animator. With `wild`, its arguments may be bad. With `edits`, it may allocate. */
sinew_status random_call(sinew_animator *animator, dice *d, bool wild, bool edits);
/* Reads every result. False if one is not finite, or breaks a promise of the API. */
bool results_sound(sinew_animator *animator);

#endif
