/* Quaternions, a lane each, as arrays of four wide components. An output may be one of the inputs. */
#ifndef SINEW_POSE_QUAT_WIDE_H
#define SINEW_POSE_QUAT_WIDE_H

#include "asset/clip.h"
#include "simd/wide.h"

/* A browser downloads the code, so there its size counts for more. */
#if defined(__wasm__)
#define UNROLLED _Pragma("nounroll")
#define UNROLLED_8 UNROLLED
#elif WIDE > 1 && defined(__GNUC__) && !defined(SN_ASAN)
#define UNROLLED _Pragma("GCC unroll 4")
#define UNROLLED_8 _Pragma("GCC unroll 8")
#else
#define UNROLLED
#define UNROLLED_8
#endif

/* A slice is WIDE lanes of a tile. This gives the first lane of each that has any of `lanes`. */
// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is declared
#define FOR_SLICES(lane, lanes) \
    UNROLLED for (int lane = 0; (lane) < SN_LANES; (lane) += WIDE) if ((lanes)&WIDE_BITS << (lane))
// NOLINTEND(bugprone-macro-parentheses)

SN_INLINE void rows_load(wide *out, const float *rows, int width) {
    for (int k = 0; k < width; k++)
        out[k] = wide_load(rows + k * SN_LANES);
}

SN_INLINE void rows_store(float *rows, const wide *value, int width) {
    for (int k = 0; k < width; k++)
        wide_store(rows + k * SN_LANES, value[k]);
}

SN_INLINE wide quat_dot(const wide *a, const wide *b) {
    return wide_add(wide_madd(a[0], b[0], wide_mul(a[1], b[1])), wide_madd(a[2], b[2], wide_mul(a[3], b[3])));
}

/* Zero gives the identity. */
SN_INLINE void quat_normalize(wide *q) {
    q[3] = wide_add(q[3], wide_splat(1e-18F));
    const wide scale = wide_div(wide_splat(1), wide_sqrt(wide_max(quat_dot(q, q), wide_splat(1e-36F))));
    for (int k = 0; k < 4; k++)
        q[k] = wide_mul(q[k], scale);
}

SN_INLINE wide add_product(wide sum, wide a, wide b, bool negated) {
    return negated ? wide_nmadd(a, b, sum) : wide_madd(a, b, sum);
}

/* `a` times `b`, or with `inverse` the inverse of `a` times `b`. */
SN_INLINE void quat_multiply(wide *out, const wide *a, const wide *b, bool inverse) {
    wide product[4];
    product[3] = wide_mul(a[3], b[3]);
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3;
        const int j = (k + 2) % 3;
        product[k] = add_product(wide_mul(a[3], b[k]), a[k], b[3], inverse);
        product[k] = add_product(add_product(product[k], a[i], b[j], inverse), a[j], b[i], !inverse);
        product[3] = add_product(product[3], a[k], b[k], !inverse);
    }
    for (int k = 0; k < 4; k++)
        out[k] = product[k];
}

SN_INLINE wide polynomial(wide x, const wide *terms, int count) {
    wide sum = terms[count - 1];
    for (int i = count - 2; i >= 0; i--)
        sum = wide_madd(sum, x, terms[i]);
    return sum;
}

SN_INLINE wide fitted(wide x, const float *coefficients, int count) {
    wide terms[7];
    for (int i = 0; i < count; i++)
        terms[i] = wide_splat(coefficients[i]);
    return polynomial(x, terms, count);
}

/*
 * The weights sin((1 - t) a) / sin a and sin(t a) / sin a of a slerp, for any cos a from 0 to 1, within 3e-7. Both
 * polynomials are Chebyshev fits: of a^2 / (1 - cos a) in 1 - cos a, and of sin x / x in x^2.
 */
SN_INLINE void slerp_weights(wide cosine, wide t, wide *from, wide *to) {
    static const float angle[] = {2.00000047e+00F, 3.33287736e-01F,  8.96019434e-02F, 2.44833323e-02F,
                                  2.09522031e-02F, -9.91156646e-03F, 8.98615454e-03F};
    static const float sinc[] = {1.00000000e+00F, -1.66666579e-01F, 8.33305014e-03F, -1.98090149e-04F, 2.60510175e-06F};
    const wide gap = wide_sub(wide_splat(1), cosine);
    const wide squared = wide_mul(gap, fitted(gap, angle, SN_COUNT_OF(angle)));
    const wide scale = wide_div(wide_splat(1), fitted(squared, sinc, SN_COUNT_OF(sinc)));
    const wide s = wide_sub(wide_splat(1), t);
    *from = wide_mul(wide_mul(s, scale), fitted(wide_mul(wide_mul(s, s), squared), sinc, SN_COUNT_OF(sinc)));
    *to = wide_mul(wide_mul(t, scale), fitted(wide_mul(wide_mul(t, t), squared), sinc, SN_COUNT_OF(sinc)));
}

/*
 * The weights of two keys in a slerp, as cubics in g = 1 - cos a, for a fraction that all lanes share. They are a
 * minimax fit of (sin(t a) / sin a - t) / (t - t^3), for cos a down to SN_NARROW_TURN: within 1.5e-7 there, within
 * 2e-8 where g is under 0.01, and exact at the keys.
 */
typedef struct series {
    wide terms[2][4];
} series;

SN_INLINE void find_series(series *out, wide t) {
    for (int side = 0; side < 2; side++) {
        wide *terms = out->terms[side];
        terms[0] = side ? t : wide_sub(wide_splat(1), t);
        const wide squared = wide_mul(terms[0], terms[0]);
        const wide bulge = wide_nmadd(squared, terms[0], terms[0]);
        terms[1] = wide_mul(bulge, wide_splat(3.33342350e-01F));
        terms[2] = wide_mul(bulge, wide_nmadd(squared, wide_splat(3.32720099e-02F), wide_splat(1.32808519e-01F)));
        terms[3] = wide_mul(bulge, wide_nmadd(squared, wide_splat(2.13045126e-02F), wide_splat(6.40652291e-02F)));
    }
}

/* By the series if every lane's turn is `narrow`. */
SN_INLINE void shared_weights(wide gap, const series *shared, bool narrow, wide weights[2]) {
    if (SN_UNLIKELY(!narrow)) {
        slerp_weights(wide_sub(wide_splat(1), gap), shared->terms[1][0], &weights[0], &weights[1]);
        return;
    }
    for (int side = 0; side < 2; side++)
        weights[side] = polynomial(gap, shared->terms[side], 4);
}

SN_INLINE bool all_narrow(wide gap) {
    return !wide_any(wide_less(wide_splat(1 - SN_NARROW_TURN), gap));
}

#endif
