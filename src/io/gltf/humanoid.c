#include "io/gltf/humanoid.h"

#include "io/gltf/gltf.h"

#include <math.h>

static const sinew_json *give(sinew_humanoid *map, sinew_role role, const sinew_json *value, int node_count) {
    const double node = sinew_json_number(value, -2);
    const bool none = sn_json_type(value) <= SINEW_JSON_NULL || node == -1;
    if (role == SINEW_ROLE_NONE || (!none && !(node >= 0 && node < node_count && node == floor(node))))
        return role == SINEW_ROLE_NONE ? NULL : value;
    map->nodes[role] = none ? -1 : (int)node;
    map->given[role] = true;
    return NULL;
}

/* VRM 0.x calls the thumb's joints proximal, intermediate and distal, as it does the other fingers'. */
static sinew_role role_of_version_0(const char *name) {
    if (name && strcmp(name, "leftThumbIntermediate") == 0)
        return SINEW_ROLE_LEFT_THUMB_PROXIMAL;
    if (name && strcmp(name, "rightThumbIntermediate") == 0)
        return SINEW_ROLE_RIGHT_THUMB_PROXIMAL;
    const sinew_role role = sinew_role_find(name, NULL);
    return role == SINEW_ROLE_LEFT_THUMB_PROXIMAL || role == SINEW_ROLE_RIGHT_THUMB_PROXIMAL ? role - 1 : role;
}

const sinew_json *sn_vrm_humanoid(const sinew_json *root, int node_count, sinew_humanoid *map) {
    const sinew_json *extensions = sinew_json_get(root, "extensions"), *fault = NULL;
    const sinew_json *vrm = sinew_json_get(extensions, "VRMC_vrm");
    vrm = vrm ? vrm : sinew_json_get(extensions, "VRM");
    vrm = vrm ? vrm : sinew_json_get(extensions, "VRMC_vrm_animation");
    const sinew_json *bones = sinew_json_get(sinew_json_get(vrm, "humanoid"), "humanBones");
    sinew_humanoid_clear(map);
    for (int i = 0; i < sinew_json_count(bones); i++) {
        const sinew_json *bone = sinew_json_at(bones, i);
        const sinew_role role = sn_json_type(bones) == SINEW_JSON_OBJECT
                                    ? sinew_role_find(sinew_json_string(sinew_json_key(bones, i)), NULL)
                                    : role_of_version_0(sinew_json_string(sinew_json_get(bone, "bone")));
        const sinew_json *bad = give(map, role, sinew_json_get(bone, "node"), node_count);
        fault = fault ? fault : bad;
    }
    /* A whole map also says which roles the body lacks. A broken one is only a start for the finder. */
    const bool whole = !fault && sinew_humanoid_require(map, NULL) == SINEW_OK;
    for (int role = 0; role < SINEW_ROLE_COUNT; role++)
        map->given[role] = whole || map->nodes[role] >= 0;
    return fault;
}

bool sn_gltf_read_humanoid(sn_gltf *gltf) {
    sn_import *import = gltf->import;
    const sinew_json *root = &gltf->document.root, *own = sn_gltf_own_extra(root, "humanoid"), *fault = NULL;
    if (sn_json_type(own) == SINEW_JSON_OBJECT) {
        sinew_humanoid_clear(&import->humanoid);
        for (int i = 0; i < sinew_json_count(own); i++) {
            const sinew_role role = sinew_role_find(sinew_json_string(sinew_json_key(own, i)), NULL);
            const sinew_json *bad = give(&import->humanoid, role, sinew_json_at(own, i), import->node_count);
            fault = fault ? fault : bad;
        }
    } else {
        fault = sn_vrm_humanoid(root, import->node_count, &import->humanoid);
    }
    if (fault)
        sn_import_warn(import, fault, "this is no node's index, so its role is left to be found");
    return sn_import_ok(import);
}
