/* The public calls, which run the stages and clean up after them. */
#include "io/gltf/gltf.h"

static bool read_json(sn_gltf *gltf) {
    return sn_gltf_open(gltf) && sn_gltf_read_views(gltf) && sn_gltf_read_accessors(gltf) &&
           sn_gltf_read_morphs(gltf) && sn_gltf_read_nodes(gltf) && sn_gltf_read_properties(gltf) &&
           sn_gltf_read_animations(gltf) && sn_gltf_build_rig(gltf) && sn_gltf_build_skins(gltf) &&
           (gltf->options.skip_meshes || (sn_gltf_build_parts(gltf) && sn_gltf_read_materials(gltf)));
}

static void run_stages(sn_gltf *gltf, sinew_model **model) {
    if (!read_json(gltf))
        return;
    /* The clips then reuse this memory. Touching fresh pages is the dearest part of a load. */
    sn_arena_free(&gltf->document.values);
    if (sn_gltf_build_clips(gltf))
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
    if (gltf->on_disk)
        sn_file_release(&gltf->files, gltf->file);
    sn_arena_free(&gltf->document.values);
    sn_arena_free(&gltf->document.arena);
    sn_arena_free(&gltf->arena);
}

static sinew_status prepare(sn_gltf *gltf, const sinew_load_options *options, sinew_error *error) {
    *gltf = (sn_gltf){.model.size = sizeof gltf->model};
    SN_TRY(SN_READ_OPTIONS(&gltf->options, options, error));
    SN_TRY(sn_files_make(&gltf->options.reader, &gltf->options.allocator, gltf->options.limits, &gltf->files, error));
    gltf->path = gltf->options.name;
    gltf->arena = gltf->document.arena = gltf->document.values = sn_arena_make(&gltf->files.allocator);
    return SINEW_OK;
}

static sinew_status prepare_file(sn_gltf *gltf, const char *path, const sinew_load_options *options,
                                 sinew_error *error) {
    if (!path)
        return sn_fail_null(error, "path");
    SN_TRY(prepare(gltf, options, error));
    gltf->path = path;
    gltf->on_disk = true;
    gltf->options.name = gltf->options.name ? gltf->options.name : path;
    return sn_file_read(&gltf->files, path, &gltf->file, error);
}

static sinew_status finish(sn_gltf *gltf, sinew_error *error) {
    clean_up(gltf);
    if (error && !sn_gltf_ok(gltf)) {
        *error = gltf->failure;
        sn_json_prefix_place(error, gltf->options.name, (sn_json_place){0});
    }
    return gltf->failure.status;
}

sinew_status sinew_model_load(const char *path, const sinew_load_options *options, sinew_model **model,
                              sinew_error *error) {
    if (!model)
        return sn_fail_null(error, "model");
    sn_gltf gltf;
    SN_TRY(prepare_file(&gltf, path, options, error));
    run_stages(&gltf, model);
    return finish(&gltf, error);
}

sinew_status sinew_model_load_memory(const void *bytes, size_t byte_count, const sinew_load_options *options,
                                     sinew_model **model, sinew_error *error) {
    if (!model || (!bytes && byte_count))
        return sn_fail_null(error, model ? "bytes" : "model");
    sn_gltf gltf;
    SN_TRY(prepare(&gltf, options, error));
    SN_TRY(sn_file_check_size(&gltf.files, byte_count, error));
    gltf.file = (sn_bytes){bytes, byte_count};
    run_stages(&gltf, model);
    return finish(&gltf, error);
}

sinew_status sinew_gltf_unpack(const char *path, const sinew_load_options *options, sinew_piece_function take,
                               void *user, sinew_error *error) {
    if (!take)
        return sn_fail_null(error, "take");
    sn_gltf gltf;
    SN_TRY(prepare_file(&gltf, path, options, error));
    if (sn_gltf_open(&gltf) && sn_gltf_read_views(&gltf))
        sn_gltf_unpack(&gltf, take, user);
    return finish(&gltf, error);
}
