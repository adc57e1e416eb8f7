/* An entry's "retarget". */
#ifndef SINEW_IO_CLIPS_RETARGET_H
#define SINEW_IO_CLIPS_RETARGET_H

#include "io/clips/list.h"

typedef struct sn_retarget {
    const sinew_json *json; /* NULL where clips are bound by name */
    /* Prepared from that. */
    const sinew_json *humanoid, *example_file, *example_clip;
    sinew_retarget_options options;
} sn_retarget;

/* Reads what lies inside the value. */
void sn_retarget_prepare(sinew_clip_list *list, sn_retarget *retarget);

/* From `source`, which was loaded with `loading`, to the character. NULL after an error. */
sinew_retargeter *sn_retarget_start(sinew_clip_list *list, const sn_retarget *retarget, const sinew_model *source,
                                    sinew_load_options loading);
/* NULL after an error, which is reported at `at`. */
sinew_clip *sn_retarget_clip(sinew_clip_list *list, const sinew_retargeter *retargeter, const sinew_clip *clip,
                             const sinew_json *at);

#endif
