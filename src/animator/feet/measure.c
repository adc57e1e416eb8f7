/* What the rest pose says of the legs: their size, which way the knees bend, and where the soles are. */
#include "animator/feet/binding.h"

#define USUAL_SLOPE (40 * SN_PI / 180)
#define TOE_PER_BALL 1.45
/* The sine of a knee's angle at rest from which it shows which way it bends. Less will do where no role says. */
#define CLEAR_BEND 0.17
#define SLIGHT_BEND 0.02

static const float *rest_matrix(const sn_feet_binding *b, int node) {
    return b->rig->rest_pose.matrices + 12 * (size_t)node;
}

static sn_vec3 rest_place(const sn_feet_binding *b, int node) {
    return sn_affine_column(rest_matrix(b, node), 3);
}

/* As the kernel has it, where a mirror is a negative scale on every axis. */
static sn_quat rest_turn(const sn_feet_binding *b, int node) {
    const sinew_transform rest = sn_affine_to_transform(rest_matrix(b, node));
    return sn_quat_multiply(sn_quat_load(rest.rotation), rest.scale[0] < 0 ? (sn_quat){{1, 0, 0}, 0} : SN_NO_TURN);
}

static sn_vec3 level(sn_vec3 a) {
    return (sn_vec3){a.x, 0, a.z};
}

static sn_vec3 unit(sn_vec3 a, sn_vec3 otherwise) {
    return sn_length(a) > 0 ? sn_scale(a, 1 / sn_length(a)) : otherwise;
}

static double chosen(double given, double otherwise) {
    return given > 0 ? given : otherwise;
}

/* A humanoid's sides say which way it faces. glTF has everything else face +Z. */
static sn_vec3 find_forward(const sn_feet_binding *b) {
    const int left = b->humanoid->nodes[SINEW_ROLE_LEFT_UPPER_LEG];
    const int right = b->humanoid->nodes[SINEW_ROLE_RIGHT_UPPER_LEG];
    const sn_vec3 across = left < 0 || right < 0 ? (sn_vec3){0} : sn_sub(rest_place(b, left), rest_place(b, right));
    return unit((sn_vec3){-across.z, 0, across.x}, (sn_vec3){0, 0, 1});
}

/* A node, or -1. */
static int find_toes(const sn_feet_binding *b, int foot) {
    const sinew_role role = sinew_humanoid_role(b->humanoid, foot);
    return sn_role_is_foot(role) ? b->humanoid->nodes[role + SINEW_ROLE_LEFT_TOES - SINEW_ROLE_LEFT_FOOT] : -1;
}

/* From the ankle to the ball of the foot, or zero if the rig does not say. Without toes, a child marks its tip. */
static sn_vec3 find_ball(const sn_feet_binding *b, int foot) {
    const sinew_role role = sinew_humanoid_role(b->humanoid, foot);
    const int toes = find_toes(b, foot);
    if (toes >= 0)
        return sn_sub(rest_place(b, toes), rest_place(b, foot));
    sn_vec3 tip = {0};
    /* A hand's fingers point sideways at rest. */
    for (int node = 0; !sn_role_is_hand(role) && node < b->rig->node_count; node++) {
        const sn_vec3 offset = sn_sub(rest_place(b, node), rest_place(b, foot));
        if (b->rig->nodes[node].parent == foot && sn_length(level(offset)) > sn_length(level(tip)))
            tip = offset;
    }
    return (sn_vec3){tip.x / TOE_PER_BALL, tip.y, tip.z / TOE_PER_BALL};
}

static void put_level(float *to, sn_vec3 a) {
    to[0] = (float)a.x;
    to[1] = (float)a.z;
}

static void measure_sole(const sn_feet_binding *b, int lane, int leg) {
    const sinew_feet_desc *desc = b->desc;
    sn_feet *feet = b->feet;
    const int node = b->legs[leg].foot;
    const double size = feet->size;
    const sn_vec3 ankle = rest_place(b, node);
    const sn_vec3 to_ball = find_ball(b, node);
    const double ahead = sn_length(level(to_ball));
    const bool marked = ahead > 0.05 * size && ahead < 0.7 * size;
    const bool standing = ankle.y > -0.02 * size && ankle.y < 0.6 * size;
    const sn_vec3 facing = marked ? sn_scale(level(to_ball), 1 / ahead) : find_forward(b);
    const double guess = marked ? ahead : (feet->leg_count > 2 ? 0.1 : 0.25) * size;
    /* A biped's toes reach nearly as far ahead as its hips are apart, however short its legs. */
    const double apart =
        feet->leg_count == 2 ? sn_length(sn_sub(rest_place(b, b->legs[0].hip), rest_place(b, b->legs[1].hip))) : 0;
    const double toe = chosen(desc->toe, fmax(TOE_PER_BALL * chosen(desc->ball, guess), 0.8 * fmin(apart, size)));
    const double ball = chosen(desc->ball, marked && find_toes(b, node) >= 0 ? fmin(ahead, toe) : toe / TOE_PER_BALL);
    feet->ankle_height[lane] = (float)chosen(desc->ankle_height, standing ? ankle.y : chosen(-to_ball.y, 0.1 * size));
    feet->ball[lane] = (float)ball;
    feet->toe[lane] = (float)toe;
    feet->heel[lane] = (float)chosen(desc->heel, 0.4 * toe);
    float sole[4];
    sn_quat_store(sole, sn_quat_multiply(sn_quat_inverse(rest_turn(b, node)),
                                         sn_quat_exp((sn_vec3){0, atan2(facing.x, facing.z), 0})));
    for (int k = 0; k < 4; k++)
        feet->sole[k][lane] = sole[k];
    sn_foot_memory *at_rest = &feet->at_rest[leg];
    put_level(at_rest->print, sn_add(ankle, sn_scale(facing, ball)));
    put_level(at_rest->facing, facing);
    for (int ray = 0; ray < SINEW_RAYS_PER_FOOT; ray++)
        feet->spots[leg][ray] = level(sn_add(ankle, sn_scale(facing, ray ? feet->toe[lane] : -feet->heel[lane])));
}

static void measure_hinge(const sn_feet_binding *b, int lane, const sn_leg_nodes *leg) {
    const sn_vec3 upper = unit(sn_sub(rest_place(b, leg->knee), rest_place(b, leg->hip)), (sn_vec3){0});
    const sn_vec3 bend = sn_cross(upper, unit(sn_sub(rest_place(b, leg->foot), rest_place(b, leg->knee)), upper));
    const sinew_role role = sinew_humanoid_role(b->humanoid, leg->foot);
    const sn_vec3 usual = sn_cross(sn_scale(find_forward(b), sn_role_is_hand(role) ? -1 : 1), upper);
    const bool shown = sn_length(bend) > (sn_role_is_foot(role) || sn_role_is_hand(role) ? CLEAR_BEND : SLIGHT_BEND);
    float hinge[3];
    sn_vec3_store(
        hinge, sn_rotate(sn_quat_inverse(rest_turn(b, leg->hip)), unit(shown ? bend : usual, sn_perpendicular(upper))));
    for (int k = 0; k < 3; k++)
        b->feet->hinge[k][lane] = hinge[k];
}

/* Parts the legs into two ends, along the longest line between their hips. */
static void find_ends(const sn_feet_binding *b) {
    sn_feet *feet = b->feet;
    sn_vec3 hips[SINEW_MAX_LEGS];
    sn_vec3 middle = {0};
    sn_vec3 longest = {0};
    for (int i = 0; i < feet->leg_count; i++) {
        hips[i] = rest_place(b, b->legs[i].hip);
        middle = sn_add(middle, sn_scale(hips[i], 1.0 / feet->leg_count));
        for (int k = 0; k < i; k++)
            if (sn_length(sn_sub(hips[i], hips[k])) > sn_length(longest))
                longest = sn_sub(hips[i], hips[k]);
    }
    int in_front = 0;
    for (int i = 0; i < feet->leg_count; i++)
        in_front += sn_dot(sn_sub(hips[i], middle), longest) > 0;
    sn_vec3 span = {0};
    for (int i = 0; in_front > 0 && in_front < feet->leg_count && i < feet->leg_count; i++) {
        const bool front = sn_dot(sn_sub(hips[i], middle), longest) > 0;
        feet->end[i] = 1 / (float)(front ? in_front : in_front - feet->leg_count);
        span = sn_add(span, sn_scale(hips[i], feet->end[i]));
    }
    for (int lane = feet->stride; lane < SINEW_MAX_LEGS; lane++)
        feet->end[lane] = feet->end[lane - feet->stride];
    feet->span = (float)sn_length(span);
}

sinew_status sn_feet_measure(const sn_feet_binding *b, sinew_error *error) {
    sn_feet *feet = b->feet;
    for (const sn_leg_nodes *leg = b->legs; leg < b->legs + feet->leg_count; leg++) {
        const double upper = sn_length(sn_sub(rest_place(b, leg->knee), rest_place(b, leg->hip)));
        const double lower = sn_length(sn_sub(rest_place(b, leg->foot), rest_place(b, leg->knee)));
        if (!(fmin(upper, lower) > 1e-3 * (upper + lower)))
            return sn_fail(error, SINEW_ERROR_DATA, "the leg of \"%s\" has a bone of no length at rest",
                           b->rig->nodes[leg->foot].name);
        if (!(upper + lower > 1e-3 && upper + lower < 1e4))
            return sn_fail(error, SINEW_ERROR_LIMIT, "the leg of \"%s\" is %s long, and must be from 0.001 to 10000",
                           b->rig->nodes[leg->foot].name, sn_number(upper + lower).text);
        feet->size += (float)((upper + lower) / feet->leg_count);
    }
    for (int lane = 0; lane < SINEW_MAX_LEGS; lane++) {
        const int leg = sn_leg_in(feet, lane);
        measure_hinge(b, lane, &b->legs[leg]);
        measure_sole(b, lane, leg);
    }
    if (feet->leg_count > 2)
        find_ends(b);
    feet->reach = (float)chosen(b->desc->reach, feet->size + feet->span / 2);
    feet->max_gradient = (float)tan(chosen(b->desc->max_slope, USUAL_SLOPE));
    feet->max_hold = b->desc->slide ? 0 : (float)chosen(b->desc->max_hold, 0.3 * feet->size);
    return SINEW_OK;
}
