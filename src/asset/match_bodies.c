/*
 * Notices when a clip is bound to a body that it will not suit.
 *
 * That is when an animated limb joint has another name, lies over 15% nearer to its parent or farther from it, or lies
 * over 20 degrees off in its parent's frame.
 */
#include "asset/match.h"
#include "asset/roles.h"
#include "base/vector.h"

/* The roles whose places show a body's build. Feet are left out, as some rigs move them freely. */
static const sinew_role telling[] = {SINEW_ROLE_LEFT_UPPER_LEG, SINEW_ROLE_LEFT_LOWER_LEG, SINEW_ROLE_LEFT_UPPER_ARM,
                                     SINEW_ROLE_LEFT_LOWER_ARM, SINEW_ROLE_LEFT_HAND};

static sn_vec3 place_of(const sinew_rig *rig, int node) {
    return sn_affine_column(rig->rest_pose.matrices + (size_t)node * 12, 3);
}

static bool lengths_differ(sn_vec3 a, sn_vec3 b) {
    const double most = 1.15;
    return sn_length(a) > most * sn_length(b) || sn_length(b) > most * sn_length(a);
}

/* Compares offsets from parents, which no pose changes: a file of clips often rests in its first frame. */
static const char *compare_bones(const sn_matches *matches, int from, int to) {
    const sinew_node_desc *a = &matches->from->nodes[from], *b = &matches->to->nodes[to];
    if (a->parent < 0 || b->parent < 0 || matches->nodes[a->parent] != b->parent)
        return NULL;
    const sn_vec3 one = sn_vec3_load(a->rest->translation), other = sn_vec3_load(b->rest->translation);
    const double cosine_of_20_degrees = 0.94;
    if (lengths_differ(one, other) &&
        lengths_differ(sn_sub(place_of(matches->from, from), place_of(matches->from, a->parent)),
                       sn_sub(place_of(matches->to, to), place_of(matches->to, b->parent))))
        return "lies at another distance from its parent";
    if (sn_dot(one, other) < cosine_of_20_degrees * sn_length(one) * sn_length(other))
        return "lies in another direction from its parent, as bone axes or rest poses differ";
    return NULL;
}

const char *sn_compare_bodies(const sinew_clip *clip, const sn_matches *matches, sinew_role *role) {
    const sinew_humanoid *from = sinew_rig_humanoid(matches->from), *to = sinew_rig_humanoid(matches->to);
    if (sinew_humanoid_require(from, NULL) != SINEW_OK || sinew_humanoid_require(to, NULL) != SINEW_OK)
        return NULL;
    for (size_t i = 0; i < 2 * sizeof telling / sizeof *telling; i++) {
        *role = sn_role_on(telling[i / 2], (int)(i % 2));
        const int node = from->nodes[*role], counterpart = to->nodes[*role];
        if (node < 0 || counterpart < 0 || !sinew_clip_animates(clip, node, SINEW_CHANNEL_ROTATION))
            continue;
        /* Where names pair a node with one that has no role, it is the maps that differ. */
        const int match = matches->nodes[node];
        if (match < 0 || (match != counterpart && sinew_humanoid_role(to, match) != SINEW_ROLE_NONE))
            return "has another name";
        const char *difference = compare_bones(matches, node, match);
        if (difference)
            return difference;
    }
    return NULL;
}
