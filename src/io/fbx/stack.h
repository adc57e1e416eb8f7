/* An AnimationStack while it is baked: its layers, what they drive, and the instants at which that is evaluated. */
#ifndef SINEW_IO_FBX_STACK_H
#define SINEW_IO_FBX_STACK_H

#include "io/fbx/curve.h"

/* Numbered as in the file. */
typedef enum sn_fbx_blend {
    SN_FBX_ADDITIVE = 0,
    SN_FBX_OVERRIDE = 1,
    SN_FBX_PASS_THROUGH = 2 /* an override that has a weight */
} sn_fbx_blend;

typedef struct sn_fbx_layer {
    bool base; /* the first, which replaces the rest pose whatever its settings */
    sn_fbx_blend blend;
    bool whole_rotations, multiplies_scales; /* otherwise each component blends as a plain number */
    double percent;
    const sn_fbx_curve *percent_curve; /* or NULL */
} sn_fbx_layer;

/* Two keys on neighbouring frames that are far apart as Euler angles, and close as rotations. */
typedef struct sn_fbx_flip {
    double from, to;
    const struct sn_fbx_flip *next;
} sn_fbx_flip;

/* One layer's curves for one property. */
typedef struct sn_fbx_driver {
    const sn_fbx_layer *layer;
    const sn_fbx_curve *curves[3];
    double values[3];            /* where there is no curve */
    struct sn_fbx_driver *above; /* for the same property, in a later layer */
} sn_fbx_driver;

typedef struct sn_fbx_property_drivers {
    sn_fbx_driver *lowest, *highest;
} sn_fbx_property_drivers;

enum {
    SN_FBX_VISIBILITY = SN_FBX_TERMS
};

typedef struct sn_fbx_node_drivers {
    sn_fbx_property_drivers of[SN_FBX_VISIBILITY + 1];
    const sn_fbx_flip *flips;
} sn_fbx_node_drivers;

/* All in the scratch arena. */
typedef struct sn_fbx_stack {
    sn_fbx *fbx;
    const sn_fbx_record *record;
    sn_fbx_node_drivers **nodes;       /* NULL for a node that is not driven */
    sn_fbx_property_drivers *channels; /* for each */
    sn_fbx_layer *layers;
    int layer_count;
    double start, stop; /* ticks */
    sn_fbx_instant *instants;
    int instant_count;
    double *layer_values; /* room for 4 at each instant, once a blend needs it */
} sn_fbx_stack;

/* A property's vector at each instant, or just one if it does not move. */
typedef struct sn_fbx_signal {
    double *values;
    int count;
} sn_fbx_signal;

static inline sn_vec3 sn_fbx_signal_at(sn_fbx_signal signal, int instant) {
    const double *value = signal.values + (signal.count > 1 ? 3 * (size_t)instant : 0);
    return (sn_vec3){value[0], value[1], value[2]};
}

/* Finds the layers, their curves, and when the take starts and stops. */
bool sn_fbx_read_stack(sn_fbx_stack *stack, const sn_fbx_object *object);
/* Chooses the instants, finds the flips, and gives the take its times. */
bool sn_fbx_plan_timeline(sn_fbx_stack *stack, sn_fbx_take *take);
/*
 * Blends a property's layers over its value at rest. `room` holds 3 doubles for each instant. `term` is the node's
 * term, or SN_FBX_TERMS for any other property; `order` is for a rotation.
 */
sn_fbx_signal sn_fbx_blend_layers(sn_fbx_stack *stack, const sn_fbx_driver *lowest, sn_vec3 rest, sn_fbx_term term,
                                  int order, double *room);

#endif
