/* VRM 0.x's `secondaryAnimation`, in which all that hangs from a listed node swings. */
#include "base/vector.h"
#include "io/gltf/vrm_springs.h"

#define TIP_LENGTH 0.07 /* that the specification adds to a node without children */

static void read_collider_group(sn_vrm_springs *reader, const sinew_json *json, sn_collider_group *group) {
    const int node = sn_vrm_node(reader->vrm, json, sinew_json_get(json, "node"));
    const sinew_json *list = sn_vrm_springs_list(reader, json, "colliders");
    group->colliders = SN_IMPORT_TAKE(reader->vrm->import, json, int, sinew_json_count(list));
    for (int i = 0; node >= 0 && group->colliders && i < sinew_json_count(list); i++) {
        sinew_collider collider = {.size = sizeof collider, .node = sn_vrm_path(reader->vrm, node)};
        reader->faulty = false;
        collider.radius = sn_vrm_springs_number(reader, sinew_json_at(list, i), "radius", 0, 0, 1e9F);
        sn_vrm_springs_vector(reader, sinew_json_at(list, i), "offset", collider.offset);
        /* It is in left-handed coordinates. */
        collider.offset[2] = -collider.offset[2];
        const int index = sn_vrm_springs_add_collider(reader, &collider);
        if (index >= 0)
            group->colliders[group->count++] = index;
    }
}

/* A listed node, or a branch below one. */
typedef struct strand {
    int node;
    sinew_spring_chain chain;
    sinew_spring_joint joint;
} strand;

typedef struct strand_list {
    strand *items;
    int count;
} strand_list;

static void add_strand(sn_vrm_springs *reader, strand_list *list, strand item, int node) {
    item.node = node;
    reader->swings[node] = true;
    list->items = sn_import_grow(reader->vrm->import, NULL, list->items, list->count, sizeof item);
    if (sn_import_ok(reader->vrm->import))
        list->items[list->count++] = item;
}

static void read_bone_group(sn_vrm_springs *reader, const sinew_json *json, strand_list *list) {
    reader->faulty = false;
    strand item = {.chain = sn_vrm_springs_chain(reader, json, "comment")};
    item.joint = sn_vrm_springs_joint(reader, json, "stiffiness");
    const sinew_json *bones = sn_vrm_springs_list(reader, json, "bones");
    for (int i = 0; !reader->faulty && i < sinew_json_count(bones); i++) {
        const int node = sn_vrm_node(reader->vrm, json, sinew_json_at(bones, i));
        if (node >= 0 && reader->swings[node])
            sn_import_warn(reader->vrm->import, sinew_json_at(bones, i),
                           "this bone is listed again, and left out here");
        else if (node >= 0)
            add_strand(reader, list, item, node);
    }
}

/* Returns the child that a node points at, or -1. The others start strands of their own. */
static int branch(sn_vrm_springs *reader, strand_list *list, const strand *item, int node) {
    const sinew_json *children = sinew_json_get(&reader->vrm->gltf->lists.nodes.items[node], "children");
    const int first = sn_vrm_index(sinew_json_at(children, 0), reader->vrm->import->node_count);
    for (int i = 1; i < sinew_json_count(children); i++) {
        const int child = sn_vrm_index(sinew_json_at(children, i), reader->vrm->import->node_count);
        if (child >= 0 && child != first && !reader->swings[child])
            add_strand(reader, list, *item, child);
    }
    return first;
}

static void follow_strand(sn_vrm_springs *reader, strand_list *list, strand item) {
    sn_import *import = reader->vrm->import;
    sinew_spring_joint *joints = NULL;
    sinew_spring_chain chain = item.chain;
    item.chain.name = chain.name ? chain.name : sn_vrm_path(reader->vrm, item.node);
    for (int node = item.node; node >= 0;) {
        joints = sn_import_grow(import, NULL, joints, chain.joint_count, sizeof *joints);
        if (!sn_import_ok(import))
            return;
        joints[chain.joint_count] = item.joint;
        joints[chain.joint_count++].node = sn_vrm_path(reader->vrm, node);
        if (node != item.node && reader->swings[node])
            break;
        const sinew_transform *rest = &import->rests[node];
        node = branch(reader, list, &item, node);
        const sn_vec3 bone = sn_vec3_load(rest->translation);
        const sn_quat back = sn_quat_inverse(sn_quat_normalize(sn_quat_load(rest->rotation)));
        if (node < 0 && sn_length(bone) > 0)
            sn_vec3_store(chain.tip, sn_rotate(back, sn_scale(bone, TIP_LENGTH / sn_length(bone))));
    }
    chain.joints = joints;
    if (chain.joint_count > 1 || sn_length(sn_vec3_load(chain.tip)) > 0)
        sn_vrm_springs_add_chain(reader, &chain);
}

void sn_vrm_read_secondary_animation(sn_vrm_springs *reader, const sinew_json *json) {
    const sinew_json *groups = sn_vrm_springs_list(reader, json, "colliderGroups");
    reader->groups = SN_IMPORT_TAKE(reader->vrm->import, json, sn_collider_group, sinew_json_count(groups));
    for (; reader->groups && reader->group_count < sinew_json_count(groups); reader->group_count++)
        read_collider_group(reader, sinew_json_at(groups, reader->group_count), &reader->groups[reader->group_count]);
    strand_list list = {0};
    const sinew_json *bone_groups = sn_vrm_springs_list(reader, json, "boneGroups");
    for (int i = 0; i < sinew_json_count(bone_groups); i++)
        read_bone_group(reader, sinew_json_at(bone_groups, i), &list);
    for (int i = 0; i < list.count; i++)
        follow_strand(reader, &list, list.items[i]);
}
