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

/* The rule of sinew_model_animator_options(). */
static inline void sn_inherit_animator_options(sinew_animator_options *options, const sinew_model *model) {
    const sinew_animator_options *of_model = model->data.animator_options;
    if (options->graph || !of_model)
        return;
    options->graph = of_model->graph;
    options->normalize_weights |= of_model->normalize_weights;
    options->inertial |= of_model->inertial;
    options->root_bone = options->root_bone ? options->root_bone : of_model->root_bone;
    options->entity_name = options->entity_name ? options->entity_name : of_model->entity_name;
    options->event_capacity = options->event_capacity ? options->event_capacity : of_model->event_capacity;
}

/* As sinew_model_create(). With a store, the images' bytes are the store's, and are not copied. */
sinew_status sn_model_create(const sinew_model_desc *desc, const sn_store *store, sinew_model **model,
                             sinew_error *error);

#endif
