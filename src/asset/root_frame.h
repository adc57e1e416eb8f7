/*
 * At each moment a root node stands in a frame: a place on the chosen axes, and a yaw. Root motion gives the pose
 * relative to that frame, and gives the host the frame's motion.
 *
 * While the node is upright, the yaw is the twist about +Y in its change from rest. Upside down a twist means nothing,
 * and lying down it mistakes rolling over for turning. There the yaw is the heading that the clip has kept instead.
 */
#ifndef SINEW_ASSET_ROOT_FRAME_H
#define SINEW_ASSET_ROOT_FRAME_H

#include "asset/rig.h"
#include "base/vector.h"

/* A translation, and then a turn about +Y. */
typedef struct sn_move {
    sn_vec3 translation;
    double yaw;
} sn_move;

/* Model space is reached through the rest pose of the node's ancestors. */
typedef struct sn_root {
    int node, lane;
    unsigned parts;
    const sinew_transform *rest;
    float to_model[12], to_parent[12];
    float kept[3][3]; /* takes a move in the parent's space to its part off the chosen axes */
    sn_vec3 at_rest;  /* its place in model space */
    sn_vec3 yaw_axis; /* model space's +Y, for the parent */
} sn_root;

sinew_status sn_root_make(sn_root *root, const sinew_rig *rig, int node, unsigned parts, sinew_error *error);

static inline sn_vec3 sn_turn(sn_vec3 a, double yaw) {
    if (yaw == 0)
        return a;
    const double sine = sin(yaw);
    const double cosine = cos(yaw);
    return (sn_vec3){a.x * cosine + a.z * sine, a.y, a.z * cosine - a.x * sine};
}

static inline bool sn_move_stays(sn_move move) {
    return move.translation.x == 0 && move.translation.y == 0 && move.translation.z == 0 && move.yaw == 0;
}

static inline sn_move sn_move_then(sn_move first, sn_move second) {
    return (sn_move){sn_add(first.translation, sn_turn(second.translation, first.yaw)), first.yaw + second.yaw};
}

/* What takes a character from where one move has brought it to where another does. */
static inline sn_move sn_move_between(sn_move from, sn_move to) {
    return (sn_move){sn_turn(sn_sub(to.translation, from.translation), -from.yaw), to.yaw - from.yaw};
}

/* The angle that is whole turns from `angle`, and within half a turn of `near`. */
static inline double sn_angle_near(double angle, double near) {
    return fabs(angle - near) < SN_PI ? angle : near + remainder(angle - near, 2 * SN_PI);
}

/* A local rotation's change from rest, in the parent's space. */
static inline sn_quat sn_root_change(const sn_root *root, const float *rotation) {
    return sn_quat_multiply(sn_quat_load(rotation), sn_quat_inverse(sn_quat_load(root->rest->rotation)));
}

static inline double sn_root_twist(const sn_root *root, sn_quat change) {
    return 2 * atan2(sn_dot(change.v, root->yaw_axis), change.w);
}

/* The squared cosine of half the tilt from the vertical: 1 upright, and 0 upside down. */
static inline double sn_root_uprightness(const sn_root *root, sn_quat change) {
    const double along = sn_dot(change.v, root->yaw_axis);
    return along * along + change.w * change.w;
}

/* The uprightness at 60 degrees of tilt, down to which the yaw is the twist. */
#define SN_UPRIGHT 0.75

/* The yaw of a change, in a clip that has kept `heading`. It is within half a turn of that. */
double sn_root_yaw(const sn_root *root, sn_quat change, double heading);
/* The frame in which the node, so placed and turned, stands where it does at rest on the chosen axes. */
sn_move sn_root_frame(const sn_root *root, const float *translation, double yaw);
/* Takes a frame out of the node's local transform. */
void sn_root_remove(const sn_root *root, sn_move frame, sinew_transform *local);

#endif
