/* Mirroring in a take: the "mirror" of an entry of "clips", and the warnings of a graph's mirrored states. */
#ifndef SINEW_TAKE_MIRROR_H
#define SINEW_TAKE_MIRROR_H

#include "take/loader.h"

#include <sinew/mirror.h>

/* Reads `true` or an object. */
sinew_mirror_options take_read_mirror(take_loader *loader, const sinew_json *json);

bool take_is_mirror_warning(const sinew_problem *problem);

/* Where mirroring's warnings go. */
typedef struct take_mirror_place {
    take_loader *loader;
    const sinew_json *at;
} take_mirror_place;

/* Passes on only what mirroring says, and each thing once, though it is said of clip after clip. */
sinew_reporter take_mirror_reporter(take_mirror_place *place);

#endif
