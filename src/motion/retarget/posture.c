#include "motion/retarget/posture.h"

/* A weight that counts only where no pose has a real one. */
#define LAST_RESORT 1e-6

static sn_vec3 place(const sn_posture *p, sinew_role left_role, int side) {
    return sn_node_place(p->matrices, sn_figure_node(p->figure, left_role, side));
}

static sn_vec3 span(const sn_posture *p, int from, int to) {
    return sn_sub(sn_node_place(p->matrices, to), sn_node_place(p->matrices, from));
}

sn_vec3 sn_posture_middle(const sn_posture *posture, sinew_role left_role) {
    return sn_lerp(place(posture, left_role, 0), place(posture, left_role, 1), 0.5);
}

static sn_vec3 leftward(const sn_posture *p, sinew_role left_role) {
    return sn_unit(sn_sub(place(p, left_role, 0), place(p, left_role, 1)));
}

static sn_vec3 trunk_direction(const sn_posture *p) {
    return sn_unit(
        sn_sub(sn_posture_middle(p, SINEW_ROLE_LEFT_UPPER_ARM), sn_posture_middle(p, SINEW_ROLE_LEFT_UPPER_LEG)));
}

/* From a role's node to that of the next role, or zero if the rig lacks either. */
static sn_vec3 bone(const sn_posture *p, sinew_role left_role, int side) {
    const int from = sn_figure_node(p->figure, left_role, side);
    const int to = sn_figure_node(p->figure, left_role + 1, side);
    return from < 0 || to < 0 ? SN_NOWHERE : span(p, from, to);
}

/* Towards the mean of a node's children, or zero. */
static sn_vec3 tip(const sn_posture *p, int node) {
    sn_vec3 sum = SN_NOWHERE;
    for (int child = p->figure->first_child[node]; child >= 0; child = p->figure->next_sibling[child])
        sum = sn_add(sum, span(p, node, child));
    const int parent = p->figure->parents[node];
    return parent >= 0 && sn_length(sum) < 0.05 * sn_length(span(p, parent, node)) ? SN_NOWHERE : sum;
}

static sn_vec3 bone_or_tip(const sn_posture *p, sinew_role left_role, int side) {
    return sn_figure_node(p->figure, left_role + 1, side) >= 0 ? bone(p, left_role, side)
                                                               : tip(p, sn_figure_node(p->figure, left_role, side));
}

/* Adds the least turn that points `vector` along `direction`. */
static sn_quat aim(sn_quat turn, sn_vec3 vector, sn_vec3 direction) {
    return sn_quat_multiply(sn_quat_between(sn_rotate(turn, vector), direction), turn);
}

static sn_quat roll(sn_quat turn, sn_vec3 axis, double angle) {
    return sn_quat_multiply(sn_quat_exp(sn_scale(axis, angle)), turn);
}

static sn_quat stand(sn_vec3 up, sn_vec3 left) {
    const sn_quat turn = aim(SN_NO_TURN, up, SN_UP);
    return roll(turn, SN_UP, sn_angle_about(SN_UP, sn_rotate(turn, left), SN_LEFT));
}

static sn_vec3 nearest_axis(sn_vec3 a) {
    const double most = fmax(fabs(a.x), fmax(fabs(a.y), fabs(a.z)));
    return fabs(a.y) == most   ? (sn_vec3){0, copysign(1, a.y), 0}
           : fabs(a.z) == most ? (sn_vec3){0, 0, copysign(1, a.z)}
                               : (sn_vec3){copysign(1, a.x), 0, 0};
}

static bool is_symmetric(const sn_posture *p, sn_quat frame, sinew_role left_role, double tolerance) {
    const sn_vec3 left = sn_rotate(frame, sn_unit(bone(p, left_role, 0)));
    const sn_vec3 right = sn_rotate(frame, sn_unit(bone(p, left_role, 1)));
    return sn_length(sn_sub((sn_vec3){-left.x, left.y, left.z}, right)) < tolerance;
}

/* A modelled pose stands along an axis, however hunched the character is. */
static bool find_neutral_frame(sn_posture *p) {
    const sn_vec3 knees = sn_posture_middle(p, SINEW_ROLE_LEFT_LOWER_LEG);
    const sn_vec3 thighs = sn_unit(sn_sub(sn_posture_middle(p, SINEW_ROLE_LEFT_UPPER_LEG), knees));
    const sn_vec3 up = nearest_axis(sn_sub(sn_posture_middle(p, SINEW_ROLE_LEFT_UPPER_ARM), knees));
    const sn_vec3 left = leftward(p, SINEW_ROLE_LEFT_UPPER_LEG);
    const sn_quat risen = aim(SN_NO_TURN, up, SN_UP);
    const double heading = sn_angle_about(SN_UP, sn_rotate(risen, left), SN_LEFT);
    p->frame = sn_quat_multiply(sn_snapped_heading(heading, 10 * SN_DEGREE), risen);
    p->upright = up.y > 0;
    return sn_dot(trunk_direction(p), up) > cos(40 * SN_DEGREE) && sn_dot(thighs, up) > cos(60 * SN_DEGREE) &&
           fabs(sn_dot(left, up)) < sin(10 * SN_DEGREE) &&
           sn_dot(left, leftward(p, SINEW_ROLE_LEFT_UPPER_ARM)) > cos(15 * SN_DEGREE) &&
           is_symmetric(p, p->frame, SINEW_ROLE_LEFT_UPPER_LEG, 15 * SN_DEGREE) &&
           is_symmetric(p, p->frame, SINEW_ROLE_LEFT_LOWER_LEG, 15 * SN_DEGREE) &&
           is_symmetric(p, p->frame, SINEW_ROLE_LEFT_UPPER_ARM, 30 * SN_DEGREE);
}

void sn_posture_open(sn_posture *posture, const sn_figure *figure, const float *matrices, bool may_be_neutral) {
    posture->figure = figure;
    posture->matrices = matrices;
    posture->neutral = may_be_neutral && find_neutral_frame(posture);
    if (posture->neutral)
        return;
    posture->upright = false;
    posture->frame = stand(trunk_direction(posture), leftward(posture, SINEW_ROLE_LEFT_UPPER_LEG));
}

static double height(const sn_posture *p, sn_vec3 point) {
    return p->neutral ? sn_rotate(p->frame, point).y : point.y;
}

double sn_posture_ankle_height(const sn_posture *posture) {
    double lowest = INFINITY;
    for (int side = 0; side < 2; side++) {
        const sn_vec3 knee = place(posture, SINEW_ROLE_LEFT_LOWER_LEG, side);
        const bool has_foot = sn_figure_node(posture->figure, SINEW_ROLE_LEFT_FOOT, side) >= 0;
        const sn_vec3 shin = bone(posture, has_foot ? SINEW_ROLE_LEFT_LOWER_LEG : SINEW_ROLE_LEFT_UPPER_LEG, side);
        lowest = fmin(lowest, height(posture, sn_add(knee, shin)));
    }
    return lowest;
}

bool sn_posture_is_grounded(const sn_posture *posture) {
    const double ankle = sn_posture_ankle_height(posture);
    const double leg = height(posture, sn_posture_middle(posture, SINEW_ROLE_LEFT_UPPER_LEG)) - ankle;
    return posture->neutral && ankle > -0.05 * leg && ankle < 0.6 * leg;
}

static void set_turn(sn_posture *p, sinew_role role, sn_quat turn, double weight) {
    p->turns[role] = turn;
    p->weights[role] = weight;
}

/* The trunk keeps its own curves, as they are while the body stands. */
static void straighten_trunk(sn_posture *p) {
    const sn_vec3 up = trunk_direction(p);
    const sn_vec3 shoulders = leftward(p, SINEW_ROLE_LEFT_UPPER_ARM);
    const sn_vec3 thighs = sn_add(bone(p, SINEW_ROLE_LEFT_UPPER_LEG, 0), bone(p, SINEW_ROLE_LEFT_UPPER_LEG, 1));
    const double standing = exp(20 * (up.y - 1) - 5 * (sn_unit(thighs).y + 1));
    for (int role = 0; role < SINEW_ROLE_COUNT; role++)
        set_turn(p, (sinew_role)role, p->frame, standing + LAST_RESORT);
    if (p->neutral)
        return;
    const sn_quat chest = stand(up, shoulders);
    p->turns[SINEW_ROLE_CHEST] = sn_quat_blend(p->frame, chest, 0.5);
    p->turns[SINEW_ROLE_UPPER_CHEST] = p->turns[SINEW_ROLE_NECK] = chest;
    p->turns[SINEW_ROLE_LEFT_SHOULDER] = p->turns[SINEW_ROLE_RIGHT_SHOULDER] = chest;
    /* A runner leans, but keeps the head level. */
    p->turns[SINEW_ROLE_HEAD] = stand(sn_lerp(up, SN_UP, sn_smoothstep(up.y, 0.5, 0.8)), shoulders);
    p->turns[SINEW_ROLE_JAW] = p->turns[SINEW_ROLE_LEFT_EYE] = p->turns[SINEW_ROLE_RIGHT_EYE] =
        p->turns[SINEW_ROLE_HEAD];
}

/* A clear bend shows how the limb is rolled. Otherwise it is taken to be as the shortest way to the stance leaves it.
 */
static void straighten_limb(sn_posture *p, bool leg, int side) {
    const sinew_role first = leg ? SINEW_ROLE_LEFT_UPPER_LEG : SINEW_ROLE_LEFT_UPPER_ARM;
    const sn_vec3 direction = sn_limb_direction(leg, side);
    const sn_vec3 upper = sn_unit(bone(p, first, side));
    const sn_vec3 lower = sn_unit(bone_or_tip(p, first + 1, side));
    const sn_vec3 hinge = sn_cross(upper, lower);
    const sn_vec3 wanted = sn_cross(direction, sn_scale(SN_FORWARD, leg ? -1 : 1));
    sn_quat turn = aim(p->turns[leg ? SINEW_ROLE_HIPS : SINEW_ROLE_UPPER_CHEST], upper, direction);
    const double angle = sn_angle_about(direction, sn_rotate(turn, hinge), wanted);
    double trust = sn_smoothstep(sn_length(hinge), sin(12 * SN_DEGREE), sin(25 * SN_DEGREE));
    /* A modelled limb may be bowed, or bent backwards. */
    if (p->neutral)
        trust *= sn_smoothstep(fabs(angle), (leg ? 70 : 130) * SN_DEGREE, (leg ? 50 : 110) * SN_DEGREE);
    turn = roll(turn, direction, trust * angle);
    const double weight = trust * sn_dot(hinge, hinge) + LAST_RESORT;
    set_turn(p, sn_role_on(first, side), turn, weight);
    set_turn(p, sn_role_on(first + 1, side), aim(turn, lower, direction), weight);
}

/* A foot keeps the slope that it has on the ground, and is turned to point forwards. */
static void straighten_foot(sn_posture *p, int side, double floor) {
    const int foot = sn_figure_node(p->figure, SINEW_ROLE_LEFT_FOOT, side);
    if (foot < 0)
        return;
    const sn_vec3 shin = sn_unit(bone(p, SINEW_ROLE_LEFT_LOWER_LEG, side));
    const sn_vec3 toes = sn_unit(bone_or_tip(p, SINEW_ROLE_LEFT_FOOT, side));
    sn_quat turn = p->turns[sn_role_on(SINEW_ROLE_LEFT_LOWER_LEG, side)];
    double weight = LAST_RESORT;
    if (p->neutral) {
        /* Capture skeletons float, with their feet at right angles to splayed legs. */
        if (sn_posture_is_grounded(p) || fabs(sn_rotate(p->frame, shin).x) < sin(15 * SN_DEGREE))
            turn = p->frame;
    } else {
        const double lift = (sn_node_place(p->matrices, foot).y - floor) / sn_figure_leg_length(p->figure);
        const double flat = exp(-fmax(lift, 0) / 0.02) * sn_smoothstep(-shin.y, 0.8, 0.95);
        if (flat > 0.01) {
            turn = sn_heading(turn);
            weight = flat;
        }
    }
    const sn_vec3 pointing = sn_level(sn_rotate(turn, toes));
    if (pointing.z > 0.3)
        turn = roll(turn, SN_UP, sn_angle_about(SN_UP, pointing, SN_FORWARD));
    set_turn(p, sn_role_on(SINEW_ROLE_LEFT_FOOT, side), turn, weight);
    set_turn(p, sn_role_on(SINEW_ROLE_LEFT_TOES, side), turn, weight);
}

/* The knuckles give the palm. With one finger or none, the thumb says only on which side it lies. */
static sn_quat straighten_hand(const sn_posture *p, int hand, int side, sn_quat turn) {
    const sn_vec3 direction = sn_limb_direction(false, side);
    const int thumb = sn_figure_node(p->figure, SINEW_ROLE_LEFT_THUMB_PROXIMAL, side);
    sn_vec3 knuckles[4];
    int count = 0;
    for (int role = SINEW_ROLE_LEFT_INDEX_PROXIMAL; role <= SINEW_ROLE_LEFT_LITTLE_PROXIMAL; role += 3) {
        const int node = sn_figure_node(p->figure, (sinew_role)role, side);
        if (node >= 0)
            knuckles[count++] = span(p, hand, node);
    }
    if (count > 1) {
        const sn_vec3 along = sn_add(knuckles[0], knuckles[count - 1]);
        const sn_vec3 across = sn_sub(knuckles[0], knuckles[count - 1]);
        turn = aim(turn, along, direction);
        if (sn_length(sn_cross(sn_unit(along), across)) > 0.02 * sn_length(along))
            return roll(turn, direction, sn_angle_about(direction, sn_rotate(turn, across), SN_FORWARD));
    } else if (!p->neutral) {
        turn = aim(turn, count ? knuckles[0] : tip(p, hand), direction);
    }
    if (thumb < 0)
        return turn;
    const double angle = sn_angle_about(direction, sn_rotate(turn, span(p, hand, thumb)), (sn_vec3){0, -0.5, 1});
    return roll(turn, direction, angle * sn_smoothstep(fabs(angle), 45 * SN_DEGREE, 70 * SN_DEGREE));
}

static void straighten_fingers(sn_posture *p, int side) {
    const sinew_role hand = sn_role_on(SINEW_ROLE_LEFT_HAND, side);
    const sn_vec3 outward = sn_limb_direction(false, side);
    p->turns[hand] = p->turns[sn_role_on(SINEW_ROLE_LEFT_LOWER_ARM, side)];
    if (p->figure->map.nodes[hand] >= 0)
        p->turns[hand] = straighten_hand(p, p->figure->map.nodes[hand], side, p->turns[hand]);
    for (int first = SINEW_ROLE_LEFT_THUMB_METACARPAL; first <= SINEW_ROLE_LEFT_LITTLE_PROXIMAL; first += 3) {
        const bool thumb = first == SINEW_ROLE_LEFT_THUMB_METACARPAL;
        const sn_vec3 direction = thumb ? sn_add(outward, (sn_vec3){0, -0.4, 0.7}) : outward;
        sn_quat turn = p->turns[hand];
        for (sinew_role role = first; role < first + 3; role++) {
            const int node = sn_figure_node(p->figure, role, side);
            if (node >= 0)
                turn = aim(turn, role < first + 2 ? bone_or_tip(p, role, side) : tip(p, node), direction);
            p->turns[sn_role_on(role, side)] = turn;
        }
    }
}

void sn_posture_straighten(sn_posture *posture, double floor) {
    straighten_trunk(posture);
    for (int side = 0; side < 2; side++) {
        straighten_limb(posture, true, side);
        straighten_limb(posture, false, side);
        straighten_foot(posture, side, floor);
        straighten_fingers(posture, side);
    }
}

sn_quat sn_posture_turn_from_rest(const sn_posture *posture, int node, sinew_role owner) {
    const sn_quat rest = sn_node_rotation(posture->figure->rest, node);
    const sn_quat posed = sn_quat_multiply(sn_node_rotation(posture->matrices, node), sn_quat_inverse(rest));
    return sn_quat_multiply(posture->turns[owner], posed);
}

sn_vec3 sn_posture_direction(const sn_posture *posture, sinew_role left_role, int side) {
    return sn_rotate(posture->frame, sn_unit(bone(posture, left_role, side)));
}
