/*
 * The direct layout of a stream. Every row is a whole key, and has each slot's field in the same bits, so sampling
 * reads two rows and unpacks them straight into the order of the slots.
 */
#ifndef SINEW_ASSET_STREAM_DIRECT_H
#define SINEW_ASSET_STREAM_DIRECT_H

#include "asset/stream.h"

/*
 * Where a slot's field lies in a row, and what it counts. A field is within one 32-bit word, which is one of the eight
 * from its group's window on. Shifting that word left and then right, with its sign, leaves the field.
 */
typedef uint32_t sn_spot;

enum {
    SN_SPOT_LEFT = 3, /* where each part starts; the word is at 0 */
    SN_SPOT_RIGHT = 8,
    SN_SPOT_STEP = 16, /* the upper half of a float */
    SN_WINDOW = 8,     /* words */
    SN_FINENESS_BITS = 6
};

static inline float sn_spot_step(sn_spot spot) {
    return sn_float_of(spot >> SN_SPOT_STEP << SN_SPOT_STEP);
}

static inline int32_t sn_spot_field(sn_spot spot, const uint32_t *window) {
    const unsigned right = spot >> SN_SPOT_RIGHT & 31;
    const uint32_t sign = 1U << 31 >> right;
    return (int32_t)((int64_t)(window[spot % SN_WINDOW] << (spot >> SN_SPOT_LEFT & 31) >> right ^ sign) - sign);
}

/* Groups come in pairs, which the widest path unpacks at once. */
static inline int sn_direct_group_count(int slot_count) {
    return (slot_count + 2 * SN_GROUP - 1) / (2 * SN_GROUP) * 2;
}

typedef struct sn_direct {
    const float *times;     /* by row */
    const sn_spot *spots;   /* by slot, up to whole groups */
    const uint8_t *windows; /* by group: a word of a row */
    const int16_t *centres; /* by slot, in steps: the key whose field is 0 */
    const uint8_t *rows;
} sn_direct;

/* The bytes of its body before the rows. */
static inline uint64_t sn_direct_table_size(uint64_t row_count, int slot_count) {
    const unsigned groups = (unsigned)sn_direct_group_count(slot_count);
    return row_count * sizeof(float) + groups * SN_GROUP * sizeof(sn_spot) +
           (groups + (unsigned)slot_count * sizeof(int16_t) + 3) / 4 * 4;
}

static inline sn_direct sn_direct_of(const sn_stream *stream) {
    sn_direct direct = {.times = sn_stream_body(stream)};
    direct.spots = (const void *)(direct.times + stream->row_count);
    direct.windows = (const void *)(direct.spots + SN_GROUP * stream->group_count);
    direct.centres = (const void *)(direct.windows + stream->group_count);
    direct.rows = (const uint8_t *)stream + (stream->size - stream->row_count * stream->row_size);
    return direct;
}

static inline const uint32_t *sn_direct_row(const sn_stream *stream, const sn_direct *direct, uint32_t row) {
    return (const void *)(direct->rows + (size_t)row * stream->row_size);
}

/* A row's lowest bits are its fineness. */
static inline float sn_direct_scale(const uint32_t *row) {
    return sn_fineness_scale(*row & SN_FINEST);
}

/* The rows on both sides of a time, or the nearest two. */
SN_INLINE void sn_direct_locate(const sn_stream *stream, const sn_direct *direct, float time, uint32_t rows[2]) {
    rows[0] = sn_find_stretch(direct->times, 1, stream->row_count - 1, time);
    rows[1] = rows[0] + (stream->row_count > 1);
}

#endif
