/* The properties that a VRM's face adds to its rig. */
#include "io/gltf/vrm.h"

#include <stdio.h>

int sn_vrm_property(sn_vrm *vrm, const sinew_json *where, sinew_property_desc desc) {
    sn_import *import = vrm->import;
    if (!sn_import_ok(import))
        return -1;
    const int known = sn_names_find(&import->property_names, desc.name);
    if (known >= 0 && import->properties[known].width != desc.width) {
        sn_import_warn(import, where, "the property \"%.250s\" has another width than this needs", desc.name);
        return -1;
    }
    if (known >= 0)
        return known;
    desc.size = sizeof desc;
    desc.name = sn_arena_string(&import->arena, desc.name);
    return sn_import_check_arena(import) ? sn_import_add_property(import, where, &desc) : -1;
}

int sn_vrm_expression_property(sn_vrm *vrm, const sinew_json *where, const char *name) {
    char full[sizeof SINEW_EXPRESSION_PREFIX + SINEW_MAX_EXPRESSION_NAME];
    if ((size_t)snprintf(full, sizeof full, SINEW_EXPRESSION_PREFIX "%s", name) < sizeof full)
        return sn_vrm_property(vrm, where, (sinew_property_desc){.name = full, .width = 1});
    sn_import_warn(vrm->import, where, "its name is over %d bytes long, so it is left out", SINEW_MAX_EXPRESSION_NAME);
    return -1;
}

int sn_vrm_gaze_property(sn_vrm *vrm, const sinew_json *where) {
    return sn_vrm_property(vrm, where, (sinew_property_desc){.name = SINEW_GAZE_PROPERTY, .width = 2});
}
