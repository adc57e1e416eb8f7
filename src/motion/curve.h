/* One plain curve: sampling it, and writing a new one key by key. The curves read here have passed a clip's checks. */
#ifndef SINEW_MOTION_CURVE_H
#define SINEW_MOTION_CURVE_H

#include "base/memory.h"

#include <sinew/clip.h>

enum {
    SN_MOST_KEYS = 1 << 24 /* that a clip takes in one curve */
};

/* At a jump, a curve has two values. A clip plays the one after. */
typedef enum sn_side {
    SN_BEFORE,
    SN_AFTER
} sn_side;

static inline bool sn_curve_is_cubic(const sinew_curve_desc *curve) {
    return curve->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
}

static inline bool sn_curve_is_step(const sinew_curve_desc *curve) {
    return curve->interpolation == SINEW_INTERPOLATION_STEP;
}

/* The floats of a key, with its tangents. */
static inline size_t sn_curve_stride(const sinew_curve_desc *curve) {
    return curve->value_count / (size_t)curve->key_count;
}

/* The floats of a value. */
static inline size_t sn_curve_width(const sinew_curve_desc *curve) {
    return sn_curve_stride(curve) / (sn_curve_is_cubic(curve) ? 3 : 1);
}

/* A key's value. A cubic's tangents lie before and after it. */
static inline const float *sn_curve_value(const sinew_curve_desc *curve, int key) {
    const size_t stride = sn_curve_stride(curve);
    return curve->values + (size_t)key * stride + (sn_curve_is_cubic(curve) ? stride / 3 : 0);
}

/* The key that starts the segment on one side of a time, or -1 ahead of the first key. */
int sn_curve_segment(const sinew_curve_desc *curve, double time, sn_side side);
/* A cubic rotation comes out as the spline has it, not normalised. */
void sn_curve_sample(const sinew_curve_desc *curve, double time, sn_side side, float *value);

/* A curve being written, which is whole after each key. */
typedef struct sn_keys {
    sinew_curve_desc curve;
    float *times, *values;
    size_t width, stride;
} sn_keys;

/* Makes room for keys on the channel of `like`. False without memory. */
bool sn_keys_begin(sn_keys *keys, const sinew_curve_desc *like, sinew_interpolation interpolation, size_t capacity,
                   sn_arena *arena);
/* Each of these adds a key at `time` and returns its value, which the caller may change. This one leaves it zero. */
float *sn_keys_add(sn_keys *keys, double time);
/* A key of a curve with the same interpolation. */
float *sn_keys_copy(sn_keys *keys, double time, const sinew_curve_desc *from, int key);
/* What a curve has at `at`, with the tangents that split its segment there and leave its shape as it is. */
float *sn_keys_split(sn_keys *keys, double time, const sinew_curve_desc *from, double at);

/* Replaces a curve by its part between two times, moved to start at 0. Without memory it stays as it is. */
void sn_curve_cut(sinew_curve_desc *curve, double from, double to, sn_arena *arena);
/* One target of a curve that has all of a node's. Without memory it has no values. */
sinew_curve_desc sn_curve_single_target(const sinew_curve_desc *all, size_t target, sn_arena *arena);

#endif
