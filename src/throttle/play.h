/* One frame's work on the members. */
#ifndef SINEW_THROTTLE_PLAY_H
#define SINEW_THROTTLE_PLAY_H

#include "animator/stages.h"
#include "throttle/throttle.h"

/* Some of a task's members, by index. */
typedef struct sn_member_list {
    int count;
    int indices[SN_THROTTLE_TASK];
} sn_member_list;

typedef struct sn_play {
    const sinew_throttle *throttle;
    const sinew_throttle_frame *frame;
    double dt;
    double pace; /* the expected length of the frames to come */
} sn_play;

static inline float *sn_key_of(const sinew_throttle *throttle, int member, int key) {
    return throttle->keys + (throttle->key_count * (size_t)member + (size_t)key) * throttle->key_floats;
}

static inline float *sn_palette_of(const sn_play *all, size_t index) {
    return all->frame->palettes + index * all->throttle->output_floats;
}

/* Poses the members whose turn it is, all of one task. Adds to `moving` those that it leaves between two keys. */
void sn_take_turns(const sn_play *all, const sn_member_list *due, sn_member_list *moving);

#endif
