/* Reads a compressed clip back as tracks, the plain way. */
#include "asset/compressed.h"

#include "base/error.h"

static sn_track constant_track(int node, int channel, const float *value) {
    static const float start = 0;
    return sn_plain_track(channel, node, true, 1, &start, value);
}

static sn_track track_at_rest(const sinew_rig *rig, int node, int channel) {
    const sinew_transform *rest = rig->nodes[node].rest;
    return constant_track(node, channel,
                          channel == SN_TRANSLATION ? rest->translation
                          : channel == SN_ROTATION  ? rest->rotation
                                                    : rest->scale);
}

/* The stream that has an animated channel, with its place there. If none has, this sets `*track` instead. */
static const sn_stream *find_curve(const sinew_clip *clip, int node, int channel, int *curve, sn_track *track) {
    const sn_compressed *block = clip->curves.compressed;
    SN_FOR_STREAMS (stream, block)
        for (*curve = 0; *curve < sn_stream_node_count(stream); ++*curve)
            if (sn_stream_nodes(stream)[*curve] == node && sn_stream_channel(stream, *curve) == channel)
                return stream;
    *track = track_at_rest(clip->rig, node, channel);
    const float *value = sn_compressed_constants(block);
    const uint16_t *own = sn_compressed_constant_nodes(block);
    for (int kind = 0; kind <= channel; kind++)
        for (int i = 0; i < block->constant_counts[kind]; i++, value += sn_channel_width(kind))
            if (*own++ == node && kind == channel)
                track->values = value;
    return NULL;
}

bool sn_compressed_track_near(const sinew_clip *clip, int node, int channel, float time, sn_key_room *room,
                              sn_track *track) {
    if (!sn_clip_covers(clip, clip->rig->lanes[node], channel))
        return false;
    int curve;
    const sn_stream *stream = find_curve(clip, node, channel, &curve, track);
    if (stream)
        *track = sn_stream_track_near(stream, curve, time, room);
    return true;
}

/* A rotation keeps to the side of the key that it replaces. */
static void set_end(float *value, const float *end, int channel) {
    const float *exact = channel == SN_ROTATION ? end + 3 : end;
    const bool flipped = channel == SN_ROTATION && sn_quat_dot(sn_quat_load(value), sn_quat_load(exact)) < 0;
    for (int k = 0; k < sn_channel_width(channel); k++)
        value[k] = flipped ? -exact[k] : exact[k];
}

static sn_track turning_track(const sn_turning *turning) {
    sn_track track = sn_row_layout(SN_ROTATION, (sinew_interpolation)turning->interpolation, 1);
    track.index = turning->node;
    track.key_count = (int)turning->key_count;
    track.times = (const void *)(turning + 1);
    track.values = track.times + turning->key_count;
    return track;
}

bool sn_compressed_root_track(const sinew_clip *clip, int node, int channel, float **keys, sn_track *track) {
    const sn_compressed *block = clip->curves.compressed;
    SN_FOR_TURNINGS(turning, block, clip->rig->node_count) {
        if (channel == SN_ROTATION && turning->node == node) {
            *track = turning_track(turning);
            return true;
        }
    }
    int curve;
    const sn_stream *stream =
        sn_clip_covers(clip, clip->rig->lanes[node], channel) ? find_curve(clip, node, channel, &curve, track) : NULL;
    if (!stream)
        return true;
    const size_t count = sn_stream_key_count(stream);
    const size_t width = (size_t)sn_channel_width(channel);
    if (!(*keys = sn_allocate_raw(&clip->arena->allocator, count, (1 + width) * sizeof(float))))
        return false;
    float *values = *keys + count;
    *track = sn_stream_track(stream, curve, *keys, values);
    for (int i = 0; i < block->root_count; i++)
        for (int end = 0; sn_compressed_root_nodes(block)[i] == node && end < 2; end++)
            set_end(values + (end ? (count - 1) * width : 0), sn_compressed_ends(block) + (2 * i + end) * SN_END_FLOATS,
                    channel);
    return true;
}

/* Curves at rest come first, so that a later track on the same channel replaces them. Returns the count. */
static int list_tracks(const sinew_clip *clip, sn_track *tracks, sn_arena *scratch) {
    const sn_compressed *block = clip->curves.compressed;
    int count = 0;
    for (int node = 0; node < clip->rig->node_count; node++)
        for (int channel = 0; channel < SN_CHANNELS; channel++)
            if (sn_clip_covers(clip, clip->rig->lanes[node], channel))
                tracks[count++] = track_at_rest(clip->rig, node, channel);
    const float *value = sn_compressed_constants(block);
    const uint16_t *node = sn_compressed_constant_nodes(block);
    for (int channel = 0; channel < SN_CHANNELS; channel++)
        for (int i = 0; i < block->constant_counts[channel]; i++, value += sn_channel_width(channel))
            tracks[count++] = constant_track(*node++, channel, value);
    SN_FOR_STREAMS (stream, block) {
        const size_t keys = sn_stream_key_count(stream);
        float *times = SN_TAKE(scratch, float, keys);
        for (int curve = 0; curve < stream->rotation_count + stream->linear_count; curve++) {
            float *values = sn_arena_take(scratch, keys,
                                          (size_t)sn_channel_width(sn_stream_channel(stream, curve)) * sizeof(float));
            if (values)
                tracks[count++] = sn_stream_track(stream, curve, times, values);
        }
    }
    SN_FOR_TURNINGS(turning, block, clip->rig->node_count)
    tracks[count++] = turning_track(turning);
    return count;
}

sinew_status sn_clip_as_floats(const sinew_clip *clip, sinew_clip **floats, sinew_error *error) {
    if (!clip->curves.compressed) {
        *floats = sinew_clip_retain(clip);
        return SINEW_OK;
    }
    sinew_clip *made;
    SN_TRY(sn_clip_begin_like(clip, &made, error));
    sn_arena scratch = sn_arena_make(&clip->arena->allocator);
    sn_track *tracks = SN_TAKE(&scratch, sn_track, 3 * (size_t)clip->curves.track_count);
    const int count = tracks ? list_tracks(clip, tracks, &scratch) : 0;
    const bool packed = !scratch.failed && sn_curves_pack(&made->curves, clip->rig, tracks, count, made->arena);
    sn_arena_free(&scratch);
    if (!packed) {
        sinew_clip_release(made);
        return sn_fail_memory(error);
    }
    *floats = made;
    return SINEW_OK;
}

unsigned sn_compressed_stepped_rotations(const sinew_clip *clip, int tile) {
    unsigned lanes = 0;
    SN_FOR_STREAMS (stream, clip->curves.compressed) {
        for (int i = 0; stream->form & SN_STEPPED && i < stream->rotation_count; i++) {
            const int lane = clip->rig->lanes[sn_stream_nodes(stream)[i]];
            lanes |= lane / SN_LANES == tile ? 1U << lane % SN_LANES : 0;
        }
    }
    return lanes;
}

float sn_compressed_reach_key(const sn_compressed *block, float time, float limit) {
    SN_FOR_STREAMS (stream, block) {
        const float key = sn_stream_key_time(stream, limit);
        time = key > time && key <= limit ? key : time;
    }
    return time;
}
