/* The pose stage: samples in, matrices out. It never sees a state or a name. */
#ifndef SINEW_POSE_POSE_H
#define SINEW_POSE_POSE_H

#include "asset/mask.h"
#include "asset/sample.h"
#include "pose/offsets.h"

#include <string.h>

/* A local pose. Lanes that are not `written` are at rest, whatever the tiles hold, so that rest is never copied. */
typedef struct sn_local_pose {
    const sinew_rig *rig;
    sn_tile *tiles;
    sn_lane_sets *written; /* by tile. The other lanes of a slice that has any hold their rest values too */
    float *values;         /* with a tile's width to spare */
    int written_end;       /* no tile from here on has any */
} sn_local_pose;

/* `written` has room up to a whole cache line, as sn_carve_pose() gives it. */
static inline void sn_pose_clear(sn_local_pose *pose) {
    const sinew_rig *rig = pose->rig;
    const int in_line = SN_CACHE_LINE / sizeof *pose->written;
    pose->written_end = 0;
    if (SN_UNLIKELY(rig->tile_count > in_line))
        memset(pose->written, 0, (size_t)rig->tile_count * sizeof *pose->written);
    else if (rig->tile_count)
        memset(pose->written, 0, SN_CACHE_LINE);
    if (rig->value_count)
        memcpy(pose->values, rig->rest_pose.values, (size_t)(rig->value_count + SN_LANES) * sizeof *pose->values);
}

/* Writes every lane that is not written yet. */
void sn_pose_fill(sn_local_pose *pose);
/* Likewise for one channel of one tile. */
void sn_pose_fill_channel(sn_local_pose *pose, int tile, int channel);

/* The first component of a node's channel. The others follow, SN_LANES floats apart. */
static inline const float *sn_pose_channel(const sn_local_pose *pose, int node, int channel) {
    const unsigned lane = (unsigned)pose->rig->lanes[node];
    const bool written = pose->written[lane / SN_LANES] >> lane % SN_LANES & sn_lane_bit(0, channel);
    return (const float *)(written ? pose->tiles : pose->rig->rest) + pose->rig->places[node] +
           sn_channel_start(channel);
}

/* The same, to change it. */
static inline float *sn_pose_open_channel(sn_local_pose *pose, int node, int channel) {
    const unsigned lane = (unsigned)pose->rig->lanes[node];
    if (!(pose->written[lane / SN_LANES] >> lane % SN_LANES & sn_lane_bit(0, channel)))
        sn_pose_fill_channel(pose, (int)(lane / SN_LANES), channel);
    return (float *)pose->tiles + pose->rig->places[node] + sn_channel_start(channel);
}

sinew_transform sn_pose_get(const sn_local_pose *pose, int node);
void sn_pose_set(sn_local_pose *pose, int node, const sinew_transform *transform);
/* A node's model-space matrix, by climbing to its root. Node -1 gives the identity. */
void sn_pose_matrix(const sn_local_pose *pose, int node, float *matrix);

/*
 * Changes `local` into the transform that gives this model-space matrix below a parent's, as nearly as one without
 * shear can. False, with `local` as it was, if the parent has collapsed to a plane or a point.
 */
bool sn_local_below(const float *parent, const float *matrix, sinew_transform *local);

typedef enum sn_mode {
    SN_OVERWRITE,
    SN_ADD,
    SN_SOLO,         /* the layer's own rotation at full strength, wherever it has any */
    SN_MEAN_RESTART, /* normalizeWeights: an overwrite layer */
    SN_MEAN_JOIN     /* normalizeWeights: an additive layer */
} sn_mode;

/* What the kernels need besides the pose. All but the last are overwritten by each call. */
typedef struct sn_pose_scratch {
    sn_lane_sets *wanted; /* by tile */
    sn_tile *sampled;
    sn_tile *sums;
    float *covers;                    /* by tile, a row for each channel */
    float *value_sums, *value_covers; /* by value, with a tile's width to spare */
    float *locals;                    /* SN_LOCALS_PER_TILE for each tile */
    int rest_from;                    /* `locals` is known to be at rest from this lane on */
} sn_pose_scratch;

/* One layer's pass over a pose. */
typedef struct sn_pass {
    const sn_sample *samples;
    int count;
    const sn_fade *fade; /* NULL unless something in the layer fades */
    float weight;
    const sinew_mask *mask;   /* or NULL */
    const sinew_mask *detail; /* only its carried lanes matter; or NULL */
    sn_mode mode;
    sn_lane_sets ignored; /* whole channels */
    sn_pose_scratch *scratch;
    const sn_local_pose *totals; /* never NULL. For the means: the weight so far, in each channel's first row */
} sn_pass;

/* What is left of an inertial transition. */
typedef struct sn_offsets {
    const sn_packing *packing;
    const float *motion; /* see sn_motion_floats() */
    float of_place, of_velocity;
} sn_offsets;

typedef struct sn_hierarchy {
    const sinew_mask *detail; /* or NULL for every node */
    bool rigid;               /* the nodes that it does not carry follow at rest */
    sn_pose_scratch *scratch;
    float *matrices;
    const float *upcoming; /* as many matrices, about to be written: they are fetched into the cache meanwhile */
} sn_hierarchy;

/* A node in a line of descent, and its model-space matrix. */
typedef struct sn_ancestor {
    float matrix[12];
    int node;
} sn_ancestor;

typedef struct sn_pose_kernels {
    void (*blend)(sn_local_pose *pose, const sn_pass *pass);
    /* Overwrites with rotations blended in model space. `own` is scratch. */
    void (*blend_in_model_space)(sn_local_pose *pose, const sn_pass *pass, sn_local_pose *own);
    /* Normalises the rotations of a filled pose. */
    void (*normalize)(sn_local_pose *pose);
    /* It may write a tile's width past the packed pose's end. */
    void (*pack)(const sn_local_pose *pose, const sn_packing *packing, float *packed);
    /*
     * Given three packed poses, `rate` to a second, turns the second into a velocity. Of the two steps the smaller
     * counts, so that the jump of a STEP curve is not taken for a speed.
     */
    void (*differentiate)(const sn_packing *packing, float *first_two, float *third, float rate);
    /* Turns the place and velocity `fresh` into the old ones' offsets from them. */
    void (*subtract)(const sn_packing *packing, const float *old, float *fresh);
    /* Adds offsets, at least to the nodes that `detail` carries if that is not NULL. */
    void (*offset)(sn_local_pose *pose, const sn_offsets *offsets, const sinew_mask *detail);
    void (*matrices)(const sn_local_pose *pose, const sn_hierarchy *hierarchy);
    /* Finds the matrices of the `count` nodes that follow `known`, each a child of the one before. */
    void (*descend)(const sn_local_pose *pose, sn_ancestor *known, int count);
} sn_pose_kernels;

/* `path` is one that sn_simd_choose() gave. */
const sn_pose_kernels *sn_pose_kernels_for(sinew_simd path);

#endif
