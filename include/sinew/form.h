/** @file
 * Experimental: this header may change in any release.
 *
 * A form is a JSON file that a person typed, being read against tables of fields. Reading goes on past errors, so
 * that one run finds them all. Use it for a format of your own that holds graphs and masks, as takes do.
 */
#ifndef SINEW_FORM_H
#define SINEW_FORM_H

#include <sinew/enum.h>
#include <sinew/graph_io.h>
#include <sinew/json.h>

SINEW_BEGIN

/** A form reports at most this many errors, and as many warnings. */
enum {
    SINEW_MAX_PROBLEMS = 500
};

/** One file being read. Fill in the first four fields, and zero the rest. */
typedef struct sinew_form {
    const sinew_json_document *document;
    const char *name;
    sinew_reporter reporter;
    sinew_allocator allocator;
    int errors, warnings;
    bool stopped;      /**< by too many errors or a lack of memory: reading does nothing more */
    sinew_error first; /**< the first error, after its place; the status is SINEW_OK while there is none */
    const char *path;  /**< where the paths in it start from, if that is not `name`; or NULL */
} sinew_form;

/** The bit for a JSON type in `sinew_field.types`: `SINEW_FIELD_TYPE(ARRAY)`. */
#define SINEW_FIELD_TYPE(name) (1U << SINEW_JSON_##name)

/**
 * One key of an object, and where its value goes: set one of the pointers, or none for a key to pass over. The
 * destination is left alone if the value is absent, wrong or null.
 */
typedef struct sinew_field {
    const char *key;
    const char **string;
    bool *boolean;
    double *number;
    float *floats; /**< an array of `count` numbers, or one bare number if that is 0 */
    int *integer;  /**< a whole number, or with `choices` the index of a name */
    const sinew_json **value;
    const char *const *choices; /**< ended by NULL; letter case and separators do not matter */
    double low, high;           /**< a number's range, unless both are 0; `high` may be infinite */
    int count;
    unsigned types; /**< what `value` may be; it gets a null too if that is listed */
    bool keyed;     /**< `value` is a collection whose keys must differ */
    bool required;
} sinew_field;

/**
 * Reads an object into `fields`, which end with one without a key, and returns whether it had no errors. `what` is
 * for messages: "a state". An unknown key is an error if it is nearly a known one, and otherwise a warning.
 */
SINEW_API bool sinew_form_read(sinew_form *form, const sinew_json *object, const char *what, const sinew_field *fields);
/** Reads one value, such as an array's element. The field's key names it in messages. */
SINEW_API bool sinew_form_value(sinew_form *form, const sinew_json *value, const sinew_field *field);
/** Refuses an object whose "version" is newer than `newest`. Call it first, as a newer file may have any keys. */
SINEW_API bool sinew_form_version(sinew_form *form, const sinew_json *object, const char *what, int newest);

/** Reports a problem at a value or key, which may be NULL: a warning for SINEW_OK, and otherwise an error. */
#if defined(__GNUC__) && !defined(__MINGW32__)
__attribute__((format(printf, 4, 5)))
#endif
SINEW_API void
sinew_form_report(sinew_form *form, const sinew_json *at, sinew_status status, const char *format, ...);
/** Reports `error` unless `status`, from the call that fills it, is SINEW_OK. Returns whether it is. */
SINEW_API bool sinew_form_check(sinew_form *form, const sinew_json *at, sinew_status status, const sinew_error *error);

/** Reads a graph. After errors it is what could be read, for checking what depends on it, or NULL. Release it. */
SINEW_API sinew_graph *sinew_form_graph(sinew_form *form, const sinew_json *value, const sinew_graph_context *context);
/** Reads a mask; NULL for `null` and after errors. Without a rig it only checks the entries' form. Release it. */
SINEW_API sinew_mask *sinew_form_mask(sinew_form *form, const sinew_json *value, const sinew_rig *rig,
                                      const sinew_mask_options *paths);
/** Reads a constraint as a graph holds it. `rig`, to check its nodes against, may be NULL. */
SINEW_API bool sinew_form_constraint(sinew_form *form, const sinew_json *value, const sinew_rig *rig,
                                     sinew_constraint_desc *desc);
/** Adds its "limits" to what that gave. `limits` has room for each of them, or for SINEW_MAX_CHAIN. */
SINEW_API bool sinew_form_joint_limits(sinew_form *form, const sinew_json *value, const sinew_rig *rig,
                                       sinew_joint_limit *limits, sinew_constraint_desc *desc);
/** Reads the settings of root motion likewise. */
SINEW_API bool sinew_form_root_motion(sinew_form *form, const sinew_json *value, const sinew_rig *rig,
                                      const char **node, unsigned *parts);
/** Reads one member of an object of mirror pairs likewise. */
SINEW_API bool sinew_form_mirror_pair(sinew_form *form, const sinew_json *object, int member, const sinew_rig *rig,
                                      sinew_mirror_pair *pair);

/** The same as `sinew_enum_names(SINEW_ENUM_BLEND)`. */
SINEW_API const char *const *sinew_form_blend_names(void);
/** The same as `sinew_enum_names(SINEW_ENUM_TREE)`. */
SINEW_API const char *const *sinew_form_tree_names(void);

SINEW_END

#endif
