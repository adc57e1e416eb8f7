/** @file
 * A rig is the tree of nodes that clips animate, with its morph targets and named properties. A pose is where they
 * all are at one moment.
 */
#ifndef SINEW_RIG_H
#define SINEW_RIG_H

#include <sinew/base.h>

SINEW_BEGIN

/** An asset: nodes, their rest transforms, their morph targets, and properties. */
typedef struct sinew_rig sinew_rig;

/** One node. Joints are ordinary nodes. */
typedef struct sinew_node_desc {
    size_t size;
    const char *name;                /**< NULL or empty gives `node_N`; names may repeat */
    const sinew_transform *rest;     /**< NULL for the identity */
    int parent;                      /**< a node's index, before or after this one, or -1 for a root */
    int target_count;                /**< morph targets */
    const char *const *target_names; /**< NULL, or a NULL entry, gives `target_N` */
    const float *target_weights;     /**< at rest; NULL for zeros */
    bool still;                      /**< a hint that clips leave this transform at rest; it affects only speed */
} sinew_node_desc;

/** A named float, vector or colour that clips animate and layers blend as they do a translation. */
typedef struct sinew_property_desc {
    size_t size;
    const char *name; /**< unique in the rig */
    int width;        /**< 1 to 4 floats */
    float rest[4];
    bool on_node; /**< whether masks treat it as a part of `node` */
    int node;
} sinew_property_desc;

/** What sinew_rig_create() needs. */
typedef struct sinew_rig_desc {
    size_t size;
    const sinew_node_desc *nodes;
    int node_count; /**< at most 2^24, as is the number of morph weights and property floats together */
    const sinew_property_desc *properties;
    int property_count;
    sinew_allocator allocator;
} sinew_rig_desc;

/** Builds a rig. Nodes keep their indices. A cycle is an error. */
SINEW_API sinew_status sinew_rig_create(const sinew_rig_desc *desc, sinew_rig **rig, sinew_error *error);
/** Takes another reference. */
SINEW_API sinew_rig *sinew_rig_retain(const sinew_rig *rig);
/** Gives a reference back. */
SINEW_API void sinew_rig_release(const sinew_rig *rig);

/** The allocator that it was made with, which everything made from it uses too. */
SINEW_API const sinew_allocator *sinew_rig_allocator(const sinew_rig *rig);

/** The number of nodes. */
SINEW_API int sinew_rig_node_count(const sinew_rig *rig);
/** A node, with every default filled in. */
SINEW_API const sinew_node_desc *sinew_rig_node(const sinew_rig *rig, int node);
/** Finds a node by its name or path, read like a mask's key: "Chest", "Spine/Chest" or "Root/Hips/Spine/Chest". */
SINEW_API int sinew_rig_find_node(const sinew_rig *rig, const char *path, sinew_error *error);
/** Writes a node's whole path as snprintf would, and returns its full length. */
SINEW_API size_t sinew_rig_node_path(const sinew_rig *rig, int node, char *buffer, size_t capacity);
/** Finds one of a node's morph targets: its place in sinew_pose_weights(). */
SINEW_API int sinew_rig_find_target(const sinew_rig *rig, int node, const char *name, sinew_error *error);

/** The number of properties. */
SINEW_API int sinew_rig_property_count(const sinew_rig *rig);
/** A property. */
SINEW_API const sinew_property_desc *sinew_rig_property(const sinew_rig *rig, int property);
/** Finds a property. One read from KHR_animation_pointer is named by its pointer. */
SINEW_API int sinew_rig_find_property(const sinew_rig *rig, const char *name, sinew_error *error);

/** The length of a pose's `values`. */
SINEW_API int sinew_rig_value_count(const sinew_rig *rig);

/** A view of a posed rig, which deforming and drawing read. A host with its own animation may fill one in. */
typedef struct sinew_pose {
    const sinew_rig *rig;
    const float *matrices; /**< in model space: 12 floats a node, in the nodes' order, as SINEW_LAYOUT_ROWS_3X4 */
    const float *values;   /**< each node's morph weights in the nodes' order, and then each property */
} sinew_pose;

/** The pose with nothing playing. */
SINEW_API const sinew_pose *sinew_rig_rest_pose(const sinew_rig *rig);

/** Copies a node's model-space matrix in any layout. */
SINEW_API sinew_status sinew_pose_matrix(const sinew_pose *pose, int node, sinew_layout layout, float *matrix,
                                         sinew_error *error);
/** A node's place, rotation and scale in model space, as a physics engine wants them. A mirror comes out along X. */
SINEW_API sinew_status sinew_pose_transform(const sinew_pose *pose, int node, sinew_transform *transform,
                                            sinew_error *error);
/** A node's morph weights, as many as its `target_count`, or NULL if it has no targets. */
SINEW_API const float *sinew_pose_weights(const sinew_pose *pose, int node);
/** A property's floats. */
SINEW_API const float *sinew_pose_property(const sinew_pose *pose, int property);

SINEW_END

#endif
