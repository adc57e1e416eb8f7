#include "io/fbx/transform.h"

#include <float.h>

#define RADIANS_A_DEGREE (SN_PI / 180)

/* The axes in the order of turning, and whether that order is right-handed. */
static const struct {
    int first, second, third;
    double hand;
} orders[] = {{0, 1, 2, 1}, {0, 2, 1, -1}, {1, 2, 0, 1}, {1, 0, 2, -1}, {2, 0, 1, 1}, {2, 1, 0, -1}};

/*
 * The sine and cosine of half an angle, within 1e-11. The C library's took a sixth of the time to load motion capture.
 * Whole half turns come off exactly, and leave at most 45 degrees for Taylor's series.
 */
static inline void half_angle(double degrees, double *sine, double *cosine) {
    if (!(fabs(degrees) < 1e9))
        degrees = fabs(degrees) <= DBL_MAX ? fmod(degrees, 720) : 0;
    const int half_turns = (int)(degrees * (1.0 / 180) + copysign(0.5, degrees));
    const double x = (degrees - 180.0 * half_turns) * (RADIANS_A_DEGREE / 2);
    const double xx = x * x;
    const double s =
        x + x * xx * (-1.0 / 6 + xx * (1.0 / 120 + xx * (-1.0 / 5040 + xx * (1.0 / 362880 - xx * (1.0 / 39916800)))));
    const double c =
        1 + xx * (-0.5 + xx * (1.0 / 24 + xx * (-1.0 / 720 +
                                                xx * (1.0 / 40320 + xx * (-1.0 / 3628800 + xx * (1.0 / 479001600))))));
    const double sign = half_turns & 2 ? -1 : 1;
    *sine = sign * (half_turns & 1 ? c : s);
    *cosine = sign * (half_turns & 1 ? -s : c);
}

sn_quat sn_fbx_from_euler(sn_vec3 degrees, int order) {
    const double angles[3] = {degrees.x, degrees.y, degrees.z};
    double sines[3];
    double cosines[3];
    for (int axis = 0; axis < 3; axis++)
        half_angle(angles[axis], &sines[axis], &cosines[axis]);
    const int i = orders[order].first;
    const int j = orders[order].second;
    const int k = orders[order].third;
    const double hand = orders[order].hand;
    double v[3];
    v[i] = sines[i] * cosines[j] * cosines[k] - hand * cosines[i] * sines[j] * sines[k];
    v[j] = cosines[i] * sines[j] * cosines[k] + hand * sines[i] * cosines[j] * sines[k];
    v[k] = cosines[i] * cosines[j] * sines[k] - hand * sines[i] * sines[j] * cosines[k];
    return (sn_quat){{v[0], v[1], v[2]}, cosines[i] * cosines[j] * cosines[k] + hand * sines[i] * sines[j] * sines[k]};
}

/* Sums and differences of the components above give the half sum and half difference of the outer angles. */
sn_vec3 sn_fbx_to_euler(sn_quat rotation, int order) {
    const double v[3] = {rotation.v.x, rotation.v.y, rotation.v.z};
    const double hand = orders[order].hand;
    const double first = v[orders[order].first];
    const double second = hand * v[orders[order].second];
    const double third = v[orders[order].third];
    const double sum = atan2(first + third, rotation.w - second);
    const double difference = atan2(first - third, rotation.w + second);
    const double tilt = atan2(hypot(first - third, rotation.w + second), hypot(first + third, rotation.w - second));
    double angles[3];
    angles[orders[order].first] = remainder(sum + difference, 2 * SN_PI);
    angles[orders[order].second] = hand * (2 * tilt - SN_PI / 2);
    angles[orders[order].third] = remainder(sum - difference, 2 * SN_PI);
    return sn_scale((sn_vec3){angles[0], angles[1], angles[2]}, 1 / RADIANS_A_DEGREE);
}

/* The formula is T Roff Rp (Rpre R Rpost^-1) Rp^-1 Soff Sp S Sp^-1, and this applies it to the origin. */
sn_vec3 sn_fbx_origin(const sn_vec3 terms[SN_FBX_TERMS], sn_quat rotation) {
    const sn_vec3 pivot = terms[SN_FBX_SCALING_PIVOT];
    const sn_vec3 scaled =
        sn_sub(sn_add(terms[SN_FBX_SCALING_OFFSET], pivot), sn_fbx_times(terms[SN_FBX_SCALING], pivot));
    const sn_vec3 turned = sn_rotate(rotation, sn_sub(scaled, terms[SN_FBX_ROTATION_PIVOT]));
    return sn_add(sn_add(terms[SN_FBX_TRANSLATION], terms[SN_FBX_ROTATION_OFFSET]),
                  sn_add(terms[SN_FBX_ROTATION_PIVOT], turned));
}
