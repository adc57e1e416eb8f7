/* A take's clips by name: its model's, and after them its own. Of two with one name, the later counts. */
#ifndef SINEW_TAKE_CLIP_LIST_H
#define SINEW_TAKE_CLIP_LIST_H

#include "take/loader.h"

/* Where one of the take's own clips comes from. */
typedef struct take_clip_origin {
    const sinew_json *entry;
    const char *file; /* NULL for a clip that the take makes */
    bool replaces;    /* it is meant to take the place of another */
} take_clip_origin;

/* Takes over the reference. The first clip of an entry that takes another's name gets a warning. */
void take_add_clip(take_loader *loader, const sinew_clip *clip, take_clip_origin origin);
/* The clip that a name, or an index of the model's, stands for so far. NULL after reporting that there is none. */
const sinew_clip *take_listed_clip(take_loader *loader, const sinew_json *value);

/* The clip of a file that a name or an index picks; -1 after an error. */
int take_pick_clip(take_loader *loader, const sinew_model *source, const sinew_json *value);
/* The one that --clip names, or else the first; -1 for none. */
int take_named_clip(take_loader *loader, const sinew_model *source, const char *path);

#endif
