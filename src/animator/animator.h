/* The inside of an animator, which joins control to the pose stage. */
#ifndef SINEW_ANIMATOR_ANIMATOR_H
#define SINEW_ANIMATOR_ANIMATOR_H

#include "animator/record.h"
#include "animator/workspace.h"
#include "base/error.h"
#include "control/advance.h"

#include <sinew/constraint.h>

enum {
    SN_FORMER_MASKS = 8
};

/* The next advance works out for how long, so a host that makes a change in every frame never pays for that. */
#define SN_MAY_COAST (-1.0)

/* What follows from a definition, in one block: the layers' masks, coast and caches, the state, any workspace. */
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
    bool events_held;    /* an edit since the last update has already set `reporting` */
    uint8_t waiting_end; /* no layer from here on has a cut waiting for its offsets; see inertia.h */
    bool recorded;       /* it has a `recorder` */
    int crowd_place;     /* its index in the last crowd that it was in */
    double coast_time;   /* seconds that its layers can coast, or SN_MAY_COAST; 0 unless all have just ticked */
    sn_event_list events;
    float *values;
    sn_move root_move;

    sinew_pose pose;
    float *own_matrices;
    const sn_definition *reporting;                  /* a replaced definition that the events still point into */
    const sinew_mask *former_masks[SN_FORMER_MASKS]; /* the newest first; snapshots may name them */
    sn_recorder *recorder;
};

/* A body in its first state. It takes over the caller's reference to the definition, also on failure. */
sinew_status sn_body_create(sn_body *body, const sn_definition *definition, sinew_error *error);
void sn_body_destroy(sn_body *body);
/* Puts a clip of any rig into a library for `rig`. */
sinew_status sn_add_clip(sn_library *library, const sinew_rig *rig, const sinew_clip *clip, sinew_reporter reporter,
                         sn_library_change *change, sinew_error *error);
/* Makes a change, such as a modifier's `add`, to the animator's own copy of its graph. `animator` may be NULL. */
typedef sinew_status sn_graph_change(sinew_graph_builder *builder, const void *what, sinew_error *error);
sinew_status sn_animator_edit(sinew_animator *animator, sn_graph_change *change, const void *what, sinew_error *error);
/* Puts those that a graph holds. `reporter` hears of skipped curves. */
sinew_status sn_add_graph_clips(sn_library *library, const sinew_rig *rig, const sinew_graph *graph,
                                sinew_reporter reporter, sinew_error *error);
/* Makes a layer enter a state from the host's call. */
void sn_animator_enter(sinew_animator *animator, int layer, const sn_entry *entry);
/* Checks a caller's options, and puts them in an entry. */
sinew_status sn_read_play_options(sn_entry *entry, const sinew_play_options *options, sinew_error *error);
void sn_animator_put_mask(sinew_animator *animator, int layer, const sinew_mask *mask);

static inline sn_layer sn_body_layer(const sn_body *body, int layer) {
    return sn_layer_of(&body->definition->machine, body->control, layer);
}

/* For an update, which may write to its cache. */
static inline sn_layer sn_updated_layer(const sn_body *body, int layer) {
    return sn_with_cache(sn_body_layer(body, layer), body->control);
}

static inline sn_coast *sn_body_coast(const sn_body *body) {
    return (void *)((unsigned char *)body->masks + sn_coast_offset(body->definition));
}

/* The layers' caches lie just before the state, and are no part of it. */
static inline sn_sign_cache *sn_body_sign_cache(const sn_body *body, int layer) {
    return (void *)((unsigned char *)body->control - body->definition->machine.caches_size -
                    (size_t)(layer + 1) * sn_sign_cache_size(body->definition->rig));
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

static inline void *sn_animator_scratch(const sinew_animator *animator, sn_stack_scratch *stack) {
    return animator->body.scratch ? animator->body.scratch : stack;
}

/* Opens the animator's own workspace, or one on `stack`. It serves any animator of the same definition. */
static inline void sn_animator_workspace(const sinew_animator *animator, sn_stack_scratch *stack,
                                         sn_workspace *workspace) {
    sn_workspace_open(workspace, animator->body.definition, sn_animator_scratch(animator, stack));
}

static inline void sn_forget_update(sinew_animator *animator) {
    animator->events_held = false;
    animator->events.count = 0;
    animator->events.clip_count = 0;
    animator->events.overflowed = false;
    animator->root_move = SN_STAY;
}

void sn_apply_overrides(const sn_body *body, float *values);

#endif
