/** @file
 * Meshes with their morph targets, and the skins that tie them to a rig.
 */
#ifndef SINEW_MESH_H
#define SINEW_MESH_H

#include <sinew/rig.h>

SINEW_BEGIN

/** An asset: one set of vertices drawn one way, which glTF calls a primitive. */
typedef struct sinew_mesh sinew_mesh;
/** An asset: the nodes that a mesh's joint indices stand for, and their inverse bind matrices. */
typedef struct sinew_skin sinew_skin;

/** How vertices join up. */
typedef enum sinew_topology {
    SINEW_TOPOLOGY_TRIANGLES = 0,
    SINEW_TOPOLOGY_TRIANGLE_STRIP = 1,
    SINEW_TOPOLOGY_TRIANGLE_FAN = 2,
    SINEW_TOPOLOGY_POINTS = 3,
    SINEW_TOPOLOGY_LINES = 4,
    SINEW_TOPOLOGY_LINE_STRIP = 5,
    SINEW_TOPOLOGY_LINE_LOOP = 6
} sinew_topology;

/** A morph target: deltas of 3 floats a vertex. Any may be NULL. */
typedef struct sinew_target_desc {
    size_t size;
    const float *positions;
    const float *normals;
    const float *tangents;
} sinew_target_desc;

/** A mesh. Arrays are tightly packed, and all but `positions` may be NULL. */
typedef struct sinew_mesh_desc {
    size_t size;
    sinew_topology topology;
    int vertex_count;
    const float *positions;    /**< 3 floats a vertex */
    const float *normals;      /**< 3 */
    const float *tangents;     /**< 4: the last is the handedness */
    const float *texcoords[2]; /**< 2 */
    const float *colors;       /**< 4, linear */
    int influence_count;       /**< joints a vertex: any number, or 0 without a skin */
    const uint32_t *joints;    /**< `influence_count` a vertex; ignored where the weight is 0 */
    const float *weights;      /**< likewise; 0 or more, and scaled to sum to 1. With all 0, joint 0 takes it all */
    int index_count;
    const uint32_t *indices;
    int target_count;
    const sinew_target_desc *targets;
    sinew_allocator allocator;
} sinew_mesh_desc;

/** Builds a mesh. */
SINEW_API sinew_status sinew_mesh_create(const sinew_mesh_desc *desc, sinew_mesh **mesh, sinew_error *error);
/** Takes another reference. */
SINEW_API sinew_mesh *sinew_mesh_retain(const sinew_mesh *mesh);
/** Gives a reference back. */
SINEW_API void sinew_mesh_release(const sinew_mesh *mesh);
/**
 * The vertices, for uploading. Weights sum to 1, and a joint without weight is 0. `targets` is NULL, as deltas are
 * stored sparsely: see sinew_mesh_morph_texture().
 */
SINEW_API const sinew_mesh_desc *sinew_mesh_data(const sinew_mesh *mesh);
/** Experimental: whether a layer of sinew_mesh_morph_texture() has any delta that is not 0. */
SINEW_API bool sinew_mesh_target_moves(const sinew_mesh *mesh, int layer);

/** A skin. */
typedef struct sinew_skin_desc {
    size_t size;
    const char *name;
    int joint_count;
    const int *nodes;           /**< for each joint */
    const float *inverse_binds; /**< 12 floats a joint, as SINEW_LAYOUT_ROWS_3X4; NULL for identities */
} sinew_skin_desc;

/** Builds a skin. */
SINEW_API sinew_status sinew_skin_create(const sinew_rig *rig, const sinew_skin_desc *desc, sinew_skin **skin,
                                         sinew_error *error);
/** Takes another reference. */
SINEW_API sinew_skin *sinew_skin_retain(const sinew_skin *skin);
/** Gives a reference back. */
SINEW_API void sinew_skin_release(const sinew_skin *skin);
/** The skin, with every default filled in. */
SINEW_API const sinew_skin_desc *sinew_skin_data(const sinew_skin *skin);

SINEW_END

#endif
