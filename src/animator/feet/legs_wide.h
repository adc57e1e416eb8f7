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

SN_INLINE wide easy_length(const slice *legs) {
    return wide_max(legs->length, times(legs->full, EASY_REACH));
}

/* Tells the body how high each leg would have it. The slack is measured along the leg, and then taken as a height. */
SN_INLINE void find_slack(const sn_feet *feet, const character *self, bool leans, slice *legs, demands *asked) {
    const xyz hip = legs->hip->origin;
    const xyz knee = legs->knee->origin;
    const xyz ankle = legs->foot->origin;
    legs->length = xyz_length(xyz_sub(ankle, hip));
    legs->full = wide_add(xyz_length(xyz_sub(knee, hip)), xyz_length(xyz_sub(ankle, knee)));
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
    const wide room = times(wide_max(wide_sub(legs->full, easy), wide_splat(0)), 0.5F);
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

/* A leg, as its knee's hinge sees it. */
typedef struct hinged {
    xyz axis;
    xz angle;       /* as animated, from straight */
    wide per_swing; /* with `fixed`: the leg's length squared is fixed + swing * the cosine */
    wide fixed, swing;
} hinged;

SN_INLINE hinged find_hinge(xyz upper, xyz lower, xyz rest_hinge) {
    const wide upper_square = xyz_dot(upper, upper);
    const wide lower_square = xyz_dot(lower, lower);
    const wide lengths = wide_sqrt(wide_mul(upper_square, lower_square));
    const xyz normal = xyz_cross(upper, lower);
    /* The animated hinge is turned to agree with the rest pose's, gradually. */
    const wide agreement =
        within(wide_madd(over(xyz_dot(normal, rest_hinge), lengths), wide_splat(2 / REST_HINGE), wide_splat(1)), -1, 1);
    const xyz axis = xyz_along(xyz_scale(normal, agreement), rest_hinge, times(lengths, REST_HINGE));
    const xyz hinge = xyz_scale(axis, over(wide_splat(1), xyz_length(axis)));

    const wide along = wide_mul(xyz_dot(upper, hinge), xyz_dot(lower, hinge));
    const xz across = {wide_sub(xyz_dot(upper, lower), along), xyz_dot(normal, hinge)};
    const wide length = xz_length(across);
    const wide per_length = over(wide_splat(1), length);
    return (hinged){hinge, xz_scale(across, per_length), times(per_length, 0.5F),
                    wide_madd(along, wide_splat(2), wide_add(upper_square, lower_square)), wide_add(length, length)};
}

/* The angle of the knee that puts the ankle this far from the hip. */
SN_INLINE xz knee_angle(const hinged *knee, wide length, int lanes) {
    const wide asked = wide_mul(wide_sub(wide_mul(length, length), knee->fixed), knee->per_swing);
    const wide cosine = wide_min(wide_max(asked, wide_min(knee->angle.x, wide_splat(-0.95F))), wide_splat(1));
    xz wanted = {cosine, wide_sqrt(wide_max(wide_nmadd(cosine, cosine, wide_splat(1)), wide_splat(0)))};
    if (SN_UNLIKELY(wide_any(wide_less(knee->angle.z, wide_splat(0))))) {
        xz angles[2] = {knee->angle, wanted};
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

/* `legs` is any slice. */
SN_INLINE void move_body(const sn_feet *feet, const slice *legs, const body_move *body, character *self) {
    if (body->leans)
        self->rotation = rotation_with(feet, legs, feet->body, body->pitch);
    self->translation = translation_to(feet, legs, feet->body, moved(body, legs->tiers[feet->body].own.origin));
}

/* Its turns are at any scale, so that nothing waits for them to be made unit ones. `lanes` are those in use. */
SN_INLINE void bend_legs(const sn_feet *feet, const body_move *body, wide weight, int lanes, slice *legs) {
    const xyz hip = legs->hip->origin;
    const xyz ankle = legs->foot->origin;
    const xyz upper = xyz_sub(legs->knee->origin, hip);
    const xyz lower = xyz_sub(ankle, legs->knee->origin);
    const hinged knee = find_hinge(upper, lower, turned(legs->hip->turn, xyz_load(feet->hinge, legs->first)));

    const xyz whole = xyz_sub(ankle, hip);
    const wide per_square = over(wide_splat(1), wide_mul(legs->length, legs->length));
    const xyz goal = xyz_sub(moved_back(body, xyz_along(ankle, legs->move, weight)), hip);
    const wide lack = wide_nmadd(xyz_dot(whole, goal), per_square, wide_splat(LEAST_SHARE));
    const xyz wanted = xyz_along(goal, whole, wide_max(lack, wide_splat(0)));
    const wide distance = xyz_length(wanted);

    const xz angle = knee_angle(&knee, soften(legs, distance), lanes);
    const wide cosine = xz_dot(angle, knee.angle);
    const wide sine = xz_cross(angle, knee.angle);
    const rotor bend = {xyz_scale(knee.axis, sine), wide_add(wide_splat(1), cosine)};
    const xyz sideways = xyz_cross(knee.axis, lower);
    const xyz inwards = xyz_cross(knee.axis, sideways);
    const xyz bent = xyz_along(xyz_along(whole, inwards, wide_sub(wide_splat(1), cosine)), sideways, sine);
    const wide reach = wide_sqrt(wide_max(wide_madd(knee.swing, angle.x, knee.fixed), wide_splat(0)));
    const rotor swing = {xyz_cross(bent, wanted), wide_madd(reach, distance, xyz_dot(bent, wanted))};
    legs->knee_rotation = rotation_with(feet, legs, feet->knee, bend);
    legs->hip_rotation = rotation_with(feet, legs, feet->hip, swing);

    const wide_mask carried = is_set(wide_load(feet->carried + legs->first));
    rotor turn = {xyz_scale(legs->turn.v, weight), wide_lerp(wide_splat(1), legs->turn.w, weight)};
    if (body->leans)
        turn = rotor_select(carried, rotor_below(body->pitch, turn), turn);
    rotor leg_turn = rotor_after(swing, bend);
    if (feet->any_detached) {
        const wide_mask detached = is_set(wide_load(feet->detached + legs->first));
        const xyz reached = xyz_along(hip, wanted, wide_div(reach, distance));
        const xyz place = xyz_select(detached, xyz_select(carried, reached, moved(body, reached)), ankle);
        legs->ankle_translation = translation_to(feet, legs, feet->ankle, place);
        leg_turn = rotor_select(detached, unturned(), leg_turn);
    }
    legs->ankle_rotation = rotation_with(feet, legs, feet->ankle, rotor_below(leg_turn, turn));
}

#endif
