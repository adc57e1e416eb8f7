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

/* A quaternion, which is a unit one unless it is said to be at any scale. */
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

/* Close to exp(-x) for x of 0 or more, and the same on every machine. */
SN_INLINE wide decay(wide x) {
    const wide high = wide_madd(x, wide_splat(0.235F), wide_splat(0.48F));
    return wide_div(wide_splat(1), wide_madd(wide_mul(x, x), high, wide_add(x, wide_splat(1))));
}

/* How far a critically damped spring is from its goal, and how fast it moves. */
typedef struct spring {
    wide gap, speed;
} spring;

SN_INLINE spring spring_on(spring was, wide rate, wide seconds) {
    const wide kept = decay(wide_mul(rate, seconds));
    const wide drift = wide_mul(wide_madd(rate, was.gap, was.speed), seconds);
    return (spring){flushed(wide_mul(wide_add(was.gap, drift), kept)),
                    flushed(wide_mul(wide_nmadd(rate, drift, was.speed), kept))};
}

SN_INLINE float lane_of(const wide *a, int lane) {
    float value;
    memcpy(&value, (const char *)a + (size_t)lane * sizeof value, sizeof value);
    return value;
}

/* The sum over each character's lanes, in all of them. */
SN_INLINE wide summed(const sn_feet *feet, wide a) {
    for (int distance = 1; distance < WIDE; distance *= 2)
        if (distance < feet->stride)
            a = wide_add(a, wide_swap(a, distance));
    return a;
}

SN_INLINE wide least(const sn_feet *feet, wide a) {
    for (int distance = 1; distance < WIDE; distance *= 2)
        if (distance < feet->stride)
            a = wide_min(a, wide_swap(a, distance));
    return a;
}

SN_INLINE xz xz_of(xyz a) {
    return (xz){a.x, a.z};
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

/* The products of a vector with three others. */
SN_INLINE xyz xyz_against(const xyz rows[3], xyz a) {
    return (xyz){xyz_dot(rows[0], a), xyz_dot(rows[1], a), xyz_dot(rows[2], a)};
}

/* A whole struct is copied in small pieces by gcc, and the next wide load then waits for them. */
SN_INLINE void put_xyz(xyz *to, xyz a) {
    to->x = a.x;
    to->y = a.y;
    to->z = a.z;
}

SN_INLINE void put_rotor(rotor *to, rotor a) {
    put_xyz(&to->v, a.v);
    to->w = a.w;
}

SN_INLINE void put_similarity(similarity *to, similarity a) {
    put_rotor(&to->turn, a.turn);
    put_xyz(&to->origin, a.origin);
    to->scale = a.scale;
}

SN_INLINE wide xyz_sum(xyz a) {
    return wide_add(wide_add(a.x, a.y), a.z);
}

SN_INLINE rotor unturned(void) {
    return (rotor){{wide_splat(0), wide_splat(0), wide_splat(0)}, wide_splat(1)};
}

/* From one at any scale. */
SN_INLINE rotor rotor_unit(rotor a) {
    const wide square =
        wide_add(wide_madd(a.v.x, a.v.x, wide_mul(a.v.y, a.v.y)), wide_madd(a.v.z, a.v.z, wide_mul(a.w, a.w)));
    const wide factor = wide_div(wide_splat(1), wide_sqrt(square));
    return (rotor){xyz_scale(a.v, factor), wide_mul(a.w, factor)};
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

/* `b` and then the inverse of `a`. */
SN_INLINE rotor rotor_below(rotor a, rotor b) {
    const wide w = wide_madd(a.v.x, b.v.x, wide_madd(a.v.y, b.v.y, wide_madd(a.v.z, b.v.z, wide_mul(a.w, b.w))));
    const xyz v = {wide_nmadd(a.v.x, b.w, wide_mul(b.v.x, a.w)), wide_nmadd(a.v.y, b.w, wide_mul(b.v.y, a.w)),
                   wide_nmadd(a.v.z, b.w, wide_mul(b.v.z, a.w))};
    return (rotor){xyz_add_cross(v, b.v, a.v), w};
}

/* Where a turn takes the three axes. */
SN_INLINE void find_axes(rotor q, xyz axes[3]) {
    const xyz twice = xyz_add(q.v, q.v);
    const xyz spun = xyz_scale(twice, q.w);
    const wide less_x = wide_nmadd(twice.x, q.v.x, wide_splat(1));
    const wide less_y = wide_nmadd(twice.y, q.v.y, wide_splat(1));
    axes[0] = (xyz){wide_nmadd(twice.z, q.v.z, less_y), wide_madd(twice.x, q.v.y, spun.z),
                    wide_sub(wide_mul(twice.x, q.v.z), spun.y)};
    axes[1] = (xyz){wide_sub(wide_mul(twice.x, q.v.y), spun.z), wide_nmadd(twice.z, q.v.z, less_x),
                    wide_madd(twice.y, q.v.z, spun.x)};
    axes[2] = (xyz){wide_madd(twice.x, q.v.z, spun.y), wide_sub(wide_mul(twice.y, q.v.z), spun.x),
                    wide_nmadd(twice.y, q.v.y, less_x)};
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
    return rotor_unit((rotor){v, w});
}

SN_INLINE xyz turned_about(rotor turn, xyz pivot, xyz a) {
    return xyz_add(pivot, turned(turn, xyz_sub(a, pivot)));
}

#endif
