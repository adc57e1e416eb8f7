/* Tells a hand's fingers apart, and finds the three joints of each. */
#include "humanoid/body.h"

enum {
    FINGERS = 5,
    MOST_CHAINS = 8,
    MOST_LINKS = 6
};

typedef struct digit {
    int nodes[MOST_LINKS], count;
    int tip;    /* the last node, which may be a mere marker */
    int named;  /* the finger that its names say, from 0 for the thumb; or -1 */
    int placed; /* the finger that its place says, or -1 */
} digit;

typedef struct hand_view {
    sn_skeleton *skeleton;
    sn_vec3 wrist;
    double arm_length;
    digit chains[MOST_CHAINS];
    int count;
} hand_view;

static bool could_be_finger(hand_view *hand, int node) {
    const sn_joint *joint = &hand->skeleton->joints[node];
    const uint32_t meaning = sn_meaning(hand->skeleton, node);
    return !(meaning & SN_NAME_NO_JOINT) && (joint->height || meaning & SN_PART_FINGERS) &&
           joint->reach < 0.7 * hand->arm_length;
}

static int named_finger(uint32_t meaning) {
    for (int finger = 0; finger < FINGERS; finger++)
        if ((meaning & SN_PART_FINGERS) == (uint32_t)SN_PART_THUMB << finger)
            return finger;
    return -1;
}

static void add_chain(hand_view *hand, int first) {
    sn_skeleton *skeleton = hand->skeleton;
    digit found = {.named = -1, .placed = -1};
    uint32_t all = 0;
    for (int node = first; node >= 0 && found.count < MOST_LINKS; node = skeleton->joints[node].child) {
        const uint32_t meaning = sn_meaning(skeleton, node);
        found.tip = node;
        if (meaning & SN_NAME_NO_JOINT)
            continue;
        all |= meaning;
        found.nodes[found.count++] = node;
        found.named = named_finger(meaning) >= 0 ? named_finger(meaning) : found.named;
    }
    if (hand->count < MOST_CHAINS && (all & SN_PART_FINGERS || (found.count >= 2 && !(all & SN_PART_HAND))))
        hand->chains[hand->count++] = found;
}

/* A node where chains part is more of the palm, and so is one on the way to such a node. */
static bool is_palm(hand_view *hand, int node) {
    const sn_joint *joints = hand->skeleton->joints;
    for (int steps = 0; node >= 0 && steps < 2; steps++, node = joints[node].child) {
        int chains = 0;
        for (int child = joints[node].child; child >= 0; child = joints[child].sibling)
            chains += could_be_finger(hand, child);
        if (chains > 1)
            return true;
    }
    return false;
}

static void gather(hand_view *hand, int palm, int depth) { // NOLINT(misc-no-recursion): three deep at most
    const sn_joint *joints = hand->skeleton->joints;
    for (int child = joints[palm].child; child >= 0; child = joints[child].sibling) {
        if (!could_be_finger(hand, child))
            continue;
        if (depth < 3 && is_palm(hand, child))
            gather(hand, child, depth + 1);
        else
            add_chain(hand, child);
    }
}

static sn_vec3 link_at(const hand_view *hand, const digit *chain, int link) {
    return hand->skeleton->joints[chain->nodes[link < chain->count ? link : chain->count - 1]].at;
}

/* The link at the knuckle. One before it, which starts close to the wrist, is a bone of the palm. */
static int knuckle_link(const hand_view *hand, const digit *chain) {
    if (chain->count < 2)
        return 0;
    const uint32_t meaning = sn_meaning(hand->skeleton, chain->nodes[0]);
    if (meaning & (SN_NAME_PALM | SN_PART_HAND))
        return 1;
    const double first = sn_length(sn_sub(link_at(hand, chain, 0), hand->wrist));
    const double second = sn_length(sn_sub(link_at(hand, chain, 1), hand->wrist));
    const bool grows = sn_length(sn_sub(link_at(hand, chain, 1), link_at(hand, chain, 0))) <
                       sn_length(sn_sub(link_at(hand, chain, 2), link_at(hand, chain, 1)));
    return chain->count > 3 ? first < (grows ? 0.68 : 0.55) * second : first < 0.2 * second;
}

/* The thumb starts nearest to the wrist, and points away from the rest. Returns -1 if no chain stands out. */
static int find_thumb(const hand_view *hand) {
    sn_vec3 ways[MOST_CHAINS], sum = {0, 0, 0};
    double starts[MOST_CHAINS], farthest = 0.02 * hand->arm_length;
    for (int i = 0; i < hand->count; i++) {
        const digit *chain = &hand->chains[i];
        const int link = chain->count > 3 ? knuckle_link(hand, chain) : 0;
        const sn_vec3 second = sn_sub(link_at(hand, chain, link + 1), hand->wrist);
        const sn_vec3 tip = sn_sub(hand->skeleton->joints[chain->tip].at, hand->wrist);
        ways[i] = sn_heading(sn_length(second) > 0.02 * hand->arm_length ? second : tip);
        starts[i] = sn_length(sn_sub(link_at(hand, chain, link), hand->wrist));
        farthest = fmax(farthest, starts[i]);
        sum = sn_add(sum, ways[i]);
    }
    int best = -1;
    double most = hand->count >= FINGERS ? 0 : 0.45;
    for (int i = 0; i < hand->count && hand->count > 1; i++) {
        const double apart = sn_length(sn_sub(ways[i], sn_heading(sn_sub(sum, ways[i]))));
        const double score = apart * 0.7 + 1 - starts[i] / farthest + (hand->chains[i].named == 0 ? 0.3 : 0) -
                             0.1 * hand->chains[i].count / MOST_LINKS;
        if (score > most) {
            most = score;
            best = i;
        }
    }
    return best;
}

static sn_vec3 knuckle(const hand_view *hand, int index) {
    return link_at(hand, &hand->chains[index], knuckle_link(hand, &hand->chains[index]));
}

/* Numbers the fingers along the line of the knuckles, from the thumb's side or else from the body's front. */
static void place_fingers(hand_view *hand, int thumb, sn_vec3 forward) {
    sn_vec3 line = {0, 0, 0}, middle = line;
    for (int i = 0; i < hand->count; i++)
        for (int j = 0; j < i && i != thumb; j++) {
            const sn_vec3 span = sn_sub(knuckle(hand, i), knuckle(hand, j));
            if (j != thumb && sn_length(span) > sn_length(line)) {
                line = span;
                middle = sn_lerp(knuckle(hand, i), knuckle(hand, j), 0.5);
            }
        }
    const sn_vec3 along = sn_heading(sn_sub(middle, hand->wrist));
    line = sn_sub(line, sn_scale(along, sn_dot(line, along)));
    const sn_vec3 thumb_side = thumb < 0 ? forward : sn_sub(link_at(hand, &hand->chains[thumb], 1), middle);
    line = sn_scale(line, sn_dot(line, thumb_side) > 0 ? -1 : 1);
    for (int i = 0; i < hand->count; i++) {
        int rank = 1;
        for (int j = 0; j < hand->count; j++) {
            const double ahead = sn_dot(sn_sub(knuckle(hand, i), knuckle(hand, j)), line);
            rank += j != thumb && (ahead > 0 || (ahead == 0 && j < i));
        }
        hand->chains[i].placed = i == thumb ? 0 : rank < FINGERS ? rank : -1;
    }
}

static bool is_claimed(const hand_view *hand, int finger) {
    for (int i = 0; i < hand->count; i++)
        if (hand->chains[i].named == finger)
            return true;
    return false;
}

/* Names count if no two chains claim one finger, and a whole hand's places do not gainsay them. */
static bool names_hold(const hand_view *hand) {
    int claimed = 0, named = 0, differing = 0;
    for (const digit *chain = hand->chains; chain < hand->chains + hand->count; chain++) {
        if (chain->named < 0)
            continue;
        if (claimed & 1 << chain->named)
            return false;
        claimed |= 1 << chain->named;
        named++;
        differing += chain->named != chain->placed;
    }
    if (named == FINGERS && hand->count == FINGERS)
        return differing == 0 || hand->chains[0].count < 2;
    return named == hand->count || named > 1;
}

void sn_map_fingers(sn_skeleton *skeleton, const sn_body *body, int side, int palm, sinew_humanoid *map) {
    const sn_limb_pair *arms = &body->pairs[SN_ARM];
    hand_view hand = {skeleton, skeleton->joints[arms->limbs[side].joints[SN_END]].at, sn_pair_length(arms),
                      .count = 0};
    gather(&hand, palm, 0);
    const sn_vec3 up = sn_sub(sn_pair_middle(skeleton, arms), sn_pair_middle(skeleton, &body->pairs[SN_LEG]));
    const int thumb = find_thumb(&hand);
    place_fingers(&hand, thumb, sn_cross(sn_pair_across(skeleton, arms), up));
    const bool by_name = names_hold(&hand);
    for (const digit *chain = hand.chains; chain < hand.chains + hand.count; chain++) {
        const int finger =
            by_name && (chain->named >= 0 || is_claimed(&hand, chain->placed)) ? chain->named : chain->placed;
        /* A lone chain without a name is as likely to hold a weapon. */
        if (finger < 0 ||
            (hand.count == 1 && !(sn_meaning(skeleton, chain->nodes[chain->count - 1]) & SN_PART_FINGERS)))
            continue;
        const sinew_role role = sn_role_on(SINEW_ROLE_LEFT_THUMB_METACARPAL + 3 * finger, side);
        const int first = finger ? knuckle_link(&hand, chain) : 0;
        for (int link = 0; link < 3 && first + link < chain->count; link++)
            map->nodes[(int)role + link] = chain->nodes[first + link];
        if (finger && chain->named != finger && (hand.count != FINGERS || thumb < 0))
            map->doubts[role] = SINEW_DOUBT_FINGER;
    }
}
