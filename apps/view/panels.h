/* The controls around the picture. */
#ifndef SINEW_VIEW_PANELS_H
#define SINEW_VIEW_PANELS_H

#include "view/session.h"
#include "view/widgets.h"

/* A node in the mask editor's tree, which lists each before those below it. */
typedef struct tree_row {
    int node, depth;
} tree_row;

/* A morph target's name, by the first node that has it. */
typedef struct target_row {
    int node, target;
} target_row;

typedef struct panels {
    session *playing;
    bool paused, skeleton, floor, reasons;
    float speed;
    bool step, frame_model; /* asked for in this frame */
    double frame_seconds, update_seconds;

    /* Of the model, as of load number `loads`. */
    int loads;
    tree_row *tree;
    target_row *targets;
    int target_count;
    float *node_colors;

    char *masked_layer; /* the name of the one whose mask is being edited, or NULL */
    char mask_path[1024];
    char save_outcome[1100];
} panels;

/* Runs every control, and returns the room that is left for the picture. */
ui_rect panels_show(panels *self, float width, float height);
/* What lies over the picture: the title, hints and errors. */
void panels_show_overlays(const panels *self, ui_rect picture);
void panels_destroy(panels *self);

/* reasons.c */

void panels_show_reasons(panels *self, int layer);

/* layers.c */

void panels_show_layers(panels *self);
ui_color layer_color(int layer);
/* Fills `node_colors` with the mix of the colours of the layers that drive each node. */
void panels_color_nodes(panels *self);
/* The user's change to a layer's mask, or else the mask as the layer has it. */
edit panels_layer_mask(const panels *self, int layer);

/* inputs.c */

void panels_list_targets(panels *self);
void panels_show_parameters(panels *self);
void panels_show_expressions(panels *self);
void panels_show_targets(panels *self);

/* masks.c */

void panels_list_nodes(panels *self);
/* Whether a mask has a node, or any of its morph targets. */
bool mask_covers(const sinew_mask *mask, const sinew_rig *rig, int node);
/* NULL closes the editor. */
void panels_edit_mask(panels *self, const char *layer);
void panels_show_mask(panels *self, int layer);

static inline const sinew_rig *panels_rig(const panels *self) {
    return sinew_animator_pose(session_animator(self->playing))->rig;
}

#endif
