/*
 * One of the two rigs, and its stance: the pose that counts as neutral, in which both rigs are alike. A humanoid's is a
 * T-pose with straight limbs, palms down and flat feet. Any other creature's is its rest pose.
 */
#ifndef SINEW_MOTION_RETARGET_FIGURE_H
#define SINEW_MOTION_RETARGET_FIGURE_H

#include "asset/roles.h"
#include "base/error.h"
#include "base/memory.h"
#include "motion/retarget/geometry.h"

#include <sinew/local_pose.h>
#include <sinew/model.h>

typedef struct sn_stance {
    sn_quat *turns;      /* by node: takes it from rest, in model space, to the stance, in body space */
    sn_quat facing;      /* from body space to model space */
    sn_quat lying;       /* the same for a rest pose whose up is not Y; otherwise equal to `facing` */
    sn_vec3 origin;      /* in body space: below the hips, at the height of a standing ankle */
    double ankle_height; /* above the sole */
    bool known;          /* some pose made sense, so no clip needs to tell the turns */
    bool grounded;       /* and it tells the origin's height too */
} sn_stance;

typedef struct sn_figure {
    const sinew_rig *rig;
    int node_count;
    int *parents, *depths;
    int *ranks, *sizes;              /* by node: its place in depth-first order, and the nodes from it down */
    int *order;                      /* the nodes, parents first */
    int *first_child, *next_sibling; /* by node, or -1 */
    const float *rest;               /* model-space matrices */
    sinew_humanoid map;              /* empty unless both rigs are humanoids */
    sinew_role *roles;               /* by node */
    bool *joints;                    /* by node: a skin has it */
    bool skinned;                    /* a skin has every limb */
    sn_stance stance;
} sn_figure;

/* Leaves the map empty, and the stance at rest. False without memory. */
bool sn_figure_create(sn_figure *figure, const sinew_rig *rig, sn_arena *arena);
void sn_figure_set_map(sn_figure *figure, const sinew_humanoid *map);

/* Whether `node` is `ancestor` or lies below it. */
bool sn_figure_descends(const sn_figure *figure, int node, int ancestor);
/* The lowest node that both descend from, or -1. Either may be -1. */
int sn_figure_fork(const sn_figure *figure, int a, int b);
/* The nodes from `first` down to `last`, which descends from it; NULL without memory. */
int *sn_figure_path(const sn_figure *figure, int first, int last, int *count, sn_arena *arena);
/* By node: its role, or the nearest above it, or else the hips. NULL without memory. */
sinew_role *sn_figure_owners(const sn_figure *figure, sn_arena *arena);
/* Whether a node's name has a lower-case word in it, in any case. */
bool sn_figure_named(const sn_figure *figure, int node, const char *word);

static inline int sn_figure_node(const sn_figure *figure, sinew_role left_role, int side) {
    return figure->map.nodes[sn_role_on(left_role, side)];
}

/* From one node to another at rest, in model space. */
static inline sn_vec3 sn_figure_span(const sn_figure *figure, int from, int to) {
    return sn_sub(sn_node_place(figure->rest, to), sn_node_place(figure->rest, from));
}

/* The same in a stance. A node that does not descend from `from` is carried by it. */
sn_vec3 sn_stance_span(const sn_stance *stance, const sn_figure *figure, int from, int to);
/* How far ahead of the ankle the ball of a humanoid's foot lies. */
double sn_stance_foot_length(const sn_stance *stance, const sn_figure *figure, int side);

/* Where a bone of a limb points in a humanoid's stance. */
static inline sn_vec3 sn_limb_direction(bool leg, int side) {
    return leg ? SN_DOWN : sn_scale(SN_LEFT, side ? -1 : 1);
}

/* From the hip joint to the ankle, as the mean of both legs. */
double sn_figure_leg_length(const sn_figure *figure);

/* Makes the rig's own bones point along the stance's, where the pose that was studied had others. */
void sn_stance_true_limbs(sn_stance *stance, const sn_figure *figure);
/* Without a pose on the ground, the toes are taken to lie just above it. */
double sn_stance_guess_ankle_height(const sn_stance *stance, const sn_figure *figure);

/* Finds a humanoid's stance from the bind pose of `model`, which may be NULL, or from its rest pose. */
void sn_figure_find_stance(sn_figure *figure, const sinew_model *model, sn_arena *arena);
/* The body's stance, with what a clip shows in place of what it does not know. `pose` is scratch. */
sn_stance sn_figure_learn_stance(const sn_figure *figure, const sinew_clip *clip, sinew_local_pose *pose,
                                 sn_arena *arena);
/* The height of a standing ankle in a clip, in body space. */
double sn_figure_learn_floor(const sn_figure *figure, const sn_stance *stance, const sinew_clip *clip,
                             sinew_local_pose *pose);

/* The turn about Y by a number of right angles, where `angle` is within `tolerance` of that; otherwise by `angle`. */
sn_quat sn_snapped_heading(double angle, double tolerance);

#endif
