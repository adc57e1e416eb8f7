/* A model: the assets that it holds, and the switches that hide its parts. */
#ifndef SINEW_ASSET_MODEL_H
#define SINEW_ASSET_MODEL_H

#include "asset/store.h"
#include "base/names.h"

#include <sinew/animator.h>

/* A sinew_visibility, linked to the next that can hide the same nodes. */
typedef struct sn_switch {
    int property;
    int above; /* or -1 */
} sn_switch;

struct sinew_model {
    sn_asset asset;
    sinew_model_desc data; /* with arrays of our own, whose elements have this release's sizes */
    sn_names clip_names;
    const int *named_clips; /* by number in clip_names: the last clip with that name */
    const sn_store *store;  /* or NULL */
    const sn_switch *switches;
    const int *node_switches; /* for each node: the nearest switch at or above it, or -1. NULL without switches */
};

/* As sinew_model_create(). With a store, the images' bytes are the store's, and are not copied. */
sinew_status sn_model_create(const sinew_model_desc *desc, const sn_store *store, sinew_model **model,
                             sinew_error *error);

#endif
