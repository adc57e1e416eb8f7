/*
 * VRM's declarations, which become the model's own graph. They are optional, so a fault in them is a warning, and what
 * has it is left out: read them with sinew_json_get(), as SN_FIELD() would fail the load. The rig is not built yet.
 */
#ifndef SINEW_IO_GLTF_VRM_H
#define SINEW_IO_GLTF_VRM_H

#include "io/gltf/gltf.h"

#include <sinew/graph.h>

typedef struct sn_vrm {
    sn_gltf *gltf;
    sn_import *import;
    const sinew_json *extensions; /* of the root */
    const sinew_json *json;       /* the avatar's extension, `VRM` or `VRMC_vrm`; or NULL */
    int version;                  /* 0 or 1, or -1 for a file that is no avatar and only uses some of the extensions */
    sinew_graph_builder *builder;
    sinew_error problem; /* for the builder's calls */
    int declared;        /* how many of them succeeded */
    const char **paths;  /* by node */
} sn_vrm;

/* The node with this index; or -1, with a warning at `json`, or at `owner` if that is missing. */
int sn_vrm_node(sn_vrm *vrm, const sinew_json *owner, const sinew_json *json);
/* A path that matches the node and no other. */
const char *sn_vrm_path(const sn_vrm *vrm, int node);
/* Takes the result of a builder's call that was given `&vrm->problem`. A refusal becomes a warning. */
bool sn_vrm_added(sn_vrm *vrm, const sinew_json *where, sinew_status status);
/* An index below `count`, or -1. */
int sn_vrm_index(const sinew_json *json, int count);

/* The readers. */
void sn_vrm_read_springs(sn_vrm *vrm);

#endif
