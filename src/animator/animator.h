/* The inside of an animator, which joins control to the pose stage. */
#ifndef SINEW_ANIMATOR_ANIMATOR_H
#define SINEW_ANIMATOR_ANIMATOR_H

#include "animator/workspace.h"
#include "base/error.h"
#include "control/advance.h"

#include <sinew/constraint.h>

enum {
    SN_FORMER_MASKS = 8
};

/* What follows from a definition, in one block: each layer's mask, the state, and any workspace of its own. */
typedef struct sn_body {
    const sn_definition *definition;
    const sinew_mask **masks; /* the block's start */
    sn_control *control;
    void *scratch; /* NULL if the stack will do */
} sn_body;

/* The outputs follow this struct in its block, so that no edit moves them. What an update touches comes first. */
struct sinew_animator {
    sn_body body;
    float *matrices; /* its own or the host's */
    const sinew_mask *detail;
    bool rigid;
    bool events_held; /* `reporting` has been settled for the present events */
    sn_event_list events;
    float *values;
    sn_move root_move;

    sinew_pose pose;
    float *own_matrices;
    const sn_definition *reporting;                  /* a replaced definition that the events still point into */
    const sinew_mask *former_masks[SN_FORMER_MASKS]; /* the newest first; snapshots may name them */
};

/* A body in its first state. It takes over the caller's reference to the definition, also on failure. */
sinew_status sn_body_create(sn_body *body, const sn_definition *definition, sinew_error *error);
void sn_body_destroy(sn_body *body);
/* Puts a clip of any rig into a library for `rig`. */
sinew_status sn_add_clip(sn_library *library, const sinew_rig *rig, const sinew_clip *clip, sinew_reporter reporter,
                         sn_library_change *change, sinew_error *error);
void sn_animator_put_mask(sinew_animator *animator, int layer, const sinew_mask *mask);

static inline sn_layer sn_body_layer(const sn_body *body, int layer) {
    return sn_layer_of(&body->definition->machine, body->control, layer);
}

static inline sn_goal *sn_goals(const sn_definition *definition, const sn_control *control) {
    return sn_state_at(control, definition->goals_offset);
}

/* These three exist only if the rig has morph weights. */

static inline sn_overrides *sn_overrides_of(const sn_definition *definition, const sn_control *control) {
    return sn_state_at(control, definition->overrides_offset);
}

static inline sn_target_override *sn_target_overrides(const sn_overrides *overrides) {
    return (sn_target_override *)(overrides + 1);
}

static inline float *sn_override_weights(const sn_overrides *overrides, const sinew_rig *rig) {
    return (float *)(sn_target_overrides(overrides) + rig->weight_count);
}

static inline sinew_status sn_check_layer(const sinew_animator *animator, int layer, sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    return sn_check_index("layer", layer, animator->body.definition->machine.layer_count, error);
}

/* A speed or rate: 0 or more, and within the limit. */
sinew_status sn_check_rate(const char *what, double rate, sinew_error *error);

/* Opens the animator's own workspace, or one on `stack`. */
static inline void sn_animator_workspace(const sinew_animator *animator, sn_stack_scratch *stack,
                                         sn_workspace *workspace) {
    sn_workspace_open(workspace, animator->body.definition, animator->body.scratch ? animator->body.scratch : stack);
}

static inline void sn_forget_update(sinew_animator *animator) {
    animator->events_held = false;
    animator->events.count = 0;
    animator->events.clip_count = 0;
    animator->events.overflowed = false;
    animator->root_move = (sn_move){{0, 0, 0}, 0};
}

/* The two halves of an update. A workspace serves any animator of its definition. `upcoming` is as in sn_hierarchy, or
 * NULL. */
void sn_advance(sinew_animator *animator, sn_workspace *workspace, double dt, const sn_observer *observer);
void sn_evaluate(sinew_animator *animator, sn_workspace *workspace, const float *upcoming);

/* Blends the first `count` layers into the workspace's pose, as `control` has them. */
void sn_blend_layers(const sinew_animator *animator, sn_workspace *workspace, const sn_control *control, int count,
                     const sinew_mask *detail);
void sn_apply_overrides(const sn_body *body, float *values);

/* The `user` of an sn_inertia_hook with these two functions. */
typedef struct sn_inertia_context {
    sinew_animator *animator;
    sn_workspace *workspace;
} sn_inertia_context;

void sn_inertia_before(const sn_inertia_hook *hook, int layer);
void sn_inertia_after(const sn_inertia_hook *hook, int layer);
/* Adds what is left of a layer's offsets to the workspace's pose. */
void sn_inertia_apply(const sn_body *body, sn_workspace *workspace, const sn_layer *layer);

#endif
