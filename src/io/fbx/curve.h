/* One AnimationCurve: a number that changes with time. Times are in the file's ticks. */
#ifndef SINEW_IO_FBX_CURVE_H
#define SINEW_IO_FBX_CURVE_H

#include "io/fbx/fbx.h"

/* Exporters round their times, so a key within this share of a frame is taken to be on it. */
#define SN_FBX_SNAP 1e-3

/* The bits of a key's flags. */
enum {
    SN_FBX_KEY_HOLDS = 0x2,
    SN_FBX_KEY_CUBIC = 0x8,
    SN_FBX_KEY_HOLDS_NEXT = 0x100, /* of a key that holds; for a cubic one, it marks automatic slopes */
    SN_FBX_KEY_TCB = 0x200,
    SN_FBX_KEY_OWN_SLOPES = 0x400,
    SN_FBX_KEY_FLAT_IF_LEVEL = 0x1000,
    SN_FBX_KEY_TIME_INDEPENDENT = 0x2000,
    SN_FBX_KEY_NO_OVERSHOOT = 0x4000,
    SN_FBX_KEY_WEIGHTED = 0x1000000,
    SN_FBX_KEY_NEXT_WEIGHTED = 0x2000000
};

/* From a key to the next. */
typedef enum sn_fbx_segment {
    SN_FBX_HOLD,      /* keeps this key's value */
    SN_FBX_HOLD_NEXT, /* takes the next key's at once */
    SN_FBX_LINEAR,
    SN_FBX_CUBIC
} sn_fbx_segment;

/* What a curve does before its first key, or after its last. */
typedef struct sn_fbx_beyond {
    char mode;     /* the file's letter: Constant, Repeat, Mirror, Accumulating repeats, or Keeping the slope */
    double cycles; /* may be infinite */
} sn_fbx_beyond;

typedef struct sn_fbx_curve {
    bool moves; /* if not, it has only `values[0]` */
    int key_count;
    const double *times; /* never falling; curves with the same times often share them */
    const float *values;
    const int32_t *styles;   /* for each key, its entry in the next two; NULL if all have the first */
    const int32_t *flags;    /* how a key is interpolated */
    const float *parameters; /* four for each entry: two slopes, packed weights, and velocities */
    bool holds;              /* some key may */
    sn_fbx_beyond before, after;
    double ticks_a_second;
    double snap; /* a time this near to a key is at the key */
} sn_fbx_curve;

/* The times that were read last. Most curves of a baked take repeat them, and they are then inflated once. */
typedef struct sn_fbx_recent_times {
    sn_fbx_text stored;
    sn_fbx_array times;
} sn_fbx_recent_times;

/* A moment in a take. Where a curve jumps, the moments just before and after it are instants too. */
typedef struct sn_fbx_instant {
    double tick;
    int side; /* -1 just before, 1 just after, or 0 */
} sn_fbx_instant;

/* Reads into the scratch arena. NULL if the curve has no keys, and after a failure. */
const sn_fbx_curve *sn_fbx_read_curve(sn_fbx *fbx, const sn_fbx_object *object, sn_fbx_recent_times *recent);

static inline int sn_fbx_style(const sn_fbx_curve *curve, int key) {
    return curve->styles ? curve->styles[key] : 0;
}

static inline sn_fbx_segment sn_fbx_segment_at(const sn_fbx_curve *curve, int key) {
    const int32_t flags = curve->flags[sn_fbx_style(curve, key)];
    if (flags & SN_FBX_KEY_HOLDS)
        return flags & SN_FBX_KEY_HOLDS_NEXT ? SN_FBX_HOLD_NEXT : SN_FBX_HOLD;
    return flags & SN_FBX_KEY_CUBIC ? SN_FBX_CUBIC : SN_FBX_LINEAR;
}

/* Writes the value at each of some instants, which are in order, to every `stride`th double of `out`. */
void sn_fbx_sample(const sn_fbx_curve *curve, const sn_fbx_instant *instants, int count, double *out, int stride);

/* A Bezier handle: a slope in units a second, and the share of its segment's time that it reaches over. */
typedef struct sn_fbx_handle {
    double slope, weight;
} sn_fbx_handle;

/* The two that shape the segment from `key` to the next, which lasts some time. */
void sn_fbx_handles(const sn_fbx_curve *curve, int key, sn_fbx_handle handles[2]);

#endif
