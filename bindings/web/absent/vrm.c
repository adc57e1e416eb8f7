/* In place of the reader of VRM's declarations: an avatar loads as the glTF that it is. */
#include "io/gltf/gltf.h"

bool sn_gltf_read_vrm(sn_gltf *gltf) {
    const sinew_json *extensions = sinew_json_get(&gltf->document.root, "extensions");
    if (!gltf->import->as_release_1 && (sinew_json_get(extensions, "VRMC_vrm") || sinew_json_get(extensions, "VRM")))
        sn_import_warn(gltf->import, NULL,
                       "for an avatar's springs, expressions and gaze, import everything from 'sinew/full'");
    return true;
}
