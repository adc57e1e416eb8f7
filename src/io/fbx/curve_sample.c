/* A curve's value at any time: at its keys, between them, and beyond them. */
#include "io/fbx/curve.h"

enum {
    HALVINGS = 32 /* to find a Bezier's parameter */
};

/* Remembers where the last instant was, as the next is mostly in the same segment or the one after. */
typedef struct sampler {
    const sn_fbx_curve *curve;
    int key;
    int shaped; /* the key that `handles` are for, or -1 */
    sn_fbx_handle handles[2];
} sampler;

/* Moves to the last key at or before `tick`, or to the first. */
static void seek_key(sampler *self, double tick) {
    const double *times = self->curve->times;
    int low = times[self->key] <= tick ? self->key : 0;
    int high = self->curve->key_count - 1;
    if (low + 2 <= high && times[low + 2] > tick)
        high = low + 1;
    while (low < high) {
        const int middle = high - (high - low) / 2;
        if (times[middle] <= tick)
            low = middle;
        else
            high = middle - 1;
    }
    self->key = low;
}

static double bezier(double start, double first, double second, double end, double t) {
    const double s = 1 - t;
    return s * s * (s * start + 3 * t * first) + t * t * (3 * s * second + t * end);
}

/* Where weighted handles bend time, the parameter at which `share` of the segment has passed. */
static double bezier_parameter(const sn_fbx_handle *handles, double share) {
    if (handles[0].weight == 1.0 / 3 && handles[1].weight == 1.0 / 3)
        return share;
    double t = 0.5;
    double step = 0.25;
    for (int i = 0; i < HALVINGS; i++) {
        t += bezier(0, handles[0].weight, 1 - handles[1].weight, 1, t) < share ? step : -step;
        step /= 2;
    }
    return t;
}

static double between_keys(sampler *self, double tick) {
    const sn_fbx_curve *curve = self->curve;
    const int key = self->key;
    const double start = curve->values[key];
    const double end = curve->values[key + 1];
    const double span = curve->times[key + 1] - curve->times[key];
    const double share = (tick - curve->times[key]) / span;
    const sn_fbx_segment segment = sn_fbx_segment_at(curve, key);
    if (segment != SN_FBX_CUBIC)
        return segment == SN_FBX_LINEAR ? start + (end - start) * share : segment == SN_FBX_HOLD ? start : end;
    if (self->shaped != key)
        sn_fbx_handles(curve, key, self->handles);
    self->shaped = key;
    const sn_fbx_handle *handles = self->handles;
    const double seconds = span / curve->ticks_a_second;
    return bezier(start, start + handles[0].slope * handles[0].weight * seconds,
                  end - handles[1].slope * handles[1].weight * seconds, end, bezier_parameter(handles, share));
}

static double beside_key(const sn_fbx_curve *curve, int key, int side) {
    if (side > 0)
        return curve->values[key + (key + 1 < curve->key_count && sn_fbx_segment_at(curve, key) == SN_FBX_HOLD_NEXT)];
    /* Keys at the same time make a jump too. */
    const double earliest = curve->times[key] - curve->snap;
    while (key && curve->times[key - 1] >= earliest)
        key--;
    return curve->values[key - (key && sn_fbx_segment_at(curve, key - 1) == SN_FBX_HOLD)];
}

static double within_keys(sampler *self, sn_fbx_instant instant) {
    const sn_fbx_curve *curve = self->curve;
    seek_key(self, instant.tick + curve->snap);
    const double past = instant.tick - curve->times[self->key];
    if (fabs(past) <= curve->snap && instant.side)
        return beside_key(curve, self->key, instant.side);
    if (past <= curve->snap || self->key + 1 == curve->key_count)
        return curve->values[self->key];
    return between_keys(self, instant.tick);
}

/* In units a tick, at the first key or the last. */
static double end_slope(const sn_fbx_curve *curve, bool last) {
    const int key = last ? curve->key_count - 2 : 0;
    if (curve->times[key + 1] <= curve->times[key])
        return 0;
    sn_fbx_handle handles[2];
    sn_fbx_handles(curve, key, handles);
    return handles[last].slope / curve->ticks_a_second;
}

static double beyond_keys(sampler *self, double tick, bool after) {
    const sn_fbx_curve *curve = self->curve;
    const sn_fbx_beyond beyond = after ? curve->after : curve->before;
    const int last = curve->key_count - 1;
    const int near = after ? last : 0;
    const double period = curve->times[last] - curve->times[0];
    if (beyond.mode == 'K')
        return curve->values[near] + end_slope(curve, after) * (tick - curve->times[near]);
    if (beyond.mode == 'C' || period <= curve->snap)
        return curve->values[near];

    /* Each cycle runs away from the keys: forwards after them and backwards before, unless it is mirrored. */
    const double distance = fabs(tick - curve->times[near]);
    const double cycle = SN_MIN(floor((distance + curve->snap) / period), beyond.cycles - 1);
    const double into = sn_clamp(distance - cycle * period, 0, period);
    const bool forwards = after != (beyond.mode == 'M' && fmod(cycle, 2) == 0);
    const double value =
        within_keys(self, (sn_fbx_instant){forwards ? curve->times[0] + into : curve->times[last] - into, 0});
    const double gain = (double)curve->values[near] - curve->values[last - near];
    return beyond.mode == 'A' ? value + gain * (cycle + 1) : value;
}

void sn_fbx_sample(const sn_fbx_curve *curve, const sn_fbx_instant *instants, int count, double *out, int stride) {
    if (!curve->moves) {
        for (int i = 0; i < count; i++, out += stride)
            *out = curve->values[0];
        return;
    }
    sampler self = {.curve = curve, .shaped = -1};
    const int last = curve->key_count - 1;
    for (int i = 0; i < count; i++, out += stride) {
        const double tick = instants[i].tick;
        /* A baked curve has its next key at each instant. */
        const int next = self.key + 1;
        if (next < last && fabs(curve->times[next] - tick) <= curve->snap && !instants[i].side &&
            curve->times[next + 1] > tick + curve->snap)
            *out = curve->values[++self.key];
        else if (tick < curve->times[0] - curve->snap || tick > curve->times[last] + curve->snap)
            *out = beyond_keys(&self, tick, tick > curve->times[0]);
        else
            *out = within_keys(&self, instants[i]);
    }
}
