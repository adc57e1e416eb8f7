/* VRMC_springBone, with VRMC_springBone_extended_collider. */
#include "io/gltf/vrm_springs.h"

/* Drafts such as "1.0-beta" have the same form. */
static bool is_known_version(sn_vrm_springs *reader, const sinew_json *extension) {
    const sinew_json *json = sinew_json_get(extension, "specVersion");
    const char *version = sinew_json_string(json);
    if (!version || strncmp(version, "1.", 2) == 0)
        return true;
    sn_import_warn(reader->vrm->import, json, "only version 1 of this extension is read, so it is left out");
    return false;
}

static int read_collider(sn_vrm_springs *reader, const sinew_json *json) {
    static const char *const shapes[] = {"sphere", "capsule", "plane"};
    const int node = sn_vrm_node(reader->vrm, json, sinew_json_get(json, "node"));
    const sinew_json *extended =
        sinew_json_get(sinew_json_get(json, "extensions"), "VRMC_springBone_extended_collider");
    const bool is_extended = sinew_json_get(extended, "shape") && is_known_version(reader, extended);
    const sinew_json *choice = sinew_json_get(is_extended ? extended : json, "shape");
    for (int kind = 0; node >= 0 && kind < SN_COUNT_OF(shapes); kind++) {
        const sinew_json *shape = sinew_json_get(choice, shapes[kind]);
        if (sn_json_type(shape) != SINEW_JSON_OBJECT)
            continue;
        sinew_collider collider = {sizeof collider, sn_vrm_path(reader->vrm, node), (sinew_collider_shape)kind,
                                   .normal = {0, 0, 1}};
        reader->faulty = false;
        sn_vrm_springs_vector(reader, shape, "offset", collider.offset);
        sn_vrm_springs_vector(reader, shape, "tail", collider.end);
        sn_vrm_springs_vector(reader, shape, "normal", collider.normal);
        collider.radius = sn_vrm_springs_number(reader, shape, "radius", 0, 0, 1e9F);
        collider.inside = is_extended && sinew_json_boolean(sinew_json_get(shape, "inside"), false);
        return sn_vrm_springs_add_collider(reader, &collider);
    }
    if (node >= 0)
        sn_import_warn(reader->vrm->import, json, "this collider is no sphere, capsule or plane, and is left out");
    return -1;
}

static void read_colliders(sn_vrm_springs *reader, const sinew_json *json) {
    sn_import *import = reader->vrm->import;
    const sinew_json *colliders = sn_vrm_springs_list(reader, json, "colliders");
    const sinew_json *groups = sn_vrm_springs_list(reader, json, "colliderGroups");
    int *kept = SN_IMPORT_TAKE(import, json, int, sinew_json_count(colliders));
    reader->groups = SN_IMPORT_TAKE(import, json, sn_collider_group, sinew_json_count(groups));
    for (int i = 0; kept && i < sinew_json_count(colliders); i++)
        kept[i] = read_collider(reader, sinew_json_at(colliders, i));
    for (; kept && reader->groups && reader->group_count < sinew_json_count(groups); reader->group_count++) {
        sn_collider_group *group = &reader->groups[reader->group_count];
        const sinew_json *members =
            sn_vrm_springs_list(reader, sinew_json_at(groups, reader->group_count), "colliders");
        group->colliders = SN_IMPORT_TAKE(import, members, int, sinew_json_count(members));
        for (int i = 0; group->colliders && i < sinew_json_count(members); i++) {
            const int collider = sn_vrm_index(sinew_json_at(members, i), sinew_json_count(colliders));
            if (collider < 0)
                sn_import_warn(import, sinew_json_at(members, i), "this is no collider's index, and is left out");
            else if (kept[collider] >= 0)
                group->colliders[group->count++] = kept[collider];
        }
    }
}

static bool is_below(sn_vrm_springs *reader, int node, int above) {
    do
        node = reader->vrm->import->nodes[node].parent;
    while (node >= 0 && node != above && sn_vrm_springs_afford(reader, 1));
    return node == above;
}

/* Whether the nodes of a list of joints make a chain, of which none swings already. */
static bool check_joints(sn_vrm_springs *reader, const sinew_json *list, int *nodes, bool last_swings) {
    sn_import *import = reader->vrm->import;
    const int count = sinew_json_count(list);
    for (int i = 0; i < count; i++) {
        const sinew_json *json = sinew_json_at(list, i);
        nodes[i] = sn_vrm_node(reader->vrm, json, sinew_json_get(json, "node"));
        if (nodes[i] < 0)
            return false;
        if (i > 0 && !is_below(reader, nodes[i], nodes[i - 1])) {
            sn_import_warn(import, json, "this joint is not below the one before, so its spring is left out");
            return false;
        }
        if (reader->swings[nodes[i]] && (i < count - 1 || last_swings)) {
            sn_import_warn(import, json, "this joint is in an earlier spring, so this spring is left out");
            return false;
        }
    }
    return true;
}

static void read_spring(sn_vrm_springs *reader, const sinew_json *json) {
    sn_import *import = reader->vrm->import;
    reader->faulty = false;
    sinew_spring_chain chain = sn_vrm_springs_chain(reader, json, "name");
    /* sinew's writer keeps there what VRM 0.x implies, and this extension has no place for. */
    const bool has_tip = sn_gltf_own_extra(json, "tip") != NULL;
    sn_vrm_springs_vector(reader, sinew_json_get(sinew_json_get(json, "extras"), "sinew"), "tip", chain.tip);
    const sinew_json *list = sn_vrm_springs_list(reader, json, "joints");
    chain.joint_count = sinew_json_count(list);
    sinew_spring_joint *joints = SN_IMPORT_TAKE(import, json, sinew_spring_joint, chain.joint_count);
    int *nodes = SN_IMPORT_TAKE(import, json, int, chain.joint_count);
    const int swinging = chain.joint_count - !has_tip;
    if (!joints || !nodes || swinging < 1 || !check_joints(reader, list, nodes, has_tip))
        return;
    for (int i = 0; i < chain.joint_count; i++) {
        joints[i] = sn_vrm_springs_joint(reader, i < swinging ? sinew_json_at(list, i) : NULL, "stiffness");
        joints[i].node = sn_vrm_path(reader->vrm, nodes[i]);
    }
    if (reader->faulty)
        return;
    for (int i = 0; i < swinging; i++)
        reader->swings[nodes[i]] = true;
    chain.joints = joints;
    sn_vrm_springs_add_chain(reader, &chain);
}

void sn_vrm_read_spring_bones(sn_vrm_springs *reader, const sinew_json *json) {
    if (!is_known_version(reader, json))
        return;
    read_colliders(reader, json);
    const sinew_json *springs = sn_vrm_springs_list(reader, json, "springs");
    for (int i = 0; i < sinew_json_count(springs); i++)
        read_spring(reader, sinew_json_at(springs, i));
}
