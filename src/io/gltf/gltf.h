/*
 * The glTF reader. The stages at the end of this file run in order, and each fills its part of sn_gltf and the import.
 *
 * Places are JSON values. Every JSON object is read a fixed number of times, and after a failure the readers of values
 * return their fallback.
 */
#ifndef SINEW_IO_GLTF_GLTF_H
#define SINEW_IO_GLTF_GLTF_H

#include "io/import/import.h"
#include "io/json/json.h"

#define SN_WITHOUT(library, option)                                                                        \
    "this build of sinew was made without " library "; export the model uncompressed, or install " library \
    " and build with -D" option "=ON"
#define SN_WITHOUT_DRACO SN_WITHOUT("Draco", "SINEW_DRACO")
#define SN_WITHOUT_MESHOPT SN_WITHOUT("meshoptimizer", "SINEW_MESHOPT")

/* One of the file's arrays of objects. */
typedef struct sn_gltf_list {
    const char *name;
    const sinew_json *items;
    int count;
} sn_gltf_list;

typedef struct sn_gltf_node {
    int mesh, skin; /* or -1 */
    bool in_scene;
    int next_follower; /* 1 plus the next node that takes the same mesh's weights, or 0 */
    int last_clip[4];  /* 1 plus the last clip that animated each channel */
} sn_gltf_node;

typedef struct sn_gltf_primitive {
    const sinew_mesh *mesh; /* NULL if it has nothing to draw */
    int material;
    uint64_t joints_weighted; /* 1 plus the highest joint that has a weight */
    uint64_t joints_named;    /* 1 plus the highest of all */
} sn_gltf_primitive;

typedef struct sn_gltf_mesh {
    sn_gltf_list list;             /* of primitives */
    sn_gltf_primitive *primitives; /* NULL until a node uses the mesh */
    int target_count;
    const char **target_names;
    size_t name_bytes;
    const float *weights;
    int first_follower; /* 1 plus the first node that takes these weights, having none of its own; or 0 */
} sn_gltf_mesh;

typedef struct sn_gltf {
    sn_import *import;
    sinew_json_document document;
    sn_bytes binary_chunk;
    struct {
        sn_gltf_list buffers, views, accessors, nodes, meshes, skins, animations, materials, textures, samplers, images;
    } lists;

    struct sn_gltf_buffer *buffers;
    struct sn_gltf_view *views;
    struct sn_accessor *accessors;
    sn_gltf_mesh *meshes;
    sn_gltf_node *nodes;
    sinew_visibility *visibilities;
} sn_gltf;

/* Readers of values. Each takes NULL for one that is absent, and fails for one of the wrong type or range. */

void sn_gltf_fail_type(sn_gltf *gltf, const sinew_json *value, sinew_json_type wanted);

/* A JSON null counts as absent. */
SN_INLINE const sinew_json *sn_gltf_field(sn_gltf *gltf, const sinew_json *object, const char *key,
                                          sinew_json_type type) {
    const sinew_json *value = sn_json_get(object, key);
    if (sn_json_type(value) == type)
        return value;
    if (sn_json_type(value) > SINEW_JSON_NULL)
        sn_gltf_fail_type(gltf, value, type);
    return NULL;
}

SN_INLINE const sinew_json *sn_gltf_required(sn_gltf *gltf, const sinew_json *object, const char *key,
                                             sinew_json_type type) {
    const sinew_json *value = sn_gltf_field(gltf, object, key, type);
    if (!value)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, object, "\"%s\" is missing", key);
    return value;
}

#define SN_FIELD(gltf, object, key, type) sn_gltf_field(gltf, object, key, SINEW_JSON_##type)
#define SN_REQUIRED(gltf, object, key, type) sn_gltf_required(gltf, object, key, SINEW_JSON_##type)
#define SN_EXTENSION(gltf, object, name) SN_FIELD(gltf, SN_FIELD(gltf, object, "extensions", OBJECT), name, OBJECT)

sn_gltf_list sn_gltf_list_of(sn_gltf *gltf, const sinew_json *object, const char *key);
/* A whole number below 2^53, or 0. */
uint64_t sn_gltf_size(sn_gltf *gltf, const sinew_json *value);
/* An index into a list, or -1. */
int sn_gltf_index(sn_gltf *gltf, const sinew_json *value, const sn_gltf_list *list);
/* The same where exporters write -1 for none. */
int sn_gltf_index_or_none(sn_gltf *gltf, const sinew_json *value, const sn_gltf_list *list);
/* A string's place among `names`, which end in NULL; or 0. */
int sn_gltf_choice(sn_gltf *gltf, const sinew_json *value, const char *const *names);
float sn_gltf_float(sn_gltf *gltf, const sinew_json *value, float fallback);
/* An array of exactly `count` numbers. `out` is left alone if it is absent. */
void sn_gltf_floats(sn_gltf *gltf, const sinew_json *array, float *out, int count);
/* An object's name; NULL if it is empty or not a string. */
const char *sn_gltf_name(const sinew_json *object);
/* A member of an object's `extras.sinew`, where the writer keeps what glTF has no place for. Of any type, or NULL. */
const sinew_json *sn_gltf_own_extra(const sinew_json *object, const char *key);

/* The bytes that a URI stands for, which last as long as the import. */
bool sn_gltf_read_uri(sn_gltf *gltf, const sinew_json *uri, sn_bytes *bytes);

/* Tells the host's listener of the files that the items of one of the root's lists name. */
void sn_gltf_mention_files(sn_gltf *gltf, const char *list);

bool sn_gltf_open(sn_gltf *gltf);
bool sn_gltf_read_views(sn_gltf *gltf);
bool sn_gltf_read_accessors(sn_gltf *gltf);
bool sn_gltf_read_morphs(sn_gltf *gltf);
bool sn_gltf_read_nodes(sn_gltf *gltf);
bool sn_gltf_read_properties(sn_gltf *gltf);
bool sn_gltf_read_animations(sn_gltf *gltf);
bool sn_gltf_read_skins(sn_gltf *gltf);
bool sn_gltf_read_humanoid(sn_gltf *gltf);
bool sn_gltf_read_vrm(sn_gltf *gltf);
bool sn_gltf_build_parts(sn_gltf *gltf);
bool sn_gltf_read_materials(sn_gltf *gltf);

/* An image's file. False if that cannot be had, which is mostly a warning and not a failure. */
bool sn_gltf_image_bytes(sn_gltf *gltf, int image, sn_bytes *bytes);
/* Hands the pieces of an opened file to the host. */
bool sn_gltf_unpack(sn_gltf *gltf, sinew_piece_function take, void *user);

/* The rest weights in an object's "weights", cut or padded to `count`; or else `fallback`. */
const float *sn_gltf_rest_weights(sn_gltf *gltf, const sinew_json *object, int count, const float *fallback);
/* Gives a clip the events in its animation's `extras.sinew.events`. What is malformed there is only a warning. */
void sn_gltf_read_events(sn_gltf *gltf, const sinew_json *animation, sinew_clip_desc *clip);
bool sn_gltf_build_primitive(sn_gltf *gltf, const sinew_json *json, sn_gltf_primitive *primitive);

/* What a channel animates. */
typedef enum sn_gltf_aim {
    SN_AIM_NOTHING, /* also after a failure */
    SN_AIM_ONE,
    SN_AIM_FOLLOWERS /* a mesh's weights: the curve's node, and each `next_follower` after it */
} sn_gltf_aim;

/* Aims a curve at what a KHR_animation_pointer names, adding a property for the `output` values if need be. */
sn_gltf_aim sn_gltf_aim_pointer(sn_gltf *gltf, const sinew_json *pointer, struct sn_accessor *output,
                                sinew_curve_desc *curve);
/* Whether a property is a node's visibility. */
bool sn_gltf_is_visibility(const sinew_property_desc *property);

#endif
