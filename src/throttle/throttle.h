/*
 * The inside of a throttle. A pose that a member moves towards is a *key*: the matrices in the form that is output, and
 * then the values. A frame between keys is one pass, which is bound by memory. So an animator's own pose is mixed in
 * place with one key; only a host's buffer, which is never read, needs the key before as well.
 */
#ifndef SINEW_THROTTLE_THROTTLE_H
#define SINEW_THROTTLE_THROTTLE_H

#include "base/memory.h"
#include "throttle/kernels.h"
#include "throttle/schedule.h"

#include <sinew/throttle.h>

enum {
    SN_THROTTLE_TASK = 128 /* members: enough work to hide the cost of handing it out */
};

typedef struct sn_member {
    sn_floats still; /* of its output: the floats that are the same at both ends of its way */
    float progress;  /* from the older key to the newer; in place, this frame's share of the way */
    float lead;      /* seconds until the newer key's time */
    uint8_t newer;
    bool keyed; /* false if its last pose went straight to the output, and is in no key */
} sn_member;

/* A task's own memory for sn_foresee(). */
typedef struct sn_spare {
    void *block;
    size_t size;
    size_t wanted; /* by a member that an edit has enlarged; it is not foreseen until the next update makes room */
} sn_spare;

struct sinew_throttle {
    sn_arena arena;
    const sinew_model *model;
    const sn_throttle_kernels *kernels;
    sinew_throttle_output output;
    int capacity;
    sn_palette_plan plan;
    size_t output_floats;             /* of a palette, or of a pose's matrices */
    size_t value_count, values_start; /* in a key; pairs keep their matrices in the host's buffer */
    size_t key_floats, key_count;
    float *keys;
    sn_member *members;
    sinew_animator **animators; /* of the last frame, only to compare: some may be gone */
    sn_spare *spares;
    const sinew_mask *levels[SN_LONGEST_INTERVAL + 1];  /* as given */
    const sinew_mask *details[SN_LONGEST_INTERVAL + 1]; /* for each interval */
    double pace, steps[2];                              /* the expected dt, and the last that were not 0 */
    sn_crowd_schedule schedule;
};

/* Does what the schedule says for every member. */
void sn_throttle_play(sinew_throttle *throttle, const sinew_throttle_frame *frame, double dt);

#endif
