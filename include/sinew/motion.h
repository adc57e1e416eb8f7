/** @file
 * Editing clips: the library `sinew_motion`, which a game that only plays clips need not link.
 *
 * Each edit makes a new clip for the same rig, which the caller releases, and leaves the old one as it was. The new
 * clip has the old one's name, alias and events, at the times where the motion now has them. Morph weights and
 * properties are edited as translations are. A STEP curve stays one, and a repeated key time stays a jump.
 */
#ifndef SINEW_MOTION_H
#define SINEW_MOTION_H

#include <sinew/curves.h>
#include <sinew/graph.h>
#include <sinew/mask.h>

SINEW_BEGIN

/** Gives a clip another name, and no alias. */
SINEW_API sinew_status sinew_clip_rename(const sinew_clip *clip, const char *name, sinew_clip **result,
                                         sinew_error *error);

/**
 * Keeps the part between two times, with the events in it and at both of its ends, and what it has of each span. The
 * result at time t is the clip at `from` + t. Equal times give a single pose. A time up to a millisecond past the end
 * means the end; any other outside the clip is an error.
 */
SINEW_API sinew_status sinew_clip_trim(const sinew_clip *clip, double from, double to, sinew_clip **result,
                                       sinew_error *error);

/** Makes a clip `speed` times as fast, and reverses it if that is negative. Its size is from 1e-6 to 1e6. */
SINEW_API sinew_status sinew_clip_change_speed(const sinew_clip *clip, double speed, sinew_clip **result,
                                               sinew_error *error);

/**
 * Gives each curve that moves `rate` linear keys a second, and one at the clip's end. STEP curves and jumps keep their
 * own times. The limits are 2^24 keys in a curve, and 2^28 floats in all.
 */
SINEW_API sinew_status sinew_clip_resample(const sinew_clip *clip, double rate, sinew_clip **result,
                                           sinew_error *error);

/**
 * Adds curves, each in place of any that the clip has on its channel. One that ends after the clip makes it longer.
 * A name that matches nothing is an error.
 */
SINEW_API sinew_status sinew_clip_add_curves(const sinew_clip *clip, const sinew_curve_desc *curves, int count,
                                             sinew_clip **result, sinew_error *error);

/** Kinds of curve. Combine them with `|`. */
enum {
    SINEW_CURVES_TRANSLATION = 1,
    SINEW_CURVES_ROTATION = 2,
    SINEW_CURVES_SCALE = 4,
    SINEW_CURVES_WEIGHTS = 8,
    SINEW_CURVES_PROPERTIES = 16,
    SINEW_CURVES_ALL = 31
};

/**
 * Drops the curves of some kinds (a set of SINEW_CURVES_ flags, not empty) wherever a mask has any weight. NULL is the
 * mask of everything. The clip keeps its length.
 */
SINEW_API sinew_status sinew_clip_drop_curves(const sinew_clip *clip, const sinew_mask *mask, unsigned kinds,
                                              sinew_clip **result, sinew_error *error);
/** Keeps only the curves that sinew_clip_drop_curves() would drop. */
SINEW_API sinew_status sinew_clip_keep_curves(const sinew_clip *clip, const sinew_mask *mask, unsigned kinds,
                                              sinew_clip **result, sinew_error *error);

/** Options of sinew_clip_close_loop(). */
typedef struct sinew_loop_options {
    size_t size;
    double seconds;        /**< how long before the end the change starts; 0, or more than the clip, for all of it */
    const char *root_node; /**< the name or path of a node whose travel is kept, or NULL */
    unsigned root_parts;   /**< with `root_node`: the SINEW_ROOT_ flags of what is kept; 0 for X, Z and yaw */
} sinew_loop_options;

/**
 * Makes a clip end in the pose that it starts in. The difference is eased in, and the first pose stays as it is.
 *
 * Each curve gains that difference times 3u^2 - 2u^3, as u goes from 0 to 1, so the speeds at both ends stay too. A
 * rotation's difference is a turn the short way. A STEP curve gets one step at the very end. With a `root_node`, root
 * motion has the same total for a pass as before, and the pose that it leaves is what closes.
 */
SINEW_API sinew_status sinew_clip_close_loop(const sinew_clip *clip, const sinew_loop_options *options,
                                             sinew_clip **result, sinew_error *error);

/**
 * Takes travel out of the node at this path, so that the clip has the poses that root motion would leave. `parts` is a
 * set of SINEW_ROOT_ flags, not empty.
 *
 * Taking travel out keeps a curve's keys. Taking yaw out gives linear keys, within 1e-4 radians or 1e-4 of the
 * translation's length.
 */
SINEW_API sinew_status sinew_clip_in_place(const sinew_clip *clip, const char *node, unsigned parts,
                                           sinew_clip **result, sinew_error *error);

SINEW_END

#endif
