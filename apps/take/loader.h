/* A take being opened: its memory, its problems, and the files that it names. */
#ifndef SINEW_TAKE_LOADER_H
#define SINEW_TAKE_LOADER_H

#include "take/contents.h"
#include "take/options.h"

#include <sinew/form_files.h>

/* Errors are counted in `form`, and reading goes on as far as it can. */
typedef struct take_loader {
    take_file *take;
    take_options options;
    sinew_form form;
    sinew_form_files files;
    int source_capacity;
    int64_t part_steps;       /* spent on finding the parts to hide */
    double rebuilt;           /* parts of the graph, by all edits so far */
    const sinew_model *model; /* the character; NULL if it did not load */
    const sinew_rig *rig;
    sinew_bind_options name_map;
    sinew_clip_list *list;
    const sinew_clip *const *clips;       /* the list's */
    const sinew_clip_events_desc *events; /* the take's, by clip */
    int clip_count, event_count;
    bool clips_incomplete; /* some did not load, so an unknown clip may not be the script's fault */
    sinew_animator *name_index;
    sinew_graph *empty_graph;
} take_loader;

/* Frees what only the reading needed. */
void take_loader_finish(take_loader *loader);

/* Zeroed memory that lasts as long as the take; NULL after reporting that there is none. */
void *take_allocate(take_loader *loader, int count, size_t size);
const char *take_copy_text(take_loader *loader, const char *text);
/* Makes room for one more item after the first `count`, by moving them if need be; NULL as above. */
void *take_grow(take_loader *loader, void *items, int count, int *capacity, size_t size);

/* Lists a file among the take's sources. The path must last as long as the take. */
void take_add_source(take_loader *loader, const char *path, take_role role);
/* The same as a listener, whose user is the loader. */
void take_hear_file(void *user, const char *path);
/* The path that a string value names, which joins the take's sources; NULL after an error. */
const char *take_resolve(take_loader *loader, const sinew_json *value, take_role role);
/* `options` start from take_load_options(). NULL after an error. */
sinew_model *take_load_model(take_loader *loader, const char *path, const sinew_json *at, sinew_load_options options);

/* A value that may be written in place, or as the path of a file. */
typedef sinew_nested_form take_nested;

bool take_nested_open(take_loader *loader, const sinew_json *value, take_role role, take_nested *nested);
void take_nested_close(take_loader *loader, take_nested *nested);

/* One empty layer, for an animator that is not to play a cooked model's graph. NULL after an error. */
const sinew_graph *take_empty_graph(take_loader *loader);
/* An animator to look up the names of morph targets in. NULL without a model. */
sinew_animator *take_name_index(take_loader *loader);

/* A mask, written in place or named by its path. NULL for null, for no value, and after an error. */
sinew_mask *take_read_mask(take_loader *loader, const sinew_json *value);

#endif
