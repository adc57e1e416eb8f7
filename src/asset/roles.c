#include "asset/roles.h"

#include "asset/rig.h"
#include "base/error.h"

#include <string.h>

#define FINGER(name) name "Proximal", name "Intermediate", name "Distal"
#define SIDE(side)                                                                                            \
    side "Eye", side "UpperLeg", side "LowerLeg", side "Foot", side "Toes", side "Shoulder", side "UpperArm", \
        side "LowerArm", side "Hand", side "ThumbMetacarpal", side "ThumbProximal", side "ThumbDistal",       \
        FINGER(side "Index"), FINGER(side "Middle"), FINGER(side "Ring"), FINGER(side "Little")

static const char *const names[SINEW_ROLE_COUNT] = {"hips", "spine", "chest",      "upperChest", "neck",
                                                    "head", "jaw",   SIDE("left"), SIDE("right")};

#define NONE_5 -1, -1, -1, -1, -1
static const sinew_humanoid no_roles = {
    .nodes = {NONE_5, NONE_5, NONE_5, NONE_5, NONE_5, NONE_5, NONE_5, NONE_5, NONE_5, NONE_5, NONE_5}};

const char *sinew_role_name(sinew_role role) {
    return role >= 0 && role < SINEW_ROLE_COUNT ? names[role] : NULL;
}

sinew_role sinew_role_find(const char *name, sinew_error *error) {
    for (int role = 0; name && role < SINEW_ROLE_COUNT; role++)
        if (strcmp(name, names[role]) == 0)
            return (sinew_role)role;
    sn_fail_name("role", name, names, SINEW_ROLE_COUNT, error);
    return SINEW_ROLE_NONE;
}

const sinew_humanoid *sinew_rig_humanoid(const sinew_rig *rig) {
    return rig && rig->humanoid ? rig->humanoid : &no_roles;
}

int sn_role_node(const sinew_rig *rig, const char *path, sinew_error *error) {
    const sinew_role role = sinew_role_find(path + 1, error);
    if (role == SINEW_ROLE_NONE)
        return -1;
    const sinew_humanoid *map = sinew_rig_humanoid(rig);
    if (map->nodes[role] < 0)
        sn_error_set(error, SINEW_ERROR_NOT_FOUND, "no node has the role \"%s\"%s%s", names[role],
                     !rig->humanoid   ? ": the rig was given no humanoid map"
                     : map->reason[0] ? ", as the rig is no humanoid: "
                                      : " in this rig's humanoid map",
                     map->reason);
    return map->nodes[role];
}
