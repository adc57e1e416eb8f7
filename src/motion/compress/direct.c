/* Plans direct streams: what they may cost, the key that each slot's fields count from, and where each field lies. */
#include "motion/compress/compressor.h"

/* The budget is what plain bit packing takes, with at most this many keys a second, and ranges that last this long. */
#define PLAIN_RATE 30.0
#define PLAIN_STRETCH 0.5
/* The finest row of a stream has about this many times the steps of the coarsest possible, or more. */
#define LEAST_FINENESS 3

enum {
    WORD_BITS = 32,
    LOOK_BACK = 4 /* words that a group may share with those before it, if it then still fits its window */
};

typedef struct span {
    double low[3], high[3];
} span;

/* Of a curve's slots, from one row to another. */
static span span_of(const sn_source *curve, int first, int last) {
    span s = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int row = first; row <= last; row++) {
        const sn_vec3 point = sn_source_point(curve, row);
        for (int k = 0; k < 3; k++) {
            s.low[k] = SN_MIN(s.low[k], sn_component(point, k));
            s.high[k] = SN_MAX(s.high[k], sn_component(point, k));
        }
    }
    return s;
}

/* Its range over the clip, and for each stretch a range within that and fields just wide enough for it. */
static double plain_bytes(const sn_table *table, const sn_source *curve) {
    const int components = SN_MIN(curve->width, 3);
    double bytes = 2 * sizeof(float);
    for (int first = 0, last; first + 1 < table->row_count; first = last) {
        for (last = first + 1; last + 1 < table->row_count && table->times[last] - table->times[first] < PLAIN_STRETCH;)
            last++;
        double range = 0;
        for (int k = 0; k < components; k++) {
            float low = INFINITY;
            float high = -INFINITY;
            for (size_t row = (size_t)first; row <= (size_t)last; row++) {
                low = SN_MIN(low, curve->wanted[row * (size_t)curve->width + (size_t)k]);
                high = SN_MAX(high, curve->wanted[row * (size_t)curve->width + (size_t)k]);
            }
            range = fmax(range, high - low);
        }
        const double keys = fmin(last - first, PLAIN_RATE * (table->times[last] - table->times[first]));
        bytes += 2 + keys * log2(1 + range * curve->lever / 2) / 8;
    }
    return components * bytes;
}

static double least_direct_bytes(const sn_table *table) {
    double bits = 0;
    for (int i = 0; i < table->curve_count; i++) {
        const sn_source *curve = table->curves[i];
        const span whole = span_of(curve, 0, table->row_count - 1);
        for (int k = 0, slot = curve->slot; k < SN_MIN(curve->width, 3); k++, slot += curve->slot_stride)
            bits += table->steps[slot] > 0
                        ? log2(1 + LEAST_FINENESS * (whole.high[k] - whole.low[k]) / table->steps[slot])
                        : 0;
    }
    return (double)sn_direct_table_size((uint64_t)table->row_count, table->slot_count) + table->row_count * bits / 8;
}

double sn_direct_budget(const sn_compressor *c) {
    double budget = 0;
    double least = 0;
    for (const sn_table *table = c->tables; table < c->tables + c->table_count; table++) {
        for (int i = 0; i < table->curve_count; i++)
            budget += plain_bytes(table, table->curves[i]);
        least += least_direct_bytes(table);
    }
    return least <= budget ? budget : 0;
}

bool sn_centre_rows(const sn_compressor *c, sn_table *table) {
    if (!(table->anchors = SN_TAKE(c->arena, int, table->row_count)))
        return false;
    for (table->anchor_count = 0; table->anchor_count < table->row_count; table->anchor_count++) {
        table->anchors[table->anchor_count] = table->anchor_count;
        table->rows[table->anchor_count].stale = true;
    }
    for (int i = 0; i < table->curve_count; i++) {
        const sn_source *curve = table->curves[i];
        const span whole = span_of(curve, 0, table->row_count - 1);
        for (int k = 0, slot = curve->slot; k < SN_MIN(curve->width, 3); k++, slot += curve->slot_stride)
            if (table->steps[slot] > 0)
                table->centres[slot] = (int16_t)lround(
                    sn_clamp((whole.low[k] + whole.high[k]) / 2 / table->steps[slot], -INT16_MAX, INT16_MAX));
    }
    return true;
}

/* 0 for a slot that stays 0. */
static unsigned width_of(const sn_table *table, int slot) {
    unsigned width = 0;
    for (int row = 0; slot < table->slot_count && row < table->row_count; row++)
        width = SN_MAX(width, sn_bits_needed(table->fields[(size_t)row * (size_t)table->slot_count + (size_t)slot]));
    return SN_MAX(width, (unsigned)(slot < table->slot_count && table->centres[slot] != 0));
}

/* The widest field first, each in the fullest word that takes it. `used` has the bits taken of the window's words. */
static bool fill_window(const unsigned widths[SN_GROUP], uint8_t used[SN_WINDOW], sn_spot spots[SN_GROUP]) {
    for (unsigned width = SN_WIDEST_FIELD; width > 0; width--) {
        for (int i = 0; i < SN_GROUP; i++) {
            if (widths[i] != width)
                continue;
            int best = -1;
            for (int word = 0; word < SN_WINDOW; word++)
                best = used[word] + width <= WORD_BITS && (best < 0 || used[word] > used[best]) ? word : best;
            if (best < 0)
                return false;
            used[best] = (uint8_t)(used[best] + width);
            spots[i] = (unsigned)best | (unsigned)(WORD_BITS - used[best]) << SN_SPOT_LEFT |
                       (WORD_BITS - width) << SN_SPOT_RIGHT;
        }
    }
    return true;
}

void sn_find_spots(sn_table *table) {
    uint8_t used[SN_STREAM_SLOTS + 1 + SN_WINDOW] = {SN_FINENESS_BITS};
    table->group_count = sn_direct_group_count(table->slot_count);
    table->row_words = 1;
    for (int group = 0; group < table->group_count; group++) {
        sn_spot *spots = table->spots + SN_GROUP * group;
        unsigned widths[SN_GROUP];
        for (int i = 0; i < SN_GROUP; i++) {
            widths[i] = width_of(table, SN_GROUP * group + i);
            spots[i] = (WORD_BITS - 1) << SN_SPOT_RIGHT;
        }
        uint8_t window[SN_WINDOW];
        int first = SN_MAX(table->row_words - LOOK_BACK, 0);
        while (!fill_window(widths, memcpy(window, used + first, sizeof window), spots))
            first++;
        memcpy(used + first, window, sizeof window);
        table->windows[group] = (uint8_t)first;
        while (used[table->row_words])
            table->row_words++;
        for (int i = 0; i < SN_GROUP; i++)
            spots[i] |= widths[i] ? sn_bits_of((float)table->steps[SN_GROUP * group + i]) : 0;
    }
}
