/* The inside of a rig. */
#ifndef SINEW_ASSET_RIG_H
#define SINEW_ASSET_RIG_H

#include "asset/lanes.h"
#include "asset/path_index.h"
#include "base/names.h"

#include <sinew/rig.h>

enum {
    SN_MAX_NODES = 1 << 24,
    SN_MAX_VALUES = 1 << 24
};

struct sinew_rig {
    sn_asset asset;
    int node_count, tile_count;
    int weight_count, value_count; /* the weights are the first of the values */
    const sn_tile *rest;
    const float *rest_locals; /* by sn_local_offset() */
    sn_steps steps;           /* in order of depth */
    sn_schedule schedule;
    const uint16_t *fixed_lanes; /* by tile */
    sinew_pose rest_pose;

    const sinew_node_desc *nodes;
    const int *lanes;       /* by node */
    const uint32_t *places; /* by node: where its lane starts, in floats from the first tile of a pose */
    const int *first_value; /* by node */
    int most_targets;       /* on any one node */
    float reach;            /* the longest translation at rest */

    int property_count;
    const sinew_property_desc *properties;
    const int *property_value; /* by property: its first value */

    sn_names node_names, target_names, property_names;
    const int *first_named; /* by number in node_names: a node */
    const int *next_named;  /* by node: the next with its name, or -1 */
    size_t longest_name;
    sn_path_index paths;
    const int *weight_names;  /* by morph weight: its number in target_names */
    const int *named_weights; /* the morph weights, in order of that number and then of node */
    const int *named_starts;  /* by that number, and one more: where its weights start in named_weights */

    uint64_t fingerprint;        /* of what was authored */
    uint64_t hinted_fingerprint; /* with the `still` hints, which choose the lanes. Version 1 snapshots hash this one */

    const struct sinew_humanoid *humanoid; /* or NULL. It is no part of the fingerprints */
    const sinew_rig *original;             /* which owns all the arrays, if this is a copy with another humanoid map */
};

/* Whether clips, masks and poses of one rig fit the other, as they do for two loads of one file. */
static inline bool sn_rig_same(const sinew_rig *a, const sinew_rig *b) {
    /* The counts keep memory safe even if a file was made to match the hash. */
    return a == b || (a->hinted_fingerprint == b->hinted_fingerprint && a->node_count == b->node_count &&
                      a->value_count == b->value_count && a->weight_count == b->weight_count);
}

/* The nodes in an order that has every parent before its children. */
static inline int sn_rig_ordered(const sinew_rig *rig, int position) {
    return (int)(rig->steps.items[position].matrix / 12);
}

/* The morph weights whose name has this number in target_names, on one node or for -1 on all, as indices of values. */
const int *sn_rig_weights_named(const sinew_rig *rig, int name, int node, int *count);

/* The property that layers blend an expression in, or -1. */
int sn_rig_expression_property(const sinew_rig *rig, const char *name);

/* The same as an index of the values. */
static inline int sn_rig_expression_value(const sinew_rig *rig, const char *name) {
    const int property = sn_rig_expression_property(rig, name);
    return property < 0 ? -1 : rig->property_value[property];
}

/* Whether a name is the one that a rig makes up for the node or target with this index, such as `node_3`. */
bool sn_is_invented(const char *name, const char *kind, int index);

static inline bool sn_is_unnamed(const sinew_rig *rig, int node) {
    return sn_is_invented(rig->nodes[node].name, "node", node);
}

/* The node whose name a mesh goes by. gltfpack moves each mesh to an unnamed child, so that may be the parent. */
int sn_rig_mesh_owner(const sinew_rig *rig, int node);
/* The node that has a morph weight. */
int sn_rig_node_of_weight(const sinew_rig *rig, int weight);
/* Whether a mesh that has moved from the node to a child has a morph target with this number in target_names. */
bool sn_rig_has_moved_target(const sinew_rig *rig, int node, int name);

/* As sinew_rig_create(), for nodes read back from a rig. Normalising their rotations again could change last bits. */
sinew_status sn_rig_recreate(const sinew_rig_desc *desc, sinew_rig **rig, sinew_error *error);

/* Gives a rig whose nodes are known its lanes, its steps and its rest pose. */
sinew_status sn_rig_lay_out(sinew_rig *rig, sinew_error *error);

#endif
