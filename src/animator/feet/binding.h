/* Binding feet to a rig: `find` names the nodes, `measure` sizes them up at rest, and `bind` lists them. */
#ifndef SINEW_ANIMATOR_FEET_BINDING_H
#define SINEW_ANIMATOR_FEET_BINDING_H

#include "animator/feet/feet.h"

#include <sinew/humanoid.h>

enum {
    SN_DEEPEST_FOOT = 256 /* in nodes from its root */
};

typedef struct sn_leg_nodes {
    int hip, knee, foot;
} sn_leg_nodes;

typedef struct sn_feet_binding {
    const sinew_rig *rig;
    const sinew_humanoid *humanoid;
    const sinew_feet_desc *desc;
    int root_bone;
    sn_feet *feet;
    sn_leg_nodes legs[SINEW_MAX_LEGS];
    int body;
} sn_feet_binding;

sinew_status sn_feet_find_nodes(sn_feet_binding *b, sinew_error *error);
sinew_status sn_feet_measure(const sn_feet_binding *b, sinew_error *error);
sinew_status sn_feet_bind(sn_modifier *modifier, const sn_modifier_binder *binder, sinew_error *error);

static inline bool sn_role_is_foot(sinew_role role) {
    return role == SINEW_ROLE_LEFT_FOOT || role == SINEW_ROLE_RIGHT_FOOT;
}

static inline bool sn_role_is_hand(sinew_role role) {
    return role == SINEW_ROLE_LEFT_HAND || role == SINEW_ROLE_RIGHT_HAND;
}

#endif
