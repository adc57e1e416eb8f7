#include "asset/mesh.h"

#include "base/error.h"

#include <float.h>

static sinew_status check_counts(const sinew_mesh_desc *desc, sinew_error *error) {
    if ((unsigned)desc->topology > SINEW_TOPOLOGY_LINE_LOOP)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "%d is not a topology", (int)desc->topology);
    SN_TRY(sn_check_allocator(&desc->allocator, error));
    SN_TRY(sn_check_array("positions", desc->positions, desc->vertex_count, error));
    SN_TRY(sn_check_array("indices", desc->indices, desc->index_count, error));
    SN_TRY(sn_check_array("targets", desc->targets, desc->target_count, error));
    SN_TRY(sn_check_array("joints a vertex", desc->joints, desc->influence_count, error));
    SN_TRY(sn_check_array("weights a vertex", desc->weights, desc->influence_count, error));
    if ((int64_t)desc->vertex_count * SN_MAX(desc->influence_count, 4) > INT32_MAX / 2)
        return sn_fail(error, SINEW_ERROR_LIMIT,
                       "%d vertices with %d influences are too many: the limits are 2^28 vertices and 2^30 weights",
                       desc->vertex_count, desc->influence_count);
    return SINEW_OK;
}

static sinew_status copy_indices(sinew_mesh *mesh, const sinew_mesh_desc *desc, sinew_error *error) {
    for (int i = 0; i < desc->index_count; i++)
        if (desc->indices[i] >= (uint32_t)desc->vertex_count)
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "indices[%d] is %lu, but the mesh has %d vertices", i,
                           (unsigned long)desc->indices[i], desc->vertex_count);
    mesh->data.indices = sn_arena_copy(&mesh->asset.arena, desc->index_count ? desc->indices : NULL,
                                       (size_t)desc->index_count, sizeof *desc->indices);
    return SINEW_OK;
}

/* Replaces each of the caller's arrays in the mesh's data with a copy. */
static sinew_status copy_attributes(sinew_mesh *mesh, sinew_error *error) {
    sinew_mesh_desc *data = &mesh->data;
    const struct {
        const char *name;
        const float **values;
        size_t width;
    } attributes[] = {{"positions", &data->positions, 3},       {"normals", &data->normals, 3},
                      {"tangents", &data->tangents, 4},         {"texcoords[0]", &data->texcoords[0], 2},
                      {"texcoords[1]", &data->texcoords[1], 2}, {"colors", &data->colors, 4}};
    for (int i = 0; i < SN_COUNT_OF(attributes); i++) {
        const float *values = *attributes[i].values;
        const size_t count = values ? (size_t)data->vertex_count * attributes[i].width : 0;
        SN_TRY(sn_check_floats(attributes[i].name, values, count, error));
        *attributes[i].values = sn_arena_copy(&mesh->asset.arena, values, count, sizeof *values);
    }
    return mesh->asset.arena.failed ? sn_fail_memory(error) : SINEW_OK;
}

static const sn_block *pack_attribute(sinew_mesh *mesh, const float *values, size_t width) {
    sn_block *blocks = values ? SN_TAKE(&mesh->asset.arena, sn_block, mesh->block_count) : NULL;
    for (size_t i = 0; blocks && i < (size_t)mesh->block_count; i++)
        sn_block_fill(&blocks[i], values + i * SN_BLOCK * width, width, sn_block_vertex_count(mesh, i));
    return blocks;
}

static void pack_vertices(sinew_mesh *mesh) {
    const sinew_mesh_desc *data = &mesh->data;
    mesh->blocks[SN_POSITION] = pack_attribute(mesh, data->positions, 3);
    mesh->blocks[SN_NORMAL] = pack_attribute(mesh, data->normals, 3);
    mesh->blocks[SN_TANGENT] = pack_attribute(mesh, data->tangents, 4);
    sn_lanes *handedness = data->tangents ? SN_TAKE(&mesh->asset.arena, sn_lanes, mesh->block_count) : NULL;
    for (size_t i = 0; handedness && i < (size_t)data->vertex_count; i++)
        handedness[i / SN_BLOCK].lane[i % SN_BLOCK] = data->tangents[4 * i + 3];
    mesh->handedness = handedness;
}

sn_extent sn_extent_empty(void) {
    return (sn_extent){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

void sn_region_include(sn_region *region, const sinew_mesh *mesh, const sn_extent *reach, size_t vertex) {
    const float *position = mesh->data.positions + 3 * vertex;
    sn_extent_include(&region->box, position, position);
    if (reach)
        sn_extent_include(&region->reach, reach[vertex].low, reach[vertex].high);
}

static sinew_status build(sinew_mesh *mesh, const sinew_mesh_desc *desc, sn_extent *reach, sinew_error *error) {
    mesh->data = *desc;
    mesh->data.targets = NULL;
    mesh->block_count = (desc->vertex_count + SN_BLOCK - 1) / SN_BLOCK;
    SN_TRY(copy_indices(mesh, desc, error));
    SN_TRY(copy_attributes(mesh, error));
    pack_vertices(mesh);
    SN_TRY(sn_mesh_pack_targets(mesh, desc->targets, reach, error));
    SN_TRY(sn_mesh_pack_skinning(mesh, desc, reach, error));
    mesh->region.box = sn_extent_empty();
    for (size_t i = 0; i < (size_t)desc->vertex_count; i++)
        sn_region_include(&mesh->region, mesh, reach, i);
    return mesh->asset.arena.failed ? sn_fail_memory(error) : SINEW_OK;
}

sinew_status sinew_mesh_create(const sinew_mesh_desc *desc, sinew_mesh **mesh, sinew_error *error) {
    if (!desc || !mesh)
        return sn_fail_null(error, desc ? "mesh" : "desc");
    sinew_mesh_desc given;
    SN_TRY(SN_READ_OPTIONS(&given, desc, error));
    SN_TRY(check_counts(&given, error));

    sinew_mesh *built = sn_asset_create(&given.allocator, sizeof *built);
    const bool morphed = given.target_count > 0;
    sn_extent *reach = morphed ? sn_allocate(&given.allocator, (size_t)given.vertex_count, sizeof *reach) : NULL;
    const sinew_status status =
        built && (reach || !morphed) ? build(built, &given, reach, error) : sn_fail_memory(error);
    sn_free(&given.allocator, reach);
    if (status == SINEW_OK)
        *mesh = built;
    else
        sinew_mesh_release(built);
    return status;
}

sinew_mesh *sinew_mesh_retain(const sinew_mesh *mesh) {
    return sn_asset_retain(mesh);
}

void sinew_mesh_release(const sinew_mesh *mesh) {
    if (sn_asset_drop(mesh))
        sn_asset_free(mesh);
}

const sinew_mesh_desc *sinew_mesh_data(const sinew_mesh *mesh) {
    return mesh ? &mesh->data : NULL;
}

bool sinew_mesh_target_moves(const sinew_mesh *mesh, int layer) {
    return mesh && layer >= 0 && layer / SN_ATTRIBUTES < mesh->data.target_count &&
           mesh->targets[layer / SN_ATTRIBUTES].deltas[layer % SN_ATTRIBUTES].spans;
}
