/** @file
 * Experimental: this header may change in any release.
 *
 * Compressing a clip within a bound on its error. The result plays wherever a clip does, straight from its compressed
 * bytes. sinew_clip_compress() is part of the library `sinew_motion`; playing needs only the core.
 */
#ifndef SINEW_COMPRESS_H
#define SINEW_COMPRESS_H

#include <sinew/clip.h>
#include <sinew/crowd.h>

SINEW_BEGIN

/** Options of sinew_clip_compress(). Lengths are in model space, and 0 gives the default. */
typedef struct sinew_compress_options {
    size_t size;
    double error;        /**< how far any point on a node's shell may stray; 0.0001 */
    double shell;        /**< the shell's distance from its node; 0.03 */
    const float *shells; /**< a distance for each node of the rig, where 0 means `shell`; or NULL */
    double value_error;  /**< how far a morph weight or a property's float may stray; 0.001 */
    /** For a clip that is added to other poses. No node then makes up for its parent's error, which takes more bytes.
     */
    bool additive;
    /** At most one of these: always the layout that takes fewer bytes, or always the one that plays quicker. */
    bool smallest, quickest;
    /** The name or path of a node that gives root motion, if it is neither a root nor above half of what moves. */
    const char *root_node;
    const sinew_parallel *parallel;            /**< or NULL. The result does not depend on it */
    void (*progress)(void *user, double done); /**< hears the share done, from 0 to 1, on the calling thread; or NULL */
    void *user;
} sinew_compress_options;

/** The worst errors of a compressed clip. Set `size` before the call. */
typedef struct sinew_compress_report {
    size_t size;
    size_t bytes; /**< of the compressed curves; 0 if the clip stays as floats, which then have no error */
    double error;
    int node; /**< -1 if there is no error */
    double time;
    double value_error;
    int value; /**< an index into a pose's `values`, or -1 */
    double value_time;
} sinew_compress_report;

/**
 * Makes a compressed clip with the same name, alias, length and events, which snapshots take for the original. The
 * bounds are checked at keys and between them. If floats are too coarse for a bound, as for a millionth of the model's
 * size, the result is the clip itself; likewise if it has cubic curves and would grow. The same clip and options give
 * the same bytes. `report` may be NULL.
 */
SINEW_API sinew_status sinew_clip_compress(const sinew_clip *clip, const sinew_compress_options *options,
                                           sinew_clip **result, sinew_compress_report *report, sinew_error *error);

/** A compressed clip's curves and their size in bytes, or NULL if it holds floats. */
SINEW_API const void *sinew_clip_compressed_curves(const sinew_clip *clip, size_t *size);
/** Makes a clip like this one, with a copy of such bytes for the same rig in place of its curves. They are checked. */
SINEW_API sinew_status sinew_clip_with_compressed_curves(const sinew_clip *clip, const void *bytes, size_t size,
                                                         sinew_clip **result, sinew_error *error);

SINEW_END

#endif
