/* Writes a part as a glTF primitive, choosing for each array between the model's and the source's. */
#include "io/write/vertices.h"

static const char *const moved_attributes[] = {"POSITION", "NORMAL", "TANGENT"};

enum {
    LAYERS = SN_COUNT_OF(moved_attributes)
};

typedef struct primitive {
    sn_writer *writer;
    sinew_json_writer *json;
    const sinew_json *source; /* or NULL */
    bool decoded;             /* the source's accessors have no data, since that is in Draco's form */
    const sinew_mesh *mesh;   /* or NULL */
    const sinew_mesh_desc *data;
} primitive;

static bool keeps_storage(const sn_writer *writer) {
    return writer->options.as_stored || writer->keeps_indices;
}

static const sinew_json *accessor_at(const primitive *p, const sinew_json *object, const char *key) {
    return sn_source_item(&p->writer->members[0].source, object, key, "accessors");
}

static bool is_compressed(const primitive *p, const sinew_json *accessor) {
    const char *name;
    return keeps_storage(p->writer) &&
           sn_carry_compression(sn_source_item(&p->writer->members[0].source, accessor, "bufferView", "bufferViews"),
                                &name);
}

static void carry_accessor(const primitive *p, const sinew_json *object, const char *key) {
    sn_carry_value(sn_carrier_to(p->writer, p->json, SN_CARRY_ACCESSORS), key, sinew_json_get(object, key));
}

/* Carries an attribute over if it is to stay as it is stored. */
static bool stays(const primitive *p, const sinew_json *attributes, const char *name) {
    const sinew_json *accessor = accessor_at(p, attributes, name);
    const bool quantised = sinew_json_number(sinew_json_get(accessor, "componentType"), 0) != SN_GL_FLOAT;
    if (!accessor || !keeps_storage(p->writer) ||
        !(quantised || p->writer->keeps_indices || is_compressed(p, accessor)))
        return false;
    carry_accessor(p, attributes, name);
    return true;
}

static bool is_influence(const char *name) {
    return strncmp(name, "JOINTS_", 7) == 0 || strncmp(name, "WEIGHTS_", 8) == 0;
}

/* Those that a model does not hold, such as a third set of texture coordinates. */
static void carry_other_attributes(const primitive *p, const sinew_json *attributes, const char *const *held) {
    for (int i = 0; sinew_json_key(attributes, i); i++) {
        const char *name = sinew_json_string(sinew_json_key(attributes, i));
        if (sn_write_is_among(name, held) || is_influence(name))
            continue;
        const sinew_json *accessor = accessor_at(p, sinew_json_at(attributes, i), NULL);
        if (sinew_json_number(sinew_json_get(accessor, "count"), 0) == p->data->vertex_count &&
            (!p->decoded || sinew_json_get(accessor, "bufferView")))
            sn_carry_value(sn_carrier_to(p->writer, p->json, SN_CARRY_ACCESSORS), name, sinew_json_at(attributes, i));
        else
            sn_warn(&p->writer->options.reporter, "the vertex attribute %.100s is left out: %s", name,
                    p->decoded ? "only Draco's form holds it" : "it does not have a value for each vertex");
    }
}

static void write_skinning(const primitive *p, const sinew_json *attributes) {
    if (!is_compressed(p, accessor_at(p, attributes, "WEIGHTS_0"))) {
        sn_write_influences(p->writer, p->json, p->data);
        return;
    }
    const sn_carrier carrier = sn_carrier_to(p->writer, p->json, SN_CARRY_ACCESSORS);
    for (int i = 0; sinew_json_key(attributes, i); i++)
        if (is_influence(sinew_json_string(sinew_json_key(attributes, i))))
            sn_carry_value(carrier, sinew_json_string(sinew_json_key(attributes, i)), sinew_json_at(attributes, i));
}

/* Sets of texture coordinates that the material reads, or that come before one, must be there if only as zeros. */
static void write_attributes(const primitive *p, bool skinned, int texcoord_sets) {
    static const char *const texcoords[] = {"TEXCOORD_0", "TEXCOORD_1"};
    sn_writer *writer = p->writer;
    const sinew_mesh_desc *data = p->data;
    const sinew_json *source = sinew_json_get(p->source, "attributes");
    const int count = data->vertex_count;
    sinew_json_write_open(p->json, "attributes", '{');
    if (!stays(p, source, "POSITION"))
        sinew_json_write_number(p->json, "POSITION", sn_write_vertex_floats(writer, data->positions, 3, count, true));
    if (data->normals && !stays(p, source, "NORMAL"))
        sinew_json_write_number(p->json, "NORMAL", sn_write_directions(writer, data->normals, 3, count));
    if (data->normals && data->tangents && !stays(p, source, "TANGENT"))
        sinew_json_write_number(p->json, "TANGENT", sn_write_directions(writer, data->tangents, 4, count));
    for (int i = 0; i < 2; i++)
        if ((data->texcoords[i] || data->texcoords[1] || i < texcoord_sets) && !stays(p, source, texcoords[i]))
            sinew_json_write_number(p->json, texcoords[i],
                                    sn_write_vertex_floats(writer, data->texcoords[i], 2, count, false));
    if (data->colors && !stays(p, source, "COLOR_0"))
        sinew_json_write_number(p->json, "COLOR_0", sn_write_colors(writer, data->colors, count));
    if (skinned)
        write_skinning(p, source);
    carry_other_attributes(p, source, SN_KEYS("POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"));
    sinew_json_write_close(p->json, '}');
}

/* Whether any target may move an attribute. If so all must list it, as three.js would add the attribute to itself. */
static bool is_morphed(const primitive *p, int attribute) {
    if (attribute == 0)
        return true;
    if (!p->data->normals || (attribute == 2 && !p->data->tangents))
        return false;
    for (int i = 0; i < p->data->target_count; i++)
        if (sinew_mesh_target_moves(p->mesh, i * LAYERS + attribute))
            return true;
    return false;
}

static void write_targets(const primitive *p, int count) {
    bool morphed[LAYERS];
    for (int i = 0; i < LAYERS; i++)
        morphed[i] = is_morphed(p, i);
    sinew_json_write_open(p->json, "targets", '[');
    for (int target = 0; target < count && sn_write_ok(p->writer); target++) {
        const sinew_json *source = sinew_json_at(sinew_json_get(p->source, "targets"), target);
        sinew_json_write_open(p->json, NULL, '{');
        for (int i = 0; i < LAYERS; i++) {
            if (!morphed[i] || stays(p, source, moved_attributes[i]))
                continue;
            const int layer = target * LAYERS + i;
            sinew_json_write_number(p->json, moved_attributes[i],
                                    sinew_mesh_target_moves(p->mesh, layer)
                                        ? sn_write_deltas(p->writer, p->mesh, layer)
                                        : sn_write_vertex_floats(p->writer, NULL, 3, p->data->vertex_count, i == 0));
        }
        carry_other_attributes(p, source, SN_KEYS("POSITION", "NORMAL", "TANGENT"));
        sinew_json_write_close(p->json, '}');
    }
    sinew_json_write_close(p->json, ']');
}

static void write_drawing(const primitive *p) {
    static const int modes[] = {
        [SINEW_TOPOLOGY_POINTS] = 0,      [SINEW_TOPOLOGY_LINES] = 1,     [SINEW_TOPOLOGY_LINE_LOOP] = 2,
        [SINEW_TOPOLOGY_LINE_STRIP] = 3,  [SINEW_TOPOLOGY_TRIANGLES] = 4, [SINEW_TOPOLOGY_TRIANGLE_STRIP] = 5,
        [SINEW_TOPOLOGY_TRIANGLE_FAN] = 6};
    if (p->data->index_count && !p->decoded && accessor_at(p, p->source, "indices") &&
        (p->writer->keeps_indices || is_compressed(p, accessor_at(p, p->source, "indices"))))
        carry_accessor(p, p->source, "indices");
    else if (p->data->index_count)
        sinew_json_write_number(p->json, "indices", sn_write_indices(p->writer, p->data));
    if (p->data->topology != SINEW_TOPOLOGY_TRIANGLES || sinew_json_get(p->source, "mode"))
        sinew_json_write_number(p->json, "mode", modes[p->data->topology]);
}

static void carry_rest(const primitive *p) {
    const sn_carrier carrier = sn_carrier_to(p->writer, p->json, SN_CARRY_PLAIN);
    sn_carry_members(carrier, p->source, SN_KEYS("attributes", "targets", "indices", "mode", "material", "extensions"));
    if (sinew_json_count(sinew_json_get(p->source, "extensions")) <= p->decoded)
        return;
    sinew_json_write_open(p->json, "extensions", '{');
    sn_carry_other_extensions(carrier, p->source, SN_WRITE_DRACO);
    sinew_json_write_close(p->json, '}');
}

void sn_write_primitive(sn_writer *writer, sinew_json_writer *json, const sn_write_node *node, const sinew_part *part,
                        const sinew_json *source) {
    static const float origins[9] = {0};
    static const sinew_mesh_desc flat_triangle = {
        .size = sizeof flat_triangle, .vertex_count = 3, .positions = origins};
    const primitive p = {.writer = writer,
                         .json = json,
                         .source = source,
                         .decoded = sinew_json_get(sinew_json_get(source, "extensions"), SN_WRITE_DRACO) != NULL,
                         .mesh = part ? part->mesh : NULL,
                         .data = part ? sinew_mesh_data(part->mesh) : &flat_triangle};
    const int material = part && part->material >= 0 ? node->member->first_material + part->material : -1;
    sinew_json_write_open(json, NULL, '{');
    if (p.decoded && keeps_storage(writer)) {
        sn_carry_members(sn_carrier_to(writer, json, SN_CARRY_MESH), source, SN_KEYS("material"));
    } else {
        write_attributes(&p, node->skin >= 0, material < 0 ? 0 : writer->texcoord_sets[material]);
        if (node->target_count)
            write_targets(&p, node->target_count);
        write_drawing(&p);
        carry_rest(&p);
    }
    if (material >= 0)
        sinew_json_write_number(json, "material", material);
    sinew_json_write_close(json, '}');
}
