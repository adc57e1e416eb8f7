#include "take/attachments.h"

#include "take/character.h"
#include "take/name_map.h"

#include <string.h>

static void check_item(take_loader *loader, const sinew_json *json, take_item *item) {
    const take_file *take = loader->take;
    for (const take_item *other = take->items + 1; other < item; other++)
        if (strcmp(other->name, item->name) == 0)
            sinew_form_report(&loader->form, json, SINEW_ERROR_DATA,
                              "two attachments are named \"%.200s\"; give one another \"name\"", item->name);
    if (!item->node &&
        (sinew_json_get(json, "translation") || sinew_json_get(json, "rotation") || sinew_json_get(json, "scale")))
        sinew_form_report(&loader->form, json, SINEW_ERROR_DATA,
                          "an attachment with an offset is a prop, and needs the \"node\" that it follows");
    if (!item->model || !loader->model)
        return;
    sinew_attachment *trial = NULL;
    sinew_error error;
    sinew_form_check(&loader->form, item->node ? sinew_json_get(json, "node") : json,
                     take_attach(take, item, loader->form.reporter, &trial, &error), &error);
    if (!trial) {
        /* The script is still checked, without it. */
        sinew_model_release(item->model);
        item->model = NULL;
    }
    sinew_attachment_destroy(trial);
}

static void read_attachment(take_loader *loader, const sinew_json *json) {
    take_item item = {.offset = SINEW_TRANSFORM_IDENTITY, .bind = loader->name_map, .attached = true};
    const sinew_json *file = NULL;
    const sinew_json *map = NULL;
    const sinew_field fields[] = {{"model", .value = &file, .types = SINEW_FIELD_TYPE(STRING), .required = true},
                                  {"name", .string = &item.name},
                                  {"node", .string = &item.node},
                                  {"translation", .floats = item.offset.translation, .count = 3},
                                  {"rotation", .floats = item.offset.rotation, .count = 4},
                                  {"scale", .floats = item.offset.scale, .count = 3},
                                  {"nameMap", .value = &map, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true},
                                  {"attached", .boolean = &item.attached},
                                  {0}};
    sinew_form_read(&loader->form, json, "an attachment", fields);
    take_read_name_map(loader, map, &item.bind);
    item.path = take_resolve(loader, file, TAKE_ROLE_MODEL);
    if (!item.path)
        return;
    item.name = item.name ? item.name : sinew_json_string(file);
    item.model = take_load_model(loader, item.path, file, take_load_options(loader->take));
    take_item *kept = &loader->take->items[loader->take->item_count++];
    *kept = item;
    check_item(loader, json, kept);
}

void take_read_attachments(take_loader *loader, const sinew_json *list) {
    for (int i = 0; i < sinew_json_count(list) && !loader->form.stopped; i++)
        read_attachment(loader, sinew_json_at(list, i));
}
