/* Holding the feet through a whole clip, which unlike a stream can see each step coming. */
#ifndef SINEW_MOTION_RETARGET_FOOTING_H
#define SINEW_MOTION_RETARGET_FOOTING_H

#include "motion/retarget/transfer.h"

typedef struct sn_footing {
    const sn_plan *plan;
    const float *times;
    int frame_count;
    sn_tread *treads; /* by leg, then by frame. Solving moves their goals */
    sn_vec3 *pelvis;  /* by frame */
    bool loops;       /* the last pose is the first, but for its place and `loop_turn` */
    sn_quat loop_turn;
    /* Results. */
    sn_vec3 *sways, *drops; /* of the hips, by frame. Only y counts in a drop */
    bool *down;             /* as `treads` */
} sn_footing;

static inline size_t sn_footing_index(const sn_footing *footing, int leg, int frame) {
    return (size_t)leg * (size_t)footing->frame_count + (size_t)frame;
}

/* False without memory. */
bool sn_footing_solve(sn_footing *footing, sn_arena *arena);

#endif
