/*
 * Root motion. At each moment of a clip, the root node stands in a frame: a place on the chosen axes, and a yaw. The
 * pose is given relative to that frame, and the host is given the frame's motion.
 */
#ifndef SINEW_CONTROL_ROOT_MOTION_H
#define SINEW_CONTROL_ROOT_MOTION_H

#include "base/vector.h"
#include "control/clock.h"

/* A translation, and then a turn about +Y. */
typedef struct sn_move {
    sn_vec3 translation;
    double yaw;
} sn_move;

typedef struct sn_root_curves {
    sn_track tracks[2]; /* translation and rotation, without keys where the clip has none */
    const double *yaws; /* by rotation key, counting whole turns */
} sn_root_curves;

/* Model space is reached through the rest pose of the node's ancestors. */
typedef struct sn_root_motion {
    int node;
    unsigned parts;
    const sinew_transform *rest;
    float to_model[12], to_parent[12];
    sn_vec3 yaw_axis;             /* model space's +Y, for the parent */
    const sn_root_curves *curves; /* by clip */
} sn_root_motion;

sinew_status sn_root_motion_bind(const sn_root_motion **root, const sn_machine_desc *desc, sn_arena *arena,
                                 sinew_error *error);

/* The motion of some clips, each times its weight, with the sums of the weights of those that have such a curve. */
typedef struct sn_move_blend {
    sn_move move;
    double cover[2]; /* translation, yaw */
} sn_move_blend;

/* Adds what a state's clips will do in the next `seconds`. */
void sn_move_blend_add(sn_move_blend *blend, const sn_root_motion *root, const sn_clock *clock, double seconds,
                       double share);
/* Lays a one-shot's motion over a layer's, taking its share from what is there. */
void sn_move_blend_cover(sn_move_blend *blend, const sn_move_blend *over);
/* Adds the states of a paused layer, which cover the layers below with no motion. */
void sn_move_blend_hold(sn_move_blend *blend, const sn_layer *layer);
sn_move sn_move_then(sn_move first, sn_move second);

/* Takes the frame out of the root node's local transform. */
void sn_root_motion_remove(const sn_root_motion *root, sinew_transform *local);

#endif
