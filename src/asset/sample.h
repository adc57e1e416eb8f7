/* What control hands to the pose stage: a list of clips, each with a time and a weight. */
#ifndef SINEW_ASSET_SAMPLE_H
#define SINEW_ASSET_SAMPLE_H

#include "asset/clip.h"
#include "asset/mask.h"

/*
 * An additive reference pose, held as the change that takes it to the rest pose: added to translations, scales and
 * values, and multiplied onto rotations from the left. A clip so changed can be measured from rest like any other.
 */
typedef struct sn_reference {
    const sn_tile *tiles;
    const float *values;
} sn_reference;

enum {
    SN_SLOTS = 8,      /* states that one layer can hold in a fade */
    SN_SHOTS = 2,      /* a one-shot, and the one that it takes over from */
    SN_GUIDES = 8,     /* in one way */
    SN_ONE_SHOT = 254, /* plus its number, in place of a slot: it takes its weight from the samples before it */
    SN_HOST_POSE = -1  /* in place of a clip's index */
};

typedef struct sn_sample {
    const sinew_clip *clip;        /* for the host's pose, NULL until the animator has dressed that as one */
    const sn_reference *reference; /* or NULL */
    float time, weight;
    sn_instant instant; /* on the clip's main timeline */
    int index;          /* of the clip, in its animator */
    uint8_t slot;       /* of its state, in the layer */
} sn_sample;

static inline bool sn_is_one_shot(const sn_sample *sample) {
    return sample->slot >= SN_ONE_SHOT;
}

/* The search for the key is a long chain of loads. Started here, it is over by the time that the keys are needed. */
static inline sn_sample sn_sample_of(const sinew_clip *clip, int index, float time, float weight,
                                     const sn_reference *reference, int slot) {
    const sn_timeline *timeline = clip->curves.main_timeline;
    const sn_instant instant = timeline ? sn_timeline_instant(timeline, time) : (sn_instant){0, 0};
    return (sn_sample){clip, reference, time, weight, instant, index, (uint8_t)slot};
}

/* A state in a cross-fade, by the clip that was its heaviest when it joined: its lead. */
typedef struct sn_fading_state {
    const sinew_clip *lead; /* or NULL */
    const sn_reference *reference;
    float share; /* in proportion to the others' */
    float now;
    float times[SN_SLOTS]; /* by this slot or a later one: where the lead was when that state was entered */
    unsigned wrapped;      /* a bit for each of those: the lead has looped an odd number of times since */
} sn_fading_state;

/* A clip that was playing when a fade began. */
typedef struct sn_guide {
    const sinew_clip *clip;
    const sn_reference *reference;
    const sinew_mask *mask; /* or NULL */
    float weight;           /* with which it goes onto the guides before it */
    float then, now;
    bool wrapped; /* it has looped an odd number of times between those */
    bool adds;
} sn_guide;

/* A fade over other things. The last guide stands for what fades, and the others, from rest up, for what is beneath. */
typedef struct sn_way {
    int count; /* 0 if no way is kept */
    sn_guide guides[SN_GUIDES];
} sn_way;

/* The signs last found for a fade between two states, with all that they depend on. It starts as zeros. */
typedef struct sn_sign_cache {
    struct sn_sign_key {
        const sinew_clip *leads[2];
        const sn_reference *references[2];
        float times[2], share;
        unsigned wrapped;
    } key;
    struct sn_tile_signs {
        uint16_t known, negative; /* a bit a lane */
    } tiles[];
} sn_sign_cache;

static inline size_t sn_sign_cache_size(const sinew_rig *rig) {
    return sn_align(sizeof(sn_sign_cache) + (size_t)rig->tile_count * sizeof(struct sn_tile_signs), sizeof(double));
}

/* What it takes to tell which way round each rotation was shorter when each of a layer's fades began. */
typedef struct sn_fade {
    int count;
    sn_fading_state states[SN_SLOTS];
    sn_sign_cache *cache;
    sn_way layer, shots[SN_SHOTS];
} sn_fade;

/* One node of a clip, sampled the plain way. */
sinew_transform sn_clip_transform(const sinew_clip *clip, int node, double time);

/* NULL without memory. */
const sn_reference *sn_reference_create(const sinew_clip *clip, double time, sn_arena *arena);

/* The share of a channel that the samples animate. One without a clip counts if the host has `given` the channel. */
float sn_samples_cover(const sn_sample *samples, int count, int lane, int channel, bool given);

#endif
