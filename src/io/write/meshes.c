/* Gathers each node's parts into a glTF mesh. Nodes that draw the same share one, and a source's keep their indices. */
#include "io/write/writer.h"

#include <stdio.h>

typedef struct catalogue {
    sn_writer *writer;
    const sinew_json *source_meshes;
    sn_names keys;
    int *meshes;                 /* by key */
    const sn_write_node **users; /* by mesh: its first node; NULL for one of the source's that no node has */
    int count;
} catalogue;

static int source_mesh(const sn_writer *writer, const sn_write_node *node) {
    return sn_source_index(&writer->members[0].source, sn_source_node(writer, node), "mesh", "meshes");
}

static const char *const *target_names(const sn_write_node *node) {
    return sinew_rig_node(node->member->rig, node->origin)->target_names;
}

/* Text that two nodes have in common if they can share a mesh. The addresses in it never reach the file. */
static int number_mesh(catalogue *all, const sn_write_node *node) {
    sinew_json_writer key = {.allocator = all->writer->allocator};
    char text[96];
    snprintf(text, sizeof text, "%d %d", source_mesh(all->writer, node), node->member->first_material);
    sinew_json_write_raw(&key, NULL, text);
    for (const sn_write_part *link = node->parts; link; link = link->next) {
        snprintf(text, sizeof text, "%llx %d %d", (unsigned long long)(uintptr_t)link->part->mesh, link->part->material,
                 link->part->skin >= 0);
        sinew_json_write_raw(&key, NULL, text);
    }
    for (int i = 0; i < node->target_count; i++)
        sinew_json_write_string(&key, NULL, target_names(node)[i]);
    sinew_error error;
    sn_write_adopt(all->writer, sinew_json_writer_check(&key, &error), &error);
    const int number = sn_write_number_key(all->writer, &all->keys, key.text);
    sinew_json_writer_free(&key);
    return number;
}

static void assign_mesh(catalogue *all, sn_write_node *node) {
    const int place = source_mesh(all->writer, node), known = all->keys.count;
    if (!node->parts && !node->target_count && (place < 0 || node->added))
        return;
    const int number = number_mesh(all, node);
    if (number < 0)
        return;
    if (number == known) {
        all->meshes[number] = place >= 0 && !all->users[place] ? place : all->count++;
        all->users[all->meshes[number]] = node;
    }
    node->mesh = all->meshes[number];
    for (int i = 0; i < node->target_count; i++)
        node->overrides_weights |= node->weights[i] != all->users[node->mesh]->weights[i];
}

static bool has_named_target(const sn_write_node *node) {
    for (int i = 0; i < node->target_count; i++)
        if (!sn_write_is_invented(target_names(node)[i], "target", i))
            return true;
    return false;
}

static void write_target_names(sn_carrier carrier, const sn_write_node *node, const sinew_json *source) {
    sn_carry_open_extras(carrier, source, "targetNames");
    sinew_json_write_open(carrier.json, "targetNames", '[');
    for (int i = 0; i < node->target_count; i++)
        sinew_json_write_string(carrier.json, NULL, target_names(node)[i]);
    sinew_json_write_close(carrier.json, ']');
    sinew_json_write_close(carrier.json, '}');
}

static void write_mesh(sn_writer *writer, sinew_json_writer *json, const sn_write_node *node,
                       const sinew_json *source) {
    const sn_carrier carrier = sn_carrier_to(writer, json, SN_CARRY_PLAIN);
    const sinew_json *primitives = sinew_json_get(source, "primitives");
    if (!source && node->name)
        sinew_json_write_string(json, "name", node->name);
    sinew_json_write_open(json, "primitives", '[');
    for (const sn_write_part *link = node->parts; link; link = link->next)
        sn_write_primitive(writer, json, node, link->part, sinew_json_at(primitives, link->part->primitive));
    if (!node->parts)
        sn_write_primitive(writer, json, node, NULL, NULL);
    sinew_json_write_close(json, ']');

    bool weighted = node->target_count && sinew_json_get(source, "weights");
    for (int i = 0; i < node->target_count; i++)
        weighted |= node->weights[i] != 0;
    if (weighted)
        sinew_json_write_floats(json, "weights", node->weights, node->target_count);
    const bool named = has_named_target(node);
    if (named)
        write_target_names(carrier, node, source);
    sn_carry_members(carrier, source, SN_KEYS("primitives", "weights", named ? "extras" : NULL));
}

void sn_write_meshes(sn_writer *writer) {
    catalogue all = {.writer = writer, .source_meshes = sn_source_list(&writer->members[0].source, "meshes")};
    all.count = sinew_json_count(all.source_meshes);
    all.meshes = SN_WRITE_TAKE(writer, int, writer->node_count);
    all.users = SN_WRITE_TAKE(writer, const sn_write_node *, (uint64_t)all.count + (uint64_t)writer->node_count);
    for (int i = 0; i < writer->node_count && sn_write_ok(writer); i++)
        assign_mesh(&all, &writer->nodes[i]);
    for (int i = 0; i < all.count && sn_write_ok(writer); i++) {
        sinew_json_writer *json = sn_write_open_item(writer, SN_LIST_MESHES);
        if (all.users[i])
            write_mesh(writer, json, all.users[i], sinew_json_at(all.source_meshes, source_mesh(writer, all.users[i])));
        else
            sn_carry_members(sn_carrier_to(writer, json, SN_CARRY_MESH), sinew_json_at(all.source_meshes, i), NULL);
        sn_write_close_item(writer, SN_LIST_MESHES);
    }
}
