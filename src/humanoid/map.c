/* How roles are related, and making, checking and describing maps. */
#include "asset/rig.h"
#include "asset/roles.h"
#include "base/error.h"

#include <string.h>

static bool is_role(sinew_role role) {
    return role >= 0 && role < SINEW_ROLE_COUNT;
}

static int side_of(sinew_role role) {
    return role >= SINEW_ROLE_RIGHT_EYE;
}

static sinew_role on_left(sinew_role role) {
    return sn_role_on(role, -side_of(role));
}

sinew_role sinew_role_parent(sinew_role role) {
    if (!is_role(role))
        return SINEW_ROLE_NONE;
    const sinew_role left = on_left(role);
    if (left == SINEW_ROLE_LEFT_EYE)
        return SINEW_ROLE_HEAD;
    if (left == SINEW_ROLE_LEFT_UPPER_LEG)
        return SINEW_ROLE_HIPS;
    if (left == SINEW_ROLE_LEFT_SHOULDER)
        return SINEW_ROLE_UPPER_CHEST;
    if (left > SINEW_ROLE_LEFT_HAND && (left - SINEW_ROLE_LEFT_THUMB_METACARPAL) % 3 == 0)
        return sn_role_on(SINEW_ROLE_LEFT_HAND, side_of(role));
    return (sinew_role)(role - 1);
}

sinew_role sinew_role_opposite(sinew_role role) {
    if (!is_role(role))
        return SINEW_ROLE_NONE;
    return role < SINEW_ROLE_LEFT_EYE ? role : sn_role_on(on_left(role), !side_of(role));
}

bool sinew_role_required(sinew_role role) {
    const sinew_role left = on_left(role);
    return left == SINEW_ROLE_HIPS || left == SINEW_ROLE_LEFT_UPPER_LEG || left == SINEW_ROLE_LEFT_LOWER_LEG ||
           left == SINEW_ROLE_LEFT_UPPER_ARM || left == SINEW_ROLE_LEFT_LOWER_ARM;
}

void sinew_humanoid_clear(sinew_humanoid *humanoid) {
    if (humanoid)
        *humanoid = *sinew_rig_humanoid(NULL);
}

sinew_status sinew_humanoid_set(sinew_humanoid *humanoid, sinew_role role, int node, sinew_error *error) {
    if (!humanoid)
        return sn_fail_null(error, "humanoid");
    SN_TRY(sn_check_enum("sinew_role", role, SINEW_ROLE_COUNT - 1, error));
    if (node < -1)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the node is %d, and must be an index or -1", node);
    const sinew_role former = sinew_humanoid_role(humanoid, node);
    if (former != SINEW_ROLE_NONE) {
        humanoid->nodes[former] = -1;
        humanoid->doubts[former] = SINEW_DOUBT_NONE;
        humanoid->given[former] = false;
    }
    humanoid->nodes[role] = node;
    humanoid->doubts[role] = SINEW_DOUBT_NONE;
    humanoid->given[role] = true;
    return SINEW_OK;
}

sinew_role sinew_humanoid_role(const sinew_humanoid *humanoid, int node) {
    for (int role = 0; humanoid && node >= 0 && role < SINEW_ROLE_COUNT; role++)
        if (humanoid->nodes[role] == node)
            return (sinew_role)role;
    return SINEW_ROLE_NONE;
}

sinew_role sinew_humanoid_parent(const sinew_humanoid *humanoid, sinew_role role) {
    sinew_role parent = humanoid ? sinew_role_parent(role) : SINEW_ROLE_NONE;
    while (parent != SINEW_ROLE_NONE && humanoid->nodes[parent] < 0)
        parent = sinew_role_parent(parent);
    return parent;
}

static bool hangs_from(sinew_role role, sinew_role ancestor) {
    while (role > ancestor)
        role = sinew_role_parent(role);
    return role == ancestor;
}

/* Fails if a node above the role's own has a role that should be below it. */
static sinew_status check_order(const sinew_humanoid *humanoid, const sinew_rig *rig, sinew_role role,
                                sinew_error *error) {
    const sinew_node_desc *own = &rig->nodes[humanoid->nodes[role]];
    for (int node = own->parent; node >= 0; node = rig->nodes[node].parent) {
        const sinew_role above = sinew_humanoid_role(humanoid, node);
        if (above > role && hangs_from(above, role))
            return sn_fail(error, SINEW_ERROR_ARGUMENT,
                           "%s hangs from %s, but its node \"%.200s\" is above that role's node \"%.200s\"",
                           sinew_role_name(above), sinew_role_name(role), rig->nodes[node].name, own->name);
    }
    return SINEW_OK;
}

sinew_status sinew_humanoid_check(const sinew_humanoid *humanoid, const sinew_rig *rig, sinew_error *error) {
    if (!humanoid || !rig)
        return sn_fail_null(error, rig ? "humanoid" : "rig");
    for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++) {
        const int node = humanoid->nodes[role];
        if (node == -1)
            continue;
        SN_TRY_AT(sn_check_index("node", node, rig->node_count, error), error, "%s", sinew_role_name(role));
        const sinew_role first = sinew_humanoid_role(humanoid, node);
        if (first != role)
            return sn_fail(error, SINEW_ERROR_ARGUMENT, "node \"%.200s\" is both %s and %s", rig->nodes[node].name,
                           sinew_role_name(first), sinew_role_name(role));
        SN_TRY(check_order(humanoid, rig, role, error));
    }
    return SINEW_OK;
}

sinew_status sinew_humanoid_require(const sinew_humanoid *humanoid, sinew_error *error) {
    if (!humanoid)
        return sn_fail_null(error, "humanoid");
    for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++) {
        if (humanoid->nodes[role] >= 0 || !sinew_role_required(role))
            continue;
        if (humanoid->reason[0])
            return sn_fail(error, SINEW_ERROR_NOT_FOUND, "the rig is no humanoid: %.*s", (int)sizeof humanoid->reason,
                           humanoid->reason);
        return sn_fail(error, SINEW_ERROR_NOT_FOUND, "no node has the role \"%s\", which a humanoid needs",
                       sinew_role_name(role));
    }
    return SINEW_OK;
}

sinew_status sinew_rig_with_humanoid(const sinew_rig *rig, const sinew_humanoid *humanoid, sinew_rig **result,
                                     sinew_error *error) {
    if (!result)
        return sn_fail_null(error, "result");
    SN_TRY(sinew_humanoid_check(humanoid, rig, error));
    struct {
        sinew_rig rig;
        sinew_humanoid humanoid;
    } *made = sn_asset_create(&rig->asset.arena.allocator, sizeof *made);
    if (!made)
        return sn_fail_memory(error);
    memcpy(&made->rig.asset + 1, &rig->asset + 1, sizeof *rig - sizeof rig->asset);
    made->humanoid = *humanoid;
    made->humanoid.reason[sizeof humanoid->reason - 1] = '\0';
    made->rig.humanoid = &made->humanoid;
    made->rig.rest_pose.rig = &made->rig;
    made->rig.original = sinew_rig_retain(rig->original ? rig->original : rig);
    *result = &made->rig;
    return SINEW_OK;
}

const char *sinew_doubt_text(sinew_doubt doubt) {
    static const char *const texts[] = {
        [SINEW_DOUBT_MISSING] = "no node fits it",
        [SINEW_DOUBT_RIVAL] = "another node fits nearly as well",
        [SINEW_DOUBT_NAME] = "its place in the skeleton fits, but its name says otherwise",
        [SINEW_DOUBT_SIDE] = "neither names nor toes, knees and thumbs tell left from right",
        [SINEW_DOUBT_SIDE_NAME] = "the names and the body's shape disagree about which side is left",
        [SINEW_DOUBT_FINGER] = "neither its name nor its place tells which finger it is",
        [SINEW_DOUBT_SEVERAL] = "the rig holds more than one body",
        [SINEW_DOUBT_PROPORTIONS] = "the body's shape or rest pose is unusual for a human"};
    return (size_t)doubt < sizeof texts / sizeof *texts ? texts[doubt] : NULL;
}

int sinew_humanoid_report(const sinew_humanoid *humanoid, const sinew_rig *rig, const sinew_reporter *reporter) {
    if (!humanoid)
        return 0;
    if (humanoid->reason[0]) {
        sn_warn(reporter, "the rig is no humanoid: %.*s", (int)sizeof humanoid->reason, humanoid->reason);
        return 1;
    }
    int count = 0;
    for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++) {
        const char *text = sinew_doubt_text((sinew_doubt)humanoid->doubts[role]);
        const sinew_node_desc *node = sinew_rig_node(rig, humanoid->nodes[role]);
        if (text && node)
            sn_warn(reporter, "unsure that %s is \"%.200s\": %s", sinew_role_name(role), node->name, text);
        else if (text)
            sn_warn(reporter, "the body has no %s: %s", sinew_role_name(role), text);
        count += text != NULL;
    }
    return count;
}
