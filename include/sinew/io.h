/** @file
 * Loading models from glTF 2.0 (.gltf, .glb and .vrm), FBX, BVH and cooked files, told apart by content. Link with
 * `sinew_io`.
 *
 * Any bytes may be given. What has one clear meaning is repaired with a warning, and the rest is refused with the place
 * of the fault: a JSON path, an object or a line. A glTF file's nodes, clips, skins and materials keep their indices.
 *
 * A file's only clip, if it has an exporter's stock name such as `mixamo.com` or `Take 001`, can also be found by the
 * file's name without its extension: see sinew_clip_alias().
 */
#ifndef SINEW_IO_H
#define SINEW_IO_H

#include <sinew/file.h>
#include <sinew/graph_io.h>
#include <sinew/model.h>

SINEW_BEGIN

/** Experimental: hears which files a model is made of, for a tool that watches them or must not write over them. */
typedef struct sinew_file_listener {
    /** Gets the model's own path, and that of each file that it names, even one that is missing or is not read. */
    void (*hear)(void *user, const char *path);
    void *user;
} sinew_file_listener;

/** Options of sinew_model_load() and sinew_model_load_memory(). */
typedef struct sinew_load_options {
    size_t size;
    bool skip_meshes;   /**< only the rig, skins and clips, for servers and files of clips; implies `skip_images` */
    bool skip_images;   /**< materials without their textures */
    bool allow_outside; /**< lets URIs be absolute or leave the model's folder; a network is never used */
    const char *name;   /**< from memory: the model's name in messages, and the path that its URIs are relative to */
    const sinew_property_desc *properties; /**< the host's own, which become the rig's first */
    int property_count;
    const sinew_limits *limits; /**< or NULL */
    sinew_file_reader reader;
    sinew_reporter reporter; /**< hears of each kind of repair once */
    sinew_allocator allocator;
    double scale;          /**< metres a unit: 0.01 by default for BVH, and for FBX the file's own. Not for glTF */
    const char *clip;      /**< the name of the one clip to keep, or NULL for all */
    const char *clip_name; /**< a new name for that clip, or for the file's only one */
    sinew_file_listener listener; /**< may hear of a path more than once, and also in a load that then fails */
    /** Experimental: graphs whose expressions and gaze get properties, after the host's own; see <sinew/face.h>. */
    const sinew_graph *const *faces;
    int face_count;
} sinew_load_options;

/** Loads a model, with the buffers and images that it names. */
SINEW_API sinew_status sinew_model_load(const char *path, const sinew_load_options *options, sinew_model **model,
                                        sinew_error *error);

/**
 * Loads a model from bytes, which are not needed afterwards. It never touches the file system: the files that the
 * model names come from `options->reader`, and without one they count as missing.
 */
SINEW_API sinew_status sinew_model_load_memory(const void *bytes, size_t byte_count, const sinew_load_options *options,
                                               sinew_model **model, sinew_error *error);

/** Experimental: the formats of models. Later releases may add to them. */
typedef enum sinew_format {
    SINEW_FORMAT_GLTF = 0, /**< or none that is known: the glTF reader says what is wrong with it */
    SINEW_FORMAT_FBX = 1,
    SINEW_FORMAT_BVH = 2,
    SINEW_FORMAT_COOKED = 3
} sinew_format;

/** Experimental: the format that a file would be read as. Its first 1024 bytes are enough. */
SINEW_API sinew_format sinew_format_of(const void *bytes, size_t byte_count);

/** Experimental: whether this build reads a format. FBX and BVH can be left out. */
SINEW_API bool sinew_format_supported(sinew_format format);

/** Whether this build reads a glTF extension. Those for Draco and meshopt compression are optional. */
SINEW_API bool sinew_gltf_extension_supported(const char *name);

/** Experimental: what sinew_gltf_unpack() hands over. */
typedef enum sinew_piece {
    SINEW_PIECE_JSON = 0,
    SINEW_PIECE_BUFFER = 1,
    SINEW_PIECE_IMAGE = 2
} sinew_piece;

/** Experimental: takes one piece, whose bytes last for the call. `error` is never NULL, and a failure ends the work. */
typedef sinew_status (*sinew_piece_function)(void *user, sinew_piece piece, int index, const void *bytes,
                                             size_t byte_count, sinew_error *error);

/**
 * Experimental: for tools that rewrite a model. Hands over its JSON in UTF-8, then each buffer that has data of its
 * own, then each image that has a URI. URIs follow the rules of loading, so a missing image is only a warning.
 */
SINEW_API sinew_status sinew_gltf_unpack(const char *path, const sinew_load_options *options, sinew_piece_function take,
                                         void *user, sinew_error *error);

SINEW_END

#endif
