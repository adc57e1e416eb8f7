/* The part of a pose that all the legs share: how the character has moved, and where its body belongs. */
#ifndef SINEW_ANIMATOR_FEET_BODY_WIDE_H
#define SINEW_ANIMATOR_FEET_BODY_WIDE_H

#include "animator/feet/lanes_wide.h"

/* In lengths of a leg. */
#define DEEPEST_CROUCH 0.35F /* of the body, below the mean level of its feet */
#define LONGEST_LEAP 2.0F    /* a body that goes further in one pose, besides FASTEST_SPEED, was put there */
#define FASTEST_SPEED 40.0F

/* Rates, for each second. */
#define BODY_RATE 20.0F
#define LEAN_RATE 10.0F

/* A point of the last pose's model space, in this one's. */
SN_INLINE xyz carried_point(const character *self, xyz a) {
    return xyz_add(xyz_against(self->carry, a), self->shift);
}

SN_INLINE xz carried_direction(const character *self, xz a) {
    return (xz){xz_dot(xz_of(self->carry[0]), a), xz_dot(xz_of(self->carry[2]), a)};
}

/* `body` is where it is animated. */
SN_INLINE void find_passage(const sn_feet *feet, xyz body, character *self) {
    const cue *given = &self->cue;
    const wide scale[3] = {given->scale.x, given->scale.y, given->scale.z};
    xyz axes[3];
    find_axes(given->rotation, axes);
    for (int k = 0; k < 3; k++) {
        self->now.axes[k] = xyz_scale(axes[k], scale[k]);
        self->from_world[k] = xyz_scale(axes[k], wide_div(wide_splat(1), scale[k]));
        self->carry[k] = xyz_against(self->was.axes, self->from_world[k]);
    }
    self->shift = xyz_against(self->from_world, given->moved);
    const xyz last = carried_point(self, self->was.origin);
    self->stood = last.y;
    self->travel = xz_sub(xz_of(body), xz_of(last));
    const wide distance = xz_length(self->travel);
    const wide leap = wide_add(distance, magnitude(wide_sub(last.y, self->was.origin.y)));
    const wide longest =
        times(wide_madd(given->seconds, wide_splat(FASTEST_SPEED), wide_splat(LONGEST_LEAP)), feet->size);
    self->fresh = wide_less(wide_select(wide_less(leap, longest), given->recent, wide_splat(0)), wide_splat(1));
    self->per_second = wide_div(wide_splat(1), wide_max(given->seconds, wide_splat(1e-5F)));
    self->pace = wide_mul(distance, self->per_second);
    self->now.origin = body;
    self->now.known = wide_splat(1);
    self->now.lean = self->now.unused = wide_splat(0);
}

SN_INLINE xz xz_summed(const sn_feet *feet, xz a) {
    return (xz){summed(feet, a.x), summed(feet, a.z)};
}

/* Pitches a long body to the ground between its hind feet and its front ones. */
static SN_NOINLINE void find_lean(const sn_feet *feet, const slice *slices, int slice_count, character *self) {
    const wide zero = wide_splat(0);
    xyz middle = {zero, zero, zero};
    xz span = {zero, zero};
    xz run = {zero, zero};
    wide rise = zero;
    for (const slice *legs = slices; legs < slices + slice_count; legs++) {
        const wide end = wide_load(feet->end + legs->first);
        middle = xyz_along(middle, legs->hip->origin, wide_load(feet->share + legs->first));
        span = xz_along(span, xz_of(legs->hip->origin), end);
        run = xz_along(run, legs->now.print, end);
        rise = wide_madd(legs->now.level, end, rise);
    }
    self->middle = xyz_at(xz_summed(feet, xz_of(middle)), summed(feet, middle.y));
    span = xz_summed(feet, span);
    /* A body that rears up has no level direction, and so leans less. */
    const xz way = xz_scale(span, wide_div(wide_splat(1), wide_max(xz_length(span), wide_splat(0.5F * feet->span))));
    const wide length = wide_max(xz_dot(xz_summed(feet, run), way), wide_splat(0.7F * feet->span));
    const wide goal = within(wide_div(summed(feet, rise), length), -feet->max_gradient, feet->max_gradient);
    const wide lag = flushed(wide_mul(wide_sub(self->was.lean, goal), decay(times(self->cue.seconds, LEAN_RATE))));
    self->now.lean = wide_select(self->fresh, goal, wide_add(goal, lag));
    self->lean = xz_scale(way, self->now.lean);
}

/* What the legs ask of the body's rise. Each lane has its own leg's part, over all the slices so far. */
typedef struct demands {
    wide level;    /* the mean rise at which they are as they were animated */
    wide easy;     /* the most that leaves them at ease, also on the ground that they are heading for */
    wide ceiling;  /* the most that they can reach from */
    wide climb;    /* the mean rise of their ground, along the body's travel */
    wide grounded; /* above 0 if there is ground under any */
    wide check;    /* finite if all these are */
} demands;

SN_INLINE demands no_demands(void) {
    const wide zero = wide_splat(0);
    return (demands){zero, wide_splat(INFINITY), wide_splat(INFINITY), zero, zero, zero};
}

/* The body makes for the mean level of its feet, or as much lower as keeps each leg at ease. */
SN_INLINE void raise_body(const sn_feet *feet, const demands *asked, character *self) {
    const body_memory *was = &self->was;
    const wide mean = summed(feet, asked->level);
    const wide deepest = wide_sub(mean, wide_splat(DEEPEST_CROUCH * feet->size));
    const wide goal = wide_min(wide_max(least(feet, asked->easy), deepest), mean);
    /* With no ground to stay on, the body goes where the character goes. */
    const wide stood = wide_select(is_set(summed(feet, asked->grounded)),
                                   wide_add(self->stood, summed(feet, asked->climb)), was->origin.y);
    const spring moved =
        spring_on((spring){wide_sub(stood, goal), was->rate}, wide_splat(BODY_RATE), self->cue.seconds);
    const wide height = wide_select(self->fresh, goal, wide_add(goal, moved.gap));
    const wide rate = wide_select(self->fresh, wide_splat(0), moved.speed);
    const wide ceiling = wide_max(least(feet, asked->ceiling), deepest);
    self->now.origin.y = wide_min(height, ceiling);
    self->now.rate = wide_select(wide_less(ceiling, height), wide_min(rate, wide_splat(0)), rate);
    self->check = wide_add(asked->check, height);
}

#endif
