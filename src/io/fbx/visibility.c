/* Nodes that are hidden for good, and those that a take shows or hides, which get a property. */
#include "io/fbx/fbx.h"

#include <stdio.h>

enum {
    NAME_CAPACITY = 64
};

static bool takes_change_it(const sn_fbx *fbx, int node) {
    for (int take = 1; take < fbx->take_count; take++) {
        const sn_fbx_track track = fbx->takes[take].motions[node].visibility;
        for (int i = 0; i < track.count; i++)
            if ((track.values[i] != 0) != fbx->nodes[node].visible)
                return true;
    }
    return false;
}

/* It is named as glTF's is, so that takes, masks and the writer treat both alike. */
static void add_property(sn_fbx *fbx, int index) {
    sn_import *import = fbx->import;
    sn_fbx_node *node = &fbx->nodes[index];
    const sn_fbx_record *where = node->object->record;
    char *name = SN_IMPORT_TAKE(import, where, char, NAME_CAPACITY);
    sinew_visibility *list =
        sn_import_grow(import, where, (void *)import->model.visibilities, import->model.visibility_count, sizeof *list);
    if (!sn_fbx_ok(fbx))
        return;
    snprintf(name, NAME_CAPACITY, "/nodes/%d/extensions/KHR_node_visibility/visible", index);
    node->visibility = sn_import_add_property(import, where,
                                              SINEW_WITH(sinew_property_desc, .name = name, .width = 1,
                                                         .rest = {node->visible}, .on_node = true, .node = index));
    list[import->model.visibility_count++] = (sinew_visibility){index, node->visibility};
    import->model.visibilities = list;
}

bool sn_fbx_add_visibilities(sn_fbx *fbx) {
    for (int i = 0; i < fbx->node_count && sn_fbx_ok(fbx); i++) {
        sn_fbx_node *node = &fbx->nodes[i];
        node->visibility = -1;
        if (takes_change_it(fbx, i))
            add_property(fbx, i);
        node->hidden = !node->visible && node->visibility < 0;
        if (node->parent < 0)
            continue;
        /* A group of levels of detail shows one child at a time, and the first is the finest. */
        const sn_fbx_node *parent = &fbx->nodes[node->parent];
        const bool coarser = sn_fbx_is(parent->object->subtype, "LodGroup") && i > node->parent + 1;
        node->hidden |= coarser || (parent->hidden && node->inherits_visibility);
    }
    return sn_fbx_ok(fbx);
}
