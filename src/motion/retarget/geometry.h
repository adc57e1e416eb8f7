/*
 * Retargeting works in body space, where a character stands on Y and faces +Z, so that +X is its left. These are the
 * small maths that it shares.
 */
#ifndef SINEW_MOTION_RETARGET_GEOMETRY_H
#define SINEW_MOTION_RETARGET_GEOMETRY_H

#include "base/compiler.h"
#include "base/vector.h"

#define SN_LEFT ((sn_vec3){1, 0, 0})
#define SN_UP ((sn_vec3){0, 1, 0})
#define SN_DOWN ((sn_vec3){0, -1, 0})
#define SN_FORWARD ((sn_vec3){0, 0, 1})
#define SN_NOWHERE ((sn_vec3){0, 0, 0})
#define SN_DEGREE (SN_PI / 180)

/* Zero stays zero. */
static inline sn_vec3 sn_unit(sn_vec3 a) {
    const double squared = sn_dot(a, a);
    return squared > 0 ? sn_scale(a, 1 / sqrt(squared)) : a;
}

/* The part of `a` at right angles to a unit vector. */
static inline sn_vec3 sn_across(sn_vec3 a, sn_vec3 axis) {
    return sn_sub(a, sn_scale(axis, sn_dot(a, axis)));
}

static inline sn_vec3 sn_level(sn_vec3 a) {
    return (sn_vec3){a.x, 0, a.z};
}

/* 0 at `from` and before it, 1 at `to` and beyond it. `to` may be the lower. */
static inline double sn_smoothstep(double value, double from, double to) {
    const double t = sn_clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

/* `to` as seen from `from`. */
static inline sn_quat sn_quat_relative(sn_quat from, sn_quat to) {
    return sn_quat_multiply(sn_quat_inverse(from), to);
}

/* The height of the up axis after a turn: 1 when upright. */
static inline double sn_uprightness(sn_quat q) {
    return 1 - 2 * (q.v.x * q.v.x + q.v.z * q.v.z);
}

/* The part of a turn that is about the up axis. */
static inline sn_quat sn_heading(sn_quat q) {
    return sn_quat_normalize((sn_quat){{0, q.v.y, 0}, q.w});
}

/* The part of a turn that is about a unit axis, from -pi to pi. */
static inline double sn_twist_angle(sn_quat q, sn_vec3 axis) {
    return 2 * atan2(q.w < 0 ? -sn_dot(q.v, axis) : sn_dot(q.v, axis), fabs(q.w));
}

static inline sn_quat sn_quat_about(sn_vec3 axis, double angle) {
    return (sn_quat){sn_scale(axis, sin(angle / 2)), cos(angle / 2)};
}

static inline sn_vec3 sn_unrotate(sn_quat q, sn_vec3 a) {
    return sn_rotate(sn_quat_inverse(q), a);
}

/* The angle about a unit axis that brings `from` nearest to `to`. */
static inline double sn_angle_about(sn_vec3 axis, sn_vec3 from, sn_vec3 to) {
    return atan2(sn_dot(axis, sn_cross(from, to)), sn_dot(sn_across(from, axis), to));
}

static inline sn_vec3 sn_node_place(const float *matrices, int node) {
    return sn_affine_column(matrices + 12 * (size_t)node, 3);
}

/* A node's rotation without its scale. A mirrored node counts as scaled by -1 on every axis, which turns nothing. */
static inline sn_quat sn_node_rotation(const float *matrices, int node) {
    const float *m = matrices + 12 * (size_t)node;
    sn_vec3 x = sn_unit(sn_affine_column(m, 0));
    sn_vec3 y = sn_unit(sn_affine_column(m, 1));
    const sn_vec3 z = sn_cross(x, y);
    if (sn_dot(z, sn_affine_column(m, 2)) < 0) {
        x = sn_scale(x, -1);
        y = sn_scale(y, -1);
    }
    /* Each of these is the rotation times one of its components, which must not be a small one. */
    const sn_quat scaled = z.z < 0      ? (x.x > y.y ? (sn_quat){{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z}, y.z - z.y}
                                                     : (sn_quat){{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y}, z.x - x.z})
                           : x.x < -y.y ? (sn_quat){{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}, x.y - y.x}
                                        : (sn_quat){{y.z - z.y, z.x - x.z, x.y - y.x}, 1 + x.x + y.y + z.z};
    return sn_quat_normalize(scaled);
}

#endif
