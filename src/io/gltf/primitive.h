/* One primitive while it is being read. */
#ifndef SINEW_IO_GLTF_PRIMITIVE_H
#define SINEW_IO_GLTF_PRIMITIVE_H

#include "io/gltf/accessor.h"

/* Where each attribute lies in an array of them. Set n of the joints is at SN_JOINTS + 2n, with its weights after. */
enum {
    SN_POSITION,
    SN_NORMAL,
    SN_TANGENT,
    SN_COLOR,
    SN_TEXCOORD_0,
    SN_TEXCOORD_1,
    SN_JOINTS,
    SN_WEIGHTS
};

typedef struct sn_gltf_vertices {
    const sinew_json *json;
    sn_arena scratch;
    sn_accessor *attributes; /* copies, with a NULL `json` for those that are absent */
    int attribute_count;
    sn_accessor indices; /* likewise */
    sinew_mesh_desc desc;
} sn_gltf_vertices;

/* The attribute with this name, or NULL if it is of no use. */
sn_accessor *sn_gltf_attribute(const sn_gltf_vertices *vertices, const char *name);
/* Points the attributes and the indices at what KHR_draco_mesh_compression holds for them. */
bool sn_gltf_decode_draco(sn_gltf *gltf, const sinew_json *extension, sn_gltf_vertices *vertices);
/* Fills in the description's joints and weights. */
bool sn_gltf_read_influences(sn_gltf *gltf, sn_gltf_vertices *vertices, sn_gltf_primitive *primitive);

#endif
