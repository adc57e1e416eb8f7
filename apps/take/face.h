/* A take's face: its keys, the properties that they need, and the commands that steer it. */
#ifndef SINEW_TAKE_FACE_H
#define SINEW_TAKE_FACE_H

#include "take/commands.h"
#include "take/loader.h"

/*
 * Adds a property for each expression, and for the gaze, that a take or its graph declares, so that clips and masks
 * can reach them. It runs before the model is loaded, and leaves the faults of those declarations to their readers.
 */
void take_add_face_properties(take_loader *loader, const sinew_json *take, sinew_load_options *options);
/* They come after those of the take's graph. Without an animator it only checks their form. */
void take_read_face(take_loader *loader, const sinew_json *take);
/* Sets the take's `unlisted`, once its clips and its script are read. */
void take_find_unlisted(take_loader *loader);

sinew_status take_set_expression(take_run *run);
sinew_status take_set_gaze(take_run *run);

#endif
