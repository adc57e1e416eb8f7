#include "motion/curve.h"

#include "base/vector.h"

int sn_curve_segment(const sinew_curve_desc *curve, double time, sn_side side) {
    int low = -1;
    for (int high = curve->key_count - 1; low < high;) {
        const int middle = high - (high - low) / 2;
        if (side == SN_AFTER ? curve->times[middle] <= time : curve->times[middle] < time)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* `slope` may be NULL, and is for each second. */
static void sample_cubic(const float *from, size_t width, double span, double t, float *value, float *slope) {
    for (size_t k = 0; k < width; k++) {
        const double start = from[k];
        const double leaving = from[width + k];
        const double arriving = from[2 * width + k];
        const double end = from[3 * width + k];
        const double eased = t * t * (3 - 2 * t);
        value[k] = (float)(start * (1 - eased) + end * eased + span * t * (1 - t) * ((1 - t) * leaving - t * arriving));
        if (slope)
            slope[k] = (float)((end - start) / span * 6 * t * (1 - t) + leaving * (1 - t) * (1 - 3 * t) +
                               arriving * t * (3 * t - 2));
    }
}

/* Rotation keys are on one side of each other already, so that even half a turn goes the way that it plays. */
static void sample_linear(const float *from, size_t width, bool rotation, double t, float *value) {
    double weights[2] = {1 - t, t};
    const double cosine = rotation ? sn_quat_dot(sn_quat_load(from), sn_quat_load(from + width)) : 1;
    if (cosine < 1) {
        const double angle = acos(cosine);
        for (int i = 0; i < 2; i++)
            weights[i] = sin(weights[i] * angle) / sin(angle);
    }
    for (size_t k = 0; k < width; k++)
        value[k] = (float)(from[k] * weights[0] + from[width + k] * weights[1]);
}

/* `slope` is written only inside a cubic segment. */
static void sample(const sinew_curve_desc *curve, double time, sn_side side, float *value, float *slope) {
    const int key = sn_curve_segment(curve, time, side);
    const size_t width = sn_curve_width(curve);
    const float *from = sn_curve_value(curve, SN_MAX(key, 0));
    if (key < 0 || key + 1 == curve->key_count || sn_curve_is_step(curve)) {
        memcpy(value, from, width * sizeof *value);
        return;
    }
    const double span = (double)curve->times[key + 1] - curve->times[key];
    const double t = (time - curve->times[key]) / span;
    if (sn_curve_is_cubic(curve))
        sample_cubic(from, width, span, t, value, slope);
    else
        sample_linear(from, width, curve->channel == SINEW_CHANNEL_ROTATION, t, value);
}

void sn_curve_sample(const sinew_curve_desc *curve, double time, sn_side side, float *value) {
    sample(curve, time, side, value, NULL);
}

bool sn_keys_begin(sn_keys *keys, const sinew_curve_desc *like, sinew_interpolation interpolation, size_t capacity,
                   sn_arena *arena) {
    *keys = (sn_keys){.curve = *like, .width = sn_curve_width(like)};
    keys->curve.interpolation = interpolation;
    keys->curve.key_count = 0;
    keys->curve.value_count = 0;
    keys->stride = keys->width * (sn_curve_is_cubic(&keys->curve) ? 3 : 1);
    keys->curve.times = keys->times = SN_TAKE(arena, float, capacity);
    keys->curve.values = keys->values = sn_arena_take(arena, capacity, keys->stride * sizeof(float));
    return keys->times && keys->values;
}

float *sn_keys_add(sn_keys *keys, double time) {
    float *key = keys->values + keys->curve.value_count;
    keys->times[keys->curve.key_count++] = (float)time;
    keys->curve.value_count += keys->stride;
    return sn_curve_is_cubic(&keys->curve) ? key + keys->width : key;
}

float *sn_keys_copy(sn_keys *keys, double time, const sinew_curve_desc *from, int key) {
    memcpy(keys->values + keys->curve.value_count, from->values + (size_t)key * keys->stride,
           keys->stride * sizeof(float));
    return sn_keys_add(keys, time);
}

float *sn_keys_split(sn_keys *keys, double time, const sinew_curve_desc *from, double at) {
    float *value = sn_keys_add(keys, time);
    float *slope = sn_curve_is_cubic(&keys->curve) ? value + keys->width : NULL;
    sample(from, at, SN_AFTER, value, slope);
    if (slope)
        memcpy(value - keys->width, slope, keys->width * sizeof *slope);
    return value;
}

void sn_curve_cut(sinew_curve_desc *curve, double from, double to, sn_arena *arena) {
    const int first = sn_curve_segment(curve, from, SN_AFTER);
    const int last = sn_curve_segment(curve, to, SN_AFTER);
    sn_keys keys;
    if (!sn_keys_begin(&keys, curve, curve->interpolation, (size_t)(last - first) + 2, arena))
        return;
    /* A curve that starts inside the part holds its first key until then, as it did before. */
    if (first >= 0 || last < 0)
        sn_keys_split(&keys, 0, curve, from);
    for (int key = first + 1; key <= last; key++)
        sn_keys_copy(&keys, curve->times[key] - from, curve, key);
    if (last >= 0 && last + 1 < curve->key_count && fmax(curve->times[last], from) < to && !sn_curve_is_step(curve))
        sn_keys_split(&keys, to - from, curve, to);
    *curve = keys.curve;
}

sinew_curve_desc sn_curve_single_target(const sinew_curve_desc *all, size_t target, sn_arena *arena) {
    const size_t width = sn_curve_width(all);
    sinew_curve_desc curve = *all;
    curve.channel = SINEW_CHANNEL_WEIGHT;
    curve.target = (int)target;
    curve.value_count /= width;
    float *values = SN_TAKE(arena, float, curve.value_count);
    for (size_t i = 0; values && i < curve.value_count; i++)
        values[i] = all->values[i * width + target];
    curve.values = values;
    return curve;
}
