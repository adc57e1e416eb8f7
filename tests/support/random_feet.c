#include "support/random_feet.h"

#include <math.h>

static float amount(dice *d, double low, double high) {
    static const float odd[] = {0, 0, 1, 1e-30F, 1e9F, 1e30F, -1, NAN};
    return roll(d, 64) ? (float)roll_between(d, low, high) : odd[roll(d, 8)];
}

static sinew_status declare(sinew_animator *animator, dice *d) {
    const sinew_rig *rig = sinew_animator_pose(animator)->rig;
    sinew_leg_desc legs[SINEW_MAX_LEGS];
    sinew_feet_desc desc = {sizeof desc, .legs = legs, .leg_count = 1 + roll(d, roll(d, 4) ? 2 : SINEW_MAX_LEGS)};
    for (int i = 0; i < desc.leg_count; i++) {
        legs[i] = (sinew_leg_desc){sizeof *legs, .foot = sinew_rig_node(rig, roll(d, sinew_rig_node_count(rig)))->name};
        legs[i].knee = roll(d, 4) ? NULL : sinew_rig_node(rig, roll(d, sinew_rig_node_count(rig)))->name;
    }
    float *const sizes[] = {&desc.reach, &desc.max_slope, &desc.max_hold, &desc.ankle_height,
                            &desc.heel,  &desc.ball,      &desc.toe};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        *sizes[i] = roll(d, 2) ? 0 : amount(d, 0, 1.3);
    desc.slide = !roll(d, 4);
    return sinew_animator_add_feet(animator, &desc, NULL);
}

static void cast(void *user, const sinew_ground_ray *ray, sinew_ground_hit *hit) {
    const float share = amount(user, 0, 1);
    for (int k = 0; k < 3; k++) {
        hit->point[k] = ray->from[k] + share * (ray->to[k] - ray->from[k]);
        hit->normal[k] = amount(user, k == 1 ? -0.2 : -1, 1);
    }
}

sinew_status random_feet_call(sinew_animator *animator, dice *d) {
    if (!sinew_feet_count(animator) || !roll(d, 8))
        return declare(animator, d);
    if (roll(d, 2))
        return sinew_feet_find_ground(animator, cast, d, NULL);
    const float value = amount(d, -0.5, 1.5);
    sinew_footprint footprint;
    return roll(d, 2) ? sinew_feet_set_weight(animator, value, amount(d, 0, 0.1), NULL)
                      : sinew_feet_footprint(animator, roll(d, SINEW_MAX_LEGS) - 1, &footprint, NULL);
}
