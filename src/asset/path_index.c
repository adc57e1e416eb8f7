#include "asset/path_index.h"

#include "asset/rig.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEW_NAMESAKES = 32 /* trying each of so many costs no more than the index would */
};

/* A name with a slash would not be found by splitting a path. */
static bool needs_index(const sinew_rig *rig) {
    int most = 0;
    for (int name = 0; rig->node_count > rig->node_names.count && name < rig->node_names.count; name++) {
        if (strchr(rig->node_names.names[name], '/'))
            return false;
        int count = 0;
        for (int node = rig->first_named[name]; node >= 0; node = rig->next_named[node])
            count++;
        most = SN_MAX(most, count);
    }
    return most > FEW_NAMESAKES;
}

static int name_key(const sinew_rig *rig, int name, bool is_root) {
    return is_root ? name : rig->node_names.count + name;
}

static sn_path_key key_of(const sinew_rig *rig, const int *ranks, int node) {
    const int parent = rig->nodes[node].parent;
    const int name = name_key(rig, sn_names_find(&rig->node_names, rig->nodes[node].name), parent < 0);
    return (sn_path_key){name, parent < 0 ? -1 : ranks[parent], node};
}

static int compare_paths(const sn_path_key *a, const sn_path_key *b) {
    return a->name != b->name ? a->name - b->name : a->above - b->above;
}

static int compare_keys(const void *a, const void *b) {
    const int order = compare_paths(a, b);
    return order ? order : ((const sn_path_key *)a)->node - ((const sn_path_key *)b)->node;
}

/* Sorts and ranks the keys, and returns how many of them differ. */
static int rank(sn_path_key *keys, int count, int *ranks) {
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    int different = 0;
    for (int i = 0, first = 0; i < count; i++) {
        if (compare_paths(&keys[first], &keys[i]) != 0)
            first = i;
        ranks[keys[i].node] = first;
        different += first == i;
    }
    return different;
}

/* As for a suffix array: each round doubles the number of names that a rank stands for. */
static void sort_by_path(const sinew_rig *rig, sn_path_key *keys, int *ranks, int *ancestors) {
    const int count = rig->node_count;
    for (int node = 0; node < count; node++) {
        keys[node] = key_of(rig, ranks, node);
        ancestors[node] = rig->nodes[node].parent;
    }
    for (int before = 0, now = rank(keys, count, ranks); now > before && now < count;) {
        for (int node = 0; node < count; node++)
            keys[node] = (sn_path_key){ranks[node], ancestors[node] < 0 ? -1 : ranks[ancestors[node]], node};
        for (int i = count - 1; i >= 0; i--) {
            int *ancestor = &ancestors[sn_rig_ordered(rig, i)];
            *ancestor = *ancestor < 0 ? -1 : ancestors[*ancestor];
        }
        before = now;
        now = rank(keys, count, ranks);
    }
    for (int i = 0; i < count; i++)
        keys[i] = key_of(rig, ranks, keys[i].node);
}

sinew_status sn_index_paths(sinew_rig *rig, sinew_error *error) {
    if (!needs_index(rig))
        return SINEW_OK;
    sn_arena *arena = &rig->asset.arena;
    sn_path_key *keys = SN_TAKE(arena, sn_path_key, rig->node_count);
    int *ranks = SN_TAKE(arena, int, rig->node_count);
    int *ancestors = keys && ranks ? sn_allocate(&arena->allocator, (size_t)rig->node_count, sizeof(int)) : NULL;
    if (!ancestors)
        return sn_fail_memory(error);
    sort_by_path(rig, keys, ranks, ancestors);
    sn_free(&arena->allocator, ancestors);
    rig->paths = (sn_path_index){keys, ranks};
    return SINEW_OK;
}

/* The first place whose key is not less. */
static int place_of(const sinew_rig *rig, int name, int above) {
    int low = 0;
    for (int high = rig->node_count; low < high;) {
        const int middle = low + (high - low) / 2;
        if (compare_paths(&rig->paths.keys[middle], &(sn_path_key){name, above, 0}) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

sn_path_range sn_path_descend(const sinew_rig *rig, sn_path_range parents, const char *path) {
    for (;;) {
        const size_t length = strcspn(path, "/");
        const int name = sn_names_find_part(&rig->node_names, path, length);
        if (name < 0)
            return (sn_path_range){0, 0};
        const int key = name_key(rig, name, parents.first < 0);
        parents = (sn_path_range){place_of(rig, key, parents.first), place_of(rig, key, parents.end)};
        if (!path[length] || parents.first == parents.end)
            return parents;
        path += length + 1;
    }
}
