/* Pairing an arm or a leg, with its twist joints. */
#include "motion/retarget/plan.h"

enum {
    MOST_TWIST_JOINTS = 16
};

/* One bone of a limb, in one rig. */
typedef struct limb_bone {
    int first, end;                           /* `end` is -1 where the limb stops short */
    int last;                                 /* the end's parent, or `first` */
    sn_twist_joint joints[MOST_TWIST_JOINTS]; /* `first`, then those in the limb, then those beside it */
    int joint_count, inline_count;
} limb_bone;

static double place_on(const sn_figure *figure, const limb_bone *bone, int node, double *distance) {
    const sn_vec3 along = sn_stance_span(&figure->stance, figure, bone->first, bone->end);
    const sn_vec3 offset = sn_stance_span(&figure->stance, figure, bone->first, node);
    const double squared = sn_dot(along, along);
    *distance = squared > 0 ? sn_length(sn_cross(along, offset)) / squared : 1;
    return squared > 0 ? sn_dot(along, offset) / squared : 0;
}

/* A joint in the limb carries the skin up to the next, so it counts from the middle of that stretch. */
static void find_inline_joints(const sn_figure *figure, limb_bone *bone) {
    const int count = figure->depths[bone->end] - figure->depths[bone->first];
    if (!sn_figure_descends(figure, bone->end, bone->first) || count < 2 || count > MOST_TWIST_JOINTS)
        return;
    bone->last = figure->parents[bone->end];
    bone->joint_count = bone->inline_count = count;
    double next = 1;
    for (int i = count - 1, node = bone->last; i >= 0; i--, node = figure->parents[node]) {
        double distance;
        const double place = sn_clamp(place_on(figure, bone, node, &distance), 0, 1);
        bone->joints[i] = (sn_twist_joint){node, (place + next) / 2};
        next = place;
    }
}

static bool is_twist_joint(const sn_figure *figure, int node, double place, double distance) {
    if (sn_figure_named(figure, node, "twist") || sn_figure_named(figure, node, "roll"))
        return distance < 0.2;
    return figure->joints[node] && distance < 0.01 && place > 0.1 && place < 0.9;
}

static limb_bone find_bone(const sn_figure *figure, sinew_role left_role, int side) {
    const int first = sn_figure_node(figure, left_role, side);
    limb_bone bone = {first, sn_figure_node(figure, left_role + 1, side), first, {{first, 0}}, 1, 1};
    if (bone.end < 0)
        return bone;
    find_inline_joints(figure, &bone);
    for (int i = 0; i < bone.joint_count; i++) {
        for (int node = figure->first_child[bone.joints[i].node]; node >= 0; node = figure->next_sibling[node]) {
            if (figure->roles[node] != SINEW_ROLE_NONE || sn_figure_descends(figure, bone.end, node))
                continue;
            double distance;
            const double place = place_on(figure, &bone, node, &distance);
            if (bone.joint_count < MOST_TWIST_JOINTS && is_twist_joint(figure, node, place, distance))
                bone.joints[bone.joint_count++] = (sn_twist_joint){node, sn_clamp(place, 0, 1)};
        }
    }
    /* Siblings come in any order. */
    for (int i = bone.inline_count + 1; i < bone.joint_count; i++) {
        for (int k = i; k > bone.inline_count && bone.joints[k].share < bone.joints[k - 1].share; k--) {
            const sn_twist_joint moved = bone.joints[k];
            bone.joints[k] = bone.joints[k - 1];
            bone.joints[k - 1] = moved;
        }
    }
    return bone;
}

static bool have_same_joints(const limb_bone *from, const limb_bone *to) {
    bool same = from->joint_count == to->joint_count && from->inline_count == to->inline_count;
    for (int i = 0; same && i < to->joint_count; i++)
        same = fabs(from->joints[i].share - to->joints[i].share) < 0.01;
    return same;
}

static void pair_bone(sn_plan *plan, sinew_role left_role, int side, sn_arena *arena) {
    const bool leg = left_role < SINEW_ROLE_LEFT_FOOT;
    const bool upper = left_role == SINEW_ROLE_LEFT_UPPER_LEG || left_role == SINEW_ROLE_LEFT_UPPER_ARM;
    const limb_bone from = find_bone(&plan->from, left_role, side);
    const limb_bone to = find_bone(&plan->to, left_role, side);
    const sn_vec3 axis = sn_limb_direction(leg, side);
    const bool copied = plan->alike && have_same_joints(&from, &to);
    /* The piece next to the elbow or knee is the one that is rolled as the hinge is. */
    const int source = upper ? from.last : from.first;
    for (int i = 0; i < to.joint_count; i++)
        sn_plan_drive(plan, copied ? from.joints[i].node : source, to.joints[i].node);
    if (from.end >= 0 && !(copied && from.inline_count > 1))
        plan->aims[plan->aim_count++] = (sn_aim){source, from.first, from.end, axis};
    if (copied || (!upper && to.end < 0) || (to.joint_count == 1 && (upper || leg)))
        return;
    const sinew_role above = sinew_humanoid_parent(&plan->to.map, sn_role_on(left_role, side));
    sn_twist *twist = &plan->twists[plan->twist_count++];
    *twist = (sn_twist){to.first, upper ? -1 : to.end, plan->to.map.nodes[above], axis, NULL, 0};
    if (to.joint_count == 1)
        return;
    twist->joints = sn_arena_copy(arena, to.joints, (size_t)to.joint_count, sizeof *to.joints);
    twist->joint_count = to.joint_count;
    /* With joints beside it, an upper bone is the part that they lead up to. */
    if (twist->joints && upper && to.inline_count == 1)
        twist->joints[0].share = 1;
}

void sn_plan_pair_limb(sn_plan *plan, bool leg, int side, sn_arena *arena) {
    /* The lower bone first: its twist is measured from the upper one's before that is eased. */
    pair_bone(plan, leg ? SINEW_ROLE_LEFT_LOWER_LEG : SINEW_ROLE_LEFT_LOWER_ARM, side, arena);
    pair_bone(plan, leg ? SINEW_ROLE_LEFT_UPPER_LEG : SINEW_ROLE_LEFT_UPPER_ARM, side, arena);
}
