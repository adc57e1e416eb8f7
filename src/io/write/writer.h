/*
 * One writing of a model. The stages at the end of this file run in order, and each fills some of the file's lists.
 *
 * Whatever a model holds is written from the model. Its glTF source, if there is one, only adds the rest: see carry.c.
 * The first failure sticks, and after it nothing more is allocated, so a run of calls needs one sn_write_ok().
 */
#ifndef SINEW_IO_WRITE_WRITER_H
#define SINEW_IO_WRITE_WRITER_H

#include "base/error.h"
#include "base/names.h"
#include "io/file.h"

#include <sinew/json.h>
#include <sinew/write.h>

#include <string.h>

/* It is also the largest file that loads by default. */
#define SN_WRITE_MAX_BYTES ((size_t)1 << 30)

#define SN_WRITE_DRACO "KHR_draco_mesh_compression"

/* The pointer to whether a node is visible, as a format that takes its index. */
#define SN_WRITE_VISIBLE "/nodes/%d/extensions/KHR_node_visibility/visible"

/* A list of strings that ends with NULL. */
#define SN_KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef enum sn_write_list {
    SN_LIST_SCENES,
    SN_LIST_NODES,
    SN_LIST_SKINS,
    SN_LIST_MESHES,
    SN_LIST_MATERIALS,
    SN_LIST_TEXTURES,
    SN_LIST_SAMPLERS,
    SN_LIST_IMAGES,
    SN_LIST_ANIMATIONS,
    SN_LIST_ACCESSORS,
    SN_LIST_VIEWS,
    SN_LIST_COUNT
} sn_write_list;

/* The glTF file that a model came from; all zero without one. */
typedef struct sn_write_source {
    sinew_json_document *document;
    const sinew_json *root;
    sn_names list_names;
    const sinew_json **lists;   /* by number in `list_names` */
    sn_bytes *buffers, *images; /* by index; without data for a fallback buffer, or an image that is missing */
    bool *lost_images;          /* by index: a blank stands in for it */
    int first_texture, first_sampler, first_image; /* in the file */
} sn_write_source;

/* The model, or one of its attachments. */
typedef struct sn_write_member {
    sinew_write_attachment given; /* without a `link` for the model itself */
    const sinew_rig *rig;
    sn_write_source source;
    int *nodes;         /* by the rig's node: the file's */
    int holder;         /* the file's node that holds a prop, or -1 */
    int first_material; /* in the file */
    int first_skin;
} sn_write_member;

/* A node of the file. */
typedef struct sn_write_node {
    const sn_write_member *member;
    int origin; /* the node of the member's rig that it is, or draws parts of; or -1 */
    bool added; /* it is not `origin` itself */
    const char *name;
    sinew_transform rest;
    int parent, root;
    bool shown;          /* of a root: it is in the default scene */
    bool has_visibility; /* it has KHR_node_visibility */
    bool invisible;      /* at rest */
    bool toggled;        /* it hides while its attachment is detached */

    /* A glTF node has one skin, so a node's parts may be spread over a chain of nodes. */
    struct sn_write_part *parts, *last_part;
    int next_group; /* or -1 */
    int skin, mesh; /* in the file, or -1 */
    int target_count;
    const float *weights;   /* at rest */
    bool overrides_weights; /* they are not its mesh's */
} sn_write_node;

typedef struct sn_write_part {
    const sinew_part *part;
    struct sn_write_part *next;
} sn_write_part;

/* A place in the file that one of the rig's properties drives. */
typedef struct sn_write_pointer {
    const char *text;
    bool boolean;
    struct sn_write_pointer *next;
} sn_write_pointer;

typedef struct sn_write_property {
    sn_write_pointer *pointers;
    bool in_extras; /* glTF has no place for it */
    bool animated;
} sn_write_property;

typedef struct sn_writer {
    sinew_write_options options;
    sinew_allocator allocator;
    sn_arena arena;
    sinew_error failure;

    sn_write_member *members; /* the model first */
    int member_count;
    sn_write_node *nodes;
    int node_count;
    int **joints; /* by the file's skin: the file's nodes */
    sn_write_property *properties;
    int *texcoord_sets; /* by the file's material: how many it reads */

    sinew_json_writer lists[SN_LIST_COUNT]; /* each an open array */
    int counts[SN_LIST_COUNT];
    sn_names extensions_used, extensions_required;
    sinew_json_writer document;

    sn_bytes *pieces; /* of the binary chunk, each padded to four bytes there */
    int piece_count;
    size_t binary_size;
    sn_names array_keys; /* of the arrays stored so far */
    struct sn_stored_array *arrays;

    int *carried_accessors, *carried_views; /* by the source's index: 1 plus the file's, or 0 */
    bool keeps_indices;                     /* all of both are carried over, in order */
    const char *meshopt;                    /* that extension's name, if a view needs it */
    size_t fallback_size;                   /* of the buffer without bytes that such views expand into */
} sn_writer;

static inline bool sn_write_ok(const sn_writer *writer) {
    return writer->failure.status == SINEW_OK && !writer->arena.failed;
}

/* support.c */

void sn_write_fail(sn_writer *writer, sinew_status status, const char *format, ...) SN_PRINTF(3, 4);
/* Takes over a call's failure. */
bool sn_write_adopt(sn_writer *writer, sinew_status status, const sinew_error *error);
/* Fails if so many bytes cannot fit in a file. */
bool sn_write_fits(sn_writer *writer, uint64_t size);
/* Zeroed items from an arena. NULL after any failure. */
void *sn_write_take(sn_writer *writer, sn_arena *arena, uint64_t count, size_t size);
#define SN_WRITE_TAKE(writer, type, count) \
    ((type *)sn_write_take(writer, &(writer)->arena, (uint64_t)(count), sizeof(type)))
/* A string's number in a set that keeps a copy of it, which is the set's count before the call if it is new; or -1. */
int sn_write_number_key(sn_writer *writer, sn_names *set, const char *key);

/* Opens the next object of a list. */
sinew_json_writer *sn_write_open_item(sn_writer *writer, sn_write_list list);
/* Closes it, and returns its index. */
int sn_write_close_item(sn_writer *writer, sn_write_list list);
/* Closes an array that was written apart, makes it a member of `json`, and frees it. */
void sn_write_splice(sn_writer *writer, sinew_json_writer *json, const char *key, sinew_json_writer *array);
/* Declares an extension. */
void sn_write_use(sn_writer *writer, const char *extension, bool required);
/* Opens "extensions" and one extension in it. sn_write_close_two() closes them. */
void sn_write_open_extension(sn_writer *writer, sinew_json_writer *json, const char *extension);
void sn_write_close_two(sinew_json_writer *json);
/* Either may be NULL. */
bool sn_write_is_among(const char *name, const char *const *names);
/* Whether a name is the one that sinew makes up, such as `node_3`. */
bool sn_write_is_invented(const char *name, const char *kind, int index);

/* binary.c */

/* glTF's component types and view targets. */
enum {
    SN_GL_UNSIGNED_BYTE = 5121,
    SN_GL_UNSIGNED_SHORT = 5123,
    SN_GL_UNSIGNED_INT = 5125,
    SN_GL_FLOAT = 5126,
    SN_GL_VERTICES = 34962,
    SN_GL_INDICES = 34963
};

typedef struct sn_write_array {
    const void *data; /* NULL for floats that are all 0 */
    int component, width;
    size_t count;
    int target;   /* or 0 */
    bool bounded; /* floats whose accessor needs "min" and "max" */
    /* If not 0, `data` has only so many elements, and then the index of each as a uint32_t. The others are 0. */
    size_t sparse_count;
} sn_write_array;

/* Puts bytes, which must last, in the binary chunk, and writes the members of a view that say where. */
void sn_write_range(sn_writer *writer, sinew_json_writer *json, sn_bytes bytes);
/* The same as a whole view. Returns its index. */
int sn_write_view(sn_writer *writer, sn_bytes bytes, int target);
/* Stores a copy of an array, unless an equal one is there. Returns its accessor. */
int sn_write_accessor(sn_writer *writer, sn_write_array array);

/* source.c */

bool sn_write_read_source(sn_writer *writer, sn_write_member *member);
/* One of a source's lists. */
const sinew_json *sn_source_list(const sn_write_source *source, const char *list);
/* The item of a list that a member of `object` names, or for a NULL key `object` itself; or -1. */
int sn_source_index(const sn_write_source *source, const sinew_json *object, const char *key, const char *list);
/* That item itself, or NULL. */
const sinew_json *sn_source_item(const sn_write_source *source, const sinew_json *object, const char *key,
                                 const char *list);
/* The bytes that an object's "buffer", "byteOffset" and "byteLength" name; without data if there are none. */
sn_bytes sn_source_range(const sn_write_source *source, const sinew_json *range);
/* The model's own node in its source, or NULL for any other. */
const sinew_json *sn_source_node(const sn_writer *writer, const sn_write_node *node);

/* carry.c */

/* What kind of object is being copied, which tells where it holds indices that change. */
typedef enum sn_carry_scope {
    SN_CARRY_PLAIN,
    SN_CARRY_VERBATIM,  /* extras, where keys mean nothing */
    SN_CARRY_ACCESSORS, /* every number is one */
    SN_CARRY_VIEW_USER,
    SN_CARRY_MESH,
    SN_CARRY_MATERIAL,
    SN_CARRY_FACTOR, /* numbers that glTF holds to 0..1 */
    SN_CARRY_TEXTURE_USE,
    SN_CARRY_TEXTURE
} sn_carry_scope;

typedef struct sn_carrier {
    sn_writer *writer;
    const sn_write_source *source;
    sinew_json_writer *json;
    sn_carry_scope scope;
} sn_carrier;

/* Copies from the model's own source. */
sn_carrier sn_carrier_to(sn_writer *writer, sinew_json_writer *json, sn_carry_scope scope);
void sn_carry_value(sn_carrier carrier, const char *key, const sinew_json *value);
/* Copies an object's members but for those in `except`, which may be NULL, and those that are null or empty arrays. */
void sn_carry_members(sn_carrier carrier, const sinew_json *object, const char *const *except);
/* Copies and declares the members of an object's "extensions", but for one. */
void sn_carry_other_extensions(sn_carrier carrier, const sinew_json *object, const char *except);
/* Opens "extras" with the members of the object's own, but for one that the caller is to write. */
void sn_carry_open_extras(sn_carrier carrier, const sinew_json *object, const char *except);
/* A view's meshopt extension, or NULL. */
const sinew_json *sn_carry_compression(const sinew_json *view, const char **name);

/* events.c, primitives.c and images.c */

/* Writes the member "sinew" of an animation's extras. */
void sn_write_events(sn_writer *writer, sinew_json_writer *json, const sinew_clip *clip);
/* Writes a part, or for NULL a primitive that draws nothing and only gives the node its morph targets. */
void sn_write_primitive(sn_writer *writer, sinew_json_writer *json, const sn_write_node *node, const sinew_part *part,
                        const sinew_json *source);
/* Writes one of a model's images, and returns its index; or -1 if it is left out. */
int sn_write_image(sn_writer *writer, const sinew_image *image, bool *webp);
/* Writes all of a source's images, in order. */
void sn_write_source_images(sn_writer *writer, sn_write_member *member);

/* The stages. */

void sn_write_start_carrying(sn_writer *writer);
void sn_write_lay_out(sn_writer *writer);
void sn_write_find_pointers(sn_writer *writer);
void sn_write_materials(sn_writer *writer);
void sn_write_meshes(sn_writer *writer);
void sn_write_nodes(sn_writer *writer);
void sn_write_animations(sn_writer *writer);
void sn_write_document(sn_writer *writer);

#endif
