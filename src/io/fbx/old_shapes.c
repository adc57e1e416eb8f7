/*
 * Before version 7200, a blend shape was a Shape record inside its mesh, and its slider a property of the same name on
 * the mesh or its node. This makes the objects and connections that later versions would have.
 */
#include "io/fbx/objects.h"

enum {
    FIRST_VERSION_WITH_CHANNELS = 7200
};

static void add_link(sn_fbx_document *document, const sn_fbx_link **list, sn_fbx_object *object, const char *property) {
    sn_fbx_link *link = sn_import_take(document->import, &document->arena, object->record, 1, sizeof *link);
    if (!link)
        return;
    *link = (sn_fbx_link){object, {property, strlen(property)}, *list};
    *list = link;
}

static void redirect_curves(sn_fbx_document *document, const sn_fbx_object *owner, sn_fbx_object *channel) {
    FOR_LINKS(link, document, owner->sources, SN_FBX_CURVE_NODE) {
        if (sn_import_spend(document->import, owner->record, link->property.length, 1) &&
            sn_fbx_same(link->property, channel->name))
            add_link(document, &link->object->destinations, channel, "DeformPercent");
    }
}

static int count_shapes(const sn_fbx_object *mesh) {
    int count = 0;
    for (const sn_fbx_record *record = mesh->record->children; record; record = record->next)
        count += sn_fbx_is(record->name, "Shape");
    return count;
}

static void add_channels(sn_fbx_document *document, sn_fbx_objects *objects, sn_fbx_object *mesh) {
    const int count = count_shapes(mesh);
    /* The blend shape, and then a channel and a shape for each record. */
    sn_fbx_object *made =
        sn_import_take(document->import, &document->arena, mesh->record, 2 * (uint64_t)count + 1, sizeof *made);
    if (!made || !count)
        return;
    made[0] = (sn_fbx_object){.record = mesh->record, .kind = SN_FBX_BLEND_SHAPE};
    sn_fbx_object *channel = made + 1;
    for (const sn_fbx_record *record = mesh->record->children; record; record = record->next) {
        if (!sn_fbx_is(record->name, "Shape"))
            continue;
        sn_fbx_cursor cursor = sn_fbx_values(document, record);
        const int index = objects->counts[SN_FBX_CHANNEL]++;
        channel[0] = (sn_fbx_object){
            .record = record, .name = sn_fbx_next(&cursor).text, .kind = SN_FBX_CHANNEL, .index = index};
        channel[1] = (sn_fbx_object){.record = record, .kind = SN_FBX_SHAPE};
        objects->of[SN_FBX_CHANNEL][index] = channel;
        add_link(document, &channel->sources, &channel[1], "");
        redirect_curves(document, mesh, channel);
        FOR_LINKS(model, document, mesh->destinations, SN_FBX_MODEL) {
            redirect_curves(document, model->object, channel);
        }
        channel += 2;
    }
    for (size_t i = (size_t)count; i > 0; i--)
        add_link(document, &made->sources, &made[2 * i - 1], "");
    add_link(document, &mesh->sources, made, "");
}

bool sn_fbx_upgrade_shapes(sn_fbx_document *document, sn_fbx_objects *objects) {
    if (document->version >= FIRST_VERSION_WITH_CHANNELS)
        return true;
    const size_t known = (size_t)objects->counts[SN_FBX_CHANNEL];
    uint64_t total = known;
    for (int i = 0; i < objects->counts[SN_FBX_MESH]; i++)
        total += (uint64_t)count_shapes(objects->of[SN_FBX_MESH][i]);
    sn_fbx_object **channels = sn_import_take(document->import, &document->arena, NULL, total, sizeof(void *));
    if (!channels)
        return false;
    objects->of[SN_FBX_CHANNEL] = memcpy(channels, objects->of[SN_FBX_CHANNEL], known * sizeof(void *));
    for (int i = 0; i < objects->counts[SN_FBX_MESH]; i++)
        add_channels(document, objects, objects->of[SN_FBX_MESH][i]);
    return sn_import_ok(document->import);
}
