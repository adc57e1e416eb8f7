/* Meshes as nodes see them: their morph targets, and their primitives as the model's parts. */
#include "io/gltf/gltf.h"

#include <limits.h>

enum {
    BYTES_A_PART = 128 /* the model's own copy */
};

const float *sn_gltf_rest_weights(sn_gltf *gltf, const sinew_json *object, int count, const float *fallback) {
    const sinew_json *json = SN_FIELD(gltf, object, "weights", ARRAY);
    if (!sinew_json_count(json))
        return fallback;
    if (sinew_json_count(json) != count)
        sn_import_warn(gltf->import, json,
                       "there are %d weights for %d morph targets; extra ones are ignored, and missing ones are 0",
                       sinew_json_count(json), count);
    float *weights = SN_IMPORT_TAKE(gltf->import, json, float, count);
    for (int i = 0; weights && i < count; i++)
        weights[i] = sn_gltf_float(gltf, sinew_json_at(json, i), 0);
    return weights;
}

static const sinew_json *target_names_in(const sinew_json *object) {
    const sinew_json *names = sn_json_get(sn_json_get(object, "extras"), "targetNames");
    return sn_json_type(names) == SINEW_JSON_ARRAY ? names : NULL;
}

static void read_morphs(sn_gltf *gltf, const sinew_json *json, sn_gltf_mesh *mesh) {
    mesh->list = sn_gltf_list_of(gltf, json, "primitives");
    const sinew_json *names = target_names_in(json);
    for (int i = 0; i < mesh->list.count; i++) {
        const sinew_json *primitive = &mesh->list.items[i];
        const int count = sinew_json_count(SN_FIELD(gltf, primitive, "targets", ARRAY));
        if (i > 0 && count != mesh->target_count)
            sn_import_warn(gltf->import, primitive,
                           "it has %d morph targets and an earlier primitive %d; the missing ones change nothing",
                           count, mesh->target_count);
        mesh->target_count = SN_MAX(mesh->target_count, count);
        /* VRM exporters put the names on the primitives. */
        names = names ? names : target_names_in(primitive);
    }
    mesh->weights = sn_gltf_rest_weights(gltf, json, mesh->target_count, NULL);
    mesh->target_names = names ? SN_IMPORT_TAKE(gltf->import, names, const char *, mesh->target_count) : NULL;
    for (int i = 0; mesh->target_names && i < mesh->target_count; i++) {
        const char *name = sinew_json_string(sinew_json_at(names, i));
        mesh->target_names[i] = name && *name ? name : NULL;
        mesh->name_bytes += name ? strlen(name) : 0;
    }
}

bool sn_gltf_read_morphs(sn_gltf *gltf) {
    gltf->meshes = SN_IMPORT_TAKE(gltf->import, NULL, sn_gltf_mesh, gltf->lists.meshes.count);
    for (int i = 0; i < gltf->lists.meshes.count && sn_import_ok(gltf->import); i++)
        read_morphs(gltf, &gltf->lists.meshes.items[i], &gltf->meshes[i]);
    return sn_import_ok(gltf->import);
}

static bool build_mesh(sn_gltf *gltf, sn_gltf_mesh *mesh) {
    mesh->primitives = SN_IMPORT_TAKE(gltf->import, NULL, sn_gltf_primitive, mesh->list.count);
    for (int i = 0; i < mesh->list.count && sn_import_ok(gltf->import); i++)
        sn_gltf_build_primitive(gltf, &mesh->list.items[i], &mesh->primitives[i]);
    return sn_import_ok(gltf->import);
}

/* The skin that moves a primitive on a node, or -1. */
static int skin_of(sn_gltf *gltf, int node, const sinew_json *json, const sn_gltf_primitive *primitive) {
    const int skin = gltf->nodes[node].skin;
    if (skin < 0)
        return -1;
    if (!primitive->joints_named) {
        sn_import_warn(gltf->import, json, "nodes[%d] has a skin, but this has no JOINTS_0: it %s", node,
                       "follows the node instead");
        return -1;
    }
    const int count = gltf->import->skins[skin].joint_count;
    if (primitive->joints_weighted > (uint64_t)count)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, json,
                       "its JOINTS give weight to joint %llu, but skins[%d] has only %d",
                       (unsigned long long)primitive->joints_weighted - 1, skin, count);
    else if (primitive->joints_named > (uint64_t)count)
        sn_import_warn(gltf->import, json,
                       "its JOINTS name joint %llu, which skins[%d] lacks; it has no weight, and is ignored",
                       (unsigned long long)primitive->joints_named - 1, skin);
    return skin;
}

static void add_parts(sn_gltf *gltf, int node, sn_gltf_mesh *mesh, sinew_part *parts) {
    if (!mesh->primitives && !build_mesh(gltf, mesh))
        return;
    for (int i = 0; i < mesh->list.count; i++) {
        const sn_gltf_primitive *primitive = &mesh->primitives[i];
        if (primitive->mesh)
            parts[gltf->import->model.part_count++] =
                (sinew_part){.size = sizeof *parts,
                             .node = node,
                             .primitive = i,
                             .mesh = primitive->mesh,
                             .skin = skin_of(gltf, node, &mesh->list.items[i], primitive),
                             .material = primitive->material,
                             .hidden = !gltf->nodes[node].in_scene};
    }
}

bool sn_gltf_build_parts(sn_gltf *gltf) {
    uint64_t count = 0;
    for (int i = 0; i < gltf->lists.nodes.count; i++)
        count += gltf->nodes[i].mesh < 0 ? 0 : (uint64_t)gltf->meshes[gltf->nodes[i].mesh].list.count;
    const sinew_json *json = sn_json_get(&gltf->document.root, "nodes");
    if (count > INT_MAX)
        sn_import_stop(gltf->import, SINEW_ERROR_LIMIT, json, "they have more than %d primitives together", INT_MAX);
    sn_import_spend(gltf->import, json, count, BYTES_A_PART);
    sinew_part *parts = SN_IMPORT_TAKE(gltf->import, json, sinew_part, count);
    gltf->import->model.parts = parts;
    for (int i = 0; parts && i < gltf->lists.nodes.count && sn_import_ok(gltf->import); i++)
        if (gltf->nodes[i].mesh >= 0)
            add_parts(gltf, i, &gltf->meshes[gltf->nodes[i].mesh], parts);
    return sn_import_ok(gltf->import);
}
