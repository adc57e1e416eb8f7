/* Where each foot belongs. */
#ifndef SINEW_ANIMATOR_FEET_FOOTING_WIDE_H
#define SINEW_ANIMATOR_FEET_FOOTING_WIDE_H

#include "animator/feet/space_wide.h"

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

/* A foot in this pose, as in the rows of a memory. */
typedef struct foot {
    xz print, facing, hold, gradient;
    wide twist, level, rate, lift, grip;
    xz lead, ahead; /* how far it will have gone by the next pose, and how much further it is looking */
} foot;

/* What a ray met. */
typedef struct contact {
    wide met; /* above 0 if it did */
    xyz point;
    xz gradient;
} contact;

SN_INLINE wide decay(wide x) {
    const wide high = wide_madd(x, wide_splat(SN_DECAY_CUBE), wide_splat(SN_DECAY_SQUARE));
    return wide_div(wide_splat(1), wide_madd(x, wide_madd(x, high, wide_splat(1)), wide_splat(1)));
}

/* 1 up to `limit`, and smoothly down to 0 at twice that. */
SN_INLINE wide below(wide value, float limit) {
    const wide t = within(wide_nmadd(value, wide_splat(1 / limit), wide_splat(2)), 0, 1);
    return wide_mul(wide_mul(t, t), wide_nmadd(t, wide_splat(2), wide_splat(3)));
}

SN_INLINE wide recall(const sn_feet_pose *posed, const slice *legs, int row) {
    return wide_load(posed->was->rows + row * legs->stride + legs->first);
}

SN_INLINE xz recall_xz(const sn_feet_pose *posed, const slice *legs, int row) {
    return (xz){recall(posed, legs, row), recall(posed, legs, row + 1)};
}

/* A remembered direction, in this pose's model space. */
SN_INLINE xz recall_direction(const sn_feet_pose *posed, const slice *legs, int row) {
    const xz a = recall_xz(posed, legs, row);
    return (xz){wide_madd(a.x, wide_splat(posed->carry[0][0]), times(a.z, posed->carry[0][2])),
                wide_madd(a.x, wide_splat(posed->carry[2][0]), times(a.z, posed->carry[2][2]))};
}

SN_INLINE xyz recall_print(const sn_feet_pose *posed, const slice *legs) {
    const xyz a = xyz_at(recall_xz(posed, legs, SN_FOOT_PRINT), recall(posed, legs, SN_FOOT_LEVEL));
    wide carried[3];
    for (int k = 0; k < 3; k++)
        carried[k] = wide_add(xyz_dot(xyz_splat(posed->carry[k]), a), wide_splat(posed->carry[k][3]));
    return (xyz){carried[0], carried[1], carried[2]};
}

/* Here each lane has a ray, and not a leg. */
SN_INLINE void read_hits(sn_feet_pose *posed, int leg_count) {
    const sn_feet *feet = posed->feet;
    const sn_feet_memory *place = posed->now;
    const int count = leg_count * SINEW_RAYS_PER_FOOT;
    for (int first = 0; first < count; first += WIDE) {
        const float *hits[WIDE];
        for (int lane = 0; lane < WIDE; lane++) {
            const int i = SN_MIN(first + lane, count - 1);
            hits[lane] = (const float *)&posed->hits[i % leg_count * SINEW_RAYS_PER_FOOT + i / leg_count];
        }
        wide rows[SN_HIT_FLOATS];
        wide_gather_quads(hits, 0, rows);
        wide_gather_quads(hits, 2, rows + 2);
        const xyz point = xyz_sub((xyz){rows[0], rows[1], rows[2]}, xyz_splat(posed->origin));
        const xyz normal =
            xyz_along(xyz_along(xyz_scale(xyz_splat(place->axes[0]), rows[3]), xyz_splat(place->axes[1]), rows[4]),
                      xyz_splat(place->axes[2]), rows[5]);
        for (int k = 0; k < 3; k++)
            rows[k] = xyz_dot(xyz_splat(posed->from_world[k]), point);
        const wide upright = wide_max(normal.y, times(xz_length(xz_of(normal)), 1 / feet->max_gradient));
        const xz gradient = xz_scale(xz_of(normal), over(wide_splat(-1), upright));
        rows[3] = gradient.x;
        rows[4] = gradient.z;
        /* The character may have moved on since the ray was aimed, and so its reach has a margin. */
        rows[5] = wide_min(wide_sub(wide_splat(1.25F * feet->reach), magnitude(rows[1])), normal.y);
        for (int k = 0; k < SN_HIT_FLOATS; k++)
            wide_store(posed->contacts[k] + first, rows[k]);
    }
    /* The spare lanes of the last ray's load must not be what the stack held. */
    for (int k = 0; k < SN_HIT_FLOATS; k++)
        wide_store(posed->contacts[k] + count, wide_splat(0));
}

SN_INLINE contact contact_of(const sn_feet_pose *posed, int place) {
    const xyz point = {wide_load(posed->contacts[0] + place), wide_load(posed->contacts[1] + place),
                       wide_load(posed->contacts[2] + place)};
    return (contact){wide_load(posed->contacts[5] + place),
                     point,
                     {wide_load(posed->contacts[3] + place), wide_load(posed->contacts[4] + place)}};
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
    const rotor q =
        rotor_after(legs->foot->turn, (rotor){xyz_load(feet->sole, first), wide_load(feet->sole[3] + first)});
    const xyz twice = xyz_add(q.v, q.v);
    const xyz spun = xyz_scale(twice, q.w);
    const wide less_x = wide_nmadd(twice.x, q.v.x, wide_splat(1));
    const xyz up = {wide_sub(wide_mul(twice.x, q.v.y), spun.z), wide_nmadd(twice.z, q.v.z, less_x),
                    wide_madd(twice.y, q.v.z, spun.x)};
    const xyz forward = {wide_madd(twice.x, q.v.z, spun.y), wide_sub(wide_mul(twice.y, q.v.z), spun.x),
                         wide_nmadd(twice.y, q.v.y, less_x)};
    /* From the sole's sideways axis, which pitching leaves alone. */
    own->facing =
        (xz){wide_nmadd(twice.x, q.v.z, spun.y), wide_nmadd(twice.y, q.v.y, wide_nmadd(twice.z, q.v.z, wide_splat(1)))};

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
SN_INLINE wide find_underfoot(const sn_feet_pose *posed, const slice *legs, const contact *heel, const contact *toe,
                              foot *own) {
    const wide_mask at_heel = is_set(heel->met);
    const wide_mask at_toe = is_set(toe->met);
    const xz level = {wide_splat(0), wide_splat(0)};
    const xz behind = xz_select(at_heel, heel->gradient, xz_select(at_toe, toe->gradient, level));
    own->gradient = xz_scale(xz_add(behind, xz_select(at_toe, toe->gradient, behind)), wide_splat(0.5F));
    if (!posed->fresh) {
        const xz gap = xz_sub(recall_direction(posed, legs, SN_FOOT_GRADIENT), own->gradient);
        const wide kept = wide_splat(sn_feet_decay(TILT_RATE * posed->seconds));
        own->gradient =
            xz_along(own->gradient, gap,
                     wide_select(wide_less(xz_dot(gap, gap), wide_splat(SN_NEGLIGIBLE)), wide_splat(0), kept));
    }
    const wide by_toe = height_at(toe->point, own->gradient, own->print);
    const wide height = wide_select(at_heel, height_at(heel->point, own->gradient, own->print),
                                    wide_select(at_toe, by_toe, wide_splat(0)));
    return wide_select(at_toe, wide_max(height, by_toe), height);
}

/* As far as it grips, a foot's hold takes up its sliding. As far as it does not, the hold dies away. */
SN_INLINE void hold_foot(const sn_feet_pose *posed, const slice *legs, xz held, xz slip, foot *own) {
    const wide limit = wide_splat(posed->feet->max_hold);
    const wide kept = decay(times(wide_sub(wide_splat(1), own->grip), RELEASE_RATE * posed->seconds));
    const xz hold = xz_along(xz_scale(held, kept), slip, negated(own->grip));
    const wide length = xz_length(hold);
    const wide share = wide_min(over(limit, length), wide_splat(1));
    own->hold = xz_scale(hold, wide_select(wide_less(length, wide_splat(SN_NEGLIGIBLE)), wide_splat(0), share));
    const float most = posed->feet->max_hold > 0 ? MOST_TWIST : 0;
    const wide swivel = xz_cross(recall_direction(posed, legs, SN_FOOT_FACING), own->facing);
    own->twist =
        flushed(within(wide_nmadd(swivel, own->grip, wide_mul(recall(posed, legs, SN_FOOT_TWIST), kept)), -most, most));
}

/* A foot that trails will at least catch up with its hip, and a fast one will go on for a while. */
SN_INLINE void look_ahead(const sn_feet_pose *posed, const slice *legs, xz slip, wide speed, foot *own) {
    own->lead = xz_scale(slip, wide_sub(wide_splat(1), own->grip));
    const wide onward = times(wide_max(wide_sub(speed, wide_splat(posed->pace)), wide_splat(0)), LOOK_AHEAD);
    const xz way = xz_scale(xz_splat(posed->travel),
                            wide_splat(posed->per_second / SN_MAX(posed->pace, SLOW_SPEED * posed->feet->size)));
    const wide behind =
        wide_add(xz_dot(xz_sub(xz_of(legs->hip->origin), own->print), way), wide_splat(posed->pace * LOOK_AHEAD));
    own->ahead = xz_select(wide_less(onward, behind), xz_scale(way, behind),
                           xz_scale(slip, over(times(onward, posed->per_second), speed)));
}

/* A swinging foot rises for a step that lies ahead, and the body sinks for one that goes down. Returns its goal. */
SN_INLINE wide heed_step(const sn_feet_pose *posed, const contact *ahead, const foot *own, wide goal, slice *legs) {
    const wide_mask heeded = is_set(wide_min(wide_sub(wide_splat(0.5F), own->grip), ahead->met));
    /* By both planes, so that a mere change of slope is no step. */
    const xz place = xz_add(own->print, own->hold);
    const wide by_own = height_at(ahead->point, ahead->gradient, place);
    const wide by_sole = height_at(ahead->point, own->gradient, place);
    const wide highest = wide_add(wide_sub(legs->hip->origin.y, legs->foot->origin.y),
                                  wide_splat(posed->stood - LEAST_DROP * posed->feet->size));
    legs->lowest = wide_select(heeded, wide_min(goal, wide_add(wide_max(by_own, by_sole), own->lift)), goal);
    return wide_select(heeded, wide_max(goal, wide_min(wide_min(by_own, by_sole), highest)), goal);
}

/* Holds the foot, and moves its level on from the last pose's as a critically damped spring. */
SN_INLINE void follow_ground(const sn_feet_pose *posed, const contact *ahead, wide grounded, slice *legs, foot *own) {
    const float size = posed->feet->size;
    const xyz last = recall_print(posed, legs);
    const xz held = recall_direction(posed, legs, SN_FOOT_HOLD);
    const xz slip = xz_sub(own->print, xz_of(last));
    const wide speed = times(xz_length(slip), posed->per_second);
    const wide climb = times(wide_sub(own->lift, recall(posed, legs, SN_FOOT_LIFT)), CLIMB_COUNTS * posed->per_second);
    const wide unrest = wide_sqrt(wide_madd(speed, speed, wide_mul(climb, climb)));
    own->grip = wide_mul(own->grip, below(unrest, SLOW_SPEED * size + SLOW_SHARE * posed->pace));
    hold_foot(posed, legs, held, slip, own);
    look_ahead(posed, legs, slip, speed, own);

    const wide underfoot = wide_add(own->level, xz_dot(own->gradient, own->hold));
    const wide goal = heed_step(posed, ahead, own, underfoot, legs);
    /* With no ground to stay on, it goes where the character goes. */
    const wide stood =
        wide_select(is_set(grounded), wide_add(last.y, xz_dot(own->gradient, xz_add(slip, xz_sub(own->hold, held)))),
                    recall(posed, legs, SN_FOOT_LEVEL));
    const wide buried = within(times(wide_sub(wide_sub(underfoot, stood), own->lift), 1 / (LOW_LIFT * size)), 0, HURRY);
    const wide rate = wide_madd(buried, wide_splat(FOOT_RATE), wide_splat(FOOT_RATE));
    const wide kept = decay(times(rate, posed->seconds));
    const wide gap = wide_sub(stood, goal);
    const wide rising = recall(posed, legs, SN_FOOT_RATE);
    const wide drift = times(wide_madd(rate, gap, rising), posed->seconds);
    own->level = wide_add(goal, flushed(wide_mul(wide_add(gap, drift), kept)));
    own->rate = flushed(wide_mul(wide_nmadd(rate, drift, rising), kept));
    legs->lowest = wide_min(legs->lowest, own->level);
}

/* Only the end that goes first is put where it will be: the other may not have left its edge yet. */
SN_INLINE void aim_rays(const sn_feet *feet, const slice *legs, const foot *own, xz rays[SINEW_RAYS_PER_FOOT]) {
    const wide cosine = wide_nmadd(times(own->twist, 0.5F), own->twist, wide_splat(1));
    const xz facing = xz_along(xz_scale(own->facing, cosine), (xz){own->facing.z, negated(own->facing.x)}, own->twist);
    const xz middle = xz_along(xz_add(own->print, own->hold), facing, negated(wide_load(feet->ball + legs->first)));
    const xz heel = xz_along(middle, facing, negated(wide_load(feet->heel + legs->first)));
    const xz toe = xz_along(middle, facing, wide_load(feet->toe + legs->first));
    const wide_mask backwards = wide_less(xz_dot(own->ahead, facing), wide_splat(0));
    const xz first = xz_add(xz_select(backwards, heel, toe), own->lead);
    rays[0] = xz_select(backwards, first, heel);
    rays[1] = xz_select(backwards, toe, first);
    rays[2] = xz_add(first, own->ahead);
}

/* In order, as each store may run on into the rows after it. */
SN_INLINE void remember(sn_feet_pose *posed, const slice *legs, const foot *own) {
    xz rays[SINEW_RAYS_PER_FOOT];
    aim_rays(posed->feet, legs, own, rays);
    const wide rows[SN_FOOT_ROWS] = {own->print.x,    own->print.z, own->facing.x, own->facing.z, own->hold.x,
                                     own->hold.z,     own->twist,   own->level,    own->rate,     own->gradient.x,
                                     own->gradient.z, own->lift,    own->grip,     rays[0].x,     rays[1].x,
                                     rays[2].x,       rays[0].z,    rays[1].z,     rays[2].z};
    const int stride = legs->stride;
    float *to = posed->rows + legs->first;
    for (int row = 0; row < SN_FOOT_ROWS; row++, to += stride)
        wide_store(to, rows[row]);
}

SN_INLINE void find_footing(sn_feet_pose *posed, int leg_count, slice *legs) {
    const sn_feet *feet = posed->feet;
    contact contacts[SINEW_RAYS_PER_FOOT];
    for (int ray = 0; ray < SINEW_RAYS_PER_FOOT; ray++)
        contacts[ray] = contact_of(posed, ray * leg_count + legs->first);
    const wide zero = wide_splat(0);
    foot own = {.hold = {zero, zero}, .twist = zero, .rate = zero, .lead = {zero, zero}, .ahead = {zero, zero}};
    const wide dip = read_sole(feet, legs, &own);
    const wide grounded = wide_max(contacts[0].met, contacts[1].met);
    legs->lowest = own.level = find_underfoot(posed, legs, &contacts[0], &contacts[1], &own);
    own.grip = below(own.lift, LOW_LIFT * feet->size);
    if (!posed->fresh)
        follow_ground(posed, &contacts[2], grounded, legs, &own);
    remember(posed, legs, &own);
    wide_store(posed->grounded + legs->first, grounded);

    /* The foot turns as one piece about its footprint, so that on any slope it rolls as it was animated. */
    const wide half = times(own.twist, 0.5F);
    legs->turn = rotor_onto(own.gradient, wide_madd(wide_mul(half, half), times(half, 1.0F / 3), half));
    const xyz arm = xyz_sub(legs->foot->origin, xyz_at(own.print, own.lift));
    legs->move = xyz_add(xyz_sub(turned(legs->turn, arm), arm), xyz_at(own.hold, wide_add(own.level, dip)));
    legs->level = own.level;
}

#endif
