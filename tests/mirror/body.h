/* A symmetric skinned body whose joints have random axes, and random clips for it. */
#ifndef SINEW_TESTS_MIRROR_BODY_H
#define SINEW_TESTS_MIRROR_BODY_H

#include "features/space.h"

#include <sinew/mirror.h>
#include <sinew/motion.h>
#include <sinew/sinew.h>

/* The right side follows the left, in the same order. */
enum {
    ARMATURE,
    HIPS,
    SPINE,
    HEAD,
    COLLAR, /* starts on the plane */
    ARM,
    FOREARM,
    HAND,
    THIGH,
    SHIN,
    FOOT,
    SIDE = FOOT + 1 - COLLAR,
    SWORD = FOOT + SIDE + 1, /* in the right hand, with no counterpart */
    NODES
};

enum {
    UNNAMED = 1,
    PLACED = 2,     /* the armature is moved, turned and scaled, and the body stands anywhere in it */
    NEGATIVE = 4,   /* scales of either sign */
    POSED_REST = 8, /* the rest pose is any pose */
    FLIPPED = 16,   /* the axes of the two sides differ by flips, and a joint in the middle has one across the plane */
    SEEDS = 40
};

typedef struct body {
    sinew_model *model;
    const sinew_rig *rig;
    vec normal, origin; /* of its plane */
    double size;
} body;

/* `allocator` may be NULL. */
body make_body(uint64_t *seed, unsigned features, const sinew_allocator *allocator);
int opposite_of(int node);

#define ALL_JOINTS ((1U << SWORD) - (1U << HIPS))

/* Curves of every interpolation on a set of nodes. It lasts a second, and has the events "left" and "right". */
sinew_clip *random_clip(const body *b, uint64_t *seed, unsigned nodes, const char *name);
/* With the body's model, and without a warning. */
sinew_clip *mirror_of(const body *b, const sinew_clip *clip, sinew_mirror_use use);

/* The farthest that a vertex in one pose is from the reflection of its counterpart in the other, in body sizes. */
double reflection_error(const body *b, const sinew_pose *pose, const sinew_pose *other);
/* The same for two clips, over their length. */
double clip_reflection_error(const body *b, const sinew_clip *clip, const sinew_clip *other);

typedef struct heard {
    int count;
    char text[4096];
} heard;

sinew_reporter listen_with(heard *warnings);

#define assert_heard(warnings, words)                                       \
    do {                                                                    \
        if (!strstr((warnings).text, words))                                \
            fail_msg("\"%s\" does not say \"%s\"", (warnings).text, words); \
    } while (0)

#endif
