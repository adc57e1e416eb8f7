/* From what a user calls a clip to an animator's index of it, and back. */
#ifndef SINEW_TAKE_CLIP_NAMES_H
#define SINEW_TAKE_CLIP_NAMES_H

#include <sinew/animator.h>
#include <sinew/json.h>

SINEW_BEGIN

/* The clip that a name, or an index of the model's, stands for; or -1 with an error. */
int take_find_clip(const sinew_animator *animator, const sinew_json *value, sinew_error *error);

/* The name to ask for a clip by: its own, or its alias where its own means another clip. */
const char *take_clip_name(const sinew_animator *animator, int clip);

SINEW_END

#endif
