/* Masks from JSON. */
#include "io/graph/form.h"

#include <math.h>

static bool read_targets(sinew_form *form, sn_arena *arena, const sinew_json *targets, sinew_mask_entry *entry) {
    const int count = sinew_json_count(targets);
    const char **names = SN_TAKE(arena, const char *, count);
    int *indices = SN_TAKE(arena, int, count);
    if (!sn_form_allocated(form, names && indices))
        return false;
    entry->targets_only = true;
    entry->target_names = names;
    entry->target_indices = indices;
    bool valid = true;
    for (int i = 0; i < count; i++) {
        const sinew_json *target = sinew_json_at(targets, i);
        if (sinew_json_string(target))
            names[entry->target_name_count++] = sinew_json_string(target);
        else
            valid &= sinew_form_value(
                form, target,
                &(sinew_field){"targets", .integer = &indices[entry->target_index_count++], .high = INFINITY});
    }
    return valid;
}

/* Whether the entry is well formed and covers anything. */
static bool read_entry(sinew_form *form, sn_arena *arena, const sinew_json *value, sinew_mask_entry *entry) {
    if (!sinew_form_value(form, value,
                          &(sinew_field){entry->path, .types = SINEW_FIELD_TYPE(BOOLEAN) | SINEW_FIELD_TYPE(OBJECT)}))
        return false;
    if (sinew_json_type_of(value) == SINEW_JSON_BOOLEAN)
        return sinew_json_boolean(value, false);
    bool covered = true;
    const sinew_json *targets = NULL;
    const sinew_field fields[] = {{"value", .boolean = &covered},
                                  {"children", .boolean = &entry->children},
                                  {"weight", .floats = &entry->weight},
                                  {"targets", .value = &targets, .types = SINEW_FIELD_TYPE(ARRAY)},
                                  {0}};
    /* A slip in one key should not hide a fault in the path. */
    sinew_form_read(form, value, "a mask entry", fields);
    entry->weighted = entry->weight != 1;
    return (!targets || read_targets(form, arena, targets, entry)) && (covered || entry->children);
}

sn_mask_source sn_form_mask_entries(sinew_form *form, sn_arena *arena, const sinew_json *object) {
    const int count = sinew_json_count(object);
    sn_mask_source source = {SN_TAKE(arena, sinew_mask_entry, count), SN_TAKE(arena, const sinew_json *, count), 0};
    if (!sn_form_allocated(form, source.entries && source.keys))
        return source;
    sn_form_unique_keys(form, object);
    for (int i = 0; i < count; i++) {
        const sinew_json *key = sinew_json_key(object, i);
        sinew_mask_entry entry = {.size = sizeof entry, .path = sinew_json_string(key), .weight = 1};
        if (read_entry(form, arena, sinew_json_at(object, i), &entry)) {
            source.keys[source.count] = key;
            source.entries[source.count++] = entry;
        }
    }
    return source;
}

typedef struct mask_listener {
    sinew_form *form;
    const sn_mask_source *source;
} mask_listener;

static void report_at_key(void *user, const sinew_problem *problem) {
    const mask_listener *listener = user;
    const sinew_status status = problem->severity == SINEW_SEVERITY_ERROR ? SINEW_ERROR_NOT_FOUND : SINEW_OK;
    sinew_form_report(listener->form, listener->source->keys[problem->line - 1], status, "%s", problem->message);
}

sinew_mask *sn_form_bind_mask(sinew_form *form, const sn_mask_source *source, const sinew_rig *rig,
                              const sinew_mask_options *paths) {
    sinew_mask_options options;
    sinew_error error;
    if (form->stopped || !sinew_form_check(form, NULL, SN_READ_OPTIONS(&options, paths, &error), &error))
        return NULL;
    options.reporter = (sinew_reporter){report_at_key, &(mask_listener){form, source}};
    const int errors = form->errors;
    const bool first = form->first.status == SINEW_OK;
    sinew_mask *mask = NULL;
    const sinew_status status = sinew_mask_create(rig, source->entries, source->count, &options, &mask, &error);
    if (form->errors == errors)
        sinew_form_check(form, source->count ? source->keys[0] : NULL, status, &error);
    else if (first) /* a reporter hears no status */
        form->first.status = status == SINEW_ERROR_ARGUMENT ? SINEW_ERROR_DATA : status;
    return mask;
}

sinew_mask *sinew_form_mask(sinew_form *form, const sinew_json *value, const sinew_rig *rig,
                            const sinew_mask_options *paths) {
    const int errors = form->errors;
    if (!sinew_form_value(form, value,
                          &(sinew_field){"mask", .types = SINEW_FIELD_TYPE(NULL) | SINEW_FIELD_TYPE(OBJECT)}) ||
        sinew_json_type_of(value) == SINEW_JSON_NULL)
        return NULL;
    sn_arena arena = sn_arena_make(&form->allocator);
    const sn_mask_source source = sn_form_mask_entries(form, &arena, value);
    sinew_mask *mask = rig ? sn_form_bind_mask(form, &source, rig, paths) : NULL;
    sn_arena_free(&arena);
    if (form->errors == errors)
        return mask;
    sinew_mask_release(mask);
    return NULL;
}
