/* Four lanes of WebAssembly's SIMD. See wide_scalar.h for what each operation means. */
#ifndef SINEW_SIMD_WIDE_WASM_H
#define SINEW_SIMD_WIDE_WASM_H

#include <wasm_simd128.h>

#define WIDE 4

typedef v128_t wide;
typedef v128_t wide_mask;

typedef struct wide_order {
    v128_t sources;
    wide_mask lanes;
} wide_order;

/* clang-format off */
SN_INLINE wide wide_load(const float *from) { return wasm_v128_load(from); }
SN_INLINE void wide_store(float *to, wide a) { wasm_v128_store(to, a); }
SN_INLINE wide wide_splat(float a) { return wasm_f32x4_splat(a); }
SN_INLINE wide wide_add(wide a, wide b) { return wasm_f32x4_add(a, b); }
SN_INLINE wide wide_sub(wide a, wide b) { return wasm_f32x4_sub(a, b); }
SN_INLINE wide wide_mul(wide a, wide b) { return wasm_f32x4_mul(a, b); }
SN_INLINE wide wide_div(wide a, wide b) { return wasm_f32x4_div(a, b); }
SN_INLINE wide wide_sqrt(wide a) { return wasm_f32x4_sqrt(a); }
SN_INLINE wide wide_min(wide a, wide b) { return wasm_f32x4_pmin(b, a); }
SN_INLINE wide wide_max(wide a, wide b) { return wasm_f32x4_pmax(b, a); }
SN_INLINE wide wide_madd(wide a, wide b, wide c) { return wide_add(wide_mul(a, b), c); }
SN_INLINE wide wide_nmadd(wide a, wide b, wide c) { return wide_sub(c, wide_mul(a, b)); }
SN_INLINE wide wide_flip(wide a, wide by) { return wasm_v128_xor(a, wasm_v128_and(by, wide_splat(-0.0F))); }
SN_INLINE wide_mask wide_less(wide a, wide b) { return wasm_f32x4_lt(a, b); }
SN_INLINE wide wide_select(wide_mask mask, wide yes, wide no) { return wasm_v128_bitselect(yes, no, mask); }
SN_INLINE bool wide_any(wide_mask mask) { return wasm_v128_any_true(mask); }
/* clang-format on */

SN_INLINE wide_mask wide_lanes(unsigned bits) {
    const v128_t each = wasm_i32x4_make(1, 2, 4, 8);
    return wasm_i32x4_eq(wasm_v128_and(wasm_i32x4_splat((int)bits), each), each);
}

SN_INLINE wide_order wide_order_of(unsigned bits, const uint8_t *ranks) {
    const v128_t four = wasm_v128_load32_zero(ranks);
    const v128_t each = wasm_i8x16_shuffle(four, four, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3);
    const v128_t lanes = wasm_i8x16_sub(each, wasm_v128_load8_splat(ranks));
    return (wide_order){wasm_i8x16_add(wasm_i32x4_shl(lanes, 2), wasm_i32x4_splat(0x03020100)), wide_lanes(bits)};
}

SN_INLINE wide wide_spread(wide packed, wide_order order, wide others) {
    return wide_select(order.lanes, wasm_i8x16_swizzle(packed, order.sources), others);
}

SN_INLINE wide wide_swap(wide a, int distance) {
    return distance == 1 ? wasm_i32x4_shuffle(a, a, 1, 0, 3, 2) : wasm_i32x4_shuffle(a, a, 2, 3, 0, 1);
}

SN_INLINE void wide_transpose(wide v[4]) {
    const wide low_01 = wasm_i32x4_shuffle(v[0], v[1], 0, 4, 1, 5);
    const wide low_23 = wasm_i32x4_shuffle(v[2], v[3], 0, 4, 1, 5);
    const wide high_01 = wasm_i32x4_shuffle(v[0], v[1], 2, 6, 3, 7);
    const wide high_23 = wasm_i32x4_shuffle(v[2], v[3], 2, 6, 3, 7);
    v[0] = wasm_i64x2_shuffle(low_01, low_23, 0, 2);
    v[1] = wasm_i64x2_shuffle(low_01, low_23, 1, 3);
    v[2] = wasm_i64x2_shuffle(high_01, high_23, 0, 2);
    v[3] = wasm_i64x2_shuffle(high_01, high_23, 1, 3);
}

#include "simd/wide_quads.h"

SN_INLINE void wide_store_triples(float *to, wide x, wide y, wide z) {
    const wide xy = wasm_i32x4_shuffle(x, y, 0, 2, 4, 6);
    const wide yz = wasm_i32x4_shuffle(y, z, 1, 3, 5, 7);
    const wide zx = wasm_i32x4_shuffle(z, x, 0, 2, 5, 7);
    wide_store(to, wasm_i32x4_shuffle(xy, zx, 0, 2, 4, 6));
    wide_store(to + 4, wasm_i32x4_shuffle(yz, xy, 0, 2, 5, 7));
    wide_store(to + 8, wasm_i32x4_shuffle(zx, yz, 1, 3, 5, 7));
}

SN_INLINE void wide_multiply_at(float *out, size_t to, const float *left, size_t from, const float *right, int stride) {
    const wide x = wide_load(right);
    const wide y = wide_load(right + stride);
    const wide z = wide_load(right + 2 * stride);
    for (int i = 0; i < 12; i += 4) {
        const wide row = wide_load(left + from + i);
        wide sum = wasm_v128_and(row, wasm_i32x4_make(0, 0, 0, -1));
        sum = wide_madd(wasm_i32x4_shuffle(row, row, 0, 0, 0, 0), x, sum);
        sum = wide_madd(wasm_i32x4_shuffle(row, row, 1, 1, 1, 1), y, sum);
        wide_store(out + to + i, wide_madd(wasm_i32x4_shuffle(row, row, 2, 2, 2, 2), z, sum));
    }
}

#endif
