/* The public call, which runs the stages and cleans up after them. */
#include "asset/model.h"
#include "base/budget.h"
#include "cooked/reader.h"

enum {
    STACK_BYTES =
        16 * 1024 /* holds the records of a usual character, whose opening then needs no scratch from the heap */
};

static sinew_status build(sn_opener *opener, const unsigned char *bytes, size_t size, sinew_model **model) {
    static sinew_status (*const stages[SN_SECTION_COUNT])(sn_opener *) = {
        [SN_SECTION_RIG] = sn_cooked_open_rig,       [SN_SECTION_GRAPH] = sn_cooked_open_graph,
        [SN_SECTION_CLIPS] = sn_cooked_open_clips,   [SN_SECTION_SKINS] = sn_cooked_open_skins,
        [SN_SECTION_MESHES] = sn_cooked_open_meshes, [SN_SECTION_IMAGES] = sn_cooked_open_images,
        [SN_SECTION_OWN] = sn_cooked_open_own};
    const sinew_open_options *options = &opener->options;
    if ((uintptr_t)bytes % SN_COOKED_ALIGNMENT)
        bytes = sn_arena_copy(&opener->scratch, bytes, size, 1);
    opener->store = sn_asset_create(&options->allocator, sizeof *opener->store);
    if (!opener->store || opener->scratch.failed)
        return sn_fail_memory(opener->error);
    SN_TRY(sn_cooked_find_sections(opener, bytes, size));
    if (options->skip_meshes)
        opener->sections[SN_SECTION_MESHES].bytes = NULL;
    if (options->skip_images)
        opener->sections[SN_SECTION_IMAGES].bytes = NULL;
    for (int i = 0; i < SN_SECTION_COUNT; i++)
        if (opener->sections[i].bytes)
            SN_TRY_AT(stages[i](opener), opener->error, "%s", sn_sections[i].record.name);
    return sn_model_create(&opener->model, options->copy ? NULL : opener->store, model, opener->error);
}

static void finish(sn_opener *opener) {
    for (int i = 0; i < opener->mesh_count; i++)
        sinew_mesh_release(opener->meshes[i]);
    for (int i = 0; i < opener->model.skin_count; i++)
        sinew_skin_release(opener->model.skins[i]);
    for (int i = 0; i < opener->model.clip_count; i++)
        sinew_clip_release(opener->model.clips[i]);
    sinew_graph_release(opener->animator.graph);
    sinew_graph_release(opener->model.own);
    sinew_rig_release(opener->model.rig);
    sn_store_release(opener->store);
    sn_arena_free(&opener->scratch);
}

sinew_status sinew_model_open(const void *bytes, size_t byte_count, const sinew_open_options *options,
                              sinew_model **model, sinew_error *error) {
    if (!model || (!bytes && byte_count))
        return sn_fail_null(error, model ? "bytes" : "model");
    sn_opener opener = {.error = error, .model.size = sizeof opener.model};
    sinew_open_options *given = &opener.options;
    SN_TRY(SN_READ_OPTIONS(given, options, error));
    SN_TRY(sn_check_allocator(&given->allocator, error));
    SN_TRY(sn_read_limits(&opener.limits, given->limits, error));
    if (byte_count > opener.limits.file_bytes)
        return sn_fail_past_limit("the file", &opener.limits, SN_LIMIT_FILE, error);
    if ((uintptr_t)bytes % SN_COOKED_ALIGNMENT && !given->copy)
        return sn_fail(error, SINEW_ERROR_ARGUMENT,
                       "the bytes must lie at a multiple of %d to be used in place; or set the option \"copy\"",
                       SN_COOKED_ALIGNMENT);
    given->skip_images |= given->skip_meshes;
    _Alignas(16) unsigned char room[STACK_BYTES];
    opener.scratch = (sn_arena){.allocator = given->allocator, .next = room, .left = sizeof room};

    sinew_status status = build(&opener, bytes, byte_count, model);
    if (status == SINEW_OK && !given->copy) {
        opener.store->release = given->release;
        opener.store->user = given->user;
    }
    finish(&opener);
    if (status == SINEW_OK && given->copy && given->release)
        given->release(given->user);
    /* What a builder takes for a wrong argument came from the file. */
    if (status == SINEW_ERROR_ARGUMENT || status == SINEW_ERROR_NOT_FOUND) {
        status = SINEW_ERROR_DATA;
        if (error)
            error->status = status;
    }
    return status;
}
