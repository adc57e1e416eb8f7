/** @file
 * Experimental: this header may change in any release.
 *
 * The files that a form names, and its list of "clips", as graphs and takes have. It is part of the library `sinew_io`.
 * Faults are reported in the form, at the value `at`, which may be NULL.
 */
#ifndef SINEW_FORM_FILES_H
#define SINEW_FORM_FILES_H

#include <sinew/animator.h>
#include <sinew/form.h>
#include <sinew/io.h>

SINEW_BEGIN

/** The range of a "scale", in metres a unit. */
#define SINEW_MIN_SCALE 1e-6
/** See SINEW_MIN_SCALE. */
#define SINEW_MAX_SCALE 1e6

/** The most files that one form may name, counting each use. */
enum {
    SINEW_MAX_NAMED_FILES = 1024
};

/** How one form's files are read. Fill in the first three fields, and zero the rest. */
typedef struct sinew_form_files {
    const char *what;           /**< the form, in messages: "take" */
    sinew_load_options loading; /**< its listener hears of every file, JSON too */
    double scale;               /**< for the FBX and BVH files that are given none, or 0 */
    bool scale_used;            /**< there has been such a file */
    int uses;                   /**< of files, so far */
} sinew_form_files;

/** The bytes that sinew_form_path() needs; 0 for a value that is no string, and after an error. It counts a use. */
SINEW_API size_t sinew_form_path_size(sinew_form *form, sinew_form_files *files, const sinew_json *value);
/** Writes the path that a string value names, which starts from the folder of the form's own name. */
SINEW_API void sinew_form_path(const sinew_form *form, const sinew_json *value, char *path);
/** Loads a model with `options`, which start as `files->loading`. NULL after an error, and for a NULL `path`. */
SINEW_API sinew_model *sinew_form_model(sinew_form *form, sinew_form_files *files, const char *path,
                                        const sinew_json *at, sinew_load_options options);

/** A value that is written in place, or in a file of its own. It must not be moved while it is open. */
typedef struct sinew_nested_form {
    sinew_form *form;              /**< to read it with */
    const sinew_json *json;        /**< the value */
    sinew_json_document *document; /**< of a file */
    sinew_form own;                /**< likewise */
} sinew_nested_form;

/** Opens a JSON file. `path` must last until it is closed, and may be NULL after an error. */
SINEW_API bool sinew_form_open(sinew_form *form, const sinew_form_files *files, const char *path, const sinew_json *at,
                               sinew_nested_form *nested);
/** Counts its errors in `form`, and frees the file. */
SINEW_API void sinew_form_close(sinew_form *form, sinew_nested_form *nested);
/** Reads corrections to a humanoid map, and closes them. Gives a new rig like `rig`; NULL after an error, or if it is.
 */
SINEW_API sinew_rig *sinew_form_correct_rig(sinew_form *form, sinew_nested_form *nested, const sinew_rig *rig);

/** Reads a "nameMap" into `renames`, which has room for its members, and returns how many are sound. */
SINEW_API int sinew_form_renames(sinew_form *form, const sinew_json *map, sinew_rename *renames);
/** Finds the clip that a value names, or the model's own with that index. */
SINEW_API int sinew_json_find_clip(const sinew_animator *animator, const sinew_json *value, sinew_error *error);

/** The clips that a form adds to a model's. */
typedef struct sinew_clip_list sinew_clip_list;

/** Options of sinew_clip_list_create(). What they point to must last as long as the list. */
typedef struct sinew_clip_list_options {
    size_t size;
    sinew_form_files *files;
    const sinew_model *model;       /**< without one, clips can only be picked and named, and keep their own rigs */
    const char *model_name;         /**< in messages, or NULL */
    const sinew_clip *const *clips; /**< besides the model's, for entries to start from */
    int clip_count;
    bool unplayed;                        /**< an entry that lacks the model is only checked, and is no error */
    const sinew_clip_tools *tools;        /**< without them, an entry that retargets or edits is an error */
    const sinew_mask_options *paths;      /**< or NULL */
    const sinew_bind_options *bind;       /**< for entries without a "nameMap"; or NULL */
    const sinew_json *root_motion;        /**< the form's own, which retargeted clips then have too; or NULL */
    const sinew_clip_events_desc *events; /**< that clips will be given, and so their mirror images too */
    int event_count;
} sinew_clip_list_options;

/** Makes an empty list, or gives NULL after an error. */
SINEW_API sinew_clip_list *sinew_clip_list_create(sinew_form *form, const sinew_clip_list_options *options);
/** Frees a list, and releases its clips. */
SINEW_API void sinew_clip_list_destroy(sinew_clip_list *list);
/** Reads "clips": an array of entries, or one path. Returns whether none had an error. */
SINEW_API bool sinew_clip_list_read(sinew_clip_list *list, const sinew_json *entries);
/** Adds `count` of the clips of the file at `path`, retargeted from `rig`, which is its rig or a correction of it. */
SINEW_API void sinew_clip_list_retarget(sinew_clip_list *list, const char *path, const sinew_model *source,
                                        const sinew_rig *rig, int first, int count);
/** Reads "events", before the entries, in place of those in the options. There is one result for each member. */
SINEW_API const sinew_clip_events_desc *sinew_clip_list_read_events(sinew_clip_list *list, const sinew_json *map);
/** Replaces the clip that the key `name` stands for by one with these events. */
SINEW_API void sinew_clip_list_give_events(sinew_clip_list *list, const sinew_json *name,
                                           const sinew_clip_events_desc *events);
/** The clips that have been added, in order, until the next one is. Of two with one name, the later counts. */
SINEW_API const sinew_clip *const *sinew_clip_list_clips(const sinew_clip_list *list, int *count);

/** Where the warnings of mirroring go. */
typedef struct sinew_mirror_place {
    sinew_clip_list *list;
    const sinew_json *at;
} sinew_mirror_place;

/** Passes on only what mirroring says, and each thing once for a list, though it is said of clip after clip. */
SINEW_API sinew_reporter sinew_mirror_reporter(sinew_mirror_place *place);
/** Whether a warning is one of mirroring's. */
SINEW_API bool sinew_is_mirror_warning(const sinew_problem *problem);

SINEW_END

#endif
