#include "take/clips.h"

#include "take/clip_edits.h"
#include "take/clip_list.h"
#include "take/curves.h"
#include "take/error.h"
#include "take/events.h"
#include "take/kind.h"
#include "take/name_map.h"
#include "take/retarget.h"

#include <math.h>
#include <string.h>

/* An entry that starts from a file, or from a clip that is already there. */
typedef struct clip_entry {
    take_clip_origin origin;
    const sinew_json *file, *clip;
    const char *name;
    double scale;
    sinew_bind_options bind;
    sinew_load_options loading;
    take_retarget retarget;
    take_clip_edits edits;
} clip_entry;

static void add_edited(take_loader *loader, const clip_entry *entry, const sinew_clip *source) {
    sinew_clip *clip = take_clip_edits_apply(loader, &entry->edits, source);
    if (clip && entry->name) {
        sinew_clip *renamed = NULL;
        sinew_error error;
        sinew_form_check(&loader->form, entry->origin.entry, sinew_clip_rename(clip, entry->name, &renamed, &error),
                         &error);
        sinew_clip_release(clip);
        clip = renamed;
    }
    if (clip)
        take_add_clip(loader, clip, entry->origin);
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

static void retarget_clips(take_loader *loader, const clip_entry *entry, const sinew_model *source, int first,
                           int count) {
    const int errors = loader->form.errors;
    sinew_retargeter *retargeter = take_retargeter_create(loader, &entry->retarget, source, entry->loading);
    for (int i = first; retargeter && i < first + count && loader->form.errors == errors; i++) {
        sinew_clip *clip = take_retarget_clip(loader, retargeter, sinew_model_clip(source, i), entry->retarget.json);
        if (clip)
            add_edited(loader, entry, clip);
        sinew_clip_release(clip);
    }
    sinew_retargeter_destroy(retargeter);
}

static void bind_clips(take_loader *loader, const clip_entry *entry, const sinew_model *source, int first, int count) {
    if (entry->retarget.json) {
        retarget_clips(loader, entry, source, first, count);
        return;
    }
    const int errors = loader->form.errors;
    skipped_curves skipped = {0};
    sinew_bind_options options = entry->bind;
    options.reporter = (sinew_reporter){note_skipped, &skipped};
    for (int i = first; i < first + count && loader->form.errors == errors; i++) {
        sinew_clip *clip = NULL;
        sinew_error error;
        const sinew_status status = sinew_clip_bind(sinew_model_clip(source, i), loader->rig, &options, &clip, &error);
        if (!sinew_form_check(&loader->form, entry->file, status, &error))
            return;
        add_edited(loader, entry, clip);
        sinew_clip_release(clip);
    }
    if (skipped.count == 1)
        sinew_form_report(&loader->form, entry->file, SINEW_OK, "%s", skipped.first.message);
    if (skipped.count > 1)
        sinew_form_report(&loader->form, entry->file, SINEW_OK, "%s (and %d more like it in this file)",
                          skipped.first.message, skipped.count - 1);
}

static void choose_clips(take_loader *loader, const clip_entry *entry, const sinew_model *source) {
    const int count = sinew_model_clip_count(source);
    if (!count) {
        sinew_form_report(&loader->form, entry->file, SINEW_ERROR_DATA, "this file has no clips");
    } else if (entry->clip) {
        const int picked = take_pick_clip(loader, source, entry->clip);
        bind_clips(loader, entry, source, picked, picked >= 0);
    } else if (count > 1 && (entry->name || entry->edits.from || entry->edits.to)) {
        sinew_form_report(&loader->form, entry->origin.entry, SINEW_ERROR_DATA,
                          "\"name\", \"from\" and \"to\" are for one clip, and this file has %d; pick one with "
                          "\"clip\", such as \"%.200s\"",
                          count, sinew_clip_name(sinew_model_clip(source, 0)));
    } else {
        bind_clips(loader, entry, source, 0, count);
    }
}

/* `usable` is false to check only that the file loads. */
static void add_from_file(take_loader *loader, clip_entry *entry, bool usable) {
    /* A VRM animation is for any humanoid, unless the entry says how to bind it. */
    if (take_has_ending(sinew_json_string(entry->file), ".vrma") && !sinew_json_get(entry->origin.entry, "retarget") &&
        !entry->bind.rename_count)
        entry->retarget = (take_retarget){entry->file, .options.size = sizeof entry->retarget.options};
    entry->loading = take_load_options(loader->take);
    entry->loading.skip_meshes = true;
    entry->loading.scale = entry->scale;
    entry->origin.file = take_resolve(loader, entry->file, TAKE_ROLE_MODEL);
    sinew_model *source = take_load_model(loader, entry->origin.file, entry->file, entry->loading);
    if (source && usable)
        choose_clips(loader, entry, source);
    sinew_model_release(source);
}

/* Without a new name, the result takes the place of the clip that it is made from. */
static void add_from_take(take_loader *loader, clip_entry *entry) {
    const sinew_clip *source = take_listed_clip(loader, entry->clip);
    if (!source)
        return;
    entry->origin.replaces |= !entry->name || strcmp(entry->name, sinew_clip_name(source)) == 0;
    /* Whoever marks a walk's footfalls wants its mirror image to have them too. */
    sinew_clip *marked = entry->edits.mirror && !entry->origin.replaces ? take_with_events(loader, source) : NULL;
    add_edited(loader, entry, marked ? marked : source);
    sinew_clip_release(marked);
}

static void read_entry_fields(take_loader *loader, const sinew_json *json, clip_entry *entry) {
    const sinew_json *map = NULL;
    const sinew_field fields[] = {
        {"file", .value = &entry->file, .types = SINEW_FIELD_TYPE(STRING)},
        {"nameMap", .value = &map, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true},
        {"retarget", .value = &entry->retarget.json, .types = SINEW_FIELD_TYPE(OBJECT) | SINEW_FIELD_TYPE(BOOLEAN)},
        {"scale", .number = &entry->scale, .low = TAKE_MIN_SCALE, .high = TAKE_MAX_SCALE},
        {"clip", .value = &entry->clip, .types = SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(NUMBER)},
        {"name", .string = &entry->name},
        {"replace", .boolean = &entry->origin.replaces},
        {"mirror", .value = &entry->edits.mirror, .types = SINEW_FIELD_TYPE(OBJECT) | SINEW_FIELD_TYPE(BOOLEAN)},
        {"from", .value = &entry->edits.from, .types = SINEW_FIELD_TYPE(NUMBER)},
        {"to", .value = &entry->edits.to, .types = SINEW_FIELD_TYPE(NUMBER)},
        {"speed", .value = &entry->edits.speed, .types = SINEW_FIELD_TYPE(NUMBER)},
        {"resample", .value = &entry->edits.resample, .types = SINEW_FIELD_TYPE(NUMBER)},
        {"curves", .value = &entry->edits.curves, .types = SINEW_FIELD_TYPE(ARRAY)},
        {"keep", .value = &entry->edits.keep.json, .types = SINEW_FIELD_TYPE(OBJECT)},
        {"drop", .value = &entry->edits.drop.json, .types = SINEW_FIELD_TYPE(OBJECT)},
        {"inPlace", .value = &entry->edits.in_place, .types = SINEW_FIELD_TYPE(OBJECT) | SINEW_FIELD_TYPE(BOOLEAN)},
        {"closeLoop", .value = &entry->edits.close_loop, .types = SINEW_FIELD_TYPE(OBJECT) | SINEW_FIELD_TYPE(BOOLEAN)},
        {0}};
    const bool valid = sinew_form_read(&loader->form, json, "an entry of \"clips\"", fields);
    take_retarget_prepare(loader, &entry->retarget);
    if (valid && !entry->file && !entry->clip)
        sinew_form_report(&loader->form, json, SINEW_ERROR_DATA,
                          "an entry of \"clips\" needs a \"file\", a \"clip\" to edit, or a \"name\" with \"curves\"");
    else if (valid && !entry->file && (map || entry->retarget.json || entry->scale != 0))
        sinew_form_report(&loader->form, json, SINEW_ERROR_DATA, "\"%s\" is for an entry with a \"file\"",
                          map                    ? "nameMap"
                          : entry->retarget.json ? "retarget"
                                                 : "scale");
    else if (map && entry->retarget.json)
        sinew_form_report(
            &loader->form, map, SINEW_ERROR_DATA,
            "\"nameMap\" is for binding by name; \"retarget\" pairs nodes by its \"humanoid\" and \"chains\"");
    take_read_name_map(loader, map, &entry->bind);
    take_clip_edits_prepare(loader, &entry->edits);
}

static void read_entry(take_loader *loader, const sinew_json *json) {
    const int errors = loader->form.errors;
    if (++loader->clip_entries > TAKE_MAX_CLIP_ENTRIES) {
        sinew_form_report(&loader->form, json, SINEW_ERROR_LIMIT,
                          "at most %d entries of \"clips\" may have a \"file\" or a \"clip\"", TAKE_MAX_CLIP_ENTRIES);
        loader->form.stopped = true;
        return;
    }
    clip_entry entry = {.origin = {.entry = json}, .bind = loader->name_map};
    if (sinew_json_string(json))
        entry.file = json;
    else
        read_entry_fields(loader, json, &entry);
    const bool usable = loader->rig && loader->form.errors == errors && !loader->form.stopped;
    if (entry.file)
        add_from_file(loader, &entry, usable);
    else if (usable)
        add_from_take(loader, &entry);
    take_clip_edits_free(&entry.edits);
}

static void read_written_clip(take_loader *loader, const sinew_json *json) {
    const int errors = loader->form.errors;
    sinew_clip_desc desc = {.size = sizeof desc};
    take_clip_origin origin = {.entry = json};
    const sinew_json *list = NULL;
    const sinew_field fields[] = {{"name", .string = &desc.name, .required = true},
                                  {"curves", .value = &list, .types = SINEW_FIELD_TYPE(ARRAY), .required = true},
                                  {"duration", .number = &desc.duration, .high = INFINITY},
                                  {"replace", .boolean = &origin.replaces},
                                  {0}};
    sinew_form_read(&loader->form, json, "a clip", fields);
    desc.curves = take_read_curves(loader, list);
    desc.curve_count = sinew_json_count(list);
    sinew_clip *clip = NULL;
    sinew_error error;
    if (loader->rig && loader->form.errors == errors && !loader->form.stopped &&
        sinew_form_check(&loader->form, json, sinew_clip_create(loader->rig, &desc, &clip, &error), &error))
        take_add_clip(loader, clip, origin);
}

static bool has(const sinew_json *object, const char *key) {
    return sinew_json_type_of(sinew_json_get(object, key)) > SINEW_JSON_NULL;
}

void take_read_clips(take_loader *loader, const sinew_json *list) {
    const int errors = loader->form.errors;
    const int count = sinew_json_string(list) ? 1 : sinew_json_count(list);
    for (int i = 0; i < count && !loader->form.stopped; i++) {
        const sinew_json *entry = sinew_json_string(list) ? list : sinew_json_at(list, i);
        if (has(entry, "curves") && !has(entry, "file") && !has(entry, "clip"))
            read_written_clip(loader, entry);
        else if (sinew_form_value(
                     &loader->form, entry,
                     &(sinew_field){"clips", .types = SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(OBJECT)}))
            read_entry(loader, entry);
        loader->clips_incomplete = loader->form.errors != errors;
    }
}
