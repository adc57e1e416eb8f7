/* The stages of `sinew bake`: read the source file, record the take, choose what to keep, and write the result. */
#ifndef SINEW_CLI_BAKE_H
#define SINEW_CLI_BAKE_H

#include "cli/cli.h"
#include "take/writer.h"

/* Of the keys, and of the binary chunk. It is also the largest file that sinew loads by default. */
#define BAKE_MAX_BYTES ((size_t)1 << 30)

/* glTF's component types. */
enum {
    BAKE_UNSIGNED_BYTE = 5121,
    BAKE_UNSIGNED_SHORT = 5123,
    BAKE_FLOAT = 5126
};

/* bake_bytes.c: a buffer that grows. After a failure appending does nothing, so one check at the end is enough. */

typedef struct bake_bytes {
    unsigned char *data;
    size_t size, capacity;
    sinew_status status;
} bake_bytes;

void bake_append(bake_bytes *bytes, const void *data, size_t size);
/* Pads to a multiple of four bytes. */
void bake_align(bake_bytes *bytes);
int bake_check(const bake_bytes *bytes);

/* bake_source.c: the model's file as it was written. */

typedef struct bake_source {
    sinew_json_document *document;
    const sinew_json *root;
    bake_bytes *buffers, *images; /* by index; without data for an image that has no URI, or a fallback buffer */
    int buffer_count, image_count;
    bool *changed; /* by accessor: its values were repaired, so its stated bounds may be wrong */
} bake_source;

int bake_source_read(const char *path, bool allow_outside, bake_source *source);
void bake_source_free(bake_source *source);
/* bake_weights.c: repairs the joints and weights in the buffers, as sinew does when it loads them. */
void bake_repair_weights(bake_source *source, const sinew_model *model);

/* bake_roots.c: a parent, added after the model's nodes, for each set of roots that skins span. */

typedef struct bake_roots {
    const sinew_model *model;
    struct bake_root *nodes; /* to free */
    int count;
} bake_roots;

int bake_roots_find(const sinew_model *model, bake_roots *roots);
void bake_roots_write_nodes(const bake_roots *roots, json_writer *json);
/* Writes a scene's "nodes", with the added parents in place of their children. */
void bake_roots_write_scene(bake_roots *roots, json_writer *json, const sinew_json *listed, int scene);
/* Whether all of a skin's joints are at or below a node. Ask once for each skin. */
bool bake_roots_is_skeleton(bake_roots *roots, int skin, double node);

/* bake_record.c: the take's result. */

typedef struct bake_track {
    sinew_channel channel;
    int index; /* the node or the property */
    int width;
    const float *rest;
    float *values; /* a key at each frame; NULL if the channel never leaves rest */
} bake_track;

typedef struct bake_recording {
    const sinew_rig *rig;
    int frame_count;
    float *times;
    bake_track *tracks;
    size_t track_count;
    size_t byte_count; /* of the keys */
} bake_recording;

/* With `travel`, the root nodes carry the take's root motion. */
int bake_record(const take_file *take, bool travel, bake_recording *recording);
void bake_recording_free(bake_recording *recording);

/* bake_keep.c: leaves out the old clips' data, and renumbers the rest. */

typedef struct bake_list {
    const sinew_json *items;
    int *numbers; /* each item's new index, or -1 */
    int kept;
} bake_list;

typedef struct bake_kept {
    const bake_source *source;
    bake_list accessors, views;
    bake_bytes references; /* the indices in the source's text, in the order of their places */
} bake_kept;

int bake_keep(const bake_source *source, bake_kept *kept);
void bake_kept_free(bake_kept *kept);
/* Copies a value's text, with its indices renumbered. */
void bake_copy(json_writer *json, const char *key, const bake_kept *kept, const sinew_json *value);
/* Copies an object's members without its braces, except those named in `except`, which ends with NULL. */
void bake_copy_members(json_writer *json, const bake_kept *kept, const sinew_json *object, const char *const *except);

/* bake_clip.c and bake_write.c: the result. */

/* The binary chunk, and the JSON lists that describe it. */
typedef struct bake_data {
    bake_bytes binary;
    json_writer views, accessors; /* each an open array */
    int view_count, accessor_count;
    size_t fallback_size; /* of the buffer without bytes that compressed views expand into */
} bake_data;

/* Stores bytes as a new buffer view, and returns its index. */
int bake_add_view(bake_data *data, const void *bytes, size_t size);
/* Writes the recording as a glTF animation. Returns whether that uses KHR_animation_pointer. */
bool bake_write_clip(json_writer *json, bake_data *data, const bake_recording *recording, const char *name);
int bake_write(const char *path, const bake_kept *kept, bake_roots *roots, const bake_recording *recording,
               const char *name);

#endif
