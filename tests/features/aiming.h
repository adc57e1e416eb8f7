/* What the tests of IK and look-at share. Each works on an animator's first constraint. */
#ifndef SINEW_TESTS_FEATURES_AIMING_H
#define SINEW_TESTS_FEATURES_AIMING_H

#include "features/kit.h"

#define REFUSES(animator, message, ...)                                                                        \
    assert_fails(                                                                                              \
        sinew_animator_add_constraint(animator, SINEW_WITH(sinew_constraint_desc, __VA_ARGS__), NULL, &error), \
        SINEW_ERROR_ARGUMENT, message)

/* "link0" and so on, up to 63. */
const char *link_name(int index);
void aim_at(sinew_animator *animator, vec target, float weight);
/* The angle between two frames without scale. */
double turn_between(frame a, frame b);
/*
 * Moves the target and the weight along random arcs, which stay from `near` to `far` from a centre. Wherever the
 * pose changes most in a step, it halves that step again and again: a jump would stay, and anything else shrinks.
 */
void assert_continuous(sinew_animator *animator, uint64_t *seed, vec centre, double near, double far);

int chain_tests(void);
int reach_tests(void);

#endif
