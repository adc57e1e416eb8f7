/*
 * The odds of the next nibble. Each of its contexts picks a row of sixteen weights. Their sums are the logarithms of
 * the odds, and once the nibble is known each row moves towards it. Every engine gives these operations the same bits.
 */
#ifndef SINEW_PACKING_ODDS_H
#define SINEW_PACKING_ODDS_H

#include <stdint.h>
#include <wasm_simd128.h>

enum {
    CONTEXT_COUNT = 6,
    ROW_BITS = 16,    /* 2 MiB of rows. Twice that packs 1% better, and misses the cache far more. */
    WEIGHT_BITS = 10, /* a weight of 1024 doubles the odds */
    LEARNING_RATE = 290,
    SHARE_BITS = 15,
    WHOLE_SHARE = (1 << SHARE_BITS) - 1
};

/* A number for each value of a nibble. */
typedef union row {
    v128_t half[2];
    int16_t of[16];
} row;

typedef struct odds {
    row shares; /* each is 1 or more, and together they are at most WHOLE_SHARE */
    row ends;   /* the sums of the shares so far */
    row *rows[CONTEXT_COUNT];
} odds;

static row weights[1 << ROW_BITS];

/* Roughly 2 to the power of four weights, which go straight into the bits of floats. */
static v128_t power_of_2(v128_t sums) {
    return wasm_i32x4_add(wasm_i32x4_shl(sums, 23 - WEIGHT_BITS), wasm_f32x4_const_splat(1));
}

/* Adding 2^23 rounds a float into its low bits. */
static v128_t to_shares(v128_t low, v128_t high, v128_t scale) {
    const v128_t rounding = wasm_f32x4_const_splat(0x1p23F + 1);
    return wasm_i16x8_shuffle(wasm_f32x4_add(wasm_f32x4_mul(low, scale), rounding),
                              wasm_f32x4_add(wasm_f32x4_mul(high, scale), rounding), 0, 2, 4, 6, 8, 10, 12, 14);
}

static v128_t running_sums(v128_t shares) {
    shares = wasm_i16x8_add(shares, wasm_i64x2_shl(shares, 16));
    shares = wasm_i16x8_add(shares, wasm_i64x2_shl(shares, 32));
    return wasm_i16x8_add(shares, wasm_i16x8_shuffle(shares, wasm_i16x8_const_splat(0), 8, 8, 8, 8, 3, 3, 3, 3));
}

/* `step` tells the nibbles of one byte apart. */
static void find_odds(odds *next, const uint32_t contexts[CONTEXT_COUNT], uint32_t step) {
    v128_t low = wasm_i16x8_const_splat(0);
    v128_t high = low;
#pragma unroll
    for (int i = 0; i < CONTEXT_COUNT; i++) {
        next->rows[i] = &weights[(contexts[i] >> (32 - ROW_BITS)) ^ step];
        low = wasm_i16x8_add_sat(low, next->rows[i]->half[0]);
        high = wasm_i16x8_add_sat(high, next->rows[i]->half[1]);
    }
    const v128_t a = power_of_2(wasm_i32x4_extend_low_i16x8(low)), b = power_of_2(wasm_i32x4_extend_high_i16x8(low));
    const v128_t c = power_of_2(wasm_i32x4_extend_low_i16x8(high)), d = power_of_2(wasm_i32x4_extend_high_i16x8(high));
    v128_t total = wasm_f32x4_add(wasm_f32x4_add(a, b), wasm_f32x4_add(c, d));
    total = wasm_f32x4_add(total, wasm_i32x4_shuffle(total, total, 2, 3, 0, 1));
    total = wasm_f32x4_add(total, wasm_i32x4_shuffle(total, total, 1, 0, 3, 2));
    /* Rounding and the least share add up to 1.5 to each. */
    const v128_t scale = wasm_f32x4_div(wasm_f32x4_const_splat(WHOLE_SHARE - 25), total);
    next->shares = (row){{to_shares(a, b, scale), to_shares(c, d, scale)}};
    low = running_sums(next->shares.half[0]);
    high = running_sums(next->shares.half[1]);
    next->ends = (row){{low, wasm_i16x8_add(high, wasm_i16x8_shuffle(low, low, 7, 7, 7, 7, 7, 7, 7, 7))}};
}

static v128_t correction(v128_t shares, v128_t values, unsigned nibble) {
    const v128_t wanted = wasm_u16x8_shr(wasm_i16x8_eq(values, wasm_i16x8_splat((int16_t)nibble)), 16 - SHARE_BITS);
    return wasm_i16x8_q15mulr_sat(wasm_i16x8_sub(wanted, shares), wasm_i16x8_const_splat(LEARNING_RATE));
}

static void learn(const odds *last, unsigned nibble) {
    const v128_t low = correction(last->shares.half[0], wasm_i16x8_const(0, 1, 2, 3, 4, 5, 6, 7), nibble);
    const v128_t high = correction(last->shares.half[1], wasm_i16x8_const(8, 9, 10, 11, 12, 13, 14, 15), nibble);
#pragma unroll
    for (int i = 0; i < CONTEXT_COUNT; i++) {
        v128_t *half = last->rows[i]->half;
        half[0] = wasm_i16x8_add_sat(half[0], low);
        half[1] = wasm_i16x8_add_sat(half[1], high);
    }
}

#endif
