/** @file
 * Experimental: this header may change in any release.
 *
 * Humanoid maps as JSON: `{"version": 1, "leftHand": "Wrist.L", "jaw": null}`. A role's value is a node's path, its
 * index, or `null` for none. Roles that are left out are found around those that are given. Link with `sinew_io`.
 */
#ifndef SINEW_HUMANOID_IO_H
#define SINEW_HUMANOID_IO_H

#include <sinew/form.h>
#include <sinew/humanoid.h>

SINEW_BEGIN

/** Loads corrections, and gives the rig's map as they change it. Pass that to sinew_model_with_humanoid(). */
SINEW_API sinew_status sinew_humanoid_load(const char *path, const sinew_rig *rig, const sinew_text_options *options,
                                           sinew_humanoid *humanoid, sinew_error *error);
/** The same from text, which need not end in a NUL. */
SINEW_API sinew_status sinew_humanoid_load_memory(const void *text, size_t byte_count, const sinew_rig *rig,
                                                  const sinew_text_options *options, sinew_humanoid *humanoid,
                                                  sinew_error *error);
/** The same from a value in a form. Returns whether it had no errors. Without a rig it only checks the value's form. */
SINEW_API bool sinew_form_humanoid(sinew_form *form, const sinew_json *value, const sinew_rig *rig,
                                   sinew_humanoid *humanoid);

/** Writes every role, and the doubts, as snprintf would, and gives the full length, so call it with no buffer first. */
SINEW_API sinew_status sinew_humanoid_print(const sinew_humanoid *humanoid, const sinew_rig *rig, char *buffer,
                                            size_t capacity, size_t *length, sinew_error *error);

SINEW_END

#endif
