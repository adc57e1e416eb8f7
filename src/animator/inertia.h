/*
 * Inertial transitions. The pose up to the layer is captured with its velocity, just before and just after the cut.
 * Their difference is added to the new pose, and dies away along a cubic that starts with that velocity and ends at
 * rest.
 *
 * A cut only notes the state that it leaves. Its offsets are found when they are first needed, so advancing computes
 * no pose. They follow from the note alone, and so are the same whenever that is.
 */
#ifndef SINEW_ANIMATOR_INERTIA_H
#define SINEW_ANIMATOR_INERTIA_H

#include "animator/layers.h"

/* In an animator's body, each is followed by a copy of control's state. */
typedef struct sn_cut {
    sn_entry entry;
    int layer;
    bool in_update; /* the layers below have passed the cut, so the copy has them as the update found them */
    double time;    /* into that update */
} sn_cut;

static inline size_t sn_cut_size(const sn_definition *definition) {
    return sizeof(sn_cut) + definition->machine.size;
}

/* A layer's part of the state block. */
typedef struct sn_inertia {
    float in_place; /* 1 if the offsets are between poses without their root motion, else 0 */
    float unused;
    float poses[]; /* flat: the offsets, and then their velocities */
} sn_inertia;

static inline size_t sn_inertia_size(const sinew_rig *rig) {
    return sizeof(sn_inertia) + 2 * sn_flat_floats(rig) * sizeof(float);
}

static inline sn_inertia *sn_inertia_of(const sn_definition *definition, const sn_control *control, int layer) {
    return sn_state_at(control, definition->parts[layer].inertia);
}

/* Before an update of an animator with inertial layers. */
void sn_inertia_begin_update(sinew_animator *animator, sn_workspace *workspace);
/* Just before the layer enters its new state. If too many cuts are waiting, it settles those first. */
void sn_inertia_note_cut(sinew_animator *animator, sn_workspace *workspace, const sn_cut *cut);
/* Finds the offsets of the cuts that are waiting. */
void sn_inertia_settle(sinew_animator *animator, sn_workspace *workspace);
/* The same, before something outside control's state changes that the poses depend on. */
void sn_animator_settle(sinew_animator *animator);

/* Adds what is left of a layer's offsets to the workspace's pose. */
void sn_inertia_apply(sn_blending *blending, int layer);

#endif
