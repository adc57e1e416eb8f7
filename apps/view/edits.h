/*
 * What the user has changed in the window, by name. Scrubbing back and reloading start a new player, and the list then
 * puts the changes back.
 */
#ifndef SINEW_VIEW_EDITS_H
#define SINEW_VIEW_EDITS_H

#include "view/log.h"

#include <sinew/sinew.h>

typedef enum edit_kind {
    EDIT_WEIGHT,
    EDIT_BLEND,
    EDIT_MASK,
    EDIT_STATE,
    EDIT_REMOVE, /* a layer */
    EDIT_PARAMETER,
    EDIT_EXPRESSION,
    EDIT_TARGET,
    EDIT_CLIP_SET, /* has an empty name, and the set's as its `state`; NULL for none */
    EDIT_CLICK     /* for the script, not the animator */
} edit_kind;

typedef struct edit {
    edit_kind kind;
    const char *name; /* of the layer, parameter, expression or morph target */
    double value;     /* the weight, blend type or value */
    const char *state;
    bool direct;            /* `state` is a clip, to play outside the graph */
    const sinew_mask *mask; /* kept while it is switched off */
    bool off;               /* the mask is not in use, or the target is back with the animation */
    double x, y;            /* of a click */
} edit;

/* All zero is empty. */
typedef struct edits {
    edit *items; /* oldest first */
    int count;
} edits;

/* `fade` is the seconds that a weight or a state takes to change. */
sinew_status edit_apply(const edit *change, sinew_animator *animator, double fade, sinew_error *error);

/* Adds a copy, in place of an earlier change to the same thing. */
void edits_add(edits *self, const edit *change);
const edit *edits_find(const edits *self, edit_kind kind, const char *name);
/* Carries the masks over to a reloaded model by their paths, and forgets those that do not fit, saying so. */
void edits_move_masks(edits *self, const sinew_rig *from, const sinew_rig *to, event_log *log);
void edits_clear(edits *self);

/* A mask's JSON text, to be freed, or NULL with an error. */
char *mask_text(const sinew_mask *mask, const sinew_rig *rig, sinew_error *error);

#endif
