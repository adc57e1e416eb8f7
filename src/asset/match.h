/* Matching one rig with another, for clips from other files and for clothing. docs/clips.md has the rules. */
#ifndef SINEW_ASSET_MATCH_H
#define SINEW_ASSET_MATCH_H

#include "asset/rig.h"

#include <sinew/humanoid.h>

/* What a warning should say of a node, if it matters to the caller. */
typedef enum sn_doubt {
    SN_NO_DOUBT,
    SN_AMBIGUOUS,  /* it has no match, as its name could stand for several */
    SN_BY_POSITION /* its morph targets went by position to a mesh with another number of them */
} sn_doubt;

#define SN_AMBIGUITY \
    "could match in more than one way, as names differ only in prefixes or punctuation; a name map can pair them"

/* The arrays hold indices, or -1. No node of `to` is used twice. */
typedef struct sn_matches {
    const sinew_rig *from, *to;
    int *nodes;       /* by node of `from` */
    int *owners;      /* the other way round */
    int *values;      /* by value of `from` */
    int *more_values; /* by value of `to`: another with the same source, in a mesh that was split */
    sn_doubt *doubts; /* by node of `from` */
    /* Release 1.0 took every name at its word. Its snapshots hash a clip as it matched it, right or wrong. */
    bool as_version_1;
} sn_matches;

/* Fills in matches whose rigs are set, with memory from `scratch`. */
sinew_status sn_match_rigs(sn_matches *matches, const sinew_bind_options *options, sn_arena *scratch,
                           sinew_error *error);

/* If both rigs are humanoids and differ too much for a clip to suit, says how one role does; otherwise NULL. */
const char *sn_compare_bodies(const sinew_clip *clip, const sn_matches *matches, sinew_role *role);

static inline void sn_pair_nodes(sn_matches *matches, int node, int match) {
    matches->nodes[node] = match;
    matches->owners[match] = node;
}

/* The stages of sn_match_rigs(), in order. The last two return false without memory. */
sinew_status sn_match_names(sn_matches *matches, const sinew_bind_options *options, sn_arena *scratch,
                            sinew_error *error);
bool sn_match_unnamed(sn_matches *matches, sn_arena *scratch);
bool sn_match_values(sn_matches *matches, sn_arena *scratch);

/* A rig's unnamed nodes, as lists of siblings. */
typedef struct sn_unnamed_children {
    int *first; /* by node, and at -1 for the roots */
    int *next;
} sn_unnamed_children;

/* The arena's `failed` says whether there was memory. */
sn_unnamed_children sn_list_unnamed(const sinew_rig *rig, sn_arena *scratch);
/* `count` indices that are all -1, or NULL. */
int *sn_take_indices(sn_arena *scratch, int count);

#endif
