/* The public calls, which run the stages and clean up after them. */
#include "asset/model.h"
#include "motion/cook/cooker.h"

#include <sinew/mirror.h>

typedef struct result {
    sinew_cooked file;
    sn_arena arena; /* holds all of this */
    sinew_cooked_clip *clips;
} result;

static sinew_status take_shells_from_skin(sn_cooker *cooker, sinew_error *error) {
    if (!sinew_model_part_count(cooker->model))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the model has no meshes to take the shell's distances from");
    const int count = sinew_rig_node_count(sinew_model_rig(cooker->model));
    float *shells = SN_TAKE(&cooker->scratch, float, count);
    if (!shells)
        return sn_fail_memory(error);
    cooker->compression.shells = shells;
    return sinew_model_shells(cooker->model, shells, error);
}

static sinew_status read_options(sn_cooker *cooker, const sinew_cook_options *given, sinew_error *error) {
    sinew_cook_options *options = &cooker->options;
    SN_TRY(SN_READ_OPTIONS(options, given, error));
    SN_TRY(SN_READ_OPTIONS(&cooker->compression, options->compression, error));
    SN_TRY(SN_READ_OPTIONS(&cooker->settings, options->animator, error));
    sn_inherit_animator_options(&cooker->settings, cooker->model);
    cooker->settings.size = sizeof cooker->settings;
    if (!cooker->settings.mirror)
        cooker->settings.mirror = sinew_clip_mirror;
    if (options->parallel && !options->parallel->run)
        return sn_fail_null(error, "the parallel-for's function");
    return options->shell_from_skin ? take_shells_from_skin(cooker, error) : SINEW_OK;
}

static sinew_status list_clips(sn_cooker *cooker, result *made, sinew_error *error) {
    const int count = made->file.clip_count = cooker->job_count;
    sinew_compress_report *reports = SN_TAKE(&made->arena, sinew_compress_report, count);
    made->clips = SN_TAKE(&made->arena, sinew_cooked_clip, count);
    for (int i = 0; reports && made->clips && i < count; i++) {
        const sinew_clip *clip = cooker->jobs[i].source;
        reports[i].size = sizeof *reports;
        cooker->jobs[i].report = &reports[i];
        made->clips[i] = (sinew_cooked_clip){sn_arena_string(&made->arena, sinew_clip_name(clip)),
                                             sinew_clip_memory(clip), &reports[i], i >= cooker->clip_count};
    }
    return made->arena.failed ? sn_fail_memory(error) : SINEW_OK;
}

static sinew_status cook(sn_cooker *cooker, const sinew_animator *animator, result *made, sinew_error *error) {
    static const void *(*const describe[SN_SECTION_COUNT])(sn_cooker *) = {
        [SN_SECTION_RIG] = sn_cook_describe_rig,       [SN_SECTION_GRAPH] = sn_cook_describe_graph,
        [SN_SECTION_CLIPS] = sn_cook_describe_clips,   [SN_SECTION_SKINS] = sn_cook_describe_skins,
        [SN_SECTION_MESHES] = sn_cook_describe_meshes, [SN_SECTION_IMAGES] = sn_cook_describe_images,
        [SN_SECTION_OWN] = sn_cook_describe_own};
    SN_TRY(sn_cook_plan(cooker, animator, error));
    SN_TRY(list_clips(cooker, made, error));
    SN_TRY(sn_cook_compress(cooker, error));
    const void *records[SN_SECTION_COUNT];
    for (int i = 0; i < SN_SECTION_COUNT; i++)
        records[i] = describe[i](cooker);
    if (cooker->scratch.failed)
        return sn_fail_memory(error);
    SN_TRY(sn_cook_write(records, &made->arena, &made->file, error));
    if (cooker->options.progress)
        cooker->options.progress(cooker->options.user, 1);
    return SINEW_OK;
}

sinew_status sinew_model_cook(const sinew_model *model, const sinew_cook_options *options, sinew_cooked **cooked,
                              sinew_error *error) {
    if (!model || !cooked)
        return sn_fail_null(error, model ? "cooked" : "model");
    sn_arena arena = sn_arena_make(sinew_rig_allocator(sinew_model_rig(model)));
    sn_cooker cooker = {.model = model, .scratch = arena};
    result *made = SN_TAKE(&arena, result, 1);
    if (!made)
        return sn_fail_memory(error);
    made->arena = arena;
    /* An animator settles which clips there are, binds those of other rigs, and checks the graph against the rig. */
    sinew_animator *animator = NULL;
    sinew_status status = read_options(&cooker, options, error);
    if (status == SINEW_OK)
        status = sinew_animator_create(model, &cooker.settings, &animator, error);
    if (status == SINEW_OK)
        status = cook(&cooker, animator, made, error);
    for (int i = 0; i < cooker.job_count; i++) {
        sinew_clip_release(cooker.jobs[i].compressed);
        sinew_curves_destroy(cooker.jobs[i].floats);
    }
    sinew_animator_destroy(animator);
    sn_arena_free(&cooker.scratch);
    if (status == SINEW_OK)
        *cooked = &made->file;
    else
        sinew_cooked_destroy(&made->file);
    return status;
}

const sinew_cooked_clip *sinew_cooked_clip_at(const sinew_cooked *cooked, int clip) {
    return cooked && clip >= 0 && clip < cooked->clip_count ? &((const result *)cooked)->clips[clip] : NULL;
}

void sinew_cooked_destroy(sinew_cooked *cooked) {
    if (cooked)
        sn_arena_free(&((result *)cooked)->arena);
}
