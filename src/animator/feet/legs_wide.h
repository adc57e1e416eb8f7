/*
 * Moves the body, and bends each leg to its foot. Rather than find the joints again below the moved body, each foot's
 * goal is moved the other way, and the legs are solved where they were animated.
 */
#ifndef SINEW_ANIMATOR_FEET_LEGS_WIDE_H
#define SINEW_ANIMATOR_FEET_LEGS_WIDE_H

#include "animator/feet/body_wide.h"

/* A leg is straightened freely up to this share of its full length, or as far as it is animated. */
#define EASY_REACH 0.975F
/* The share of its animated length, along its animated direction, that it keeps. Nearer its hip it would spin round. */
#define LEAST_SHARE 0.2F
/* How much the rest pose's hinge counts beside the animated one, which counts by the sine of the knee's angle. */
#define REST_HINGE 0.25F
#define CLEARLY_BACKWARDS 0.5F /* radians */

/* How the body moves: a pitch about a point, and then a rise. */
typedef struct body_move {
    rotor pitch;
    xyz middle;
    wide rise;
    bool leans;
} body_move;

SN_INLINE body_move find_body_move(const character *self, bool leans, wide rise, wide weight) {
    body_move body = {unturned(), unturned().v, wide_mul(rise, weight), leans};
    if (body.leans) {
        body.pitch = rotor_onto(xz_scale(self->lean, weight), wide_splat(0));
        body.middle = self->middle;
    }
    return body;
}

SN_INLINE xyz moved(const body_move *body, xyz a) {
    if (body->leans)
        a = turned_about(body->pitch, body->middle, a);
    return (xyz){a.x, wide_add(a.y, body->rise), a.z};
}

SN_INLINE xyz moved_back(const body_move *body, xyz a) {
    a.y = wide_sub(a.y, body->rise);
    return body->leans ? turned_about(rotor_back(body->pitch), body->middle, a) : a;
}

/* Measures the legs as they are animated. */
SN_INLINE void find_shape(const sn_feet *feet, slice *legs) {
    const xyz upper = xyz_sub(legs->knee->origin, legs->hip->origin);
    const xyz lower = xyz_sub(legs->foot->origin, legs->knee->origin);
    const wide upper_square = xyz_dot(upper, upper);
    const wide lower_square = xyz_dot(lower, lower);
    const wide upper_length = wide_sqrt(upper_square);
    const wide lower_length = wide_sqrt(lower_square);
    const wide lengths = wide_mul(upper_length, lower_length);
    const wide per_lengths = over(wide_splat(2 / REST_HINGE), lengths);
    const xyz rest_hinge = turned(legs->hip->turn, xyz_load(feet->hinge, legs->first));
    const xyz normal = xyz_cross(upper, lower);
    /* The animated hinge is turned to agree with the rest pose's, gradually. */
    const wide agreement = within(wide_madd(xyz_dot(normal, rest_hinge), per_lengths, wide_splat(1)), -1, 1);
    const xyz axis = xyz_along(xyz_scale(rest_hinge, times(lengths, REST_HINGE)), normal, agreement);
    const wide per_axis = over(wide_splat(1), xyz_length(axis));
    const wide along = wide_mul(wide_mul(xyz_dot(upper, axis), per_axis), wide_mul(xyz_dot(lower, axis), per_axis));
    const xz across = {wide_sub(xyz_dot(upper, lower), along), wide_mul(xyz_dot(normal, axis), per_axis)};
    const wide length = xz_length(across);

    leg_shape *shape = &legs->shape;
    shape->length = xyz_length(xyz_add(upper, lower));
    shape->full = wide_add(upper_length, lower_length);
    put_xyz(&shape->hinge, xyz_scale(axis, per_axis));
    shape->fixed = wide_madd(along, wide_splat(2), wide_add(upper_square, lower_square));
    shape->swing = wide_add(length, length);
    shape->per_swing = over(wide_splat(1), shape->swing);
    shape->angle = xz_scale(xz_add(across, across), shape->per_swing);
}

SN_INLINE wide easy_length(const slice *legs) {
    return wide_max(legs->shape.length, times(legs->shape.full, EASY_REACH));
}

/* Tells the body how high each leg would have it. The slack is measured along the leg, and then taken as a height. */
SN_INLINE void find_slack(const sn_feet *feet, const character *self, bool leans, slice *legs, demands *asked) {
    const xyz hip = legs->hip->origin;
    const xyz ankle = legs->foot->origin;
    const body_move body = find_body_move(self, leans, wide_splat(0), wide_splat(1));
    const xyz leant = leans ? moved(&body, hip) : hip;
    const wide pitched = wide_sub(leant.y, hip.y);
    const xyz up = xyz_sub(xyz_at(xz_of(leant), wide_add(hip.y, legs->now.level)), xyz_add(ankle, legs->move));
    const wide length = xyz_length(up);
    const wide slack = over(wide_mul(wide_sub(easy_length(legs), length), length), wide_max(up.y, times(length, 0.5F)));
    const wide level = wide_sub(legs->now.level, pitched);
    const wide ceiling = wide_add(level, slack);
    const wide share = wide_load(feet->share + legs->first);
    asked->level = wide_madd(level, share, asked->level);
    asked->easy = wide_min(asked->easy, wide_add(wide_sub(legs->lowest, pitched), wide_min(slack, times(slack, 0.5F))));
    asked->ceiling = wide_min(asked->ceiling, ceiling);
    asked->climb = wide_madd(xz_dot(legs->now.gradient, self->travel), share, asked->climb);
    asked->grounded = wide_add(asked->grounded, legs->grounded);
    asked->check = wide_add(asked->check, ceiling);
}

/* Past its easy reach a leg gives way ever less, and never gets more than half way from there to straight. */
SN_INLINE wide soften(const slice *legs, wide length) {
    const wide easy = easy_length(legs);
    const wide room = times(wide_max(wide_sub(legs->shape.full, easy), wide_splat(0)), 0.5F);
    const wide excess = wide_max(wide_sub(length, easy), wide_splat(0));
    return wide_add(wide_min(length, easy), over(wide_mul(room, excess), wide_add(room, excess)));
}

/*
 * A knee that is animated a little backwards comes round as it is asked to bend, and not at once. One that is clearly
 * meant to bend that way goes on doing so. Angles are a cosine and a sine.
 */
static SN_NOINLINE void come_round(const xz *animated, int count, xz *wanted) {
    float cosines[WIDE];
    float sines[WIDE];
    wide_store(cosines, wanted->x);
    wide_store(sines, wanted->z);
    for (int i = 0; i < count; i++) {
        if (!(lane_of(&animated->z, i) < 0))
            continue;
        const float from = atan2f(lane_of(&animated->z, i), lane_of(&animated->x, i));
        const float to = atan2f(sines[i], cosines[i]);
        const float forwards = to < -from ? -to : SN_MIN(to, from + 4 * (to + from));
        const float angle = forwards - (to + forwards) * SN_MIN(-from / CLEARLY_BACKWARDS, 1);
        cosines[i] = cosf(angle);
        sines[i] = sinf(angle);
    }
    *wanted = (xz){wide_load(cosines), wide_load(sines)};
}

/* The angle of the knee that puts the ankle this far from the hip. */
SN_INLINE xz knee_angle(const leg_shape *shape, wide length, int lanes) {
    const wide asked = wide_mul(wide_sub(wide_mul(length, length), shape->fixed), shape->per_swing);
    const wide cosine = wide_min(wide_max(asked, wide_min(shape->angle.x, wide_splat(-0.95F))), wide_splat(1));
    xz wanted = {cosine, wide_sqrt(wide_max(wide_nmadd(cosine, cosine, wide_splat(1)), wide_splat(0)))};
    if (SN_UNLIKELY(wide_any(wide_less(shape->angle.z, wide_splat(0))))) {
        xz angles[2] = {shape->angle, wanted};
        come_round(&angles[0], lanes, &angles[1]);
        wanted = angles[1];
    }
    return wanted;
}

SN_INLINE const similarity *above(const sn_feet *feet, const slice *legs, int tier) {
    return &legs->tiers[feet->tiers[tier].parent].own;
}

/* A tier's local rotation, with a turn at any scale added in model space, as that was animated. */
SN_INLINE rotor rotation_with(const sn_feet *feet, const slice *legs, int tier, rotor turn) {
    return rotor_unit(rotor_below(above(feet, legs, tier)->turn, rotor_after(turn, legs->tiers[tier].unmirrored)));
}

SN_INLINE xyz translation_to(const sn_feet *feet, const slice *legs, int tier, xyz place) {
    const similarity *parent = above(feet, legs, tier);
    return xyz_scale(turned(rotor_back(parent->turn), xyz_sub(place, parent->origin)),
                     wide_div(wide_splat(1), parent->scale));
}

/* `legs` is any slice. Returns a number that is finite if the answer is. */
SN_INLINE wide move_body(const sn_feet *feet, const slice *legs, const body_move *body, character *self) {
    if (body->leans)
        self->rotation = rotation_with(feet, legs, feet->body, body->pitch);
    self->translation = translation_to(feet, legs, feet->body, moved(body, legs->tiers[feet->body].own.origin));
    return xyz_sum(self->translation);
}

/* Likewise for the legs. Its turns are at any scale, so that nothing waits for them to be made unit ones. `lanes` are
 * those in use. */
SN_INLINE wide bend_legs(const sn_feet *feet, const body_move *body, wide weight, int lanes, slice *legs) {
    const xyz hip = legs->hip->origin;
    const xyz ankle = legs->foot->origin;
    const xyz lower = xyz_sub(ankle, legs->knee->origin);
    const leg_shape *shape = &legs->shape;
    const xyz whole = xyz_sub(ankle, hip);
    const wide per_square = over(wide_splat(1), wide_mul(legs->shape.length, legs->shape.length));
    const xyz goal = xyz_sub(moved_back(body, xyz_along(ankle, legs->move, weight)), hip);
    const wide lack = wide_nmadd(xyz_dot(whole, goal), per_square, wide_splat(LEAST_SHARE));
    const xyz wanted = xyz_along(goal, whole, wide_max(lack, wide_splat(0)));
    const wide distance = xyz_length(wanted);

    const xz angle = knee_angle(shape, soften(legs, distance), lanes);
    const wide cosine = xz_dot(angle, shape->angle);
    const wide sine = xz_cross(angle, shape->angle);
    const rotor bend = {xyz_scale(shape->hinge, sine), wide_add(wide_splat(1), cosine)};
    const xyz sideways = xyz_cross(shape->hinge, lower);
    const xyz inwards = xyz_cross(shape->hinge, sideways);
    const xyz bent = xyz_along(xyz_along(whole, inwards, wide_sub(wide_splat(1), cosine)), sideways, sine);
    const wide reach = wide_sqrt(wide_max(wide_madd(shape->swing, angle.x, shape->fixed), wide_splat(0)));
    const rotor swing = {xyz_cross(bent, wanted),
                         wide_add(wide_madd(reach, distance, wide_splat(SN_TINY)), xyz_dot(bent, wanted))};
    legs->rotations[1] = rotation_with(feet, legs, feet->knee, bend);
    legs->rotations[0] = rotation_with(feet, legs, feet->hip, swing);

    const wide_mask carried = is_set(wide_load(feet->carried + legs->first));
    rotor turn = {xyz_scale(legs->turn.v, weight), wide_lerp(wide_splat(1), legs->turn.w, weight)};
    if (body->leans)
        turn = rotor_select(carried, rotor_below(body->pitch, turn), turn);
    const rotor parent = above(feet, legs, feet->ankle)->turn;
    rotor turned_parent = rotor_after(swing, rotor_after(bend, parent));
    wide check = wide_splat(0);
    if (feet->any_detached) {
        const wide_mask detached = is_set(wide_load(feet->detached + legs->first));
        const xyz reached = xyz_along(hip, wanted, over(reach, distance));
        const xyz place = xyz_select(detached, xyz_select(carried, reached, moved(body, reached)), ankle);
        legs->ankle_translation = translation_to(feet, legs, feet->ankle, place);
        check = xyz_sum(legs->ankle_translation);
        turned_parent = rotor_select(detached, parent, turned_parent);
    }
    legs->rotations[2] = rotor_unit(rotor_below(turned_parent, rotor_after(turn, legs->tiers[feet->ankle].unmirrored)));
    for (int i = 0; i < 3; i++)
        check = wide_add(check, xyz_sum(legs->rotations[i].v));
    return check;
}

#endif
