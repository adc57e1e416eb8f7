/*
 * Matches morph targets and properties, given the nodes' matches.
 *
 * Targets go by name within matching nodes, or by position if no name matches. gltfpack moves a mesh to unnamed
 * children of its node, so they are also found through the parent. A target of clothing follows the host's first of
 * that name. A glTF pointer into a node follows that node to its new index.
 */
#include "asset/match.h"

#include <stdio.h>
#include <string.h>

typedef struct matcher {
    sn_matches *matches;
    sn_unnamed_children to_unnamed, from_unnamed;
    bool *taken;  /* by value of `to` */
    bool *driven; /* by node of `to`: some of its targets are */
    bool moving;  /* meshes that moved are being matched, which take only what is left */
} matcher;

static void pair_values(const matcher *m, int value, int match) {
    if (m->taken[match] && m->moving)
        return;
    m->taken[match] = true;
    m->matches->more_values[match] = m->matches->values[value];
    m->matches->values[value] = match;
}

/* The value of the target of `match` that has the same name: the one in the same place, else the first, else -1. */
static int find_namesake(const sn_matches *matches, int node, int target, int match) {
    const sinew_rig *to = matches->to;
    const int name = sn_names_find(&to->target_names, matches->from->nodes[node].target_names[target]);
    if (target < to->nodes[match].target_count && to->weight_names[to->first_value[match] + target] == name)
        return to->first_value[match] + target;
    int count = 0;
    const int *values = name < 0 ? NULL : sn_rig_weights_named(to, name, match, &count);
    return count ? values[0] : -1;
}

/* With `strict`, targets go by position only to a mesh that has as many, and only if one side has no names. */
static void match_targets(const matcher *m, int node, int match, bool strict) {
    sn_matches *matches = m->matches;
    const sinew_node_desc *from = &matches->from->nodes[node];
    const sinew_node_desc *to = &matches->to->nodes[match];
    const int first = matches->from->first_value[node];
    const int first_match = matches->to->first_value[match];
    bool any_named = false;
    bool shifted = false;
    for (int target = 0; target < from->target_count; target++) {
        const bool named = matches->as_version_1 || !sn_is_invented(from->target_names[target], "target", target);
        const int value = named ? find_namesake(matches, node, target, match) : -1;
        if (value >= 0)
            pair_values(m, first + target, value);
        any_named |= value >= 0;
        shifted |= value >= 0 && value != first_match + target;
    }
    const bool as_many = from->target_count == to->target_count;
    /* A made-up name says only where its target is, which means nothing in a list that was reordered. */
    for (int target = 0; !shifted && target < SN_MIN(from->target_count, to->target_count); target++) {
        const bool unnamed = sn_is_invented(from->target_names[target], "target", target);
        const bool match_unnamed = sn_is_invented(to->target_names[target], "target", target);
        if (any_named ? !unnamed || !match_unnamed || matches->as_version_1
                      : strict && !(as_many && (unnamed || match_unnamed)))
            continue;
        pair_values(m, first + target, first_match + target);
        if (!any_named && !as_many)
            matches->doubts[node] = SN_BY_POSITION;
    }
    m->driven[match] |= from->target_count > 0;
}

/* gltfpack moves a mesh from its node to an unnamed child, or in parts to several. Either rig may have been through it.
 */
static void match_moved_mesh(const matcher *m, int node) {
    const sn_matches *matches = m->matches;
    const int match = matches->nodes[node];
    const int parent = matches->from->nodes[node].parent;
    if (match >= 0 && !matches->to->nodes[match].target_count) {
        int meshes = 0;
        for (int child = m->to_unnamed.first[match]; child >= 0; child = m->to_unnamed.next[child])
            meshes += matches->to->nodes[child].target_count > 0;
        for (int child = m->to_unnamed.first[match]; child >= 0; child = m->to_unnamed.next[child])
            if (!m->driven[child])
                match_targets(m, node, child, meshes > 1);
    } else if (match < 0 && parent >= 0 && matches->nodes[parent] >= 0 && sn_is_unnamed(matches->from, node) &&
               !matches->from->nodes[parent].target_count) {
        const sn_unnamed_children *own = &m->from_unnamed;
        match_targets(m, node, matches->nodes[parent], own->first[parent] != node || own->next[node] >= 0);
    }
}

/* A glTF pointer to a node's property has the node's index in it, which is another in another file. */
static int find_property(const sn_matches *matches, const sinew_property_desc *property) {
    char name[256];
    const size_t prefix = (size_t)snprintf(name, sizeof name, "/nodes/%d/", property->node);
    if (matches->as_version_1 || !property->on_node || strncmp(property->name, name, prefix) != 0)
        return sn_names_find(&matches->to->property_names, property->name);
    snprintf(name, sizeof name, "/nodes/%d/%s", matches->nodes[property->node], property->name + prefix);
    return sn_names_find(&matches->to->property_names, name);
}

bool sn_match_values(sn_matches *matches, sn_arena *scratch) {
    const sinew_rig *from = matches->from;
    const sinew_rig *to = matches->to;
    matcher m = {matches,
                 sn_list_unnamed(to, scratch),
                 sn_list_unnamed(from, scratch),
                 SN_TAKE(scratch, bool, to->value_count),
                 SN_TAKE(scratch, bool, to->node_count),
                 false};
    if (scratch->failed)
        return false;
    for (int node = 0; node < from->node_count; node++)
        if (matches->nodes[node] >= 0)
            match_targets(&m, node, matches->nodes[node], false);
    m.moving = true;
    for (int node = 0; !matches->as_version_1 && node < from->node_count; node++)
        if (from->nodes[node].target_count)
            match_moved_mesh(&m, node);
    for (int i = 0; i < from->property_count; i++) {
        const int match = find_property(matches, &from->properties[i]);
        const bool fits = match >= 0 && to->properties[match].width == from->properties[i].width;
        for (int k = 0; fits && k < from->properties[i].width; k++)
            pair_values(&m, from->property_value[i] + k, to->property_value[match] + k);
    }
    return true;
}
