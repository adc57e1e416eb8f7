/* Rounds the rows and checks them, round after round, until the transforms are within the bound. */
#include "motion/compress/compressor.h"

/* Errors under this share of the limit are not worked out, unless all are. */
#define UNREMARKABLE 0.9

enum {
    MOST_ROUNDS = 24,
    ONE_SIDED_ROUNDS = 2,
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
        *b.c->done += worth * b.c->worth * (b.end - b.first) / count;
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
    run_job((batch){.c = c, .job = ANCHORS, .table = table}, table->direct ? worth : 0);
    if (!table->direct)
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
        const bool both = round >= ONE_SIDED_ROUNDS || c->table_count > 1 || table->direct;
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

bool sn_settle(sn_compressor *c, sn_worst *worst) {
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
