/* Affine maps in doubles, since errors of a millionth are measured with them. */
#ifndef SINEW_MOTION_COMPRESS_FRAME_H
#define SINEW_MOTION_COMPRESS_FRAME_H

#include "base/vector.h"

typedef struct sn_frame {
    sn_vec3 axes[3], origin;
} sn_frame;

#define SN_NO_FRAME ((sn_frame){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}})

static inline double sn_component(sn_vec3 a, int k) {
    return k == 0 ? a.x : k == 1 ? a.y : a.z;
}

static inline sn_vec3 sn_frame_direction(const sn_frame *f, sn_vec3 a) {
    return sn_add(sn_add(sn_scale(f->axes[0], a.x), sn_scale(f->axes[1], a.y)), sn_scale(f->axes[2], a.z));
}

/* By the transpose. */
static inline sn_vec3 sn_frame_back(const sn_frame *f, sn_vec3 a) {
    return (sn_vec3){sn_dot(f->axes[0], a), sn_dot(f->axes[1], a), sn_dot(f->axes[2], a)};
}

static inline sn_vec3 sn_frame_point(const sn_frame *f, sn_vec3 a) {
    return sn_add(sn_frame_direction(f, a), f->origin);
}

static inline sn_frame sn_frame_multiply(const sn_frame *a, const sn_frame *b) {
    return (sn_frame){
        {sn_frame_direction(a, b->axes[0]), sn_frame_direction(a, b->axes[1]), sn_frame_direction(a, b->axes[2])},
        sn_frame_point(a, b->origin)};
}

static inline sn_frame sn_frame_sub(const sn_frame *a, const sn_frame *b) {
    return (sn_frame){{sn_sub(a->axes[0], b->axes[0]), sn_sub(a->axes[1], b->axes[1]), sn_sub(a->axes[2], b->axes[2])},
                      sn_sub(a->origin, b->origin)};
}

static inline double sn_frame_squared_size(const sn_frame *f) {
    return sn_dot(f->axes[0], f->axes[0]) + sn_dot(f->axes[1], f->axes[1]) + sn_dot(f->axes[2], f->axes[2]);
}

/* The quaternion need not be of unit length. */
static inline sn_frame sn_frame_turned(sn_quat q) {
    const sn_vec3 d = sn_scale(q.v, 2 / sn_quat_dot(q, q));
    const double xx = d.x * q.v.x;
    const double yy = d.y * q.v.y;
    const double zz = d.z * q.v.z;
    return (sn_frame){{{1 - yy - zz, d.x * q.v.y + d.z * q.w, d.x * q.v.z - d.y * q.w},
                       {d.x * q.v.y - d.z * q.w, 1 - xx - zz, d.y * q.v.z + d.x * q.w},
                       {d.x * q.v.z + d.y * q.w, d.y * q.v.z - d.x * q.w, 1 - xx - yy}},
                      {0, 0, 0}};
}

/* The transpose of the inverse of its axes, so that sn_frame_back() undoes them. False if they are nearly flat. */
static inline bool sn_frame_dual(const sn_frame *f, sn_frame *dual) {
    const sn_vec3 *a = f->axes;
    const sn_vec3 across = sn_cross(a[1], a[2]);
    const double volume = sn_dot(a[0], across);
    const double squared = sn_dot(a[0], a[0]) + sn_dot(a[1], a[1]) + sn_dot(a[2], a[2]);
    if (!(volume * volume > 1e-12 * squared * squared * squared))
        return false;
    *dual = (sn_frame){{sn_scale(across, 1 / volume), sn_scale(sn_cross(a[2], a[0]), 1 / volume),
                        sn_scale(sn_cross(a[0], a[1]), 1 / volume)},
                       {0, 0, 0}};
    return true;
}

/* A quadratic form in axes that `turn` has turned: turn * form * transpose(turn). */
static inline void sn_turn_form(const sn_frame *form, const sn_frame *turn, double out[3][3]) {
    const sn_vec3 *a = turn->axes;
    const sn_vec3 rows[3] = {{a[0].x, a[1].x, a[2].x}, {a[0].y, a[1].y, a[2].y}, {a[0].z, a[1].z, a[2].z}};
    for (int i = 0; i < 3; i++) {
        const sn_vec3 formed = sn_frame_direction(form, rows[i]);
        for (int k = 0; k <= i; k++)
            out[i][k] = out[k][i] = sn_dot(formed, rows[k]);
    }
}

#endif
