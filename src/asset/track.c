#include "asset/track.h"

#include "base/rest.h"
#include "base/vector.h"

SN_INLINE void read_key(const sn_track *track, int key, int part, int channel, float *out) {
    const int width = sn_channel_width(channel);
    float value[4];
    for (int k = 0; k < width; k++)
        value[k] = sn_track_value(track, key, part, k);
    if (channel == SN_ROTATION && track->interpolation != SINEW_INTERPOLATION_CUBIC_SPLINE) {
        /* Most keys are as near to unit length as floats come, and binding a clip again must not move them. */
        const sn_quat q = sn_quat_load(value);
        if (fabs(sn_quat_dot(q, q) - 1) > 2e-7)
            sn_quat_store(value, sn_quat_normalize(q));
    }
    for (int k = 0; k < width; k++)
        out[k] = sn_snap(value[k], channel);
}

/* Loading a model calls this for every key, so each width has its own copy. */
void sn_track_read(const sn_track *track, int key, int part, float *out) {
    if (track->channel == SN_ROTATION)
        read_key(track, key, part, SN_ROTATION, out);
    else if (track->channel == SN_VALUE)
        read_key(track, key, part, SN_VALUE, out);
    else
        read_key(track, key, part, SN_TRANSLATION, out);
}

int sn_track_key(const sn_track *track, double time) {
    int low = 0;
    for (int high = track->key_count - 1; low < high;) {
        const int middle = high - (high - low) / 2;
        if (sn_track_time(track, middle) <= time)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

void sn_track_sample(const sn_track *track, double time, float *out) {
    const int key = sn_track_key(track, time);
    const double start = sn_track_time(track, key);
    sn_track_read(track, key, SN_KEY_VALUE, out);
    if (key + 1 < track->key_count && time > start && track->interpolation != SINEW_INTERPOLATION_STEP) {
        const double span = sn_track_time(track, key + 1) - start;
        const double t = (time - start) / span;
        float next[4];
        sn_track_read(track, key + 1, SN_KEY_VALUE, next);
        if (track->channel == SN_ROTATION && track->interpolation == SINEW_INTERPOLATION_LINEAR) {
            sn_quat_store(out, sn_quat_slerp(sn_quat_load(out), sn_quat_load(next), t));
            return;
        }
        const bool cubic = track->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
        for (int k = 0; k < sn_channel_width(track->channel); k++) {
            double value = out[k] + ((double)next[k] - out[k]) * (cubic ? t * t * (3 - 2 * t) : t);
            if (cubic)
                value += span * t * (1 - t) *
                         ((1 - t) * sn_track_value(track, key, SN_OUT_TANGENT, k) -
                          t * sn_track_value(track, key + 1, SN_IN_TANGENT, k));
            out[k] = (float)value;
        }
    }
    if (track->channel == SN_ROTATION && track->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE)
        sn_quat_store(out, sn_quat_normalize(sn_quat_load(out)));
}

static uint64_t fold(uint64_t hash, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return hash * 33 + bits;
}

uint64_t sn_track_hash(const sn_track *track) {
    const int tangents = track->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
    uint64_t words[4] = {(uint64_t)track->channel, (uint64_t)track->index, (uint64_t)track->interpolation, 0};
    for (int key = 0; key < track->key_count; key++) {
        uint64_t hash = fold(0, sn_track_time(track, key));
        for (int part = SN_KEY_VALUE - tangents; part <= SN_KEY_VALUE + tangents; part++)
            for (int k = 0; k < sn_channel_width(track->channel); k++)
                hash = fold(hash, sn_track_value(track, key, part, k));
        words[3] = words[3] * 0x9e3779b97f4a7c15U + hash;
    }
    return sn_hash(0, words, sizeof words);
}

bool sn_tracks_share_times(const sn_track *a, const sn_track *b) {
    if (a->key_count != b->key_count)
        return false;
    if (a->times == b->times && a->time_stride == b->time_stride)
        return true;
    for (int key = 0; key < a->key_count; key++)
        if (sn_track_time(a, key) != sn_track_time(b, key))
            return false;
    return true;
}

static bool stays_put(const sn_track *track, const float *first, sn_noise noise) {
    const int width = sn_channel_width(track->channel);
    const bool cubic = track->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE;
    const float zero[4] = {0};
    for (int key = 1; key < track->key_count; key++) {
        float value[4];
        sn_track_read(track, key, SN_KEY_VALUE, value);
        if (!sn_is_near(value, first, 1, width, noise) &&
            !(track->channel == SN_ROTATION && !cubic && sn_is_near(value, first, -1, width, noise)))
            return false;
        const float span = sn_track_time(track, key) - sn_track_time(track, key - 1);
        for (int side = 0; cubic && side < 2; side++) {
            sn_track_read(track, key - side, side ? SN_OUT_TANGENT : SN_IN_TANGENT, value);
            if (!sn_is_near(zero, value, span, width, noise))
                return false;
        }
    }
    return true;
}

sn_motion sn_track_motion(const sn_track *track, const sinew_rig *rig) {
    float first[4] = {0};
    sn_track_read(track, 0, SN_KEY_VALUE, first);
    const sinew_transform *rest = rig->nodes[track->index].rest;
    const float largest = fmaxf(fmaxf(fabsf(first[0]), fabsf(first[1])), fmaxf(fabsf(first[2]), fabsf(first[3])));
    const float size = track->channel == SN_TRANSLATION ? 1e-6F * largest + 3e-7F * fminf(rig->reach, 1)
                       : track->channel == SN_ROTATION  ? 5e-7F * largest
                                                        : 2e-6F * largest;
    const sn_noise noise = {size, false};
    if (!stays_put(track, first, noise))
        return SN_MOVING;
    const float *at_rest = sn_transform_part(rest, (sinew_channel)track->channel);
    return sn_key_is_near(first, at_rest, track->channel == SN_ROTATION, noise) ? SN_AT_REST : SN_CONSTANT;
}
