/*
 * Moves the body, and bends each leg to its foot. Rather than find the joints again below the moved body, each foot's
 * goal is moved the other way, and the legs are solved where they were animated.
 */
#ifndef SINEW_ANIMATOR_FEET_LEGS_WIDE_H
#define SINEW_ANIMATOR_FEET_LEGS_WIDE_H

#include "animator/feet/space_wide.h"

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

SN_INLINE body_move find_body_move(const sn_feet_pose *posed, bool leans, float rise, float weight) {
    body_move body = {unturned(), unturned().v, wide_splat(rise * weight), leans};
    if (body.leans) {
        body.pitch = rotor_onto(xz_scale(xz_splat(posed->lean), wide_splat(weight)), wide_splat(0));
        body.middle = xyz_splat(posed->middle);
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
SN_INLINE void find_slack(sn_feet_pose *posed, bool leans, slice *legs) {
    const xyz hip = legs->hip->origin;
    const xyz knee = legs->knee->origin;
    const xyz ankle = legs->foot->origin;
    legs->length = xyz_length(xyz_sub(ankle, hip));
    legs->full = wide_add(xyz_length(xyz_sub(knee, hip)), xyz_length(xyz_sub(ankle, knee)));
    const body_move body = find_body_move(posed, leans, 0, 1);
    const xyz leant = moved(&body, hip);
    const wide pitched = wide_sub(leant.y, hip.y);
    const xyz up = xyz_sub(xyz_at(xz_of(leant), wide_add(hip.y, legs->level)), xyz_add(ankle, legs->move));
    const wide length = xyz_length(up);
    const wide slack = over(wide_mul(wide_sub(easy_length(legs), length), length), wide_max(up.y, times(length, 0.5F)));
    const wide level = wide_sub(legs->level, pitched);
    wide_store(posed->level + legs->first, level);
    wide_store(posed->easy + legs->first,
               wide_add(wide_sub(legs->lowest, pitched), wide_min(slack, times(slack, 0.5F))));
    wide_store(posed->ceiling + legs->first, wide_add(level, slack));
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

/* The turn of the lower leg about a hinge that puts the ankle this far from the hip. */
SN_INLINE rotor bend_knee(xyz upper, xyz lower, xyz rest_hinge, wide length, int count) {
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
    const wide per_length = over(wide_splat(1), xz_length(across));
    const xz animated = xz_scale(across, per_length);
    const wide product =
        wide_sub(times(wide_sub(wide_mul(length, length), wide_add(upper_square, lower_square)), 0.5F), along);
    const wide cosine =
        wide_min(wide_max(wide_mul(product, per_length), wide_min(animated.x, wide_splat(-0.95F))), wide_splat(1));
    xz wanted = {cosine, wide_sqrt(wide_max(wide_nmadd(cosine, cosine, wide_splat(1)), wide_splat(0)))};
    if (SN_UNLIKELY(wide_any(wide_less(animated.z, wide_splat(0))))) {
        xz angles[2] = {animated, wanted};
        come_round(&angles[0], count, &angles[1]);
        wanted = angles[1];
    }
    return rotor_unit(xyz_scale(hinge, xz_cross(wanted, animated)), wide_add(wide_splat(1), xz_dot(wanted, animated)));
}

static SN_NOINLINE void make_writable(sn_local_pose *pose, int node) {
    const sinew_transform local = sn_pose_get(pose, node);
    sn_pose_set(pose, node, &local);
}

/* Writes a channel of a tier, from one row for each component. One that is not finite is left as animated. */
SN_INLINE void write_tier(sn_local_pose *pose, const sn_feet_joint *joints, int count, int channel, const wide *rows) {
    const wide sum = wide_add(wide_add(rows[0], rows[1]), rows[2]);
    for (int lane = 0; lane < count; lane++) {
        const sn_feet_joint *joint = &joints[lane];
        if (SN_UNLIKELY(!(fabsf(lane_of(&sum, lane)) < INFINITY)))
            continue;
        float *to = (float *)pose->tiles + joint->place + sn_channel_start(channel);
        for (int k = 0; k < sn_channel_width(channel); k++)
            to[k * SN_LANES] = lane_of(&rows[k], lane);
    }
}

/* A channel that no clip has written is not in the pose's tiles yet. */
SN_INLINE void open_tier(const sn_feet *feet, int tier, int count, sn_lane_sets channels, sn_local_pose *pose) {
    for (const sn_feet_joint *joint = feet->tiers[tier].joints; count > 0; count--, joint++)
        if (SN_UNLIKELY(~pose->written[joint->tile] & joint->bits & channels))
            make_writable(pose, joint->node);
}

SN_INLINE void open_pose(const sn_feet *feet, int leg_count, sn_local_pose *pose) {
    const sn_lane_sets places = (sn_lane_sets)SN_ALL_LANES << SN_LANES * SN_TRANSLATION;
    const sn_lane_sets turns = (sn_lane_sets)SN_ALL_LANES << SN_LANES * SN_ROTATION;
    open_tier(feet, feet->body, 1, places | turns, pose);
    open_tier(feet, feet->hip, leg_count, turns, pose);
    open_tier(feet, feet->knee, leg_count, turns, pose);
    open_tier(feet, feet->ankle, leg_count, feet->any_detached ? places | turns : turns, pose);
}

/* Adds a turn in model space, as that was animated, to the first `count` joints of the slice. */
SN_INLINE void turn_tier(const sn_feet *feet, const slice *legs, int tier, int count, rotor turn, sn_local_pose *pose) {
    const xyz axis = turned(rotor_back(legs->tiers[feet->tiers[tier].parent].own.turn), turn.v);
    const rotor local = rotor_after((rotor){axis, turn.w}, legs->tiers[tier].local);
    write_tier(pose, feet->tiers[tier].joints + legs->first, count, SN_ROTATION,
               (const wide[]){local.v.x, local.v.y, local.v.z, local.w});
}

SN_INLINE void place_tier(const sn_feet *feet, const slice *legs, int tier, int count, xyz place, sn_local_pose *pose) {
    const similarity *parent = &legs->tiers[feet->tiers[tier].parent].own;
    const xyz local = xyz_scale(turned(rotor_back(parent->turn), xyz_sub(place, parent->origin)),
                                wide_div(wide_splat(1), parent->scale));
    write_tier(pose, feet->tiers[tier].joints + legs->first, count, SN_TRANSLATION,
               (const wide[]){local.x, local.y, local.z});
}

/* `legs` is the first slice. */
SN_INLINE void move_body(const sn_feet *feet, const slice *legs, const body_move *body, sn_local_pose *pose) {
    if (body->leans)
        turn_tier(feet, legs, feet->body, 1, body->pitch, pose);
    place_tier(feet, legs, feet->body, 1, moved(body, legs->tiers[feet->body].own.origin), pose);
}

SN_INLINE void bend_legs(const sn_feet *feet, const slice *legs, const body_move *body, float weight,
                         sn_local_pose *pose) {
    const xyz hip = legs->hip->origin;
    const xyz ankle = legs->foot->origin;
    const xyz upper = xyz_sub(legs->knee->origin, hip);
    const xyz lower = xyz_sub(ankle, legs->knee->origin);
    const xyz whole = xyz_add(upper, lower);
    const xyz goal = xyz_sub(moved_back(body, xyz_along(ankle, legs->move, wide_splat(weight))), hip);
    const wide lack =
        wide_sub(wide_splat(LEAST_SHARE), over(xyz_dot(whole, goal), wide_mul(legs->length, legs->length)));
    const xyz wanted = xyz_along(goal, whole, wide_max(lack, wide_splat(0)));
    const wide distance = xyz_length(wanted);

    const xyz hinge = turned(legs->hip->turn, xyz_load(feet->hinge, legs->first));
    const rotor bend = bend_knee(upper, lower, hinge, soften(legs, distance), legs->count);
    const xyz bent = xyz_add(upper, turned(bend, lower));
    const rotor swing =
        rotor_unit(xyz_cross(bent, wanted), wide_madd(xyz_length(bent), distance, xyz_dot(bent, wanted)));
    turn_tier(feet, legs, feet->hip, legs->count, swing, pose);
    turn_tier(feet, legs, feet->knee, legs->count, bend, pose);

    const wide_mask carried = is_set(wide_load(feet->carried + legs->first));
    rotor turn = legs->turn;
    if (weight < 1)
        turn = rotor_unit(xyz_scale(turn.v, wide_splat(weight)), wide_lerp(wide_splat(1), turn.w, wide_splat(weight)));
    if (body->leans)
        turn = rotor_select(carried, rotor_after(rotor_back(body->pitch), turn), turn);
    rotor below_knee = rotor_after(rotor_back(rotor_after(swing, bend)), turn);
    if (feet->any_detached) {
        const wide_mask detached = is_set(wide_load(feet->detached + legs->first));
        const xyz reached = xyz_add(hip, turned(swing, bent));
        place_tier(feet, legs, feet->ankle, legs->count,
                   xyz_select(detached, xyz_select(carried, reached, moved(body, reached)), ankle), pose);
        below_knee = rotor_select(detached, turn, below_knee);
    }
    turn_tier(feet, legs, feet->ankle, legs->count, below_knee, pose);
}

#endif
