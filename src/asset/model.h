/* A model: the assets that it holds, and the switches that hide its parts. */
#ifndef SINEW_ASSET_MODEL_H
#define SINEW_ASSET_MODEL_H

#include "base/names.h"

#include <sinew/model.h>

/* A sinew_visibility, linked to the next that can hide the same nodes. */
typedef struct sn_switch {
    int property;
    int above; /* or -1 */
} sn_switch;

struct sinew_model {
    sn_asset asset;
    sinew_model_desc data; /* with arrays of our own, whose elements have this release's sizes */
    sn_names clip_names;   /* numbered as the clips are */
    const sn_switch *switches;
    const int *node_switches; /* for each node: the nearest switch at or above it, or -1. NULL without switches */
};

#endif
