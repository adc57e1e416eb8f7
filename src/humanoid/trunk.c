/* The roles in the middle: hips, spine, neck and head, and the face. */
#include "humanoid/body.h"

enum {
    MOST_HEAD_CANDIDATES = 400
};

static bool is_named(sn_skeleton *skeleton, int node, uint32_t part) {
    return (sn_meaning(skeleton, node) & (SN_PARTS | SN_NAME_NO_JOINT)) == part;
}

static bool in_limb(const sn_skeleton *skeleton, const sn_body *body, int node) {
    for (int i = 0; i < 4; i++) {
        const sn_limb_pair *pair = &body->pairs[i / 2];
        if (sn_within(skeleton, pair->limbs[i % 2].joints[SN_UPPER], node) &&
            !sn_within(skeleton, pair->limbs[1 - i % 2].joints[SN_UPPER], node))
            return true;
    }
    return false;
}

/* A head lies midway between the shoulders and a little beyond them, and a face or hair hangs from it. */
static double head_cost(const sn_skeleton *skeleton, const sn_body *body, int node) {
    const sn_joint *joint = &skeleton->joints[node];
    const sn_limb_pair *arms = &body->pairs[SN_ARM];
    const sn_vec3 shoulders = sn_pair_middle(skeleton, arms);
    const sn_vec3 up = sn_heading(sn_sub(shoulders, sn_pair_middle(skeleton, &body->pairs[SN_LEG])));
    const sn_vec3 offset = sn_scale(sn_sub(joint->at, shoulders), 1 / body->torso);
    const double distance = sn_length(offset), rise = sn_dot(offset, up);
    const double aside = sn_dot(offset, sn_heading(sn_pair_across(skeleton, arms)));
    int children = 0, eldest = joint->child;
    if (eldest >= 0 && skeleton->joints[eldest].sibling < 0 && skeleton->joints[eldest].length < 0.01 * body->torso)
        eldest = skeleton->joints[eldest].child;
    for (int child = eldest; child >= 0 && children < 5; child = skeleton->joints[child].sibling)
        children++;
    /* Where toes end in markers, so does the head. */
    const int foot = body->pairs[SN_LEG].limbs[0].joints[SN_END];
    const bool has_markers = foot >= 0 && skeleton->joints[foot].height > 1;
    const bool is_second = skeleton->joints[joint->parent].parent == arms->fork &&
                           sn_dot(sn_between(skeleton, joint->parent, node), up) > 0.05 * body->torso;
    const double marker = joint->child >= 0 ? 0 : has_markers ? 1 : is_second ? -0.5 : 0;
    const double too_high = (rise > 0 ? distance : -distance) - 0.32;
    const bool is_fork = sn_within(skeleton, arms->fork, node);
    const bool is_chest = joint->reach > 2 * body->torso && 2 * joint->count > skeleton->joints[body->hips].count;
    return sn_misfit(too_high / (too_high > 0 && joint->child >= 0 ? 0.33 : 0.18)) + sn_misfit(aside / 0.1) +
           1.5 * (distance - fabs(rise)) + marker + (is_chest ? 1.5 : 0) +
           (is_fork        ? 1.5
            : children > 1 ? -0.3 - 0.2 * children
                           : 0);
}

int sn_find_head(sn_skeleton *skeleton, const sn_body *body, double *cost, double *name_cost) {
    const sn_joint *joints = skeleton->joints;
    const int fork = body->pairs[SN_ARM].fork;
    /* The neck may leave the spine a joint before the arms do. */
    const int top = fork == body->hips || joints[fork].parent < 0 ? fork : joints[fork].parent;
    int best = -1, tried = 0;
    *cost = 3;
    *name_cost = 0;
    for (int place = joints[top].place + 1; place < joints[top].place + joints[top].count; place++) {
        const int node = skeleton->order[place];
        if (in_limb(skeleton, body, node)) {
            place += joints[node].count - 1;
            continue;
        }
        if (++tried > MOST_HEAD_CANDIDATES)
            break;
        /* What hangs from a good head is its face or hair, however well placed. */
        const bool below_best = best >= 0 && sn_within(skeleton, node, best) && joints[joints[best].child].sibling >= 0;
        const double shape = head_cost(skeleton, body, node) + (sn_within(skeleton, node, fork) ? 0 : 0.5) +
                             (below_best && joints[node].count * 2 < joints[best].count ? 1 : 0);
        if (shape > *cost + *name_cost + 1.5 && joints[node].given < 0)
            continue;
        const bool as_spine = is_named(skeleton, node, SN_PART_SPINE); /* as in Rigify */
        const double name = as_spine && joints[node].given < 0 ? 0 : 2 * sn_name_cost(skeleton, node, SN_PART_HEAD);
        if (shape + name < *cost + *name_cost - 0.01) {
            best = node;
            *cost = shape;
            *name_cost = name;
        }
    }
    return best;
}

/* Biped hangs the legs from the first joint of the spine, whose parent is the pelvis. */
static int choose_hips(sn_skeleton *skeleton, const sn_body *body) {
    const int parent = skeleton->joints[body->hips].parent;
    if (skeleton->corrections->nodes[SINEW_ROLE_HIPS] >= 0)
        return skeleton->corrections->nodes[SINEW_ROLE_HIPS];
    const bool above = is_named(skeleton, body->hips, SN_PART_SPINE) && is_named(skeleton, parent, SN_PART_HIPS) &&
                       sn_apart(skeleton, parent, body->hips) < 0.5 * body->torso;
    return above ? parent : body->hips;
}

/* The first node on the way from `base` to the head that is named a neck, or else that lies apart from both. */
static int choose_neck(sn_skeleton *skeleton, const sn_body *body, int base) {
    int named = -1, placed = -1;
    if (body->head < 0 || base == body->head)
        return -1;
    for (int node = skeleton->joints[body->head].parent; node >= 0; node = skeleton->joints[node].parent) {
        const bool is_neck = is_named(skeleton, node, SN_PART_NECK);
        if (sn_within(skeleton, base, node) && (!is_neck || node == body->hips))
            break;
        if (is_neck)
            named = node;
        else if ((!(sn_meaning(skeleton, node) & SN_NAME_NO_JOINT) || sn_meaning(skeleton, node) & SN_PART_NECK) &&
                 sn_apart(skeleton, node, base) > 0.02 * body->torso)
            placed = node;
    }
    return named >= 0 ? named : placed;
}

static bool is_vertebra(sn_skeleton *skeleton, int node) {
    return !(sn_meaning(skeleton, node) & SN_NAME_NO_JOINT) && !is_named(skeleton, node, SN_PART_HIPS);
}

/* The spine is the lowest joint and the upper chest the highest, with the chest nearest to halfway. */
static void map_spine(sn_skeleton *skeleton, const sn_body *body, int top, int *nodes) {
    const sn_joint *joints = skeleton->joints;
    int lowest = -1, highest = -1, middle = -1;
    for (int node = top; node >= 0 && !sn_within(skeleton, body->hips, node); node = joints[node].parent)
        if (is_vertebra(skeleton, node)) {
            highest = highest < 0 ? node : highest;
            lowest = node;
        }
    nodes[SINEW_ROLE_SPINE] = lowest;
    if (lowest == highest)
        return;
    double least = INFINITY;
    for (int node = joints[highest].parent; node != lowest; node = joints[node].parent) {
        const double off = fabs(sn_apart(skeleton, node, lowest) - sn_apart(skeleton, node, highest));
        if (off < least && is_vertebra(skeleton, node)) {
            least = off;
            middle = node;
        }
    }
    nodes[SINEW_ROLE_CHEST] = middle < 0 ? highest : middle;
    nodes[SINEW_ROLE_UPPER_CHEST] = middle < 0 ? -1 : highest;
}

/* A face has too many look-alike joints for shape to tell, so these go by name. The plainest name wins. */
static int find_in_face(sn_skeleton *skeleton, int head, uint32_t meaning) {
    const sn_joint *joint = &skeleton->joints[head];
    int best = -1;
    size_t shortest = SIZE_MAX;
    for (int place = joint->place + 1; place < joint->place + joint->count; place++) {
        const int node = skeleton->order[place];
        if ((sn_meaning(skeleton, node) & ~(uint32_t)(SN_NAME_DEFORMS | SN_NAME_PALM)) != meaning)
            continue;
        const size_t length = strlen(skeleton->rig->nodes[node].name);
        if (length < shortest) {
            shortest = length;
            best = node;
        }
    }
    return best;
}

static void map_face(sn_skeleton *skeleton, const sn_body *body, int *nodes) {
    nodes[SINEW_ROLE_JAW] = find_in_face(skeleton, body->head, SN_PART_JAW);
    const int left = find_in_face(skeleton, body->head, SN_PART_EYE | SN_NAME_LEFT);
    const int right = find_in_face(skeleton, body->head, SN_PART_EYE | SN_NAME_RIGHT);
    if (left < 0 || right < 0)
        return;
    const bool swapped =
        sn_cosine(sn_between(skeleton, right, left), sn_pair_across(skeleton, &body->pairs[SN_ARM])) < -0.5;
    nodes[SINEW_ROLE_LEFT_EYE] = swapped ? right : left;
    nodes[SINEW_ROLE_RIGHT_EYE] = swapped ? left : right;
}

void sn_map_trunk(sn_skeleton *skeleton, const sn_body *body, sinew_humanoid *map) {
    int *nodes = map->nodes;
    int top = body->pairs[SN_ARM].fork;
    nodes[SINEW_ROLE_HIPS] = choose_hips(skeleton, body);
    nodes[SINEW_ROLE_HEAD] = body->head;
    if (body->head >= 0) {
        top = sn_common_ancestor(skeleton, top, body->head);
        const int neck = nodes[SINEW_ROLE_NECK] = choose_neck(skeleton, body, top);
        const int above = neck >= 0 ? neck : body->head;
        /* The spine goes on past the arms where names say so, and stops short of them if they hang from the neck. */
        if (sn_within(skeleton, top, above) || is_named(skeleton, skeleton->joints[above].parent, SN_PART_SPINE))
            top = skeleton->joints[above].parent;
        map_face(skeleton, body, nodes);
    }
    map_spine(skeleton, body, top, nodes);
}
