#include "io/fbx/objects.h"

#include "base/names.h"

enum {
    BYTES_A_STEP = 16 /* what following a link is charged as */
};

/* Finds objects by their ids. */
typedef struct directory {
    sn_fbx_object **slots;
    size_t mask;
    uint64_t seed; /* made from all the ids, so that a file cannot choose ones that collide */
} directory;

static sn_fbx_kind kind_of(sn_fbx_text type, sn_fbx_text subtype) {
    if (sn_fbx_is(type, "AnimationCurve"))
        return SN_FBX_CURVE;
    static const struct {
        const char *type, *subtype; /* NULL for any */
        sn_fbx_kind kind;
    } kinds[] = {{"AnimationCurveNode", NULL, SN_FBX_CURVE_NODE},
                 {"Model", NULL, SN_FBX_MODEL},
                 {"Deformer", "Cluster", SN_FBX_CLUSTER},
                 {"Deformer", "Skin", SN_FBX_SKIN},
                 {"Deformer", "BlendShape", SN_FBX_BLEND_SHAPE},
                 {"Deformer", "BlendShapeChannel", SN_FBX_CHANNEL},
                 {"Deformer", "VertexCacheDeformer", SN_FBX_VERTEX_CACHE},
                 {"Geometry", "Mesh", SN_FBX_MESH},
                 {"Geometry", "Shape", SN_FBX_SHAPE},
                 {"Geometry", "NurbsSurface", SN_FBX_SURFACE},
                 {"Geometry", "TrimNurbsSurface", SN_FBX_SURFACE},
                 {"Geometry", "Nurbs", SN_FBX_SURFACE},
                 {"Geometry", "Patch", SN_FBX_SURFACE},
                 {"Material", NULL, SN_FBX_MATERIAL},
                 {"Texture", NULL, SN_FBX_TEXTURE},
                 {"LayeredTexture", NULL, SN_FBX_LAYERED_TEXTURE},
                 {"Video", NULL, SN_FBX_VIDEO},
                 {"AnimationStack", NULL, SN_FBX_STACK},
                 {"AnimationLayer", NULL, SN_FBX_LAYER},
                 {"Constraint", NULL, SN_FBX_CONSTRAINT}};
    for (int i = 0; i < SN_COUNT_OF(kinds); i++)
        if (sn_fbx_is(type, kinds[i].type) && (!kinds[i].subtype || sn_fbx_is(subtype, kinds[i].subtype)))
            return kinds[i].kind;
    return SN_FBX_OTHER;
}

static size_t count_children(const sn_fbx_record *record) {
    size_t count = 0;
    for (const sn_fbx_record *child = record->children; child; child = child->next)
        count++;
    return count;
}

/* The slot that has the id, or else the empty one where it belongs. */
static sn_fbx_object **find_slot(const directory *ids, int64_t id) {
    uint64_t hash = ((uint64_t)id ^ ids->seed) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
    size_t slot = (size_t)(hash >> 32) & ids->mask;
    while (ids->slots[slot] && ids->slots[slot]->id != id)
        slot = (slot + 1) & ids->mask;
    return &ids->slots[slot];
}

static sn_fbx_object read_object(sn_fbx_document *document, const sn_fbx_record *record) {
    sn_fbx_cursor cursor = sn_fbx_values(document, record);
    const sn_fbx_value id = sn_fbx_next(&cursor);
    sn_fbx_object object = {.record = record, .id = id.integer};
    object.name = sn_fbx_without_class(document, sn_fbx_next(&cursor).text);
    object.subtype = sn_fbx_next(&cursor).text;
    object.kind = id.type == SN_FBX_INTEGER ? kind_of(record->name, object.subtype) : SN_FBX_OTHER;
    return object;
}

static bool list_objects(sn_fbx_document *document, const sn_fbx_record *list, sn_fbx_objects *objects,
                         directory *ids) {
    sn_import *import = document->import;
    const size_t count = count_children(list);
    sn_fbx_object *all = sn_import_take(import, &document->arena, list, count, sizeof *all);
    if (!all)
        return false;
    sn_fbx_object *object = all;
    for (const sn_fbx_record *record = list->children; record; record = record->next, object++) {
        *object = read_object(document, record);
        object->index = objects->counts[object->kind]++;
        ids->seed = sn_hash(ids->seed, &object->id, sizeof object->id);
    }
    while (ids->mask < 2 * count)
        ids->mask = 2 * ids->mask + 1;
    ids->slots = sn_import_take(import, &document->arena, list, ids->mask + 1, sizeof(void *));
    for (int kind = 0; kind < SN_FBX_KINDS; kind++)
        objects->of[kind] =
            sn_import_take(import, &document->arena, list, (uint64_t)objects->counts[kind], sizeof(void *));
    for (size_t i = 0; i < count && sn_import_ok(import); i++) {
        objects->of[all[i].kind][all[i].index] = &all[i];
        sn_fbx_object **slot = find_slot(ids, all[i].id);
        if (all[i].kind == SN_FBX_OTHER || !all[i].id) /* 0 is the scene itself */
            continue;
        if (*slot)
            sn_import_warn(import, all[i].record, "an earlier object has the same id, and gets its connections");
        else
            *slot = &all[i];
    }
    return sn_import_ok(import);
}

/* Fills in a pair of links: to the source, and to the destination. False if the connection is of no use. */
static bool read_connection(sn_fbx_document *document, const sn_fbx_record *record, const directory *ids,
                            sn_fbx_link *pair) {
    sn_fbx_cursor cursor = sn_fbx_values(document, record);
    const sn_fbx_text type = sn_fbx_next(&cursor).text;
    if (!sn_fbx_is(type, "OO") && !sn_fbx_is(type, "OP"))
        return false;
    pair[0].object = *find_slot(ids, sn_fbx_next(&cursor).integer);
    pair[1].object = *find_slot(ids, sn_fbx_next(&cursor).integer);
    pair[0].property = pair[1].property = sn_fbx_is(type, "OP") ? sn_fbx_next(&cursor).text : (sn_fbx_text){0};
    return pair[0].object && pair[1].object;
}

static bool connect_objects(sn_fbx_document *document, const sn_fbx_record *list, const directory *ids) {
    sn_fbx_link *links =
        sn_import_take(document->import, &document->arena, list, count_children(list), 2 * sizeof *links);
    if (!links)
        return false;
    sn_fbx_link *pair = links;
    for (const sn_fbx_record *record = list->children; record; record = record->next)
        pair += read_connection(document, record, ids, pair) ? 2 : 0;
    while (pair > links) {
        pair -= 2;
        sn_fbx_object *source = pair[0].object;
        sn_fbx_object *destination = pair[1].object;
        pair[0].next = destination->sources;
        destination->sources = &pair[0];
        pair[1].next = source->destinations;
        source->destinations = &pair[1];
    }
    return sn_import_ok(document->import);
}

bool sn_fbx_read_objects(sn_fbx_document *document, sn_fbx_objects *objects) {
    const sn_fbx_record *list = sn_fbx_child(document, &document->root, "Objects");
    const sn_fbx_record *connections = sn_fbx_child(document, &document->root, "Connections");
    if (!list || !connections)
        return sn_import_fail(document->import, NULL, "the file is cut short, or damaged: it has no %s",
                              list ? "Connections" : "Objects");
    directory ids = {0};
    return list_objects(document, list, objects, &ids) && connect_objects(document, connections, &ids) &&
           sn_fbx_upgrade_shapes(document, objects);
}

const sn_fbx_link *sn_fbx_seek(sn_fbx_document *document, const sn_fbx_link *link, sn_fbx_kind kind) {
    uint64_t steps = 1;
    for (; link && link->object->kind != kind; link = link->next)
        steps++;
    return sn_import_spend(document->import, link ? link->object->record : NULL, steps, BYTES_A_STEP) ? link : NULL;
}

const sn_fbx_object *sn_fbx_first(sn_fbx_document *document, const sn_fbx_link *links, sn_fbx_kind kind) {
    const sn_fbx_link *link = sn_fbx_seek(document, links, kind);
    return link ? link->object : NULL;
}
