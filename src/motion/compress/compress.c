/* Plans a clip until it is within its bounds, and chooses between the two layouts. */
#include "motion/compress/compressor.h"

#include "base/error.h"

#define DEFAULT_ERROR 1e-4
#define DEFAULT_SHELL 0.03
#define DEFAULT_VALUE_ERROR 1e-3
/* With less of the bound than this left after rounding, floats are the better store. */
#define LEAST_SHARE 0.15
/* The most that the direct layout may take, as a multiple of the predicted one's bytes. */
#define DEAREST_SPEED 1.8

enum {
    MOST_PLANS = 3 /* each with straighter lines between rows */
};

/* Returns whether every field fits, which without memory means nothing. */
static bool plan(sn_compressor *c, const sinew_curves *curves, int root_node) {
    if (!sn_read_sources(c, curves) || !sn_build_skeleton(c, root_node) ||
        !(c->limit > LEAST_SHARE * c->options.error) || !sn_plan_tables(c))
        return false;
    for (int i = 0; i < c->table_count; i++)
        sn_find_extents(&c->tables[i]);
    sn_find_levers(c);
    for (int i = 0; i < c->table_count; i++) {
        sn_table *table = &c->tables[i];
        table->direct = c->direct;
        const bool alone = table->kind == SN_STREAM_RIGID && (c->compensates || c->table_count == 1);
        table->limit = c->limit * (c->options.additive ? 0.5 : alone ? 1 : 0.6);
        if (c->arena->failed || table->row_count == SN_MOST_KEYS || !sn_choose_steps(c, table) ||
            !(table->direct ? sn_centre_rows : sn_grow_trees)(c, table))
            return false;
    }
    return sn_plan_check(c);
}

static bool has_cubics(const sn_compressor *c) {
    for (int i = 0; i < c->source_count; i++)
        if (sn_curve_is_cubic(&c->sources[i].keys))
            return true;
    return false;
}

static uint64_t float_bytes(const sinew_curves *curves) {
    uint64_t floats = 0;
    for (int i = 0; i < sinew_curves_count(curves); i++)
        floats += (uint64_t)sinew_curves_get(curves, i)->key_count + sinew_curves_get(curves, i)->value_count;
    return floats * sizeof(float);
}

/* One clip's compression, over all its plans and layouts. */
typedef struct work {
    const sinew_clip *clip;
    const sinew_curves *curves;
    const sinew_compress_options *options;
    int root_node;
    double done;
    double budget; /* for direct streams; 0 if they are not worth a try */
    sinew_clip *result;
    sinew_compress_report *report;
    sinew_error *error;
} work;

static bool pays(const work *w, const sn_compressor *c, const sn_compressed *block) {
    /* A few cubic keys can take hundreds of rows. */
    if (has_cubics(c) && block->size > float_bytes(w->curves))
        return false;
    return !w->result ||
           (block->size - block->streams <= w->budget && block->size <= DEAREST_SPEED * (double)w->report->bytes);
}

/* Replaces the result if this plan keeps the bounds and pays. It sets `*again` if only another plan might keep them. */
static sinew_status try_plan(work *w, sn_compressor *c, bool *again) {
    const bool planned = plan(c, w->curves, w->root_node);
    if (c->arena->failed)
        return sn_fail_memory(w->error);
    *again = planned && has_cubics(c);
    if (planned && !c->direct && !c->options.smallest && !c->options.quickest)
        w->budget = sn_direct_budget(c);
    c->worth = w->budget > 0 ? 0.5 : 1;
    sn_worst worst;
    if (!planned || !sn_settle(c, &worst))
        return SINEW_OK;
    const sn_worst value = sn_check_values(c);
    if (value.error > c->options.value_error * 0.99)
        return SINEW_OK;
    *again = false;
    SN_TRY(sn_check_root_yaws(c, w->curves, w->error));
    uint64_t size;
    const sn_compressed *block = sn_pack(c, &size);
    if (!block)
        return size > UINT32_MAX ? sn_fail(w->error, SINEW_ERROR_LIMIT, "its compressed curves would take over 4 GiB")
                                 : sn_fail_memory(w->error);
    if (!pays(w, c, block))
        return SINEW_OK;
    *w->report = (sinew_compress_report){sizeof *w->report, (size_t)size, worst.error, worst.index,
                                         worst.time,        value.error,  value.index, value.time};
    sinew_clip_release(w->result);
    w->result = NULL;
    return sinew_clip_with_compressed_curves(w->clip, block, (size_t)size, &w->result, w->error);
}

static sinew_status try_layout(work *w, bool direct) {
    const sinew_rig *rig = sinew_clip_rig(w->clip);
    sinew_status status = SINEW_OK;
    bool again = sinew_rig_node_count(rig) <= SN_MOST_COMPRESSED_NODES;
    for (int i = 0; i < MOST_PLANS && again && status == SINEW_OK; i++) {
        sn_arena arena = sn_arena_make(sinew_rig_allocator(rig));
        sn_compressor c = {.rig = rig,
                           .options = *w->options,
                           .arena = &arena,
                           .direct = direct,
                           .straightness = ldexp(0.25, -2 * i),
                           .done = &w->done};
        status = try_plan(w, &c, &again);
        sn_arena_free(&arena);
    }
    return status;
}

/* Leaves the result NULL if the clip is to stay as floats. */
static sinew_status compress(work *w) {
    sinew_curves *curves;
    SN_TRY(sinew_curves_read(w->clip, &curves, w->error));
    w->curves = curves;
    sinew_status status = try_layout(w, w->options->quickest);
    if (status == SINEW_OK && w->result && w->budget > 0)
        status = try_layout(w, true);
    if (status != SINEW_OK)
        sinew_clip_release(w->result);
    sinew_curves_destroy(curves);
    return status;
}

static sinew_status read_length(const char *name, double *value, double usual, sinew_error *error) {
    SN_TRY(sn_check_not_negative(name, *value, error));
    *value = *value > 0 ? *value : usual;
    return SINEW_OK;
}

static sinew_status read_options(sinew_compress_options *given, const sinew_compress_options *options,
                                 const sinew_rig *rig, sinew_error *error) {
    SN_TRY(SN_READ_OPTIONS(given, options, error));
    SN_TRY(read_length("error", &given->error, DEFAULT_ERROR, error));
    SN_TRY(read_length("shell", &given->shell, DEFAULT_SHELL, error));
    SN_TRY(read_length("value_error", &given->value_error, DEFAULT_VALUE_ERROR, error));
    for (int node = 0; given->shells && node < sinew_rig_node_count(rig); node++)
        SN_TRY_AT(sn_check_not_negative("its shell", given->shells[node], error), error, "node %d", node);
    if (given->smallest && given->quickest)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "ask for either \"smallest\" or \"quickest\", but not both");
    return given->parallel && !given->parallel->run ? sn_fail_null(error, "the parallel-for's run") : SINEW_OK;
}

sinew_status sinew_clip_compress(const sinew_clip *clip, const sinew_compress_options *options, sinew_clip **result,
                                 sinew_compress_report *report, sinew_error *error) {
    if (!clip || !result)
        return sn_fail_null(error, clip ? "result" : "clip");
    if (report && report->size < sizeof *report)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the report's size is not set to sizeof(sinew_compress_report)");
    sinew_compress_options given;
    SN_TRY(read_options(&given, options, sinew_clip_rig(clip), error));
    sinew_error unheard;
    const int root_node =
        given.root_node ? sinew_rig_find_node(sinew_clip_rig(clip), given.root_node, error ? error : &unheard) : -1;
    if (given.root_node && root_node < 0)
        return error ? error->status : unheard.status;
    sinew_compress_report found = {.size = sizeof found, .node = -1, .value = -1};
    work w = {.clip = clip, .options = &given, .root_node = root_node, .report = &found, .error = error};
    SN_TRY_AT(compress(&w), error, "clip \"%.200s\"", sinew_clip_name(clip));
    *result = w.result ? w.result : sinew_clip_retain(clip);
    if (report)
        *report = found;
    if (given.progress)
        given.progress(given.user, 1);
    return SINEW_OK;
}
