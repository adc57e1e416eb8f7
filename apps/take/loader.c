#include "take/loader.h"

#include "take/kind.h"

#include <stdlib.h>
#include <string.h>

void take_loader_finish(take_loader *loader) {
    sinew_animator_destroy(loader->name_index);
    sinew_graph_release(loader->empty_graph);
    for (int i = 0; i < loader->clip_count; i++)
        sinew_clip_release(loader->clips[i]);
}

void *take_allocate(take_loader *loader, int count, size_t size) {
    take_block *block = (size_t)count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + (size_t)count * size) : NULL;
    if (!block) {
        sinew_form_report(&loader->form, NULL, SINEW_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    block->next = loader->take->blocks;
    loader->take->blocks = block;
    return block->data;
}

const char *take_copy_text(take_loader *loader, const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = take_allocate(loader, 1, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void *take_grow(take_loader *loader, void *items, int count, int *capacity, size_t size) {
    if (count < *capacity)
        return items;
    void *larger = take_allocate(loader, 2 * count + 16, size);
    if (!larger)
        return NULL;
    *capacity = 2 * count + 16;
    return count ? memcpy(larger, items, (size_t)count * size) : larger;
}

void take_add_source(take_loader *loader, const char *path, take_role role) {
    take_file *take = loader->take;
    take_source_file *sources =
        path ? take_grow(loader, take->sources, take->source_count, &loader->source_capacity, sizeof *sources) : NULL;
    if (!sources)
        return;
    take->sources = sources;
    sources[take->source_count++] = (take_source_file){path, role};
}

static size_t folder_length(const char *path) {
    size_t length = strlen(path);
#ifdef _WIN32
    while (length && path[length - 1] != '/' && path[length - 1] != '\\')
#else
    while (length && path[length - 1] != '/')
#endif
        length--;
    return length;
}

static bool has_source(const take_file *take, const char *path, take_role role) {
    for (int i = 0; i < take->source_count; i++)
        if (take->sources[i].role == role && strcmp(take->sources[i].path, path) == 0)
            return true;
    return false;
}

const char *take_resolve(take_loader *loader, const sinew_json *value, take_role role) {
    const char *name = sinew_json_string(value);
    if (!name || loader->form.stopped)
        return NULL;
    if (!*name) {
        sinew_form_report(&loader->form, value, SINEW_ERROR_DATA, "this path is empty");
        return NULL;
    }
    if (++loader->file_uses > TAKE_MAX_FILES) {
        sinew_form_report(&loader->form, value, SINEW_ERROR_LIMIT, "a take may name at most %d files", TAKE_MAX_FILES);
        loader->form.stopped = true;
        return NULL;
    }
    const bool absolute = name[0] == '/' || name[0] == '\\' || (name[1] == ':' && (name[2] == '/' || name[2] == '\\'));
    const size_t folder = absolute ? 0 : folder_length(take_source(loader->take, 0));
    const size_t size = folder + strlen(name) + 1;
    char *path = take_allocate(loader, 1, size);
    if (!path)
        return NULL;
    memcpy(path, take_source(loader->take, 0), folder);
    memcpy(path + folder, name, size - folder);
    for (char *slash = path + folder; (slash = strchr(slash, '\\')) != NULL;)
        *slash = '/';
    if (!has_source(loader->take, path, role))
        take_add_source(loader, path, role);
    return path;
}

static void pass_warning(void *user, const sinew_problem *problem) {
    const sinew_reporter *reporter = user;
    if (problem->severity == SINEW_SEVERITY_WARNING && reporter->report)
        reporter->report(reporter->user, problem);
}

/* A model being loaded, whose files become sources. */
typedef struct listening {
    take_loader *loader;
    const char *model;
} listening;

static void hear_file(void *user, const char *path) {
    const listening *self = user;
    if (strcmp(path, self->model) != 0)
        take_add_source(self->loader, take_copy_text(self->loader, path), TAKE_ROLE_OTHER);
}

sinew_model *take_load_model(take_loader *loader, const char *path, const sinew_json *at, sinew_load_options options) {
    if (!path)
        return NULL;
    /* A take that mixes formats means its scale for those that need one. */
    if (options.scale == 0 && !take_named_in_metres(path)) {
        options.scale = loader->scale;
        loader->scale_used = true;
    }
    options.listener = (sinew_file_listener){hear_file, &(listening){loader, path}};
    options.reporter = (sinew_reporter){pass_warning, &loader->form.reporter};
    sinew_model *model = NULL;
    sinew_error error;
    sinew_form_check(&loader->form, at, sinew_model_load(path, &options, &model, &error), &error);
    return model;
}

/* A fault inside the file is reported there; a file that cannot be read, where the take names it. */
static void pass_placed(void *user, const sinew_problem *problem) {
    take_nested *nested = user;
    if (!problem->line)
        return;
    nested->own.errors += problem->severity == SINEW_SEVERITY_ERROR;
    if (nested->own.reporter.report)
        nested->own.reporter.report(nested->own.reporter.user, problem);
}

bool take_nested_open(take_loader *loader, const sinew_json *value, take_role role, take_nested *nested) {
    *nested = (take_nested){.form = &loader->form, .json = value};
    if (!sinew_json_string(value))
        return value != NULL;
    return take_nested_open_file(loader, take_resolve(loader, value, role), value, nested);
}

bool take_nested_open_file(take_loader *loader, const char *path, const sinew_json *at, take_nested *nested) {
    *nested = (take_nested){.own = {.name = path, .reporter = loader->form.reporter}};
    if (!nested->own.name)
        return false;
    sinew_error error;
    const sinew_status status =
        sinew_json_load(nested->own.name,
                        SINEW_WITH(sinew_json_options, .lenient = true, .limits = &loader->take->limits,
                                   .reader = loader->options.reader, .reporter = {pass_placed, nested}),
                        &nested->document, &error);
    if (status != SINEW_OK) {
        if (nested->own.errors)
            nested->own.first = error;
        else
            sinew_form_check(&loader->form, at, status, &error);
        take_nested_close(loader, nested);
        return false;
    }
    nested->own.document = nested->document;
    nested->form = &nested->own;
    nested->json = sinew_json_root(nested->document);
    return true;
}

void take_nested_close(take_loader *loader, take_nested *nested) {
    sinew_form *form = &loader->form;
    if (!form->errors)
        form->first = nested->own.first;
    form->errors += nested->own.errors;
    form->stopped |= nested->own.stopped || form->errors >= SINEW_MAX_PROBLEMS;
    sinew_json_destroy(nested->document);
}

const sinew_graph *take_empty_graph(take_loader *loader) {
    if (loader->empty_graph)
        return loader->empty_graph;
    sinew_graph_builder *builder = NULL;
    if (sinew_graph_builder_create(NULL, &builder, NULL) ||
        sinew_graph_add_layer(builder, SINEW_WITH(sinew_layer_desc, .name = "Base"), 1, NULL) ||
        sinew_graph_build(builder, &loader->empty_graph, NULL))
        sinew_form_report(&loader->form, NULL, SINEW_ERROR_MEMORY, "out of memory");
    sinew_graph_builder_destroy(builder);
    return loader->empty_graph;
}

sinew_animator *take_name_index(take_loader *loader) {
    if (loader->name_index || !loader->model)
        return loader->name_index;
    const sinew_animator_options options = {sizeof options, .graph = take_empty_graph(loader)};
    sinew_error error;
    sinew_form_check(&loader->form, NULL, sinew_animator_create(loader->model, &options, &loader->name_index, &error),
                     &error);
    return loader->name_index;
}

sinew_mask *take_read_mask(take_loader *loader, const sinew_json *value) {
    take_nested nested;
    if (!take_nested_open(loader, value, TAKE_ROLE_MASK, &nested))
        return NULL;
    sinew_mask *mask = sinew_form_mask(nested.form, nested.json, loader->rig, &loader->take->paths);
    take_nested_close(loader, &nested);
    return mask;
}
