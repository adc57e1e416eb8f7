/* A clip as Defold's animation layers play it. */
#ifndef SINEW_APPS_SCRIPT_SKELETAL_CLIP_H
#define SINEW_APPS_SCRIPT_SKELETAL_CLIP_H

#include <sinew/animator.h>

/*
 * Gives the animator a copy of one of its clips, called `name`. The copy has no morph weights or properties, and holds
 * at rest each translation, rotation and scale that the clip leaves out.
 */
sinew_status skeletal_clip_add(sinew_animator *animator, const char *clip, const char *name, sinew_error *error);

#endif
