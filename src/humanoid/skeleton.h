/* A rig as the finder sees it: where the joints are, how they hang together, and what their names hint at. */
#ifndef SINEW_HUMANOID_SKELETON_H
#define SINEW_HUMANOID_SKELETON_H

#include "asset/rig.h"
#include "asset/roles.h"
#include "base/vector.h"
#include "humanoid/words.h"

enum {
    SN_MOST_CHILDREN = 32 /* that a joint lists */
};

typedef struct sn_joint {
    sn_vec3 at;
    double length;      /* from its parent */
    double reach;       /* the length of the longest path down from it */
    int parent;         /* the rig's, unless the joint was grafted elsewhere */
    int child, sibling; /* those with children first, and then by how far they reach */
    int place, count;   /* its subtree's range in depth-first order */
    int height;         /* the most steps down from it */
    uint32_t meaning;   /* of its name, once `named` */
    bool named;
    bool left_out; /* it has no parent or children here, and gets no role */
    int8_t given;  /* its role in the user's corrections, or -1 */
} sn_joint;

typedef struct sn_skeleton {
    const sinew_rig *rig;
    sn_joint *joints; /* by node */
    int *order;       /* the nodes, depth first */
    int count;
    bool use_names;
    const sinew_humanoid *corrections;
    sn_dictionary *dictionary;
    bool has_dictionary;
} sn_skeleton;

/* Takes the joints' places from a pose, and their parents from the rig. */
void sn_skeleton_reset(sn_skeleton *skeleton, const sinew_pose *pose);
/* Works out all that follows from the places and parents. */
void sn_skeleton_link(sn_skeleton *skeleton);

/* What a node's name says; nothing for -1, or if names are ignored. A name is read when it is first asked for. */
uint32_t sn_meaning(sn_skeleton *skeleton, int node);
/* What it costs to take a node for a part: below 0 if its name agrees, and far below if the user said so. */
double sn_name_cost(sn_skeleton *skeleton, int node, uint32_t part);
/* The SN_PART bit of a role. */
uint32_t sn_role_part(sinew_role role);

/* Whether a node is `top` or lies below it. */
static inline bool sn_within(const sn_skeleton *skeleton, int node, int top) {
    const int offset = skeleton->joints[node].place - skeleton->joints[top].place;
    return offset >= 0 && offset < skeleton->joints[top].count;
}

/* The lowest node that both lie within, or -1. */
int sn_common_ancestor(const sn_skeleton *skeleton, int a, int b);

static inline sn_vec3 sn_between(const sn_skeleton *skeleton, int from, int to) {
    return sn_sub(skeleton->joints[to].at, skeleton->joints[from].at);
}

static inline double sn_apart(const sn_skeleton *skeleton, int a, int b) {
    return sn_length(sn_between(skeleton, a, b));
}

/* Zero stays zero. */
static inline sn_vec3 sn_heading(sn_vec3 a) {
    const double length = sn_length(a);
    return length > 0 ? sn_scale(a, 1 / length) : a;
}

static inline double sn_cosine(sn_vec3 a, sn_vec3 b) {
    return sn_dot(sn_heading(a), sn_heading(b));
}

/* The cost of being this many tolerances off: gentle at first, and then linear, so that one oddity never decides. */
static inline double sn_misfit(double tolerances) {
    return sqrt(1 + tolerances * tolerances) - 1;
}

/* How far a value lies outside a range. */
static inline double sn_outside(double value, double low, double high) {
    return value < low ? low - value : value > high ? value - high : 0;
}

/* Close to the logarithm of a / b, and within -2..2. */
static inline double sn_disparity(double a, double b) {
    return a + b > 0 ? 2 * (a - b) / (a + b) : 0;
}

#endif
