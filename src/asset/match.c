#include "asset/match.h"

#include "base/error.h"

#include <string.h>

int *sn_take_indices(sn_arena *scratch, int count) {
    int *indices = SN_TAKE(scratch, int, count);
    return indices ? memset(indices, -1, (size_t)count * sizeof *indices) : NULL;
}

sn_unnamed_children sn_list_unnamed(const sinew_rig *rig, sn_arena *scratch) {
    sn_unnamed_children lists = {sn_take_indices(scratch, rig->node_count + 1), SN_TAKE(scratch, int, rig->node_count)};
    if (!lists.first || !lists.next)
        return lists;
    lists.first++;
    for (int node = rig->node_count - 1; node >= 0; node--) {
        if (sn_is_unnamed(rig, node)) {
            lists.next[node] = lists.first[rig->nodes[node].parent];
            lists.first[rig->nodes[node].parent] = node;
        }
    }
    return lists;
}

static bool differ_only_in_hints(const sinew_rig *a, const sinew_rig *b) {
    return a->fingerprint == b->fingerprint && a->node_count == b->node_count && a->value_count == b->value_count;
}

sinew_status sn_match_rigs(sn_matches *matches, const sinew_bind_options *options, sn_arena *scratch,
                           sinew_error *error) {
    const sinew_rig *from = matches->from;
    matches->nodes = sn_take_indices(scratch, from->node_count);
    matches->owners = sn_take_indices(scratch, matches->to->node_count);
    matches->values = sn_take_indices(scratch, from->value_count);
    matches->more_values = sn_take_indices(scratch, matches->to->value_count);
    matches->doubts = SN_TAKE(scratch, sn_doubt, from->node_count);
    if (scratch->failed)
        return sn_fail_memory(error);
    if (!matches->as_version_1 && !options->rename_count && differ_only_in_hints(from, matches->to)) {
        for (int node = 0; node < from->node_count; node++)
            sn_pair_nodes(matches, node, node);
        for (int value = 0; value < from->value_count; value++)
            matches->values[value] = value;
        return SINEW_OK;
    }
    SN_TRY(sn_match_names(matches, options, scratch, error));
    const bool done =
        (matches->as_version_1 || sn_match_unnamed(matches, scratch)) && sn_match_values(matches, scratch);
    return done ? SINEW_OK : sn_fail_memory(error);
}
