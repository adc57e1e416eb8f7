/* The entries of "clips": each loads, picks or writes clips, and edits them. */
#include "io/clips/edits.h"
#include "io/clips/retarget.h"

#include <math.h>
#include <string.h>

/* An entry that starts from a file, or from a clip that is already there. */
typedef struct clip_entry {
    sn_clip_origin origin;
    const sinew_json *file, *clip;
    const char *name;
    double scale;
    const sinew_json *name_map;
    sinew_bind_options bind;
    sinew_load_options loading;
    sn_retarget retarget;
    sn_clip_edits edits;
} clip_entry;

/* As sinew_clip_rename(), which a host that only picks and names clips need not link. */
static sinew_status rename_clip(const sinew_clip *clip, const char *name, sinew_clip **result, sinew_error *error) {
    sinew_curves *curves = NULL;
    SN_TRY(sinew_curves_read(clip, &curves, error));
    sinew_clip_desc desc = *sinew_curves_desc(curves);
    desc.name = name;
    desc.alias = NULL;
    const sinew_status status = sinew_clip_create(sinew_clip_rig(clip), &desc, result, error);
    sinew_curves_destroy(curves);
    return status;
}

static void add_edited(sinew_clip_list *list, const clip_entry *entry, const sinew_clip *source) {
    sinew_clip *clip = sn_clip_edits_apply(list, &entry->edits, source);
    if (clip && entry->name) {
        sinew_clip *renamed = NULL;
        sinew_error error;
        sinew_form_check(list->form, entry->origin.entry, rename_clip(clip, entry->name, &renamed, &error), &error);
        sinew_clip_release(clip);
        clip = renamed;
    }
    if (clip)
        sn_list_add(list, clip, entry->origin);
}

/* Every clip of a file tends to skip the same nodes, so only the first warning is shown. */
typedef struct skipped_curves {
    sinew_error first;
    int count;
} skipped_curves;

static void note_skipped(void *user, const sinew_problem *problem) {
    skipped_curves *skipped = user;
    if (!skipped->count++)
        sn_error_set(&skipped->first, SINEW_ERROR_NOT_FOUND, "%s", problem->message);
}

static void retarget_clips(sinew_clip_list *list, const clip_entry *entry, const sinew_model *source, int first,
                           int count) {
    const int errors = list->form->errors;
    sinew_retargeter *retargeter = sn_retarget_start(list, &entry->retarget, source, entry->loading);
    for (int i = first; retargeter && i < first + count && list->form->errors == errors; i++) {
        sinew_clip *clip = sn_retarget_clip(list, retargeter, sinew_model_clip(source, i), entry->retarget.json);
        if (clip)
            add_edited(list, entry, clip);
        sinew_clip_release(clip);
    }
    list->options.tools->destroy_retargeter(retargeter);
}

static void bind_clips(sinew_clip_list *list, const clip_entry *entry, const sinew_model *source, int first,
                       int count) {
    /* A VRM animation may have only a face, which binds by name. */
    const bool bodiless = entry->retarget.json == entry->file && sinew_rig_humanoid(sinew_model_rig(source))->reason[0];
    if (entry->retarget.json && !bodiless) {
        retarget_clips(list, entry, source, first, count);
        return;
    }
    const int errors = list->form->errors;
    skipped_curves skipped = {0};
    sinew_bind_options options = entry->bind;
    options.reporter = (sinew_reporter){note_skipped, &skipped};
    for (int i = first; i < first + count && list->form->errors == errors; i++) {
        sinew_clip *clip = NULL;
        sinew_error error;
        const sinew_status status = sinew_clip_bind(
            sinew_model_clip(source, i), list->rig ? list->rig : sinew_model_rig(source), &options, &clip, &error);
        if (!sinew_form_check(list->form, entry->file, status, &error))
            return;
        add_edited(list, entry, clip);
        sinew_clip_release(clip);
    }
    if (skipped.count == 1)
        sinew_form_report(list->form, entry->file, SINEW_OK, "%s", skipped.first.message);
    if (skipped.count > 1)
        sinew_form_report(list->form, entry->file, SINEW_OK, "%s (and %d more like it in this file)",
                          skipped.first.message, skipped.count - 1);
}

static void choose_clips(sinew_clip_list *list, const clip_entry *entry, const sinew_model *source) {
    const int count = sinew_model_clip_count(source);
    if (!count) {
        sinew_form_report(list->form, entry->file, SINEW_ERROR_DATA, "this file has no clips");
    } else if (entry->clip) {
        const int picked = sn_list_pick(list, source, entry->clip);
        bind_clips(list, entry, source, picked, picked >= 0);
    } else if (count > 1 && (entry->name || entry->edits.from || entry->edits.to)) {
        sinew_form_report(list->form, entry->origin.entry, SINEW_ERROR_DATA,
                          "\"name\", \"from\" and \"to\" are for one clip, and this file has %d; pick one with "
                          "\"clip\", such as \"%.200s\"",
                          count, sinew_clip_name(sinew_model_clip(source, 0)));
    } else {
        bind_clips(list, entry, source, 0, count);
    }
}

/* `usable` is false to check only that the file loads. */
static void add_from_file(sinew_clip_list *list, clip_entry *entry, bool usable) {
    entry->loading = list->options.files->loading;
    entry->loading.skip_meshes = true;
    entry->loading.scale = entry->scale;
    entry->origin.file = sn_list_path(list, entry->file);
    sinew_model *source =
        sinew_form_model(list->form, list->options.files, entry->origin.file, entry->file, entry->loading);
    if (source && usable)
        choose_clips(list, entry, source);
    sinew_model_release(source);
}

/* A new clip with the events that this one will be given, or NULL if there are none. */
static sinew_clip *with_events(const sinew_clip_list *list, const sinew_clip *clip) {
    const char *names[] = {sinew_clip_name(clip), sinew_clip_alias(clip)};
    sinew_clip *result = NULL;
    for (int name = 0; name < 2 && names[name]; name++)
        for (int i = 0; i < list->options.event_count && !result; i++) {
            const sinew_clip_events_desc *given = &list->options.events[i];
            if (strcmp(given->clip, names[name]) == 0)
                sinew_clip_with_events(clip, given->events, given->event_count, &result, NULL);
        }
    return result;
}

/* Without a new name, the result takes the place of the clip that it is made from. */
static void add_from_list(sinew_clip_list *list, clip_entry *entry) {
    const sinew_clip *source = sn_list_find(list, entry->clip);
    if (!source)
        return;
    entry->origin.replaces |= !entry->name || strcmp(entry->name, sinew_clip_name(source)) == 0;
    /* Whoever marks a walk's footfalls wants its mirror image to have them too. */
    sinew_clip *marked = entry->edits.mirror && !entry->origin.replaces ? with_events(list, source) : NULL;
    add_edited(list, entry, marked ? marked : source);
    sinew_clip_release(marked);
}

static void read_entry_fields(sinew_clip_list *list, const sinew_json *json, clip_entry *entry) {
    const sinew_json *map = NULL;
    const sinew_field fields[] = {
        {"file", .value = &entry->file, .types = SINEW_FIELD_TYPE(STRING)},
        {"nameMap", .value = &map, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true},
        {"retarget", .value = &entry->retarget.json, .types = SINEW_FIELD_TYPE(OBJECT) | SINEW_FIELD_TYPE(BOOLEAN)},
        {"scale", .number = &entry->scale, .low = SINEW_MIN_SCALE, .high = SINEW_MAX_SCALE},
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
    const bool valid = sinew_form_read(list->form, json, "an entry of \"clips\"", fields);
    sn_retarget_prepare(list, &entry->retarget);
    if (valid && !entry->file && !entry->clip)
        sinew_form_report(list->form, json, SINEW_ERROR_DATA,
                          "an entry of \"clips\" needs a \"file\", a \"clip\" to edit, or a \"name\" with \"curves\"");
    else if (valid && !entry->file && (map || entry->retarget.json || entry->scale != 0))
        sinew_form_report(list->form, json, SINEW_ERROR_DATA, "\"%s\" is for an entry with a \"file\"",
                          map                    ? "nameMap"
                          : entry->retarget.json ? "retarget"
                                                 : "scale");
    else if (map && entry->retarget.json)
        sinew_form_report(
            list->form, map, SINEW_ERROR_DATA,
            "\"nameMap\" is for binding by name; \"retarget\" pairs nodes by its \"humanoid\" and \"chains\"");
    sinew_rename *renames = map ? sn_list_take(list, sinew_json_count(map), sizeof *renames) : NULL;
    if (renames)
        entry->bind = (sinew_bind_options){.size = sizeof entry->bind,
                                           .renames = renames,
                                           .rename_count = sinew_form_renames(list->form, map, renames)};
    entry->name_map = map;
    sn_clip_edits_prepare(list, &entry->edits);
}

/* Whether there is a model. `at` is what needs it. */
static bool has_model(sinew_clip_list *list, const sinew_json *at) {
    if (!list->rig && !list->options.unplayed)
        sinew_form_report(list->form, at, SINEW_ERROR_ARGUMENT,
                          "this depends on the character, so load the %s with its model", list->options.files->what);
    return list->rig != NULL;
}

static bool can_make(sinew_clip_list *list, const clip_entry *entry) {
    const sinew_json *edit = entry->retarget.json ? entry->retarget.json : sn_clip_edits_first(&entry->edits);
    const sinew_json *bound = edit ? edit : entry->file ? entry->name_map : entry->clip;
    if (bound && !has_model(list, bound))
        return false;
    if (edit && !list->options.tools)
        sinew_form_report(list->form, edit, SINEW_ERROR_UNSUPPORTED,
                          "this needs the library sinew_motion; set sinew_graph_context.tools to sinew_motion_tools()");
    return !edit || list->options.tools;
}

/* A VRM animation is for any humanoid, unless the entry says how to bind it. */
static void retarget_if_vrm(clip_entry *entry) {
    const char *ending = entry->file ? strrchr(sinew_json_string(entry->file), '.') : NULL;
    if (ending && sn_same_word(ending, ".vrma") && !sinew_json_get(entry->origin.entry, "retarget") &&
        !entry->bind.rename_count)
        entry->retarget = (sn_retarget){entry->file, .options.size = sizeof entry->retarget.options};
}

static void read_entry(sinew_clip_list *list, const sinew_json *json) {
    const int errors = list->form->errors;
    if (++list->clip_entries > SN_MAX_CLIP_ENTRIES) {
        sinew_form_report(list->form, json, SINEW_ERROR_LIMIT,
                          "at most %d entries of \"clips\" may have a \"file\" or a \"clip\"", SN_MAX_CLIP_ENTRIES);
        list->form->stopped = true;
        return;
    }
    clip_entry entry = {.origin = {.entry = json}, .bind = {.size = sizeof entry.bind}};
    if (list->options.bind)
        entry.bind = *list->options.bind;
    if (sinew_json_string(json))
        entry.file = json;
    else
        read_entry_fields(list, json, &entry);
    retarget_if_vrm(&entry);
    const bool usable = list->form->errors == errors && !list->form->stopped && can_make(list, &entry);
    if (entry.file)
        add_from_file(list, &entry, usable);
    else if (usable)
        add_from_list(list, &entry);
    sn_clip_edits_free(&entry.edits);
}

static void read_written_clip(sinew_clip_list *list, const sinew_json *json) {
    const int errors = list->form->errors;
    sinew_clip_desc desc = {.size = sizeof desc};
    sn_clip_origin origin = {.entry = json};
    const sinew_json *array = NULL;
    const sinew_field fields[] = {{"name", .string = &desc.name, .required = true},
                                  {"curves", .value = &array, .types = SINEW_FIELD_TYPE(ARRAY), .required = true},
                                  {"duration", .number = &desc.duration, .high = INFINITY},
                                  {"replace", .boolean = &origin.replaces},
                                  {0}};
    sinew_form_read(list->form, json, "a clip", fields);
    desc.curves = sn_list_read_curves(list, array);
    desc.curve_count = sinew_json_count(array);
    sinew_clip *clip = NULL;
    sinew_error error;
    if (list->form->errors == errors && !list->form->stopped && has_model(list, json) &&
        sinew_form_check(list->form, json, sinew_clip_create(list->rig, &desc, &clip, &error), &error))
        sn_list_add(list, clip, origin);
}

static bool has(const sinew_json *object, const char *key) {
    return sinew_json_type_of(sinew_json_get(object, key)) > SINEW_JSON_NULL;
}

bool sinew_clip_list_read(sinew_clip_list *list, const sinew_json *entries) {
    const int errors = list->form->errors;
    const int count = sinew_json_string(entries) ? 1 : sinew_json_count(entries);
    for (int i = 0; i < count && !list->form->stopped; i++) {
        const sinew_json *entry = sinew_json_string(entries) ? entries : sinew_json_at(entries, i);
        if (has(entry, "curves") && !has(entry, "file") && !has(entry, "clip"))
            read_written_clip(list, entry);
        else if (sinew_form_value(
                     list->form, entry,
                     &(sinew_field){"clips", .types = SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(OBJECT)}))
            read_entry(list, entry);
        list->incomplete = list->form->errors != errors;
    }
    return !list->incomplete;
}
