/** @file
 * Cooking: a model with its clips compressed, as one file that <sinew/cooked.h> opens. Link with `sinew_motion`.
 */
#ifndef SINEW_COOK_H
#define SINEW_COOK_H

#include <sinew/compress.h>
#include <sinew/crowd.h>

SINEW_BEGIN

/** Options of sinew_model_cook(). */
typedef struct sinew_cook_options {
    size_t size;
    const sinew_compress_options *compression; /**< for every clip, but for its threads and progress; or NULL */
    bool shell_from_skin;                      /**< measure each node's error at sinew_model_shells() */
    bool skip_meshes;                          /**< leave out skins, meshes, materials and images */
    bool floats; /**< store every clip uncompressed: several times the bytes, built on opening, and quicker to play */
    /**
     * What a game would give sinew_animator_create(): more clips, a graph and its settings. The file holds them all,
     * so the game need give none. The graph also says which clips are additive, and which node gives root motion.
     * NULL keeps the model's own.
     */
    const sinew_animator_options *animator;
    const sinew_parallel *parallel; /**< or NULL. Its threads all use the model's allocator */
    /** Hears how much is done, rising to 1. It may be called on any of `parallel`'s threads, but on one at a time. */
    void (*progress)(void *user, double done);
    void *user;
} sinew_cook_options;

/** A cooked file, and what its bytes went on. Later releases may add fields. */
typedef struct sinew_cooked {
    const void *bytes;
    size_t byte_count;
    size_t rig_bytes;   /**< with the file's header */
    size_t graph_bytes; /**< with its masks */
    size_t clip_bytes;  /**< with their names and events */
    size_t mesh_bytes;  /**< with skins and materials */
    size_t image_bytes;
    int clip_count; /**< the clips, and after them the mirror images that the graph plays */
} sinew_cooked;

/** How one clip was cooked. Later releases may add fields. */
typedef struct sinew_cooked_clip {
    const char *name;
    size_t source_bytes; /**< sinew_clip_memory() of the clip as it was given */
    const sinew_compress_report *report;
    bool mirrored; /**< it is a mirror image of the clip with that name */
} sinew_cooked_clip;

/**
 * Cooks a model. Nodes and clips keep their order, and snapshots of the model fit the cooked one. The same arguments
 * give the same bytes, whatever the threads. A file may take up to 2 GiB. A clip that is compressed already
 * stays as it is, and reports no error, unless the options set a bound.
 */
SINEW_API sinew_status sinew_model_cook(const sinew_model *model, const sinew_cook_options *options,
                                        sinew_cooked **cooked, sinew_error *error);
/** One of the file's clips. */
SINEW_API const sinew_cooked_clip *sinew_cooked_clip_at(const sinew_cooked *cooked, int clip);
/** Frees the result, with its bytes. */
SINEW_API void sinew_cooked_destroy(sinew_cooked *cooked);

/**
 * Writes a distance for each node: from it to the farthest vertex that it moves directly, in model space at rest and
 * without morphs. It is 0 for a node that moves none.
 */
SINEW_API sinew_status sinew_model_shells(const sinew_model *model, float *shells, sinew_error *error);

SINEW_END

#endif
