/* Nodes without names, and the meshes that tools move onto them. */
#include "asset/rig.h"

#include <stdio.h>
#include <string.h>

bool sn_is_invented(const char *name, const char *kind, int index) {
    if (strncmp(name, kind, strlen(kind)) != 0)
        return false;
    char suffix[16];
    snprintf(suffix, sizeof suffix, "_%d", index);
    return strcmp(name + strlen(kind), suffix) == 0;
}

int sn_rig_mesh_owner(const sinew_rig *rig, int node) {
    const int parent = rig->nodes[node].parent;
    const bool moved = rig->nodes[node].target_count && parent >= 0 && !rig->nodes[parent].target_count;
    return moved && sn_is_unnamed(rig, node) ? parent : node;
}

int sn_rig_node_of_weight(const sinew_rig *rig, int weight) {
    int low = 0;
    for (int high = rig->node_count - 1; low < high;) {
        const int middle = high - (high - low) / 2;
        if (rig->first_value[middle] <= weight)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

bool sn_rig_has_moved_target(const sinew_rig *rig, int node, int name) {
    int count = 0;
    const int *weights = rig->nodes[node].target_count ? NULL : sn_rig_weights_named(rig, name, -1, &count);
    for (int i = 0; i < count; i++)
        if (sn_rig_mesh_owner(rig, sn_rig_node_of_weight(rig, weights[i])) == node)
            return true;
    return false;
}
