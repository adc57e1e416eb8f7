/* Welds the corners of one material's triangles into vertices, and builds their mesh. */
#include "io/fbx/geometry.h"

enum {
    MOST_COMPARED = 16, /* vertices of a point; a hub with more only shares fewer of them */
    BYTES_A_MESH = 2048,
    COPIES = 2 /* of each array, that the built mesh keeps at most */
};

static const float *value_at(const sn_fbx_attribute *attribute, int corner) {
    return attribute->values + (size_t)attribute->indices[corner] * (size_t)attribute->width;
}

static bool corners_agree(const sn_fbx_geometry *geometry, int a, int b) {
    for (int kind = 0; kind < SN_FBX_ATTRIBUTES; kind++) {
        const sn_fbx_attribute *attribute = &geometry->attributes[kind];
        if (!attribute->values || attribute->indices[a] == attribute->indices[b])
            continue;
        for (int i = 0; i < attribute->width; i++)
            if (value_at(attribute, a)[i] != value_at(attribute, b)[i])
                return false;
    }
    return true;
}

static int weld(sn_fbx_welder *welder, int corner) {
    int *latest = &welder->latest[welder->geometry->corners[corner]];
    for (int at = *latest, compared = 0; at && compared < MOST_COMPARED; at = welder->earlier[at - 1], compared++)
        if (welder->corners[at - 1] == corner || corners_agree(welder->geometry, welder->corners[at - 1], corner))
            return at - 1;
    welder->corners[welder->count] = corner;
    welder->earlier[welder->count] = *latest;
    *latest = ++welder->count;
    return *latest - 1;
}

static int point_of(const sn_fbx_welder *welder, size_t vertex) {
    return welder->geometry->corners[welder->corners[vertex]];
}

/* Room for `width` numbers of 4 bytes for each vertex. */
static void *take_rows(const sn_fbx_welder *welder, sn_arena *arena, int width) {
    const sn_fbx_geometry *geometry = welder->geometry;
    const uint64_t count = (uint64_t)welder->count * (uint64_t)width;
    sn_import_spend(geometry->fbx->import, geometry->record, count, COPIES * sizeof(float));
    return sn_import_take(geometry->fbx->import, arena, geometry->record, count, sizeof(float));
}

static const float *gather(const sn_fbx_welder *welder, sn_arena *arena, const sn_fbx_attribute *attribute) {
    float *rows = attribute->values ? take_rows(welder, arena, attribute->width) : NULL;
    for (size_t vertex = 0; rows && vertex < (size_t)welder->count; vertex++)
        for (int i = 0; i < attribute->width; i++)
            rows[vertex * (size_t)attribute->width + (size_t)i] = value_at(attribute, welder->corners[vertex])[i];
    return rows;
}

static void gather_influences(const sn_fbx_welder *welder, sn_arena *arena, sinew_mesh_desc *desc) {
    const int *starts = welder->geometry->influence_starts;
    for (size_t vertex = 0; vertex < (size_t)welder->count; vertex++) {
        const int point = point_of(welder, vertex);
        desc->influence_count = SN_MAX(desc->influence_count, starts[point + 1] - starts[point]);
    }
    uint32_t *joints = take_rows(welder, arena, desc->influence_count);
    float *weights = take_rows(welder, arena, desc->influence_count);
    for (size_t vertex = 0; joints && weights && vertex < (size_t)welder->count; vertex++) {
        const int point = point_of(welder, vertex);
        size_t at = vertex * (size_t)desc->influence_count;
        for (int i = starts[point]; i < starts[point + 1]; i++, at++) {
            joints[at] = welder->geometry->influences[i].joint;
            weights[at] = welder->geometry->influences[i].weight;
        }
    }
    desc->joints = joints;
    desc->weights = weights;
}

/* NULL if the shape moves none of these vertices. */
static const float *spread_deltas(const sn_fbx_welder *welder, sn_arena *arena, const sn_fbx_shape *shape,
                                  const float *deltas) {
    const sn_fbx_geometry *geometry = welder->geometry;
    sn_import *import = geometry->fbx->import;
    float *rows = NULL;
    uint64_t steps = 0;
    for (int i = 0; deltas && i < shape->count && sn_import_spend(import, geometry->record, steps + 1, 4); i++) {
        const int point = shape->points[i];
        steps = 0;
        for (int at = point >= 0 && point < geometry->point_count ? welder->latest[point] : 0; at;
             at = welder->earlier[at - 1], steps++) {
            /* The built mesh keeps only the blocks that move. */
            if (!rows &&
                !(rows = sn_import_take(import, arena, geometry->record, (uint64_t)welder->count, 3 * sizeof *rows)))
                return NULL;
            for (size_t axis = 0; axis < 3; axis++)
                rows[3 * (size_t)(at - 1) + axis] += deltas[3 * (size_t)i + axis];
        }
    }
    return rows;
}

static void gather_targets(const sn_fbx_welder *welder, sn_arena *arena, sinew_mesh_desc *desc) {
    const sn_fbx_geometry *geometry = welder->geometry;
    const uint64_t count = (uint64_t)geometry->shape_count;
    sn_import_spend(geometry->fbx->import, geometry->record, count, 4 * sizeof(sinew_target_desc));
    sinew_target_desc *targets = sn_import_take(geometry->fbx->import, arena, geometry->record, count, sizeof *targets);
    for (int i = 0; targets && i < geometry->shape_count; i++) {
        const sn_fbx_shape *shape = &geometry->shapes[i];
        targets[i].size = sizeof *targets;
        targets[i].positions = spread_deltas(welder, arena, shape, shape->positions);
        targets[i].normals = spread_deltas(welder, arena, shape, shape->normals);
    }
    desc->target_count = geometry->shape_count;
    desc->targets = targets;
}

const sinew_mesh *sn_fbx_build_mesh(sn_fbx_welder *welder, uint32_t *triangles, int index_count) {
    const sn_fbx_geometry *geometry = welder->geometry;
    sn_import *import = geometry->fbx->import;
    welder->count = 0;
    for (int i = 0; i < index_count; i++)
        triangles[i] = (uint32_t)weld(welder, (int)triangles[i]);

    sn_arena arena = sn_arena_make(&import->files.allocator);
    sinew_mesh_desc desc = {
        .size = sizeof desc, .vertex_count = welder->count, .index_count = index_count, .indices = triangles};
    desc.positions = gather(welder, &arena, &(sn_fbx_attribute){geometry->points, geometry->corners, 3});
    desc.normals = gather(welder, &arena, &geometry->attributes[SN_FBX_NORMALS]);
    desc.texcoords[0] = gather(welder, &arena, &geometry->attributes[SN_FBX_UVS]);
    desc.texcoords[1] = gather(welder, &arena, &geometry->attributes[SN_FBX_SECOND_UVS]);
    desc.colors = gather(welder, &arena, &geometry->attributes[SN_FBX_COLORS]);
    if (geometry->influences)
        gather_influences(welder, &arena, &desc);
    gather_targets(welder, &arena, &desc);
    const bool paid =
        sn_import_spend(import, geometry->record, BYTES_A_MESH + (uint64_t)index_count * sizeof *triangles, 1);
    const sinew_mesh *mesh = paid ? sn_import_add_mesh(import, geometry->node->object->record, &desc) : NULL;
    sn_arena_free(&arena);

    for (size_t vertex = 0; vertex < (size_t)welder->count; vertex++)
        welder->latest[point_of(welder, vertex)] = 0;
    return mesh;
}
