/*
 * Matches nodes without names by where they hang and what they hold, wherever that leaves one choice.
 *
 * Two such nodes match if one file is the other with nodes added at the end; if they are the top of one skeleton; if
 * their children match; or if their parents match, and their subtrees, targets or rests tell them from their siblings.
 */
#include "asset/match.h"

#include "base/vector.h"

#include <stdlib.h>

enum {
    DISPUTED = -2,
    TELLING_SIZE = 3 /* the fewest nodes in a subtree whose shape does not recur by chance */
};

/* What may tell a node from its siblings. */
enum {
    SHAPE = 1,   /* of its subtree, with the names there */
    TARGETS = 2, /* their number and names */
    REST = 4,
    INDEX = 8
};

/* Tried in order. The last pairs up an only child on each side. */
static const unsigned clue_sets[] = {SHAPE | TARGETS | REST, SHAPE | TARGETS, SHAPE | REST, SHAPE,
                                     SHAPE | INDEX,          TARGETS,         REST,         0};

typedef struct subtree {
    uint64_t shape;
    int size;
    double length; /* of its bones, which posing does not change */
} subtree;

typedef struct side {
    const sinew_rig *rig;
    const int *partners;
    sn_unnamed_children unnamed;
    subtree *below; /* by node, and at -1 for the whole rig: the sum over its children */
} side;

typedef struct suspect {
    uint64_t clues;
    int side, node;
} suspect;

typedef struct matcher {
    sn_matches *matches;
    side sides[2];
    suspect *suspects;
} matcher;

/* A named node stands for its match, so that spellings do not matter. */
static void measure(side *own, bool is_from) {
    for (int i = own->rig->node_count - 1; i >= 0; i--) {
        const int node = sn_rig_ordered(own->rig, i);
        const int partner = own->partners[node];
        const uint64_t label = sn_is_unnamed(own->rig, node) ? 0
                               : partner < 0                 ? sn_hash_string(0, own->rig->nodes[node].name)
                                                             : sn_hash_number(0, is_from ? partner : node);
        subtree *above = &own->below[own->rig->nodes[node].parent];
        above->shape += sn_hash(label, &own->below[node].shape, sizeof(uint64_t));
        above->size += own->below[node].size + 1;
        above->length += own->below[node].length + sn_length(sn_vec3_load(own->rig->nodes[node].rest->translation));
    }
}

static void vote(int *choice, int node) {
    *choice = *choice == -1 || *choice == node ? node : DISPUTED;
}

/*
 * A skeleton is known wherever it hangs: it is the largest subtree that holds most of `from`, and that `to` has just
 * once, with bones as long. No two such subtrees have one size, so `by_size` can list them.
 */
static void match_skeleton(const matcher *m, int *by_size) {
    sn_matches *matches = m->matches;
    const int count = matches->from->node_count;
    for (int node = 0; node < count; node++) {
        const int size = m->sides[0].below[node].size + 1;
        if (size > count / 2 && size >= TELLING_SIZE && matches->nodes[node] < 0 && sn_is_unnamed(matches->from, node))
            by_size[size - 1] = node;
    }
    int largest = 0;
    int choice = -1;
    for (int match = 0; match < matches->to->node_count; match++) {
        const subtree *theirs = &m->sides[1].below[match];
        const int node = theirs->size >= largest && theirs->size < count ? by_size[theirs->size] : -1;
        const subtree *ours = &m->sides[0].below[node];
        if (node < 0 || ours->shape != theirs->shape || !(fabs(ours->length - theirs->length) <= 1e-3 * ours->length))
            continue;
        choice = theirs->size > largest ? match : DISPUTED;
        largest = theirs->size;
    }
    if (choice >= 0 && matches->owners[choice] < 0 && sn_is_unnamed(matches->to, choice))
        sn_pair_nodes(matches, by_size[largest], choice);
}

/* Unnamed parents match if their matched children all say so. A node is settled before any above it. */
static void match_parents(const matcher *m, int *choices, int *backs) {
    sn_matches *matches = m->matches;
    for (int i = matches->from->node_count - 1; i >= 0; i--) {
        const int node = sn_rig_ordered(matches->from, i);
        const int choice = choices[node];
        if (choice >= 0 && backs[choice] == node && matches->nodes[node] < 0 && matches->owners[choice] < 0)
            sn_pair_nodes(matches, node, choice);
        const int parent = matches->from->nodes[node].parent;
        const int above = matches->nodes[node] < 0 ? -1 : matches->to->nodes[matches->nodes[node]].parent;
        if (parent >= 0 && above >= 0 && sn_is_unnamed(matches->from, parent) && sn_is_unnamed(matches->to, above)) {
            vote(&choices[parent], above);
            vote(&backs[above], parent);
        }
    }
}

static uint64_t hash_clues(const side *own, int node, unsigned clues) {
    const sinew_node_desc *desc = &own->rig->nodes[node];
    uint64_t hash = sn_hash_number(clues & SHAPE ? own->below[node].shape : 0, clues & INDEX ? node : 0);
    for (int i = 0; clues & TARGETS && i < desc->target_count; i++)
        hash = sn_hash_string(hash, desc->target_names[i]);
    return clues & REST ? sn_hash(hash, desc->rest, sizeof *desc->rest) : hash;
}

static int compare_suspects(const void *a, const void *b) {
    const suspect *x = a;
    const suspect *y = b;
    return x->clues != y->clues ? (x->clues > y->clues) - (x->clues < y->clues) : x->side - y->side;
}

static bool has_named_targets(const sinew_node_desc *node) {
    return node->target_count && !sn_is_invented(node->target_names[0], "target", 0);
}

/* For nodes that both have morph targets: whether those could be one mesh's. */
static bool targets_agree(const sn_matches *matches, int node, int match) {
    const sinew_node_desc *from = &matches->from->nodes[node];
    const sinew_node_desc *to = &matches->to->nodes[match];
    if (!has_named_targets(from) || !has_named_targets(to))
        return from->target_count == to->target_count;
    int shared = 0;
    for (int i = 0; i < from->target_count && !shared; i++) {
        const int name = sn_names_find(&matches->to->target_names, from->target_names[i]);
        if (name >= 0)
            sn_rig_weights_named(matches->to, name, match, &shared);
    }
    return shared > 0;
}

/* Whether two nodes that alone share these clues are the same one. `twins` says that their parents' shapes agree. */
static bool is_convincing(const matcher *m, int node, int match, unsigned clues, bool twins) {
    const sinew_node_desc *from = &m->matches->from->nodes[node];
    const sinew_node_desc *to = &m->matches->to->nodes[match];
    const bool meshes = from->target_count && to->target_count;
    const int size = SN_MIN(m->sides[0].below[node].size, m->sides[1].below[match].size) + 1;
    if (meshes && !targets_agree(m->matches, node, match))
        return false;
    if (twins || clues & INDEX)
        return twins;
    /* No parent vouches for a root. */
    if (from->parent < 0)
        return (clues & SHAPE && size >= TELLING_SIZE) || (meshes && has_named_targets(from) && has_named_targets(to));
    return meshes || size > 1 || (clues & SHAPE && !from->target_count && !to->target_count);
}

static void match_children(const matcher *m, const int parents[2], unsigned clues) {
    size_t count = 0;
    for (int i = 0; i < 2; i++) {
        const side *own = &m->sides[i];
        for (int node = own->unnamed.first[parents[i]]; node >= 0; node = own->unnamed.next[node])
            if (own->partners[node] < 0)
                m->suspects[count++] = (suspect){hash_clues(own, node, clues), i, node};
    }
    qsort(m->suspects, count, sizeof *m->suspects, compare_suspects);
    const bool twins = m->sides[0].below[parents[0]].shape == m->sides[1].below[parents[1]].shape;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const suspect *pair = &m->suspects[first];
        while (end < count && m->suspects[end].clues == pair->clues)
            end++;
        if (end == first + 2 && pair[0].side != pair[1].side &&
            is_convincing(m, pair[0].node, pair[1].node, clues, twins))
            sn_pair_nodes(m->matches, pair[0].node, pair[1].node);
    }
}

/* A root of the first `count` nodes may have been given a parent among the later ones. */
static int parent_among(const sinew_node_desc *node, int count) {
    return node->parent < count ? node->parent : -1;
}

/*
 * Whether one rig is the other with more nodes at its end, such as a camera or a new root, none of which could be a
 * second face. Unnamed nodes that all rest at the origin and hold nothing would agree by chance, unless they form a
 * hierarchy that has gained no branch.
 */
static bool is_extension(const matcher *m) {
    const sn_matches *matches = m->matches;
    const int shared = SN_MIN(matches->from->node_count, matches->to->node_count);
    const sinew_rig *longer = matches->from->node_count > shared ? matches->from : matches->to;
    bool placed = false;
    bool faces = false;
    bool linked = false;
    for (int node = 0; node < shared; node++) {
        const sinew_node_desc *from = &matches->from->nodes[node];
        const sinew_node_desc *to = &matches->to->nodes[node];
        const bool meshes = from->target_count && to->target_count;
        const unsigned clues = meshes ? REST | TARGETS : REST;
        const bool unnamed = sn_is_unnamed(matches->from, node) && sn_is_unnamed(matches->to, node);
        if (parent_among(from, shared) != parent_among(to, shared) ||
            (unnamed ? hash_clues(&m->sides[0], node, clues) != hash_clues(&m->sides[1], node, clues)
                     : matches->nodes[node] != node))
            return false;
        placed |= unnamed &&
                  sn_length(sn_vec3_load(from->rest->translation)) + sn_length(sn_vec3_load(from->rest->rotation)) > 0;
        faces |= unnamed && meshes;
        linked |= unnamed && parent_among(from, shared) >= 0;
    }
    for (int node = shared; node < longer->node_count; node++) {
        if (faces && longer->nodes[node].target_count)
            return false;
        linked &= parent_among(&longer->nodes[node], shared) < 0;
    }
    return placed || faces || linked;
}

bool sn_match_unnamed(sn_matches *matches, sn_arena *scratch) {
    const sinew_rig *from = matches->from;
    const sinew_rig *to = matches->to;
    matcher m = {
        matches,
        {{from, matches->nodes, sn_list_unnamed(from, scratch), SN_TAKE(scratch, subtree, from->node_count + 1)},
         {to, matches->owners, sn_list_unnamed(to, scratch), SN_TAKE(scratch, subtree, to->node_count + 1)}},
        SN_TAKE(scratch, suspect, from->node_count + to->node_count)};
    int *choices = sn_take_indices(scratch, from->node_count);
    int *by_size = sn_take_indices(scratch, from->node_count);
    int *backs = sn_take_indices(scratch, to->node_count);
    if (scratch->failed)
        return false;
    for (int i = 0; i < 2; i++) {
        m.sides[i].below++;
        measure(&m.sides[i], i == 0);
    }
    for (int node = is_extension(&m) ? SN_MIN(from->node_count, to->node_count) : 0; node--;)
        if (matches->nodes[node] < 0 && matches->owners[node] < 0)
            sn_pair_nodes(matches, node, node);
    match_skeleton(&m, by_size);
    match_parents(&m, choices, backs);
    for (int i = -1; i < from->node_count; i++) {
        const int node = i < 0 ? -1 : sn_rig_ordered(from, i);
        const int match = i < 0 ? -1 : matches->nodes[node];
        for (int k = 0; (i < 0 || match >= 0) && m.sides[0].unnamed.first[node] >= 0 && k < SN_COUNT_OF(clue_sets); k++)
            match_children(&m, (const int[]){node, match}, clue_sets[k]);
    }
    return true;
}
