/* A draft's root node, as root motion sees it. */
#ifndef SINEW_MOTION_ROOT_H
#define SINEW_MOTION_ROOT_H

#include "base/vector.h"
#include "motion/draft.h"

typedef struct sn_draft_root {
    const sinew_clip *clip;
    int node;
    unsigned parts;
    const sinew_transform *rest;
    float to_model[12], to_parent[12]; /* through the rest pose of the node's ancestors */
    sinew_curve_desc curves[2]; /* translation and rotation, as they were. One that the clip lacks is a key at rest */
} sn_draft_root;

sinew_status sn_draft_root_find(sn_draft_root *root, const sn_draft *draft, const char *path, unsigned parts,
                                sinew_error *error);

/* Of two vectors in model space, the first on the axes that are taken, and the second on the others. */
static inline sn_vec3 sn_draft_root_pick(const sn_draft_root *root, sn_vec3 taken, sn_vec3 other) {
    return (sn_vec3){root->parts & SINEW_ROOT_X ? taken.x : other.x, root->parts & SINEW_ROOT_Y ? taken.y : other.y,
                     root->parts & SINEW_ROOT_Z ? taken.z : other.z};
}

static inline sn_vec3 sn_rotate_about_y(sn_vec3 a, double yaw) {
    return sn_rotate(sn_quat_exp((sn_vec3){0, yaw, 0}), a);
}

/* The yaw that is taken at a time. Also gives the node's rotation without it. */
double sn_draft_root_yaw(const sn_draft_root *root, double time, sn_side side, float rotation_left[4]);
/* Takes the travel, and a yaw, out of a translation of the node. */
void sn_draft_root_remove(const sn_draft_root *root, double yaw, float translation[3]);

/* Puts a curve in place of the root's own. Where it had none, one that stays at rest is not added. */
void sn_draft_root_replace(const sn_draft_root *root, sn_draft *draft, const sinew_curve_desc *curve);

#endif
