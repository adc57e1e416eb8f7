/* Chooses the legs, arms and head that make the best body, and judges whether it is a human's. */
#include "humanoid/body.h"

/* Costs of a body's shape. */
static const double unusual_cost = 7, greatest_cost = 12, rival_margin = 0.6;

/* Of two bodies that fit alike, the larger explains more of the skeleton. */
static double total(const sn_body *body) {
    if (!isfinite(body->cost))
        return INFINITY;
    return body->cost + body->name_cost - 3 * log(body->height);
}

static sn_vec3 spine_of(const sn_skeleton *skeleton, const sn_body *body) {
    return sn_sub(sn_pair_middle(skeleton, &body->pairs[SN_ARM]), sn_pair_middle(skeleton, &body->pairs[SN_LEG]));
}

/* The mean of the ways that the limbs point, each of length 1. */
static sn_vec3 pointing(const sn_skeleton *skeleton, const sn_limb_pair *pair) {
    sn_vec3 ways[2];
    for (int side = 0; side < 2; side++)
        ways[side] =
            sn_heading(sn_between(skeleton, pair->limbs[side].joints[SN_UPPER], sn_limb_tip(&pair->limbs[side])));
    return sn_lerp(ways[0], ways[1], 0.5);
}

static bool overlap(const sn_skeleton *skeleton, const sn_limb_pair *a, const sn_limb_pair *b) {
    for (int i = 0; i < 4; i++) {
        const int one = a->limbs[i / 2].joints[SN_UPPER], other = b->limbs[i % 2].joints[SN_UPPER];
        if (sn_within(skeleton, one, other) || sn_within(skeleton, other, one))
            return true;
    }
    return false;
}

static double proportion_cost(double length, double torso, double low, double high) {
    const double nearest = sn_clamp(length, low * torso, high * torso);
    return sn_misfit(sn_disparity(length, nearest) / 0.2);
}

static double trunk_cost(const sn_skeleton *skeleton, const sn_body *body) {
    const sn_limb_pair *legs = &body->pairs[SN_LEG], *arms = &body->pairs[SN_ARM];
    const sn_vec3 up = sn_heading(spine_of(skeleton, body));
    const sn_vec3 hip_line = sn_pair_across(skeleton, legs), shoulder_line = sn_pair_across(skeleton, arms);
    double cost = proportion_cost(sn_pair_length(legs), body->torso, 1.2, 2.2) * 0.7 +
                  proportion_cost(sn_pair_length(arms), body->torso, 0.85, 1.5) +
                  proportion_cost(sn_length(shoulder_line), body->torso, 0.5, 1.2) * 0.7 +
                  proportion_cost(sn_length(hip_line), body->torso, 0.2, 1) * 0.5;
    /* Legs point away from the spine, and both pairs lie across it. */
    cost += 1.8 * (1 + sn_dot(up, pointing(skeleton, legs)));
    cost += 2 * (fabs(sn_cosine(up, hip_line)) + fabs(sn_cosine(up, shoulder_line)));
    cost += 2 * (1 - fabs(sn_cosine(hip_line, shoulder_line)));
    /* A hierarchy starts at the hips, and most models stand on Y. */
    const sn_vec3 root = skeleton->joints[body->hips].at;
    cost += legs->fork == arms->fork ? 2 : arms->fork == body->hips ? 3 : 0;
    cost += sn_misfit(sn_outside(sn_length(sn_sub(root, sn_pair_middle(skeleton, legs))) / body->torso, 0, 0.4) / 0.5);
    return cost + 0.2 * (1 - up.y);
}

static double leg_reach(const sn_skeleton *skeleton, const sn_limb_pair *legs, int side) {
    const int upper = legs->limbs[side].joints[SN_UPPER];
    return skeleton->joints[upper].length + skeleton->joints[upper].reach;
}

/* Its cost is infinite if the pairs cannot belong to one body, or cannot come in under `bound`. */
static sn_body assemble(sn_skeleton *skeleton, const sn_limb_pair *legs, const sn_limb_pair *arms, double bound) {
    sn_body body = {.pairs = {*legs, *arms}, .head = -1, .cost = INFINITY};
    body.torso = sn_length(spine_of(skeleton, &body));
    if (overlap(skeleton, legs, arms) || !(body.torso > 0.05 * sn_pair_length(legs)))
        return body;
    body.hips = sn_common_ancestor(skeleton, legs->fork, arms->fork);
    if (body.hips < 0)
        return body;
    body.height = sn_length(sn_sub(sn_pair_middle(skeleton, arms), skeleton->joints[legs->fork].at)) +
                  fmin(leg_reach(skeleton, legs, 0), leg_reach(skeleton, legs, 1));
    body.cost = legs->cost + arms->cost + trunk_cost(skeleton, &body);
    body.name_cost = legs->name_cost + arms->name_cost;
    if (total(&body) > bound) {
        body.cost = INFINITY;
        return body;
    }
    double head_cost = 0, head_name_cost = 0;
    body.head = sn_find_head(skeleton, &body, &head_cost, &head_name_cost);
    body.cost += head_cost;
    body.name_cost += head_name_cost;
    return body;
}

/* Whether the limbs mirror each other, as they do in a pose that was modelled and seldom in one that was captured. */
static bool is_symmetric(const sn_skeleton *skeleton, const sn_body *body) {
    const sn_vec3 across = sn_heading(sn_pair_across(skeleton, &body->pairs[SN_LEG]));
    for (int kind = SN_LEG; kind <= SN_ARM; kind++) {
        const sn_limb *limbs = body->pairs[kind].limbs;
        const sn_vec3 gap = sn_between(skeleton, sn_limb_tip(&limbs[0]), sn_limb_tip(&limbs[1]));
        if (sn_length(sn_cross(gap, across)) > 0.05 * sn_pair_length(&body->pairs[kind]))
            return false;
    }
    return true;
}

/* People are captured on all fours too, but they are not modelled so, and their shoulders are broad. */
static bool is_quadruped(sn_skeleton *skeleton, const sn_body *body) {
    const sn_limb_pair *legs = &body->pairs[SN_LEG], *arms = &body->pairs[SN_ARM];
    const sn_vec3 spine = sn_heading(spine_of(skeleton, body));
    const sn_vec3 down = pointing(skeleton, legs), front_down = pointing(skeleton, arms);
    if (fabs(sn_dot(spine, down)) > 0.65)
        return false;
    const sn_vec3 stride = sn_between(skeleton, sn_limb_tip(&legs->limbs[0]), sn_limb_tip(&arms->limbs[0]));
    const bool sprawls = sn_length(down) < 0.6 && sn_length(front_down) < 0.6;
    const bool stands = sn_cosine(down, front_down) > 0.6 &&
                        fabs(sn_dot(stride, sn_heading(sn_add(down, front_down)))) < 0.6 * sn_pair_length(legs);
    const bool narrow = sn_length(sn_pair_across(skeleton, arms)) < 0.45 * body->torso;
    const uint32_t names =
        sn_meaning(skeleton, legs->limbs[0].joints[SN_UPPER]) | sn_meaning(skeleton, sn_limb_tip(&arms->limbs[0]));
    return names & SN_NAME_ANIMAL || sn_meaning(skeleton, arms->limbs[0].joints[SN_LOWER]) & SN_PART_SHIN ||
           ((stands || sprawls) && (narrow || is_symmetric(skeleton, body)));
}

static void judge(sn_skeleton *skeleton, sn_body *body) {
    const bool confirmed = body->name_cost < -2;
    const double stoop = sn_cosine(spine_of(skeleton, body), pointing(skeleton, &body->pairs[SN_LEG]));
    const bool upright = stoop < -0.65;
    body->folded = stoop > 0.65;
    body->unusual = body->folded || (!confirmed && (body->cost > unusual_cost || !upright));
    /* Birds and dinosaurs stoop too, so a body that does must be a good human's in all else, or be named like one. */
    const bool whole = body->head >= 0 && body->pairs[SN_ARM].fork != body->hips;
    const bool has_hands =
        body->pairs[SN_ARM].limbs[0].joints[SN_END] >= 0 && sn_pair_length(&body->pairs[SN_ARM]) > 0.7 * body->torso;
    const bool excused = upright ? whole || body->cost < 4.5 : whole && has_hands && !body->folded && body->cost < 5.5;
    const bool ruled_out = !confirmed && !excused;
    if (body->name_cost > -10 && is_quadruped(skeleton, body))
        body->verdict = SN_ON_ALL_FOURS;
    else
        body->verdict =
            ruled_out || body->cost + 1.5 * fmin(body->name_cost, 0) > greatest_cost ? SN_MISSHAPEN : SN_HUMAN;
}

static void note_rival(const sn_skeleton *skeleton, sn_body *best, const sn_body *other) {
    if (!sn_within(skeleton, other->hips, best->hips) && !sn_within(skeleton, best->hips, other->hips)) {
        best->several |= total(other) < total(best) + 3;
        return;
    }
    for (int kind = SN_LEG; kind <= SN_ARM && total(other) < total(best) + rival_margin; kind++)
        if (best->pairs[kind].unsure < 0)
            best->pairs[kind].unsure = sn_first_difference(skeleton, &best->pairs[kind], &other->pairs[kind]);
}

static sn_body choose(sn_skeleton *skeleton, const sn_limb_pairs *found) {
    const int count = found->counts[SN_LEG] * found->counts[SN_ARM];
    sn_body best = {.verdict = found->counts[SN_LEG] + found->counts[SN_ARM] ? SN_ONE_PAIR : SN_NO_LIMBS,
                    .cost = INFINITY};
    double totals[SN_MOST_PAIRS * SN_MOST_PAIRS];
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < count; i++) {
            if (pass && !(totals[i] < total(&best) + 3))
                continue;
            const sn_body body = assemble(skeleton, &found->pairs[SN_LEG][i / found->counts[SN_ARM]],
                                          &found->pairs[SN_ARM][i % found->counts[SN_ARM]], total(&best) + 3);
            totals[i] = total(&body);
            if (pass)
                note_rival(skeleton, &best, &body);
            else if (total(&body) < total(&best))
                best = body;
        }
    if (isfinite(best.cost))
        judge(skeleton, &best);
    return best;
}

sn_body sn_find_body(sn_skeleton *skeleton) {
    sn_limb_pairs found;
    sn_find_limb_pairs(skeleton, -1, &found);
    const sn_body body = choose(skeleton, &found);
    if (body.verdict >= SN_ON_ALL_FOURS || !found.counts[SN_LEG])
        return body;
    /* In a crowd the legs of many leave no room for arms, so look at one. */
    int top = found.pairs[SN_LEG][0].fork;
    const int least = skeleton->joints[top].count;
    while (skeleton->joints[top].parent >= 0 && skeleton->joints[skeleton->joints[top].parent].count < 8 * least)
        top = skeleton->joints[top].parent;
    if (skeleton->joints[top].count > skeleton->count / 4)
        return body;
    sn_find_limb_pairs(skeleton, top, &found);
    sn_body one = choose(skeleton, &found);
    one.several = true;
    return one.verdict == SN_HUMAN ? one : body;
}

/* The joint below a given knee or elbow that is likeliest to end the limb. */
static int find_end(sn_skeleton *skeleton, int lower, double upper_length, uint32_t part) {
    const sn_joint *joint = &skeleton->joints[lower];
    int best = -1;
    double least = 3;
    for (int place = joint->place + 1; place < joint->place + joint->count; place++) {
        const int node = skeleton->order[place];
        const double cost = sn_misfit(sn_disparity(sn_apart(skeleton, lower, node), upper_length) / 0.25) +
                            sn_name_cost(skeleton, node, part) + (skeleton->joints[node].parent == lower ? 0 : 0.5) +
                            (skeleton->joints[node].height ? 0 : 0.5);
        if (cost < least) {
            least = cost;
            best = node;
        }
    }
    return best;
}

sn_body sn_given_body(sn_skeleton *skeleton) {
    const int *nodes = skeleton->corrections->nodes;
    sn_body body = {.verdict = SN_HUMAN, .hips = nodes[SINEW_ROLE_HIPS]};
    for (int kind = SN_LEG; kind <= SN_ARM; kind++) {
        sn_limb_pair *pair = &body.pairs[kind];
        for (int side = 0; side < 2; side++) {
            const sinew_role role = sn_limb_role(kind, side, SN_UPPER);
            const int upper = nodes[role], lower = nodes[role + 1];
            const double length = sn_apart(skeleton, upper, lower);
            const int end =
                nodes[role + 2] >= 0 ? nodes[role + 2] : find_end(skeleton, lower, length, sn_role_part(role + 2));
            pair->limbs[side] =
                (sn_limb){{upper, lower, end}, {length, end < 0 ? length : sn_apart(skeleton, lower, end)}, 0, 0};
        }
        pair->fork = sn_common_ancestor(skeleton, pair->limbs[0].joints[SN_UPPER], pair->limbs[1].joints[SN_UPPER]);
        pair->fork = pair->fork < 0 ? body.hips : pair->fork;
        pair->unsure = -1;
    }
    body.torso = sn_length(spine_of(skeleton, &body));
    body.head = sn_find_head(skeleton, &body, &body.cost, &body.name_cost);
    return body;
}
