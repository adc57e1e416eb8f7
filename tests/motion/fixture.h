/* A small rig with every kind of channel, random clips for it, and their poses as an animator plays them. */
#ifndef SINEW_TESTS_MOTION_FIXTURE_H
#define SINEW_TESTS_MOTION_FIXTURE_H

#include "support/test.h"

#include <sinew/motion.h>
#include <sinew/sinew.h>

/* Face is listed first, and Armature is still, so that neither the hierarchy nor the lanes follow the indices. */
enum {
    FACE,     /* below Spine, with the targets blink, smile and frown */
    ARMATURE, /* no clip animates it */
    ROOT,
    SPINE,
    PROP, /* below Armature, with two targets */
    NODES
};

enum {
    GLOW, /* three floats, on Prop */
    HEAT,
    PROPERTIES
};

enum {
    VALUES = 9,
    FRAME_RATE = 30, /* random keys are on frames */
    SEEDS = 300
};

/* Without a seed, everything rests at the identity. With one, the armature is moved, turned, scaled or mirrored. */
sinew_rig *make_rig(uint64_t *seed, const sinew_allocator *allocator);

enum {
    WITH_JUMPS = 1,     /* STEP curves and repeated times */
    WITH_WIDE_TURNS = 2 /* any rotations, where others keep within a third of a turn of rest */
};

/* Named "Random" with the alias "file", and with events at both ends and between. */
sinew_clip *random_clip(const sinew_rig *rig, uint64_t *seed, unsigned features);

#define FLOATS(...) ((const float[]){__VA_ARGS__})
/* Takes two FLOATS(). */
#define CURVE(node, what, how, key_times, key_values)                          \
    ((sinew_curve_desc){.size = sizeof(sinew_curve_desc),                      \
                        .index = (node),                                       \
                        .channel = SINEW_CHANNEL_##what,                       \
                        .interpolation = SINEW_INTERPOLATION_##how,            \
                        .key_count = (int)(sizeof(key_times) / sizeof(float)), \
                        .times = (key_times),                                  \
                        .values = (key_values),                                \
                        .value_count = sizeof(key_values) / sizeof(float)})

/* Named "Clip". */
sinew_clip *clip_of(const sinew_rig *rig, const sinew_curve_desc *curves, int count);

typedef struct local_pose {
    sinew_transform nodes[NODES];
    float values[VALUES];
} local_pose;

/* Takes root motion from Root, unless `parts` is 0. */
sinew_animator *animator_of(const sinew_clip *clip, sinew_playback playback, unsigned parts);
local_pose pose_without_root(const sinew_clip *clip, double time, unsigned parts);
local_pose pose_at(const sinew_clip *clip, double time);
/* The greatest difference in any float, with each rotation on the nearer side. */
double pose_distance(local_pose a, local_pose b);

/* Checks a clip's only curve. */
void assert_only_curve(const sinew_clip *clip, sinew_curve_desc expected);
void assert_event(const sinew_clip *clip, int event, const char *name, double time);

#endif
