/* Finds the rows that make up the keys around a time. */
#include "asset/stream_predicted.h"

#include "base/memory.h"

enum {
    FETCHED_BYTES = 1024 /* about a humanoid's tree */
};

SN_INLINE void set_row(sn_descent *path, size_t index, const uint8_t *tree, sn_row_head head, float time) {
    path->rows[index] = tree + sn_head_offset(head);
    path->heads[index] = head;
    path->times[index] = time;
}

void sn_stream_locate(const sn_stream *stream, float time, sn_descent *restrict path) {
    const uint32_t last = stream->anchor_count - 1;
    const sn_anchor *anchor = sn_stream_anchors(stream);
    anchor += sn_find_stretch(&anchor->time, sizeof *anchor / sizeof(float), last, time);
    const sn_anchor *next = anchor + (last > 0);
    const uint8_t *tree = (const uint8_t *)stream + anchor->tree;
    const uint8_t *next_tree = (const uint8_t *)stream + next->tree;
    /* The rows are fetched with the heads that say where they are. */
    for (size_t i = SN_CACHE_LINE; i < FETCHED_BYTES; i += SN_CACHE_LINE)
        SN_PREFETCH(tree + i);
    SN_PREFETCH(next_tree + SN_CACHE_LINE);
    SN_PREFETCH(next_tree + 2 * SN_CACHE_LINE);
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
    path->fraction = sn_stream_fraction(stream, path->times[path->ends[0]], path->times[path->ends[1]], time);
}
