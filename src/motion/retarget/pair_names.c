/* What goes by name: nodes without a role, such as a tail or a weapon's slot; morph targets; and properties. */
#include "base/names.h"
#include "motion/retarget/plan.h"

#include <stdio.h>

static const char *plain_name(const sn_figure *figure, int node) {
    const char *name = sinew_rig_node(figure->rig, node)->name;
    for (const char *at = name; *at; at++)
        if ((*at == ':' || *at == '|') && at[1])
            name = at + 1;
    return name;
}

/* A rig numbers what has no name, and equal numbers mean nothing. */
static bool is_made_up(const char *name, const char *stem, int number) {
    char made_up[32];
    snprintf(made_up, sizeof made_up, "%s_%d", stem, number);
    return strcmp(name, made_up) == 0;
}

/* Rigs divide the back differently, so it counts as one part. */
static sinew_role part_of(sinew_role owner) {
    if (owner > SINEW_ROLE_HIPS && owner < SINEW_ROLE_NECK)
        return SINEW_ROLE_SPINE;
    return owner;
}

void sn_plan_pair_names(sn_plan *plan, sn_arena *arena) {
    const sn_figure *from = &plan->from;
    const sn_figure *to = &plan->to;
    const sinew_role *from_owners = sn_figure_owners(from, arena);
    const sinew_role *owners = sn_figure_owners(to, arena);
    int *named = SN_TAKE(arena, int, from->node_count); /* by name: its node, or -1 if several have it */
    bool *used = SN_TAKE(arena, bool, from->node_count);
    bool *inside = SN_TAKE(arena, bool, to->node_count);
    bool *bears = SN_TAKE(arena, bool, to->node_count);
    sn_names names = {0};
    for (int node = 0; node < from->node_count && !arena->failed; node++) {
        const int count = names.count;
        const int name = sn_names_add(&names, arena, plain_name(from, node));
        if (name >= 0)
            named[name] = name == count && !is_made_up(plain_name(from, node), "node", node) ? node : -1;
    }
    if (arena->failed)
        return;
    for (int i = to->node_count - 1; i >= 0; i--) {
        const int node = to->order[i];
        const sn_link *link = &plan->links[node];
        if (link->drive == SN_DRIVE_BLEND)
            used[link->a] = used[link->b] = true;
        if (to->parents[node] >= 0)
            bears[to->parents[node]] |= bears[node] || link->drive != SN_DRIVE_NONE;
    }
    for (int i = 0; i < to->node_count; i++) {
        const int node = to->order[i];
        const int parent = to->parents[node];
        sn_link *link = &plan->links[node];
        inside[node] = parent >= 0 && (inside[parent] || plan->links[parent].drive != SN_DRIVE_NONE);
        const int name =
            inside[node] && link->drive == SN_DRIVE_NONE ? sn_names_find(&names, plain_name(to, node)) : -1;
        const int source = name < 0 ? -1 : named[name];
        if (source < 0 || used[source] || from->roles[source] != SINEW_ROLE_NONE || from->parents[source] < 0 ||
            part_of(from_owners[source]) != part_of(owners[node]) ||
            (owners[node] == SINEW_ROLE_HIPS && !sn_figure_descends(from, source, plan->from_hips)))
            continue;
        link->drive = SN_DRIVE_RELATIVE;
        link->a = from->parents[source];
        link->b = source;
        link->detail = true;
        link->slides = !bears[node];
    }
}

int *sn_value_starts(const sinew_rig *rig, sn_arena *arena) {
    const int nodes = sinew_rig_node_count(rig);
    const int count = nodes + sinew_rig_property_count(rig);
    int *starts = SN_TAKE(arena, int, count + 1);
    for (int i = 0; starts && i < count; i++)
        starts[i + 1] =
            starts[i] + (i < nodes ? sinew_rig_node(rig, i)->target_count : sinew_rig_property(rig, i - nodes)->width);
    return starts;
}

/* The source's morph weights: the first with each name, and then the others with it. */
typedef struct weight_index {
    sn_names names;
    int *first;        /* by name */
    int *next, *nodes; /* by value */
} weight_index;

static weight_index index_weights(const sinew_rig *rig, const int *starts, const bool *animated, sn_arena *arena) {
    const int count = sinew_rig_value_count(rig);
    weight_index index = {{0}, SN_TAKE(arena, int, count), SN_TAKE(arena, int, count), SN_TAKE(arena, int, count)};
    for (int node = sinew_rig_node_count(rig) - 1; node >= 0 && !arena->failed; node--) {
        for (int value = starts[node]; value < starts[node + 1]; value++) {
            if (animated && !animated[value])
                continue;
            const int known = index.names.count;
            const int name =
                sn_names_add(&index.names, arena, sinew_rig_node(rig, node)->target_names[value - starts[node]]);
            if (name < 0)
                break;
            index.next[value] = name < known ? index.first[name] : -1;
            index.nodes[value] = node;
            index.first[name] = value;
        }
    }
    return index;
}

/* One on a node of the same name comes first. */
static int find_weight(const weight_index *index, const sinew_rig *from, const sinew_node_desc *node, int target) {
    enum {
        MOST_TRIED = 64
    };
    const int name = sn_names_find(&index->names, node->target_names[target]);
    if (name < 0)
        return -1;
    for (int value = index->first[name], tried = 0; value >= 0 && tried < MOST_TRIED;
         value = index->next[value], tried++)
        if (strcmp(sinew_rig_node(from, index->nodes[value])->name, node->name) == 0)
            return value;
    return is_made_up(node->target_names[target], "target", target) ? -1 : index->first[name];
}

sn_value_pair *sn_pair_values(const sinew_rig *from, const sinew_rig *to, const bool *animated, int *count,
                              sn_arena *arena) {
    const int *from_starts = sn_value_starts(from, arena);
    sn_value_pair *pairs = SN_TAKE(arena, sn_value_pair, sinew_rig_value_count(to));
    *count = 0;
    if (arena->failed)
        return NULL;
    const weight_index index = index_weights(from, from_starts, animated, arena);
    if (arena->failed)
        return NULL;
    int value = 0;
    for (int node = 0; node < sinew_rig_node_count(to); node++) {
        for (int target = 0; target < sinew_rig_node(to, node)->target_count; target++, value++) {
            const int source = find_weight(&index, from, sinew_rig_node(to, node), target);
            if (source >= 0)
                pairs[(*count)++] = (sn_value_pair){source, value};
        }
    }
    for (int i = 0; i < sinew_rig_property_count(to); value += sinew_rig_property(to, i++)->width) {
        const sinew_property_desc *property = sinew_rig_property(to, i);
        const int source = sinew_rig_find_property(from, property->name, NULL);
        if (source < 0 || sinew_rig_property(from, source)->width != property->width)
            continue;
        const int start = from_starts[sinew_rig_node_count(from) + source];
        for (int k = 0; k < property->width && (!animated || animated[start]); k++)
            pairs[(*count)++] = (sn_value_pair){start + k, value + k};
    }
    return pairs;
}
