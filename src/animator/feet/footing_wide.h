/* Where each foot belongs. */
#ifndef SINEW_ANIMATOR_FEET_FOOTING_WIDE_H
#define SINEW_ANIMATOR_FEET_FOOTING_WIDE_H

#include "animator/feet/body_wide.h"

/* In lengths of a leg. */
#define LOW_LIFT 0.05F    /* a foot this low may be planted, and at twice this it is not */
#define SLOW_SPEED 0.5F   /* a second: likewise for its speed, with SLOW_SHARE of the body's */
#define DEEPEST_DIP 0.04F /* an ankle that is animated too low, as blends are, is raised by this much at most */
#define LEAST_DROP 0.3F   /* from a hip to its ankle, which a foot keeps when it rises for a step ahead */

#define SLOW_SHARE 0.4F
#define CLIMB_COUNTS 3.0F /* times over in that speed: a foot that rises or falls is under way */
#define MOST_TWIST 0.6F   /* radians */
#define LOOK_AHEAD 0.1F   /* seconds */

/* Rates, for each second. */
#define FOOT_RATE 45.0F
#define HURRY 1.5F /* the share of that which is added for a foot that has run into a step */
#define TILT_RATE 20.0F
#define RELEASE_RATE 10.0F

/* A foot in this pose, as in sn_foot_memory. */
typedef struct foot {
    xz print, facing, hold, gradient;
    wide twist, level, rate, lift, grip;
    xz lead, ahead; /* how far it will have gone by the next pose, and how much further it is looking */
    wide lowest;    /* as in a slice */
} foot;

/* What a ray met, in model space. */
typedef struct contact {
    wide met; /* above 0 if it did */
    xyz point;
    xz gradient;
} contact;

/* 1 up to a share of 1, and smoothly down to 0 at 2. */
SN_INLINE wide below(wide value, wide per_limit) {
    const wide t = within(wide_nmadd(value, per_limit, wide_splat(2)), 0, 1);
    return wide_mul(wide_mul(t, t), wide_nmadd(t, wide_splat(2), wide_splat(3)));
}

SN_INLINE contact contact_of(const sn_feet *feet, const character *self, const hit *found) {
    const xyz point = xyz_against(self->from_world, xyz_sub(found->point, self->cue.position));
    const xyz normal = xyz_against(self->now.axes, found->normal);
    const wide upright = wide_max(normal.y, times(xz_length(xz_of(normal)), 1 / feet->max_gradient));
    /* The character may have moved on since the ray was aimed, and so its reach has a margin. */
    const wide met = wide_min(wide_sub(wide_splat(1.25F * feet->reach), magnitude(point.y)), normal.y);
    return (contact){met, point, xz_scale(xz_of(normal), over(wide_splat(-1), upright))};
}

/* The height at a place of the plane through a point. */
SN_INLINE wide height_at(xyz point, xz gradient, xz place) {
    return wide_add(point.y, xz_dot(gradient, xz_sub(place, xz_of(point))));
}

/*
 * The footprint stays where it is while the foot rolls on its heel or its ball, so whatever moves it is sliding.
 * Returns how far the ankle has dipped.
 */
SN_INLINE wide read_sole(const sn_feet *feet, const slice *legs, foot *own) {
    const int first = legs->first;
    xyz axes[3];
    find_axes(rotor_after(legs->foot->turn, (rotor){xyz_load(feet->sole, first), wide_load(feet->sole[3] + first)}),
              axes);
    const xyz up = axes[1];
    const xyz forward = axes[2];
    /* From the sole's sideways axis, which pitching leaves alone. */
    own->facing = (xz){negated(axes[0].z), axes[0].x};

    const wide heel = wide_load(feet->heel + first);
    const wide ball = wide_load(feet->ball + first);
    const xyz under = xyz_along(legs->foot->origin, up, negated(wide_load(feet->ankle_height + first)));
    own->lift =
        wide_max(wide_min(wide_madd(ball, forward.y, under.y), wide_nmadd(heel, forward.y, under.y)), wide_splat(0));
    const wide flattening = wide_mul(wide_add(heel, ball), wide_sub(wide_splat(1), magnitude(up.y)));
    own->print = xz_along(xz_along(xz_of(under), xz_of(forward), ball), own->facing,
                          wide_select(is_set(forward.y), flattening, wide_splat(0)));
    return within(negated(under.y), 0, DEEPEST_DIP * feet->size);
}

/* Tilts the sole, and gives the height at the footprint of the lowest such plane that clears the heel and the toe. */
SN_INLINE wide find_underfoot(const character *self, const slice *legs, const contact *heel, const contact *toe,
                              foot *own) {
    const wide_mask at_heel = is_set(heel->met);
    const wide_mask at_toe = is_set(toe->met);
    const xz level = {wide_splat(0), wide_splat(0)};
    const xz behind = xz_select(at_heel, heel->gradient, xz_select(at_toe, toe->gradient, level));
    const xz goal = xz_scale(xz_add(behind, xz_select(at_toe, toe->gradient, behind)), wide_splat(0.5F));
    const xz gap = xz_sub(carried_direction(self, legs->was.gradient), goal);
    const wide kept = wide_select(wide_less(xz_dot(gap, gap), wide_splat(SN_NEGLIGIBLE)), wide_splat(0),
                                  decay(times(self->cue.seconds, TILT_RATE)));
    own->gradient = xz_select(self->fresh, goal, xz_along(goal, gap, kept));
    const wide by_toe = height_at(toe->point, own->gradient, own->print);
    const wide height = wide_select(at_heel, height_at(heel->point, own->gradient, own->print),
                                    wide_select(at_toe, by_toe, wide_splat(0)));
    return wide_select(at_toe, wide_max(height, by_toe), height);
}

/* As far as it grips, a foot's hold takes up its sliding. As far as it does not, the hold dies away. */
SN_INLINE void hold_foot(const sn_feet *feet, const character *self, const slice *legs, xz held, xz slip, foot *own) {
    const wide release = times(self->cue.seconds, RELEASE_RATE);
    const wide kept = decay(wide_nmadd(own->grip, release, release));
    const xz hold = xz_along(xz_scale(slip, negated(own->grip)), held, kept);
    const wide length = xz_length(hold);
    const wide share = wide_min(wide_div(wide_splat(feet->max_hold), length), wide_splat(1));
    own->hold = xz_scale(hold, wide_select(wide_less(length, wide_splat(SN_NEGLIGIBLE)), wide_splat(0), share));
    const float most = feet->max_hold > 0 ? MOST_TWIST : 0;
    const wide swivel = xz_cross(carried_direction(self, legs->was.facing), own->facing);
    own->twist = flushed(within(wide_nmadd(swivel, own->grip, wide_mul(legs->was.twist, kept)), -most, most));
}

/* A foot that trails will at least catch up with its hip, and a fast one will go on for a while. */
SN_INLINE void look_ahead(const sn_feet *feet, const character *self, const slice *legs, xz slip, foot *own) {
    own->lead = xz_scale(slip, wide_sub(wide_splat(1), own->grip));
    const wide distance = xz_length(slip);
    const wide onward =
        times(wide_max(wide_sub(wide_mul(distance, self->per_second), self->pace), wide_splat(0)), LOOK_AHEAD);
    const xz way =
        xz_scale(self->travel, wide_div(self->per_second, wide_max(self->pace, wide_splat(SLOW_SPEED * feet->size))));
    const wide behind =
        wide_madd(self->pace, wide_splat(LOOK_AHEAD), xz_dot(xz_sub(xz_of(legs->hip->origin), own->print), way));
    own->ahead = xz_select(wide_less(onward, behind), xz_scale(way, behind), xz_scale(slip, over(onward, distance)));
}

/* A swinging foot rises for a step that lies ahead, and the body sinks for one that goes down. Returns its goal. */
SN_INLINE wide heed_step(const sn_feet *feet, const character *self, const slice *legs, const contact *ahead, wide goal,
                         foot *own) {
    const wide_mask heeded = is_set(wide_min(wide_sub(wide_splat(0.5F), own->grip), ahead->met));
    /* By both planes, so that a mere change of slope is no step. */
    const xz place = xz_add(own->print, own->hold);
    const wide by_own = height_at(ahead->point, ahead->gradient, place);
    const wide by_sole = height_at(ahead->point, own->gradient, place);
    const wide highest = wide_add(wide_sub(legs->hip->origin.y, legs->foot->origin.y),
                                  wide_sub(self->stood, wide_splat(LEAST_DROP * feet->size)));
    own->lowest = wide_select(heeded, wide_min(goal, wide_add(wide_max(by_own, by_sole), own->lift)), goal);
    return wide_select(heeded, wide_max(goal, wide_min(wide_min(by_own, by_sole), highest)), goal);
}

/* Holds the foot, and moves its level on from the last pose's as a spring. */
SN_INLINE void follow_ground(const sn_feet *feet, const character *self, const slice *legs, const contact *ahead,
                             foot *own) {
    const foot_memory *was = &legs->was;
    const xyz last = carried_point(self, xyz_at(was->print, was->level));
    const xz held = carried_direction(self, was->hold);
    const xz slip = xz_sub(own->print, xz_of(last));
    const wide unrest = xyz_length(xyz_at(slip, times(wide_sub(own->lift, was->lift), CLIMB_COUNTS)));
    const wide slow = wide_madd(self->pace, wide_splat(SLOW_SHARE), wide_splat(SLOW_SPEED * feet->size));
    own->grip = wide_mul(own->grip, below(unrest, wide_div(self->per_second, slow)));
    hold_foot(feet, self, legs, held, slip, own);
    look_ahead(feet, self, legs, slip, own);

    const wide climb = xz_dot(own->gradient, own->hold);
    const wide underfoot = wide_add(own->level, climb);
    const wide goal = heed_step(feet, self, legs, ahead, underfoot, own);
    /* With no ground to stay on, it goes where the character goes. */
    const wide stood =
        wide_select(is_set(legs->grounded),
                    wide_add(wide_add(last.y, xz_dot(own->gradient, xz_sub(slip, held))), climb), was->level);
    const wide buried =
        within(times(wide_sub(wide_sub(underfoot, stood), own->lift), 1 / (LOW_LIFT * feet->size)), 0, HURRY);
    const wide rate = wide_madd(buried, wide_splat(FOOT_RATE), wide_splat(FOOT_RATE));
    const spring moved = spring_on((spring){wide_sub(stood, goal), was->rate}, rate, self->cue.seconds);
    own->level = wide_add(goal, moved.gap);
    own->rate = moved.speed;
    own->lowest = wide_min(own->lowest, own->level);
}

/* Takes back what following did, for a foot that had no last pose to follow from. */
SN_INLINE void start_afresh(wide_mask fresh, wide level, wide grip, foot *own) {
    const wide zero = wide_splat(0);
    const xz none = {zero, zero};
    own->hold = xz_select(fresh, none, own->hold);
    own->lead = xz_select(fresh, none, own->lead);
    own->ahead = xz_select(fresh, none, own->ahead);
    own->twist = wide_select(fresh, zero, own->twist);
    own->rate = wide_select(fresh, zero, own->rate);
    own->level = wide_select(fresh, level, own->level);
    own->lowest = wide_select(fresh, level, own->lowest);
    own->grip = wide_select(fresh, grip, own->grip);
}

SN_INLINE void aim_through(const sn_feet *feet, const character *self, xz spot, xyz ray[2]) {
    const xyz *axes = self->now.axes;
    const xyz middle = xyz_along(xyz_along(self->cue.position, axes[0], spot.x), axes[2], spot.z);
    const xyz up = xyz_scale(axes[1], wide_splat(feet->reach));
    put_xyz(&ray[0], xyz_add(middle, up));
    put_xyz(&ray[1], xyz_sub(middle, up));
}

/* Only the end that goes first is put where it will be: the other may not have left its edge yet. */
SN_INLINE void aim_rays(const sn_feet *feet, const character *self, slice *legs) {
    const foot_memory *own = &legs->now;
    const wide cosine = wide_nmadd(times(own->twist, 0.5F), own->twist, wide_splat(1));
    const xz facing = xz_along(xz_scale(own->facing, cosine), (xz){own->facing.z, negated(own->facing.x)}, own->twist);
    const xz middle = xz_along(xz_add(own->print, own->hold), facing, negated(wide_load(feet->ball + legs->first)));
    const xz heel = xz_along(middle, facing, negated(wide_load(feet->heel + legs->first)));
    const xz toe = xz_along(middle, facing, wide_load(feet->toe + legs->first));
    const wide_mask backwards = wide_less(xz_dot(legs->ahead, facing), wide_splat(0));
    const xz first = xz_add(xz_select(backwards, heel, toe), legs->lead);
    aim_through(feet, self, xz_select(backwards, first, heel), legs->report.rays[0]);
    aim_through(feet, self, xz_select(backwards, toe, first), legs->report.rays[1]);
    aim_through(feet, self, xz_add(first, legs->ahead), legs->report.rays[2]);
}

SN_INLINE void remember(const foot *own, slice *legs) {
    foot_memory *now = &legs->now;
    now->print = own->print;
    now->facing = own->facing;
    now->hold = own->hold;
    now->twist = own->twist;
    now->lift = own->lift;
    now->level = own->level;
    now->rate = own->rate;
    now->gradient = own->gradient;
    legs->lead = own->lead;
    legs->ahead = own->ahead;
    legs->report.grip = own->grip;
    legs->report.unused = wide_splat(0);
}

SN_INLINE void find_footing(const sn_feet *feet, const character *self, slice *legs) {
    foot own;
    const wide dip = read_sole(feet, legs, &own);
    const contact heel = contact_of(feet, self, &legs->hits[0]);
    const contact toe = contact_of(feet, self, &legs->hits[1]);
    const contact ahead = contact_of(feet, self, &legs->hits[2]);
    legs->grounded = wide_max(wide_max(heel.met, toe.met), wide_splat(0));
    const wide level = own.level = find_underfoot(self, legs, &heel, &toe, &own);
    const wide grip = own.grip = below(own.lift, wide_splat(1 / (LOW_LIFT * feet->size)));
    follow_ground(feet, self, legs, &ahead, &own);
    if (SN_UNLIKELY(wide_any(self->fresh)))
        start_afresh(self->fresh, level, grip, &own);
    remember(&own, legs);
    legs->lowest = own.lowest;

    /* The foot turns as one piece about its footprint, so that on any slope it rolls as it was animated. */
    const wide half = times(own.twist, 0.5F);
    legs->turn = rotor_onto(own.gradient, wide_madd(wide_mul(half, half), times(half, 1.0F / 3), half));
    const xyz arm = xyz_sub(legs->foot->origin, xyz_at(own.print, own.lift));
    legs->move = xyz_add(xyz_sub(turned(legs->turn, arm), arm), xyz_at(own.hold, wide_add(own.level, dip)));
}

#endif
