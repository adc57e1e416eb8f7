/* Small maths for code outside the kernels. Vectors and quaternions are doubles; matrices are 3x4 floats by rows. */
#ifndef SINEW_BASE_VECTOR_H
#define SINEW_BASE_VECTOR_H

#include <sinew/base.h>

#include <math.h>
#include <string.h>

#define SN_PI 3.14159265358979323846

typedef struct sn_vec3 {
    double x, y, z;
} sn_vec3;

typedef struct sn_quat {
    sn_vec3 v;
    double w;
} sn_quat;

#define SN_NO_TURN ((sn_quat){{0, 0, 0}, 1})

static inline double sn_clamp(double value, double low, double high) {
    return value > low ? (value < high ? value : high) : low;
}

static inline sn_vec3 sn_vec3_load(const float *from) {
    return (sn_vec3){from[0], from[1], from[2]};
}

static inline void sn_vec3_store(float *to, sn_vec3 a) {
    to[0] = (float)a.x;
    to[1] = (float)a.y;
    to[2] = (float)a.z;
}

static inline sn_vec3 sn_add(sn_vec3 a, sn_vec3 b) {
    return (sn_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline sn_vec3 sn_sub(sn_vec3 a, sn_vec3 b) {
    return (sn_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline sn_vec3 sn_scale(sn_vec3 a, double factor) {
    return (sn_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline sn_vec3 sn_lerp(sn_vec3 from, sn_vec3 to, double t) {
    return sn_add(from, sn_scale(sn_sub(to, from), t));
}

static inline double sn_dot(sn_vec3 a, sn_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline sn_vec3 sn_cross(sn_vec3 a, sn_vec3 b) {
    return (sn_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double sn_length(sn_vec3 a) {
    return sqrt(sn_dot(a, a));
}

static inline sn_quat sn_quat_load(const float *from) {
    return (sn_quat){sn_vec3_load(from), from[3]};
}

static inline void sn_quat_store(float *to, sn_quat q) {
    sn_vec3_store(to, q.v);
    to[3] = (float)q.w;
}

static inline double sn_quat_dot(sn_quat a, sn_quat b) {
    return sn_dot(a.v, b.v) + a.w * b.w;
}

static inline sn_quat sn_quat_scale(sn_quat q, double factor) {
    return (sn_quat){sn_scale(q.v, factor), q.w * factor};
}

/* Zero gives the identity. */
static inline sn_quat sn_quat_normalize(sn_quat q) {
    const double squared = sn_quat_dot(q, q);
    return squared > 0 ? sn_quat_scale(q, 1 / sqrt(squared)) : SN_NO_TURN;
}

static inline sn_quat sn_quat_inverse(sn_quat q) {
    return (sn_quat){sn_scale(q.v, -1), q.w};
}

/* `b` and then `a`. */
static inline sn_quat sn_quat_multiply(sn_quat a, sn_quat b) {
    const sn_vec3 v = sn_add(sn_add(sn_scale(b.v, a.w), sn_scale(a.v, b.w)), sn_cross(a.v, b.v));
    return (sn_quat){v, a.w * b.w - sn_dot(a.v, b.v)};
}

static inline sn_vec3 sn_rotate(sn_quat q, sn_vec3 a) {
    const sn_vec3 twice = sn_scale(sn_cross(q.v, a), 2);
    return sn_add(sn_add(a, sn_scale(twice, q.w)), sn_cross(q.v, twice));
}

/* A normalised lerp towards the nearer of `to` and its negative. */
sn_quat sn_quat_blend(sn_quat from, sn_quat to, double t);
sn_quat sn_quat_slerp(sn_quat from, sn_quat to, double t);
/* From and to an axis times an angle. The logarithm takes the short way round. */
sn_quat sn_quat_exp(sn_vec3 turn);
sn_vec3 sn_quat_log(sn_quat q);
/* The least turn that points `from` along `to`; none if either is zero. A half turn keeps Y as upright as it can. */
sn_quat sn_quat_between(sn_vec3 from, sn_vec3 to);
/* Some unit vector at right angles to `a`. */
sn_vec3 sn_perpendicular(sn_vec3 a);

static inline void sn_affine_multiply_strided(float *out, const float *left, const float *right, int stride) {
    float product[12];
    for (int row = 0; row < 12; row += 4) {
        for (int k = 0; k < 4; k++)
            product[row + k] =
                left[row] * right[k] + left[row + 1] * right[stride + k] + left[row + 2] * right[2 * stride + k];
        product[row + 3] += left[row + 3];
    }
    memcpy(out, product, sizeof product);
}

/* `out` may be either operand. */
static inline void sn_affine_multiply(float *out, const float *left, const float *right) {
    sn_affine_multiply_strided(out, left, right, 4);
}

static inline sn_vec3 sn_affine_column(const float *m, int column) {
    return (sn_vec3){m[column], m[4 + column], m[8 + column]};
}

static inline sn_vec3 sn_affine_direction(const float *m, sn_vec3 a) {
    return (sn_vec3){sn_dot(sn_vec3_load(m), a), sn_dot(sn_vec3_load(m + 4), a), sn_dot(sn_vec3_load(m + 8), a)};
}

static inline sn_vec3 sn_affine_point(const float *m, sn_vec3 a) {
    return sn_add(sn_affine_direction(m, a), sn_affine_column(m, 3));
}

void sn_affine_identity(float *out);
void sn_affine_from_transform(float *out, const sinew_transform *transform);
/* False, with `out` the identity, if `m` has no inverse that floats can hold. */
bool sn_affine_invert(float *out, const float *m);
/* Drops any shear. A mirror comes out as a negative scale on x. */
sinew_transform sn_affine_to_transform(const float *m);

/* The floats of one matrix, or 0 if `layout` is not a sinew_layout. */
int sn_layout_floats(sinew_layout layout);
void sn_affine_store(float *out, const float *m, sinew_layout layout);

/* Checks that all ten numbers are finite, and copies them with the rotation normalised. NULL is the identity. */
sinew_status sn_read_transform(sinew_transform *copy, const sinew_transform *transform, sinew_error *error);

#endif
