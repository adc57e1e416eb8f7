/* A take's face: its keys, the properties that they need, and the commands that steer it. */
#ifndef SINEW_TAKE_FACE_H
#define SINEW_TAKE_FACE_H

#include "take/commands.h"
#include "take/loader.h"

enum {
    TAKE_FACES = 2 /* its graph's, and its own */
};

/*
 * The face that a graph or a take declares, or NULL. It is read before the model, whose rig needs a property for each
 * expression, and so without a word of its faults. Release it.
 */
sinew_graph *take_peek_face(const sinew_json_document *document, const sinew_json *owner);
void take_peek_faces(take_loader *loader, const sinew_json *take, sinew_graph *faces[TAKE_FACES]);
/* They come after those of the take's graph. Without an animator it only checks their form. */
void take_read_face(take_loader *loader, const sinew_json *take);
/* Sets the take's `unlisted`, once its clips and its script are read. */
void take_find_unlisted(take_loader *loader);

sinew_status take_set_expression(take_run *run);
sinew_status take_set_gaze(take_run *run);

#endif
