/* Vectors, a lane each, for paths no wider than a batch. */
#ifndef SINEW_SPRINGS_VECTOR_WIDE_H
#define SINEW_SPRINGS_VECTOR_WIDE_H

#include "pose/quat_wide.h"
#include "springs/solver.h"

#define FOR_LANES(lane) for (int lane = 0; (lane) < SN_BATCH; (lane) += WIDE) // NOLINT(bugprone-macro-parentheses)

/* Four floats of each lane's own record. */
SN_INLINE void gather(const float *records, const int *offsets, int first, wide out[4]) {
    const float *from[WIDE];
    for (int i = 0; i < WIDE; i++)
        from[i] = records + offsets[i];
    wide_gather_quads(from, first, out);
}

typedef struct wide3 {
    wide x, y, z;
} wide3;

SN_INLINE wide3 load3(const sn_batch_vectors *from, int lane) {
    return (wide3){wide_load(from->x + lane), wide_load(from->y + lane), wide_load(from->z + lane)};
}

SN_INLINE void store3(sn_batch_vectors *to, int lane, wide3 a) {
    wide_store(to->x + lane, a.x);
    wide_store(to->y + lane, a.y);
    wide_store(to->z + lane, a.z);
}

SN_INLINE wide3 splat3(const float *a) {
    return (wide3){wide_splat(a[0]), wide_splat(a[1]), wide_splat(a[2])};
}

/* One lane of a batch's vectors, given by its x. */
SN_INLINE wide3 splat_lane(const float *x) {
    return (wide3){wide_splat(x[0]), wide_splat(x[SN_BATCH]), wide_splat(x[2 * SN_BATCH])};
}

SN_INLINE wide3 first3(const wide *quad) {
    return (wide3){quad[0], quad[1], quad[2]};
}

SN_INLINE wide3 add3(wide3 a, wide3 b) {
    return (wide3){wide_add(a.x, b.x), wide_add(a.y, b.y), wide_add(a.z, b.z)};
}

SN_INLINE wide3 sub3(wide3 a, wide3 b) {
    return (wide3){wide_sub(a.x, b.x), wide_sub(a.y, b.y), wide_sub(a.z, b.z)};
}

SN_INLINE wide3 scale3(wide3 a, wide factor) {
    return (wide3){wide_mul(a.x, factor), wide_mul(a.y, factor), wide_mul(a.z, factor)};
}

/* a * factor + b. */
SN_INLINE wide3 madd3(wide3 a, wide factor, wide3 b) {
    return (wide3){wide_madd(a.x, factor, b.x), wide_madd(a.y, factor, b.y), wide_madd(a.z, factor, b.z)};
}

SN_INLINE wide3 lerp3(wide3 from, wide3 to, wide t) {
    return madd3(sub3(to, from), t, from);
}

SN_INLINE wide3 select3(wide_mask mask, wide3 yes, wide3 no) {
    return (wide3){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y), wide_select(mask, yes.z, no.z)};
}

SN_INLINE wide dot3(wide3 a, wide3 b) {
    return wide_madd(a.x, b.x, wide_madd(a.y, b.y, wide_mul(a.z, b.z)));
}

SN_INLINE wide3 cross3(wide3 a, wide3 b) {
    return (wide3){wide_nmadd(a.z, b.y, wide_mul(a.y, b.z)), wide_nmadd(a.x, b.z, wide_mul(a.z, b.x)),
                   wide_nmadd(a.y, b.x, wide_mul(a.x, b.y))};
}

/* Never 0, so that it can be divided by. */
SN_INLINE wide length3(wide3 a) {
    return wide_sqrt(wide_max(dot3(a, a), wide_splat(1e-36F)));
}

/* Zero stays zero. */
SN_INLINE wide3 resize3(wide3 a, wide length) {
    return scale3(a, wide_div(length, length3(a)));
}

SN_INLINE wide3 unit3(wide3 a) {
    return resize3(a, wide_splat(1));
}

/* By one matrix for all lanes, whose rows are `stride` floats apart. */
SN_INLINE wide3 turn3(const float *matrix, int stride, wide3 a) {
    return (wide3){dot3(splat3(matrix), a), dot3(splat3(matrix + stride), a), dot3(splat3(matrix + 2 * stride), a)};
}

/* By the unit quaternion with these parts. */
SN_INLINE wide3 rotate3(wide3 v, wide w, wide3 a) {
    const wide3 half = cross3(v, a);
    const wide3 twice = add3(half, half);
    return add3(madd3(twice, w, a), cross3(v, twice));
}

/* The least turn from one unit vector to another. Their sum keeps its precision where a dot product would not. */
SN_INLINE void quat_between(wide *q, wide3 from, wide3 to) {
    const wide3 sum = add3(from, to);
    wide3 axis = cross3(from, sum);
    q[3] = wide_mul(dot3(sum, sum), wide_splat(0.5F));
    const wide_mask opposite = wide_less(q[3], wide_splat(1e-9F));
    if (SN_UNLIKELY(wide_any(opposite))) {
        const wide zero = wide_splat(0);
        const wide_mask flat = wide_less(wide_mul(from.x, from.x), wide_splat(0.7F));
        const wide3 across =
            select3(flat, (wide3){zero, wide_sub(zero, from.z), from.y}, (wide3){wide_sub(zero, from.y), from.x, zero});
        axis = select3(opposite, across, axis);
    }
    q[0] = axis.x;
    q[1] = axis.y;
    q[2] = axis.z;
    quat_normalize(q);
}

#endif
