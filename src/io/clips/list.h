/* A list of "clips" being read. Errors are counted in its form, and reading goes on as far as it can. */
#ifndef SINEW_IO_CLIPS_LIST_H
#define SINEW_IO_CLIPS_LIST_H

#include "base/clip_tools.h"
#include "io/graph/form.h"

#include <sinew/form_files.h>

enum {
    SN_MAX_CLIP_ENTRIES = 4096, /* that pick or edit clips */
    SN_MAX_RESAMPLED_KEYS = 1000000
};

struct sinew_clip_list {
    sn_arena arena;
    sinew_form *form;
    sinew_clip_list_options options;
    sinew_limits limits;
    const sinew_rig *rig;     /* NULL without a model */
    const sinew_clip **clips; /* owned */
    const char **clip_files;  /* the origin of each */
    int clip_count;
    sinew_animator *index;           /* has all the clips so far, to look their names up */
    const sinew_json *clashed_entry; /* the last that was warned of */
    const char *mirror_warnings[32]; /* the first that were given, without their clips' names */
    const sinew_json *retargeting;   /* where a retargeter's warnings belong */
    int emptied_clips;               /* that it has warned of */
    int clip_entries;                /* that pick or edit clips, so far */
    double edited_bytes;             /* that their edits have made */
    bool incomplete;                 /* some did not load, so an unknown clip may be nobody's fault */
};

/* Where one of the list's clips comes from. */
typedef struct sn_clip_origin {
    const sinew_json *entry;
    const char *file; /* NULL for a clip that the form makes */
    bool replaces;    /* it is meant to take the place of another */
} sn_clip_origin;

/* list.c */

/* Zeroed memory that lasts as long as the list; NULL after reporting that there is none. */
void *sn_list_take(sinew_clip_list *list, int count, size_t size);
/* The path that a string value names; NULL after an error. */
const char *sn_list_path(sinew_clip_list *list, const sinew_json *value);
/* Opens a value that is written in place, or named by its path. False for no value, and after an error. */
bool sn_list_open(sinew_clip_list *list, const sinew_json *value, sinew_nested_form *nested);
/* Takes over the reference. The first clip of an entry that takes another's name gets a warning. */
void sn_list_add(sinew_clip_list *list, const sinew_clip *clip, sn_clip_origin origin);
/* The clip that a name, or an index of the model's, stands for so far. NULL after reporting that there is none. */
const sinew_clip *sn_list_find(sinew_clip_list *list, const sinew_json *value);
/* The clip of a file that a name or an index picks; -1 after an error. */
int sn_list_pick(sinew_clip_list *list, const sinew_model *source, const sinew_json *value);
/* Whether one more edit of a clip is within the limit on memory. False after reporting that it is not. */
bool sn_list_afford(sinew_clip_list *list, const sinew_clip *clip, const sinew_json *at);

/* curves.c: one for each element; NULL without memory. */
const sinew_curve_desc *sn_list_read_curves(sinew_clip_list *list, const sinew_json *array);
/* mirror.c: reads `true` or an object. */
sinew_mirror_options sn_list_read_mirror(sinew_clip_list *list, const sinew_json *json);

#endif
