/** @file
 * Reads a clip's curves back, as the plain arrays that sinew_clip_create() takes.
 */
#ifndef SINEW_CURVES_H
#define SINEW_CURVES_H

#include <sinew/clip.h>

SINEW_BEGIN

/** A copy of a clip's curves, which no longer depends on how they were packed. It has one owner. */
typedef struct sinew_curves sinew_curves;

/**
 * Reads all of a clip's curves. A clip made from them samples as this one does.
 *
 * They come node by node (translation, rotation, scale, morph weights), and then property by property, each with its
 * `index` set and its `name` NULL. A node has one SINEW_CHANNEL_WEIGHTS curve if all of its targets are animated with
 * the same times and interpolation, and otherwise a SINEW_CHANNEL_WEIGHT curve for each target that is animated.
 *
 * Keys are as they were given, but for what no sample shows: a translation, rotation or scale that never changes is one
 * STEP key at time 0; rotation keys have unit length unless they are cubic, and linear ones are each on the side of the
 * one before; and the out-tangent of a last key may be zero.
 */
SINEW_API sinew_status sinew_curves_read(const sinew_clip *clip, sinew_curves **curves, sinew_error *error);
/** Frees the curves, with their times and values. */
SINEW_API void sinew_curves_destroy(sinew_curves *curves);

/** The number of curves. */
SINEW_API int sinew_curves_count(const sinew_curves *curves);
/** A curve. Its times and values last as long as `curves`, and curves with equal times may share that array. */
SINEW_API const sinew_curve_desc *sinew_curves_get(const sinew_curves *curves, int curve);
/**
 * The whole clip, for sinew_clip_create(): these curves, with the clip's name, alias, events and duration. To read a
 * curve, use sinew_curves_get(), since the elements of the array may grow in later releases.
 */
SINEW_API const sinew_clip_desc *sinew_curves_desc(const sinew_curves *curves);

SINEW_END

#endif
