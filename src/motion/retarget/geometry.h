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

/* Two fixed turns, one on each side of a quaternion. Together they are a matrix, which compilers apply in SIMD. */
typedef struct sn_sandwich {
    float columns[4][4];
} sn_sandwich;

static inline sn_sandwich sn_sandwich_make(sn_quat left, sn_quat right) {
    sn_sandwich made;
    for (int k = 0; k < 4; k++) {
        const sn_quat unit = {{k == 0, k == 1, k == 2}, k == 3};
        sn_quat_store(made.columns[k], sn_quat_multiply(sn_quat_multiply(left, unit), right));
    }
    return made;
}

static inline void sn_sandwich_apply(float *restrict result, const sn_sandwich *restrict s, const float *restrict q) {
    SN_FOUR_WIDE
    for (int k = 0; k < 4; k++)
        result[k] =
            s->columns[0][k] * q[0] + s->columns[1][k] * q[1] + s->columns[2][k] * q[2] + s->columns[3][k] * q[3];
}

static inline sn_vec3 sn_node_place(const float *matrices, int node) {
    return sn_affine_column(matrices + 12 * (size_t)node, 3);
}

/*
 * A node's rotation without its scale, times some factor. A mirrored node counts as scaled by -1 on every axis, which
 * turns nothing.
 */
static inline void sn_node_scaled_rotation(float *restrict q, const float *restrict matrices, int node) {
    const float *m = matrices + 12 * (size_t)node;
    const float determinant =
        m[0] * (m[5] * m[10] - m[6] * m[9]) - m[1] * (m[4] * m[10] - m[6] * m[8]) + m[2] * (m[4] * m[9] - m[5] * m[8]);
    const float sign = determinant < 0 ? -1.0F : 1.0F;
    float r[3][4];
    SN_FOUR_WIDE
    for (int k = 0; k < 4; k++) {
        const float factor = sign / sqrtf(m[k] * m[k] + m[4 + k] * m[4 + k] + m[8 + k] * m[8 + k] + 1e-36F);
        r[0][k] = m[k] * factor;
        r[1][k] = m[4 + k] * factor;
        r[2][k] = m[8 + k] * factor;
    }
    /* Each case gives the rotation times one of its components, which must not be a small one. */
    if (r[2][2] < 0 && r[0][0] > r[1][1])
        memcpy(q, (float[]){1 + r[0][0] - r[1][1] - r[2][2], r[1][0] + r[0][1], r[0][2] + r[2][0], r[2][1] - r[1][2]},
               sizeof(float[4]));
    else if (r[2][2] < 0)
        memcpy(q, (float[]){r[1][0] + r[0][1], 1 - r[0][0] + r[1][1] - r[2][2], r[2][1] + r[1][2], r[0][2] - r[2][0]},
               sizeof(float[4]));
    else if (r[0][0] < -r[1][1])
        memcpy(q, (float[]){r[0][2] + r[2][0], r[2][1] + r[1][2], 1 - r[0][0] - r[1][1] + r[2][2], r[1][0] - r[0][1]},
               sizeof(float[4]));
    else
        memcpy(q, (float[]){r[2][1] - r[1][2], r[0][2] - r[2][0], r[1][0] - r[0][1], 1 + r[0][0] + r[1][1] + r[2][2]},
               sizeof(float[4]));
}

static inline sn_quat sn_node_rotation(const float *matrices, int node) {
    float q[4];
    sn_node_scaled_rotation(q, matrices, node);
    return sn_quat_normalize(sn_quat_load(q));
}

#endif
