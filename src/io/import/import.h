/*
 * One import of a model, in any format. The front chooses a reader by the file's content, and the reader describes
 * nodes, clips, skins and parts through the calls below. The front then names the clips, finds the still nodes, and
 * builds the rig, the skins, the clips and the model.
 *
 * The first failure sticks: later ones are ignored, and calls return false, NULL or -1, so a run of calls needs one
 * sn_import_ok() before its results are used. Whatever is built is paid for first, at each use, with sn_import_spend().
 * That keeps time and memory linear, and refuses at once a small file that claims to hold much.
 *
 * A `where` is a place in the file that the reader's `locate` understands, or NULL.
 */
#ifndef SINEW_IO_IMPORT_IMPORT_H
#define SINEW_IO_IMPORT_IMPORT_H

#include "base/error.h"
#include "base/names.h"
#include "io/file.h"

#include <sinew/humanoid.h>
#include <sinew/io.h>

enum {
    SN_MOST_KINDS_OF_WARNING = 64
};

typedef struct sn_import {
    sinew_load_options options;
    sn_files files;
    const char *path; /* or NULL */
    sn_bytes file;
    bool on_disk; /* `file` was read from `path`, and not given by the host */
    sinew_error failure;
    sn_arena arena; /* lasts until the model is built, as all that the descriptions point to must */

    /* Set by the reader, and used only while it runs. Puts a place before a message, with sn_error_prefix(). */
    void (*locate)(const void *reader, const void *where, sinew_error *message);
    const void *reader;
    const char *clip_list; /* what messages call the list of clips, if not "clips" */

    bool clip_by_file;     /* set by a reader whose file is one clip, whatever that is named inside */
    bool as_release_1;     /* what that release left out is left out again, to give a model its `former` */
    bool beyond_release_1; /* set by a reader that finds any such thing */
    int later_properties;  /* how many of the last properties that release lacked, if no curve is on them */

    /* Grown by the `add` calls, which may move them. */
    sinew_node_desc *nodes; /* the front sets `rest` and `still` */
    sinew_transform *rests; /* for each node */
    sinew_property_desc *properties;
    sinew_clip_desc *clips;
    sinew_skin_desc *skins;
    sn_names property_names;
    int node_count, property_count, clip_count, skin_count;
    /* The reader fills in parts, materials, images, visibilities and `own`, and the front the rest. */
    sinew_model_desc model;
    sinew_humanoid humanoid; /* only the roles that the file gives count, which the reader marks `given` */

    /* The front's own. */
    const char *warned[SN_MOST_KINDS_OF_WARNING];
    uint64_t bytes_spent, keys_spent, longest_curve;
    int node_capacity, opened_count, mesh_count;
    sn_bytes *opened;
    sinew_mesh **meshes;
} sn_import;

/* The readers. Each describes `import->file`, frees its own scratch memory, and returns sn_import_ok(). */
bool sn_gltf_read(sn_import *import);
bool sn_fbx_read(sn_import *import);
bool sn_bvh_read(sn_import *import);

/* Failures and warnings */

static inline bool sn_import_ok(const sn_import *import) {
    return import->failure.status == SINEW_OK;
}

/* For a damaged file. Evaluates to false. */
#define sn_import_fail(import, where, ...) (sn_import_stop(import, SINEW_ERROR_DATA, where, __VA_ARGS__), false)
void sn_import_stop(sn_import *import, sinew_status status, const void *where, const char *format, ...) SN_PRINTF(4, 5);
/* Takes over the result of a call that was given `&import->failure`, which is only allowed while all is well. */
bool sn_import_adopt(sn_import *import, const void *where, sinew_status status);
/* Warns once for each `format`, which is a literal and stands for one kind of repair. */
void sn_import_warn(sn_import *import, const void *where, const char *format, ...) SN_PRINTF(3, 4);
/* Warns every time. */
void sn_import_warn_each(sn_import *import, const void *where, const char *format, ...) SN_PRINTF(3, 4);
/* Turns the failure to get an image into a warning, unless it is a limit or a lack of memory. */
void sn_import_leave_out_texture(sn_import *import);

/* Budgets */

/* Fails, as `what` is past a limit, and returns false. */
bool sn_import_fail_limit(sn_import *import, const void *where, const char *what, sn_limit limit);
/* Counts `count` items against the limit on memory, before they are made. */
bool sn_import_spend(sn_import *import, const void *where, uint64_t count, size_t size);
/* Counts a curve against the limits on keys and memory, for what its clip will take. A value has `width` floats. */
bool sn_import_spend_curve(sn_import *import, const void *where, uint64_t key_count, int width,
                           sinew_interpolation interpolation);
/* Pays for zeroed items and takes them from an arena. */
void *sn_import_take(sn_import *import, sn_arena *arena, const void *where, uint64_t count, size_t size);
#define SN_IMPORT_TAKE(import, where, type, count) \
    ((type *)sn_import_take(import, &(import)->arena, where, (uint64_t)(count), sizeof(type)))
/* As sn_arena_grow() in the import's arena, and paid for. After a failure `items` comes back as it was. */
void *sn_import_grow(sn_import *import, const void *where, void *items, int count, size_t size);
/* Fails for lack of memory if the import's arena has. */
bool sn_import_check_arena(sn_import *import);

/* Descriptions. Each call pays for what the model will take, but for curves, vertices, parts and materials. */

/* Adds roots without a name at the identity, and returns the index of the first. */
int sn_import_add_nodes(sn_import *import, const void *where, int count);
/* Returns its index. The host's own properties come first, and are there when the reader starts. */
int sn_import_add_property(sn_import *import, const void *where, const sinew_property_desc *property);
/*
 * Adds an empty clip to fill in. Its name may be NULL or repeat. Curves name their nodes by index, and have been paid
 * for with sn_import_spend_curve().
 */
sinew_clip_desc *sn_import_add_clip(sn_import *import, const void *where, const char *name);
/* Returns its index. */
int sn_import_add_skin(sn_import *import, const void *where, const sinew_skin_desc *skin);
/*
 * Builds a mesh for parts, which the front releases. The arrays are not needed afterwards. Normals, tangents, colours,
 * texture coordinates and morph deltas that are not finite are repaired, with a warning.
 */
const sinew_mesh *sn_import_add_mesh(sn_import *import, const void *where, const sinew_mesh_desc *mesh);
/* Sets skin weights that are not finite, or slightly negative, to 0 with a warning. One far below 0 is a failure. */
bool sn_import_repair_weights(sn_import *import, const void *where, float *weights, size_t vertex_count,
                              size_t influence_count);
/* A copy of `length` bytes as a name, with `?` and a warning for each that is not UTF-8. */
const char *sn_import_name(sn_import *import, const void *where, const char *text, size_t length);

/* Files. A `name` is a path as the model gives it, with `/` or `\`, and relative to the model's folder. */

/* Why a name is refused. */
#define SN_NOT_A_NAME "is not a file's name"
#define SN_NOT_LOCAL "is not a local file, and nothing is fetched from a network; put it beside the model"

static inline bool sn_has_drive(const char *path) {
    return (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z' && path[1] == ':';
}

/* The model's file name without its folder and extension, or NULL if it has none. */
const char *sn_import_file_stem(sn_import *import);
/* Tells the host's listener of a file that the model names. Call it for each, even those that will not be read. */
void sn_import_mention_file(sn_import *import, const char *name);
/* Fails if a name's text alone is reason to refuse the file. */
bool sn_import_check_file_name(sn_import *import, const void *where, const char *name);
/* Reads a file, which by default must lie in the model's folder. The bytes last as long as the import. */
bool sn_import_read_file(sn_import *import, const void *where, const char *name, sn_bytes *bytes);
/* Pays for an image's file, and fails if it is too large, empty, or a well-known stand-in such as a web page. */
bool sn_import_check_image(sn_import *import, const void *where, sn_bytes bytes);
/* What a file is and what to do about it, if it is of a well-known kind that no reader takes; or else NULL. */
const char *sn_foreign_format(sn_bytes bytes);

#endif
