/* The geometry of feet, with a leg in each lane. */
#ifndef SINEW_ANIMATOR_FEET_SPACE_WIDE_H
#define SINEW_ANIMATOR_FEET_SPACE_WIDE_H

#include "animator/feet/feet.h"
#include "simd/wide.h"

/* A level vector. */
typedef struct xz {
    wide x, z;
} xz;

typedef struct xyz {
    wide x, y, z;
} xyz;

/* A unit quaternion. */
typedef struct rotor {
    xyz v;
    wide w;
} rotor;

/* A transform with one scale, which is negative for a mirror. */
typedef struct similarity {
    rotor turn;
    xyz origin;
    wide scale;
} similarity;

SN_INLINE wide times(wide a, float factor) {
    return wide_mul(a, wide_splat(factor));
}

SN_INLINE wide negated(wide a) {
    return wide_sub(wide_splat(0), a);
}

SN_INLINE wide magnitude(wide a) {
    return wide_flip(a, a);
}

SN_INLINE wide within(wide a, float low, float high) {
    return wide_min(wide_max(a, wide_splat(low)), wide_splat(high));
}

/* The divisor is 0 or more. */
SN_INLINE wide over(wide a, wide divisor) {
    return wide_div(a, wide_add(divisor, wide_splat(SN_TINY)));
}

SN_INLINE wide flushed(wide a) {
    return wide_select(wide_less(magnitude(a), wide_splat(SN_NEGLIGIBLE)), wide_splat(0), a);
}

SN_INLINE wide_mask is_set(wide flag) {
    return wide_less(wide_splat(0), flag);
}

SN_INLINE float lane_of(const wide *a, int lane) {
    float value;
    memcpy(&value, (const char *)a + (size_t)lane * sizeof value, sizeof value);
    return value;
}

SN_INLINE xz xz_of(xyz a) {
    return (xz){a.x, a.z};
}

SN_INLINE xz xz_splat(const float *from) {
    return (xz){wide_splat(from[0]), wide_splat(from[1])};
}

SN_INLINE xz xz_add(xz a, xz b) {
    return (xz){wide_add(a.x, b.x), wide_add(a.z, b.z)};
}

SN_INLINE xz xz_sub(xz a, xz b) {
    return (xz){wide_sub(a.x, b.x), wide_sub(a.z, b.z)};
}

SN_INLINE xz xz_scale(xz a, wide factor) {
    return (xz){wide_mul(a.x, factor), wide_mul(a.z, factor)};
}

/* a + b * factor */
SN_INLINE xz xz_along(xz a, xz b, wide factor) {
    return (xz){wide_madd(b.x, factor, a.x), wide_madd(b.z, factor, a.z)};
}

SN_INLINE xz xz_select(wide_mask mask, xz yes, xz no) {
    return (xz){wide_select(mask, yes.x, no.x), wide_select(mask, yes.z, no.z)};
}

SN_INLINE wide xz_dot(xz a, xz b) {
    return wide_madd(a.x, b.x, wide_mul(a.z, b.z));
}

/* The Y of the cross product. */
SN_INLINE wide xz_cross(xz a, xz b) {
    return wide_nmadd(a.x, b.z, wide_mul(a.z, b.x));
}

SN_INLINE wide xz_length(xz a) {
    return wide_sqrt(xz_dot(a, a));
}

SN_INLINE xyz xyz_at(xz level, wide height) {
    return (xyz){level.x, height, level.z};
}

SN_INLINE xyz xyz_splat(const float *from) {
    return (xyz){wide_splat(from[0]), wide_splat(from[1]), wide_splat(from[2])};
}

SN_INLINE xyz xyz_load(const sn_by_leg *rows, int first) {
    return (xyz){wide_load(rows[0] + first), wide_load(rows[1] + first), wide_load(rows[2] + first)};
}

SN_INLINE xyz xyz_add(xyz a, xyz b) {
    return (xyz){wide_add(a.x, b.x), wide_add(a.y, b.y), wide_add(a.z, b.z)};
}

SN_INLINE xyz xyz_sub(xyz a, xyz b) {
    return (xyz){wide_sub(a.x, b.x), wide_sub(a.y, b.y), wide_sub(a.z, b.z)};
}

SN_INLINE xyz xyz_scale(xyz a, wide factor) {
    return (xyz){wide_mul(a.x, factor), wide_mul(a.y, factor), wide_mul(a.z, factor)};
}

SN_INLINE xyz xyz_along(xyz a, xyz b, wide factor) {
    return (xyz){wide_madd(b.x, factor, a.x), wide_madd(b.y, factor, a.y), wide_madd(b.z, factor, a.z)};
}

SN_INLINE xyz xyz_select(wide_mask mask, xyz yes, xyz no) {
    return (xyz){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y), wide_select(mask, yes.z, no.z)};
}

SN_INLINE wide xyz_dot(xyz a, xyz b) {
    return wide_madd(a.x, b.x, wide_madd(a.y, b.y, wide_mul(a.z, b.z)));
}

SN_INLINE xyz xyz_cross(xyz a, xyz b) {
    return (xyz){wide_nmadd(a.z, b.y, wide_mul(a.y, b.z)), wide_nmadd(a.x, b.z, wide_mul(a.z, b.x)),
                 wide_nmadd(a.y, b.x, wide_mul(a.x, b.y))};
}

/* sum + a x b */
SN_INLINE xyz xyz_add_cross(xyz sum, xyz a, xyz b) {
    return (xyz){wide_nmadd(a.z, b.y, wide_madd(a.y, b.z, sum.x)), wide_nmadd(a.x, b.z, wide_madd(a.z, b.x, sum.y)),
                 wide_nmadd(a.y, b.x, wide_madd(a.x, b.y, sum.z))};
}

SN_INLINE wide xyz_length(xyz a) {
    return wide_sqrt(xyz_dot(a, a));
}

SN_INLINE rotor unturned(void) {
    return (rotor){{wide_splat(0), wide_splat(0), wide_splat(0)}, wide_splat(1)};
}

/* The turn with these components, at any scale. */
SN_INLINE rotor rotor_unit(xyz v, wide w) {
    const wide factor = wide_div(wide_splat(1), wide_sqrt(wide_madd(w, w, xyz_dot(v, v))));
    return (rotor){xyz_scale(v, factor), wide_mul(w, factor)};
}

SN_INLINE rotor rotor_back(rotor a) {
    return (rotor){a.v, negated(a.w)};
}

SN_INLINE rotor rotor_select(wide_mask mask, rotor yes, rotor no) {
    return (rotor){xyz_select(mask, yes.v, no.v), wide_select(mask, yes.w, no.w)};
}

/* `b` and then `a`. */
SN_INLINE rotor rotor_after(rotor a, rotor b) {
    const wide w = wide_nmadd(a.v.x, b.v.x, wide_nmadd(a.v.y, b.v.y, wide_nmadd(a.v.z, b.v.z, wide_mul(a.w, b.w))));
    return (rotor){xyz_add_cross(xyz_along(xyz_scale(b.v, a.w), a.v, b.w), a.v, b.v), w};
}

SN_INLINE xyz turned(rotor turn, xyz a) {
    const xyz across = xyz_cross(turn.v, a);
    const xyz twice = xyz_add(across, across);
    return xyz_add_cross(xyz_along(a, twice, turn.w), turn.v, twice);
}

/* A turn about +Y, by the tangent of half its angle, and then the least turn onto ground that rises by `gradient`. */
SN_INLINE rotor rotor_onto(xz gradient, wide tangent) {
    const wide w = wide_add(wide_splat(1), wide_sqrt(wide_add(wide_splat(1), xz_dot(gradient, gradient))));
    const xyz v = {negated(wide_madd(gradient.x, tangent, gradient.z)), wide_mul(w, tangent),
                   wide_nmadd(gradient.z, tangent, gradient.x)};
    return rotor_unit(v, w);
}

SN_INLINE xyz turned_about(rotor turn, xyz pivot, xyz a) {
    return xyz_add(pivot, turned(turn, xyz_sub(a, pivot)));
}

/* A tier in model space, as animated. */
typedef struct posed_tier {
    similarity own;
    rotor local;
} posed_tier;

/* The legs that the path works on at once. */
typedef struct slice {
    wide length, full; /* from the hip to the ankle as animated, and with the knee straight */
    wide lowest;       /* of the foot's level and of the ground that it is heading for */
    wide level;
    xyz move;                 /* of the ankle */
    rotor turn;               /* of the foot */
    int first, count, stride; /* as in sn_feet, but constants where the kernel is made for a number of legs */
    const posed_tier *tiers;
    const similarity *hip, *knee, *foot;
} slice;

#endif
