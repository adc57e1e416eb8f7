/* Matches nodes through a name map, by their names, and then by other spellings of those. */
#include "asset/match.h"

#include "asset/path.h"
#include "asset/spelling.h"
#include "base/error.h"

#include <limits.h>
#include <string.h>

enum {
    MOST_COMPARISONS = 100 * 1000 * 1000, /* reached only when thousands of nodes share a name */
    EXACT_NAME = 1 << 28,
    SETTLED = INT_MAX /* a score that nothing beats */
};

/* One of the two rigs, with its nodes listed by each spelling of their names. */
typedef struct side {
    const sinew_rig *rig;
    sn_spellings *spellings; /* by node */
    int *first[SN_SPELLINGS], *next[SN_SPELLINGS];
} side;

typedef struct matcher {
    sn_matches *matches;
    sn_arena *scratch;
    side from, to;
    sn_names spellings;
    int listed;      /* how many of those the sides' lists go by */
    int *scores;     /* by node of `to`: how strongly its owner holds it, or 0 */
    bool *contested; /* likewise: another name fits it as well as its owner's */
    int comparisons;
} matcher;

static void spell_nodes(matcher *m, side *own) {
    own->spellings = SN_TAKE(m->scratch, sn_spellings, own->rig->node_count);
    for (int node = 0; own->spellings && node < own->rig->node_count; node++) {
        own->spellings[node] = sn_spell(&m->spellings, m->scratch, own->rig->nodes[node].name);
        /* As ancestors, all unnamed nodes are alike. */
        if (sn_is_unnamed(own->rig, node))
            own->spellings[node].numbers[SN_BARE_SANITISED] = sn_names_add(&m->spellings, m->scratch, ":unnamed");
    }
}

static void list_nodes(const matcher *m, side *own) {
    for (int way = 0; way < SN_SPELLINGS; way++) {
        own->first[way] = sn_take_indices(m->scratch, m->listed);
        own->next[way] = SN_TAKE(m->scratch, int, own->rig->node_count);
        for (int node = own->rig->node_count - 1; !m->scratch->failed && node >= 0; node--) {
            int *first = &own->first[way][own->spellings[node].numbers[way]];
            own->next[way][node] = *first;
            *first = node;
        }
    }
}

static bool alike(const matcher *m, const sn_spellings *a, const sn_spellings *b) {
    for (int way = 0; way < (m->matches->as_version_1 ? 1 : SN_SPELLINGS); way++)
        if (a->numbers[way] == b->numbers[way])
            return true;
    return false;
}

static bool same_name(const sinew_rig *a, int node, const sinew_rig *b, int other) {
    return strcmp(a->nodes[node].name, b->nodes[other].name) == 0;
}

static void claim(matcher *m, int node, int match, int score) {
    if (m->matches->owners[match] >= 0)
        m->matches->nodes[m->matches->owners[match]] = -1;
    sn_pair_nodes(m->matches, node, match);
    m->scores[match] = score;
    m->contested[match] = false;
}

/* The spellings of a path's names, from the last to the first; with `split` false, of the path as one name. */
static int spell_path(matcher *m, const char *path, bool split, sn_spellings **names) {
    char *copy = sn_arena_copy(m->scratch, path, strlen(path) + 1, 1);
    int count = 0;
    for (size_t end = strlen(path) + 1; !m->scratch->failed && end--;) {
        if (end && !(split && copy[end - 1] == '/'))
            continue;
        *names = sn_arena_grow(m->scratch, *names, count, sizeof **names);
        if (*names)
            (*names)[count++] = sn_spell(&m->spellings, m->scratch, copy + end);
        if (end)
            copy[end - 1] = '\0';
    }
    return m->scratch->failed ? 0 : count;
}

static bool ends_with(const matcher *m, const side *own, int node, const sn_spellings *names, int count) {
    int i = 0;
    for (; i < count && node >= 0 && alike(m, &own->spellings[node], &names[i]); i++)
        node = own->rig->nodes[node].parent;
    return i == count;
}

/* Returns how many nodes have a path that ends with this one in the nearest spelling, and one of them. */
static int find_respelt(matcher *m, const side *own, const char *path, int *found) {
    int total = 0;
    for (int split = 0; split < 2 && !total; split++) {
        sn_spellings *names = NULL;
        const int count = spell_path(m, path, split, &names);
        for (int way = 0; count && way < SN_SPELLINGS && !total; way++) {
            const int number = names[0].numbers[way];
            for (int node = number < m->listed ? own->first[way][number] : -1; node >= 0; node = own->next[way][node]) {
                if (ends_with(m, own, node, names, count)) {
                    *found = node;
                    total++;
                }
            }
        }
    }
    return total;
}

static bool may_be_respelt(const matcher *m, const side *own, const char *path) {
    int node;
    return !m->matches->as_version_1 && path && !sn_path_match(own->rig, path, -1, &node);
}

static sinew_status find_target(matcher *m, const char *path, int *match, sinew_error *error) {
    const int count = may_be_respelt(m, &m->to, path) ? find_respelt(m, &m->to, path, match) : 0;
    if (m->scratch->failed)
        return sn_fail_memory(error);
    if (count > 1)
        return sn_fail(error, SINEW_ERROR_NOT_FOUND,
                       "\"%.200s\" could be any of %d nodes, such as \"%.200s\"; give the name in full", path, count,
                       m->to.rig->nodes[*match].name);
    return count ? SINEW_OK : sn_path_require(m->to.rig, path, -1, match, error);
}

/* Applies the entry if its source is written exactly, or else if `respelt`. One map may serve several files. */
static sinew_status apply_rename(matcher *m, const sinew_rename *entry, bool respelt, sinew_error *error) {
    int node = -1;
    int match = -1;
    SN_TRY(find_target(m, entry->to, &match, error));
    if (respelt) {
        const int count = may_be_respelt(m, &m->from, entry->from) ? find_respelt(m, &m->from, entry->from, &node) : 0;
        if (count > 1)
            m->matches->doubts[node] = SN_AMBIGUOUS;
        if (count != 1)
            return m->scratch->failed ? sn_fail_memory(error) : SINEW_OK;
    } else if (entry->from && !sn_path_match(m->from.rig, entry->from, -1, &node)) {
        return SINEW_OK;
    } else {
        SN_TRY(sn_path_require(m->from.rig, entry->from, -1, &node, error));
    }
    const int earlier = m->matches->nodes[node];
    if (earlier >= 0) {
        m->matches->owners[earlier] = -1;
        m->scores[earlier] = 0;
    }
    claim(m, node, match, SETTLED);
    return SINEW_OK;
}

/* A later entry replaces an earlier one, so those that are written exactly go last. */
static sinew_status apply_renames(matcher *m, const sinew_bind_options *options, sinew_error *error) {
    SN_TRY(sn_check_array("renames", options->renames, options->rename_count, error));
    for (int exact = 0; exact < 2; exact++)
        for (int i = 0; i < options->rename_count; i++)
            SN_TRY_AT(apply_rename(m, &options->renames[i], !exact, error), error, "the name map's entry %d", i);
    return SINEW_OK;
}

/* Higher for the exact name, then for each ancestor that agrees, then for reaching a root together. */
static int likeness(matcher *m, int node, int candidate, bool only_one) {
    int score = same_name(m->from.rig, node, m->to.rig, candidate) ? EXACT_NAME : 0;
    for (int depth = 0; node >= 0 && candidate >= 0 && alike(m, &m->from.spellings[node], &m->to.spellings[candidate]);
         depth++) {
        /* Following every path of a long chain to its root would take quadratic time. */
        if (only_one && depth == 32)
            break;
        score += 2;
        m->comparisons += !only_one;
        node = m->from.rig->nodes[node].parent;
        candidate = m->to.rig->nodes[candidate].parent;
    }
    return score + (node < 0 && candidate < 0);
}

/* Unnamed nodes are left to their own stage, and nodes with the same bare name have had their turn. */
static bool is_candidate(const matcher *m, int node, int candidate, sn_spelling way) {
    if (way != SN_BARE)
        return m->from.spellings[node].numbers[SN_BARE] != m->to.spellings[candidate].numbers[SN_BARE];
    return m->matches->as_version_1 || candidate != node || !sn_is_unnamed(m->from.rig, node) ||
           !sn_is_unnamed(m->to.rig, candidate);
}

/* Namesakes that nothing tells apart pair up in order. Sanitised names that were different do not. */
static void match_node(matcher *m, int node, sn_spelling way) {
    const int first = m->to.first[way][m->from.spellings[node].numbers[way]];
    int best = -1;
    int best_score = 0;
    bool tied = false;
    for (int candidate = first; candidate >= 0 && m->comparisons <= MOST_COMPARISONS;
         candidate = m->to.next[way][candidate]) {
        m->comparisons += way != SN_BARE;
        if (!is_candidate(m, node, candidate, way))
            continue;
        const int score = likeness(m, node, candidate, m->to.next[way][first] < 0);
        const bool rivals = way != SN_BARE && score == m->scores[candidate] &&
                            !same_name(m->from.rig, node, m->from.rig, m->matches->owners[candidate]);
        if (score < best_score || (score <= m->scores[candidate] && !rivals))
            continue;
        if (score > best_score) {
            best = candidate;
            best_score = score;
            tied = false;
        }
        tied |= way != SN_BARE && !same_name(m->to.rig, best, m->to.rig, candidate);
    }
    if (best < 0)
        return;
    m->contested[best] |= best_score == m->scores[best];
    if (tied || best_score == m->scores[best])
        m->matches->doubts[node] = SN_AMBIGUOUS;
    else
        claim(m, node, best, best_score);
}

static void settle(matcher *m) {
    for (int match = 0; match < m->to.rig->node_count; match++) {
        const int owner = m->matches->owners[match];
        if (owner < 0)
            continue;
        m->scores[match] = SETTLED;
        m->matches->doubts[owner] = m->contested[match] ? SN_AMBIGUOUS : SN_NO_DOUBT;
        if (m->contested[match])
            m->matches->nodes[owner] = m->matches->owners[match] = -1;
    }
}

static sinew_status match_spelling(matcher *m, sn_spelling way, sinew_error *error) {
    const sinew_rig *from = m->from.rig;
    for (int node = 0; node < from->node_count; node++) {
        if (m->matches->nodes[node] >= 0 || (way != SN_BARE && (m->matches->doubts[node] || sn_is_unnamed(from, node))))
            continue;
        match_node(m, node, way);
        if (m->comparisons > MOST_COMPARISONS)
            return sn_fail(error, SINEW_ERROR_LIMIT, "too many nodes are named \"%.200s\" to match them by name",
                           from->nodes[node].name);
    }
    settle(m);
    return SINEW_OK;
}

sinew_status sn_match_names(sn_matches *matches, const sinew_bind_options *options, sn_arena *scratch,
                            sinew_error *error) {
    matcher m = {matches,
                 scratch,
                 .from.rig = matches->from,
                 .to.rig = matches->to,
                 .scores = SN_TAKE(scratch, int, matches->to->node_count),
                 .contested = SN_TAKE(scratch, bool, matches->to->node_count)};
    spell_nodes(&m, &m.from);
    spell_nodes(&m, &m.to);
    m.listed = m.spellings.count;
    list_nodes(&m, &m.from);
    list_nodes(&m, &m.to);
    if (scratch->failed)
        return sn_fail_memory(error);
    SN_TRY(apply_renames(&m, options, error));
    for (sn_spelling way = SN_BARE; way < (matches->as_version_1 ? SN_SANITISED : SN_SPELLINGS); way++)
        SN_TRY(match_spelling(&m, way, error));
    return SINEW_OK;
}
