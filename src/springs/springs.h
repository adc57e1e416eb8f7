/* Springs as a modifier: `declare` keeps them in a graph, `bind` and `batches` fit them to a rig, and `stage` runs. */
#ifndef SINEW_SPRINGS_SPRINGS_H
#define SINEW_SPRINGS_SPRINGS_H

#include "animator/modifier.h"
#include "springs/solver.h"

/* The most that any length, pull or wind may be. */
#define SN_SPRING_LARGEST 1e9

/* A collider as the chains of one space meet it. Its `along` is a capsule's axis or a plane's normal. */
typedef struct sn_bound_collider {
    int matrix, space;
    bool plane;
    sn_placed_collider local;
} sn_bound_collider;

/* Space 0 is the world, and the others are centres. */
typedef struct sn_springs {
    const sn_spring_kernels *kernels;
    sinew_mask read; /* only its carried lanes and steps, which write the matrices side by side after an identity */
    const uint16_t *turned; /* by tile: the joints' lanes */
    const sn_spring_batch *batches;
    const sn_bound_collider *colliders;
    const int *center_matrices;
    int batch_count, collider_count, center_count;
    sn_names names; /* of the chains */
} sn_springs;

/* It is followed by a weight for each name, and then the history: see sn_springs_parts. */
typedef struct sn_springs_state {
    sn_world world; /* at the last pose that time had passed for */
    double lag;     /* seconds from the last step to that pose */
    float weight, wind[3];
    uint32_t started; /* there is a history */
    uint32_t due;     /* there has been an advance since the last pose */
} sn_springs_state;

/* Where things start, in floats after the sn_springs_state. */
typedef struct sn_springs_parts {
    size_t swings, colliders, centers, end;
} sn_springs_parts;

static inline sn_springs_parts sn_springs_parts_of(const sn_springs *springs) {
    sn_springs_parts parts = {.swings = sn_align((size_t)springs->names.count, SN_BATCH)};
    parts.colliders = parts.swings + (size_t)springs->batch_count * (sizeof(sn_swing) / sizeof(float));
    parts.centers = parts.colliders + (size_t)springs->collider_count * (sizeof(sn_placed_collider) / sizeof(float));
    parts.end = sn_align(parts.centers + (size_t)springs->center_count * 12, SN_BATCH);
    return parts;
}

static inline float *sn_springs_weights(const sn_springs_state *state) {
    return (float *)(state + 1);
}

extern const sn_modifier_hooks sn_springs_hooks;

sinew_status sn_check_spring_vector(const char *what, const float *vector, sinew_error *error);
sinew_status sn_springs_bind(sn_modifier *modifier, const sn_modifier_binder *binder, sinew_error *error);
size_t sn_springs_scratch_size(const sn_springs *springs);
/* Drops the history, so that the next pose starts from the animation. */
void sn_springs_forget(const sn_modifier_call *call);

#endif
