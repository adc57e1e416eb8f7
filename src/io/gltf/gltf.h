/*
 * One glTF import. The stages at the end of this file run in order, and each fills its part of sn_gltf.
 *
 * The first failure sticks: later ones are ignored, and readers return their fallback, so a run of reads needs one
 * sn_gltf_ok() before its results are used. Every JSON object is read a fixed number of times, and whatever is used
 * more than once is paid for at each use with sn_gltf_spend(), which keeps time and memory linear.
 */
#ifndef SINEW_IO_GLTF_GLTF_H
#define SINEW_IO_GLTF_GLTF_H

#include "base/error.h"
#include "base/names.h"
#include "io/json/json.h"

#include <sinew/io.h>

/* One of the file's arrays of objects. */
typedef struct sn_gltf_list {
    const char *name;
    const sinew_json *items;
    int count;
} sn_gltf_list;

/* The kinds of warning, each of which is given once. */
typedef enum sn_gltf_quirk {
    SN_QUIRK_EACH_TIME, /* the exception */
    SN_QUIRK_TEXT,
    SN_QUIRK_MATRIX_AND_PARTS,
    SN_QUIRK_SHEAR,
    SN_QUIRK_ROTATION_LENGTH,
    SN_QUIRK_CHILD_TWICE,
    SN_QUIRK_INSTANCING,
    SN_QUIRK_TARGET_COUNT,
    SN_QUIRK_REST_WEIGHTS,
    SN_QUIRK_TARGET_ATTRIBUTE,
    SN_QUIRK_EMPTY_PRIMITIVE,
    SN_QUIRK_PARTIAL_TRIANGLE,
    SN_QUIRK_WEIGHT_SUM,
    SN_QUIRK_NO_WEIGHT,
    SN_QUIRK_UNUSED_JOINT,
    SN_QUIRK_NO_JOINTS,
    SN_QUIRK_TEXCOORD,
    SN_QUIRK_NO_SOURCE,
    SN_QUIRK_CLIP_NAME,
    SN_QUIRK_NO_TARGET,
    SN_QUIRK_NO_MORPHS,
    SN_QUIRK_NO_KEYS,
    SN_QUIRK_EARLY_KEY,
    SN_QUIRK_REPEATED_TIME,
    SN_QUIRK_CHANNEL_TWICE,
    SN_QUIRK_POINTER,
    SN_QUIRK_COUNT
} sn_gltf_quirk;

typedef struct sn_gltf_node {
    sinew_transform rest;
    int mesh, skin; /* or -1 */
    bool in_scene;
    int last_clip[4]; /* 1 plus the last clip that animated each channel */
} sn_gltf_node;

typedef struct sn_gltf_primitive {
    sinew_mesh *mesh; /* NULL if it has nothing to draw */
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
} sn_gltf_mesh;

typedef struct sn_gltf {
    sinew_load_options options;
    sn_files files;
    const char *path; /* or NULL */
    sn_bytes file;
    bool on_disk; /* `file` was read from `path`, and not given by the host */
    sinew_error failure;
    bool warned[SN_QUIRK_COUNT];
    uint64_t bytes_spent, keys_spent;
    int longest_curve;
    sn_arena arena;   /* freed after the import */
    sn_bytes *opened; /* the files to give back */
    int opened_count;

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
    sinew_node_desc *node_descs;
    sn_names property_names;
    sinew_property_desc *properties;
    sinew_visibility *visibilities;
    sinew_clip_desc *clip_descs;
    sinew_clip **clips;
    sinew_skin **skins;
    sinew_model_desc model;
} sn_gltf;

static inline bool sn_gltf_ok(const sn_gltf *gltf) {
    return gltf->failure.status == SINEW_OK;
}

/* Messages start with the JSON path of `where`, which may be NULL. A failure evaluates to false. */
#define sn_gltf_fail(gltf, where, ...) (sn_gltf_stop(gltf, SINEW_ERROR_DATA, where, __VA_ARGS__), false)
void sn_gltf_stop(sn_gltf *gltf, sinew_status status, const sinew_json *where, const char *format, ...) SN_PRINTF(4, 5);
void sn_gltf_warn(sn_gltf *gltf, sn_gltf_quirk quirk, const sinew_json *where, const char *format, ...) SN_PRINTF(4, 5);
/* Takes over the result of a call that was given `&gltf->failure`, which is only allowed while all is well. */
bool sn_gltf_adopt(sn_gltf *gltf, const sinew_json *where, sinew_status status);

/* Counts `count` items against the limit on memory, before they are made. */
bool sn_gltf_spend(sn_gltf *gltf, const sinew_json *where, uint64_t count, size_t size);
/* Pays for zeroed items and takes them from an arena. NULL after any failure. */
void *sn_gltf_take(sn_gltf *gltf, sn_arena *arena, const sinew_json *where, uint64_t count, size_t size);
#define SN_GLTF_TAKE(gltf, where, type, count) \
    ((type *)sn_gltf_take(gltf, &(gltf)->arena, where, (uint64_t)(count), sizeof(type)))
/* Fails for lack of memory if the import's arena has. */
bool sn_gltf_check_arena(sn_gltf *gltf);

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
        sn_gltf_stop(gltf, SINEW_ERROR_DATA, object, "\"%s\" is missing", key);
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

/* What a file is and what to do about it, if it is a well-known kind that is not glTF; or else NULL. */
const char *sn_gltf_foreign_format(sn_bytes bytes);
/* The bytes that a URI stands for, which last as long as the import. */
bool sn_gltf_read_uri(sn_gltf *gltf, const sinew_json *uri, sn_bytes *bytes);

bool sn_gltf_open(sn_gltf *gltf);
bool sn_gltf_read_views(sn_gltf *gltf);
bool sn_gltf_read_accessors(sn_gltf *gltf);
bool sn_gltf_read_morphs(sn_gltf *gltf);
bool sn_gltf_read_nodes(sn_gltf *gltf);
bool sn_gltf_read_properties(sn_gltf *gltf);
bool sn_gltf_read_animations(sn_gltf *gltf);
bool sn_gltf_build_rig(sn_gltf *gltf);
bool sn_gltf_build_skins(sn_gltf *gltf);
bool sn_gltf_build_parts(sn_gltf *gltf);
bool sn_gltf_read_materials(sn_gltf *gltf);
/* Of the JSON, only the strings are left by now. */
bool sn_gltf_build_clips(sn_gltf *gltf);

/* An image's file. False if that cannot be had, which is mostly a warning and not a failure. */
bool sn_gltf_image_bytes(sn_gltf *gltf, int image, sn_bytes *bytes);
/* Hands the pieces of an opened file to the host. */
bool sn_gltf_unpack(sn_gltf *gltf, sinew_piece_function take, void *user);

/* The rest weights in an object's "weights", cut or padded to `count`; or else `fallback`. */
const float *sn_gltf_rest_weights(sn_gltf *gltf, const sinew_json *object, int count, const float *fallback);
bool sn_gltf_build_primitive(sn_gltf *gltf, const sinew_json *json, sn_gltf_primitive *primitive);

/*
 * Aims a curve at what a KHR_animation_pointer names, adding a property of `width` floats if need be. False if the
 * curve is to be left out, or on failure.
 */
bool sn_gltf_aim_pointer(sn_gltf *gltf, const sinew_json *pointer, int width, sinew_curve_desc *curve);
/* Whether a property is a node's visibility. */
bool sn_gltf_is_visibility(const sinew_property_desc *property);

#endif
