/* Random use of a face. */
#ifndef SINEW_TESTS_SUPPORT_RANDOM_FACE_H
#define SINEW_TESTS_SUPPORT_RANDOM_FACE_H

#include "support/random_character.h"

/* Declares or steers expressions, correctives or the gaze. Its arguments may be bad. */
sinew_status random_face_call(sinew_animator *animator, dice *d);

#endif
