/* KHR_draco_mesh_compression. Counts come from the decoded mesh, as exporters get the accessors' wrong. */
#include "io/gltf/primitive.h"

#ifdef SN_HAVE_DRACO

#include "io/gltf/draco_bridge.h"

#include <limits.h>

enum {
    BYTES_AN_ELEMENT = 128 /* what the decoder takes for a point or a face */
};

static void redirect(sn_accessor *accessor, const void *data, uint32_t count, unsigned component) {
    accessor->decoded = data;
    accessor->count = (int)count;
    accessor->component = (uint16_t)component;
    accessor->run = (sn_run){.view = -1, .stride = accessor->width * sn_component_size(component)};
    accessor->sparse = NULL;
}

static void copy_attribute(sn_gltf *gltf, const sinew_json *json, const sn_draco *mesh, uint32_t points,
                           sn_accessor *accessor, sn_arena *scratch) {
    const uint64_t id = sn_gltf_size(gltf, json);
    const sn_draco_format format = sn_draco_attribute_format(mesh, (uint32_t)id);
    if (id > UINT32_MAX || !format.component || format.width != accessor->width)
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, json,
                       "the Draco data has no such attribute of the accessor's type");
    const size_t size = format.width * sn_component_size(format.component);
    unsigned char *data = sn_import_take(gltf->import, scratch, json, points, size);
    if (data && !sn_draco_copy_attribute(mesh, (uint32_t)id, size, data))
        sn_import_stop(gltf->import, SINEW_ERROR_DATA, json, "the Draco data lacks values for this attribute");
    redirect(accessor, data, points, format.component);
}

static void copy_mesh(sn_gltf *gltf, const sinew_json *extension, const sn_draco *mesh, sn_draco_counts counts,
                      sn_gltf_vertices *vertices) {
    if (counts.points > INT_MAX || counts.faces > INT_MAX / 3)
        sn_import_stop(gltf->import, SINEW_ERROR_LIMIT, extension, "it has more than %d vertices or indices", INT_MAX);
    const sinew_json *ids = SN_REQUIRED(gltf, extension, "attributes", OBJECT);
    for (int i = 0; i < sinew_json_count(ids) && sn_import_ok(gltf->import); i++) {
        sn_accessor *accessor = sn_gltf_attribute(vertices, sinew_json_key(ids, i)->text);
        if (accessor && accessor->json)
            copy_attribute(gltf, sinew_json_at(ids, i), mesh, counts.points, accessor, &vertices->scratch);
    }
    uint32_t *indices = sn_import_take(gltf->import, &vertices->scratch, extension, counts.faces, 3 * sizeof *indices);
    if (!indices)
        return;
    sn_draco_copy_faces(mesh, indices);
    vertices->indices = (sn_accessor){.json = extension, .width = 1};
    redirect(&vertices->indices, indices, 3 * counts.faces, SN_UNSIGNED_INT);
}

bool sn_gltf_decode_draco(sn_gltf *gltf, const sinew_json *extension, sn_gltf_vertices *vertices) {
    const int view = sn_gltf_index(gltf, SN_REQUIRED(gltf, extension, "bufferView", NUMBER), &gltf->lists.views);
    const unsigned char *data = view < 0 ? NULL : sn_gltf_view_data(gltf, view);
    const size_t size = data ? gltf->views[view].size : 0;
    sn_draco_counts counts = {0};
    sn_draco *mesh = NULL;
    if (sn_import_spend(gltf->import, extension, size, 1) &&
        sn_import_adopt(gltf->import, extension, sn_draco_measure(data, size, &counts, &gltf->import->failure)) &&
        sn_import_spend(gltf->import, extension, (uint64_t)counts.points + counts.faces, BYTES_AN_ELEMENT) &&
        sn_import_adopt(gltf->import, extension, sn_draco_decode(data, size, &mesh, &counts, &gltf->import->failure)))
        copy_mesh(gltf, extension, mesh, counts, vertices);
    sn_draco_free(mesh);
    return sn_import_ok(gltf->import);
}

#else

bool sn_gltf_decode_draco(sn_gltf *gltf, const sinew_json *extension, sn_gltf_vertices *vertices) {
    /* A file may carry the same vertices uncompressed. */
    if (vertices->attributes[SN_POSITION].run.view < 0)
        sn_import_stop(gltf->import, SINEW_ERROR_UNSUPPORTED, extension, SN_WITHOUT_DRACO);
    return sn_import_ok(gltf->import);
}

#endif
