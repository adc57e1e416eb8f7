/* From what a user calls a clip to an animator's index of it, and back. */
#ifndef SINEW_TAKE_CLIP_NAMES_H
#define SINEW_TAKE_CLIP_NAMES_H

#include <sinew/animator.h>

SINEW_BEGIN

/* The name to ask for a clip by: its own, or its alias where its own means another clip. */
const char *take_clip_name(const sinew_animator *animator, int clip);

SINEW_END

#endif
