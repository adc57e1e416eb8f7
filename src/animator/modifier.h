/*
 * How a graph's modifiers run. Their state lies in the state block, so snapshots and clones hold it.
 *
 * An advance only banks time. The first pose after it spends the bank, so a modifier with a history steps once, and
 * posing again must give the same result. A restore poses, and then puts the saved state back.
 */
#ifndef SINEW_ANIMATOR_MODIFIER_H
#define SINEW_ANIMATOR_MODIFIER_H

#include "animator/animator.h"
#include "asset/graph_modifiers.h"

enum {
    SN_LARGEST_PARTY = 4
};

/* From model space to the world. It starts the modifiers' part of the state block, if any of them needs it. */
typedef struct sn_world {
    sn_vec3 position, scale;
    sn_quat rotation;
    uint64_t hosted; /* 1 if the host moves it, and 0 if root motion does */
} sn_world;

/* One declaration, bound to a rig. */
typedef struct sn_modifier {
    const struct sn_modifier_hooks *hooks;
    const void *desc;
    uint16_t *reads; /* by tile, the lanes that a detail mask must not leave out; see sn_modifier_reads() */
    size_t offset;   /* in the state block: of its banked time, which its state follows */

    /* Set by its `bind`. */
    const void *bound;    /* whatever it has worked out, in the definition's arena */
    size_t state_size;    /* bytes, which are aligned as doubles are. They hold no pointers, and no undefined padding */
    size_t scratch_size;  /* bytes of `workspace->modifier_scratch`, which all share, and which starts a cache line */
    uint64_t fingerprint; /* of what it took from the model, which the graph's does not cover; or 0 */
    int party_size;       /* the most animators that its `before_constraints` takes at once, if more than one */
    bool needs_world;
    bool reads_values; /* morph weights are blended even where a detail mask has none */
} sn_modifier;

typedef struct sn_modifier_binder {
    const sn_definition *definition; /* all but the layout of its state is ready */
    const sinew_rig *rig;
    sn_arena *arena;
    int root_bone; /* for sn_path_require() */
    sinew_reporter reporter;
} sn_modifier_binder;

/* What a hook works on. */
typedef struct sn_modifier_call {
    const sn_modifier *modifier;
    void *state;
    const sn_world *world; /* NULL unless some modifier needs it */
    const sn_body *body;

    /* Only while posing. */
    sinew_animator *animator;
    sn_workspace *workspace;  /* whose `pose` has the local transforms and the values */
    const sinew_mask *detail; /* the host's, or NULL */
} sn_modifier_call;

typedef void sn_modifier_hook(const sn_modifier_call *call);

/* All but `bind` may be NULL. */
typedef struct sn_modifier_hooks {
    sinew_status (*bind)(sn_modifier *modifier, const sn_modifier_binder *binder, sinew_error *error);
    /* Makes the first state out of zeros. */
    sn_modifier_hook *start;
    /* Whether a snapshot's state is safe to use. Without this, it must be finite when read as floats. */
    bool (*valid)(const sn_modifier_call *call);
    /*
     * After an edit, fills a started state from that of the old modifier with the same kind and number. It is called
     * only if the two declarations differ: otherwise the state is copied.
     */
    void (*carry)(const sn_modifier_call *call, const sn_modifier_call *old);
    /* The character has been put somewhere else. */
    sn_modifier_hook *teleport;
    /* After control, and after root motion has moved the world. Not while paused; `dt` has the animator's speed. */
    void (*advance)(const sn_modifier_call *call, double dt);

    /* Whether it has nothing to do in this pose. Its other hooks are then skipped, and it widens no detail mask. */
    bool (*idle)(const sn_modifier_call *call);
    /*
     * Only for the kind of the first rank. It poses a party: animators of one definition, which share a workspace but
     * for their local poses. Each must come out as it would alone.
     */
    void (*before_constraints)(const sn_modifier_call *calls, sn_local_pose *const *poses, int count);
    sn_modifier_hook *after_constraints;
    /* On the animator's own matrices and values, after the morph overrides. A local pose alone does not run it. */
    sn_modifier_hook *after_matrices;
} sn_modifier_hooks;

/* For `bind`: it reads or turns this node, and so needs its ancestors too. */
static inline void sn_modifier_reads(sn_modifier *modifier, const sinew_rig *rig, int node) {
    sn_mark_with_ancestors(modifier->reads, rig, node);
}

/* The seconds advanced since they were last spent. Without a pose they add up, to any size. */
static inline double sn_modifier_spend_time(const sn_modifier_call *call) {
    double *bank = (double *)call->state - 1;
    const double banked = *bank;
    *bank = 0;
    return banked;
}

/* For the calls of a kind's own API. False if there is no modifier of that kind and number, or no animator. */
bool sn_animator_find_modifier(const sinew_animator *animator, sn_modifier_rank rank, int number,
                               sn_modifier_call *call);

/* For the animator's own stages, when the definition has modifiers. */

typedef enum sn_modifier_phase {
    SN_BEFORE_CONSTRAINTS,
    SN_AFTER_CONSTRAINTS,
    SN_AFTER_MATRICES
} sn_modifier_phase;

/* Binds them, and adds their states to the `*size` bytes that the state block has so far. */
sinew_status sn_modifiers_bind(sn_definition *definition, const sn_modifier_binder *binder, uint64_t *size,
                               sinew_error *error);
void sn_modifiers_start(const sn_body *body);
bool sn_modifiers_valid(const sn_body *body);
void sn_modifiers_carry(const sn_body *body, const sn_body *old);
void sn_modifiers_advance(sinew_animator *animator, double dt);
/* Adds what they read to a copy of a detail mask, whose tiles are the workspace's. */
void sn_modifiers_widen(sinew_animator *animator, sn_workspace *workspace, sinew_mask *widened);
/* SN_BEFORE_CONSTRAINTS, for a party. */
void sn_modifiers_begin(sinew_animator *const *animators, sn_local_pose *poses, int count, sn_workspace *workspace);
/* A later phase. */
void sn_modifiers_run(sinew_animator *animator, sn_workspace *workspace, const sinew_mask *detail,
                      sn_modifier_phase phase);

static inline sn_world *sn_world_of(const sn_body *body) {
    return body->definition->has_world ? sn_state_at(body->control, body->definition->modifiers_offset) : NULL;
}

static inline sn_modifier_call sn_modifier_call_of(const sn_body *body, int index) {
    const sn_modifier *modifier = &body->definition->modifiers[index];
    return (sn_modifier_call){modifier, sn_state_at(body->control, modifier->offset + sizeof(double)),
                              sn_world_of(body), .body = body};
}

#endif
