/* One clip being mirrored. */
#ifndef SINEW_MOTION_MIRROR_JOB_H
#define SINEW_MOTION_MIRROR_JOB_H

#include "motion/draft.h"
#include "motion/mirror/symmetry.h"

#include <sinew/local_pose.h>

/* A kind of trouble, of which one warning names the worst case. */
typedef struct sn_trouble {
    int count;
    double size;
    const char *name, *other;
} sn_trouble;

static inline void sn_note_trouble(sn_trouble *trouble, double size, const char *name, const char *other) {
    if (!trouble->count || size > trouble->size)
        *trouble = (sn_trouble){trouble->count, size, name, other};
    trouble->count++;
}

typedef struct sn_mirror_job {
    sn_draft draft; /* its curves are the new ones */
    const sinew_curve_desc *curves;
    int curve_count;
    sn_symmetry symmetry;
    bool whole;
    sinew_local_pose *reference; /* that an additive clip is measured from; otherwise NULL */
    sn_trouble lopsided, aside, unpaired, inferred, sheared, unknown;
} sn_mirror_job;

/* The draft has room for every curve that these can add. */
static inline void sn_mirror_add(sn_mirror_job *job, sinew_curve_desc curve) {
    job->draft.curves[job->draft.curve_count++] = curve;
}

/* A curve of one key. It borrows the value. */
sinew_curve_desc sn_constant_curve(int index, sinew_channel channel, const float *value, int width);
/* The greatest distance of a curve's keys from `value`. */
double sn_curve_departure(const sinew_curve_desc *curve, const float *value);

/* transforms.c: translations, rotations and scales. */
void sn_mirror_transforms(sn_mirror_job *job);
/* named.c: morph weights, properties and events. */
sinew_status sn_mirror_named(sn_mirror_job *job, sinew_error *error);

#endif
