/* Meshes and skins. Beside the arrays that hosts upload, a mesh keeps its vertices in blocks for the wide kernels. */
#ifndef SINEW_ASSET_MESH_H
#define SINEW_ASSET_MESH_H

#include "base/memory.h"

#include <sinew/mesh.h>

enum {
    SN_BLOCK = 16,      /* consecutive vertices in a block: the lanes of the widest path */
    SN_SPAN_BLOCKS = 16 /* consecutive blocks in a span, which is what is morphed at a time */
};

/* In the order of a target's layers in the morph texture. */
typedef enum sn_attribute {
    SN_POSITION,
    SN_NORMAL,
    SN_TANGENT,
    SN_ATTRIBUTES
} sn_attribute;

/* One number for each vertex of a block. Lanes past the mesh's last vertex are 0. */
typedef struct sn_lanes {
    float lane[SN_BLOCK];
} sn_lanes;

typedef struct sn_block {
    sn_lanes axis[3];
} sn_block;

typedef struct sn_extent {
    float low[3], high[3];
} sn_extent;

/* The blocks of one span that a target moves. */
typedef struct sn_span {
    uint32_t moved; /* a bit for each block */
    uint32_t first; /* in sn_deltas.blocks */
} sn_span;

/* One attribute of one target, without the blocks that are all zero. `spans` is NULL if that is all of them. */
typedef struct sn_deltas {
    const sn_span *spans;
    const sn_block *blocks;
} sn_deltas;

typedef struct sn_target {
    sn_deltas deltas[SN_ATTRIBUTES];
    sn_extent reach; /* of the position deltas, and of zero */
} sn_target;

/* What bounds a set of vertices. */
typedef struct sn_region {
    sn_extent box;   /* without morphs */
    sn_extent reach; /* the farthest that one of them moves each way, with any targets at weight 1 */
} sn_region;

/*
 * The joints that a mesh really uses are its bones. A block lists the bones of any of its vertices, each with a weight
 * for every lane, so skinning needs no gather and no limit on influences.
 */
typedef struct sn_skinning {
    int bone_count;
    int joints_needed;        /* the highest joint, plus 1 */
    const uint32_t *joints;   /* for each bone */
    const sn_region *regions; /* for each bone: the vertices that it pulls */
    const uint32_t *first;    /* for each block and one more: where its run starts in the next three */
    const uint32_t *bones;
    const sn_lanes *weights;
    const uint16_t *pulled; /* a bit for each lane that has a weight */
} sn_skinning;

struct sinew_mesh {
    sn_asset asset;
    sinew_mesh_desc data;
    int block_count;
    const sn_block *blocks[SN_ATTRIBUTES]; /* NULL for what the mesh lacks */
    const sn_lanes *handedness;
    const sn_target *targets;
    sn_region region;
    sn_skinning skinning;
};

struct sinew_skin {
    sn_asset asset;
    sinew_skin_desc data;
    const sinew_rig *rig;
};

/* Steps of sinew_mesh_create(). `reach` has an entry for each vertex, or is NULL if the mesh has no targets. */
sinew_status sn_mesh_pack_targets(sinew_mesh *mesh, const sinew_target_desc *targets, sn_extent *reach,
                                  sinew_error *error);
sinew_status sn_mesh_pack_skinning(sinew_mesh *mesh, const sinew_mesh_desc *desc, const sn_extent *reach,
                                   sinew_error *error);

/* Fills a zeroed block from `count` vertices that are `stride` floats apart. */
static inline void sn_block_fill(sn_block *block, const float *vertices, size_t stride, size_t count) {
    for (size_t lane = 0; lane < count; lane++)
        for (size_t axis = 0; axis < 3; axis++)
            block->axis[axis].lane[lane] = vertices[lane * stride + axis];
}

static inline size_t sn_block_vertex_count(const sinew_mesh *mesh, size_t block) {
    return SN_MIN((size_t)mesh->data.vertex_count - block * SN_BLOCK, (size_t)SN_BLOCK);
}

static inline bool sn_spans_move(const sn_span *spans, size_t block) {
    return spans[block / SN_SPAN_BLOCKS].moved >> (block % SN_SPAN_BLOCKS) & 1;
}

static inline void sn_extent_include(sn_extent *extent, const float low[3], const float high[3]) {
    for (int axis = 0; axis < 3; axis++) {
        extent->low[axis] = SN_MIN(extent->low[axis], low[axis]);
        extent->high[axis] = SN_MAX(extent->high[axis], high[axis]);
    }
}

sn_extent sn_extent_empty(void);
void sn_region_include(sn_region *region, const sinew_mesh *mesh, const sn_extent *reach, size_t vertex);

#endif
