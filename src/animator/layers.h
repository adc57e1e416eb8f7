/* Blending an animator's layers into a local pose. */
#ifndef SINEW_ANIMATOR_LAYERS_H
#define SINEW_ANIMATOR_LAYERS_H

#include "animator/animator.h"

/* One blend of the layers. The caller sets the first five fields, and zeroes the rest. */
typedef struct sn_blending {
    const sn_body *body;
    sn_workspace *workspace;
    const sn_control *control; /* the body's own, or a copy at another time */
    const sinew_mask *detail;  /* or NULL */
    double drift;              /* seconds by which the host's poses are carried on at their last speed */

    int rooted_layers; /* the root motion of so many has been taken out of the pose */
    bool root_placed;  /* the root node also holds a placement that is no clip's, and must stay */
} sn_blending;

static inline sn_layer sn_blended_layer(const sn_blending *blending, int index) {
    return sn_layer_of(&blending->body->definition->machine, blending->control, index);
}

/* Blends the first `count` layers into the workspace's pose. */
void sn_blend_layers(sn_blending *blending, int count);

/* These two are for a definition with root motion, once its first `count` layers are in the pose. */

/* Takes out what root motion is still in. */
void sn_remove_root_motion(sn_blending *blending, int count);
/* Whether the pose alone tells what that is: the root node is upright, and placed by clips alone. */
bool sn_root_motion_is_plain(const sn_blending *blending);

#endif
