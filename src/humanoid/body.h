/*
 * The finder's stages. Every choice has a cost, which is near 0 for a textbook body and adds up what is odd about its
 * shape; names add or take off a little. Bone lengths and branching weigh most, as no pose changes them.
 *
 *   limbs.c    pairs of branches that could be arms or legs, and the joints in them
 *   body.c     the legs, arms and head that make the best body, and whether it is a human's
 *   graft.c    another hierarchy to try, where limbs do not hang from the trunk
 *   sides.c    which side is left
 *   trunk.c, extremities.c, fingers.c   the other roles
 */
#ifndef SINEW_HUMANOID_BODY_H
#define SINEW_HUMANOID_BODY_H

#include "humanoid/skeleton.h"

typedef enum sn_limb_kind {
    SN_LEG,
    SN_ARM
} sn_limb_kind;

enum {
    SN_UPPER,
    SN_LOWER,
    SN_END,
    SN_MOST_PAIRS = 20 /* of each kind */
};

typedef struct sn_limb {
    int joints[3];     /* the end may be -1, or a mere marker */
    double lengths[2]; /* without an end, the second repeats the first */
    double cost, name_cost;
} sn_limb;

typedef struct sn_limb_pair {
    sn_limb limbs[2];
    int fork; /* where they part */
    double cost, name_cost;
    int unsure; /* a joint that another node fits nearly as well, or -1 */
} sn_limb_pair;

typedef struct sn_limb_pairs {
    sn_limb_pair pairs[2][SN_MOST_PAIRS]; /* by kind, the best first */
    int counts[2];
} sn_limb_pairs;

typedef enum sn_verdict {
    SN_NO_LIMBS,
    SN_ONE_PAIR,
    SN_MISSHAPEN,
    SN_ON_ALL_FOURS,
    SN_HUMAN
} sn_verdict;

typedef struct sn_body {
    sn_verdict verdict;
    sn_limb_pair pairs[2]; /* by kind; after sn_choose_sides(), the left limb is first */
    int hips, head;        /* the head may be -1 */
    double cost, name_cost;
    double torso; /* from between the hip joints to between the shoulder joints */

    double height; /* roughly, and the same wherever along their branches the limbs' joints are put */
    bool several, unusual;
    bool folded; /* the legs lie along the spine, as in a rest pose that makes no sense */
} sn_body;

/* The role of a limb's joint. */
static inline sinew_role sn_limb_role(int kind, int side, int joint) {
    return sn_role_on((kind == SN_LEG ? SINEW_ROLE_LEFT_UPPER_LEG : SINEW_ROLE_LEFT_UPPER_ARM) + joint, side);
}

/* The last joint that a limb has. */
static inline int sn_limb_tip(const sn_limb *limb) {
    return limb->joints[limb->joints[SN_END] < 0 ? SN_LOWER : SN_END];
}

static inline double sn_pair_length(const sn_limb_pair *pair) {
    const sn_limb *limbs = pair->limbs;
    return (limbs[0].lengths[0] + limbs[0].lengths[1] + limbs[1].lengths[0] + limbs[1].lengths[1]) / 2;
}

/* Halfway between the upper joints. */
static inline sn_vec3 sn_pair_middle(const sn_skeleton *skeleton, const sn_limb_pair *pair) {
    return sn_lerp(skeleton->joints[pair->limbs[0].joints[SN_UPPER]].at,
                   skeleton->joints[pair->limbs[1].joints[SN_UPPER]].at, 0.5);
}

/* From the second upper joint to the first. */
static inline sn_vec3 sn_pair_across(const sn_skeleton *skeleton, const sn_limb_pair *pair) {
    return sn_between(skeleton, pair->limbs[1].joints[SN_UPPER], pair->limbs[0].joints[SN_UPPER]);
}

/* Looks only within `top`, or everywhere for -1. */
void sn_find_limb_pairs(sn_skeleton *skeleton, int top, sn_limb_pairs *found);
/* The first joint that two pairs put in different places, or -1. */
int sn_first_difference(const sn_skeleton *skeleton, const sn_limb_pair *a, const sn_limb_pair *b);
/* How many chains fan out from a node, or from just beyond it, as fingers do from a hand. */
int sn_count_digits(const sn_skeleton *skeleton, int node, double limb_length);

sn_body sn_find_body(sn_skeleton *skeleton);
/* The body whose required roles the user has given. */
sn_body sn_given_body(sn_skeleton *skeleton);

/* Each changes parents and links the skeleton again, or returns false if it has nothing to change. */
bool sn_keep_deforming_joints(sn_skeleton *skeleton);
bool sn_graft_by_names(sn_skeleton *skeleton);
bool sn_graft_by_places(sn_skeleton *skeleton);

/* What anatomy says about sides, summed over poses. Each is about 1 a pose where it is plain. */
typedef struct sn_side_votes {
    double first_leg_left;
    double arms_as_legs; /* the first arm is on the side of the first leg */
    double twisted;      /* the pose is none that a body could take */
    int poses;
} sn_side_votes;

void sn_vote_on_sides(const sn_body *body, const int toes[2], const sinew_pose *pose, sn_side_votes *votes);
/* Puts each pair's left limb first, and notes doubts in the map. */
void sn_choose_sides(sn_skeleton *skeleton, const sn_side_votes *votes, sn_body *body, sinew_humanoid *map);

/* The best head for these limbs, or -1, and what it costs. */
int sn_find_head(sn_skeleton *skeleton, const sn_body *body, double *cost, double *name_cost);
/* The hips, spine, neck, head, jaw and eyes. */
void sn_map_trunk(sn_skeleton *skeleton, const sn_body *body, sinew_humanoid *map);

/* Replaces each leg's end with its foot, where the foot hangs from something else. */
void sn_find_loose_feet(sn_skeleton *skeleton, sn_body *body);
/* The joint that a leg's foot points to, or -1. It may be a mere marker. */
int sn_find_toes(sn_skeleton *skeleton, const sn_limb *leg);
/* The limbs, from the collarbones to the toes and fingers. */
void sn_map_limbs(sn_skeleton *skeleton, const sn_body *body, sinew_humanoid *map);
/* The fingers that hang from `palm`, which is the hand or, failing that, the forearm. */
void sn_map_fingers(sn_skeleton *skeleton, const sn_body *body, int side, int palm, sinew_humanoid *map);

#endif
