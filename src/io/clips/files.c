/* The files that a form names. */
#include "io/graph/form.h"
#include "io/system.h"

#include <sinew/form_files.h>

#include <string.h>

static const char *own_path(const sinew_form *form) {
    return form->path ? form->path : form->name ? form->name : "";
}

static size_t folder_length(const sinew_form *form, const char *name) {
    const bool absolute = name[0] == '/' || name[0] == '\\' || (name[1] == ':' && (name[2] == '/' || name[2] == '\\'));
    return absolute ? 0 : sn_system_folder_length(own_path(form));
}

size_t sinew_form_path_size(sinew_form *form, sinew_form_files *files, const sinew_json *value) {
    const char *name = sinew_json_string(value);
    if (!name || form->stopped)
        return 0;
    if (!*name) {
        sn_form_error(form, value, "this path is empty");
        return 0;
    }
    if (++files->uses > SINEW_MAX_NAMED_FILES) {
        sinew_form_report(form, value, SINEW_ERROR_LIMIT, "a %s may name at most %d files", files->what,
                          SINEW_MAX_NAMED_FILES);
        form->stopped = true;
        return 0;
    }
    return folder_length(form, name) + strlen(name) + 1;
}

void sinew_form_path(const sinew_form *form, const sinew_json *value, char *path) {
    const char *name = sinew_json_string(value);
    const size_t folder = folder_length(form, name);
    memcpy(path, own_path(form), folder);
    memcpy(path + folder, name, strlen(name) + 1);
    for (char *slash = path + folder; (slash = strchr(slash, '\\')) != NULL;)
        *slash = '/';
}

static bool is_in_metres(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && (sn_same_word(dot, ".glb") || sn_same_word(dot, ".gltf") || sn_same_word(dot, ".vrm") ||
                   sn_same_word(dot, ".vrma") || sn_same_word(dot, ".sinew"));
}

static void pass_warning(void *user, const sinew_problem *problem) {
    const sinew_reporter *reporter = user;
    if (problem->severity == SINEW_SEVERITY_WARNING && reporter->report)
        reporter->report(reporter->user, problem);
}

sinew_model *sinew_form_model(sinew_form *form, sinew_form_files *files, const char *path, const sinew_json *at,
                              sinew_load_options options) {
    if (!path)
        return NULL;
    /* A form that mixes formats means its scale for those that need one. */
    if (options.scale == 0 && !is_in_metres(path)) {
        options.scale = files->scale;
        files->scale_used = true;
    }
    options.reporter = (sinew_reporter){pass_warning, &form->reporter};
    sinew_model *model = NULL;
    sinew_error error;
    sinew_form_check(form, at, sinew_model_load(path, &options, &model, &error), &error);
    return model;
}

/* A fault inside the file is reported there; a file that cannot be read, where the form names it. */
static void pass_placed(void *user, const sinew_problem *problem) {
    sinew_nested_form *nested = user;
    if (!problem->line)
        return;
    nested->own.errors += problem->severity == SINEW_SEVERITY_ERROR;
    if (nested->own.reporter.report)
        nested->own.reporter.report(nested->own.reporter.user, problem);
}

bool sinew_form_open(sinew_form *form, const sinew_form_files *files, const char *path, const sinew_json *at,
                     sinew_nested_form *nested) {
    *nested = (sinew_nested_form){.own = {.name = path, .reporter = form->reporter, .allocator = form->allocator}};
    if (!path)
        return false;
    const sinew_load_options *loading = &files->loading;
    if (loading->listener.hear)
        loading->listener.hear(loading->listener.user, path);
    const sinew_json_options options = {sizeof options,
                                        .lenient = true,
                                        .limits = loading->limits,
                                        .reader = loading->reader,
                                        .reporter = {pass_placed, nested},
                                        .allocator = form->allocator};
    sinew_error error;
    const sinew_status status = sinew_json_load(path, &options, &nested->document, &error);
    if (status != SINEW_OK) {
        if (nested->own.errors)
            nested->own.first = error;
        else
            sinew_form_check(form, at, status, &error);
        sinew_form_close(form, nested);
        return false;
    }
    nested->own.document = nested->document;
    nested->form = &nested->own;
    nested->json = sinew_json_root(nested->document);
    return true;
}

void sinew_form_close(sinew_form *form, sinew_nested_form *nested) {
    if (!form->errors)
        form->first = nested->own.first;
    form->errors += nested->own.errors;
    form->stopped |= nested->own.stopped || form->errors >= SINEW_MAX_PROBLEMS;
    sinew_json_destroy(nested->document);
}

int sinew_form_renames(sinew_form *form, const sinew_json *map, sinew_rename *renames) {
    int count = 0;
    for (int i = 0; i < sinew_json_count(map); i++) {
        sinew_rename *rename = &renames[count];
        rename->from = sinew_json_string(sinew_json_key(map, i));
        count += sinew_form_value(form, sinew_json_at(map, i), &(sinew_field){rename->from, .string = &rename->to});
    }
    return count;
}
