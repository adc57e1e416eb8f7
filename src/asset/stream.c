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
    sums->widenings[index] = sn_head_widening(head);
    SN_PREFETCH(sums->rows[index]);
    SN_PREFETCH(sums->rows[index] + 63);
}

/* A key on the way down, as what it takes of each row. There are eight, for the compiler to vectorise. */
typedef struct key {
    float shares[8];
} key;

SN_INLINE key key_of_row(int index, sn_row_head head) {
    static const float one_hot[16] = {[8] = 1};
    key alone;
    for (int i = 0; i < 8; i++)
        alone.shares[i] = one_hot[8 - index + i] * sn_head_scale(head);
    return alone;
}

void sn_stream_locate(const sn_stream *stream, float time, sn_key_sums *sums) {
    const uint32_t last = stream->anchor_count - 1;
    const sn_anchor *anchor = sn_stream_anchors(stream);
    anchor += last > 1 ? find_anchor(anchor, last, time) : 0;
    const bool stepped = stream->form & SN_STEPPED;
    key keys[SN_PATH_ROWS];
    float times[SN_PATH_ROWS];
    const uint8_t *tree = NULL;
    for (int i = 1; i >= 0; i--) {
        const sn_anchor *own = last ? anchor + i : anchor;
        tree = (const uint8_t *)stream + own->tree;
        add_row(sums, i, tree, sn_head_at(tree, 0));
        keys[i] = key_of_row(i, sn_head_at(tree, 0));
        times[i] = own->time;
    }
    const unsigned places = last ? sn_head_share(sn_head_at(tree, 0)) : 0;
    int around[4] = {0, 0, 1, 1};
    int count = 2;
    for (unsigned place = 1; place < places && sn_head_at(tree, place); count++) {
        const sn_row_head head = sn_head_at(tree, place);
        const float near[4] = {times[around[0]], times[around[1]], times[around[2]], times[around[3]]};
        float weights[4];
        times[count] = sn_row_time(tree, head, near[1], near[2]);
        sn_predict(near, times[count], sn_head_predictor(head), stepped, weights);
        add_row(sums, count, tree, head);
        key sum = key_of_row(count, head);
        for (int k = 0; k < 4; k++)
            for (int i = 0; i < 8; i++)
                sum.shares[i] += keys[around[k]].shares[i] * weights[k];
        keys[count] = sum;
        const bool later = time >= times[count];
        around[0] = later ? around[1] : around[0];
        around[3] = later ? around[3] : around[2];
        around[1] = later ? count : around[1];
        around[2] = later ? around[2] : count;
        place = 2 * place + later;
    }
    sums->count = count;
    for (int side = 0; side < 2; side++) {
        sums->times[side] = times[around[1 + side]];
        memcpy(sums->weights[side], keys[around[1 + side]].shares, sizeof sums->weights[side]);
    }
    const float passed = time - sums->times[0];
    sums->fraction = time >= sums->times[1]   ? 1
                     : passed > 0 && !stepped ? passed / (sums->times[1] - sums->times[0])
                                              : 0;
}
