/* What animators share. It is immutable: an edit makes a new definition, and carries the state over to it. */
#ifndef SINEW_ANIMATOR_DEFINITION_H
#define SINEW_ANIMATOR_DEFINITION_H

#include "animator/hot_lines.h"
#include "asset/root_frame.h"
#include "control/coast.h"
#include "control/library.h"
#include "pose/constraint.h"

/* What stays the same through every edit. */
typedef struct sn_settings {
    const sn_pose_kernels *kernels; /* of `path` */
    const sinew_model *model;
    sinew_simd path;
    bool normalize_weights, inertial;
    const char *root_bone, *entity_name;
    sinew_mirror_function *mirror;
} sn_settings;

/*
 * After control's part of the state block come the goals, the morph overrides, the host's poses, the modifiers' states,
 * and inertial offsets.
 */
typedef struct sn_overrides {
    uint32_t all;     /* the weights that follow replace every node's */
    uint32_t targets; /* how many morph weights have an override of their own */
} sn_overrides;

typedef struct sn_target_override {
    float value, blend;
} sn_target_override;

static inline size_t sn_overrides_size(const sinew_rig *rig) {
    const size_t weights = sn_align((size_t)rig->most_targets * sizeof(float), sizeof(double));
    return rig->weight_count ? sizeof(sn_overrides) + (size_t)rig->weight_count * sizeof(sn_target_override) + weights
                             : 0;
}

/* Where a layer's optional parts start in the state block, or 0. */
typedef struct sn_layer_parts {
    size_t input, inertia;
    bool waits; /* its cuts can wait for the next pose */
} sn_layer_parts;

typedef struct sn_definition {
    sn_asset asset;
    sn_machine machine;
    const sinew_rig *rig;
    sn_settings settings;
    sn_constraints constraints;
    int modifier_count;
    bool adjusted; /* it has some of either */
    size_t goals_offset, overrides_offset, inputs_offset, inertia_offset, state_size;
    const sn_layer_parts *parts; /* by layer */
    int inertial_count;          /* of layers with inertial transitions */
    bool inertial_above;         /* one of them has layers below it */
    bool after_layers;           /* some layer is inertial, or drives morph targets */
    bool inputs;                 /* some layer plays the host's pose */
    size_t scratch_size;
    const sinew_graph *graph;
    const sn_library *library;
    const sn_library *given_library; /* that one without the graph's events, or NULL if the graph has none */
    const sinew_mask **masks;        /* that each layer starts with */
    uint64_t fingerprint;

    const struct sn_modifier *modifiers; /* as in the graph, with a face added if only the model has one */
    size_t modifiers_offset, modifier_scratch_size;
    int party_size;     /* above 1 if the modifiers are quicker for several animators at once */
    sn_packing packing; /* of inertial offsets */
    bool has_world;
    uint8_t modifier_phases; /* a bit for each sn_modifier_phase that some modifier has a hook for */
    sn_hot_lines hot_lines;
} sn_definition;

/* A body holds the layers' masks, its coast and the layers' caches, and then the state block. */

static inline size_t sn_coast_offset(const sn_definition *definition) {
    return sn_align((size_t)definition->machine.layer_count * sizeof(sinew_mask *), sizeof(double));
}

static inline size_t sn_state_offset(const sn_definition *definition) {
    const int layers = definition->machine.layer_count;
    return sn_coast_offset(definition) + sn_coast_size(layers) + (size_t)layers * sn_sign_cache_size(definition->rig) +
           definition->machine.caches_size;
}

typedef struct sn_recipe {
    sn_settings settings;
    const sinew_graph *graph;
    const sn_library *library;
    const sn_definition *earlier; /* whose layers' masks stand in for the graph's, by name; or NULL */
    const sinew_mask *top_mask;   /* likewise for the last layer, unless NULL */
    const sn_root *earlier_root;  /* see sn_machine_desc */
    sinew_reporter reporter;
} sn_recipe;

static inline const sn_library *sn_given_library(const sn_definition *definition) {
    return definition->given_library ? definition->given_library : definition->library;
}

sinew_status sn_definition_create(const sn_recipe *recipe, sn_definition **definition, sinew_error *error);
void sn_definition_release(const sn_definition *definition);
/* Of all but the clips, given a fingerprint of the rig. */
uint64_t sn_definition_hash(const sn_definition *definition, uint64_t of_rig);

#endif
