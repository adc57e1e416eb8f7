/* The records of what is drawn. */
#include "motion/cook/cooker.h"

#include <sinew/deform.h>

#include <stdlib.h>

enum {
    LAYERS_A_TARGET = 3
};

const void *sn_cook_describe_skins(sn_cooker *cooker) {
    const int count = cooker->options.skip_meshes ? 0 : sinew_model_skin_count(cooker->model);
    sn_cooked_skin *skins = SN_TAKE(&cooker->scratch, sn_cooked_skin, count);
    for (int i = 0; skins && i < count; i++) {
        const sinew_skin_desc *skin = sinew_skin_data(sinew_model_skin(cooker->model, i));
        skins[i] = (sn_cooked_skin){skin->name,
                                    {(const uint32_t *)skin->nodes, skin->joint_count},
                                    {skin->inverse_binds, 12 * skin->joint_count}};
    }
    const sn_cooked_skins record = {skins, count};
    return count ? SN_COOK_KEEP(cooker, record) : NULL;
}

static bool moves(const float *texel) {
    return texel[0] != 0 || texel[1] != 0 || texel[2] != 0;
}

static sn_cooked_deltas describe_deltas(sn_cooker *cooker, int layer, const float *texels, size_t vertex_count) {
    size_t count = 0;
    for (size_t i = 0; i < vertex_count; i++)
        count += moves(texels + 4 * i);
    /* A delta takes 12 bytes, and its vertex's number about 2. */
    const bool sparse = count < vertex_count - vertex_count / 7;
    count = sparse ? count : vertex_count;
    uint32_t *vertices = sparse ? SN_TAKE(&cooker->scratch, uint32_t, count) : NULL;
    float *deltas = SN_TAKE(&cooker->scratch, float, 3 * count);
    for (size_t i = 0, kept = 0; deltas && i < vertex_count; i++) {
        if (sparse && !moves(texels + 4 * i))
            continue;
        if (vertices)
            vertices[kept] = (uint32_t)i;
        memcpy(deltas + 3 * kept++, texels + 4 * i, 3 * sizeof *deltas);
    }
    return (sn_cooked_deltas){layer, {vertices, (int)count}, {deltas, 3 * (int)count}};
}

static void describe_targets(sn_cooker *cooker, const sinew_mesh *mesh, sn_cooked_mesh *record) {
    const size_t vertex_count = (size_t)record->vertex_count;
    sn_cooked_deltas *layers = SN_TAKE(&cooker->scratch, sn_cooked_deltas, LAYERS_A_TARGET * record->target_count);
    float *texels = SN_TAKE(&cooker->scratch, float, 4 * vertex_count);
    for (int i = 0; layers && texels && i < LAYERS_A_TARGET * record->target_count; i++)
        if (sinew_mesh_target_moves(mesh, i) &&
            sinew_mesh_morph_texture(mesh, i, texels, record->vertex_count, NULL) == SINEW_OK)
            layers[record->layer_count++] = describe_deltas(cooker, i, texels, vertex_count);
    record->layers = layers;
}

static void describe_mesh(sn_cooker *cooker, const sinew_mesh *mesh, sn_cooked_mesh *record) {
    const sinew_mesh_desc *data = sinew_mesh_data(mesh);
    const int count = data->vertex_count;
    *record = (sn_cooked_mesh){.topology = data->topology,
                               .vertex_count = count,
                               .influence_count = data->influence_count,
                               .target_count = data->target_count,
                               .positions = {data->positions, 3 * count},
                               .normals = {data->normals, 3 * count},
                               .tangents = {data->tangents, 4 * count},
                               .texcoords = {{data->texcoords[0], 2 * count}, {data->texcoords[1], 2 * count}},
                               .colors = {data->colors, 4 * count},
                               .weights = {data->weights, data->influence_count * count},
                               .joints = {data->joints, data->influence_count * count},
                               .indices = {data->indices, data->index_count}};
    if (data->target_count)
        describe_targets(cooker, mesh, record);
}

static int compare_meshes(const void *left, const void *right) {
    const sn_cooked_part *a = *(const sn_cooked_part *const *)left;
    const sn_cooked_part *b = *(const sn_cooked_part *const *)right;
    if (a->desc.mesh != b->desc.mesh)
        return (uintptr_t)a->desc.mesh < (uintptr_t)b->desc.mesh ? -1 : 1;
    return a < b ? -1 : a > b;
}

/* Sets each part's `mesh` to the first part that has the same one. */
static void find_first_users(sn_cooker *cooker, sn_cooked_part *parts, int count) {
    sn_cooked_part **sorted = SN_TAKE(&cooker->scratch, sn_cooked_part *, count);
    if (!sorted)
        return;
    for (int i = 0; i < count; i++)
        sorted[i] = &parts[i];
    qsort(sorted, (size_t)count, sizeof(sn_cooked_part *), compare_meshes);
    for (int i = 0; i < count; i++) {
        const bool shared = i && sorted[i]->desc.mesh == sorted[i - 1]->desc.mesh;
        sorted[i]->mesh = shared ? sorted[i - 1]->mesh : (int)(sorted[i] - parts);
    }
}

const void *sn_cook_describe_meshes(sn_cooker *cooker) {
    const sinew_model *model = cooker->model;
    sn_cooked_meshes record = {.materials = sinew_model_material(model, 0),
                               .visibilities = sinew_model_visibility(model, 0),
                               .part_count = sinew_model_part_count(model),
                               .material_count = sinew_model_material_count(model),
                               .visibility_count = sinew_model_visibility_count(model)};
    if (cooker->options.skip_meshes || !(record.part_count || record.material_count || record.visibility_count))
        return NULL;
    sn_cooked_part *parts = SN_TAKE(&cooker->scratch, sn_cooked_part, record.part_count);
    sn_cooked_mesh *meshes = SN_TAKE(&cooker->scratch, sn_cooked_mesh, record.part_count);
    if (!parts || !meshes)
        return NULL;
    for (int i = 0; i < record.part_count; i++)
        parts[i].desc = *sinew_model_part(model, i);
    find_first_users(cooker, parts, record.part_count);
    for (int i = 0; !cooker->scratch.failed && i < record.part_count; i++) {
        const int first = parts[i].mesh;
        if (first == i)
            describe_mesh(cooker, parts[i].desc.mesh, &meshes[record.mesh_count++]);
        parts[i].mesh = first == i ? record.mesh_count - 1 : parts[first].mesh;
    }
    record.parts = parts;
    record.meshes = meshes;
    return SN_COOK_KEEP(cooker, record);
}

const void *sn_cook_describe_images(sn_cooker *cooker) {
    const sn_cooked_images record = {sinew_model_image(cooker->model, 0), sinew_model_image_count(cooker->model)};
    return record.count && !cooker->options.skip_meshes ? SN_COOK_KEEP(cooker, record) : NULL;
}
