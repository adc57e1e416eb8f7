/*
 * Whether a transform's curve leaves its rest value. Exporters write noise of about a millionth on those that do not.
 *
 * Version 1 snapshots hash what these decide, so their arithmetic and tolerance must stay bit for bit as they are.
 * tests/release pins them.
 */
#ifndef SINEW_BASE_REST_H
#define SINEW_BASE_REST_H

#include "base/compiler.h"

#include <sinew/clip.h>

#include <math.h>

typedef struct sn_noise {
    float size;
    bool relative; /* to each wanted component that is larger than 1 */
} sn_noise;

/* Whether each component is within the noise of `factor` times the wanted one. */
static inline bool sn_is_near(const float *value, const float *wanted, float factor, int width, sn_noise noise) {
    for (int k = 0; k < width; k++)
        if (!(fabsf(value[k] - factor * wanted[k]) <= noise.size * (noise.relative ? SN_MAX(1, fabsf(wanted[k])) : 1)))
            return false;
    return true;
}

/* The same for a key's value, where a rotation and its negative are one. */
static inline bool sn_key_is_near(const float *value, const float *wanted, bool rotation, sn_noise noise) {
    return sn_is_near(value, wanted, 1, rotation ? 4 : 3, noise) ||
           (rotation && sn_is_near(value, wanted, -1, 4, noise));
}

/* The part of a transform that a curve on a translation, rotation or scale replaces. */
static inline const float *sn_transform_part(const sinew_transform *transform, sinew_channel channel) {
    return channel == SINEW_CHANNEL_ROTATION ? transform->rotation
           : channel == SINEW_CHANNEL_SCALE  ? transform->scale
                                             : transform->translation;
}

static inline bool sn_curve_stays_at(const sinew_curve_desc *curve, const sinew_transform *rest) {
    const sn_noise noise = {1e-6F, true};
    const bool rotation = curve->channel == SINEW_CHANNEL_ROTATION;
    const int width = rotation ? 4 : 3;
    const float *wanted = sn_transform_part(rest, curve->channel);
    for (size_t i = 0; i < curve->value_count / (size_t)width; i++) {
        const float *value = curve->values + i * (size_t)width;
        const bool tangent = curve->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE && i % 3 != 1;
        if (!(tangent ? sn_is_near(value, wanted, 0, width, noise) : sn_key_is_near(value, wanted, rotation, noise)))
            return false;
    }
    return true;
}

#endif
