/* The edits that an entry of "clips" may ask for, and making them. */
#ifndef SINEW_TAKE_CLIP_EDITS_H
#define SINEW_TAKE_CLIP_EDITS_H

#include "take/mirror.h"

#include <sinew/motion.h>

/* One of the two ways to choose curves: "keep" or "drop". */
typedef struct take_curve_choice {
    const sinew_json *json; /* NULL if there is none */
    sinew_mask *mask;
    unsigned kinds;
} take_curve_choice;

/* Each edit's value, or NULL, is its place in messages. */
typedef struct take_clip_edits {
    const sinew_json *from, *to, *speed, *resample, *curves, *in_place, *close_loop, *mirror;
    take_curve_choice keep, drop;
    /* Prepared from those. */
    const sinew_curve_desc *added;
    const char *travelling_node; /* NULL to find it in each clip */
    unsigned travel_parts;
    sinew_loop_options loop;
    sinew_mirror_options mirroring;
} take_clip_edits;

/* Reads what lies inside the values. Free the edits afterwards. */
void take_clip_edits_prepare(take_loader *loader, take_clip_edits *edits);
void take_clip_edits_free(take_clip_edits *edits);

/* A new reference to the edited clip, or NULL after an error. */
sinew_clip *take_clip_edits_apply(take_loader *loader, const take_clip_edits *edits, const sinew_clip *clip);

#endif
