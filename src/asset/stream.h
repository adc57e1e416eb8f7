/*
 * A stream holds up to 64 compressed curves on one timeline, as a row of integers for each key. It has one of two
 * layouts: direct, which plays quicker, or predicted, which is smaller. docs/cooked-format.md gives the bytes; the
 * writer in src/motion/compress shares these headers with the readers.
 */
#ifndef SINEW_ASSET_STREAM_H
#define SINEW_ASSET_STREAM_H

#include "base/compiler.h"
#include "base/vector.h"

enum {
    SN_STREAM_SLOTS = 192, /* floats that a row decodes to: three for a transform's curve, one for a value's */
    SN_GROUP = 8,          /* fields that are unpacked together */
    SN_WIDEST_FIELD = 24,
    SN_FINEST = 63,
    SN_STREAM_SLACK = 48 /* bytes that may be read past the end of a stream */
};

/* A scale or a value within this many steps of 0 is 0, so that what is hidden or unused stays so. */
#define SN_NEAR_ZERO 0.51F
/* A rotation's base is a quaternion in these units, to be normalised. */
#define SN_BASE_UNIT (1.0F / 32767)

typedef enum sn_stream_kind {
    SN_STREAM_RIGID, /* rotations and translations */
    SN_STREAM_SCALES,
    SN_STREAM_VALUES /* neighbouring morph weights or property floats */
} sn_stream_kind;

/* Followed by the nodes, the bases, and the body of its layout. */
typedef struct sn_stream {
    uint32_t size; /* a multiple of 4 */
    union {
        struct { /* predicted */
            uint32_t anchor_count;
            float unit;
        };
        struct { /* direct */
            uint32_t row_count, row_size;
        };
    };
    uint32_t first_value;
    uint8_t form; /* the kind, with the flags below */
    uint8_t rotation_count;
    uint8_t linear_count; /* of translations, scales or values */
    uint8_t group_count;
} sn_stream;

enum {
    SN_STEPPED = 4,
    SN_DIRECT = 8
};

static inline sn_stream_kind sn_stream_kind_of(const sn_stream *stream) {
    return (sn_stream_kind)(stream->form & ~(SN_STEPPED | SN_DIRECT));
}

static inline const sn_stream *sn_stream_next(const sn_stream *stream) {
    return (const void *)((const uint8_t *)stream + stream->size);
}

static inline int sn_stream_node_count(const sn_stream *stream) {
    return sn_stream_kind_of(stream) == SN_STREAM_VALUES ? 0 : stream->rotation_count + stream->linear_count;
}

/* The slots hold each rotation's x, then each y and each z, and after them the other curves likewise. */
static inline int sn_stream_slot_count(const sn_stream *stream) {
    return sn_stream_kind_of(stream) == SN_STREAM_VALUES ? stream->linear_count : 3 * sn_stream_node_count(stream);
}

/* Of the rotations, and then of the others. */
static inline const uint16_t *sn_stream_nodes(const sn_stream *stream) {
    return (const void *)(stream + 1);
}

/* Each rotation's x, then each y, z and w. */
static inline const int16_t *sn_stream_bases(const sn_stream *stream) {
    return (const void *)(sn_stream_nodes(stream) + sn_stream_node_count(stream));
}

/* In bytes from the stream's start. */
static inline size_t sn_stream_body_offset(const sn_stream *stream) {
    return sizeof *stream + ((size_t)sn_stream_node_count(stream) + 1) / 2 * 4 + 8 * (size_t)stream->rotation_count;
}

static inline const void *sn_stream_body(const sn_stream *stream) {
    return (const uint8_t *)stream + sn_stream_body_offset(stream);
}

/*
 * A rotation is stored as the turn from its base, projected stereographically from -1. That needs no square root to
 * undo, and has no seam. A turn by a small angle comes to a point a quarter of that from the origin.
 */
static inline sn_vec3 sn_project(sn_quat q) {
    return sn_scale(q.v, 1 / fmax(1 + q.w, 1e-12));
}

static inline sn_quat sn_unproject(sn_vec3 point) {
    const double scale = 2 / (1 + sn_dot(point, point));
    return (sn_quat){sn_scale(point, scale), scale - 1};
}

static inline float sn_float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t sn_bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* What a row's integers count, in steps. It halves with every eight of fineness. */
static inline float sn_fineness_scale(unsigned fineness) {
    return sn_float_of((127U << 23) - (fineness << 20));
}

/* What is wrong with a stream that may take `room` bytes, or NULL. It sets `*jumps` if a curve steps or repeats a time.
 */
const char *sn_stream_fault(const sn_stream *stream, size_t room, bool *jumps);

/* Of the times 0 to `last`, `stride` floats apart: the last up to `time` that has another after it, or else the first.
 */
SN_INLINE uint32_t sn_find_stretch(const float *times, size_t stride, uint32_t last, float time) {
    if (last < 2)
        return 0;
    /* Times are about evenly spaced, so a guess mostly saves the search and its trips to memory. */
    const float share = (time - times[0]) / (times[last * stride] - times[0]);
    const uint32_t guess = share > 0 ? (share < 1 ? (uint32_t)(share * (float)last) : last) : 0;
    uint32_t low = SN_MIN(guess, last - 1);
    uint32_t high = low + 1;
    for (uint32_t reach = 1; SN_UNLIKELY(times[low * stride] > time) && low > 0; reach *= 2) {
        high = low;
        low -= SN_MIN(reach, low);
    }
    for (uint32_t reach = 1; SN_UNLIKELY(times[high * stride] <= time) && high < last; reach *= 2) {
        low = high;
        high += SN_MIN(reach, last - high);
    }
    while (SN_UNLIKELY(high - low > 1)) {
        const uint32_t middle = low + (high - low) / 2;
        *(times[middle * stride] <= time ? &low : &high) = middle;
    }
    return low;
}

/* How far a time is from one key to the next. */
static inline float sn_stream_fraction(const sn_stream *stream, float from, float to, float time) {
    return time >= to ? 1 : time > from && !(stream->form & SN_STEPPED) ? (time - from) / (to - from) : 0;
}

#endif
