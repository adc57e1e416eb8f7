/* Warns of what is left out, where the character would look or move otherwise with it. */
#include "io/fbx/fbx.h"

static bool constrains_a_node(sn_fbx *fbx, const sn_fbx_object *constraint) {
    static const char *const names[] = {"Active", "Weight"};
    sn_fbx_property properties[] = {{.numbers = {1}}, {.numbers = {100}}};
    sn_fbx_read_properties(&fbx->document, constraint->record, names, SN_COUNT_OF(names), properties);
    if (properties[0].numbers[0] == 0 || properties[1].numbers[0] == 0)
        return false;
    FOR_LINKS(link, &fbx->document, constraint->sources, SN_FBX_MODEL) {
        if (sn_fbx_starts(link->property, "Constrained") || sn_fbx_is(link->property, "First Joint"))
            return true;
    }
    return false;
}

static void warn_of_geometry(sn_fbx *fbx, const sn_fbx_node *node) {
    sn_fbx_document *document = &fbx->document;
    if (sn_fbx_first(document, node->object->sources, SN_FBX_SURFACE))
        sn_import_warn(fbx->import, node->object->record, "NURBS are left out; convert them to polygons");
    if (node->mesh && sn_fbx_first(document, node->mesh->sources, SN_FBX_VERTEX_CACHE))
        sn_import_warn(fbx->import, node->object->record, "vertex caches are left out; use a skin or blend shapes");
}

void sn_fbx_warn_of_omissions(sn_fbx *fbx) {
    for (int i = 0; i < fbx->objects.counts[SN_FBX_CONSTRAINT]; i++) {
        const sn_fbx_object *constraint = fbx->objects.of[SN_FBX_CONSTRAINT][i];
        if (constrains_a_node(fbx, constraint))
            sn_import_warn(fbx->import, constraint->record, "constraints are left out; bake the animation on export");
    }
    for (int i = 0; i < fbx->node_count && !fbx->import->options.skip_meshes; i++)
        if (!fbx->nodes[i].hidden)
            warn_of_geometry(fbx, &fbx->nodes[i]);
}
