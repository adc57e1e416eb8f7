/*
 * The operations on quads. A wrapper includes this once it has wide_transpose() and, with more than four lanes,
 * wide_load_quads(), which fills each 128 bits from every fourth address.
 */
#ifndef SINEW_SIMD_WIDE_QUADS_H
#define SINEW_SIMD_WIDE_QUADS_H

#if WIDE == 4
SN_INLINE wide wide_load_quads(const float *const *from, int offset) {
    return wide_load(from[0] + offset);
}
#endif

SN_INLINE void wide_gather_quads(const float *const *from, int offset, wide out[4]) {
    for (int k = 0; k < 4; k++)
        out[k] = wide_load_quads(from + k, offset);
    wide_transpose(out);
}

SN_INLINE void wide_store_quads(float *to, wide a, wide b, wide c, wide d) {
    wide quads[4] = {a, b, c, d};
    wide_transpose(quads);
    for (int k = 0; k < 4; k++)
        wide_store(to + 16 * k, quads[k]);
}

#endif
