/* The public calls, which run the stages and clean up after them. */
#include "io/gltf/gltf.h"

static bool run_stages(sn_gltf *gltf, sn_bytes file, sinew_model **model) {
    return sn_gltf_open(gltf, file) && sn_gltf_read_views(gltf) && sn_gltf_read_accessors(gltf) &&
           sn_gltf_read_morphs(gltf) && sn_gltf_read_nodes(gltf) && sn_gltf_read_properties(gltf) &&
           sn_gltf_read_animations(gltf) && sn_gltf_build_rig(gltf) && sn_gltf_build_clips(gltf) &&
           sn_gltf_build_skins(gltf) &&
           (gltf->options.skip_meshes || (sn_gltf_build_parts(gltf) && sn_gltf_read_materials(gltf))) &&
           sn_gltf_adopt(gltf, NULL, sinew_model_create(&gltf->model, model, &gltf->failure));
}

static void clean_up(sn_gltf *gltf) {
    for (int i = 0; gltf->meshes && i < gltf->lists.meshes.count; i++)
        for (int j = 0; gltf->meshes[i].primitives && j < gltf->meshes[i].list.count; j++)
            sinew_mesh_release(gltf->meshes[i].primitives[j].mesh);
    for (int i = 0; i < gltf->model.skin_count; i++)
        sinew_skin_release(gltf->skins[i]);
    for (int i = 0; i < gltf->model.clip_count; i++)
        sinew_clip_release(gltf->clips[i]);
    sinew_rig_release(gltf->model.rig);
    for (int i = 0; i < gltf->opened_count; i++)
        sn_file_release(&gltf->files, gltf->opened[i]);
    sn_arena_free(&gltf->document.arena);
    sn_arena_free(&gltf->arena);
}

static sinew_status prepare(sn_gltf *gltf, const sinew_load_options *options, sinew_model **model, sinew_error *error) {
    if (!model)
        return sn_fail_null(error, "model");
    *gltf = (sn_gltf){.model.size = sizeof gltf->model};
    SN_TRY(SN_READ_OPTIONS(&gltf->options, options, error));
    SN_TRY(sn_files_make(&gltf->options.reader, &gltf->options.allocator, gltf->options.limits, &gltf->files, error));
    gltf->path = gltf->options.name;
    gltf->arena = gltf->document.arena = sn_arena_make(&gltf->files.allocator);
    return SINEW_OK;
}

static sinew_status import(sn_gltf *gltf, sn_bytes file, sinew_model **model, sinew_error *error) {
    const bool done = run_stages(gltf, file, model);
    clean_up(gltf);
    if (done)
        return SINEW_OK;
    if (error)
        *error = gltf->failure;
    sn_json_prefix_place(error, gltf->options.name, (sn_json_place){0});
    return gltf->failure.status;
}

sinew_status sinew_model_load(const char *path, const sinew_load_options *options, sinew_model **model,
                              sinew_error *error) {
    if (!path)
        return sn_fail_null(error, "path");
    sn_gltf gltf;
    SN_TRY(prepare(&gltf, options, model, error));
    gltf.path = path;
    gltf.on_disk = true;
    gltf.options.name = gltf.options.name ? gltf.options.name : path;
    sn_bytes file;
    SN_TRY(sn_file_read(&gltf.files, path, &file, error));
    const sinew_status status = import(&gltf, file, model, error);
    sn_file_release(&gltf.files, file);
    return status;
}

sinew_status sinew_model_load_memory(const void *bytes, size_t byte_count, const sinew_load_options *options,
                                     sinew_model **model, sinew_error *error) {
    if (!bytes && byte_count)
        return sn_fail_null(error, "bytes");
    sn_gltf gltf;
    SN_TRY(prepare(&gltf, options, model, error));
    SN_TRY(sn_file_check_size(&gltf.files, byte_count, error));
    return import(&gltf, (sn_bytes){bytes, byte_count}, model, error);
}
