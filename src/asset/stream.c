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

SN_INLINE void set_row(sn_descent *path, size_t index, const uint8_t *tree, sn_row_head head, float time) {
    path->rows[index] = tree + sn_head_offset(head);
    path->heads[index] = head;
    path->times[index] = time;
}

void sn_stream_locate(const sn_stream *stream, float time, sn_descent *restrict path) {
    const uint32_t last = stream->anchor_count - 1;
    const sn_anchor *anchor = sn_stream_anchors(stream);
    anchor += last > 1 ? find_anchor(anchor, last, time) : 0;
    const sn_anchor *next = anchor + (last > 0);
    const uint8_t *tree = (const uint8_t *)stream + anchor->tree;
    const uint8_t *next_tree = (const uint8_t *)stream + next->tree;
    const sn_row_head first = sn_head_at(tree, 0);
    for (size_t i = 0; i < SN_PATH_ROWS; i++)
        set_row(path, i, tree, first, anchor->time);
    set_row(path, 1, next_tree, sn_head_at(next_tree, 0), next->time);
    const bool stepped = stream->form & SN_STEPPED;
    const unsigned places = last ? sn_head_share(first) : 0;
    /* The four rows around the time, a byte each. They move on without a branch, which a crowd would mispredict. */
    uint32_t around = 0x01010000;
    uint32_t count = 2;
    for (unsigned place = 1; place < places && sn_head_at(tree, place); count++) {
        const sn_row_head head = sn_head_at(tree, place);
        const float *all = path->times;
        const float times[4] = {all[around & 255], all[around >> 8 & 255], all[around >> 16 & 255], all[around >> 24]};
        const float own_time = sn_row_time(tree, head, times[1], times[2]);
        set_row(path, count, tree, head, own_time);
        SN_PREFETCH(path->rows[count]);
        sn_predict(times, own_time, sn_head_predictor(head), stepped, path->weights[count]);
        memcpy(path->predictors[count], &around, sizeof around);
        const uint32_t later = time >= own_time;
        const uint32_t if_later = (around & 0xffff0000) | count << 8 | (around >> 8 & 255);
        const uint32_t if_earlier = (around & 0xffff) | count << 16 | (around << 8 & 0xff000000);
        around = if_earlier ^ ((if_earlier ^ if_later) & (0 - later));
        place = 2 * place + later;
    }
    path->count = (int)count;
    path->ends[0] = (uint8_t)(around >> 8);
    path->ends[1] = (uint8_t)(around >> 16);
    const float from = path->times[path->ends[0]];
    const float to = path->times[path->ends[1]];
    path->fraction = time >= to ? 1 : time > from && !stepped ? (time - from) / (to - from) : 0;
}
