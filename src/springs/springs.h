/* Springs as a modifier: `declare` keeps them in a graph, `bind` and `batches` fit them to a rig, and `stage` runs. */
#ifndef SINEW_SPRINGS_SPRINGS_H
#define SINEW_SPRINGS_SPRINGS_H

#include "animator/modifier.h"
#include "springs/solver.h"

/* The most that any length, pull or wind may be. */
#define SN_SPRING_LARGEST 1e9

/* Where things start, in floats after the sn_springs_state. */
typedef struct sn_springs_parts {
    size_t swings, colliders, centers, end;
} sn_springs_parts;

typedef struct sn_springs {
    const sn_spring_kernels *kernels;
    sn_spring_plan plan;
    const uint16_t *joint_lanes; /* by tile */
    const int *center_matrices;
    int center_count;
    sn_names names; /* of the chains */
    sn_springs_parts parts;
    struct {
        size_t carriers, measures, bends, colliders, passing_colliders;
    } scratch; /* where things start in it, in bytes; the matrices are first */
} sn_springs;

/* It is followed by a weight for each name, and then the history: see sn_springs_parts. */
typedef struct sn_springs_state {
    /* The place in the world at the last pose that time had passed for. */
    double axes[3][3], position[3];
    double lag; /* seconds from the last step to that pose */
    float weight, wind[3];
    uint32_t started; /* there is a history */
    uint32_t due;     /* there has been an advance since the last pose */
} sn_springs_state;

static inline float *sn_springs_weights(const sn_springs_state *state) {
    return (float *)(state + 1);
}

extern const sn_modifier_hooks sn_springs_hooks;

sinew_status sn_check_spring_vector(const char *what, const float *vector, sinew_error *error);
sinew_status sn_springs_bind(sn_modifier *modifier, const sn_modifier_binder *binder, sinew_error *error);
/* Drops the history, so that the next pose starts from the animation. */
void sn_springs_forget(const sn_modifier_call *call);

#endif
