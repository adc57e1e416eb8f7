/** @file
 * Experimental: this header may change in any release.
 *
 * Springs swing hair, tails and capes about the pose that the layers and constraints give. They follow VRM's rule, in
 * fixed steps of 1/60 s, and feel the motion that <sinew/world.h> reports. Nodes are given by name or path, and lengths
 * are in model space's units.
 */
#ifndef SINEW_SPRINGS_H
#define SINEW_SPRINGS_H

#include <sinew/animator.h>

SINEW_BEGIN

/** Limits on one graph's springs. */
enum {
    SINEW_MAX_SPRING_JOINTS = 4096,
    SINEW_MAX_COLLIDERS = 1024,
    SINEW_MAX_SPRING_CENTERS = 256,
    SINEW_MAX_COLLISION_PAIRS = 262144 /**< of a joint and a collider */
};

/** A collider's shape. */
typedef enum sinew_collider_shape {
    SINEW_COLLIDER_SPHERE = 0,
    SINEW_COLLIDER_CAPSULE = 1,
    SINEW_COLLIDER_PLANE = 2
} sinew_collider_shape;

/** Something that the ends of bones are kept out of. Points and directions are in its node's space. */
typedef struct sinew_collider {
    size_t size;
    const char *node; /**< NULL for model space, as for a floor */
    sinew_collider_shape shape;
    float offset[3]; /**< a sphere's centre, one end of a capsule's axis, or a point on a plane */
    float end[3];    /**< the other end of a capsule's axis */
    float normal[3]; /**< towards a plane's free side; zero for +Y */
    float radius;    /**< which the node's scale does not change */
    bool inside;     /**< they are kept inside the sphere or capsule instead */
} sinew_collider;

/** A node that swings. Every number counts as it is, also 0. */
typedef struct sinew_spring_joint {
    size_t size;
    const char *node;
    float stiffness;  /**< the pull back to the animation, 0 or more: about 1 for hair, and 4 for an ear */
    float drag;       /**< the share of its speed through the air that a step takes away, 0..1: about 0.4 */
    float gravity[3]; /**< a steady pull along the world's axes, on the scale of `stiffness` */
    float radius;     /**< of the ball at the end of its bone, which colliders push */
} sinew_spring_joint;

/** A chain. */
typedef struct sinew_spring_chain {
    size_t size;
    const char *name; /**< NULL for its first node's. Chains with the same name share a weight */
    /**
     * One joint stands for its node and all below it, down to where another chain starts. Of several, each is below
     * the one before, which points at it; and the last swings only if there is a `tip`.
     */
    const sinew_spring_joint *joints;
    int joint_count;
    float tip[3]; /**< where a last bone ends, in its node's space. With one joint, zero repeats the bone before */
    const char *center;   /**< a node whose motion the chain does not feel; NULL to feel all motion in the world */
    const int *colliders; /**< indices into the `colliders` of the same sinew_springs_desc */
    int collider_count;
    bool picks_colliders; /**< it meets only those, in their order. Otherwise it meets all */
} sinew_spring_chain;

/** All of a graph's springs. */
typedef struct sinew_springs_desc {
    size_t size;
    bool own; /**< also the model's own, as a VRM file has them. Their chains and colliders come first */
    const sinew_spring_chain *chains;
    int chain_count;
    const sinew_collider *colliders;
    int collider_count;
    float wind[3]; /**< at the start; see sinew_springs_set_wind() */
} sinew_springs_desc;

/** For sinew_springs_set_weight(). It is not -1, which a failed search gives. */
enum {
    SINEW_ALL_SPRINGS = -2
};

/** Gives a graph springs, in place of any that it has. NULL removes them. */
SINEW_API sinew_status sinew_graph_set_springs(sinew_graph_builder *builder, const sinew_springs_desc *desc,
                                               sinew_error *error);
/** A graph's springs, or NULL. A model's own are those of sinew_model_own(). */
SINEW_API const sinew_springs_desc *sinew_graph_springs(const sinew_graph *graph);
/** As sinew_graph_set_springs(), for one animator. Allocates. */
SINEW_API sinew_status sinew_animator_set_springs(sinew_animator *animator, const sinew_springs_desc *desc,
                                                  sinew_error *error);

/** Finds the chains with a name. */
SINEW_API int sinew_animator_find_springs(const sinew_animator *animator, const char *name, sinew_error *error);
/**
 * Sets how much of their swing some chains show, clamped to 0..1. SINEW_ALL_SPRINGS is a factor on all of them: at 0
 * springs cost nothing, and afterwards they start afresh. Every weight starts at 1.
 */
SINEW_API sinew_status sinew_springs_set_weight(sinew_animator *animator, int chains, float weight, sinew_error *error);
/** That weight, or 0 if there are no such chains. */
SINEW_API float sinew_springs_weight(const sinew_animator *animator, int chains);
/** Sets the air's velocity in the world, in units a second. Standing in a wind is like running through still air. */
SINEW_API sinew_status sinew_springs_set_wind(sinew_animator *animator, const float wind[3], sinew_error *error);

SINEW_END

#endif
