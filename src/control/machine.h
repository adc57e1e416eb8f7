/* A graph bound to clips: all that control needs besides the state block. Immutable. */
#ifndef SINEW_CONTROL_MACHINE_H
#define SINEW_CONTROL_MACHINE_H

#include "asset/graph.h"
#include "asset/sample.h"
#include "control/state.h"

#include <sinew/animator.h>

/* How the clips of a state keep time. */
typedef enum sn_timing {
    SN_SHARED_CLOCK, /* all at the state's progress */
    SN_OWN_CLOCKS,   /* an extra clock for each leaf: its phase */
    SN_MARKER_CLOCK  /* one extra clock: the markers passed in this loop, with a fraction */
} sn_timing;

/* A branch that has a clip. */
typedef struct sn_leaf {
    const sinew_clip *clip;
    int index; /* of the clip, or of the one that it is the mirror image of */
    uint8_t branch;
    bool backward;
    const double *markers; /* as phases in the direction of play, rising from the first to the first of the next loop */
} sn_leaf;

_Static_assert(SINEW_MAX_CHILDREN <= UINT8_MAX, "a leaf holds its branch in a byte");

static inline sn_leaf sn_leaf_of(const sinew_clip *clip, int index, int branch, bool backward) {
    return (sn_leaf){.clip = clip, .index = index, .branch = (uint8_t)branch, .backward = backward};
}

enum {
    SN_NO_BASE = UINT16_MAX
};

/* A graph's state with one choice of clips. Its variations and clip sets make *variants* of it. */
typedef struct sn_bound_state {
    const sn_leaf *leaves; /* depth first */
    uint8_t leaf_count;
    uint8_t variation;
    uint16_t branch_count;
    uint16_t base;         /* the graph's state, or SN_NO_BASE for a clip that is played directly */
    bool driven;           /* a parameter gives its speed or its time */
    uint8_t travel;        /* the SINEW_ROOT_ parts that its clips change; not set for a direct one */
    const double *lengths; /* by branch: its clip's, or 1 second, over the speeds down to it */
    double speed;          /* without its sign, which is in the leaves */
    const sn_branch *branches;
    sn_exits exits;
    uint8_t timing;
    uint8_t marker_count;
    bool has_events;
    bool once;
    bool has_exits;  /* its own, or those from ANY */
    bool just_ticks; /* it has one clock and no events or travel, and its layer has nothing else to keep up */
    bool plain;      /* it plays one clip without jumps, or none, on the shared clock */
    bool host_pose;  /* it plays the host's pose, and has no leaves */
    const sn_reference *reference;
    uint64_t marker_names; /* their hash */
    const char *name;
} sn_bound_state;

/* Whether a parameter can make it play backward. */
static inline bool sn_state_can_turn(const sn_bound_state *state) {
    return state->driven && state->timing == SN_SHARED_CLOCK;
}

/* A morph weight or an expression that a parameter drives. */
typedef struct sn_driven_value {
    int value, parameter;
} sn_driven_value;

typedef struct sn_bound_layer {
    const sn_graph_layer *source;
    const sn_bound_state *states; /* the graph's, and then their other variants */
    const sn_reference *reference;
    size_t clocks_offset;       /* in the state block */
    size_t inertia_offset;      /* likewise, or 0 if the layer has no inertial transitions */
    size_t input_offset;        /* likewise, or 0 if it has no state that plays the host's pose */
    bool direct_just_ticks;     /* as `just_ticks`, for a clip without events that is played directly */
    bool driven;                /* a parameter gives its weight, or a state's speed or time */
    bool clocked;               /* it reads a parameter that lapses or is smoothed */
    int clock_count;            /* extra clocks for each slot */
    size_t momentum_offset;     /* or 0 unless it is inertial and there is root motion */
    size_t cache_offset;        /* how far before the state block its sn_mix_cache lies, if any of its states mixes */
    const int *tree_parameters; /* that its trees read, each once */
    int tree_parameter_count;
    int state_count, value_count;
    const sn_driven_value *values;
    /* By state: for no clip set and then for each, the variant of each variation. NULL if the graph has neither. */
    const uint16_t *const *variants;
} sn_bound_layer;

typedef struct sn_machine {
    const sn_bound_layer *layers;
    int layer_count;
    int most_samples; /* in all the layers together */
    size_t layers_offset;
    const sn_bound_state *direct; /* by clip: the state that plays it outside the graph */
    const struct sn_root *root;   /* or NULL */
    const sinew_graph *graph;
    int clip_count;
    int clocked_count;
    const int *clocked;  /* the parameters that lapse or are smoothed, in the order of their clocks */
    const int *clock_of; /* by parameter: its clock, or -1. NULL if none has one */
    bool driven;         /* some layer is */
    size_t starts_offset, ways_offset, parameter_clocks_offset, warps_offset;
    size_t spans_offset; /* or 0 if no clip has a spanning event */
    size_t size;         /* of control's part of the state block */
    size_t caches_size;  /* of the layers' mixes */
} sn_machine;

/* What a machine binds to. It borrows all of these. */
typedef struct sn_machine_desc {
    const sinew_graph *graph;
    const sinew_rig *rig;
    const struct sn_library *library;
    int root_bone;                      /* or -1 */
    bool inertial;                      /* on every layer */
    const struct sn_root *earlier_root; /* one for which all the clips have their paths, or NULL */
    const sinew_model *model;
    sinew_mirror_function *mirror; /* or NULL */
    sinew_reporter reporter;
} sn_machine_desc;

sinew_status sn_machine_bind(sn_machine *machine, const sn_machine_desc *desc, sn_arena *arena, sinew_error *error);

/* What bound states are made from. */
typedef struct sn_binder {
    const sn_machine_desc *desc;
    sn_arena *arena;
    struct sn_mirror_key *mirror_key; /* 0 until a clip has been mirrored */
} sn_binder;

/* Fills in a layer's states, variants and reference pose. */
sinew_status sn_bind_states(const sn_binder *binder, sn_bound_layer *layer, sn_bound_state **states,
                            sinew_error *error);

/* For timing, a clip without a length lasts a second. */
static inline double sn_timed_length(const sinew_clip *clip) {
    return clip && clip->duration > 1e-9 ? clip->duration : 1;
}

/* The places of things in a state block. They take a constant block so that queries can use them too. */

static inline sn_parameter *sn_parameters(const sn_control *control) {
    return (sn_parameter *)(control + 1);
}

static inline void *sn_state_at(const sn_control *control, size_t offset) {
    return (unsigned char *)control + offset;
}

/* One layer of one animator. */
typedef struct sn_layer {
    const sn_machine *machine;
    const sn_bound_layer *bound;
    sn_control *control;
    sn_layer_state *state;
    int index;
    struct sn_mix_cache *cache; /* NULL where nothing may be written, and for a copy of the state */
} sn_layer;

static inline sn_layer sn_layer_of(const sn_machine *machine, const sn_control *control, int index) {
    sn_layer_state *states = sn_state_at(control, machine->layers_offset);
    return (sn_layer){machine, &machine->layers[index], (sn_control *)control, &states[index], index, NULL};
}

static inline sn_layer sn_next_layer(sn_layer layer) {
    return (sn_layer){layer.machine, layer.bound + 1, layer.control, layer.state + 1, layer.index + 1, NULL};
}

/* Lends it the cache that lies before an animator's own state block. */
static inline sn_layer sn_with_cache(sn_layer layer, sn_control *own) {
    layer.cache = (struct sn_mix_cache *)(void *)((unsigned char *)own - layer.bound->cache_offset);
    return layer;
}

static inline const sn_bound_state *sn_slot_state(const sn_layer *layer, const sn_slot *slot) {
    return &(slot->flags & SN_DIRECT ? layer->machine->direct : layer->bound->states)[slot->state];
}

/* NULL at START. */
static inline sn_slot *sn_active_slot(const sn_layer *layer) {
    return layer->state->count ? &layer->state->slots[layer->state->count - 1] : NULL;
}

static inline double *sn_slot_clocks(const sn_layer *layer, int slot) {
    return (double *)sn_state_at(layer->control, layer->bound->clocks_offset) + slot * layer->bound->clock_count;
}

static inline sn_fade_starts *sn_layer_starts(const sn_layer *layer) {
    return (sn_fade_starts *)sn_state_at(layer->control, layer->machine->starts_offset) + layer->index;
}

static inline sn_way_starts *sn_layer_ways(const sn_layer *layer) {
    return (sn_way_starts *)sn_state_at(layer->control, layer->machine->ways_offset) + layer->index;
}

static inline sn_parameter_clock *sn_parameter_clocks(const sn_machine *machine, const sn_control *control) {
    return sn_state_at(control, machine->parameter_clocks_offset);
}

/* NULL if it has none. */
static inline sn_parameter_clock *sn_parameter_clock_of(const sn_machine *machine, const sn_control *control,
                                                        int parameter) {
    const int clock = machine->clock_of ? machine->clock_of[parameter] : -1;
    return clock < 0 ? NULL : &sn_parameter_clocks(machine, control)[clock];
}

static inline sn_warp *sn_warps(const sn_machine *machine, const sn_control *control) {
    return sn_state_at(control, machine->warps_offset);
}

/* The variant of a graph's state for the present clip set. */
static inline int sn_variant(const sn_layer *layer, int state, int variation) {
    if (!layer->bound->variants)
        return state;
    const int count = SN_MAX(layer->bound->source->states[state].desc.variation_count, 1);
    return layer->bound->variants[state][layer->control->clip_set * count + SN_MIN(variation, count - 1)];
}

/* These give NULL if the layer has none. */

enum {
    SN_STATE_SPANS,
    SN_SHOT_SPANS,
    SN_SPAN_HOLDERS
};

static inline sn_open_spans *sn_layer_spans(const sn_layer *layer) {
    const size_t offset = layer->machine->spans_offset;
    return offset ? (sn_open_spans *)sn_state_at(layer->control, offset) + SN_SPAN_HOLDERS * layer->index : NULL;
}

static inline sn_momentum *sn_layer_momentum(const sn_layer *layer) {
    return layer->bound->momentum_offset ? sn_state_at(layer->control, layer->bound->momentum_offset) : NULL;
}

static inline sn_input_clock *sn_layer_input_clock(const sn_layer *layer) {
    return layer->bound->input_offset ? sn_state_at(layer->control, layer->bound->input_offset) : NULL;
}

static inline sn_inertia_clock *sn_layer_inertia(const sn_layer *layer) {
    return layer->bound->inertia_offset ? sn_state_at(layer->control, layer->bound->inertia_offset) : NULL;
}

/* Whether an inertial transition is running. */
static inline bool sn_layer_has_offsets(const sn_layer *layer) {
    return sn_layer_inertia(layer) && sn_layer_inertia(layer)->time > 0;
}

#endif
