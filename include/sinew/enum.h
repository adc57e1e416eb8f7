/** @file
 * Experimental: this header may change in any release.
 *
 * The names that the values of sinew's enums have in files, for readers, bindings and editors. It is part of the
 * library `sinew_io`.
 */
#ifndef SINEW_ENUM_H
#define SINEW_ENUM_H

#include <sinew/base.h>

SINEW_BEGIN

/** An enum whose values have names. */
typedef enum sinew_enum {
    SINEW_ENUM_BLEND = 0,          /**< sinew_blend: "OVERWRITE" */
    SINEW_ENUM_PLAYBACK = 1,       /**< sinew_playback: "LOOP_FORWARD" */
    SINEW_ENUM_PARAMETER_TYPE = 2, /**< sinew_parameter_type: "FLOAT" */
    SINEW_ENUM_TREE = 3,           /**< sinew_tree: "2D_CARTESIAN". The name of SINEW_TREE_NONE is empty */
    SINEW_ENUM_PREDICATE = 4,      /**< sinew_predicate: "LESS_THAN" */
    SINEW_ENUM_INTERRUPTION = 5,   /**< sinew_interruption: "NEXT_STATE" */
    SINEW_ENUM_CONSTRAINT = 6,     /**< sinew_constraint_type: "LOOK_AT" */
    SINEW_ENUM_CHANNEL = 7,        /**< sinew_channel, up to SINEW_CHANNEL_WEIGHTS, as in glTF: "rotation" */
    SINEW_ENUM_INTERPOLATION = 8,  /**< sinew_interpolation, as in glTF: "CUBICSPLINE" */
    SINEW_ENUM_EVENT = 9,          /**< sinew_event_type: "finished" */
    SINEW_ENUM_VERDICT = 10,       /**< sinew_verdict: "waiting" */
    SINEW_ENUM_ROOT_PART = 11,     /**< the SINEW_ROOT_ flags, by the number of their bit: "yaw" */
    SINEW_ENUM_LAYOUT = 12,        /**< sinew_layout: "rows_3x4" */
    SINEW_ENUM_ALPHA = 13,         /**< sinew_alpha, as in glTF: "OPAQUE" */
    SINEW_ENUM_MIRROR_USE = 14,    /**< sinew_mirror_use: "PARTIAL" */
    SINEW_ENUM_EASING = 15         /**< sinew_easing: "IN_OUT" */
} sinew_enum;

/** Every value's name, in order from 0 and ended by NULL; NULL past the last enum. */
SINEW_API const char *const *sinew_enum_names(sinew_enum type);
/** A value's name, or NULL if there is no such value. */
SINEW_API const char *sinew_enum_name(sinew_enum type, int value);
/**
 * The value with a name, or -1 with an error that lists the names. Letter case and the separators `_`, `-` and space
 * do not matter, so "cubic_spline" is "CUBICSPLINE". `what` is the setting's name, for the error.
 */
SINEW_API int sinew_enum_find(sinew_enum type, const char *what, const char *name, sinew_error *error);

SINEW_END

#endif
