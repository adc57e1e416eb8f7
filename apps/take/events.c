#include "take/events.h"

#include "take/clip_list.h"

#include <string.h>

/* Sorts an event's members: the known ones of the right type into `event`, and all others into its payload. */
static void read_payload(take_loader *loader, const sinew_json *json, sinew_event_desc *event) {
    sinew_json_writer others = {0};
    sinew_json_write_open(&others, NULL, '{');
    for (int i = 0; i < sinew_json_count(json); i++) {
        const char *key = sinew_json_string(sinew_json_key(json, i));
        const sinew_json *value = sinew_json_at(json, i);
        if (strcmp(key, "number") == 0 && sinew_json_type_of(value) == SINEW_JSON_NUMBER)
            event->number = sinew_json_number(value, 0);
        else if (strcmp(key, "string") == 0 && sinew_json_string(value))
            event->string = sinew_json_string(value);
        else if (strcmp(key, "time") != 0 && strcmp(key, "name") != 0)
            sinew_json_write_value(&others, key, value);
    }
    sinew_json_write_close(&others, '}');
    if (others.status != SINEW_OK)
        sinew_form_report(&loader->form, NULL, SINEW_ERROR_MEMORY, "out of memory");
    else if (others.length > strlen("{}"))
        event->json = take_copy_text(loader, others.text);
    sinew_json_writer_free(&others);
}

static bool read_event(take_loader *loader, const sinew_json *json, sinew_event_desc *event) {
    sinew_form *form = &loader->form;
    *event = (sinew_event_desc){.size = sizeof *event};
    if (!sinew_form_value(form, json, &(sinew_field){"events", .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true}))
        return false;
    const sinew_field fields[] = {{"time", .number = &event->time}, {"name", .string = &event->name}};
    bool valid = true;
    for (int i = 0; i < 2; i++) {
        const sinew_json *value = sinew_json_get(json, fields[i].key);
        if (!value)
            sinew_form_report(form, json, SINEW_ERROR_DATA, "an event needs the key \"%s\"", fields[i].key);
        valid &= value && sinew_form_value(form, value, &fields[i]);
    }
    read_payload(loader, json, event);
    return valid;
}

static const sinew_event_desc *read_list(take_loader *loader, const sinew_json *list, int *count) {
    sinew_event_desc *events = take_allocate(loader, sinew_json_count(list), sizeof *events);
    for (int event = 0; events && event < sinew_json_count(list); event++)
        *count += read_event(loader, sinew_json_at(list, event), &events[*count]);
    return events;
}

sinew_clip *take_with_events(take_loader *loader, const sinew_clip *clip) {
    const sinew_json *list = sinew_json_get(loader->events, sinew_clip_name(clip));
    if (!list && sinew_clip_alias(clip))
        list = sinew_json_get(loader->events, sinew_clip_alias(clip));
    if (sinew_json_type_of(list) != SINEW_JSON_ARRAY)
        return NULL;
    /* Their faults are reported when they are read in their turn. */
    const sinew_form form = loader->form;
    loader->form.reporter = (sinew_reporter){0};
    int count = 0;
    const sinew_event_desc *events = read_list(loader, list, &count);
    loader->form = form;
    sinew_clip *result = NULL;
    sinew_clip_with_events(clip, events, count, &result, NULL);
    return result;
}

static void give_events(take_loader *loader, const sinew_json *name, const sinew_event_desc *events, int count) {
    const sinew_clip *plain = take_listed_clip(loader, name);
    sinew_clip *clip = NULL;
    sinew_error error;
    if (plain &&
        sinew_form_check(&loader->form, name, sinew_clip_with_events(plain, events, count, &clip, &error), &error))
        take_add_clip(loader, clip, (take_clip_origin){.entry = name, .replaces = true});
}

void take_read_events(take_loader *loader, const sinew_json *map) {
    for (int i = 0; i < sinew_json_count(map); i++) {
        const sinew_json *name = sinew_json_key(map, i);
        const sinew_json *list = sinew_json_at(map, i);
        if (!sinew_form_value(&loader->form, list,
                              &(sinew_field){sinew_json_string(name), .types = SINEW_FIELD_TYPE(ARRAY)}))
            continue;
        int count = 0;
        const sinew_event_desc *events = read_list(loader, list, &count);
        give_events(loader, name, events, count);
    }
}
