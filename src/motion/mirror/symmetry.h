/*
 * What mirroring knows of a rig. The mirrored node i is at M W(p) C(i) in model space: M reflects in the plane, W(p) is
 * where its counterpart is, and the constant C(i) takes i's axes to p's. A local transform so becomes
 * C(parent)^-1 L(p) C(i), which is linear in each key, and keeps every kind of curve as it is.
 */
#ifndef SINEW_MOTION_MIRROR_SYMMETRY_H
#define SINEW_MOTION_MIRROR_SYMMETRY_H

#include "base/error.h"
#include "base/names.h"
#include "base/vector.h"

#include <sinew/mirror.h>

/* As a share of the rig's size: places that are nearer than this differ only by an exporter's rounding. */
#define SN_SAME_PLACE 1e-3

/* A turn and a uniform scale, which is negative for a map that mirrors. */
typedef struct sn_axes {
    sn_quat turn;
    double scale;
} sn_axes;

/* `b` and then `a`. */
static inline sn_axes sn_axes_multiply(sn_axes a, sn_axes b) {
    return (sn_axes){sn_quat_normalize(sn_quat_multiply(a.turn, b.turn)), a.scale * b.scale};
}

static inline sn_axes sn_axes_inverse(sn_axes a) {
    return (sn_axes){sn_quat_inverse(a.turn), 1 / a.scale};
}

static inline sn_vec3 sn_axes_apply(sn_axes a, sn_vec3 v) {
    return sn_scale(sn_rotate(a.turn, v), a.scale);
}

typedef struct sn_plane {
    sn_vec3 normal;
    double offset;
} sn_plane;

static inline double sn_plane_height(sn_plane plane, sn_vec3 point) {
    return sn_dot(plane.normal, point) - plane.offset;
}

static inline sn_vec3 sn_plane_reflect(sn_plane plane, sn_vec3 point) {
    return sn_sub(point, sn_scale(plane.normal, 2 * sn_plane_height(plane, point)));
}

/* A node in a stance: a pose in which the rig may be symmetric. */
typedef struct sn_stance_node {
    sinew_transform local; /* its scale has the signs that it has at rest */
    sn_axes axes;          /* in model space, as are the two points */
    sn_vec3 place, centre; /* its own, and the mean of its subtree */
    bool bound;            /* a skin put it there */
} sn_stance_node;

typedef struct sn_mirror_node {
    int parent, first_child, next_sibling; /* or -1 */
    int opposite;                          /* itself in the middle; -1 if only one limb has it, or while not known */
    int vertex_count;                      /* of the rigid meshes on it */
    int name, other_name;                  /* while unpaired, as numbers from 1: its own, and its other side's or 0 */
    bool given;                            /* by the user */
    bool above_pair;
    bool in_body;   /* it is at or below a node where limbs meet, and so no armature that only places the body */
    bool inferred;  /* the stance does not show `across`, so the bones had to */
    sn_axes across; /* C: from its own space to its counterpart's */
} sn_mirror_node;

typedef struct sn_symmetry {
    sn_arena *arena;
    const sinew_rig *rig;
    sinew_mirror_options options;
    int count;
    sn_mirror_node *nodes; /* -1 is model space itself: the parent of the roots, and its own counterpart */
    int *order;            /* parents first */
    double size;
    const sn_stance_node *stance; /* also from -1 */
    sn_plane plane;
    int fork; /* if the plane is only assumed, the highest node where limbs meet; otherwise -1 */
} sn_symmetry;

static inline bool sn_is_paired(const sn_symmetry *s, int node) {
    return s->nodes[node].opposite >= 0 && s->nodes[node].opposite != node;
}

static inline const char *sn_node_name(const sn_symmetry *s, int node) {
    return sinew_rig_node(s->rig, node)->name;
}

/* symmetry.c */

/* Finds the pairs, the stance and the plane. */
sinew_status sn_symmetry_find(sn_symmetry *s, const sinew_rig *rig, const sinew_mirror_options *options,
                              sn_arena *arena, sinew_error *error);

/* stance.c. Both give NULL without memory. */

const sn_stance_node *sn_rest_stance(const sn_symmetry *s);
/* NULL too if the model has no bind pose. With `as_at_rest`, the body is placed as its top joint is at rest. */
const sn_stance_node *sn_bind_stance(const sn_symmetry *s, bool as_at_rest);
/* A scale's signs and mean size. A zero counts as 1. */
sn_axes sn_scale_axes(const float scale[3]);

/* pairs.c */

/* By the user's word, by role and by name. */
sinew_status sn_pair_by_name(sn_symmetry *s, sinew_error *error);
/* Settles every node that is left. Returns how many nodes are paired or on the plane. */
int sn_pair_by_place(sn_symmetry *s, const sn_stance_node *stance, sn_plane plane);
/* The same in the final stance and plane, where places also overrule names that cannot be right. */
void sn_finish_pairs(sn_symmetry *s);

/* plane.c */

typedef struct sn_plane_fit {
    sn_plane plane;
    double support; /* the share of the pairs that are mirror images in it */
    double error;   /* their mean distance from being so, in sizes of the rig */
} sn_plane_fit;

/* For the pairs so far. `tolerance` is in sizes of the rig. */
sn_plane_fit sn_fit_plane(const sn_symmetry *s, const sn_stance_node *stance, double tolerance);
/* For a rig without pairs so far: pairs it in the plane that fits most nodes. False if none gives a pair. */
bool sn_search_plane(sn_symmetry *s, const sn_stance_node *stance);
/* For a stance that shows none. Sets `plane` and `fork`. */
void sn_assume_plane(sn_symmetry *s);

/* across.c */

/* Sets each node's `across`. `clip` serves as an example of the rig's poses, if the model has none. */
sinew_status sn_find_across(sn_symmetry *s, const sinew_clip *clip, sinew_error *error);
/* From one node's space to another's on the other side, which need not be its counterpart. */
sn_axes sn_across(const sn_symmetry *s, int from, int to);

#endif
