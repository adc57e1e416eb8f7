/** @file
 * Experimental: this header may change in any release.
 *
 * Feet as graph files and takes declare them, for a format of your own.
 */
#ifndef SINEW_FEET_IO_H
#define SINEW_FEET_IO_H

#include <sinew/feet.h>
#include <sinew/form.h>

SINEW_BEGIN

/**
 * Reads `true` or an object into `desc`, which points into `legs` and the document. Returns false after errors, and for
 * `false`. `rig`, to check the nodes' names against, may be NULL.
 */
SINEW_API bool sinew_form_feet(sinew_form *form, const sinew_json *value, const sinew_rig *rig, sinew_feet_desc *desc,
                               sinew_leg_desc legs[SINEW_MAX_LEGS]);

SINEW_END

#endif
