/*
 * One node's mesh while it is built, in the scratch arena. A mesh has *points*, which skins and shapes move, and
 * polygons whose *corners* each name a point, a normal and so on. Corners that agree in all of those become a vertex.
 */
#ifndef SINEW_IO_FBX_GEOMETRY_H
#define SINEW_IO_FBX_GEOMETRY_H

#include "io/fbx/fbx.h"

typedef enum sn_fbx_attribute_kind {
    SN_FBX_NORMALS,
    SN_FBX_UVS,
    SN_FBX_SECOND_UVS,
    SN_FBX_COLORS,
    SN_FBX_ATTRIBUTES
} sn_fbx_attribute_kind;

typedef struct sn_fbx_attribute {
    float *values;    /* NULL if the mesh lacks it */
    int32_t *indices; /* of a value, for each corner */
    int width;
} sn_fbx_attribute;

typedef struct sn_fbx_influence {
    uint32_t joint;
    float weight;
} sn_fbx_influence;

/* The points that a blend shape moves. */
typedef struct sn_fbx_shape {
    const int32_t *points;
    float *positions, *normals; /* 3 deltas for each; `normals` may be NULL */
    int count;
} sn_fbx_shape;

typedef struct sn_fbx_geometry {
    sn_fbx *fbx;
    const sn_fbx_node *node;
    const sn_fbx_record *record;
    /* The node's geometric transform, its unit and any mirror are applied to the vertices. These are columns. */
    sn_vec3 axes[3], origin, normal_axes[3];
    bool inside_out; /* they mirror, so the corners of each triangle are reversed */

    float *points;
    int point_count;
    int32_t *corners; /* the point of each */
    int corner_count;
    int *polygon_starts; /* the first corner of each, and then corner_count */
    int polygon_count;
    int32_t *slots; /* for each polygon, its material's place among the node's; NULL if all have the first */
    sn_fbx_attribute attributes[SN_FBX_ATTRIBUTES];

    int *influence_starts; /* the first influence of each point, and then their count; NULL without a skin */
    sn_fbx_influence *influences;
    sn_fbx_shape *shapes; /* for each morph target */
    int shape_count;
} sn_fbx_geometry;

static inline sn_vec3 sn_fbx_along(const sn_vec3 axes[3], const double *v) {
    return sn_add(sn_add(sn_scale(axes[0], v[0]), sn_scale(axes[1], v[1])), sn_scale(axes[2], v[2]));
}

/* The mesh's UV set of that number, or NULL. */
const sn_fbx_record *sn_fbx_uv_set(sn_fbx *fbx, const sn_fbx_object *mesh, int number);

/* Reads the points and polygons of `node`'s mesh. */
bool sn_fbx_read_geometry(sn_fbx_geometry *geometry);
bool sn_fbx_read_attributes(sn_fbx_geometry *geometry, bool with_colors);
/* Adds the mesh's skin, and gives the points their influences if they have been read. Returns its index, or -1. */
int sn_fbx_add_skin(sn_fbx_geometry *geometry);
bool sn_fbx_read_shapes(sn_fbx_geometry *geometry);

/* Writes 3 corners for each of a polygon's triangles, which are 2 fewer than its corners, of which it has 3 or more. */
bool sn_fbx_triangulate(const sn_fbx_geometry *geometry, int polygon, uint32_t *triangles);

/* For each point, the vertices that have been made of it. */
typedef struct sn_fbx_welder {
    const sn_fbx_geometry *geometry;
    int *latest;  /* for each point: 1 plus a vertex of the mesh at hand, or 0 */
    int *earlier; /* likewise for each vertex: the one before it at the same point */
    int *corners; /* for each vertex, the corner that it was made from */
    int count;
} sn_fbx_welder;

/* Builds a mesh from triangles of corners, which become its indices. NULL after a failure. */
const sinew_mesh *sn_fbx_build_mesh(sn_fbx_welder *welder, uint32_t *triangles, int index_count);

#endif
