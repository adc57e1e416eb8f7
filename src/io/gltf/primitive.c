#include "io/gltf/primitive.h"

#include <stdlib.h>

enum {
    BYTES_A_MESH = 2048,
    BYTES_A_FLOAT = 10, /* a mesh keeps its vertices both for uploading and for deforming */
    BYTES_A_DELTA = 5,
    BYTES_A_TARGET = 256,
    BLOCK = 16 /* vertices are stored so many at a time */
};

static const struct {
    const char *name;
    int least, width; /* of the components in the file, and in the mesh */
} fixed[SN_JOINTS] = {{"POSITION", 3, 3}, {"NORMAL", 3, 3},     {"TANGENT", 3, 4},
                      {"COLOR_0", 3, 4},  {"TEXCOORD_0", 2, 2}, {"TEXCOORD_1", 2, 2}};

static long slot_of(const char *name) {
    for (int i = 0; i < SN_JOINTS; i++)
        if (strcmp(name, fixed[i].name) == 0)
            return i;
    const bool joints = strncmp(name, "JOINTS_", 7) == 0;
    const char *set = joints || strncmp(name, "WEIGHTS_", 8) == 0 ? strchr(name, '_') + 1 : "";
    const size_t digits = strspn(set, "0123456789");
    return digits && digits < 9 && !set[digits] ? (joints ? SN_JOINTS : SN_WEIGHTS) + 2 * strtol(set, NULL, 10) : -1;
}

sn_accessor *sn_gltf_attribute(const sn_gltf_vertices *vertices, const char *name) {
    const long slot = slot_of(name);
    return slot >= 0 && slot < vertices->attribute_count ? &vertices->attributes[slot] : NULL;
}

static bool find_attributes(sn_gltf *gltf, sn_gltf_vertices *vertices) {
    const sinew_json *json = SN_REQUIRED(gltf, vertices->json, "attributes", OBJECT);
    vertices->attribute_count = SN_JOINTS + 2 * sinew_json_count(json);
    vertices->attributes = sn_import_take(gltf->import, &vertices->scratch, json, (uint64_t)vertices->attribute_count,
                                          sizeof(sn_accessor));
    for (int i = 0; vertices->attributes && i < sinew_json_count(json); i++) {
        const sinew_json *index = sinew_json_at(json, i);
        const long slot = slot_of(sinew_json_key(json, i)->text);
        const int least = slot < 0 ? 0 : slot < SN_JOINTS ? fixed[slot].least : 4;
        const int most = slot < 0 ? 16 : slot < SN_JOINTS ? fixed[slot].width : 4;
        const sn_accessor *accessor = sn_gltf_accessor(gltf, index, least, most);
        if (slot >= vertices->attribute_count)
            return sn_import_fail(gltf->import, index,
                                  "sets of joints and weights must be numbered from 0 without gaps");
        if (accessor && slot >= 0)
            vertices->attributes[slot] = *accessor;
    }
    const sn_accessor *indices = sn_gltf_accessor(gltf, SN_FIELD(gltf, vertices->json, "indices", NUMBER), 1, 1);
    if (indices)
        vertices->indices = *indices;
    return vertices->attributes && sn_import_ok(gltf->import);
}

/* Checks that an accessor has an element for each vertex, and pays for them. */
static bool admit(sn_gltf *gltf, const sn_gltf_vertices *vertices, const sn_accessor *accessor, size_t bytes_a_float) {
    if (accessor->count != vertices->desc.vertex_count)
        return sn_import_fail(
            gltf->import, vertices->json, "the count of accessors[%d] is %d, but POSITION has %d vertices",
            (int)(accessor->json - gltf->lists.accessors.items), accessor->count, vertices->desc.vertex_count);
    return sn_import_spend(gltf->import, accessor->json, (uint64_t)accessor->count + BLOCK,
                           accessor->width * bytes_a_float);
}

static bool read_attributes(sn_gltf *gltf, sn_gltf_vertices *vertices) {
    sinew_mesh_desc *desc = &vertices->desc;
    const float **arrays[SN_JOINTS] = {&desc->positions, &desc->normals,      &desc->tangents,
                                       &desc->colors,    &desc->texcoords[0], &desc->texcoords[1]};
    desc->vertex_count = vertices->attributes[SN_POSITION].count;
    for (int i = 0; i < vertices->attribute_count; i++)
        if (vertices->attributes[i].json && !admit(gltf, vertices, &vertices->attributes[i], BYTES_A_FLOAT))
            return false;
    /* Integer colours can only be meant as normalised. */
    vertices->attributes[SN_COLOR].normalized = true;
    /* Tangents mean nothing without normals. */
    if (!vertices->attributes[SN_NORMAL].json)
        vertices->attributes[SN_TANGENT].json = NULL;
    for (int i = 0; i < SN_JOINTS; i++)
        if (vertices->attributes[i].json)
            *arrays[i] = sn_accessor_read(gltf, &vertices->attributes[i], fixed[i].width, &vertices->scratch);
    /* The other attributes can be repaired. */
    return sn_accessor_check_finite(gltf, &vertices->attributes[SN_POSITION], desc->positions);
}

static bool read_indices(sn_gltf *gltf, sn_gltf_vertices *vertices) {
    static const sinew_topology modes[] = {
        SINEW_TOPOLOGY_POINTS,    SINEW_TOPOLOGY_LINES,          SINEW_TOPOLOGY_LINE_LOOP,   SINEW_TOPOLOGY_LINE_STRIP,
        SINEW_TOPOLOGY_TRIANGLES, SINEW_TOPOLOGY_TRIANGLE_STRIP, SINEW_TOPOLOGY_TRIANGLE_FAN};
    sinew_mesh_desc *desc = &vertices->desc;
    const sinew_json *mode_json = SN_FIELD(gltf, vertices->json, "mode", NUMBER);
    const uint64_t mode = mode_json ? sn_gltf_size(gltf, mode_json) : 4;
    if (mode >= (uint64_t)SN_COUNT_OF(modes))
        return sn_import_fail(gltf->import, mode_json, "%llu is not a mode: the range is 0 to 6",
                              (unsigned long long)mode);
    const sn_accessor *indices = &vertices->indices;
    /* Draco always decodes to separate triangles. */
    desc->topology = indices->decoded ? SINEW_TOPOLOGY_TRIANGLES : modes[mode];
    if (desc->topology == SINEW_TOPOLOGY_TRIANGLES && (indices->json ? indices->count : desc->vertex_count) % 3)
        sn_import_warn(gltf->import, vertices->json, "its last triangle is incomplete, and not drawn");
    if (!indices->json || !sn_import_spend(gltf->import, indices->json, (uint64_t)indices->count, sizeof(uint32_t)))
        return sn_import_ok(gltf->import);
    desc->index_count = indices->count;
    desc->indices = sn_accessor_integers(gltf, indices, &vertices->scratch);
    for (int i = 0; desc->indices && i < desc->index_count; i++)
        if (desc->indices[i] >= (uint32_t)desc->vertex_count)
            return sn_import_fail(gltf->import, sn_json_get(vertices->json, "indices"),
                                  "index %d is %lu, but there are only %d vertices", i, (unsigned long)desc->indices[i],
                                  desc->vertex_count);
    return sn_import_ok(gltf->import);
}

/* NULL where there are none, or they have no data, or the mesh lacks what they would move. */
static const float *read_deltas(sn_gltf *gltf, sn_gltf_vertices *vertices, const sinew_json *target, int slot) {
    const sinew_json *index = SN_FIELD(gltf, target, fixed[slot].name, NUMBER);
    const sn_accessor *accessor = sn_gltf_accessor(gltf, index, 3, fixed[slot].width);
    if (!accessor || !vertices->attributes[slot].json)
        return NULL;
    const bool empty = accessor->run.view < 0 && !accessor->sparse;
    if (!admit(gltf, vertices, accessor, empty ? 0 : BYTES_A_DELTA) || empty)
        return NULL;
    return sn_accessor_read(gltf, accessor, 3, &vertices->scratch);
}

static bool read_targets(sn_gltf *gltf, sn_gltf_vertices *vertices) {
    const sn_gltf_list list = sn_gltf_list_of(gltf, vertices->json, "targets");
    sn_import_spend(gltf->import, vertices->json, (uint64_t)list.count, BYTES_A_TARGET);
    sinew_target_desc *targets =
        sn_import_take(gltf->import, &vertices->scratch, vertices->json, (uint64_t)list.count, sizeof *targets);
    for (int i = 0; targets && i < list.count; i++) {
        const sinew_json *json = &list.items[i];
        targets[i].size = sizeof *targets;
        targets[i].positions = read_deltas(gltf, vertices, json, SN_POSITION);
        targets[i].normals = read_deltas(gltf, vertices, json, SN_NORMAL);
        targets[i].tangents = read_deltas(gltf, vertices, json, SN_TANGENT);
        if (sn_json_get(json, "COLOR_0") || sn_json_get(json, "TEXCOORD_0"))
            sn_import_warn(gltf->import, json, "colours and texture coordinates are not morphed");
    }
    vertices->desc.targets = targets;
    vertices->desc.target_count = list.count;
    return sn_import_ok(gltf->import);
}

static bool build(sn_gltf *gltf, sn_gltf_vertices *vertices, sn_gltf_primitive *primitive) {
    if (!sn_import_spend(gltf->import, vertices->json, 1, BYTES_A_MESH) || !find_attributes(gltf, vertices))
        return false;
    const sinew_json *compressed = SN_EXTENSION(gltf, vertices->json, "KHR_draco_mesh_compression");
    if (compressed && !sn_gltf_decode_draco(gltf, compressed, vertices))
        return false;
    if (!vertices->attributes[SN_POSITION].count || (vertices->indices.json && !vertices->indices.count)) {
        sn_import_warn(gltf->import, vertices->json, "it has no POSITION or nothing to draw, and is left out");
        return sn_import_ok(gltf->import);
    }
    if (read_attributes(gltf, vertices) && read_indices(gltf, vertices) &&
        sn_gltf_read_influences(gltf, vertices, primitive) && read_targets(gltf, vertices))
        primitive->mesh = sn_import_add_mesh(gltf->import, vertices->json, &vertices->desc);
    return primitive->mesh;
}

bool sn_gltf_build_primitive(sn_gltf *gltf, const sinew_json *json, sn_gltf_primitive *primitive) {
    sn_gltf_vertices vertices = {
        .json = json, .scratch = sn_arena_make(&gltf->import->files.allocator), .desc = {.size = sizeof vertices.desc}};
    primitive->material = sn_gltf_index_or_none(gltf, SN_FIELD(gltf, json, "material", NUMBER), &gltf->lists.materials);
    const bool built = build(gltf, &vertices, primitive);
    sn_arena_free(&vertices.scratch);
    return built;
}
