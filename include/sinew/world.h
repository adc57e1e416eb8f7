/** @file
 * Experimental: this header may change in any release.
 *
 * Where a character is in the world, for its feet and springs. Poses stay in model space. The place is part of the
 * animator's state only while its graph has something that needs it; otherwise these calls check and do nothing.
 */
#ifndef SINEW_WORLD_H
#define SINEW_WORLD_H

#include <sinew/animator.h>

SINEW_BEGIN

/**
 * Says where the character has moved to, as the transform from model space to the world. Call it before each pose. No
 * scale may be 0. Until the first call, and again after NULL, root motion carries the character from where it is.
 */
SINEW_API sinew_status sinew_animator_set_world(sinew_animator *animator, const sinew_transform *place,
                                                sinew_error *error);
/** Puts the character there without moving it, so that springs and feet start afresh. NULL leaves it where it is. */
SINEW_API sinew_status sinew_animator_teleport(sinew_animator *animator, const sinew_transform *place,
                                               sinew_error *error);
/** Gives the place, if `place` is not NULL, and whether the animator keeps one. If it does not, that is the identity.
 */
SINEW_API bool sinew_animator_world(const sinew_animator *animator, sinew_transform *place);

SINEW_END

#endif
