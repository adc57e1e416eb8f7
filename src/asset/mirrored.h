/* The mirror images that graphs play. A clip keeps its own, so each is made once for all animators. */
#ifndef SINEW_ASSET_MIRRORED_H
#define SINEW_ASSET_MIRRORED_H

#include "asset/clip.h"

#include <sinew/animator.h>
#include <sinew/mirror.h>

/* A hash of all that mirroring reads from a model and from the user's pairs. */
uint64_t sn_mirror_key(const sinew_mirror_options *options);
/* Borrows a clip's mirror image, which lasts as long as it does. `key` is of these options. Any thread may call it. */
sinew_status sn_clip_mirrored(const sinew_clip *clip, sinew_mirror_function *mirror,
                              const sinew_mirror_options *options, uint64_t key, const sinew_clip **mirrored,
                              sinew_error *error);
void sn_mirrored_free(const sinew_clip *clip);

#endif
