/* An entry's "retarget", and --motion. */
#ifndef SINEW_TAKE_RETARGET_H
#define SINEW_TAKE_RETARGET_H

#include "take/loader.h"

#include <sinew/retarget.h>

typedef struct take_retarget {
    const sinew_json *json; /* NULL where clips are bound by name */
    /* Prepared from that. */
    const sinew_json *humanoid, *example_file, *example_clip;
    sinew_retarget_options options;
} take_retarget;

/* Reads what lies inside the value. */
void take_retarget_prepare(take_loader *loader, take_retarget *retarget);

/* From `source`, which was loaded with `loading`, to the character. NULL after an error. */
sinew_retargeter *take_retargeter_create(take_loader *loader, const take_retarget *retarget, const sinew_model *source,
                                         sinew_load_options loading);
/* NULL after an error, which is reported at `at`. */
sinew_clip *take_retarget_clip(take_loader *loader, const sinew_retargeter *retargeter, const sinew_clip *clip,
                               const sinew_json *at);

/* Adds the clips of --motion to a bare model's: the one that --clip names, or else all. The first is the one to play.
 */
void take_add_motion(take_loader *loader);

#endif
