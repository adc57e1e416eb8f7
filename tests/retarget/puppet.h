/* Generated humanoids of any build, bone axes, rest pose and scale, and motions that mean the same on each. */
#ifndef SINEW_TESTS_RETARGET_PUPPET_H
#define SINEW_TESTS_RETARGET_PUPPET_H

#include "base/vector.h"
#include "support/test.h"

#include <sinew/motion.h>
#include <sinew/retarget.h>
#include <sinew/sinew.h>

enum {
    MOST_NODES = 64,
    RATE = 30
};

#define DEGREE (SN_PI / 180)
#define X_AXIS ((sn_vec3){1, 0, 0})
#define Y_AXIS ((sn_vec3){0, 1, 0})
#define Z_AXIS ((sn_vec3){0, 0, 1})

/* All zero is a plain human in a T-pose, with legs 0.9 long and unrotated joints. Lengths are before `scale`. */
typedef struct build {
    double thigh, shin, hip_width, ankle_height, foot_length;
    double scale, heading; /* of the armature */
    double arm_drop;       /* in the bind pose, for an A-pose */
    bool random_axes, random_rest, twist_joints, loose_feet, skinless;
    uint64_t seed;
    sinew_allocator allocator;
} build;

typedef struct puppet {
    build build;
    sinew_model *model;
    const sinew_rig *rig;
    int count;
    char names[MOST_NODES][32];
    int parents[MOST_NODES], carriers[MOST_NODES];
    sn_vec3 places[MOST_NODES]; /* in the T-pose */
    sn_quat axes[MOST_NODES];   /* likewise */
} puppet;

/* A pose: each node's turn from the T-pose on what carries it, in the T-pose's axes. */
typedef struct gesture {
    sn_quat turns[MOST_NODES];
    sn_vec3 travel; /* of the hips */
} gesture;

typedef void choreography(const puppet *dancer, double time, const void *context, gesture *pose);

puppet make_puppet(build wanted);
/* Nodes are named by their roles. The others are Armature, Root, Tail, Face, leftTwist and rightTwist. */
int node_of(const puppet *p, const char *name);
int role_node(const puppet *p, sinew_role left_role, int side);
sn_quat turn_about(sn_vec3 axis, double degrees);

/* Keys every node below Root, RATE times a second. */
sinew_clip *perform(const puppet *p, choreography *dance, const void *context, double seconds);
/* A cycle of one second, in which each foot is flat and still for STANCE of it. `context` is a bool: in place. */
void walk(const puppet *p, double time, const void *context, gesture *pose);
#define STANCE 0.6
#define WALK_SPEED 1.0

sinew_retargeter *pair_up(const puppet *from, const puppet *to, sinew_retarget_options options);
sinew_clip *retarget(const sinew_clip *clip, const puppet *from, const puppet *to, sinew_retarget_options options);

/* What a pose shows, without the armature's scale and heading. */
typedef struct sighting {
    sn_vec3 places[MOST_NODES];
    sn_quat turns[MOST_NODES]; /* from the T-pose: with the place, all that the skin depends on */
} sighting;

sighting see_pose(const puppet *p, const sinew_pose *pose);
sighting see(const puppet *p, const sinew_clip *clip, double time);
double distance(sn_vec3 a, sn_vec3 b);
double degrees_apart(sn_quat a, sn_quat b);

#endif
