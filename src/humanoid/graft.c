/* Other hierarchies to try, for rigs whose limbs follow the trunk by constraints instead of hanging from it. */
#include "humanoid/body.h"

enum {
    MOST_NAMED = 256,
    MOST_PIECES = 12,
    FEWEST_DEFORMING = 12
};

bool sn_keep_deforming_joints(sn_skeleton *skeleton) {
    const sinew_node_desc *nodes = skeleton->rig->nodes;
    int count = 0;
    for (int node = 0; node < skeleton->count && skeleton->use_names; node++)
        count += (strstr(nodes[node].name, "DEF") || strstr(nodes[node].name, "def")) &&
                 sn_meaning(skeleton, node) & SN_NAME_DEFORMS;
    if (count < FEWEST_DEFORMING)
        return false;
    sn_joint *joints = skeleton->joints;
    for (int i = 0; i < skeleton->count; i++) {
        const int node = sn_rig_ordered(skeleton->rig, i), parent = joints[node].parent;
        if (parent >= 0 && joints[parent].left_out)
            joints[node].parent = joints[parent].parent;
        joints[node].left_out = !(sn_meaning(skeleton, node) & SN_NAME_DEFORMS) && joints[node].given < 0;
    }
    for (int node = 0; node < skeleton->count; node++)
        if (joints[node].left_out)
            joints[node].parent = -1;
    sn_skeleton_link(skeleton);
    return true;
}

/* The parts in order from the hips outwards, each with those that it may hang from. */
static const struct {
    uint32_t part, holders;
} anatomy[] = {
    {SN_PART_HIPS, 0},
    {SN_PART_SPINE, SN_PART_HIPS | SN_PART_SPINE},
    {SN_PART_NECK, SN_PART_SPINE | SN_PART_NECK},
    {SN_PART_HEAD, SN_PART_SPINE | SN_PART_NECK},
    {SN_PART_JAW | SN_PART_EYE, SN_PART_HEAD},
    {SN_PART_THIGH, SN_PART_HIPS | SN_PART_SPINE | SN_PART_THIGH},
    {SN_PART_SHIN, SN_PART_THIGH | SN_PART_SHIN},
    {SN_PART_FOOT, SN_PART_THIGH | SN_PART_SHIN | SN_PART_FOOT},
    {SN_PART_TOES, SN_PART_FOOT},
    {SN_PART_COLLAR, SN_PART_SPINE | SN_PART_COLLAR},
    {SN_PART_UPPER_ARM, SN_PART_SPINE | SN_PART_COLLAR | SN_PART_UPPER_ARM},
    {SN_PART_FOREARM, SN_PART_COLLAR | SN_PART_UPPER_ARM | SN_PART_FOREARM},
    {SN_PART_HAND, SN_PART_UPPER_ARM | SN_PART_FOREARM | SN_PART_HAND},
    {SN_PART_FINGERS, SN_PART_HAND | SN_PART_FINGERS},
};

typedef struct named_joint {
    int node, rank; /* in `anatomy` */
    uint32_t meaning;
    double distance; /* from the middle of the thighs; in an arm, which may point anywhere, the node's index */
} named_joint;

static const uint32_t sides = SN_NAME_LEFT | SN_NAME_RIGHT;

/* The one part that a name most likely means, or -1. */
static int rank_of(uint32_t meaning) {
    uint32_t parts = meaning & SN_PARTS;
    /* Character Creator's neck is called a twist joint. Fingers that are only numbered cannot be sorted into chains. */
    const uint32_t others = (SN_NAME_NO_JOINT | SN_NAME_PALM) & ~(parts == SN_PART_NECK ? (uint32_t)SN_NAME_HELPER : 0);
    if (meaning & others || parts == SN_PART_FINGERS)
        return -1;
    if (meaning & sides)
        parts &= ~(uint32_t)(SN_PART_HIPS | SN_PART_SPINE | SN_PART_NECK | SN_PART_HEAD | SN_PART_JAW);
    if (parts & SN_PART_COLLAR && parts & SN_PART_FOREARM) /* a plain "arm" */
        parts = SN_PART_UPPER_ARM;
    for (int rank = 0; rank < (int)(sizeof anatomy / sizeof *anatomy); rank++)
        if (parts & anatomy[rank].part)
            return rank;
    return -1;
}

static bool comes_before(const named_joint *a, const named_joint *b) {
    return a->rank != b->rank ? a->rank < b->rank : a->distance < b->distance;
}

/* Lists the joints whose names are known, so that each comes after all that it could hang from. */
static int list_named(sn_skeleton *skeleton, named_joint *list) {
    int count = 0, thighs = 0;
    sn_vec3 crotch = {0, 0, 0};
    for (int place = 0; place < skeleton->count && count < MOST_NAMED; place++) {
        const int node = skeleton->order[place];
        const uint32_t meaning = skeleton->joints[node].left_out ? 0 : sn_meaning(skeleton, node);
        if (rank_of(meaning) >= 0)
            list[count++] = (named_joint){node, rank_of(meaning), meaning, 0};
    }
    /* The thighs' tops are the pair that lies nearest to the arms. */
    int arm = -1, tops[2] = {-1, -1};
    for (int i = 0; i < count; i++)
        arm = anatomy[list[i].rank].part & (SN_PART_COLLAR | SN_PART_UPPER_ARM) ? list[i].node : arm;
    for (int i = 0; i < count && arm >= 0; i++) {
        int *top = &tops[!(list[i].meaning & SN_NAME_LEFT)];
        if (anatomy[list[i].rank].part == SN_PART_THIGH &&
            (*top < 0 || sn_apart(skeleton, arm, list[i].node) < sn_apart(skeleton, arm, *top)))
            *top = list[i].node;
    }
    for (; thighs < 2 && tops[thighs] >= 0; thighs++)
        crotch = sn_add(crotch, sn_scale(skeleton->joints[tops[thighs]].at, 0.5));
    for (int i = 0; i < count; i++) {
        named_joint item = list[i];
        const bool in_arm = anatomy[item.rank].part >= SN_PART_COLLAR;
        item.distance = in_arm ? item.node : sn_length(sn_sub(skeleton->joints[item.node].at, crotch));
        int at = i;
        for (; at > 0 && comes_before(&item, &list[at - 1]); at--)
            list[at] = list[at - 1];
        list[at] = item;
    }
    return thighs == 2 ? count : 0;
}

static bool may_hold(const named_joint *holder, const named_joint *joint) {
    const uint32_t part = anatomy[holder->rank].part;
    if (!(part & anatomy[joint->rank].holders) ||
        (holder->meaning & sides && (holder->meaning ^ joint->meaning) & sides))
        return false;
    return part != SN_PART_FINGERS || !((holder->meaning ^ joint->meaning) & SN_PART_FINGERS);
}

/* Halfway to the first such joint of the other side, so that both leave the trunk at one place. */
static sn_vec3 between_twins(const sn_skeleton *skeleton, const named_joint *list, int count,
                             const named_joint *joint) {
    for (const named_joint *twin = list; twin < list + count; twin++)
        if (twin->rank == joint->rank && (twin->meaning ^ joint->meaning) & sides)
            return sn_lerp(skeleton->joints[twin->node].at, skeleton->joints[joint->node].at, 0.5);
    return skeleton->joints[joint->node].at;
}

/* A limb leaves the trunk at the last joint that is not past it. Anything else follows the last that can hold it. */
static int choose_holder(const sn_skeleton *skeleton, const named_joint *list, int count, int index) {
    const named_joint *joint = &list[index];
    const sn_vec3 middle = between_twins(skeleton, list, count, joint);
    int best = -1;
    for (int i = index; i--;) {
        if (!may_hold(&list[i], joint))
            continue;
        if (list[i].meaning & sides || !(joint->meaning & sides))
            return list[i].node;
        const bool past =
            best >= 0 &&
            sn_dot(sn_between(skeleton, list[i].node, best), sn_sub(skeleton->joints[best].at, middle)) >
                0.1 * sn_dot(sn_between(skeleton, list[i].node, best), sn_between(skeleton, list[i].node, best));
        if (anatomy[joint->rank].part == SN_PART_THIGH || best < 0 || past)
            best = list[i].node;
    }
    return best;
}

bool sn_graft_by_names(sn_skeleton *skeleton) {
    named_joint list[MOST_NAMED];
    const int count = list_named(skeleton, list);
    sn_joint *joints = skeleton->joints;
    bool changed = false;
    for (int i = 0; i < count; i++) {
        const int node = list[i].node;
        int holder = choose_holder(skeleton, list, count, i);
        /* Hips without a name that says so are what the spine hangs from. */
        const int base = holder >= 0 && holder == list[0].node && anatomy[list[0].rank].part == SN_PART_SPINE
                             ? joints[holder].parent
                             : -1;
        if (base >= 0 && anatomy[list[i].rank].part == SN_PART_THIGH &&
            sn_apart(skeleton, base, node) < sn_apart(skeleton, holder, node))
            holder = base;
        bool held = holder < 0;
        for (int j = 0; j < count && !held; j++)
            held = j != i && may_hold(&list[j], &list[i]) && sn_within(skeleton, node, list[j].node);
        /* Earlier grafts count too, so the way up is walked afresh. */
        for (int above = holder; above >= 0 && !held; above = joints[above].parent)
            held = above == node;
        if (!held)
            joints[node].parent = holder;
        changed |= !held;
    }
    if (changed)
        sn_skeleton_link(skeleton);
    return changed;
}

static int nearest_within(const sn_skeleton *skeleton, int top, int node) {
    const sn_joint *joint = &skeleton->joints[top];
    int best = top;
    for (int place = joint->place + 1; place < joint->place + joint->count && place < joint->place + MOST_NAMED;
         place++)
        if (sn_apart(skeleton, skeleton->order[place], node) < sn_apart(skeleton, best, node))
            best = skeleton->order[place];
    return best;
}

/* The chains that hang side by side from the node that has most of them. */
static int list_pieces(const sn_skeleton *skeleton, int *pieces) {
    const sn_joint *joints = skeleton->joints;
    int most = 0;
    double longest = 0;
    for (int hub = 0; hub < skeleton->count; hub++) {
        int found[MOST_PIECES], count = 0;
        double length = 0;
        for (int child = joints[hub].child; child >= 0 && count < MOST_PIECES; child = joints[child].sibling)
            if (joints[child].height >= 2) {
                found[count++] = child;
                length += joints[child].reach;
            }
        if (count >= 3 && joints[hub].count > skeleton->count / 2 && length > longest) {
            memcpy(pieces, found, (size_t)count * sizeof *found);
            most = count;
            longest = length;
        }
    }
    return most;
}

bool sn_graft_by_places(sn_skeleton *skeleton) {
    int pieces[MOST_PIECES], trunk = -1;
    const int count = list_pieces(skeleton, pieces);
    double least = INFINITY;
    /* The trunk is the piece that passes closest to where the others start. */
    for (int i = 0; i < count; i++) {
        double sum = 0;
        for (int j = 0; j < count; j++)
            sum += sn_apart(skeleton, nearest_within(skeleton, pieces[i], pieces[j]), pieces[j]);
        if (sum < least) {
            least = sum;
            trunk = pieces[i];
        }
    }
    if (trunk < 0)
        return false;
    for (int i = 0; i < count; i++)
        if (pieces[i] != trunk)
            skeleton->joints[pieces[i]].parent = nearest_within(skeleton, trunk, pieces[i]);
    sn_skeleton_link(skeleton);
    return true;
}
