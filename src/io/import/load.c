/* The public calls, which run the stages and clean up after them. */
#include "io/import/front.h"
#include "io/json/json.h"

#include <sinew/face.h>

#include <stdio.h>

static sinew_status check_options(const sinew_load_options *options, sinew_error *error) {
    SN_TRY(sn_check_array("properties", options->properties, options->property_count, error));
    SN_TRY(sn_check_array("faces", options->faces, options->face_count, error));
    SN_TRY(sn_check_not_negative("scale", options->scale, error));
    if (options->clip_name && !*options->clip_name)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the clip's new name is empty");
    return SINEW_OK;
}

sinew_status sn_import_start(sn_import *import, const char *path, const sinew_load_options *options,
                             sinew_error *error) {
    *import = (sn_import){.clip_list = "clips", .model.size = sizeof import->model};
    sinew_load_options *given = &import->options;
    SN_TRY(SN_READ_OPTIONS(given, options, error));
    SN_TRY(check_options(given, error));
    SN_TRY(sn_files_make(&given->reader, &given->allocator, given->limits, &import->files, error));
    import->arena = sn_arena_make(&import->files.allocator);
    import->path = path ? path : given->name;
    if (!path)
        return SINEW_OK;
    import->on_disk = true;
    given->name = given->name ? given->name : path;
    if (given->listener.hear)
        given->listener.hear(given->listener.user, path);
    return sn_file_read(&import->files, path, &import->file, error);
}

sinew_status sn_import_finish(sn_import *import, sinew_error *error) {
    for (int i = 0; i < import->mesh_count; i++)
        sinew_mesh_release(import->meshes[i]);
    for (int i = 0; i < import->model.skin_count; i++)
        sinew_skin_release(import->model.skins[i]);
    for (int i = 0; i < import->model.clip_count; i++)
        sinew_clip_release(import->model.clips[i]);
    sinew_rig_release(import->model.rig);
    sinew_graph_release(import->model.own);
    for (int i = 0; i < import->opened_count; i++)
        sn_file_release(&import->files, import->opened[i]);
    if (import->on_disk)
        sn_file_release(&import->files, import->file);
    sn_arena_free(&import->arena);
    if (error && !sn_import_ok(import)) {
        *error = import->failure;
        sn_json_prefix_place(error, import->options.name, (sn_json_place){0});
    }
    return import->failure.status;
}

static bool add_host_properties(sn_import *import) {
    for (int i = 0; i < import->options.property_count && sn_import_ok(import); i++) {
        sinew_property_desc desc;
        if (SN_READ_ELEMENT(&desc, import->options.properties, i, &import->failure) != SINEW_OK)
            return false;
        if (!desc.name || sn_names_find(&import->property_names, desc.name) >= 0)
            sn_import_stop(import, SINEW_ERROR_ARGUMENT, NULL, "the options' property %d needs a name of its own", i);
        else if (desc.width < 1 || desc.width > 4)
            sn_import_stop(import, SINEW_ERROR_ARGUMENT, NULL, "property \"%.200s\" needs a width of 1 to 4",
                           desc.name);
        else
            sn_import_add_property(import, NULL, &desc);
    }
    return sn_import_ok(import);
}

static void add_face_property(sn_import *import, const char *prefix, const char *name, int width) {
    char full[sizeof SINEW_EXPRESSION_PREFIX + SINEW_MAX_EXPRESSION_NAME];
    snprintf(full, sizeof full, "%s%s", prefix, name);
    if (!sn_import_ok(import) || sn_names_find(&import->property_names, full) >= 0)
        return;
    const sinew_property_desc desc = {sizeof desc, sn_arena_string(&import->arena, full), .width = width};
    if (sn_import_check_arena(import))
        sn_import_add_property(import, NULL, &desc);
}

static bool add_face_properties(sn_import *import) {
    for (int i = 0; i < import->options.face_count; i++) {
        const sinew_graph *face = import->options.faces[i];
        for (int k = 0; k < sinew_graph_expression_count(face); k++)
            add_face_property(import, SINEW_EXPRESSION_PREFIX, sinew_graph_expression(face, k)->name, 1);
        if (sinew_graph_gaze(face))
            add_face_property(import, "", SINEW_GAZE_PROPERTY, 2);
    }
    return sn_import_ok(import);
}

static bool check_host_nodes(sn_import *import) {
    for (int i = 0; i < import->options.property_count; i++) {
        const sinew_property_desc *desc = &import->properties[i];
        if (desc->on_node && (desc->node < 0 || desc->node >= import->node_count))
            sn_import_stop(import, SINEW_ERROR_ARGUMENT, NULL, "property \"%.200s\" needs a node that exists",
                           desc->name);
    }
    return sn_import_ok(import);
}

static sinew_status load(sn_import *import, sinew_model **model, sinew_error *error) {
    import->options.skip_images |= import->options.skip_meshes;
    if (!add_host_properties(import) || !add_face_properties(import))
        return sn_import_finish(import, error);
    if (sinew_format_of(import->file.data, import->file.size) == SINEW_FORMAT_COOKED)
        sn_import_open_cooked(import, model);
    else if (sn_import_read(import) && check_host_nodes(import) && sn_import_name_clips(import))
        sn_import_build(import, model);
    return sn_import_finish(import, error);
}

/* A file by its path, or else by its bytes. */
typedef struct request {
    const char *path;
    sn_bytes bytes;
    sinew_load_options options;
    bool as_release_1;
    const sinew_model *former;
    bool beyond_release_1; /* a result */
} request;

static sinew_status read_once(request *asked, sinew_model **model, sinew_error *error) {
    sn_import import;
    SN_TRY(sn_import_start(&import, asked->path, &asked->options, error));
    if (!asked->path) {
        SN_TRY(sn_file_check_size(&import.files, asked->bytes.size, error));
        import.file = asked->bytes;
    }
    import.as_release_1 = asked->as_release_1;
    import.model.former = asked->former;
    const sinew_status status = load(&import, model, error);
    asked->beyond_release_1 = import.beyond_release_1;
    return status;
}

/*
 * Snapshots of release 1.0 name a model as that release read it. The rare file that gives more today is read in that
 * way too, and then again with those properties first, so that they keep their indices.
 */
static sinew_status add_former(request asked, sinew_model **model, sinew_error *error) {
    asked.options.reporter = (sinew_reporter){0};
    request old = asked;
    old.as_release_1 = old.options.skip_meshes = true;
    sinew_model *former = NULL;
    sinew_status status = read_once(&old, &former, error);
    if (status != SINEW_OK && status != SINEW_ERROR_MEMORY)
        return SINEW_OK; /* that release could not load it */
    sinew_model_release(*model);
    asked.former = former;
    asked.options.properties = sinew_rig_property(sinew_model_rig(former), 0);
    asked.options.property_count = sinew_rig_property_count(sinew_model_rig(former));
    if (status == SINEW_OK)
        status = read_once(&asked, model, error);
    sinew_model_release(former);
    return status;
}

static sinew_status fulfil(request asked, const sinew_load_options *options, sinew_model **model, sinew_error *error) {
    SN_TRY(SN_READ_OPTIONS(&asked.options, options, error));
    asked.options.size = sizeof asked.options;
    sinew_model *loaded = NULL;
    SN_TRY(read_once(&asked, &loaded, error));
    if (asked.beyond_release_1)
        SN_TRY(add_former(asked, &loaded, error));
    *model = loaded;
    return SINEW_OK;
}

sinew_status sinew_model_load(const char *path, const sinew_load_options *options, sinew_model **model,
                              sinew_error *error) {
    if (!model || !path)
        return sn_fail_null(error, model ? "path" : "model");
    return fulfil((request){.path = path}, options, model, error);
}

sinew_status sinew_model_load_memory(const void *bytes, size_t byte_count, const sinew_load_options *options,
                                     sinew_model **model, sinew_error *error) {
    if (!model || (!bytes && byte_count))
        return sn_fail_null(error, model ? "bytes" : "model");
    return fulfil((request){.bytes = {bytes, byte_count}}, options, model, error);
}
