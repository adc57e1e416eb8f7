/* The mirror images that graphs play. A clip keeps its own, so each is made once for all animators. */
#ifndef SINEW_ASSET_MIRRORED_H
#define SINEW_ASSET_MIRRORED_H

#include "asset/clip.h"

#include <sinew/animator.h>
#include <sinew/mirror.h>

typedef struct sn_mirror_image {
    struct sn_mirror_image *next;
    uint64_t purpose; /* a hash of the pairs, the use and the reference pose. Cooked files store it: never change it */
    sinew_mirror_function *maker; /* NULL for one from a cooked file, which serves whatever the maker and the model */
    uint64_t model;               /* a hash, as a clip cannot hold the model without keeping itself alive */
    sinew_clip *clip;
} sn_mirror_image;

/* Hashes of all that mirroring reads from a model, which is never 0, and of the user's pairs. */
typedef struct sn_mirror_key {
    uint64_t model, pairs;
} sn_mirror_key;

sn_mirror_key sn_mirror_key_of(const sinew_mirror_options *options);
/* Borrows a clip's mirror image, which lasts as long as it does. `key` is of these options. Any thread may call it. */
sinew_status sn_clip_mirrored(const sinew_clip *clip, sinew_mirror_function *mirror,
                              const sinew_mirror_options *options, sn_mirror_key key, const sinew_clip **mirrored,
                              sinew_error *error);
/* Gives a clip an image, and takes over the reference to `image.clip`, also on failure. */
sinew_status sn_mirrored_add(const sinew_clip *clip, sn_mirror_image image, sinew_error *error);
void sn_mirrored_free(const sinew_clip *clip);

#endif
