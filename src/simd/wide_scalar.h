/* The wrapper with one lane, which says what each operation means. No address needs to be aligned. */
#ifndef SINEW_SIMD_WIDE_SCALAR_H
#define SINEW_SIMD_WIDE_SCALAR_H

#include "base/vector.h"

#define WIDE 1

typedef float wide;
typedef bool wide_mask;
typedef bool wide_order;

/* clang-format off */
SN_INLINE wide wide_load(const float *from) { return *from; }
SN_INLINE void wide_store(float *to, wide a) { *to = a; }
SN_INLINE wide wide_splat(float a) { return a; }
SN_INLINE wide wide_add(wide a, wide b) { return a + b; }
SN_INLINE wide wide_sub(wide a, wide b) { return a - b; }
SN_INLINE wide wide_mul(wide a, wide b) { return a * b; }
SN_INLINE wide wide_div(wide a, wide b) { return a / b; }
SN_INLINE wide wide_sqrt(wide a) { return sqrtf(a); }
/* These two give `b` when `a` is NaN. */
SN_INLINE wide wide_min(wide a, wide b) { return a < b ? a : b; }
SN_INLINE wide wide_max(wide a, wide b) { return a > b ? a : b; }
/* a * b + c and c - a * b, fused where the path can. */
SN_INLINE wide wide_madd(wide a, wide b, wide c) { return a * b + c; }
SN_INLINE wide wide_nmadd(wide a, wide b, wide c) { return c - a * b; }
/* `a`, negated where the sign bit of `by` is set. */
SN_INLINE wide wide_flip(wide a, wide by) { return a * copysignf(1, by); }

SN_INLINE wide_mask wide_less(wide a, wide b) { return a < b; }
/* Lane i is set where bit i is. Higher bits are ignored. */
SN_INLINE wide_mask wide_lanes(unsigned bits) { return bits & 1; }
SN_INLINE wide wide_select(wide_mask mask, wide yes, wide no) { return mask ? yes : no; }
SN_INLINE bool wide_any(wide_mask mask) { return mask; }

/*
 * Spreading deals the first lanes of `packed`, in order, to the lanes in `bits`, and takes the rest from `others`.
 * `ranks[i] - ranks[0]` is how many of those lanes come before lane i, for the paths that are quicker with it.
 */
SN_INLINE wide_order wide_order_of(unsigned bits, const uint8_t *ranks) { (void)ranks; return bits & 1; }
SN_INLINE wide wide_spread(wide packed, wide_order order, wide others) { return order ? packed : others; }
/* clang-format on */

/* Lane i gets lane i ^ distance, which is 1, 2 or 4, and less than WIDE. */
SN_INLINE wide wide_swap(wide a, int distance) {
    (void)distance;
    return a;
}

/* Lane i of out[k] is from[i][offset + k]. */
SN_INLINE void wide_gather_quads(const float *const *from, int offset, wide out[4]) {
    for (int k = 0; k < 4; k++)
        out[k] = from[0][offset + k];
}

/* Stores lane i's (a, b, c, d) at to + 16 * (i % 4) + 4 * (i / 4): where a transpose within 128 bits leaves it. */
SN_INLINE void wide_store_quads(float *to, wide a, wide b, wide c, wide d) {
    to[0] = a;
    to[1] = b;
    to[2] = c;
    to[3] = d;
}

/* Stores lane i's (x, y, z) at to + 3 * i. */
SN_INLINE void wide_store_triples(float *to, wide x, wide y, wide z) {
    to[0] = x;
    to[1] = y;
    to[2] = z;
}

/*
 * out[to] = left[from] * right, for 3x4 matrices by rows. The rows of `right` are `stride` floats apart. The offsets
 * come apart from the arrays because x86 adds them for nothing in each load and store.
 */
SN_INLINE void wide_multiply_at(float *out, size_t to, const float *left, size_t from, const float *right, int stride) {
    sn_affine_multiply_strided(out + to, left + from, right, stride);
}

#endif
