/** @file
 * Constraints change the pose from code after the layers: IK, aiming and ragdolls. They run in the order added. Each
 * starts at weight 0, where it costs nothing, unless it gives another. Targets are in model space, or in that of a
 * `target_node`. Their kinds are in <sinew/graph.h>.
 */
#ifndef SINEW_CONSTRAINT_H
#define SINEW_CONSTRAINT_H

#include <sinew/animator.h>

SINEW_BEGIN

/** The most nodes in the chain of a look-at or of chain IK. */
enum {
    SINEW_MAX_CHAIN = 256
};

/** Adds a constraint after the graph's own. `constraint` may be NULL. Allocates. */
SINEW_API sinew_status sinew_animator_add_constraint(sinew_animator *animator, const sinew_constraint_desc *desc,
                                                     int *constraint, sinew_error *error);
/**
 * Experimental. Adds the constraints that its model came with, such as a VRM's node constraints, but for any whose name
 * is taken. Allocates.
 */
SINEW_API sinew_status sinew_animator_add_own_constraints(sinew_animator *animator, sinew_error *error);
/** Finds a constraint. */
SINEW_API int sinew_animator_find_constraint(const sinew_animator *animator, const char *name, sinew_error *error);

/** Sets the target of an IK or look-at constraint, and its weight, which is clamped to 0..1. */
SINEW_API sinew_status sinew_constraint_set_target(sinew_animator *animator, int constraint, const float target[3],
                                                   float weight, sinew_error *error);
/** Experimental. Sets the rotation that an IK constraint's node takes at its target. NULL or zeros is none. */
SINEW_API sinew_status sinew_constraint_set_rotation(sinew_animator *animator, int constraint, const float rotation[4],
                                                     sinew_error *error);
/** Experimental. Sets the weight alone, of any type but the two that set a transform. */
SINEW_API sinew_status sinew_constraint_set_weight(sinew_animator *animator, int constraint, float weight,
                                                   sinew_error *error);
/** Experimental. A constraint's weight. */
SINEW_API float sinew_constraint_weight(const sinew_animator *animator, int constraint);
/** Sets the point that a two-bone IK constraint's middle joint bends towards. NULL keeps the animation's own bend. */
SINEW_API sinew_status sinew_constraint_set_pole(sinew_animator *animator, int constraint, const float pole[3],
                                                 sinew_error *error);
/** Sets the transform of a SINEW_CONSTRAINT_SET_LOCAL or SINEW_CONSTRAINT_SET_MODEL constraint, and its weight. */
SINEW_API sinew_status sinew_constraint_set_transform(sinew_animator *animator, int constraint,
                                                      const sinew_transform *transform, float weight,
                                                      sinew_error *error);

SINEW_END

#endif
