/*
 * Decides which rows predict which. Four times over, it takes out about every other row: those that their
 * neighbours predict best. What is left are the anchors.
 */
#include "motion/compress/compressor.h"

typedef struct grower {
    sn_table *table;
    int *left; /* the rows not taken out yet */
    int left_count;
    uint8_t *levels; /* by row: the round that took it out */
    double *gains;
} grower;

/* About the bits that a row would take, with the table's `sums` standing in for what the reader will get. */
static double cost_of(const sn_table *table, int row, const int around[4], const float weights[4]) {
    const size_t slots = (size_t)table->slot_count;
    const float *own = table->sums + (size_t)row * slots;
    const float *near[4];
    for (int k = 0; k < 4; k++)
        near[k] = table->sums + (size_t)around[k] * slots;
    int64_t bits = 0;
    for (size_t i = 0; i < slots; i++) {
        const float miss = own[i] - (near[0][i] * weights[0] + near[1][i] * weights[1] + near[2][i] * weights[2] +
                                     near[3][i] * weights[3]);
        /* A float's bits are nearly its logarithm. The 1 stands for the noise that rounding will bring. */
        bits += sn_bits_of(fabsf(miss) + 1) - sn_bits_of(1);
    }
    return (double)bits / (1 << 23);
}

static double try_predictor(const sn_table *table, int row, const int around[4], unsigned predictor, float weights[4]) {
    const float *all = table->times;
    const float times[4] = {all[around[0]], all[around[1]], all[around[2]], all[around[3]]};
    const float span = times[2] - times[1];
    if ((predictor && table->stepped) || (predictor & SN_FROM_EARLIER && !sn_can_predict(times[1] - times[0], span)) ||
        (predictor & SN_FROM_LATER && !sn_can_predict(times[3] - times[2], span)))
        return INFINITY;
    sn_predict(times, all[row], predictor, table->stepped, weights);
    return cost_of(table, row, around, weights);
}

/* No two neighbours may go in one round. As many go as can, and of those the cheapest. */
static void take_out(grower *g, uint8_t level) {
    const sn_table *table = g->table;
    const int *left = g->left;
    double *best = g->gains; /* [i]: the most that can be gained from the rows before left[i] */
    best[0] = best[1] = 0;
    for (int i = 1; i + 1 < g->left_count; i++) {
        float weights[4];
        const double cost = try_predictor(
            table, left[i], (const int[]){left[i - 1], left[i - 1], left[i + 1], left[i + 1]}, 0, weights);
        const double gain = SN_WIDEST_FIELD * (table->slot_count + 1) - cost;
        best[i + 1] = fmax(best[i], best[i - 1] + fmax(gain, 1));
    }
    for (int i = g->left_count - 2; i > 0; i--)
        if (best[i + 1] > best[i])
            g->levels[left[i--]] = level;
    int kept = 0;
    for (int i = 0; i < g->left_count; i++)
        if (g->levels[left[i]] > level)
            g->left[kept++] = left[i];
    g->left_count = kept;
}

static void grow_branch(const grower *g, unsigned place, const int around[4]) {
    int top = around[1] + 1;
    if (top == around[2])
        return;
    for (int row = top + 1; row < around[2]; row++)
        top = g->levels[row] > g->levels[top] ? row : top;
    sn_row *row = &g->table->rows[top];
    row->place = (uint8_t)place;
    memcpy(row->around, around, sizeof row->around);
    double least = INFINITY;
    for (unsigned predictor = 0; predictor < 4; predictor++) {
        float weights[4] = {0};
        const double cost = try_predictor(g->table, top, around, predictor, weights);
        if (predictor && !(cost < least))
            continue;
        least = cost;
        row->predictor = (uint8_t)predictor;
        memcpy(row->weights, weights, sizeof weights);
    }
    grow_branch(g, 2 * place, (const int[]){around[0], around[1], top, around[2]});
    grow_branch(g, 2 * place + 1, (const int[]){around[1], top, around[2], around[3]});
}

static void fill_with_source(sn_table *table) {
    const double rows_fineness = 3;
    for (int row = 0; row < table->row_count; row++) {
        float *sums = table->sums + (size_t)row * (size_t)table->slot_count;
        for (int i = 0; i < table->curve_count; i++) {
            const sn_source *curve = table->curves[i];
            const sn_vec3 point = sn_source_point(curve, row);
            for (int k = 0, slot = curve->slot; k < SN_MIN(curve->width, 3); k++, slot += curve->slot_stride)
                sums[slot] =
                    table->steps[slot] > 0 ? (float)(rows_fineness * sn_component(point, k) / table->steps[slot]) : 0;
        }
    }
}

bool sn_grow_trees(const sn_compressor *c, sn_table *table) {
    const int count = table->row_count;
    grower g = {table, SN_TAKE(c->arena, int, count), count, SN_TAKE(c->arena, uint8_t, count),
                SN_TAKE(c->arena, double, count + 1)};
    if (c->arena->failed)
        return false;
    fill_with_source(table);
    for (int row = 0; row < count; row++) {
        g.left[row] = row;
        g.levels[row] = SN_TREE_DEPTH;
        table->rows[row].stale = true;
    }
    for (int level = 0; level < SN_TREE_DEPTH; level++)
        take_out(&g, (uint8_t)level);
    table->anchors = g.left;
    table->anchor_count = g.left_count;
    for (int i = 0; i + 1 < g.left_count; i++)
        grow_branch(&g, 1, (const int[]){g.left[i], g.left[i], g.left[i + 1], g.left[i + 1]});
    return true;
}
