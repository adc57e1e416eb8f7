/* The clips so far by name: the model's, and after them the list's own. Of two with one name, the later counts. */
#include "io/clips/list.h"

#include "base/budget.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

sinew_clip_list *sinew_clip_list_create(sinew_form *form, const sinew_clip_list_options *options) {
    sinew_clip_list made = {.arena = sn_arena_make(&form->allocator), .form = form};
    sinew_error error;
    sinew_status status = SN_READ_OPTIONS(&made.options, options, &error);
    if (status == SINEW_OK)
        status = made.options.files ? sn_read_limits(&made.limits, made.options.files->loading.limits, &error)
                                    : sn_fail_null(&error, "files");
    if (!sinew_form_check(form, NULL, status, &error))
        return NULL;
    made.rig = sinew_model_rig(made.options.model);
    sinew_clip_list *list = sn_list_take(&made, 1, sizeof *list);
    if (list)
        *list = made;
    return list;
}

void sinew_clip_list_destroy(sinew_clip_list *list) {
    if (!list)
        return;
    sinew_animator_destroy(list->index);
    for (int i = 0; i < list->clip_count; i++)
        sinew_clip_release(list->clips[i]);
    sn_arena_free(&list->arena);
}

const sinew_clip *const *sinew_clip_list_clips(const sinew_clip_list *list, int *count) {
    *count = list ? list->clip_count : 0;
    return list ? list->clips : NULL;
}

void *sn_list_take(sinew_clip_list *list, int count, size_t size) {
    void *items = sn_arena_take(&list->arena, (size_t)count, size);
    sn_form_allocated(list->form, items != NULL);
    return items;
}

const char *sn_list_path(sinew_clip_list *list, const sinew_json *value) {
    const size_t size = sinew_form_path_size(list->form, list->options.files, value);
    char *path = size ? sn_list_take(list, 1, size) : NULL;
    if (path)
        sinew_form_path(list->form, value, path);
    return path;
}

bool sn_list_open(sinew_clip_list *list, const sinew_json *value, sinew_nested_form *nested) {
    *nested = (sinew_nested_form){.form = list->form, .json = value};
    if (!sinew_json_string(value))
        return value != NULL;
    return sinew_form_open(list->form, list->options.files, sn_list_path(list, value), value, nested);
}

bool sn_list_afford(sinew_clip_list *list, const sinew_clip *clip, const sinew_json *at) {
    const double limit = (double)list->limits.memory_bytes;
    if (list->edited_bytes + (double)sinew_clip_memory(clip) <= limit)
        return true;
    sinew_form_report(list->form, at, SINEW_ERROR_LIMIT, "the edited clips are past the memory limit of %g MiB",
                      limit / 0x1p20);
    list->form->stopped = true;
    return false;
}

/* An empty graph keeps a cooked model's own from being bound for nothing. NULL without a model. */
static sinew_animator *index_of(sinew_clip_list *list) {
    if (list->index || !list->options.model)
        return list->index;
    sinew_graph_builder *builder = NULL;
    sinew_graph *empty = NULL;
    sinew_error error;
    if (sinew_graph_builder_create(&list->form->allocator, &builder, &error) ||
        sinew_graph_add_layer(builder, SINEW_WITH(sinew_layer_desc, .name = "Base"), 1, &error) ||
        sinew_graph_build(builder, &empty, &error) ||
        sinew_animator_create(list->options.model,
                              SINEW_WITH(sinew_animator_options, .graph = empty, .clips = list->options.clips,
                                         .clip_count = list->options.clip_count),
                              &list->index, &error))
        sinew_form_check(list->form, NULL, error.status, &error);
    sinew_graph_release(empty);
    sinew_graph_builder_destroy(builder);
    return list->index;
}

typedef struct origin_text {
    char text[160];
} origin_text;

/* For a message: the end of a long path says more than its start. */
static origin_text shown(const sinew_clip_list *list, const char *file) {
    const size_t most = 150;
    origin_text origin;
    if (file)
        snprintf(origin.text, sizeof origin.text, "%s", file + (strlen(file) > most ? strlen(file) - most : 0));
    else
        snprintf(origin.text, sizeof origin.text, "this %s", list->options.files->what);
    return origin;
}

static origin_text file_of(const sinew_clip_list *list, const sinew_clip *clip) {
    for (int i = list->clip_count; i--;)
        if (list->clips[i] == clip)
            return shown(list, list->clip_files[i]);
    return shown(list, list->options.model_name ? list->options.model_name : "the model");
}

static void warn_of_clash(sinew_clip_list *list, const sinew_clip *first, const sinew_clip *second,
                          sn_clip_origin origin, bool both_kept) {
    char outcome[300] = "the second replaces the first. Add \"replace\": true if that is meant, or";
    if (both_kept)
        snprintf(outcome, sizeof outcome, "the name means the second. Ask for them as \"%.80s\" and \"%.80s\", or",
                 sinew_clip_alias(first), sinew_clip_alias(second));
    sinew_form_report(list->form, origin.entry, SINEW_OK,
                      "two clips are named \"%.100s\", from %s and from %s: %s rename it with %s",
                      sinew_clip_name(second), file_of(list, first).text, shown(list, origin.file).text, outcome,
                      origin.file ? "{\"file\": ..., \"clip\": ..., \"name\": ...}" : "another \"name\"");
    list->clashed_entry = origin.entry;
}

/* Whoever asks for Walk.fbx's clip as "Walk" would get another clip of that name, and no error. */
static void warn_of_hidden_alias(sinew_clip_list *list, const sinew_clip *clip, sn_clip_origin origin) {
    const sinew_animator *index = list->index;
    const char *alias = sinew_clip_alias(clip);
    const sinew_clip *meant = alias ? sinew_animator_clip(index, sinew_animator_find_clip(index, alias, NULL)) : NULL;
    if (meant && meant != clip && origin.file)
        sinew_form_report(list->form, origin.entry, SINEW_OK,
                          "\"%.100s\" means a clip from %s, and not the one in %s; give this one a \"name\"", alias,
                          file_of(list, meant).text, shown(list, origin.file).text);
}

/* Which of that and a namesake in the list counts is for the caller to say. */
static bool is_callers(const sinew_clip_list *list, const sinew_clip *clip) {
    for (int i = 0; i < list->options.clip_count; i++)
        if (list->options.clips[i] == clip)
            return true;
    return false;
}

static bool index_clip(sinew_clip_list *list, const sinew_clip *clip, sn_clip_origin origin) {
    sinew_animator *index = index_of(list);
    if (!index)
        return !list->rig;
    const int count = sinew_animator_clip_count(index);
    /* The model or the list keeps it alive, should it be replaced. */
    const sinew_clip *earlier =
        sinew_animator_clip(index, sinew_animator_find_clip(index, sinew_clip_name(clip), NULL));
    sinew_error error;
    if (!sinew_form_check(list->form, origin.entry, sinew_animator_set_clip(index, clip, &error), &error))
        return false;
    if (earlier && strcmp(sinew_clip_name(earlier), sinew_clip_name(clip)) == 0 && !origin.replaces &&
        origin.entry != list->clashed_entry && !is_callers(list, earlier))
        warn_of_clash(list, earlier, clip, origin, sinew_animator_clip_count(index) > count);
    else
        warn_of_hidden_alias(list, clip, origin);
    return true;
}

static bool make_room(sinew_clip_list *list) {
    const char **files = sn_arena_grow(&list->arena, list->clip_files, list->clip_count, sizeof *files);
    const sinew_clip **clips = sn_arena_grow(&list->arena, list->clips, list->clip_count, sizeof(sinew_clip *));
    if (!sn_form_allocated(list->form, files && clips))
        return false;
    list->clip_files = files;
    list->clips = clips;
    return true;
}

void sn_list_add(sinew_clip_list *list, const sinew_clip *clip, sn_clip_origin origin) {
    if (!make_room(list) || !index_clip(list, clip, origin)) {
        sinew_clip_release(clip);
        return;
    }
    list->clip_files[list->clip_count] = origin.file;
    list->clips[list->clip_count++] = clip;
}

int sinew_json_find_clip(const sinew_animator *animator, const sinew_json *value, sinew_error *error) {
    if (sinew_json_string(value))
        return sinew_animator_find_clip(animator, sinew_json_string(value), error);
    const int count = sinew_model_clip_count(sinew_animator_model(animator));
    const double index = sinew_json_number(value, -1);
    if (index >= 0 && index < count && index == floor(index))
        return (int)index;
    if (count)
        sn_error_set(error, SINEW_ERROR_NOT_FOUND,
                     "\"clip\" must be a name, or the index of one of the model's own clips, from 0 to %d", count - 1);
    else
        sn_error_set(error, SINEW_ERROR_NOT_FOUND, "\"clip\" must be a name: the model has no clips of its own");
    return -1;
}

const sinew_clip *sn_list_find(sinew_clip_list *list, const sinew_json *value) {
    const sinew_animator *index = index_of(list);
    if (!index)
        return NULL;
    sinew_error error = {0};
    const int clip = sinew_json_find_clip(index, value, &error);
    if (clip < 0 && !list->incomplete)
        sinew_form_check(list->form, value, error.status, &error);
    return sinew_animator_clip(index, clip);
}

int sn_list_pick(sinew_clip_list *list, const sinew_model *source, const sinew_json *value) {
    const int count = sinew_model_clip_count(source);
    const double index = sinew_json_number(value, -1);
    if (index >= 0 && index < count && index == floor(index))
        return (int)index;
    sinew_error error;
    sn_error_set(&error, SINEW_ERROR_NOT_FOUND,
                 "\"clip\" must be a name, or the index of one of the file's clips, from 0 to %d", count - 1);
    const int clip = sinew_json_string(value) ? sinew_model_find_clip(source, sinew_json_string(value), &error) : -1;
    if (clip < 0)
        sinew_form_check(list->form, value, error.status, &error);
    return clip;
}

const sinew_clip_events_desc *sinew_clip_list_read_events(sinew_clip_list *list, const sinew_json *map) {
    list->options.events = sn_form_clip_events(list->form, &list->arena, map);
    list->options.event_count = list->options.events ? sinew_json_count(map) : 0;
    return list->options.events;
}

void sinew_clip_list_give_events(sinew_clip_list *list, const sinew_json *name, const sinew_clip_events_desc *events) {
    const sinew_clip *plain = sn_list_find(list, name);
    sinew_clip *clip = NULL;
    sinew_error error;
    if (plain &&
        sinew_form_check(list->form, name,
                         sinew_clip_with_events(plain, events->events, events->event_count, &clip, &error), &error))
        sn_list_add(list, clip, (sn_clip_origin){.entry = name, .replaces = true});
}
