/** @file
 * Constraints change the pose from code after the layers: IK, aiming and ragdolls. They run in the order added. Each
 * starts at weight 0, where it costs nothing. Targets are in model space.
 */
#ifndef SINEW_CONSTRAINT_H
#define SINEW_CONSTRAINT_H

#include <sinew/base.h>

SINEW_BEGIN

/** One character, whose calls are in <sinew/animator.h> and <sinew/layer.h>. */
typedef struct sinew_animator sinew_animator;

/** What a constraint does. */
typedef enum sinew_constraint_type {
    /** Bends `root` and `middle` so that `node` reaches the target, or points the limb at one out of reach. */
    SINEW_CONSTRAINT_TWO_BONE_IK = 0,
    /** Turns `node`'s axis towards the target, sharing the turn equally along the chain from `root`. */
    SINEW_CONSTRAINT_LOOK_AT = 1,
    /** Sets `node`'s transform relative to its parent. */
    SINEW_CONSTRAINT_SET_LOCAL = 2,
    /** Sets `node`'s transform in model space. */
    SINEW_CONSTRAINT_SET_MODEL = 3
} sinew_constraint_type;

/** A constraint. Nodes are given by name or path. */
typedef struct sinew_constraint_desc {
    size_t size;
    const char *name; /**< unique among the constraints; NULL for the same as `node` */
    sinew_constraint_type type;
    const char *node;
    const char *middle; /**< IK: the knee or elbow; NULL for `node`'s parent */
    const char *root;   /**< IK: NULL for `middle`'s parent. Look-at: NULL for `node` alone */
    float axis[3];      /**< look-at: the direction in `node`'s own space that looks; zero for +Z */
    float max_angle;    /**< look-at: the most that it turns away from the animation; 0 for no limit */
    bool keep_rotation; /**< IK: `node` keeps its animated model-space rotation, as a foot should */
} sinew_constraint_desc;

/** Adds a constraint after the graph's own. `constraint` may be NULL. Allocates. */
SINEW_API sinew_status sinew_animator_add_constraint(sinew_animator *animator, const sinew_constraint_desc *desc,
                                                     int *constraint, sinew_error *error);
/** Finds a constraint. */
SINEW_API int sinew_animator_find_constraint(const sinew_animator *animator, const char *name, sinew_error *error);

/** Sets the target of an IK or look-at constraint, and its weight, which is clamped to 0..1. */
SINEW_API sinew_status sinew_constraint_set_target(sinew_animator *animator, int constraint, const float target[3],
                                                   float weight, sinew_error *error);
/** Sets the point that an IK constraint's middle joint bends towards. NULL keeps the animation's own bend. */
SINEW_API sinew_status sinew_constraint_set_pole(sinew_animator *animator, int constraint, const float pole[3],
                                                 sinew_error *error);
/** Sets the transform of a SINEW_CONSTRAINT_SET_LOCAL or SINEW_CONSTRAINT_SET_MODEL constraint, and its weight. */
SINEW_API sinew_status sinew_constraint_set_transform(sinew_animator *animator, int constraint,
                                                      const sinew_transform *transform, float weight,
                                                      sinew_error *error);

SINEW_END

#endif
