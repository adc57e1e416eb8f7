/* Opening and closing takes, and what an open one can be asked. */
#include "take/internal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool take_has_ending(const char *path, const char *ending) {
    const size_t length = strlen(ending);
    if (strlen(path) < length)
        return false;
    path += strlen(path) - length;
    for (size_t i = 0; i < length; i++)
        if ((path[i] >= 'A' && path[i] <= 'Z' ? path[i] + 'a' - 'A' : path[i]) != ending[i])
            return false;
    return true;
}

static bool named_as_model(const char *path) {
    return take_has_ending(path, ".glb") || take_has_ending(path, ".gltf") || take_has_ending(path, ".vrm");
}

/* For a file that is not sound JSON: the model loader knows FBX, zip and the like. */
static take_kind kind_by_name(const char *path) {
    return take_has_ending(path, ".json") || take_has_ending(path, ".jsonc") || take_has_ending(path, ".take")
               ? TAKE_KIND_TAKE
               : TAKE_KIND_MODEL;
}

static bool has_any(const sinew_json *object, const char *const *keys) {
    while (*keys && !sinew_json_get(object, *keys))
        keys++;
    return *keys != NULL;
}

static take_kind kind_by_keys(const sinew_json *root) {
    if (has_any(root, (const char *const[]){"model", "script", "graph", "duration", "fps", NULL}))
        return TAKE_KIND_TAKE;
    if (has_any(root, (const char *const[]){"asset", "nodes", NULL}))
        return TAKE_KIND_MODEL;
    if (has_any(root, (const char *const[]){"layers", "parameters", "states", "transitions", NULL}) ||
        sinew_json_get(sinew_json_get(root, "data"), "layers"))
        return TAKE_KIND_GRAPH;
    const sinew_json_type first = sinew_json_type_of(sinew_json_at(root, 0));
    const bool entries = sinew_json_key(root, 0) && (first == SINEW_JSON_BOOLEAN || first == SINEW_JSON_OBJECT);
    return entries ? TAKE_KIND_MASK : TAKE_KIND_TAKE;
}

take_kind take_identify(const char *path) {
    if (named_as_model(path))
        return TAKE_KIND_MODEL;
    sinew_json_document *document = NULL;
    if (sinew_json_load(path, SINEW_WITH(sinew_json_options, .lenient = true), &document, NULL) != SINEW_OK)
        return kind_by_name(path);
    take_kind kind = kind_by_keys(sinew_json_root(document));
    sinew_json_destroy(document);
    /* An empty mask, or a graph whose keys are all misspelt, has only its name to go by. */
    if (take_has_ending(path, ".mask.json"))
        kind = TAKE_KIND_MASK;
    return take_has_ending(path, ".graph.json") && kind == TAKE_KIND_MASK ? TAKE_KIND_GRAPH : kind;
}

/* Keeps the problem of a failed parse, which is passed on only if the file turns out to be meant as JSON. */
typedef struct held_problem {
    sinew_error text;
    int line, column;
} held_problem;

static void hold_problem(void *user, const sinew_problem *problem) {
    held_problem *held = user;
    take_set_error(&held->text, SINEW_ERROR_DATA, "%s", problem->message);
    held->line = problem->line;
    held->column = problem->column;
}

static void read_document(take_loader *loader) {
    const sinew_json *root = sinew_json_root(loader->take->document);
    const take_kind kind = kind_by_keys(root);
    loader->form.document = loader->take->document;
    if (kind == TAKE_KIND_TAKE)
        take_read(loader, root);
    else if (kind == TAKE_KIND_MODEL)
        take_read_bare_model(loader);
    else
        sinew_form_report(&loader->form, NULL, SINEW_ERROR_DATA,
                          "this is a %s, not a take or a model; a take names a \"model\", and may use this file",
                          kind == TAKE_KIND_GRAPH ? "graph" : "mask");
}

/* `text` is NULL to read the file. */
static void load(take_loader *loader, const void *text, size_t size) {
    take_file *take = loader->take;
    const char *path = take->sources[0];
    if (!text && named_as_model(path)) {
        take_read_bare_model(loader);
        return;
    }
    held_problem held = {0};
    const sinew_json_options options = {sizeof options, .lenient = true, .name = path, .reader = loader->options.reader,
                                        .reporter = {hold_problem, &held}};
    sinew_error error;
    const sinew_status status = text ? sinew_json_parse(text, size, &options, &take->document, &error)
                                     : sinew_json_load(path, &options, &take->document, &error);
    if (status == SINEW_OK) {
        read_document(loader);
    } else if (!text && kind_by_name(path) == TAKE_KIND_MODEL && held.line <= 1) {
        take_read_bare_model(loader);
    } else {
        const sinew_reporter *reporter = &loader->options.reporter;
        const sinew_problem problem = {SINEW_SEVERITY_ERROR, held.line ? held.text.message : error.message,
                                       held.line ? path : NULL, held.line, held.column};
        loader->form.first = error;
        if (reporter->report)
            reporter->report(reporter->user, &problem);
    }
}

static sinew_status open_take(const char *path, const void *text, size_t size, const take_options *options,
                              take_file **take, sinew_error *error) {
    if (!path || !take)
        return take_fail(error, SINEW_ERROR_ARGUMENT, "%s is NULL", path ? "take" : "path");
    take_loader loader = {.take = calloc(1, sizeof(take_file)), .name_map = {.size = sizeof loader.name_map}};
    if (!loader.take)
        return take_fail_memory(error);
    if (options)
        loader.options = *options;
    loader.form = (sinew_form){.name = path, .reporter = loader.options.reporter};
    loader.take->fps = 60;
    loader.take->simd = loader.options.simd;
    loader.take->sources[loader.take->source_count++] = take_copy_text(&loader, path);
    if (loader.take->sources[0])
        load(&loader, text, size);
    for (int i = 0; i < loader.clip_count; i++)
        sinew_clip_release(loader.clips[i]);
    if (loader.form.first.status == SINEW_OK) {
        *take = loader.take;
        return SINEW_OK;
    }
    take_close(loader.take);
    if (error)
        *error = loader.form.first;
    return loader.form.first.status;
}

sinew_status take_open(const char *path, const take_options *options, take_file **take, sinew_error *error) {
    return open_take(path, NULL, 0, options, take, error);
}

sinew_status take_open_text(const char *path, const void *text, size_t size, const take_options *options,
                            take_file **take, sinew_error *error) {
    return open_take(path, text ? text : "", text ? size : 0, options, take, error);
}

void take_close(take_file *take) {
    if (!take)
        return;
    for (int i = 0; i < take->command_count; i++)
        sinew_mask_release(take->commands[i].mask);
    for (int i = 0; i < take->item_count; i++)
        sinew_model_release(take->items[i].model);
    sinew_animator_destroy(take->animator);
    sinew_graph_release(take->final_graph);
    sinew_json_destroy(take->document);
    take_free_memory(take);
    free(take);
}

static take_item item_of(const take_file *take, int model) {
    return model >= 0 && model < take->item_count ? take->items[model] : (take_item){0};
}

int take_model_count(const take_file *take) {
    return take->item_count;
}

const sinew_model *take_model(const take_file *take, int model) {
    return item_of(take, model).model;
}

const char *take_model_path(const take_file *take, int model) {
    return item_of(take, model).path;
}

const char *take_model_name(const take_file *take, int model) {
    return item_of(take, model).name;
}

const sinew_graph *take_graph(const take_file *take) {
    return take->final_graph;
}

const char *take_lua_path(const take_file *take) {
    return take->lua_path;
}

const sinew_mask_options *take_mask_paths(const take_file *take) {
    return &take->paths;
}

double take_fps(const take_file *take) {
    return take->fps;
}

double take_duration(const take_file *take) {
    return take->duration;
}

int take_frame_count(const take_file *take) {
    return (int)round(take->duration * take->fps) + 1;
}

int take_source_count(const take_file *take) {
    return take->source_count;
}

const char *take_source(const take_file *take, int source) {
    return source >= 0 && source < take->source_count ? take->sources[source] : NULL;
}
