/* What the readers of typed files share, beyond <sinew/form.h>. */
#ifndef SINEW_IO_GRAPH_FORM_H
#define SINEW_IO_GRAPH_FORM_H

#include "base/error.h"
#include "base/names.h"

#include <sinew/form.h>

#define sn_form_error(form, at, ...) sinew_form_report(form, at, SINEW_ERROR_DATA, __VA_ARGS__)
#define sn_form_warn(form, at, ...) sinew_form_report(form, at, SINEW_OK, __VA_ARGS__)

/* Returns `allocated`, after reporting a lack of memory if it is false. */
static inline bool sn_form_allocated(sinew_form *form, bool allocated) {
    if (!allocated)
        sinew_form_report(form, NULL, SINEW_ERROR_MEMORY, "out of memory");
    return allocated;
}

/* Reports each key that repeats an earlier one. */
void sn_form_unique_keys(sinew_form *form, const sinew_json *object);
/* Whether two words differ only in letter case and separators, as "loop-forward" and "LOOP_FORWARD" do. */
bool sn_same_word(const char *a, const char *b);
/* The index of a word among `choices`, which end with NULL, or -1. An empty first choice cannot be chosen. */
int sn_find_choice(const char *const *choices, const char *what, const char *word, sinew_error *error);
/* Adds one of several alternatives to a list that reads "a, b or c". */
void sn_list_alternative(char *list, size_t capacity, const char *item, bool last);
/* The place of a problem with one member: that member, or the object if it lacks it. */
const sinew_json *sn_form_place(const sinew_json *object, const char *key);

/* For each member of an object of "events", those that are well formed. NULL without memory. */
const sinew_clip_events_desc *sn_form_clip_events(sinew_form *form, sn_arena *arena, const sinew_json *map);
/* The SINEW_ROOT_ flags that an array names. Returns whether it is sound. */
bool sn_form_root_parts(sinew_form *form, const sinew_json *list, unsigned *parts);

/* Whether the path in a member, if there is one, matches a node of the rig, if there is one. */
bool sn_form_check_node(sinew_form *form, const sinew_json *object, const char *key, const sinew_rig *rig);

/* A mask's entries, and the key that each came from. */
typedef struct sn_mask_source {
    sinew_mask_entry *entries;
    const sinew_json **keys;
    int count;
} sn_mask_source;

/* The entries that are well formed. */
sn_mask_source sn_form_mask_entries(sinew_form *form, sn_arena *arena, const sinew_json *object);
/* NULL after reporting every entry that does not fit the rig. */
sinew_mask *sn_form_bind_mask(sinew_form *form, const sn_mask_source *source, const sinew_rig *rig,
                              const sinew_mask_options *paths);

#endif
