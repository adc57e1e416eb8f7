/* Opens a compressed block: checks all that the readers rely on, and notes what it animates. */
#include "asset/compressed.h"

#include "base/error.h"
#include "base/vector.h"

#include <sinew/compress.h>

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

static sinew_status check_turnings(const opener *o) {
    const sn_compressed *block = o->curves->compressed;
    int count = 0;
    SN_FOR_TURNINGS(turning, block, o->rig->node_count) {
        const size_t room = block->streams - (size_t)((const uint8_t *)turning - (const uint8_t *)block);
        if (room < sizeof *turning || !turning->key_count || turning->key_count > INT32_MAX ||
            turning->key_count > (room - sizeof *turning) / sizeof(float) / (1 + sn_turning_key_floats(turning)))
            return damaged(o, "a root's keys do not fit");
        if (turning->interpolation > SINEW_INTERPOLATION_CUBIC_SPLINE || turning->node >= o->rig->node_count ||
            !is_animated(block, turning->node, SN_ROTATION) || ++count > o->curves->track_count)
            return damaged(o, "a root's keys are of no known form");
        const float *times = (const void *)(turning + 1);
        const float *value = times + turning->key_count;
        bool sound = true;
        for (const float *any = times; any < (const float *)(const void *)sn_turning_next(turning); any++)
            sound &= isfinite(*any) != 0;
        for (size_t key = 0; key < turning->key_count; key++)
            sound &= (!key || times[key - 1] <= times[key]) &&
                     (sn_turning_key_floats(turning) > 4 || is_unit(value + 4 * key));
        if (!sound)
            return damaged(o, "a root's keys are out of order, or are no rotations");
    }
    return SINEW_OK;
}

static sinew_status open_streams(const opener *o, sn_arena *arena) {
    sn_curves *curves = o->curves;
    const sn_compressed *block = curves->compressed;
    int64_t next_value = 0;
    for (uint32_t offset = block->streams; offset < block->size;
         offset += sn_compressed_stream_at(block, offset)->size) {
        const sn_stream *stream = sn_compressed_stream_at(block, offset);
        const char *fault = sn_stream_fault(stream, block->size - offset, &curves->jumps);
        if (fault)
            return damaged(o, fault);
        for (int i = 0; i < sn_stream_node_count(stream); i++)
            SN_TRY(vary(o, sn_stream_nodes(stream)[i], sn_stream_channel(stream, i)));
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
    const int count = curves->varied_end - SN_MIN(curves->first_tile, curves->varied_end);
    uint32_t *sets =
        count <= SN_COUNT_OF(curves->short_spread) ? curves->short_spread : SN_TAKE(arena, uint32_t, count);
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
    return sn_align(needed + ((size_t)node_count * SN_CHANNELS + 7) / 8, 4) <= block->streams;
}

sinew_status sn_compressed_open(sinew_clip *clip, const void *bytes, size_t size, sn_arena *arena, sinew_error *error) {
    opener o = {clip->rig, &clip->curves, NULL, error};
    if (!head_fits(bytes, size, clip->rig->node_count))
        return damaged(&o, "their size is not what their counts and the rig's nodes need");
    memset(&clip->curves, 0, sizeof clip->curves);
    clip->curves.compressed = bytes;
    SN_TRY(find_tiles(&o, arena));
    SN_TRY(open_constants(&o));
    SN_TRY(check_turnings(&o));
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
