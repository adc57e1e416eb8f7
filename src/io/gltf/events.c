/* A clip's events, which sinew keeps in its animation's extras. Other tools edit extras, so faults there only warn. */
#include "io/gltf/gltf.h"

enum {
    BYTES_AN_EVENT = 128 /* the clip's own copy, without the strings */
};

static bool has_field_of_its_own(const char *key, const sinew_json *value, bool spans) {
    return strcmp(key, "time") == 0 || strcmp(key, "name") == 0 || (spans && strcmp(key, "endTime") == 0) ||
           (strcmp(key, "number") == 0 && sn_json_type(value) == SINEW_JSON_NUMBER) ||
           (strcmp(key, "string") == 0 && sn_json_type(value) == SINEW_JSON_STRING);
}

/* An event's other members as the text of an object, or NULL if it has none. */
static const char *read_payload(sn_import *import, const sinew_json *json, bool spans) {
    sinew_json_writer others = {.allocator = import->files.allocator};
    for (int i = 0; i < sinew_json_count(json); i++) {
        const char *key = sinew_json_key(json, i)->text;
        if (has_field_of_its_own(key, sinew_json_at(json, i), spans))
            continue;
        if (!others.depth)
            sinew_json_write_open(&others, NULL, '{');
        sinew_json_write_value(&others, key, sinew_json_at(json, i));
    }
    if (others.depth)
        sinew_json_write_close(&others, '}');
    if (others.status != SINEW_OK)
        sn_import_stop(import, others.status, NULL, "out of memory");
    const char *text =
        sn_import_spend(import, json, others.length, 2) ? sn_arena_string(&import->arena, others.text) : NULL;
    sinew_json_writer_free(&others);
    return text;
}

void sn_gltf_read_events(sn_gltf *gltf, const sinew_json *animation, sinew_clip_desc *clip) {
    sn_import *import = gltf->import;
    const sinew_json *list = sn_gltf_own_extra(animation, "events");
    if (sn_json_type(list) != SINEW_JSON_ARRAY) {
        if (sn_json_type(list) > SINEW_JSON_NULL)
            sn_import_warn(import, list, "this is not a list of events, and is ignored");
        return;
    }
    sn_import_spend(import, list, (uint64_t)sn_json_length(list), BYTES_AN_EVENT);
    sinew_event_desc *events = SN_IMPORT_TAKE(import, list, sinew_event_desc, sn_json_length(list));
    clip->events = events;
    int span_count = 0;
    for (int i = 0; events && i < sn_json_length(list) && sn_import_check_arena(import); i++) {
        const sinew_json *json = &list->items[i];
        const sinew_json *time = sn_json_get(json, "time");
        const char *name = sinew_json_string(sn_json_get(json, "name"));
        if (!name || sn_json_type(time) != SINEW_JSON_NUMBER) {
            sn_import_warn(import, json, "an event needs a time in seconds and a name; those without are left out");
            continue;
        }
        const double end = sinew_json_number(sn_json_get(json, "endTime"), 0);
        bool spans = end > 0 && end > sn_json_number(time);
        if (spans && ++span_count > SINEW_MAX_SPANS) {
            sn_import_warn(import, json,
                           "only a clip's first %d events with an endTime span a time; the rest are instants",
                           SINEW_MAX_SPANS);
            spans = false;
        }
        events[clip->event_count++] = (sinew_event_desc){.size = sizeof *events,
                                                         .time = sn_json_number(time),
                                                         .name = name,
                                                         .number = sinew_json_number(sn_json_get(json, "number"), 0),
                                                         .string = sinew_json_string(sn_json_get(json, "string")),
                                                         .json = read_payload(import, json, spans),
                                                         .end_time = spans ? end : 0};
    }
    sn_import_check_arena(import);
}
