/* In place of the reader of glTF's materials and images. The core tells only their indices, so blank ones serve. */
#include "io/gltf/gltf.h"

bool sn_gltf_read_materials(sn_gltf *gltf) {
    const int count = gltf->lists.materials.count;
    sinew_material *materials = SN_IMPORT_TAKE(gltf->import, NULL, sinew_material, count);
    for (int i = 0; materials && i < count; i++)
        materials[i].size = sizeof *materials;
    gltf->import->model.materials = materials;
    gltf->import->model.material_count = count;
    return sn_import_ok(gltf->import);
}

/* Only unpacking calls this, which no module does. */
bool sn_gltf_image_bytes(sn_gltf *gltf, int image, sn_bytes *bytes) {
    (void)gltf, (void)image, (void)bytes;
    __builtin_trap();
}
