/* In place of the humanoid finder and of asset/roles.c: no rig has a map, and a path that names a role says why. */
#include "asset/match.h"
#include "asset/roles.h"
#include "base/error.h"
#include "io/gltf/gltf.h"
#include "io/import/front.h"

#include <string.h>

bool sn_import_find_humanoid(sn_import *import) {
    (void)import;
    return true;
}

bool sn_gltf_read_humanoid(sn_gltf *gltf) {
    (void)gltf;
    return true;
}

const char *sn_compare_bodies(const sinew_clip *clip, const sn_matches *matches, sinew_role *role) {
    (void)clip, (void)matches, (void)role;
    return NULL;
}

const sinew_humanoid *sinew_rig_humanoid(const sinew_rig *rig) {
    static sinew_humanoid no_roles;
    (void)rig;
    memset(no_roles.nodes, -1, sizeof no_roles.nodes);
    return &no_roles;
}

sinew_role sinew_role_find(const char *name, sinew_error *error) {
    sn_error_set(error, SINEW_ERROR_NOT_FOUND,
                 "no node matches \"@%.200s\"; for humanoid roles, import everything from 'sinew/full'", name);
    return SINEW_ROLE_NONE;
}

int sn_role_node(const sinew_rig *rig, const char *path, sinew_error *error) {
    (void)rig;
    sinew_role_find(path + 1, error);
    return -1;
}

/* Only code that has found a role calls this. */
const char *sinew_role_name(sinew_role role) {
    (void)role;
    __builtin_trap();
}
