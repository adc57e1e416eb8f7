/* Finding the legs and the body in a rig. */
#include "animator/feet/binding.h"
#include "asset/path.h"
#include "asset/roles.h"

static const char *name_of(const sn_feet_binding *b, int node) {
    return b->rig->nodes[node].name;
}

static bool is_or_is_above(const sinew_rig *rig, int above, int node) {
    return above == node || sn_is_above(rig, above, node);
}

/* The joint that a named one, or else the role or the node above `below`, stands for. */
static sinew_status find_joint(const sn_feet_binding *b, const char *path, int below, bool by_role, int *node,
                               sinew_error *error) {
    if (path)
        return sn_path_require(b->rig, path, b->root_bone, node, error);
    const sinew_role role = by_role ? sinew_role_parent(sinew_humanoid_role(b->humanoid, below)) : SINEW_ROLE_NONE;
    *node = role != SINEW_ROLE_NONE && b->humanoid->nodes[role] >= 0 ? b->humanoid->nodes[role]
                                                                     : b->rig->nodes[below].parent;
    return *node >= 0 ? SINEW_OK
                      : sn_fail(error, SINEW_ERROR_DATA, "\"%s\" has no parent to be the next joint up its leg",
                                name_of(b, below));
}

static sinew_status find_leg(const sn_feet_binding *b, const sinew_leg_desc *desc, sn_leg_nodes *leg,
                             sinew_error *error) {
    SN_TRY(sn_path_require(b->rig, desc->foot, b->root_bone, &leg->foot, error));
    const sinew_role role = sinew_humanoid_role(b->humanoid, leg->foot);
    const bool by_role = sn_role_is_foot(role) || sn_role_is_hand(role);
    SN_TRY(find_joint(b, desc->knee, leg->foot, by_role, &leg->knee, error));
    SN_TRY(find_joint(b, desc->hip, leg->knee, by_role, &leg->hip, error));
    if (!sn_is_above(b->rig, leg->hip, leg->knee))
        return sn_fail(error, SINEW_ERROR_DATA, "the knee \"%s\" is not below the hip \"%s\"", name_of(b, leg->knee),
                       name_of(b, leg->hip));
    if (is_or_is_above(b->rig, leg->foot, leg->knee) ||
        (sn_is_above(b->rig, leg->hip, leg->foot) && !sn_is_above(b->rig, leg->knee, leg->foot)))
        return sn_fail(error, SINEW_ERROR_DATA, "the foot \"%s\" must be below the knee \"%s\", or apart from the leg",
                       name_of(b, leg->foot), name_of(b, leg->knee));
    return SINEW_OK;
}

static bool hangs_from(const sn_feet_binding *b, const sn_leg_nodes *leg, const sn_leg_nodes *other) {
    return is_or_is_above(b->rig, other->hip, leg->hip) || is_or_is_above(b->rig, other->hip, leg->foot) ||
           is_or_is_above(b->rig, other->foot, leg->hip) || is_or_is_above(b->rig, other->foot, leg->foot);
}

static sinew_status find_legs(sn_feet_binding *b, sinew_error *error) {
    static const sinew_leg_desc human[] = {{.foot = "@leftFoot"}, {.foot = "@rightFoot"}};
    const sinew_feet_desc *desc = b->desc;
    if (!desc->leg_count &&
        (b->humanoid->nodes[SINEW_ROLE_LEFT_FOOT] < 0 || b->humanoid->nodes[SINEW_ROLE_RIGHT_FOOT] < 0))
        return sn_fail(error, SINEW_ERROR_NOT_FOUND, "the rig is not a humanoid with two feet, so name its legs");
    b->feet->leg_count = desc->leg_count ? desc->leg_count : 2;
    for (int i = 0; i < b->feet->leg_count; i++) {
        SN_TRY_AT(find_leg(b, desc->leg_count ? &desc->legs[i] : &human[i], &b->legs[i], error), error, "leg %d", i);
        for (int k = 0; k < i; k++)
            if (hangs_from(b, &b->legs[i], &b->legs[k]) || hangs_from(b, &b->legs[k], &b->legs[i]))
                return sn_fail(error, SINEW_ERROR_DATA, "the legs of \"%s\" and \"%s\" are not apart from each other",
                               name_of(b, b->legs[k].foot), name_of(b, b->legs[i].foot));
    }
    return SINEW_OK;
}

static bool carries_legs(const sn_feet_binding *b, int node) {
    for (int i = 0; node >= 0 && i < b->feet->leg_count; i++)
        if (!sn_is_above(b->rig, node, b->legs[i].hip))
            return false;
    return node >= 0;
}

static sinew_status find_body(sn_feet_binding *b, sinew_error *error) {
    if (b->desc->body) {
        SN_TRY_AT(sn_path_require(b->rig, b->desc->body, b->root_bone, &b->body, error), error, "body");
        return carries_legs(b, b->body)
                   ? SINEW_OK
                   : sn_fail(error, SINEW_ERROR_DATA, "the body \"%s\" is not above every leg", name_of(b, b->body));
    }
    b->body = b->humanoid->nodes[SINEW_ROLE_HIPS];
    if (carries_legs(b, b->body))
        return SINEW_OK;
    b->body = b->legs[0].hip;
    for (int depth = 0; b->body >= 0 && !carries_legs(b, b->body) && depth < SN_DEEPEST_FOOT; depth++)
        b->body = b->rig->nodes[b->body].parent;
    return carries_legs(b, b->body) ? SINEW_OK
                                    : sn_fail(error, SINEW_ERROR_DATA, "no one node near the legs carries them all");
}

sinew_status sn_feet_find_nodes(sn_feet_binding *b, sinew_error *error) {
    SN_TRY(find_legs(b, error));
    return find_body(b, error);
}
