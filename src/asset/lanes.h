/*
 * How nodes lie in memory for the kernels. Each node has a lane, and sixteen lanes make a tile, whatever the width of
 * the path. Lanes go depth first, so that a subtree fills few tiles, and nodes that stay still come last.
 */
#ifndef SINEW_ASSET_LANES_H
#define SINEW_ASSET_LANES_H

#include <sinew/base.h>

#include <math.h>

enum {
    SN_LANES = 16,
    SN_ALL_LANES = 0xffff
};

/* The channels of a transform, numbered as sinew_channel. Morph weights and properties are "values" instead. */
enum {
    SN_TRANSLATION,
    SN_ROTATION,
    SN_SCALE,
    SN_CHANNELS,
    SN_VALUE = SN_CHANNELS
};

/* The rows are the ten components of sinew_transform, in its order. */
typedef struct sn_tile {
    float rows[10 * SN_LANES];
} sn_tile;

static inline int sn_channel_width(int channel) {
    return channel == SN_ROTATION ? 4 : channel == SN_VALUE ? 1 : 3;
}

/* Where a channel's first row starts in a tile. */
static inline int sn_channel_start(int channel) {
    return SN_LANES * (channel == SN_TRANSLATION ? 0 : channel == SN_ROTATION ? 3 : 7);
}

/* Where a lane's channel starts, in floats from the first tile. */
static inline uint32_t sn_lane_place(int lane, int channel) {
    return (uint32_t)(lane / SN_LANES) * 10 * SN_LANES + (uint32_t)(sn_channel_start(channel) + lane % SN_LANES);
}

/* A set of a tile's lanes for each channel, sixteen bits each, so that all three are worked on at once. */
typedef uint64_t sn_lane_sets;

static inline sn_lane_sets sn_in_every_channel(unsigned lanes) {
    return lanes * (sn_lane_sets)0x000100010001;
}

static inline unsigned sn_lanes_in(sn_lane_sets sets, int channel) {
    return (uint16_t)(sets >> SN_LANES * channel);
}

static inline sn_lane_sets sn_lane_bit(int lane, int channel) {
    return (sn_lane_sets)1 << (SN_LANES * channel + lane % SN_LANES);
}

static inline sinew_transform sn_lane_get(const sn_tile *tiles, int lane) {
    const float *first = tiles[lane / SN_LANES].rows + lane % SN_LANES;
    sinew_transform transform;
    for (int k = 0; k < 4; k++)
        transform.rotation[k] = first[(3 + k) * SN_LANES];
    for (int k = 0; k < 3; k++) {
        transform.translation[k] = first[k * SN_LANES];
        transform.scale[k] = first[(7 + k) * SN_LANES];
    }
    return transform;
}

static inline void sn_lane_set(sn_tile *tiles, int lane, const sinew_transform *transform) {
    float *first = tiles[lane / SN_LANES].rows + lane % SN_LANES;
    for (int k = 0; k < 4; k++)
        first[(3 + k) * SN_LANES] = transform->rotation[k];
    for (int k = 0; k < 3; k++) {
        first[k * SN_LANES] = transform->translation[k];
        first[(7 + k) * SN_LANES] = transform->scale[k];
    }
}

/* Local matrices lie as wide_store_quads() leaves them, with their rows this many floats apart. */
enum {
    SN_LOCAL_STRIDE = 4 * SN_LANES,
    SN_LOCALS_PER_TILE = 3 * SN_LOCAL_STRIDE
};

static inline uint32_t sn_local_offset(uint32_t lane) {
    return lane / SN_LANES * SN_LOCALS_PER_TILE + lane % 4 * 16 + lane % SN_LANES / 4 * 4;
}

/* One multiplication of the hierarchy. The first two are offsets in floats into the model-space matrices. */
typedef struct sn_step {
    uint32_t matrix, parent, local, lane;
} sn_step;

/* Parents come before their children. Roots come first, and have no parent. */
typedef struct sn_steps {
    const sn_step *items;
    int root_count, count;
} sn_steps;

/*
 * Steps as the hierarchy takes them. A *fixed* node is still, and so are all above it: unless one of those has been
 * moved after all, its matrix is copied from the rest pose.
 */
typedef struct sn_schedule {
    sn_steps fixed, moving;
} sn_schedule;

/* Tiny components would multiply into denormals, which are slow on many processors. */
static inline float sn_snap(float value, int channel) {
    const float tiny = channel == SN_ROTATION ? 1e-7F : 1e-18F;
    return fabsf(value) < tiny ? 0 : value;
}

#endif
