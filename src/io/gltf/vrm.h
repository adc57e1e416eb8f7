/*
 * VRM's declarations, which become the model's own graph. They are optional, so a fault in them is a warning, and what
 * has it is left out: read them with sinew_json_get(), as SN_FIELD() would fail the load. The rig is not built yet.
 */
#ifndef SINEW_IO_GLTF_VRM_H
#define SINEW_IO_GLTF_VRM_H

#include "io/gltf/gltf.h"

#include <sinew/face.h>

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
    bool has_looks;      /* an expression that a gaze moves has been read */
} sn_vrm;

/* The node with this index; or -1, with a warning at `json`, or at `owner` if that is missing. */
int sn_vrm_node(sn_vrm *vrm, const sinew_json *owner, const sinew_json *json);
/* A path that matches the node and no other. */
const char *sn_vrm_path(const sn_vrm *vrm, int node);
/* Takes the result of a builder's call that was given `&vrm->problem`. A refusal becomes a warning. */
bool sn_vrm_added(sn_vrm *vrm, const sinew_json *where, sinew_status status);
/* An index below `count`, or -1. */
int sn_vrm_index(const sinew_json *json, int count);
/* Reads an array of `count` numbers, or one bare number. False, with `out` as it was, for anything else. */
bool sn_vrm_floats(const sinew_json *json, float *out, int count);

/* Each gives a property's index, after adding it if need be; or -1, with a warning. The name is copied. */
int sn_vrm_property(sn_vrm *vrm, const sinew_json *where, sinew_property_desc desc);
int sn_vrm_expression_property(sn_vrm *vrm, const sinew_json *where, const char *name);
int sn_vrm_gaze_property(sn_vrm *vrm, const sinew_json *where);

enum {
    SN_VRM_MOST_MATERIAL_BINDS = 4
};

/* Turns one thing that an expression does to a material into binds of properties, and returns how many. */
typedef int sn_vrm_material_reader(sn_vrm *vrm, const sinew_json *json, sinew_expression_bind *binds);
sn_vrm_material_reader sn_vrm_read_color_bind, sn_vrm_read_texture_bind, sn_vrm_read_material_value;

/* The readers. */
void sn_vrm_read_expressions(sn_vrm *vrm);
void sn_vrm_read_gaze(sn_vrm *vrm);
void sn_vrm_read_animation(sn_vrm *vrm);
void sn_vrm_read_constraints(sn_vrm *vrm);
void sn_vrm_read_springs(sn_vrm *vrm);

#endif
