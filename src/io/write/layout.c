/* The file's tree of nodes: the model's own, then its attachments', then those that glTF's rules call for. */
#include "io/write/writer.h"

#include "base/vector.h"

static const sinew_transform identity = SINEW_TRANSFORM_IDENTITY;

/* Room was made for the most that can be added. */
static int add_node(sn_writer *writer, const sn_write_member *member, int origin, int parent) {
    writer->nodes[writer->node_count] = (sn_write_node){.member = member,
                                                        .origin = origin,
                                                        .added = true,
                                                        .rest = identity,
                                                        .parent = parent,
                                                        .next_group = -1,
                                                        .skin = -1,
                                                        .mesh = -1};
    return writer->node_count++;
}

static void make_room(sn_writer *writer) {
    uint64_t most = 0, skins = 0;
    for (int m = 0; m < writer->member_count; m++) {
        sn_write_member *member = &writer->members[m];
        const sinew_model *model = member->given.model;
        member->nodes = SN_WRITE_TAKE(writer, int, sinew_rig_node_count(member->rig));
        member->first_skin = (int)skins;
        skins += (uint64_t)sinew_model_skin_count(model);
        most += 1 + (uint64_t)sinew_rig_node_count(member->rig) + (uint64_t)sinew_model_part_count(model);
        for (int i = 0; i < sinew_model_skin_count(model); i++)
            most += (uint64_t)sinew_skin_data(sinew_model_skin(model, i))->joint_count;
    }
    writer->nodes = SN_WRITE_TAKE(writer, sn_write_node, most);
    writer->joints = SN_WRITE_TAKE(writer, int *, skins);
}

static void add_holder(sn_writer *writer, sn_write_member *member) {
    sinew_transform offset;
    const int anchor = member->given.link ? sinew_attachment_anchor(member->given.link, &offset) : -1;
    member->holder = anchor < 0 ? -1 : add_node(writer, member, -1, anchor);
    if (anchor < 0)
        return;
    writer->nodes[member->holder].name = member->given.name;
    writer->nodes[member->holder].rest = offset;
    writer->nodes[member->holder].toggled = true;
}

/* Clothing's morph targets rest where those that they follow do. */
static const float *rest_weights(sn_writer *writer, const sn_write_member *member, int node) {
    const sinew_pose *rest = sinew_rig_rest_pose(member->rig);
    const float *own = sinew_pose_weights(rest, node);
    const int count = sinew_rig_node(member->rig, node)->target_count;
    float *weights = own && member->given.link ? SN_WRITE_TAKE(writer, float, count) : NULL;
    for (int i = 0; weights && i < count; i++) {
        const int leader = sinew_attachment_weight_leader(member->given.link, (int)(own - rest->values) + i);
        weights[i] = leader < 0 ? own[i] : sinew_rig_rest_pose(writer->members[0].rig)->values[leader];
    }
    return weights ? weights : own;
}

/* A node of clothing that follows one of the model's is that node, or if it draws something, a child in its place. */
static void add_member(sn_writer *writer, sn_write_member *member) {
    const int count = sinew_rig_node_count(member->rig), first = writer->node_count;
    bool *draws = SN_WRITE_TAKE(writer, bool, count);
    if (!draws)
        return;
    for (int i = 0; i < sinew_model_part_count(member->given.model); i++)
        draws[sinew_model_part(member->given.model, i)->node] = true;
    add_holder(writer, member);
    for (int i = 0; i < count; i++) {
        const sinew_node_desc *desc = sinew_rig_node(member->rig, i);
        const int leader = member->given.link ? sinew_attachment_leader(member->given.link, i) : -1;
        member->nodes[i] = leader >= 0 && !draws[i] ? leader : add_node(writer, member, i, leader);
        if (member->nodes[i] < first)
            continue;
        sn_write_node *node = &writer->nodes[member->nodes[i]];
        node->added = false;
        node->name = sn_write_is_invented(desc->name, "node", i) ? NULL : desc->name;
        node->rest = leader < 0 ? *desc->rest : identity;
        node->target_count = desc->target_count;
        node->weights = rest_weights(writer, member, i);
        node->toggled = member->given.link && member->holder < 0 && draws[i];
    }
    for (sn_write_node *node = writer->nodes + first; node < writer->nodes + writer->node_count; node++) {
        const int parent = node->parent < 0 ? sinew_rig_node(member->rig, node->origin)->parent : -1;
        if (node->parent < 0)
            node->parent = parent < 0 ? member->holder : member->nodes[parent];
        node->has_visibility = node->toggled && (member->given.detached || member->given.toggle_count);
        node->invisible = node->toggled && member->given.detached;
    }
}

/* glTF lets a skin list a node only once, so a child stands in for each repeat. */
static void list_joints(sn_writer *writer) {
    int *last_skin = SN_WRITE_TAKE(writer, int, writer->node_count); /* 1 plus the last that listed each node */
    for (const sn_write_member *member = writer->members; member < writer->members + writer->member_count; member++)
        for (int i = 0; i < sinew_model_skin_count(member->given.model); i++) {
            const sinew_skin_desc *desc = sinew_skin_data(sinew_model_skin(member->given.model, i));
            const int skin = member->first_skin + i;
            int *joints = writer->joints[skin] = SN_WRITE_TAKE(writer, int, desc->joint_count);
            for (int j = 0; joints && j < desc->joint_count; j++) {
                const int node = member->nodes[desc->nodes[j]];
                joints[j] = last_skin[node] == skin + 1 ? add_node(writer, member, -1, node) : node;
                last_skin[node] = skin + 1;
            }
        }
}

/* Each `root` leads towards the node's root, and is shortened on the way. */
static int root_of(sn_write_node *nodes, int node) {
    while (nodes[node].root != node)
        node = nodes[node].root = nodes[nodes[node].root].root;
    return node;
}

static void reset_roots(sn_writer *writer) {
    for (int i = 0; i < writer->node_count; i++)
        writer->nodes[i].root = writer->nodes[i].parent < 0 ? i : writer->nodes[i].parent;
}

/* glTF wants a skin's joints under one node, so each set of roots that skins span gets a parent. */
static void join_roots(sn_writer *writer) {
    sn_write_node *nodes = writer->nodes;
    const int count = writer->node_count;
    bool *joined = SN_WRITE_TAKE(writer, bool, count);
    int *parents = SN_WRITE_TAKE(writer, int, count); /* by the root that stands for a set; never node 0 */
    if (!parents)
        return;
    reset_roots(writer);
    for (const sn_write_member *member = writer->members; member < writer->members + writer->member_count; member++)
        for (int i = 0; i < sinew_model_skin_count(member->given.model); i++) {
            const int *joints = writer->joints[member->first_skin + i];
            for (int j = 1; j < sinew_skin_data(sinew_model_skin(member->given.model, i))->joint_count; j++) {
                const int first = root_of(nodes, joints[0]), other = root_of(nodes, joints[j]);
                nodes[other].root = first;
                if (other != first)
                    joined[first] = joined[other] = true;
            }
        }
    for (int i = 0; i < count; i++) {
        int *parent = &parents[root_of(nodes, i)];
        if (joined[i])
            nodes[i].parent = *parent = *parent ? *parent : add_node(writer, writer->members, -1, -1);
    }
    reset_roots(writer);
    for (int i = 0; i < writer->node_count; i++)
        nodes[i].root = root_of(nodes, i);
}

/* An attachment has no clips of its own, so what it hides at rest is never seen. */
static bool is_written(const sn_write_member *member, int part) {
    return sinew_mesh_data(sinew_model_part(member->given.model, part)->mesh)->vertex_count &&
           (!member->given.link ||
            sinew_model_part_visible(member->given.model, part, sinew_rig_rest_pose(member->rig)));
}

static void show(sn_writer *writer, int node, bool shown) {
    writer->nodes[writer->nodes[node].root].shown = shown;
}

/* A tree is in the scene if the source lists it, or without a source's scenes if it has no hidden part. */
static void choose_scene(sn_writer *writer) {
    const sn_write_member *model = writer->members;
    const sinew_json *scenes = sn_source_list(&model->source, "scenes");
    const int chosen = sn_source_index(&model->source, model->source.root, "scene", "scenes");
    const sinew_json *listed = sinew_json_get(sinew_json_at(scenes, SN_MAX(chosen, 0)), "nodes");
    for (int i = 0; i < writer->node_count; i++)
        writer->nodes[i].shown = !sinew_json_count(scenes) || writer->nodes[i].member != model;
    for (int i = 0; i < sinew_model_part_count(model->given.model); i++)
        if (sinew_model_part(model->given.model, i)->hidden)
            show(writer, sinew_model_part(model->given.model, i)->node, false);
    for (int i = 0; i < sinew_json_count(listed); i++) {
        const int node = sn_source_index(&model->source, sinew_json_at(listed, i), NULL, "nodes");
        if (node >= 0)
            show(writer, node, true);
    }
    /* Whatever is drawn is in it too, with its joints. */
    for (const sn_write_member *member = model; member < model + writer->member_count; member++)
        for (int i = 0; i < sinew_model_part_count(member->given.model); i++) {
            const sinew_part *part = sinew_model_part(member->given.model, i);
            if (!part->hidden)
                show(writer, member->nodes[part->node], true);
            if (!part->hidden && part->skin >= 0)
                show(writer, writer->joints[member->first_skin + part->skin][0], true);
        }
}

/* A node for more of a node's parts: a child in its place, or to hide them, a root outside the scene. */
static int add_group(sn_writer *writer, int owner, bool outside) {
    const sn_write_node *first = &writer->nodes[owner];
    const int index = add_node(writer, first->member, first->origin, outside ? -1 : owner);
    sn_write_node *group = &writer->nodes[index];
    group->root = outside ? index : first->root;
    group->target_count = first->target_count;
    group->weights = first->weights;
    if (outside)
        group->rest = sn_affine_to_transform(sinew_rig_rest_pose(first->member->rig)->matrices + 12 * first->origin);
    return index;
}

static void place_part(sn_writer *writer, const sn_write_member *member, const sinew_part *part) {
    sn_write_node *nodes = writer->nodes;
    const int owner = member->nodes[part->node], skin = part->skin < 0 ? -1 : member->first_skin + part->skin;
    const bool outside = part->hidden && nodes[nodes[owner].root].shown;
    sn_write_node *group = &nodes[owner];
    while ((group->root != nodes[owner].root) != outside || (group->parts && group->skin != skin)) {
        if (group->next_group < 0)
            group->next_group = add_group(writer, owner, outside);
        group = &nodes[group->next_group];
    }
    sn_write_part *link = SN_WRITE_TAKE(writer, sn_write_part, 1);
    if (!link)
        return;
    link->part = part;
    *(group->parts ? &group->last_part->next : &group->parts) = link;
    group->last_part = link;
    group->skin = skin;
}

void sn_write_lay_out(sn_writer *writer) {
    make_room(writer);
    for (int i = 0; i < writer->member_count && sn_write_ok(writer); i++)
        add_member(writer, &writer->members[i]);
    if (sn_write_ok(writer))
        list_joints(writer);
    join_roots(writer);
    if (!sn_write_ok(writer))
        return;
    choose_scene(writer);
    for (const sn_write_member *member = writer->members; member < writer->members + writer->member_count; member++)
        for (int i = 0; i < sinew_model_part_count(member->given.model) && sn_write_ok(writer); i++)
            if (is_written(member, i))
                place_part(writer, member, sinew_model_part(member->given.model, i));
}
