#ifndef SINEW_TESTS_SUPPORT_RANDOM_FEET_H
#define SINEW_TESTS_SUPPORT_RANDOM_FEET_H

#include "support/random_character.h"

/* Declares feet on random nodes, weights them, or gives them random ground. */
sinew_status random_feet_call(sinew_animator *animator, dice *d);

#endif
