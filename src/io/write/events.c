/* Writes a clip's events, for which glTF has no place but `extras`. */
#include "io/write/writer.h"

static void write_payload(sn_writer *writer, sinew_json_writer *json, const sinew_event_desc *event) {
    const sinew_json_options options = {.size = sizeof options, .allocator = writer->allocator};
    sn_write_source payload = {0};
    sinew_error error;
    const sinew_status status = sinew_json_parse(event->json, strlen(event->json), &options, &payload.document, &error);
    payload.root = sinew_json_root(payload.document);
    if (status == SINEW_ERROR_MEMORY)
        sn_write_adopt(writer, status, &error);
    else if (sinew_json_type_of(payload.root) != SINEW_JSON_OBJECT)
        sn_warn(&writer->options.reporter,
                "the other fields of the event \"%.200s\" are not a JSON object, and are left out", event->name);
    sn_carry_members((sn_carrier){writer, &payload, json, SN_CARRY_VERBATIM}, payload.root,
                     SN_KEYS("time", "name", event->end_time > 0 ? "endTime" : "time",
                             event->number != 0 ? "number" : "time", event->string ? "string" : NULL));
    sinew_json_destroy(payload.document);
}

void sn_write_events(sn_writer *writer, sinew_json_writer *json, const sinew_clip *clip) {
    sinew_json_write_open(json, "sinew", '{');
    sinew_json_write_open(json, "events", '[');
    for (int i = 0; i < sinew_clip_event_count(clip); i++) {
        const sinew_event_desc *event = sinew_clip_event(clip, i);
        sinew_json_write_open(json, NULL, '{');
        sinew_json_write_number(json, "time", event->time);
        if (event->end_time > 0)
            sinew_json_write_number(json, "endTime", event->end_time);
        sinew_json_write_string(json, "name", event->name);
        if (event->number != 0)
            sinew_json_write_number(json, "number", event->number);
        if (event->string)
            sinew_json_write_string(json, "string", event->string);
        if (event->json)
            write_payload(writer, json, event);
        sinew_json_write_close(json, '}');
    }
    sinew_json_write_close(json, ']');
    sinew_json_write_close(json, '}');
}
