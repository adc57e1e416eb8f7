/** @file
 * Experimental: a face from JSON, for a format of your own. It is part of the library `sinew_io`.
 */
#ifndef SINEW_FACE_IO_H
#define SINEW_FACE_IO_H

#include <sinew/face.h>
#include <sinew/form.h>

SINEW_BEGIN

/**
 * Reads an object's "expressions", "correctives" and "gaze" as a graph holds them, and passes over its other members.
 * `rig`, to check names against, may be NULL. The result is for sinew_animator_add_face(); release it. After errors it
 * is what could be read, or NULL.
 */
SINEW_API sinew_graph *sinew_form_face(sinew_form *form, const sinew_json *object, const sinew_rig *rig);

SINEW_END

#endif
