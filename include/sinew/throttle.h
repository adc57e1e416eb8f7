/** @file
 * Crowds on a budget. A throttle advances every member in every frame, so events, root motion and states are exact. It
 * poses each only as often as its importance earns, a little ahead of time, and moves smoothly towards that pose.
 *
 * Experimental: these may change in any release.
 */
#ifndef SINEW_THROTTLE_H
#define SINEW_THROTTLE_H

#include <sinew/crowd.h>

SINEW_BEGIN

/** The schedule and the recent poses of a crowd that shares one model. */
typedef struct sinew_throttle sinew_throttle;

/** What an update gives for each member that is seen. Morph weights and properties always go to its own pose. */
typedef enum sinew_throttle_output {
    SINEW_THROTTLE_POSES = 0,    /**< its sinew_animator_pose(), as any update would */
    SINEW_THROTTLE_PALETTES = 1, /**< a palette in the host's buffer */
    SINEW_THROTTLE_PAIRS = 2     /**< two palettes there, seldom written, and a blend for the host's shader to apply */
} sinew_throttle_output;

/** Options of sinew_throttle_create(). */
typedef struct sinew_throttle_options {
    size_t size;
    sinew_throttle_output output;
    int longest_interval; /**< frames between a seen member's poses, whatever the budget: 15 by default, at most 60 */
    sinew_simd simd;
} sinew_throttle_options;

/** Creates a throttle for 1 to 1,000,000 animators of a model, whose allocator it uses. It has no budget yet. */
SINEW_API sinew_status sinew_throttle_create(const sinew_model *model, int capacity,
                                             const sinew_throttle_options *options, sinew_throttle **throttle,
                                             sinew_error *error);
/** Frees a throttle. */
SINEW_API void sinew_throttle_destroy(sinew_throttle *throttle);

/**
 * Sets how many poses a frame the members share, in proportion to their importances. With 0 there is no budget, and a
 * member is posed in every `1 / importance` frames.
 */
SINEW_API sinew_status sinew_throttle_set_budget(sinew_throttle *throttle, double poses, sinew_error *error);
/** The budget. */
SINEW_API double sinew_throttle_budget(const sinew_throttle *throttle);
/**
 * For a budget in time: moves the budget a step, given the seconds that the last update took and those that it may.
 * Without this call, the same calls give the same bits on any number of threads.
 */
SINEW_API sinew_status sinew_throttle_fit_time(sinew_throttle *throttle, double spent, double allowed,
                                               sinew_error *error);
/**
 * Gives a rigid level of detail, as in sinew_animator_set_detail(), to the members that are posed every `interval`
 * frames or less often, up to the next interval that has one. NULL takes it away. Others keep their own.
 */
SINEW_API sinew_status sinew_throttle_set_detail(sinew_throttle *throttle, int interval, const sinew_mask *mask,
                                                 sinew_error *error);

/** An importance: 1 at `near_distance`, a half at twice that and so on, and 0 for a character that is not seen. */
SINEW_API float sinew_throttle_importance(float distance, float near_distance, bool seen);

/** One frame of a crowd. A member is known by its index, so keep each at its own. */
typedef struct sinew_throttle_frame {
    size_t size;
    sinew_animator *const *animators; /**< all different; NULL for an empty place */
    const float *importances;         /**< 0 or more, and 0 for one that is not seen; NULL for all 1 */
    int count;
    /**
     * Unless the output is poses: for each member in turn one palette, or a pair, as sinew_model_palette_layout() says.
     * It is never read. Pairs must stay in it from frame to frame.
     */
    float *palettes;
    size_t palette_floats;          /**< the room in it */
    float *blends;                  /**< for pairs: each member's weight on its second palette */
    const sinew_parallel *parallel; /**< or NULL to stay on this thread */
} sinew_throttle_frame;

/**
 * Advances every member by `dt`, and gives the output of those that are seen. Read the events afterwards, as after any
 * update. It allocates only for a member whose state is larger than any before.
 */
SINEW_API sinew_status sinew_throttle_update(sinew_throttle *throttle, const sinew_throttle_frame *frame, double dt,
                                             sinew_error *error);
/** Makes the next update jump to a member's exact pose, or for -1 everyone's: after a seek, a restore or a teleport. */
SINEW_API sinew_status sinew_throttle_cut(sinew_throttle *throttle, int member, sinew_error *error);

/** The frames between a member's poses, or 0 if it is not seen. */
SINEW_API int sinew_throttle_interval(const sinew_throttle *throttle, int member);
/** Whether the last update posed a member, and so wrote to its pair. */
SINEW_API bool sinew_throttle_posed(const sinew_throttle *throttle, int member);
/** The poses that the last update computed. */
SINEW_API int sinew_throttle_pose_count(const sinew_throttle *throttle);

/**
 * The number of matrices in a model's palette, or -1 past 2^24. They are SINEW_LAYOUT_ROWS_3X4: each skin's, as from
 * sinew_skin_palette(), and then the model-space matrices of the parts without a skin. It also writes the index of each
 * skin's first matrix, and of each part's or -1 if it has a skin. Either array may be NULL.
 */
SINEW_API int sinew_model_palette_layout(const sinew_model *model, int *skin_starts, int *part_matrices);

SINEW_END

#endif
