/* The part of a pose that all the legs share: how the character has moved, and where its body belongs. */
#ifndef SINEW_ANIMATOR_FEET_BODY_WIDE_H
#define SINEW_ANIMATOR_FEET_BODY_WIDE_H

#include "animator/feet/space_wide.h"

/* In lengths of a leg. */
#define DEEPEST_CROUCH 0.35F /* of the body, below the mean level of its feet */
#define LONGEST_LEAP 2.0F    /* a body that goes further in one pose, besides FASTEST_SPEED, was put there */
#define FASTEST_SPEED 40.0F

/* Rates, for each second. */
#define BODY_RATE 20.0F
#define LEAN_RATE 10.0F

SN_INLINE float settled(float value) {
    return fabsf(value) < SN_NEGLIGIBLE ? 0 : value;
}

SN_INLINE float dot(const float *a, const float *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* It needs the body's x and z in the newer memory. */
SN_INLINE void find_passage(sn_feet_pose *posed, const sn_world *world) {
    const sn_feet_memory *was = posed->was;
    sn_feet_memory *now = posed->now;
    sn_feet_note_place(now, world);
    const float scale[3] = {(float)world->scale.x, (float)world->scale.y, (float)world->scale.z};
    /* The last pose's model space, by rows, in a world whose origin is where the character is now. */
    float last[3][4];
    for (int k = 0; k < 3; k++) {
        memcpy(last[k], was->axes[k], sizeof was->axes[k]);
        last[k][3] = (float)(was->position[k] - now->position[k]);
        posed->origin[k] = (float)now->position[k];
    }
    float body[3];
    for (int row = 0; row < 3; row++) {
        const float factor = 1 / (scale[row] * scale[row]);
        const float back[3] = {now->axes[0][row] * factor, now->axes[1][row] * factor, now->axes[2][row] * factor};
        float carry[4];
        SN_FOUR_WIDE
        for (int k = 0; k < 4; k++)
            carry[k] = back[0] * last[0][k] + back[1] * last[1][k] + back[2] * last[2][k];
        memcpy(posed->from_world[row], back, sizeof back);
        memcpy(posed->carry[row], carry, sizeof carry);
        body[row] = dot(carry, was->body) + carry[3];
    }
    posed->stood = body[1];
    posed->travel[0] = now->body[0] - body[0];
    posed->travel[1] = now->body[2] - body[2];
    const float seconds = posed->seconds;
    const float distance = sqrtf(posed->travel[0] * posed->travel[0] + posed->travel[1] * posed->travel[1]);
    const float leap = distance + fabsf(body[1] - was->body[1]);
    posed->fresh = !(was->known && seconds > 0 && seconds <= SN_LONGEST_PAUSE &&
                     leap < posed->feet->size * (LONGEST_LEAP + FASTEST_SPEED * seconds));
    posed->per_second = 1 / SN_MAX(seconds, 1e-5F);
    posed->pace = distance * posed->per_second;
}

SN_INLINE const float *row_of(const sn_feet_pose *posed, int row) {
    return posed->rows + row * posed->feet->stride;
}

/* Pitches a long body to the ground between its hind feet and its front ones. */
static SN_NOINLINE void find_lean(sn_feet_pose *posed) {
    const sn_feet *feet = posed->feet;
    float middle[3] = {0};
    float span[2] = {0};
    float run[2] = {0};
    float rise = 0;
    for (int i = 0; i < feet->leg_count; i++) {
        for (int k = 0; k < 3; k++)
            middle[k] += posed->hip[k][i];
        for (int k = 0; k < 2; k++) {
            span[k] += posed->hip[2 * k][i] * feet->end[i];
            run[k] += row_of(posed, SN_FOOT_PRINT + k)[i] * feet->end[i];
        }
        rise += row_of(posed, SN_FOOT_LEVEL)[i] * feet->end[i];
    }
    for (int k = 0; k < 3; k++)
        posed->middle[k] = middle[k] / (float)feet->leg_count;
    /* A body that rears up has no level direction, and so leans less. */
    const float length = fmaxf(sqrtf(span[0] * span[0] + span[1] * span[1]), 0.5F * feet->span);
    const float gradient = rise / fmaxf((run[0] * span[0] + run[1] * span[1]) / length, 0.7F * feet->span);
    float lean = (float)sn_clamp(gradient, -feet->max_gradient, feet->max_gradient);
    if (!posed->fresh)
        lean += settled((posed->was->lean - lean) * sn_feet_decay(LEAN_RATE * posed->seconds));
    posed->now->lean = lean;
    for (int k = 0; k < 2; k++)
        posed->lean[k] = span[k] * lean / length;
}

/* The body makes for the mean level of its feet, or as much lower as keeps each leg at ease. */
SN_INLINE bool raise_body(sn_feet_pose *posed, int leg_count) {
    const sn_feet *feet = posed->feet;
    const sn_feet_memory *was = posed->was;
    const float *gradients = row_of(posed, SN_FOOT_GRADIENT);
    float mean = 0;
    float climb = 0;
    float easy = INFINITY;
    float ceiling = INFINITY;
    float grounded = 0;
    float sum = 0;
    for (int i = 0; i < leg_count; i++) {
        mean += posed->level[i];
        climb += gradients[i] * posed->travel[0] + gradients[feet->stride + i] * posed->travel[1];
        easy = SN_MIN(easy, posed->easy[i]);
        ceiling = SN_MIN(ceiling, posed->ceiling[i]);
        grounded = SN_MAX(grounded, posed->grounded[i]);
        sum += posed->ceiling[i];
    }
    mean /= (float)leg_count;
    const float deepest = mean - DEEPEST_CROUCH * feet->size;
    float height = SN_MIN(SN_MAX(easy, deepest), mean);
    float rate = 0;
    if (!posed->fresh) {
        /* A critically damped spring. With no ground to stay on, the body goes where the character goes. */
        const float gap = (grounded > 0 ? posed->stood + climb / (float)leg_count : was->body[1]) - height;
        const float drift = (was->rate + BODY_RATE * gap) * posed->seconds;
        const float kept = sn_feet_decay(BODY_RATE * posed->seconds);
        height += settled((gap + drift) * kept);
        rate = settled((was->rate - BODY_RATE * drift) * kept);
    }
    ceiling = SN_MAX(ceiling, deepest);
    posed->now->body[1] = SN_MIN(height, ceiling);
    posed->now->rate = height > ceiling ? SN_MIN(rate, 0) : rate;
    return isfinite(sum + height);
}

#endif
