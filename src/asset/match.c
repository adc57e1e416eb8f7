/* Matches the nodes, morph targets and properties of one rig with another's, by name. */
#include "asset/path.h"

#include "base/error.h"

#include <limits.h>
#include <string.h>

enum {
    MOST_COMPARISONS = 100 * 1000 * 1000, /* reached only when thousands of nodes share a name */
    EXACT_NAME = 1 << 28
};

typedef struct matcher {
    const sinew_rig *from, *to;
    sn_names bare_names;  /* of `to` */
    int *first, *next;    /* the nodes of `to`, listed by bare name */
    int *from_bare;       /* by node: its number in bare_names, or -1 */
    int *to_bare;         /* likewise */
    int *owners, *scores; /* by node of `to`: the node that holds it, and how strongly (0 for free) */
    int *matches;
    int comparisons;
} matcher;

/* Without a prefix such as "mixamorig:" or "Armature|". */
static const char *bare_name(const char *name) {
    const char *bare = name;
    for (const char *c = name; *c; c++)
        if ((*c == ':' || *c == '|') && c[1])
            bare = c + 1;
    return bare;
}

/* Higher for the exact name, then for each ancestor that agrees, then for reaching a root together. */
static int likeness(matcher *m, int node, int candidate) {
    int score = strcmp(m->from->nodes[node].name, m->to->nodes[candidate].name) == 0 ? EXACT_NAME : 0;
    /* Following every path of a long chain to its root would take quadratic time. */
    const bool only_one = m->first[m->to_bare[candidate]] == candidate && m->next[candidate] < 0;
    for (int depth = 0; node >= 0 && candidate >= 0 && m->from_bare[node] == m->to_bare[candidate]; depth++) {
        if (only_one && depth == 32)
            break;
        score += 2;
        m->comparisons += !only_one;
        node = m->from->nodes[node].parent;
        candidate = m->to->nodes[candidate].parent;
    }
    return score + (node < 0 && candidate < 0);
}

static void claim(matcher *m, int node, int match, int score) {
    if (m->scores[match])
        m->matches[m->owners[match]] = -1;
    m->owners[match] = node;
    m->scores[match] = score;
    m->matches[node] = match;
}

/* One map may serve several files, so an entry for a name that this one lacks is passed over. */
static sinew_status apply_renames(matcher *m, const sinew_bind_options *options, sinew_error *error) {
    SN_TRY(sn_check_array("renames", options->renames, options->rename_count, error));
    for (int i = 0; i < options->rename_count; i++) {
        const sinew_rename *entry = &options->renames[i];
        int node;
        int match;
        SN_TRY_AT(sn_path_require(m->to, entry->to, -1, &match, error), error, "the name map's entry %d", i);
        if (entry->from && !sn_path_match(m->from, entry->from, -1, &node))
            continue;
        SN_TRY_AT(sn_path_require(m->from, entry->from, -1, &node, error), error, "the name map's entry %d", i);
        if (m->matches[node] >= 0)
            m->scores[m->matches[node]] = 0;
        claim(m, node, match, INT_MAX);
    }
    return SINEW_OK;
}

static bool index_bare_names(matcher *m, sn_arena *scratch) {
    const int count = m->to->node_count;
    m->from_bare = SN_TAKE(scratch, int, m->from->node_count);
    m->first = SN_TAKE(scratch, int, 5 * count);
    if (!m->from_bare || !m->first)
        return false;
    m->next = m->first + count;
    m->to_bare = m->next + count;
    m->owners = m->to_bare + count;
    m->scores = m->owners + count;
    memset(m->first, -1, (size_t)count * sizeof(int));
    for (int node = count - 1; node >= 0; node--) {
        const int name = sn_names_add(&m->bare_names, scratch, bare_name(m->to->nodes[node].name));
        if (name < 0)
            return false;
        m->to_bare[node] = name;
        m->next[node] = m->first[name];
        m->first[name] = node;
    }
    for (int node = 0; node < m->from->node_count; node++)
        m->from_bare[node] = sn_names_find(&m->bare_names, bare_name(m->from->nodes[node].name));
    return true;
}

sinew_status sn_match_nodes(const sinew_rig *from, const sinew_rig *to, const sinew_bind_options *options,
                            sn_arena *scratch, int *matches, sinew_error *error) {
    matcher m = {.from = from, .to = to, .matches = matches};
    if (!index_bare_names(&m, scratch))
        return sn_fail_memory(error);
    memset(matches, -1, (size_t)from->node_count * sizeof *matches);
    SN_TRY(apply_renames(&m, options, error));
    for (int node = 0; node < from->node_count; node++) {
        if (matches[node] >= 0 || m.from_bare[node] < 0)
            continue;
        int best = -1;
        int best_score = 0;
        for (int candidate = m.first[m.from_bare[node]]; candidate >= 0; candidate = m.next[candidate]) {
            const int score = likeness(&m, node, candidate);
            if (m.comparisons > MOST_COMPARISONS)
                return sn_fail(error, SINEW_ERROR_LIMIT, "too many nodes are named \"%.200s\" to match them by name",
                               from->nodes[node].name);
            if (score > best_score && score > m.scores[candidate]) {
                best = candidate;
                best_score = score;
            }
        }
        if (best >= 0)
            claim(&m, node, best, best_score);
    }
    return SINEW_OK;
}

/* `places` holds, by target name of `to`, the last value found to have that name. */
static void match_targets(const sinew_rig *from, int node, const sinew_rig *to, int match, int *places, int *matches) {
    const int first = to->first_value[match];
    const int count = to->nodes[match].target_count;
    for (int value = first + count - 1; value >= first; value--)
        places[to->weight_names[value]] = value;
    bool any_named = false;
    for (int target = 0; target < from->nodes[node].target_count; target++) {
        const int name = sn_names_find(&to->target_names, from->nodes[node].target_names[target]);
        const bool same_place = target < count && to->weight_names[first + target] == name;
        const int value = same_place ? first + target : name < 0 ? -1 : places[name];
        if (value >= first && value < first + count) {
            matches[target] = value;
            any_named = true;
        }
    }
    for (int target = 0; !any_named && target < SN_MIN(count, from->nodes[node].target_count); target++)
        matches[target] = first + target;
}

sinew_status sn_match_values(const sinew_rig *from, const sinew_rig *to, const int *nodes, sn_arena *scratch,
                             int *matches, sinew_error *error) {
    int *places = SN_TAKE(scratch, int, to->target_names.count);
    if (!places)
        return sn_fail_memory(error);
    memset(places, -1, (size_t)to->target_names.count * sizeof *places);
    memset(matches, -1, (size_t)from->value_count * sizeof *matches);
    for (int node = 0; node < from->node_count; node++)
        if (nodes[node] >= 0)
            match_targets(from, node, to, nodes[node], places, matches + from->first_value[node]);
    for (int i = 0; i < from->property_count; i++) {
        const int match = sn_names_find(&to->property_names, from->properties[i].name);
        const bool fits = match >= 0 && to->properties[match].width == from->properties[i].width;
        for (int k = 0; fits && k < from->properties[i].width; k++)
            matches[from->property_value[i] + k] = to->property_value[match] + k;
    }
    return SINEW_OK;
}
