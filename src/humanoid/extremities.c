/* The roles of the limbs, and what lies at their two ends: collarbones, hands, feet and toes. */
#include "humanoid/body.h"

/* What it costs to take a node that hangs elsewhere for the foot of a leg. */
static double loose_foot_cost(sn_skeleton *skeleton, const sn_limb *leg, int node) {
    const sn_joint *joints = skeleton->joints;
    const int knee = leg->joints[SN_LOWER];
    const double shin = sn_apart(skeleton, knee, node), thigh = leg->lengths[0];
    if (!(shin > 0.4 * thigh && shin < 2.2 * thigh))
        return INFINITY;
    double cost =
        sn_misfit(sn_disparity(shin, thigh) / 0.4) +
        1.5 * (1 - sn_cosine(sn_between(skeleton, leg->joints[SN_UPPER], knee), sn_between(skeleton, knee, node)));
    bool marked = false;
    for (int child = joints[knee].child; child >= 0; child = joints[child].sibling)
        marked |= sn_apart(skeleton, child, node) < 0.05 * shin;
    cost += marked ? -1.5 : leg->joints[SN_END] >= 0 ? 1.2 : 0;
    if (cost > 3)
        return INFINITY;
    const uint32_t sides = (sn_meaning(skeleton, node) | sn_meaning(skeleton, knee)) & (SN_NAME_LEFT | SN_NAME_RIGHT);
    return cost + 2 * sn_name_cost(skeleton, node, SN_PART_FOOT) + (sides == (SN_NAME_LEFT | SN_NAME_RIGHT) ? 2 : 0);
}

static int find_loose_foot(sn_skeleton *skeleton, const sn_body *body, int side) {
    const sn_limb *leg = &body->pairs[SN_LEG].limbs[side], *other = &body->pairs[SN_LEG].limbs[!side];
    const int end = leg->joints[SN_END];
    if (end >= 0 && (skeleton->joints[end].height || sn_name_cost(skeleton, end, SN_PART_FOOT) < 0))
        return end;
    int best = end;
    double least = 0.9;
    for (int place = 0; place < skeleton->count; place++) {
        const int node = skeleton->order[place];
        if (skeleton->joints[node].left_out || sn_within(skeleton, node, leg->joints[SN_UPPER]) ||
            sn_within(skeleton, node, other->joints[SN_UPPER]) || sn_within(skeleton, leg->joints[SN_UPPER], node))
            continue;
        const double nearer =
            sn_apart(skeleton, node, other->joints[SN_LOWER]) - sn_apart(skeleton, node, leg->joints[SN_LOWER]);
        const double cost = loose_foot_cost(skeleton, leg, node) + (nearer > 0 ? 0 : 0.7);
        if (cost < least && (best == end || !sn_within(skeleton, node, best) || cost < least - 1)) {
            least = cost;
            best = node;
        }
    }
    return best;
}

void sn_find_loose_feet(sn_skeleton *skeleton, sn_body *body) {
    sn_limb *legs = body->pairs[SN_LEG].limbs;
    const int feet[2] = {find_loose_foot(skeleton, body, 0), find_loose_foot(skeleton, body, 1)};
    if (feet[0] == feet[1] || feet[0] == legs[0].joints[SN_END] || feet[1] == legs[1].joints[SN_END])
        return;
    for (int side = 0; side < 2; side++) {
        legs[side].joints[SN_END] = feet[side];
        legs[side].lengths[1] = sn_apart(skeleton, legs[side].joints[SN_LOWER], feet[side]);
    }
    if (body->pairs[SN_LEG].unsure == SN_END)
        body->pairs[SN_LEG].unsure = -1;
}

int sn_find_toes(sn_skeleton *skeleton, const sn_limb *leg) {
    const int foot = leg->joints[SN_END];
    if (foot < 0)
        return -1;
    const sn_joint *joints = skeleton->joints;
    const double length = leg->lengths[0] + leg->lengths[1];
    const sn_vec3 shin = sn_between(skeleton, leg->joints[SN_LOWER], foot);
    int best = -1;
    double least = INFINITY;
    for (int place = joints[foot].place + 1; place < joints[foot].place + joints[foot].count; place++) {
        const int node = skeleton->order[place], parent = joints[node].parent;
        const double distance = sn_apart(skeleton, foot, node) / length;
        if (distance < 0.03)
            continue;
        /* The first joint that is well away from the ankle, and not back up the shin. */
        const double cost = 2 * sn_name_cost(skeleton, node, SN_PART_TOES) + sn_outside(distance, 0.13, 0.5) * 10 +
                            8 * fmin(sn_apart(skeleton, foot, parent) / length, 0.15) +
                            (joints[node].height ? 0 : 0.3) +
                            4 * sn_outside(sn_cosine(shin, sn_between(skeleton, foot, node)), -0.2, 1);
        if (cost < least) {
            least = cost;
            best = node;
        }
    }
    return best;
}

static int unless_marker(sn_skeleton *skeleton, int node, uint32_t part) {
    const uint32_t meaning = sn_meaning(skeleton, node);
    const bool is_marker = meaning & (SN_NAME_END | SN_NAME_EXTRA) || (meaning & SN_PARTS && !(meaning & part));
    return node >= 0 && is_marker && skeleton->joints[node].height == 0 ? -1 : node;
}

/* One of a row of toes does not stand for them all. */
static bool is_one_toe(const sn_skeleton *skeleton, int node) {
    const sn_joint *joints = skeleton->joints;
    int row = 0;
    for (int other = node < 0 ? -1 : joints[joints[node].parent].child; other >= 0; other = joints[other].sibling)
        row += joints[other].height && sn_apart(skeleton, other, node) < 0.6 * joints[node].length;
    return row >= 4;
}

/* The first node of the arm's branch that is named a collarbone, or else that lies apart from the shoulder joint. */
static int find_collar(sn_skeleton *skeleton, const sn_limb_pair *arms, int side) {
    const int upper = arms->limbs[side].joints[SN_UPPER], other = arms->limbs[!side].joints[SN_UPPER];
    int best = -1;
    double least = 0.9;
    for (int node = skeleton->joints[upper].parent; node >= 0 && !sn_within(skeleton, other, node);
         node = skeleton->joints[node].parent) {
        const double cost = sn_name_cost(skeleton, node, SN_PART_COLLAR) +
                            (sn_apart(skeleton, node, upper) < 0.02 * sn_pair_length(arms) ? 1 : 0);
        if (cost <= least) {
            least = cost;
            best = node;
        }
    }
    return best;
}

/* Where the fingers hang straight from the forearm, the limb's end is one of them. */
static bool lacks_hand(sn_skeleton *skeleton, const sn_limb *arm) {
    const sn_joint *joints = skeleton->joints;
    const int end = arm->joints[SN_END];
    if (end < 0 || sn_name_cost(skeleton, end, SN_PART_HAND) < 0 ||
        sn_count_digits(skeleton, end, arm->lengths[0] + arm->lengths[1]) > 1)
        return false;
    int digits = 0;
    for (int child = joints[joints[end].parent].child; child >= 0; child = joints[child].sibling)
        digits += joints[child].height && sn_apart(skeleton, child, end) < 0.35 * arm->lengths[1];
    return digits >= 3 || sn_meaning(skeleton, end) & SN_PART_FINGERS;
}

void sn_map_limbs(sn_skeleton *skeleton, const sn_body *body, sinew_humanoid *map) {
    for (int side = 0; side < 2; side++) {
        for (int kind = SN_LEG; kind <= SN_ARM; kind++) {
            const sn_limb_pair *pair = &body->pairs[kind];
            const sinew_role upper = sn_limb_role(kind, side, SN_UPPER);
            memcpy(&map->nodes[upper], pair->limbs[side].joints, sizeof pair->limbs[side].joints);
            map->nodes[upper + SN_END] =
                unless_marker(skeleton, map->nodes[upper + SN_END], sn_role_part(upper + SN_END));
            const int unsure = pair->unsure;
            if (unsure >= 0 && !map->doubts[(int)upper + unsure])
                map->doubts[(int)upper + unsure] = SINEW_DOUBT_RIVAL;
        }
        const sn_limb *leg = &body->pairs[SN_LEG].limbs[side], *arm = &body->pairs[SN_ARM].limbs[side];
        const int toes = unless_marker(skeleton, sn_find_toes(skeleton, leg), SN_PART_TOES | SN_PART_FOOT);
        map->nodes[sn_role_on(SINEW_ROLE_LEFT_TOES, side)] = is_one_toe(skeleton, toes) ? -1 : toes;
        map->nodes[sn_role_on(SINEW_ROLE_LEFT_SHOULDER, side)] = find_collar(skeleton, &body->pairs[SN_ARM], side);
        int *hand = &map->nodes[sn_role_on(SINEW_ROLE_LEFT_HAND, side)], palm = *hand;
        if (lacks_hand(skeleton, arm)) {
            palm = skeleton->joints[arm->joints[SN_END]].parent;
            *hand = -1;
        }
        if (palm >= 0)
            sn_map_fingers(skeleton, body, side, palm, map);
    }
}
