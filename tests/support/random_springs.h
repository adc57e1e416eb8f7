/* Random use of springs. It is apart from random_call(), as it makes a pose depend on those before it. */
#ifndef SINEW_TESTS_SUPPORT_RANDOM_SPRINGS_H
#define SINEW_TESTS_SUPPORT_RANDOM_SPRINGS_H

#include "support/random_character.h"

/* Declares or steers springs, or moves the character. Its arguments may be bad. */
sinew_status random_springs_call(sinew_animator *animator, dice *d);

#endif
