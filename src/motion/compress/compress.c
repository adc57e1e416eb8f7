/* Runs the stages until the clip is within its bounds. */
#include "motion/compress/compressor.h"

#include "base/error.h"

#define DEFAULT_ERROR 1e-4
#define DEFAULT_SHELL 0.03
#define DEFAULT_VALUE_ERROR 1e-3
/* With less of the bound than this left after rounding, floats are the better store. */
#define LEAST_SHARE 0.15
/* Errors under this share of the limit are not worked out, unless all are. */
#define UNREMARKABLE 0.9

enum {
    MOST_ROUNDS = 24,
    ONE_SIDED_ROUNDS = 2,
    MOST_PLANS = 3,       /* each with straighter lines between rows */
    ITEMS_A_BATCH = 4096, /* rows or moments between two reports of progress */
    ITEMS_WORTH_SHARING = 128
};

typedef enum job {
    ANCHORS,
    TREES,
    STRETCHES
} job;

typedef struct batch {
    sn_compressor *c;
    job job;
    sn_table *table;
    double floor;
    int first, end;
} batch;

static void run_share(void *context, int share) {
    const batch *b = context;
    const int first = b->first + (b->end - b->first) * share / SN_SHARES_OF_WORK;
    const int end = b->first + (b->end - b->first) * (share + 1) / SN_SHARES_OF_WORK;
    if (b->job == STRETCHES)
        sn_check_stretches(b->c, first, end, b->floor, &b->c->scratch[share]);
    else
        (b->job == ANCHORS ? sn_quantise_anchors : sn_quantise_trees)(b->c, b->table, first, end,
                                                                      &b->c->scratch[share]);
}

/* The job is `worth` this share of the whole. */
static void run_job(batch b, double worth) {
    const sinew_compress_options *options = &b.c->options;
    const int count = b.job == STRETCHES ? b.c->moment_count : b.table->anchor_count;
    const int each = b.job == TREES ? SN_TREE_PLACES : 1;
    for (b.first = 0; b.first < count; b.first = b.end) {
        b.end = b.first + SN_MIN(ITEMS_A_BATCH / each, count - b.first);
        if (options->parallel && (b.end - b.first) * each >= ITEMS_WORTH_SHARING)
            options->parallel->run(options->parallel->user, SN_SHARES_OF_WORK, run_share, &b);
        else
            for (int share = 0; share < SN_SHARES_OF_WORK; share++)
                run_share(&b, share);
        *b.c->done += worth * (b.end - b.first) / count;
        if (options->progress && worth > 0)
            options->progress(options->user, fmin(*b.c->done, 1));
    }
}

static void quantise_table(sn_compressor *c, sn_table *table, double worth) {
    /* What a row made up for may have changed. */
    for (int row = 0; c->compensates && table->kind == SN_STREAM_RIGID && row < table->row_count; row++)
        table->rows[row].stale |=
            c->changed[table->rows[row].moment] && c->changed[SN_MAX(table->rows[row].moment - 1, 0)];
    sn_quantise_ends(c, table);
    run_job((batch){.c = c, .job = ANCHORS, .table = table}, 0);
    run_job((batch){.c = c, .job = TREES, .table = table}, worth);
    for (int row = 0; row < table->row_count; row++) {
        if (table->rows[row].stale && table->kind != SN_STREAM_VALUES) {
            const int first = row ? table->rows[row - 1].moment : 0;
            const int end = row + 1 < table->row_count ? table->rows[row + 1].moment : c->moment_count;
            memset(c->changed + first, true, (size_t)(SN_MAX(end, table->rows[row].moment + 1) - first));
        }
        table->rows[row].stale = false;
    }
}

static bool refine_row(const sn_table *table, sn_row *row, double excess) {
    const int wanted = SN_MAX(row->fineness, table->usual_fineness) + 1 + (int)fmin(8 * log2(excess), 16);
    row->least_fineness = (uint8_t)SN_MAX(row->least_fineness, SN_MIN(wanted, table->finest));
    row->stale = true;
    return row->least_fineness > row->fineness;
}

/* Marks the rows around an error that is too large. Returns whether any of them can be made finer. */
static bool refine_around(sn_compressor *c, const sn_worst *worst, int moment, int round) {
    bool can = false;
    for (int i = 0; i < c->table_count && c->tables[i].kind != SN_STREAM_VALUES; i++) {
        sn_table *table = &c->tables[i];
        const int row = sn_cursor_at(c, i, c->moments[moment], SN_AFTER, c->scratch)->row;
        const int next = SN_MIN(row + 1, table->row_count - 1);
        /* The deeper of the two goes first, as fewer others depend on it. */
        const int deeper = table->rows[next].place > table->rows[row].place ? next : row;
        const bool both = round >= ONE_SIDED_ROUNDS || c->table_count > 1;
        for (int own = moment ? row : 0; own <= next; own++)
            if (both || own == deeper)
                can |= refine_row(table, &table->rows[own], worst->error / c->limit);
        can |= !both;
    }
    return can;
}

static sn_worst worst_of_all(const sn_compressor *c) {
    sn_worst worst = {0, -1, 0};
    for (int i = 0; i < c->moment_count; i++)
        worst = c->worsts[i].index >= 0 && c->worsts[i].error > worst.error ? c->worsts[i] : worst;
    return worst;
}

/* Returns whether the transforms came within the bound. */
static bool settle(sn_compressor *c, sn_worst *worst) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        for (int i = 0; i < c->table_count; i++) {
            if (!round)
                sn_find_usual_fineness(c, &c->tables[i]);
            quantise_table(c, &c->tables[i], round ? 0 : 0.6 / c->table_count);
        }
        if (!round)
            memset(c->changed, true, (size_t)c->moment_count);
        run_job((batch){.c = c, .job = STRETCHES, .floor = UNREMARKABLE * c->limit}, round ? 0 : 0.3);
        int failures = 0;
        for (int i = 0; i < c->moment_count; i++) {
            if (c->worsts[i].error <= c->limit)
                continue;
            failures++;
            if (!refine_around(c, &c->worsts[i], i, round))
                return false;
        }
        if (failures)
            continue;
        if (worst_of_all(c).index < 0) {
            memset(c->changed, true, (size_t)c->moment_count);
            run_job((batch){.c = c, .job = STRETCHES}, 0);
        }
        *worst = worst_of_all(c);
        return true;
    }
    return false;
}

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
        const bool alone = table->kind == SN_STREAM_RIGID && (c->compensates || c->table_count == 1);
        table->limit = c->limit * (c->options.additive ? 0.5 : alone ? 1 : 0.6);
        if (c->arena->failed || table->row_count == SN_MOST_KEYS || !sn_choose_steps(c, table) ||
            !sn_grow_trees(c, table))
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

/* Leaves `*result` NULL if the bounds were not kept or floats are smaller, and sets `*again` if another plan might keep
 * them. */
static sinew_status try_plan(sn_compressor *c, const sinew_clip *clip, const sinew_curves *curves, int root_node,
                             sinew_clip **result, sinew_compress_report *report, bool *again, sinew_error *error) {
    const bool planned = plan(c, curves, root_node);
    if (c->arena->failed)
        return sn_fail_memory(error);
    *again = planned && has_cubics(c);
    sn_worst worst;
    if (!planned || !settle(c, &worst))
        return SINEW_OK;
    const sn_worst value = sn_check_values(c);
    if (value.error > c->options.value_error * 0.99)
        return SINEW_OK;
    uint64_t size;
    const void *bytes = sn_pack(c, &size);
    if (!bytes)
        return size > UINT32_MAX ? sn_fail(error, SINEW_ERROR_LIMIT, "its compressed curves would take over 4 GiB")
                                 : sn_fail_memory(error);
    /* A few cubic keys can take hundreds of rows. */
    if (has_cubics(c) && size > float_bytes(curves)) {
        *again = false;
        return SINEW_OK;
    }
    *report = (sinew_compress_report){sizeof *report, (size_t)size, worst.error, worst.index,
                                      worst.time,     value.error,  value.index, value.time};
    return sinew_clip_with_compressed_curves(clip, bytes, (size_t)size, result, error);
}

static sinew_status compress(const sinew_clip *clip, const sinew_compress_options *options, int root_node,
                             sinew_clip **result, sinew_compress_report *report, sinew_error *error) {
    const sinew_rig *rig = sinew_clip_rig(clip);
    sinew_curves *curves;
    SN_TRY(sinew_curves_read(clip, &curves, error));
    sinew_status status = SINEW_OK;
    bool again = sinew_rig_node_count(rig) <= SN_MOST_COMPRESSED_NODES;
    double done = 0;
    for (int i = 0; i < MOST_PLANS && again && !*result && status == SINEW_OK; i++) {
        sn_arena arena = sn_arena_make(sinew_rig_allocator(rig));
        sn_compressor c = {
            .rig = rig, .options = *options, .arena = &arena, .straightness = ldexp(0.25, -2 * i), .done = &done};
        status = try_plan(&c, clip, curves, root_node, result, report, &again, error);
        sn_arena_free(&arena);
    }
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
    sinew_clip *made = NULL;
    SN_TRY_AT(compress(clip, &given, root_node, &made, &found, error), error, "clip \"%.200s\"", sinew_clip_name(clip));
    *result = made ? made : sinew_clip_retain(clip);
    if (report)
        *report = found;
    if (given.progress)
        given.progress(given.user, 1);
    return SINEW_OK;
}
