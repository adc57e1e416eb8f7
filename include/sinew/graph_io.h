/** @file
 * Loading graphs and masks from JSON. A graph is in PlayCanvas's array form or its Editor's form. Link with `sinew_io`.
 *
 * A load finds all of a file's problems in one run. The reporter hears each with its line and column, and `error` gets
 * the first error. Errors fail the load; warnings, such as a state that cannot be reached, do not.
 */
#ifndef SINEW_GRAPH_IO_H
#define SINEW_GRAPH_IO_H

#include <sinew/clip_tools.h>
#include <sinew/file.h>
#include <sinew/graph.h>
#include <sinew/model.h>

SINEW_BEGIN

/** What a graph will be used with, so that a load can check it. The graph itself is tied to none of this. */
typedef struct sinew_graph_context {
    size_t size;
    const sinew_model *model;       /**< has the nodes and clips that the graph names; NULL leaves those unchecked */
    const sinew_clip *const *clips; /**< besides the model's, which they replace by name */
    int clip_count;
    const char *root_bone;       /**< see sinew_mask_options */
    const char *entity_name;     /**< likewise */
    const char *const *assigned; /**< Experimental: states or "State.Child" paths whose clips come from code */
    int assigned_count;
    const char *const *entered; /**< Experimental: states that code goes to, so that no transition needs to */
    int entered_count;
    int reserved;      /**< ignored: it lies where older programs have padding */
    bool skip_unknown; /**< Experimental: see sinew_mask_options. A graph in the Editor's form needs no asking */
    /** Experimental: events that code gives to clips. They win over the graph's, and its own clips get them. */
    const sinew_clip_events_desc *events;
    int event_count;
    bool root_motion;              /**< Experimental: code sets root motion, so warps need none from the graph */
    bool unplayed;                 /**< Experimental: it is only to be checked or drawn, so its "clips" need no model */
    const sinew_clip_tools *tools; /**< Experimental: for "clips" that are retargeted or edited; or NULL */
    /** Experimental: how the files in "clips" are loaded, and who hears of them. NULL for the way that the graph is. */
    const struct sinew_load_options *loading;
} sinew_graph_context;

/** Options of the calls that load a graph or a mask. */
typedef struct sinew_text_options {
    size_t size;
    const char *name;           /**< the file's name in messages; when loading, the path by default */
    const sinew_limits *limits; /**< or NULL */
    sinew_file_reader reader;
    sinew_reporter reporter;
    sinew_allocator allocator;
} sinew_text_options;

/**
 * Loads a graph, with the files that its "clips" name. `context` may be NULL. Of the graph's clips, one that has the
 * name of one of `context->clips` is left out.
 */
SINEW_API sinew_status sinew_graph_load(const char *path, const sinew_graph_context *context,
                                        const sinew_text_options *options, sinew_graph **graph, sinew_error *error);
/**
 * Loads a graph from text, which need not end in a NUL. It never touches the file system: the files of its clips come
 * from `options->reader`, by paths that start from `options->name`.
 */
SINEW_API sinew_status sinew_graph_load_memory(const void *text, size_t byte_count, const sinew_graph_context *context,
                                               const sinew_text_options *options, sinew_graph **graph,
                                               sinew_error *error);

/** Loads a mask: an object keyed by paths, or `null`, which gives the NULL mask. `paths` may be NULL. */
SINEW_API sinew_status sinew_mask_load(const char *path, const sinew_rig *rig, const sinew_mask_options *paths,
                                       const sinew_text_options *options, sinew_mask **mask, sinew_error *error);
/** Loads a mask from text, which need not end in a NUL. */
SINEW_API sinew_status sinew_mask_load_memory(const void *text, size_t byte_count, const sinew_rig *rig,
                                              const sinew_mask_options *paths, const sinew_text_options *options,
                                              sinew_mask **mask, sinew_error *error);

/**
 * Writes the JSON text of a mask as snprintf would, and gives its full length, so call it with no buffer first.
 * It fails if the text needs a node that no path tells apart from another.
 */
SINEW_API sinew_status sinew_mask_print(const sinew_mask *mask, const sinew_rig *rig, char *buffer, size_t capacity,
                                        size_t *length, sinew_error *error);

SINEW_END

#endif
