/* Opens a compressed block: checks all that the readers rely on, and notes what it animates. */
#include "asset/compressed.h"

#include "base/error.h"
#include "base/vector.h"

#include <sinew/compress.h>

#define LATEST 1e30F /* so that the difference of two times is finite */

typedef struct opener {
    const sinew_rig *rig;
    sn_curves *curves;
    sn_clip_tile *tiles;
    sinew_error *error;
} opener;

static sinew_status damaged(const opener *o, const char *cause) {
    return sn_fail(o->error, SINEW_ERROR_DATA, "the compressed curves are damaged: %s", cause);
}

static bool is_animated(const sn_compressed *block, int node, int channel) {
    const int bit = SN_CHANNELS * node + channel;
    return sn_compressed_animated(block)[bit / 8] >> bit % 8 & 1;
}

/* Notes a curve that is not at rest. */
static sinew_status vary(const opener *o, int node, int channel) {
    if (node >= o->rig->node_count || !is_animated(o->curves->compressed, node, channel))
        return damaged(o, "a curve is on a node that is not animated");
    const int lane = o->rig->lanes[node];
    sn_clip_tile *tile = &o->tiles[lane / SN_LANES - o->curves->first_tile];
    if (tile->varied & sn_lane_bit(lane, channel))
        return damaged(o, "a channel has two curves");
    tile->varied |= sn_lane_bit(lane, channel);
    o->curves->varied_end = SN_MAX(o->curves->varied_end, lane / SN_LANES + 1);
    return SINEW_OK;
}

static sinew_status find_tiles(opener *o, sn_arena *arena) {
    sn_curves *curves = o->curves;
    const int *lanes = o->rig->lanes;
    curves->first_tile = o->rig->tile_count;
    for (int pass = 0; pass < 2; pass++) {
        for (int node = 0; node < o->rig->node_count; node++) {
            for (int channel = 0; channel < SN_CHANNELS; channel++) {
                if (!is_animated(curves->compressed, node, channel))
                    continue;
                const int tile = lanes[node] / SN_LANES;
                curves->first_tile = SN_MIN(curves->first_tile, tile);
                curves->end_tile = SN_MAX(curves->end_tile, tile + 1);
                curves->track_count += pass;
                if (pass)
                    o->tiles[tile - curves->first_tile].animated |= sn_lane_bit(lanes[node], channel);
            }
        }
        curves->first_tile = SN_MIN(curves->first_tile, curves->end_tile);
        if (!pass && !(curves->tiles = o->tiles = SN_TAKE(arena, sn_clip_tile, curves->end_tile - curves->first_tile)))
            return sn_fail_memory(o->error);
    }
    return SINEW_OK;
}

static bool is_unit(const float *rotation) {
    const sn_quat q = sn_quat_load(rotation);
    return fabs(sn_quat_dot(q, q) - 1) < 1e-3;
}

static sinew_status open_constants(const opener *o) {
    const sn_compressed *block = o->curves->compressed;
    const float *value = sn_compressed_constants(block);
    const uint16_t *node = sn_compressed_constant_nodes(block);
    for (const float *any = value; any < (const float *)(const void *)sn_compressed_root_nodes(block); any++)
        if (!isfinite(*any))
            return damaged(o, "a constant is not finite");
    bool units = true;
    for (int channel = 0; channel < SN_CHANNELS; channel++) {
        for (int i = 0; i < block->constant_counts[channel]; i++, value += sn_channel_width(channel)) {
            SN_TRY(vary(o, *node++, channel));
            units &= channel != SN_ROTATION || is_unit(value);
        }
    }
    for (int i = 0; i < 2 * block->root_count; i++, value += SN_END_FLOATS)
        units &= is_unit(value + 3);
    return units ? SINEW_OK : damaged(o, "a rotation is not of unit length");
}

typedef struct tree {
    const sn_stream *stream;
    const uint8_t *start;
    size_t room; /* to the stream's end */
    unsigned places;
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
static sinew_status check_branch(const opener *o, const tree *t, unsigned place, const float times[4]) {
    const sn_row_head head = place < t->places ? sn_head_at(t->start, place) : 0;
    if (!head) {
        o->curves->jumps |= times[1] == times[2];
        return SINEW_OK;
    }
    if (!row_fits(t, head))
        return damaged(o, "a row lies outside its stream");
    const float time = sn_row_time(t->start, head, times[1], times[2]);
    const float span = times[2] - times[1];
    const unsigned predictor = sn_head_predictor(head);
    if (!(time >= times[1] && time <= times[2]))
        return damaged(o, "keys are out of order");
    if ((predictor && t->stream->form & SN_STEPPED) ||
        (predictor & SN_FROM_EARLIER && !sn_can_predict(times[1] - times[0], span)) ||
        (predictor & SN_FROM_LATER && !sn_can_predict(times[3] - times[2], span)))
        return damaged(o, "a row is predicted from one that cannot serve");
    SN_TRY(check_branch(o, t, 2 * place, (const float[]){times[0], times[1], time, times[2]}));
    return check_branch(o, t, 2 * place + 1, (const float[]){times[1], time, times[2], times[3]});
}

static sinew_status check_trees(const opener *o, const sn_stream *stream) {
    const sn_anchor *anchors = sn_stream_anchors(stream);
    for (uint32_t i = 0; i < stream->anchor_count; i++) {
        if (anchors[i].tree > stream->size - sizeof(sn_row_head))
            return damaged(o, "a tree lies outside its stream");
        tree t = {stream, (const uint8_t *)stream + anchors[i].tree, stream->size - anchors[i].tree, 0};
        t.places = sn_head_share(sn_head_at(t.start, 0));
        if (t.places > SN_TREE_PLACES || t.places * sizeof(sn_row_head) > t.room ||
            !row_fits(&t, sn_head_at(t.start, 0)))
            return damaged(o, "a tree lies outside its stream");
        const float from = anchors[i].time;
        const bool last = i + 1 == stream->anchor_count;
        const float to = last ? from : anchors[i + 1].time;
        if (!(from > -LATEST && from <= to && to < LATEST))
            return damaged(o, "keys are out of order");
        if (!last)
            SN_TRY(check_branch(o, &t, 1, (const float[]){from, from, to, to}));
    }
    return SINEW_OK;
}

static sinew_status check_stream(const opener *o, const sn_stream *stream, size_t room) {
    if (room < sizeof *stream || stream->size < sizeof *stream || stream->size > room || stream->size % 4)
        return damaged(o, "a stream lies outside them");
    const sn_stream_kind kind = sn_stream_kind_of(stream);
    if (kind > SN_STREAM_VALUES || (kind != SN_STREAM_RIGID && stream->rotation_count) ||
        sn_stream_slot_count(stream) > SN_STREAM_SLOTS || stream->group_count > SN_STREAM_SLOTS / SN_GROUP ||
        !(stream->unit >= 0 && stream->unit <= SN_LARGEST_UNIT))
        return damaged(o, "a stream is of no known form");
    const int tables =
        2 * sn_stream_node_count(stream) + 8 * stream->rotation_count + 2 * SN_GROUP * stream->group_count;
    const uint64_t arrays = (uint64_t)stream->anchor_count * sizeof(sn_anchor) + (unsigned)tables;
    if (!stream->anchor_count || arrays > stream->size - sizeof *stream)
        return damaged(o, "a stream's tables lie outside it");
    for (int i = 0; i < sn_stream_node_count(stream); i++)
        SN_TRY(vary(o, sn_stream_nodes(stream)[i], sn_stream_channel(stream, i)));
    for (int i = 0, count = stream->rotation_count; i < count; i++) {
        const int16_t *base = sn_stream_bases(stream) + i;
        const sn_quat q = {{base[0], base[count], base[2 * count]}, base[3 * count]};
        if (fabs(sn_quat_dot(q, q) * SN_BASE_UNIT * SN_BASE_UNIT - 1) > 1e-3)
            return damaged(o, "a rotation is not of unit length");
    }
    o->curves->jumps |= stream->form & SN_STEPPED && stream->anchor_count > 1;
    return check_trees(o, stream);
}

static sinew_status open_streams(const opener *o, sn_arena *arena) {
    sn_curves *curves = o->curves;
    const sn_compressed *block = curves->compressed;
    int64_t next_value = 0;
    for (uint32_t offset = block->streams; offset < block->size;
         offset += sn_compressed_stream_at(block, offset)->size) {
        const sn_stream *stream = sn_compressed_stream_at(block, offset);
        SN_TRY(check_stream(o, stream, block->size - offset));
        const bool values = sn_stream_kind_of(stream) == SN_STREAM_VALUES;
        if (values ? stream->first_value < next_value || !stream->linear_count : curves->run_count > 0)
            return damaged(o, "streams are out of order");
        next_value = values ? (int64_t)stream->first_value + stream->linear_count : 0;
        if (next_value > o->rig->value_count)
            return damaged(o, "a curve is on a morph weight or a property that the rig lacks");
        curves->run_count += values;
    }
    sn_value_run *run = curves->run_count ? SN_TAKE(arena, sn_value_run, curves->run_count) : NULL;
    if (curves->run_count && !run)
        return sn_fail_memory(o->error);
    curves->runs = run;
    SN_FOR_STREAMS (stream, block) {
        if (!run || sn_stream_kind_of(stream) != SN_STREAM_VALUES)
            continue;
        *run++ = (sn_value_run){.first = (int)stream->first_value, .width = stream->linear_count, .stream = stream};
        curves->track_count += stream->linear_count;
    }
    return SINEW_OK;
}

/* A first stream whose curves are in the order of their lanes is dealt to those a slice at a time. */
static sinew_status find_spread_lanes(const opener *o, sn_arena *arena) {
    sn_curves *curves = o->curves;
    const sn_stream *stream = sn_compressed_stream_at(curves->compressed, curves->compressed->streams);
    if (curves->compressed->streams == curves->compressed->size || sn_stream_kind_of(stream) != SN_STREAM_RIGID)
        return SINEW_OK;
    const uint16_t *nodes = sn_stream_nodes(stream);
    const int *lanes = o->rig->lanes;
    for (int i = 1; i < sn_stream_node_count(stream); i++)
        if (i != stream->rotation_count && lanes[nodes[i]] < lanes[nodes[i - 1]])
            return SINEW_OK;
    uint32_t *sets = SN_TAKE(arena, uint32_t, curves->varied_end - SN_MIN(curves->first_tile, curves->varied_end));
    if (!sets)
        return sn_fail_memory(o->error);
    for (int i = 0; i < sn_stream_node_count(stream); i++)
        sets[lanes[nodes[i]] / SN_LANES - curves->first_tile] |=
            (uint32_t)sn_lane_bit(lanes[nodes[i]], sn_stream_channel(stream, i));
    curves->spread = sets;
    return SINEW_OK;
}

static bool head_fits(const sn_compressed *block, size_t size, int node_count) {
    if (size < sizeof *block || block->size != size || block->streams > size || block->streams % 4 ||
        node_count > SN_MOST_COMPRESSED_NODES)
        return false;
    size_t needed = sizeof *block + block->root_count * (sizeof(float[2 * SN_END_FLOATS]) + sizeof(uint16_t));
    for (int channel = 0; channel < SN_CHANNELS; channel++)
        needed +=
            block->constant_counts[channel] * ((size_t)sn_channel_width(channel) * sizeof(float) + sizeof(uint16_t));
    return sn_align(needed + ((size_t)node_count * SN_CHANNELS + 7) / 8, 4) == block->streams;
}

sinew_status sn_compressed_open(sinew_clip *clip, const void *bytes, size_t size, sn_arena *arena, sinew_error *error) {
    opener o = {clip->rig, &clip->curves, NULL, error};
    if (!head_fits(bytes, size, clip->rig->node_count))
        return damaged(&o, "their size is not what their counts and the rig's nodes need");
    clip->curves = (sn_curves){.compressed = bytes};
    SN_TRY(find_tiles(&o, arena));
    SN_TRY(open_constants(&o));
    SN_TRY(open_streams(&o, arena));
    return find_spread_lanes(&o, arena);
}

const void *sinew_clip_compressed_curves(const sinew_clip *clip, size_t *size) {
    const sn_compressed *block = clip ? clip->curves.compressed : NULL;
    if (size)
        *size = block ? block->size : 0;
    return block;
}

sinew_status sinew_clip_with_compressed_curves(const sinew_clip *clip, const void *bytes, size_t size,
                                               sinew_clip **result, sinew_error *error) {
    if (!clip || !bytes || !result)
        return sn_fail_null(error, !clip ? "clip" : !bytes ? "bytes" : "result");
    if (size > UINT32_MAX - SN_COMPRESSED_SLACK)
        return sn_fail(error, SINEW_ERROR_LIMIT, "a clip's compressed curves must be under 4 GiB");
    sinew_clip *made;
    SN_TRY(sn_clip_begin_like(clip, &made, error));
    sn_arena *arena = made->arena;
    void *copy = sn_arena_take(arena, size + SN_COMPRESSED_SLACK, 1);
    const sinew_status status =
        copy ? sn_compressed_open(made, memcpy(copy, bytes, size), size, arena, error) : sn_fail_memory(error);
    if (status == SINEW_OK)
        *result = made;
    else
        sinew_clip_release(made);
    return status;
}
