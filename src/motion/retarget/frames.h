/* Which nodes of the target a clip moves, and at which times they get keys. */
#ifndef SINEW_MOTION_RETARGET_FRAMES_H
#define SINEW_MOTION_RETARGET_FRAMES_H

#include "motion/draft.h"
#include "motion/retarget/plan.h"

typedef struct sn_frames {
    bool *turns, *moves; /* by node: it gets a rotation curve, and a translation curve */
    bool any;
    bool stands;  /* the clip moves the hips and the legs, so it has feet to plant */
    float *times; /* never falling. The first of two equal ones is the instant before a jump */
    int count;
} sn_frames;

sinew_status sn_frames_find(sn_frames *frames, const sn_plan *plan, sn_draft *draft, sinew_error *error);

/* The time to sample the source at. */
static inline double sn_frames_instant(const sn_frames *frames, int frame) {
    const float time = frames->times[frame];
    return frame + 1 < frames->count && frames->times[frame + 1] == time ? nextafterf(time, 0) : time;
}

#endif
