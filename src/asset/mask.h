/* The inside of a mask. */
#ifndef SINEW_ASSET_MASK_H
#define SINEW_ASSET_MASK_H

#include "asset/rig.h"

#include <sinew/mask.h>

/* Sets of lanes. */
typedef struct sn_mask_tile {
    uint16_t some;    /* with a weight */
    uint16_t carried; /* with a weight, or above a node that has one */
} sn_mask_tile;

struct sinew_mask {
    sn_asset asset;
    const sn_mask_tile *tiles;
    int first_tile, end_tile; /* of those with any weight */
    const float *weights;     /* by lane */
    const float *values;      /* by value; may be read a tile's width past its end */
    bool any_values;
    bool partial; /* some node's weight is between 0 and 1 */
    sn_steps carried_steps;
    sn_schedule others;
    const sinew_rig *rig;
    uint64_t fingerprint; /* never 0 */
};

static inline uint64_t sn_mask_fingerprint(const sinew_mask *mask) {
    return mask ? mask->fingerprint : 0;
}

/* The fingerprint that it would have on a rig with only the first `value_count` values. */
uint64_t sn_mask_hash(const sinew_mask *mask, int value_count);

/* Checks what does not depend on a rig. */
sinew_status sn_check_mask_entry(const sinew_mask_entry *entry, sinew_error *error);
/* A mask that is not NULL must have been made for this rig. */
sinew_status sn_check_mask_fits(const sinew_mask *mask, const sinew_rig *rig, sinew_error *error);

#endif
