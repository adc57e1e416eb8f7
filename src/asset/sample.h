/* What control hands to the pose stage: a list of clips, each with a time and a weight. */
#ifndef SINEW_ASSET_SAMPLE_H
#define SINEW_ASSET_SAMPLE_H

#include "asset/clip.h"

/*
 * An additive reference pose, held as the change that takes it to the rest pose: added to translations, scales and
 * values, and multiplied onto rotations from the left. A clip so changed can be measured from rest like any other.
 */
typedef struct sn_reference {
    const sn_tile *tiles;
    const float *values;
} sn_reference;

typedef struct sn_sample {
    const sinew_clip *clip;
    const sn_reference *reference; /* or NULL */
    float time, weight;
    sn_instant instant; /* on the clip's main timeline */
    int index;          /* of the clip, in its animator */
    bool over;          /* where it has a curve, it takes its weight from the samples before it */
} sn_sample;

/* The search for the key is a long chain of loads. Started here, it is over by the time that the keys are needed. */
static inline sn_sample sn_sample_of(const sinew_clip *clip, int index, double cursor, float weight,
                                     const sn_reference *reference, bool over) {
    const float time = (float)(cursor * clip->duration);
    const sn_timeline *timeline = clip->curves.main_timeline;
    return (sn_sample){
        clip,  reference, time, weight, timeline ? sn_timeline_instant(timeline, time) : (sn_instant){0, 0},
        index, over};
}

/* One node of a clip, sampled the plain way. */
sinew_transform sn_clip_transform(const sinew_clip *clip, int node, double time);

/* NULL without memory. */
const sn_reference *sn_reference_create(const sinew_clip *clip, double time, sn_arena *arena);

/* The share of a channel that the samples animate. */
float sn_samples_cover(const sn_sample *samples, int count, int lane, int channel);

#endif
