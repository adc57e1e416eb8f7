/* Deals a stream's slots into groups of eight. A group is as wide as its widest field, so like goes with like. */
#include "motion/compress/compressor.h"

enum {
    ROWS_STUDIED = 256,
    ROUNDS = 3,
    NEIGHBOURS = 2 /* the later groups that each one tries swaps with */
};

unsigned sn_bits_needed(int32_t field) {
    /* A float holds it exactly, and its exponent counts the bits. */
    const uint32_t size = (uint32_t)(field < 0 ? ~field : field);
    return size ? (sn_bits_of((float)size) >> 23) - 125 : field != 0;
}

typedef struct dealer {
    uint8_t (*needs)[ROWS_STUDIED]; /* by slot and by row studied: the bits that its field takes */
    int rows;                       /* a multiple of 16, with zeros at the end */
    uint8_t *slots;
} dealer;

/* The widths of a group without each of its slots in turn. */
static void find_widths(const dealer *d, int group, uint8_t without[SN_GROUP][ROWS_STUDIED]) {
    uint8_t running[ROWS_STUDIED] = {0};
    for (int pass = 0; pass < 2; pass++) {
        memset(running, 0, sizeof running);
        for (int i = 0; i < SN_GROUP; i++) {
            const int member = pass ? SN_GROUP - 1 - i : i;
            const uint8_t *needs = d->needs[d->slots[SN_GROUP * group + member]];
            for (int row = 0; row < d->rows; row++) {
                without[member][row] = pass ? SN_MAX(without[member][row], running[row]) : running[row];
                running[row] = SN_MAX(running[row], needs[row]);
            }
        }
    }
}

static int cost_with(const dealer *d, const uint8_t *widths, int field) {
    const uint8_t *needs = d->needs[d->slots[field]];
    int cost = 0;
    for (int row = 0; row < d->rows; row++)
        cost += SN_MAX(widths[row], needs[row]);
    return cost;
}

/* Makes the best swap between two groups, and returns whether it saved anything. */
static bool swap_best(const dealer *d, int a, int b) {
    uint8_t without[2][SN_GROUP][ROWS_STUDIED];
    find_widths(d, a, without[0]);
    find_widths(d, b, without[1]);
    int least = cost_with(d, without[0][0], SN_GROUP * a) + cost_with(d, without[1][0], SN_GROUP * b);
    int best[2] = {-1, -1};
    for (int i = 0; i < SN_GROUP; i++) {
        for (int k = 0; k < SN_GROUP; k++) {
            const int cost =
                cost_with(d, without[0][i], SN_GROUP * b + k) + cost_with(d, without[1][k], SN_GROUP * a + i);
            if (cost >= least || d->slots[SN_GROUP * b + k] == SN_SPARE_SLOT)
                continue;
            least = cost;
            best[0] = SN_GROUP * a + i;
            best[1] = SN_GROUP * b + k;
        }
    }
    if (best[0] < 0)
        return false;
    const uint8_t slot = d->slots[best[0]];
    d->slots[best[0]] = d->slots[best[1]];
    d->slots[best[1]] = slot;
    return true;
}

/* Lists the slots that are ever other than 0, the widest first, and returns how many there are. */
static int sort_slots(const sn_table *table, const dealer *d) {
    int totals[SN_STREAM_SLOTS];
    int count = 0;
    const int studied = SN_MIN(table->row_count, ROWS_STUDIED);
    for (int slot = 0; slot < table->slot_count; slot++) {
        const int32_t *fields = table->fields + slot;
        bool used = false;
        for (int row = 0; !used && row < table->row_count; row++)
            used = fields[(size_t)row * (size_t)table->slot_count] != 0;
        if (!used)
            continue;
        int total = 0;
        for (int i = 0; i < studied; i++) {
            /* An odd stride meets every level of the trees. */
            const size_t stride = ((size_t)(table->row_count / studied) - 1) | 1;
            total += d->needs[slot][i] =
                (uint8_t)sn_bits_needed(fields[(size_t)i * stride * (size_t)table->slot_count]);
        }
        int place = count++;
        for (; place > 0 && totals[place - 1] < total; place--) {
            totals[place] = totals[place - 1];
            d->slots[place] = d->slots[place - 1];
        }
        totals[place] = total;
        d->slots[place] = (uint8_t)slot;
    }
    return count;
}

bool sn_deal_slots(const sn_compressor *c, sn_table *table) {
    memset(table->slots, SN_SPARE_SLOT, sizeof table->slots);
    const dealer d = {sn_allocate(&c->arena->allocator, SN_SPARE_SLOT + 1, ROWS_STUDIED),
                      (int)sn_align((size_t)SN_MIN(table->row_count, ROWS_STUDIED), 16), table->slots};
    if (!d.needs)
        return false;
    table->group_count = (sort_slots(table, &d) + SN_GROUP - 1) / SN_GROUP;
    for (int round = 0; round < ROUNDS; round++)
        for (int a = 0; a < table->group_count; a++)
            for (int b = a + 1; b <= a + NEIGHBOURS && b < table->group_count; b++)
                for (int swaps = 0; swaps < SN_GROUP && swap_best(&d, a, b);)
                    swaps++;
    sn_free(&c->arena->allocator, d.needs);
    return true;
}
