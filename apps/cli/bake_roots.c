/* glTF wants a skin's joints under one node, which some exporters leave out. */
#include "cli/bake.h"

#include <stdlib.h>

typedef struct bake_root {
    int link;        /* towards the root that stands for all that skins join to this node */
    bool joined;     /* a root that needs a parent */
    int first, next; /* the joined roots form a list from the one that stands for them, ended by -1 */
    int parent;      /* the added node's index, on the one that stands for them */
    int skin, scene; /* the last to have come by, or -1 */
} bake_root;

static int leader_of(bake_root *nodes, int node) {
    while (nodes[node].link != node)
        node = nodes[node].link = nodes[nodes[node].link].link;
    return node;
}

static void join(bake_root *nodes, const sinew_skin_desc *skin) {
    for (int i = 1; i < skin->joint_count; i++) {
        const int first = leader_of(nodes, skin->nodes[0]), other = leader_of(nodes, skin->nodes[i]);
        nodes[other].link = first;
        if (other != first)
            nodes[first].joined = nodes[other].joined = true;
    }
}

int bake_roots_find(const sinew_model *model, bake_roots *roots) {
    const sinew_rig *rig = sinew_model_rig(model);
    const int count = sinew_rig_node_count(rig);
    bake_root *nodes = calloc((size_t)count + 1, sizeof *nodes);
    if (!nodes)
        return cli_fail("out of memory");
    *roots = (bake_roots){model, nodes, count};
    for (int i = 0; i < count; i++) {
        const int parent = sinew_rig_node(rig, i)->parent;
        nodes[i] = (bake_root){.link = parent < 0 ? i : parent, .first = -1, .skin = -1, .scene = -1};
    }
    for (int i = 0; i < sinew_model_skin_count(model); i++)
        join(nodes, sinew_skin_data(sinew_model_skin(model, i)));
    for (int i = count; i--;) {
        if (!nodes[i].joined)
            continue;
        bake_root *leader = &nodes[leader_of(nodes, i)];
        nodes[i].next = leader->first;
        leader->first = i;
    }
    for (int i = 0, added = count; i < count; i++)
        if (nodes[i].first >= 0)
            nodes[i].parent = added++;
    return CLI_OK;
}

void bake_roots_write_nodes(const bake_roots *roots, json_writer *json) {
    for (int i = 0; i < roots->count; i++) {
        if (roots->nodes[i].first < 0)
            continue;
        json_open(json, NULL, '{');
        json_open(json, "children", '[');
        for (int child = roots->nodes[i].first; child >= 0; child = roots->nodes[child].next)
            json_number(json, NULL, child);
        json_close(json, ']');
        json_close(json, '}');
    }
}

void bake_roots_write_scene(bake_roots *roots, json_writer *json, const sinew_json *listed, int scene) {
    json_open(json, "nodes", '[');
    for (int i = 0; i < sinew_json_count(listed); i++) {
        const double node = sinew_json_number(sinew_json_at(listed, i), -1);
        if (node < 0 || node >= roots->count || !roots->nodes[(int)node].joined) {
            json_number(json, NULL, node);
            continue;
        }
        bake_root *leader = &roots->nodes[leader_of(roots->nodes, (int)node)];
        if (leader->scene != scene)
            json_number(json, NULL, leader->parent);
        leader->scene = scene;
    }
    json_close(json, ']');
}

bool bake_roots_is_skeleton(bake_roots *roots, int skin, double node) {
    if (node < 0 || node >= roots->count || skin >= sinew_model_skin_count(roots->model))
        return false;
    const sinew_skin_desc *desc = sinew_skin_data(sinew_model_skin(roots->model, skin));
    roots->nodes[(int)node].skin = skin;
    for (int i = 0; i < desc->joint_count; i++) {
        int at = desc->nodes[i];
        for (; at >= 0 && roots->nodes[at].skin != skin; at = sinew_rig_node(sinew_model_rig(roots->model), at)->parent)
            roots->nodes[at].skin = skin;
        if (at < 0)
            return false;
    }
    return true;
}
