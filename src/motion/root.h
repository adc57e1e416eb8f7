/* A draft's root node, as root motion sees it. */
#ifndef SINEW_MOTION_ROOT_H
#define SINEW_MOTION_ROOT_H

#include "base/vector.h"
#include "motion/draft.h"

typedef struct sn_root_space {
    unsigned parts;
    const sinew_transform *rest;
    float to_model[12], to_parent[12];
    sn_vec3 yaw_axis;
} sn_root_space;

typedef struct sn_root_frame {
    sn_vec3 translation;
    double yaw;
} sn_root_frame;

sn_root_frame sn_root_frame_of(const sn_root_space *space, const sinew_transform *local);
void sn_root_frame_remove(const sn_root_space *space, sinew_transform *local);

typedef struct sn_draft_root {
    sn_root_space space;
    int node;
    sinew_curve_desc curves[2]; /* translation and rotation, as they were. One that the clip lacks is a key at rest */
} sn_draft_root;

sinew_status sn_draft_root_find(sn_draft_root *root, const sn_draft *draft, const char *path, unsigned parts,
                                sinew_error *error);
/* The node's translation and rotation at a time. */
sinew_transform sn_draft_root_sample(const sn_draft_root *root, double time, sn_side side);
/* Puts a curve in place of the root's own. Where it had none, one that stays at rest is not added. */
void sn_draft_root_replace(const sn_draft_root *root, sn_draft *draft, const sinew_curve_desc *curve);

#endif
