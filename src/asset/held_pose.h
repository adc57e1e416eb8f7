/* A pose dressed as a clip that holds it for good, so that the kernels blend it as they do any clip. */
#ifndef SINEW_ASSET_HELD_POSE_H
#define SINEW_ASSET_HELD_POSE_H

#include "asset/clip.h"

typedef struct sn_held_pose {
    const sinew_rig *rig;
    const sn_tile *tiles;        /* whole: at rest wherever the pose gives nothing */
    const sn_lane_sets *given;   /* by tile; NULL for every lane */
    const sn_lane_sets *varied;  /* by tile: those that may differ from rest */
    const float *values;         /* with a tile's width to spare */
    const uint8_t *given_values; /* NULL for all */
} sn_held_pose;

/* The bytes that sn_hold_pose() needs. */
size_t sn_held_pose_size(const sinew_rig *rig);
/* The clip lies in `memory`, and borrows the pose's tiles and values. */
const sinew_clip *sn_hold_pose(const sn_held_pose *pose, void *memory);

#endif
