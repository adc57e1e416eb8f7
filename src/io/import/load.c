/* The public calls, which run the stages and clean up after them. */
#include "io/import/front.h"
#include "io/json/json.h"

static sinew_status check_options(const sinew_load_options *options, sinew_error *error) {
    SN_TRY(sn_check_array("properties", options->properties, options->property_count, error));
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
    if (add_host_properties(import) && sn_import_read(import) && check_host_nodes(import) &&
        sn_import_name_clips(import))
        sn_import_build(import, model);
    return sn_import_finish(import, error);
}

sinew_status sinew_model_load(const char *path, const sinew_load_options *options, sinew_model **model,
                              sinew_error *error) {
    if (!model || !path)
        return sn_fail_null(error, model ? "path" : "model");
    sn_import import;
    SN_TRY(sn_import_start(&import, path, options, error));
    return load(&import, model, error);
}

sinew_status sinew_model_load_memory(const void *bytes, size_t byte_count, const sinew_load_options *options,
                                     sinew_model **model, sinew_error *error) {
    if (!model || (!bytes && byte_count))
        return sn_fail_null(error, model ? "bytes" : "model");
    sn_import import;
    SN_TRY(sn_import_start(&import, NULL, options, error));
    SN_TRY(sn_file_check_size(&import.files, byte_count, error));
    import.file = (sn_bytes){bytes, byte_count};
    return load(&import, model, error);
}
