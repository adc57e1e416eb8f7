/*
 * A pose's difference from another, held only for the channels that can have one. A rotation's is the quaternion that
 * turns one to the other, less the identity.
 */
#ifndef SINEW_POSE_OFFSETS_H
#define SINEW_POSE_OFFSETS_H

#include "asset/lanes.h"

/* One channel of one tile. From `start`: for each component, a float for each of its lanes. */
typedef struct sn_packed_part {
    uint32_t start;
    uint16_t lanes;
    uint8_t count;
    uint8_t ranks[SN_LANES];   /* by lane: how many of these come before it */
    uint8_t members[SN_LANES]; /* by rank: the lane */
} sn_packed_part;

/* Where a packed pose has its floats: the parts in order, and then all the values. */
typedef struct sn_packing {
    const sn_packed_part *parts; /* for each channel of each of the rig's tiles */
    int end_tile;                /* no part from here on has any lanes */
    size_t values_start, floats;
} sn_packing;

/* Two packed poses, a place and then its velocity, with a tile's width to spare. */
static inline size_t sn_motion_floats(const sn_packing *packing) {
    return 2 * packing->floats + SN_LANES;
}

/* NULL if the lane's channel is not held. */
static inline const sn_packed_part *sn_packed_part_of(const sn_packing *packing, int lane, int channel) {
    const sn_packed_part *part = &packing->parts[lane / SN_LANES * SN_CHANNELS + channel];
    return part->lanes >> lane % SN_LANES & 1 ? part : NULL;
}

static inline size_t sn_packed_place(const sn_packed_part *part, int lane, int component) {
    return (size_t)part->start + (size_t)(component * part->count + part->ranks[lane % SN_LANES]);
}

#endif
