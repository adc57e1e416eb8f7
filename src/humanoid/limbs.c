/* Finds pairs of branches that could be arms or legs, and the three joints in each. */
#include "humanoid/body.h"

enum {
    MOST_BRANCHES = 64, /* the longest are tried, so the work has a bound */
    MOST_VISITS = 64,   /* nodes of one branch */
    MOST_STATIONS = 14,
    MOST_TWISTS = 4, /* joints along one bone */
    MOST_FITS = 4
};

/* A reading that costs this much more than the best is dropped. */
static const double second_margin = 2;
/* The most that a limb's two bones may cost, and the least that its end can. */
static const double worst_bones = 4.5, best_end = -1.5;

static const uint32_t parts[2][3] = {{SN_PART_THIGH, SN_PART_SHIN, SN_PART_FOOT},
                                     {SN_PART_UPPER_ARM, SN_PART_FOREARM, SN_PART_HAND}};

typedef struct candidate {
    int node;
    sn_limb fits[2][MOST_FITS]; /* by kind, the best first */
    int counts[2];
} candidate;

/* A place on the way down a branch. Several nodes may share it. */
typedef struct station {
    sn_vec3 at;
    double way;       /* along the bones from the branch's start */
    double from_fork; /* in a straight line */
    int nodes[2][3];  /* by kind and joint: the one that suits best */
    double name_costs[2][3];
    double passing; /* the cost of taking it for a twist joint */
    bool twisted;   /* the bone that ends here has a twist joint beside it */
} station;

/* A stretch of the way down, taken for one of a limb's two long bones. */
typedef struct bone {
    const station *from, *to; /* `to` is NULL for the second bone of a limb that ends at the knee or elbow */
    sn_vec3 span;
    double length, cost;
} bone;

typedef struct descent {
    sn_skeleton *skeleton;
    candidate *branch;
    sn_vec3 fork;
    double size;    /* how far the branch reaches, without what its twin lacks */
    double surplus; /* the rest: a spear in one hand, say */
    station path[MOST_STATIONS];
    bone bones[MOST_STATIONS][MOST_TWISTS + 1]; /* that end at each station */
    int bone_counts[MOST_STATIONS];
    int visits;
} descent;

int sn_count_digits(const sn_skeleton *skeleton, int node, double limb_length) {
    const sn_joint *joints = skeleton->joints;
    int count = 0;
    for (int child = joints[node].child; child >= 0 && joints[child].height; child = joints[child].sibling) {
        if (joints[child].length + joints[child].reach > limb_length)
            continue;
        int beyond = 0;
        if (joints[child].length < 0.15 * limb_length)
            for (int next = joints[child].child; next >= 0 && joints[next].height; next = joints[next].sibling)
                beyond++;
        count += beyond > 1 ? beyond : 1;
    }
    return count;
}

static double total(const sn_limb *limb) {
    return limb->cost + limb->name_cost;
}

static void keep_fit(candidate *branch, int kind, const sn_limb *fit) {
    sn_limb *fits = branch->fits[kind];
    int at = branch->counts[kind];
    branch->counts[kind] += at < MOST_FITS;
    for (; at > 0 && total(fit) < total(&fits[at - 1]); at--)
        if (at < MOST_FITS)
            fits[at] = fits[at - 1];
    if (at < MOST_FITS)
        fits[at] = *fit;
}

/* Joints along a bone are twist joints only if they lie on its line. */
static double bone_cost(const station *from, const station *to, double length) {
    double cost = 25 * ((to->way - from->way) / length - 1);
    bool twisted = to->twisted;
    while (++from < to) {
        cost += from->passing;
        twisted |= from->twisted;
    }
    return cost - (twisted ? 0.6 : 0);
}

/* What lies beyond the end: fingers make a hand, and a turn makes a foot. */
static double end_cost(const descent *walk, int kind, int end, sn_vec3 lower, double length) {
    const sn_joint *joint = &walk->skeleton->joints[end];
    const int digits = sn_count_digits(walk->skeleton, end, length);
    const double beyond = fmax(joint->reach - walk->surplus, 0) / length;
    if (kind == SN_ARM && digits >= 2)
        return digits >= 3 ? -1.5 : -0.5;
    const double cost = fmin(sn_misfit(sn_outside(beyond, 0, 0.45) / 0.15), 2.5) + 0.5 * fmin(beyond, 1);
    if (kind == SN_ARM || joint->child < 0)
        return cost;
    const double straight = sn_cosine(lower, sn_between(walk->skeleton, end, joint->child));
    return cost - sn_clamp((0.95 - fabs(straight)) * 4, 0, 1);
}

static bone make_bone(const station *from, const station *to) {
    const sn_vec3 span = sn_sub(to->at, from->at);
    const double length = sn_length(span);
    return (bone){from, to, span, length, length > 0 ? bone_cost(from, to, length) : INFINITY};
}

/* A fit that costs more than this would not be kept. */
static double ceiling(const candidate *branch, int kind) {
    const sn_limb *fits = branch->fits[kind];
    return branch->counts[kind] == MOST_FITS ? total(&fits[MOST_FITS - 1]) : INFINITY;
}

static void try_fit(descent *walk, const bone *first, const bone *second) {
    const station *upper = first->from, *lower = first->to, *end = second->to;
    const double a = first->length, b = second->length;
    if (!(a > 0.3 * b && b > 0.3 * a))
        return;
    const double stem = upper->from_fork / (a + b);
    const double shared =
        first->cost + second->cost + 6 * sn_outside(sn_dot(first->span, second->span) / (a * b), -0.5, 1);
    for (int kind = SN_LEG; kind <= SN_ARM && stem < 2.5 && shared < worst_bones; kind++) {
        const double bound = ceiling(walk->branch, kind) - best_end;
        const double names = upper->name_costs[kind][SN_UPPER] + lower->name_costs[kind][SN_LOWER] +
                             (end ? end->name_costs[kind][SN_END] : 0);
        if (shared + names > bound)
            continue;
        double cost = shared + sn_misfit(sn_disparity(b, kind == SN_LEG ? a : 0.92 * a) / 0.25);
        cost += kind == SN_LEG ? SN_MIN(sn_misfit(sn_outside(stem, 0, 0.25) / 0.2), 2.5) + 0.5 * stem
                               : sn_misfit(sn_outside(stem, 0.25, 0.5) / 0.12);
        if (cost + names > bound)
            continue;
        const int tip = end ? end->nodes[kind][SN_END] : -1;
        cost += end ? end_cost(walk, kind, tip, second->span, a + b) : 0;
        keep_fit(walk->branch, kind,
                 &(sn_limb){{upper->nodes[kind][SN_UPPER], lower->nodes[kind][SN_LOWER], tip}, {a, b}, cost, names});
    }
}

/* Lists the bones that could end at a station, and tries the fits that do. */
static void try_fits_to(descent *walk, int last, bool is_tip) {
    bone *bones = walk->bones[last];
    int count = 0;
    for (int from = last - 1; from >= 0 && from >= last - 1 - MOST_TWISTS; from--) {
        bones[count] = make_bone(&walk->path[from], &walk->path[last]);
        count += bones[count].cost < worst_bones;
    }
    walk->bone_counts[last] = count;
    for (const bone *second = bones; second < bones + count; second++) {
        const ptrdiff_t middle = second->from - walk->path;
        if (is_tip)
            try_fit(walk, second, &(bone){second->to, NULL, second->span, second->length, 1.2});
        for (int i = 0; i < walk->bone_counts[middle]; i++)
            try_fit(walk, &walk->bones[middle][i], second);
    }
}

/* Whether the bone that leads to a node has a leaf along it, as only the long bones of limbs do. */
static bool has_twist_joint(const sn_skeleton *skeleton, int node) {
    const sn_joint *joints = skeleton->joints, *joint = &joints[node];
    for (int other = joints[joint->parent].child; other >= 0; other = joints[other].sibling) {
        const double share = joints[other].length / joint->length;
        if (share > 0.15 && share < 0.85 && joints[other].reach < 0.5 * joint->length &&
            joints[other].length + sn_apart(skeleton, other, node) < 1.005 * joint->length)
            return true;
    }
    return false;
}

/* Of the nodes at one place, the first that clips move has a joint's role, unless names say otherwise. */
static void join_station(descent *walk, station *here, int node, bool first) {
    sn_skeleton *skeleton = walk->skeleton;
    const uint32_t meaning = sn_meaning(skeleton, node);
    const int parent = skeleton->joints[node].parent;
    /* In "upperleg01" and "upperleg02" the second only carries the bone on. */
    const uint32_t own = meaning & SN_PARTS, above = sn_meaning(skeleton, parent) & (SN_PARTS | SN_NAME_NO_JOINT);
    const bool carries_on = first && own && own == above && !(own & (own - 1));
    const bool is_collar =
        own == (SN_PART_COLLAR | SN_PART_UPPER_ARM) && (sn_meaning(skeleton, skeleton->joints[node].child) &
                                                        (SN_PART_UPPER_ARM | SN_NAME_NO_JOINT)) == SN_PART_UPPER_ARM;
    const double lag = (skeleton->rig->nodes[node].still ? 0.01 : 0) + (carries_on ? 0.7 : 0);
    const bool is_plain = !meaning;
    for (int kind = SN_LEG; kind <= SN_ARM; kind++)
        for (int joint = SN_UPPER; joint <= SN_END; joint++) {
            const bool marks_end =
                joint == SN_END && (meaning & SN_NAME_NO_JOINT) == SN_NAME_END && meaning & parts[kind][SN_LOWER];
            double cost = is_plain ? lag : marks_end ? -0.2 : lag + sn_name_cost(skeleton, node, parts[kind][joint]);
            /* A "leg" below a thigh is no thigh, and a "shoulder" above an arm is no upper arm. */
            if (joint == SN_UPPER && own & (own - 1) && (above == parts[kind][joint] || (kind == SN_ARM && is_collar)))
                cost += 0.9;
            if (first || cost < here->name_costs[kind][joint]) {
                here->nodes[kind][joint] = node;
                here->name_costs[kind][joint] = cost;
            }
        }
    const double passing = meaning & SN_NAME_HELPER || carries_on ? 0 : 0.35;
    if (first)
        here->twisted = has_twist_joint(skeleton, node);
    here->passing = first ? passing : fmax(here->passing, passing);
}

/* `last` is the station of the node's parent, or -1. */
static void visit(descent *walk, int node, int last) { // NOLINT(misc-no-recursion): MOST_VISITS bounds it
    const sn_joint *joints = walk->skeleton->joints, *joint = &joints[node];
    const double size = walk->size;
    const double step = last < 0 ? 0 : sn_length(sn_sub(joint->at, walk->path[last].at));
    const bool moves_on = last < 0 || step > 0.01 * size;
    if (++walk->visits > MOST_VISITS || last + moves_on == MOST_STATIONS)
        return;
    const double way = last < 0 ? 0 : walk->path[last].way + step;
    if (way > 1.2 * size)
        return;
    station *here = &walk->path[last + moves_on];
    const station before = *here;
    if (moves_on)
        *here = (station){.at = joint->at, .way = way, .from_fork = sn_length(sn_sub(joint->at, walk->fork))};
    join_station(walk, here, node, moves_on);
    if (moves_on || memcmp(before.nodes, here->nodes, sizeof before.nodes) != 0)
        try_fits_to(walk, last + moves_on, joint->reach < 0.05 * size);
    const bool is_hand = joint->reach < 0.4 * way && sn_count_digits(walk->skeleton, node, way) >= 3;
    for (int child = joint->child; child >= 0 && !is_hand; child = joints[child].sibling)
        if (way + joints[child].length + joints[child].reach > 0.3 * size)
            visit(walk, child, last + moves_on);
    *here = before;
}

static bool comparable(const sn_joint *a, const sn_joint *b) {
    return a->reach < 6 * b->reach && b->reach < 6 * a->reach;
}

/* A branch's reach, or the longest of its siblings' that start just as far from the fork if that is less. */
static double shared_reach(const sn_joint *joints, int node) {
    double reach = 0;
    for (int other = joints[joints[node].parent].child; other >= 0; other = joints[other].sibling)
        if (other != node && comparable(&joints[node], &joints[other]) &&
            fabs(joints[other].length - joints[node].length) <= 0.02 * joints[node].length)
            reach = fmax(reach, joints[other].reach);
    return reach > 0 ? fmin(reach, joints[node].reach) : joints[node].reach;
}

/* A branch is as large as the shorter of it and its likest sibling, so one without a twin comes late. */
static int list_branches(const sn_skeleton *skeleton, int top, int *nodes) {
    const sn_joint *joints = skeleton->joints;
    double sizes[MOST_BRANCHES];
    int count = 0;
    const int first = top < 0 ? 0 : joints[top].place, end = top < 0 ? skeleton->count : first + joints[top].count;
    for (int place = first; place < end; place++) {
        const int eldest = joints[skeleton->order[place]].child;
        for (int node = eldest; node >= 0 && joints[node].height; node = joints[node].sibling) {
            double size = 0;
            for (int other = eldest; other >= 0 && joints[other].height; other = joints[other].sibling)
                if (other != node && comparable(&joints[node], &joints[other]))
                    size = fmax(size, fmin(joints[node].reach, joints[other].reach));
            if (size <= 0 || (count == MOST_BRANCHES && size <= sizes[count - 1]))
                continue;
            int at = count < MOST_BRANCHES ? count++ : count - 1;
            for (; at > 0 && size > sizes[at - 1]; at--) {
                sizes[at] = sizes[at - 1];
                nodes[at] = nodes[at - 1];
            }
            sizes[at] = size;
            nodes[at] = node;
        }
    }
    return count;
}

static sn_limb_pair make_pair(sn_skeleton *skeleton, int fork, const sn_limb *a, const sn_limb *b) {
    sn_limb_pair pair = {{*a, *b}, fork, (a->cost + b->cost) / 2, (a->name_cost + b->name_cost) / 2, -1};
    const double length = sn_pair_length(&pair);
    const double stems = sn_apart(skeleton, fork, a->joints[SN_UPPER]) - sn_apart(skeleton, fork, b->joints[SN_UPPER]);
    pair.cost += sn_misfit(sn_disparity(a->lengths[0], b->lengths[0]) / 0.07) +
                 sn_misfit(sn_disparity(a->lengths[1], b->lengths[1]) / 0.07) + sn_misfit(stems / length / 0.05);
    /* Two chains in one place are one limb and its controls. */
    if (sn_apart(skeleton, a->joints[SN_LOWER], b->joints[SN_LOWER]) < 0.03 * length)
        pair.cost += 20;
    if (sn_meaning(skeleton, a->joints[SN_UPPER]) & sn_meaning(skeleton, b->joints[SN_UPPER]) &
        (SN_NAME_LEFT | SN_NAME_RIGHT))
        pair.name_cost += 1;
    return pair;
}

static double pair_total(const sn_limb_pair *pair) {
    return pair->cost + pair->name_cost;
}

int sn_first_difference(const sn_skeleton *skeleton, const sn_limb_pair *a, const sn_limb_pair *b) {
    for (int joint = SN_UPPER; joint <= SN_END; joint++)
        for (int side = 0; side < 2; side++) {
            const int one = a->limbs[side].joints[joint];
            double nearest = one < 0 ? 0 : INFINITY;
            for (int other = 0; other < 2 && one >= 0; other++) {
                const int node = b->limbs[other].joints[joint];
                nearest = node < 0 ? 0 : fmin(nearest, sn_apart(skeleton, one, node));
            }
            if (nearest > 0.08 * sn_pair_length(a))
                return joint;
        }
    return -1;
}

static void keep_pair(sn_limb_pairs *found, int kind, const sn_limb_pair *pair) {
    sn_limb_pair *pairs = found->pairs[kind];
    int at = found->counts[kind];
    found->counts[kind] += at < SN_MOST_PAIRS;
    for (; at > 0 && pair_total(pair) < pair_total(&pairs[at - 1]); at--)
        if (at < SN_MOST_PAIRS)
            pairs[at] = pairs[at - 1];
    if (at < SN_MOST_PAIRS)
        pairs[at] = *pair;
}

/* Updates the two best readings, which differ in where they put a joint. The trunk's proportions choose between them.
 */
static void pair_up(sn_skeleton *skeleton, int kind, const candidate *a, const candidate *b, sn_limb_pair best[2]) {
    const int fork = skeleton->joints[a->node].parent;
    for (int i = 0; i < a->counts[kind]; i++)
        for (int j = 0; j < b->counts[kind]; j++) {
            const sn_limb *one = &a->fits[kind][i], *other = &b->fits[kind][j];
            if ((total(one) + total(other)) / 2 > fmin(pair_total(&best[1]), pair_total(&best[0]) + second_margin) ||
                fabs(sn_disparity(one->lengths[0], other->lengths[0])) > 0.35)
                continue;
            const sn_limb_pair pair = make_pair(skeleton, fork, one, other);
            if (!(pair_total(&pair) < pair_total(&best[1])))
                continue;
            const bool wins = pair_total(&pair) < pair_total(&best[0]);
            if (isfinite(best[0].cost) && sn_first_difference(skeleton, &pair, &best[0]) >= 0)
                best[1] = wins ? best[0] : pair;
            if (wins)
                best[0] = pair;
        }
}

/* Each branch offers two pairs at most, so that the many strands of a skirt do not crowd the legs out. */
static void pair_siblings(sn_skeleton *skeleton, const candidate *branches, int count, sn_limb_pairs *found) {
    for (int kind = SN_LEG; kind <= SN_ARM; kind++)
        for (int i = 0; i < count; i++) {
            sn_limb_pair best[2] = {{.cost = INFINITY}, {.cost = INFINITY}};
            for (int j = i + 1; j < count; j++)
                pair_up(skeleton, kind, &branches[i], &branches[j], best);
            for (int k = 0; k < 2; k++)
                if (best[k].cost + fmin(best[k].name_cost, 0) < 9 &&
                    pair_total(&best[k]) < pair_total(best) + second_margin)
                    keep_pair(found, kind, &best[k]);
        }
}

void sn_find_limb_pairs(sn_skeleton *skeleton, int top, sn_limb_pairs *found) {
    const sn_joint *joints = skeleton->joints;
    int nodes[MOST_BRANCHES];
    const int count = list_branches(skeleton, top, nodes);
    found->counts[SN_LEG] = found->counts[SN_ARM] = 0;
    descent walk = {.skeleton = skeleton};
    double largest = 0;
    for (int i = 0; i < count; i++) {
        /* Fingers and locks of hair are not worth trying, once there are limbs many times their size. */
        if (nodes[i] < 0 || joints[nodes[i]].reach < 0.2 * largest)
            continue;
        const int fork = joints[nodes[i]].parent;
        candidate siblings[SN_MOST_CHILDREN];
        int sibling_count = 0;
        for (int j = i; j < count; j++) {
            if (nodes[j] < 0 || joints[nodes[j]].parent != fork)
                continue;
            siblings[sibling_count] = (candidate){.node = nodes[j]};
            walk.branch = &siblings[sibling_count++];
            walk.fork = joints[fork].at;
            walk.visits = 0;
            walk.size = shared_reach(joints, nodes[j]);
            walk.surplus = joints[nodes[j]].reach - walk.size;
            visit(&walk, nodes[j], -1);
            nodes[j] = -1;
        }
        pair_siblings(skeleton, siblings, sibling_count, found);
        const sn_limb_pair *legs = found->pairs[SN_LEG], *arms = found->pairs[SN_ARM];
        if (found->counts[SN_LEG] && found->counts[SN_ARM] && legs->fork != arms->fork)
            largest = fmin(sn_pair_length(legs), sn_pair_length(arms));
    }
}
