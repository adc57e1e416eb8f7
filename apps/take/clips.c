/* A take's own clips: those of other files, those written as curves, and their events. */
#include "take/internal.h"
#include "take/writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const channels[] = {"translation", "rotation", "scale", "weights", NULL};
static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};

/* Takes over the reference. */
static void add_clip(take_loader *loader, const sinew_clip *clip) {
    if (loader->clip_count == loader->clip_capacity) {
        const int capacity = 2 * loader->clip_capacity + 16;
        const sinew_clip **clips = take_allocate(loader, capacity, sizeof(sinew_clip *));
        if (!clips) {
            sinew_clip_release(clip);
            return;
        }
        for (int i = 0; i < loader->clip_count; i++)
            clips[i] = loader->clips[i];
        loader->clips = clips;
        loader->clip_capacity = capacity;
    }
    loader->clips[loader->clip_count++] = clip;
}

void take_read_name_map(take_loader *loader, const sinew_json *map, sinew_bind_options *options) {
    if (!map)
        return;
    sinew_rename *renames = take_allocate(loader, sinew_json_count(map), sizeof *renames);
    *options = (sinew_bind_options){.size = sizeof *options, .renames = renames};
    for (int i = 0; renames && i < sinew_json_count(map); i++) {
        sinew_rename *rename = &renames[options->rename_count];
        rename->from = sinew_json_string(sinew_json_key(map, i));
        options->rename_count +=
            sinew_form_value(&loader->form, sinew_json_at(map, i), &(sinew_field){rename->from, .string = &rename->to});
    }
}

/* Every clip of a file tends to skip the same nodes, so only the first warning is shown. */
typedef struct skipped_curves {
    sinew_error first;
    int count;
} skipped_curves;

static void note_skipped(void *user, const sinew_problem *problem) {
    skipped_curves *skipped = user;
    if (!skipped->count++)
        take_set_error(&skipped->first, SINEW_ERROR_NOT_FOUND, "%s", problem->message);
}

static void bind_clips(take_loader *loader, const sinew_model *source, const sinew_json *at,
                       sinew_bind_options options) {
    skipped_curves skipped = {0};
    options.reporter = (sinew_reporter){note_skipped, &skipped};
    if (!sinew_model_clip_count(source))
        sinew_form_report(&loader->form, at, SINEW_ERROR_DATA, "this file has no clips");
    for (int i = 0; i < sinew_model_clip_count(source); i++) {
        sinew_clip *clip = NULL;
        sinew_error error;
        const sinew_status status = sinew_clip_bind(sinew_model_clip(source, i), loader->rig, &options, &clip, &error);
        if (!sinew_form_check(&loader->form, at, status, &error))
            return;
        add_clip(loader, clip);
    }
    if (skipped.count == 1)
        sinew_form_report(&loader->form, at, SINEW_OK, "%s", skipped.first.message);
    if (skipped.count > 1)
        sinew_form_report(&loader->form, at, SINEW_OK, "%s (and %d more like it in this file)", skipped.first.message,
                          skipped.count - 1);
}

static void read_clip_file(take_loader *loader, const sinew_json *json) {
    const sinew_json *file = json;
    sinew_bind_options options = loader->name_map;
    if (!sinew_json_string(json)) {
        const sinew_json *map = NULL;
        const sinew_field fields[] = {{"file", .value = &file, .types = SINEW_FIELD_TYPE(STRING), .required = true},
                                      {"nameMap", .value = &map, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true},
                                      {0}};
        sinew_form_read(&loader->form, json, "an entry of \"clips\"", fields);
        take_read_name_map(loader, map, &options);
    }
    sinew_model *source =
        take_load_model(loader, take_resolve(loader, file), file, (sinew_load_options){.skip_meshes = true});
    if (source && loader->rig)
        bind_clips(loader, source, file, options);
    sinew_model_release(source);
}

/* Numbers, or arrays of them, laid end to end. */
static const float *read_flat(take_loader *loader, const sinew_json *list, const char *key, size_t *count) {
    int total = 0;
    for (int i = 0; i < sinew_json_count(list); i++)
        total += sinew_json_count(sinew_json_at(list, i)) + 1;
    float *numbers = take_allocate(loader, total, sizeof *numbers);
    *count = 0;
    for (int i = 0; numbers && i < sinew_json_count(list); i++) {
        const int width = sinew_json_count(sinew_json_at(list, i));
        if (!sinew_form_value(&loader->form, sinew_json_at(list, i),
                              &(sinew_field){key, .floats = numbers + *count, .count = width}))
            return NULL;
        *count += width ? (size_t)width : 1;
    }
    return numbers;
}

/* A clip skips a curve whose name matches nothing, but one typed into a take is a mistake. */
static void find_curve_subject(take_loader *loader, const sinew_json *json, const sinew_json *node,
                               const sinew_json *property, sinew_curve_desc *curve) {
    sinew_error error;
    curve->index = node ? sinew_rig_find_node(loader->rig, sinew_json_string(node), &error)
                        : sinew_rig_find_property(loader->rig, sinew_json_string(property), &error);
    const sinew_json *at = node ? node : property;
    const char *target = sinew_json_string(sinew_json_get(json, "target"));
    if (curve->index >= 0 && node && target) {
        at = sinew_json_get(json, "target");
        curve->channel = SINEW_CHANNEL_WEIGHT;
        curve->target = sinew_rig_find_target(loader->rig, curve->index, target, &error);
    }
    if (curve->index < 0 || curve->target < 0)
        sinew_form_check(&loader->form, at, error.status, &error);
}

static void read_curve(take_loader *loader, const sinew_json *json, sinew_curve_desc *curve) {
    const sinew_json *node = NULL;
    const sinew_json *property = NULL;
    const sinew_json *times = NULL;
    const sinew_json *values = NULL;
    const char *target = NULL;
    int channel = -1;
    int interpolation = SINEW_INTERPOLATION_LINEAR;
    const sinew_field fields[] = {{"node", .value = &node, .types = SINEW_FIELD_TYPE(STRING)},
                                  {"channel", .integer = &channel, .choices = channels},
                                  {"target", .string = &target},
                                  {"property", .value = &property, .types = SINEW_FIELD_TYPE(STRING)},
                                  {"interpolation", .integer = &interpolation, .choices = interpolations},
                                  {"times", .value = &times, .types = SINEW_FIELD_TYPE(ARRAY), .required = true},
                                  {"values", .value = &values, .types = SINEW_FIELD_TYPE(ARRAY), .required = true},
                                  {0}};
    if (!sinew_form_read(&loader->form, json, "a curve", fields))
        return;
    if ((channel >= 0) + (target != NULL) + (property != NULL) != 1 || !node == !property) {
        sinew_form_report(&loader->form, json, SINEW_ERROR_DATA,
                          "a curve needs \"node\" with \"channel\", \"node\" with \"target\", or \"property\"");
        return;
    }
    size_t key_count = 0;
    *curve = (sinew_curve_desc){.size = sizeof *curve,
                                .channel = property ? SINEW_CHANNEL_PROPERTY : (sinew_channel)channel,
                                .interpolation = (sinew_interpolation)interpolation};
    curve->times = read_flat(loader, times, "times", &key_count);
    curve->key_count = (int)key_count;
    curve->values = read_flat(loader, values, "values", &curve->value_count);
    if (loader->rig)
        find_curve_subject(loader, json, node, property, curve);
}

static void read_written_clip(take_loader *loader, const sinew_json *json) {
    const int errors = loader->form.errors;
    sinew_clip_desc desc = {.size = sizeof desc};
    const sinew_json *list = NULL;
    const sinew_field fields[] = {{"name", .string = &desc.name, .required = true},
                                  {"curves", .value = &list, .types = SINEW_FIELD_TYPE(ARRAY), .required = true},
                                  {"duration", .number = &desc.duration, .high = INFINITY},
                                  {0}};
    sinew_form_read(&loader->form, json, "a clip", fields);
    sinew_curve_desc *curves = take_allocate(loader, sinew_json_count(list), sizeof *curves);
    desc.curves = curves;
    for (; curves && desc.curve_count < sinew_json_count(list); desc.curve_count++)
        read_curve(loader, sinew_json_at(list, desc.curve_count), &curves[desc.curve_count]);
    sinew_clip *clip = NULL;
    sinew_error error;
    if (loader->rig && loader->form.errors == errors && !loader->form.stopped &&
        sinew_form_check(&loader->form, json, sinew_clip_create(loader->rig, &desc, &clip, &error), &error))
        add_clip(loader, clip);
}

void take_read_clips(take_loader *loader, const sinew_json *list) {
    const int errors = loader->form.errors;
    if (sinew_json_string(list))
        read_clip_file(loader, list);
    for (int i = 0; i < sinew_json_count(list) && !loader->form.stopped; i++) {
        const sinew_json *entry = sinew_json_at(list, i);
        if (sinew_json_get(entry, "curves") || sinew_json_get(entry, "name"))
            read_written_clip(loader, entry);
        else if (sinew_form_value(
                     &loader->form, entry,
                     &(sinew_field){"clips", .types = SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(OBJECT)}))
            read_clip_file(loader, entry);
    }
    loader->clips_incomplete = loader->form.errors != errors;
}

/* Sorts an event's members: the known ones of the right type into `event`, and all others into its payload. */
static void read_payload(take_loader *loader, const sinew_json *json, sinew_event_desc *event) {
    json_writer others = {0};
    json_open(&others, NULL, '{');
    for (int i = 0; i < sinew_json_count(json); i++) {
        const char *key = sinew_json_string(sinew_json_key(json, i));
        const sinew_json *value = sinew_json_at(json, i);
        if (strcmp(key, "number") == 0 && sinew_json_type_of(value) == SINEW_JSON_NUMBER)
            event->number = sinew_json_number(value, 0);
        else if (strcmp(key, "string") == 0 && sinew_json_string(value))
            event->string = sinew_json_string(value);
        else if (strcmp(key, "time") != 0 && strcmp(key, "name") != 0)
            json_value(&others, key, value);
    }
    json_close(&others, '}');
    if (others.failed)
        sinew_form_report(&loader->form, NULL, SINEW_ERROR_MEMORY, "out of memory");
    else if (others.length > strlen("{}"))
        event->json = take_copy_text(loader, others.text);
    json_free(&others);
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

static void give_events(take_loader *loader, const sinew_animator *clips, const sinew_json *name,
                        const sinew_event_desc *events, int count) {
    sinew_error error;
    const int index = sinew_animator_find_clip(clips, sinew_json_string(name), &error);
    if (index < 0) {
        if (!loader->clips_incomplete)
            sinew_form_check(&loader->form, name, error.status, &error);
        return;
    }
    sinew_clip *clip = NULL;
    const sinew_status status = sinew_clip_with_events(sinew_animator_clip(clips, index), events, count, &clip, &error);
    if (sinew_form_check(&loader->form, name, status, &error))
        add_clip(loader, clip);
}

void take_read_events(take_loader *loader, const sinew_json *map) {
    /* An animator knows which clip of each name wins. */
    sinew_animator *clips = NULL;
    sinew_error error;
    const sinew_animator_options options = {sizeof options, .clips = loader->clips, .clip_count = loader->clip_count};
    if (map && loader->model)
        sinew_form_check(&loader->form, map, sinew_animator_create(loader->model, &options, &clips, &error), &error);
    for (int i = 0; i < sinew_json_count(map); i++) {
        const sinew_json *name = sinew_json_key(map, i);
        const sinew_json *list = sinew_json_at(map, i);
        if (!sinew_form_value(&loader->form, list,
                              &(sinew_field){sinew_json_string(name), .types = SINEW_FIELD_TYPE(ARRAY)}))
            continue;
        sinew_event_desc *events = take_allocate(loader, sinew_json_count(list), sizeof *events);
        int count = 0;
        for (int event = 0; events && event < sinew_json_count(list); event++)
            count += read_event(loader, sinew_json_at(list, event), &events[count]);
        if (clips)
            give_events(loader, clips, name, events, count);
    }
    sinew_animator_destroy(clips);
}
