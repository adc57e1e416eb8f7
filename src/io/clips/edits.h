/* The edits that an entry of "clips" may ask for, and making them. */
#ifndef SINEW_IO_CLIPS_EDITS_H
#define SINEW_IO_CLIPS_EDITS_H

#include "io/clips/list.h"

/* One of the two ways to choose curves: "keep" or "drop". */
typedef struct sn_curve_choice {
    const sinew_json *json; /* NULL if there is none */
    sinew_mask *mask;
    unsigned kinds;
} sn_curve_choice;

/* Each edit's value, or NULL, is its place in messages. */
typedef struct sn_clip_edits {
    const sinew_json *from, *to, *speed, *resample, *curves, *in_place, *close_loop, *mirror;
    sn_curve_choice keep, drop;
    /* Prepared from those. */
    const sinew_curve_desc *added;
    const char *travelling_node; /* NULL to find it in each clip */
    unsigned travel_parts;
    sinew_loop_options loop;
    sinew_mirror_options mirroring;
} sn_clip_edits;

/* Reads what lies inside the values. Free the edits afterwards. */
void sn_clip_edits_prepare(sinew_clip_list *list, sn_clip_edits *edits);
void sn_clip_edits_free(sn_clip_edits *edits);
/* One of the edits that are asked for, or NULL if there is none. */
const sinew_json *sn_clip_edits_first(const sn_clip_edits *edits);

/* A new reference to the edited clip, or NULL after an error. */
sinew_clip *sn_clip_edits_apply(sinew_clip_list *list, const sn_clip_edits *edits, const sinew_clip *clip);

#endif
