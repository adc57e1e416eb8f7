/* Checks all that the readers of a stream rely on. Each function gives the cause of a fault, or NULL. */
#include "asset/stream_direct.h"
#include "asset/stream_predicted.h"

#define LATEST 1e30F /* so that the difference of two times is finite */

typedef struct tree {
    const sn_stream *stream;
    const uint8_t *start;
    size_t room; /* to the stream's end */
    unsigned places;
    bool *jumps;
} tree;

static bool row_fits(const tree *t, sn_row_head head) {
    const size_t offset = sn_head_offset(head);
    const unsigned groups = t->stream->group_count;
    if (offset < sizeof(float) || offset + (groups + 1) / 2 > t->room)
        return false;
    const uint8_t *row = t->start + offset;
    return (size_t)(sn_row_group(t->stream, row, sn_head_widening(head), groups - (groups > 0)) - t->start) <= t->room;
}

/* Where there is no row outside the two in the middle, `times` repeats those. */
static const char *branch_fault(const tree *t, unsigned place, const float times[4]) {
    const sn_row_head head = place < t->places ? sn_head_at(t->start, place) : 0;
    if (!head) {
        *t->jumps |= times[1] == times[2];
        return NULL;
    }
    if (!row_fits(t, head))
        return "a row lies outside its stream";
    const float time = sn_row_time(t->start, head, times[1], times[2]);
    const float span = times[2] - times[1];
    const unsigned predictor = sn_head_predictor(head);
    if (!(time >= times[1] && time <= times[2]))
        return "keys are out of order";
    if ((predictor && t->stream->form & SN_STEPPED) ||
        (predictor & SN_FROM_EARLIER && !sn_can_predict(times[1] - times[0], span)) ||
        (predictor & SN_FROM_LATER && !sn_can_predict(times[3] - times[2], span)))
        return "a row is predicted from one that cannot serve";
    const char *fault = branch_fault(t, 2 * place, (const float[]){times[0], times[1], time, times[2]});
    return fault ? fault : branch_fault(t, 2 * place + 1, (const float[]){times[1], time, times[2], times[3]});
}

static const char *predicted_fault(const sn_stream *stream, size_t room, bool *jumps) {
    if (stream->group_count > SN_STREAM_SLOTS / SN_GROUP || !(stream->unit >= 0 && stream->unit <= SN_LARGEST_UNIT))
        return "a stream is of no known form";
    if (!stream->anchor_count ||
        (uint64_t)stream->anchor_count * sizeof(sn_anchor) + 2U * SN_GROUP * stream->group_count > room)
        return "a stream's tables lie outside it";
    uint8_t highest = 0;
    for (int field = 0; field < SN_GROUP * stream->group_count; field++)
        highest = SN_MAX(highest, sn_stream_slots(stream)[field]);
    if (highest > SN_SPARE_SLOT)
        return "a field is of no known form";
    *jumps |= stream->form & SN_STEPPED && stream->anchor_count > 1;
    const sn_anchor *anchors = sn_stream_anchors(stream);
    for (uint32_t i = 0; i < stream->anchor_count; i++) {
        if (anchors[i].tree > stream->size - sizeof(sn_row_head))
            return "a tree lies outside its stream";
        tree t = {stream, (const uint8_t *)stream + anchors[i].tree, stream->size - anchors[i].tree, 0, jumps};
        t.places = sn_head_share(sn_head_at(t.start, 0));
        if (t.places > SN_TREE_PLACES || t.places * sizeof(sn_row_head) > t.room ||
            !row_fits(&t, sn_head_at(t.start, 0)))
            return "a tree lies outside its stream";
        const float from = anchors[i].time;
        const bool last = i + 1 == stream->anchor_count;
        const float to = last ? from : anchors[i + 1].time;
        if (!(from > -LATEST && from <= to && to < LATEST))
            return "keys are out of order";
        const char *fault = last ? NULL : branch_fault(&t, 1, (const float[]){from, from, to, to});
        if (fault)
            return fault;
    }
    return NULL;
}

static const char *direct_fault(const sn_stream *stream, size_t room, bool *jumps) {
    const int slots = sn_stream_slot_count(stream);
    if (stream->group_count != sn_direct_group_count(slots) || !stream->row_size || stream->row_size % 4)
        return "a stream is of no known form";
    const uint64_t tables = sn_direct_table_size(stream->row_count, slots);
    if (!stream->row_count || tables > room || (uint64_t)stream->row_count * stream->row_size != room - tables)
        return "a stream's rows do not fill it";
    const sn_direct direct = sn_direct_of(stream);
    for (int group = 0; group < stream->group_count; group++)
        if (direct.windows[group] >= stream->row_size / 4)
            return "a field lies outside its row";
    bool known = true;
    for (int slot = 0; slot < SN_GROUP * stream->group_count; slot++) {
        const unsigned left = direct.spots[slot] >> SN_SPOT_LEFT & 31;
        const unsigned right = direct.spots[slot] >> SN_SPOT_RIGHT & 255;
        known &= (right >= 32 - SN_WIDEST_FIELD) & (right < 32) & (left <= right) &
                 (direct.spots[slot] >> SN_SPOT_STEP <= sn_bits_of(1) >> SN_SPOT_STEP);
    }
    if (!known)
        return "a field is of no known form";
    bool ordered = direct.times[0] > -LATEST && direct.times[stream->row_count - 1] < LATEST;
    for (uint32_t row = 1; row < stream->row_count; row++) {
        ordered &= direct.times[row - 1] <= direct.times[row];
        *jumps |= stream->form & SN_STEPPED || direct.times[row - 1] == direct.times[row];
    }
    return ordered ? NULL : "keys are out of order";
}

const char *sn_stream_fault(const sn_stream *stream, size_t room, bool *jumps) {
    if (room < sizeof *stream || stream->size > room || stream->size % 4)
        return "a stream lies outside them";
    const sn_stream_kind kind = sn_stream_kind_of(stream);
    if (kind > SN_STREAM_VALUES || (kind != SN_STREAM_RIGID && stream->rotation_count) ||
        sn_stream_slot_count(stream) > SN_STREAM_SLOTS)
        return "a stream is of no known form";
    if (sn_stream_body_offset(stream) > stream->size)
        return "a stream's tables lie outside it";
    for (int i = 0, count = stream->rotation_count; i < count; i++) {
        const int16_t *base = sn_stream_bases(stream) + i;
        const sn_quat q = {{base[0], base[count], base[2 * count]}, base[3 * count]};
        if (fabs(sn_quat_dot(q, q) * SN_BASE_UNIT * SN_BASE_UNIT - 1) > 1e-3)
            return "a rotation is not of unit length";
    }
    return (stream->form & SN_DIRECT ? direct_fault
                                     : predicted_fault)(stream, stream->size - sn_stream_body_offset(stream), jumps);
}
