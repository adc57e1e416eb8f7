/** @file
 * Experimental: this header may change in any release.
 *
 * Feet fit an animation that was made on level ground, at height 0 of model space, to the ground in the world. They
 * hold planted feet still, turn the soles to the slope and move the hips, after the layers and before the constraints.
 *
 * Each frame, say where the character is (<sinew/world.h>), answer the rays, and update. The rays follow from the
 * last pose, so one evaluation is enough, and those of a whole crowd can be cast together.
 */
#ifndef SINEW_FEET_H
#define SINEW_FEET_H

#include <sinew/world.h>

SINEW_BEGIN

/** Limits. */
enum {
    SINEW_MAX_LEGS = 8,
    SINEW_RAYS_PER_FOOT = 3, /**< at the heel, at the toe, and where the foot is heading */
    SINEW_MAX_RAYS = SINEW_MAX_LEGS * SINEW_RAYS_PER_FOOT
};

/** One leg, by names or paths. If `foot` is a humanoid's foot or hand, the others default to their roles. */
typedef struct sinew_leg_desc {
    size_t size;
    const char *foot; /**< at the ankle. It need not lie below the knee */
    const char *knee; /**< NULL for the foot's parent */
    const char *hip;  /**< NULL for the knee's parent */
} sinew_leg_desc;

/** A character's feet. Lengths are in model space. What is left at zero is worked out from the rest pose. */
typedef struct sinew_feet_desc {
    size_t size;
    const sinew_leg_desc *legs; /**< NULL for a humanoid's left leg and right leg */
    int leg_count;
    const char *body;   /**< the node that is raised and lowered; NULL for the hips, or for where the legs meet */
    float reach;        /**< how far above and below the character's origin the ground may be */
    float max_slope;    /**< the most that a sole tilts, in radians, up to 80 degrees; 0 for 40 degrees */
    float max_hold;     /**< how far from its animated place a planted foot is held, before it is dragged along */
    float ankle_height; /**< above the sole */
    float heel;         /**< how far the sole reaches behind the ankle */
    float ball;         /**< how far ahead of the ankle the foot rolls, when the heel lifts */
    float toe;          /**< how far the sole reaches ahead of the ankle */
    bool slide;         /**< planted feet are not held, as for skates */
} sinew_feet_desc;

/** Gives a graph feet, in place of any that it has. They start at weight 1. `desc` may be NULL. */
SINEW_API sinew_status sinew_graph_add_feet(sinew_graph_builder *builder, const sinew_feet_desc *desc,
                                            sinew_error *error);
/** The same for one animator. Allocates. */
SINEW_API sinew_status sinew_animator_add_feet(sinew_animator *animator, const sinew_feet_desc *desc,
                                               sinew_error *error);
/** A graph's feet as they were declared, or NULL. */
SINEW_API const sinew_feet_desc *sinew_graph_feet(const sinew_graph *graph);

/** The number of an animator's feet: 0 if it has none. */
SINEW_API int sinew_feet_count(const sinew_animator *animator);
/** Moves the weight evenly to `weight`, clamped to 0..1, over `seconds`. At 0 the feet cost nothing. */
SINEW_API sinew_status sinew_feet_set_weight(sinew_animator *animator, float weight, double seconds,
                                             sinew_error *error);
/** The weight now; 0 without feet. */
SINEW_API float sinew_feet_weight(const sinew_animator *animator);

/** A line down through the place where ground is wanted, in the world. */
typedef struct sinew_ground_ray {
    float from[3], to[3];
} sinew_ground_ray;

/** Where a ray meets the ground, in the world. */
typedef struct sinew_ground_hit {
    float point[3];
    float normal[3]; /**< of any length; all zero if the ray met nothing */
} sinew_ground_hit;

/** Writes as many of the rays as fit, foot by foot, and returns how many there are. */
SINEW_API int sinew_feet_rays(const sinew_animator *animator, sinew_ground_ray *rays, int capacity);
/** Answers all the rays, in their order. The answers stand until the next ones. */
SINEW_API sinew_status sinew_feet_set_ground(sinew_animator *animator, const sinew_ground_hit *hits, int count,
                                             sinew_error *error);

/** Casts one ray. `hit` starts as zeros, so for a miss there is nothing to do. It must not change the animator. */
typedef void sinew_ground_function(void *user, const sinew_ground_ray *ray, sinew_ground_hit *hit);

/** Answers the rays with a function, which is called now and not kept. While the feet are off it is not called. */
SINEW_API sinew_status sinew_feet_find_ground(sinew_animator *animator, sinew_ground_function *cast, void *user,
                                              sinew_error *error);

/** A foot in the last pose, for footprints, dust and sounds. */
typedef struct sinew_footprint {
    float point[3];   /**< in the world: the ground under the ball of the foot */
    float forward[3]; /**< in the world: the unit direction of the toes, along that ground */
    float normal[3];  /**< in the world: that ground's unit normal */
    float lift;       /**< the animation's own height of the sole, in model space */
    float planted;    /**< from 0, in the air or moving, to 1 */
} sinew_footprint;

/** Describes a foot. Before the first pose, and while the feet are off, it is the rest pose's and is not planted. */
SINEW_API sinew_status sinew_feet_footprint(const sinew_animator *animator, int foot, sinew_footprint *footprint,
                                            sinew_error *error);

SINEW_END

#endif
