/* Finding roles by the usual names. */
#include "asset/rig.h"
#include "asset/roles.h"
#include "base/error.h"

#include <string.h>

#include <stdio.h>

/* Whether a name, in lower case and without its separators, ends in `ending`. */
static bool ends_in(const char *name, const char *ending) {
    size_t left = strlen(ending);
    for (size_t at = strlen(name); at-- && left;)
        if (!strchr("._ ", name[at]) && (name[at] | 0x20) != ending[--left])
            return false;
    return !left;
}

static int find_named(const sinew_rig *rig, const char *const *patterns, int side) {
    for (; *patterns; patterns++) {
        char ending[32] = "";
        for (const char *at = *patterns; *at; at++) {
            const char *part = *at == '*' ? (side ? "right" : "left") : *at == '?' ? (side ? "r" : "l") : NULL;
            snprintf(ending + strlen(ending), sizeof ending - strlen(ending), "%.*s", part ? 5 : 1, part ? part : at);
        }
        for (int i = 0; i < rig->node_count; i++)
            if (ends_in(rig->nodes[sn_rig_ordered(rig, i)].name, ending))
                return sn_rig_ordered(rig, i);
    }
    return -1;
}

sinew_status sinew_humanoid_find(const sinew_rig *rig, const sinew_humanoid_options *options, sinew_humanoid *humanoid,
                                 sinew_error *error) {
    static const char *const patterns[SINEW_ROLE_LEFT_HAND + 1][6] = {
        [SINEW_ROLE_SPINE] = {"spine", "abdomen", "spinejnt"},
        [SINEW_ROLE_CHEST] = {"spine1", "torso", "chest"},
        [SINEW_ROLE_NECK] = {"neck", "neckjnt"},
        [SINEW_ROLE_HEAD] = {"head", "headjnt"},
        [SINEW_ROLE_LEFT_UPPER_LEG] = {"*upleg", "upperleg?", "*hip", "?legjnt"},
        [SINEW_ROLE_LEFT_LOWER_LEG] = {"*leg", "lowerleg?", "*knee", "?kneejnt"},
        [SINEW_ROLE_LEFT_FOOT] = {"*foot", "foot?", "*ankle", "?footjnt"},
        [SINEW_ROLE_LEFT_TOES] = {"*toebase", "toes?", "*toe"},
        [SINEW_ROLE_LEFT_UPPER_ARM] = {"*arm", "upperarm?", "*shoulder", "?armjnt"},
        [SINEW_ROLE_LEFT_LOWER_ARM] = {"*forearm", "lowerarm?", "*elbow", "?elbowjnt"},
        [SINEW_ROLE_LEFT_HAND] = {"*hand", "wrist?", "fist?", "*wrist", "?wristjnt"}};
    if (!rig || !humanoid)
        return sn_fail_null(error, rig ? "humanoid" : "rig");
    sinew_humanoid_options given;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    sinew_humanoid map;
    sinew_humanoid_clear(&map);
    for (int role = 0; role <= SINEW_ROLE_LEFT_HAND; role++)
        for (int side = 0; side <= (role >= SINEW_ROLE_LEFT_EYE); side++)
            map.nodes[sn_role_on(role, side)] = find_named(rig, patterns[role], side);
    const int thigh = map.nodes[SINEW_ROLE_LEFT_UPPER_LEG];
    map.nodes[SINEW_ROLE_HIPS] = thigh < 0 ? -1 : rig->nodes[thigh].parent;
    if (sinew_humanoid_require(&map, NULL) != SINEW_OK || sinew_humanoid_check(&map, rig, NULL) != SINEW_OK) {
        sinew_humanoid_clear(&map);
        snprintf(map.reason, sizeof map.reason, "no nodes are named as arms and legs");
    }
    sinew_humanoid_report(&map, rig, &given.reporter);
    *humanoid = map;
    return SINEW_OK;
}
