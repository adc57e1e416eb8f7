/* Writes the scenes, nodes and skins. */
#include "io/write/writer.h"

#include "base/vector.h"

#define VISIBILITY "KHR_node_visibility"

typedef struct tree {
    sn_writer *writer;
    const sn_write_source *source;
    int *first_child, *next_sibling; /* or -1 */
    int *marks;                      /* by node: the last `mark` that reached it */
    int mark;
} tree;

static void link_children(tree *t) {
    const int count = t->writer->node_count;
    memset(t->first_child, -1, (size_t)count * sizeof(int));
    for (int i = count - 1; i >= 0; i--) {
        const int parent = t->writer->nodes[i].parent;
        t->next_sibling[i] = parent < 0 ? -1 : t->first_child[parent];
        if (parent >= 0)
            t->first_child[parent] = i;
    }
}

/* Adds a node to an array that has each only once, and that opens with its first since it may not be empty. */
static void list_node(tree *t, sinew_json_writer *json, const char *key, int node, bool *opened) {
    if (t->marks[node] == t->mark)
        return;
    t->marks[node] = t->mark;
    if (!*opened)
        sinew_json_write_open(json, key, '[');
    *opened = true;
    sinew_json_write_number(json, NULL, node);
}

static void write_scene(tree *t, const sinew_json *scene, bool is_default) {
    const sn_write_node *nodes = t->writer->nodes;
    sinew_json_writer *json = sn_write_open_item(t->writer, SN_LIST_SCENES);
    const sinew_json *listed = sinew_json_get(scene, "nodes");
    bool opened = false;
    t->mark++;
    for (int i = 0; i < sinew_json_count(listed); i++) {
        const int node = sn_source_index(t->source, sinew_json_at(listed, i), NULL, "nodes");
        if (node >= 0)
            list_node(t, json, "nodes", nodes[node].root, &opened);
    }
    for (int i = 0; is_default && i < t->writer->node_count; i++)
        if (nodes[i].parent < 0 && nodes[i].shown)
            list_node(t, json, "nodes", i, &opened);
    if (opened)
        sinew_json_write_close(json, ']');
    sn_carry_members(sn_carrier_to(t->writer, json, SN_CARRY_PLAIN), scene, SN_KEYS("nodes"));
    sn_write_close_item(t->writer, SN_LIST_SCENES);
}

/* In the source's order, and then any others. */
static void write_children(tree *t, sinew_json_writer *json, int node, const sinew_json *listed) {
    bool opened = false;
    t->mark++;
    for (int i = 0; i < sinew_json_count(listed); i++) {
        const int child = sn_source_index(t->source, sinew_json_at(listed, i), NULL, "nodes");
        if (child >= 0 && t->writer->nodes[child].parent == node)
            list_node(t, json, "children", child, &opened);
    }
    for (int child = t->first_child[node]; child >= 0; child = t->next_sibling[child])
        list_node(t, json, "children", child, &opened);
    if (opened)
        sinew_json_write_close(json, ']');
}

static bool differ(const float *a, const float *b, int count) {
    for (int i = 0; i < count; i++)
        if (a[i] != (b ? b[i] : 0))
            return true;
    return false;
}

/* The source's own digits are kept wherever they stand for the same floats, give or take normalising. */
static void write_floats(sn_carrier carrier, const sinew_json *source, const char *key, const float *values,
                         const float *fallback, int count) {
    const sinew_json *given = sinew_json_get(source, key);
    bool same = sinew_json_count(given) == count;
    for (int i = 0; same && i < count; i++)
        same = fabs(sinew_json_number(sinew_json_at(given, i), NAN) - values[i]) <= 1e-6 * SN_MAX(fabsf(values[i]), 1);
    if (same)
        sn_carry_value(carrier, key, given);
    else if (differ(values, fallback, count))
        sinew_json_write_floats(carrier.json, key, values, count);
}

/* Never as a matrix, which glTF does not allow on a node that is animated. */
static void write_transform(sn_carrier carrier, const sn_write_node *node, const sinew_json *source, bool collapsed) {
    static const sinew_transform identity = SINEW_TRANSFORM_IDENTITY;
    static const float nothing[3] = {0, 0, 0};
    write_floats(carrier, source, "translation", node->rest.translation, identity.translation, 3);
    write_floats(carrier, source, "rotation", node->rest.rotation, identity.rotation, 4);
    write_floats(carrier, source, "scale", collapsed ? nothing : node->rest.scale, identity.scale, 3);
}

static void write_visibility(sn_carrier carrier, const sn_write_node *node, const sinew_json *source) {
    sn_write_open_extension(carrier.writer, carrier.json, VISIBILITY);
    sinew_json_write_boolean(carrier.json, "visible", !node->invisible);
    sn_carry_members(carrier, sinew_json_get(sinew_json_get(source, "extensions"), VISIBILITY), SN_KEYS("visible"));
    sinew_json_write_close(carrier.json, '}');
    sn_carry_other_extensions(carrier, source, VISIBILITY);
    sinew_json_write_close(carrier.json, '}');
}

static void write_node(tree *t, int index) {
    const sn_write_node *node = &t->writer->nodes[index];
    const sinew_json *source = node->added ? NULL : sn_source_node(t->writer, node);
    sinew_json_writer *json = sn_write_open_item(t->writer, SN_LIST_NODES);
    const sn_carrier carrier = sn_carrier_to(t->writer, json, SN_CARRY_PLAIN);
    const char *name = node->name ? node->name : sinew_json_string(sinew_json_get(source, "name"));
    if (name)
        sinew_json_write_string(json, "name", name);
    write_children(t, json, index, sinew_json_get(source, "children"));
    write_transform(carrier, node, source, index == node->member->holder && node->invisible);
    if (node->mesh >= 0)
        sinew_json_write_number(json, "mesh", node->mesh);
    if (node->skin >= 0)
        sinew_json_write_number(json, "skin", node->skin);
    if (node->mesh >= 0 && node->target_count && (node->overrides_weights || sinew_json_get(source, "weights")))
        sinew_json_write_floats(json, "weights", node->weights, node->target_count);
    if (node->has_visibility)
        write_visibility(carrier, node, source);
    sn_carry_members(carrier, source,
                     SN_KEYS("name", "children", "matrix", "translation", "rotation", "scale", "mesh", "skin",
                             "weights", node->has_visibility ? "extensions" : NULL));
    sn_write_close_item(t->writer, SN_LIST_NODES);
}

/* Whether all of the joints are at or below a node. */
static bool is_skeleton(tree *t, int node, const int *joints, int count) {
    if (node < 0)
        return false;
    t->marks[node] = ++t->mark;
    for (int i = 0; i < count; i++) {
        int at = joints[i];
        for (; at >= 0 && t->marks[at] != t->mark; at = t->writer->nodes[at].parent)
            t->marks[at] = t->mark;
        if (at < 0)
            return false;
    }
    return true;
}

static int write_inverse_binds(sn_writer *writer, const sinew_skin_desc *desc) {
    sn_arena scratch = sn_arena_make(&writer->allocator);
    const size_t count = (size_t)desc->joint_count;
    float *columns = sn_write_take(writer, &scratch, count, 16 * sizeof(float));
    for (size_t i = 0; columns && i < count; i++)
        sn_affine_store(columns + 16 * i, desc->inverse_binds + 12 * i, SINEW_LAYOUT_COLUMNS_4X4);
    const int accessor =
        sn_write_accessor(writer, (sn_write_array){columns, .component = SN_GL_FLOAT, .width = 16, .count = count});
    sn_arena_free(&scratch);
    return accessor;
}

static void write_skin(tree *t, const sn_write_member *member, int index) {
    const sinew_skin_desc *desc = sinew_skin_data(sinew_model_skin(member->given.model, index));
    const sinew_json *source = sinew_json_at(sn_source_list(t->source, "skins"), member->first_skin + index);
    const int *joints = t->writer->joints[member->first_skin + index];
    sinew_json_writer *json = sn_write_open_item(t->writer, SN_LIST_SKINS);
    if (desc->name[0])
        sinew_json_write_string(json, "name", desc->name);
    sinew_json_write_open(json, "joints", '[');
    for (int i = 0; i < desc->joint_count; i++)
        sinew_json_write_number(json, NULL, joints[i]);
    sinew_json_write_close(json, ']');
    if (!source || sinew_json_get(source, "inverseBindMatrices"))
        sinew_json_write_number(json, "inverseBindMatrices", write_inverse_binds(t->writer, desc));
    const bool skeleton =
        is_skeleton(t, sn_source_index(t->source, source, "skeleton", "nodes"), joints, desc->joint_count);
    sn_carry_members(sn_carrier_to(t->writer, json, SN_CARRY_PLAIN), source,
                     SN_KEYS("name", "joints", "inverseBindMatrices", skeleton ? NULL : "skeleton"));
    sn_write_close_item(t->writer, SN_LIST_SKINS);
}

void sn_write_nodes(sn_writer *writer) {
    tree t = {.writer = writer, .source = &writer->members[0].source};
    t.first_child = SN_WRITE_TAKE(writer, int, writer->node_count);
    t.next_sibling = SN_WRITE_TAKE(writer, int, writer->node_count);
    t.marks = SN_WRITE_TAKE(writer, int, writer->node_count);
    if (!sn_write_ok(writer))
        return;
    link_children(&t);
    const sinew_json *scenes = sn_source_list(t.source, "scenes");
    const int chosen = sn_source_index(t.source, t.source->root, "scene", "scenes");
    for (int i = 0; i < SN_MAX(sinew_json_count(scenes), 1); i++)
        write_scene(&t, sinew_json_at(scenes, i), i == SN_MAX(chosen, 0));
    for (int i = 0; i < writer->node_count; i++)
        write_node(&t, i);
    for (const sn_write_member *member = writer->members; member < writer->members + writer->member_count; member++)
        for (int i = 0; i < sinew_model_skin_count(member->given.model); i++)
            write_skin(&t, member, i);
}
