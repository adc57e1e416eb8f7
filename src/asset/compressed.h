/*
 * A compressed clip's curves: one block of bytes, which names nodes and not lanes, and is used where it lies. It holds
 * what is animated, the curves that stay constant, and streams for the others.
 */
#ifndef SINEW_ASSET_COMPRESSED_H
#define SINEW_ASSET_COMPRESSED_H

#include "asset/clip.h"
#include "asset/stream.h"

enum {
    SN_COMPRESSED_SLACK = SN_STREAM_SLACK, /* bytes after a block that must be readable */
    SN_MOST_COMPRESSED_NODES = UINT16_MAX,
    SN_END_FLOATS = 7 /* a translation and a rotation */
};

/* Followed by the arrays that the functions below find. */
typedef struct sn_compressed {
    uint32_t size;
    uint32_t streams; /* in bytes from the start. They fill the rest, with those of values last and in order */
    uint16_t constant_counts[SN_CHANNELS];
    uint16_t root_count;
} sn_compressed;

/* The translations, then the rotations, then the scales. */
static inline const float *sn_compressed_constants(const sn_compressed *block) {
    return (const void *)(block + 1);
}

/* The exact first and last keys of the nodes that may give root motion, so that loop after loop adds up to no drift. */
static inline const float *sn_compressed_ends(const sn_compressed *block) {
    const uint16_t *counts = block->constant_counts;
    return sn_compressed_constants(block) + 3 * counts[SN_TRANSLATION] + 4 * counts[SN_ROTATION] + 3 * counts[SN_SCALE];
}

static inline const uint16_t *sn_compressed_root_nodes(const sn_compressed *block) {
    return (const void *)(sn_compressed_ends(block) + 2 * SN_END_FLOATS * block->root_count);
}

static inline const uint16_t *sn_compressed_constant_nodes(const sn_compressed *block) {
    return sn_compressed_root_nodes(block) + block->root_count;
}

/* Bit `3 * node + channel` is set if there is a curve, even one that stays at rest. */
static inline const uint8_t *sn_compressed_animated(const sn_compressed *block) {
    const uint16_t *counts = block->constant_counts;
    return (const void *)(sn_compressed_constant_nodes(block) + counts[SN_TRANSLATION] + counts[SN_ROTATION] +
                          counts[SN_SCALE]);
}

/* A root's rotation as it was authored, where a stream's rows would give another yaw. Its times and values follow. */
typedef struct sn_turning {
    uint16_t node, interpolation;
    uint32_t key_count;
} sn_turning;

static inline size_t sn_turning_key_floats(const sn_turning *turning) {
    return turning->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE ? 3 * 4 : 4;
}

static inline const sn_turning *sn_turning_next(const sn_turning *turning) {
    return (const void *)((const float *)(const void *)(turning + 1) +
                          turning->key_count * (1 + sn_turning_key_floats(turning)));
}

/* They go on up to the streams. */
static inline const sn_turning *sn_compressed_turnings(const sn_compressed *block, int node_count) {
    const size_t start = (size_t)(sn_compressed_animated(block) - (const uint8_t *)block);
    return (const void *)((const uint8_t *)block + sn_align(start + ((size_t)node_count * SN_CHANNELS + 7) / 8, 4));
}

static inline const sn_stream *sn_compressed_stream_at(const sn_compressed *block, uint32_t offset) {
    return (const void *)((const uint8_t *)block + offset);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared
#define SN_FOR_STREAMS(stream, block)                                                \
    for (const sn_stream *stream = sn_compressed_stream_at(block, (block)->streams); \
         stream < sn_compressed_stream_at(block, (block)->size); stream = sn_stream_next(stream))
#define SN_FOR_TURNINGS(turning, block, node_count)                                 \
    for (const sn_turning *turning = sn_compressed_turnings(block, node_count);     \
         (const void *)turning != sn_compressed_stream_at(block, (block)->streams); \
         turning = sn_turning_next(turning))
// NOLINTEND(bugprone-macro-parentheses)

/* The channel of a stream's curve, counting the rotations first. */
static inline int sn_stream_channel(const sn_stream *stream, int curve) {
    const sn_stream_kind kind = sn_stream_kind_of(stream);
    return curve < stream->rotation_count ? SN_ROTATION
           : kind == SN_STREAM_RIGID      ? SN_TRANSLATION
           : kind == SN_STREAM_SCALES     ? SN_SCALE
                                          : SN_VALUE;
}

/*
 * Checks a block, which is aligned to 4, and sets the curves of a clip that has its rig to use it in place. It takes
 * about 16 bytes a tile, and an sn_value_run for each stream of values, from the arena.
 */
sinew_status sn_compressed_open(sinew_clip *clip, const void *bytes, size_t size, sn_arena *arena, sinew_error *error);

/* Another reference to a clip of floats, or a copy of a compressed one as floats. */
sinew_status sn_clip_as_floats(const sinew_clip *clip, sinew_clip **floats, sinew_error *error);
/* A whole track with its exact ends, or none. The caller frees `*keys`, if it is set. False without memory. */
bool sn_compressed_root_track(const sinew_clip *clip, int node, int channel, float **keys, sn_track *track);

/* For the functions of clip.h with the same endings. */
bool sn_compressed_track_near(const sinew_clip *clip, int node, int channel, float time, sn_key_room *room,
                              sn_track *track);
sn_track sn_stream_track_near(const sn_stream *stream, int curve, float time, sn_key_room *room);
unsigned sn_compressed_stepped_rotations(const sinew_clip *clip, int tile);
float sn_compressed_reach_key(const sn_compressed *block, float time, float limit);

/* The time of the last key at or before `time`, or else of the first. */
float sn_stream_key_time(const sn_stream *stream, float time);
size_t sn_stream_key_count(const sn_stream *stream);
/* `times` and `values` have room for all the keys. */
sn_track sn_stream_track(const sn_stream *stream, int curve, float *times, float *values);
/* Keys that lie one after another. */
sn_track sn_plain_track(int channel, int index, bool stepped, int count, const float *times, const float *values);

#endif
