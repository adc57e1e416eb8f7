/* Finds the rows that make up the keys around a time. */
#include "asset/stream.h"

/* The last anchor at or before `time` that has another after it, or else the first. */
static uint32_t find_anchor(const sn_anchor *anchors, uint32_t last, float time) {
    /* Anchors are about evenly spaced, so a guess mostly saves the search and its trips to memory. */
    const float share = (time - anchors[0].time) / (anchors[last].time - anchors[0].time);
    const uint32_t guess = share > 0 ? (share < 1 ? (uint32_t)(share * (float)last) : last) : 0;
    uint32_t low = SN_MIN(guess, last - 1);
    uint32_t high = low + 1;
    for (uint32_t reach = 1; low > 0 && anchors[low].time > time; reach *= 2) {
        high = low;
        low -= SN_MIN(reach, low);
    }
    for (uint32_t reach = 1; high < last && anchors[high].time <= time; reach *= 2) {
        low = high;
        high += SN_MIN(reach, last - high);
    }
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        *(anchors[middle].time <= time ? &low : &high) = middle;
    }
    return low;
}

SN_INLINE void add_row(sn_key_sums *sums, int index, const uint8_t *tree, sn_row_head head) {
    sums->rows[index] = tree + sn_head_offset(head);
    sums->heads[index] = head;
}

/* A key on the way down, as what it takes of each row. There are eight, for the compiler to vectorise. */
typedef struct key {
    _Alignas(16) float shares[8];
    float time;
} key;

SN_INLINE void start_key(key *to, int index, sn_row_head head, float time) {
    static const float one_hot[16] = {[8] = 1};
    for (int i = 0; i < 8; i++)
        to->shares[i] = one_hot[8 - index + i] * sn_head_scale(head);
    to->time = time;
}

SN_INLINE void add_keys(key *restrict to, const key *a, float of_a, const key *b, float of_b) {
    for (int i = 0; i < 8; i++)
        to->shares[i] += a->shares[i] * of_a + b->shares[i] * of_b;
}

void sn_stream_locate(const sn_stream *stream, float time, sn_key_sums *restrict sums) {
    const uint32_t last = stream->anchor_count - 1;
    const sn_anchor *anchor = sn_stream_anchors(stream);
    anchor += last > 1 ? find_anchor(anchor, last, time) : 0;
    const sn_anchor *next = anchor + (last > 0);
    const uint8_t *tree = (const uint8_t *)stream + anchor->tree;
    const uint8_t *next_tree = (const uint8_t *)stream + next->tree;
    const sn_row_head first = sn_head_at(tree, 0);
    for (int i = 0; i < SN_PATH_ROWS; i++)
        add_row(sums, i, tree, first);
    add_row(sums, 1, next_tree, sn_head_at(next_tree, 0));
    key keys[SN_PATH_ROWS];
    start_key(&keys[0], 0, first, anchor->time);
    start_key(&keys[1], 1, sums->heads[1], next->time);
    const bool stepped = stream->form & SN_STEPPED;
    const unsigned places = last ? sn_head_share(first) : 0;
    /* Moving on by an index, and not by a branch that a crowd's times would make unpredictable. */
    const key *around[4] = {&keys[0], &keys[0], &keys[1], &keys[1]};
    int count = 2;
    for (unsigned place = 1; place < places && sn_head_at(tree, place); count++) {
        const sn_row_head head = sn_head_at(tree, place);
        const float times[4] = {around[0]->time, around[1]->time, around[2]->time, around[3]->time};
        const float own_time = sn_row_time(tree, head, times[1], times[2]);
        float weights[4];
        key *own = &keys[count];
        add_row(sums, count, tree, head);
        start_key(own, count, head, own_time);
        sn_predict(times, own_time, sn_head_predictor(head), stepped, weights);
        add_keys(own, around[1], weights[1], around[2], weights[2]);
        if (sn_head_predictor(head))
            add_keys(own, around[0], weights[0], around[3], weights[3]);
        const size_t later = time >= own_time;
        around[3 - 3 * later] = around[2 - later];
        around[2 - later] = own;
        place = 2 * place + (unsigned)later;
    }
    sums->count = count;
    for (int side = 0; side < 2; side++) {
        sums->times[side] = around[1 + side]->time;
        memcpy(sums->weights[side], around[1 + side]->shares, sizeof sums->weights[side]);
    }
    const float passed = time - sums->times[0];
    sums->fraction = time >= sums->times[1]   ? 1
                     : passed > 0 && !stepped ? passed / (sums->times[1] - sums->times[0])
                                              : 0;
}
