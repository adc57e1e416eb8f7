#include "take/take.h"

#include "take/read.h"

#include <stdlib.h>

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
    const take_kind kind = take_kind_by_keys(root);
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
    const char *path = take_source(take, 0);
    if (!text && take_named_as_model(path)) {
        take_read_bare_model(loader);
        return;
    }
    held_problem held = {0};
    const sinew_json_options options = {sizeof options,
                                        .lenient = true,
                                        .name = path,
                                        .limits = &take->limits,
                                        .reader = loader->options.reader,
                                        .reporter = {hold_problem, &held}};
    sinew_error error;
    const sinew_status status = text ? sinew_json_parse(text, size, &options, &take->document, &error)
                                     : sinew_json_load(path, &options, &take->document, &error);
    if (status == SINEW_OK) {
        read_document(loader);
    } else if (!text && take_kind_by_name(path) == TAKE_KIND_MODEL && held.line <= 1) {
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
    loader.take->limits = take_limits(&loader.options);
    loader.take->loading =
        (sinew_load_options){sizeof(sinew_load_options), .allow_outside = loader.options.allow_outside,
                             .limits = &loader.take->limits, .reader = loader.options.reader};
    loader.files = (sinew_form_files){"take", .loading = loader.take->loading};
    loader.files.loading.listener = (sinew_file_listener){take_hear_file, &loader};
    take_add_source(&loader, take_copy_text(&loader, path), TAKE_ROLE_OTHER);
    if (loader.take->source_count)
        load(&loader, text, size);
    take_loader_finish(&loader);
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
