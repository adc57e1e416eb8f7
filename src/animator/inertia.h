/*
 * Inertial transitions. The pose up to the layer is captured with its velocity, just before and just after the cut.
 * Their difference is added to the new pose, and dies away along a cubic that starts with that velocity and ends at
 * rest.
 *
 * A cut only notes the state that it leaves, in the room that its offsets will take. They are found when they are
 * first needed, so advancing computes no pose unless that room is in use. They follow from the note alone, and so are
 * the same whenever that is.
 */
#ifndef SINEW_ANIMATOR_INERTIA_H
#define SINEW_ANIMATOR_INERTIA_H

#include "animator/layers.h"

/* In a note, it is followed by control's state up to its layer. */
typedef struct sn_cut {
    sn_entry entry;
    int layer;
    bool in_update; /* the layers below have passed the cut, so the note has them as the update found them */
    double time;    /* into that update */
} sn_cut;

/* A layer's part of the state block. */
typedef struct sn_inertia {
    float in_place;   /* 1 if the offsets are between poses without their root motion, else 0 */
    uint32_t waiting; /* a note lies where the offsets will */
    float motion[];   /* packed: the offsets, and then their velocities */
} sn_inertia;

/* With room for the layer's note too, if it `waits`. */
size_t sn_inertia_size(const sn_definition *definition, int layer, bool waits);

static inline sn_inertia *sn_inertia_of(const sn_definition *definition, const sn_control *control, int layer) {
    return sn_state_at(control, definition->parts[layer].inertia);
}

static inline bool sn_has_offsets(const sn_body *body, int layer) {
    const sn_layer own = sn_body_layer(body, layer);
    return sn_layer_has_offsets(&own);
}

/* Drops the waiting cuts, if all their transitions are over. */
void sn_inertia_forget_spent(sinew_animator *animator);

/* Before an update of an animator with inertial layers. */
static inline void sn_inertia_begin_update(sinew_animator *animator, sn_workspace *workspace) {
    if (animator->waiting_end)
        sn_inertia_forget_spent(animator);
    if (animator->body.definition->inertial_above)
        memcpy(workspace->update_start, animator->body.control, animator->body.definition->machine.size);
}

/* Just before the layer enters its new state. */
void sn_inertia_note_cut(sinew_animator *animator, sn_workspace *workspace, const sn_cut *cut);
/* Finds the offsets of the cuts that are waiting. */
void sn_inertia_settle(sinew_animator *animator, sn_workspace *workspace);
/* The same, before something outside control's state changes that the poses depend on. */
void sn_animator_settle(sinew_animator *animator);

/* Adds what is left of a layer's offsets to the workspace's pose. */
void sn_inertia_apply(sn_blending *blending, int layer);

#endif
