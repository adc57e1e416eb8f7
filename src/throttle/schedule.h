/*
 * Which members are posed in which frame. It never looks inside an animator.
 *
 * A member that is posed every n frames holds one of n *phases*. Each takes the emptiest, so every interval's members
 * are spread evenly by themselves, and a frame's load is steady whatever the mix of intervals.
 */
#ifndef SINEW_THROTTLE_SCHEDULE_H
#define SINEW_THROTTLE_SCHEDULE_H

#include "base/error.h"

#include <sinew/animator.h>

enum {
    SN_LONGEST_INTERVAL = 60,
    SN_IMPORTANCE_BINS = 512 /* sixteen to an octave, from 2^-16 */
};

typedef enum sn_task {
    SN_UNSEEN,
    SN_FOLLOW, /* moves on towards its last pose */
    SN_POSE,   /* has reached that, and needs the next */
    SN_APPEAR  /* has nothing to move from, and needs its present pose too */
} sn_task;

typedef struct sn_booking {
    uint8_t task;     /* in this frame */
    uint8_t interval; /* 0 if it holds no phase */
    uint8_t phase;
    uint8_t left; /* frames after this one until it reaches its last pose */
} sn_booking;

typedef struct sn_crowd_schedule {
    sn_booking *bookings;
    int count; /* in the last frame */
    int longest;
    double budget;
    uint64_t frame; /* of those in which time has passed */

    /* Of the last frame. */
    int seen, pose_count;
    double rate; /* poses a frame, in the long run */

    int holders[SN_LONGEST_INTERVAL + 1][SN_LONGEST_INTERVAL]; /* by interval and phase */
    int census[SN_IMPORTANCE_BINS];
    uint8_t intervals[SN_IMPORTANCE_BINS];
} sn_crowd_schedule;

/* Checks and counts a frame's importances. `members` has NULL for an empty place. */
sinew_status sn_schedule_count(sn_crowd_schedule *schedule, sinew_animator *const *members, const float *importances,
                               int count, sinew_error *error);
/* Sets every booking's task, after that. */
void sn_schedule_frame(sn_crowd_schedule *schedule, sinew_animator *const *members, const float *importances, int count,
                       bool time_passes);
/* The member's next turn will be to appear. */
void sn_schedule_drop(sn_crowd_schedule *schedule, int member);

#endif
