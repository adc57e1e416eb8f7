/* Gives each node that has a mesh its skin, and a part for each material. */
#include "io/fbx/geometry.h"

#include <limits.h>

enum {
    BYTES_A_PART = 256
};

/* What has been built from a Mesh object, for other nodes that show it in the same way. */
typedef struct built {
    const sn_fbx_node *node; /* NULL if nothing has */
    int slot_count;
    bool with_colors;
    int skin;
    const sinew_mesh **meshes; /* for each slot; NULL where no polygon has it */
} built;

/* A node's materials, in the order that its polygons number them. With none, it has one slot of -1. */
typedef struct palette {
    int *materials;
    int count;
    bool textured;
} palette;

static palette read_palette(sn_fbx *fbx, const sn_fbx_node *node) {
    palette result = {0};
    FOR_LINKS(link, &fbx->document, node->object->sources, SN_FBX_MATERIAL) {
        result.count++;
    }
    result.count = SN_MAX(result.count, 1);
    result.materials = SN_FBX_SCRATCH(fbx, node->object->record, int, result.count);
    if (result.materials)
        result.materials[0] = -1;
    int slot = 0;
    FOR_LINKS(link, &fbx->document, node->object->sources, SN_FBX_MATERIAL) {
        result.materials[slot++] = link->object->index;
        result.textured |= sn_fbx_first(&fbx->document, link->object->sources, SN_FBX_TEXTURE) ||
                           sn_fbx_first(&fbx->document, link->object->sources, SN_FBX_LAYERED_TEXTURE);
    }
    return result;
}

static int slot_of(const sn_fbx_geometry *geometry, int polygon, int slot_count) {
    const int slot = geometry->slots ? geometry->slots[polygon] : 0;
    return slot >= 0 && slot < slot_count ? slot : 0;
}

static int indices_of(const sn_fbx_geometry *geometry, int polygon) {
    return 3 * SN_MAX(geometry->polygon_starts[polygon + 1] - geometry->polygon_starts[polygon] - 2, 0);
}

/* Returns the triangles, sorted by slot, and fills in where those of each slot end. */
static uint32_t *triangulate(const sn_fbx_geometry *geometry, int slot_count, int *ends) {
    sn_fbx *fbx = geometry->fbx;
    if (geometry->corner_count > INT_MAX / 3) {
        sn_import_fail_limit(fbx->import, geometry->record, "what the mesh needs", SN_LIMIT_MEMORY);
        return NULL;
    }
    for (int i = 0; i < geometry->polygon_count; i++) {
        ends[slot_of(geometry, i, slot_count)] += indices_of(geometry, i);
        if (!indices_of(geometry, i))
            sn_import_warn(fbx->import, geometry->node->object->record, "polygons of 1 or 2 corners are left out");
    }
    int total = 0;
    for (int slot = 0; slot < slot_count; slot++) {
        const int count = ends[slot];
        ends[slot] = total;
        total += count;
    }
    uint32_t *triangles = SN_FBX_SCRATCH(fbx, geometry->record, uint32_t, total);
    for (int i = 0; triangles && i < geometry->polygon_count; i++) {
        int *end = &ends[slot_of(geometry, i, slot_count)];
        if (indices_of(geometry, i) && !sn_fbx_triangulate(geometry, i, triangles + *end))
            return NULL;
        *end += indices_of(geometry, i);
    }
    return triangles;
}

static void build_meshes(const sn_fbx_geometry *geometry, built *result) {
    sn_fbx *fbx = geometry->fbx;
    const sn_fbx_record *where = geometry->record;
    sn_fbx_welder welder = {.geometry = geometry, .latest = SN_FBX_SCRATCH(fbx, where, int, geometry->point_count)};
    int *ends = SN_FBX_SCRATCH(fbx, where, int, result->slot_count);
    result->meshes = SN_FBX_KEEP(fbx, where, const sinew_mesh *, result->slot_count);
    uint32_t *triangles = sn_fbx_ok(fbx) ? triangulate(geometry, result->slot_count, ends) : NULL;
    if (!triangles)
        return;
    welder.earlier = SN_FBX_SCRATCH(fbx, where, int, ends[result->slot_count - 1]);
    welder.corners = SN_FBX_SCRATCH(fbx, where, int, ends[result->slot_count - 1]);
    for (int slot = 0, start = 0; slot < result->slot_count && sn_fbx_ok(fbx); start = ends[slot++])
        if (ends[slot] > start)
            result->meshes[slot] = sn_fbx_build_mesh(&welder, triangles + start, ends[slot] - start);
}

static void build(sn_fbx *fbx, built *result) {
    sn_fbx_geometry geometry = {.fbx = fbx, .node = result->node, .record = result->node->mesh->record};
    if (!sn_fbx_read_geometry(&geometry) || !sn_fbx_read_attributes(&geometry, result->with_colors))
        return;
    result->skin = sn_fbx_add_skin(&geometry);
    if (sn_fbx_read_shapes(&geometry))
        build_meshes(&geometry, result);
}

static bool are_alike(const built *a, const built *b) {
    if (!a->node || a->node->unit != b->node->unit || a->slot_count != b->slot_count ||
        a->with_colors != b->with_colors)
        return false;
    for (int i = 0; i < SN_COUNT_OF(a->node->geometric); i++)
        if (!sn_fbx_is_zero(sn_sub(a->node->geometric[i], b->node->geometric[i])))
            return false;
    return true;
}

static void add_parts(sn_fbx *fbx, const sn_fbx_node *node, built *latest) {
    sn_import *import = fbx->import;
    const palette colors = read_palette(fbx, node);
    /* Beside textures, vertex colours are mostly masks for an engine's shaders. */
    const built wanted = {.node = node, .slot_count = colors.count, .with_colors = !colors.textured};
    if (!are_alike(latest, &wanted)) {
        *latest = wanted;
        build(fbx, latest);
    }
    for (int slot = 0, primitive = 0; latest->meshes && slot < colors.count && sn_fbx_ok(fbx); slot++) {
        if (!latest->meshes[slot])
            continue;
        const sn_fbx_record *where = node->object->record;
        sinew_part *parts =
            sn_import_grow(import, where, (void *)import->model.parts, import->model.part_count, sizeof *parts);
        if (!sn_import_spend(import, where, 1, BYTES_A_PART))
            return;
        parts[import->model.part_count++] = (sinew_part){.size = sizeof *parts,
                                                         .node = node->scaled,
                                                         .primitive = primitive++,
                                                         .mesh = latest->meshes[slot],
                                                         .skin = latest->skin,
                                                         .material = colors.materials[slot],
                                                         .hidden = node->hidden};
        import->model.parts = parts;
    }
}

bool sn_fbx_add_skins_and_parts(sn_fbx *fbx) {
    built *latest = SN_FBX_KEEP(fbx, NULL, built, fbx->objects.counts[SN_FBX_MESH]);
    for (int i = 0; i < fbx->node_count && sn_fbx_ok(fbx); i++) {
        const sn_fbx_node *node = &fbx->nodes[i];
        if (!node->mesh)
            continue;
        if (fbx->import->options.skip_meshes)
            sn_fbx_add_skin(&(sn_fbx_geometry){.fbx = fbx, .node = node, .record = node->mesh->record});
        else
            add_parts(fbx, node, &latest[node->mesh->index]);
        sn_arena_free(&fbx->scratch);
    }
    return sn_fbx_ok(fbx);
}
