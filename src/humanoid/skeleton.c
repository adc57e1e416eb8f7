#include "humanoid/skeleton.h"

void sn_skeleton_reset(sn_skeleton *skeleton, const sinew_pose *pose) {
    for (int node = 0; node < skeleton->count; node++) {
        sn_joint *joint = &skeleton->joints[node];
        joint->at = sn_affine_column(pose->matrices + (size_t)node * 12, 3);
        if (!isfinite(joint->at.x + joint->at.y + joint->at.z))
            joint->at = (sn_vec3){0, 0, 0};
        joint->parent = skeleton->rig->nodes[node].parent;
        joint->left_out = false;
        joint->given = -1;
    }
    for (int role = 0; role < SINEW_ROLE_COUNT; role++)
        if (skeleton->corrections->given[role] && skeleton->corrections->nodes[role] >= 0)
            skeleton->joints[skeleton->corrections->nodes[role]].given = (int8_t)role;
}

static void order_depth_first(sn_skeleton *skeleton) {
    sn_joint *joints = skeleton->joints;
    for (int node = 0; node < skeleton->count; node++)
        joints[node].child = joints[node].sibling = -1;
    for (int node = skeleton->count; node--;)
        if (joints[node].parent >= 0) {
            joints[node].sibling = joints[joints[node].parent].child;
            joints[joints[node].parent].child = node;
        }
    int place = 0;
    for (int root = 0; root < skeleton->count; root++)
        for (int node = joints[root].parent < 0 ? root : -1; node >= 0;) {
            joints[node].place = place;
            skeleton->order[place++] = node;
            int next = joints[node].child;
            for (; next < 0 && node != root; node = joints[node].parent)
                next = joints[node].sibling;
            node = next;
        }
}

static bool comes_before(const sn_joint *a, const sn_joint *b) {
    if ((a->height > 0) != (b->height > 0))
        return a->height > 0;
    return a->length + a->reach >= b->length + b->reach;
}

static void list_child(sn_joint *joints, int node) {
    int *link = &joints[joints[node].parent].child;
    for (int passed = 0; *link >= 0 && !comes_before(&joints[node], &joints[*link]); link = &joints[*link].sibling)
        if (++passed == SN_MOST_CHILDREN)
            return;
    joints[node].sibling = *link;
    *link = node;
}

static void cut_list_short(sn_joint *joints, int parent) {
    int node = joints[parent].child;
    for (int listed = 1; node >= 0 && listed < SN_MOST_CHILDREN; listed++)
        node = joints[node].sibling;
    if (node >= 0)
        joints[node].sibling = -1;
}

void sn_skeleton_link(sn_skeleton *skeleton) {
    order_depth_first(skeleton);
    sn_joint *joints = skeleton->joints;
    for (sn_joint *joint = joints; joint < joints + skeleton->count; joint++) {
        joint->child = joint->sibling = -1;
        joint->count = 1;
        joint->height = 0;
        joint->length = joint->reach = 0;
    }
    for (int place = skeleton->count; place--;) {
        const int node = skeleton->order[place];
        sn_joint *joint = &joints[node];
        cut_list_short(joints, node);
        if (joint->parent < 0)
            continue;
        sn_joint *parent = &joints[joint->parent];
        joint->length = sn_apart(skeleton, node, joint->parent);
        parent->count += joint->count;
        parent->height = parent->height > joint->height ? parent->height : joint->height + 1;
        if (parent->reach < joint->length + joint->reach)
            parent->reach = joint->length + joint->reach;
        list_child(joints, node);
    }
}

int sn_common_ancestor(const sn_skeleton *skeleton, int a, int b) {
    while (a >= 0 && !sn_within(skeleton, b, a))
        a = skeleton->joints[a].parent;
    return a;
}

uint32_t sn_role_part(sinew_role role) {
    static const uint32_t parts[] = {SN_PART_HIPS,   SN_PART_SPINE,     SN_PART_SPINE,   SN_PART_SPINE,
                                     SN_PART_NECK,   SN_PART_HEAD,      SN_PART_JAW,     SN_PART_EYE,
                                     SN_PART_THIGH,  SN_PART_SHIN,      SN_PART_FOOT,    SN_PART_TOES,
                                     SN_PART_COLLAR, SN_PART_UPPER_ARM, SN_PART_FOREARM, SN_PART_HAND};
    const int left = (int)role - (role >= SINEW_ROLE_RIGHT_EYE ? SN_ROLES_PER_SIDE : 0);
    return left <= SINEW_ROLE_LEFT_HAND ? parts[left]
                                        : (uint32_t)SN_PART_THUMB << (left - SINEW_ROLE_LEFT_THUMB_METACARPAL) / 3;
}

uint32_t sn_meaning(sn_skeleton *skeleton, int node) {
    if (node < 0)
        return 0;
    sn_joint *joint = &skeleton->joints[node];
    if (joint->given >= 0) {
        const uint32_t side = joint->given >= SINEW_ROLE_RIGHT_EYE ? SN_NAME_RIGHT : SN_NAME_LEFT;
        return sn_role_part((sinew_role)joint->given) | (joint->given >= SINEW_ROLE_LEFT_EYE ? side : 0);
    }
    if (!skeleton->use_names)
        return 0;
    if (!skeleton->has_dictionary)
        sn_dictionary_make(skeleton->dictionary);
    if (!joint->named)
        joint->meaning = sn_name_meaning(skeleton->dictionary, skeleton->rig->nodes[node].name);
    skeleton->has_dictionary = joint->named = true;
    return joint->meaning;
}

double sn_name_cost(sn_skeleton *skeleton, int node, uint32_t part) {
    const uint32_t meaning = sn_meaning(skeleton, node), parts = meaning & SN_PARTS;
    if (skeleton->joints[node].given >= 0)
        return parts & part ? -20 : 20;
    if (meaning & SN_NAME_NO_JOINT)
        return meaning & SN_NAME_HELPER ? 1.5 : 1;
    if (!(parts & part))
        return parts ? 0.4 : 0;
    return parts == part ? -0.7 : -0.5;
}
