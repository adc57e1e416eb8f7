/* What is drawn: skins, meshes, materials and images. */
#include "asset/mesh.h"
#include "base/budget.h"
#include "cooked/reader.h"

/* What the built assets take for each, at most. */
enum {
    BYTES_AN_ASSET = 2048,
    BYTES_A_FLOAT = 10, /* a mesh keeps its vertices both for uploading and for deforming */
    BYTES_A_DELTA = 15,
    BYTES_A_JOINT = 96,
    BYTES_AN_INFLUENCE = 60 /* when no two neighbouring vertices share a joint */
};

static sinew_status open_skin(sn_opener *opener, const sn_cooked_skin *stored, sinew_skin **skin) {
    SN_TRY(
        sn_cooked_check_count(opener, "inverse binds", stored->inverse_binds.count, 12 * (int64_t)stored->nodes.count));
    const sinew_skin_desc desc = {sizeof desc, stored->name, stored->nodes.count, (const int *)stored->nodes.items,
                                  stored->inverse_binds.items};
    return sinew_skin_create(opener->model.rig, &desc, skin, opener->error);
}

sinew_status sn_cooked_open_skins(sn_opener *opener) {
    sn_cooked_skins stored;
    sinew_skin **skins;
    SN_TRY(sn_cooked_read_section(opener, SN_SECTION_SKINS, &stored));
    SN_TRY(sn_cooked_spend(opener, (uint64_t)stored.count, BYTES_AN_ASSET));
    SN_TRY(sn_cooked_take(opener, &opener->scratch, (uint64_t)stored.count, sizeof(sinew_skin *), &skins));
    opener->model.skins = (const sinew_skin *const *)skins;
    for (int i = 0; i < stored.count; i++, opener->model.skin_count++)
        SN_TRY_AT(open_skin(opener, &stored.skins[i], &skins[i]), opener->error, "skin %d", i);
    return SINEW_OK;
}

static sinew_status check_counts(sn_opener *opener, const sn_cooked_mesh *mesh) {
    const struct {
        const char *name;
        const sn_floats *values;
        int64_t width;
    } optional[] = {{"normals", &mesh->normals, 3},
                    {"tangents", &mesh->tangents, 4},
                    {"texture coordinates", &mesh->texcoords[0], 2},
                    {"texture coordinates", &mesh->texcoords[1], 2},
                    {"colours", &mesh->colors, 4}};
    const int64_t vertices = mesh->vertex_count;
    SN_TRY(sn_cooked_check_count(opener, "positions", mesh->positions.count, 3 * vertices));
    for (int i = 0; i < SN_COUNT_OF(optional); i++)
        if (optional[i].values->items)
            SN_TRY(sn_cooked_check_count(opener, optional[i].name, optional[i].values->count,
                                         optional[i].width * vertices));
    SN_TRY(sn_cooked_check_count(opener, "joints", mesh->joints.count, mesh->influence_count * vertices));
    SN_TRY(sn_cooked_check_count(opener, "weights", mesh->weights.count, mesh->joints.count));
    return sn_check_not_negative("the number of morph targets", mesh->target_count, opener->error);
}

static sinew_status pay_for_mesh(sn_opener *opener, const sn_cooked_mesh *mesh) {
    const int64_t floats = (int64_t)mesh->positions.count + mesh->normals.count + mesh->tangents.count +
                           mesh->texcoords[0].count + mesh->texcoords[1].count + mesh->colors.count;
    uint32_t last_joint = 0;
    for (int i = 0; i < mesh->joints.count; i++)
        last_joint = SN_MAX(last_joint, mesh->joints.items[i]);
    SN_TRY(sn_cooked_spend(opener, (uint64_t)floats, BYTES_A_FLOAT));
    SN_TRY(sn_cooked_spend(opener, (uint64_t)mesh->layer_count * (uint64_t)mesh->vertex_count, BYTES_A_DELTA));
    SN_TRY(sn_cooked_spend(opener, SN_MIN(last_joint, (uint32_t)mesh->joints.count), BYTES_A_JOINT));
    return sn_cooked_spend(opener, (uint64_t)mesh->joints.count, BYTES_AN_INFLUENCE);
}

/* Gives `*deltas` an entry for every vertex. */
static sinew_status spread_deltas(sn_opener *opener, const sn_cooked_deltas *stored, int vertex_count, sn_arena *arena,
                                  const float **deltas) {
    const sn_wholes *moved = &stored->vertices;
    SN_TRY(sn_cooked_check_count(opener, "deltas", stored->deltas.count,
                                 3 * (int64_t)(moved->items ? moved->count : vertex_count)));
    *deltas = stored->deltas.items;
    if (!moved->items)
        return SINEW_OK;
    float *all = sn_arena_take(arena, (size_t)vertex_count, 3 * sizeof *all);
    if (!all)
        return sn_fail_memory(opener->error);
    for (size_t i = 0; i < (size_t)moved->count; i++) {
        SN_TRY(sn_check_index("vertex", (int)moved->items[i], vertex_count, opener->error));
        memcpy(all + 3 * (size_t)moved->items[i], stored->deltas.items + 3 * i, 3 * sizeof *all);
    }
    *deltas = all;
    return SINEW_OK;
}

static sinew_status describe_targets(sn_opener *opener, const sn_cooked_mesh *mesh, sn_arena *arena,
                                     const sinew_target_desc **described) {
    /* The nodes' targets have bytes in the file, so this keeps a small file from asking for much. */
    if (mesh->target_count > sinew_rig_value_count(opener->model.rig))
        return sn_fail_data(opener, "it has more morph targets than the rig");
    sinew_target_desc *targets;
    SN_TRY(sn_cooked_spend(opener, (uint64_t)mesh->target_count, sizeof(sn_target)));
    SN_TRY(sn_cooked_take(opener, arena, (uint64_t)mesh->target_count, sizeof *targets, &targets));
    for (int i = 0; i < mesh->target_count; i++)
        targets[i].size = sizeof *targets;
    for (int i = 0; i < mesh->layer_count; i++) {
        const int layer = mesh->layers[i].layer;
        SN_TRY(sn_check_index("morph layer", layer, SN_ATTRIBUTES * mesh->target_count, opener->error));
        sinew_target_desc *target = &targets[layer / SN_ATTRIBUTES];
        const float **const slots[SN_ATTRIBUTES] = {&target->positions, &target->normals, &target->tangents};
        SN_TRY_AT(spread_deltas(opener, &mesh->layers[i], mesh->vertex_count, arena, slots[layer % SN_ATTRIBUTES]),
                  opener->error, "morph layer %d", layer);
    }
    *described = targets;
    return SINEW_OK;
}

static sinew_status open_mesh(sn_opener *opener, const sn_cooked_mesh *stored, sinew_mesh **mesh) {
    SN_TRY(check_counts(opener, stored));
    SN_TRY(pay_for_mesh(opener, stored));
    sinew_mesh_desc desc = {.size = sizeof desc,
                            .topology = stored->topology,
                            .vertex_count = stored->vertex_count,
                            .positions = stored->positions.items,
                            .normals = stored->normals.items,
                            .tangents = stored->tangents.items,
                            .texcoords = {stored->texcoords[0].items, stored->texcoords[1].items},
                            .colors = stored->colors.items,
                            .influence_count = stored->influence_count,
                            .joints = stored->joints.items,
                            .weights = stored->weights.items,
                            .index_count = stored->indices.count,
                            .indices = stored->indices.items,
                            .target_count = stored->target_count,
                            .allocator = opener->options.allocator};
    sn_arena arena = sn_arena_make(&desc.allocator);
    sinew_status status = describe_targets(opener, stored, &arena, &desc.targets);
    if (status == SINEW_OK)
        status = sinew_mesh_create(&desc, mesh, opener->error);
    sn_arena_free(&arena);
    return status;
}

static sinew_status describe_parts(sn_opener *opener, const sn_cooked_meshes *stored) {
    sinew_part *parts;
    SN_TRY(sn_cooked_take(opener, &opener->scratch, (uint64_t)stored->part_count, sizeof *parts, &parts));
    for (int i = 0; i < stored->part_count; i++) {
        const sn_cooked_part *part = &stored->parts[i];
        SN_TRY_AT(sn_check_index("mesh", part->mesh, stored->mesh_count, opener->error), opener->error, "part %d", i);
        parts[i] = part->desc;
        parts[i].mesh = opener->meshes[part->mesh];
    }
    opener->model.parts = parts;
    opener->model.part_count = stored->part_count;
    return SINEW_OK;
}

sinew_status sn_cooked_open_meshes(sn_opener *opener) {
    sn_cooked_meshes stored;
    SN_TRY(sn_cooked_read_section(opener, SN_SECTION_MESHES, &stored));
    SN_TRY(sn_cooked_spend(opener, (uint64_t)stored.mesh_count, BYTES_AN_ASSET));
    SN_TRY(
        sn_cooked_take(opener, &opener->scratch, (uint64_t)stored.mesh_count, sizeof(sinew_mesh *), &opener->meshes));
    for (int i = 0; i < stored.mesh_count; i++, opener->mesh_count++)
        SN_TRY_AT(open_mesh(opener, &stored.meshes[i], &opener->meshes[i]), opener->error, "mesh %d", i);
    sinew_material *materials = (sinew_material *)stored.materials; /* in the scratch memory */
    for (int i = 0; opener->options.skip_images && i < stored.material_count; i++)
        materials[i].base_color_texture = materials[i].emissive_texture = NULL;
    opener->model.materials = materials;
    opener->model.material_count = stored.material_count;
    opener->model.visibilities = stored.visibilities;
    opener->model.visibility_count = stored.visibility_count;
    return describe_parts(opener, &stored);
}

sinew_status sn_cooked_open_images(sn_opener *opener) {
    sn_cooked_images stored;
    SN_TRY(sn_cooked_read_section(opener, SN_SECTION_IMAGES, &stored));
    for (int i = 0; i < stored.count; i++) {
        if (stored.images[i].byte_count > opener->limits.image_bytes)
            return sn_fail_past_limit("an image", &opener->limits, SN_LIMIT_IMAGE, opener->error);
        SN_TRY(sn_cooked_spend(opener, opener->options.copy ? stored.images[i].byte_count : 0, 1));
    }
    opener->model.images = stored.images;
    opener->model.image_count = stored.count;
    return SINEW_OK;
}
