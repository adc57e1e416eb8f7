/* The geometry of feet, in floats: they run for every character in every frame, and doubles would double the work. */
#ifndef SINEW_ANIMATOR_FEET_SPACE_H
#define SINEW_ANIMATOR_FEET_SPACE_H

#include "base/compiler.h"

#include <math.h>

/* Added to a divisor that may be 0. Its square is no denormal. */
#define SN_TINY 1e-18F

/* A level vector. */
typedef struct sn_xz {
    float x, z;
} sn_xz;

typedef struct sn_xyz {
    float x, y, z;
} sn_xyz;

/* A unit quaternion. */
typedef struct sn_rotor {
    sn_xyz v;
    float w;
} sn_rotor;

/* A transform with one scale, which is negative for a mirror. */
typedef struct sn_similarity {
    sn_rotor turn;
    sn_xyz origin;
    float scale;
} sn_similarity;

#define SN_UNTURNED ((sn_rotor){{0, 0, 0}, 1})

SN_INLINE float sn_within(float value, float low, float high) {
    return SN_MIN(SN_MAX(value, low), high);
}

SN_INLINE sn_xz sn_xz_of(sn_xyz a) {
    return (sn_xz){a.x, a.z};
}

SN_INLINE sn_xz sn_xz_add(sn_xz a, sn_xz b) {
    return (sn_xz){a.x + b.x, a.z + b.z};
}

SN_INLINE sn_xz sn_xz_sub(sn_xz a, sn_xz b) {
    return (sn_xz){a.x - b.x, a.z - b.z};
}

SN_INLINE sn_xz sn_xz_scale(sn_xz a, float factor) {
    return (sn_xz){a.x * factor, a.z * factor};
}

SN_INLINE float sn_xz_dot(sn_xz a, sn_xz b) {
    return a.x * b.x + a.z * b.z;
}

/* The Y of the cross product. */
SN_INLINE float sn_xz_cross(sn_xz a, sn_xz b) {
    return a.z * b.x - a.x * b.z;
}

SN_INLINE float sn_xz_length(sn_xz a) {
    return sqrtf(sn_xz_dot(a, a));
}

SN_INLINE sn_xyz sn_xyz_at(sn_xz level, float height) {
    return (sn_xyz){level.x, height, level.z};
}

SN_INLINE sn_xyz sn_xyz_add(sn_xyz a, sn_xyz b) {
    return (sn_xyz){a.x + b.x, a.y + b.y, a.z + b.z};
}

SN_INLINE sn_xyz sn_xyz_sub(sn_xyz a, sn_xyz b) {
    return (sn_xyz){a.x - b.x, a.y - b.y, a.z - b.z};
}

SN_INLINE sn_xyz sn_xyz_scale(sn_xyz a, float factor) {
    return (sn_xyz){a.x * factor, a.y * factor, a.z * factor};
}

SN_INLINE float sn_xyz_dot(sn_xyz a, sn_xyz b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

SN_INLINE sn_xyz sn_xyz_cross(sn_xyz a, sn_xyz b) {
    return (sn_xyz){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

SN_INLINE float sn_xyz_length(sn_xyz a) {
    return sqrtf(sn_xyz_dot(a, a));
}

/* Zero stays zero. */
SN_INLINE sn_xyz sn_xyz_unit(sn_xyz a) {
    return sn_xyz_scale(a, 1 / (sn_xyz_length(a) + SN_TINY));
}

/* The turn with these components, at any scale. */
SN_INLINE sn_rotor sn_rotor_unit(sn_xyz v, float w) {
    const float factor = 1 / sqrtf(sn_xyz_dot(v, v) + w * w);
    return (sn_rotor){sn_xyz_scale(v, factor), w * factor};
}

SN_INLINE sn_rotor sn_rotor_back(sn_rotor a) {
    return (sn_rotor){a.v, -a.w};
}

/* `b` and then `a`. */
SN_INLINE sn_rotor sn_rotor_after(sn_rotor a, sn_rotor b) {
    const sn_xyz v = sn_xyz_add(sn_xyz_add(sn_xyz_scale(b.v, a.w), sn_xyz_scale(a.v, b.w)), sn_xyz_cross(a.v, b.v));
    return (sn_rotor){v, a.w * b.w - sn_xyz_dot(a.v, b.v)};
}

SN_INLINE sn_xyz sn_turned(sn_rotor turn, sn_xyz a) {
    const sn_xyz across = sn_xyz_cross(turn.v, a);
    const sn_xyz twice = sn_xyz_add(across, across);
    return sn_xyz_add(sn_xyz_add(a, sn_xyz_scale(twice, turn.w)), sn_xyz_cross(turn.v, twice));
}

/* The least turn from level ground to ground that rises by `gradient`. */
SN_INLINE sn_rotor sn_rotor_onto(sn_xz gradient) {
    return sn_rotor_unit((sn_xyz){-gradient.z, 0, gradient.x}, 1 + sqrtf(1 + sn_xz_dot(gradient, gradient)));
}

SN_INLINE sn_xyz sn_similarity_point(const sn_similarity *frame, sn_xyz a) {
    return sn_xyz_add(frame->origin, sn_turned(frame->turn, sn_xyz_scale(a, frame->scale)));
}

SN_INLINE sn_xyz sn_similarity_point_back(const sn_similarity *frame, sn_xyz a) {
    return sn_xyz_scale(sn_turned(sn_rotor_back(frame->turn), sn_xyz_sub(a, frame->origin)), 1 / frame->scale);
}

#endif
