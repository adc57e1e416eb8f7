/* Gathers curves into streams, and gives each stream rows that straight lines can join. */
#include "motion/compress/compressor.h"

#include <stdlib.h>

enum {
    MOST_HALVINGS = 10, /* of the time between two keys */
    /* Rows for each key of a stream's longest curve, lest curves with times of their own multiply each other's keys. */
    MOST_ROWS_A_KEY = 4
};

/* A quaternion's angle to the next key, as a cosine, past which rounding could send it the other way round. */
#define WIDEST_TURN 0.3

/* Times in order, each once. */
typedef struct instants {
    float *times;
    size_t count;
} instants;

/* `into` has room for both. */
static instants merge(instants a, const float *times, size_t count, float *into) {
    instants merged = {into, 0};
    for (size_t i = 0, k = 0; i < a.count || k < count;) {
        const float next = k == count || (i < a.count && a.times[i] < times[k]) ? a.times[i++] : times[k++];
        if (!merged.count || next > into[merged.count - 1])
            into[merged.count++] = next;
    }
    return merged;
}

/* Two buffers that take turns. */
typedef struct merger {
    float *buffers[2];
    instants all;
} merger;

static instants merged_with(const merger *m, const float *times, int count) {
    return merge(m->all, times, (size_t)count, m->buffers[m->all.times == m->buffers[0]]);
}

static int key_count(const sn_source *curve) {
    return curve->varies ? curve->keys.key_count : 0;
}

static bool is_straight(const sn_compressor *c, const sn_source *curve, double from, double to) {
    const bool rotation = curve->channel == SN_ROTATION;
    if (!sn_curve_is_cubic(&curve->keys) && (!rotation || sn_curve_is_step(&curve->keys)))
        return true;
    float ends[2][4];
    sn_source_sample(curve, from, SN_AFTER, ends[0]);
    sn_source_sample(curve, to, SN_BEFORE, ends[1]);
    if (rotation && sn_quat_dot(sn_quat_load(ends[0]), sn_quat_load(ends[1])) < WIDEST_TURN)
        return false;
    float keys[8];
    memcpy(keys, ends[0], sizeof ends[0]);
    memcpy(keys + curve->width, ends[1], sizeof ends[1]);
    const sinew_curve_desc line = {.channel = curve->keys.channel,
                                   .key_count = 2,
                                   .times = (const float[]){0, 1},
                                   .values = keys,
                                   .value_count = 2 * (size_t)curve->width};
    for (int quarter = 1; sn_curve_is_cubic(&curve->keys) && quarter < 4; quarter++) {
        float curved[4];
        float straight[4];
        sn_source_sample(curve, from + (to - from) * quarter / 4, SN_AFTER, curved);
        sn_curve_sample(&line, quarter / 4.0, SN_AFTER, straight);
        double squared = 0;
        double size = 0;
        for (int k = 0; k < curve->width; k++) {
            squared += (double)(curved[k] - straight[k]) * (curved[k] - straight[k]);
            size = fmax(size, fabsf(curved[k]));
        }
        if (sqrt(squared) > fmax(c->straightness / curve->lever, 3e-7 * size))
            return false;
    }
    return true;
}

static void add_row(const sn_compressor *c, sn_table *table, float time) {
    float *grown = sn_arena_grow(c->arena, table->times, table->row_count, sizeof time);
    if (grown && table->row_count < SN_MOST_KEYS) {
        table->times = grown;
        table->times[table->row_count++] = time;
    }
}

/* The curves before `first` are known to be straight here. */
static void add_rows_between(const sn_compressor *c, sn_table *table, float from, float to, int first, int halvings) {
    const float middle = from + (to - from) / 2;
    if (halvings == MOST_HALVINGS || !(from < middle && middle < to))
        return;
    while (first < table->curve_count && is_straight(c, table->curves[first], from, to))
        first++;
    if (first == table->curve_count)
        return;
    add_rows_between(c, table, from, middle, first, halvings + 1);
    add_row(c, table, middle);
    add_rows_between(c, table, middle, to, first, halvings + 1);
}

static bool has_repeats(const sn_source *curve) {
    for (int key = 1; key < key_count(curve); key++)
        if (curve->keys.times[key] == curve->keys.times[key - 1])
            return true;
    return false;
}

static bool needs_halving(const sn_source *curve) {
    for (int key = 1; curve->channel == SN_ROTATION && key < key_count(curve); key++)
        if (sn_quat_dot(sn_quat_load(sn_curve_value(&curve->keys, key - 1)),
                        sn_quat_load(sn_curve_value(&curve->keys, key))) < WIDEST_TURN)
            return true;
    return sn_curve_is_cubic(&curve->keys);
}

static bool jumps_at(const sn_table *table, float time) {
    for (int i = 0; i < table->curve_count; i++) {
        const sinew_curve_desc *keys = &table->curves[i]->keys;
        if (sn_curve_segment(keys, time, SN_AFTER) - sn_curve_segment(keys, time, SN_BEFORE) > 1)
            return true;
    }
    return false;
}

static void add_rows(const sn_compressor *c, sn_table *table, instants keys) {
    bool jumpy = false;
    bool curved = false;
    for (int i = 0; i < table->curve_count; i++) {
        jumpy |= has_repeats(table->curves[i]);
        curved |= !table->stepped && needs_halving(table->curves[i]);
    }
    for (size_t i = 0; i < keys.count; i++) {
        if (i && curved)
            add_rows_between(c, table, keys.times[i - 1], keys.times[i], 0, 0);
        if (jumpy && (!table->stepped || !i) && jumps_at(table, keys.times[i]))
            add_row(c, table, keys.times[i]);
        add_row(c, table, keys.times[i]);
    }
    if (!keys.count)
        add_row(c, table, 0);
}

static void put_on_side(float *rotation, const float *side) {
    if (sn_quat_dot(sn_quat_load(rotation), sn_quat_load(side)) < 0)
        sn_quat_store(rotation, sn_quat_scale(sn_quat_load(rotation), -1));
}

/*
 * A curve that closes does so exactly. Rotations keep their signs, by which fades tell the way round, even across a
 * jump. Those of steps tell nothing, and go on the side of the one before.
 */
static void sample_rows(const sn_table *table, sn_source *curve) {
    const size_t width = (size_t)curve->width;
    const bool on_rows = curve->keys.key_count == table->row_count && !sn_curve_is_cubic(&curve->keys) &&
                         !memcmp(curve->keys.times, table->times, (size_t)table->row_count * sizeof(float));
    for (int row = 0; row < table->row_count; row++) {
        float *value = curve->wanted + (size_t)row * width;
        float own[4];
        if (on_rows)
            memcpy(own, sn_curve_value(&curve->keys, row), width * sizeof *own);
        else
            sn_source_sample(curve, table->times[row], sn_row_side(table, row), own);
        const bool closes = row && row + 1 == table->row_count && curve->closed;
        memcpy(value, closes ? curve->wanted : own, width * sizeof *value);
        if (row && width == 4)
            put_on_side(value, table->stepped || table->times[row - 1] < table->times[row] ? value - width : own);
    }
}

static void finish_table(sn_compressor *c, sn_table *table, sn_source **curves, instants keys) {
    table->curves = SN_TAKE(c->arena, sn_source *, table->curve_count);
    if (!table->curves)
        return;
    for (int i = 0; i < table->curve_count; i++)
        table->rotation_count += curves[i]->channel == SN_ROTATION;
    int next[2] = {table->rotation_count, 0};
    for (int i = 0; i < table->curve_count; i++) {
        sn_source *curve = curves[i];
        const bool rotation = curve->channel == SN_ROTATION;
        curve->stream = (int)(table - c->tables);
        curve->slot = next[rotation] + (rotation ? 0 : 2 * table->rotation_count);
        curve->slot_stride = rotation ? table->rotation_count : table->curve_count - table->rotation_count;
        table->curves[next[rotation]++] = curve;
    }
    table->slot_count = table->curve_count * (table->kind == SN_STREAM_VALUES ? 1 : 3);
    add_rows(c, table, keys);
    const size_t rows = (size_t)table->row_count;
    table->rows = SN_TAKE(c->arena, sn_row, rows);
    table->sums = sn_arena_take(c->arena, rows, (size_t)table->slot_count * sizeof *table->sums);
    table->fields = sn_arena_take(c->arena, rows, (size_t)table->slot_count * sizeof *table->fields);
    for (int i = 0; i < table->curve_count; i++) {
        curves[i]->wanted = sn_arena_take(c->arena, rows, (size_t)curves[i]->width * sizeof(float));
        curves[i]->decoded = sn_arena_take(c->arena, rows, (size_t)curves[i]->width * sizeof(float));
        if (!c->arena->failed)
            sample_rows(table, curves[i]);
    }
}

/* A constant may join any stream, but only a stepped one keeps a whole number whole. */
static bool needs_own_kind(const sn_source *curve) {
    const float first = *sn_curve_value(&curve->keys, 0);
    return curve->varies || (sn_curve_is_step(&curve->keys) && first != 0 && first == floorf(first));
}

/* How many curves from the start of a list share a stream. Their times are left in the merger. */
static int count_sharing(sn_source *const *curves, int count, sn_table *table, merger *m) {
    const int most = SN_MIN(count, table->kind == SN_STREAM_VALUES ? SN_STREAM_SLOTS : SN_STREAM_SLOTS / 3);
    size_t longest = 0;
    bool decided = false;
    m->all = (instants){NULL, 0};
    for (int i = 0; i < most; i++) {
        const sn_source *curve = curves[i];
        if (i && curve->channel == SN_VALUE && curve->index != curves[i - 1]->index + 1)
            return i;
        if (!needs_own_kind(curve))
            continue;
        const instants all = merged_with(m, curve->keys.times, key_count(curve));
        longest = SN_MAX(longest, (size_t)key_count(curve));
        if (decided && (sn_curve_is_step(&curve->keys) != table->stepped || all.count > MOST_ROWS_A_KEY * longest))
            return i;
        table->stepped = sn_curve_is_step(&curve->keys);
        m->all = all;
        decided = true;
    }
    return most;
}

static void add_tables(sn_compressor *c, sn_stream_kind kind, sn_source **curves, int count, merger *m) {
    while (count > 0 && !c->arena->failed) {
        sn_table *grown = sn_arena_grow(c->arena, c->tables, c->table_count, sizeof *grown);
        if (!grown)
            return;
        c->tables = grown;
        sn_table *table = &c->tables[c->table_count++];
        *table = (sn_table){.kind = kind, .stepped = true};
        table->curve_count = count_sharing(curves, count, table, m);
        finish_table(c, table, curves, m->all);
        curves += table->curve_count;
        count -= table->curve_count;
    }
}

/* Parents come first, so that a child can make up for them. */
static void add_transforms(sn_compressor *c, sn_stream_kind kind, bool stepped, sn_source **list, merger *m) {
    int count = 0;
    for (int i = 0; i < c->carrier_count; i++) {
        for (int channel = 0; channel < SN_CHANNELS; channel++) {
            sn_source *curve = c->carriers[i].curves[channel];
            if (curve && curve->stream >= 0 && (channel == SN_SCALE) == (kind == SN_STREAM_SCALES) &&
                sn_curve_is_step(&curve->keys) == stepped)
                list[count++] = curve;
        }
    }
    add_tables(c, kind, list, count, m);
}

static bool share_one_timeline(const sn_compressor *c) {
    const sn_table *first = NULL;
    for (const sn_table *table = c->tables; table < c->tables + c->table_count; table++) {
        if (table->kind != SN_STREAM_RIGID)
            continue;
        first = first ? first : table;
        if (table->stepped != first->stepped || table->row_count != first->row_count ||
            memcmp(table->times, first->times, (size_t)first->row_count * sizeof(float)) != 0)
            return false;
    }
    return true;
}

bool sn_plan_tables(sn_compressor *c) {
    size_t most_keys = 0;
    for (int i = 0; i < c->source_count; i++)
        most_keys = SN_MAX(most_keys, (size_t)key_count(&c->sources[i]));
    const size_t room = most_keys * (MOST_ROWS_A_KEY + 1);
    merger m = {{SN_TAKE(c->arena, float, room), SN_TAKE(c->arena, float, room)}, {NULL, 0}};
    sn_source **list = SN_TAKE(c->arena, sn_source *, c->source_count);
    c->tables = SN_TAKE(c->arena, sn_table, 0);
    if (c->arena->failed)
        return false;
    add_transforms(c, SN_STREAM_SCALES, true, list, &m);
    add_transforms(c, SN_STREAM_SCALES, false, list, &m);
    add_transforms(c, SN_STREAM_RIGID, true, list, &m);
    add_transforms(c, SN_STREAM_RIGID, false, list, &m);
    int count = 0;
    for (int i = 0; i < c->source_count; i++)
        if (c->sources[i].channel == SN_VALUE)
            list[count++] = &c->sources[i];
    add_tables(c, SN_STREAM_VALUES, list, count, &m);
    if (c->arena->failed)
        return false;
    c->compensates = !c->options.additive && share_one_timeline(c);
    return true;
}
