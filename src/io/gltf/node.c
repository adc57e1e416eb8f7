/* Nodes, scenes and skins. */
#include "io/gltf/accessor.h"
#include "io/gltf/decompose.h"

#include <math.h>

enum {
    BYTES_A_TARGET = 64
};

static void read_transform(sn_gltf *gltf, const sinew_json *json, sinew_transform *rest) {
    const sinew_json *translation = SN_FIELD(gltf, json, "translation", ARRAY);
    const sinew_json *rotation = SN_FIELD(gltf, json, "rotation", ARRAY);
    const sinew_json *scale = SN_FIELD(gltf, json, "scale", ARRAY);
    const sinew_json *matrix = SN_FIELD(gltf, json, "matrix", ARRAY);
    *rest = (sinew_transform)SINEW_TRANSFORM_IDENTITY;
    sn_gltf_floats(gltf, translation, rest->translation, 3);
    sn_gltf_floats(gltf, rotation, rest->rotation, 4);
    sn_gltf_floats(gltf, scale, rest->scale, 3);
    double length = 0;
    for (int i = 0; i < 4; i++)
        length += (double)rest->rotation[i] * rest->rotation[i];
    if (fabs(length - 1) > 0.02)
        sn_import_warn(gltf->import, rotation, "this is not a unit quaternion, and was normalised");
    if (!matrix)
        return;
    if (translation || rotation || scale)
        sn_import_warn(gltf->import, json,
                       "it has both a matrix and a translation, rotation or scale; the matrix is used");
    float columns[16] = {0};
    sn_gltf_floats(gltf, matrix, columns, 16);
    if (!sn_decompose(columns, rest))
        sn_import_warn(gltf->import, matrix, "it has shear or perspective, which was dropped");
    if (sn_check_floats("scale", rest->scale, 3, NULL) != SINEW_OK)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, matrix, "its scale is too large for a float");
}

static void read_children(sn_gltf *gltf, const sinew_json *json, int parent) {
    const sinew_json *children = SN_FIELD(gltf, json, "children", ARRAY);
    for (int i = 0; i < sinew_json_count(children); i++) {
        const sinew_json *value = &children->items[i];
        const int child = sn_gltf_index(gltf, value, &gltf->lists.nodes);
        if (child < 0)
            return;
        const int earlier = gltf->import->nodes[child].parent;
        if (child == parent)
            sn_import_stop(gltf->import, SINEW_ERROR_DATA, value, "the node is its own child, which makes a cycle");
        else if (earlier == parent)
            sn_import_warn(gltf->import, value, "this child is listed twice, and counts once");
        else if (earlier >= 0)
            sn_import_stop(gltf->import, SINEW_ERROR_DATA, value, "nodes[%d] has two parents, nodes[%d] and nodes[%d]",
                           child, earlier, parent);
        gltf->import->nodes[child].parent = parent;
    }
}

static void read_node(sn_gltf *gltf, int index) {
    const sinew_json *json = &gltf->lists.nodes.items[index];
    sn_gltf_node *node = &gltf->nodes[index];
    sinew_node_desc *desc = &gltf->import->nodes[index];
    desc->name = sn_gltf_name(json);
    read_transform(gltf, json, &gltf->import->rests[index]);
    read_children(gltf, json, index);
    node->mesh = sn_gltf_index(gltf, SN_FIELD(gltf, json, "mesh", NUMBER), &gltf->lists.meshes);
    node->skin = sn_gltf_index(gltf, SN_FIELD(gltf, json, "skin", NUMBER), &gltf->lists.skins);
    if (SN_EXTENSION(gltf, json, "EXT_mesh_gpu_instancing"))
        sn_import_warn(gltf->import, json, "EXT_mesh_gpu_instancing is not supported; one copy is drawn");
    if (node->mesh < 0)
        return;
    sn_gltf_mesh *mesh = &gltf->meshes[node->mesh];
    sn_import_spend(gltf->import, json, (uint64_t)mesh->target_count * BYTES_A_TARGET + mesh->name_bytes, 1);
    desc->target_count = mesh->target_count;
    desc->target_names = mesh->target_names;
    desc->target_weights = sn_gltf_rest_weights(gltf, json, mesh->target_count, mesh->weights);
    if (desc->target_weights == mesh->weights) {
        node->next_follower = mesh->first_follower;
        mesh->first_follower = index + 1;
    }
}

/* Marks the nodes that the default scene lists. A file without scenes shows everything. */
static void mark_scene(sn_gltf *gltf) {
    const sinew_json *root = &gltf->document.root;
    const sn_gltf_list scenes = sn_gltf_list_of(gltf, root, "scenes");
    const int chosen = scenes.count ? sn_gltf_index(gltf, SN_FIELD(gltf, root, "scene", NUMBER), &scenes) : -1;
    const int shown = SN_MAX(chosen, 0);
    for (int scene = 0; scene < scenes.count; scene++) {
        const sinew_json *listed = SN_FIELD(gltf, &scenes.items[scene], "nodes", ARRAY);
        for (int i = 0; i < sinew_json_count(listed); i++) {
            const int node = sn_gltf_index(gltf, &listed->items[i], &gltf->lists.nodes);
            if (node >= 0 && scene == shown)
                gltf->nodes[node].in_scene = true;
        }
    }
    for (int i = 0; !scenes.count && i < gltf->lists.nodes.count; i++)
        gltf->nodes[i].in_scene = true;
}

/* Climbs from each node until it meets one seen before, which finds cycles, and hands `in_scene` back down. */
static bool walk_hierarchy(sn_gltf *gltf) {
    const int count = gltf->lists.nodes.count;
    int *climber = SN_IMPORT_TAKE(gltf->import, NULL, int, count); /* 1 plus the node whose climb came by */
    int *trail = SN_IMPORT_TAKE(gltf->import, NULL, int, count);
    if (!climber || !trail)
        return false;
    for (int start = 0; start < count; start++) {
        int length = 0;
        int at = start;
        for (; at >= 0 && !climber[at]; at = gltf->import->nodes[at].parent) {
            climber[at] = start + 1;
            trail[length++] = at;
        }
        if (at >= 0 && climber[at] == start + 1)
            return sn_import_fail(gltf->import, sn_json_get(&gltf->lists.nodes.items[at], "children"),
                                  "the node is its own descendant, which makes a cycle");
        for (; length > 0; at = trail[--length])
            gltf->nodes[trail[length - 1]].in_scene |= at >= 0 && gltf->nodes[at].in_scene;
    }
    return true;
}

bool sn_gltf_read_nodes(sn_gltf *gltf) {
    const int count = gltf->lists.nodes.count;
    const sinew_json *json = sn_json_get(&gltf->document.root, "nodes");
    sn_import_add_nodes(gltf->import, json, count);
    gltf->nodes = SN_IMPORT_TAKE(gltf->import, json, sn_gltf_node, count);
    if (!gltf->nodes)
        return false;
    for (int i = 0; i < count && sn_import_ok(gltf->import); i++)
        read_node(gltf, i);
    mark_scene(gltf);
    return walk_hierarchy(gltf);
}

static const float *read_inverse_binds(sn_gltf *gltf, const sinew_json *index, int joint_count) {
    sn_accessor *accessor = sn_gltf_accessor(gltf, index, 16, 16);
    if (!accessor)
        return NULL;
    if (accessor->count < joint_count)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, index, "there are %d matrices for %d joints", accessor->count,
                       joint_count);
    sn_import_spend(gltf->import, index, accessor->floats ? 0 : (uint64_t)accessor->count, 16 * sizeof(float));
    float *rows = SN_IMPORT_TAKE(gltf->import, index, float, 12 * (uint64_t)joint_count);
    const float *columns = rows ? sn_accessor_floats(gltf, accessor) : NULL;
    for (size_t i = 0; columns && i < 12 * (size_t)joint_count; i++)
        rows[i] = columns[i / 12 * 16 + i % 4 * 4 + i % 12 / 4];
    return rows;
}

static void read_skin(sn_gltf *gltf, const sinew_json *json) {
    const sinew_json *joints = SN_REQUIRED(gltf, json, "joints", ARRAY);
    sinew_skin_desc desc = {.size = sizeof desc, .name = sn_gltf_name(json), .joint_count = sinew_json_count(joints)};
    int *nodes = SN_IMPORT_TAKE(gltf->import, json, int, desc.joint_count);
    for (int i = 0; nodes && i < desc.joint_count; i++)
        nodes[i] = sn_gltf_index(gltf, sinew_json_at(joints, i), &gltf->lists.nodes);
    sn_gltf_index_or_none(gltf, SN_FIELD(gltf, json, "skeleton", NUMBER), &gltf->lists.nodes);
    desc.nodes = nodes;
    desc.inverse_binds =
        read_inverse_binds(gltf, SN_FIELD(gltf, json, "inverseBindMatrices", NUMBER), desc.joint_count);
    sn_import_add_skin(gltf->import, json, &desc);
}

bool sn_gltf_read_skins(sn_gltf *gltf) {
    for (int i = 0; i < gltf->lists.skins.count && sn_import_ok(gltf->import); i++)
        read_skin(gltf, &gltf->lists.skins.items[i]);
    return sn_import_ok(gltf->import);
}
