/* A clip's events from JSON, as graphs and takes give them. */
#include "io/graph/form.h"

#include <string.h>

/* Sorts an event's members: the known ones of the right type into `event`, and all others into its payload. */
static void read_payload(sinew_form *form, sn_arena *arena, const sinew_json *json, sinew_event_desc *event) {
    sinew_json_writer others = {.allocator = form->allocator};
    sinew_json_write_open(&others, NULL, '{');
    for (int i = 0; i < sinew_json_count(json); i++) {
        const char *key = sinew_json_string(sinew_json_key(json, i));
        const sinew_json *value = sinew_json_at(json, i);
        const bool number = sinew_json_type_of(value) == SINEW_JSON_NUMBER;
        if (strcmp(key, "number") == 0 && number)
            event->number = sinew_json_number(value, 0);
        else if (strcmp(key, "string") == 0 && sinew_json_string(value))
            event->string = sinew_json_string(value);
        else if (strcmp(key, "time") != 0 && strcmp(key, "name") != 0 &&
                 (strcmp(key, "endTime") != 0 || event->end_time == 0))
            sinew_json_write_value(&others, key, value);
    }
    sinew_json_write_close(&others, '}');
    if (others.status == SINEW_OK && others.length > strlen("{}"))
        event->json = sn_arena_string(arena, others.text);
    sn_form_allocated(form, others.status == SINEW_OK && !arena->failed);
    sinew_json_writer_free(&others);
}

/* Release 1.0 passed any "endTime" on as payload, so one that makes no span still is, and is no error. */
static void read_end(sinew_form *form, const sinew_json *value, sinew_event_desc *event, int *spans) {
    const double end = sinew_json_number(value, 0);
    const bool span = end > event->time && end > 0;
    if (span && ++*spans <= SINEW_MAX_SPANS)
        event->end_time = end;
    else if (span)
        sn_form_warn(form, value, "this event is an instant: only %d of a clip's can span a time", SINEW_MAX_SPANS);
    else if (sinew_json_type_of(value) > SINEW_JSON_NULL)
        sn_form_warn(form, value, "this event is an instant: to span a time, its \"endTime\" must be a number above %s",
                     sn_number(event->time > 0 ? event->time : 0).text);
}

static bool read_event(sinew_form *form, sn_arena *arena, const sinew_json *json, sinew_event_desc *event, int *spans) {
    *event = (sinew_event_desc){.size = sizeof *event};
    if (!sinew_form_value(form, json, &(sinew_field){"events", .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true}))
        return false;
    const sinew_field fields[] = {{"time", .number = &event->time}, {"name", .string = &event->name}};
    bool valid = true;
    for (int i = 0; i < 2; i++) {
        const sinew_json *value = sinew_json_get(json, fields[i].key);
        if (!value)
            sn_form_error(form, json, "an event needs the key \"%s\"", fields[i].key);
        valid &= value && sinew_form_value(form, value, &fields[i]);
    }
    read_end(form, sinew_json_get(json, "endTime"), event, spans);
    read_payload(form, arena, json, event);
    return valid;
}

static const sinew_event_desc *read_events(sinew_form *form, sn_arena *arena, const sinew_json *list, int *count) {
    sinew_event_desc *events = SN_TAKE(arena, sinew_event_desc, sinew_json_count(list));
    *count = 0;
    if (!sn_form_allocated(form, events != NULL))
        return NULL;
    for (int i = 0, spans = 0; i < sinew_json_count(list) && !form->stopped; i++)
        *count += read_event(form, arena, sinew_json_at(list, i), &events[*count], &spans);
    return events;
}

const sinew_clip_events_desc *sn_form_clip_events(sinew_form *form, sn_arena *arena, const sinew_json *map) {
    sinew_clip_events_desc *all = SN_TAKE(arena, sinew_clip_events_desc, sinew_json_count(map));
    if (!sn_form_allocated(form, all != NULL))
        return NULL;
    for (int i = 0; i < sinew_json_count(map); i++) {
        const sinew_json *list = sinew_json_at(map, i);
        all[i] = (sinew_clip_events_desc){.size = sizeof *all, .clip = sinew_json_string(sinew_json_key(map, i))};
        if (sinew_form_value(form, list, &(sinew_field){all[i].clip, .types = SINEW_FIELD_TYPE(ARRAY)}))
            all[i].events = read_events(form, arena, list, &all[i].event_count);
    }
    return all;
}
