/* Measures the whole clip, at every key and row and between them. */
#include "motion/compress/compressor.h"

#include <stdlib.h>

static int compare_times(const void *left, const void *right) {
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a > b) - (a < b);
}

static bool is_of_transforms(const sn_table *table) {
    return table->kind != SN_STREAM_VALUES;
}

/* Only counts them while there is no array. */
static size_t list_moments(const sn_compressor *c, float *moments) {
    size_t count = 0;
    for (int i = 0; i < c->table_count + c->source_count; i++) {
        const sn_table *table = i < c->table_count ? &c->tables[i] : NULL;
        const sn_source *curve = table ? NULL : &c->sources[i - c->table_count];
        if (table ? !is_of_transforms(table) : !curve->varies || curve->stream >= 0)
            continue;
        const size_t added = (size_t)(table ? table->row_count : curve->keys.key_count);
        if (moments)
            memcpy(moments + count, table ? table->times : curve->keys.times, added * sizeof *moments);
        count += added;
    }
    return count;
}

static bool list_carriers(const sn_compressor *c, sn_table *table, uint8_t *marks) {
    enum {
        ANCESTOR = 1,
        CHILD = 2,
        OWN = 4
    };
    memset(marks, 0, (size_t)c->carrier_count);
    for (int i = 0; is_of_transforms(table) && i < table->curve_count; i++)
        marks[table->curves[i]->carrier] = OWN;
    for (int i = c->carrier_count - 1; i >= 0; i--) {
        const int parent = c->carriers[i].parent;
        marks[i] |= parent >= 0 && marks[parent] & OWN ? CHILD : 0;
        if (marks[i] && parent >= 0)
            marks[parent] |= ANCESTOR;
        table->carrier_count += marks[i] != 0;
    }
    table->carriers = SN_TAKE(c->arena, int, table->carrier_count);
    table->judged = SN_TAKE(c->arena, bool, table->carrier_count);
    for (int i = 0, count = 0; !c->arena->failed && i < c->carrier_count; i++) {
        if (!marks[i])
            continue;
        table->carriers[count] = i;
        table->judged[count++] = marks[i] != ANCESTOR;
    }
    return !c->arena->failed;
}

bool sn_plan_check(sn_compressor *c) {
    const size_t listed = list_moments(c, NULL);
    if (listed > INT32_MAX || !(c->moments = SN_TAKE(c->arena, float, listed)))
        return false;
    list_moments(c, c->moments);
    qsort(c->moments, listed, sizeof *c->moments, compare_times);
    for (size_t i = 0; i < listed; i++)
        if (!i || c->moments[i] > c->moments[c->moment_count - 1])
            c->moments[c->moment_count++] = c->moments[i];
    c->changed = SN_TAKE(c->arena, bool, c->moment_count);
    c->worsts = SN_TAKE(c->arena, sn_worst, c->moment_count);
    for (sn_scratch *scratch = c->scratch; scratch < c->scratch + SN_SHARES_OF_WORK; scratch++) {
        scratch->wanted = SN_TAKE(c->arena, sn_frame, c->carrier_count);
        scratch->decoded = SN_TAKE(c->arena, sn_frame, c->carrier_count);
        scratch->locals = SN_TAKE(c->arena, sn_placing, c->carrier_count);
        scratch->cursors = SN_TAKE(c->arena, struct sn_cursor, c->table_count);
    }
    uint8_t *marks = SN_TAKE(c->arena, uint8_t, c->carrier_count);
    for (sn_table *table = c->tables; !c->arena->failed && table < c->tables + c->table_count; table++) {
        for (int row = 0, moment = 0; is_of_transforms(table) && row < table->row_count; row++) {
            while (c->moments[moment] < table->times[row])
                moment++;
            table->rows[row].moment = moment;
        }
        list_carriers(c, table, marks);
    }
    return !c->arena->failed;
}

static void measure_at(const sn_compressor *c, double time, sn_side side, sn_scratch *scratch, sn_worst *worst) {
    for (int i = 0; i < c->carrier_count; i++) {
        const sn_carrier *carrier = &c->carriers[i];
        sn_frame room;
        const sn_placing wanted = sn_place_carrier(c, carrier, SN_AS_AUTHORED, time, side, scratch);
        const sn_placing decoded = sn_place_carrier(c, carrier, c->table_count, time, side, scratch);
        sn_pose_carrier(sn_parent_frame(carrier, scratch->wanted, &room), &wanted, &scratch->wanted[i]);
        sn_pose_carrier(sn_parent_frame(carrier, scratch->decoded, &room), &decoded, &scratch->decoded[i]);
        if (sn_measure_carrier(carrier, &scratch->wanted[i], &scratch->decoded[i], worst))
            worst->time = time;
    }
}

/*
 * How many instants of a stretch to measure. While nothing turns far, each point's error runs nearly straight from one
 * end to the other, and so is largest at an end. `*jumps` is whether some stream jumps at the far end.
 */
static int count_parts(const sn_compressor *c, double from, double to, sn_scratch *scratch, bool *jumps) {
    double turn = 0;
    for (int i = 0; i < c->table_count && is_of_transforms(&c->tables[i]); i++) {
        const sn_table *table = &c->tables[i];
        const int row = sn_cursor_at(c, i, from, SN_AFTER, scratch)->row;
        *jumps |= table->stepped || sn_row_side(table, SN_MIN(row + 1, table->row_count - 1)) == SN_BEFORE ||
                  to == table->times[0];
        if (table->stepped || row + 1 == table->row_count || from < table->times[0])
            continue;
        const double share = (to - from) / ((double)table->times[row + 1] - table->times[row]);
        for (int k = 0; k < table->curve_count; k++) {
            const sn_source *curve = table->curves[k];
            const float *key = curve->wanted + (size_t)row * (size_t)curve->width;
            double squared = 0;
            for (int j = 0; j < curve->width; j++)
                squared += (double)(key[j + curve->width] - key[j]) * (key[j + curve->width] - key[j]);
            /* A change of length counts as the turn that would move a point as far, and a cubic's own bend as a small
             * one. */
            const double size = curve->channel == SN_ROTATION ? 0.5
                                : c->carriers[curve->carrier].parent < 0 && curve->channel == SN_TRANSLATION
                                    ? INFINITY
                                    : c->carriers[curve->carrier].reach / (curve->lever * c->options.error);
            turn = fmax(turn, fmax(sqrt(squared) / size, sn_curve_is_cubic(&curve->keys) ? 0.1 : 0) * share);
        }
    }
    return turn < 0.06 ? 2 : turn < 0.4 ? 4 : 8;
}

void sn_check_stretches(const sn_compressor *c, int first, int end, double floor, sn_scratch *scratch) {
    for (int i = first; i < end; i++) {
        if (!c->changed[i])
            continue;
        c->changed[i] = false;
        sn_worst *worst = &c->worsts[i];
        *worst = (sn_worst){floor, -1, 0};
        const double from = c->moments[i];
        measure_at(c, from, SN_AFTER, scratch, worst);
        if (i == 0)
            measure_at(c, from, SN_BEFORE, scratch, worst);
        if (i + 1 == c->moment_count)
            continue;
        const double to = c->moments[i + 1];
        bool jumps = false;
        const int parts = count_parts(c, from, to, scratch, &jumps);
        for (int part = 1; part < parts + jumps; part++)
            measure_at(c, part == parts ? to : from + (to - from) * part / parts, SN_BEFORE, scratch, worst);
    }
}

static void check_value(const sn_table *table, const sn_source *curve, int row, sn_worst *worst) {
    const int next = SN_MIN(row + 1, table->row_count - 1);
    const int parts = sn_curve_is_cubic(&curve->keys) && table->times[next] > table->times[row] ? 8 : 1;
    for (int part = 0; part < parts; part++) {
        const double share = (double)part / parts;
        const double time = table->times[row] + ((double)table->times[next] - table->times[row]) * share;
        float wanted;
        sn_source_sample(curve, time, part ? SN_AFTER : sn_row_side(table, row), &wanted);
        const double error = fabs(curve->decoded[row] * (1 - share) + curve->decoded[next] * share - wanted);
        if (error > worst->error)
            *worst = (sn_worst){error, curve->index, time};
    }
}

sn_worst sn_check_values(const sn_compressor *c) {
    sn_worst worst = {0, -1, 0};
    for (const sn_table *table = c->tables; table < c->tables + c->table_count; table++)
        for (int i = 0; !is_of_transforms(table) && i < table->curve_count; i++)
            for (int row = 0; row < table->row_count; row++)
                check_value(table, table->curves[i], row, &worst);
    return worst;
}
