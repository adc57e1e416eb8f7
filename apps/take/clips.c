#include "take/clips.h"

#include "take/curves.h"
#include "take/error.h"
#include "take/name_map.h"

#include <math.h>

void take_add_clip(take_loader *loader, const sinew_clip *clip) {
    const sinew_clip **clips =
        take_grow(loader, loader->clips, loader->clip_count, &loader->clip_capacity, sizeof(sinew_clip *));
    if (!clips) {
        sinew_clip_release(clip);
        return;
    }
    loader->clips = clips;
    clips[loader->clip_count++] = clip;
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
        take_add_clip(loader, clip);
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
    sinew_load_options loading = take_load_options(loader->take);
    loading.skip_meshes = true;
    sinew_model *source = take_load_model(loader, take_resolve(loader, file, TAKE_ROLE_MODEL), file, loading);
    if (source && loader->rig)
        bind_clips(loader, source, file, options);
    sinew_model_release(source);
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
    desc.curves = take_read_curves(loader, list);
    desc.curve_count = sinew_json_count(list);
    sinew_clip *clip = NULL;
    sinew_error error;
    if (loader->rig && loader->form.errors == errors && !loader->form.stopped &&
        sinew_form_check(&loader->form, json, sinew_clip_create(loader->rig, &desc, &clip, &error), &error))
        take_add_clip(loader, clip);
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
