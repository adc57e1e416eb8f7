/* The part of humanoid maps that the runtime needs: the roles' names, and the paths that stand for them. */
#ifndef SINEW_ASSET_ROLES_H
#define SINEW_ASSET_ROLES_H

#include "asset/rig.h"

#include <sinew/humanoid.h>

enum {
    SN_ROLES_PER_SIDE = SINEW_ROLE_RIGHT_EYE - SINEW_ROLE_LEFT_EYE
};

/* A role of the left side, moved to side 0 (left) or 1 (right). */
static inline sinew_role sn_role_on(int left_role, int side) {
    return (sinew_role)(left_role + side * SN_ROLES_PER_SIDE);
}

/* The node of a path such as "@head". It is -1, with an error, if there is no such role or the rig lacks it. */
int sn_role_node(const sinew_rig *rig, const char *path, sinew_error *error);

/* Whether `above`, which may be -1, is one of a node's ancestors. */
static inline bool sn_is_above(const sinew_rig *rig, int above, int node) {
    while (above >= 0 && node >= 0) {
        node = rig->nodes[node].parent;
        if (node == above)
            return true;
    }
    return false;
}

#endif
