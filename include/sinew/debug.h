/** @file
 * Experimental: this header may change in any release.
 *
 * Seeing into a running game: why a transition is not taken, in words, and a recording of its calls as a take. A game
 * that calls none of this links none of it.
 */
#ifndef SINEW_DEBUG_H
#define SINEW_DEBUG_H

#include <sinew/animator.h>

SINEW_BEGIN

/** @name Reasons
 * These change nothing and allocate nothing. Their wording is for people, and may change.
 * @{ */

/** Words, cut short with "..." if they do not fit. Control characters in names are escaped. */
typedef struct sinew_reason {
    char text[1024];
} sinew_reason;

/** Why a layer is not going to a state, or into a group; or else that it is. A wrong name or index is a reason too. */
SINEW_API sinew_reason sinew_layer_why(const sinew_animator *animator, int layer, const char *state);
/** The reason for what sinew_animator_inspect() or sinew_animator_explain() is telling. Call it from their `tell`. */
SINEW_API sinew_reason sinew_decision_reason(const sinew_animator *animator, const sinew_decision *decision);
/** A condition on one of a graph's parameters, such as `speed > 0.5`. */
SINEW_API sinew_reason sinew_condition_text(const sinew_graph *graph, const sinew_condition *condition);

/** @}
 * @name Recording
 * Link with `sinew_io`.
 * @{ */

/** The calls that have changed one animator, as the text of a take. Use it on the thread that uses the animator. */
typedef struct sinew_recording sinew_recording;

/** Options of sinew_recording_start(). The paths are only written into the take, and are relative to it. */
typedef struct sinew_record_options {
    size_t size;
    const char *model; /**< required: the model's file, or one that sinew_recording_definition() is cooked into */
    const char *graph; /**< the graph's file, or NULL */
    const char *keys;  /**< more of the take's keys, such as "clips" or "attachments", as a JSON object; or NULL */
    size_t limit;      /**< bytes of text, all allocated at the start: 16 MiB by default, and at most 1 GiB */
} sinew_record_options;

/** Starts to record an animator, from the state that it is in. It can have one recording at a time, and clones none. */
SINEW_API sinew_status sinew_recording_start(sinew_animator *animator, const sinew_record_options *options,
                                             sinew_recording **recording, sinew_error *error);
/** Stops, and keeps what has been recorded. Destroying the animator does the same. */
SINEW_API void sinew_recording_stop(sinew_recording *recording);
/** Stops, and frees the recording. */
SINEW_API void sinew_recording_destroy(sinew_recording *recording);

/**
 * Fails if the recording has stopped by itself, and says at which frame: with SINEW_ERROR_LIMIT when it was full, and
 * with SINEW_ERROR_UNSUPPORTED at a call that a take cannot say. All before that still replays.
 */
SINEW_API sinew_status sinew_recording_check(const sinew_recording *recording, sinew_error *error);
/**
 * Gives the take so far, which ends in a NUL and lasts until the next call on the animator. It returns what
 * sinew_recording_check() does, and gives the text even then. `length` may be NULL.
 */
SINEW_API sinew_status sinew_recording_take(sinew_recording *recording, const char **text, size_t *length,
                                            sinew_error *error);
/** The number of updates and advances recorded, which are the take's frames. */
SINEW_API int sinew_recording_frame_count(const sinew_recording *recording);
/** The animator's model. */
SINEW_API const sinew_model *sinew_recording_model(const sinew_recording *recording);
/**
 * The graph, clips and settings that the animator had at the start, with all that code had added to them. Give them
 * to sinew_model_cook(), with `floats`, for a file that is all that the take needs.
 */
SINEW_API const sinew_animator_options *sinew_recording_definition(const sinew_recording *recording);

/** @} */

SINEW_END

#endif
