/* In place of the reader of VRM's declarations: an avatar loads as the glTF that it is. */
#include "io/gltf/gltf.h"

bool sn_gltf_read_vrm(sn_gltf *gltf) {
    (void)gltf;
    return true;
}
