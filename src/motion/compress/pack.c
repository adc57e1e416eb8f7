/* Writes the compressed bytes. It runs twice: once to measure, and once to fill a block of exactly that size. */
#include "motion/compress/compressor.h"

#include "base/rest.h"

typedef struct writer {
    const sn_compressor *c;
    uint8_t *block; /* NULL while measuring */
    uint64_t used;
    uint64_t empty_row; /* where the last one is */
    const sn_table *table;
} writer;

static void put_at(const writer *w, uint64_t offset, const void *bytes, size_t size) {
    if (w->block)
        memcpy(w->block + offset, bytes, size);
}

static void put(writer *w, const void *bytes, size_t size) {
    put_at(w, w->used, bytes, size);
    w->used += size;
}

static void put_node(writer *w, int node) {
    put(w, &(uint16_t){(uint16_t)node}, sizeof(uint16_t));
}

static void pad(writer *w) {
    w->used = (w->used + 3) / 4 * 4;
}

static int32_t field_at(const sn_table *table, int row, int field) {
    const int slot = table->slots[field];
    return slot == SN_SPARE_SLOT ? 0 : table->fields[(size_t)row * (size_t)table->slot_count + (size_t)slot];
}

/* The last group stops at its last field with a slot. */
static void put_group(writer *w, int row, int group, unsigned width) {
    unsigned count = SN_GROUP;
    while (group + 1 == w->table->group_count && count > 1 &&
           w->table->slots[SN_GROUP * group + (int)count - 1] == SN_SPARE_SLOT)
        count--;
    uint8_t bytes[SN_WIDEST_FIELD];
    uint64_t waiting = 0;
    unsigned bits = 0;
    for (int i = 0, used = 0; w->block && i < SN_GROUP; i++) {
        waiting |= (uint64_t)((uint32_t)field_at(w->table, row, SN_GROUP * group + i) & ((1U << width) - 1)) << bits;
        for (bits += width; bits >= 8; bits -= 8, waiting >>= 8)
            bytes[used++] = (uint8_t)waiting;
    }
    put(w, bytes, (count * width + 7) / 8);
}

/* Returns its head, as far as anchors have one. */
static sn_row_head put_row(writer *w, int row, uint64_t tree, bool may_share) {
    const sn_table *table = w->table;
    unsigned widths[SN_STREAM_SLOTS / SN_GROUP + 1] = {0};
    unsigned widest = 0;
    for (int field = 0; field < SN_GROUP * table->group_count; field++) {
        widths[field / SN_GROUP] = SN_MAX(widths[field / SN_GROUP], sn_bits_needed(field_at(table, row, field)));
        widest = SN_MAX(widest, widths[field / SN_GROUP]);
    }
    /* A tree's empty rows are one. Those with a time of their own have it just before them, and so cannot be. */
    const uint64_t start = !widest && may_share && w->empty_row > tree ? w->empty_row : w->used;
    w->empty_row = widest ? w->empty_row : start;
    const unsigned thirds = widest > 15 ? (widest - 13) / 3 : 0;
    const sn_row_head head =
        (uint32_t)(start - tree) | thirds << SN_HEAD_WIDENING | (unsigned)table->rows[row].fineness << SN_HEAD_FINENESS;
    for (int group = 0; group < table->group_count; group++)
        widths[group] = SN_MAX(widths[group], 3 * thirds) - 3 * thirds;
    if (start != w->used)
        return head;
    for (int group = 0; group < table->group_count; group += 2)
        put(w, &(uint8_t){(uint8_t)(widths[group] | widths[group + 1] << 4)}, 1);
    for (int group = 0; group < table->group_count; group++)
        put_group(w, row, group, widths[group] + 3 * thirds);
    return head;
}

/* The part of a row's head that gives its time exactly, or 0 if none does. */
static sn_row_head code_time(const sn_table *table, int row) {
    const float from = table->times[table->rows[row].around[1]];
    const float to = table->times[table->rows[row].around[2]];
    const float time = table->times[row];
    const unsigned share =
        to > from ? (unsigned)lround(((double)time - from) / ((double)to - from) * SN_SHARES) % SN_SHARES : 0;
    const uint32_t nudge = sn_bits_of(time) - sn_bits_of(sn_shared_time(from, to, share, 0));
    return share && nudge < 8 ? share << SN_HEAD_SHARE | nudge << SN_HEAD_NUDGE : 0;
}

/* Each row goes before its branches, so that those of one path lie near each other. */
static void put_branch(writer *w, const int rows[SN_TREE_PLACES], unsigned place, uint64_t tree) {
    if (place >= SN_TREE_PLACES || !rows[place])
        return;
    const int row = rows[place];
    sn_row_head head = code_time(w->table, row);
    if (!head)
        put(w, &w->table->times[row], sizeof(float));
    head |= put_row(w, row, tree, head != 0) | (unsigned)w->table->rows[row].predictor << SN_HEAD_PREDICTOR;
    put_at(w, tree + place * sizeof head, &head, sizeof head);
    put_branch(w, rows, 2 * place, tree);
    put_branch(w, rows, 2 * place + 1, tree);
}

static void put_tree(writer *w, int anchor) {
    const sn_table *table = w->table;
    int rows[SN_TREE_PLACES] = {0};
    unsigned places = 1;
    for (int row = table->anchors[anchor] + 1; row < table->row_count && table->rows[row].place; row++) {
        rows[table->rows[row].place] = row;
        places = SN_MAX(places, table->rows[row].place + 1U);
    }
    const uint64_t tree = w->used;
    w->used += places * sizeof(sn_row_head);
    const sn_row_head head = put_row(w, table->anchors[anchor], tree, false) | places << SN_HEAD_SHARE;
    put_at(w, tree, &head, sizeof head);
    put_branch(w, rows, 1, tree);
}

static bool ends_as_it_starts(const sn_table *table) {
    const size_t slots = (size_t)table->slot_count;
    const int last = table->row_count - 1;
    return table->rows[0].fineness == table->rows[last].fineness &&
           !memcmp(table->fields, table->fields + (size_t)last * slots, slots * sizeof *table->fields);
}

static void put_predicted(writer *w, uint64_t stream) {
    const sn_table *table = w->table;
    put(w, table->slots, SN_GROUP * (size_t)table->group_count);
    for (int field = 0; field < SN_GROUP * table->group_count; field++)
        put(w, table->slots[field] == SN_SPARE_SLOT ? &(int8_t){0} : &table->step_codes[table->slots[field]], 1);
    const uint64_t anchors = w->used;
    w->used += (uint64_t)table->anchor_count * sizeof(sn_anchor);
    const uint64_t first_tree = w->used;
    for (int i = 0; i < table->anchor_count; i++) {
        const bool repeats = i && i + 1 == table->anchor_count && ends_as_it_starts(table);
        const sn_anchor anchor = {table->times[table->anchors[i]],
                                  (uint32_t)((repeats ? first_tree : w->used) - stream)};
        put_at(w, anchors + (uint64_t)i * sizeof anchor, &anchor, sizeof anchor);
        if (!repeats)
            put_tree(w, i);
    }
}

static void put_direct(writer *w) {
    const sn_table *table = w->table;
    put(w, table->times, (size_t)table->row_count * sizeof *table->times);
    put(w, table->spots, SN_GROUP * (size_t)table->group_count * sizeof *table->spots);
    put(w, table->windows, (size_t)table->group_count);
    put(w, table->centres, (size_t)table->slot_count * sizeof *table->centres);
    pad(w);
    for (int row = 0; row < table->row_count; row++) {
        const int32_t *fields = table->fields + (size_t)row * (size_t)table->slot_count;
        uint32_t words[SN_STREAM_SLOTS + 1] = {table->rows[row].fineness};
        for (int slot = 0; w->block && slot < table->slot_count; slot++) {
            const sn_spot spot = table->spots[slot];
            words[table->windows[slot / SN_GROUP] + spot % SN_WINDOW] |=
                (uint32_t)fields[slot] << (spot >> SN_SPOT_RIGHT & 31) >> (spot >> SN_SPOT_LEFT & 31);
        }
        put(w, words, (size_t)table->row_words * sizeof *words);
    }
}

static void put_stream(writer *w, const sn_table *table) {
    const uint64_t start = w->used;
    const bool values = table->kind == SN_STREAM_VALUES;
    sn_stream stream = {
        .first_value = values ? (uint32_t)table->curves[0]->index : 0,
        .form = (uint8_t)(table->kind | (table->stepped ? SN_STEPPED : 0) | (table->direct ? SN_DIRECT : 0)),
        .rotation_count = (uint8_t)table->rotation_count,
        .linear_count = (uint8_t)(table->curve_count - table->rotation_count),
        .group_count = (uint8_t)table->group_count};
    w->table = table;
    w->used += sizeof stream;
    for (int i = 0; !values && i < table->curve_count; i++)
        put_node(w, table->curves[i]->index);
    for (int slot = 0; slot < 4 * table->rotation_count; slot++)
        put(w, &table->curves[slot % table->rotation_count]->base_code[slot / table->rotation_count], sizeof(int16_t));
    pad(w);
    if (table->direct) {
        stream.row_count = (uint32_t)table->row_count;
        stream.row_size = 4 * (uint32_t)table->row_words;
        put_direct(w);
    } else {
        stream.anchor_count = (uint32_t)table->anchor_count;
        stream.unit = table->unit;
        put_predicted(w, start);
    }
    pad(w);
    stream.size = (uint32_t)(w->used - start);
    put_at(w, start, &stream, sizeof stream);
}

/* Whether a curve is stored as a constant on this channel, and if so which. One at rest needs no storing. */
static bool is_constant(const sn_compressor *c, const sn_source *curve, int channel, float value[4]) {
    if (curve->channel != channel || curve->stream >= 0)
        return false;
    sn_source_sample(curve, -INFINITY, SN_AFTER, value);
    const float *rest = sn_transform_part(sinew_rig_node(c->rig, curve->index)->rest, (sinew_channel)channel);
    return !sn_key_is_near(value, rest, channel == SN_ROTATION, (sn_noise){0, false});
}

static void put_constants(writer *w, bool nodes, uint16_t counts[SN_CHANNELS]) {
    for (int channel = 0; channel < SN_CHANNELS; channel++) {
        counts[channel] = 0;
        for (const sn_source *curve = w->c->sources; curve < w->c->sources + w->c->source_count; curve++) {
            float value[4];
            if (!is_constant(w->c, curve, channel, value))
                continue;
            counts[channel]++;
            if (nodes)
                put_node(w, curve->index);
            else
                put(w, value, (size_t)curve->width * sizeof *value);
        }
    }
}

static void put_ends(writer *w, const sn_carrier *carrier) {
    for (int end = 0; end < 2; end++) {
        sinew_transform local = carrier->local;
        for (int channel = SN_TRANSLATION; end && channel <= SN_ROTATION; channel++)
            if (carrier->curves[channel])
                sn_source_sample(carrier->curves[channel], INFINITY, SN_AFTER,
                                 channel == SN_ROTATION ? local.rotation : local.translation);
        put(w, local.translation, sizeof local.translation);
        put(w, local.rotation, sizeof local.rotation);
    }
}

static void put_turning(writer *w, const sinew_curve_desc *curve) {
    const sn_turning head = {(uint16_t)curve->index, (uint16_t)curve->interpolation, (uint32_t)curve->key_count};
    put(w, &head, sizeof head);
    put(w, curve->times, (size_t)curve->key_count * sizeof *curve->times);
    put(w, curve->values, curve->value_count * sizeof *curve->values);
}

static void put_block(writer *w) {
    const sn_compressor *c = w->c;
    sn_compressed head = {0};
    w->used = sizeof head;
    w->empty_row = 0;
    put_constants(w, false, head.constant_counts);
    for (int i = 0; i < c->carrier_count; i++)
        if (c->roots[c->carriers[i].node])
            put_ends(w, &c->carriers[i]);
    for (int i = 0; i < c->carrier_count; i++) {
        head.root_count = (uint16_t)(head.root_count + c->roots[c->carriers[i].node]);
        if (c->roots[c->carriers[i].node])
            put_node(w, c->carriers[i].node);
    }
    put_constants(w, true, head.constant_counts);
    const int bits = SN_CHANNELS * sinew_rig_node_count(c->rig);
    for (int bit = 0; w->block && bit < bits; bit++)
        w->block[w->used + (unsigned)bit / 8] |= (uint8_t)((c->by_channel[bit] != NULL) << bit % 8);
    w->used += ((unsigned)bits + 7) / 8;
    pad(w);
    for (int i = 0; i < c->carrier_count; i++)
        if (c->carriers[i].turning)
            put_turning(w, c->carriers[i].turning);
    head.streams = (uint32_t)w->used;
    for (int i = 0; i < c->table_count; i++)
        put_stream(w, &c->tables[i]);
    head.size = (uint32_t)w->used;
    put_at(w, 0, &head, sizeof head);
}

const sn_compressed *sn_pack(const sn_compressor *c, uint64_t *size) {
    *size = 0;
    for (sn_table *table = c->tables; table < c->tables + c->table_count; table++) {
        if (table->direct)
            sn_find_spots(table);
        else if (!sn_deal_slots(c, table))
            return NULL;
    }
    writer w = {.c = c};
    put_block(&w);
    *size = w.used;
    w.block = w.used <= UINT32_MAX ? sn_arena_take(c->arena, (size_t)w.used, 1) : NULL;
    if (w.block)
        put_block(&w);
    return (const void *)w.block;
}
