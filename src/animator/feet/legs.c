/*
 * Moves the body, and bends each leg to its foot. Rather than find the joints again below the moved body, each foot's
 * goal is moved the other way, and the legs are solved where they were animated.
 */
#include "animator/feet/feet.h"

/* How much the rest pose's hinge counts beside the animated one, which counts by the sine of the knee's angle. */
#define REST_HINGE 0.25F
#define LEAST_SHARE 0.2F       /* of its animated length, and along that, which a leg keeps */
#define CLEARLY_BACKWARDS 0.5F /* radians */

static SN_NOINLINE void make_writable(sn_local_pose *pose, int node) {
    const sinew_transform local = sn_pose_get(pose, node);
    sn_pose_set(pose, node, &local);
}

SN_INLINE float *rows_of(sn_local_pose *pose, const sn_feet_joint *joint, int channel) {
    if (SN_UNLIKELY(!(pose->written[joint->tile] >> joint->lane & sn_lane_bit(0, channel))))
        make_writable(pose, joint->node);
    return pose->tiles->rows + joint->place + sn_channel_start(channel);
}

SN_INLINE void write_rows(float *rows, sn_xyz a) {
    rows[0] = a.x;
    rows[SN_LANES] = a.y;
    rows[2 * SN_LANES] = a.z;
}

/* Adds a turn in model space, as that was animated. One that is not finite is left out. */
SN_INLINE void turn_joint(sn_local_pose *pose, const sn_feet_joint *joint, const sn_similarity *frames, sn_rotor turn) {
    float *rows = rows_of(pose, joint, SN_ROTATION);
    const sn_rotor local = {{rows[0], rows[SN_LANES], rows[2 * SN_LANES]}, rows[3 * SN_LANES]};
    const sn_rotor turned =
        sn_rotor_after((sn_rotor){sn_turned(sn_rotor_back(frames[joint->parent].turn), turn.v), turn.w}, local);
    if (!(fabsf(turned.w) < 2))
        return;
    write_rows(rows, turned.v);
    rows[3 * SN_LANES] = turned.w;
}

SN_INLINE void place_joint(sn_local_pose *pose, const sn_feet_joint *joint, const sn_similarity *frames, sn_xyz place) {
    const sn_xyz local = sn_similarity_point_back(&frames[joint->parent], place);
    if (isfinite(local.x + local.y + local.z))
        write_rows(rows_of(pose, joint, SN_TRANSLATION), local);
}

/* Past its easy reach a leg gives way ever less, and never gets more than half way from there to straight. */
SN_INLINE float soften(const sn_stride *stride, float length) {
    const float easy = SN_MAX(stride->length, SN_EASY_REACH * stride->full);
    const float room = SN_MAX(stride->full - easy, 0) / 2;
    const float excess = length - easy;
    return excess > 0 ? easy + room * excess / (room + excess) : length;
}

/* Keeps an ankle away from its hip, near which the leg would spin round. */
SN_INLINE sn_xyz keep_clear(const sn_stride *stride, sn_xyz animated, sn_xyz wanted) {
    const float lack = LEAST_SHARE - sn_xyz_dot(animated, wanted) / (stride->length * stride->length + SN_TINY);
    return lack > 0 ? sn_xyz_add(wanted, sn_xyz_scale(animated, lack)) : wanted;
}

/*
 * A knee that is animated a little backwards comes round as it is asked to bend, and not at once. One that is clearly
 * meant to bend that way goes on doing so.
 */
static SN_NOINLINE sn_xz come_round(sn_xz animated, sn_xz wanted) {
    const float from = atan2f(animated.z, animated.x);
    const float to = atan2f(wanted.z, wanted.x);
    const float forwards = to < -from ? -to : SN_MIN(to, from + 4 * (to + from));
    const float angle = forwards - (to + forwards) * sn_within(-from / CLEARLY_BACKWARDS, 0, 1);
    return (sn_xz){cosf(angle), sinf(angle)};
}

/* The turn of the lower leg about a hinge that puts the ankle this far from the hip. */
SN_INLINE sn_rotor bend_knee(sn_xyz upper, sn_xyz lower, sn_xyz rest_hinge, float length) {
    const float upper_square = sn_xyz_dot(upper, upper);
    const float lower_square = sn_xyz_dot(lower, lower);
    const sn_xyz normal = sn_xyz_cross(upper, lower);
    const float lengths = sqrtf(upper_square * lower_square);
    /* The animated hinge is turned to agree with the rest pose's, gradually. */
    const float agreement = sn_within(1 + 2 / REST_HINGE * sn_xyz_dot(normal, rest_hinge) / lengths, -1, 1);
    const sn_xyz hinge =
        sn_xyz_unit(sn_xyz_add(sn_xyz_scale(normal, agreement), sn_xyz_scale(rest_hinge, REST_HINGE * lengths)));
    /* The knee's angle about the hinge, as a cosine and a sine. */
    const float along = sn_xyz_dot(upper, hinge) * sn_xyz_dot(lower, hinge);
    sn_xz animated = {sn_xyz_dot(upper, lower) - along, sn_xyz_dot(normal, hinge)};
    const float per_length = 1 / (sn_xz_length(animated) + SN_TINY);
    animated = sn_xz_scale(animated, per_length);
    const float cosine = sn_within(((length * length - upper_square - lower_square) / 2 - along) * per_length,
                                   SN_MIN(animated.x, -0.95F), 1);
    sn_xz wanted = {cosine, sqrtf(SN_MAX(1 - cosine * cosine, 0))};
    if (SN_UNLIKELY(animated.z < 0))
        wanted = come_round(animated, wanted);
    return sn_rotor_unit(sn_xyz_scale(hinge, sn_xz_cross(wanted, animated)), 1 + SN_TINY + sn_xz_dot(wanted, animated));
}

/* How the body has moved: a pitch about a point, and then a rise. */
typedef struct body_move {
    bool leans;
    sn_rotor pitch;
    sn_xyz middle;
    float rise;
} body_move;

SN_INLINE sn_xyz moved(const body_move *body, sn_xyz a) {
    if (body->leans)
        a = sn_xyz_add(body->middle, sn_turned(body->pitch, sn_xyz_sub(a, body->middle)));
    return (sn_xyz){a.x, a.y + body->rise, a.z};
}

SN_INLINE sn_xyz moved_back(const body_move *body, sn_xyz a) {
    a.y -= body->rise;
    return body->leans ? sn_xyz_add(body->middle, sn_turned(sn_rotor_back(body->pitch), sn_xyz_sub(a, body->middle)))
                       : a;
}

SN_INLINE void bend_leg(const sn_feet *feet, const sn_feet_pose *posed, const body_move *body, int index, float weight,
                        sn_local_pose *pose) {
    const sn_leg *leg = &feet->legs[index];
    const sn_stride *stride = &posed->strides[index];
    const sn_similarity *frames = posed->frames;
    const sn_xyz hip = frames[leg->hip].origin;
    const sn_xyz ankle = frames[leg->foot].origin;
    const sn_xyz upper = sn_xyz_sub(frames[leg->knee].origin, hip);
    const sn_xyz lower = sn_xyz_sub(ankle, frames[leg->knee].origin);
    const sn_xyz goal = moved_back(body, sn_xyz_add(ankle, sn_xyz_scale(stride->move, weight)));
    const sn_xyz wanted = keep_clear(stride, sn_xyz_add(upper, lower), sn_xyz_sub(goal, hip));
    const float distance = sn_xyz_length(wanted);

    const sn_rotor bend =
        bend_knee(upper, lower, sn_turned(frames[leg->hip].turn, leg->hinge), soften(stride, distance));
    const sn_xyz bent = sn_xyz_add(upper, sn_turned(bend, lower));
    const sn_rotor swing =
        sn_rotor_unit(sn_xyz_cross(bent, wanted), sn_xyz_length(bent) * distance + sn_xyz_dot(bent, wanted));
    turn_joint(pose, &feet->joints[leg->hip], frames, swing);
    turn_joint(pose, &feet->joints[leg->knee], frames, bend);

    sn_rotor turn = stride->turn;
    if (weight < 1)
        turn = sn_rotor_unit(sn_xyz_scale(turn.v, weight), 1 + (turn.w - 1) * weight);
    if (body->leans && leg->carried)
        turn = sn_rotor_after(sn_rotor_back(body->pitch), turn);
    if (leg->detached) {
        const sn_xyz reached = sn_xyz_add(hip, sn_turned(swing, bent));
        place_joint(pose, &feet->joints[leg->foot], frames, leg->carried ? reached : moved(body, reached));
    } else {
        turn = sn_rotor_after(sn_rotor_back(sn_rotor_after(swing, bend)), turn);
    }
    turn_joint(pose, &feet->joints[leg->foot], frames, turn);
}

void sn_feet_bend_legs(const sn_feet *feet, const sn_feet_pose *posed, float weight, sn_local_pose *pose) {
    body_move body = {feet->span > 0, SN_UNTURNED, {0, 0, 0}, posed->rise * weight};
    const sn_feet_joint *joint = &feet->joints[feet->body];
    if (body.leans) {
        body.pitch = sn_rotor_onto(sn_xz_scale(posed->lean, weight));
        body.middle = posed->middle;
        turn_joint(pose, joint, posed->frames, body.pitch);
    }
    place_joint(pose, joint, posed->frames, moved(&body, posed->frames[feet->body].origin));
    for (int i = 0; i < feet->leg_count; i++)
        bend_leg(feet, posed, &body, i, weight, pose);
}
